"""Characters in rows under headers: CSV, or the sheets of a workbook."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest

from boxcars.campaign.exchange.columns import Columns, Fit
from boxcars.campaign.exchange.records import NO_HEADER, UNUSED, CharacterRecord, at_most
from boxcars.errors import Refusal
from boxcars.files import delimited
from boxcars.files.rows import Row, filled, is_blank, trimmed
from boxcars.text import listed, quoted

_HEADER_WITHIN = 50
_SEPARATORS = ",;\t|"


def _find_header(rows: Iterator[Row], columns: Columns) -> tuple[Fit, Iterator[Row]]:
    """How well the row that is most like a header fits, and the rows from that one on."""
    top = list(islice(rows, _HEADER_WITHIN))
    fits = [columns.fit(cells) for _, cells in top]
    if not any(fit.named for fit in fits):
        # A stand-in such as NPC may as well be a cell, so only titles can come before it.
        wide = (at for at, (_, cells) in enumerate(top) if sum(not is_blank(c) for c in cells) > 1)
        first = next(wide, None)
        fits = [fit if first in (at, None) else Fit() for at, fit in enumerate(fits)]
    best = max(fits, default=Fit())
    return best, chain(top[fits.index(best) if best.known else 0 :], rows)


def _no_header(first: Row | None) -> Refusal:
    cells = ", ".join(str(cell) for cell in first[1] if not is_blank(cell)) if first else ""
    found = f"No column is headed 'name': the first row is {quoted(cells)}."
    return Refusal(
        f"{found if first else 'It is empty.'} Start with a row of headers, such as name, "
        "abilities, skills, then give each character a row."
    )


def _not_a_grid(text: str) -> Refusal | None:
    """For text that has no header, and was never meant to have one."""
    top = [line for line in text[:5000].splitlines() if line.strip()][:30]
    keys = sum(bool(re.match(r"[ -]*[a-z_<][\w<]*:( |$)", line)) for line in top)
    if keys > 2 and 2 * keys > len(top):
        return Refusal(
            "It is YAML, which boxcars does not read. Save it as JSON, or put the characters in a "
            "spreadsheet."
        )
    widths = (Counter(line.count(one) for line in top).most_common(1) for one in _SEPARATORS)
    if len(top) < 1 or any(width and 3 * lines > 2 * len(top) for [(width, lines)] in widths):
        return None
    return Refusal(
        "It has no stat block, and no column is headed 'name'. Give a stat block whole, from its "
        "name to its last action, or a line such as 'Wolf: HP 11, AC 13'. In a spreadsheet, start "
        "with a row of headers, such as name, HP, AC."
    )


def _is_no_character(cells: Sequence[object], header: Sequence[object]) -> bool:
    """A remark, the header over again, or the line under the header of a table in Markdown."""
    ruled = all(re.fullmatch(r"(:?-{2,}:?)?", str(cell or "")) for cell in cells)
    return str(cells[0]).startswith("# ") or (len(cells) > 1 and (ruled or cells == header))


def _records(rows: Iterator[Row], place: str, overflow: str) -> Iterator[CharacterRecord]:
    """Cells past the header's row are the fault `overflow`, if it is set."""
    header = next(rows)[1]
    titles = ["" if cell is None else str(cell) for cell in header]
    header = trimmed(header)
    for number, row in rows:
        if not _is_no_character(cells := trimmed(row), header):
            given = [
                (title or f"{UNUSED}column {at} {NO_HEADER}", cell)
                for at, (title, cell) in enumerate(zip_longest(titles, cells), 1)
                if not is_blank(cell)
            ]
            faults = [("", overflow)] if overflow and len(cells) > len(titles) else []
            yield CharacterRecord(f"{place}row {number}", given, faults)


def read_sheets(
    sheets: Mapping[str, Iterable[Row]], columns: Columns, notices: list[str], overflow: str = ""
) -> list[CharacterRecord]:
    found = {name: _find_header(filled(rows), columns) for name, rows in sheets.items()}
    best = max((fit for fit, _ in found.values()), default=Fit())
    if not best.known:
        raise _no_header(next(chain.from_iterable(rows for _, rows in found.values()), None))
    # Beside a sheet of characters, one with names alone is a list of ships or of players.
    least = best.named, min(2, best.known)
    used = {name: rows for name, (fit, rows) in found.items() if fit[:2] >= least}
    if several := len(sheets) > 1:
        notices.append(f"Of the sheets {listed(sheets)}, read {listed(used)}.")
    every = (_records(rows, f"sheet {name}, " * several, overflow) for name, rows in used.items())
    return at_most(chain.from_iterable(every))


def _top(text: str, separator: str, columns: Columns) -> tuple[Fit, Iterator[Row]]:
    top = islice(delimited.read(text, separator, sample=True), 10_000)
    return _find_header((row for row in top if any(row[1])), columns)


def is_grid(text: str, columns: Columns) -> bool:
    """It has a row of headers with one for names, so any stat blocks in it are in its cells."""
    fits = (_top(text, separator, columns)[0] for separator in _SEPARATORS)
    return any(fit.named and fit.known > 1 for fit in fits)


def read_csv(text: str, columns: Columns) -> list[CharacterRecord]:
    separator = max(_SEPARATORS, key=lambda one: _top(text, one, columns)[0])
    if not _top(text, separator, columns)[0].known and (refusal := _not_a_grid(text)):
        raise refusal
    rows = ((n, list(map(delimited.unguarded, row))) for n, row in delimited.read(text, separator))
    overflow = "It has more cells than there are headers. Put quotes round a cell that holds {!r}."
    return read_sheets({"": rows}, columns, [], overflow.format(separator))
