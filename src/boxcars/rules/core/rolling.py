"""Free rolls of dice text.

Every command loads this module, so the notation is imported only where it is used.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import msgspec

from boxcars.dice import GivenDice, Handful
from boxcars.kit import Arg, Character, Check, Dice, Refusal, Result, Rounding, ShownDie, Table
from boxcars.odds import Distribution
from boxcars.rules.core.definition import rule

if TYPE_CHECKING:
    from boxcars.notation import Roll
    from boxcars.notation.tree import Reading


_NEEDS = {
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
    "=": "exactly {}",
}


class TextResult(Result, frozen=True, omit_defaults=True):
    """A granted success has no total. Several results have only `results` and `faces`."""

    total: int | None = None
    target: int | None = None
    faces: list[int] = []
    results: list["TextResult"] = []


def _read(text: str) -> "Reading":
    from boxcars.notation.reader import parse_cached

    return parse_cached(text)


class TextCheck(Check[TextResult], frozen=True):
    text: str

    def resolve(self, dice: Dice) -> TextResult:
        rolls, faces = self._roll(dice)
        results = [
            TextResult(
                grade=None if one.success is None else self.grades[one.success],
                success=one.success,
                total=one.total,
                target=one.target,
            )
            for one in rolls
        ]
        whole = results[0] if len(results) == 1 else TextResult(results=results)
        return msgspec.structs.replace(whole, faces=faces)

    def grant(self, rounding: Rounding) -> TextResult:
        """L2: a check succeeds, a percentile die shows 100, and anything else is its mean."""
        from boxcars.notation.average import mean
        from boxcars.notation.tree import Comparison, Term, terms

        root, *others = (expression.root for expression in _read(self.text).expressions)
        if others:
            raise Refusal(
                "That stands in for one roll, and this text has several. Roll each alone."
            )
        if isinstance(root, Comparison):
            return TextResult(grade="success", success=True)
        if list(terms(root)) == [Term(count=1, sides=100)]:
            return TextResult(total=self.resolve(GivenDice([100])).total)
        return TextResult(total=(math.ceil if rounding == "up" else math.floor)(mean(root)))

    def rank(self, result: TextResult) -> tuple[int, ...]:
        """L3: the grade, then the total: the lower one if the check rolls under."""
        margin = (result.total or 0) - (result.target or 0)
        sign = self._sign()
        better = margin if ">" in sign else -margin if "<" in sign else -abs(margin)
        return *super().rank(result), better

    def outcome(self, result: TextResult) -> str | int | None:
        return result.grade or result.total

    def odds(self) -> Distribution[Any]:
        from boxcars.notation import distribution

        return distribution(self.text)

    def reroll_odds(self, first: TextResult) -> Distribution[Any]:
        if first.success:
            return Distribution({first.grade: 1}).ordered(self.grades)
        odds, stands = self.odds(), first.total or 0
        return odds.map(lambda total: max(total, stands)) if odds.numeric else odds

    def show(self, result: TextResult, thrown: Sequence[Handful]) -> list[ShownDie]:
        (rolled,) = self._again(result)
        return [
            ShownDie(die, value, "given" if fate == "clamped" else fate)
            for die, value, fate in rolled.faces
        ]

    def reading(self, result: TextResult) -> str:
        (rolled,) = self._again(result)
        total = str(rolled.total)
        words = total if rolled.arithmetic == total else f"{rolled.arithmetic} = {total}"
        if rolled.target is None:
            return "" if words == total else words
        return f"{words}, needs {_NEEDS[self._sign()].format(rolled.target)}"

    def verdict(self, result: TextResult) -> str:
        if result.grade is None:
            return f"Total {result.total}"
        return result.grade.capitalize() + ("" if result.total is None else f" ({result.total})")

    def _sign(self) -> str:
        """Of the check. With no target, higher is better."""
        return getattr(_read(self.text).expressions[0].root, "sign", ">")

    def _roll(self, dice: Dice) -> tuple[list["Roll"], list[int]]:
        from boxcars.notation import Roll
        from boxcars.notation.roller import Roller

        roller = Roller(dice)
        return [Roll(one, roller) for one in _read(self.text).expressions], roller.faces

    def _again(self, result: TextResult) -> list["Roll"]:
        """The stored faces give back what became of each die."""
        return self._roll(GivenDice(result.faces))[0]


class SeveralRolls(TextCheck, frozen=True):
    """Text with several results. Each has a line of its own, and none can be rerolled."""

    open_to_luck: ClassVar[bool] = False

    def apply(self, table: Table, result: TextResult) -> None:
        for rolled in self._again(result):
            table.say(f"{rolled}  # {rolled.comment}" if rolled.comment else str(rolled))

    def show(self, result: TextResult, thrown: Sequence[Handful]) -> list[ShownDie]:
        return []

    def reading(self, result: TextResult) -> str:
        return ""

    def verdict(self, result: TextResult) -> str:
        return "Results: " + ", ".join(str(self.outcome(one)) for one in result.results)


@rule.action('roll "4d6kh3+2"\nroll "d%<=45" --as Troh')
def roll(
    table: Table,
    text: Annotated[str, Arg("Dice text, such as 2d6+1 or d%<=45.", longest=2000, rest=True)],
    *,
    character: Annotated[Character | None, Arg("Who rolls.", flag="as")] = None,
) -> TextCheck:
    """Roll dice text.

    It takes keep and drop (4d6kh3), explosions (3d6!), rerolls (2d6ro<3), counts (10d10cs>=7),
    checks (2d6+1>=8), advantage (1d20+5 adv) and several results (6x 4d6kh3).
    """
    from boxcars.notation.writer import other_wording

    reading = _read(text)
    table.title = f"{character} rolls {text}" if character else text
    read_as = other_wording(text, reading)
    table.explanation = " ".join(filter(None, [read_as and f"Read as {read_as}.", *reading.hints]))
    kind = SeveralRolls if len(reading.expressions) > 1 else TextCheck
    return kind(character=character.id if character else None, text=text)
