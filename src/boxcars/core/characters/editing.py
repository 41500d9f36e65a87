"""Adding, correcting, renaming and retiring characters."""

import re
from contextlib import nullcontext
from typing import Annotated, Any

from msgspec.structs import replace

from boxcars.core.characters.following import following
from boxcars.core.definition import rule
from boxcars.core.fight import rounds, stage
from boxcars.core.upkeep import require_own_upkeep
from boxcars.errors import Command, Flag
from boxcars.kit import Arg, Character, Refusal, Table, common
from boxcars.kit.game.counters import read_counters, set_counters
from boxcars.kit.game.fields import fields_of
from boxcars.kit.game.life import is_down
from boxcars.kit.game.tags import stop_concentrating
from boxcars.kit.parts.field import Field
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.common import CORE
from boxcars.text import alike, fold, listed, near, only, quoted, same, shortened
from boxcars.text.values import NoNumber, is_none, merged

Who = Annotated[Character, Arg("The character.")]
Each = Annotated[Character, Arg("The character, or a list or a group.", each=True)]


_FOLLOWED = (("abilities",), *((CORE, name) for name in ("counters", "calling", "wears")))


def _fill(table: Table, character: Character, given: dict[str, Any]) -> None:
    fields = [field for field in fields_of(rules_of(table)) if field.param.name in given]
    typed = next((given[one.param.name] for one in fields if one.set is set_counters), None)
    counters = [one.name for one in read_counters(typed)] if typed and not is_none(typed) else []
    is_named = any(one.path in _FOLLOWED[2:] for one in fields)
    bears = any(one.path in _FOLLOWED for one in fields)
    with following(table, character, counters, is_named=is_named) if bears else nullcontext():
        for field in fields:
            field.set(table, character, given[field.param.name])
    for field in fields:
        if field.param.kind == "scores" and (edits := given[field.param.name]):
            now = field.get(character)
            if merged(now, edits) != now:
                flag = quoted(field.param.flag)
                raise Refusal(f"Another field given here contradicts {flag}. Keep one of them.")


def _known_names(field: Field, character: Character) -> list[str]:
    own = list(field.get(character))
    related = getattr(character, field.param.arg.suggest, ())
    return [*own, *(name for name in related if not same(name, own))]


def _as_spelled(table: Table, character: Character, given: dict[str, Any]) -> dict[str, Any]:
    """The edits, with each name as the sheet spells it. Say so if a new one is like an old one."""
    spelled = dict(given)
    for field in fields_of(rules_of(table)):
        if field.param.kind == "scores" and (edits := given.get(field.param.name)):
            known = _known_names(field, character)
            spelled[field.param.name] = respelled = {}
            for name, number in edits.items():
                found = only(name, alike(name, known))
                if found in respelled:
                    raise Refusal(f"{quoted(field.param.flag)} gives {found} twice. Keep one.")
                respelled[found or name] = number
                if isinstance(number, NoNumber) and not (found or field.param.arg.things):
                    table.tell(character, f"{name} is added with no level, which is 0.")
                begun = shortened(name, known)
                if not found and (meant := begun[0] if begun else near(name, known, closeness=0.8)):
                    table.tell(
                        character,
                        f"{name} is not {meant}. If you meant that, undo, and type it in full.",
                    )
    return spelled


def _refuse_signs(table: Table, character: Character, given: dict[str, Any]) -> None:
    """Someone who types `+2` may well mean two more."""
    for field in fields_of(rules_of(table)):
        param, value = field.param, given.get(field.param.name)
        before = field.get(character) if value else None
        typed = fold(str(table.typed.get(param.name, table.typed.get(param.flag))))
        if param.kind == "int" and before and value and typed.startswith("+"):
            raise _ambiguous(param.label, before, value, param.arg.added_by or "change")
        if param.kind == "scores" and before and value:
            for name, number in value.items():
                signed = re.search(rf"\+\s*{number}\b(?!=)", typed)
                if number and before.get(name) not in (None, 0, number) and signed:
                    raise _ambiguous(name, before[name], number)
        elif field.set is set_counters and value and not same(value, ["none"]):
            for one in read_counters(value):
                name = common(character).counter(one.name)
                was = common(character).counters[name] if name else 0
                if name and one.value and one.is_signed and 0 < was != one.value:
                    raise _ambiguous(name, was, one.value)


def _ambiguous(what: str, before: int, number: int, added_by: str = "change") -> Refusal:
    plain = f"{number}" if number > 0 else f"{what}={number}"
    return Refusal(
        f"{what} is {before}, so {number:+} could mean {number} or {before + number}. To set it, "
        f"give {plain}. To add to it, use ",
        Command(added_by),
        ".",
    )


@rule.action(
    'add Mira --abilities "STR 16, DEX 7" --counters "HP 12, AC 15"',
    takes_dice=True,
    title="Add to the table",
    for_retired=True,
)
def add(
    table: Table,
    name: Annotated[str, Arg("The new character's name.")],
    *,
    count: Annotated[int, Arg("Add this many, numbered.", least=1, most=100, gm=True)] = 1,
    copy_of: Annotated[
        Character | None,
        Arg(
            "Start from this one's sheet and saved rolls.",
            flag="like",
            gm=True,
            target=True,
            suggest="bestiary",
        ),
    ] = None,
    **fields: Any,
) -> stage.Added:
    """Add a character or a monster. In a fight they join the turn order."""
    another = copy_of is not None and table.cast.named(name) is copy_of
    names = stage.numbered(table, name, count) if name and (count > 1 or another) else [name]
    added = [
        stage.copy_of(table, copy_of, one) if copy_of else table.cast.add(one) for one in names
    ]
    table.only_involves(added)
    # Their sheets may be read for dice, such as initiative, before a front end has seated them.
    table.by = replace(table.by, characters=table.by.characters | {one.id for one in added})
    counters = next(one.param.name for one in fields_of(rules_of(table)) if one.set is set_counters)
    for character in added:
        _fill(table, character, fields)
        if copy_of:
            given = [one.name for one in read_counters(fields.get(counters) or "")]
            spelled = [common(character).counter(one) or one for one in given]
            stage.roll_counters(table, character, besides=spelled)
        elif character.monster and character.skills:
            from boxcars.core.characters.learning import arm_by_skills

            arm_by_skills(table, character)
    table.title = f"Added {listed(added)}"
    rounds.join(table, added)
    return stage.added(added)


@rule.action(
    'set Ava --skills "Strike 4"',
    name="set",
    takes_dice=True,
    title="Edit",
    paperwork=True,
    for_retired=True,
    recap="notes",
)
def set_fields(table: Table, character: Each, **fields: Any) -> None:
    """Set or correct any field of a sheet.

    Named numbers are merged with those on the sheet: 'Strike none' removes one, and 'none'
    alone empties a field. A number replaces the old one.
    """
    if not fields:
        raise Refusal(f"Give at least one field to change on {character}'s sheet.")
    for field in fields_of(rules_of(table)):
        if field.param.name in fields:
            require_own_upkeep(table, field.param.label, theirs=field.players)
    if fields.keys() <= {"notes", "stat_block"}:
        table.keep_secret([])
    before, was_in_play = character.stored(), table.cast.in_play(character.id)
    fields = _as_spelled(table, character, fields)
    _refuse_signs(table, character, fields)
    _fill(table, character, fields)
    if character.stored() == before:
        table.tell(character, "Nothing changed: the sheet already said that.")
    table.title = f"Set {character}'s sheet"
    if table.cast.in_play(character.id) and not was_in_play:
        rounds.join(table, [character])
    rounds.after_leaving(table)


@rule.action('rename Troh "Captain Troh"', rare=True, for_retired=True)
def rename(table: Table, character: Who, name: Annotated[str, Arg("The new name.")]) -> None:
    """Give a character a new name. Their log follows them."""
    old = character.name
    table.cast.rename(character, name)
    table.title = f"{old} is now called {character}"


@rule.action("retire Troll\nretire --fallen", gm=True, rare=True, for_retired=True)
def retire(
    table: Table,
    character: Annotated[
        Character | None, Arg("The character, or a list or a group.", each=True)
    ] = None,
    *,
    back: Annotated[bool, Arg("Bring a retired character back into play.")] = False,
    fallen: Annotated[bool, Arg("Retire every monster that is down.")] = False,
) -> None:
    """Take a character out of play, keeping their sheet and log."""
    if fallen == (character is not None) or (fallen and back):
        raise Refusal("Name a character, or else give ", Flag("fallen"), " alone.")
    if character and character.retired != back:
        raise Refusal(f"{character} is already {'in play' if back else 'retired'}.")
    who = [character] if character else [c for c in table.cast if c.monster and is_down(table, c)]
    if not who:
        raise Refusal("No monster is down. Name the one to retire.")
    for one in who:
        stop_concentrating(table, one)
        one.retired = not (back or stage.back_to_the_bestiary(table, one))
        table.lapse(one)
    verb = "is back in play" if back else "retires" if len(who) == 1 else "retire"
    table.title = f"{listed(who, most=6)} {verb}"
    rounds.join(table, who) if back else rounds.after_leaving(table)
