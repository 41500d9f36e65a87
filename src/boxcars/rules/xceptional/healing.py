"""The GM's healing of life pools (X8)."""

from typing import Annotated, Any

from boxcars.kit import Arg, Character, Refusal, Table
from boxcars.rules.xceptional.hits import end_fight_for
from boxcars.rules.xceptional.sheet import XceptionalSheet, pool_named, rule


@rule.action("xceptional heal Ava Rage", gm=True)
def heal(
    table: Table,
    character: Annotated[Character, Arg("Who is healed.")],
    pool: Annotated[str, Arg("The life pool.", suggest="xceptional.pools")],
    *,
    points: Annotated[int, Arg("How many points, up to full.", least=1)] = 1,
) -> dict[str, Any]:
    """Heal one life pool."""
    sheet, pool = character.part(XceptionalSheet), pool_named(character, pool)
    if sheet.pools[pool] >= sheet.full(pool):
        raise Refusal(f"{character}'s {pool} is full. To raise it, edit their sheet.")
    sheet.pools[pool] = min(sheet.pools[pool] + points, sheet.full(pool))
    table.title = f"{character} heals"
    return {"pools": sheet.pools}


@rule.action("xceptional restore", gm=True)
def restore(
    table: Table, character: Annotated[Character | None, Arg("Just this character.")] = None
) -> None:
    """Restore everyone's life pools to full, monsters too."""
    for one in [character] if character else table.cast:
        sheet = one.part(XceptionalSheet)
        sheet.pools = {name: sheet.full(name) for name in sheet.pools}
        end_fight_for(table, one)
    table.title = f"{character or 'Everyone'} is restored to full"
