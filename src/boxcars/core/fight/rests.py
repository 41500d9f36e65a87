"""Resting, and letting time pass."""

from typing import Annotated

import msgspec

from boxcars.core.definition import rule
from boxcars.core.fight import each_turn, refills, rounds
from boxcars.core.upkeep import require_own_upkeep
from boxcars.errors import Flag, NotAllowed
from boxcars.kit import Arg, Character, Choice, Refusal, Table, harm
from boxcars.kit.game import clock
from boxcars.kit.game.counters import hit_die
from boxcars.kit.game.life import HIT_POINTS, life_of, lives, move_counter, state
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.game.turn_order import turn_order
from boxcars.text import counted, listed
from boxcars.text.english import length_text

MAX_HIT_DICE = 100
MOST_PLAYED = 20
HIT_DIE = "hit die"


class Rested(msgspec.Struct, frozen=True):
    """Who rested, and how far that moved the clock."""

    rested: list[str]
    short: bool
    seconds: int


class Passed(msgspec.Struct, frozen=True):
    """How far the clock moved, and all that has now passed in play."""

    seconds: int
    clock: int


@rule.action("rest party\nrest Bo --short --hit-dice 2", takes_dice=True)
def rest(
    table: Table,
    characters: Annotated[
        list[Character],
        Arg("A name, a list, a group, 'party' or 'monsters'.", label="who", usually_party=True),
    ],
    *,
    short: Annotated[bool, Arg("A short rest, which refills only what says so.")] = False,
    long: Annotated[bool, Arg("A long rest, which is the default.", rare=True)] = False,
    hit_dice: Annotated[
        int, Arg("How many each spends at a short rest.", least=0, most=MAX_HIT_DICE)
    ] = 0,
    anyway: Annotated[bool, Arg("Rest the fallen too.", gm=True, rare=True)] = False,
) -> Rested:
    """Let time pass, and refill life and counters. A long rest ends temporary hit points."""
    require_own_upkeep(table)
    if short and long:
        raise Refusal("A rest is short or long. Keep one of them.")
    if hit_dice and not short:
        raise Refusal("Hit dice are spent at a short rest. Add ", Flag("short"), ".")
    if turn_order(table) and not table.by.gm:
        raise NotAllowed("No one can rest in a fight. Wait until the GM has ended it.")
    resting = _able(table, characters, short=short, anyway=anyway)
    who = resting or characters
    verb = "take" if short else "rest"
    table.title = f"{listed(who, most=6)} {verb}{'s' * (len(who) == 1)}{' a short rest' * short}"
    rules, seconds = table.game.rests, 0
    if resting and not _goes_on(table, resting, short=short, spending=bool(hit_dice)):
        seconds = clock.MINUTE * (rules.short_minutes if short else rules.long_minutes)
    elif hit_dice and resting:
        table.title = f"{listed(who, most=6)}: {counted(hit_dice, 'hit die', 'hit dice')}"
    for one in resting:
        table.lapse(one)
        _short_rest(table, one, hit_dice) if short else _long_rest(table, one)
    if seconds:
        table.explanation = _passes(seconds)
        each_turn.pass_time(table, seconds)
    return Rested([one.name for one in resting], short, seconds)


def _passes(seconds: int) -> str:
    words = length_text(seconds)
    return f"{words} pass{'es' * (words.startswith('1 ') and words.count(' ') == 1)}"


def _able(table: Table, named: list[Character], *, short: bool, anyway: bool) -> list[Character]:
    """Someone who is up can see the unconscious through a long rest."""
    states = {one: state(table, one) for one in named if not harm.passes_over(table, one)}
    fallen = [one for one, now in states.items() if now != "up" and not anyway]
    if fallen and not table.by.gm:
        raise NotAllowed(f"{fallen[0]} is {states[fallen[0]]}, and cannot rest. Ask the GM.")
    if fallen and len(fallen) == len(states):
        raise Refusal(
            f"{fallen[0]} is {states[fallen[0]]}, and cannot rest alone. Heal them, name someone "
            "who is up as well, or give ",
            Flag("anyway"),
            ".",
        )
    for one in (one for one in fallen if short or states[one] == "dying"):
        table.say(f"{one} is {states.pop(one)}, and is passed over.")
    return list(states)


def _goes_on(table: Table, resting: list[Character], *, short: bool, spending: bool) -> bool:
    """Those who rest one straight after another rest side by side, so the time passes once."""
    if spending and all(table.waiting(HIT_DIE, one) for one in resting):
        return True
    for deed in table.earlier():
        if deed.action != "rest" or deed.result.get("short") is not short:
            break
        if not spending and any(one.name in deed.result["rested"] for one in resting):
            break
        if deed.result["seconds"]:
            return True
    return False


def _long_rest(table: Table, who: Character) -> None:
    rules = table.game.rests
    heals = rules.heals if SheetNumbers(table, who).work_out(rules.heals_when) else ""
    refills.at_a_long_rest(table, who, life=not heals)
    every = [(life, bars) for life, bars in lives(table, who) if life is not HIT_POINTS]
    for bar in (bar for _, bars in every for bar in bars):
        if bar.full is None or (bar.left < bar.full and not table.by.gm):
            why = "has no maximum" if bar.full is None else "is the GM's to heal"
            table.tell(who, f"{who}'s {bar.name} {why}, so it stays at {bar.left}.")
    if not heals:
        harm.restore(table, who, *(life for life, _ in every if table.by.gm))
    elif _can_mend(table, who):
        table.roll_the_rest()
        harm.heal(table, who, max(table.roll(heals, who), 0))


def _can_mend(table: Table, who: Character) -> bool:
    life, bars = life_of(table, who) or (HIT_POINTS, [])
    is_hurt = any(bar.full is not None and bar.left < bar.full for bar in bars)
    return is_hurt and (life is HIT_POINTS or table.by.gm)


def _short_rest(table: Table, who: Character, spend: int) -> None:
    refills.fill(table, who, *refills.AT_A_SHORT_REST)
    if spend:
        _spend_hit_dice(table, who, spend)
    has_dice = any(bar.left and hit_die(who, bar.name) for bar in refills.hit_dice(table, who))
    if has_dice and _can_mend(table, who) and not who.monster:
        one_more = {"characters": who.id, "short": True, "hit_dice": 1}
        choice = Choice("Spend a hit die", "rest", one_more)
        table.offer(HIT_DIE, f"{who} may spend a hit die.", [choice], owner=who, fleeting=True)


def _spend_hit_dice(table: Table, who: Character, count: int) -> None:
    """The largest go first. A die never takes life away."""
    if (rules := table.game.hit_dice) is None:
        raise Refusal("This game has no hit dice to spend. Leave out ", Flag("hit-dice"), ".")
    if not (bars := [bar for bar in refills.hit_dice(table, who) if hit_die(who, bar.name)]):
        way_out = Flag("counters", f'"{rules.counter} 5d8"')
        raise Refusal(f"{who}'s sheet does not say what hit dice they have. Give ", way_out, ".")
    if (left := sum(bar.left for bar in bars)) < count:
        raise Refusal(f"{who} has {counted(left, 'hit die', 'hit dice')} left. Spend no more.")
    if not _can_mend(table, who):
        table.tell(who, f"{who} has nothing to heal, and keeps their hit dice.")
        return
    try:
        bonus = SheetNumbers(table, who).work_out(rules.bonus)
    except Refusal:
        bonus = 0  # The sheet has no such score.
    table.roll_the_rest()
    for bar in bars:
        spent, healed = min(count, bar.left), 0
        for _ in range(spent):
            healed += max(table.roll(f"1{hit_die(who, bar.name)}{bonus:+}", who), 0)
        if spent:
            count -= spent
            move_counter(table, who, bar.name, bar.left - spent)
            harm.heal(table, who, healed)


@rule.action("pass 10m", name="pass", gm=True, takes_dice=True, title="Let time pass")
def pass_time(
    table: Table,
    time: Annotated[str, Arg("How long, such as 10m, 2 hours, 3 days or 2 rounds.", rest=True)],
) -> Passed:
    """Move the clock on, so that tags run out. Only a few rounds are played one by one."""
    seconds = clock.read_length(table, time)
    if (count := clock.rounds_in(time)) is None or count > MOST_PLAYED:
        table.title = _passes(seconds)
        each_turn.pass_time(table, seconds)
        for one in table.cast:
            if state(table, one) == "dying":
                table.tell(None, f"{one} is still dying. To play that out, pass a few rounds.")
    else:
        table.title = f"{counted(count, 'round')} pass{'es' * (count == 1)}"
        for _ in range(count):
            rounds.end_round(table)
        rounds.say_whose_turn(table)
    return Passed(seconds, clock.now(table))
