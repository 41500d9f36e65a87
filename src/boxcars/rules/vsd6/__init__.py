"""VSd6 dice pools, by VS (2014)."""

from boxcars.rules.vsd6 import actions, advice
from boxcars.rules.vsd6.check import PoolCheck
from boxcars.rules.vsd6.sheet import rule

__all__ = ["PoolCheck", "rule"]
