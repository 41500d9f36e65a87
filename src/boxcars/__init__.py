"""A table companion and exact-odds engine for tabletop role-playing games.

Rules of your own are built from `boxcars.kit`; the house rules' checks are in `boxcars.rules`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boxcars.anydice import run_anydice
    from boxcars.campaign import Actor, Campaign, Outcome, Request, Rulebook, load_rules, register
    from boxcars.dice import Dice, Die, GivenDice, RandomDice
    from boxcars.errors import BoxcarsError, Refusal
    from boxcars.formula import distribution, roll
    from boxcars.odds import Distribution, Pool, exact_odds

__all__ = [
    "Actor",
    "BoxcarsError",
    "Campaign",
    "Dice",
    "Die",
    "Distribution",
    "GivenDice",
    "Outcome",
    "Pool",
    "RandomDice",
    "Refusal",
    "Request",
    "Rulebook",
    "distribution",
    "exact_odds",
    "load_rules",
    "register",
    "roll",
    "run_anydice",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Lightest first, so that a program pays only for what it uses.
        layers = ("errors", "dice", "odds", "formula", "campaign")
        for layer in ("anydice",) if name == "run_anydice" else layers * (name in __all__):
            module = import_module(f"boxcars.{layer}")
            if name in getattr(module, "__all__", vars(module)):
                globals()[name] = getattr(module, name)
                return globals()[name]
        raise AttributeError(f"module 'boxcars' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
