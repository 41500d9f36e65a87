"""The geometry of charts. Positions are percentages, so that they fit any width."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise, product
from math import ceil, floor, log10
from typing import Any, NamedTuple

from msgspec.structs import replace

from boxcars.kit import Chart, Charts
from boxcars.odds.display import outcome_text, rows
from boxcars.odds.views import TITLES, by_outcome, chance_in, figure_in, shared_outcomes

MOST_LINES, MOST_BANDS = 8, 40
MOST_TOTALS = 24
"""Eight colours and three dashes tell this many lines apart."""
_MOST_POINTS = 120
_LONGEST_MARK = 11
_TONES = 9
_FAILING, _SUCCEEDING = (0, 1, 2), (3, 4, 5, 6, 7, 8)


class BarPiece(NamedTuple):
    """One outcome, or a run of them, as a stretch of a bar."""

    label: str
    chance: Fraction
    at_least: Fraction
    """Or at most, in that view."""
    start: float
    width: float
    tone: int | None
    """From 0, the worst grade, to 8; None for a total."""


class Plot(NamedTuple):
    """Lines on a pair of axes, ready to draw."""

    title: str
    lines: list[str]
    """Each line's points, in a box 100 by 100."""
    across: list[tuple[float, str]]
    up: list[tuple[float, str]]
    names: list[str] | None = None
    """What each line stands for, in a plot of figures. A plot of chances has its area filled."""


def kind(block: object) -> str:
    return type(block).__name__


def _tones(chart: Chart) -> dict[str, int]:
    if chart.odds.numeric:
        return {}
    grades = list(chart.odds.ranks())
    ramps = [(grades, tuple(range(_TONES)))]
    if chart.successes:
        least = next((at for at, one in enumerate(grades) if one in chart.successes), len(grades))
        ramps = [(grades[:least], _FAILING), (grades[least:], _SUCCEEDING)]
    return {
        outcome_text(grade): ramp[round((at + 0.5) * len(ramp) / len(family) - 0.5)]
        for family, ramp in ramps
        for at, grade in enumerate(family)
    }


def key(charts: Sequence[Chart]) -> list[tuple[str, int]]:
    return list(dict.fromkeys(pair for chart in charts for pair in _tones(chart).items()))


def bars(chart: Chart) -> list[BarPiece]:
    """A bar for each outcome, the likeliest at full width."""
    table, tones = rows(chart.odds), _tones(chart)
    lengths = [figure_in(chart.view, row) for row in table]
    tallest = max(lengths)
    return [
        BarPiece(
            row.label,
            row.chance,
            row.at_most if chart.view == "at-most" else row.at_least,
            0,
            round(float(100 * length / tallest), 2),
            tones.get(row.label),
        )
        for row, length in zip(table, lengths, strict=True)
    ]


def band(chart: Chart) -> list[BarPiece]:
    """The outcomes end to end, filling the width."""
    pieces = bars(chart)
    edges = accumulate((float(100 * piece.chance) for piece in pieces), initial=0.0)
    return [
        piece._replace(start=round(start, 2), width=round(stop - start, 2))
        for piece, (start, stop) in zip(pieces, pairwise(edges), strict=True)
    ]


def _round_step(span: float, most: int) -> float:
    power = 10.0 ** floor(log10(span / most))
    return next(power * times for times in (1, 2, 5, 10) if span / (power * times) <= most)


def _plot(
    title: str, totals: Sequence[Any], series: list[list[float]], names: Sequence[str] = ()
) -> Plot:
    """With `names`, the totals are only places in that list."""
    low, span = totals[0], totals[-1] - totals[0]
    tallest = max(map(max, series)) or 1
    step = _round_step(tallest, 5)
    steps = ceil(tallest / step - 1e-9)

    def x(total: Any) -> float:
        return round(float(100 * (total - low) / span), 2)

    lines = [
        " ".join(
            f"{x(total)},{100 - 100 * chance / (steps * step):.2f}"
            for total, chance in zip(totals, chances, strict=True)
        )
        for chances in series
    ]
    labels = _most_marks(names or [outcome_text(totals[-1])])
    across = [
        (x(total), _shortened(names[total]) if names else f"{total:,}")
        for total in totals[:: ceil(len(totals) / labels)]
    ]
    up = [(100 - 100 * at / steps, f"{100 * at * step:.3g}%") for at in range(steps + 1)]
    return Plot(title, lines, across, up)


def _most_marks(names: Sequence[str]) -> int:
    return 10 if max(map(len, names)) <= 3 else 4


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_MARK else name[: _LONGEST_MARK - 1] + "…"


def transposed(drawn: Charts) -> list[Plot]:
    """The rolls go across, and each outcome is a line."""
    (name, values), found = drawn.across(), []
    outcomes = {outcome for chart in drawn.charts for outcome, _ in chart.odds.weights()}
    which = "each outcome" if len(outcomes) <= MOST_LINES else "some outcomes"
    for view in drawn.views():
        lines = by_outcome([chart.odds for chart in drawn.charts], view, MOST_LINES)
        title = f"{TITLES[view]}{' of' * (view == 'chance')} {which}, by {name or 'roll'}"
        plot = _plot(title, range(len(values)), list(lines.values()), values)
        found.append(plot._replace(names=list(map(outcome_text, lines))))
    return found


def curves(charts: Sequence[Chart]) -> list[Plot]:
    """Named outcomes from worst to best, with a line for each roll, if a curve was asked for."""
    every, view = [chart.odds for chart in charts], charts[0].view
    is_alike = all(odds.ranks() == every[0].ranks() for odds in every)
    if not view or view == "chance" or not is_alike or len(charts) > MOST_LINES:
        return []
    if len(outcomes := shared_outcomes(every, "chance", 0)) < 2:
        return []
    series = [[float(chance_in(view, odds, one)) for one in outcomes] for odds in every]
    plot = _plot(TITLES[view], range(len(outcomes)), series, list(map(outcome_text, outcomes)))
    return [plot._replace(names=[chart.title for chart in charts])]


def trend(drawn: Charts) -> Plot | None:
    """The headline figure of each case of a sweep, with a line for each value of an outer name.

    Rolls that are too many to draw one by one count as a sweep.
    """
    if not drawn.sweep and len(drawn.charts) > MOST_TOTALS:
        drawn = replace(drawn, sweep={"roll": [_shortened(one.title) for one in drawn.charts]})
    figures = [figure for figure in drawn.figures if figure is not None]
    if not drawn.sweep or len(figures) < len(drawn.figures):
        return None
    *outer, name = drawn.sweep
    if len(outer) == 1 and len(drawn.sweep[outer[0]]) > (inner := len(drawn.sweep[name])):
        # The name with more values goes across.
        outer, name = [name], outer[0]
        figures = [figure for start in range(inner) for figure in figures[start::inner]]
    values, is_mean = drawn.sweep[name], drawn.measure == "mean"
    if len(values) < 2 or len(figures) > MOST_LINES * len(values):
        return None
    low, high = min(0, *figures), max(0, *figures)
    step = _round_step(high - low or 1, 5)
    first = floor(low / step + 1e-9)
    steps = max(1, ceil(high / step - 1e-9) - first)
    places = [round(100 * at / (len(values) - 1), 2) for at in range(len(values))]
    heights = iter(100 - 100 * (figure / step - first) / steps for figure in figures)
    return Plot(
        f"{'Mean' if is_mean else 'Chance of ' + drawn.measure}, by {name}",
        [" ".join(f"{x},{next(heights):.2f}" for x in places) for _ in figures[:: len(values)]],
        list(zip(places, values, strict=True))[:: ceil(len(values) / _most_marks(values))],
        [
            (100 - 100 * at / steps, f"{mark:,.6g}" if is_mean else f"{100 * mark:.3g}%")
            for at in range(steps + 1)
            for mark in [(first + at) * step]
        ],
        [
            ", ".join(f"{one} {value}" for one, value in zip(outer, chosen, strict=True))
            for chosen in product(*(drawn.sweep[one] for one in outer))
            if outer
        ],
    )


def plots(charts: Sequence[Chart]) -> list[Plot]:
    """Totals drawn over one another. Past `_MOST_POINTS`, neighbours are taken together."""
    every = [chart.odds for chart in charts]
    low = floor(min(odds.percentile(0.01) for odds in every))
    high = max(ceil(max(odds.percentile(99.99) for odds in every)), low + 1)
    step = (high - low) // _MOST_POINTS + 1
    totals = range(low, high + step, step)
    at_least = [
        [float(odds.at_least(one)) for one in [*totals, totals[-1] + step]] for odds in every
    ]
    exactly = [[here - beyond for here, beyond in pairwise(chances)] for chances in at_least]
    title = "Chance of each total" if step == 1 else f"Chance of each run of {step:,} totals"
    return [
        _plot(title, totals, exactly)
        if view == "chance"
        else _plot(
            TITLES[view],
            totals,
            [[float(chance_in(view, odds, n)) for n in totals] for odds in every],
        )
        for view in Charts(list(charts), "", []).views()
    ]
