"""What pickers sent, and the game's moves as they are offered to be ticked."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from boxcars.campaign.views.move_lines import move_lines
from boxcars.core.characters.learning import Learner, learn_moves
from boxcars.core.rolls.moves.linking import MoveBook
from boxcars.kit import Character, Table
from boxcars.kit.game.saved import SavedRoll
from boxcars.text import same
from boxcars.text.values import MAX_NUMBER, read_int, within

PICK = "pick"
"""A picker's name is `pick.NAME`, which keeps it apart from any rule's field."""


class Picks:
    """What a page's pickers sent. One that was left as it was drawn may have sent nothing."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        sent = arguments.get(PICK)
        self._sent = {k: str(v).strip() for k, v in sent.items()} if isinstance(sent, dict) else {}

    def __contains__(self, name: str) -> bool:
        return name in self._sent

    def text(self, name: str, usual: str = "") -> str:
        return self._sent.get(name, usual)

    def number(self, name: str) -> int | None:
        what = name.partition(":")[2] or name.capitalize()
        typed = self.text(name)
        return within(read_int(typed, what), what, -MAX_NUMBER, MAX_NUMBER) if typed else None

    def on(self, name: str, *, usual: bool = False) -> bool:
        return self._sent[name] == "on" if name in self._sent else usual

    def under(self, kind: str) -> list[str]:
        """The names of those called `KIND:NAME`."""
        return [one.partition(":")[2] for one in self._sent if one.startswith(f"{kind}:")]

    def numbers(self, kind: str) -> dict[str, int | None]:
        return {name: self.number(f"{kind}:{name}") for name in self.under(kind)}

    def ticked(self, kind: str) -> list[str]:
        return [name for name in self.under(kind) if self.on(f"{kind}:{name}")]


class NumberBox(NamedTuple):
    """A number to step or type."""

    name: str
    label: str
    value: int | None = None
    usual: int | None = None
    """What it counts as while it is empty."""
    note: str = ""


class Shelf(msgspec.Struct, frozen=True):
    """One of the game's lists of moves, as it is for one character."""

    title: str
    offered: dict[str, str]
    """Each with its numbers in plain words."""
    others: list[str]
    """They could make these too, though their class does not have them."""
    chosen: int


def in_plain_words(table: Table, maker: Character, move: SavedRoll, *parts: SavedRoll) -> str:
    """Such as `+5 to hit, 1d6+3 bludgeoning`. `parts` are those that it runs, if not yet saved."""
    book = MoveBook(table, maker, among={one.name: one for one in parts} or None)
    line = move_lines(table, maker, [move], book)[move.name]
    words = [
        line.gate,
        line.effect,
        move.half and "half if saved",
        move.concentrate and "concentration",
    ]
    return ", ".join(one for one in words if one)


def take_ticked(table: Table, who: Character, picks: Picks) -> None:
    if names := picks.ticked("move"):
        learn_moves(table, who, names)


def shelves(
    table: Table, who: Character, picks: Picks, only: list[str] | None = None
) -> list[Shelf]:
    """What they could take and do not have or, with `only`, just those."""
    learner, found = Learner(table, who), []
    offered, saved, ticked = learner.offered(), learner.saved(), picks.ticked("move")
    for title, some in learner.book.lists.items():
        own = [name for name in some if name in (offered if only is None else only)]
        others = [
            name
            for name, one in some.items()
            if only is None and name not in own and learner.can_use(one) and not one.given
            if not same(name, saved)
        ]
        lines = {}
        for name in own:
            ways = {one.name: one for one in learner.moves_of(name, some[name])}
            lines[name] = in_plain_words(table, who, ways[name], *ways.values())
        if own or others:
            found.append(Shelf(title, lines, others, sum(name in ticked for name in own)))
    return found
