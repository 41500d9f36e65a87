"""What a rule is made of. A rule of your own imports from here alone."""

from typing import TYPE_CHECKING

from boxcars.dice import Dice, Die, GivenDice, Handful, RandomDice, ShownDie
from boxcars.dice.sources import only_given
from boxcars.errors import Refusal
from boxcars.kit.arguments.importing import Importing
from boxcars.kit.arguments.params import Arg
from boxcars.kit.game import dying, harm
from boxcars.kit.game.life import state, unaided_state
from boxcars.kit.parts.commands import commands_of
from boxcars.kit.parts.life import Bar, Life
from boxcars.kit.parts.rule_parts import luck_of
from boxcars.kit.parts.weapons import WeaponHit, Weapons
from boxcars.kit.play.check import Check, Reroll, Result, Roll, Rounding
from boxcars.kit.play.common import HP, common
from boxcars.kit.play.effects import Add, Effect, Open, Set, added_to
from boxcars.kit.play.followup import Choice, FollowUp
from boxcars.kit.play.host import State
from boxcars.kit.play.luck import Luck
from boxcars.kit.play.report import Chart, Charts, Grid, Offer, Report
from boxcars.kit.play.table import Harm, Table
from boxcars.kit.rule.lazy_actions import LazyActions
from boxcars.kit.rule.rule import Rule
from boxcars.kit.state.actor import Actor, Private
from boxcars.kit.state.character import Character, Fact, Part, Settings
from boxcars.lazy import exported
from boxcars.text.values import Scores, merged, write_scores

if TYPE_CHECKING:
    from boxcars.kit.scripts.dice_script import DiceScript
else:
    __getattr__ = exported(__name__, {"DiceScript": "scripts.dice_script"})

__all__ = [
    "HP",
    "Actor",
    "Add",
    "Arg",
    "Bar",
    "Character",
    "Chart",
    "Charts",
    "Check",
    "Choice",
    "Dice",
    "DiceScript",
    "Die",
    "Effect",
    "Fact",
    "FollowUp",
    "GivenDice",
    "Grid",
    "Handful",
    "Harm",
    "Importing",
    "LazyActions",
    "Life",
    "Luck",
    "Offer",
    "Open",
    "Part",
    "Private",
    "RandomDice",
    "Refusal",
    "Report",
    "Reroll",
    "Result",
    "Roll",
    "Rounding",
    "Rule",
    "Scores",
    "Set",
    "Settings",
    "ShownDie",
    "State",
    "Table",
    "WeaponHit",
    "Weapons",
    "added_to",
    "commands_of",
    "common",
    "dying",
    "exported",
    "harm",
    "luck_of",
    "merged",
    "only_given",
    "state",
    "unaided_state",
    "write_scores",
]
