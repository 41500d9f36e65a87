"""Keep or drop the first few of any mix of dice, even dice that explode into more dice.

Pass the values in order, from the end that is kept or dropped. At each one, work out the cases in
which fewer than `amount` dice have been passed. The cases that stop being so at a value are those
whose last kept, or last dropped, die shows it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from math import comb
from typing import TypeAlias

from msgspec import Struct

from boxcars.odds import costs
from boxcars.odds.operators import Value
from boxcars.odds.pools.hands import Hands, Score, Source, added_by_key, by_key, points
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally, certain

# For each number of dice passed, the odds of the score that counts.
_Series: TypeAlias = dict[int, Odds]


class Threshold(Struct, frozen=True):
    """Keep, or drop, the `amount` (1 or more) highest or lowest dice, and add up their scores.

    To keep among single dice whose score is left to chance, give `becomes` in place of `score`.
    """

    planner: Planner
    amount: int
    highest: bool
    drop: bool
    score: Score = None
    becomes: Callable[[Tally], Odds] | None = None

    def odds(self, sources: Sequence[Source]) -> Odds:
        values: set[Value] = set()
        for die, _ in sources:
            self.planner.spend(costs.values(len(die.ways)))
            values.update(*([die.values] if isinstance(die, Tally) else die.ways))
        parts: list[tuple[int, Odds]] = []
        before = self._pool(sources, None)
        for value in sorted(values, reverse=self.highest):
            after = self._pool(sources, value)
            one = self._scored(certain(value))
            one = self.planner.negate(one) if self.drop else one
            for passed in before.keys() | after.keys():
                rest = self.planner.power(one, self.amount - passed)
                for sign, series in ((1, before), (-1, after)):
                    if passed in series:
                        parts.append((sign, self.planner.add(series[passed], rest)))
            before = after
        # What is left are pools with fewer than `amount` dice in all.
        parts += [(1, odds) for odds in before.values()]
        return self.planner.mix(parts)

    def _scored(self, die: Tally) -> Odds:
        if self.becomes:
            return self.becomes(die)
        return self.planner.apply(die, self.score) if self.score else die

    def _pool(self, sources: Sequence[Source], value: Value | None) -> _Series:
        series: _Series | None = None
        for die, count in sources:
            one = self._die(die, value) if isinstance(die, Tally) else self._hand(die, value)
            many = self._power(one, count)
            series = many if series is None else self._product(series, many)
        return {0: certain(0)} if series is None else series

    def _passed(self, values: Sequence[Value], value: Value | None) -> tuple[int, int]:
        if value is None:
            return 0, 0
        if self.highest:
            return bisect_left(values, value), len(values)
        return 0, bisect_right(values, value)

    def _die(self, die: Tally, value: Value | None) -> _Series:
        self.planner.spend(costs.splitting_a_die(die.size))
        span = self._passed(die.values, value)
        series: _Series = {}
        for passed, part in enumerate((die.without(*span), die.part(*span))):
            if not any(part.ways):
                continue
            if bool(passed) == self.drop:
                series[passed] = Tally((0,), [sum(part.ways)], part.total)
            else:
                series[passed] = self._scored(part)
        return series

    def _hand(self, hands: Hands, value: Value | None) -> _Series:
        cases = []
        self.planner.spend(costs.hands(hands.ways))
        for hand, way in hands.ways.items():
            start, stop = self._passed(hand, value)
            if stop - start < self.amount:
                counted = hand[:start] + hand[stop:] if self.drop else hand[start:stop]
                cases.append((stop - start, points(counted, self.score), way))
        return by_key(cases, hands.total)

    def _power(self, series: _Series, count: int) -> _Series:
        if count == 0:
            return {0: certain(0)}
        if count == 1 or not series:
            return {passed: odds for passed, odds in series.items() if passed < self.amount}
        planner = self.planner
        if len(series) == 1:
            ((passed, odds),) = series.items()
            fits = passed * count < self.amount
            return {passed * count: planner.power(odds, count)} if fits else {}
        if series.keys() == {0, 1}:
            return {
                passed: planner.add(
                    planner.add(planner.power(series[0], count - passed), _times(count, passed)),
                    planner.power(series[1], passed),
                )
                for passed in range(min(count + 1, self.amount))
            }
        half = self._power(series, count // 2)
        whole = self._product(half, half)
        return self._product(whole, series) if count % 2 else whole

    def _product(self, left: _Series, right: _Series) -> _Series:
        return added_by_key(
            self.planner, left, right, lambda a, b: a + b if a + b < self.amount else None
        )


def _times(count: int, chosen: int) -> Tally:
    return Tally((0,), [comb(count, chosen)], 1)
