"""What a character is trained in, what they resist and how near death they are, as typed."""

import re
from functools import partial
from typing import Annotated

from boxcars.errors import Refusal, TooLarge
from boxcars.kit.arguments.params import Arg, param_from
from boxcars.kit.game.life import is_at_zero
from boxcars.kit.parts.field import Field, Getter, Setter
from boxcars.kit.play.common import CORE, LEVEL, common, write_trained
from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character
from boxcars.text import alike, counted, fold, listed, near, quoted
from boxcars.text.values import MAX_ITEMS, is_none, read_items, read_name, within

_DYING = Arg("At 0: 'dead', or how their rolls stand, as in '1 failure'.", gm=True, rare=True)
_ROLLED = r"(\d{1,2}) (success|failure)(?:e?s)?"
_TIMES = r"(?i)(.+?)(?: ?[x×*] ?(\d)| \(?(expert(?:ise)?)\)?| (none))?"
_WITH_LEVEL = r"(?i)(\D+?),? ?(?:level )?(\d{1,9})|level[ -](\d{1,9}) (\D+)"
_ORDINARY = r"(?i) (?:damage )?from (non-?magical)\b(?:.*?\b(?:aren.t|not) (?:made \w+ )?(\w+))?.*"


def _set_trained(table: Table, character: Character, text: str | None) -> None:
    """They are merged with those on the sheet."""
    sheet = common(character)
    sheet.trained = {} if text is None or is_none(text) else dict(sheet.trained)
    groups = [one for one in table.game.checks.values() if "@trained" in one.number + one.roll]
    names = [name for group in groups for name in group.names]
    for item in [] if is_none(text) else read_items(text, "'trained'"):
        found = re.fullmatch(_TIMES, read_name(item, "What they are trained in"))
        assert found
        name = _trained_name(found[1], names)
        times = 0 if found[4] else 2 if found[3] else int(found[2] or 1)
        sheet.trained = {key: n for key, n in (sheet.trained | {name: times}).items() if n}
    if len(sheet.trained) > MAX_ITEMS:
        raise TooLarge(f"A sheet is trained in at most {MAX_ITEMS} things. Remove some.")


def _trained_name(typed: str, names: list[str]) -> str:
    """A name that is no check, such as a tool's, is kept unless it looks like a slip."""
    first, _, rest = re.sub(r"saving throws?$|saves$", "save", fold(typed)).partition(" ")
    for form in (typed, f"{first[:3]} {rest}" if rest == "save" else typed):
        if found := alike(form, names):
            return found[0]
    begun = [name for name in names if fold(name).startswith(fold(typed))]
    if close := listed(begun, "or") or near(typed, names, closeness=0.8):
        raise Refusal(f"There is no check {quoted(typed)} to be trained in. Did you mean {close}?")
    return typed


def _set_defence(way: str, table: Table, character: Character, text: str | None) -> None:
    """As in `cold; bludgeoning and slashing from nonmagical attacks`. It replaces the list."""
    kinds: list[str] = []
    for part in [] if text is None or is_none(text) else text.split(";"):
        ordinary = re.search(_ORDINARY, part)
        lead = "nonmagical " + f"non{ordinary[2]} " * bool(ordinary[2]) if ordinary else ""
        items = read_items(part[: ordinary.start()] if ordinary else part, quoted(way), r",| and ")
        names = (fold(read_name(item, "A kind of damage")).removeprefix("and ") for item in items)
        kinds += [lead + name.removesuffix(" damage") for name in names]
    setattr(common(character), way, list(dict.fromkeys(read_items(kinds, quoted(way)))))


def _written(way: str, character: Character) -> str:
    return ", ".join(getattr(common(character), way))


def _write_dying(character: Character) -> str:
    sheet = common(character)
    rolled = counted(sheet.successes, "success", "successes"), counted(sheet.failures, "failure")
    return "dead" if sheet.killed else ", ".join(rolled) * bool(sheet.successes or sheet.failures)


def _set_dying(table: Table, character: Character, text: str | None) -> None:
    sheet, words = common(character), fold(text or "none")
    found = {word: int(count) for count, word in re.findall(_ROLLED, words)}
    if words not in ("none", "dead") and re.sub(_ROLLED, "", words).strip(", "):
        raise Refusal(
            f"Give 'dead', or counts such as '2 successes, 1 failure', not {quoted(text)}."
        )
    if words != "none" and not is_at_zero(table, character):
        raise Refusal(f"{character} has life left. Take it to 0 first.")
    sheet.killed = words == "dead"
    sheet.successes, sheet.failures = found.get("success", 0), found.get("failure", 0)
    table.life_changed(character)


def _set_class(table: Table, character: Character, text: str | None) -> None:
    """`Cleric 3` gives the level too. The core then has the sheet follow the class."""
    sheet, words = common(character), "" if is_none(text) else " ".join((text or "").split())
    if table.game.has_classes and (found := re.fullmatch(_WITH_LEVEL, words)):
        words, level = found[1] or found[4], int(found[2] or found[3])
        sheet.counters[sheet.counter(LEVEL) or LEVEL] = within(level, "The level", 1, 999)
    sheet.calling = words


def _set_wears(table: Table, character: Character, text: str | None) -> None:
    common(character).wears = "" if is_none(text) else " ".join((text or "").split())


def trait_fields() -> list[Field]:
    def field(
        name: str, help: str, get: Getter, set: Setter, at: str = "", suggest: str = ""
    ) -> Field:
        arg = Arg(help, rare=True, longest=200 if suggest else 2000, suggest=suggest)
        param = param_from(name, Annotated[str, arg])
        return Field(param, (CORE, at or name), get, set, players=True)

    about = {
        "resists": "Kinds of damage that they take half of, such as 'cold, nonmagical slashing'.",
        "immune": "Kinds of damage, and tags, that do nothing to them.",
        "vulnerable": "Kinds of damage that they take double of.",
    }
    return [
        field(
            "class",
            "Their class and level, such as 'Cleric 3'.",
            lambda character: common(character).calling,
            _set_class,
            "calling",
            suggest="classes",
        ),
        field(
            "wears",
            "Their armour, such as 'Leather, Shield'.",
            lambda character: common(character).wears,
            _set_wears,
            suggest="armour",
        ),
        field(
            "trained",
            "Their training, such as 'WIS save, Insight x2'.",
            lambda character: write_trained(common(character).trained),
            _set_trained,
        ),
        *(
            field(way, help, partial(_written, way), partial(_set_defence, way))
            for way, help in about.items()
        ),
        Field(
            param_from("dying", Annotated[str, _DYING]), (CORE, "dying"), _write_dying, _set_dying
        ),
    ]
