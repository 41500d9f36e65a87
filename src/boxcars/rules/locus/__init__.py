"""Locus Points, from UWoM (2010): luck that works on top of any other rule."""

from boxcars.rules.locus import advice, creation, luck, survival
from boxcars.rules.locus.creation import BringIn
from boxcars.rules.locus.sheet import rule
from boxcars.rules.locus.survival import Wake

__all__ = ["BringIn", "Wake", "rule"]
