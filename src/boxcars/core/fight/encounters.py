"""Preparing encounters. `enter` and the forecasts take their names."""

import re
from collections.abc import Iterator
from typing import Annotated

import msgspec
from msgspec import UNSET

from boxcars.core.definition import rule
from boxcars.errors import Command, Flag, TooLarge
from boxcars.kit import Arg, Character, Grid, Refusal, Report, Table, common
from boxcars.kit.game.encounters import (
    ENCOUNTER,
    MAX_MONSTERS,
    Encounter,
    EncounterView,
    encounter_named,
    encounter_view,
    encounters,
)
from boxcars.kit.play.cast import SIDES
from boxcars.kit.state.documents import as_json
from boxcars.text import fold, near, quoted
from boxcars.text.values import read_items, read_name

MAX_ENCOUNTERS = 200
_COUNT = r"(?P<count>[-+]?\d{1,9}|none)"
_COUNTED = (
    re.compile(rf"(?i){_COUNT}(?: ?[x×*] | ?[×*]| )(?P<name>.+)"),
    re.compile(rf"(?i)(?P<name>.+?)(?: [x×*] ?| ?[=:×*] ?| \(| ){_COUNT}\)?"),
)


def _is_in_bestiary(one: Character | None) -> bool:
    return one is not None and common(one).offstage and not one.retired


def _split(table: Table, item: str) -> tuple[str, str]:
    """A name and its count. `Goblin 3` is three goblins, unless the bestiary has that very name."""
    if not _is_in_bestiary(table.cast.named(item)):
        for found in filter(None, (pattern.fullmatch(item) for pattern in _COUNTED)):
            return found["name"].strip(), found["count"].lower().replace("none", "0")
    return item, "1"


def _monster(table: Table, name: str) -> Character:
    found = None if name.startswith("#") else table.cast.named(name)
    if not (found or name.startswith("#")):
        found = table.cast.singular(fold(name))
    if not (found := found or table.cast.find(name)).monster:
        raise Refusal(f"{found} is no monster. An encounter holds copies of monsters.")
    return found


def _read(table: Table, text: str) -> Iterator[tuple[Character, str]]:
    items = [str(one) for one in read_items(text, "The list of monsters")]
    while items:
        item = items.pop(0)
        # A name may have a comma in it, as `Bear, Black` does.
        if items and table.cast.named(_split(table, f"{item}, {items[0]}")[0]):
            item += f", {items.pop(0)}"
        name, count = _split(table, item)
        yield _monster(table, name), count


def _filled(table: Table, before: dict[str, int], text: str) -> dict[str, int]:
    counts, named = dict(before), set[str]()
    for monster, count in _read(table, text):
        adds = count[0] in "+-" or monster.id in named
        counts[monster.id] = max(int(count) + counts.get(monster.id, 0) * adds, 0)
        named.add(monster.id)
    if sum(counts.values()) > MAX_MONSTERS:
        raise TooLarge(f"An encounter holds at most {MAX_MONSTERS} monsters. Split it in two.")
    return {id: count for id, count in counts.items() if count}


def _free_name(table: Table, typed: str, holder: Encounter | None = None) -> str:
    """Its monsters become a group of that name, which must then stand for no one else."""
    name = read_name(typed, "An encounter's name")
    if re.search(r"^#|[,;，；]", name):
        raise Refusal("An encounter's name cannot start with # or hold a comma. Choose another.")
    is_group = any(map(_is_in_bestiary, table.cast.group(fold(name))))
    is_taken = is_group or encounter_named(table, name) not in (None, holder)
    if is_taken or table.cast.named(name) or fold(name) in SIDES:
        raise Refusal(f"{quoted(name)} already stands for others. Give the encounter another name.")
    return name


@rule.action(
    'encounter Ambush "2 Troll"',
    gm=True,
    title="Prepare an encounter",
    secret="reply",
    recap="never",
)
def encounter(
    table: Table,
    name: Annotated[str, Arg("What you call it, such as Ambush.", suggest="encounters")],
    monsters: Annotated[
        str,
        Arg(
            "Such as '4 Goblin, Ogre'. +1 adds one, and 0 takes them out.", longest=2000, rest=True
        ),
    ] = "",
    *,
    rename: Annotated[str, Arg("Give it this name.", rare=True)] = "",
    remove: Annotated[bool, Arg("Throw it away.", rare=True)] = False,
) -> EncounterView:
    """Prepare an encounter offstage, or change one. Forecast it and bring it on by its name."""
    table.keep_secret([])
    was = encounter_named(table, name)
    if remove and (monsters or rename):
        raise Refusal("Give nothing else with ", Flag("remove"), ".")
    if was is None and (remove or rename):
        close = near(name, [one.name for one in encounters(table)])
        way_out = [f"Did you mean {close}?"] if close else ["See ", Command("encounters"), "."]
        raise Refusal(f"No encounter is called {quoted(name)}. ", *way_out)
    if was and not (monsters or rename or remove):
        raise Refusal(
            f"{was.name} is already prepared, with {encounter_view(table, was)}. "
            "Name monsters to change it, or give a new one another name."
        )
    if was is None and len(encounters(table)) >= MAX_ENCOUNTERS:
        raise TooLarge(f"A campaign keeps at most {MAX_ENCOUNTERS} encounters. Remove one first.")
    name = was.name if was and not rename else _free_name(table, rename or name, was)
    now = Encounter(name, _filled(table, was.monsters if was else {}, monsters))
    if was:
        table.documents.put(ENCOUNTER + fold(was.name), UNSET)
    view = encounter_view(table, now)
    if remove:
        table.title = f"Removed the encounter {name}"
    else:
        table.documents.put(ENCOUNTER + fold(name), as_json(now))
        table.title = f"Prepared {name}: {view}"
    return view


@rule.action("encounters", name="encounters", gm=True, rare=True, secret="reply")
def list_encounters(table: Table) -> Report:
    """List the encounters that are prepared."""
    every = [encounter_view(table, one) for one in encounters(table)]
    grid = Grid("", ["Encounter", "Monsters"], [[one.name, str(one)] for one in every])
    data = {"encounters": msgspec.to_builtins(every)}
    return Report(data, [grid if every else "No encounter is prepared."])
