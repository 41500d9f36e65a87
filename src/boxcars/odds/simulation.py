"""Estimated odds, for rolls whose exact odds are out of reach."""

from collections import Counter
from collections.abc import Callable, Hashable
from math import sqrt
from typing import TypeVar

from boxcars.dice import Dice, RandomDice, Sides
from boxcars.errors import Refusal, TooLarge
from boxcars.odds import progress
from boxcars.odds.distribution import Distribution

T = TypeVar("T", bound=Hashable)

MAX_SAMPLES = 1_000_000
_Z_95 = 1.96
_REPORTS = 100


class _ForgetfulDice(RandomDice):
    """Keeps no faces, so that a long simulation takes no more memory than a short one."""

    def each(self, count: int, sides: Sides) -> tuple[int, ...]:
        self._thrown.clear()
        return super().each(count, sides)


def simulate(function: Callable[[Dice], T], samples: int, seed: int) -> Distribution[T]:
    """The share of `samples` runs of `function(dice)` that gave each value."""
    check_samples(samples)
    dice = _ForgetfulDice(seed)
    seen: Counter[T] = Counter()
    between_reports = samples // _REPORTS + 1
    for done in range(samples):
        if done % between_reports == 0:
            progress.report(done / samples)
        seen[function(dice)] += 1
    return Distribution(seen)


def check_samples(samples: int) -> None:
    if samples < 1:
        raise Refusal("A simulation needs 1 sample or more.")
    if samples > MAX_SAMPLES:
        raise TooLarge(f"A simulation takes at most {MAX_SAMPLES:,} samples.")


def chance_error(samples: int) -> float:
    """The 95% margin of an estimated chance, where it is widest."""
    return _Z_95 * 0.5 / sqrt(samples)


def mean_error(odds: Distribution[T], samples: int) -> float:
    """The 95% margin of an estimated mean."""
    return _Z_95 * odds.deviation() / sqrt(max(1, samples - 1))
