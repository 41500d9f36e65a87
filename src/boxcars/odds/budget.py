"""The work that one question about odds may take, and how large its answer may be.

Work is paid for before it is done, at the estimates in `costs`. The clock is read only for a
person who has said how long they will wait, so all else is refused alike on every machine.
"""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from boxcars.errors import AtTerminal, TooLarge
from boxcars.odds import progress

MAX_OUTCOMES = 1_000_000
MAX_WEIGHT_BITS = 100_000
MAX_TABLE_BITS = 160_000_000
MAX_CASES = 4_000_000
MAX_MEMORY = 2**30

# For work that no one has said they will wait for. Dice text is planned first, so too much is
# refused at once. A script's work is counted as it goes, so this is also the wait for a refusal.
TEXT_SECONDS = 10.0
SCRIPT_SECONDS = 0.7

_BETWEEN_LOOKS = 0.05e9
# Estimates may be too high, and a person's wait should end by the clock.
_SLACK = 3

_TOO_LONG = "its fractions would be too long"
_allowed: ContextVar[float | None] = ContextVar("allowed", default=None)


class OverBudget(TooLarge):
    """Its text is a clause, for the caller to build a refusal around."""


class OutOfTime(OverBudget):
    """The work is too long, though its answer may be small."""


class LongFractions(OverBudget):
    """The answer's weights would have too many digits."""


class Budget:
    """`left` is the rest of the allowance, in nanoseconds."""

    __slots__ = ("left",)

    def __init__(self, seconds: float) -> None:
        self.left = seconds * 1e9

    def spend(self, cost: float) -> None:
        if cost > self.left:
            raise too_slow()
        self.left -= cost

    def brief(self, share: float) -> float:
        """An amount for a trial that may be in vain. A longer wait makes it no larger."""
        return share * min(self.left, SCRIPT_SECONDS * 1e9)

    @contextmanager
    def at_most(self, share: float) -> Iterator[None]:
        """Hold back all but a share, for work that may turn out to be in vain."""
        held = self.left * (1 - share)
        self.left -= held
        try:
            yield
        finally:
            self.left += held


class WatchedBudget(Budget):
    """For work of unknown length. It looks at the clock and the memory as it goes."""

    __slots__ = ("_ends", "_if_long", "_long_at", "_memory", "_spent", "_until_look")

    def __init__(self, seconds: float, ends: float, if_long: Callable[[], None]) -> None:
        super().__init__(seconds)
        self._ends, self._if_long = ends, if_long
        self._until_look = min(_BETWEEN_LOOKS, self.left / 10)
        self._long_at, self._memory, self._spent = monotonic() + SCRIPT_SECONDS, 0, 0.0

    def spend(self, cost: float) -> None:
        if cost > self.left:
            raise too_slow()
        self._until_look -= cost
        if self._until_look < 0:
            self._look(cost)
        self.left -= cost

    def _look(self, cost: float) -> None:
        if monotonic() + cost / 1e9 > self._long_at:
            self._long_at = float("inf")
            self._if_long()
        held = _memory_held()
        self._memory = self._memory or held
        grown, self._spent = held - self._memory, self._spent + _BETWEEN_LOOKS
        # The coming step is taken to need memory at the rate of those before it.
        if grown + (grown > MAX_MEMORY / 16) * grown * cost / self._spent > MAX_MEMORY:
            raise OverBudget("it needs over 1 GB of memory")
        if monotonic() + cost / 1e9 > self._ends:
            raise too_slow()
        self._until_look, self._spent = _BETWEEN_LOOKS, self._spent + cost


def _memory_held() -> int:
    if sys.platform != "linux":
        import psutil

        return psutil.Process().memory_info().rss
    try:
        from pathlib import Path

        return int(Path("/proc/self/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0


@contextmanager
def allowing(seconds: float) -> Iterator[None]:
    """Give each question this much estimated work, whoever waits, and read no clock."""
    token = _allowed.set(seconds)
    try:
        yield
    finally:
        _allowed.reset(token)


def for_question(usual: float = TEXT_SECONDS) -> Budget:
    """For work that is planned before it is done."""
    if (seconds := _allowed.get()) is not None:
        return Budget(seconds)
    if (wait := progress.wait()) is None:
        return Budget(usual)
    if wait.who == "person":
        return Budget(wait.seconds)
    return Budget((max if wait.who == "server" else min)(usual, wait.seconds))


def for_script(if_long: Callable[[], None]) -> Budget:
    """For work that is counted as it goes. `if_long` is called once, if it does not end soon."""
    wait = progress.wait()
    if _allowed.get() is not None or not wait or wait.who == "play":
        return for_question(SCRIPT_SECONDS)
    return WatchedBudget(wait.seconds * (_SLACK if wait.who == "person" else 1), wait.ends, if_long)


def too_slow() -> OverBudget:
    return OutOfTime("it would take too long")


def longer_wait() -> list[AtTerminal]:
    """A way out for a refusal to name, if it is open to whoever asked."""
    if (wait := progress.wait()) is None or wait.who != "person":
        return []
    longer = max(progress.USUAL_SECONDS, round(10 * wait.seconds))
    return [AtTerminal(f", or allow more than {wait.seconds:g} s with --wait {longer}")]


def check_cases(cases: float) -> None:
    """Before so many are made at one go, which no look at the memory could stop."""
    if cases > MAX_CASES:
        raise OverBudget(f"it has over {MAX_CASES:,} cases to keep apart at once")


def check_bits(bits: float) -> None:
    if bits > MAX_WEIGHT_BITS:
        raise LongFractions(_TOO_LONG)


def check_table(outcomes: int, table_bits: int, weight_bits: int = 0) -> None:
    if outcomes > MAX_OUTCOMES:
        raise OverBudget(f"it could have more than {MAX_OUTCOMES:,} outcomes")
    if weight_bits > MAX_WEIGHT_BITS or table_bits > MAX_TABLE_BITS:
        raise LongFractions(_TOO_LONG)


@contextmanager
def no_collection() -> Iterator[None]:
    """The solvers make millions of lists that hold no cycle. Searching them only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
