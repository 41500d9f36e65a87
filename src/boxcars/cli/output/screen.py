"""Writing to the terminal. Users' text is never read as markup or as control codes."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

import msgspec

from boxcars.cli.output.streams import takes_colour_codes
from boxcars.text.patterns import pattern

if TYPE_CHECKING:
    from rich.console import Console

Span = str | tuple[str, str]
"""Text, or text and its style, such as `bold red`."""

COLOURS = ("red", "green", "yellow", "blue", "magenta", "cyan")
_STYLES = {"bold": 1, "dim": 2, "italic": 3, "underline": 4, "strike": 9} | {
    colour: code for code, colour in enumerate(COLOURS, start=31)
}

_CONTROLS = pattern("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u2028\u2029\ud800-\udfff]")


def safe(text: object) -> str:
    """Text on one line, with each control character spelled out."""
    if (text := str(text)).isprintable():
        return text
    flat = re.sub(r"\s*[\r\n\t]\s*", " ", text)
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], flat)


def console() -> "Console":
    from rich.console import Console

    colours: Literal["standard"] | None = "standard" if _in_colour() else None
    return Console(markup=False, emoji=False, highlight=False, width=width(), color_system=colours)


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(one) in "WF" for one in text)
    return len(text) + wide - sum(unicodedata.category(one) in ("Mn", "Cf") for one in text)


def _rows(text: str, first: int, rest: int) -> Iterator[tuple[int, int]]:
    """Where each row of wrapped text starts and ends. A word is cut only if no row can hold it."""
    start = end = 0
    room = first
    for word in re.finditer(rf"[^ ]{{1,{max(rest, 1)}}}", text):
        if end > start and _cells(text[start : word.end()]) > room:
            yield start, end
            start, room = word.start(), rest
        end = word.end()
    yield start, end


def _styled(text: str, style: str) -> str:
    codes = ";".join(str(_STYLES[name]) for name in style.split())
    return f"\x1b[{codes}m{text}\x1b[0m" if codes and text else text


def _in_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return (sys.stdout.isatty() and takes_colour_codes()) or bool(os.environ.get("FORCE_COLOR"))


def width() -> int:
    """As `shutil` has it, but importing that takes a fiftieth of a command's time."""
    if (asked := os.environ.get("COLUMNS", "")).isdecimal() and int(asked):
        return int(asked)
    try:
        return os.get_terminal_size(1).columns or 80
    except OSError:
        return 80


def line(*spans: Span, indent: int = 0, hang: int = 0, wrap: bool = True) -> None:
    """One paragraph, wrapped to the terminal. Lines after the first are `hang` further in.

    This does without Rich, which would add a quarter to the time of a whole roll.
    """
    pieces = [
        (safe(span), "") if isinstance(span, str) else (safe(span[0]), span[1]) for span in spans
    ]
    text, colour = "".join(words for words, _ in pieces), _in_colour()
    room = max(width() - indent, hang + 20) if wrap else 2 * len(text)
    for number, (start, end) in enumerate(_rows(text, room, room - hang)):
        row, at = " " * (indent + (hang if number else 0)) if end else "", 0
        for words, style in pieces:
            row += _styled(words[max(start - at, 0) : max(end - at, 0)], style if colour else "")
            at += len(words)
        print(row, flush=True)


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
    import json

    print(json.dumps(msgspec.to_builtins(value)), flush=True)


def complain(message: object) -> None:
    """One line on standard error; a syntax error's caret keeps its own lines."""
    if sys.stderr:
        print("\n".join(map(safe, str(message).split("\n"))), file=sys.stderr, flush=True)
