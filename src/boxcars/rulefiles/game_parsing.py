"""From the keys that only a game's file has to its `HostGame`, whose types say how each is read."""

from typing import Any

from msgspec import inspect as types

from boxcars.kit.play.host import Dying, HostGame
from boxcars.rulefiles import library
from boxcars.rulefiles.keys import TableKeys
from boxcars.rulefiles.parsing import game_keys
from boxcars.rulefiles.source import FileText, plain_key
from boxcars.rulefiles.structure import (
    BOOK_KEYS,
    DYING,
    GAME_KEYS,
    MAX_ENTRIES,
    MAX_FORMULA,
    MAX_ITEMS,
)
from boxcars.text import fold, listed, quoted
from boxcars.text.values import MAX_NAME


def game_of(source: FileText, name: str) -> HostGame:
    keys = TableKeys(source, (), game_keys(source), GAME_KEYS)
    given: dict[str, Any] = {
        "name": name,
        "book": [key for key in BOOK_KEYS if keys.values.get(key)],
    }
    if isinstance(keys.values.get(DYING), str):
        given[DYING] = _borrowed(keys)
    game: HostGame = struct_of(keys, types.type_info(HostGame), given)
    return game


def _borrowed(keys: TableKeys) -> Dying:
    name = fold(keys.line(DYING))
    if name in library.names() and (dying := game_of(FileText(library.text(name)), name).dying):
        return dying
    lenders = [one for one in library.names() if f"[{DYING}]" in library.text(one)]
    raise keys.fault(
        DYING,
        f"The library has no rule {quoted(name)} for the dying. Name {listed(lenders, 'or')}, "
        f"or write your own under the heading [{DYING}].",
    )


def struct_of(keys: TableKeys, kind: Any, given: dict[str, Any]) -> Any:
    for field in kind.fields:
        if field.name in keys.values and field.name not in given:
            given[field.name] = _value(keys, field.name, field.type)
        if field.required and given.get(field.name, "") == "":
            raise keys.fault(field.name, f"[{'.'.join(keys.path)}] needs {field.name}. Add it.")
    return kind.cls(**given)


def _value(keys: TableKeys, key: str, kind: types.Type) -> Any:
    value = keys.values[key]
    match kind:
        case types.UnionType():
            return _value(keys, key, kind.types[0])
        case types.StructType():
            inner = TableKeys(keys.source, (*keys.path, key), value, kind.cls.__struct_fields__)
            return struct_of(inner, kind, {})
        case types.DictType(value_type=types.StructType() as each):
            named = keys.named(key, each.cls.__struct_fields__)
            return {name: struct_of(one, each, {}) for name, one in named}
        case types.DictType():
            return texts_by_name(keys, key)
        case types.ListType():
            return _words(keys, key, MAX_ITEMS)
        case types.LiteralType():
            if (word := plain_key(str(value))) not in kind.values:
                choices = listed((f'"{one}"' for one in kind.values), "or")
                raise keys.fault(key, f"Make {key} {choices}.")
            return word
        case types.BoolType():
            return keys.get(key, bool)
        case types.IntType() | types.FloatType():
            return _number(keys, key, kind)
    return str(value) if type(value) is int else keys.line(key, MAX_FORMULA)


def _number(keys: TableKeys, key: str, kind: types.IntType | types.FloatType) -> float:
    number: Any = keys.values[key] if isinstance(kind, types.FloatType) else keys.number(key)
    if type(number) not in (int, float):
        raise keys.fault(key, f"Give {key} a number such as 0.5, with no quotes.")
    for bound, fits, words in (
        (kind.ge, float.__ge__, "at least"),
        (kind.gt, float.__gt__, "more than"),
        (kind.le, float.__le__, "at most"),
    ):
        if bound is not None and not fits(float(number), bound):
            raise keys.fault(key, f"Make {key} {words} {bound:,}.")
    return number  # type: ignore[no-any-return]


def _words(keys: TableKeys, key: str, most: int) -> list[str]:
    """A list of texts, or one text with commas."""
    given = keys.values[key]
    words = given.split(",") if isinstance(given, str) else given
    if not isinstance(words, list) or not all(type(one) is str for one in words):
        raise keys.fault(key, f'Give {key} a list of names, as in ["one", "another"].')
    if len(words) > most:
        raise keys.fault(key, f"{key} has at most {most} names. Cut some.")
    return [" ".join(keys.checked(key, one, MAX_NAME).split()) for one in words if one.strip()]


def texts_by_name(keys: TableKeys, key: str) -> dict[str, str]:
    """A table whose keys are the author's own. In a group of checks, a list of them will do."""
    table = keys.values[key]
    if isinstance(table, dict):
        pairs = list(table.items())
    elif keys.path:
        pairs = [(name, "") for name in _words(keys, key, MAX_ENTRIES)]
    else:
        raise keys.fault(key, f"Write this as a heading, [{key}], with a line for each.")
    if len(pairs) > MAX_ENTRIES:
        raise keys.fault(key, f"{key} has at most {MAX_ENTRIES} names. Cut some.")
    found: dict[str, tuple[str, str]] = {}
    for typed, text in pairs:
        name, path = " ".join(typed.lstrip("@").split()), (*keys.path, key, typed)
        if isinstance(text, list) and all(type(one) is str for one in text):
            text = ", ".join(text)
        if not name or any(sign in name for sign in "{},.@"):
            problem = f"{quoted(typed)} cannot be a name. Use letters, digits and spaces."
            raise keys.source.fault(path, problem)
        if fold(name) in found:
            raise keys.source.fault(path, f"{key} has {name} twice. Keep one.")
        if type(text) not in (str, int):
            raise keys.source.fault(path, f"Give {name} a text in quotes.")
        name, text = keys.checked(key, name, MAX_NAME), keys.checked(key, str(text), MAX_FORMULA)
        found[fold(name)] = name, " ".join(text.split())
    return dict(found.values())
