"""Matching names as people type them."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from boxcars.errors import Refusal
from boxcars.text.english import listed, quoted
from boxcars.text.patterns import pattern

_KEYBOARD = str.maketrans(
    dict.fromkeys("‘’‚‛ʼʻ′`´", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    # These are invisible, and come along with pasted text or with an emoji.
    | dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff", "")
)
# Letters that Unicode does not take apart into a plain one and an accent.
_LETTERS = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
)
_ACCENTS = pattern("[\u0300-\u036f]")
# Only beside a letter, or at the end: -1 is not 1, and 1.5 is not 15.
_PUNCTUATION = pattern(r"""(?<=[^\W\d_])[-\s'".,:_()]+#?|[-\s'".,:_()]{1,9}(?=[^\W\d_]|$)""")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without its case, spacing and Unicode form. Campaigns store this: never change it."""
    if name.isascii():
        return " ".join(name.lower().split())
    compatible = unicodedata.normalize("NFKC", name)
    return " ".join(unicodedata.normalize("NFKC", compatible.casefold()).split())


@lru_cache(maxsize=4096)
def straight(name: str) -> str:
    """Like `fold`, and the same from any keyboard: a phone curls quotes and lengthens dashes."""
    return fold(name.translate(_KEYBOARD)).replace("--", "-")


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """Like `straight`, without accents, spaces and punctuation."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFD", straight(name))).translate(_LETTERS)
    return _PUNCTUATION.sub("", unicodedata.normalize("NFC", letters)) or letters


def same(typed: str, names: Iterable[str]) -> str | None:
    """The name that is `typed` in full, if there is one."""
    if not (names := list(names)):
        return None
    if typed in names:
        return typed
    for form in (fold, straight):
        wanted = form(typed)
        for name in names:
            if form(name) == wanted:
                return name
    return None


def alike(typed: str, names: Iterable[str]) -> list[str]:
    """The names that `typed` is in full, by the strictest reading that finds any."""
    names = list(names)
    for form in (fold, straight, loose):
        wanted = form(typed)
        if found := [name for name in names if form(name) == wanted]:
            return found
    return []


def shortened(typed: str, names: Iterable[str]) -> list[str]:
    """The names that `typed` is short for. Goblin 1 is not short for Goblin 12."""
    names = list(names)
    for form in (straight, loose):
        wanted = form(typed)
        found = [
            name
            for name in names
            if wanted and (whole := form(name)).startswith(wanted)
            if not (wanted[-1].isdigit() and whole[len(wanted) :][:1].isdigit())
        ]
        if found:
            return found
    return []


def begins(typed: str, name: str) -> bool:
    """Is `name` worth offering to someone who has typed this much?"""
    return any(form(name).startswith(form(typed)) for form in (straight, loose))


def only(typed: str, fitting: list[str]) -> str | None:
    """The one name that fits, or None. Several are refused."""
    if len(fitting) > 1:
        way_out = "Type it exactly." if alike(typed, fitting) else "Type more of the name."
        raise Refusal(f"{quoted(typed)} could be {listed(fitting, 'or')}. {way_out}")
    return fitting[0] if fitting else None


def find(typed: str, names: Iterable[str]) -> str | None:
    """The one name that `typed` is, or is short for."""
    names = list(names)
    return only(typed, alike(typed, names) or shortened(typed, names))


def near(typed: str, names: Iterable[str], closeness: float = 0.6) -> str | None:
    """The name that `typed` is most likely a slip for."""
    from difflib import get_close_matches

    by_form = {straight(name): name for name in names}
    close = get_close_matches(straight(typed), by_form, n=1, cutoff=closeness)
    return by_form[close[0]] if close else None


def pick(typed: str, names: Iterable[str], missing: str, if_none: str = "") -> str:
    """Like `find`, but refuses with the sentence `missing` and a way out."""
    names = list(names)
    if (found := find(typed, names)) is not None:
        return found
    if (close := near(typed, names)) is not None:
        raise Refusal(f"{missing} Did you mean {close}?")
    way_out = f"Choose {listed(names, 'or')}." if names else if_none
    raise Refusal(f"{missing} {way_out}".strip())


def as_read(name: str, words: Mapping[str, str]) -> str:
    """A name of a script's as players read it. One that starts with `_` is its own business."""
    return words.get(name, "" if name.startswith("_") else name.replace("_", " "))
