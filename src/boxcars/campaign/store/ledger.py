"""The ledger's tables: an append-only log, the current state, and the index between them."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import UNSET

from boxcars.campaign.store.database import Database
from boxcars.campaign.store.entry import Entry, entry_key, rerolled_keys
from boxcars.campaign.store.schema import HAVING, HAVING_INDEXES
from boxcars.kit.play.cast import CHARACTER
from boxcars.kit.state.documents import IN_PLAY, RULE_FILE, standing

_decode_entry = msgspec.json.Decoder(Entry).decode
_LAST_CHARACTER = "\U0010ffff"
_ALWAYS_READ = ("campaign", "follow-up/", RULE_FILE, "settings/", "turns")
MAX_ENTRY = 2**62


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _document(row: tuple[str, object]) -> tuple[str, Any]:
    return row[0], msgspec.json.decode(str(row[1]))


class RequestKey(NamedTuple):
    """What makes a request that is sent twice happen once."""

    name: str
    digest: str
    """Of the request, so that another one with the same key is noticed."""


class DocumentTable:
    """JSON documents by key, in one table."""

    def __init__(self, database: Database, table: Literal["state", "local"]) -> None:
        self._database = database
        self._table = table

    def get(self, key: str, default: Any = UNSET) -> Any:
        query = f"SELECT key, value FROM {self._table} WHERE key = ?"
        found = self._database.read(query, (key,), _document)
        return found[0][1] if found else default

    def under(self, prefix: str) -> list[tuple[str, Any]]:
        query = f"SELECT key, value FROM {self._table} WHERE key >= ? AND key < ? ORDER BY key"
        return self._database.read(query, (prefix, prefix + _LAST_CHARACTER), _document)

    def put(self, key: str, value: Any) -> None:
        with self._database.transaction(write=True):
            query = f"INSERT OR REPLACE INTO {self._table} VALUES (?, ?)"
            self._database.sql.execute(query, (key, _json(value)))

    def delete(self, key: str) -> None:
        with self._database.transaction(write=True):
            self._database.sql.execute(f"DELETE FROM {self._table} WHERE key = ?", (key,))


class State(DocumentTable):
    """The documents as they now stand. A bestiary offstage costs nothing until it is asked for."""

    def __init__(self, database: Database) -> None:
        super().__init__(database, "state")

    def characters(self, furthest: int) -> list[tuple[str, Any]]:
        with self._database.transaction():
            query = "SELECT key, value FROM state WHERE standing BETWEEN 1 AND ?"
            rows = self._database.sql.execute(query, (furthest,))
            return [(key, msgspec.json.decode(str(value))) for key, value in rows]

    def any_with(self, wanted: int) -> bool:
        """Whether any character has that `standing`. No sheet is read."""
        with self._database.transaction():
            query = "SELECT 1 FROM state WHERE standing = ? LIMIT 1"
            return self._database.sql.execute(query, (wanted,)).fetchone() is not None

    def having(self, field: str) -> list[tuple[str, Any]]:
        query = f"SELECT key, value FROM state WHERE {HAVING[field]}"
        return self._database.read(query, (), _document)

    def names(self, wanted: int) -> dict[str, str]:
        """The folded name of each character with that `standing`, by id. No sheet is read."""
        query = (
            "SELECT trim(value, '\"') AS id, substr(key, 6) FROM state WHERE key GLOB 'name/*' "
            "AND id IN (SELECT substr(key, 11) FROM state WHERE standing = ?)"
        )
        return dict(self._database.read(query, (wanted,), tuple))

    def put(self, key: str, value: Any) -> None:
        with self._database.transaction(write=True):
            row = key, _json(value), standing(key, value)
            self._database.sql.execute("INSERT OR REPLACE INTO state VALUES (?, ?, ?)", row)


class Snapshot:
    """What is in play, read at one moment, so that a slow question holds no lock."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._in_play = state.characters(IN_PLAY)
        self._read = dict(self._in_play)
        for prefix in _ALWAYS_READ:
            self._read.update(state.under(prefix))

    def get(self, key: str) -> Any:
        if key in self._read or key.startswith(_ALWAYS_READ):
            return self._read.get(key, UNSET)
        return self._state.get(key)

    def under(self, prefix: str) -> list[tuple[str, Any]]:
        if prefix.startswith(_ALWAYS_READ):
            return [item for item in self._read.items() if item[0].startswith(prefix)]
        return self._state.under(prefix)

    def characters(self, furthest: int) -> list[tuple[str, Any]]:
        return self._in_play if furthest == IN_PLAY else self._state.characters(furthest)

    def having(self, field: str) -> list[tuple[str, Any]]:
        return self._state.having(field)


class Ledger:
    """The log and the state. What gives entries one by one is used inside a transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.state = State(database)

    @property
    def _sql(self) -> sqlite3.Connection:
        return self._database.sql

    def at_one_moment(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    def latest(self) -> int:
        query = "SELECT coalesce(max(number), 0) FROM entries"
        return self._database.read(query, (), lambda row: int(row[0]))[0]

    def append(
        self, entry: Entry, documents: Mapping[str, Any], key: RequestKey | None = None
    ) -> None:
        """Store an entry, with the documents as it left them."""
        for index in HAVING_INDEXES:
            self._sql.execute(index)
        changed = {change.path[0] for change in entry.changes}
        name, digest = key or (None, None)
        stands = entry.number > 1 and entry.undoes is None
        self._sql.execute(
            "INSERT INTO entries VALUES (?, ?, ?, NULL, ?, ?, ?)",
            (entry.number, entry.session, stands, name, _json(entry), digest),
        )
        touched = changed | {CHARACTER + id for id in entry.characters}
        touched |= rerolled_keys(entry)
        self._sql.executemany(
            "INSERT INTO touched VALUES (?, ?)", [(one, entry.number) for one in touched]
        )
        for one in changed:
            if documents[one] is UNSET:
                self.state.delete(one)
            else:
                self.state.put(one, documents[one])
        if entry.undoes is not None:
            self._sql.execute(
                "UPDATE entries SET stands = 0, undone_by = ? WHERE number = ?",
                (entry.number, entry.undoes),
            )
        if entry.redoes is not None:
            query = "UPDATE entries SET stands = 1, undone_by = NULL WHERE number = ?"
            self._sql.execute(query, (entry.redoes,))

    def _select(self, clauses: str, *values: object) -> Iterator[Entry]:
        rows = self._database.rows(f"SELECT body, undone_by FROM {clauses}", values)
        for body, undone_by in rows:
            entry = _decode_entry(str(body))
            entry.undone_by = undone_by
            yield entry

    def entry(self, number: int) -> Entry | None:
        with self.at_one_moment():
            return next(self._select("entries WHERE number = ?", number), None)

    def reroll_of(self, number: int) -> Entry | None:
        """The standing reroll of an entry, or of the roll that it followed from."""
        with self.at_one_moment():
            return next(self.standing_after(number, entry_key(number)), None)

    def latest_standing(self, before: int = MAX_ENTRY) -> Entry | None:
        """Of the entries that can be undone."""
        with self.at_one_moment():
            clauses = "entries INDEXED BY entries_standing WHERE stands AND number < ?"
            return next(self._select(f"{clauses} ORDER BY number DESC LIMIT 1", before), None)

    def with_key(self, name: str) -> tuple[Entry, str | None] | None:
        """The entry that was made with a request key, and its request's digest."""
        with self.at_one_moment():
            query = "SELECT number, request_digest FROM entries WHERE request_key = ?"
            row = self._sql.execute(query, (name,)).fetchone()
            entry = self.entry(row[0]) if row else None
            return (entry, row[1]) if entry else None

    def keyed(self, start: str, after: int) -> set[int]:
        """The numbers of the later entries whose request keys start so."""
        with self.at_one_moment():
            query = "SELECT number FROM entries WHERE number > ? AND instr(request_key, ?) = 1"
            return {int(number) for (number,) in self._sql.execute(query, (after, start))}

    def standing_after(self, number: int, key: str) -> Iterator[Entry]:
        """The later entries that still stand and involve a document, newest first."""
        return self._select(
            "touched CROSS JOIN entries ON number = entry "
            "WHERE key = ? AND entry > ? AND stands ORDER BY entry DESC",
            key,
            number,
        )

    def after(self, number: int) -> Iterator[Entry]:
        """Oldest first."""
        return self._select("entries WHERE number > ? ORDER BY number", number)

    def through(self, last: int) -> Iterator[Entry]:
        """Oldest first. This takes short transactions of its own, so that play goes on."""
        reached = 0
        while True:
            with self._database.transaction():
                clauses = "entries WHERE number > ? AND number <= ? ORDER BY number LIMIT 500"
                batch = list(self._select(clauses, reached, last))
            if not batch:
                return
            reached = batch[-1].number
            yield from batch

    def before(self, number: int, character: str | None, session: int | None) -> Iterator[Entry]:
        """Newest first, of one character or one session if given."""
        values: list[object] = [number]
        if character is None:
            clauses, order = "entries WHERE number < ?", "number"
        else:
            clauses = "touched CROSS JOIN entries ON number = entry WHERE entry < ? AND key = ?"
            order = "entry"
            values.append(CHARACTER + character)
        if session is not None:
            clauses += " AND session = ?"
            values.append(session)
        return self._select(f"{clauses} ORDER BY {order} DESC", *values)
