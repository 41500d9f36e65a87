"""Every registered action, and a campaign in which its example can be played."""

import msgspec

from boxcars.campaign import Rulebook
from boxcars.campaign.installed import HOUSE_RULES
from boxcars.rulefiles.building import read_rule
from tests.rulefiles.files import GRIT
from tests.rules.scenes import play, request_for
from tests.table import sample_campaign

RULES = [Rulebook().rule(name) for name in ("core", *HOUSE_RULES)]
RULES.append(FILE_RULE := read_rule(GRIT))
ACTIONS = [action for rule in RULES for action in rule.actions.values()]

# What must have happened for an action's example to be legal.
FIGHT = ["turns start --roll 1d20 | 20,10,5"]
GAS = ["save gas --saving-throw 'DEX 9' --tag ill", "roll gas --at Ava"]
CLERIC = ["rules --game 5e", "add Odo --class 'Cleric 3'"]
PRELUDES = {
    **dict.fromkeys(["next", "turns.roll", "turns.remove", "turns.move"], FIGHT),
    **dict.fromkeys(["turns.delay", "turns.stop", "turns.show"], FIGHT),
    "turns.add": [*FIGHT, "turns remove Troll"],
    "xp.attack": ["add Pirate --monster --upp 777777"],
    "xp.place": ["xp wound Troh END --damage 1", "xp attack Ava Troh | 5,5,1,2,3"],
    "choose": ["""roll 'choose m from "keep", "again"; 2d6 + (m = "keep")' --as Ava"""],
    "redo": ["hurt Troll 1", "undo"],
    "asks.show": ["ask party 1d20"],
    "asks.close": ["ask party 1d20"],
    "forecast": ["save club 2d6>=8 --damage 1d3 --as Troll", "save axe 2d6>=6 --damage 2 --as Ava"],
    "move.make": ["set Ava --momentum 2"],
    **dict.fromkeys(["throw", "throws"], GAS),
    **dict.fromkeys(["level", "learn"], CLERIC),
    "parry": [
        "add Odo --counters 'HP 9, AC 12'",
        "save Shield --tag shielded --gives 'AC +5' --rounds 1 --as Odo",
        "save club '1d20 >= @target.AC' --damage 1d4 --as Troll",
        "roll club --as Troll --at Odo | 13,2",
    ],
    "give": ["set Ava --gear 'Gold 15'"],
    "untag": ["tag Ava prone"],
    "reset": ["save Omens 'A crow\nA comet' --no-repeats", "roll Omens"],
    "forget": ["save sword 1d20 --as Ava"],
    "xp.heal": ["xp wound Troh END --damage 3"],
    "xp.benefit": ["xp critical Troh Engineering"],
    "locus.reroll": ["xp throw Troh | 1,1"],
    "locus.staunch": ["set Troh --condition 3"],
    "locus.wake": ["set Troh --condition 1"],
    "locus.hold": ["set Troh --condition Zed --zed-dp 0"],
    "locus.place": ["locus create Mira"],
    "xceptional.place": ["settings place_hits=ask", "xceptional attack Ava Troll | 3,1"],
    "xceptional.move-hit": ["xceptional attack Ava Troll | 3,1"],
    "xceptional.waive": ["xceptional defend Ava Troll | 5,5"],
    "xceptional.heal": ["set Ava --pools 'Rage 1'"],
}
# For actions whose own example rolls no dice, or names no character.
ROLLING = {
    "grit.gamble": "grit gamble Ava --choose best",
    "xp.benefit": "xp benefit Troh focus",
    "roll": "roll 2d6>=8 --as Troh",
}


def ready(action, path=None):
    campaign = sample_campaign(path)
    if action.rule is FILE_RULE:
        campaign.do("rules", text=GRIT)
    play(campaign, PRELUDES.get(action.name, []))
    if action.name == "settle":
        blind = request_for("vsd6 roll Ava --pool 4 | 6,6,6,6")
        campaign.perform(msgspec.structs.replace(blind, hidden="blind"))
    example = ROLLING.get(action.name, action.example.splitlines()[0])
    return campaign, request_for(example, campaign.rulebook)
