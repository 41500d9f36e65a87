"""Writing to the terminal. Users' text is never read as markup or as control codes."""

import json
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click
import msgspec

if TYPE_CHECKING:
    from rich.console import Console

Span = str | tuple[str, str]
"""Text, or text and its Rich style."""

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u2028\u2029\ud800-\udfff]")


def safe(text: object) -> str:
    """Text on one line, with each control character spelled out."""
    flat = re.sub(r"\s*[\r\n\t]\s*", " ", str(text))
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], flat)


def console() -> "Console":
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def line(*spans: Span, indent: int = 0, hang: int = 0, wrap: bool = True) -> None:
    """One paragraph, wrapped to the terminal. Lines after the first are `hang` further in."""
    from rich.text import Text

    screen, text = console(), Text()
    for span in spans:
        words, style = (span, "") if isinstance(span, str) else span
        text.append(safe(words), style)
    rows = text.wrap(screen, max(screen.width - indent - hang, 20)) if wrap else [text]
    for number, row in enumerate(rows):
        row.rstrip()
        margin = " " * (indent + (hang if number else 0)) if row else ""
        screen.print(Text(margin) + row, soft_wrap=True)


def table(
    header: Sequence[str], rows: Sequence[Sequence[str]], best: int | None = None, indent: int = 2
) -> None:
    """Columns that fold to fit. Numbers are set to the right, and the `best` row is marked."""
    from rich.segment import Segments
    from rich.table import Table

    screen = console()
    grid = Table(box=None, pad_edge=False, show_header=any(header), header_style="dim")
    if best is not None:
        grid.add_column()
    for number, title in enumerate(header):
        numeric = all(re.fullmatch(r"[-+<>\d.,%/ W]*", row[number]) for row in rows)
        grid.add_column(safe(title), justify="right" if numeric else "left", overflow="fold")
    for number, row in enumerate(rows):
        mark = [] if best is None else ["→" if number == best else ""]
        grid.add_row(*mark, *map(safe, row), style="bold" if number == best else "")
    options = screen.options.update_width(max(screen.width - indent, 20))
    for segments in screen.render_lines(grid, options, pad=False):
        with screen.capture() as captured:
            screen.print(Segments(segments), end="")
        sys.stdout.write(f"{' ' * indent}{captured.get()}".rstrip() + "\n")


def print_json(value: object) -> None:
    click.echo(json.dumps(msgspec.to_builtins(value)))


def complain(message: object) -> None:
    """One line on standard error; a syntax error's caret keeps its own lines."""
    click.echo("\n".join(map(safe, str(message).split("\n"))), err=True)
