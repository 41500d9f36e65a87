"""From the tables `making`, `classes`, `armour` and `moves` of a game's file to its `Book`."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from msgspec import inspect as types
from msgspec.structs import asdict, replace

from boxcars.kit.parts.rule_parts import RuleParts
from boxcars.kit.play.host import BASIC, HostGame
from boxcars.rulefiles.book import (
    MAX_CLASSES,
    MAX_LEVEL,
    MAX_MOVES,
    Book,
    ByLevel,
    Calling,
    Making,
    Recipe,
)
from boxcars.rulefiles.game_parsing import struct_of, texts_by_name
from boxcars.rulefiles.keys import TableKeys
from boxcars.rulefiles.parsing import game_keys
from boxcars.rulefiles.parts import FileRule
from boxcars.rulefiles.source import FileText, Path, has_control, plain_key
from boxcars.rulefiles.structure import GAME_KEYS, MAX_ITEMS
from boxcars.text import fold, quoted, same

EACH = "each"
"""The line of a list that gives what all its moves share."""
_BY_LEVEL = ("counters", "refills", "numbers")
_LONGEST_NAME = 40
_type_of = lru_cache(types.type_info)


def book_of(rules: Iterable[RuleParts]) -> Book:
    """That of the game among a campaign's rules."""
    rule = next((one for one in rules if one.game), None)
    if isinstance(rule, FileRule) and rule.game and rule.game.book:
        return _stored(rule.text, _abilities(rule.game))
    return Book(making=Making(abilities=[*_abilities(rule.game if rule and rule.game else BASIC)]))


@lru_cache(maxsize=8)
def _stored(text: str, abilities: tuple[str, ...]) -> Book:
    return _read(FileText(text), abilities)


def read_book(source: FileText, game: HostGame) -> Book:
    return _read(source, _abilities(game))


def _abilities(game: HostGame) -> tuple[str, ...]:
    named = (ability for group in game.checks.values() for ability in group.names.values())
    return tuple(dict.fromkeys(filter(None, named)))


def _read(source: FileText, abilities: tuple[str, ...]) -> Book:
    top = TableKeys(source, (), game_keys(source), GAME_KEYS)
    making = _struct(_keys(source, ("making",), top.values.get("making", {}), Making), Making)
    classes: dict[str, Calling] = {}
    for name, table in _named(source, ("classes",), top.values.get("classes", {}), MAX_CLASSES):
        classes[name] = _calling(_keys(source, ("classes", name), table, Calling), classes)
    lists = {
        name: _list(source, ("moves", name), table)
        for name, table in _named(source, ("moves",), top.values.get("moves", {}), MAX_CLASSES)
    }
    seen: set[str] = set()
    for path in (("moves", title, name) for title, some in lists.items() for name in some):
        if fold(path[-1]) in seen:
            raise source.fault(path, f"Two lists have {path[-1]}. Keep one, or rename it.")
        if len(seen := seen | {fold(path[-1])}) > MAX_MOVES:
            raise source.fault(path, f"A game has at most {MAX_MOVES} moves. Cut some.")
    return Book(
        making=replace(making, abilities=making.abilities or [*abilities]),
        classes={name: one for name, one in classes.items() if one.hit_die},
        armour=texts_by_name(top, "armour") if "armour" in top.values else {},
        lists=lists,
    )


def _keys(source: FileText, path: Path, table: object, kind: Any) -> TableKeys:
    known = (one for one in kind.__struct_fields__ if one != "name")
    keys = TableKeys(source, path, table, known)
    for key, value in keys.values.items():
        if isinstance(value, list):
            keys.values[key] = [str(one) if type(one) is int else one for one in value]
    return keys


def _struct(keys: TableKeys, kind: type, **given: Any) -> Any:
    return struct_of(keys, _type_of(kind), given)


def _named(source: FileText, path: Path, table: object, most: int) -> Iterator[tuple[str, Any]]:
    """A table whose keys are names for people to read."""
    if not isinstance(table, dict):
        raise source.fault(path, f"Give {path[-1]} a heading or {{ }}, with a name for each item.")
    if len(table) > most:
        raise source.fault(path, f"{path[-1]} has at most {most} names. Cut some.")
    seen: set[str] = set()
    for typed, value in table.items():
        name = " ".join(typed.split())
        if not 0 < len(name) <= _LONGEST_NAME or has_control(name) or set(name) & set("{},;=@"):
            problem = f"Use up to {_LONGEST_NAME} letters, digits and spaces."
            raise source.fault((*path, typed), f"{quoted(typed)} cannot be a name. {problem}")
        if fold(name) in seen:
            raise source.fault((*path, typed), f"There are two called {name}. Rename one.")
        seen.add(fold(name))
        yield name, value


def _by_level(keys: TableKeys, key: str) -> Iterator[tuple[str, ByLevel]]:
    source, path = keys.source, (*keys.path, key)
    for name, value in _named(source, path, keys.values.get(key, {}), MAX_ITEMS):
        steps = value if isinstance(value, dict) else {"1": value}
        if not all(one.isdecimal() and len(one) < 4 and 0 < int(one) <= MAX_LEVEL for one in steps):
            example = "{ 1 = 2, 5 = 3 }"
            problem = f"Give {name} one value, or one from each level up to {MAX_LEVEL}: {example}."
            raise source.fault((*path, name), problem, name)
        yield name, {int(level): keys.formula(key, one) for level, one in steps.items()}


def _calling(keys: TableKeys, earlier: dict[str, Calling]) -> Calling:
    like = same(keys.line("like"), earlier)
    if "like" in keys.values and not like:
        problem = f"No class above this one is called {quoted(keys.line('like'))}. Put it first."
        raise keys.fault("like", problem)
    base = earlier[like] if like else Calling()
    given = {key: one for key, one in asdict(base).items() if key not in keys.values}
    given |= {key: getattr(base, key) | dict(_by_level(keys, key)) for key in _BY_LEVEL}
    calling: Calling = _struct(keys, Calling, **given | {"name": keys.path[-1]})
    return calling


def _list(source: FileText, path: Path, table: object) -> dict[str, Recipe]:
    lines = dict(_named(source, path, table, MAX_MOVES))
    shared = next((name for name in lines if plain_key(name) == EACH), None)
    each = _recipe(source, (*path, shared), lines.pop(shared), Recipe()) if shared else Recipe()
    return {name: _recipe(source, (*path, name), one, each) for name, one in lines.items()}


def _recipe(source: FileText, path: Path, line: object, base: Recipe) -> Recipe:
    """A text alone is its damage. Its `classes` and its `also` are added to those of `base`."""
    keys = _keys(source, path, {"damage": line} if isinstance(line, str) else line, Recipe)
    kept = {key: one for key, one in asdict(base).items() if key not in keys.values}
    recipe: Recipe = _struct(keys, Recipe, **kept | {"also": {}})
    ways = dict(_named(source, (*path, "also"), keys.values.get("also", {}), MAX_ITEMS))
    if ways and "also" in path[3:]:
        raise keys.fault("also", "One also cannot hold another. Put them side by side.")
    plain = replace(recipe, classes=[], level=1)
    return replace(
        recipe,
        classes=list(dict.fromkeys([*base.classes, *recipe.classes])),
        also={
            word: _recipe(source, (*path, "also", word), one, plain) for word, one in ways.items()
        }
        | {word: one for word, one in base.also.items() if word not in ways},
    )
