"""Where damage falls on Strength, Dexterity and Endurance, and changing that while it is fresh."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated

import msgspec
from msgspec.structs import replace

from boxcars.kit import (
    Arg,
    Character,
    Choice,
    Dice,
    FollowUp,
    GivenDice,
    Refusal,
    ShownDie,
    Table,
    harm,
    only_given,
)
from boxcars.rules.xp.draws import can_succeed, dice_for
from boxcars.rules.xp.sheet import ABILITIES, PHYSICAL, WOUND, XpSettings, XpSheet, physical, rule
from boxcars.text import dice_count, listed, pick, quoted, same

_MOST_SOAKS_OFFERED = 3
_MOST_DICE_OFFERED = 4
_NO_PICKS = "These place what is left over. Leave them out to have them rolled."


class Wound(msgspec.Struct, frozen=True):
    """One hit's damage, in parts that each fall whole on one characteristic."""

    parts: list[int]
    places: list[str | None]
    """Where each part goes; None for the highest characteristic."""
    at_random: bool = False
    """The dice chose where it falls, so the victim cannot."""
    taken: dict[str, int] = {}
    """What it has taken from each characteristic."""
    picks: list[str] = []
    """Where the dice chose that each piece goes, of what is left over (E14)."""

    @classmethod
    def of(cls, dice: list[int], place: str | None, picks: Sequence[str] = ()) -> "Wound":
        """Each die by itself or, if a `place` was rolled, all together there."""
        return cls(dice, [place] * len(dice), place is not None, picks=list(picks))

    def less(self, points: int) -> "Wound":
        """Points come off the last die first. Below 0, they are added to it."""
        parts = list(self.parts)
        for at in reversed(range(len(parts))):
            off = min(points, parts[at])
            parts[at], points = parts[at] - off, points - off
        return replace(self, parts=parts)


def _fall(
    wound: Wound, life: Mapping[str, int], choose: Callable[[dict[str, int]], str]
) -> tuple[list[str | None], dict[str, int]]:
    """Where each die falls first, and what each characteristic loses.

    `choose` picks among those that stand, for a die with no place and for what is left over.
    """
    standing, taken = {name: left for name, left in life.items() if left > 0}, dict[str, int]()
    places = list(wound.places)
    for at, left in enumerate(wound.parts):
        name = same(places[at] or "", standing)
        while left and standing:
            name = name if name in standing else choose(standing)
            places[at], part = places[at] or name, min(left, standing[name])
            taken[name], left = taken.get(name, 0) + part, left - part
            standing[name] -= part
            if not standing[name]:
                del standing[name]
    return places, taken


class UsualFall(msgspec.Struct, frozen=True, order=True, cache_hash=True):
    """A hit that no one soaks or moves, as a forecast plays it. It stops at the first 0."""

    parts: tuple[int, ...]
    first: int
    """Which characteristic it falls on, if it is the first."""

    def __call__(self, life: Sequence[int], is_first: bool) -> list[int]:
        left = list(life)
        for part in self.parts:
            left[self.first if is_first else left.index(max(left))] -= part
        return left


class Victim(msgspec.Struct, frozen=True):
    """A victim, as the dice that place a wound need them. By default, nothing is left over."""

    life: list[int] = []
    """What is left of each characteristic."""
    hidden: bool = False
    """The roller may not know that, so nor how many picks it calls for."""

    @classmethod
    def of(cls, table: Table, victim: Character) -> "Victim":
        return cls([*physical(victim).values()], not table.by.plays(victim.id))

    def place(self, dice: Dice, wound: Wound) -> tuple[str, list[str]]:
        """E14: the characteristic that a wound falls on, and the picks for what is left over."""

        def pick(is_later: bool) -> int:
            if is_later and isinstance(dice, GivenDice) and only_given(dice, 0, _NO_PICKS):
                dice.roll_the_rest()
            return dice.one(6)

        placed = self.place_by(pick, wound)
        while self.hidden and isinstance(dice, GivenDice) and not dice.all_read:
            dice.one(6)
        return placed

    def place_by(self, d6: Callable[[bool], int], wound: Wound) -> tuple[str, list[str]]:
        """`d6` is told whether it is for what is left over."""
        picks: list[str] = []

        def pick_one(standing: Collection[str]) -> str:
            place = (d6(bool(picks)) - 1) * len(standing) // 6 if len(standing) > 1 else 0
            picks.append([*standing][place])
            return picks[-1]

        left = dict(zip(PHYSICAL, self.life, strict=False))
        first = pick_one([name for name in left if left[name] > 0] or PHYSICAL)
        _fall(Wound.of(wound.parts, first), left, pick_one)
        return first, picks[1:]


def with_placing(dice: list[ShownDie], first: int) -> list[ShownDie]:
    """The dice from `first` on are named as those that place the wound."""
    return [replace(die, name="where") if at == first else die for at, die in enumerate(dice)]


def require_life(table: Table, victim: Character) -> None:
    if not harm.has_life(table, victim):
        raise Refusal(
            f"{victim} has no {listed(PHYSICAL)} to wound. The GM can give them a UPP, or the "
            f"counter {table.game.life.counter}."
        )


def _land(table: Table, victim: Character, wound: Wound) -> Wound:
    """What neither the victim nor the dice have placed goes on the highest characteristic."""
    picks, before = iter(wound.picks), wound.taken

    def choose(standing: dict[str, int]) -> str:
        return same(next(picks, ""), standing) or max(standing, key=standing.__getitem__)

    life = {name: left + before.get(name, 0) for name, left in physical(victim).items()}
    places, taken = _fall(wound, life, choose)
    amounts, first = (
        {name: before.get(name, 0) - taken.get(name, 0) for name in life},
        next(iter(life)),
    )
    # Damage that no characteristic had room for is dealt too, so that undo knows of it.
    amounts[first] -= sum(wound.parts) - sum(taken.values())
    harm.shift(table, victim, ABILITIES, amounts)
    return replace(wound, places=[place or first for place in places], taken=taken)


def deal(table: Table, victim: Character, wound: Wound, *, may_soak: bool = True) -> None:
    """The wound lands at once, in place of what it has taken. It may then be soaked or moved."""
    require_life(table, victim)
    table.say(f"{victim} takes {sum(wound.parts)} damage.")
    suffer(table, victim, wound, may_soak=may_soak)


def suffer(table: Table, victim: Character, wound: Wound, *, may_soak: bool = True) -> None:
    if not physical(victim):
        harm.hurt(table, victim, sum(wound.parts))  # An animal has only its hits.
        return
    wound = _land(table, victim, wound)
    choices = [*_soaks(table, victim, wound)] * may_soak + _moves(victim, wound)
    if choices and wound.taken:
        keep = Choice("Take it as it is", "xp.place", {"character": victim.id})
        deed = "soak" if choices[0].action == "xp.soak" else "move"
        table.offer(
            WOUND,
            f"{victim} may {deed} that wound.",
            [*choices, keep],
            owner=victim,
            data={"wound": msgspec.to_builtins(wound), "may_soak": may_soak},
            fleeting=True,
            owner_knows=True,
        )


def _soaks(table: Table, victim: Character, wound: Wound) -> list[Choice]:
    xp = victim.part(XpSheet).points if table.settings(XpSettings).soak else 0
    return [
        Choice(
            f"Soak {dm}: {dice_count(dice_for(dm))} from XP",
            "xp.soak",
            {"character": victim.id, "dm": dm},
        )
        for dm in range(1, min(sum(wound.parts), _MOST_SOAKS_OFFERED) + 1)
        if can_succeed(xp, dm)
    ]


def _moves(victim: Character, wound: Wound) -> list[Choice]:
    """A monster's dice fall in the usual way, so that the GM is not asked after every hit."""
    if wound.at_random or victim.monster:
        return []
    return [
        Choice(
            f"The {part} on {name}, not {place}",
            "xp.place",
            {"character": victim.id, "places": [*wound.places[:at], name, *wound.places[at + 1 :]]},
        )
        for at, (part, place) in enumerate(zip(wound.parts, wound.places, strict=True))
        for name in physical(victim)
        if part and name != place and at < _MOST_DICE_OFFERED
    ]


def fresh_wound(table: Table, victim: Character) -> tuple[FollowUp, Wound]:
    """Close the offer on the victim's latest wound, and give the wound."""
    for offer in reversed(table.waiting(WOUND, victim)):
        is_fresh = table.is_open(offer, offer.choices[0])
        if is_fresh and (taken := table.take(WOUND, victim, wound=offer.data["wound"])):
            return taken, msgspec.convert(taken.data["wound"], Wound)
    raise Refusal(
        f"{victim} has no fresh wound. One is open until it is healed, they next roll, or "
        "their time for it has passed."
    )


@rule.action("xp place Troh STR,DEX,END")
def place(
    table: Table,
    character: Annotated[Character, Arg("Who was wounded.")],
    places: Annotated[
        list[str] | None, Arg("A characteristic for each die, in order; by default, as they fell.")
    ] = None,
) -> None:
    """Choose where each die of a fresh wound goes."""
    offer, wound = fresh_wound(table, character)
    if not places:
        table.title = f"{character} takes the wound"
        return
    if wound.at_random:
        raise Refusal("The dice chose where that wound falls, so it cannot be moved.")
    if len(places) != len(wound.parts):
        raise Refusal(f"Give a characteristic for each die: {listed(wound.parts)}.")
    names = physical(character)
    chosen = [pick(one, names, f"Damage cannot go on {quoted(one)}.") for one in places]
    table.title = f"{character} chooses where the wound falls"
    deal(table, character, replace(wound, places=list(chosen)), may_soak=offer.data["may_soak"])
