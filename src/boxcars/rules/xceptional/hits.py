"""What a roll leads to, and where a hit lands (X5 to X8)."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

import msgspec

from boxcars.errors import Command, Setting
from boxcars.kit import Arg, Character, Choice, FollowUp, Refusal, Table, harm
from boxcars.rules.xceptional.healing import POOLS
from boxcars.rules.xceptional.sheet import (
    Stance,
    XceptionalSettings,
    XceptionalSheet,
    can_fight,
    has_fallen,
    is_out,
    is_present,
    pool_named,
    rule,
    stands,
)
from boxcars.rules.xceptional.withdrawals import HIT, PLACED

_MOVE = "xceptional.move-hit"
Chooser = Literal["player", "gm"]


class Consequence(NamedTuple):
    """What a grade leads to."""

    chooser: Chooser | None
    """Who places the hit; None for no hit."""
    again: bool = False


CONSEQUENCES: dict[Stance, dict[str, Consequence]] = {
    "attack": {
        "critical success": Consequence("player", again=True),
        "success": Consequence("player"),
        "failure": Consequence("gm"),
        "critical failure": Consequence(None),
    },
    "defend": {
        "critical success": Consequence(None),
        "success": Consequence("player"),
        "failure": Consequence("gm"),
        "critical failure": Consequence("gm", again=True),
    },
}


def usual_pool(pools: Mapping[str, int], stance: Stance, chooser: Chooser, trait: str) -> str:
    """The smallest pool for whoever wants the target down, the largest for whoever wants it up."""
    wants_down = (chooser == "player") == (stance == "attack")

    def preference(name: str) -> tuple[int, bool]:
        just_rolled = stance == "defend" and name == trait
        return pools[name] if wants_down else -pools[name], just_rolled == (chooser == "player")

    return min(pools, key=preference)


def _land(table: Table, target: Character, pool: str, moved_from: str = "") -> None:
    table.say(f"{target} takes a hit on {pool}.")
    harm.shift(table, target, POOLS, {pool: -1} | ({moved_from: 1} if moved_from else {}))


class Hit(msgspec.Struct, frozen=True):
    """A hit that a roll has earned, before it lands."""

    stance: Stance
    chooser: Chooser
    player: Character
    target: Character

    @property
    def owner(self) -> Character | None:
        return self.player if self.chooser == "player" else None

    def deal(self, table: Table, trait: str, named: str) -> str | None:
        """Land it, or leave it to wait. Returns the pool if that was picked for the chooser."""
        target, pools = self.target, self.target.part(XceptionalSheet).pools
        if not can_fight(table, target):
            table.say(f"{target} is already out of the fight.")
        elif self.chooser == "player" and named in pools:
            _land(table, target, named)
        elif table.settings(XceptionalSettings).place_hits == "usual":
            pool = usual_pool(pools, self.stance, self.chooser, trait)
            had_some = pools[pool] > 0
            _land(table, target, pool)
            return pool if had_some else None
        else:
            table.offer(
                HIT,
                f"{self.owner or 'The GM'} chooses where {target} is hit.",
                [
                    Choice(name, "xceptional.place", {"target": target.id, "pool": name})
                    for name in pools
                ],
                owner=self.owner,
                about=target,
            )
        return None

    def offer_move(self, table: Table, pool: str) -> None:
        pools = self.target.part(XceptionalSheet).pools
        if len(pools) > 1:
            whose = "the" if self.owner or self.stance == "defend" else f"{self.player}'s"
            table.offer(
                PLACED,
                f"{self.owner or 'The GM'} may move {whose} hit on {self.target}'s {pool}.",
                [
                    Choice(f"Move to {name}", _MOVE, {"character": self.player.id, "pool": name})
                    for name in pools
                    if name != pool
                ],
                owner=self.owner,
                about=self.player,
                data={"target": self.target.id, "pool": pool, "felled": is_out(pools)},
            )


@rule.while_open(HIT)
def target_stands(table: Table, follow_up: FollowUp, choice: Choice) -> bool:
    target = table.cast[choice.arguments["target"]]
    return stands(table, target) and choice.arguments["pool"] in target.part(XceptionalSheet).pools


@rule.while_open(PLACED)
def can_move(table: Table, follow_up: FollowUp, choice: Choice) -> bool:
    """Not if the wound has healed, nor if the target has since fallen to another hit."""
    if not table.cast.has(follow_up.data["target"]):
        return False
    target, pool = table.cast[follow_up.data["target"]], follow_up.data["pool"]
    sheet = target.part(XceptionalSheet)
    return (
        is_present(target)
        and {pool, choice.arguments["pool"]} <= sheet.pools.keys()
        and sheet.pools[pool] < sheet.full(pool)
        and (follow_up.data["felled"] or not is_out(sheet.pools))
    )


class Placed(msgspec.Struct, frozen=True):
    """Where a hit landed, and whether its target is now out."""

    pool: str
    out: bool


@rule.action("xceptional place Troll LOW")
def place(
    table: Table,
    target: Annotated[Character, Arg("Who was hit.", target=True)],
    pool: Annotated[str, Arg("The life pool that loses a point.", suggest="xceptional.pools")],
) -> Placed:
    """Place a hit that is waiting for its chooser."""
    if not can_fight(table, target) or table.take(HIT, target) is None:
        raise Refusal(
            f"No hit on {target} is waiting for you to place. Hits wait only with ",
            Setting("place_hits", "ask"),
            ". One that has landed is moved with ",
            Command(_MOVE),
            ".",
        )
    pool = pool_named(target, pool)
    table.title = f"The hit on {target} is placed"
    _land(table, target, pool)
    return Placed(pool, has_fallen(target))


@rule.action("xceptional move-hit Ava HIGH", rare=True)
def move_hit(
    table: Table,
    character: Annotated[Character, Arg("Who rolled the attack or the defence.")],
    pool: Annotated[str, Arg("The life pool that loses the point instead.")],
) -> Placed:
    """Move the hit of a character's last roll, if it was placed for you."""
    placed = table.take(PLACED, character)
    if placed is None or not any(table.is_open(placed, one) for one in placed.choices):
        raise Refusal(
            f"{character}'s last roll left no hit for you to move. Its chooser can move it "
            "once, until that character rolls again. After that the GM can edit the pools."
        )
    target, old = table.cast[placed.data["target"]], placed.data["pool"]
    pool = pool_named(target, pool)
    if pool == old:
        raise Refusal(f"That hit is on {old} already. Name another pool, or leave it.")
    table.title = f"The hit on {target} moves from {old} to {pool}"
    _land(table, target, pool, old)
    return Placed(pool, has_fallen(target))
