"""From a rule file's text to its structure. Each key and value is checked, but no script."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from boxcars.kit.parts.rule_parts import RULE_NAME
from boxcars.notation.limits import MAX_SCRIPT_CHARACTERS
from boxcars.rulefiles.keys import WANTED, TableKeys
from boxcars.rulefiles.source import FileText, plain_key
from boxcars.rulefiles.structure import (
    DYING,
    GAME_KEYS,
    MAX_ITEMS,
    MOMENTS,
    VERBS,
    Changes,
    FileAction,
    FileSetting,
    Need,
    Priced,
    RuleFile,
    SheetNumber,
)
from boxcars.text import listed
from boxcars.text.values import MAX_NAME

_LONGEST_MANUAL = 10_000


def read_file(text: str, file: str = "") -> RuleFile:
    """A file's structure, though its scripts may be at fault. `file` names it in a fault."""
    return structure_of(FileText(text, file))


def structure_of(source: FileText) -> RuleFile:
    top = TableKeys(source, (), source.tables, (*RuleFile.__struct_fields__, *GAME_KEYS))
    name = top.line("name").lower()
    if not re.fullmatch(RULE_NAME, name):
        raise top.fault(
            "name",
            'A rule needs a name of one word, which is its command, as in name = "move". '
            "Use up to 24 plain letters and digits.",
        )
    sheet = {key: _number(keys) for key, keys in top.named("sheet", SheetNumber.__struct_fields__)}
    settings = top.named("settings", FileSetting.__struct_fields__)
    actions = top.named("action", FileAction.__struct_fields__)
    moments: dict[str, Any] = {
        key: _changes(
            TableKeys(source, (key,), top.values.get(key, {}), Changes.__struct_fields__), sheet
        )
        for key in MOMENTS
    }
    return RuleFile(
        name=name,
        title=top.line("title", 100) or name.capitalize(),
        credit=top.line("credit"),
        manual=top.text("manual", _LONGEST_MANUAL),
        sheet=sheet,
        settings={key: _setting(keys) for key, keys in settings},
        action={key.replace("_", "-"): _action(keys, sheet) for key, keys in actions},
        dead=top.formula("dead", top.values["dead"]) if "dead" in top.values else "",
        **moments,
    )


def game_keys(source: FileText) -> dict[str, Any]:
    """Those of a file's keys that any rule file does not have, as they were typed."""
    return {key: one for key, one in source.tables.items() if plain_key(key) in GAME_KEYS}


def is_game(source: FileText) -> bool:
    """A rule may have `[dying]` too."""
    return any(plain_key(key) != DYING for key in game_keys(source))


def _number(keys: TableKeys) -> SheetNumber:
    least, most = keys.bounds(default := keys.number("default"))
    gm = bool(keys.get("gm", bool))
    return SheetNumber(help=keys.line("help"), least=least, most=most, default=default, gm=gm)


def _setting(keys: TableKeys) -> FileSetting:
    default, help = keys.values.get("default"), keys.line("help")
    if not isinstance(default, int | str):
        raise keys.fault("default", "Give it a default: a whole number, true, false or a text.")
    for key, kind in (("least", int), ("most", int), ("choices", str)):
        if key in keys.values and type(default) is not kind:
            raise keys.fault(key, f"{key} needs a default that is {WANTED[kind]}. Change one.")
    if isinstance(default, bool):
        return FileSetting(help=help, default=default)
    if isinstance(default, int):
        least, most = keys.bounds(keys.number("default"))
        return FileSetting(help=help, default=default, least=least, most=most)
    choices = keys.get("choices", list) or []
    if len(choices) > MAX_ITEMS or not all(type(one) is str and one.strip() for one in choices):
        raise keys.fault("choices", f"Give choices up to {MAX_ITEMS} texts, each in quotes.")
    choices = [" ".join(keys.checked("choices", one, MAX_NAME).split()) for one in choices]
    if (default := keys.line("default", MAX_NAME)) not in (choices or [default]):
        raise keys.fault("default", f"Make the default one of {listed(choices, 'or')}.")
    return FileSetting(help=help, default=default, choices=choices)


def _changes(keys: TableKeys, fields: Iterable[str]) -> Changes:
    return Changes(**{verb: keys.formulas(verb, fields) for verb in Changes.__struct_fields__})


def _priced(keys: TableKeys, fields: Iterable[str]) -> dict[str, Any]:
    changes = {verb: keys.formulas(verb, fields) for verb in ("pay", *VERBS)}
    return {"needs": list(_needs(keys)), **changes}


def _action(keys: TableKeys, fields: Iterable[str]) -> FileAction:
    choices = keys.named("choice", Priced.__struct_fields__)
    return FileAction(
        label=keys.line("label", MAX_NAME),
        words=_words(keys),
        help=keys.text("help").strip(),
        gm=bool(keys.get("gm", bool)),
        target=bool(keys.get("target", bool)),
        luck=keys.get("luck", bool) is not False,
        roll=keys.text("roll", MAX_SCRIPT_CHARACTERS),
        say=keys.line("say"),
        choice={name: Priced(**_priced(one, fields)) for name, one in choices},
        **_priced(keys, fields),
    )


def _words(keys: TableKeys) -> dict[str, str]:
    given = keys.values.get("words", {})
    if not isinstance(given, dict) or not all(type(one) is str for one in given.values()):
        raise keys.fault("words", 'Give each name its words, as in words = { n = "dice pool" }.')
    return {
        " ".join(name.lower().split()): " ".join(keys.checked("words", one, MAX_NAME).split())
        for name, one in given.items()
    }


def _needs(keys: TableKeys) -> Iterator[Need]:
    given = keys.values.get("needs", [])
    needs = given if isinstance(given, list) else [given]
    if len(needs) > MAX_ITEMS:
        raise keys.fault("needs", f"An action has at most {MAX_ITEMS} needs. Join some with and.")
    shape = 'Write each need as { test = "@luck > 0", or_else = "You have no luck left." }.'
    for one in needs:
        if not isinstance(one, dict):
            raise keys.fault("needs", shape)
        need = TableKeys(keys.source, (*keys.path, "needs"), one, Need.__struct_fields__)
        if "test" not in need.values or not need.line("or_else"):
            raise keys.fault("needs", shape)
        yield Need(need.formula("test", need.values["test"]), need.line("or_else"))
