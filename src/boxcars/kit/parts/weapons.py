"""What a rule that makes a game's attacks adds to a move that is more than its one attack."""

from collections.abc import Callable, Sequence

import msgspec

from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character


class WeaponHit(msgspec.Struct, frozen=True):
    """One hit by a weapon."""

    attacker: Character | None
    victim: Character
    skill: str
    faces: list[int]
    """Of the roll to hit. A hit that was granted has none."""
    margin: int
    damage_faces: list[int]


Fall = Callable[[Sequence[int], bool], Sequence[int]]
"""One way for a hit to fall: from what is left of each bar, and whether all are full, to what is
left after it. It can be compared and hashed."""


class Weapons(msgspec.Struct, frozen=True):
    """The rule's own action makes one plain attack. Any other is a move, with these in it."""

    plain_damage: str
    """A pattern for the damage that its action can roll."""
    use_bonus: Callable[[Table, Character, str], int]
    """Use up what waits for someone's next roll of that skill."""
    land: Callable[[Table, WeaponHit, int], None]
    """Deal that much damage."""
    falls: Callable[[str, int], Sequence[Fall]] | None = None
    """For a forecast: the equally likely ways for a weapon's damage to fall, given its total."""
