"""What the table's screen shows. It is read as someone who plays no one."""

from functools import lru_cache
from typing import Any

import msgspec
import segno
from markupsafe import Markup

from boxcars.campaign import Campaign, Outcome
from boxcars.campaign.views.sheets import SheetView
from boxcars.kit.game.asks import ASK
from boxcars.kit.game.countdowns import Countdown
from boxcars.kit.game.dying import DYING
from boxcars.kit.game.turn_order import Fighter, TurnsView
from boxcars.kit.play.followup import CHOICE, THROW
from boxcars.web.access.seats import ONLOOKER

MOST_PLACES = 35
"""A television cannot scroll."""
_CROWD = 20
_LOOK_BACK = 40
_OTHERS = 3


class ScreenPlace(msgspec.Struct, frozen=True):
    """One line of the order. A lair has no sheet, and outside a fight no one has a turn."""

    name: str
    sheet: SheetView | None
    turn: Fighter | None

    @property
    def is_fallen_foe(self) -> bool:
        return bool(self.sheet and self.sheet.monster and self.sheet.state != "up")


class Picture(msgspec.Struct, frozen=True, kw_only=True):
    """All that is on the screen."""

    info: dict[str, Any]
    cursor: int
    turns: TurnsView
    places: list[ScreenPlace]
    left_out: int
    roll: Outcome | None
    others: list[Outcome]
    """The latest entries besides that roll, newest first."""
    awaited: list[str]
    """The names of those whose roll the table is waiting for."""
    countdowns: list[Countdown]


@lru_cache(maxsize=8)
def qr_code(link: str) -> Markup:
    drawn = segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff", border=3)
    return Markup(drawn)


def _places(sheets: list[SheetView], turns: TurnsView) -> list[ScreenPlace]:
    rest = {one.id: one for one in sheets}
    places = [ScreenPlace(one.name, rest.pop(one.id, None), one) for one in turns.order]
    others = sorted(rest.values(), key=lambda one: one.monster)
    places += [ScreenPlace(one.name, one, None) for one in others]
    if len(places) > _CROWD:
        places = [one for one in places if not one.is_fallen_foe]
    if len(places) > MOST_PLACES:
        now = next((at for at, one in enumerate(places) if one.name == turns.current), 0)
        places = places[now:] + places[:now]
    return places


def picture(campaign: Campaign) -> Picture:
    with campaign.at_one_moment():
        log, turns = campaign.log(by=ONLOOKER, limit=_LOOK_BACK)[::-1], campaign.turns()
        places = _places(campaign.sheets(by=ONLOOKER), turns)
        waiting = campaign.waiting(by=ONLOOKER)
        info, countdowns = campaign.info(), campaign.countdowns(by=ONLOOKER)
    standing = [
        one
        for one in log
        if not (one.undone_by or one.undoes or campaign.rulebook.logged(one.action).paperwork)
    ]
    roll = next((one for one in standing if one.source and (one.verdict or one.dice)), None)
    # The order itself shows that a turn has passed.
    others = [one for one in standing if one is not roll and (one.notes or one.action != "next")]
    awaited = (one.owner for one in waiting if one.kind in (THROW, DYING, ASK, CHOICE))
    return Picture(
        info=info,
        cursor=log[0].entry,
        turns=turns,
        places=places[:MOST_PLACES],
        left_out=len(places[MOST_PLACES:]),
        roll=roll,
        others=others[:_OTHERS],
        awaited=list(dict.fromkeys(filter(None, awaited))),
        countdowns=countdowns,
    )
