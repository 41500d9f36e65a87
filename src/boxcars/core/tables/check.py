"""A roll on a random table, as a Check. Help loads this module, so the notation comes late."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import msgspec
from msgspec.structs import replace

from boxcars.core.tables.linked import LinkedTable
from boxcars.dice import GivenDice, Handful
from boxcars.dice.shown import first_dice
from boxcars.errors import NotAllowed
from boxcars.kit import Actor, Check, Dice, Refusal, Report, Result, Rounding, ShownDie, Table
from boxcars.kit.play.common import common

if TYPE_CHECKING:
    from boxcars.core.tables.walk import Walk
    from boxcars.odds import Distribution

_MOST_STEPS_TOLD = 12


class TableFall(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where one table's dice fell."""

    table: str
    total: int
    gap: bool = False
    """No row has that total, so it was rolled again."""


class TableResult(Result, frozen=True, omit_defaults=True):
    """What a table gave, with its dice and the tables that it names rolled."""

    text: str
    total: int
    """Of the table's own dice."""
    rolled: list[TableFall]
    results: list[str] = []
    """Each one, if it was drawn several times."""
    taken: dict[str, list[int]] = {}
    """The cards that it took out of each table without repeats, by the table's key."""


def _is_dealt(thrown: Sequence[Handful]) -> bool:
    from boxcars.core.tables.dealing import CARD

    return any(one.die == CARD for one in thrown)


class TableCheck(Check[TableResult], frozen=True):
    """A roll on the table whose key is `first`. The other `tables` are where it can lead."""

    grades: ClassVar[tuple[str, ...]] = ()
    open_to_luck: ClassVar[bool] = False
    reads_sheet: ClassVar[bool] = False

    tables: dict[str, LinkedTable]
    first: str
    times: int = 1
    dealt: bool = False
    """In the log: its faces are totals that were dealt, and not those of a table's own dice."""

    def resolve(self, dice: Dice) -> TableResult:
        from boxcars.core.tables.walk import walked

        walk = walked(self.tables, self.first, dice, self.times, self.dealt)
        landed = [TableFall(self.tables[key].name, total, gap) for key, total, gap in walk.landings]
        total = next((one.total for one in landed if not one.gap), 0)
        results = walk.results if self.times > 1 else []
        return TableResult(
            text=walk.text, total=total, rolled=landed, results=results, taken=walk.taken
        )

    def apply_for_good(self, table: Table, result: TableResult) -> None:
        """Even a blind draw is out at once. Players are told what is left as far as they know."""
        from boxcars.core.tables.decks import drawn_from, take_out

        for asked in table.waiting() if result.taken and table.answering else ():
            if asked.id == table.answering:
                table.answer(asked)  # The draw is as secret as what it answers.
        roller = table.cast[self.character] if self.character else None
        seen_by = [] if roller and common(roller).offstage else table.seen_by
        for key, cards in result.taken.items():
            take_out(table, key, cards, seen_by)
            own, out = self.tables[key], drawn_from(table.documents, key)
            unseen = sum(one not in (None, seen_by) for one in out.values())
            left = len(set(own.cards) - set(out))
            told = f"{own.name} has {left + unseen or 'nothing'} left."
            is_open = not (own.secret or (roller and roller.monster))
            table.tell(None, f"{own.name} has {left or 'nothing'} left.", told * is_open)

    def _again(self, thrown: Sequence[Handful]) -> "Walk":
        from boxcars.core.tables.walk import Walk

        dice = GivenDice(face for _, faces in thrown for face in faces)
        return Walk(self.tables, self.first, dice, self.times, dealt=_is_dealt(thrown))

    def for_log(self, thrown: Sequence[Handful]) -> Self:
        """Just the rows that came up."""
        tables = {
            key: self.tables[key].just(own) for key, own in self._again(thrown).totals.items()
        }
        return replace(self, tables=tables, dealt=_is_dealt(thrown))

    def as_seen_by(self, by: Actor) -> Self | None:
        """Real dice that fell on a hidden draw would give it away."""
        return None if any(one.unseen for one in self.tables.values()) else self

    def private_parts(self, parts: dict[str, str | None]) -> dict[str, str | None]:
        has_deck = any(one.no_repeats for one in self.tables.values())
        return parts | {"result.taken": None} if has_deck else parts

    def is_known_to(self, by: Actor) -> bool:
        return by.gm or not any(one.secret or one.no_repeats for one in self.tables.values())

    def allow_odds(self, by: Actor) -> None:
        """The odds show the rows of the first table alone."""
        if self.tables[self.first].secret and not by.gm:
            raise NotAllowed("That table's rows are the GM's. Just roll.")

    def grant(self, rounding: Rounding) -> TableResult:
        raise Refusal("A table has no success to grant, and no row beats another. Just roll it.")

    def rank(self, result: TableResult) -> tuple[int, ...]:
        return ()

    def outcome(self, result: TableResult) -> str:
        return result.text

    def odds(self) -> "Distribution[Any]":
        from boxcars.core.tables.chances import odds_of

        own = self.tables[self.first].as_known()
        return odds_of(own.totals, own.rows_left())

    def beside_odds(self, table: Table) -> Report | None:
        return Report({}, ["These are the odds of its first draw."]) if self.times > 1 else None

    def succeeding_grades(self) -> tuple[str, ...]:
        return ()

    def reading(self, result: TableResult) -> str:
        if (
            len(result.rolled) == self.times
            and self.tables[self.first].dice.removeprefix("1d").isdigit()
        ):
            return ""  # The die says it all.
        fixed = {one.name for one in self.tables.values() if one.dice == "1"}
        rolled = [one for one in result.rolled if one.table not in fixed]
        steps = [
            f"{one.table} has no row {one.total}, so again"
            if one.gap
            else f"{one.table} {one.total}"
            for one in rolled[:_MOST_STEPS_TOLD]
        ]
        more = len(rolled) - len(steps)
        return "; ".join(steps) + f"; and {more:,} more" * bool(more)

    def verdict(self, result: TableResult) -> str:
        return result.text

    def show(self, result: TableResult, thrown: Sequence[Handful]) -> list[ShownDie]:
        return first_dice(self._again(thrown).shown)
