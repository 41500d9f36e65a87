"""The steps on the shared planner that make one die from others."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import Any

from boxcars.odds import costs
from boxcars.odds.budget import MAX_OUTCOMES, Budget, check_bits, check_table
from boxcars.odds.falls import fall_count
from boxcars.odds.pools.ranks import ranks_sum
from boxcars.odds.sums import repeats, tally
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.schedule import Odds, Shape
from boxcars.odds.sums.tally import Tally

# A sum with fewer places than this is quick however many of them are empty.
_FEW_PLACES = 5_000


def kept(planner: Planner, start: int, stop: int, counts: tuple[int, ...], *dice: Tally) -> Odds:
    return ranks_sum(planner, list(zip(dice, counts, strict=True)), start, stop)


def exploded(planner: Planner, die: Tally, depth: int) -> Odds:
    if die.size == 1:
        return tally.certain(die.low * (depth + 1))
    check_bits(depth)
    top = die.size - 1
    return repeats.chain(planner, die.part(0, top), die.part(top, die.size), depth, die)


def paired(planner: Planner, left: Tally, right: Tally, function: Callable[..., Any]) -> Odds:
    """`function` of each pair of faces. How many results there are is found only on the way."""
    cost = costs.pairs(left.size * right.size, left.bits, right.bits, 1)
    work = partial(tally.pairwise, function=function)
    return planner.step(cost, Shape(1, left.bits + right.bits), work, left, right)


def multiplied(planner: Planner, left: Tally, right: Tally) -> Odds:
    if left.size * right.size > MAX_OUTCOMES:
        corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
        if max(corners) - min(corners) >= MAX_OUTCOMES:
            return paired(planner, left, right, operator.mul)
    return planner.product(left, right, "*")


def summed(budget: Budget, dice: Sequence[tuple[Tally, int]]) -> Tally:
    """So many of each die. Far-apart faces, as in `d{1, 1000, 1000000}`, go one die at a time."""
    span = sum([(die.high - die.low) * count for die, count in dice])
    if span > _FEW_PLACES:
        places = span // tally.common_step(*[die.step for die, _ in dice])
        faces = [(die.size - die.ways.count(0), count) for die, count in dice]
        if places > min(MAX_OUTCOMES, prod([fall_count(*kind) for kind in faces])):
            check_table(sum([(size - 1) * count for size, count in faces]), 0)
            total = tally.certain(0)
            for die in (die for die, count in dice for _ in range(count)):
                planner = Planner(budget)
                total = planner.finished(paired(planner, total, die, operator.add))
            return total
    planner = Planner(budget)
    return planner.finished(planner.add_powers(dice))
