"""Drop a few from both ends of a large pool, even of dice that explode into more dice.

For each span of values, work out the cases with too few dice outside it to make up the drop at
either end. Differences between neighbouring spans leave the cases whose last dropped dice show
the span's two ends. Nearly every die is then inside, so each span takes one large power.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb
from typing import TypeAlias

from msgspec import Struct

from boxcars.odds import costs
from boxcars.odds.operators import Value
from boxcars.odds.pools.hands import Hands, Score, added_by_key, by_key, points
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally, certain, collect

# By the number of dice under a span and the number over it, the odds of the score inside it.
_Series: TypeAlias = dict[tuple[int, int], Odds]
_INSIDE = (0, 0)


class Spans(Struct, frozen=True):
    """Drop the `lowest` and `highest` dice, 1 or more of each, from a pool that has that many."""

    planner: Planner
    lowest: int
    highest: int
    score: Score = None

    def odds(self, pool: Sequence[tuple[Hands, int]]) -> Odds:
        planner = self.planner
        values = sorted({value for hands, _ in pool for hand in hands.ways for value in hand})
        planner.spend(len(values) ** 2 / 2 * sum([costs.hands(hands.ways) for hands, _ in pool]))
        scores = list(map(self.score, values)) if self.score else values
        parts = []
        for first, last in combinations_with_replacement(range(len(values)), 2):
            series, powers = self._span(pool, values[first], values[last])
            if not series:
                continue
            for sign in (1, -1):
                ends = _ends(scores, first, last, sign)
                dropped = [
                    (1, planner.add(odds, self._dropped(outside, ends)))
                    for outside, odds in series.items()
                    if ends
                ]
                if dropped:
                    parts.append((sign, planner.add(powers, planner.mix(dropped))))
        return planner.mix(parts)

    def _dropped(self, outside: tuple[int, int], ends: list[tuple[Value, Value]]) -> Tally:
        under, over = self.lowest - outside[0], self.highest - outside[1]
        return collect([(-under * low - over * high, 1) for low, high in ends], 1)

    def _span(
        self, pool: Sequence[tuple[Hands, int]], low: Value, high: Value
    ) -> tuple[_Series, Odds]:
        """The series for as many dice as could stray outside, and the sum of all the others."""
        planner = self.planner
        series: _Series = {_INSIDE: certain(0)}
        powers = []
        for hands, count in pool:
            strays = self._one(hands, low, high)
            inside = strays.pop(_INSIDE, None)
            most = min(count, self.lowest + self.highest - 2)
            if inside is None and most < count:
                return {}, certain(0)
            inside = inside or Tally((0,), [0], hands.total)
            most *= bool(strays)
            powers.append((inside, count - most))
            # Horner's rule for the binomial theorem, in the strays.
            terms: _Series = {}
            for straying in range(most, -1, -1):
                chosen = Tally((0,), [comb(count, straying)], 1)
                terms = added_by_key(planner, terms, strays, self._together)
                terms[_INSIDE] = planner.add(planner.power(inside, most - straying), chosen)
            series = added_by_key(planner, series, terms, self._together)
        return series, planner.add_powers(powers)

    def _one(self, hands: Hands, low: Value, high: Value) -> _Series:
        cases = []
        for hand, way in hands.ways.items():
            start, stop = bisect_left(hand, low), bisect_right(hand, high)
            if start < self.lowest and len(hand) - stop < self.highest:
                cases.append(((start, len(hand) - stop), points(hand[start:stop], self.score), way))
        return by_key(cases, hands.total)

    def _together(self, first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int] | None:
        under, over = first[0] + second[0], first[1] + second[1]
        return (under, over) if under < self.lowest and over < self.highest else None


def _ends(scores: Sequence[Value], first: int, last: int, sign: int) -> list[tuple[Value, Value]]:
    """The scores at the ends of each span whose difference takes this one with this sign."""
    widenings = [(0, 0), (1, 1)] if sign > 0 else [(1, 0), (0, 1)]
    return [
        (scores[first - down], scores[last + up])
        for down, up in widenings
        if first >= down and last + up < len(scores)
    ]
