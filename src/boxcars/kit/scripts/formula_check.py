"""A roll of a formula, as a Check. Each subclass is one way of storing the formula."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import msgspec

import boxcars.odds
from boxcars.dice import Dice, GivenDice, Handful, ShownDie
from boxcars.dice.shown import first_dice
from boxcars.formula import Formula
from boxcars.kit.play.check import Check, Result, Rounding
from boxcars.text import sentence
from boxcars.text.names import as_read

if TYPE_CHECKING:
    from boxcars.notation.result import Rolled
    from boxcars.odds import Distribution


class Pause(msgspec.Struct, frozen=True):
    """The choice at which a roll has stopped."""

    name: str
    options: list[str]


class FormulaResult(Result, frozen=True, omit_defaults=True):
    """It has a `total`, a `grade` or both, or else `fields` or several `results`."""

    total: int | None = None
    target: int | None = None
    fields: dict[str, int | bool | str] | None = None
    waiting: Pause | None = None
    faces: list[int] = []
    """Every face so far, unless they are too many to keep."""
    choices: list[str] = []
    results: list["FormulaResult"] = []
    lines: list[str] = []
    """For a roll with too many faces to keep: how each result came about."""


class FormulaCheck(Check[FormulaResult], frozen=True):
    """A subclass gives the `formula`, and says what is kept of a roll of it."""

    text: str
    from_sheet: bool = False
    """It shows numbers of the roller's sheet."""

    @property
    def formula(self) -> Formula:
        raise NotImplementedError

    def _kept(self, rolled: "Rolled") -> FormulaResult:
        raise NotImplementedError

    def _roll(self, dice: Dice, choices: Sequence[str] | None = None) -> "Rolled":
        return self.formula.roll(dice)

    # Other Checks fix these for their whole class.
    @property
    def grades(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.formula.grades

    @property
    def reads_sheet(self) -> bool:  # type: ignore[override]
        return self.from_sheet

    def resolve(self, dice: Dice) -> FormulaResult:
        if isinstance(dice, GivenDice) and ("100" in self.text or "%" in self.text):
            dice.pair_percentiles(self._roll)
        return self._kept(self._roll(dice))

    def grant(self, rounding: Rounding) -> FormulaResult:
        """L2: a check gives its least success, and so does a d20. A d% is 100, or else the mean."""
        formula = self.formula
        if formula.kind == "check" and formula.successes:
            return FormulaResult(grade=formula.successes[0], success=True)
        total, success = formula.declared(rounding == "up")
        return FormulaResult(grade="success" if success else None, success=success, total=total)

    def rank(self, result: FormulaResult) -> tuple[int, ...]:
        """L3: the grade, then the total: the lower one if the check rolls under."""
        margin = self.formula.margin(result.total or 0, result.target or 0)
        if result.grade in self.grades:
            return self.grades.index(result.grade), margin
        return () if result.total is None else (margin,)

    def outcome(self, result: FormulaResult) -> str | int | None:
        return result.total if result.grade is None else result.grade

    def succeeding_grades(self) -> tuple[str, ...]:
        return self.formula.successes

    def odds(self) -> "Distribution[Any]":
        return self.formula.odds()

    def reroll_odds(self, first: FormulaResult) -> "Distribution[Any]":
        grades = self.grades
        if (first.grade,) == grades[-1:]:
            odds: Distribution[Any] = boxcars.odds.Distribution({first.grade: 1})
        else:
            odds = self.odds()
        if odds.numeric:
            return odds.map(lambda total: max(total, first.total or 0))
        least = grades.index(first.grade) if first.grade in grades else 0
        better = odds.map(lambda grade: grades[max(grades.index(grade), least)])
        return better.ordered(grades, self.succeeding_grades())

    def show(self, result: FormulaResult, thrown: Sequence[Handful]) -> list[ShownDie]:
        dice = GivenDice(face for _, faces in thrown for face in faces)
        return [] if result.results else first_dice(self._roll(dice, result.choices).dice())

    def reading(self, result: FormulaResult) -> str:
        if result.results or result.lines:
            return "" if result.results else result.lines[0]
        return self.formula.replay(result.faces, result.choices).reading()

    def verdict(self, result: FormulaResult) -> str:
        if result.waiting:
            return "A choice to make"
        if result.results:
            return "Results: " + ", ".join(str(self.outcome(one)) for one in result.results)
        if result.fields is not None:
            words, (first, *rest) = self.formula.words, result.fields.items()
            # A rule that words its fields for players spares them those that are 0.
            fields = [first, *(one for one in rest if one[1] or not words)]
            return sentence(", ".join(in_words(*field, words) for field in fields))
        if result.grade is None:
            return f"Total {result.total}"
        total = "" if result.total is None else f" ({result.total})"
        return sentence(result.grade or "blank") + total


def in_words(name: str, value: object, words: Mapping[str, str] | None = None) -> str:
    """A name of a script's with its value."""
    said = ("no", "yes")[value] if isinstance(value, bool) else str(value) or "blank"
    return f"{as_read(name, words or {})} {said}".lstrip()
