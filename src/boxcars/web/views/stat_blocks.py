"""Anyone's stat block, for the GM: their words, with each move beside those that tell of it."""

import msgspec

from boxcars.campaign.views.sheets import SheetView
from boxcars.campaign.views.stat_text import StatText, stat_text
from boxcars.kit import Fact
from boxcars.web.views.cards import Card, card
from boxcars.web.views.page import PageContext
from boxcars.web.views.playable import MoveRow, Playable, playable

_DEFENCES = ("resists", "immune", "vulnerable")


class Block(msgspec.Struct, frozen=True):
    """All that is drawn of one fighter."""

    card: Card
    playable: Playable
    text: StatText
    moves: dict[str, MoveRow]
    """By name."""
    kin: str
    """For a numbered monster, the names of all its kind, who would learn a new move with it."""
    in_order: bool

    @property
    def untold(self) -> list[MoveRow]:
        """The moves that no paragraph is named after."""
        told = self.text.rolls
        return [one for name, one in self.moves.items() if name not in told]

    @property
    def defences(self) -> list[Fact]:
        return [one for one in self.card.sheet.common if one.field in _DEFENCES]


def kind_of(sheet: SheetView) -> str:
    """A numbered monster's name without its number; otherwise empty."""
    kind, _, number = sheet.name.rpartition(" ")
    return kind if sheet.monster and number.isdecimal() and "," not in kind else ""


def block(view: PageContext, sheet: SheetView) -> Block:
    can_do, kind = playable(view, sheet), kind_of(sheet)
    moves = {one.name: one for one in can_do.rows}
    return Block(
        card(view, sheet),
        can_do,
        stat_text(sheet.stat_block, tuple(moves)),
        moves,
        ", ".join(one.name for one in view.party if kind and kind_of(one) == kind),
        any(one.id == sheet.id for one in view.turns.order),
    )
