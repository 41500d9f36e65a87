"""Estimates for a game that is too large to solve, by playing it many times."""

import random
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import sqrt
from typing import Any, NamedTuple

from boxcars.odds import progress
from boxcars.odds.solver.game import Game, P, Turn

_Z_95 = 1.96


class Sample(NamedTuple):
    runs: int
    sums: Counter[Any]
    squares: Counter[Any]

    def means(self) -> dict[Any, Fraction]:
        """How often each event happened in a game, on average."""
        return {event: Fraction(count, self.runs) for event, count in self.sums.items()}

    def error(self, event: object) -> float:
        """The 95% margin of an event's mean. By the rule of three, it is never 0."""
        mean = self.sums[event] / self.runs
        variance = max(self.squares[event] / self.runs - mean**2, 0)
        return max(_Z_95 * sqrt(variance / self.runs), 3 / self.runs)


def sample(game: Game[P], start: P, runs: int) -> Sample:
    """Play `runs` games, taking the first option of every decision. The answer is repeatable."""

    @cache
    def thresholds(turn: Turn) -> list[float]:
        return [below / turn.total for below in accumulate(turn.weights(turn.first_picks))]

    uniform = random.Random(0).random
    found = Sample(runs, Counter(), Counter())
    for run in range(runs):
        if run % 100 == 0:
            progress.report(run / runs)
        position, seat = start, 0
        happened: list[Any] = []
        while game.seats(position):
            turn = game.turn(position, seat)
            outcome = turn.outcomes[bisect_right(thresholds(turn), uniform())]
            position, seat, events = game.after(position, seat, outcome)
            happened += events
        for event, count in Counter(happened).items():
            found.sums[event] += count
            found.squares[event] += count * count
    return found
