"""Pays for each step as it is planned, so that too much is refused at once.

Cheap steps run as they are planned. Heavy ones wait as jobs until the whole plan is known to fit.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import astuple

from boxcars.odds import costs, progress
from boxcars.odds.budget import Budget, check_table, too_slow
from boxcars.odds.operators import Value
from boxcars.odds.sums.tally import Tally

# Planning may take this many nanoseconds, or this share of a long allowance.
_PLANNING, _PLANNING_SHARE = 0.35e9, 0.35 / 60
# Of the allowance, this much may go on jobs before the whole plan is known to fit.
_EARLY_SHARE = 0.2


class Shape(Struct, frozen=True):
    """Bounds on a tally that is not worked out yet. With no `step`, the values are unknown."""

    size: int
    bits: int
    low: Value = 0
    high: Value = 0
    step: Value | None = None


class Job:
    """A step that waits, with the shape of its result."""

    def __init__(
        self, cost: float, shape: Shape, work: Callable[..., Tally], inputs: tuple[Odds, ...]
    ) -> None:
        self.size, self.bits, self.low, self.high, self.step = astuple(shape)
        self.cost = cost
        self._work = work
        self._inputs = inputs
        self.result: Tally | None = None

    def run(self) -> None:
        self.result = self._work(*map(result_of, self._inputs))
        self._inputs = ()


Odds: TypeAlias = Tally | Job


def result_of(odds: Odds) -> Tally:
    """The tally, once the schedule has finished."""
    tally = odds if isinstance(odds, Tally) else odds.result
    assert tally
    return tally


class Schedule:
    """One plan's steps. A `share` under 1 allows less planning."""

    def __init__(self, budget: Budget, share: float = 1) -> None:
        self.budget = budget
        self._most_early_work = budget.left * _EARLY_SHARE * share
        self._planning_left = share * min(
            budget.left, max(_PLANNING, budget.left * _PLANNING_SHARE)
        )
        self._eager_left = self._planning_left / 2
        self._waiting_cost = self._done_cost = 0.0
        self._kept_outcomes = self._kept_bits = 0
        self._jobs: deque[Job] = deque()

    def spend(self, cost: float) -> None:
        """Allow work that has to be done now."""
        self._planning_left -= cost
        if self._planning_left < 0:
            raise too_slow()
        self.budget.spend(cost)

    def step(self, cost: float, shape: Shape, work: Callable[..., Tally], *inputs: Odds) -> Odds:
        """`work(*inputs)`: now if it is cheap, or else as a job."""
        check_table(shape.size, shape.size * shape.bits, shape.bits)
        is_cheap = cost < costs.NOT_WORTH_A_WAIT or cost < self._eager_left
        if is_cheap and Job not in map(type, inputs):
            self._eager_left -= cost
            self.spend(cost + costs.PLANNING_A_STEP)
            return work(*inputs)
        self.spend(costs.PLANNING_A_STEP * (1 + len(inputs)))
        self.budget.spend(cost)
        self._waiting_cost += cost
        self._jobs.append(Job(cost, shape, work, inputs))
        return self._jobs[-1]

    def keep(self, answer: Odds, written: bool = True) -> None:
        """Count an answer against the limits, which hold for all the answers together."""
        self._kept_outcomes += answer.size
        self._kept_bits += answer.size * answer.bits
        check_table(self._kept_outcomes, self._kept_bits)
        if written:
            self.budget.spend(costs.writing(answer.size, answer.bits))

    def now(self, odds: Odds) -> Tally:
        """A tally on which the rest of the plan depends."""
        if isinstance(odds, Job) and not odds.result:
            if self._waiting_cost > self._most_early_work:
                raise too_slow()
            self.finish()
        return result_of(odds)

    def finished(self, odds: Odds) -> Tally:
        """The tally at the end of the plan."""
        self.finish()
        return result_of(odds)

    def finish(self) -> None:
        while self._jobs:
            progress.report(self._done_cost / self._waiting_cost)
            job = self._jobs.popleft()
            job.run()
            self._done_cost += job.cost
