"""Odds as a bar chart."""

from boxcars.cli.output.screen import line, width
from boxcars.kit import Chart
from boxcars.odds import percent_text
from boxcars.odds.display import rows, summary
from boxcars.odds.views import TITLES, figure_in

_EIGHTHS = " ▏▎▍▌▋▊▉"
_WIDEST_BAR = 40
_LONGEST_LABEL = 40
"""Longer outcomes, such as a table's rows, leave no room for bars."""


def show_chart(chart: Chart) -> None:
    odds = chart.odds
    table = rows(odds)
    label_width = max(len(row.label) for row in table)
    room = min(max(width() - label_width - 33, 4), _WIDEST_BAR)
    tallest = max(figure_in(chart.view, row) for row in table)
    if chart.title:
        line((chart.title, "bold"))
    if not odds.numeric and label_width > _LONGEST_LABEL:
        for row in table:
            line(f"{percent_text(row.chance):>7}  {row.label}", indent=2, hang=9)
        return
    header = f"{'':{label_width}}  {'chance':>7}" + "  at least  at most" * chart.ranked
    header += f"  {TITLES[chart.view].lower()}" if chart.view and room > 17 else ""
    line((header, "dim"), indent=2, wrap=False)
    for row in table:
        whole, part = divmod(round(figure_in(chart.view, row) / tallest * room * 8), 8)
        label = f"{row.label:{'>' if odds.numeric else '<'}{label_width}}"
        chance, at_least, at_most = map(percent_text, (row.chance, row.at_least, row.at_most))
        figures = f"{label}  {chance:>7}  " + f"{at_least:>8}  {at_most:>7}  " * chart.ranked
        line(figures, ("█" * whole + _EIGHTHS[part], "cyan"), indent=2, wrap=False)
    for sentence in summary(odds):
        line((sentence, "dim"), indent=2)
