"""From a rule file's structure back to text. An earlier text keeps its layout and its comments."""

import re
import tomllib
from contextlib import suppress
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import Table

from boxcars.rulefiles.source import plain_key
from boxcars.rulefiles.structure import GAME_KEYS, MOMENTS, RuleFile

_ORDER = (
    *("label", "help", "gm", "target", "luck", "roll", "needs"),
    *("pay", "gain", "lose", "set", "say", "words"),
)
_HEADINGS = {"sheet": 2, "settings": 2, "action": 2, "choice": 2} | dict.fromkeys(MOMENTS, 1)
"""How many levels of tables, from each of these keys down, stand under headings."""


def write_file(file: RuleFile, earlier: str = "") -> str:
    """Text that `read_file` reads back as the same structure. A game's keys stay as they were."""
    document = tomlkit.parse(earlier)
    game = {key: one for key, one in document.unwrap().items() if plain_key(key) in GAME_KEYS}
    wanted = {key: one for key, one in msgspec.to_builtins(file).items() if one != {}}
    _update(document, wanted | game, 1)
    text = tomlkit.dumps(document).strip() + "\n"
    # Dotted keys at the top can leave a heading where it captures the keys below it.
    with suppress(tomllib.TOMLDecodeError):
        if earlier == tomlkit.dumps(game) or tomllib.loads(text) == document.unwrap():
            return text
    return write_file(file, tomlkit.dumps(game))


def _update(table: Any, wanted: dict[str, Any], levels: int) -> None:
    """`levels` is 2 in a table of named tables, and 1 in one of keys."""
    spelled = {plain_key(key): key for key in table}
    for key in spelled.keys() - map(plain_key, wanted):
        del table[spelled[key]]
    order = _ORDER if levels == 1 and "name" not in wanted else ()
    for key in sorted(wanted, key=lambda one: order.index(one) if one in order else len(order)):
        value, inner = wanted[key], levels - 1 or _HEADINGS.get(key, 0)
        key = spelled.pop(plain_key(key), key)
        if inner:
            # Names that are renamed or moved must come in their new order.
            had = table.get(key)
            if not isinstance(had, Table) or (inner > 1 and not _in_order(had, value)):
                table[key] = tomlkit.table(is_super_table=inner > 1)
                kept = {plain_key(name): one for name, one in (had or {}).items()}
                for name in value if inner > 1 else ():
                    old = kept.pop(plain_key(name), None)
                    table[key][name] = old if isinstance(old, Table) else tomlkit.table()
            _update(table[key], value, inner)
        elif key not in table or repr(table.unwrap()[key]) != repr(value):
            table[key] = _item(value)


def _in_order(table: Table, wanted: dict[str, Any]) -> bool:
    return [*map(plain_key, table)] == [*map(plain_key, wanted)][: len(table)]


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(one) for key, one in value.items()})
        return table
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_item, value))
        return items.multiline(len(value) > 1 and isinstance(value[0], dict))
    if not isinstance(value, str):
        return value
    value = re.sub("[\x85\u2028\u2029]", "\n", value)
    if "\n" in value and not re.search("'''|[\0-\b\v-\x1f\x7f]", value):
        return tomlkit.value(f"'''\n{value}'''")
    return tomlkit.string(value, literal='"' in value and "'" not in value and value.isprintable())
