"""A roll's odds in a word or two, for a button or a menu."""

from fractions import Fraction

from boxcars.kit.play.report import Chart, Report


def roughly(chance: Fraction) -> str:
    """A whole percentage that never rounds to impossible or to certain."""
    text = f"{float(chance):.0%}"
    return text if chance in (0, 1) else {"0%": "<1%", "100%": ">99%"}.get(text, text)


def success(chart: Chart) -> Fraction:
    return sum((p for one, p in chart.odds.items() if one in chart.successes), Fraction(0))


def brief_odds(report: Report) -> str:
    """A roll's odds in a word or two: its chance, and the mean of what it does to one target."""
    chart = report.blocks[0]
    if not isinstance(chart, Chart):
        return ""
    target: dict[str, str] = next(iter(report.data.get("targets", ())), {})
    mean = max(Fraction(target.get(key, 0)) for key in ("mean_damage", "mean_healing"))
    if chart.odds.numeric:
        chance, mean = "", mean if target else chart.odds.mean()
    elif "lands" in target:
        chance = roughly(Fraction(target["lands"]))
    else:
        chance = roughly(success(chart)) if chart.successes else ""
    return " · ".join(filter(None, (chance, f"mean {float(mean):.1f}" * bool(mean))))
