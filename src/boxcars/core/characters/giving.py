"""Finding gear, and handing it from one character to another."""

from typing import Annotated

import msgspec

from boxcars.core.definition import rule
from boxcars.core.upkeep import require_own_upkeep
from boxcars.errors import TooLarge
from boxcars.kit import Add, Arg, Character, Refusal, Scores, Table, common
from boxcars.kit.play.common import CommonSheet
from boxcars.text import alike, listed, pick, quoted, same
from boxcars.text.values import MAX_ITEMS, MAX_NUMBER, NoNumber, read_scores


class Handed(msgspec.Struct, frozen=True):
    """What changed hands."""

    given: Scores


def _asked(typed: str) -> Scores:
    asked = read_scores(typed, "the gear", 0, MAX_NUMBER, numberless=True, things=True)
    if not (asked and all(count or isinstance(count, NoNumber) for count in asked.values())):
        raise Refusal("Say what to give, and how many if it is more than one, as in 'Gold 10'.")
    return {word: count or 1 for word, count in asked.items()}


def _held_as(word: str, gear: Scores) -> str | None:
    forms = (word, word.removesuffix("s"), word.removesuffix("es"))
    return next((found for one in forms for found in alike(one, gear)), None)


def _receive(table: Table, who: Character, things: Scores) -> None:
    for name, count in things.items():
        has = same(name, common(who).gear)
        table.apply([Add(who.id, CommonSheet, "gear", count, name, keep_zero=has is not None)])
    if len(theirs := common(who).gear) > MAX_ITEMS or max(theirs.values()) > MAX_NUMBER:
        raise TooLarge(
            f"A sheet holds at most {MAX_ITEMS} kinds of gear, and {MAX_NUMBER:,} of each. "
            "Give less."
        )


def _in_words(things: Scores) -> str:
    return listed((x if count == 1 else f"{count} {x}" for x, count in things.items()), most=6)


def _chosen(giver: Character, typed: str) -> Scores:
    """By the names on the giver's sheet."""
    gear, chosen = common(giver).gear, dict[str, int]()
    for word, count in _asked(typed).items():
        missing = f"{giver} has no gear called {quoted(word)}."
        name = _held_as(word, gear) or pick(word, gear, missing, "Put it on their sheet first.")
        chosen[name] = chosen.get(name, 0) + count
        if chosen[name] > gear[name]:
            way_out = f"Give no more than {gear[name]}." if gear[name] else "Give something else."
            raise Refusal(f"{giver} has {gear[name]} {name}. {way_out}")
    return chosen


@rule.action('give Ava Troh "Gold 10"')
def give(
    table: Table,
    character: Annotated[Character, Arg("Who gives it.")],
    to: Annotated[Character, Arg("Who is given it.", target=True)],
    gear: Annotated[str, Arg("Such as 'Gold 10, Rope'.", longest=2000, suggest="gear", rest=True)],
) -> Handed:
    """Hand gear to another character."""
    require_own_upkeep(table)
    if to is character:
        raise Refusal(f"{character} has it already. Name someone else to give it to.")
    given = _chosen(character, gear)
    table.apply(
        Add(character.id, CommonSheet, "gear", -count, name, keep_zero=False)
        for name, count in given.items()
    )
    _receive(table, to, given)
    table.title = f"{character} gives {to} {_in_words(given)}"
    return Handed(given)


@rule.action('loot Ava "Gold 25"', title="Add gear", rare=True)
def loot(
    table: Table,
    characters: Annotated[
        list[Character], Arg("Who gets it. In a list or a group, each gets it all.", label="who")
    ],
    gear: Annotated[str, Arg("Such as 'Gold 25, Rope'.", longest=2000, rest=True)],
) -> Handed:
    """Add what is found or bought to what someone carries."""
    require_own_upkeep(table)
    asked = _asked(gear)
    for one in characters:
        for word, count in asked.items():
            _receive(table, one, {_held_as(word, common(one).gear) or word: count})
    table.title = f"{listed(characters, most=6)}: {_in_words(asked)} added to their gear"
    if any(one.monster for one in characters):
        table.keep_secret([])
    return Handed(asked)
