"""Most sheets follow no class and no armour, and are changed without reading the game's book."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext

from boxcars.kit import Character, Table, common


def following(
    table: Table, who: Character, besides: Collection[str] = (), *, is_named: bool = False
) -> AbstractContextManager[None]:
    """As `in_step`. With `is_named`, a class or armour is about to be given."""
    if not (table.game.book and (is_named or common(who).calling or common(who).wears)):
        return nullcontext()
    from boxcars.core.characters.classes import in_step

    return in_step(table, who, besides)
