"""The live feed. One task watches the ledger and hands each listener what it has not yet had.

A listener is a token and a cursor, so one that is slow, late or back from sleep is no special case.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress

import msgspec

from boxcars.campaign import Actor, Outcome, Rulebook
from boxcars.errors import BoxcarsError
from boxcars.web.access.limits import MAX_STREAMS, MAX_STREAMS_EACH, TooMany
from boxcars.web.access.seats import ONLOOKER, SeatKeys

WATCH_SECONDS = 0.2
PING_SECONDS = 10
_BACKLOG = 4

PING = b"event: ping\ndata: {}\n\n"
CHANGED = b"event: changed\ndata: {}\n\n"
RESET = b"event: reset\ndata: {}\n\n"
"""The listener's token or cursor means nothing here any more."""

DrawCard = Callable[[Outcome, Actor], str]


class Listener:
    """One screen or program that follows the feed, and how far it has got."""

    def __init__(self, token: str, edition: str, cursor: int, *, cards: DrawCard | None) -> None:
        self.token = token
        self.edition = edition
        self.cursor = cursor
        self.cards = cards
        """How to draw each entry, if it is one of our pages."""
        self.inbox = asyncio.Queue[bytes]()


def _event(outcome: Outcome, by: Actor, cards: DrawCard | None, rulebook: Rulebook) -> bytes:
    data: object = outcome
    if cards:
        data = {
            "entry": outcome.entry,
            "undoes": outcome.undoes,
            "redoes": outcome.redoes,
            "card": cards(outcome, by),
            # An edit that the viewer may not see is worth no toast.
            "quiet": rulebook.logged(outcome.action).paperwork and not outcome.changes,
            # A roll matters to the pages of those in it. Anything else, such as initiative,
            # may matter to all.
            "concerns": outcome.characters if outcome.source and outcome.verdict else None,
        }
    return b"event: entry\nid: %d\ndata: %b\n\n" % (outcome.entry, msgspec.json.encode(data))


def news(seats: SeatKeys, listeners: Sequence[Listener]) -> list[tuple[Listener, bytes]]:
    """The next events for each listener that has any. Their cursors move on."""
    latest, found = seats.campaign.info()["latest"], []
    edition, rulebook = seats.campaign.edition(), seats.campaign.rulebook
    behind = defaultdict[int, list[tuple[Listener, Actor]]](list)
    for listener, by in zip(listeners, seats.actors([one.token for one in listeners]), strict=True):
        if by is None and seats.is_screen(listener.token):
            by = ONLOOKER
        if by is None or listener.cursor > latest or listener.edition != edition:
            found.append((listener, RESET))
        elif listener.cursor < latest:
            behind[listener.cursor].append((listener, by))
    moves = []
    for cursor, group in behind.items():
        reached, seen = seats.campaign.broadcast(cursor, [by for _, by in group])
        written: dict[tuple[int, DrawCard | None], bytes] = {}
        for (listener, by), own in zip(group, seen, strict=True):
            for outcome in own.outcomes:
                if (id(outcome), listener.cards) not in written:
                    written[id(outcome), listener.cards] = _event(
                        outcome, by, listener.cards, rulebook
                    )
            events = [written[id(outcome), listener.cards] for outcome in own.outcomes]
            # A page redraws itself after what it can see. A hidden entry needs saying.
            if own.stale:
                events.append(CHANGED)
            if events:
                found.append((listener, b"".join(events)))
            moves.append((listener, reached))
    # Only now, so that a failure half way loses nothing.
    for listener, reached in moves:
        listener.cursor = reached
    return found


class Feed:
    """The listeners of one campaign, and the task that keeps them up to date."""

    def __init__(self, seats: SeatKeys) -> None:
        self._seats = seats
        self._listeners: set[Listener] = set()
        self._woken = asyncio.Event()
        self._watcher: asyncio.Task[None] | None = None
        self._closed = False

    def wake(self) -> None:
        """Look at the ledger now. What other programs write is found within WATCH_SECONDS."""
        self._woken.set()

    def seats_changed(self) -> None:
        for listener in self._listeners:
            if listener.cards and listener.inbox.qsize() < 2 * _BACKLOG:
                listener.inbox.put_nowait(CHANGED)

    def close(self, last_event: bytes = b"") -> None:
        self._closed = True
        for listener in self._listeners:
            listener.inbox.put_nowait(last_event)

    def stream(self, listener: Listener) -> AsyncIterator[bytes]:
        own = sum(one.token == listener.token for one in self._listeners)
        if len(self._listeners) >= MAX_STREAMS or own >= MAX_STREAMS_EACH:
            raise TooMany("Too many screens are following the table. Close one, and try again.")
        return self._follow(listener)

    async def _follow(self, listener: Listener) -> AsyncIterator[bytes]:
        if self._closed:
            return
        self._listeners.add(listener)
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        self.wake()
        try:
            yield b"retry: 1000\n" + PING
            while events := await listener.inbox.get():
                yield events
                if events == RESET:
                    return
        finally:
            self._listeners.discard(listener)

    async def _watch(self) -> None:
        clock = asyncio.get_running_loop().time
        pinged = clock()
        while self._listeners:
            self._woken.clear()
            ready = [one for one in self._listeners if one.inbox.qsize() < _BACKLOG]
            # A file that is locked or gone may come back, and the cursors will wait for it.
            with suppress(BoxcarsError):
                for listener, events in await asyncio.to_thread(news, self._seats, ready):
                    listener.inbox.put_nowait(events)
            if clock() - pinged >= PING_SECONDS:
                pinged = clock()
                for listener in ready:
                    listener.inbox.put_nowait(PING)
            with suppress(TimeoutError):
                async with asyncio.timeout(WATCH_SECONDS):
                    await self._woken.wait()
