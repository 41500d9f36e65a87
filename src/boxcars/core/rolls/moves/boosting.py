"""A move as it is when a higher counter pays for it."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from boxcars.errors import Flag, Refusal
from boxcars.kit import Character, common
from boxcars.kit.game.boosts import payers, read_boost
from boxcars.kit.game.saved import SavedRoll
from boxcars.text import listed, pick, quoted

_LAST_WORDS = r"(?i)(?: +temp\w*(?: \w+)*)?(?: *#.*)?$"


def paid_with(move: SavedRoll, counters: Iterable[str], using: str = "") -> SavedRoll:
    """By default it is the lowest that the sheet has, and never a higher one unasked."""
    if not (able := payers(move.cost, counters)):
        if using:
            raise Refusal(f"Nothing higher can pay for {move.name}. Leave out ", Flag("using"), ".")
        return move
    name = (
        pick(using, able, f"{quoted(using)} cannot pay for {move.name}.")
        if using
        else next(iter(able))
    )
    _, comma, rest = move.cost.partition(",")
    return _boosted(replace(move, cost=name + comma + rest), able[name])


def require_payer(move: SavedRoll, payer: Character | None) -> None:
    """If its own counter is empty, say which others would do."""
    counters = common(payer).counters if payer else {}
    own, *higher = [*payers(move.cost, counters)] or [""]
    if own and counters[own] <= 0 and (spare := [one for one in higher if counters[one] > 0]):
        raise Refusal(
            f"That costs 1 {own}, and {payer} has none left. To pay with {listed(spare, 'or')}, "
            "name it with ",
            Flag("using"),
            ".",
        )


def _boosted(move: SavedRoll, steps: int) -> SavedRoll:
    boost = read_boost(move.boost) if move.boost else None
    if not (boost and (times := boost.times(steps))):
        return move
    if move.routine:
        return replace(move, routine=[*move.routine, *[boost.amount] * times])
    if move.damage:
        return replace(move, damage=_more(move.damage, boost.amount, times))
    return replace(move, heal=_more(move.heal, boost.amount, times))


def _more(amount: str, each: str, times: int) -> str:
    """Dice like those that it starts with join them."""
    dice = re.fullmatch(r"(\d{1,3})(d\d+)", each)
    if dice and (first := re.match(rf"(\d{{1,3}})(?={dice[2]}(?:\[[^]]*\])? ?(?:[-+]|$))", amount)):
        return f"{int(first[1]) + int(dice[1]) * times}{amount[first.end() :]}"
    return added_to(amount, f"+{each}" * times)


def added_to(amount: str, more: str) -> str:
    """More terms go before a word such as `temp`."""
    return re.sub(_LAST_WORDS, lambda words: more + words[0], amount, count=1)
