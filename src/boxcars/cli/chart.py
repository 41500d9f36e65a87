"""Odds as a bar chart."""

from boxcars.cli.screen import console, line
from boxcars.kit import Chart
from boxcars.odds import percent_text

_EIGHTHS = " ▏▎▍▌▋▊▉"
_WIDEST_BAR = 40


def show_chart(chart: Chart) -> None:
    odds = chart.odds
    rows = odds.items()
    label_width = max(len(str(outcome)) for outcome, _ in rows)
    room = min(max(console().width - label_width - 24, 4), _WIDEST_BAR)
    tallest = max(chance for _, chance in rows)
    if chart.title:
        line((chart.title, "bold"))
    line((f"{'':{label_width}}  {'chance':>7}  {'at least':>8}", "dim"), indent=2, wrap=False)
    for outcome, chance in rows:
        whole, part = divmod(round(chance / tallest * room * 8), 8)
        label = f"{outcome!s:{'>' if odds.numeric else '<'}{label_width}}"
        figures = f"{percent_text(chance):>7}  {percent_text(odds.at_least(outcome)):>8}"
        line(f"{label}  {figures}  ", ("█" * whole + _EIGHTHS[part], "cyan"), indent=2, wrap=False)
    if odds.numeric:
        line((f"Mean {float(odds.mean()):,.2f}", "dim"), indent=2)
