"""Answering a hit with a move that raises one's defence for a moment. The attack's dice stand."""

from collections.abc import Iterator

from boxcars.core.rolls.moves.boosting import paid_with
from boxcars.kit import Character, Choice, Table, common
from boxcars.kit.game.boosts import payers
from boxcars.kit.game.gifts import read_gifts
from boxcars.kit.game.saved import SavedRoll, saved_rolls
from boxcars.kit.game.tags import can_concentrate
from boxcars.kit.game.turn_order import turn_at_hand
from boxcars.kit.play.common import AC
from boxcars.text import same

PARRY = "parry"


def _guard(table: Table, move: SavedRoll) -> int:
    """What it adds to the defence, if that is all that it does, and for no more than a round."""
    tag = move.tag
    is_more = move.text or move.skill or move.saving_throw or move.damage or move.heal or move.then
    if not tag or is_more or move.concentrate or not (tag.rounds == 1 or "turn" in tag.until):
        return 0
    gifts = read_gifts(tag.gives or table.game.tags.get(tag.name, ""))
    defence = [table.game.defence or AC]
    return sum(int(one.what) for one in gifts if one.on == "number" and same(one.only, defence))


def parries(table: Table, who: Character) -> Iterator[tuple[SavedRoll, int]]:
    """Those that are not up already, each as it would be paid for, and with what it adds."""
    sheet = common(who)
    for move in saved_rolls(table.documents, who.id):
        if move.tag and (bonus := _guard(table, move)) > 0 and not same(move.tag.name, sheet.tags):
            able = (one for one in payers(move.cost, sheet.counters) if sheet.counters[one] > 0)
            yield paid_with(move, sheet.counters, next(able, "")), bonus


def _choice(table: Table, who: Character, move: SavedRoll) -> Choice:
    label = table.game.layout.labels.get(move.cost)
    cost = f"one of the {label}" if label else move.cost
    return Choice(move.name, PARRY, {"character": who.id, "move": move.name}, cost=cost)


def offer_parry(table: Table, target: Character) -> None:
    """It is offered before the damage lands, whether or not it would be enough."""
    choices = [_choice(table, target, move) for move, _ in parries(table, target)]
    if choices and can_concentrate(table, target):
        table.offer(
            PARRY,
            f"{target} is hit, and may react.",
            choices,
            owner=target,
            data={"this_round": True, "turn": turn_at_hand(table), "secret": target.monster},
            fleeting=True,
        )
