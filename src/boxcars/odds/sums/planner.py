"""Arithmetic on odds within a budget: each step's cost, its shape, and the choice of method."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf, log2, prod

from boxcars.odds import costs
from boxcars.odds.budget import MAX_OUTCOMES
from boxcars.odds.operators import PRODUCTS, Value
from boxcars.odds.sums import polynomial, tally
from boxcars.odds.sums.recurrence import Recurrence
from boxcars.odds.sums.schedule import Odds, Schedule, Shape
from boxcars.odds.sums.tally import Tally, cells, certain, common_step, is_dense

# No longer die is searched for a short ratio.
_LONGEST_DIE = 2_000
# Fewer dice than this are cheap to add in afterwards.
MANY_DICE = 6


def width_of(*inputs: Odds) -> int:
    """How many whole numbers one of their values is worth, in work."""
    for odds in inputs:
        if type(odds.low) is not int or type(odds.step) is not int:
            return costs.FRACTION
    return 1


def power_bits(total: int, count: int) -> int:
    return int(log2(total) * count) + 1


class Planner(Schedule):
    def plain_dice(self, count: int, sides: int) -> Odds:
        size, bits = count * (sides - 1) + 1, power_bits(sides, count)
        return self.step(
            costs.plain_sums(size, bits) if count > 1 else costs.plain_faces(size),
            Shape(size, bits, count, count * sides, 1),
            lambda: tally.evenly(count, 1, polynomial.uniform_power(count, sides), sides**count),
        )

    def apply(self, odds: Odds, function: Callable[[Value], Value], size: int = 0) -> Odds:
        """`size` bounds the number of results, where that is known."""
        shape = Shape(size or odds.size, odds.bits)
        cost = costs.mapping(odds.size, odds.bits, width=width_of(odds))
        return self.step(cost, shape, partial(tally.apply, function=function), odds)

    def negate(self, odds: Odds) -> Odds:
        shape = Shape(odds.size, odds.bits, -odds.high, -odds.low, odds.step)
        return self.step(costs.negating(odds.size, width=width_of(odds)), shape, tally.negate, odds)

    def add(self, left: Odds, right: Odds) -> Odds:
        pairs, bits = left.size * right.size, left.bits + right.bits
        work: Callable[..., Tally]
        if left.step is None or right.step is None:
            shape = Shape(pairs, bits)
        else:
            low, high = left.low + right.low, left.high + right.high
            step = common_step(left.step, right.step)
            length = cells(low, high, step)
            if is_dense(length, pairs):
                cost, work = _product_cost(left, right, step), tally.add
                if cost > costs.NOT_WORTH_A_SEARCH:
                    left, right = (left, right) if left.size > right.size else (right, left)
                    if (by_ratio := self._ratio_cost(left, right, step)) < cost:
                        cost, work = by_ratio, tally.add_die
                if type(low) is not int or type(step) is not int:
                    cost += costs.fraction_values(2 * length, costs.FRACTION)
                return self.step(cost, Shape(length, bits, low, high, step), work, left, right)
            shape = Shape(pairs, bits, low, high, step)
        return self.step(
            _pairs_cost(left, right, width_of(left, right)), shape, tally.add, left, right
        )

    def _ratio_cost(self, odds: Odds, die: Odds, step: Value) -> float:
        if not isinstance(die, Tally) or cells(die.low, die.high, step) > _LONGEST_DIE:
            return inf
        return costs.by_ratio(
            die.ratio(step), cells(odds.low, odds.high, step), odds.bits + die.bits
        )

    def add_all(self, parts: Sequence[Odds]) -> Odds:
        """Like sizes are added first, which keeps the early products short."""
        parts = sorted(parts, key=lambda part: part.size) or [certain(0)]
        while len(parts) > 1:
            sums = list(map(self.add, parts[::2], parts[1::2]))
            parts = sums + parts[2 * len(sums) :]
        return parts[0]

    def power(self, odds: Odds, count: int) -> Odds:
        """The sum of `count` separate rolls."""
        if count < 2:
            return odds if count else certain(0)
        if isinstance(odds, Tally):
            odds = odds.possible()
            if odds.size == cells(odds.low, odds.high, odds.step) and polynomial.is_flat(odds.ways):
                return self._flat_power(odds, count)
            if found := self._by_recurrence([(odds, count)]):
                return found
        half = self.power(odds, count // 2)
        whole = self.add(half, half)
        return self.add(whole, odds) if count % 2 else whole

    def add_powers(self, parts: Sequence[tuple[Odds, int]]) -> Odds:
        """The sum of so many rolls of each. Many dice of a few kinds are found all at once."""
        many = [
            (die.possible(), n) for die, n in parts if isinstance(die, Tally) and n >= MANY_DICE
        ]
        if len(many) > 1 and (found := self._by_recurrence(many)):
            few = [(die, n) for die, n in parts if not isinstance(die, Tally) or n < MANY_DICE]
            parts = [(found, 1), *few]
        return self.add_all([self.power(die, count) for die, count in parts])

    def _flat_power(self, die: Tally, count: int) -> Odds:
        size, bits = (die.size - 1) * count + 1, power_bits(die.total, count)

        def work() -> Tally:
            ways = polynomial.scaled(
                polynomial.uniform_power(count, die.size), die.ways[0] ** count
            )
            return tally.evenly(die.low * count, die.step, ways, die.total**count)

        cost = costs.plain_sums(size, bits) + costs.fraction_values(size, width_of(die))
        if die.ways[0] > 1:
            cost += costs.steps(size, bits / 2, bits / 2)
        return self.step(cost, Shape(size, bits, die.low * count, die.high * count, die.step), work)

    def _by_recurrence(self, dice: Sequence[tuple[Tally, int]]) -> Odds | None:
        """None where multiplying halves would cost less."""
        step = common_step(*[die.step for die, _ in dice])
        low, high = sum([die.low * n for die, n in dice]), sum([die.high * n for die, n in dice])
        lengths = [cells(die.low, die.high, step) for die, _ in dice]
        size, bits = cells(low, high, step), sum([power_bits(die.total, n) for die, n in dice])
        if size > MAX_OUTCOMES or sum(lengths) > _LONGEST_DIE * (1 if dice[1:] else 100):
            return None
        for (die, _), length in zip(dice, lengths, strict=True):
            if not die.ways[0] or not is_dense(length, die.size**2):
                return None
            self.spend(costs.finding_a_ratio(length, die.bits, len(dice)))
        recurrence = Recurrence([(die.spread(step), count) for die, count in dice])
        cost = costs.steps(recurrence.steps, bits, recurrence.factor_bits)
        if cost > costs.by_halves(size, bits):
            return None
        return self.step(
            cost + costs.fraction_values(size, width_of(*[die for die, _ in dice])),
            Shape(size, bits, low, high, step),
            lambda: tally.evenly(
                low, step, recurrence.product(), prod([die.total**n for die, n in dice])
            ),
        )

    def product(self, left: Odds, right: Odds, sign: str) -> Odds:
        return self._times(left, right) if sign == "*" else self._divide(left, right, sign)

    def _times(self, left: Odds, right: Odds) -> Odds:
        size, bits = left.size * right.size, left.bits + right.bits
        shape, width = Shape(size, bits), width_of(left, right)
        if left.step is not None and right.step is not None:
            corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
            step = common_step(left.step * right.step, left.step * right.low, left.low * right.step)
            low, high = min(corners), max(corners)
            shape = Shape(min(size, cells(low, high, step)), bits, low, high, step)
            if is_dense(int(high - low), size):
                width -= 1
        return self.step(_pairs_cost(left, right, width), shape, tally.times, left, right)

    def _divide(self, left: Odds, right: Odds, sign: str) -> Odds:
        pairs, bits = left.size * right.size, left.bits + right.bits
        shape, width = Shape(pairs, bits), 2 * costs.FRACTION
        if sign == "//" and left.step is not None and right.step is not None and right.low > 0:
            corners = [a // b for a in (left.low, left.high) for b in (right.low, right.high)]
            low, high = min(corners), max(corners)
            shape = Shape(min(pairs, high - low + 1), bits, low, high, 1)
            width = width_of(left, right)
        cost = _pairs_cost(left, right, width)
        return self.step(cost, shape, partial(tally.pairwise, function=PRODUCTS[sign]), left, right)

    def highest(self, left: Odds, right: Odds) -> Odds:
        shape = _union((left, right), left.bits + right.bits)
        cost = costs.highest_of_two(shape.size, left.bits, right.bits, width_of(left, right))
        return self.step(cost, shape, tally.highest, left, right)

    def lowest(self, left: Odds, right: Odds) -> Odds:
        return self.negate(self.highest(self.negate(left), self.negate(right)))

    def compare(self, left: Odds, right: Odds, sign: str) -> Odds:
        cost = costs.steps(left.size, left.bits)
        cost += costs.comparing(right.size, left.bits, right.bits, width_of(left, right))
        shape = Shape(2, left.bits + right.bits, 0, 1, 1)
        return self.step(cost, shape, partial(tally.compare, sign=sign), left, right)

    def mix(self, parts: Sequence[tuple[int, Odds]], out_of: int = 1, nested: bool = True) -> Odds:
        """The parts' chances times their factors, added up, and divided by `out_of`.

        `nested` says that every part's total divides the largest one.
        """
        factors, inputs = zip(*(parts or [(0, certain(0))]), strict=True)
        if nested:
            bits = max([odds.bits for odds in inputs])
        else:
            bits = sum([odds.bits for odds in inputs])
        shape = _union(inputs, bits + out_of.bit_length())
        dense = shape.step is not None and shape.size == cells(shape.low, shape.high, shape.step)
        width, bits = width_of(*inputs) - dense, shape.bits
        cost = sum([costs.mixing(one.size, one.bits, bits - one.bits, width) for one in inputs])
        return self.step(cost, shape, partial(tally.mix, factors, out_of), *inputs)


def _pairs_cost(left: Odds, right: Odds, width: int) -> float:
    return costs.pairs(left.size * right.size, left.bits, right.bits, width)


def _product_cost(left: Odds, right: Odds, step: Value) -> float:
    lengths = [cells(odds.low, odds.high, step) for odds in (left, right)]
    for odds, length in zip((left, right), lengths, strict=True):
        if isinstance(odds, Tally) and length == odds.size and polynomial.is_flat(odds.ways):
            steps = sum(lengths) * (2 if length > 1 else 0.5)
            return costs.steps(steps, left.bits + right.bits, odds.ways[0].bit_length())
    return min(costs.multiplying(lengths[0], left.bits, lengths[1], right.bits))


def _union(parts: Sequence[Odds], bits: int) -> Shape:
    size = sum([part.size for part in parts])
    steps = [part.step for part in parts if part.step is not None]
    if len(steps) < len(parts):
        return Shape(size, bits)
    low, high = min([part.low for part in parts]), max([part.high for part in parts])
    step = common_step(*steps, *[part.low - low for part in parts])
    length = cells(low, high, step)
    return Shape(length if is_dense(length, size) else size, bits, low, high, step)
