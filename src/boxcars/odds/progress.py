"""How far long work has come, for whoever cares to show it, and how long they will wait."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import Literal, NamedTuple

from boxcars.errors import Refusal

USUAL_SECONDS = 60
_LONGEST_SECONDS = 1e9


class Wait(NamedTuple):
    """Who is waiting, for how many seconds, and when by the clock they give up."""

    who: Literal["person", "server", "play"]
    seconds: float
    ends: float = inf


_ASKERS = ("person", "server")
_IN_PLAY = Wait("play", 1)

_watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)
_wait: ContextVar[Wait | None] = ContextVar("wait", default=None)


@contextmanager
def watching(watcher: Callable[[float], None]) -> Iterator[None]:
    """Call `watcher` with the share done, from 0 to 1. It may raise to stop the work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part(index: int, parts: int) -> Iterator[None]:
    """Work that is one of several like parts: its reports are scaled to its share."""
    outer = _watcher.get() or (lambda share: None)
    outer(index / parts)
    with watching(lambda share: outer((index + share) / parts)):
        yield


def report(share: float) -> None:
    if watcher := _watcher.get():
        watcher(share)


@contextmanager
def _waiting_for(wait: Wait) -> Iterator[None]:
    token = _wait.set(wait)
    try:
        yield
    finally:
        _wait.reset(token)


def waiting(seconds: float | None = None) -> AbstractContextManager[None]:
    """For a question. With no number it may take a minute, unless a caller has set a limit."""
    if seconds is None and _wait.get():
        return nullcontext()
    seconds = USUAL_SECONDS if seconds is None else seconds
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise Refusal("The time to wait is a number of seconds, above 0.")
    seconds = min(seconds, _LONGEST_SECONDS)
    return _waiting_for(Wait("person", seconds, monotonic() + seconds))


def within(seconds: float) -> AbstractContextManager[None]:
    """For a server, which gives up after this long and cannot be told to wait longer."""
    return _waiting_for(Wait("server", seconds))


def in_play() -> AbstractContextManager[None]:
    """Odds that an action needs get a moment only."""
    return _waiting_for(_IN_PLAY)


def wait() -> Wait | None:
    return _wait.get()


def seconds_allowed() -> float:
    return now.seconds if (now := _wait.get()) and now.who in _ASKERS else USUAL_SECONDS
