"""Adding, correcting, renaming and retiring characters."""

from itertools import count as numbers
from itertools import islice
from typing import Annotated, Any

from boxcars.kit import Arg, Character, Refusal, Table
from boxcars.kit.fields import fields_of
from boxcars.kit.values import merged
from boxcars.kit.words import fold, listed, near, quoted, same
from boxcars.rules.core.definition import rule

Who = Annotated[Character, Arg("The character.")]


def _fill(table: Table, character: Character, given: dict[str, Any]) -> None:
    fields = [field for field in fields_of(table.rules) if field.param.name in given]
    for field in fields:
        field.set(table, character, given[field.param.name])
    for field in fields:
        if field.param.kind == "scores" and (edits := given[field.param.name]):
            now = field.get(character)
            if merged(now, edits) != now:
                flag = quoted(field.param.flag)
                raise Refusal(f"Another field given here contradicts {flag}. Keep one of them.")


def _point_out_slips(table: Table, character: Character, given: dict[str, Any]) -> None:
    """A name is taken as typed, as it may well be a new one. Say so if it is like an old one."""
    for field in fields_of(table.rules):
        if field.param.kind == "scores":
            known = [*field.get(character), *getattr(character, field.param.arg.suggest, ())]
            for name in given.get(field.param.name) or ():
                begun = [one for one in known if fold(one).startswith(fold(name))]
                meant = begun[0] if begun else near(name, known, closeness=0.8)
                if meant and not same(name, known):
                    table.say(
                        f"{name} is not {meant}. If you meant that, undo, and type it in full."
                    )


@rule.action('add Mira --abilities "STR 16, DEX 7" --skills "Pilot-2"')
def add(
    table: Table,
    name: Annotated[str, Arg("The new character's name.")],
    *,
    count: Annotated[int, Arg("Add this many, numbered.", least=1, most=100, gm=True)] = 1,
    **fields: Any,
) -> dict[str, Any]:
    """Add a character or a monster."""
    if count == 1 or not name:
        names = [name]
    else:
        numbered = (f"{name} {number}" for number in numbers(1))
        names = list(islice((one for one in numbered if not table.cast.named(one)), count))
    added = [table.cast.add(one) for one in names]
    for character in added:
        _fill(table, character, fields)
    table.title = f"Added {listed(added)}"
    return {"added": [{"id": one.id, "name": one.name} for one in added]}


@rule.action('set Ava --skills "Strike 4"', name="set", gm=True)
def set_fields(table: Table, character: Who, **fields: Any) -> None:
    """Set or correct any field of a sheet.

    Named numbers are merged with those on the sheet: 'Strike none' removes one, and 'none'
    alone empties a field.
    """
    if not fields:
        raise Refusal(f"Give at least one field to change on {character}'s sheet.")
    if fields.keys() == {"notes"}:
        table.keep_secret([])
    before = character.stored()
    _point_out_slips(table, character, fields)
    _fill(table, character, fields)
    if character.stored() == before:
        table.say("Nothing changed: the sheet already said that.")
    table.title = f"Set {character}'s sheet"


@rule.action('rename Troh "Captain Troh"')
def rename(table: Table, character: Who, name: Annotated[str, Arg("The new name.")]) -> None:
    """Give a character a new name. Their log follows them."""
    old = character.name
    table.cast.rename(character, name)
    table.reword(character, old)
    table.title = f"{old} is now called {character}"


@rule.action("retire Troll", gm=True)
def retire(
    table: Table,
    character: Who,
    *,
    back: Annotated[bool, Arg("Bring a retired character back into play.")] = False,
) -> None:
    """Take a character out of play, keeping their sheet and log."""
    if character.retired != back:
        raise Refusal(f"{character} is already {'in play' if back else 'retired'}.")
    character.retired = not back
    table.title = f"{character} {'is back in play' if back else 'retires'}"
    table.lapse(character)
