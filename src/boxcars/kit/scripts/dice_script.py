"""A script that a Python rule can ask its dice for."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from boxcars.dice import Dice
from boxcars.errors import Refusal
from boxcars.formula import Formula, read
from boxcars.odds import progress

if TYPE_CHECKING:
    from boxcars.odds import Distribution


class DiceScript(Struct, frozen=True):
    """Dice text or a script, for `dice.script(...)`. Each `choose` in it takes its best option.

    Play rolls it die by die. Exact odds take its outcomes from the solver, and never list its dice.
    """

    text: str

    def roll(self, dice: Dice, inputs: Mapping[str, int]) -> Any:
        """An outcome as `odds` names it: a number, a text or a record."""
        return _formula(self.text, inputs).roll(dice).outcome

    def odds(self, inputs: Mapping[str, int]) -> "Distribution[Any]":
        return _odds(self.text, tuple(sorted(inputs.items())))


@lru_cache(maxsize=32)
def _odds(text: str, inputs: tuple[tuple[str, int], ...]) -> "Distribution[Any]":
    with progress.waiting():
        return _formula(text, dict(inputs)).odds()


def _formula(text: str, inputs: Mapping[str, int]) -> Formula:
    if read(text).results > 1:
        raise Refusal("A DiceScript gives one result. Make one for each roll.")
    return read(text).given(inputs)
