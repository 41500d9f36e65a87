"""An entry's notes, laid out so that a move on many targets still fits on a card."""

import re
from itertools import groupby
from typing import NamedTuple

from boxcars.campaign import Outcome
from boxcars.text import listed

_MOST_NAMED = 3
_ADDED_UP = re.compile(r"[^:]{1,80}: .*(?:\] ?[-+=]|, needs ).*|.*'s \w+ is -?\d+\.")


class CardNotes(NamedTuple):
    """What happened, and the sums that led there."""

    lines: list[str]
    sums: list[str]
    """Empty unless there are enough of them to be worth folding away."""


def _by_fate(told: list[tuple[str, str]]) -> list[str]:
    """Those of whom the same is said share a line."""
    whose: dict[str, list[str]] = {}
    for name, note in told:
        whose.setdefault(note.removeprefix(name), []).append(name)
    return [
        f"{listed(names, most=len(names))}: each{words}" if len(set(names)) > 1 else name + words
        for words, names in whose.items()
        for name in (names[:1] if len(set(names)) > 1 else names)
    ]


def card_notes(entry: Outcome) -> CardNotes:
    """What is said of one character in a row is one line, unless many meet the same fate."""
    sums = [one for one in entry.notes if _ADDED_UP.fullmatch(one)]
    sums = sums if len(sums) > 2 else []
    names = sorted(entry.characters, key=len, reverse=True)
    told = [
        (next((name for name in names if note.startswith(f"{name} ")), ""), note)
        for note in entry.notes
        if note not in sums
    ]
    runs = groupby(told, lambda one: one[0] or one[1])
    lines = [" ".join(note for _, note in some) for _, some in runs]
    is_crowd = len({name for name, _ in told if name}) > _MOST_NAMED
    return CardNotes(_by_fate(told) if is_crowd else lines, sums)
