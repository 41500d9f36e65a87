"""Classic Traveller's combat: the attack, where its damage falls, and soaking it (E9, E10)."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import product
from typing import Annotated, Any, Literal, Self

import msgspec

from boxcars.errors import TooLarge
from boxcars.kit import (
    Actor,
    Arg,
    Character,
    Dice,
    GivenDice,
    Grid,
    Handful,
    Refusal,
    Report,
    ShownDie,
    Table,
    WeaponHit,
)
from boxcars.odds import Distribution
from boxcars.rules.xp.criticals import offer_benefit
from boxcars.rules.xp.sheet import PHYSICAL, XpSettings, XpSheet, physical, rule
from boxcars.rules.xp.throws import Throw, ThrowResult, throw
from boxcars.rules.xp.wounding import (
    UsualFall,
    Victim,
    Wound,
    deal,
    require_life,
    suffer,
    with_placing,
)
from boxcars.text import dice_count, fold, quoted

MAX_DAMAGE_DICE = 20
_MOST_DICE_FORECAST = 5


class Weapon(msgspec.Struct, frozen=True):
    """A weapon's damage, such as `3D-3`."""

    dice: int
    modifier: int = 0

    @classmethod
    def read(cls, text: str) -> "Weapon":
        plain = fold(text).replace(" ", "").replace("−", "-")
        found = re.fullmatch(r"([0-9]{0,4})(?:d6?)?([-+][0-9]{1,3})?", plain)
        if not (found and plain.strip("+-0123456789") and int(found[1] or 1)):
            raise Refusal(f"{quoted(text)} is not a weapon's damage. Write it as 3D or 2D+2.")
        if int(found[1] or 1) > MAX_DAMAGE_DICE:
            raise TooLarge(f"A weapon rolls at most {MAX_DAMAGE_DICE} dice. Give fewer.")
        return cls(int(found[1] or 1), int(found[2] or 0))

    def odds(self) -> Distribution[int]:
        total = sum([Distribution(dict.fromkeys(range(1, 7), 1))] * self.dice, Distribution({0: 1}))
        return total.map(lambda one: max(one + self.modifier, 0))


class AttackResult(ThrowResult, frozen=True):
    """A throw, with the damage of a hit."""

    damage: int = 0
    damage_dice: list[int] = []
    first_wound: str | None = None
    """The characteristic that all of it falls on, if the victim was unwounded."""
    picks: list[str] = []


class Shot(Throw, frozen=True, kw_only=True):
    """A throw to hit. Real dice are the throw's two, the damage, and a first wound's picks."""

    victim: str
    weapon: Weapon
    first_wound: bool
    on: Victim = Victim()
    hit: ThrowResult | None = None
    """For a reroll of the damage: the throw that stands."""

    @property
    def aimed_at(self) -> str:
        return self.victim

    def as_seen_by(self, by: Actor) -> Self:
        return self if by.plays(self.victim) else msgspec.structs.replace(self, on=Victim())

    def as_things_stand(self, table: Table) -> Self:
        victim = table.cast[self.victim]
        require_life(table, victim)
        first = bool(physical(victim)) and not victim.part(XpSheet).wounds
        return msgspec.structs.replace(self, first_wound=first, on=Victim.of(table, victim))

    def resolve(self, dice: Dice) -> AttackResult:
        if self.hit and isinstance(dice, GivenDice) and not dice.all_read:
            dice.roll_the_rest()
        return self._with_damage(self.hit or super().resolve(dice), dice)

    def second_chance(self, result: ThrowResult) -> Literal["failure", "amount"]:
        return "amount" if result.success else "failure"

    def for_reroll(self, first: ThrowResult) -> Self:
        thrown = {name: getattr(first, name) for name in ThrowResult.__struct_fields__}
        return msgspec.structs.replace(self, hit=ThrowResult(**thrown)) if first.success else self

    def rank(self, result: ThrowResult) -> tuple[int, ...]:
        return (getattr(result, "damage", 0),) if self.hit else super().rank(result)

    def after_grant(self, result: ThrowResult, dice: Dice) -> AttackResult:
        return self._with_damage(result, dice)

    def _with_damage(self, thrown: ThrowResult, dice: Dice) -> AttackResult:
        fields = msgspec.structs.asdict(thrown)
        if thrown.success:
            faces = list(dice.each(self.weapon.dice, 6))
            fields |= {"damage": max(sum(faces) + self.weapon.modifier, 0), "damage_dice": faces}
            if self.first_wound:
                wound = Wound.of(faces, None).less(-self.weapon.modifier)
                fields["first_wound"], fields["picks"] = self.on.place(dice, wound)
        return AttackResult(**fields)

    def odds(self) -> Distribution[Any]:
        return self._odds_of(partial(Throw.resolve, self))

    def reroll_odds(self, first: ThrowResult) -> Distribution[Any]:
        if self.hit:
            return self.weapon.odds().map(lambda one: max(one, *self.rank(first)))
        return self._odds_of(lambda dice: self.better(first, Throw.resolve(self, dice)))

    def beside_odds(self, table: Table) -> Report:
        name, lands = table.cast[self.victim].name, 1 - self.odds().p(self.grades[0])
        mean = lands * self.weapon.odds().mean()
        data = {"name": name, "lands": str(lands), "mean_damage": str(mean)}
        row = [name, f"{float(lands):.2%}", f"{float(mean):.2f}"]
        return Report({"targets": [data]}, [Grid("", ["Target", "Lands", "Mean damage"], [row])])

    def apply(self, table: Table, result: ThrowResult) -> None:
        if not (isinstance(result, AttackResult) and result.success):
            return
        attacker, victim = table.cast[str(self.character)], table.cast[self.victim]
        # A blind roll may be settled after someone else has drawn first blood.
        first = None if victim.part(XpSheet).wounds else result.first_wound
        wound = Wound.of(result.damage_dice, first, result.picks if first else ())
        deal(table, victim, wound.less(-self.weapon.modifier))
        if result.grade == "critical success" and not attacker.monster:
            offer_benefit(table, attacker, self.skill, victim)

    def show(self, result: ThrowResult, thrown: Sequence[Handful]) -> list[ShownDie]:
        shown = super().show(result, thrown)
        start = 0 if self.hit or result.roll is None else 2
        damage = range(start, start + self.weapon.dice)
        shown = [
            msgspec.structs.replace(die, colour="red") if at in damage else die
            for at, die in enumerate(shown)
        ]
        return with_placing(shown, damage.stop)

    def reading(self, result: ThrowResult) -> str:
        return "" if result.roll is None else super().reading(result)

    def verdict(self, result: ThrowResult) -> str:
        hit = f"a hit, for {getattr(result, 'damage', 0)} damage" if result.success else "a miss"
        return f"{super().verdict(result)}: {hit}"


def land(table: Table, hit: WeaponHit, damage: int) -> None:
    """A hit of a move, which wounds and earns what a lone attack would."""
    victim, faces = hit.victim, hit.damage_faces or [damage]
    wound = Wound.of(faces, None).less(sum(faces) - damage)
    if damage and physical(victim) and not victim.part(XpSheet).wounds:
        table.roll_the_rest()
        placed = Victim.of(table, victim).place_by(lambda _: table.roll("1d6", victim), wound)
        wound = Wound.of(wound.parts, *placed)
    suffer(table, victim, wound)
    if hit.attacker and not hit.attacker.monster and len(bare := hit.faces[:2]) == 2:
        critical = table.settings(XpSettings).critical
        thrown = Throw(target=sum(bare) - hit.margin, critical=critical).resolve(GivenDice(bare))
        if thrown.grade == "critical success":
            offer_benefit(table, hit.attacker, hit.skill, victim)


@lru_cache(maxsize=256)
def falls(damage: str, total: int) -> list[UsualFall]:
    """Damage that the weapon's own dice cannot come to falls as one die."""
    try:
        weapon = Weapon.read(damage)
    except Refusal:
        weapon = Weapon(0)
    if weapon.dice > _MOST_DICE_FORECAST:
        raise TooLarge(f"It has more than {_MOST_DICE_FORECAST} dice to place.")
    throws = product(range(1, 7), repeat=weapon.dice)
    fitting = [list(one) for one in throws if one and sum(one) + weapon.modifier == total]
    every = [Wound.of(one, None).less(-weapon.modifier).parts for one in fitting] or [[total]]
    return [UsualFall(tuple(parts), first) for parts in every for first in range(len(PHYSICAL))]


@rule.action("xp attack Troh Pirate --skill AutoPistol --damage 3D --dm 1", deed=True)
def attack(
    table: Table,
    character: Annotated[Character, Arg("Who attacks.")],
    victim: Annotated[Character, Arg("Who is attacked.", target=True)],
    *,
    skill: Annotated[str, Arg("The weapon's skill.", suggest="skills", longest=60)] = "",
    damage: Annotated[str, Arg("The weapon's damage, such as 3D or 2D+2.", longest=20)] = "3D",
    dm: Annotated[int, Arg("Other modifiers: range, armor, cover.", label="DM")] = 0,
    weapon: Annotated[str, Arg("The weapon's name, for the log.", rare=True)] = "",
) -> Shot:
    """Throw 8+ to hit, and roll the damage. Real dice: the throw, the damage, and its picks."""
    dealt = Weapon.read(damage)
    if victim is character:
        raise Refusal(f"{character} cannot attack themselves. Name someone else.")
    thrown = throw(table, character, skill, dm=dm)
    fields = msgspec.structs.asdict(thrown)
    check = Shot(**fields, victim=victim.id, weapon=dealt, first_wound=False)
    check = check.as_things_stand(table)
    means = weapon or thrown.skill
    table.title = f"{character} attacks {victim}" + (means and f" with {means}")
    table.explanation += f"; on a hit, {dice_count(dealt.dice)} of damage" + (
        ", and 1 for where a first wound falls" * check.first_wound
    )
    return check
