"""The campaign's one clock, and lengths of time as people type them."""

import re
from typing import TYPE_CHECKING

from boxcars.errors import Refusal, TooLarge
from boxcars.kit.play.table import Table
from boxcars.text import fold, quoted

if TYPE_CHECKING:
    from fractions import Fraction

CLOCK = "clock"
"""The document that holds the seconds which have passed in play."""
MINUTE, HOUR, DAY = 60, 3600, 86400
MAX_DAYS = 36_500

_WORDS = ("a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBER = rf"\d{{1,9}}(?:\.\d{{1,4}})?|\b(?:half an?|an|{'|'.join(_WORDS)})(?=[ -])"
ROUNDS, _TURNS = "rounds?|rn?ds?|r", "turns?|t"
_UNITS = {
    "seconds?|secs?|s": 1,
    "minutes?|mins?|m": MINUTE,
    "hours?|hrs?|h": HOUR,
    "days?|d": DAY,
    "weeks?|wks?|w": 7 * DAY,
}
_PART = rf"({NUMBER})[ -]?({'|'.join([*_UNITS, ROUNDS, _TURNS])})(?![^\W\d])"
LENGTH = rf"{_PART}(?:,? ?(?:and )?{_PART}){{0,4}}"


def now(table: Table) -> int:
    seconds: int = table.documents.get(CLOCK, 0)
    return seconds


def advance(table: Table, seconds: int) -> None:
    table.documents.put(CLOCK, now(table) + seconds)
    table.fields_added_to[CLOCK,] = False


def _number(text: str) -> "Fraction":
    from fractions import Fraction

    if text[0].isdecimal():
        return Fraction(text)
    return Fraction(1, 2) if "half" in text else Fraction(text == "an" or _WORDS.index(text) or 1)


def _unit(table: Table, word: str) -> int:
    time = table.game.time
    units = _UNITS | {ROUNDS: time.round_seconds, _TURNS: (time.turn_minutes or 0) * MINUTE}
    if seconds := next(size for form, size in units.items() if re.fullmatch(form, word)):
        return seconds
    raise Refusal("This game does not count time in turns. Give rounds or minutes.")


def read_length(table: Table, typed: str) -> int:
    """The seconds in text such as `10m`, `1h 30m` or `three days`."""
    if not re.fullmatch(LENGTH, text := fold(typed)):
        raise Refusal(
            f"{quoted(typed)} is no length of time. Give a number with its unit, such as 10m, "
            "2 hours or 3 days."
        )
    seconds = round(sum(_number(n) * _unit(table, unit) for n, unit in re.findall(_PART, text)))
    if seconds < 1:
        raise Refusal(f"{quoted(typed)} is no time at all. Give a longer time.")
    if seconds > MAX_DAYS * DAY:
        raise TooLarge(f"A length of time is at most {MAX_DAYS:,} days. Give a shorter one.")
    return seconds


def rounds_in(typed: str) -> int | None:
    """The number, if a length is given as whole rounds."""
    found = re.fullmatch(rf"({NUMBER})[ -]?(?:{ROUNDS})", fold(typed))
    return int(number) if found and (number := _number(found[1])).denominator == 1 else None
