"""Xceptional's player-facing rolls, by Jeff Moore."""

from boxcars.rules.xceptional import advice, combat, healing, reference
from boxcars.rules.xceptional.check import FiveByFive
from boxcars.rules.xceptional.sheet import rule

__all__ = ["FiveByFive", "rule"]
