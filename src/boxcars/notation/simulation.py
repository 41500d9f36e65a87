"""Simulated odds of dice text."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from boxcars.dice import Dice, RandomDice
from boxcars.errors import TooLarge
from boxcars.notation import limits
from boxcars.notation.odds import verdicts
from boxcars.notation.roller import Roller
from boxcars.notation.tree import Comparison, Node
from boxcars.notation.writer import write
from boxcars.odds import Distribution, progress
from boxcars.odds.simulation import check_samples, simulate

# In microseconds, on the machine that the estimates were fitted to.
_MAX_WORK = 60e6
_PILOT_WORK = 0.2e6
_EACH_ROLL, _EACH_CHARACTER, _EACH_DIE, _EACH_REQUEST = 3, 0.3, 0.8, 3
_PILOT_ROLLS = 30


def simulations(
    roots: Sequence[Node], depth: int | None, samples: int, seed: int
) -> list[Distribution[Any]]:
    limits.check_depth(depth)
    check_samples(samples)
    each = 0.0
    for root in roots:
        each += _sample_cost(root, depth, seed, _PILOT_WORK / len(roots))
        if each * samples > _MAX_WORK:
            fitting = _MAX_WORK / each if len(roots) == 1 else 0
            way_out = f"--samples {float(f'{0.9 * fitting:.2g}'):.0f}" if fitting else "fewer"
            raise TooLarge(f"{samples:,} samples of this would take over a minute. Try {way_out}.")
    found = []
    for index, root in enumerate(roots):
        with progress.part(index, len(roots)):
            odds = simulate(partial(_outcome, root, depth), samples, seed + index)
        found.append(verdicts(odds) if isinstance(root, Comparison) else odds)
    return found


def _outcome(root: Node, depth: int | None, dice: Dice) -> int:
    total, _, success = Roller(dice, depth).result(root)
    return total if success is None else int(success)


def _sample_cost(root: Node, depth: int | None, seed: int, allowance: float) -> float:
    """The mean cost of a few trial rolls."""
    fixed = _EACH_ROLL + _EACH_CHARACTER * len(write(root))
    spent, rolls = 0.0, 0
    while rolls < _PILOT_ROLLS and spent < allowance:
        dice = RandomDice(seed + rolls)
        roller = Roller(dice, depth)
        roller.result(root)
        spent += fixed + _EACH_DIE * len(roller.faces) + _EACH_REQUEST * len(dice.thrown)
        rolls += 1
    return spent / rolls
