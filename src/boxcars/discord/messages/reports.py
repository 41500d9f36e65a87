"""Odds and advice as a message. What does not fit comes whole in an attached file."""

import re
from collections.abc import Sequence
from itertools import groupby

from boxcars.discord.messages.reply import Reply, Upload
from boxcars.discord.messages.text import MAX_BODY, code, fit, flat, plain, size
from boxcars.kit import Chart, Charts, Grid, Report
from boxcars.odds import percent_text
from boxcars.odds.display import rows, summary
from boxcars.odds.views import OddsView, figure_in

_SHOWN_WHOLE = 40
_MERGED_ROWS = 24
# About as many fixed-width characters as a narrow window shows before it wraps.
WIDEST_TABLE = 56
_LONGEST_BLOCK = 1500
_BAR = 12
_EIGHTHS = " ▏▎▍▌▋▊▉"
SHORTENED = "-# Shortened to fit. The file has it all."


def _columns(table: Sequence[Sequence[str]]) -> list[str]:
    """Rows with their cells lined up. The first row is the header."""
    cells = [[flat(cell) for cell in row] for row in table]
    columns = []
    for column in zip(*cells, strict=True):
        numeric = all(re.fullmatch(r"[-+<>\d.,%/ W]*", cell) for cell in column[1:])
        width = max(map(len, column))
        columns.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in column])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def _bars(chart: Chart) -> list[str]:
    few = len(chart.odds.weights()) <= _SHOWN_WHOLE
    shown = rows(chart.odds, _SHOWN_WHOLE if few else _MERGED_ROWS)
    tallest = max(figure_in(chart.view, row) for row in shown)
    curve: OddsView = "at-most" if chart.view == "at-most" else "at-least"
    table = [["", "chance", curve.replace("-", " "), ""]]
    for row in shown:
        whole, part = divmod(round(figure_in(chart.view, row) / tallest * _BAR * 8), 8)
        bar = "█" * whole + _EIGHTHS[part]
        table.append(
            [row.label, percent_text(row.chance), percent_text(figure_in(curve, row)), bar]
        )
    return _columns(table if chart.ranked else [[*row[:2], row[3]] for row in table])


def _table(grid: Grid) -> list[str]:
    lines = _columns([grid.header, *grid.rows])
    if grid.best is not None:
        lines = [("→ " if at - 1 == grid.best else "  ") + line for at, line in enumerate(lines)]
    return lines if any(grid.header) else lines[1:]


def _as_list(grid: Grid, most: int) -> list[str]:
    """A table that is too wide to line up, with an item for each row."""
    lines = []
    for number, row in enumerate(grid.rows):
        name = row[0] if re.search(r"[^\W\d]", row[0]) else f"{grid.header[0]} {row[0]}"
        cells = zip(grid.header[1:], row[1:], strict=True)
        figures = " · ".join(f"{title}: {cell}" if title else cell for title, cell in cells if cell)
        best = "→ " * (number == grid.best)
        lines.append(f"- {best}**{plain(name, most) or '–'}**\n  {plain(figures, most)}".rstrip())
    return fit(lines, most)


def _by_name(grid: Grid, most: int) -> list[str]:
    """A table whose first column is a name, which heads all of its rows."""
    lines = []
    for name, rows_of_one in groupby(grid.rows, key=lambda row: row[0]):
        lines.append(
            f"__{plain(name)}__" + f": {plain(grid.header[1].lower())}s" * bool(grid.header[2:])
        )
        lines += [f"- {plain(': '.join(row[1:]), most)}" for row in rows_of_one]
    return fit(lines, most)


def _markdown(block: str | Grid | Chart, most: int, by_name: bool) -> list[str]:
    if isinstance(block, str):
        return [plain(block, most)]
    title = [f"**{plain(block.title, most)}**"] if block.title else []
    if isinstance(block, Chart):
        return [*title, *map(plain, summary(block.odds)), code(_bars(block), most)]
    if by_name:
        return title + _by_name(block, most)
    table = _table(block)
    if max(map(len, table), default=0) > WIDEST_TABLE:
        return title + _as_list(block, most)
    return [*title, code(table, most)]


def _text(block: str | Grid | Chart) -> str:
    if isinstance(block, str):
        return block
    body = [*summary(block.odds), *_bars(block)] if isinstance(block, Chart) else _table(block)
    return "\n".join(filter(None, [block.title, *body]))


def reported(report: Report, *, by_name: bool = False) -> Reply:
    headed = (f"{one.title}:" if isinstance(one, Charts) else one for one in report.blocks)
    blocks = [block for block in headed if block != ":"]
    # No block that is cut to this length could have fitted.
    lines = [line for block in blocks for line in _markdown(block, 3 * MAX_BODY, by_name)]
    if size("\n".join(lines)) <= MAX_BODY:
        return Reply(lines or ["There is nothing to report."])
    lines = [line for block in blocks for line in _markdown(block, _LONGEST_BLOCK, by_name)]
    whole = "".join(f"{_text(block)}\n\n" for block in blocks)
    return Reply(
        [*fit(lines, MAX_BODY - size(SHORTENED) - 1), SHORTENED],
        upload=Upload("answer.txt", whole.encode(errors="replace")),
    )
