"""What the ledger stores for each action. These shapes are the file format."""

from typing import Any, Literal

import msgspec

from boxcars.dice import ShownDie
from boxcars.kit.state.actor import Actor, PrivateNote
from boxcars.kit.state.documents import Bounded, Change

EDITION = 1
"""It rises when a correction makes some text read otherwise."""
AMOUNT = "amount"
"""The `kind` of dice that an action throws on its way, such as damage."""


class StoredRoll(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One roll, with all that it takes to run it again."""

    action: str
    """The action that prepared the Check, which also says what kind of Check it is."""
    kind: str = ""
    """The Check's class, if that is not the first that the action is annotated with."""
    check: dict[str, Any]
    source: Literal["rolled", "seeded", "entered", "granted"]
    faces: list[int] = []
    key: str = ""
    """For a roll of more dice than are kept: what the rest of its faces follow from."""
    result: dict[str, Any] = {}
    """What these faces gave, even if an earlier result stands."""
    rerolls: int | None = None
    unseen: bool = False
    """Players are not to know that it was thrown."""
    edition: int = 0
    """Of dice text, when the roll was made."""
    consequences: list[Change] = []
    """The part of the entry's changes that a better reroll takes back."""


class Entry(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One action in the log, with nothing hidden."""

    number: int
    time: str
    session: int
    round: int
    by: str
    action: str
    arguments: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    title: str = ""
    explanation: str = ""
    dice: list[ShownDie] = []
    reading: str = ""
    verdict: str = ""
    notes: list[str | PrivateNote] = []
    result: dict[str, Any] = {}
    private: dict[str, str | None] = {}
    """The parts that are not for everyone, such as `reading` or `result.points`. Each has the id
    of the character whose player may know it, or None for the GM alone."""
    rolls: list[StoredRoll] = []
    changes: list[Change] = []
    characters: dict[str, str] = {}
    """The id and the name, at the time, of each character involved."""
    unnamed: list[str] = []
    """Those of them whom it changed without being asked to by name, as the end of a round does."""
    answers: list[int] = []
    """The entries whose follow-ups this one took."""
    lapsed: list[str] = []
    """The follow-ups that ran out, which never stands in the way of an undo."""
    replaces: list[int] = []
    """For a better reroll: the first roll, and the entries that answered its follow-ups."""
    overflowed: list[str] = []
    """The ids of those whose harm or healing was cut short, unless it is `bounded`."""
    bounded: list[Bounded] = []
    fell: list[str] = []
    """The ids of those whom it took from up to down."""
    shows: bool = False
    """It is hidden, but it changed something that every player can see."""
    seen_by: list[str] | None = None
    """Who besides the GM may see it; None for everyone."""
    undoes: int | None = None
    redoes: int | None = None
    """For an entry that undoes an undo: the entry that stands again."""
    undone_by: int | None = None
    """Filled in on reading: a stored entry is never rewritten."""

    def characters_for(self, by: Actor) -> dict[str, str]:
        """That a sheet was changed is as private as the sheet."""
        involved = self.characters.items()
        return {id: name for id, name in involved if id not in self.unnamed or by.plays(id)}

    def __str__(self) -> str:
        return f"entry {self.number} ({self.title})"


def entry_key(number: int) -> str:
    """An entry's key in the table `touched`, under which its rerolls are found."""
    return f"entry/{number}"


def rerolled_keys(entry: Entry) -> set[str]:
    firsts = [roll.rerolls for roll in entry.rolls if roll.rerolls]
    return {entry_key(number) for number in (*firsts, *entry.replaces)}
