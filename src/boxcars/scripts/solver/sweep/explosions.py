"""Dice that explode on several faces end in very many hands, but are made of two kinds of die."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from math import factorial, gcd, prod
from typing import NamedTuple

from boxcars.odds.budget import Budget
from boxcars.scripts.solver.sweep.supplies import ManyKinds, SupplyMove, Trail
from boxcars.scripts.solver.sweep.views import Batch
from boxcars.scripts.values import Face

_MANY_HANDS = 400


class Explosions(NamedTuple):
    """A hand is so many dice that show `going` faces, and then one or none that shows the `last`.

    `runs` has the ways for each pair of those numbers, besides the ways of the faces.
    """

    going: dict[Face, int]
    last: dict[Face, int]
    runs: dict[tuple[int, int], int]


def explosions_of(batch: Batch) -> Explosions | None:
    is_long = not batch.source.is_single and len(batch.ways) > _MANY_HANDS
    return _explosions(batch) if is_long else None


@lru_cache(maxsize=4)
def _explosions(batch: Batch) -> Explosions | None:
    hands = {hand: way for hand, way in zip(batch.source.hands, batch.ways, strict=True) if way}
    last = {hand[0]: way for hand, way in hands.items() if len(hand) == 1}
    some = next(iter(last), None)
    pairs = [(hand, way) for hand, way in hands.items() if len(hand) == 2 and some in hand]
    going = {face: way for hand, way in pairs for face in hand if face not in last}
    if len(going) < 2 or any(face not in going and face not in last for h in hands for face in h):
        return None
    going, last = ({k: n // gcd(*own.values()) for k, n in own.items()} for own in (going, last))
    runs: dict[tuple[int, int], int] = {}
    for hand, way in hands.items():
        shown = Counter([face for face in hand if face in going])
        orders = factorial(size := shown.total()) // prod(map(factorial, shown.values()))
        own = orders * prod([going.get(face) or last[face] for face in hand])
        if (
            runs.setdefault((size, len(hand) - size), way // own) * own != way
            or len(hand) > size + 1
        ):
            return None
    # Any hand that is missing shows in the total.
    totals = sum(going.values()), sum(last.values())
    whole = sum([way * totals[0] ** a * totals[1] ** b for (a, b), way in runs.items()])
    return Explosions(going, last, runs) if whole == sum(hands.values()) else None


class ExplodingDice(ManyKinds):
    """It starts as any of the numbers of each kind that its dice can come to."""

    def __init__(
        self,
        dice: Explosions,
        count: int,
        trails: Mapping[Face, Trail],
        enough: Callable[[int], int],
        emit_bits: int,
        budget: Budget,
    ) -> None:
        kinds: list[dict[Trail, int]] = [Counter(), Counter()]
        for kind, faces in zip(kinds, (dice.going, dice.last), strict=True):
            for face, way in faces.items():
                kind[trails[face]] += way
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
