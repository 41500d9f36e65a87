"""The GM's desk in a fight: the order, one stat block, and what others may do out of turn."""

import re

import msgspec

from boxcars.campaign import Outcome
from boxcars.campaign.views.passages import Passage
from boxcars.campaign.views.sheets import SheetView
from boxcars.campaign.views.stat_text import stat_text
from boxcars.kit import Bar
from boxcars.kit.game.dying import DYING
from boxcars.kit.game.turn_order import Fighter
from boxcars.kit.play.followup import THROW
from boxcars.text import same
from boxcars.web.views.page import PageContext
from boxcars.web.views.playable import MoveRow
from boxcars.web.views.stat_blocks import BlockView, block, kind_of


class OrderRow(msgspec.Struct, frozen=True):
    """One line of the order. It holds no more than is drawn, so that it is seldom drawn again."""

    id: str
    name: str
    monster: bool
    initiative: int | None
    """None if they have no place in a turn order, or no one rolled for one."""
    now: bool
    shown: bool
    has_sheet: bool = False
    state: str = "up"
    awaited: bool = False
    """The table waits for a roll of theirs."""
    change: int = 0
    """To their life, by the latest entry."""
    tags: list[str] = []
    armour: tuple[str, int] | None = None
    """The name and the value of what they are attacked against."""
    life: list[Bar] = []


class Interrupter(msgspec.Struct, frozen=True):
    """A monster that may act on another's turn."""

    id: str
    name: str
    moves: dict[str, MoveRow]
    """By the words on their buttons."""
    first: str
    """The name of the first paragraph that tells of them."""
    left: str
    """Of its counters that refill on its turn."""


class Desk(msgspec.Struct, frozen=True):
    """What the GM's page has once there is a fight."""

    rows: list[OrderRow]
    sides: dict[str, list[str]]
    """Ids, by the name of each side and group."""
    block: BlockView | None
    place: Fighter | None
    """The lair or the trap that is shown, if it is one."""
    passage: Passage | None
    """What the stat block says of that place."""
    interrupters: list[Interrupter]
    moment: str
    """Which turn it is. A stat block that was asked for stays until that changes."""

    @property
    def lacks_lair(self) -> bool:
        """The one who is shown has lair actions, and the order has no place for them."""
        if not (self.block and self.block.in_order and self.block.text.has_lair):
            return False
        return not any(self.block.text.about(one.name) for one in self.rows if not one.has_sheet)

    @property
    def any_fallen(self) -> bool:
        return any(one.monster and one.state != "up" for one in self.rows)


def _change(entry: Outcome, sheet: SheetView) -> int:
    bars = tuple(f" {bar.name}" for bar in sheet.life)
    return sum(
        one.after - one.before
        for one in entry.changes
        if one.character == sheet.name and f" {one.field}".endswith(bars)
        if isinstance(one.before, int) and isinstance(one.after, int)
    )


def _row(
    view: PageContext, one: SheetView | Fighter, place: Fighter | None, shown: str
) -> OrderRow:
    initiative = place.initiative if place and view.turns.is_ranked else None
    now = place is not None and place is view.turn_of
    line = one.id, one.name, one.monster, initiative, now, one.id == shown
    if isinstance(one, Fighter):
        return OrderRow(*line)
    armour = same(view.game.life.armour or "AC", one.counters)
    return OrderRow(
        *line,
        has_sheet=True,
        state=one.state,
        awaited=any(x.kind in (THROW, DYING) and x.owner == one.name for x in view.waiting),
        change=_change(view.entries[0], one),
        tags=[f"{tag.name} {tag.left}".strip() + " (hidden)" * tag.hidden for tag in one.worn]
        + ["concentrating" for fact in one.common if fact.field == "concentrating" and fact.text],
        armour=(armour, one.counters[armour].value) if armour else None,
        life=[Bar(x.name[:3] if x.name[4:] else x.name, x.left, x.full) for x in one.life],
    )


def _sides(party: list[SheetView]) -> dict[str, list[str]]:
    """Without the fallen monsters, or a group that is just a side again."""
    standing = [one for one in party if not (one.monster and one.state != "up")]
    named = [("Monsters" if one.monster else "Party", one.id) for one in standing]
    found: dict[str, list[str]] = {}
    for name, id in [*sorted(named, reverse=True), *((x.group, x.id) for x in standing if x.group)]:
        found.setdefault(name, []).append(id)
    firsts = {frozenset(ids): name for name, ids in reversed(found.items())}
    return {name: sorted(ids) for name, ids in found.items() if name in firsts.values()}


def _interrupter(view: PageContext, kin: list[SheetView]) -> Interrupter | None:
    """Of several alike, only the GM knows which one acts, so no move is offered."""
    sheet = kin[0]
    refilled = {name: one for name, one in sheet.counters.items() if one.refill == "turn"}
    if not (refilled or stat_text(sheet.stat_block).out_of_turn):
        return None
    own = block(view, sheet)
    told = own.text.out_of_turn
    labels = {roll: roll if one.rolls[1:] else one.name for one in told for roll in one.rolls}
    for group in own.playable.moves:
        for row in group.rows:
            if (group.supply.name if group.supply else row.price).startswith(tuple(refilled)):
                labels.setdefault(row.name, row.label)
    if not (labels or told):
        return None
    first = told[0].name if told else ""
    if kin[1:]:
        return Interrupter(sheet.id, kind_of(sheet), {}, first, "")
    moves = {
        label + "".join(re.findall(r" ×\d+", own.moves[name].price)[:1]): own.moves[name]
        for name, label in labels.items()
        if name in own.moves
    }
    return Interrupter(sheet.id, sheet.name, moves, first, ", ".join(map(str, refilled.values())))


def _interrupters(view: PageContext) -> list[Interrupter]:
    """Whoever's turn it is stays among them, so that nothing moves as the turns go by."""
    kinds: dict[str, list[SheetView]] = {}
    for one in (one for one in view.party if one.monster and one.state == "up"):
        has_own_uses = any(counter.refill == "turn" for counter in one.counters.values())
        kinds.setdefault(one.id if has_own_uses else kind_of(one) or one.id, []).append(one)
    return [found for kin in kinds.values() if (found := _interrupter(view, kin))]


def is_fight(view: PageContext) -> bool:
    """Turns are taken, or a monster with hit points is on stage."""
    monsters = (one for one in view.party if one.monster)
    return bool(view.turns.order) or any(bar.name in x.counters for x in monsters for bar in x.life)


def desk(view: PageContext, wanted: str, during: str) -> Desk | None:
    if not is_fight(view):
        return None
    places, sheets = {one.id: one for one in view.turns.order}, {one.id: one for one in view.party}
    monsters = [one for one in view.party if one.monster]
    everyone: dict[str, SheetView | Fighter] = {**places}
    everyone |= {one.id: one for one in sorted(view.party, key=lambda one: one.monster)}
    now = view.turn_of.id if view.turn_of else ""
    moment = f"{view.info and view.info['round']}{now}"
    usual = now or (monsters[0].id if monsters else next(iter(everyone)))
    shown = wanted if wanted in everyone and during == moment else usual
    sheet, passage = sheets.get(shown), None
    place = None if sheet else places[shown]
    if place:
        owners = (x for x in monsters if stat_text(x.stat_block).about(place.name))
        sheet = min(owners, key=lambda one: one.state != "up", default=None)
    drawn = block(view, sheet) if sheet else None
    if place and drawn:
        passage = drawn.text.about(place.name)
    rows = [_row(view, one, places.get(id), shown) for id, one in everyone.items()]
    interrupters = _interrupters(view) if places else []
    return Desk(rows, _sides(view.party), drawn, place, passage, interrupters, moment)
