"""Tables that set several odds side by side."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from boxcars.kit import Charts, Grid
from boxcars.odds import Distribution, number_text, percent_text
from boxcars.odds.display import outcome_text
from boxcars.odds.views import TITLES, OddsView, chance_in, shared_outcomes

_MAX_COLUMNS = 8
_MAX_TOTALS = 30
_MAX_WITH_FRACTIONS = 4


class GridLine(NamedTuple):
    name: str
    odds: Distribution[Any]
    bounds: dict[str, tuple[Any, Fraction]]
    is_exact: bool = True
    is_ranked: bool = True

    def chance(self, chance: Fraction, beside: Sequence["GridLine"]) -> str:
        return percent_text(chance) + self.fraction(chance, beside)

    def fraction(self, figure: Fraction, beside: Sequence["GridLine"]) -> str:
        """The exact figure in brackets, where it is short enough to stand in a table."""
        longest = 10**9 if len(beside) <= 2 else 10**4
        is_shown = self.is_exact and not self.odds.cut and 1 < figure.denominator < longest
        return f" ({figure})" if is_shown else ""


def side_by_side(
    corner: str,
    lines: Sequence[GridLine],
    percentiles: Sequence[int],
    view: OddsView | None,
    transposed: bool,
) -> list[Grid]:
    """Totals go together, and so do rolls that have the same named outcomes."""
    families: dict[tuple[Any, ...], list[GridLine]] = {}
    for line in lines:
        families.setdefault(() if line.odds.numeric else line.odds.ranks(), []).append(line)
    grids: list[Grid] = []
    for ranks, family in families.items():
        if family[0].bounds:
            grids.append(_bounds(corner, family))
        # The shorter of the two lists goes across.
        across = len(family) <= _MAX_COLUMNS
        views: list[OddsView] = ["at-least"] if across or transposed else []
        if ranks:
            across &= sum(any(line.odds.p(one) for line in family) for one in ranks) > 4
            views = ["chance", *views] if across and family[0].is_ranked else ["chance"]
        else:
            grids.append(_statistics(corner, family, percentiles))
        # Many rolls of totals have a table only when it is asked for, with the rolls going down.
        across = across != transposed if ranks or across else False
        for one in [view] if view and family[0].is_ranked else views:
            grids.append(_chances(corner, family, one, rolls_across=across))
    return grids


def _bounds(corner: str, lines: Sequence[GridLine]) -> Grid:
    header = [f"{name} {outcome_text(outcome)}" for name, (outcome, _) in lines[0].bounds.items()]
    rows = [[line.name, *(line.chance(p, ()) for _, p in line.bounds.values())] for line in lines]
    return Grid("", [corner, *header], rows)


def _statistics(corner: str, lines: Sequence[GridLine], percentiles: Sequence[int]) -> Grid:
    places = sorted({50, *percentiles})
    header = [corner, "mean", "deviation", *("median" if n == 50 else f"{n}%" for n in places)]
    rows = [
        [line.name, number_text(line.odds.mean()) + line.fraction(line.odds.mean(), lines)]
        + [number_text(line.odds.deviation())]
        + [outcome_text(line.odds.percentile(n)) for n in places]
        for line in lines
    ]
    return Grid("", header, rows)


def _chances(corner: str, lines: Sequence[GridLine], view: OddsView, *, rolls_across: bool) -> Grid:
    outcomes = shared_outcomes([line.odds for line in lines], view, _MAX_TOTALS)
    cells = [[corner, *map(outcome_text, outcomes)]]
    cells += [
        [line.name, *(_cell_of(line, chance_in(view, line.odds, one), lines) for one in outcomes)]
        for line in lines
    ]
    header, *rows = map(list, zip(*cells, strict=True)) if rolls_across else cells
    if rolls_across and 0 < len(corner) <= 2:
        header = ["", *(f"{corner}={name}" for name in header[1:])]
    return Grid(TITLES[view], header, rows)


def _cell_of(line: GridLine, chance: Fraction, lines: Sequence[GridLine]) -> str:
    return line.chance(chance, lines) if len(lines) <= _MAX_WITH_FRACTIONS else percent_text(chance)


def matrices(charts: Charts) -> Iterator[Grid]:
    """The last two names go down and across. Each choice of the others has a grid of its own."""
    *outer, down, across = charts.sweep
    cells = (_cell(charts.measure, figure) for figure in charts.figures)
    unit = "" if charts.measure == "mean" else ", in percent"
    for chosen in product(*(charts.sweep[name] for name in outer)):
        fixed = "".join(f"{name} {value}, " for name, value in zip(outer, chosen, strict=True))
        title = f"{charts.measure.capitalize()}{unit}: {fixed}{down} (down) by {across} (across)"
        columns = charts.sweep[across]
        rows = [[value, *(next(cells) for _ in columns)] for value in charts.sweep[down]]
        yield Grid(title, ["", *columns], rows)


def _cell(measure: str, figure: float | None) -> str:
    if figure is None:
        return "-"
    if measure == "mean":
        return number_text(figure)
    if figure in (0, 1):
        return f"{figure * 100:.0f}"
    text = f"{figure * 100:.1f}"
    return {"0.0": "<0.1", "100.0": ">99.9"}.get(text, text)
