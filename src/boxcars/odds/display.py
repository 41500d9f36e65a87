"""Odds as a short table: for a terminal, a chart or a notebook."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol

from boxcars.odds.text import fraction_text, number_text, percent_text

_MAX_ROWS = 50
_SHOWN_WHOLE = 101
_TAIL = 10_000
_BAR_WIDTH = 24


class Displayable(Protocol):
    """What is read of a Distribution to show it."""

    cut: Fraction

    @property
    def numeric(self) -> bool: ...
    def weights(self) -> list[tuple[Any, int]]: ...
    def mean(self) -> Fraction: ...
    def deviation(self) -> float: ...
    def median(self) -> Any: ...


class OddsRow(NamedTuple):
    """One outcome, or a run of neighbours."""

    label: str
    chance: Fraction
    at_least: Fraction
    at_most: Fraction


def outcome_text(outcome: object) -> str:
    text = fraction_text(outcome) if isinstance(outcome, Fraction) else str(outcome)
    return "".join(char if char.isprintable() else " " for char in text)


def rows(odds: Displayable, limit: int | None = None) -> list[OddsRow]:
    """A row for each outcome. Of too many numbers, the far tails and then neighbours merge."""
    outcomes, weights = zip(*odds.weights(), strict=True)
    below = [0, *accumulate(weights)]
    total = below[-1]
    edges = list(range(len(below)))
    if len(outcomes) > (limit or _SHOWN_WHOLE) and odds.numeric:
        edges = _merged_edges(outcomes, below, limit or _MAX_ROWS)
    return [
        OddsRow(
            " to ".join(outcome_text(outcomes[at]) for at in sorted({start, stop - 1})),
            Fraction(below[stop] - below[start], total),
            Fraction(total - below[start], total),
            Fraction(below[stop], total),
        )
        for start, stop in pairwise(edges)
    ]


def _merged_edges(outcomes: tuple[Any, ...], below: list[int], limit: int) -> list[int]:
    tail = below[-1] // _TAIL
    first, last = bisect_right(below, tail) - 1, bisect_left(below, below[-1] - tail)
    if last - first <= limit - 2:
        return sorted({0, *range(first, last + 1), len(outcomes)})
    low, high = outcomes[first], outcomes[last - 1]
    width = (high - low) // (limit - 2) + 1
    inner = (bisect_left(outcomes, low + width * index) for index in range(limit - 2))
    return sorted({0, *(min(edge, last) for edge in inner), last, len(outcomes)})


def as_text(odds: Displayable) -> str:
    table = rows(odds)
    width, tallest = max(len(row.label) for row in table), max(row.chance for row in table)
    lines = [
        f"{row.label:>{width}} {percent_text(row.chance):>7} "
        + "#" * round(_BAR_WIDTH * row.chance / tallest)
        for row in table
    ]
    return "\n".join([*map(str.rstrip, lines), *summary(odds)])


def as_html(odds: Displayable) -> str:
    from html import escape

    table = rows(odds)
    tallest = max(row.chance for row in table)
    body = "".join(
        f"<tr><th>{escape(row.label)}</th><td>{escape(percent_text(row.chance))}</td>"
        f"<td>{escape(percent_text(row.at_least))}</td>"
        '<td style="width:14em"><div style="background:#3b7dd8;height:1em;'
        f'width:{float(row.chance / tallest):.1%}"></div></td></tr>'
        for row in table
    )
    return (
        f"<table><caption>{escape(' '.join(summary(odds)))}</caption>"
        "<thead><tr><th>Outcome</th><th>Chance</th><th>At least</th><td></td></tr></thead>"
        f"<tbody>{body}</tbody></table>"
    )


def cut_text(cut: Fraction) -> str:
    """How often the depth stops an exploding die, such as `1 roll in 1,296`."""
    rolls = round(1 / cut)
    if rolls < 100:
        return f"{percent_text(cut)} of rolls"
    return f"1 roll in {rolls:,}" if rolls < 10**12 else "under 1 roll in a trillion"


def summary(odds: Displayable) -> list[str]:
    """The sentences that belong under any chart of these odds."""
    lines = []
    if odds.numeric:
        figures = f"Mean {number_text(odds.mean())}, deviation {number_text(odds.deviation())}"
        lines.append(f"{figures}, median {outcome_text(odds.median())}.")
    if odds.cut:
        lines.append(f"Explosions are cut short in {cut_text(odds.cut)}.")
    return lines
