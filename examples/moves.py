"""A house rule in one file: 2d6 moves, with momentum to spend on them."""

from typing import Annotated

from boxcars.kit import Arg, Character, Check, Dice, Part, Refusal, Result, Rule, Table


class Sheet(Part):
    momentum: Annotated[int, Arg("Earned on a miss; each point adds 1.", least=0, gm=True)] = 0


rule = Rule("move", "2d6 moves", sheet=Sheet, manual="10+ is a strong hit, 7 to 9 a weak hit.")


class Rolled(Result, frozen=True):
    total: int


class Move(Check[Rolled], frozen=True):
    grades = ("miss", "weak hit", "strong hit")
    bonus: int

    def resolve(self, dice: Dice) -> Rolled:
        total = dice.total(2, 6) + self.bonus
        grade = self.grades[(total >= 7) + (total >= 10)]
        return Rolled(grade=grade, success=total >= 7, total=total)

    def apply(self, table: Table, result: Rolled) -> None:
        if result.grade == "miss" and self.character:
            table.cast[self.character].part(Sheet).momentum += 1


@rule.action("move make Ava --stat 1 --spend 1")
def make(
    table: Table,
    character: Annotated[Character, Arg("Who makes the move.")],
    *,
    stat: Annotated[int, Arg("The stat to add.", least=-3, most=5)] = 0,
    spend: Annotated[int, Arg("Momentum to add.", least=0)] = 0,
) -> Move:
    """Make a move: 2d6 plus a stat. A miss earns momentum."""
    sheet = character.part(Sheet)
    if spend > sheet.momentum:
        raise Refusal(f"{character} has {sheet.momentum} momentum. Spend no more than that.")
    sheet.momentum -= spend
    table.title = f"{character} makes a move"
    table.explanation = f"2 dice, {stat:+} stat, {spend:+} momentum"
    return Move(character=character.id, bonus=stat + spend)
