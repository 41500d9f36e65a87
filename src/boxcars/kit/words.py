"""Matching names as people type them, and small pieces of English."""

import unicodedata
from collections.abc import Iterable

from boxcars.errors import Refusal


def fold(name: str) -> str:
    """The form in which names are compared: case, spacing and Unicode form don't count."""
    compatible = unicodedata.normalize("NFKC", name)
    return " ".join(unicodedata.normalize("NFKC", compatible.casefold()).split())


def same(typed: str, names: Iterable[str]) -> str | None:
    """The name that is `typed` in full, if there is one."""
    wanted = fold(typed)
    return next((name for name in names if fold(name) == wanted), None)


def find(typed: str, names: Iterable[str]) -> str | None:
    """The name that `typed` is, or is a unique prefix of."""
    names, wanted = list(names), fold(typed)
    if (whole := same(typed, names)) is not None:
        return whole
    begun = [name for name in names if wanted and fold(name).startswith(wanted)]
    if len(begun) > 1:
        raise Refusal(f"{quoted(typed)} could be {listed(begun, 'or')}. Type more of the name.")
    return begun[0] if begun else None


def near(typed: str, names: Iterable[str], closeness: float = 0.6) -> str | None:
    """The name that `typed` is most likely a slip for."""
    from difflib import get_close_matches

    by_fold = {fold(name): name for name in names}
    close = get_close_matches(fold(typed), by_fold, n=1, cutoff=closeness)
    return by_fold[close[0]] if close else None


def pick(typed: str, names: Iterable[str], missing: str, if_none: str = "") -> str:
    """Like `find`, but refuses with the sentence `missing` and a way out."""
    names = list(names)
    if (found := find(typed, names)) is not None:
        return found
    if (close := near(typed, names)) is not None:
        raise Refusal(f"{missing} Did you mean {close}?")
    way_out = f"Choose {listed(names, 'or')}." if names else if_none
    raise Refusal(f"{missing} {way_out}".strip())


def listed(items: Iterable[object], joiner: str = "and", most: int = 16) -> str:
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(text: object) -> str:
    """Someone's input inside a message, cut short if it is long."""
    words = " ".join(str(text).split())
    return f"'{words[:40]}…'" if len(words) > 40 else f"'{words}'"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


def summed(terms: Iterable[tuple[int, str]]) -> str:
    """Modifiers in words: `+1 skill, -2 wounded`. Those that are 0 are left out."""
    return ", ".join(f"{number:+} {reason}" for number, reason in terms if number)


def dice_count(count: int) -> str:
    return counted(count, "die", "dice")
