"""The turn order: starting it, showing it, and changing who goes when."""

from itertools import takewhile
from typing import Annotated

import msgspec

from boxcars.core.definition import rule
from boxcars.core.fight import initiative as places
from boxcars.core.fight import rounds
from boxcars.errors import Command, Flag, NotAllowed
from boxcars.kit import Arg, Character, Grid, Refusal, Report, Table
from boxcars.kit.game.life import health, state
from boxcars.kit.game.tags import hidden_tags
from boxcars.kit.game.turn_order import (
    NO_ROLL,
    SHEETLESS,
    Place,
    TurnOrder,
    TurnsView,
    fighter_at,
    still_to_go,
    takes_turns,
    turn_order,
    turns_view,
)
from boxcars.kit.play.common import CommonSettings, common, tags_text
from boxcars.text import listed, quoted

Fighter = Annotated[Character, Arg("The fighter.", sheetless=True)]
Who = Annotated[
    list[Character], Arg("A name, a list or a group, or a lair.", label="who", sheetless=True)
]
After = Annotated[Character | None, Arg("Go right after this one.", target=True, sheetless=True)]
Initiative = Annotated[int | None, Arg("An initiative, in place of a roll.")]


def _running(table: Table) -> TurnOrder:
    if (order := turn_order(table)) is None:
        raise Refusal(
            "There is no turn order. The GM starts one with ", Command("turns.start"), "."
        )
    return order


def _place(order: TurnOrder, fighter: Character) -> Place:
    if (place := order.place_of(fighter.id)) is None:
        way_out = Command("turns.add")
        raise Refusal(f"{fighter} is not in the turn order. The GM can use ", way_out, ".")
    return place


def _has_sheet(fighter: Character) -> bool:
    return not fighter.id.startswith(SHEETLESS)


def _current(table: Table, order: TurnOrder) -> Character | None:
    return fighter_at(table, order, order.current)


def _require_on_stage(table: Table, fighters: list[Character]) -> None:
    if absent := [one for one in fighters if _has_sheet(one) and not table.cast.in_play(one.id)]:
        raise Refusal(f"{listed(absent)} must be on stage first. Use ", Command("enter"), ".")


def _announce(table: Table, order: TurnOrder) -> TurnsView:
    rounds.say_order(table, order)
    rounds.say_whose_turn(table)
    return turns_view(table)


def _how_they_are(table: Table, fighter: Character) -> str:
    hidden = hidden_tags(table, fighter) if table.by.gm else {}
    tags = common(fighter).tags | {f"{name} [hidden]": tag for name, tag in hidden.items()}
    now = state(table, fighter)
    return ", ".join(
        filter(None, [health(table, fighter) if now == "up" else now, tags_text(tags)])
    )


@rule.action("turns show", name="turns.show", title="Turn order")
def show(table: Table) -> Report:
    """Show the turn order, whose turn it is, and who is next."""
    view = turns_view(table)
    if not view.order:
        return Report(msgspec.to_builtins(view), ["There is no turn order."])
    rows = []
    for one in view.order:
        turn = "now" if one.name == view.current else "next" if one.name == view.next else ""
        state = _how_they_are(table, table.cast[one.id]) if table.cast.has(one.id) else ""
        rows.append([one.name, *[str(one.initiative)] * view.is_ranked, turn, state])
    lead = (
        f"It is {view.current}'s turn, and {view.next} is next."
        if view.current
        else "No one is up."
    )
    grid = Grid("", ["Fighter", *["Initiative"] * view.is_ranked, "Turn", "State"], rows)
    return Report(msgspec.to_builtins(view), [lead, grid])


@rule.action(
    "turns start",
    name="turns.start",
    gm=True,
    takes_dice=True,
    title="Start a fight",
    recap="never",
)
def start(
    table: Table,
    characters: Annotated[list[Character] | None, Arg("By default, everyone on stage.")] = None,
    *,
    roll: Annotated[str, Arg("Dice text; by default, the setting initiative.")] = "",
    sides: Annotated[
        bool | None, Arg("Roll once for the party, and once for the monsters. The game may say so.")
    ] = None,
) -> TurnsView:
    """Roll initiative, and start taking turns from round 1. Real dice go in sheet order."""
    fighters = characters or list(table.cast)
    if not any(takes_turns(table, one.id) for one in fighters):
        raise Refusal("No one is on stage to take turns. Add someone, or have them enter.")
    _require_on_stage(table, fighters)
    text = roll or table.settings(CommonSettings).initiative
    by_sides = table.game.initiative.sides if sides is None else sides
    order = TurnOrder([], None, [], text, by_sides, round_began=table.entry)
    places.roll_for_all(table, order, fighters)
    rounds.set_clock(table, round=1)
    rounds.begin_turn(table, order)
    table.title = "The fight begins" if text == NO_ROLL else "Roll for initiative"
    return _announce(table, order)


@rule.action("next", name="next", title="Next turn", takes_dice=True, recap="never")
def next_turn(
    table: Table,
    character: Annotated[
        Character | None,
        Arg("Whose turn ends. It is refused if theirs is already over.", sheetless=True),
    ] = None,
) -> TurnsView:
    """End the current turn. After the last, the round ends."""
    current = _current(table, order := _running(table))
    if character and character.id != order.current:
        raise Refusal(f"It is not {character}'s turn" + (f", but {current}'s." if current else "."))
    if not table.by.plays(order.current):
        raise NotAllowed(f"It is {current or 'no one'}'s turn. Only the GM can end it for them.")
    if not any(takes_turns(table, one.id) for one in order.places):
        raise Refusal("No one in the order can take a turn. Use ", Command("turns.stop"), ".")
    rounds.pass_turn(table, order)
    view = turns_view(table)
    table.title = f"{view.current}'s turn"
    table.explanation = f"{view.next} is next" if view.next != view.current else ""
    return view


@rule.action(
    "turns roll Ava",
    name="turns.roll",
    takes_dice=True,
    title="Roll initiative",
    rare=True,
    recap="never",
)
def own_roll(table: Table, character: Annotated[Character, Arg("The fighter.")]) -> TurnsView:
    """Roll a fighter's initiative again, as with a player's real dice. A player may, once."""
    order = _running(table)
    place = _place(order, character)
    if not table.by.gm and not order.may_roll(place):
        raise NotAllowed(f"{character}'s initiative is settled. The GM can move them.")
    order.places.remove(place)
    rolled = places.place_for(table, order, character)
    rolled.own_roll = True
    places.insert(table, order, rolled)
    table.title = f"{character} has initiative {rolled.initiative}"
    return _reordered(table, order)


def _has_acted(table: Table, id: str | None) -> bool:
    """Since the fight began. Harm or a tag that is dealt by hand counts as the fighter's deed."""
    deeds = takewhile(lambda deed: deed.action != "turns.start", table.earlier())
    return any(id in one.rollers or one.action in ("hurt", "heal", "tag") for one in deeds)


def _reordered(table: Table, order: TurnOrder) -> TurnsView:
    """Until someone has acted, whoever is now at the top has the first turn."""
    order.begun = order.begun or _has_acted(table, order.current)
    rounds.keep(table, order)
    if not order.begun:
        order.done = []
        rounds.begin_turn(table, order)
    return _announce(table, order)


@rule.action(
    "turns add Troll\nturns add Lair --initiative 20",
    name="turns.add",
    gm=True,
    takes_dice=True,
    title="Join the order",
    rare=True,
    recap="never",
)
def add(table: Table, characters: Who, *, initiative: Initiative = None) -> TurnsView:
    """Put fighters into the order, or a lair or a trap that has no sheet.

    One who comes above the current turn waits for next round.
    """
    order = _running(table)
    newcomers = [one for one in characters if not order.place_of(one.id)]
    if not newcomers:
        raise Refusal("They are in the turn order already. Use ", Command("turns.move"), ".")
    _require_on_stage(table, newcomers)
    if initiative is None and (lairs := [one for one in newcomers if not _has_sheet(one)]):
        raise Refusal(
            f"No character is called {quoted(lairs[0])}. For a lair or a trap, give its ",
            Flag("initiative"),
            ".",
        )
    rounds.join(table, newcomers, initiative)
    table.title = f"Into the fight: {listed(newcomers, most=6)}"
    return turns_view(table)


@rule.action(
    "turns remove Troll",
    name="turns.remove",
    gm=True,
    title="Leave the order",
    rare=True,
    for_retired=True,
    recap="never",
)
def remove(table: Table, characters: Who) -> TurnsView:
    """Take fighters out of the order. They stay on stage."""
    order = _running(table)
    for one in characters:
        order.places.remove(_place(order, one))
    rounds.keep(table, order if order.places else None)
    rounds.after_leaving(table)
    table.title = f"Out of the turn order: {listed(characters, most=6)}"
    return turns_view(table)


def _put_after(order: TurnOrder, fighter: Character, other: Character) -> None:
    place, ahead = _place(order, fighter), _place(order, other)
    if place is ahead:
        raise Refusal(f"{fighter} cannot go after themselves. Name someone else.")
    order.places.remove(place)
    order.places.insert(order.places.index(ahead) + 1, place)
    place.initiative, place.tie = ahead.initiative, ahead.tie


@rule.action(
    "turns move Ava --initiative 20",
    name="turns.move",
    gm=True,
    title="Move in the order",
    rare=True,
    recap="never",
)
def move(
    table: Table, character: Fighter, *, initiative: Initiative = None, after: After = None
) -> TurnsView:
    """Move a fighter in the order. They still have just one turn this round."""
    order = _running(table)
    place = _place(order, character)
    if (initiative is None) == (after is None):
        raise Refusal(
            "Say where they go, with either ", Flag("initiative"), " or ", Flag("after"), "."
        )
    if after:
        _put_after(order, character, after)
    elif initiative is not None:
        order.places.remove(place)
        place.initiative = initiative
        places.insert(table, order, place)
    table.title = f"{character} moves in the turn order"
    return _reordered(table, order)


@rule.action("turns delay", name="turns.delay", title="Delay", recap="never")
def delay(
    table: Table,
    character: Annotated[
        Character | None, Arg("By default, whoever has the turn.", sheetless=True)
    ] = None,
    *,
    after: After = None,
) -> TurnsView:
    """Put off a turn until after another fighter's: by default, the next. The new place is kept."""
    order = _running(table)
    fighter = character or _current(table, order)
    if fighter is None or not table.by.plays(fighter.id):
        raise NotAllowed("Only the GM may delay another's turn. Name your own character.")
    _place(order, fighter)
    if fighter.id in order.done:
        raise Refusal(f"{fighter} has had this round's turn. Delay the next one.")
    waiting = list(still_to_go(table, order))
    behind = waiting[waiting.index(fighter.id) + 1 :] if fighter.id in waiting else waiting
    if not behind or (after and after.id not in behind):
        who = f"{after} does not" if after else "No one would"
        raise Refusal(f"{who} go after {fighter} this round. Take the turn, or end it.")
    other = after or fighter_at(table, order, behind[0]) or fighter
    _put_after(order, fighter, other)
    table.title, order.begun = f"{fighter} waits until after {other}", True
    if fighter.id == order.current:
        rounds.begin_turn(table, order)
    return _reordered(table, order)


@rule.action("turns stop", name="turns.stop", gm=True, title="End the fight", recap="never")
def stop(table: Table) -> None:
    """Stop taking turns."""
    _running(table)
    rounds.keep(table, None)
    table.title = "The fight is over"
