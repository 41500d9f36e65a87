"""Importing a party or a bestiary: all or nothing, as one entry."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from hashlib import sha256

from boxcars.campaign.campaign import Campaign
from boxcars.campaign.exchange import sources
from boxcars.campaign.exchange.adding import ImportWish, Newcomers
from boxcars.campaign.exchange.columns import Columns
from boxcars.campaign.exchange.formats import grids, json_file
from boxcars.campaign.exchange.imported import Imported
from boxcars.campaign.exchange.records import CharacterRecord, at_most, of_block
from boxcars.campaign.exchange.rolling import chosen_fields, roll_empty, rollable
from boxcars.campaign.exchange.rows.blocks import with_blocks
from boxcars.campaign.exchange.rows.matching import Matching
from boxcars.campaign.exchange.sources import jottings, unusable
from boxcars.campaign.exchange.summary import Summary, sent_again
from boxcars.campaign.people import People
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.campaign.service.opening import NO_CAMPAIGN
from boxcars.campaign.views.outcomes import Outcome
from boxcars.core.upkeep import require_own_upkeep
from boxcars.errors import Command, Mention, NotAllowed, Refusal
from boxcars.files.text import Kind, check_size, decode, unfenced
from boxcars.kit.state.actor import GM, Actor
from boxcars.odds.budget import no_collection
from boxcars.text import listed, quoted

_JSON_START = r'\s*(\{|//|/\*|\[\s*([\[\]{"\d/]|$))'
_RECEIPT = "imported/"


class _NothingNew(Exception):
    """An update found every sheet up to date, so no entry is made."""


@no_collection()
def import_party(
    campaign: Campaign,
    data: bytes,
    file_name: str,
    *,
    by: Actor = GM,
    dry_run: bool = False,
    roll: str | Sequence[str] = (),
    monsters: bool = False,
    offstage: bool = False,
    update: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    dice: str | None = None,
    seed: int | str | None = None,
    key: str | None = None,
    seats: People | None = None,
    screen: Callable[[Mention], str] | None = None,
) -> Imported:
    """Add the characters in a file or a paste. A refusal has a line for each fault.

    `roll` names fields to roll for each player character whose cell is empty. `monsters`
    makes monsters of the rows that don't say. So does `offstage`, which also keeps them from the
    players. With `update`, those whom the campaign has are brought up to date. `sheet` picks one
    sheet of a workbook. A player may import one character, and with `seats` then plays them.
    `screen` names a command as a page or a chat does. There, what needs a look always comes first.
    """
    if not by.gm and (monsters or offstage or seed is not None):
        raise NotAllowed("Only the GM may import monsters, or choose a seed. Ask them.")
    if campaign.sheetless:
        raise Refusal(*NO_CAMPAIGN)
    if not roll and (dice is not None or seed is not None):
        labels = listed((param.label for param in rollable(campaign.rules()).values()), "or")
        raise Refusal(
            f"Dice and a seed are for rolling {labels or 'a field'}. "
            "Ask for that too, or leave them out."
        )
    monsters = monsters or offstage
    to_roll = chosen_fields(campaign, [roll] if isinstance(roll, str) else roll)
    columns = Columns(campaign.rules())
    notices: list[str] = []
    try:
        records = _read(data, columns, sheet, encoding, notices)
        if not records:
            raise Refusal("It holds no characters. Give each one a row, under the headers.")
        matching = Matching(records, columns, notices, monsters=monsters)
        records = with_blocks(matching, columns, notices)
    except Refusal as error:
        raise type(error)(f"Cannot import {quoted(file_name)}. ", *error.args) from error

    wish = ImportWish(monsters or matching.is_bestiary, offstage or matching.is_bestiary, update)
    whose = "" if by.gm else by.id
    receipt = _RECEIPT + sha256(data + (repr(sheet) + whose).encode()).hexdigest()[:32]
    summary: Summary | None = None

    def play(builder: EntryBuilder) -> None:
        nonlocal summary
        require_own_upkeep(builder.table)
        if not update:
            _refuse_repeat(builder, campaign.local.get(receipt, None), file_name)
        party = Newcomers(builder, columns, matching.known, wish)
        party.add_all(records, file_name)
        empty = party.lacking(to_roll)
        roll_empty(builder, empty, dice, seed)
        party.sign()
        said = [*notices, *party.notices()]
        summary = Summary(
            builder, [*party.arrivals.values()], said, empty if dry_run else [], screen
        )
        if all(one.changes == [] for one in party.arrivals.values()):
            raise _NothingNew

    def note(made: Outcome) -> None:
        if made.added and not dry_run:
            campaign.local.put(receipt, [made.entry, made.session, len(made.added)])
            if seats and not by.gm:
                seats.give(by.id, made.added)

    sent = receipt, wish, encoding, roll, dice, seed
    try:
        outcome = campaign.compose(play, by=by, key=key, sent=sent, keep=not dry_run, then=note)
    except _NothingNew:
        assert summary
        return Imported(summary.report(dry_run=dry_run), None, changes=False)
    report = summary.report(dry_run=dry_run) if summary else sent_again(outcome, notices)
    return Imported(report, None if dry_run else outcome)


def _refuse_repeat(builder: EntryBuilder, receipt: list[int] | None, file_name: str) -> None:
    """Someone whose answer was lost tries again, and numbered copies would clash with no name."""
    entry, session, count = receipt or (0, 0, 0)
    cast, ids = builder.table.cast, [f"#{entry}.{number + 1}" for number in range(count)]
    if session == builder.entry.session and all(cast.has(i) and not cast[i].retired for i in ids):
        raise Refusal(
            f"{quoted(file_name)} has been imported already, as entry {entry}, with "
            f"{listed((cast[id] for id in ids), most=4)}. To import it afresh, ",
            Command("undo"),
            " that entry. For more of them, use ",
            Command("enter"),
            ".",
        )


def _read(
    data: bytes, columns: Columns, sheet: str | None, encoding: str | None, notices: list[str]
) -> list[CharacterRecord]:
    unusable.check(data)
    check_size(data)
    if Kind.WORKBOOK.fits(data):
        from boxcars.files import workbooks

        return grids.read_sheets(workbooks.read(data, sheet), columns, notices)
    text = decode(data, encoding, notices, "CSV, xlsx or JSON")
    if sheet:
        raise Refusal("Only a workbook has sheets to choose from. Name none.")
    text = unfenced(text) if text.lstrip().startswith("```") else text
    if re.match(_JSON_START, text):
        return json_file.read(text, columns, notices)
    if not grids.is_grid(text, columns):
        blocks = at_most(map(of_block, sources.in_text(text)))
        # One line may be both a stat block and a jotting, so the reader that finds more has it.
        with suppress(Refusal) if blocks else nullcontext():
            blocks = max(blocks, jottings.read(text, columns), key=len)
        if blocks:
            return blocks
    return grids.read_csv(text, columns)
