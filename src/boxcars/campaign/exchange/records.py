"""What every kind of file is read into: records of cells under headers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

import msgspec

from boxcars.campaign.exchange.columns import Columns, Fit
from boxcars.errors import Refusal, TooLarge
from boxcars.kit.cast import MAX_ADDED
from boxcars.kit.words import quoted

MAX_BYTES = 10_000_000
"""The largest party or bestiary that is read."""
MAX_COLUMNS = 500
HEADER_WITHIN = 50
UNUSED = "#"
"""Starts the header of a column that is to be left out."""
NO_HEADER = "(no header)"

Row = tuple[int, Sequence[object]]
"""A row's number, as a spreadsheet shows it, and its cells."""


class Unreadable(msgspec.Struct, frozen=True):
    """A cell that is a fault only if its column is used."""

    why: str
    as_text: str = ""
    """What it comes to in a column of free text, if that is safe."""


class Record(msgspec.Struct, frozen=True):
    """One character, as a file gives them."""

    place: str
    """Such as `row 3`."""
    cells: list[tuple[str, object]]
    """Each cell that is not blank, after its header."""
    fault: str = ""
    only_numbers: bool = False
    """The file gave it nothing else beside its name, though its cells have since been reworded."""


def is_figure(cell: object) -> bool:
    return bool(re.fullmatch(r"[-+\d.,\s]+", str(cell)))


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def at_most(records: Iterable[Record]) -> list[Record]:
    found = list(islice(records, MAX_ADDED + 1))
    if len(found) > MAX_ADDED:
        raise TooLarge(f"It holds more than {MAX_ADDED:,} characters. Split it into several files.")
    return found


def _trimmed(cells: Sequence[object]) -> list[object]:
    end = max((at for at, cell in enumerate(cells, 1) if not is_blank(cell)), default=0)
    return list(cells[:end])


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that hold something."""
    for number, cells in rows:
        if any(cell is not None and cell != "" for cell in cells):
            end = len(_trimmed(cells))
            if end > MAX_COLUMNS:
                raise TooLarge(f"Row {number} has more than {MAX_COLUMNS} columns. Remove some.")
            if end:
                yield number, cells[:MAX_COLUMNS]


def find_header(rows: Sequence[Row], columns: Columns) -> tuple[int, Fit]:
    """The index of the row that is most like a header, and how well it fits."""
    fits = [columns.fit(cells) for _, cells in rows[:HEADER_WITHIN]]
    if not any(fit.named for fit in fits):
        # A stand-in such as NPC may as well be a cell, so only titles can come before it.
        wide = (at for at, (_, cells) in enumerate(rows) if sum(not is_blank(c) for c in cells) > 1)
        first = next(wide, None)
        fits = [fit if first in (at, None) else Fit() for at, fit in enumerate(fits)]
    best = max(fits, default=Fit())
    return fits.index(best) if best.known else 0, best


def records_of(header: Row, rows: Iterable[Row], place: str, overflow: str) -> Iterator[Record]:
    """A record for each row. Cells past the header's row are the fault `overflow`, if it is set."""
    headers = ["" if is_blank(cell) else str(cell).strip() for cell in header[1]]
    for number, row in rows:
        cells = _trimmed(row)
        remark = str(cells[0]).lstrip().startswith("# ")
        # The line under the headers of a table in Markdown.
        ruled = all(re.fullmatch(r"\s*(:?-{2,}:?)?\s*", str(cell or "")) for cell in cells)
        if (
            remark
            or (ruled and len(cells) > 1)
            or (len(cells) > 1 and cells == _trimmed(header[1]))
        ):
            continue
        yield Record(
            f"{place}row {number}",
            [
                (title or f"{UNUSED}column {at} {NO_HEADER}", cell)
                for at, (title, cell) in enumerate(zip_longest(headers, cells), 1)
                if not is_blank(cell)
            ],
            overflow if len(cells) > len(headers) else "",
        )


def no_header(rows: Sequence[Row]) -> Refusal:
    first = ", ".join(str(cell) for cell in rows[0][1] if not is_blank(cell)) if rows else ""
    found = f"No column is headed 'name': the first row is {quoted(first)}." if rows else ""
    return Refusal(
        f"{found or 'It is empty.'} Start with a row of headers, such as name, abilities, skills, "
        "then give each character a row."
    )
