"""Gaining a level."""

import re
from contextlib import suppress
from typing import Annotated

import msgspec

from boxcars.core.characters.classes import bare_numbers, hit_points_at, in_step, shift_counter
from boxcars.core.characters.learning import Learner, book_in, level_of
from boxcars.core.definition import rule
from boxcars.core.upkeep import require_own_upkeep
from boxcars.errors import Command, Flag
from boxcars.kit import Arg, Character, Private, Refusal, Table, common
from boxcars.kit.game.life import life_counter
from boxcars.kit.game.numbers import by_name
from boxcars.kit.game.saved import saved_rolls
from boxcars.kit.play.common import LEVEL
from boxcars.rulefiles.book import Book, Calling
from boxcars.text import listed, pick, quoted, same


class Risen(msgspec.Struct, frozen=True):
    """What a level brought."""

    level: Private[int]
    offered: Private[list[str]]
    """The common moves that have just come within reach."""


def classes_named(book: Book, calling: str, features: str) -> list[str]:
    """Those that a sheet names. An import says so among the features."""
    said = calling or "".join(re.findall(r"(?m)^\W*Class\b(.*)", features[:2000])[:1])
    return [one for one in book.classes if re.search(rf"(?i)\b{re.escape(one)}\b", said)]


def _class_of(table: Table, who: Character, typed: str) -> Calling:
    book, sheet = book_in(table), common(who)
    by_hand = "Raise the numbers with ", Command("set"), ", or import the sheet again."
    if not book.classes:
        raise Refusal(f"The game {table.game.name} has no classes. ", *by_hand)
    if (named := classes_named(book, sheet.calling, sheet.features))[1:]:
        raise Refusal(f"{who} has several classes, and boxcars follows one. ", *by_hand)
    if not (typed or named):
        raise Refusal(
            f"Name {who}'s class with ", Flag("class"), f": {listed(book.classes, 'or')}."
        )
    name = pick(typed or named[0], book.classes, f"The game has no class {quoted(typed)}.")
    if sheet.calling in book.classes and name != sheet.calling:
        raise Refusal(f"{who}'s class is {sheet.calling}, and boxcars follows one. ", *by_hand)
    if level_of(who) >= (top := book.top_level(book.classes[name])):
        raise Refusal(f"The class {name} stops at level {top}. ", *by_hand)
    if sheet.calling != name:
        with in_step(table, who):
            sheet.calling = name
    return book.classes[name]


def _worked_out(table: Table, who: Character) -> dict[str, int]:
    """What the game makes of each number that it can work out, whatever the sheet says."""
    numbers, found = bare_numbers(table, who), {}
    for name in (*table.game.numbers, *who.skills):
        with suppress(Refusal):
            if (value := numbers.derived(name)) is not None:
                found[name] = value
    return found


@rule.action(
    "level Odo\nlevel Odo --roll",
    title="Gain a level",
    takes_dice=True,
    rare=True,
    recap="always",
)
def level(
    table: Table,
    character: Annotated[Character, Arg("Who gains it, or a list or a group.", each=True)],
    *,
    roll: Annotated[bool, Arg("Roll the hit die, in place of its average.")] = False,
    calling: Annotated[
        str, Arg("Their class, if the sheet has none.", flag="class", suggest="classes")
    ] = "",
) -> Risen:
    """Gain a level, with its hit points, slots and the rest.

    Wounds and what is spent stay as they are. It takes a real hit die too.
    """
    require_own_upkeep(table)
    who, book, sheet = character, book_in(table), common(character)
    own, reached = _class_of(table, who, calling), level_of(who) + 1
    offered, numbers = Learner(table, who).offered(), _worked_out(table, who)
    counters = dict(sheet.counters)
    has_die = reached <= own.last_die and (roll or table.has_real_dice)
    face = table.roll(f"1d{own.hit_die}", who) if has_die else None
    life = life_counter(table, sheet) or ""
    with in_step(table, who, besides=[life]):
        if not sheet.counter(LEVEL):
            sheet.counters[LEVEL] = 1
        shift_counter(table, who, sheet.counter(LEVEL) or LEVEL, 1)
    if life:
        gain = hit_points_at(book, own, reached, bare_numbers(table, who), face)
        shift_counter(table, who, life, gain)
    for name, now in _worked_out(table, who).items():
        gain, typed = now - numbers.get(name, now), same(name, by_name(table, who))
        if gain and typed and sheet.counters.get(typed) == counters.get(typed):
            by_name(table, who)[typed].add(gain)  # The sheet's own would hide the game's.
    table.title = f"{who} gains a level"
    if str(reached) in own.raises:
        table.tell(who, f"Level {reached} also raises {who}'s abilities, as their player chooses.")
    if any(one.imported for one in saved_rolls(table.documents, who.id)):
        table.tell(who, "Moves that were imported keep their numbers until they are taken again.")
    if new := [name for name in Learner(table, who).offered() if name not in offered]:
        table.tell(who, f"{who} can now learn {listed(new, most=30)}.")
    return Risen(reached, new)
