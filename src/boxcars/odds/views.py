"""The ways to look at odds: each outcome's own chance, or its chance with those above or below."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from boxcars.odds.display import OddsRow
from boxcars.odds.distribution import Distribution

OddsView: TypeAlias = Literal["chance", "at-least", "at-most"]

TITLES: dict[OddsView, str] = {
    "chance": "Chance",
    "at-least": "Chance of at least",
    "at-most": "Chance of at most",
}


def chance_in(view: OddsView, odds: Distribution[Any], outcome: Any) -> Fraction:
    return {"chance": odds.p, "at-least": odds.at_least, "at-most": odds.at_most}[view](outcome)


def figure_in(view: OddsView | None, row: OddsRow) -> Fraction:
    return row.at_least if view == "at-least" else row.at_most if view == "at-most" else row.chance


def shared_outcomes(every: Sequence[Distribution[Any]], view: OddsView, most: int) -> list[Any]:
    """Those worth a row or a line: all of them if they are few, or else an even spread.

    The odds must all be of totals, or all have the same named outcomes.
    """
    if not every[0].numeric:
        named = [one for one in every[0].ranks() if any(odds.p(one) for odds in every)]
        # Every roll is at least the worst, and at most the best.
        return {"at-least": named[1:], "at-most": named[:-1]}.get(view) or named
    totals = sorted({total for odds in every for total, _ in odds.weights()})
    if len(totals) > most:
        low = min(odds.percentile(0.1) for odds in every)
        high = max(odds.percentile(99.9) for odds in every)
        totals = [total for total in totals if low <= total <= high]
    return totals[:: (len(totals) - 1) // most + 1]


def by_outcome(
    every: Sequence[Distribution[Any]], view: OddsView, most: int
) -> dict[Any, list[float]]:
    """For a transposed chart: a line for each outcome, with a point for each roll."""
    return {
        outcome: [float(chance_in(view, odds, outcome)) for odds in every]
        for outcome in shared_outcomes(every, "chance", most)[:most]
    }
