"""The kinds of export, and who may have each."""

import re
from typing import Any

import msgspec

from boxcars.campaign.campaign import Campaign
from boxcars.campaign.exchange.archive import dump
from boxcars.campaign.exchange.party import PartyFields
from boxcars.campaign.exchange.printable import printable
from boxcars.campaign.exchange.recap import ONLOOKER, latest_played, recap
from boxcars.campaign.service.opening import NO_CAMPAIGN
from boxcars.campaign.views.sheets import SheetView
from boxcars.errors import NotAllowed, Refusal
from boxcars.kit import Actor, Character, common
from boxcars.kit.game.saved import SAVED
from boxcars.kit.state.actor import GM
from boxcars.kit.state.documents import CHARACTER
from boxcars.text import fold, pick, quoted
from boxcars.text.values import read_int


class Export(msgspec.Struct, frozen=True):
    label: str
    suffix: str
    media_type: str
    gm: bool = False
    """Only the GM may have it."""


class File(msgspec.Struct, frozen=True):
    name: str
    """Letters of any script, digits and hyphens, then the suffix."""
    media_type: str
    data: bytes


_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
EXPORTS = {
    "party-csv": Export("Party, as CSV", ".csv", "text/csv; charset=utf-8"),
    "party-xlsx": Export("Party, as an Excel workbook", ".xlsx", _WORKBOOK),
    "party-json": Export("Party, as JSON", ".json", "application/json"),
    "sheets": Export("Printable sheets", ".html", "text/html; charset=utf-8"),
    "recap": Export("Session recap", ".md", "text/markdown; charset=utf-8"),
    "campaign": Export("Whole campaign, as JSON", ".json", "application/json", gm=True),
}


def export(
    campaign: Campaign,
    kind: str,
    *,
    by: Actor = GM,
    session: int | str | None = None,
    character: str | None = None,
    secrets: bool = False,
) -> File:
    """One of `EXPORTS`, holding only what `by` may see.

    `session` is for a recap; by default, the latest played. `character` narrows a party or the
    sheets to one. What is for handing out has none of the GM's `secrets` unless they are asked for:
    the recap, the sheets, and the party when it is one player's character.
    """
    kind = pick(kind, EXPORTS, f"There is no export {quoted(kind)}.")
    chosen, (what, _, form) = EXPORTS[kind], kind.partition("-")
    if chosen.gm and not by.gm:
        raise NotAllowed("Only the GM may export the whole campaign. Ask them.")
    if campaign.sheetless:
        raise Refusal(*NO_CAMPAIGN)
    if session is not None and what != "recap":
        raise Refusal("Only a recap is of one session. Leave the session out.")
    if character is not None and what not in ("party", "sheets"):
        raise Refusal("Only the party and the sheets can be of one character. Name no one.")
    info = campaign.info()
    if what == "campaign":
        data = dump(campaign)
    elif what == "recap":
        reader = by if secrets else ONLOOKER
        number = (
            latest_played(campaign, reader) if session is None else read_int(session, "'session'")
        )
        data, what = recap(campaign, reader, number), f"session {number}"
    else:
        if character is None:
            every = campaign.sheets(by=by, retired=bool(form), offstage=bool(form))
            sheets = [one for one in every if one.open and (form or secrets or not one.monster)]
        else:
            sheets = [campaign.sheet_view(character, by=by)]
            what = sheets[0].name
        is_the_gms_copy = form and (character is None or sheets[0].monster)
        if not (by.gm and (secrets or is_the_gms_copy)):
            sheets = [one.handed_out() for one in sheets]
        data = getattr(_party(campaign, sheets), form)() if form else printable(info, sheets)
    stem = re.sub(r"[\W_]+", "-", fold(f"{info['name'][:30]} {what[:30]}")).strip("-")[:60]
    return File((stem or kind) + chosen.suffix, chosen.media_type, data)


def _party(campaign: Campaign, sheets: list[SheetView]) -> PartyFields:
    state, rolls = campaign.contents()[0], dict[str, list[Any]]()
    for key, roll in state.items():
        if key.startswith(SAVED):
            rolls.setdefault(key.split("/")[1], []).append(roll)
    characters = [Character(one.id, state[CHARACTER + one.id]) for one in sheets]
    for character, seen in zip(characters, sheets, strict=True):
        character.notes, common(character).stat_block = seen.notes or "", seen.stat_block
    return PartyFields(characters, rolls, campaign.rules())
