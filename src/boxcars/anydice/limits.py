"""How large an AnyDice program and its values may be, and the meter that its work is paid on."""

import sys
from collections.abc import Hashable
from typing import Any, NoReturn

from boxcars.odds.budget import Budget, OverBudget

MAX_CHARACTERS = 200_000
MAX_NESTING = 50
MAX_LOOPS = 16
MAX_DIGITS = 300
MAX_SEQUENCE = 1_000_000
MAX_DICE = 100_000
MAX_CALLS = 2_000
MAX_OUTPUTS = 5_000
MAX_NAME = 1_000
MAX_BYTES = 400_000_000

BIG: int = 10**MAX_DIGITS
# Work on a sequence this short is part of the price of any operation.
SHORT = 16
_BYTES_TO_REMEMBER = 500


def too_big() -> NoReturn:
    raise OverBudget(f"it makes a number of more than {MAX_DIGITS} digits")


class Meter:
    """Pays for work, remembers results, and keeps what is held within the limit on memory."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.spend = budget.spend
        self.known: dict[Hashable, Any] = {}
        self._held: list[tuple[object, int]] = []
        self._bytes = 0
        self._next_count = MAX_BYTES // 4

    def remember(self, key: Hashable, value: Any) -> Any:
        self._bytes += _BYTES_TO_REMEMBER
        if self._bytes > self._next_count:
            self._count_again()
        self.known[key] = value
        return value

    def hold(self, value: object, size: int) -> None:
        """Count a value's bytes for as long as the program can still reach it."""
        self._held.append((value, size))
        self._bytes += size
        if self._bytes > self._next_count:
            self._count_again()

    def _count_again(self) -> None:
        self.known.clear()
        kept, value = [], object()
        unused = sys.getrefcount(value)
        # The newest go first, as they may be all that holds the older ones.
        while self._held:
            value, size = self._held.pop()
            if sys.getrefcount(value) > unused:
                kept.append((value, size))
        self._held = kept[::-1]
        self._bytes = sum([size for _, size in kept])
        self._next_count = self._bytes + MAX_BYTES // 4
        if self._bytes > MAX_BYTES:
            raise OverBudget("it would need too much memory")

    def forget(self) -> None:
        """Free the memory now, since a finished run is a circle that only a collection frees."""
        self.known.clear()
        self._held.clear()
