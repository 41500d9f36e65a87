"""Gaining a level, with the abilities that it raises and the moves that are taken with it."""

import msgspec

from boxcars.campaign.making.draft import Draft, figures
from boxcars.campaign.making.picks import NumberBox, Picks, Shelf, shelves, take_ticked
from boxcars.campaign.request import Request
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.campaign.views.sheets import SheetView
from boxcars.core.characters.classes import bare_numbers, hit_points_at, in_step
from boxcars.core.characters.learning import Learner, level_of
from boxcars.core.characters.levels import classes_named
from boxcars.errors import Refusal
from boxcars.kit import Actor, Table
from boxcars.kit.play.common import LEVEL
from boxcars.rulefiles.book import Book


class NextLevel(msgspec.Struct, frozen=True):
    """What a level would bring, and what is left to choose."""

    die: int | None
    usual: int
    """The hit points that it gives with no roll."""
    is_rolled: bool
    raises: list[NumberBox]
    raise_by: int
    changes: dict[str, tuple[int | None, int]]
    given: list[str]
    shelves: list[Shelf]


def classes_to_ask(book: Book, sheet: SheetView) -> list[str]:
    """None, if the sheet names its own."""
    return [] if classes_named(book, sheet.calling, sheet.features) else list(book.classes)


class Rising:
    """One character's next level, as the pickers have it."""

    def __init__(self, sheet: SheetView, picks: Picks) -> None:
        self.sheet, self.picks = sheet, picks
        self._way = picks.text("life")
        self._face = picks.text("face") if self._way == "real" else ""

    def _request(self, by: Actor, *, roll: bool) -> Request:
        arguments = {"character": self.sheet.id, "class": self.picks.text("class"), "roll": roll}
        return Request(
            "level", {key: x for key, x in arguments.items() if x}, by, self._face or None
        )

    def request(self, by: Actor) -> Request:
        if self._way == "real" and not self._face:
            raise Refusal("Choose the face that your die shows.")
        return self._request(by, roll=self._way == "roll")

    def finish(self, table: Table) -> None:
        """In the entry of that request."""
        who = table.cast[self.sheet.id]
        if level_of(who) != self.picks.number("level"):
            raise Refusal(f"{who}'s level has changed since this page was opened. Open it again.")
        with in_step(table, who):
            for name, more in self.picks.numbers("ability").items():
                if more and (score := bare_numbers(table, who).get(name)) is not None:
                    who.abilities[name] = score + more
        table.cast.save()

    def finish_with_moves(self, table: Table) -> None:
        self.finish(table)
        take_ticked(table, table.cast[self.sheet.id], self.picks)

    def tried(self, builder: EntryBuilder) -> NextLevel:
        """A die that is yet to be rolled counts as its average."""
        table, who = builder.table, builder.table.cast[self.sheet.id]
        learner, before = Learner(table, who), figures(table, who)
        offered, had = learner.offered(), learner.saved()
        builder.run(self._request(table.by, roll=False))
        self.finish(table)
        learner, now = Learner(table, who), figures(table, who)
        calling, book, level = learner.calling, learner.book, learner.level
        assert calling
        scores = Draft(table.game, book, self.sheet, self.picks).abilities()
        return NextLevel(
            calling.hit_die if level <= calling.last_die else None,
            hit_points_at(book, calling, level, bare_numbers(table, who)),
            self._way in ("roll", "real") and not self._face,
            scores if str(level) in calling.raises else [],
            book.making.raise_by,
            {x: (before.get(x), n) for x, n in now.items() if before.get(x) != n and x != LEVEL},
            [name for name in learner.saved() if name not in had],
            shelves(table, who, self.picks, [x for x in learner.offered() if x not in offered]),
        )
