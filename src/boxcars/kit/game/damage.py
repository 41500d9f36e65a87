"""Damage of several kinds, and what resistances and armour leave of it."""

import re
from collections.abc import Callable, Iterable, Mapping

import msgspec

from boxcars.formula import read
from boxcars.kit.game import harm
from boxcars.kit.game.gifts import ALL
from boxcars.kit.game.life import is_dead
from boxcars.kit.game.sheet_values import SheetNumbers, is_open, sheet_values
from boxcars.kit.game.tags import Tagging, gifts_of, put_tag
from boxcars.kit.play.common import common
from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character
from boxcars.text import fold
from boxcars.text.values import MAX_NUMBER

Damage = Mapping[str, int]
"""The amount of each kind. One kind may have no name."""

SCARRED = "scarred"
"""The tag that holds off healing which some kinds of damage stop."""

_WAYS = {"immune": "immune to", "resists": "resists", "vulnerable": "vulnerable to"}


class Defences(msgspec.Struct, frozen=True, omit_defaults=True):
    """How one character takes the kinds of damage in one blow."""

    immune: list[str] = []
    resists: list[str] = []
    vulnerable: list[str] = []
    armour: int = 0
    reasons: list[str] = []

    def of_kind(self, kind: str, amount: int, halved: bool = False) -> int:
        left = max(amount, 0) // (1 + halved) // (1 + (kind in self.resists))
        return 0 if kind in self.immune else left * (1 + (kind in self.vulnerable))

    def past_armour(self, total: int) -> int:
        return min(max(total - self.armour, 0), MAX_NUMBER)

    def dealt(self, damage: Damage, halved: bool = False) -> int:
        return self.past_armour(sum(self.of_kind(*one, halved) for one in damage.items()))


NO_DEFENCES = Defences()


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"non[- ]", "non", fold(text)))) - {"damage"}


def _covers(defence: str, kind: str, magical: bool) -> bool:
    """`nonmagical slashing` covers slashing that is not magical, and so for any `non` word."""
    said, words = _words(defence), _words(kind) | ({"magical"} if magical else set())
    unless = {word.removeprefix("non") for word in said if word.startswith("non")}
    wanted = {word for word in said if not word.startswith("non")} - {ALL}
    return wanted <= words and not unless & words


def defences(
    table: Table,
    target: Character,
    kinds: Iterable[str],
    *,
    magical: bool = False,
    numbers: SheetNumbers | None = None,
) -> Defences:
    """Armour counts only with the target's `numbers`, as it does against a move."""
    sheet, gifts = common(target), numbers.gifts if numbers else gifts_of(table, target)
    found: dict[str, list[str]] = {way: [] for way in _WAYS}
    reasons = []
    for way, words in _WAYS.items():
        held = [(one, "") for one in getattr(sheet, way)]
        held += [(one.gift.what, one.tag * (not one.hidden)) for one in gifts if one.gift.on == way]
        for kind in kinds if held else ():
            if cover := next((one for one in held if _covers(one[0], kind, magical)), None):
                found[way].append(kind)
                reasons.append(f"{cover[1]}: " * bool(cover[1]) + f"{words} {cover[0]}")
    name = table.game.life.armour
    armour = max(numbers.get(name) or 0, 0) if numbers and name else 0
    reasons += [f"{name} {armour}"] * bool(armour)
    return Defences(**found, armour=armour, reasons=list(dict.fromkeys(reasons)))


def roll_damage(table: Table, text: str, source: Character | None) -> dict[str, int]:
    """Roll dice text whose labels are kinds of damage, as in `1d6[fire] + 2d4[cold]`."""
    if re.fullmatch(r"\s*[0-9]+\s*", text):
        return {"": table.roll(text, source)}
    parts = read(text, sheet_values(table, text, source)).by_label()
    damage: dict[str, int] = {}
    for kind, part in parts:
        plain = re.fullmatch(r"([0-9]+)(?:\[[^]]*\])?", part.text) if "@" not in text else None
        rolled = plain[1] if plain else part.text if parts[1:] else text
        damage[kind] = damage.get(kind, 0) + table.roll(rolled, source)
    return damage


def deal(
    table: Table,
    character: Character,
    damage: Damage,
    *,
    halved: bool = False,
    critical: bool = False,
    taken_as: Defences | None = None,
    lead: str | None = None,
    lands: Callable[[int], None] | None = None,
) -> None:
    """Hurt them by what their defences leave. With a `lead`, such as `Bo takes`, it is said.

    Only those who may know their sheet learn what their defences did. A rule that places
    the damage itself gives `lands`.
    """
    taken_as = taken_as or defences(table, character, damage)
    dealt, plain = (one.dealt(damage, halved) for one in (taken_as, NO_DEFENCES))
    said = f"{lead} {plain} damage." if lead else ""
    if taken_as.reasons:
        whole = f"{lead or f'{character} takes'} {dealt} damage ({', '.join(taken_as.reasons)})."
        table.say(whole) if is_open(table, character) else table.tell(character, whole, said)
    elif said:
        table.say(said)
    lands(dealt) if lands else harm.hurt(table, character, dealt, critical=critical)
    _scar(
        table, character, [kind for kind in damage if taken_as.of_kind(kind, damage[kind], halved)]
    )


def _scar(table: Table, character: Character, kinds: list[str]) -> None:
    for given in gifts_of(table, character) if any(kinds) else ():
        stoppers = given.gift.only.split(" or ") if given.gift.on == "heal" else []
        is_stopped = any(one in _words(kind) for one in stoppers for kind in kinds)
        if is_stopped and not is_dead(table, character):
            scar = Tagging(name=SCARRED, until="start of their next turn", hidden=given.hidden)
            put_tag(table, character, scar, None)
            note = f"{character} is {SCARRED}, and will not heal on their next turn."
            table.tell(None, note) if given.hidden else table.say(note)
