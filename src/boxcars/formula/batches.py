"""The odds of several formulas, exact or simulated, within one allowance of time."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from boxcars.errors import Flag, TooLarge, TooSlow
from boxcars.formula.base import Formula
from boxcars.formula.plain import DiceFormula
from boxcars.notation.limits import check_depth
from boxcars.notation.odds import distributions
from boxcars.odds import Distribution, progress
from boxcars.odds.budget import longer_wait
from boxcars.odds.simulation import check_samples, simulate

T = TypeVar("T")

_MAX_SWEEP_SECONDS = 30
_PILOT_SECONDS = 0.2


def exact(formulas: Sequence[Formula], depth: int | None) -> list[Distribution[Any]]:
    """The cost of plain dice text is known beforehand, so all of that is planned together."""
    scripts = [one for one in formulas if not isinstance(one, DiceFormula)]
    solved = iter(one_by_one(scripts, lambda one: one.odds(depth)))
    roots = [one.root for one in formulas if isinstance(one, DiceFormula)]
    planned = iter(distributions(roots, depth))
    return [next(planned if isinstance(one, DiceFormula) else solved) for one in formulas]


def simulated(
    formulas: Sequence[Formula], depth: int | None, samples: int, seed: int
) -> list[Distribution[Any]]:
    """The share of `samples` rolls of each that gave each result."""
    check_depth(depth)
    from boxcars.notation.odds.alternatives import samples_within

    check_samples(samples)
    # A sampler may hold all that was worked out to find the best choices, so few are kept.
    sampler = lru_cache(4)(lambda one: one.sampler(depth, seed, _PILOT_SECONDS / len(formulas)))
    each, allowed = 0.0, progress.seconds_allowed()
    for formula in _paced(formulas):
        each += sampler(formula).seconds
        if each * samples > allowed:
            fitting = len(formulas) == 1 and samples_within(allowed, each)
            problem = f"{samples:,} samples of this would take over {allowed:g} seconds."
            raise TooSlow(problem, " Try ", Flag("samples", fitting) if fitting else "fewer", ".")
    found = []
    for index, one in enumerate(map(sampler, formulas)):
        with progress.part(index, len(formulas)):
            found.append(one.as_odds(simulate(one.roll, samples, seed + index)))
    return found


def one_by_one(
    cases: Sequence[T], odds_of: Callable[[T], Distribution[Any]]
) -> list[Distribution[Any]]:
    found = []
    for index, case in enumerate(_paced(cases)):
        with progress.part(index, len(cases)):
            found.append(odds_of(case))
    return found


def _paced(cases: Sequence[T]) -> Iterator[T]:
    """Where the cost of a case is not known, the first few stand for the rest."""
    started, wait = time.process_time(), progress.wait()
    most = wait.seconds if wait and wait.who == "person" else _MAX_SWEEP_SECONDS
    for index, case in enumerate(cases):
        spent = time.process_time() - started
        if spent > 0.5 and spent / index * len(cases) > most:
            fitting = max(1, int(most / spent * index))
            problem = f"This sweep would take too long. Cut it to about {fitting:,} cases"
            raise TooLarge(problem, *longer_wait(), ".")
        yield case
