"""Arithmetic on outcomes and their weights, for the operators of Distribution and for Pool."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from boxcars.errors import Refusal, TooLarge
from boxcars.odds import progress
from boxcars.odds.budget import OverBudget, for_question
from boxcars.odds.operators import COMPARISONS, Value
from boxcars.odds.pools.ranks import ranks_sum
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.repeats import rolled_count
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally

Weights: TypeAlias = Sequence[tuple[Any, int]]


def combine(sign: str, left: Weights, right: Weights) -> Tally:
    """`left sign right`, for two separate rolls. `n @ roll` adds up n rolls."""
    return _worked_out(lambda planner: _plan(planner, sign, _tally(left), _tally(right)))


def kept_sum(
    dice: Sequence[Weights], counts: Sequence[int], kept: range, score: Callable[[Any], int] | None
) -> Tally:
    """The sum, or the summed scores, of some ranks in a pool."""
    kinds = list(zip(map(_tally, dice), counts, strict=True))
    return _worked_out(lambda planner: ranks_sum(planner, kinds, kept.start, kept.stop, score))


def _worked_out(plan: Callable[[Planner], Odds]) -> Tally:
    with progress.waiting():
        planner = Planner(for_question())
    try:
        odds = plan(planner)
    except OverBudget as reason:
        raise TooLarge(f"This result is out of reach: {reason}. Use smaller rolls.") from None
    tally = planner.finished(odds)
    if isinstance(tally.values, range):
        return tally
    return Tally(list(map(_simplest, tally.values)), tally.ways, tally.total)


def _plan(planner: Planner, sign: str, left: Tally, right: Tally) -> Odds:
    if sign in COMPARISONS:
        return planner.compare(left, right, sign)
    if sign in "+-":
        return planner.add(left, right if sign == "+" else planner.negate(right))
    if sign != "@":
        return planner.product(left, right, sign)
    if left.low < 0 or any(count.denominator != 1 for count in left.values):
        raise Refusal("The number of rolls to the left of @ must be a whole number, 0 or more.")
    return rolled_count(planner, left, right)


def _tally(weights: Weights) -> Tally:
    outcomes, ways = zip(*weights, strict=True)
    if not all(isinstance(outcome, int | Fraction | float) for outcome in outcomes):
        raise Refusal("Arithmetic needs numbers. Turn named outcomes into numbers with map().")
    return Tally(list(map(_simplest, outcomes)), list(ways), sum(ways))


def _simplest(number: Value | float) -> Value:
    return int(number) if number % 1 == 0 else Fraction(number)
