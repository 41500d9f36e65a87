"""How much one person may ask of the server."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from boxcars.errors import TooLarge

MAX_BODY = 64_000
MAX_RESTORE = 200_000_000
REQUESTS_A_SECOND, REQUEST_BURST = 50, 300
MAX_PREVIEWS, MAX_QUESTIONS, MAX_IMPORTS = 12, 4, 2
MAX_BUTTONS = 200
"""Whose odds are asked for at once."""
MAX_STREAMS, MAX_STREAMS_EACH = 500, 128
DRAFT_SECONDS, PREVIEW_SECONDS, QUESTION_SECONDS = 8, 8, 20
_MOST_REMEMBERED = 10_000
_BUSY = "Your earlier odds are still being worked out. Wait for those."


class TooMany(TooLarge):
    """The same request may well work in a moment."""


class Rate:
    """A bucket for each person, which drains with every request and fills with time."""

    def __init__(self, a_second: float = REQUESTS_A_SECOND, burst: int = REQUEST_BURST) -> None:
        self._a_second = a_second
        self._burst = burst
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def spend(self, person: str) -> None:
        with self._lock:
            now = monotonic()
            left, then = self._buckets.pop(person, (self._burst, now))
            left = min(left + (now - then) * self._a_second, self._burst)
            self._buckets[person] = left - (left >= 1), now
            if len(self._buckets) > _MOST_REMEMBERED:
                del self._buckets[next(iter(self._buckets))]
        if left < 1:
            raise TooMany(f"That is more than {self._a_second:g} requests a second. Wait a moment.")


class AtOnce:
    """Counts the slow requests that each person has under way. For use on the event loop."""

    def __init__(self) -> None:
        self._running = Counter[str]()

    @contextmanager
    def one_for(self, person: str, most: int, busy: str = _BUSY) -> Iterator[None]:
        if self._running[person] >= most:
            raise TooMany(busy)
        self._running[person] += 1
        try:
            yield
        finally:
            self._running -= Counter([person])
