"""Locus Points, from UWoM (2010): luck that works on top of any other rule."""

from boxcars.rules.locus import creation, luck, survival
from boxcars.rules.locus.sheet import rule

__all__ = ["creation", "luck", "rule", "survival"]
