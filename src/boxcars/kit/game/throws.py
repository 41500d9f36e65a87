"""Saving throws that are called for. A monster's is rolled at once, and a character's waits."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from boxcars.errors import Refusal
from boxcars.formula import Formula, outline, read, references
from boxcars.kit.game.checks import NamedCheck, checks_of, named_check, no_such_check, swing_of
from boxcars.kit.game.life import is_dead
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.game.tags import end_tag, stop_concentrating
from boxcars.kit.play.common import common
from boxcars.kit.play.followup import THROW, Choice, FollowUp
from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character
from boxcars.kit.state.documents import as_json
from boxcars.text import quoted


class Demand(msgspec.Struct, frozen=True, omit_defaults=True):
    """A saving throw that someone must make, with its numbers fixed."""

    name: str
    number: int = 0
    """Its difficulty or, for a throw that has its own target, a bonus."""
    ends: str = ""
    """A tag that ends if it is made."""
    text: str = ""
    """The throw as that tag has it."""
    keeps: str = ""
    """What they concentrate on, which ends if it fails."""


def _parts(table: Table, text: str) -> tuple[NamedCheck, str]:
    """The throw that a text names, and the formula that goes with it."""
    plain = " ".join(text.replace("−", "-").split())
    if found := re.fullmatch(r"(?i)(?:DC ?)?(\d+) (\D+)", plain):
        plain = f"{found[2]} {found[1]}"
    cuts = [len(plain), *reversed([cut.start() for cut in re.finditer(r"[ \d+(-]", plain[:80])])]
    for cut in cuts:
        check = named_check(table, plain[:cut], save=True)
        # A name is found whatever marks follow it, but here a minus belongs to the bonus.
        if check and (check.needs_difficulty or not plain[:cut].rstrip().endswith("-")):
            return check, re.sub(
                r"(?i)^\(?(?:DC|vs\.?) ?(.*?)(?<=\d)\)?$|^DC ", r"\1", plain[cut:].strip()
            )
    saves = [one.name for one in checks_of(table) if one.group.kind == "save"]
    raise no_such_check(table, re.split(r" ?[\d@+]", plain)[0] or plain, saves)


def require_throw(table: Table, text: str) -> None:
    """Refuse text that is no saving throw of this game, such as `CON 11`."""
    check, number = _parts(table, text)
    if check.needs_difficulty and not number and check.group.difficulty is None:
        raise Refusal(f"{check.name} needs a number to reach. Give it, as in '{text} 13'.")
    if not check.needs_difficulty and number[:1] not in ("", "+", "-"):
        raise Refusal(
            f"{check.name} has its own target. Give it alone, or with a bonus such as -2."
        )
    if number and (
        outline(number).kind != "number"
        or outline(number).comment
        or re.search(r"(?i)(?<![^\W\d])d[\d%]", number)
        or any(one.of_target for one in references(number))
    ):
        raise Refusal(f"In a saving throw, {quoted(number)} must be a number with no dice.")


def demand(
    table: Table,
    text: str,
    source: Character | None,
    numbers: SheetNumbers | None = None,
    /,
    **given: int,
) -> Demand:
    """A throw such as `CON 11`, whose number may read its source's sheet."""
    check, number = _parts(table, text)
    if not number:
        return Demand(check.name, check.group.difficulty or 0)
    if source is None:
        return Demand(check.name, read(number).replay(()).total or 0)
    return Demand(check.name, (numbers or SheetNumbers(table, source)).work_out(number, **given))


def _check(table: Table, wanted: Demand) -> NamedCheck:
    exact = (one for one in checks_of(table) if one.name == wanted.name)
    return next(exact, None) or _parts(table, wanted.name)[0]


def demand_text(table: Table, wanted: Demand) -> str:
    """As `demand` reads it, and as people do."""
    if _check(table, wanted).needs_difficulty:
        return f"{wanted.name} DC {wanted.number}"
    return wanted.name + f" {wanted.number:+}" * bool(wanted.number)


class Thrown(NamedTuple):
    """How one character makes a throw."""

    formula: Formula | None
    """None if they fail with no roll."""
    reasons: list[str]
    needless: Formula | None = None
    """What they would have rolled, if they fail with no roll."""


def throw_of(table: Table, character: Character, wanted: Demand, numbers: SheetNumbers) -> Thrown:
    from boxcars.formula.adjusting import helped

    check = _check(table, wanted)
    text = check.text(character, wanted.number if check.needs_difficulty else None)
    swung = swing_of(numbers, "save", text, check.name, check.ability)
    if swung.fails:
        return Thrown(None, swung.reasons, read(text, numbers.values(text)))
    bonus = [f"{wanted.number:+}"] * (not check.needs_difficulty and bool(wanted.number))
    return Thrown(helped(text, numbers.values(text), [*swung.words, *bonus]), swung.reasons)


def wait_for(
    table: Table, character: Character, wanted: Demand, why: str, data: Mapping[str, Any] = {}
) -> None:
    table.offer(
        THROW,
        f"{character} must roll {demand_text(table, wanted)} {why}.",
        [Choice("Roll", "throw", {"character": character.id})],
        owner=character,
        data={"demand": as_json(wanted), **data},
    )


def demand_in(follow_up: FollowUp) -> Demand:
    return msgspec.convert(follow_up.data["demand"], Demand)


def still_matters(table: Table, follow_up: FollowUp) -> bool:
    """A throw waits unseen once its tag has ended, or its thrower has died."""
    character, wanted = table.cast[str(follow_up.owner)], demand_in(follow_up)
    sheet = common(character)
    is_over = (wanted.ends and wanted.ends not in sheet.tags) or (
        wanted.keeps and wanted.keeps != sheet.concentrating
    )
    return not (is_over or is_dead(table, character))


def _call(table: Table, character: Character, wanted: Demand, why: str) -> None:
    formula = throw_of(table, character, wanted, SheetNumbers(table, character)).formula
    if formula is None or character.monster:
        made = formula is not None and table.succeeds(formula.text, character)
        table.say(f"{character} {'makes' if made else 'fails'} the {wanted.name} {why}.")
        after_throw(table, character, wanted, made)
    else:
        wait_for(table, character, wanted, why)


def call_for(table: Table, character: Character, throw: str, *, ends: str) -> None:
    """Have them make a throw such as `CON 11`. If they make it, the tag `ends` ends."""
    wanted = msgspec.structs.replace(demand(table, throw, None), ends=ends, text=throw)
    if ends not in common(character).tags:
        # The tag is hidden, so the throw is too.
        formula = throw_of(table, character, wanted, SheetNumbers(table, character)).formula
        after_throw(table, character, wanted, bool(formula and table.succeeds(formula.text, None)))
    elif wanted not in map(demand_in, table.waiting(THROW, character)):
        _call(table, character, wanted, f"to stop being {ends}")


def shake_concentration(table: Table, character: Character, damage: int) -> None:
    if (kept := common(character).concentrating) and table.game.concentration:
        wanted = demand(table, table.game.concentration, character, damage=damage)
        _call(table, character, msgspec.structs.replace(wanted, keeps=kept), f"to keep up {kept}")


def after_throw(table: Table, character: Character, wanted: Demand, made: bool) -> None:
    if made and wanted.ends:
        end_tag(table, character, wanted.ends, wanted.text)
    if not made and wanted.keeps and wanted.keeps == common(character).concentrating:
        stop_concentrating(table, character)
