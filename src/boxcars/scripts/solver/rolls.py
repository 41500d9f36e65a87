"""Compiles the parts of a script that roll: as odds where a total is wanted, or else as a pool."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import floor

from boxcars.notation import limits, tree
from boxcars.notation.tree import Number, Term
from boxcars.odds import costs
from boxcars.scripts import building, pools
from boxcars.scripts.solver import formulas
from boxcars.scripts.solver.formulas import ColumnStep
from boxcars.scripts.solver.rows import Chances, Rows
from boxcars.scripts.solver.steps import ChanceSource
from boxcars.scripts.solver.usage import Thresholds
from boxcars.scripts.solver.writer import StepWriter
from boxcars.scripts.tree import Apply, DrawCards, Node, Repeat, VariableDice, is_plain
from boxcars.scripts.values import Anything, FallenDice, as_number, as_pool


def is_dice_text(node: Node) -> bool:
    """Whether the node is plain dice text, once the numbers inside its dice are known."""
    if isinstance(node, Apply):
        return node.name in building.PLAIN_OPERATIONS and all(map(is_dice_text, node.arguments))
    if isinstance(node, VariableDice):
        return node.sides != "faces" and not building.labels_of(node.sides)
    return is_plain(node)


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
        return ChanceSource(lambda keys, rows, slot: list(map(known, keys)))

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
        pool = cache(lambda values: kernels.pool(building.fixed(dice, values), site))
        return self.computed(
            lambda values: pool(tuple(values)), self._parts(dice), dice.at, frozenset({site})
        )

    def _parts(self, dice: VariableDice) -> list[ColumnStep]:
        has_faces = dice.sides == "faces"
        return [
            self.observed(self.value(part, has_faces and index == 1))
            for index, part in enumerate(dice.parts)
        ]

    def counted_faces(self, dice: VariableDice, needed: Thresholds | None) -> ColumnStep:
        kernels = self.shared.kernels
        odds = self._odds_of(lambda key: kernels.chances(building.fixed(dice, key)), dice.at)
        return self.split(formulas.zipped(self._parts(dice)), odds, True, needed)

    def drawn(self, node: DrawCards) -> ColumnStep:
        kernels, site = self.shared.kernels, self.program.new_slot()
        parts = [self.value(node.number), self.observed(self.value(node.deck, as_dice=True))]

        def cards(values: Sequence[Anything]) -> Anything:
            number, deck = floor(as_number(values[0])), as_pool(values[1])
            pools.check_draw(number, deck)
            return kernels.dice(site, number, Counter(deck), drawn=True) if number else FallenDice()

        def one_card(deck: Anything) -> Chances:
            pools.check_draw(1, as_pool(deck))
            ways = Counter(as_pool(deck))
            kernels.budget.spend(costs.lookups(len(ways)) + costs.steps(ways.total()))
            return Chances(
                [FallenDice((card,)) for card in ways], list(ways.values()), ways.total()
            )

        if parts[0].fixed == 1:
            return self.split(parts[1], self._odds_of(one_card, node.at), False, None)
        return self.computed(cards, parts, node.at, frozenset({site}))

    def repeated(self, node: Repeat, arguments: ColumnStep, odds: ChanceSource) -> ColumnStep:
        """A key is a number of rolls and their arguments, and leads to the pool of their totals."""

        def each(keys: Sequence[Anything], rows: Rows, slot: int) -> list[Chances]:
            times = {key: limits.dice_count(key[0]) for key in keys}
            asking = rows.where([times[key] for key in rows.columns[slot]])
            asking.columns[slot] = [key[1] for key in asking.columns[slot]]
            calls = list(dict.fromkeys(asking.columns[slot]))
            found = dict(zip(calls, odds.each(calls, asking, slot), strict=True))
            return [
                self.shared.kernels.repeated(site, times[key], found.get(key[1])) for key in keys
            ]

        key = formulas.zipped([self.number(self.value(node.times), node.at), arguments])
        site = self.program.new_slot()
        pool = self.split(key, ChanceSource(self.placed(each, node.at)), False, None)
        assert pool.slot
        self.shared.unrolled.add(pool.slot)
        return pool._replace(waits_on=frozenset({pool.slot}))
