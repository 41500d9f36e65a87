"""Whole-number weights over numbers: the working form of odds, and arithmetic on it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, compress
from math import gcd, lcm

from boxcars.odds.budget import MAX_OUTCOMES, check_table
from boxcars.odds.operators import COMPARISONS, Value
from boxcars.odds.sums import polynomial
from boxcars.odds.sums.ratio import Ratio, as_ratio


class Tally:
    """`values[i]` has the chance `ways[i] / total`. Values ascend; ways may be 0.

    The ways add up to less than the total in a tally of only some of the cases.
    """

    __slots__ = ("_ratio", "_step", "bits", "high", "low", "size", "total", "values", "ways")

    def __init__(self, values: Sequence[Value], ways: list[int], total: int) -> None:
        self.values = values
        self.ways = ways
        self.total = total
        self.low, self.high = values[0], values[-1]
        self.size = len(ways)
        self.bits = total.bit_length()
        self._step: Value | None = None
        self._ratio: tuple[Value, Ratio] | None = None

    @property
    def step(self) -> Value:
        """The largest number that divides every gap between values: 0 if there is no gap."""
        if self.size == 1:
            return 0
        if isinstance(self.values, range):
            return self.values.step
        if self._step is None:
            self._step = common_step(*[value - self.low for value in self.values])
        return self._step

    def pairs(self) -> Iterator[tuple[Value, int]]:
        """Each value that can happen, with its ways."""
        return compress(zip(self.values, self.ways, strict=True), self.ways)

    def possible(self) -> Tally:
        """Without the values at either end that cannot happen."""
        if (self.ways[0] and self.ways[-1]) or not any(self.ways):
            return self
        places = list(compress(range(self.size), self.ways))
        return self.part(places[0], places[-1] + 1)

    def reduced(self) -> Tally:
        """The same chances in the smallest whole numbers."""
        common = gcd(self.total, *self.ways)
        return Tally(self.values, [way // common for way in self.ways], self.total // common)

    def ratio(self, step: Value) -> Ratio:
        """`spread(step)` as a ratio. It is kept, as one die is often added many times."""
        if not self._ratio or self._ratio[0] != step:
            self._ratio = step, as_ratio(self.spread(step))
        return self._ratio[1]

    def part(self, start: int, stop: int) -> Tally:
        """Only the cases from one index up to another."""
        if start >= stop:
            return Tally((self.low,), [0], self.total)
        return Tally(self.values[start:stop], self.ways[start:stop], self.total)

    def without(self, start: int, stop: int) -> Tally:
        if start == 0 or stop == self.size:
            return self.part(stop, self.size) if start == 0 else self.part(0, start)
        ways = self.ways[:start] + [0] * (stop - start) + self.ways[stop:]
        return Tally(self.values, ways, self.total)

    def spread(self, step: Value) -> list[int]:
        """The ways as a polynomial in which each power is one `step`."""
        length = cells(self.low, self.high, step)
        if length == self.size:
            return self.ways
        ways = [0] * length
        for value, way in zip(self.values, self.ways, strict=True):
            ways[(value - self.low) // step] = way
        return ways


def common_step(*gaps: Value) -> Value:
    try:
        return gcd(*gaps)  # type: ignore[arg-type]
    except TypeError:
        scale = lcm(*{gap.denominator for gap in gaps})
        step = gcd(*[gap.numerator * (scale // gap.denominator) for gap in gaps])
        return step if scale == 1 else Fraction(step, scale)


def cells(low: Value, high: Value, step: Value) -> int:
    """How many evenly spaced values there are from `low` to `high`."""
    return (high - low) // step + 1 if step else 1


def evenly(low: Value, step: Value, ways: list[int], total: int) -> Tally:
    step = step or 1
    if isinstance(low, int) and isinstance(step, int):
        return Tally(range(low, low + step * len(ways), step), ways, total)
    return Tally([low + step * index for index in range(len(ways))], ways, total)


def certain(value: Value) -> Tally:
    return Tally((value,), [1], 1)


def collect(pairs: Iterable[tuple[Value, int]], total: int) -> Tally:
    """Add up the ways of equal values."""
    found: dict[Value, int] = {}
    for value, way in pairs:
        found[value] = found.get(value, 0) + way
    return _sorted(found, total)


def _sorted(found: dict[Value, int], total: int) -> Tally:
    values = sorted(found) or [0]
    return Tally(values, [found.get(value, 0) for value in values], total)


def apply(tally: Tally, function: Callable[[Value], Value]) -> Tally:
    return collect(((function(value), way) for value, way in tally.pairs()), tally.total)


def negate(tally: Tally) -> Tally:
    if isinstance(tally.values, range):
        return evenly(-tally.high, tally.step, tally.ways[::-1], tally.total)
    return Tally([-value for value in reversed(tally.values)], tally.ways[::-1], tally.total)


def shifted(tally: Tally, by: Value) -> Tally:
    if isinstance(tally.values, range):
        return evenly(tally.low + by, tally.step, tally.ways, tally.total)
    return Tally([value + by for value in tally.values], tally.ways, tally.total)


def pairwise(left: Tally, right: Tally, function: Callable[[Value, Value], Value]) -> Tally:
    found: dict[Value, int] = {}
    others = list(right.pairs())
    for value, way in left.pairs():
        for other, other_way in others:
            result = function(value, other)
            found[result] = found.get(result, 0) + way * other_way
        if len(found) > MAX_OUTCOMES:
            check_table(len(found), 0)
    return _sorted(found, left.total * right.total)


def is_dense(length: int, pairs: int) -> bool:
    """Whether a list with a place for every value is no longer than a list of the cases."""
    return length <= 2 * pairs


def add(left: Tally, right: Tally) -> Tally:
    step, low = common_step(left.step, right.step), left.low + right.low
    if not is_dense(cells(low, left.high + right.high, step), left.size * right.size):
        return pairwise(left, right, lambda first, second: first + second)
    ways = polynomial.multiply(left.spread(step), right.spread(step))
    return evenly(low, step, ways, left.total * right.total)


def add_die(odds: Tally, die: Tally) -> Tally:
    """As `add`, for a die that is a short ratio."""
    step = common_step(odds.step, die.step)
    ways = die.ratio(step).times(odds.spread(step))
    return evenly(odds.low + die.low, step, ways, odds.total * die.total)


def times(left: Tally, right: Tally) -> Tally:
    """The product. Where one side is evenly spaced, so is each row of it."""
    rows, row = sorted(
        (left, right), key=lambda tally: (isinstance(tally.values, range), tally.size)
    )
    corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    low, length = int(min(corners)), int(max(corners) - min(corners)) + 1
    is_whole = isinstance(row.values, range) and set(map(type, rows.values)) == {int}
    if not is_whole or not is_dense(length, left.size * right.size):
        return pairwise(left, right, lambda first, second: first * second)
    # Most sums are symmetric, so that a product of two weights is used four times.
    half = row.ways[: (row.size + 1) // 2] if row.ways == row.ways[::-1] else row.ways
    ways, last = [0] * length, 0
    for way, value in sorted(compress(zip(rows.ways, rows.values, strict=True), rows.ways)):
        if way != last:
            products, last = polynomial.scaled(half, way), way
            products = products + products[: row.size - len(half)][::-1]
        start, stride = int(min(value * row.low, value * row.high)) - low, int(value * row.step)
        weights = products if stride > 0 else products[::-1] if stride else [sum(products)]
        polynomial.add_into(ways, start, abs(stride) or 1, weights)
    values = list(compress(range(low, low + length), ways)) or [0]
    return Tally(values, list(filter(None, ways)) or [0], left.total * right.total)


def mix(factors: Sequence[int], out_of: int, *parts: Tally) -> Tally:
    """The sum of each part's chances times its factor, divided by `out_of`."""
    total = lcm(*[part.total for part in parts])
    factors = [factor * (total // part.total) for factor, part in zip(factors, parts, strict=True)]
    low, high = min([part.low for part in parts]), max([part.high for part in parts])
    step = common_step(*[gap for part in parts for gap in (part.step, part.low - low)]) or 1
    length = cells(low, high, step)
    if not is_dense(length, sum([part.size for part in parts])):
        cases = (
            (value, way * factor)
            for factor, part in zip(factors, parts, strict=True)
            for value, way in part.pairs()
        )
        return collect(cases, total * out_of)
    ways = [0] * length
    for index, (factor, part) in enumerate(zip(factors, parts, strict=True)):
        own_step = part.step if isinstance(part.values, range) and part.size > 1 else step
        weights = polynomial.scaled(part.spread(own_step), factor)
        start, stride = (part.low - low) // step, own_step // step
        if index:
            polynomial.add_into(ways, start, stride, weights)
        else:
            ways[start : start + stride * len(weights) : stride] = weights
    return evenly(low, step, ways, total * out_of)


def highest(left: Tally, right: Tally) -> Tally:
    """The higher of two rolls: both are at most a value, but not both are under it."""
    left_ways, right_ways = dict(left.pairs()), dict(right.pairs())
    found: dict[Value, int] = {}
    left_sum = right_sum = under = 0
    for value in sorted(left_ways.keys() | right_ways.keys()):
        left_sum += left_ways.get(value, 0)
        right_sum += right_ways.get(value, 0)
        if at_most := left_sum * right_sum:
            found[value], under = at_most - under, at_most
    return _sorted(found, left.total * right.total)


def compare(left: Tally, right: Tally, sign: str) -> Tally:
    """1 where `left sign right` holds, and 0 elsewhere."""
    holds = COMPARISONS[sign]
    running = [0, *accumulate(left.ways)]
    under = at_most = 0
    for value, way in right.pairs():
        under += way * running[bisect_left(left.values, value)]
        at_most += way * running[bisect_right(left.values, value)]
    cases = running[-1] * sum(right.ways)
    met = under * holds(0, 1) + (at_most - under) * holds(0, 0) + (cases - at_most) * holds(1, 0)
    return Tally(range(2), [cases - met, met], left.total * right.total)
