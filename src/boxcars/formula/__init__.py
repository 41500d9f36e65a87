"""A roll's text, as a `Formula`. Only this package tells plain dice text from a script.

Every command loads this module, so the parsers wait until a text is read.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Self

import msgspec

from boxcars.dice import Dice, GivenDice, RandomDice
from boxcars.errors import Refusal
from boxcars.formula.base import BEST, CRITICAL, Formula
from boxcars.formula.programs import is_anydice
from boxcars.odds import progress

if TYPE_CHECKING:
    from boxcars.notation.result import Rolled
    from boxcars.notation.sheet import Reference
    from boxcars.odds import Distribution

__all__ = [
    "BEST",
    "CRITICAL",
    "Formula",
    "StoredFormula",
    "distribution",
    "outline",
    "read",
    "references",
    "roll",
]


@cache
def _reader() -> Callable[[str, Mapping[str, int] | None], Formula]:
    from boxcars.formula.reader import formula_of

    return formula_of


def read(text: str, sheet: Mapping[str, int] | None = None) -> Formula:
    """`sheet` gives a number for each `Reference.key` in the text."""
    return _read(text, *sheet.items()) if sheet else _read(text)


@lru_cache(maxsize=256)
def _read(text: str, *sheet: tuple[str, int]) -> Formula:
    if not sheet:
        return _reader()(text, None)
    formula = _reader()(text, values := dict(sheet))
    formula.sheet = values
    return formula


@lru_cache(maxsize=256)
def outline(text: str) -> Formula:
    """What can be told of a text before anyone's sheet is at hand. It is not for rolling."""
    from boxcars.notation.sheet import BlankSheet

    formula = _reader()(text, listing := BlankSheet())
    formula.references = tuple(listing.asked)
    return formula


def references(text: str) -> "tuple[Reference, ...]":
    """The sheet values that a text reads. One that can have none is not parsed."""
    return outline(text).references if "@" in text or "＠" in text else ()


class StoredFormula(msgspec.Struct, frozen=True, omit_defaults=True):
    """A formula as a part of a stored Check."""

    text: str
    sheet: dict[str, int] = {}
    inputs: dict[str, int | bool] = {}

    @classmethod
    def of(cls, formula: Formula) -> Self:
        return cls(formula.text, formula.sheet, formula.inputs)

    def read(self) -> Formula:
        return read(self.text, self.sheet).given(self.inputs)


def roll(
    text: str,
    dice: Dice | Sequence[int | str] | None = None,
    *,
    inputs: Mapping[str, int | bool | str] | None = None,
    choices: Sequence[object] = (),
    sheet: Mapping[str, int] | None = None,
) -> "Rolled":
    """Roll dice text, with the system's generator unless `dice` is a source, or the real faces.

    For a script, `inputs` sets its `ask` lines, and `choices` answers each `choose` in turn, with
    an option or with "best". `sheet` gives sheet values, as in `{"STR.mod": 2}`.

    >>> print(roll("4d6kh3 + 2", [6, 5, 1, 3]))
    4d6kh3 [6, 5, (1), 3] + 2 = 16
    """
    if isinstance(dice, (list, tuple)):
        given = GivenDice(dice)
        rolled = roll(text, given, inputs=inputs, choices=choices, sheet=sheet)
        if not rolled.waiting:
            given.finish()
        return rolled
    formula = read(text, sheet) if sheet else _read(text)
    formula = formula.given(inputs) if inputs else formula
    source: Any = RandomDice() if dice is None else dice
    return formula.roll(source, choices.split(",") if isinstance(choices, str) else choices)


def distribution(
    text: str,
    depth: int | None = None,
    *,
    inputs: Mapping[str, int | bool | str] | None = None,
    sheet: Mapping[str, int] | None = None,
    wait: float | None = None,
) -> "Distribution[Any]":
    """The exact odds of dice text: of each total or, for a check, of failure and success.

    Each die explodes at most `depth` times. By default that cuts under one roll in a billion.
    A script may also give texts or records, and takes the best option at each choice.
    Work goes on for a minute at most, or for `wait` seconds.

    >>> distribution("4d6kh3").mean()
    Fraction(15869, 1296)
    """
    if is_anydice(text):
        raise Refusal("This is an AnyDice program. Its odds come from boxcars.run_anydice(text).")
    with progress.waiting(wait):
        return _reader()(text, sheet).given(inputs or {}).single().odds(depth)
