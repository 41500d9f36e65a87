"""Exact odds: the Distribution type, and the odds of any function of a dice source."""

from typing import TYPE_CHECKING

from boxcars.lazy import exported
from boxcars.odds import progress

if TYPE_CHECKING:
    from boxcars.odds.distribution import Distribution
    from boxcars.odds.enumeration import exact_odds
    from boxcars.odds.pool import Pool
    from boxcars.odds.simulation import chance_error
    from boxcars.odds.text import fraction_text, number_text, percent_text
else:
    _LATE = {"Pool": "pool", "chance_error": "simulation", "exact_odds": "enumeration"}
    _LATE |= {"Distribution": "distribution"}
    _LATE |= dict.fromkeys(["fraction_text", "number_text", "percent_text"], "text")
    __getattr__ = exported(__name__, _LATE)

__all__ = [
    "Distribution",
    "Pool",
    "chance_error",
    "exact_odds",
    "fraction_text",
    "number_text",
    "percent_text",
    "progress",
]
