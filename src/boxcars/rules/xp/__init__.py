"""Drawing on Experience, by Supplement Four, for Classic Traveller."""

from boxcars.rules.xp import criticals, draws, throws, wounds
from boxcars.rules.xp.sheet import rule

__all__ = ["criticals", "draws", "rule", "throws", "wounds"]
