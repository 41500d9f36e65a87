"""Small pieces of English."""

import re
from collections.abc import Iterable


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


def length_text(seconds: int, most: int = 4) -> str:
    """A length of time, such as `1 hour 30 minutes`, in no more than its `most` largest units."""
    parts = []
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, seconds = divmod(seconds, size)
        parts += [counted(count, unit)] * bool(count)
    return " ".join(parts[:most])


def summed(terms: Iterable[tuple[int, str]]) -> str:
    """Modifiers in words: `+1 skill, -2 wounded`. Those that are 0 are left out."""
    return ", ".join(f"{number:+} {reason}" for number, reason in terms if number)


def dice_count(count: int) -> str:
    return counted(count, "die", "dice")


def full_stop(text: str) -> str:
    """Ended, so that another sentence can follow it."""
    return text + "." * (text != "" and not text.rstrip(")'\"").endswith((".", "!", "?")))


def sentence(text: str) -> str:
    """With a capital letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def singular(noun: str) -> str:
    """Of a regular plural. A word such as `stress` or `focus` stays as it is."""
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    return noun if noun.endswith(("ss", "us", "is", "os")) else noun.removesuffix("s")


_STATE = (
    r"(?:on|in|at|out|off|up|down|under|without|not?)\b.*|.*(?:ed|ing|en|ous|[ai]ble|less|ful)\b.*"
    r"|prone|asleep|awake|blind|deaf|mute|numb|drunk|sick|ill|stuck|slow|weak|wet|cold|hot|afraid"
    r"|held|bound|caught|lost|hurt|dead|ready|alert|angry|hungry|thirsty|weary|dizzy|berserk"
)


def is_now(who: object, tag: str) -> str:
    """A tag may be a state, such as prone, or a thing, such as torch."""
    return f"{who} {'is' if re.fullmatch(_STATE, tag.lower()) else 'gains'} {tag}."


def is_no_longer(who: object, tag: str) -> str:
    if re.fullmatch(_STATE, tag.lower()):
        return f"{who} is no longer {tag}."
    return f"{tag[:1].upper()}{tag[1:]} ends for {who}."
