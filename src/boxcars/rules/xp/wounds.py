"""Damage to Strength, Dexterity and Endurance: soaking it, taking it and healing it (E9)."""

from typing import Annotated, Any, Literal

from boxcars.kit import Arg, Character, Refusal, Table
from boxcars.kit.values import merged
from boxcars.kit.words import counted, same
from boxcars.rules.xp.draws import Dm, Draw, DrawResult, drawable
from boxcars.rules.xp.sheet import XpSettings, XpSheet, current, number_for, rule

Physical = Literal["STR", "DEX", "END"]
Hurt = Annotated[Character, Arg("Who is hurt.")]
Where = Annotated[Physical, Arg("The characteristic that is damaged.")]
Damage = Annotated[int, Arg("Points of damage.", least=1)]


def _on_sheet(character: Character, characteristic: str) -> str:
    name = same(characteristic, character.abilities)
    if name is None:
        raise Refusal(f"{character} has no {characteristic}. Set their UPP first.")
    return name


def _inflict(table: Table, character: Character, characteristic: str, damage: int) -> None:
    sheet = character.part(XpSheet)
    taken = min(damage, max(current(character, characteristic), 0))
    if taken:
        wound = number_for(characteristic, sheet.wounds) + taken
        sheet.wounds = merged(sheet.wounds, {characteristic: wound})
    table.say(f"{character}'s {characteristic} stands at {current(character, characteristic)}.")
    if damage > taken:
        table.say(f"{counted(damage - taken, 'point')} of damage left over, for the GM to place.")


class Soak(Draw, frozen=True, kw_only=True):
    characteristic: str
    damage: int

    def through(self, result: DrawResult) -> int:
        return max(self.damage - result.dm, 0)

    def apply(self, table: Table, result: DrawResult) -> None:
        super().apply(table, result)
        _inflict(table, table.cast[str(self.character)], self.characteristic, self.through(result))

    def verdict(self, result: DrawResult) -> str:
        through = f"{self.through(result)} of {self.damage} damage gets through"
        return f"{str(result.grade).capitalize()}: {through}, for {result.cost} XP"


@rule.action("xp soak Troh END --damage 5 --dm 1")
def soak(
    table: Table, character: Hurt, characteristic: Where, *, damage: Damage, dm: Dm = 1
) -> Soak:
    """Draw on experience to soak damage: each +1 won takes a point off it."""
    if not table.settings(XpSettings).soak:
        raise Refusal("Soaking is off in this campaign (E9). The GM can set soak=on.")
    name, xp = _on_sheet(character, characteristic), character.part(XpSheet).points
    drawable(table, character, xp, dm)
    table.title = f"{character} tries to soak {damage} damage to {name}"
    return Soak(character=character.id, xp=xp, dm=dm, characteristic=name, damage=damage)


@rule.action("xp wound Troh END --damage 3", gm=True)
def wound(
    table: Table, character: Hurt, characteristic: Where, *, damage: Damage
) -> dict[str, Any]:
    """Deal damage that is not soaked."""
    name = _on_sheet(character, characteristic)
    table.title = f"{character} takes {damage} damage to {name}"
    _inflict(table, character, name, damage)
    return {"left": current(character, name)}


@rule.action("xp heal Troh END --points 2", gm=True)
def heal(
    table: Table,
    character: Hurt,
    characteristic: Annotated[Physical | None, Arg("Just this characteristic.")] = None,
    *,
    points: Annotated[int | None, Arg("Just this many points of each wound.", least=1)] = None,
) -> dict[str, Any]:
    """Heal wounds to characteristics: by default, all of them."""
    sheet = character.part(XpSheet)
    chosen = [name for name in sheet.wounds if not characteristic or same(name, [characteristic])]
    if not chosen:
        raise Refusal(f"{character} has no wound to {characteristic or 'any characteristic'}.")
    left = {name: max(sheet.wounds[name] - points, 0) if points else 0 for name in chosen}
    sheet.wounds = merged(sheet.wounds, {name: wound or None for name, wound in left.items()})
    table.title = f"{character} heals"
    return {"wounds": sheet.wounds}
