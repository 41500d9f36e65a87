"""Encounters as they are stored: lists of monsters, of which no copy is made until it is wanted."""

from typing import Annotated

import msgspec

from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character
from boxcars.text import same

ENCOUNTER = "encounter/"
MAX_MONSTERS = 100


class Encounter(msgspec.Struct, frozen=True):
    """A fight that the GM has prepared."""

    name: str
    monsters: dict[str, Annotated[int, msgspec.Meta(ge=1, le=MAX_MONSTERS)]] = {}
    """How many copies of each, by id, so that a new name changes nothing."""

    def kinds(self, table: Table) -> list[tuple[Character, int]]:
        """A retired monster can still be copied. One whose adding was undone is left out."""
        return [(table.cast[id], n) for id, n in self.monsters.items() if table.cast.has(id)]


class Troop(msgspec.Struct, frozen=True):
    """One kind of monster in an encounter."""

    id: str
    name: str
    count: int

    def __str__(self) -> str:
        return f"{self.count} × {self.name}"


class EncounterView(msgspec.Struct, frozen=True):
    """An encounter, with its monsters by their present names."""

    name: str
    monsters: list[Troop]

    def __str__(self) -> str:
        return ", ".join(map(str, self.monsters)) or "no monsters yet"


def encounter_view(table: Table, encounter: Encounter) -> EncounterView:
    troops = [Troop(one.id, one.name, count) for one, count in encounter.kinds(table)]
    return EncounterView(encounter.name, troops)


def encounters(table: Table) -> list[Encounter]:
    """By name. For a player there are none."""
    stored = sorted(table.documents.under(ENCOUNTER).items()) if table.by.gm else []
    return msgspec.convert([one for _, one in stored], list[Encounter])


def encounter_named(table: Table, typed: str) -> Encounter | None:
    every = {one.name: one for one in encounters(table)}
    return every.get(same(typed, every) or "")
