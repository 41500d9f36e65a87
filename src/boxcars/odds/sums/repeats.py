"""Tuned sums of dice whose number is itself a matter of chance."""

from collections.abc import Mapping
from math import gcd
from operator import sub

from boxcars.odds import costs
from boxcars.odds.sums import tally
from boxcars.odds.sums.planner import Planner, power_bits
from boxcars.odds.sums.ratio import as_ratio, quotient
from boxcars.odds.sums.schedule import Odds, Shape
from boxcars.odds.sums.tally import Tally, cells, certain, evenly, is_dense

# A power of the die, or a division by it, costs about as much as this many steps of Horner's rule.
_EACH_POWER = 3
_MANY_STEPS = 3_000
_MOST_ORDERS = 8
_FEW_DICE = 12
_MANY_TERMS = 30


def rolled_count(planner: Planner, counts: Tally, die: Odds) -> Odds:
    """The sum of a rolled number of dice."""
    if isinstance(die, Tally) and counts.size > 1 and _is_listable(die := die.possible()):
        step = gcd(int(die.low), int(die.step))
        ends = [end * count for end in (die.low, die.high) for count in (counts.low, counts.high)]
        bits = power_bits(die.total, int(counts.high)) + counts.bits
        shape = Shape(cells(min(ends), max(ends), step), bits, min(ends), max(ends), step)
        planner.spend(costs.finding_a_ratio(cells(die.low, die.high, step), die.bits))
        if found := _by_differences(planner, counts, die, shape):
            return found
        if counts.high - counts.low < 2 * counts.size and die.ratio(step).terms < _MANY_TERMS:
            return _by_horner(planner, counts, die, shape)
    terms = {int(count): Tally((0,), [way], 1) for count, way in counts.pairs()}
    return planner.mix([(1, series(planner, die, terms))], counts.total)


def _is_listable(die: Tally) -> bool:
    """Whether a list with a place for 0 and for each value suits this die."""
    if die.size == 1 or type(die.low) is not int or type(die.step) is not int:
        return False
    return is_dense(cells(min(0, die.low), max(0, die.high), gcd(die.low, die.step)), die.size**2)


def _by_horner(planner: Planner, counts: Tally, die: Tally, shape: Shape) -> Odds:
    """As `series`, in one step."""
    step, fewest, weights = shape.step or 1, int(counts.low), counts.spread(1)
    ratio, rise = die.ratio(step), int(die.low // step)

    def work() -> Tally:
        ways, lowest, scale = weights[-1:], 0, 1
        for weight in weights[-2::-1]:
            ways, lowest, scale = ratio.times(ways), lowest + rise, scale * die.total
            ways[:0], lowest = [0] * lowest, min(lowest, 0)
            ways += [0] * (1 - lowest - len(ways))
            ways[-lowest] += weight * scale
        return evenly(lowest * step, step, ways, scale * counts.total)

    low, high = (end * (len(weights) - 1) for end in (min(0, die.low), max(0, die.high)))
    bits = power_bits(die.total, len(weights) - 1) + counts.bits
    extra = Shape(cells(low, high, step), bits, low, high, step)
    cost = costs.rolled_count(len(weights), ratio, extra.size, bits)
    odds = planner.step(cost, extra, work)
    return _with_dice(planner, odds, die, fewest)


def _with_dice(planner: Planner, odds: Odds, die: Odds, count: int) -> Odds:
    """A few dice are added one by one, as one die is a shorter ratio than their sum."""
    for part in [die] * count if count <= _FEW_DICE else [planner.power(die, count)]:
        odds = planner.add(odds, part)
    return odds


def series(planner: Planner, die: Odds, terms: Mapping[int, Odds]) -> Odds:
    """The cases of every term together, each with that many of the die added: Horner's rule."""
    count, *fewer = sorted(terms, reverse=True) or [0]
    odds = terms.get(count, Tally((0,), [0], 1))
    for lower in fewer:
        odds = _with_dice(planner, odds, die, count - lower)
        odds, count = planner.mix([(1, odds), (1, terms[lower])]), lower
    return _with_dice(planner, odds, die, count)


def _by_differences(planner: Planner, counts: Tally, die: Tally, shape: Shape) -> Odds | None:
    """A count that is a sum of a few plain dice has weights with few differences of some order.

    The sum is then a few powers of the die, divided that many times by the die less 1.
    """
    if counts.size * shape.size < _MANY_STEPS:
        return None
    step, ways, order = shape.step or 1, counts.spread(1), 0
    planner.spend(costs.steps(len(ways) * _MOST_ORDERS, counts.bits))
    while _EACH_POWER * (len(ways) - ways.count(0) + order) > counts.size:
        ways, order = list(map(sub, [*ways, 0], [0, *ways])), order + 1
        if order > _MOST_ORDERS:
            return None
    # The division goes down from the top, where most dice have the least to divide by.
    divisor = tally.mix((-1, 1), 1, certain(0), die).possible()
    ratio = as_ratio(divisor.spread(step)[::-1])
    powers = [
        (way * (-1) ** order, planner.power(die, n))
        for n, way in enumerate(ways, int(counts.low))
        if way
    ]

    def work(top: Tally) -> Tally:
        found = top.spread(step)[::-1]
        for _ in range(order):
            found = quotient(found, ratio)
        low, total = top.low - order * divisor.low, top.total // die.total**order
        return evenly(low, step, found[::-1], total)

    top = planner.mix(powers, counts.total)
    return planner.step(order * costs.over_ratio(ratio, shape.size, top.bits), shape, work, top)


def chain(planner: Planner, stops: Odds, goes_on: Odds, rolls: int, last: Odds) -> Odds:
    """The sum of up to `rolls` rolls, each of which stops or goes on, and then of `last`."""
    if isinstance(goes_on, Tally) and goes_on.size == 1 and goes_on.low > 0 and rolls > 1:
        # With one way to go on, the rolls before the one that stops are a geometric run.
        value, way, total = goes_on.low, goes_on.ways[0], goes_on.total
        bits = power_bits(total, rolls)
        run = planner.step(
            costs.steps(3 * rolls, bits / 2, bits / 2),
            Shape(rolls, bits, 0, value * (rolls - 1), value),
            lambda: evenly(
                0,
                value,
                [way**n * total ** (rolls - n - 1) for n in range(rolls)],
                total ** (rolls - 1),
            ),
        )
        unbroken = Tally((value * rolls,), [way**rolls], total**rolls)
        return planner.mix([(1, planner.add(stops, run)), (1, planner.add(unbroken, last))])
    for _ in range(rolls):
        last = planner.mix([(1, stops), (1, planner.add(goes_on, last))])
    return last
