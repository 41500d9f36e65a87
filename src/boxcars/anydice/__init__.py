"""Programs in AnyDice's language, run for their exact odds."""

import warnings

from boxcars.anydice.parser import parse
from boxcars.anydice.running import run
from boxcars.odds import Distribution, progress

__all__ = ["parse", "run", "run_anydice"]


def run_anydice(text: str, *, wait: float | None = None) -> list[tuple[str, Distribution[int]]]:
    """The name and the odds of each output of an AnyDice program.

    Work goes on for a minute at most, or for `wait` seconds. What the lab would note about the
    odds, such as that they had to be rounded, comes as a warning.

    >>> [(name, odds.mean()) for name, odds in run_anydice('output 3d(2d6) named "three"')]
    [('three', Fraction(21, 1))]
    """
    with progress.waiting(wait):
        results, notes = run(text)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return [(name, odds) for name, odds, _ in results]
