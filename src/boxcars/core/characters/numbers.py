"""Adding to any number on a sheet."""

import re
from contextlib import nullcontext
from typing import Annotated

import msgspec

from boxcars.core.characters.following import following
from boxcars.core.definition import rule
from boxcars.core.fight.amounts import AmountWords, read_amount
from boxcars.core.upkeep import require_own_upkeep
from boxcars.errors import Command
from boxcars.kit import Arg, Character, Private, Refusal, Table
from boxcars.kit.game.numbers import LiveNumber, by_name, maximum_of, numbers_on
from boxcars.kit.play.common import LEVEL
from boxcars.text import pick, quoted, same, sentence


class NewValue(msgspec.Struct, frozen=True):
    """The number as it now stands."""

    value: Private[int]


def _named(table: Table, character: Character, typed: str) -> LiveNumber:
    every = by_name(table, character)
    if exact := typed if typed in every else same(typed, every):
        return every[exact]
    if found := re.fullmatch(r"(?i)(.+)[. ]max(?:imum)?", typed):
        return maximum_of(table, character, _named(table, character, found[1]))
    names = dict.fromkeys(number.name for number in numbers_on(table, character))
    missing = f"{character}'s sheet has no number {quoted(typed)}."
    return every[pick(typed, names, missing, "Give them a counter, or gear, first.")]


@rule.action("change Ava weapon +1\nchange Bo HP.max +7", takes_dice=True, recap="never")
def change(
    table: Table,
    character: Annotated[Character, Arg("Whose sheet, or a list or a group.", each=True)],
    number: Annotated[str, Arg("Which number on it, such as Arrows or HP.max.", suggest="numbers")],
    amount: Annotated[str, Arg("What to add, such as -1 or +2d6.", longest=2000, rest=True)],
) -> NewValue:
    """Add to a number on a sheet, or take from it. It stops at its maximum."""
    found = _named(table, character, number)
    label, was = found.name, found.value
    require_own_upkeep(table, label, theirs=found.players)
    if read_amount(table, amount, [character]) != AmountWords(amount):
        raise Refusal(f"Give just what to add to {label}. For harm, use ", Command("hurt"), ".")
    asked = table.roll(amount, character)
    if was + asked < min(found.least, was):
        spare = max(was - found.least, 0)
        raise Refusal(f"{character} has {was} {label}. Take no more than {spare}.")
    bears = label in character.abilities or same(label, [LEVEL])
    with following(table, character) if bears else nullcontext():
        found.add(asked)
    if (now := _named(table, character, number).value) != was + asked:
        table.tell(character, f"{sentence(label)} stops at {now}.")
    # What was asked for, since what came of it would tell everyone the maximum.
    table.title = f"{character} {'loses' if asked < 0 else 'gains'} {abs(asked)} {label}"
    if character.monster:
        table.keep_secret([])
    return NewValue(now)
