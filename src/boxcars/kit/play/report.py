"""What a question returns: data for programs, and blocks that any front end can draw."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from boxcars.odds import Distribution
    from boxcars.odds.views import OddsView


class Grid(msgspec.Struct, frozen=True):
    """A table of text. `best` is the index of a row to pick out."""

    title: str
    header: list[str]
    rows: list[list[str]]
    best: int | None = None
    words: tuple[int, ...] = ()
    """The columns that hold words, however short, and not figures."""


class Chart(msgspec.Struct, frozen=True):
    """A distribution, drawn as bars."""

    title: str
    odds: "Distribution[Any]"
    successes: tuple[str, ...] = ()
    """The outcomes that count as a success, where that is known."""
    ranked: bool = True
    """If not, no outcome is better than another, and `at least` means nothing."""
    view: "OddsView | None" = None
    """What its bars stand for, if that was asked."""


class Charts(msgspec.Struct, frozen=True):
    """Distributions to draw together. A Grid beside it has their figures, so it may be left out."""

    charts: list[Chart]
    measure: str
    """What `figures` are, such as `mean` or `at least success`."""
    figures: list[float | None]
    """One for each chart."""
    sweep: dict[str, list[str]] = {}
    """If one roll was swept: the values of each name. The last name changes fastest."""
    title: str = ""
    """The part of each result that they are about, if a result has several."""
    transposed: bool = False
    """The rolls go across, with a line for each outcome."""

    def views(self) -> "list[OddsView]":
        """What to draw: the view that was asked for, or the usual two."""
        if view := self.charts[0].view:
            return [view]
        return ["chance", "at-least"] if self.charts[0].ranked else ["chance"]

    def across(self) -> tuple[str, list[str]]:
        """What the rolls differ in, and a short name for each."""
        return next(iter(self.sweep.items()), ("", [chart.title for chart in self.charts]))


class Offer(msgspec.Struct, frozen=True):
    """Something to do about an answer: an action, with the arguments to start from."""

    label: str
    action: str
    arguments: dict[str, Any] = {}


class Report(msgspec.Struct, frozen=True):
    data: dict[str, Any]
    """The JSON, printed as it is."""
    blocks: Sequence[str | Grid | Chart | Charts]
    """Sentences, tables and charts, in reading order."""
    offers: Sequence[Offer] = ()
    """The best first."""


class LateReport(Report, frozen=True, dict=True, kw_only=True):
    """A report whose data is slow to write, and so is completed by `more` when first read."""

    more: Callable[[], dict[str, Any]]

    @cached_property  # type: ignore[misc]
    def data(self) -> dict[str, Any]:
        return self.more() | super().data
