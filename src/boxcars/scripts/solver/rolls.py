"""Compiles the parts of a script that roll: as odds where a total is wanted, or else as a pool."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import floor

from msgspec.structs import replace

from boxcars.notation import limits, tree
from boxcars.notation.tree import Number, Term
from boxcars.odds import costs
from boxcars.scripts import building, pools
from boxcars.scripts.solver import formulas
from boxcars.scripts.solver.formulas import ColumnStep
from boxcars.scripts.solver.lowering import is_count, value_of
from boxcars.scripts.solver.rows import Chances
from boxcars.scripts.solver.steps import ChanceSource
from boxcars.scripts.solver.sweep.measures import parts_of
from boxcars.scripts.solver.unrolled import UNROLLED, LikeDice, deferred, family_of, named
from boxcars.scripts.solver.usage import Thresholds
from boxcars.scripts.solver.writer import StepWriter
from boxcars.scripts.tree import Apply, DrawCards, Node, Repeat, VariableDice, is_plain
from boxcars.scripts.values import Anything, FallenDice, as_number, as_pool


def is_dice_text(node: Node) -> bool:
    """Whether the node is plain dice text, once the numbers inside its dice are known."""
    if isinstance(node, Apply):
        return node.name in building.PLAIN_OPERATIONS and all(map(is_dice_text, node.arguments))
    if isinstance(node, VariableDice):
        return node.sides != "faces" and not building.labels_of(node.sides) and not is_brought(node)
    return is_plain(node)


def is_brought(node: Node) -> bool:
    """Whether it is single dice, as many as are counted in some pool."""
    if not isinstance(node, VariableDice) or node.counting or not is_count(node.parts[0]):
        return False
    return not any(isinstance(one, tree.Keep | tree.Explode) for one in node.modifiers)


def _bringers(count: Anything) -> tuple[int, list[tuple[LikeDice, tuple[int, ...]]]] | None:
    """The count as a fixed number, and so many more for each face of some dice, if it is that."""
    parts, found = parts_of(count), []
    fixed, most = parts.fixed, 0
    for source, each in parts.scores:
        least = 0 if source.parent else min(each)
        fixed, per = fixed + least * source.count, tuple([score - least for score in each])
        if source.drawn or not source.is_single or not 0 <= min(per) <= max(per) <= 2:
            return None
        most += source.count * max(per)
        found += [(source, per)] * any(per)
    is_sure = type(fixed) is int and 0 <= fixed <= limits.MAX_DICE - most
    return (fixed, found) if is_sure and not parts.terms else None


def _last_hand(rest: Anything) -> LikeDice | None:
    """If the pool is a deck without the hands that were dealt from it, the last of those."""
    hands: list[Anything] = []
    while named(rest, "without"):
        rest, taken = rest.arguments
        hands += taken.arguments if named(taken, "pool") else [taken]
    if type(rest) is not FallenDice or not all(type(h) is LikeDice and h.drawn for h in hands):
        return None
    last: LikeDice = max(hands, key=lambda hand: len(family_of(hand)))
    is_whole = Counter(rest) == dict(zip(last.faces, last.ways, strict=True))
    return last if is_whole and Counter(hands) == Counter(family_of(last)) else None


def _open_parts(node: Node) -> Iterator[Node]:
    if isinstance(node, Apply):
        for argument in node.arguments:
            yield from _open_parts(argument)
    elif isinstance(node, VariableDice):
        yield from node.parts


def _filled(node: Node, values: Iterator[Anything]) -> tree.Node:
    if isinstance(node, VariableDice):
        return building.fixed(node, [next(values) for _ in node.parts])
    if isinstance(node, Apply):
        node = building.applied(node.name, [_filled(one, values) for one in node.arguments], 0)
    assert is_plain(node)
    return node


class RollCompiler(StepWriter, ABC):
    """The part of the compiler that deals with dice."""

    @abstractmethod
    def value(
        self, node: Node, as_dice: bool = False, needed: Thresholds | None = None
    ) -> ColumnStep: ...

    @abstractmethod
    def unobserved(self, node: Node) -> ColumnStep:
        """A sum of counts, which still waits on their dice."""

    def _unless(self, is_usable: Callable[[Anything], object], value: ColumnStep) -> ColumnStep:
        """The value once it is observed, or else as it waits, if it can be used so."""
        if not value.waits_on:
            return value

        def wrapped(values: Sequence[Anything]) -> Anything:
            may_wait = type(values[0]) in UNROLLED and is_usable(values[0])
            return deferred("unread", values) if may_wait else values[0]

        found = self.observed(self.computed(wrapped, [value], 0, value.waits_on))
        return found._replace(waits_on=value.waits_on)

    def dice_text(self, node: Node, needed: Thresholds | None) -> ColumnStep:
        """Odds for all of a plain part at once."""
        key = formulas.zipped([self.value(part) for part in _open_parts(node)])
        return self.split(key, self.plain_odds(node), True, needed)

    def plain_odds(self, node: Node) -> ChanceSource:
        """Its keys are the values of the open parts of the dice."""
        kernels, at = self.shared.kernels, self.program.places.of(node)
        while (
            isinstance(node, tree.Call)
            and node.name == "floor"
            and tree.is_whole(node.arguments[0])
        ):
            node = node.arguments[0]
        return self._odds_of(lambda key: kernels.chances(_filled(node, iter(key))), at)

    def _odds_of(self, find: Callable[[Anything], Chances], at: int) -> ChanceSource:
        """From a function that is asked once for each key."""
        known = cache(self.placed(find, at))
        return ChanceSource(lambda keys: list(map(known, keys)))

    def plain_pool(self, node: tree.Node) -> ColumnStep:
        node = tree.unlabelled(node)
        if isinstance(node, Term):
            return self.dice_pool(building.opened(node, self.program.places.of(node)))
        assert isinstance(node, tree.Braces)
        pool = building.members_as_pool(node.members, node.pooled, 0)
        for keep in node.keeps:
            pool = building.kept(pool, keep, Number(keep.amount), 0)
        return self.value(pool, as_dice=True)

    def dice_pool(self, dice: VariableDice) -> ColumnStep:
        kernels, site = self.shared.kernels, self.program.new_slot()

        is_certain = self.is_certain and all(value_of(one) is not None for one in dice.parts)

        @cache
        def pool(count: Anything, *rest: Anything) -> Anything:
            if not named(count, "unread"):
                return kernels.pool(building.fixed(dice, (count, *rest)), site, is_certain)
            die, (fixed, bringers) = pool(1, *rest), _bringers(*count.arguments) or (0, [])
            brought = [
                replace(die, count=parent.count * max(per), parent=parent, per=per)
                for parent, per in bringers
            ]
            return deferred("pool", [pool(fixed, *rest), *brought])

        count = (
            self._unless(_bringers, self.unobserved(dice.parts[0])) if is_brought(dice) else None
        )
        parts = [count, *self._parts(dice, 1)] if count else self._parts(dice)
        return self.computed(
            lambda values: pool(*values), parts, dice.at, parts[0].waits_on | {site}
        )

    def _parts(self, dice: VariableDice, first: int = 0) -> list[ColumnStep]:
        has_faces = dice.sides == "faces"
        return [
            self.observed(self.value(part, has_faces and index == 1))
            for index, part in enumerate(dice.parts[first:], first)
        ]

    def counted_faces(self, dice: VariableDice, needed: Thresholds | None) -> ColumnStep:
        kernels = self.shared.kernels
        odds = self._odds_of(lambda key: kernels.chances(building.fixed(dice, key)), dice.at)
        return self.split(formulas.zipped(self._parts(dice)), odds, True, needed)

    def drawn(self, node: DrawCards) -> ColumnStep:
        kernels, site = self.shared.kernels, self.program.new_slot()
        parts = [self.value(node.number), self._unless(_last_hand, self.value(node.deck, True))]

        def cards(values: Sequence[Anything]) -> Anything:
            number, deck = floor(as_number(values[0])), values[1]
            if named(deck, "unread") and (last := _last_hand(*deck.arguments)):
                left = last.total - sum([hand.count for hand in family_of(last)])
                pools.check_draw(number, FallenDice((0,) * left))
                return (
                    replace(last, site=site, count=number, parent=last) if number else FallenDice()
                )
            pools.check_draw(number, deck := as_pool(deck))
            return kernels.dice(site, number, Counter(deck), drawn=True) if number else FallenDice()

        def one_card(deck: Anything) -> Chances:
            pools.check_draw(1, as_pool(deck))
            ways = Counter(as_pool(deck))
            kernels.budget.spend(costs.lookups(len(ways)) + costs.steps(ways.total()))
            return Chances(
                [FallenDice((card,)) for card in ways], list(ways.values()), ways.total()
            )

        if parts[0].fixed == 1 and not parts[1].waits_on:
            return self.split(parts[1], self._odds_of(one_card, node.at), False, None)
        return self.computed(cards, parts, node.at, parts[1].waits_on | {site})

    def repeated(self, node: Repeat, arguments: ColumnStep, odds: ChanceSource) -> ColumnStep:
        """A key is a number of rolls and their arguments, and leads to the pool of their totals."""

        def each(keys: Sequence[Anything]) -> list[Chances]:
            times = {key: limits.dice_count(key[0]) for key in keys}
            calls = list({key[1]: None for key in keys if times[key]})
            found = dict(zip(calls, odds.each(calls), strict=True))
            return [
                self.shared.kernels.repeated(site, times[key], found.get(key[1])) for key in keys
            ]

        key = formulas.zipped([self.number(self.value(node.times), node.at), arguments])
        site = self.program.new_slot()
        return self.waiting(key, self.placed(each, node.at))

    def waiting(self, key: ColumnStep, each: Callable[..., list[Chances]]) -> ColumnStep:
        """The unrolled pool that each key leads to."""
        pool = self.split(key, ChanceSource(each), False, None)
        assert pool.slot
        self.shared.unrolled.add(pool.slot)
        return pool._replace(waits_on=frozenset({pool.slot}))
