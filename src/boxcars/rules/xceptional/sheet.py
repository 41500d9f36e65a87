"""What Xceptional keeps: life pools, weapon, armor and the Critical Die's colour."""

from collections.abc import Mapping
from typing import Annotated, Literal

from boxcars.kit import (
    Arg,
    Character,
    Fact,
    Importing,
    Part,
    Rule,
    Scores,
    Settings,
    Table,
    common,
    state,
)
from boxcars.text import pick, quoted

Stance = Literal["attack", "defend"]
_USUAL_POOLS = (("HIGH",), ("LOW",), ("Rage",), ("Precognition",), ("Grace",))


def is_out(pools: Mapping[str, int]) -> bool:
    return any(left <= 0 for left in pools.values())


class XceptionalSheet(Part):
    pools: Annotated[
        Scores,
        Arg(
            "Life pools as they stand, such as 'HIGH 6, LOW 2'.",
            least=0,
            label="pool",
            importing=Importing(scores=_USUAL_POOLS),
        ),
    ] = {}
    full_pools: Annotated[
        Scores, Arg("Life pools when unhurt.", least=0, label="full pool", rare=True)
    ] = {}
    weapon: Annotated[int, Arg("Weapon rating.")] = 0
    armor: Annotated[int, Arg("Armor rating.", importing=Importing(headers=("armour",)))] = 0
    critical_die: Annotated[
        str, Arg("The colour of the Critical Die.", label="Critical Die", longest=30, rare=True)
    ] = "red"

    def facts(self, character: Character) -> list[Fact]:
        if not (self.pools or self.weapon or self.armor):
            return []
        pools = ", ".join(
            f"{name} {left}" + (f"/{full}" if (full := self.full(name)) != left else "")
            for name, left in self.pools.items()
        )
        out = is_out(self.pools)
        facts = [
            Fact(
                "Pools",
                pools + (" (out of the fight)" if out else ""),
                glance=True,
                alert=out,
                field="pools",
            ),
            Fact("Weapon", str(self.weapon), field="weapon"),
            Fact("Armor", str(self.armor), field="armor"),
            Fact("Critical Die", "" if character.monster else self.critical_die),
        ]
        return [fact for fact in facts if fact.text]

    def full(self, pool: str) -> int:
        return self.full_pools.get(pool, self.pools[pool])


class XceptionalSettings(Settings, frozen=True):
    place_hits: Annotated[
        Literal["usual", "ask"], Arg("Place hits at once in the usual way, or ask their chooser.")
    ] = "usual"


rule = Rule(
    "xceptional",
    "Xceptional player-facing rolls",
    sheet=XceptionalSheet,
    settings=XceptionalSettings,
    screen="boxcars.rules.xceptional.screen:SCREEN",
)


def pool_named(character: Character, typed: str) -> str:
    pools = character.part(XceptionalSheet).pools
    return pick(typed, pools, f"{character} has no pool {quoted(typed)}.", "Set their pools first.")


def has_fallen(fighter: Character) -> bool:
    return is_out(fighter.part(XceptionalSheet).pools)


def is_present(fighter: Character) -> bool:
    return not (fighter.retired or common(fighter).offstage)


def can_fight(table: Table, fighter: Character) -> bool:
    """Another rule may keep someone up who has an empty pool."""
    pools = fighter.part(XceptionalSheet).pools
    return bool(pools) and (not is_out(pools) or state(table, fighter) == "up")


def stands(table: Table, fighter: Character) -> bool:
    return can_fight(table, fighter) and is_present(fighter)
