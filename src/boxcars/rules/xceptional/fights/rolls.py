"""One roll of a fight, as the solver weighs it: the dice, any luck, and where the hit lands."""

from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from boxcars.kit import GivenDice, Table, luck_of
from boxcars.odds.solver import PASS, Chance, Decision, Turn
from boxcars.rules.xceptional.check import FiveByFive, faces_by_grade
from boxcars.rules.xceptional.hits import CONSEQUENCES
from boxcars.rules.xceptional.sheet import Stance


class Ending(NamedTuple):
    """How a roll ends, unless nothing changes."""

    pool: int | None
    """The place, on its sheet, of the pool that is hit."""
    again: bool
    spent: bool
    """A luck point went on it."""


class Aim(NamedTuple):
    """The pools that each chooser may hit, the usual one first."""

    player: tuple[int, ...]
    gm: tuple[int, ...]


class Turns:
    """Builds each different roll once. With `by_habit`, points reroll every failure."""

    def __init__(self, table: Table, *, by_habit: bool) -> None:
        self._table = table
        self._by_habit = by_habit
        self._faces = cache(faces_by_grade)
        self._reroll_odds = cache(FiveByFive.reroll_odds)
        self.ending = cache(self._ending)
        self.turn = cache(self._turn)

    def _ending(self, stance: Stance, grade: str, aim: Aim, spent: bool) -> Hashable:
        chooser, again = CONSEQUENCES[stance][grade]
        if chooser is None:
            return Ending(None, again, spent) if spent else PASS
        blows = {pool: Ending(pool, again, spent) for pool in getattr(aim, chooser)}
        if len(blows) == 1:
            return blows.popitem()[1]
        return Decision(blows, against=chooser == "gm")

    def _turn(self, check: FiveByFive, stance: Stance, aim: Aim, has_point: bool) -> Turn:
        luck = luck_of(self._table) if has_point else None

        def after(grade: str, faces: tuple[int, int]) -> Hashable:
            """Only the grade has consequences, so one fall of the dice stands for all its like."""
            kept = self.ending(stance, grade, aim, False)
            first = check.resolve(GivenDice(faces)) if luck else None
            if not (luck and first and luck.may_reroll(check, first)):
                return kept
            rerolled = Chance(
                (self.ending(stance, better, aim, True), ways)
                for better, ways in self._reroll_odds(check, first).weights()
            )
            return rerolled if self._by_habit else Decision({"keep": kept, "reroll": rerolled})

        rolled = Chance(
            (after(grade, falls[0]), len(falls)) for grade, falls in self._faces(check).items()
        )
        if luck is None or self._by_habit:
            return Turn(rolled)
        granted = self.ending(stance, luck.declared(self._table, check).grade, aim, True)
        return Turn(Decision({"roll": rolled, "declare": granted}))
