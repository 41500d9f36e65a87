"""The turn order, as it is stored. The rules for changing it are the core's."""

from collections.abc import Iterator
from zlib import crc32

import msgspec

from boxcars.errors import Refusal
from boxcars.kit.game.life import state
from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character
from boxcars.text import fold, near, same, shortened
from boxcars.text.values import read_name

TURNS = "turns"
NO_ROLL = "0"
SHEETLESS = "~"
"""What the id of a lair or a trap starts with."""
_CROWDS = ("party", "monsters", "everyone")


class Place(msgspec.Struct, omit_defaults=True):
    """One fighter's place in the order."""

    id: str
    initiative: int
    own_roll: bool = False
    """Their player has given their own dice, or a round has ended since they joined."""
    tie: int = 0
    """Of two with one initiative, the higher goes first."""
    name: str = ""
    """Of a lair or a trap, which has no sheet."""


class TurnOrder(msgspec.Struct):
    """Who goes when. Remembering who has gone is what lets places change with no turn lost."""

    places: list[Place]
    current: str | None
    done: list[str]
    """Those who have had this round's turn, or were passed over."""
    roll: str
    """The dice text that newcomers roll."""
    sides: bool = False
    begun: bool = False
    """Someone has taken a turn."""
    turn_began: int = 0
    """The entry at which the current turn began."""
    round_began: int = 0
    started: list[str] = []
    """Those whose turn has begun this round."""

    def may_roll(self, place: Place) -> bool:
        """Whether a player may still give their own initiative die."""
        is_rolled = not (self.sides or place.name or self.roll == NO_ROLL)
        return is_rolled and not (place.own_roll or place.id in self.done)

    def place_of(self, id: str | None) -> Place | None:
        return next((place for place in self.places if place.id == id), None)


def turn_order(table: Table) -> TurnOrder | None:
    stored = table.documents.get(TURNS, None)
    return msgspec.convert(stored, TurnOrder) if stored else None


def sheetless(name: str) -> Character:
    """What stands for a lair or a trap in the order. It is no part of the cast."""
    return Character(f"{SHEETLESS}{crc32(fold(name).encode()):x}", {"name": name, "monster": True})


def fighter_at(table: Table, order: TurnOrder, id: str | None) -> Character | None:
    """Whoever or whatever has that place, unless they have left the stage."""
    if (place := order.place_of(id)) and place.name:
        return sheetless(place.name)
    return _in_play(table, id)


def _in_play(table: Table, id: str | None) -> Character | None:
    return table.cast[id] if id and table.cast.in_play(id) else None


def sheetless_named(table: Table, typed: str) -> Character | None:
    """A lair or a trap in the order, or a new one if the name is like no character's."""
    order = turn_order(table)
    names = {one.id: one.name for one in order.places if one.name} if order else {}
    if table.cast.named(typed) or typed.startswith("#"):
        return None
    if name := names.get(typed) or same(typed, names.values()):
        return sheetless(name)
    try:
        table.cast.find_all(typed)
    except Refusal:
        known = [one.name for one in table.cast]
        if not (shortened(typed, known) or near(typed, known, 0.8) or fold(typed) in _CROWDS):
            return sheetless(read_name(typed, "A name in the turn order"))
    return None


def takes_turns(table: Table, id: str) -> bool:
    """Fallen monsters are passed over. Characters are not until dead, as they may fight to live."""
    if not table.cast.in_play(id):
        return id.startswith(SHEETLESS)
    now = state(table, table.cast[id])
    return now == "up" if table.cast[id].monster else now != "dead"


def still_to_go(table: Table, order: TurnOrder) -> Iterator[str]:
    """Those whose turn is yet to come this round, in order."""
    waiting = (one.id for one in order.places if one.id not in (order.current, *order.done))
    return (id for id in waiting if takes_turns(table, id))


def whose_turn(table: Table) -> Character | None:
    order = turn_order(table)
    return _in_play(table, order.current if order else None)


def who_is_next(table: Table, order: TurnOrder) -> Character | None:
    from_the_top = (one.id for one in order.places if takes_turns(table, one.id))
    id = next(still_to_go(table, order), None) or next(from_the_top, None)
    return fighter_at(table, order, id)


class Fighter(msgspec.Struct, frozen=True):
    """A line of the turn order, as anyone may see it."""

    name: str
    id: str
    initiative: int
    monster: bool
    gone: bool
    """They have had this round's turn."""
    passed_over: bool
    may_roll: bool = False
    """Their player may still give their own initiative die."""


class TurnsView(msgspec.Struct, frozen=True):
    """The turn order, as anyone may see it. With no fight under way, `order` is empty."""

    order: list[Fighter] = []
    current: str | None = None
    next: str | None = None
    begun: bool = False
    """Someone has ended a turn."""

    @property
    def is_ranked(self) -> bool:
        """Its initiatives are worth showing. Where no one rolls, they are all 0."""
        return any(one.initiative for one in self.order)


def turns_view(table: Table) -> TurnsView:
    if (order := turn_order(table)) is None:
        return TurnsView()
    fighters = [
        Fighter(
            one.name,
            one.id,
            place.initiative,
            one.monster,
            one.id in order.done,
            not takes_turns(table, one.id),
            order.may_roll(place),
        )
        for place in order.places
        if (one := sheetless(place.name) if place.name else _in_play(table, place.id))
    ]
    now, coming = fighter_at(table, order, order.current), who_is_next(table, order)
    names = now.name if now else None, coming.name if coming else None
    return TurnsView(fighters, *names, order.begun)


def turn_at_hand(table: Table) -> str:
    """The name of whoever's turn it is, to tell later whether it has passed."""
    turn = whose_turn(table)
    return turn.name if turn else ""
