"""The question of how a fight with hit points will go. The working is loaded when it is asked."""

from fractions import Fraction
from typing import Annotated, Literal

from boxcars.core.definition import rule
from boxcars.core.forecast import MAX_SIDE
from boxcars.errors import Flag, NotAllowed
from boxcars.kit import Arg, Character, Refusal, Report, Table
from boxcars.kit.play.common import CommonSettings

WINS = {"easy": 95, "medium": 85, "hard": 65, "deadly": 40}
"""The party's chance to win at each difficulty, out of 100."""


@rule.action(
    "forecast --against Troll\nforecast --against Troll --difficulty hard", plans_luck=True
)
def forecast(
    table: Table,
    *,
    against: Annotated[
        list[Character] | None,
        Arg("Monsters, a group or an encounter; by default, those on stage.", target=True),
    ] = None,
    count: Annotated[
        int | None, Arg("This many fresh copies of each of them.", least=1, most=MAX_SIDE)
    ] = None,
    difficulty: Annotated[
        Literal["easy", "medium", "hard", "deadly"] | None,
        Arg("Find how many copies make such a fight."),
    ] = None,
    win: Annotated[
        Fraction | None, Arg("Find how many copies give the party this chance, such as 75%.")
    ] = None,
    party: Annotated[list[Character] | None, Arg("Who fights them; by default, the party.")] = None,
    area: Annotated[
        int,
        Arg("How many a move strikes if its throw halves it.", least=1, most=MAX_SIDE, rare=True),
    ] = 2,
) -> Report:
    """How will a fight go, by hit points and moves?"""
    from boxcars.core.fight.stage import require_no_encounter
    from boxcars.core.forecast.answer import report
    from boxcars.core.forecast.sides import Sides

    if not table.by.gm and table.settings(CommonSettings).monster_numbers == "hidden":
        raise NotAllowed("A forecast would give monsters' numbers away. Ask the GM.")
    sizes = {"count": count, "difficulty": difficulty, "win": win}
    if len(given := [name for name, value in sizes.items() if value is not None]) > 1:
        raise Refusal("Give ", Flag(given[0]), " or ", Flag(given[1]), ", not both.")
    if given and not against:
        raise Refusal("Copies of which monster? Name it with ", Flag("against"), ".")
    if given and against:
        require_no_encounter(table, against, given[0])
    if win is not None and not 0 < win < 1:
        raise Refusal("A chance to win lies between 0 and 1. Write it as 3/4, 0.75 or 75%.")
    wanted = Fraction(WINS[difficulty], 100) if difficulty else win
    return report(Sides(table, party, against, area, fresh=bool(given)), count, wanted)
