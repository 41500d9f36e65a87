"""Programs in AnyDice's language, run for their exact odds."""

from boxcars.anydice.running import Outputs, run

__all__ = ["Outputs", "run"]
