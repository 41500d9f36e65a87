"""Drawing on Experience, by Supplement Four, for Classic Traveller."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from boxcars.kit import LazyActions, Table, WeaponHit, Weapons, exported
from boxcars.rules.xp.sheet import rule, use_waiting_dm

if TYPE_CHECKING:
    from boxcars.rules.xp.draws import Draw
    from boxcars.rules.xp.throws import Throw

__all__ = ["Draw", "Throw", "rule"]
__getattr__ = exported(__name__, {"Draw": "draws", "Throw": "throws"})


def _land(table: Table, hit: WeaponHit, damage: int) -> None:
    from boxcars.rules.xp.firefight import land

    land(table, hit, damage)


def _falls(damage: str, total: int) -> Sequence[Callable[[Sequence[int], bool], Sequence[int]]]:
    from boxcars.rules.xp.firefight import falls

    return falls(damage, total)


rule.weapons = Weapons(
    r"(?i) *(?:1?\d|20)? ?d6? *(?:[-+−] ?\d{1,3} *)?", use_waiting_dm, _land, _falls
)
rule.actions = LazyActions(
    rule,
    __name__,
    {
        "draws": "award draw",
        "criticals": "critical benefit",
        "throws": "throw",
        "advice": "advise",
        "firefight": "attack",
        "wounding": "place",
        "wounds": "soak wound heal",
    },
)
