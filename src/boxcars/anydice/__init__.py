"""Programs in AnyDice's language, run for their exact odds."""

from boxcars.anydice.running import Output, Outputs, run

__all__ = ["Output", "Outputs", "run"]
