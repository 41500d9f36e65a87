"""Real dice as people type them."""

import re
import unicodedata
from collections.abc import Sequence

from boxcars.dice.protocol import Die
from boxcars.errors import Refusal
from boxcars.text.patterns import pattern

BLANK = "blank"
"""What to type for a face with nothing on it."""

_NUMBER = pattern(r"[+-]|[+-]?[0-9]{1,18}")


def split_faces(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip().strip("[]()")
    return re.findall(r"[^\s,;]+", plain)


def read_face(word: str | int) -> int:
    if isinstance(word, int):
        return word
    if not _NUMBER.fullmatch(word):
        raise Refusal(f"{word[:20]!r} is not a die's face. Give whole numbers, such as 1,3,2.")
    return int(word + "1" if word in "+-" else word)


def read_faces(text: str) -> tuple[int, ...]:
    """Faces as people type them: `1,3,2`, `1 3 2`, or `+ - 0` for Fate dice."""
    return tuple(map(read_face, split_faces(text)))


def read_labelled(words: Sequence[str | int], die: Die) -> tuple[int, int] | None:
    """The face whose text the words begin with, and how many of them it takes."""
    faces = {_symbols(label or BLANK): face for face, label in die.labels}
    longest = max(
        len(split_faces(label)) + 2 * label.count("+") + label.count("/") for _, label in die.labels
    )
    # The parts of a card may be typed apart, unless the first is a face by itself.
    for number, label in die.labels:
        if "/" in label and _symbols(label.partition("/")[0]) not in faces:
            faces.setdefault(_symbols(label.replace("/", " ")), number)
    for taken in range(min(len(words), max(longest, 1)), 0, -1):
        face = faces.get(_symbols(" ".join(map(str, words[:taken]))))
        if face is not None:
            return face, taken
    return None


def _symbols(text: str) -> tuple[str, ...]:
    """Neither capitals, quotes nor the order of a face's symbols matter."""
    symbols = (" ".join(split_faces(symbol)).strip('"“” ') for symbol in text.casefold().split("+"))
    return tuple(sorted(symbol or BLANK for symbol in symbols)) if text != "+" else ("+",)


def percentile(tens: str | int, units: str | int) -> int | None:
    """What a tens die and a units die show together, if that is what these could be."""
    high, low = read_face(tens), read_face(units)
    return (high + low or 100) if high in range(0, 100, 10) and low in range(10) else None
