"""Saved rolls: dice text under a name, which belongs to a character or to the campaign."""

from typing import Literal

import msgspec
from msgspec import UNSET

from boxcars.kit.game.tags import Tagging
from boxcars.kit.state.documents import Documents
from boxcars.text import counted, fold, same

SAVED = "saved/"
ROWS = "rows/"
DRAWN = "drawn/"
Secrecy = Literal["gm", "blind"]


class TableRow(msgspec.Struct, frozen=True, array_like=True):
    """The totals that give one result of a random table. None is an open end."""

    low: int | None
    high: int | None
    text: str

    def covers(self, total: int) -> bool:
        return (self.low is None or self.low <= total) and (self.high is None or total <= self.high)


class SavedRoll(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Dice text that is rolled by its name."""

    name: str
    text: str
    """For a move, its roll to hit, if it has one."""
    skill: str = ""
    """The skill that it is rolled to hit by, in the game's way."""
    saving_throw: str = ""
    damage: str | None = None
    heal: str = ""
    tag: Tagging | None = None
    half: bool = False
    cost: str = ""
    boost: str = ""
    """What each step adds, when a higher counter pays the cost."""
    concentrate: bool = False
    then: str = ""
    routine: list[str] = []
    critical: int | None = None
    ranged: bool = False
    magical: bool = False
    occasional: bool = False
    """It waits on something that only the table can judge, so a forecast never chooses it."""
    part: bool = False
    """It is one shot of another move, and is not offered by itself."""
    rows: int = 0
    """With rows it is a random table, and `text` is its dice. They are kept under `rows_key`."""
    no_repeats: bool = False
    """A row that comes up is out until the table is reset."""
    secrecy: Secrecy | None = None
    """It is always rolled at least this secretly."""
    gm_only: bool = False
    """It is the campaign's, but players neither see nor roll it."""
    imported: bool = False
    """It is as a file gave it, so a later export of its owner replaces it."""
    order: tuple[int, int]
    """The entry that first saved it, and its place within that entry."""

    @property
    def has_effect(self) -> bool:
        effects = self.damage, self.heal, self.tag, self.then, self.routine, self.concentrate
        return any(effects)

    @property
    def is_move(self) -> bool:
        """It does something to others, or is nothing but its cost."""
        return self.has_effect or bool(self.saving_throw or self.skill) or not self.text

    @property
    def wording(self) -> str:
        """All of its dice, for people."""
        if self.rows:
            if self.text == "1":
                return "a table that always gives its one row"
            once = ", without repeats" * self.no_repeats
            return f"a table of {counted(self.rows, 'row')}, on {self.text}{once}"
        gate = self.text or self.skill or (self.saving_throw and f"{self.saving_throw} to resist")
        parts = [
            gate,
            ", ".join(self.routine),
            self.damage and f"{'for ' * bool(gate)}{self.damage} damage",
            self.half and "half if resisted",
            self.heal and f"heals {self.heal}",
            self.tag and str(self.tag) + f" ({self.tag.gives})" * bool(self.tag.gives),
            self.then and f"then {self.then}",
            self.critical and f"critical on {self.critical}",
            *(word for word in ("ranged", "magical") if getattr(self, word)),
            self.concentrate and "with concentration",
            self.cost and f"costs {self.cost}",
            self.boost and f"boosted by {self.boost}",
        ]
        return ", ".join(str(part) for part in parts if part)


def saved_key(owner: str | None, name: str = "") -> str:
    """`owner` is a character's id, or None for the campaign."""
    return f"{SAVED}{owner or 'campaign'}/{fold(name)}"


def rows_key(owner: str | None, name: str) -> str:
    """A table's rows are a document apart, so that only a roll on it reads them."""
    return ROWS + saved_key(owner, name).removeprefix(SAVED)


def drawn_key(rows_key: str) -> str:
    """What is out of a table without repeats. It is apart too, as a draw may be hidden."""
    return DRAWN + rows_key.removeprefix(ROWS)


def table_rows(documents: Documents, owner: str | None, name: str) -> list[TableRow]:
    return msgspec.convert(documents.get(rows_key(owner, name), []), list[TableRow])


def copy_saved(documents: Documents, owner: str, to: str) -> None:
    for prefix in (saved_key(owner), rows_key(owner, ""), drawn_key(rows_key(owner, ""))):
        for key, document in documents.under(prefix).items():
            documents.put(key.replace(owner, to, 1), document)


def drop_saved(documents: Documents, owner: str | None, roll: SavedRoll) -> None:
    documents.put(saved_key(owner, roll.name), UNSET)
    if roll.rows:
        documents.put(rows_key(owner, roll.name), UNSET)
    if roll.no_repeats:
        documents.put(drawn_key(rows_key(owner, roll.name)), UNSET)


def saved_rolls(documents: Documents, owner: str | None) -> list[SavedRoll]:
    """Oldest first."""
    stored = list(documents.under(saved_key(owner)).values())
    return sorted(msgspec.convert(stored, list[SavedRoll]), key=lambda roll: roll.order)


def with_shared(own: list[SavedRoll], shared: list[SavedRoll]) -> list[SavedRoll]:
    """What a character can roll by name: their own, and then the campaign's."""
    names = [one.name for one in own]
    return own + [one for one in shared if not same(one.name, names)]
