"""The campaign's state as JSON documents, and the field-by-field changes between two states."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Protocol

import msgspec
from msgspec import UNSET


def as_json(value: object) -> Any:
    """A value as it will read back from the file, so that comparing with that is fair."""
    return msgspec.json.decode(msgspec.json.encode(value))


class Change(msgspec.Struct, frozen=True, omit_defaults=True):
    """One field before and after. `path` starts with the document's key; UNSET means absent."""

    path: tuple[str, ...]
    before: Any = UNSET
    after: Any = UNSET
    added: int = 0
    """If not 0, the change was an addition of this much; otherwise the field was set."""
    keep_zero: bool = True
    """As in `Add`."""

    def overlaps(self, other: "Change") -> bool:
        return all(mine == theirs for mine, theirs in zip(self.path, other.path, strict=False))


class Bounded(msgspec.Struct, frozen=True, omit_defaults=True):
    """An addition that stops at a bound, as it was asked for. Undo works these out again."""

    path: tuple[str, ...]
    amount: int
    least: int
    most: int
    shield: tuple[str, ...] = ()
    """The path of a number that takes a loss first."""
    added: int = 0
    shielded: int = 0
    """What came of it, for the number and for its shield."""


CHARACTER, NAME = "character/", "name/"
IN_PLAY, RETIRED, OFFSTAGE = 1, 2, 3


def standing(key: str, document: Any) -> int:
    """How far from play a character is, so that the store can pass over them. 0 for the rest."""
    if not (key.startswith(CHARACTER) and isinstance(document, dict)):
        return 0
    if inside(document, ("core", "offstage")) is True:
        return OFFSTAGE
    return RETIRED if document.get("retired") else IN_PLAY


class Source(Protocol):
    """Where documents are read from."""

    def get(self, key: str) -> Any:
        """A document, or UNSET."""

    def under(self, prefix: str) -> Iterable[tuple[str, Any]]:
        """The keys and documents whose key starts so."""

    def characters(self, furthest: int) -> Iterable[tuple[str, Any]]:
        """The characters' keys and documents, as far as that `standing`."""

    def having(self, field: str) -> Iterable[tuple[str, Any]]:
        """The same for all who have a `group` or `tags` or are `retired`, and perhaps for others.

        With `odd_name`, it is the names' documents that a keyboard might write another way.
        """


def _kind_having(field: str) -> str:
    return NAME if field == "odd_name" else CHARACTER


class Memory:
    """A source that holds a copy of the state, so that no lock is held while it is read."""

    def __init__(self, documents: Mapping[str, Any]) -> None:
        self._documents = documents

    def get(self, key: str) -> Any:
        return self._documents.get(key, UNSET)

    def under(self, prefix: str) -> Iterable[tuple[str, Any]]:
        return [item for item in self._documents.items() if item[0].startswith(prefix)]

    def characters(self, furthest: int) -> Iterable[tuple[str, Any]]:
        return [item for item in self._documents.items() if 0 < standing(*item) <= furthest]

    def having(self, field: str) -> Iterable[tuple[str, Any]]:
        return self.under(_kind_having(field))


class Documents:
    """Reads through to a source and keeps writes aside. Values are never changed in place."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._original: dict[str, Any] = {}
        self._listed: dict[str, dict[str, Any]] = {}
        self.written: dict[str, Any] = {}

    def original(self, key: str) -> Any:
        if key not in self._original:
            is_absent = key.startswith(tuple(self._listed))  # Or the listing would have had it.
            self._original[key] = UNSET if is_absent else self._source.get(key)
        return self._original[key]

    def get(self, key: str, default: Any = UNSET) -> Any:
        value = self.written[key] if key in self.written else self.original(key)
        return default if value is UNSET else value

    def put(self, key: str, value: Any) -> None:
        self.written[key] = value

    def under(self, prefix: str) -> dict[str, Any]:
        if prefix not in self._listed:
            kind = self._listed.get(prefix.partition("/")[0] + "/")
            known = kind and [item for item in kind.items() if item[0].startswith(prefix)]
            self._listed[prefix] = dict(self._source.under(prefix) if known is None else known)
            self._original.update(self._listed[prefix])
        found = dict(self._listed[prefix])
        found.update(item for item in self.written.items() if item[0].startswith(prefix))
        return {key: value for key, value in found.items() if value is not UNSET}

    def characters(self, furthest: int) -> list[str]:
        """The keys of those who were stored as far as that `standing`, or have been written."""
        if (listing := f"standing {furthest}") not in self._listed:
            self._listed[listing] = dict(self._source.characters(furthest))
            self._original.update(self._listed[listing])
        written = (key for key in self.written if key.startswith(CHARACTER))
        return [key for key in {*self._listed[listing], *written} if self.get(key) is not UNSET]

    def having(self, field: str) -> list[str]:
        """The keys of those that the source gives, and of any of their kind that were written."""
        if (listing := f"having {field}") not in self._listed:
            self._listed[listing] = dict(self._source.having(field))
            self._original = self._listed[listing] | self._original
        stored = self._listed[listing]
        written = (key for key in self.written if key.startswith(_kind_having(field)))
        return [key for key in {*stored, *written} if self.get(key) is not UNSET]

    def changes_since(self, mark: Mapping[str, Any]) -> list[Change]:
        """What differs from `mark`, an earlier copy of `written`."""
        return [
            change
            for key, value in self.written.items()
            if key not in mark or mark[key] is not value
            for change in _differences((key,), mark.get(key, self.original(key)), value)
        ]

    def value_at(self, path: tuple[str, ...]) -> Any:
        return inside(self.get(path[0]), path[1:])

    def put_at(self, path: tuple[str, ...], value: Any) -> None:
        self.put(path[0], _replaced(self.get(path[0]), path[1:], value))

    def apply(self, change: Change) -> None:
        self.put_at(change.path, change.after)


def inside(value: Any, path: tuple[str, ...]) -> Any:
    """What lies down a path of keys, or UNSET."""
    for step in path:
        value = value.get(step, UNSET) if isinstance(value, dict) else UNSET
    return value


def _replaced(document: Any, path: tuple[str, ...], value: Any) -> Any:
    if not path:
        return value
    copy = dict(document) if isinstance(document, dict) else {}
    copy[path[0]] = _replaced(copy.get(path[0], UNSET), path[1:], value)
    if copy[path[0]] is UNSET:
        del copy[path[0]]
    return copy


def _differences(path: tuple[str, ...], before: Any, after: Any) -> Iterator[Change]:
    if not (isinstance(before, dict) and isinstance(after, dict)):
        if before != after:
            yield Change(path, before, after)
    # The order of names matters on a sheet, and only a change at the end leaves it plain.
    elif all(old == new for old, new in zip(before, after, strict=False)):
        for key in before | after:
            old, new = before.get(key, UNSET), after.get(key, UNSET)
            # Two objects can be equal and yet have their names in another order.
            if old != new or (isinstance(old, dict) and repr(old) != repr(new)):
                yield from _differences((*path, key), old, new)
    else:
        yield Change(path, before, after)


RULE_FILE = "rule-file/"
"""The documents that hold their texts, by the rule's name."""
GAME_FILE = f"{RULE_FILE}game/"
"""The same for games that do not ship, by the game's name."""
FILE_ROLL = "rule file"
"""The `kind` of their rolls."""
MAX_RULE_FILES = 30
