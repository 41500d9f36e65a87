"""The turn order as a message."""

from collections.abc import Mapping

import msgspec

from boxcars.campaign import Actor, Campaign
from boxcars.campaign.views.sheets import SheetView
from boxcars.discord.messages.controls import FightPress, MessageButton
from boxcars.discord.messages.reply import Reply
from boxcars.discord.messages.text import MAX_MESSAGE, fit, label, plain, size
from boxcars.kit.game.turn_order import Fighter

OVER = Reply(["**The fight is over.**"], public=True)
_WIDTHS = ((100, 300), (40, 60), (24, 20))
"""The room for a name and for its tags, from which the first is taken that lets everyone fit."""
_NAME_ON_BUTTON = 40


class Fight(msgspec.Struct, frozen=True):
    """The turn order and the sheets of those on stage, as one person may see them."""

    round: int
    order: list[Fighter]
    current: Fighter | None
    next: Fighter | None
    sheets: dict[str, SheetView]
    """By id."""
    is_ranked: bool

    @property
    def current_id(self) -> str:
        return self.current.id if self.current else ""

    @property
    def turn(self) -> str:
        """What tells this turn from any other. It is empty with no fight."""
        return f"{self.round} {self.current_id}" if self.order else ""


def fight_of(campaign: Campaign, by: Actor) -> Fight:
    with campaign.at_one_moment():
        turns, round = campaign.turns(), campaign.info()["round"]
        sheets = {one.id: one for one in campaign.sheets(by=by)}
    named = {one.name: one for one in turns.order}
    current, coming = (named.get(name or "") for name in (turns.current, turns.next))
    return Fight(round, turns.order, current, coming, sheets, turns.is_ranked)


def life_text(sheet: SheetView) -> str:
    """The word for someone's state or health, with their life if the viewer may know it."""
    bars = (f"{bar.name} {bar.left}" + f"/{bar.full}" * bool(bar.full) for bar in sheet.life)
    return ", ".join(filter(None, [sheet.standing_text, *bars]))


def tags_text(sheet: SheetView) -> str:
    """Without the hidden ones, whoever looks."""
    seen = (one for one in sheet.worn if not one.hidden)
    return ", ".join(tag.name + f" ({tag.left})" * bool(tag.left) for tag in seen)


def state_text(sheet: SheetView) -> str:
    return " · ".join(filter(None, [life_text(sheet), tags_text(sheet)]))


def _line(fight: Fight, fighter: Fighter, for_name: int, for_tags: int) -> str:
    sheet, name = fight.sheets.get(fighter.id), plain(fighter.name, for_name)
    if fighter == fight.current:
        name = f"▶ **{name}**"
    elif fighter.passed_over:
        name = f"~~{name}~~"
    life, tags = (life_text(sheet), tags_text(sheet)) if sheet else ("", "")
    state = plain(life, 2 * for_name), plain(tags, for_tags)
    place = f"`{fighter.initiative:>2}` " * fight.is_ranked
    return " · ".join(filter(None, [place + name, *state]))


def _heading(fight: Fight, players: Mapping[str, str]) -> list[str]:
    def called(fighter: Fighter) -> str:
        player = players.get(fighter.id)
        return f"**{plain(fighter.name, 100)}**" + (f" ({plain(player, 64)})" if player else "")

    now = f"Now: {called(fight.current)}" if fight.current else "No one can take a turn."
    coming = f" · Next: {called(fight.next)}" if fight.next and fight.next != fight.current else ""
    return [f"### Round {fight.round}", now + coming]


def order_lines(fight: Fight, players: Mapping[str, str], most: int) -> list[str]:
    """`players` names whoever plays each character. A crowd is listed from the turn on."""
    heading = _heading(fight, players)
    room = most - size("\n".join(heading)) - 1
    for widths in _WIDTHS:
        lines = [_line(fight, one, *widths) for one in fight.order]
        if size("\n".join(lines)) <= room:
            return heading + lines
    now = fight.order.index(fight.current) if fight.current else 0
    return heading + fit(lines[now:] + lines[:now], room)


def turn_message(fight: Fight, players: Mapping[str, str], tag: str) -> Reply:
    """`fight` must be a bystander's view."""
    if not fight.order:
        return OVER
    ending = FightPress(tag, "next", fight.current_id, fight.round)
    rows = [
        [
            MessageButton("GM: Damage", FightPress(tag, "ask-hurt"), "secondary"),
            MessageButton("GM: Heal", FightPress(tag, "ask-heal"), "secondary"),
            MessageButton("GM: End the fight", ending.but(step="stop"), "danger"),
        ]
    ]
    if current := fight.current:
        own = [
            MessageButton(f"End {label(current.name, _NAME_ON_BUTTON)}'s turn", ending),
            MessageButton("Attack", ending.but(step="attack")),
            MessageButton("Delay", ending.but(step="delay"), "secondary"),
        ]
        rows.insert(0, own if current.id in fight.sheets else own[:1])
    return Reply(order_lines(fight, players, MAX_MESSAGE), public=True, buttons=rows)
