"""Paying for a move from a higher counter: `Slot2` will do where it costs `Slot1`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from boxcars.errors import Refusal
from boxcars.text import loose, quoted

_RANKED = r"(.*[^\W\d]) ?(\d{1,2})"
_BOOST = r"(?i)\+? ?(?P<amount>.+?)(?: per (?P<per>[1-9]))?(?:,? up to (?P<most>[1-9]) times)?"


class Boost(NamedTuple):
    """What a move gains from a higher counter, as in `1d8`, `1d8 per 2` or `1d8 up to 3 times`."""

    amount: str
    per: int
    most: int

    def times(self, steps: int) -> int:
        return min(steps // self.per, self.most)


def read_boost(text: str) -> Boost:
    found = re.fullmatch(_BOOST, " ".join(text.split()))
    if not found or re.search(r"(?i)\b(?:per|up to)\b", found["amount"]):
        raise Refusal(f"Write the boost {quoted(text)} as 1d8, 1d8 per 2, or 1d8 up to 3 times.")
    return Boost(found["amount"], int(found["per"] or 1), int(found["most"] or 99))


def rank_of(name: str) -> tuple[str, int] | None:
    """`slot` and 2, for Slot2."""
    found = re.fullmatch(_RANKED, name.strip())
    return (loose(found[1]), int(found[2])) if found else None


def payers(cost: str, counters: Iterable[str]) -> dict[str, int]:
    """Those that can pay the first part of a cost, lowest first, each with its steps above it."""
    if not (wanted := rank_of(cost.partition(",")[0])):
        return {}
    ranks = ((name, rank) for name in counters if (rank := rank_of(name)))
    steps = {name: rank[1] - wanted[1] for name, rank in ranks if rank[0] == wanted[0]}
    return {name: steps[name] for name in sorted(steps, key=steps.__getitem__) if steps[name] >= 0}
