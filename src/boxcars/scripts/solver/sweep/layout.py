"""Lays the faces out in the order of a sweep, and sorts the dice into supplies."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from math import comb, gcd, log2
from typing import NamedTuple, TypeVar

from boxcars.odds import costs, gmp
from boxcars.odds.budget import Budget
from boxcars.scripts.solver.sweep import supplies
from boxcars.scripts.solver.sweep.explosions import ExplodingDice, Explosions, explosions_of
from boxcars.scripts.solver.sweep.machine import SweepMachine
from boxcars.scripts.solver.sweep.measures import Scores
from boxcars.scripts.solver.sweep.program import StepNode
from boxcars.scripts.solver.sweep.streams import DIGIT
from boxcars.scripts.solver.sweep.sums import Digits, score_marks
from boxcars.scripts.solver.sweep.supplies import DiceSupply, Trail
from boxcars.scripts.solver.sweep.views import Batch, DieView, Mark, outcomes
from boxcars.scripts.solver.unrolled import LikeDice, family_of
from boxcars.scripts.values import Anything, Face, face_order

T = TypeVar("T")


class Stop(NamedTuple):
    """One place of a sweep: what the machine sees of its face, and which views have then ended.

    What is added to the outside sums must then be taken `scale` times.
    """

    look: tuple[Anything, ...]
    phase: tuple[bool, ...]
    scale: int = 1


class SweepLayout:
    """The `stops` of a sweep, and its `supplies`.

    The weights of the dice carry the sums of `scores`, in slots of `bits` that `digits` can read.
    """

    def __init__(
        self,
        machine: SweepMachine,
        sources: Sequence[LikeDice],
        batches: Sequence[Batch],
        scores: Sequence[Scores],
        budget: Budget,
    ) -> None:
        self._machine, self._budget = machine, budget
        self._views = list(machine.views)
        self._emit_bits = DIGIT * len(self._views)
        self._places: list[dict[Face, int]] = [{} for _ in self._views]
        self.stops = self._stops()
        nothing: Mark = (0,) * len(scores), ()
        self._marks = score_marks(sources, scores)
        for index, (view, places) in enumerate(zip(self._views, self._places, strict=True)):
            for source, hands in view.parts:
                budget.spend(costs.values(2 * len(source.hands)))
                self._marks[source] = [
                    (sums, (*entries, *[(places[face], 1 << DIGIT * index) for face in hand]))
                    for (sums, entries), hand in zip(self._marks[source], hands, strict=True)
                ]
        self._exploding = [(one, own) for one in batches if (own := explosions_of(one, sources))]
        listed = [one for one in batches if one not in dict(self._exploding)]
        self._dice = [(batch, outcomes(batch, self._marks, nothing)) for batch in listed]
        self.digits = Digits([(batch.size, die) for batch, die in self._dice], [None] * len(scores))
        totals = [(batch, sum(die.values()) or 1) for batch, die in self._dice]
        totals += [
            (one, one.source.total * own.going.total ** (own.going.count // one.source.count))
            for one, own in self._exploding
        ]
        bits = [
            log2(comb(n, b.size) or 1) if b.source.drawn else b.size * log2(n) for b, n in totals
        ]
        counts, caps = [b.size for b in batches], [node.cap for node in machine.views.values()]
        self.passes_over = _are_many(counts, max(caps, default=0), len(self.stops))
        self.bits = 8 * int(sum(bits) / 8 + 1.25)

    def _lanes(self) -> list[list[int]]:
        """Views in groups that must meet their faces together. Each group has a turn of its own."""
        index_of = {node: index for index, node in enumerate(self._machine.views.values())}
        under: dict[StepNode, set[int]] = {}
        for node in self._machine.program.nodes:
            own = [under[one] for one in node.inputs]
            under[node] = {index_of[node]} if node in index_of else set[int]().union(*own)
        groups = list(under.values())
        for second, view in enumerate(self._views):
            groups += [{at, second} for at in range(second) if _agree(self._views[at], view)]
        return [sorted(lane) for lane in united(groups)]

    def _stops(self) -> list[Stop]:
        machine, looks = self._machine, list[tuple[Anything, ...]]()
        shown = [view.faces() for view in self._views]
        lanes = [(set[Face]().union(*[shown[at] for at in own]), own) for own in self._lanes()]
        for faces, lane in sorted(lanes, key=lambda pair: -len(pair[0])):
            self._budget.spend(costs.values(len(faces) * (1 + len(machine.program.looks))))
            places: dict[Anything, int] = {}
            for face in sorted(faces, key=face_order, reverse=not machine.upward):
                look = tuple([sees(face) for sees in machine.program.looks])
                if not machine.may_lump or look not in places:
                    places = {} if machine.is_ordered else places
                    places[look] = len(looks)
                    looks.append(look)
                for index in lane:
                    self._places[index][face] = places[look]
        pairs = zip(self._places, shown, strict=True)
        lasts = [max(map(places.__getitem__, own), default=-1) for places, own in pairs]
        return [self._stop(one, [at >= last for last in lasts]) for at, one in enumerate(looks)]

    def _stop(self, look: tuple[Anything, ...], phase: Sequence[bool]) -> Stop:
        """Faces that differ only in their worth can share their steps."""
        worths = self._machine.worths
        if (scale := gcd(*[look[at] for at in worths])) > 1:
            look = tuple([one // scale if at in worths else one for at, one in enumerate(look)])
        return Stop(look, tuple(phase), scale or 1)

    def supplied(self) -> list[DiceSupply]:
        found = [self._exploded(*pair) for pair in self._exploding]
        decks: dict[LikeDice, list[Batch]] = {}
        channels: dict[frozenset[int], list[tuple[dict[Trail, int], int]]] = {}
        long = (self.digits.size - 1) * self.bits / 2
        unit = gmp.whole(costs.products(len(self.stops), long, long))(1)
        for index, (batch, marks) in enumerate(self._dice):
            die: dict[Trail, int] = Counter()
            for (sums, entries), way in marks.items():
                die[_trail(entries)] += way * unit << self.digits.key(index, sums) * self.bits
            if batch.source.drawn:
                decks.setdefault(family_of(batch.source)[0], []).append(batch)
            else:
                emits = frozenset([emit for _, entries in marks for _, emit in entries])
                channels.setdefault(emits, []).append((die, batch.size))
        for batches in decks.values():
            is_apart = not any(batch.source.parent for batch in batches)
            found += map(self._cards, [[one] for one in batches] if is_apart else [batches])
        found += [self._channel(dice, emits) for emits, dice in channels.items()]
        plain = [one for one in found if isinstance(one, supplies.OneKind) and self._is_even(one)]
        if len(plain) == len(found) > 0 and not self._machine.is_ordered:
            most = max(plain, key=lambda one: one.count)
            parts = len(self._machine.program.start()) + len(found) - 1 + self._machine.keeps_all
            if _has_few_orders(most.count, len(self.stops), parts):
                found[found.index(most)] = supplies.InOrder(most)
        return found

    def _exploded(self, batch: Batch, dice: Explosions) -> DiceSupply:
        entries = [own for _, own in self._marks[batch.source]]
        first, kinds = entries[dice.going.per.index(1)], [Counter[Trail](), Counter[Trail]()]
        for (_, own), way in zip(self._marks[dice.going], dice.going.ways, strict=True):
            kinds[0][_trail((*first, *own))] += way
        for face, way in dice.last.items():
            kinds[1][_trail(entries[batch.source.faces.index(face)])] += way
        return ExplodingDice(dice, batch.size, kinds, self._enough, self._emit_bits, self._budget)

    def _is_even(self, dice: supplies.OneKind) -> bool:
        """Whether every face is like every other."""
        ways = [way for _, way in dice.faces.values()]
        is_alike = (
            len(set(dice.faces.values())) == 1 == len({(one.look, one.scale) for one in self.stops})
        )
        return is_alike and len(ways) == len(self.stops) and sum(ways) == dice.total

    def _cards(self, hands: Sequence[Batch]) -> DiceSupply:
        sources = [hand.source for hand in hands]
        # A hand that nothing reads changes no odds, unless two others were each drawn after it.
        hands = [
            hand
            for hand in hands
            if any(entries for _, entries in self._marks[hand.source])
            or [one.parent for one in sources].count(hand.source) != 1
        ]
        cards: dict[tuple[Trail, ...], int] = Counter()
        for at, copies in enumerate(hands[0].ways):
            if copies:
                cards[tuple([_trail(self._marks[one.source][at][1]) for one in hands])] += copies
        die = {card[0]: copies for card, copies in cards.items()}
        if len(hands) == 1 and supplies.OneKind.fits(die):
            return supplies.OneKind(die, hands[0].size, True, self._budget)
        before = [family_of(hand.source)[:-1] for hand in hands]
        after = [[at for at, one in enumerate(hands) if one.source in own] for own in before]
        sizes = [hand.size for hand in hands]
        return supplies.Deal(cards, sizes, after, self._emit_bits, self._budget)

    def _enough(self, emit: int) -> int:
        caps = [node.cap for node in self._machine.views.values()]
        digits = [emit >> DIGIT * at & (1 << DIGIT) - 1 for at in range(len(caps))]
        return max([-(-cap // own) for cap, own in zip(caps, digits, strict=True) if own])

    def _channel(
        self, dice: list[tuple[dict[Trail, int], int]], emits: frozenset[int]
    ) -> DiceSupply:
        """Dice that the same views read."""
        enough = self._enough
        cap = max(map(enough, emits), default=0)
        # Dice that explode are as many more.
        sizes = [
            n * max([emit // min(emits) for one in die for _, emit in one], default=1)
            if len(emits) == 1
            else n
            for die, n in dice
        ]
        if _are_many(sizes, cap, 0 if self._machine.closes else len(self.stops)):
            return supplies.ManyKinds(dice, enough, self._emit_bits, self._budget)
        if len(dice) == 1 and supplies.OneKind.fits(dice[0][0]):
            return supplies.OneKind(*dice[0], False, self._budget)
        if not self._machine.upward or not emits:
            return supplies.ManyKinds(dice, None, self._emit_bits, self._budget)
        last = len(self.stops) - 1
        turned = [
            (
                {tuple([(last - at, n) for at, n in one[::-1]]): way for one, way in die.items()},
                size,
            )
            for die, size in dice
        ]
        return supplies.Backwards(
            supplies.ManyKinds(turned, None, self._emit_bits, self._budget), last
        )


def _has_few_orders(dice: int, faces: int, parts: int) -> bool:
    """Whether dice have few ways to fall on like faces, for a state of so many parts."""
    if dice > 60:
        return False
    orders = [1] + [0] * dice
    for size in range(1, min(dice, faces) + 1):
        for total in range(size, dice + 1):
            orders[total] += orders[total - size]
    return orders[dice] <= dice * faces * (dice if parts > 1 else 2)


def _are_many(counts: Sequence[int], cap: int, faces: int) -> bool:
    """Whether it pays not to look at dice past the cap. They keep states apart at later `faces`."""
    kinds = max(1, sum([count > 3 for count in counts]))
    return sum(counts) >= (2 * cap + 1) * (faces / 2 * kinds**2 or 1) + 2


def _trail(entries: Sequence[tuple[int, int]]) -> Trail:
    if len(entries) < 2:
        return tuple(entries)
    by_place = groupby(sorted(entries), key=lambda entry: entry[0])
    return tuple([(place, sum([emit for _, emit in own])) for place, own in by_place])


def _agree(view: DieView, other: DieView) -> bool:
    """Whether some dice are in both, and show the same faces in each. Fixed dice join any view."""
    if view.fixed or other.fixed:
        return True
    return any(
        all(set(a) == set(b) for a, b in zip(hands, others, strict=True) if a and b)
        for source, hands in view.parts
        for second, others in other.parts
        if source == second or (source.drawn and family_of(source)[0] == family_of(second)[0])
    )


def united(groups: Iterable[set[T]]) -> list[set[T]]:
    """The same members, with any groups that overlap made one."""
    found: list[set[T]] = []
    for group in filter(None, groups):
        meeting = [one for one in found if not one.isdisjoint(group)]
        found = [*[one for one in found if one not in meeting], group.union(*meeting)]
    return found
