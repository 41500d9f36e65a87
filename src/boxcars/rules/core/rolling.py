"""Free rolls of dice text, and their odds."""

from typing import Annotated

from boxcars import notation
from boxcars.kit import Arg, Character, Chart, Check, Dice, Report, Result, Table
from boxcars.rules.core.definition import rule

Text = Annotated[str, Arg("Dice text, such as 2d6+1 or d%<=45.", longest=2000, rest=True)]


class TextResult(Result, frozen=True):
    total: int


class TextCheck(Check[TextResult], frozen=True):
    text: str

    def resolve(self, dice: Dice) -> TextResult:
        rolled = notation.roll(self.text, dice)
        grade = None if rolled.success is None else self.grades[rolled.success]
        return TextResult(grade=grade, success=rolled.success, total=rolled.total)

    def outcome(self, result: TextResult) -> str | int:
        return result.grade or result.total


@rule.action('roll "2d6+1" --as Troh')
def roll(
    table: Table,
    text: Text,
    *,
    character: Annotated[Character | None, Arg("Who rolls.", flag="as")] = None,
) -> TextCheck:
    """Roll dice text."""
    table.title = f"{character} rolls {text}" if character else text
    return TextCheck(character=character.id if character else None, text=text)


@rule.action("odds 4d6kh3")
def odds(table: Table, text: Text) -> Report:
    """The exact odds of dice text."""
    chances = notation.distribution(text)
    return Report(chances.to_json(), [Chart(text, chances)])
