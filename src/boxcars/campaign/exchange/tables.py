"""Saving the random tables in a file or a paste: all or nothing, as one entry."""

from collections.abc import Container, Sequence

import msgspec

from boxcars.campaign.campaign import Campaign
from boxcars.campaign.exchange.imported import Imported
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.campaign.service.opening import NO_CAMPAIGN
from boxcars.campaign.service.permissions import allow_character
from boxcars.core.rolls.saving import owner_id
from boxcars.core.tables.chances import row_chances, span_text
from boxcars.core.tables.from_files import FoundTables, read_tables
from boxcars.core.tables.saving import keep_tables, table_names
from boxcars.errors import NotAllowed, Refusal
from boxcars.files.tables.finding import Sheets
from boxcars.files.text import Kind, check_size, decode
from boxcars.formula import lookalikes
from boxcars.kit import Actor, Character, Grid, Report
from boxcars.kit.game.saved import Secrecy, TableRow
from boxcars.kit.state.actor import GM
from boxcars.text import counted, listed, quoted
from boxcars.text.values import read_name, read_text

_ROWS_PREVIEWED = 600
_FEWEST_PREVIEWED = 4


class _Unchanged(Exception):
    """The same tables were sent again, perhaps because the answer was lost."""


def holds_tables(data: bytes | str, file_name: str) -> bool:
    """Whether a file that is to be saved holds tables, and not dice text or a script."""
    try:
        return lookalikes.is_table(data if isinstance(data, str) else decode(data), file_name)
    except Refusal:
        return not file_name.lower().endswith(".dice")


def _read(
    data: bytes | str, file_name: str, name: str, encoding: str | None, saved: list[str]
) -> FoundTables:
    notices: list[str] = []
    try:
        check_size(data)
        if isinstance(data, str):
            source: str | Sheets = data
        elif Kind.WORKBOOK.fits(data):
            from boxcars.files import workbooks

            source = workbooks.read(data)
        else:
            source = decode(data, encoding, notices, "plain text or xlsx, or paste the table")
        found = read_tables(source, name, file_name, saved)
    except Refusal as error:
        what = quoted(file_name) if file_name else "that"
        raise type(error)(f"Cannot read {what} as a table. ", *error.args) from error
    return FoundTables(found.tables, notices + found.notices)


def rows_grid(
    title: str,
    dice: str,
    rows: Sequence[TableRow],
    most: int | None = None,
    drawn: Container[int] = (),
) -> Grid:
    """A table's rows with their chances. Of more than `most`, just the first and the last."""
    chances = iter(row_chances(dice, [row for at, row in enumerate(rows) if at not in drawn]))
    cells = [
        [span_text(row.low, row.high), row.text, "Drawn" if at in drawn else next(chances)]
        for at, row in enumerate(rows)
    ]
    if most is not None and len(cells) > most + 1:
        cells[most - 1 : -1] = [["…", f"{len(cells) - most:,} more rows", ""]]
    return Grid(title, [dice, "Result", "Chance"], cells, words=(1,))


def save_tables(
    campaign: Campaign,
    data: bytes | str,
    file_name: str = "",
    *,
    name: str | None = None,
    character: str | None = None,
    share: bool | None = None,
    secrecy: Secrecy | None = None,
    no_repeats: bool | None = None,
    encoding: str | None = None,
    by: Actor = GM,
    dry_run: bool = False,
    key: str | None = None,
) -> Imported:
    """Save each table in Markdown, CSV, xlsx, plain lines or Foundry's JSON.

    A refusal has a line for each fault. A dry run reports the rows as they were read.
    """
    if campaign.sheetless:
        raise Refusal(*NO_CAMPAIGN)
    if share and not by.gm:
        raise NotAllowed("Only the GM may share a table. Ask them.")
    if not data:
        raise Refusal("There is nothing to read. Give a table, as text or in a file.")
    given = read_name(name, "A table's name") if name and name.strip() else ""
    names: list[str] = []

    def owner_in(builder: EntryBuilder) -> Character | None:
        table = builder.table
        owner = table.cast.find(read_text(character, "A name", 200)) if character else None
        if owner:
            allow_character(by, owner)
            table.only_involves([owner])
        owner_id(table, owner)
        return owner

    def play(builder: EntryBuilder) -> None:
        table, entry, owner = builder.table, builder.entry, owner_in(builder)
        saved = keep_tables(
            table, found, owner, secrecy=secrecy, share=share, no_repeats=no_repeats
        )
        entry.action, entry.title, entry.result = "save", table.title, msgspec.to_builtins(saved)
        entry.private = {f"result.{field}": owner_id(table, owner) for field in entry.result}
        if not (dry_run or table.documents.changes_since({})):
            raise _Unchanged(entry.result["tables"])

    campaign.compose(
        lambda one: names.extend(table_names(one.table, owner_in(one))), by=by, keep=False
    )
    found = _read(data, file_name, given, encoding, names)
    sent, read = (data, file_name, name, character, share, secrecy, no_repeats), found.tables
    try:
        outcome = campaign.compose(play, by=by, key=key, sent=sent, keep=not dry_run)
    except _Unchanged as same:
        said = f"Saved already, with just those rows: {listed(one.name for one in read)}."
        facts = {"dry_run": False, "tables": same.args[0], "notices": [said]}
        return Imported(Report(facts, [said]), None)
    count, notices = counted(len(outcome.result["tables"]), "table"), outcome.result["notices"]
    facts = {"dry_run": dry_run, **outcome.result}
    if not dry_run:
        return Imported(Report(facts, [f"Saved {count}.", *outcome.notes]), outcome)
    most = max(_ROWS_PREVIEWED // len(read), _FEWEST_PREVIEWED)
    grids = [
        rows_grid(
            f"{one.name}, {counted(one.written, 'row')}"
            + ", without repeats" * ("no_repeats" in said),
            one.dice,
            one.rows,
            most,
        )
        for said, one in zip(facts["tables"], read, strict=True)
    ]
    facts["tables"] = [
        said | {"results": [msgspec.structs.asdict(row) for row in one.rows]}
        for said, one in zip(facts["tables"], read, strict=True)
    ]
    return Imported(
        Report(facts, [f"Would save {count}. Nothing was changed.", *notices, *grids]), None
    )
