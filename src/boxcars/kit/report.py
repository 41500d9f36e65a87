"""What a question returns: data for programs, and blocks that any front end can draw."""

from typing import Any

import msgspec

from boxcars.odds import Distribution


class Grid(msgspec.Struct, frozen=True):
    """A table of text. `best` is the index of a row to pick out."""

    title: str
    header: list[str]
    rows: list[list[str]]
    best: int | None = None


class Chart(msgspec.Struct, frozen=True):
    """A distribution, drawn as bars."""

    title: str
    odds: Distribution[Any]


class Report(msgspec.Struct, frozen=True):
    data: dict[str, Any]
    """The JSON, printed as it is."""
    blocks: list[str | Grid | Chart]
    """Sentences, tables and charts, in reading order."""
