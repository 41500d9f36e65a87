"""Resolving an Attempt at the table, applying its result, and writing both into the entry."""

from typing import Any, Literal

import msgspec

from boxcars.campaign.request import Request
from boxcars.campaign.service.attempt import Attempt
from boxcars.campaign.service.recording import changes_since
from boxcars.campaign.store.entry import EDITION, Entry, StoredRoll
from boxcars.dice import GivenDice, TableDice
from boxcars.dice.keyed import KeyedDice, to_keep
from boxcars.errors import Refusal, WrongDice
from boxcars.kit import Check, Choice, Result, Roll, Table
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.check import BLIND_RESULT, NOT_ON_THAT_TARGET
from boxcars.kit.state.actor import private_fields
from boxcars.kit.state.documents import Change
from boxcars.text.values import read_int

NO_BETTER = "No better: the first roll stands"


def dice_for(request: Request) -> TableDice:
    if request.dice is None:
        return KeyedDice(None if request.seed is None else read_int(request.seed, "'seed'"))
    if request.seed is not None:
        raise Refusal("Give real dice or a seed, not both.")
    if isinstance(request.dice, str):
        return GivenDice(request.dice)
    return GivenDice(read_int(face, "A die's face") for face in request.dice)


def make_roll(table: Table, entry: Entry, attempt: Attempt, dice: TableDice, blind: bool) -> None:
    check = attempt.check
    if blind and (not check.may_be_blind or attempt.granted or attempt.first):
        raise Refusal(
            "This roll cannot be blind: what it costs or changes would give it away. "
            "Hide it from the other players instead."
        )
    secret = (
        check.reads_sheet and bool(check.character) and table.cast[str(check.character)].monster
    )
    source = dice.source
    rolled = _resolved(table, attempt, dice)
    faces, key = to_keep(dice)
    # What follows from the roll may throw dice of its own.
    thrown = dice.pick_up()
    result = attempt.standing(rolled)
    entry.result = msgspec.to_builtins(result)
    consequences: list[Change] = []
    earlier = attempt.without_first
    if earlier is None and check.character:
        table.lapse(table.cast[check.character])
    if waits := check.stops_at_choice(result):
        check.ask_choice(table, result)
    elif earlier is None:
        consequences = _apply(table, check, result, blind)
    else:
        entry.result["kept"] = "second" if result is rolled else "first"
        if result is rolled:
            if check.rank(rolled) > check.rank(attempt.first):
                table.say(f"That beats the first roll, so it replaces entry {earlier.entries[0]}.")
            _go_back_to(table, earlier.documents)
            entry.replaces = earlier.entries
            consequences = _apply(table, check, result, blind)
        else:
            entry.result["reroll"] = msgspec.to_builtins(rolled)
            first = f"The first roll, in entry {earlier.entries[0]}: {check.verdict(result)}."
            table.tell(None, first) if secret else table.say(first)

    check.apply_for_good(table, rolled)
    roller = table.cast[check.character] if check.character else None
    entry.private = _private_parts(check, result, secret)
    how: Literal["rolled", "granted", "rerolled"] = (
        "granted" if attempt.granted else "rerolled" if attempt.first else "rolled"
    )
    for rule in () if waits else rules_of(table):
        for hook in rule.roll_hooks:
            hook(table, Roll(check, result, roller, how, blind, thrown))

    entry.dice = [] if attempt.granted and not thrown else check.show(rolled, thrown)
    entry.reading = "" if attempt.granted else check.reading(rolled)
    entry.verdict = check.verdict(result) if result is rolled else NO_BETTER
    entry.rolls.append(
        StoredRoll(
            action=attempt.action,
            kind=attempt.kind,
            edition=EDITION,
            check=msgspec.to_builtins(check.for_log(thrown)),
            source="granted" if attempt.granted else source,
            faces=faces,
            key=key,
            result=msgspec.to_builtins(rolled),
            rerolls=earlier.entries[0] if earlier else None,
            consequences=consequences,
        )
    )


def _resolved(table: Table, attempt: Attempt, dice: TableDice) -> Result:
    if isinstance(dice, GivenDice):
        attempt.for_real_dice(table.by)
    try:
        return attempt.resolve(dice)
    except Refusal as refusal:
        if isinstance(refusal, WrongDice) or attempt.check.is_known_to(table.by):
            raise
        raise Refusal(NOT_ON_THAT_TARGET) from None


def _private_parts(check: Check[Any], result: Result, secret: bool) -> dict[str, str | None]:
    """Of a monster's roll, players get the dice and the grade, and none of its sheet's numbers."""
    fields, parts = private_fields(result), []
    if secret:
        fields = [one for one in result.__struct_fields__ if one not in Result.__struct_fields__]
        parts = ["explanation", "reading", "verdict"]
    if fields:
        parts += [f"result.{name}" for name in (*fields, "reroll")]
    return check.private_parts(dict.fromkeys(parts, check.character))


def _go_back_to(table: Table, documents: dict[str, Any]) -> None:
    table.cast.forget()
    table.documents.written = dict(documents)


def _apply(table: Table, check: Check[Any], result: Result, blind: bool) -> list[Change]:
    table.cast.save()
    before, notes = dict(table.documents.written), list(table.notes)
    bounded, overflowed = list(table.bounded), list(table.overflowed)
    check.apply(table, result)
    consequences = changes_since(table, before)
    if not (blind and consequences):
        return consequences
    # The roller would see these on their sheet, so the GM chooses the moment.
    _go_back_to(table, before)
    table.notes, table.bounded, table.overflowed = notes, bounded, overflowed
    table.offer(
        BLIND_RESULT,
        f"Blind roll {table.entry} ({table.title}: {check.verdict(result)}) has consequences.",
        [Choice("Apply them", "settle", {"entry": table.entry})],
        owner=None,
        data={"entry": table.entry},
    )
    return []
