"""How large an AnyDice program and its values may be, and the meter that its work is paid on."""

from collections.abc import Hashable
from typing import Any, NoReturn

from boxcars.odds.budget import Budget, OverBudget, too_slow

MAX_NESTING = 50
MAX_LOOPS = 16
MAX_DIGITS = 300
MAX_SEQUENCE = 1_000_000
MAX_DICE = 100_000
MAX_CALLS = 2_000
MAX_OUTPUTS = 5_000
MAX_NAME = 1_000

BIG: int = 10**MAX_DIGITS
# Work on a sequence this short is part of the price of any operation.
SHORT = 16
_BYTES_TO_REMEMBER, _MOST_BYTES = 500, 150_000_000
# Once fractions grow long, exact work may take half of the time that is left, and this at most.
_FOR_LONG_FRACTIONS = 8e9


def too_big() -> NoReturn:
    raise OverBudget(f"it makes a number of more than {MAX_DIGITS} digits")


class Meter:
    """Pays for work, and remembers as many of its results as a share of memory holds."""

    def __init__(self, budget: Budget, *, rounds: bool = False) -> None:
        self.budget, self.rounds = budget, rounds
        self.spend = budget.spend
        self.known: dict[Hashable, Any] = {}
        # What is held back from exact work, for a second run that rounds.
        self.reserve = 0.0
        self._bytes = 0

    def foresee(self, cost: float) -> None:
        """Refuse at once what will be paid for bit by bit."""
        if cost > self.budget.left:
            raise too_slow()

    def remember(self, key: Hashable, value: Any) -> Any:
        self._bytes += _BYTES_TO_REMEMBER
        if self._bytes > _MOST_BYTES:
            self.forget()
        self.known[key] = value
        return value

    def made(self, size: int) -> None:
        """Count the bytes of a value that may be remembered."""
        self._bytes += size

    def forget(self) -> None:
        self.known.clear()
        self._bytes = 0

    def meet_long_fractions(self) -> None:
        if not self.reserve and not self.rounds:
            self.reserve = max(self.budget.left / 2, self.budget.left - _FOR_LONG_FRACTIONS)
            self.budget.left -= self.reserve
