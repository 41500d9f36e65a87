"""Anyone's stat block, for the GM: their words, with each move beside those that tell of it."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from boxcars.campaign.commands.text import write_command
from boxcars.campaign.screens.attacks import AimedRoll, attacks_of
from boxcars.campaign.views.passages import Passage
from boxcars.campaign.views.sheets import SheetView
from boxcars.campaign.views.stat_text import StatText, stat_text
from boxcars.kit import Fact
from boxcars.kit.game.asks import ASK
from boxcars.text import fold
from boxcars.web.views.cards import Card, card
from boxcars.web.views.page import PageContext
from boxcars.web.views.playable import (
    CounterRow,
    MoveGroup,
    MoveRow,
    NumberGroup,
    Playable,
    playable,
)
from boxcars.web.views.render import link

_DEFENCES = ("resists", "immune", "vulnerable")
_SCREENFUL, _MOST_AT_HAND = 900, 8

_LONGEST_LABEL = 80


class OpposedRoll(msgspec.Struct, frozen=True):
    """A roll that a rule has a character make against a monster."""

    label: str
    address: str = ""
    """Where it is aimed, if it is the character's own deed."""
    ask: dict[str, str] = {}
    """The arguments of `ask`, if it answers the monster's."""
    follow_up: str = ""
    """The id by which the GM may answer, once it has been asked for."""


class BlockView(msgspec.Struct, frozen=True):
    """All that is drawn of one fighter."""

    card: Card
    playable: Playable
    text: StatText
    moves: dict[str, MoveRow]
    """By name."""
    kin: str
    """For a numbered monster, the names of all its kind, who would learn a new move with it."""
    in_order: bool | None
    """None if there is no turn order that they could join."""
    opposed: list[OpposedRoll]

    @property
    def untold(self) -> list[MoveGroup]:
        """The moves that no paragraph is named after."""
        left = self.moves.keys() - self.text.rolls
        groups = (
            MoveGroup(one.supply, [row for row in one.rows if row.name in left])
            for one in self.playable.moves
        )
        return [one for one in groups if one.rows]

    def supplies_for(self, passage: Passage) -> list[CounterRow]:
        """The counters that pay for several of its moves."""
        rolls = {roll for one in passage.paragraphs for roll in one.rolls}
        return [x.supply for x in self.playable.moves if x.supply and x.rows[0].name in rolls]

    @property
    def uses(self) -> dict[str, CounterRow]:
        """The counters that stand for a paragraph which is no move, by its name."""
        names = {one.name for one in self.text.paragraphs if not one.rolls}
        return {one.name: one for one in self.playable.counters if one.name in names}

    @property
    def at_hand(self) -> list[MoveRow]:
        """The moves of its own turn, if its words run past a screen."""
        if sum(len(one.text) for one in self.text.paragraphs) < _SCREENFUL:
            return []
        later = {roll for one in self.text.out_of_turn for roll in one.rolls}
        told = (roll for one in self.text.paragraphs for roll in one.rolls if roll not in later)
        return [self.moves[roll] for roll in told][:_MOST_AT_HAND]

    @property
    def figures(self) -> list[Fact]:
        """Its speed, and the numbers that the rules keep."""
        speed = [Fact(one.name, one.text) for one in self.text.speed]
        return speed + self.card.counters + [one for one in self.card.brief if one.label]

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Its defences, and the other lines that a fight turns on."""
        defences = [(x.label, x.text) for x in self.card.sheet.common if x.field in _DEFENCES]
        return defences + [(one.name, one.text) for one in self.text.lines]

    @property
    def rest(self) -> list[tuple[str, str]]:
        return [(one.name, one.text) for one in self.text.rest]


def kind_of(sheet: SheetView) -> str:
    """A numbered monster's name without its number; otherwise empty."""
    kind, _, number = sheet.name.rpartition(" ")
    return kind if sheet.monster and number.isdecimal() and "," not in kind else ""


def _worth_rolling(sheet: SheetView, groups: list[NumberGroup]) -> Iterator[NumberGroup]:
    """A monster is trained in what it has a number for, and may have no abilities to roll."""
    given = {fold(name) for name in sheet.skills if sheet.monster}
    for group in groups:
        numbers = [replace(x, trained=1) if fold(x.name) in given else x for x in group.numbers]
        is_blank = numbers[1:] and {(x.figure, x.trained) for x in numbers} == {
            (numbers[0].figure, 0)
        }
        if sheet.abilities or not (sheet.monster and is_blank):
            yield replace(group, numbers=numbers, leads=[])  # Those are rolled on a rule's tab.


def _opposed_roll(
    view: PageContext, hero: SheetView, roll: AimedRoll, monster: SheetView
) -> OpposedRoll:
    if roll.action.deed:
        address = link("/move", character=hero.id, name=roll.name)
        return OpposedRoll(f"{hero.name}: {roll.label}", address)
    at = {roll.target.argument: monster.name}
    for one in (one for one in view.waiting if one.kind == ASK and one.owner == hero.name):
        choice = one.choices[0]
        if choice.action == roll.action.name and at.items() <= choice.arguments.items():
            return OpposedRoll(f"{roll.label} for {hero.name}", follow_up=one.id)
    ask = {
        "characters": hero.id,
        "roll": write_command(roll.action.name, at, view.campaign.rulebook),
        "label": f"{roll.label} against {monster.name}"[:_LONGEST_LABEL],
    }
    return OpposedRoll(f"Ask {hero.name} to {roll.label.lower()}", ask=ask)


def _opposed(view: PageContext, monster: SheetView) -> list[OpposedRoll]:
    """Under some rules only the characters roll, even on a monster's turn."""
    if not (monster.monster and monster.standing) or monster.offstage:
        return []
    return [
        _opposed_roll(view, hero, one, monster)
        for hero in view.party
        for one in attacks_of(hero, [], view.rules, [monster], view.by)
        if one.target.monsters_only
    ]


def block(view: PageContext, sheet: SheetView) -> BlockView:
    saved, order = view.campaign.saved_rolls(sheet.id), view.turns.order
    can_do, kind = playable(view, sheet, saved), kind_of(sheet)
    # What an import made to follow a hit, such as a poison's throw, needs no button of its own.
    followers = {one.then for one in saved if one.imported}
    moves = {one.name: one for one in can_do.rows if one.name not in followers}
    return BlockView(
        card(view, sheet),
        replace(can_do, checks=list(_worth_rolling(sheet, can_do.checks))),
        stat_text(sheet.stat_block, tuple(moves)),
        moves,
        ", ".join(one.name for one in view.party if kind and kind_of(one) == kind),
        any(one.id == sheet.id for one in order) if order and not sheet.offstage else None,
        _opposed(view, sheet),
    )
