"""Bringing a file of an older format up to date. The caller holds one write transaction."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from boxcars.campaign.store import format1
from boxcars.campaign.store.entry import Entry, rerolled_keys
from boxcars.campaign.store.schema import FORMAT, HAVING_INDEXES, STANDING_INDEX, STATE_TABLE
from boxcars.kit.play.table import FOLLOW_UP
from boxcars.kit.state.documents import CHARACTER, Change, standing


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _entries(sql: sqlite3.Connection) -> Iterator[Entry]:
    reached, query = (
        0,
        "SELECT number, body FROM entries WHERE number > ? ORDER BY number LIMIT 500",
    )
    while batch := sql.execute(query, (reached,)).fetchall():
        reached = batch[-1][0]
        for _, body in batch:
            # One that is damaged stays as it is, and the rest of the campaign still opens.
            with suppress(msgspec.DecodeError):
                yield msgspec.json.decode(str(body), type=Entry)


def _from_1(sql: sqlite3.Connection) -> None:
    rows = sql.execute("SELECT key, value FROM desk").fetchall()
    desk = {key: msgspec.json.decode(str(value)) for key, value in rows}
    saved, follow_ups = format1.saved_rolls(desk), format1.FollowUpMender()
    for entry in _entries(sql):
        if entry.number == 1:
            # As part of the campaign's beginning, so that no entry changes its number.
            entry.changes += [Change((key,), after=roll) for key, roll in saved.items()]
        if follow_ups.upgrade(entry) or entry.number == 1:
            sql.execute(
                "UPDATE entries SET body = ? WHERE number = ?", (_json(entry), entry.number)
            )
        touched = [(key, entry.number) for key in rerolled_keys(entry)]
        sql.executemany("INSERT OR IGNORE INTO touched VALUES (?, ?)", touched)
    sql.execute("DELETE FROM state WHERE key LIKE ?", (f"{FOLLOW_UP}%",))
    state = [(key, _json(value)) for key, value in (follow_ups.open | saved).items()]
    sql.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", state)

    sql.execute("ALTER TABLE state ADD COLUMN standing INTEGER NOT NULL DEFAULT 0")
    sheets = sql.execute("SELECT key, value FROM state WHERE key LIKE ?", (f"{CHARACTER}%",))
    standings = [(standing(key, msgspec.json.decode(str(value))), key) for key, value in sheets]
    sql.executemany("UPDATE state SET standing = ? WHERE key = ?", standings)
    sql.execute("ALTER TABLE entries ADD COLUMN request_digest TEXT")
    sql.execute("ALTER TABLE desk RENAME TO local")
    sql.execute("DELETE FROM local")
    local = format1.local_documents(desk, os.urandom(6).hex())
    sql.executemany("INSERT INTO local VALUES (?, ?)", [(k, _json(v)) for k, v in local.items()])


def _from_2(sql: sqlite3.Connection) -> None:
    """Documents and entries stay as they are. A campaign that names no game plays the default."""
    sql.execute("ALTER TABLE state RENAME TO earlier")
    sql.execute(STATE_TABLE)
    sql.execute("INSERT INTO state SELECT key, value, standing FROM earlier")
    sql.execute("DROP TABLE earlier")
    for index in (STANDING_INDEX, *HAVING_INDEXES):
        sql.execute(index)


_STEPS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _from_1, 2: _from_2}


def migrate(sql: sqlite3.Connection, version: int) -> None:
    for step in range(version, FORMAT):
        _STEPS[step](sql)
    sql.execute(f"PRAGMA user_version = {FORMAT}")
