"""What a tag does to its bearer, as people type it: `damage +2, resists slashing`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from boxcars.errors import Command, Refusal, TooLarge
from boxcars.formula import outline
from boxcars.text import fold, quoted
from boxcars.text.values import read_items

MAX_GIFTS = 20

Sphere = Literal[
    "roll",
    "attack",
    "check",
    "save",
    "damage",
    "against",
    "number",
    "resists",
    "immune",
    "vulnerable",
    "helpless",
    "hurt",
    "heal",
    "tag",
]
ADVANTAGE, DISADVANTAGE, FAIL, CRITICAL, ALL = "adv", "dis", "fail", "critical", "all"


class Gift(NamedTuple):
    """One effect of a tag."""

    on: Sphere
    """`against` is attacks against the bearer. `hurt` and `heal` come at each of their turns."""
    what: str = ""
    """A bonus with its sign, adv, dis, fail, critical, a kind of damage, an amount or a tag."""
    only: str = ""
    """The ability, check or number that it is for, or melee, ranged or d20.

    For `heal`, the kinds of damage that stop it for a turn, with `or` between them.
    """


MISSILE = "missile"
"""Another word for ranged."""
_ROLLS: dict[str, tuple[Sphere, ...]] = {
    r"(?:all )?(?:attacks?|attack rolls?) against(?: (?:them|it|me|you|the bearer))?": ("against",),
    r"attacks?|attack rolls?|to hit": ("attack",),
    r"(?:ability |skill )?checks?": ("check",),
    r"saves?|saving throws?": ("save",),
    r"damage(?: rolls?)?": ("damage",),
    r"rolls": ("roll",),
}
_WAYS = {"adv(?:antage)?": ADVANTAGE, "dis(?:adv(?:antage)?)?": DISADVANTAGE, "fails?": FAIL}
_WAYS |= {"crit(?:ical)?s?": CRITICAL}
_HOW = rf"(?P<how>{'|'.join(_WAYS)}|[-+] ?[\dd@(].*?)"
_DEFENCES: dict[str, Sphere] = {"resist": "resists", "immun": "immune", "vulner": "vulnerable"}
_TURN = r" (?:each|every|per|a) (?:turn|round)"
_EXAMPLES = (
    "attacks +1d4, DEX saves adv, attacks against dis, damage +2, AC +2, resists fire, "
    "cannot act, hurt 1d6[fire] each turn, or heal 10 each turn"
)


@lru_cache(maxsize=512)
def read_gifts(text: str) -> tuple[Gift, ...]:
    found: list[Gift] = []
    for item in read_items(text.replace("−", "-"), "A tag's effects"):
        words = " ".join(str(item).split())
        if not (read := list(_gifts(words))):
            # As in `resists bludgeoning, piercing and slashing`.
            if not (found and found[-1].on in _DEFENCES.values() and _is_words(words)):
                raise Refusal(f"{quoted(words)} is no effect. Write them as {_EXAMPLES}.")
            read = [Gift(found[-1].on, kind) for kind in _joined(words)]
        found += read
    if len(found) > MAX_GIFTS:
        raise TooLarge(f"A tag has at most {MAX_GIFTS} effects. Make two tags.")
    return tuple(found)


def _is_words(text: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d]+(?:[ -][^\W\d]+){0,4}", text))


def _joined(text: str) -> list[str]:
    return [one for one in re.split(r"(?:^| )and ", fold(text).removesuffix(" damage")) if one]


def _gifts(words: str) -> Iterator[Gift]:
    def fits(form: str) -> re.Match[str] | None:
        return re.fullmatch(form, words, re.IGNORECASE)

    if fits(r"(?:can(?:not|['’]t)|unable to) act|no actions?"):
        yield Gift("helpless")
    elif found := fits(rf"({'|'.join(_DEFENCES)})\w* (?:to )?(.+)"):
        kinds = _joined(found[2]) if _is_words(found[2]) else []
        yield from (Gift(_DEFENCES[found[1].lower()], kind) for kind in kinds)
    elif found := fits(
        rf"(?:(?:heal(?:s|ing)?|regains?) (.+){_TURN}|regen\w* (.+?)(?:{_TURN})?)"
        r"(?: unless (?:hurt by )?([a-z]+(?: or [a-z]+)*?)(?: damage)?)?"
    ):
        yield Gift("heal", _amount(found[1] or found[2]), fold(found[3] or ""))
    elif found := fits(rf"(?:(?:hurts?|takes?|damage) )?(.+?)(?: damage)?{_TURN}"):
        yield Gift("hurt", _amount(found[1]))
    elif found := fits(r"(?:is|counts as) (.+)"):
        yield Gift("tag", fold(found[1]))
    elif found := fits(rf"(?P<whats>.+?):? {_HOW}") or fits(
        rf"{_HOW} (?:on |to (?!hit))?(?P<whats>[^\W\d].*)"
    ):
        way = next(
            (way for said, way in _WAYS.items() if re.fullmatch(said, fold(found["how"]))), ""
        )
        *firsts, last = re.split(r"(?i) and ", found["whats"])
        # As in `STR and DEX saves`.
        rolls = re.search(r"(?i)(?<=\w) (?:saves?|saving throws?|checks?)$", last)
        for what in (*firsts, last):
            is_whole = not rolls or any(re.search(f"(?i)(?:{form})$", what) for form in _ROLLS)
            whole = what + (rolls[0] if rolls and not is_whole else "")
            yield from _changes(whole, way or _amount(found["how"]))


def _changes(what: str, how: str) -> Iterator[Gift]:
    """A change to some rolls, or else to a number or a check by its name."""
    for form, spheres in _ROLLS.items():
        if found := re.fullmatch(rf"(?:(.+?) )??(?:{form})", what, re.IGNORECASE):
            only = fold(found[1] or "").removeprefix(ALL)
            for sphere in spheres:
                is_aimed = sphere in ("attack", "against")
                only = "ranged" if only == MISSILE else only
                if (is_aimed or sphere == "damage") and only not in ("", "melee", "ranged"):
                    raise Refusal(f"{quoted(what)} is no kind of attack. Say melee or ranged.")
                if (how == CRITICAL and not is_aimed) or (how == FAIL and sphere != "save"):
                    raise Refusal("Only attacks are critical, and only saves fail. Change it.")
                yield Gift(sphere, how, only)
            return
    if re.fullmatch(r"[-+] ?\d{1,6}", how):
        if re.search(r"(?i)\bmax(?:imum)?\b", what):
            raise Refusal("A tag cannot change a maximum. Use ", Command("change"), " for that.")
        yield Gift("number", how.replace(" ", ""), what)
    elif how not in (FAIL, CRITICAL):
        yield Gift("check", how, fold(what))


def _amount(text: str) -> str:
    if not outline(text).wording or outline(text).kind != "number":
        raise Refusal(f"In a tag's effects, {quoted(text)} must be an amount such as 2 or 1d4.")
    return text


def spelt_out(effects: str) -> str:
    """For people: `attacks dis` is `attacks at disadvantage`."""
    text = re.sub(
        r"\battacks against\b(?! (?:them|it|me|you|the)\b)", "attacks against them", effects
    )
    text = re.sub(r"(?<=\w) adv(?=,|$)", " with advantage", text)
    return re.sub(r"(?<=\w) dis(?=,|$)", " at disadvantage", text)
