"""Each rule of the library, played as its GM would: real dice, choices, undo and Locus."""

import pytest

from boxcars import Campaign
from boxcars.campaign.rule_files import library_of
from boxcars.rulefiles import library
from boxcars.rulefiles.parsing import read_file
from boxcars.rulefiles.writing import write_file
from tests.rules.scenes import play

WAITS = {"waiting": ["choice"]}

SCENES = {
    "move": [
        ("move make Ava --stat 1 | 1,2", {"grade": "miss", "Ava.move.momentum": 1}),
        ("move make Ava --spend 1 | 3,3", {"grade": "weak hit", "Ava.move.momentum": 0}),
    ],
    "blades": [
        ("blades action Ava --dots 0 | 6,6", {"grade": "full success"}),
        ("blades action Ava --dots 1 --push | 6,6", {"grade": "critical", "Ava.blades.stress": 2}),
        ("blades resist Ava --rating 2 | 6,6", {"Ava.blades.stress": 1}),
        ("blades resist Ava --rating 0 | 1,5", {"Ava.blades.stress": 6}),
        ("blades assist Ava Bo", {"Ava.blades.stress": 7, "Bo.blades.stress": 0}),
        ("blades resist Ava | 3", {"Ava.blades.stress": 0, "Ava.blades.trauma": 1}),
        ("undo", {"Ava.blades.stress": 7, "Ava.blades.trauma": 0}),
        ("blades vice Ava --rating 2 | 2,4", {"grade": "sated", "Ava.blades.stress": 3}),
        ("blades vice Ava | 5", {"grade": "overindulged", "Ava.blades.stress": 0}),
        "set Ava --locus 2 --stress 5",
        ("blades action Ava --push --locus", {"grade": "partial success", "Ava.blades.stress": 7}),
        ("blades action Ava --push | 1,2", {"Ava.blades.stress": 0, "Ava.blades.trauma": 1}),
        ("locus reroll Ava | 6,1", {"Ava.blades.stress": 0, "Ava.blades.trauma": 1}),
    ],
    "fate": [
        ("fate roll Ava --skill 3 | 1,1,0,0", {"grade": "success with style", "waiting": []}),
        ("fate roll Ava --skill 1 | -1,-1,-1,0", WAITS),
        ("choose reroll | 0,0,0,0", WAITS),
        ("choose 'add 2'", {"grade": "success", "Ava.fate.fate_points": 1}),
        ("undo", WAITS | {"Ava.fate.fate_points": 2}),
        ("choose keep", {"grade": "fail", "Ava.fate.fate_points": 2}),
        ("fate roll Ava --skill 2 --plain | 0,0,0,0", {"grade": "tie"}),
        "fate spend Ava",
        "fate spend Ava",
        ("fate spend Ava", "has 0 to spend"),
        ("fate roll Ava | 0,0,0,0", {"grade": "fail", "waiting": []}),
        ("fate compel Bo", {"Bo.fate.fate_points": 4}),
        ("end session", {"Ava.fate.fate_points": 3, "Bo.fate.fate_points": 4}),
        "set Ava --locus 1",
        ("fate roll Ava --locus", {"grade": "success", "Ava.fate.fate_points": 3}),
    ],
    "savage": [
        ("savage trait Ava --sides 7", "no d7"),
        ("savage trait Ava --sides 8 | 8,3,2", {"grade": "raise"}),
        ("savage trait Ava --modifier 3 | 1,1", {"grade": "critical failure", "waiting": []}),
        ("savage trait Ava --extra | 1,2", {"grade": "failure", "waiting": []}),
        ("savage trait Ava --extra | 1,1", {"grade": "critical failure"}),
        ("savage trait Ava --eager | 4,2", WAITS),
        ("choose reroll | 2,2", WAITS),
        ("choose keep", {"grade": "success", "Ava.savage.bennies": 2}),
        "set Ava --wounds 1",
        ("savage trait Ava | 4,2", WAITS),
        ("choose reroll | 1,1", {"grade": "critical failure", "Ava.savage.bennies": 1}),
        "set Ava --locus 1",
        ("savage trait Ava --needed 9 --locus", {"grade": "success", "Ava.savage.bennies": 1}),
        "settings starting_bennies=4",
        ("end session", {"Ava.savage.bennies": 4}),
    ],
    "yearzero": [
        ("yearzero roll Ava | 1,1,6,1", {"grade": "success", "Ava.yearzero.damage": 0}),
        ("yearzero roll Ava --gear 2 | 1,2,3,1,1,4", WAITS),
        ("choose push | 1,6,6,5", {"grade": "success with extras", "Ava.yearzero.damage": 2}),
        ("undo", {"Ava.yearzero.damage": 0, "Ava.yearzero.willpower": 0}),
        ("choose keep", {"grade": "failure", "Ava.yearzero.damage": 0}),
        ("yearzero roll Ava --eager | 6,1,2,3", WAITS),
        ("choose push | 3,3", {"grade": "success", "Ava.yearzero.willpower": 1}),
        ("yearzero spend Ava --points 2", "has 1 to spend"),
        ("yearzero recover Ava", {"Ava.yearzero.damage": 0, "Ava.yearzero.willpower": 1}),
        "set Ava --locus 1",
        ("yearzero roll Ava --locus", {"grade": "success", "Ava.yearzero.damage": 0}),
    ],
    "vampire": [
        ("vampire test Ava --size 3 --difficulty 4 | 10,10,1", {"grade": "critical win"}),
        ("vampire test Ava --size 3 --difficulty 4 | 10,1,10", {"grade": "messy critical"}),
        ("vampire test Ava --size 3 | 6,6,1", {"grade": "bestial failure"}),
        ("vampire test Ava --size 3 | 1,1,2", {"grade": "total failure"}),
        "set Ava --willpower 2 --hunger 4",
        ("vampire test Ava --size 2 | 7,2", {"grade": "failure", "waiting": []}),
        ("vampire test Ava --size 8 | 1,2,3,4,2,2,2,2", WAITS),
        ("choose reroll | 6,7,8", {"grade": "win", "Ava.vampire.willpower": 1}),
        ("vampire rouse Ava | 6", {"Ava.vampire.hunger": 4}),
        ("vampire rouse Ava | 5", {"Ava.vampire.hunger": 5}),
        ("vampire rouse Ava", "too hungry"),
        ("vampire feed Ava --slaked 5", {"Ava.vampire.hunger": 1}),
        ("vampire feed Ava --kill", {"Ava.vampire.hunger": 0}),
        "set Ava --locus 1",
        ("vampire rouse Ava | 2", {"Ava.vampire.hunger": 1}),
        ("locus reroll Ava | 9", {"Ava.vampire.hunger": 0}),
    ],
    "percentile": [
        ("percentile check Ava | 00,0", {"grade": "fumble"}),
        ("percentile check Ava --bonus 1 | 00,20,0", {"grade": "hard success"}),
        ("percentile check Ava --bonus -1 | 00,20,1", {"grade": "hard success"}),
        "set Ava --luck 10",
        ("percentile check Ava | 60,1", {"grade": "failure", "waiting": []}),
        ("percentile check Ava | 50,7", WAITS),
        ("choose spend", {"grade": "success", "Ava.percentile.luck": 3}),
        ("percentile sanity Ava --least 1 | 50", {"Ava.percentile.sanity": 49}),
        ("percentile sanity Ava | 50,4", {"Ava.percentile.sanity": 45}),
        ("percentile sanity Ava --number 2 | 96", {"Ava.percentile.sanity": 33}),
        "set Ava --locus 1 --luck 80",
        ("percentile check Ava --skill 20 --locus", {"Ava.percentile.luck": 80}),
    ],
    "ironsworn": [
        ("ironsworn action Ava | 3,5,4", {"grade": "weak hit"}),
        ("ironsworn action Ava --stat 5 | 6,10,10", {"grade": "miss", "says": "match"}),
        "set Ava --debilities 1",
        ("ironsworn momentum Ava --amount 10", {"Ava.ironsworn.momentum": 9}),
        ("ironsworn action Ava | 1,8,9", WAITS),
        ("choose burn", {"grade": "weak hit", "Ava.ironsworn.momentum": 1}),
        "undo",
        ("choose keep", {"grade": "miss", "Ava.ironsworn.momentum": 9}),
        "set Ava --locus 1",
        ("ironsworn action Ava --locus", {"grade": "weak hit", "Ava.ironsworn.momentum": 9}),
        "set Ava --momentum -4",
        ("ironsworn action Ava | 4,2,3", {"grade": "miss"}),
        ("ironsworn progress Ava --boxes 4 | 2,3", {"grade": "strong hit"}),
    ],
    "deathsaves": [
        "set Ava --counters 'HP 5/9'",
        ("deathsaves save Ava", "has hit points"),
        "hurt Ava 7",
        ("deathsaves save Ava | 1", {"Ava.deathsaves.failures": 2, "says": "still dying"}),
        "deathsaves save Ava | 10",
        "deathsaves save Ava --bonus 2 | 8",
        ("deathsaves save Ava | 19", {"Ava.deathsaves.failures": 0, "says": "is stable"}),
        ("deathsaves save Ava", "is stable"),
        ("deathsaves struck Ava --critical", {"Ava.deathsaves": {"successes": 0, "failures": 2}}),
        "set Ava --locus 1",
        ("deathsaves save Ava | 9", {"says": "is dead"}),
        ("locus reroll Ava | 20", {"Ava.deathsaves.failures": 0, "says": "is awake"}),
        ("deathsaves save Ava", "has hit points"),
        "hurt Ava 1",
        ("deathsaves outcome Ava | 2,12,1", {"grade": "dead"}),
        ("deathsaves save Ava", "is dead"),
        "undo",
        "deathsaves stabilise Ava",
        "heal Ava 2",
        ("end round", {"Ava.deathsaves.successes": 0}),
    ],
    "usage": [
        "set Ava --light 20",
        ("usage light Ava | 3", {"Ava.usage.light": 20}),
        *[("usage light Ava | 2", {"Ava.usage.light": left}) for left in (12, 10, 8, 6, 4, 0)],
        ("usage light Ava", "no light left"),
        ("undo", {"Ava.usage": {"light": 4, "food": 6, "ammo": 8}}),
        ("usage food Ava | 1", {"Ava.usage.food": 4}),
        ("usage other Ava --sides 20 | 1", {"says": r"It is now a d12\."}),
        ("usage other Ava --sides 4 | 1", {"says": r"It is gone\."}),
        "set Ava --locus 1",
        ("usage ammo Ava | 1", {"Ava.usage.ammo": 6}),
        ("locus reroll Ava | 8", {"Ava.usage.ammo": 8}),
    ],
    "shadowrun": [
        ("shadowrun test Ava --size 5 | 1,1,1,5,6", {"grade": "success", "says": "glitch"}),
        ("shadowrun test Ava --size 3 | 1,1,4", {"grade": "critical glitch"}),
        ("shadowrun test Ava --push", "has 0 to spend"),
        "set Ava --edge 2 --edge-rating 2",
        (
            "shadowrun test Ava --size 1 --limit 1 --threshold 3 --push | 6,2,2,6,5",
            {"grade": "success", "Ava.shadowrun.edge": 1},
        ),
        ("shadowrun test Ava --size 3 | 5,1,1", WAITS),
        ("choose reroll | 6,2", {"grade": "success", "says": "glitch", "Ava.shadowrun.edge": 0}),
        *[("shadowrun rest Ava", {"Ava.shadowrun.edge": edge}) for edge in (1, 2)],
        ("shadowrun rest Ava", {"Ava.shadowrun.edge": 2}),
    ],
    "genesys": [
        (
            "genesys check Ava --ability 1 --difficulty 1 | advantage,triumph,failure+threat",
            {
                "fields": {"check": "fails", "successes": 0, "advantages": 0}
                | {"triumphs": 1, "despairs": 0}
            },
        ),
        ("genesys suffer Ava --amount 3", {"Ava.genesys.strain": 3}),
        ("genesys recover Ava | success+success,blank", {"Ava.genesys.strain": 1}),
        ("undo", {"Ava.genesys.strain": 3}),
    ],
}


@pytest.mark.parametrize("name", library.names())
def test_a_rule_keeps_its_books(name):
    with Campaign.create(None, "Library", ["locus"]) as campaign:
        play(campaign, [f"rules --add {name}", "add Ava", "add Bo", *SCENES[name]])


def test_the_whole_library_fits_in_one_campaign_and_each_file_is_whole():
    with Campaign.create(None, "Everything") as campaign:
        campaign.do("rules", add=library.names())
        campaign.do("add", name="Ava")
        assert [one.name for one in library_of(campaign) if one.in_use] == sorted(SCENES)
    for file in library.files():
        assert file.credit and file.manual and all(one.help for one in file.action.values())
        assert read_file(write_file(file)) == file


def test_a_choice_shows_its_odds_and_an_empty_sentence_is_not_said():
    with Campaign.create(None, "Library", []) as campaign:
        campaign.do("rules", add=["yearzero", "ironsworn"])
        campaign.do("add", name="Ava")
        assert campaign.do("ironsworn.progress", character="Ava", dice="1,2").notes == []
        campaign.do("yearzero.roll", character="Ava", base=1, skill=0, dice="2")
        notes = [one.note for one in campaign.waiting()[0].choices]
        assert notes == ["100% failure", "16.67% to succeed"]
