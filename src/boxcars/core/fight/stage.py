"""Bringing characters on stage and off it, and making copies of them."""

from itertools import count as numbers
from itertools import islice
from typing import Annotated

import msgspec

from boxcars.core.definition import rule
from boxcars.core.fight import rounds
from boxcars.core.fight.life import Who
from boxcars.errors import Command, Flag
from boxcars.kit import Arg, Character, Refusal, Table, common
from boxcars.kit.game import tags
from boxcars.kit.game.counters import Typed, put_counter
from boxcars.kit.game.encounters import Encounter
from boxcars.kit.game.gifts import read_gifts
from boxcars.kit.game.life import HIT_POINTS, is_down, lives
from boxcars.kit.game.saved import copy_saved
from boxcars.kit.game.tags import is_boon
from boxcars.text import listed

MAX_COPIES = 100
FROM_BESTIARY = "bestiary/"


class Named(msgspec.Struct, frozen=True):
    """A character who was made, or brought on."""

    id: str
    name: str


class Added(msgspec.Struct, frozen=True):
    """Who is new to the campaign, or to the stage."""

    added: list[Named]


def added(characters: list[Character]) -> Added:
    return Added([Named(one.id, one.name) for one in characters])


def numbered(table: Table, name: str, count: int) -> list[str]:
    """The first free names such as `Goblin 3`."""
    names = (f"{name} {number}" for number in numbers(1))
    return list(islice((one for one in names if not table.cast.named(one)), count))


def copy_of(table: Table, original: Character, name: str) -> Character:
    """Someone like `original`, with their saved rolls: unhurt, and on stage."""
    copy = table.cast.add(name, original.stored() | {"retired": False})
    sheet = common(copy)
    sheet.offstage, sheet.group = False, ""
    make_whole(table, copy)
    copy_saved(table.documents, original.id, copy.id)
    return copy


def muster(table: Table, encounter: Encounter) -> list[Character]:
    """Fresh copies of an encounter's monsters, offstage, as a group with its name."""
    if not (kinds := encounter.kinds(table)):
        way_out = "Add some with ", Command("encounter"), "."
        raise Refusal(f"{encounter.name} has no monsters yet. ", *way_out)
    copies = [
        copy_of(table, one, name) for one, n in kinds for name in numbered(table, one.name, n)
    ]
    for one in copies:
        common(one).offstage, common(one).group = True, encounter.name
    table.cast.save()
    return copies


def require_no_encounter(table: Table, characters: list[Character], flag: str) -> None:
    if any(table.cast.is_new(one.id) for one in characters):
        raise Refusal(
            "An encounter has its own counts. Change those, and leave out ", Flag(flag), "."
        )


def make_whole(table: Table, one: Character) -> None:
    """Of their tags, they keep those that are their nature: a help of its own, with no end."""
    sheet, own = common(one), common(one).tags.items()
    sheet.tags = {n: t for n, t in own if not t.lasting and is_boon(table, read_gifts(t.gives))}
    sheet.concentrating = ""
    sheet.successes, sheet.failures, sheet.spared, sheet.killed = 0, 0, "", False
    sheet.counters |= sheet.maxima
    for life, bars in lives(table, one):
        for bar in bars if life is not HIT_POINTS else ():
            if bar.full is not None and bar.left < bar.full:
                life.set(table, one, bar.name, bar.full)


def back_to_the_bestiary(table: Table, one: Character) -> bool:
    """A fallen monster that was itself brought from offstage goes back there, and is not lost."""
    came = table.documents.get(FROM_BESTIARY + one.id, False)
    if not (came and one.monster and table.cast.in_play(one.id) and is_down(table, one)):
        return False
    tags.revise(table, lambda _, layer: None, [one], quietly=True)
    make_whole(table, one)
    common(one).offstage = True
    table.tell(None, f"{one} is back in the bestiary, unhurt.")
    return True


def roll_counters(table: Table, copy: Character, besides: list[str]) -> None:
    for name, dice in common(copy).counter_dice.items():
        if name not in besides:
            put_counter(table, copy, Typed(name, None, None, dice))
    table.life_changed(copy)


@rule.action(
    "enter Troll --count 2", gm=True, takes_dice=True, title="Bring on stage", recap="always"
)
def enter(
    table: Table,
    characters: Annotated[
        list[Character],
        Arg(
            "A name, a list, a group or an encounter.",
            label="who",
            offstage=True,
            suggest="bestiary",
        ),
    ],
    *,
    count: Annotated[
        int | None, Arg("Bring this many copies, and keep the original.", least=1, most=MAX_COPIES)
    ] = None,
) -> Added:
    """Bring characters on stage, or copies of them. In a fight they join the turn order."""
    if count is not None:
        require_no_encounter(table, characters, "count")
        coming = [
            copy_of(table, one, name)
            for one in characters
            for name in numbered(table, one.name, count)
        ]
        for one in coming:
            roll_counters(table, one, [])
    else:
        coming = [one for one in characters if common(one).offstage]
        for one in coming:
            common(one).offstage = False
            if table.cast.is_new(one.id):
                roll_counters(table, one, [])
            elif one.monster:
                table.documents.put(FROM_BESTIARY + one.id, True)
    if not coming:
        raise Refusal("They are on stage already. For more of them, give ", Flag("count"), ".")
    table.only_involves(coming)
    table.title = f"{listed(coming, most=6)} {'enters' if len(coming) == 1 else 'enter'}"
    rounds.join(table, coming)
    return added(coming)


@rule.action("exit Troll", name="exit", gm=True, title="Send offstage", rare=True, recap="never")
def leave(table: Table, characters: Who) -> None:
    """Send characters offstage, where players know nothing of them."""
    if not (leaving := [one for one in characters if not common(one).offstage]):
        raise Refusal("They are offstage already. Name someone who is on stage.")
    for one in leaving:
        common(one).offstage = True
        table.lapse(one)
    table.title = (
        f"{listed(leaving, most=6)} {'leaves' if len(leaving) == 1 else 'leave'} the stage"
    )
    rounds.after_leaving(table)
