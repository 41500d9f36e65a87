"""Making standard output and error able to show what boxcars prints, on any system."""

import codecs
import errno
import os
import sys
from contextlib import suppress
from functools import cache
from typing import TextIO

_SPELLED = {"→": "->", "←": "<-", "−": "-", "–": "-", "—": "-", "×": "x", "≥": ">=", "≤": "<="}
_SPELLED |= {"…": "...", "±": "+/-", "≈": "~", "·": "-", "’": "'", "‘": "'", "“": '"', "”": '"'}
_SPELLED |= {"✓": "+", "✗": "x", "★": "*", "●": "#", "○": "o", "≠": "!="}


def _plain(sign: str) -> str:
    if "\u2580" <= sign <= "\u259f":  # The bars of a chart.
        return "#"
    return "-" if "\u2500" <= sign <= "\u257f" else _SPELLED.get(sign, "?")


def _spell(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_plain, error.object[error.start : error.end])), error.end


codecs.register_error("boxcars.spell", _spell)


def prepare_streams() -> None:
    """Signs that a stream's encoding lacks are spelled out, as `->` for an arrow."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            # Windows gives a file or a pipe an old code page, which lacks most names' letters too.
            if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
                reconfigure(encoding="utf-8")
            reconfigure(errors="boxcars.spell")


def discard(stream: TextIO) -> None:
    """Python would otherwise fail again as it exits, with a status of its own."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def reader_has_left(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (on_windows and not sys.stdout.isatty())


@cache
def takes_colour_codes() -> bool:
    """A Windows console prints them as text until it is told otherwise. An old one always does."""
    if sys.platform == "win32":
        import ctypes

        standard_output, virtual_terminal = -11, 4
        system, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(system.GetStdHandle(standard_output))
        return bool(
            system.GetConsoleMode(console, ctypes.byref(mode))
            and system.SetConsoleMode(console, mode.value | virtual_terminal)
        )
    return True
