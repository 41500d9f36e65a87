"""Odds drawn into an SVG or PNG file."""

import textwrap
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from io import BytesIO
from itertools import accumulate, product
from math import ceil, nan, sqrt
from pathlib import Path
from typing import TYPE_CHECKING, Any

from boxcars.cli.output.screen import safe
from boxcars.errors import Refusal, StorageError, TooLarge
from boxcars.kit import Chart, Charts
from boxcars.odds import Distribution, percent_text
from boxcars.odds.display import outcome_text, summary
from boxcars.odds.views import TITLES, OddsView, by_outcome, chance_in, shared_outcomes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MAX_STACKS = 40
_MAX_LINES = 20
_MAX_PANELS = 25
_MAX_POINTS = 1_500
_MAX_WRITTEN_CELLS = 300
_UNSEEN_TAIL = 0.01
_STYLE = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.alpha": 0.3,
}


def check_ready(file: Path) -> None:
    """Refuse before the work what could only fail after it."""
    if file.suffix.lower() not in (".svg", ".png"):
        raise Refusal("A plot is drawn as SVG or PNG. Name a file such as odds.svg or odds.png.")
    if find_spec("matplotlib") is None:
        raise Refusal('Plots need matplotlib. Install it with: pip install "boxcars[plot]"')


def save(parts: Sequence[Chart | Charts], file: Path) -> None:
    """A record has a part for each field, and they are drawn one under another."""
    import matplotlib
    from matplotlib.figure import Figure

    picture = BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # A label may hold letters that the font lacks; they are drawn as boxes.
        warnings.simplefilter("ignore", UserWarning)
        figure = Figure(figsize=(9, 2 + 4 * len(parts)), layout="constrained")
        panels: Any = figure.subfigures(len(parts)) if len(parts) > 1 else [figure]
        for panel, drawn in zip(panels, parts, strict=True):
            if isinstance(drawn, Charts) and drawn.title:
                panel.supylabel(_short(drawn.title))
            _draw(panel, drawn)
        figure.savefig(picture, format=file.suffix[1:].lower(), dpi=130)
    try:
        file.write_bytes(picture.getvalue())
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"Cannot write {file} ({cause}). Choose another place.") from error


def _draw(figure: "Figure", drawn: Chart | Charts) -> None:
    if isinstance(drawn, Chart):
        figure.suptitle("\n".join([_short(drawn.title, 80), " ".join(summary(drawn.odds))]).strip())
        (_totals if drawn.odds.numeric else _bars)(figure, [drawn])
    elif drawn.transposed:
        _transposed(figure, drawn)
    elif not any(chart.ranked for chart in drawn.charts):
        _stacks(figure, drawn.charts[:_MAX_STACKS])
    elif len(drawn.sweep) > 1:
        _heat_maps(figure, drawn)
    elif len(drawn.charts) > _MAX_LINES:
        _headlines(figure, drawn)
    elif len({chart.odds.numeric for chart in drawn.charts}) > 1:
        raise Refusal("Totals and named outcomes cannot share a plot. Draw them apart.")
    else:
        first = drawn.charts[0]
        is_curve = first.view not in (None, "chance")
        is_curve &= all(chart.odds.ranks() == first.odds.ranks() for chart in drawn.charts)
        (_totals if first.odds.numeric else _bars if is_curve else _stacks)(figure, drawn.charts)


def _short(text: str, width: int = 40) -> str:
    text = safe(text)
    return text if len(text) <= width else f"{text[: width // 2 - 1]}…{text[-width // 2 :]}"


def _in_percent(axis: Any) -> None:
    from matplotlib.ticker import PercentFormatter

    axis.set_major_formatter(PercentFormatter(1))


def _panels(figure: "Figure", views: Sequence[OddsView]) -> list[tuple["Axes", OddsView]]:
    panels = list(
        zip(figure.subplots(len(views), sharex=True, squeeze=False).flat, views, strict=True)
    )
    for axes, view in panels:
        axes.set_ylabel(TITLES[view])
        axes.grid()
        _in_percent(axes.yaxis)
    return panels


def _line_style(index: int, lines: int, points: int) -> dict[str, Any]:
    from matplotlib import colormaps

    colour = colormaps["tab10" if lines <= 10 else "tab20"](index)
    return {"color": colour, "marker": "o" * (points < 60), "ms": 4}


def _totals(figure: "Figure", charts: Sequence[Chart]) -> None:
    from matplotlib.ticker import MaxNLocator

    for axes, view in _panels(figure, Charts(list(charts), "", []).views()):
        for index, chart in enumerate(charts):
            totals, chances = _points(chart.odds, view)
            style = _line_style(index, len(charts), len(totals))
            if view == "chance" and len(charts) == 1 and len(totals) <= 120:
                axes.bar(totals, chances, color=style["color"])
            else:
                axes.plot(totals, chances, **style)
        axes.set_ylim(bottom=0)
    axes.set_xlabel("Total")
    axes.xaxis.set_major_locator(MaxNLocator(20, integer=True, steps=[1, 2, 5, 10]))
    if len(charts) > 1:
        names = [_short(chart.title) for chart in charts]
        figure.legend(axes.lines, names, loc="outside right upper", frameon=False)


def _points(odds: Distribution[Any], view: OddsView) -> list[Sequence[float]]:
    """Totals and their chances, without tails too thin to see."""
    weights = odds.weights()
    whole = sum(weight for _, weight in weights)
    under = accumulate((weight for _, weight in weights), initial=0)
    points = [
        (float(total), {"at-least": whole - below, "at-most": below + own}.get(view, own) / whole)
        for (total, own), below in zip(weights, under, strict=False)
    ]
    if len(points) > 60:
        low, high = odds.percentile(_UNSEEN_TAIL), odds.percentile(100 - _UNSEEN_TAIL)
        points = [point for point in points if float(low) <= point[0] <= float(high)]
    return list(zip(*points[:: len(points) // _MAX_POINTS + 1], strict=True))


def _transposed(figure: "Figure", drawn: Charts) -> None:
    name, values = drawn.across()
    every = [chart.odds for chart in drawn.charts]
    for axes, view in _panels(figure, drawn.views()):
        lines = by_outcome(every, view, _MAX_LINES)
        for index, chances in enumerate(lines.values()):
            axes.plot(chances, **_line_style(index, len(lines), len(values)))
        axes.set_ylim(bottom=0)
    axes.set_xlabel(_short(name))
    _ticks(axes.xaxis, values, 12)
    names = [_short(outcome_text(outcome)) for outcome in lines]
    figure.legend(axes.lines, names, loc="outside right upper", frameon=False)


def _bars(figure: "Figure", charts: Sequence[Chart]) -> None:
    """Named outcomes, with a bar for each roll."""
    axes, view, height = figure.subplots(), charts[0].view or "chance", 0.8 / len(charts)
    outcomes = shared_outcomes([chart.odds for chart in charts], "chance", 0)
    for index, chart in enumerate(charts):
        chances = [chance_in(view, chart.odds, outcome) for outcome in outcomes]
        places = [at + 0.4 - (index + 0.5) * height for at in range(len(outcomes))]
        colour = _line_style(index, len(charts), 0)["color"]
        bars = axes.barh(places, list(map(float, chances)), height, color=colour)
        bars.set_label(_short(chart.title))
        if len(charts) * len(outcomes) <= _MAX_STACKS or len(charts) == 1:
            axes.bar_label(bars, list(map(percent_text, chances)), padding=3)
    axes.set_yticks(range(len(outcomes)), [_short(outcome_text(one)) for one in outcomes])
    axes.set_xlabel(TITLES[view])
    axes.margins(x=0.1)
    _in_percent(axes.xaxis)
    if len(charts) > 1:
        figure.legend(loc="outside right upper", frameon=False)


def _stacks(figure: "Figure", charts: Sequence[Chart]) -> None:
    from matplotlib import colormaps

    axes, left = figure.subplots(), [0.0] * len(charts)
    ranks = list(dict.fromkeys(outcome for chart in charts for outcome in chart.odds.ranks()))
    for rank, outcome in enumerate(ranks):
        chances = [float(chart.odds.p(outcome)) for chart in charts]
        if any(chances):
            colour = colormaps["RdYlBu"](0.15 + 0.7 * rank / max(len(ranks) - 1, 1))
            name = _short(outcome_text(outcome))
            bars = axes.barh(range(len(charts)), chances, left=left, color=colour, label=name)
            written = [f"{chance:.0%}" if chance >= 0.05 else "" for chance in chances]
            axes.bar_label(bars, written, label_type="center")
            left = [edge + chance for edge, chance in zip(left, chances, strict=True)]
    axes.set_yticks(range(len(charts)), [textwrap.fill(_short(c.title, 70), 28) for c in charts])
    axes.set(xlim=(0, 1), xlabel="Chance")
    axes.invert_yaxis()
    _in_percent(axes.xaxis)
    figure.legend(loc="outside right upper", frameon=False)


def _figures(drawn: Charts) -> list[float]:
    return [nan if figure is None else figure for figure in drawn.figures]


def _span(drawn: Charts) -> str:
    return f"{_short(drawn.charts[0].title, 70)}\nto {_short(drawn.charts[-1].title, 70)}"


def _ticks(axis: Any, values: Sequence[str], most: int = 20) -> None:
    places = range(0, len(values), ceil(len(values) / most))
    axis.set_ticks(places, [_short(values[place], 14) for place in places])


def _headlines(figure: "Figure", drawn: Charts) -> None:
    axes = figure.subplots()
    name, values = drawn.across()
    axes.plot(_figures(drawn), marker="o" * (len(values) < 60), ms=4)
    axes.set(xlabel=_short(name), ylabel=drawn.measure.capitalize(), title=_span(drawn))
    axes.grid()
    _ticks(axes.xaxis, values, 12)
    if drawn.measure != "mean":
        _in_percent(axes.yaxis)


def _heat_maps(figure: "Figure", drawn: Charts) -> None:
    *outer, down, across = drawn.sweep
    panels = list(product(*(drawn.sweep[name] for name in outer)))
    if len(panels) > _MAX_PANELS:
        raise TooLarge(f"A plot holds at most {_MAX_PANELS} grids. Sweep fewer values.")
    columns = ceil(sqrt(len(panels)))
    rows = ceil(len(panels) / columns)
    wide = min(max(5, 0.42 * len(drawn.sweep[across])), 9)
    if figure.figure is figure:
        figure.set_size_inches(max(9, wide * columns + 1), max(6, 3.6 * rows))
    figures, is_chance = _figures(drawn), drawn.measure != "mean"
    known = [figure for figure in drawn.figures if figure is not None]
    low, high = (0, 1) if is_chance else (min(known), max(known))
    cells = iter(figures)
    for index, chosen in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, index)
        grid = [[next(cells) for _ in drawn.sweep[across]] for _ in drawn.sweep[down]]
        axes.imshow(grid, cmap="Blues", vmin=low, vmax=high, aspect="auto")
        fixed = ", ".join(f"{name} {value}" for name, value in zip(outer, chosen, strict=True))
        axes.set(xlabel=_short(across), ylabel=_short(down), title=_short(fixed))
        _ticks(axes.xaxis, drawn.sweep[across])
        _ticks(axes.yaxis, drawn.sweep[down])
        _write_cells(axes, grid, "{:.0%}" if is_chance else "{:.3g}", (low + 1.5 * high) / 2.5)
    bar = figure.colorbar(axes.images[0], ax=figure.axes, label=drawn.measure.capitalize())
    if is_chance:
        _in_percent(bar.ax.yaxis)
    figure.suptitle(_span(drawn), fontsize="medium")


def _write_cells(axes: "Axes", grid: list[list[float]], pattern: str, dark_from: float) -> None:
    if len(grid) * len(grid[0]) > _MAX_WRITTEN_CELLS:
        return
    for y, row in enumerate(grid):
        for x, cell in enumerate(row):
            colour = "white" if cell > dark_from else "black"
            axes.text(x, y, pattern.format(cell), ha="center", va="center", color=colour, size=8)
