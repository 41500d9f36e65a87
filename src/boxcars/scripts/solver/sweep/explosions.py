"""Dice that explode on several faces end in very many hands, but are just two kinds of die."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from math import gcd, prod
from typing import NamedTuple

from boxcars.odds.budget import Budget
from boxcars.scripts.solver.sweep.supplies import ManyKinds, SupplyMove, Trail
from boxcars.scripts.solver.sweep.views import Batch
from boxcars.scripts.solver.unrolled import LikeDice, family_of
from boxcars.scripts.values import Face

# Up to so many explosions in a row, the hands are few enough to list.
_SHALLOW = 4


class Explosions(NamedTuple):
    """A hand is so many dice of the source `going`, and then one or none with a `last` face.

    `runs` has the ways for each pair of those numbers, besides the ways of the faces.
    """

    going: LikeDice
    last: dict[Face, int]
    runs: dict[tuple[int, int], int]


def explosions_of(batch: Batch, sources: Collection[LikeDice]) -> Explosions | None:
    """If the batch's explosions bring other dice, and how a run ends does not depend on it."""
    brought = [one for one in sources if one.parent and batch.source in family_of(one)]
    if batch.source.is_single or len(brought) != 1:
        return None
    if brought[0].count <= _SHALLOW * batch.source.count:
        return None
    face = batch.source.faces[brought[0].per.index(1)]
    hands = {hand: way for hand, way in zip(batch.source.hands, batch.ways, strict=True) if way}
    last = {hand[0]: way for hand, way in hands.items() if face not in hand}
    last = {one: way // gcd(*last.values()) for one, way in last.items()}
    runs, most = dict[tuple[int, int], int](), brought[0].count // batch.source.count
    for hand, way in hands.items():
        size, own = hand.count(face), prod([last.get(one, 0) for one in hand if one != face])
        way *= brought[0].total ** (most - size)
        if not own or runs.setdefault((size, len(hand) - size), way // own) * own != way:
            return None
    is_whole = len(hands) == sum([len(last) ** ended for _, ended in runs])
    return Explosions(brought[0], last, runs) if is_whole and last else None


class ExplodingDice(ManyKinds):
    """It starts as any of the numbers of each kind that its dice can come to."""

    def __init__(
        self,
        dice: Explosions,
        count: int,
        kinds: Sequence[Mapping[Trail, int]],
        enough: Callable[[int], int],
        emit_bits: int,
        budget: Budget,
    ) -> None:
        sizes = count * max(dice.runs)[0], count
        super().__init__(list(zip(kinds, sizes, strict=True)), enough, emit_bits, budget)
        (going, each), (last, other) = map(self._unit, kinds)
        die: dict[int, int] = Counter()
        for (a, b), way in dice.runs.items():
            die[a * going + b * last] += way * each**a * other**b
        starts = {0: 1}
        for _ in range(count):
            starts = self.times(starts, die, 1 << emit_bits)
        self._starts, self._factor = list(starts.values()), 1
        self._lefts = {key: number for number, key in enumerate(starts)}
        self._settle()

    def moves(self, place: int, lefts: Collection[int]) -> dict[int, list[SupplyMove]]:
        if not (starts := self._starts):
            return super().moves(place, lefts)
        self._starts, found = [], Counter[tuple[int, int]]()
        for start, moves in super().moves(place, range(len(starts))).items():
            for emit, left, way in moves:
                found[emit, left] += way * starts[start]
        return {0: [(*move, way) for move, way in found.items() if way]}

    def closing(self, left: int) -> int:
        each = super().closing
        return sum([way * each(at) for at, way in enumerate(self._starts)]) or each(left)
