"""The core, which is declared like any rule, and is part of every campaign."""

from boxcars.kit.play.common import CORE, CommonSettings, common
from boxcars.kit.play.followup import Choice, FollowUp
from boxcars.kit.play.table import Harm, Table
from boxcars.kit.rule.rule import Rule
from boxcars.kit.state.character import Character

rule = Rule(CORE, "Every campaign", settings=CommonSettings)

# Every command loads this module, so each hook loads its work late.


@rule.after_harm
def _after_harm(table: Table, character: Character, harm: Harm) -> None:
    from boxcars.kit.game.dying import after_harm

    after_harm(table, character, harm)


@rule.after_life_changes
def _after_life_changes(table: Table, character: Character) -> None:
    from boxcars.kit.game.dying import after_life_changes

    after_life_changes(table, character)


@rule.while_open("hit die")
def _can_rest(table: Table, follow_up: FollowUp, choice: Choice) -> bool:
    from boxcars.kit.game.life import is_down

    return not is_down(table, table.cast[str(follow_up.owner)])


@rule.while_open("dying")
def _is_dying(table: Table, follow_up: FollowUp, choice: Choice) -> bool:
    from boxcars.kit.game.dying import must_roll

    who = table.cast[str(follow_up.owner)]
    return must_roll(table, who) and not common(who).spared


@rule.while_open("saving throw")
def _still_matters(table: Table, follow_up: FollowUp, choice: Choice) -> bool:
    from boxcars.kit.game.throws import still_matters

    return still_matters(table, follow_up)


@rule.while_open("parry")
def _may_still_parry(table: Table, follow_up: FollowUp, choice: Choice) -> bool:
    from boxcars.kit.game.turn_order import turn_at_hand

    return follow_up.data["turn"] == turn_at_hand(table) and table.would_work(follow_up, choice)
