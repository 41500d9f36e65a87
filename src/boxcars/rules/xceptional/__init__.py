"""Xceptional's player-facing rolls, by Jeff Moore."""

from boxcars.rules.xceptional import combat, healing, reference
from boxcars.rules.xceptional.sheet import rule

__all__ = ["combat", "healing", "reference", "rule"]
