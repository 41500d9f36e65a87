"""Reading values as people type them. Every front end's input comes through here."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

from boxcars.errors import Refusal, TooLarge
from boxcars.text.english import quoted
from boxcars.text.names import fold, same
from boxcars.text.patterns import pattern

if TYPE_CHECKING:
    from fractions import Fraction

Scores: TypeAlias = dict[str, int]
"""Named numbers, typed as `STR 16, DEX 7` or `Pilot-2`."""

MAX_NUMBER = 1_000_000
MAX_NAME = 60
MAX_ITEMS = 100

_SIGNS = str.maketrans("−–—‑", "----")
_YES = {"on", "yes", "y", "true", "1", "x"}
_NO = {"off", "no", "n", "false", "0"}
_NUMBER = r"[+-]?\d+|none"
_EXPLICIT = pattern(rf"(.*?\S)\s*[=:]\s*({_NUMBER})", re.IGNORECASE)
_SPACED = pattern(r"(\S.*?)(?:\s+-\s+|-\s*|\s*[=:]\s*|\s+)(\+?\d+|none)(?:\s+|$)", re.I)
_JOINED = pattern(r"(\D+?)\s*\(?\+?(\d+)\)?")
_BRACKETED = pattern(r"\([^()\n]*\)|\[[^\[\]\n]*\]")


class NoNumber(int):
    """The 0 of a name that was given alone. It never replaces a number that is on a sheet."""

    def __str__(self) -> str:
        return ""


def _masked(text: str) -> str:
    """Text of the same length, in which words in brackets cannot pass for a list or a number."""

    def mask(found: re.Match[str]) -> str:
        return "x" * len(found[0]) if any(map(str.isalpha, found[0])) else found[0]

    # Twice, for brackets within brackets.
    return _BRACKETED.sub(mask, _BRACKETED.sub(mask, text))


def _plain(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).translate(_SIGNS).strip()


def is_none(value: object) -> bool:
    return value is None or (isinstance(value, str) and fold(value) == "none")


def read_int(value: object, what: str) -> int:
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    match = re.fullmatch(r"([+-]?)\s*([0-9]{1,30})(?:\.0)?", _plain(value))
    if not match:
        raise Refusal(f"{what} must be a whole number, not {quoted(value)}.")
    return int(match[1] + match[2])


def within(number: int, what: str, least: int, most: int) -> int:
    if number < least:
        raise Refusal(f"{what} must be {least:,} or more.")
    if number > most:
        raise TooLarge(f"{what} must be {most:,} or less.")
    return number


def read_bool(value: object, what: str) -> bool:
    word = fold(str(value))
    if word not in _YES | _NO:
        raise Refusal(f"{what} must be on or off, not {quoted(value)}.")
    return word in _YES


def read_fraction(value: object, what: str) -> "Fraction":
    from fractions import Fraction

    text = _plain(value).replace(" ", "")
    digits = r"[0-9]{1,30}"
    if re.fullmatch(rf"-?({digits}/0*[1-9][0-9]{{0,29}}|({digits})?\.{digits}|{digits})%?", text):
        return Fraction(text.rstrip("%")) / (100 if text.endswith("%") else 1)
    raise Refusal(f"{what} must be a number such as 7/12, 0.6 or 60%, not {quoted(value)}.")


def read_text(value: object, what: str, longest: int) -> str:
    if not isinstance(value, str | int | float):
        raise Refusal(f"{what} must be text.")
    text = str(value).strip()
    if len(text) > longest:
        raise TooLarge(f"{what} is {len(text):,} characters long; the limit is {longest:,}.")
    if not text.isprintable() and re.search("[\0\ud800-\udfff]", text):
        raise Refusal(f"{what} holds bytes that are not text. Type it again, in UTF-8.")
    return text


def read_name(value: object, what: str) -> str:
    """A name on one line, composed, with single spaces."""
    name = unicodedata.normalize("NFC", " ".join(read_text(value, what, MAX_NAME).split()))
    if not name:
        raise Refusal(f"{what} cannot be blank.")
    return name


def read_items(value: object, what: str, separators: str = r"[,;\n，；]") -> list[object]:
    """A list as it is, or text split into one. A comma in brackets separates nothing."""
    if isinstance(value, Mapping):
        items: list[object] = [f"{name}={item}" for name, item in value.items()]
    elif isinstance(value, list | tuple):
        items = list(value)
    else:
        text = read_text(value, what, 10_000)
        cuts = [-1, *(cut.start() for cut in re.finditer(separators, _masked(text))), len(text)]
        parts = (text[after + 1 : end] for after, end in pairwise(cuts))
        items = [part.strip() for part in parts if part.strip()]
    if len(items) > MAX_ITEMS:
        raise TooLarge(f"{what} lists {len(items):,} things; the limit is {MAX_ITEMS}.")
    return items


def each_named(items: Iterable[str]) -> list[str]:
    """The items, with one such as `a=1 b=2` split in two."""
    return [part for item in items for part in re.split(r"(?<![=\s])\s+(?=[\w.-]+ *=)", item)]


def read_pairs(items: Iterable[str]) -> dict[str, str]:
    """Each item's name and value, as in `n=5`."""
    pairs: dict[str, str] = {}
    for item in each_named(items):
        name, _, value = (part.strip() for part in item.partition("="))
        if not name or not value or pairs.setdefault(name, value) != value:
            raise Refusal(f"Cannot set {quoted(item)}. Give each name one value, as in n=5.")
    return pairs


def _pairs(item: str, what: str, *, numberless: bool, signed: bool) -> list[tuple[str, object]]:
    """The names and numbers in one item of a list. In a `signed` list, a dash is a minus."""
    item = " ".join(item.translate(_SIGNS).split())
    shape = _masked(item)

    def pair(match: re.Match[str]) -> tuple[str, object]:
        return item[match.start(1) : match.end(1)], match[2]

    if len(item) <= 1000:
        if len(re.findall(r"[=:]\s*[+-]?\d", shape)) <= 1 and (match := _EXPLICIT.fullmatch(shape)):
            return [pair(match)]
        if signed and (match := re.fullmatch(r"(\D+) (-\d+)", shape)):
            return [pair(match)]
        if match := re.search(r"(\S+) -(\d+)", shape):
            name, number = pair(match)
            raise Refusal(
                f"In {what}, {quoted(f'{name} -{number}')} could be {number} or minus {number}. "
                f"Write {name}={number} or {name}=-{number}."
            )
        pairs, position = [], 0
        while match := _SPACED.match(shape, position):
            pairs.append(pair(match))
            position = match.end()
        if pairs and position == len(item):
            return pairs
        if match := _JOINED.fullmatch(shape):
            return [pair(match)]
        if numberless and re.search(r"[(\[]", shape) and not re.search(r"[)\]]", shape):
            raise Refusal(f"In {what}, {quoted(item)} has a bracket that is not closed. Close it.")
        if numberless and re.fullmatch(r"\D*[^\W\d_][.!?)]?", item) and not is_none(item):
            return [(item, NoNumber())]
    raise Refusal(f"In {what}, {quoted(item)} needs a name and a number, such as 'Pilot 2'.")


def _thing(item: str) -> list[tuple[str, object]]:
    """Ways to count things that are no ways to give a score."""
    item = " ".join(item.split())
    measure = r"(?:ft|feet|foot|m|lbs?|oz)\b"
    if re.fullmatch(
        rf"(?i)\D+ (?:\+\d|\d+ ?{measure}\.?)|(?:\+\d |\d+(?:[ -]?{measure}|['’]))\D+", item
    ):
        return [(item, NoNumber())]
    if found := re.fullmatch(r"(\d+)(?: ?[x×] | ?)([^\W\d]\D*)", item):
        return [(found[2], found[1])]
    found = re.fullmatch(r"([^=]+?)(?: x| ?×) ?(\d+)", item)
    return [(found[1], found[2])] if found else []


def read_scores(
    value: object,
    what: str,
    least: int,
    most: int,
    *,
    numberless: bool = False,
    things: bool = False,
) -> dict[str, int | None]:
    """Named numbers. A name with `none` for its number reads as None, to remove it."""
    pairs: list[tuple[object, object]] = []
    if isinstance(value, Mapping):
        pairs += [(name, NoNumber() if numberless and n == "" else n) for name, n in value.items()]
    else:
        if things and isinstance(value, str):
            value = re.sub(r"(?<=\d),(?=\d{3}\b)", "", value)
        items = [read_text(item, f"An item of {what}", 10_000) for item in read_items(value, what)]
        signed = any(re.search(r" \+\d", item) for item in items)
        for item in items:
            counted = _thing(item) if things and len(item) <= 2 * MAX_NAME else []
            pairs += counted or _pairs(item, what, numberless=numberless, signed=signed)
    scores: dict[str, int | None] = {}
    read_items(pairs, what)
    for typed, number in pairs:
        name = read_name(typed, f"A name in {what}")
        if re.search(r"[,;，；=]|:\s*[+-]?\d", _masked(name).translate(_SIGNS)):
            raise Refusal(f"In {what}, {quoted(name)} reads as a list. Put commas between names.")
        if same(name, scores):
            raise Refusal(f"{what} gives {name} twice. Keep one.")
        about = f"{name} in {what}"
        scores[name] = (
            None if is_none(number) else within(read_int(number, about), about, least, most)
        )
    return scores


def write_scores(scores: Mapping[str, int]) -> str:
    """Text that `read_scores` reads back unchanged."""
    return ", ".join(
        f"{name}={number}"
        if number < 0 or re.search(r"\d|none|[-=:]$", name, re.IGNORECASE)
        else f"{name} {number}"
        for name, number in scores.items()
    )


def merged(scores: Mapping[str, int], edits: Mapping[str, int | None] | None) -> Scores:
    """`scores` with some corrected, added or removed. None clears them all."""
    result = {} if edits is None else dict(scores)
    for typed, number in (edits or {}).items():
        name = same(typed, result) or typed
        if number is None:
            result.pop(name, None)
        elif isinstance(number, NoNumber):
            result.setdefault(name, 0)
        else:
            result[name] = number
    if len(result) > MAX_ITEMS:
        raise TooLarge(f"That makes {len(result)} names in one list; the limit is {MAX_ITEMS}.")
    return result
