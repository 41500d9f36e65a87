"""A fight in one view: who goes when, how each is doing, and what they can attack with."""

import msgspec

from boxcars.campaign.screens.attacks import AimedRoll, attacks_of, is_aimed
from boxcars.campaign.views.sheets import SheetView
from boxcars.kit.game.saved import SavedRoll, with_shared
from boxcars.kit.game.turn_order import SHEETLESS, Fighter
from boxcars.web.views.cards import Card, card
from boxcars.web.views.page import PageContext
from boxcars.web.views.tabs import Widget, widgets_of


class AttackButton(msgspec.Struct, frozen=True):
    """An attack is aimed with a second tap. Any other move opens its form."""

    roll: AimedRoll
    lucky: bool
    """It may be paid for in place of the roll."""
    widgets: list[Widget]


class FightRow(msgspec.Struct, frozen=True):
    """One character in the fight."""

    sheet: SheetView
    place: Fighter | None
    """None if they are not in the turn order."""
    now: bool
    next: bool


class GmRow(FightRow, frozen=True):
    """A row with all that the GM does to it."""

    card: Card
    attacks: list[AttackButton]
    rolls: list[str]
    """The names of their other saved rolls."""
    copies: str
    """For a numbered monster, the names of all its kind."""
    in_turns: bool
    """A turn order is running."""


class Roster(msgspec.Struct, frozen=True):
    """The GM's view of a fight."""

    rows: list[GmRow]
    picks: dict[str, list[str]]
    """Ids, by the name of each side and group."""
    lairs: dict[str | None, list[Fighter]]
    """Places with no sheet, by the id of the fighter whom they come before."""

    @property
    def current(self) -> GmRow | None:
        return next((row for row in self.rows if row.now), None)

    @property
    def any_fallen(self) -> bool:
        return any(row.sheet.monster and row.sheet.health == "down" for row in self.rows)


def _attacks(view: PageContext, sheet: SheetView, own: list[SavedRoll]) -> list[AttackButton]:
    saved = with_shared(own, view.shared_rolls)
    return [
        AttackButton(
            one,
            not sheet.monster and bool(view.options(one.action.name)),
            widgets_of(view, one, sheet),
        )
        for one in attacks_of(sheet, saved, view.rules, view.party, view.by)
    ]


def _rows(view: PageContext) -> list[FightRow]:
    """In turn order, and then whoever has no place in it."""
    turns = view.turns
    places = {one.id: one for one in turns.order}
    ranks = {id: rank for rank, id in enumerate(places)}
    sheets = sorted(view.party, key=lambda one: (ranks.get(one.id, len(ranks)), one.monster))
    return [
        FightRow(one, places.get(one.id), one.name == turns.current, one.name == turns.next)
        for one in sheets
    ]


def _has_hit_points(sheet: SheetView) -> bool:
    return any(bar.name in sheet.counters for bar in sheet.life)


def _kind(sheet: SheetView) -> str:
    kind, _, number = sheet.name.rpartition(" ")
    return kind if sheet.monster and number.isdecimal() and "," not in kind else ""


def _for_the_gm(view: PageContext, row: FightRow) -> GmRow:
    sheet, kind = row.sheet, _kind(row.sheet)
    saved = view.campaign.saved_rolls(sheet.id)
    return GmRow(
        sheet,
        row.place,
        row.now,
        row.next,
        card=card(view, sheet),
        attacks=_attacks(view, sheet, saved),
        rolls=[roll.name for roll in saved if not is_aimed(roll)],
        copies=", ".join(one.name for one in view.party if kind and _kind(one) == kind),
        in_turns=bool(view.turns.order),
    )


def roster(view: PageContext) -> Roster | None:
    """None until turns are taken, or a monster with hit points is on stage."""
    if not (view.turns.order or any(one.monster and _has_hit_points(one) for one in view.party)):
        return None
    rows, picks = [], dict[str, list[str]]()
    for row in _rows(view):
        sheet = row.sheet
        rows.append(_for_the_gm(view, row))
        if sheet.life and not (sheet.monster and sheet.health == "down"):
            for name in filter(None, ["Monsters" if sheet.monster else "Party", sheet.group]):
                picks.setdefault(name, []).append(sheet.id)
    lairs, coming = dict[str | None, list[Fighter]](), None
    for place in reversed(view.turns.order):
        if place.id.startswith(SHEETLESS):
            lairs.setdefault(coming, []).insert(0, place)
        else:
            coming = place.id
    return Roster(rows, dict(sorted(picks.items())), lairs)
