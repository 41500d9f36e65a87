"""Getting an entry into the ledger: once, in order, and seldom with work under the write lock."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

import msgspec

from boxcars.campaign.store.database import Database
from boxcars.campaign.store.entry import Entry
from boxcars.campaign.store.ledger import Ledger, RequestKey
from boxcars.errors import Refusal, TooLarge
from boxcars.kit.state.actor import Actor
from boxcars.text.values import read_text

if TYPE_CHECKING:
    from boxcars.campaign.service.builder import EntryBuilder

QUICK_SECONDS = 0.1
"""Work that took less processor time than this is done again under the lock at once."""
MOST_TRIES = 2
"""Without the lock. Then slow work takes it too, so that it cannot lose again."""
MOST_TRIES_FOR_ODDS = 12
"""Slow odds never take the lock, so they can only try again."""

T = TypeVar("T")


def key_name(by: Actor, key: str) -> str:
    return f"{by.id}/{read_text(key, 'A request key', 200)}"


def request_key(by: Actor, key: str | None, sent: object) -> RequestKey | None:
    if key is None:
        return None
    from hashlib import sha256

    plain = msgspec.json.encode(sent, enc_hook=str, order="sorted")
    return RequestKey(key_name(by, key), sha256(plain).hexdigest()[:16])


def _with_quick_odds(build: Callable[[], T]) -> T | None:
    """None if it may need more time for odds than others should wait."""
    from boxcars.odds.budget import allowing

    with suppress(TooLarge), allowing(QUICK_SECONDS):
        return build()
    return None


class Writer:
    """Builds an entry with no lock held, and keeps it if no one else has written meanwhile."""

    def __init__(self, database: Database, ledger: Ledger) -> None:
        self._database = database
        self._ledger = ledger

    def _position(self) -> tuple[int, int]:
        return self._ledger.latest(), self._database.generation

    def steadily(self, work: Callable[[], T]) -> T:
        """Do some reading with no lock held, and again if the state moved beneath it."""
        for _ in range(MOST_TRIES):
            before = self._position()
            try:
                done = work()
            except Exception:
                # Half of one state and half of the next can go wrong in any way.
                if self._position() == before:
                    raise
            else:
                if self._position() == before:
                    return done
        with self._database.transaction():
            return work()

    def write(
        self,
        build: Callable[[], "EntryBuilder"],
        key: RequestKey | None,
        then: Callable[[Entry], T],
    ) -> T:
        """`then` is given the entry while its transaction is still open."""
        for tries in range(1, MOST_TRIES_FOR_ODDS + 1):
            before, began = self._position(), time.thread_time()
            builder = None
            try:
                builder = None if self._earlier(key) else build()
            except Exception:
                if self._position() == before:
                    raise
            quick = time.thread_time() - began < QUICK_SECONDS
            with self._database.transaction(write=True):
                if earlier := self._earlier(key):
                    return then(earlier)
                if builder is None or self._position() != before:
                    builder = _with_quick_odds(build) if quick or tries >= MOST_TRIES else None
                if builder is not None:
                    self._ledger.append(builder.entry, builder.table.documents.written, key)
                    return then(builder.entry)
        raise Refusal("The table kept changing while this was worked out. Try it again.")

    def _earlier(self, key: RequestKey | None) -> Entry | None:
        if key is None or (found := self._ledger.with_key(key.name)) is None:
            return None
        entry, digest = found
        if digest not in (None, key.digest):
            raise Refusal(
                f"That request key was used for something else, in entry {entry.number}. "
                "Send each new request with a new key."
            )
        return entry
