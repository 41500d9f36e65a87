"""The rolls that a critical leads to: an extra attack, or a second defence (X5, X6, X8)."""

from collections.abc import Mapping
from typing import Annotated

from boxcars.errors import NotAllowed
from boxcars.kit import Arg, Character, Choice, FollowUp, Refusal, Table
from boxcars.rules.xceptional.sheet import Stance, rule, stands

REPEAT = "repeat roll"
_WAIVE = "xceptional.waive"


def offer_attack(
    table: Table, player: Character, monsters: list[Character], chosen: Mapping[str, str]
) -> None:
    """`monsters` stood before the critical's own hit, which may yet be moved."""
    only = monsters[0] if len(monsters) == 1 else None
    is_open = any(stands(table, one) for one in monsters)
    choices = [
        Choice(
            "Attack again" if only else f"Attack {monster}",
            "xceptional.attack",
            {"character": player.id, "monster": monster.id, **chosen},
        )
        for monster in monsters
    ]
    table.offer(
        REPEAT,
        f"{player} attacks {only} again." if only else f"{player} attacks again.",
        choices,
        owner=player,
        data={"stance": "attack", "this_round": True},
        fleeting=True,
        lapse_note=f"{player}'s repeat attack lapses." if is_open else "",
    )


def offer_defence(
    table: Table, player: Character, monster: Character, chosen: Mapping[str, str]
) -> None:
    pair = {"character": player.id, "monster": monster.id}
    table.offer(
        REPEAT,
        f"{player} must defend against {monster} again.",
        [
            Choice("Defend again", "xceptional.defend", {**pair, **chosen}),
            Choice("Waive it", _WAIVE, pair),
        ],
        owner=player,
        data={"monster": monster.id, "stance": "defend"},
    )


def take_repeat(table: Table, stance: Stance, player: Character, monster: Character) -> None:
    """A roll counts as the repeat that waits for it: any attack, or a defence against that foe."""
    if stance == "attack":
        table.take(REPEAT, player, stance=stance)
    else:
        table.take(REPEAT, player, stance=stance, monster=monster.id)


@rule.while_open(REPEAT)
def both_stand(table: Table, follow_up: FollowUp, choice: Choice) -> bool:
    ids = choice.arguments["character"], choice.arguments["monster"]
    fighting = all(table.cast.has(id) and stands(table, table.cast[id]) for id in ids)
    return fighting and (table.by.gm or choice.action != _WAIVE)


@rule.action("xceptional waive Ava", gm=True, rare=True)
def waive(
    table: Table,
    character: Annotated[Character, Arg("Who must defend again.")],
    monster: Annotated[Character | None, Arg("Against whom; the earliest if left out.")] = None,
) -> None:
    """Let a character off a second defence."""
    if not table.by.gm:
        raise NotAllowed("Only the GM may waive a second defence. Roll it, or ask them.")
    for one in table.waiting(REPEAT, character):
        if (
            one.data["stance"] == "defend"
            and (monster is None or one.data["monster"] == monster.id)
            and table.answering in (None, one.id)
            and table.is_open(one, one.choices[0])
        ):
            table.answer(one)
            foe = table.cast[one.data["monster"]]
            table.title = f"{character}'s second defence against {foe} is waived"
            return
    against = f" against {monster}" if monster else ""
    raise Refusal(f"{character} owes no second defence{against}. See what is waiting.")
