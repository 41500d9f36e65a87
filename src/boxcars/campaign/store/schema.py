"""The tables of a campaign's file, in the current format."""

import os
import sqlite3

APPLICATION_ID = int.from_bytes(b"BXCR")
FORMAT = 3

OWN = "own/"
"""Keys of `local` that start so belong to one file, and no copy has them."""
IDENTITY = f"{OWN}identity"

# With row ids, since a table without them gives each large sheet a page of its own.
STATE_TABLE = """CREATE TABLE state (
        key TEXT NOT NULL PRIMARY KEY,
        value TEXT NOT NULL,
        standing INTEGER NOT NULL DEFAULT 0)"""
STANDING_INDEX = "CREATE INDEX state_by_standing ON state (standing, key)"
# Without the plus, SQLite would go by the index of standings, and read every sheet.
HAVING = {
    "tags": """+standing > 0 AND value GLOB '*"tags":{"*'""",
    "group": """+standing > 0 AND value GLOB '*"group":"[^"]*'""",
    "retired": """+standing > 0 AND value GLOB '*"retired":true*'""",
    "odd_name": "key GLOB 'name/*' AND (key GLOB '*[^ -~]*' OR key GLOB '*--*')",
}
"""What finds a few documents among a bestiary's. A file gains their indexes as it is played."""
HAVING_INDEXES = [
    f"CREATE INDEX IF NOT EXISTS state_having_{name} ON state (key) WHERE {condition}"
    for name, condition in HAVING.items()
]
SCHEMA = (
    """CREATE TABLE entries (
        number INTEGER PRIMARY KEY,
        session INTEGER NOT NULL,
        stands INTEGER NOT NULL,
        undone_by INTEGER,
        request_key TEXT,
        body TEXT NOT NULL,
        request_digest TEXT)""",
    "CREATE INDEX entries_standing ON entries (number) WHERE stands",
    "CREATE INDEX entries_by_session ON entries (session, number)",
    "CREATE UNIQUE INDEX entries_by_key ON entries (request_key) WHERE request_key IS NOT NULL",
    STATE_TABLE,
    STANDING_INDEX,
    *HAVING_INDEXES,
    """CREATE TABLE touched (
        key TEXT NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (key, entry)) WITHOUT ROWID""",
    "CREATE TABLE local (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


def give_new_identity(sql: sqlite3.Connection) -> None:
    sql.execute("DELETE FROM local WHERE key LIKE ?", (f"{OWN}%",))
    sql.execute("INSERT INTO local VALUES (?, ?)", (IDENTITY, f'"{os.urandom(6).hex()}"'))
