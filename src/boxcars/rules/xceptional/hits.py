"""What a roll leads to, and where a hit lands (X5 to X8)."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from boxcars.kit import Arg, Character, Choice, Refusal, Table
from boxcars.rules.xceptional.matchup import Stance
from boxcars.rules.xceptional.sheet import (
    XceptionalSettings,
    XceptionalSheet,
    is_out,
    pool_named,
    rule,
)

HIT = "hit"
REPEAT = "repeat roll"
Chooser = Literal["player", "gm"]


class Effect(NamedTuple):
    chooser: Chooser | None
    """Who places the hit; None for no hit."""
    again: bool = False


EFFECTS: dict[Stance, dict[str, Effect]] = {
    "attack": {
        "critical success": Effect("player", again=True),
        "success": Effect("player"),
        "failure": Effect("gm"),
        "critical failure": Effect(None),
    },
    "defend": {
        "critical success": Effect(None),
        "success": Effect("player"),
        "failure": Effect("gm"),
        "critical failure": Effect("gm", again=True),
    },
}


def usual_pool(pools: Mapping[str, int], stance: Stance, chooser: Chooser, trait: str) -> str:
    """The smallest pool for whoever wants the target down, the largest for whoever wants it up."""
    wants_down = (chooser == "player") == (stance == "attack")

    def preference(name: str) -> tuple[int, bool]:
        just_rolled = stance == "defend" and name == trait
        return pools[name] if wants_down else -pools[name], just_rolled == (chooser == "player")

    return min(pools, key=preference)


def after_hit(pools: Mapping[str, int], pool: str) -> dict[str, int]:
    return {**pools, pool: max(pools[pool] - 1, 0)}


def end_fight_for(table: Table, fighter: Character) -> None:
    """Withdraw the hits on someone, and the repeat rolls by or against them."""
    for one in (*table.waiting(REPEAT), *table.waiting(HIT, fighter)):
        if fighter.id in (one.about, one.data.get("monster")):
            table.withdraw(one, f"No longer waiting: {one.text}")


def _land(table: Table, target: Character, pool: str) -> None:
    sheet = target.part(XceptionalSheet)
    sheet.pools = after_hit(sheet.pools, pool)
    table.say(f"{target} takes a hit on {pool}.")
    if is_out(sheet.pools):
        table.say(f"{target} is out of the fight.")
        end_fight_for(table, target)


def deal_hit(
    table: Table, stance: Stance, chooser: Chooser, player: Character, target: Character, trait: str
) -> None:
    pools = target.part(XceptionalSheet).pools
    if not pools or is_out(pools):
        table.say(f"{target} is already out of the fight.")
    elif table.settings(XceptionalSettings).place_hits == "usual":
        _land(table, target, usual_pool(pools, stance, chooser, trait))
    else:
        table.offer(
            HIT,
            f"{player if chooser == 'player' else 'The GM'} chooses where {target} is hit.",
            [
                Choice(name, "xceptional.place", {"target": target.id, "pool": name})
                for name in pools
            ],
            owner=player if chooser == "player" else None,
            about=target,
        )


@rule.action("xceptional place Troll LOW")
def place(
    table: Table,
    target: Annotated[Character, Arg("Who was hit.", target=True)],
    pool: Annotated[str, Arg("The life pool that loses a point.", suggest="xceptional.pools")],
) -> dict[str, Any]:
    """Place a hit that is waiting for its chooser."""
    if table.take(HIT, target) is None:
        raise Refusal(
            f"No hit on {target} is waiting for you to place (X8). "
            "Hits wait only with the setting place_hits=ask."
        )
    pool = pool_named(target, pool)
    table.title = f"The hit on {target} is placed"
    _land(table, target, pool)
    return {"pool": pool, "out": is_out(target.part(XceptionalSheet).pools)}
