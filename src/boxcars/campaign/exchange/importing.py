"""Importing a party or a bestiary: all or nothing, as one entry."""

import re
from collections.abc import Sequence

import msgspec

from boxcars.campaign.aliases import with_import_rolls
from boxcars.campaign.campaign import Campaign
from boxcars.campaign.exchange.adding import Newcomers
from boxcars.campaign.exchange.columns import Columns
from boxcars.campaign.exchange.formats import csv_file, json_file
from boxcars.campaign.exchange.formats.text import decode
from boxcars.campaign.exchange.matching import Matching
from boxcars.campaign.exchange.records import MAX_BYTES, Record
from boxcars.campaign.exchange.rolling import chosen_fields, roll_empty, rollable
from boxcars.campaign.exchange.stats.blocks import StatBlocks
from boxcars.campaign.service.builder import NO_CAMPAIGN, EntryBuilder
from boxcars.campaign.viewing.views import Outcome
from boxcars.errors import NotAllowed, Refusal, TooLarge
from boxcars.kit.actor import GM, Actor
from boxcars.kit.report import Grid, Report
from boxcars.kit.words import counted, listed, quoted

_JSON_START = r'\s*(\{|//|/\*|\[\s*([\[\]{"\d/]|$))'
_LONG_LIST = 20


class Imported(msgspec.Struct, frozen=True):
    """What came of an import."""

    report: Report
    """Who was added, or would be, and any notices about the file."""
    outcome: Outcome | None
    """The entry; None after a dry run."""


@with_import_rolls
def import_party(
    campaign: Campaign,
    data: bytes,
    file_name: str,
    *,
    by: Actor = GM,
    dry_run: bool = False,
    roll: Sequence[str] = (),
    monsters: bool = False,
    offstage: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    dice: str | None = None,
    seed: int | str | None = None,
    key: str | None = None,
) -> Imported:
    """Add the characters in a CSV, xlsx or JSON file. A refusal has a line for each fault.

    `roll` names fields to roll for each player character whose cell is empty. `monsters`
    makes monsters of the rows that don't say. So does `offstage`, which also keeps them from the
    players. `sheet` picks one sheet of a workbook.
    """
    if not by.gm:
        raise NotAllowed("Only the GM may import characters. Ask them.")
    if campaign.sheetless:
        raise Refusal(*NO_CAMPAIGN)
    if not roll and (dice is not None or seed is not None):
        labels = listed((param.label for param in rollable(campaign.rules()).values()), "or")
        raise Refusal(
            f"Dice and a seed are for rolling {labels or 'a field'}. "
            "Ask for that too, or leave them out."
        )
    monsters = monsters or offstage
    to_roll = chosen_fields(campaign, roll)
    columns = Columns(campaign.rules())
    notices: list[str] = []
    try:
        records = _read(data, columns, sheet, encoding, notices)
        if not records:
            raise Refusal("It holds no characters. Give each one a row, under the headers.")
        blocks = StatBlocks(records, columns, notices)
        matching = Matching(blocks.records, columns, notices, monsters=monsters, signs=blocks.signs)
    except Refusal as error:
        raise type(error)(f"Cannot import {quoted(file_name)}. ", *error.args) from error

    def play(builder: EntryBuilder) -> None:
        party = Newcomers(builder, columns, matching.known, monsters, offstage)
        party.add_all(matching.records, file_name)
        empty = party.lacking(to_roll)
        roll_empty(builder, empty, dice, seed)
        party.sign()
        rows[:] = party.rows(empty if dry_run else [])
        notices[about_the_file:] = party.notices()

    rows: list[list[str]] = []
    about_the_file = len(notices)
    sent = data, monsters, offstage, sheet, encoding, dice, seed
    outcome = campaign.compose(play, by=by, key=key, sent=sent, keep=not dry_run)
    added = outcome.result.get("added", [])
    count = counted(len(added), "character")
    headline = f"Would import {count}. Nothing was changed." if dry_run else f"Imported {count}."
    if notices and len(rows) > _LONG_LIST:
        headline += f" See {counted(len(notices), 'notice')} below the list."
    grids = [Grid("", ["Name", "Sheet"], rows, words=(1,))] if rows else []
    facts = {"dry_run": dry_run, "names": [one["name"] for one in added], "notices": notices}
    return Imported(Report(facts, [headline, *grids, *notices]), None if dry_run else outcome)


def _read(
    data: bytes, columns: Columns, sheet: str | None, encoding: str | None, notices: list[str]
) -> list[Record]:
    """The kind of file is told from its contents, since names mislead."""
    if len(data) > MAX_BYTES:
        raise TooLarge(f"It is larger than {MAX_BYTES // 10**6} MB. Split it into several files.")
    if data.startswith(b"PK\x03\x04"):
        from boxcars.campaign.exchange.formats import xlsx_file

        return xlsx_file.read(data, columns, sheet, notices)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("It is an old .xls workbook, or has a password. Save it as xlsx, with none.")
    if data.startswith(b"SQLite format"):
        raise Refusal("It is a campaign, not a party. Export the party from it, and import that.")
    if sheet:
        raise Refusal("Only a workbook has sheets to choose from. Name none.")
    text = decode(data, encoding, notices)
    if text.lstrip().startswith("```"):
        # Pasted from a chat. The fence's lines stay, empty, so that the rows keep their numbers.
        text = re.sub(r"(?m)^```\w*[ \t]*(?=\r?$)", "", text)
    if re.match(_JSON_START, text):
        return json_file.read(text, columns, notices)
    return csv_file.read(text, columns)
