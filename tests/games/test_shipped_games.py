"""The figures of each game that ships, as its sources give them, and a sixth from a file alone."""

from fractions import Fraction

import pytest

from boxcars import Campaign, Refusal
from tests.games.test_game_files import BARROWS
from tests.rules.scenes import play


def begun(game, *steps, rules=()):
    campaign = Campaign.create(None, "Test", rules, game=game)
    play(campaign, steps)
    return campaign


def number(campaign, text, who="Bo"):
    return campaign.odds("roll", text=f"1d1 - 1 + {text}", character=who).mean()


def chance(campaign, text, who, at):
    odds = campaign.odds("roll", text=text, character=who, at=at)
    return 1 - odds.p("miss" if at else "failure")


def test_5e_proficiency_goes_by_level_or_challenge():
    with begun("5e", "add Bo") as campaign:
        assert (number(campaign, "@Prof"), number(campaign, "@STR.mod")) == (2, 0)
        for level, bonus in {
            1: 2,
            4: 2,
            5: 3,
            8: 3,
            9: 4,
            12: 4,
            13: 5,
            16: 5,
            17: 6,
            20: 6,
        }.items():
            campaign.do("set", character="Bo", counters=f"Level {level}/20")
            assert number(campaign, "@Prof") == bonus
        campaign.do("add", name="Tarrasque", monster=True, counters="CR 30")
        assert number(campaign, "@Prof", "Tarrasque") == 9


SKILLS = {
    -1: "Athletics",
    1: "Acrobatics, Sleight of Hand, Stealth",
    2: "Arcana, History, Investigation, Nature, Religion",
    3: "Animal Handling, Insight, Medicine, Perception, Survival",
    4: "Deception, Intimidation, Performance, Persuasion",
}


def test_5e_skills_saves_passive_scores_and_spell_dcs():
    sheet = (
        "add Bo --abilities 'STR 9, DEX 12, CON 10, INT 14, WIS 17, CHA 18' --counters 'Level 5'"
    )
    with begun("5e", sheet) as campaign:
        for bonus, names in SKILLS.items():
            for name in names.split(", "):
                assert number(campaign, f"@{{{name}}}") == bonus, name
        campaign.do("set", character="Bo", trained="Perception, Stealth x2, CHA save")
        figures = {"Passive Perception": 16, "Stealth": 7, "CHA save": 7, "STR save": -1}
        figures |= {"INT DC": 13, "WIS DC": 14, "CHA DC": 15, "Passive Insight": 13}
        assert {name: number(campaign, f"@{{{name}}}") for name in figures} == figures
        play(campaign, [("roll WIS --as Bo | 10", {"total": 13})])


EVEN, ADV, DIS = Fraction(1, 2), Fraction(3, 4), Fraction(1, 4)
PLUS, MINUS = Fraction(5, 8), Fraction(3, 8)
ROLLS = ("attack", "melee at", "ranged at", "STR", "WIS", "STR save", "DEX save", "WIS save")
HELD = {"attack": None, "melee at": ADV, "ranged at": ADV, "STR save": 0, "DEX save": 0}
HELD |= {"STR": None, "WIS": None}
TIRED = {"STR": DIS, "WIS": DIS}
SPENT = TIRED | dict.fromkeys(("attack", "STR save", "DEX save", "WIS save"), DIS)


def against(odds):
    return {"melee at": odds, "ranged at": odds}


CONDITIONS = {
    "blinded": {"attack": DIS} | against(ADV),
    "charmed": {},
    "deafened": {},
    "frightened": {"attack": DIS} | TIRED,
    "grappled": {},
    "incapacitated": {"attack": None, "STR": None, "WIS": None},
    "invisible": {"attack": ADV} | against(DIS),
    "paralyzed": HELD,
    "petrified": HELD,
    "poisoned": {"attack": DIS} | TIRED,
    "prone": {"attack": DIS, "melee at": ADV, "ranged at": DIS},
    "restrained": {"attack": DIS, "DEX save": DIS} | against(ADV),
    "stunned": HELD,
    "unconscious": HELD | {"ranged at": EVEN},  # They are prone too.
    "exhaustion 1": TIRED,
    "exhaustion 2": TIRED,
    "exhaustion 3": SPENT,
    "exhaustion 5": SPENT,
    "blessed": dict.fromkeys(("attack", "STR save", "DEX save", "WIS save"), PLUS),
    "baned": dict.fromkeys(("attack", "STR save", "DEX save", "WIS save"), MINUS),
    "blurred": against(DIS),
    "faerie fire": against(ADV),
    "guided": {"STR": PLUS, "WIS": PLUS},
    "hasted": {"DEX save": ADV} | against(Fraction(2, 5)),
    "shield of faith": against(Fraction(2, 5)),
    "slowed": {"DEX save": Fraction(2, 5)} | against(Fraction(3, 5)),
    "dodging": {"DEX save": ADV} | against(DIS),
    "raging": {"STR": ADV, "STR save": ADV},
    "reckless": {"attack": ADV} | against(ADV),
    "half cover": {"DEX save": Fraction(3, 5)} | against(Fraction(2, 5)),
    "three-quarters cover": {"DEX save": ADV} | against(DIS),
}


@pytest.fixture
def duel():
    """Every roll is an even chance."""
    hit = "'1d20 >= @target.AC' --damage 1d6[slashing]"
    sheets = (f"add {name} --counters 'HP 30, AC 11'" for name in ("Bo", "Foe"))
    with begun("5e", *sheets, f"save sword {hit}", f"save bow {hit} --ranged") as campaign:
        yield campaign


@pytest.mark.parametrize("tag", CONDITIONS)
def test_5e_tags(duel, tag):
    play(duel, [f"tag Bo {tag!r}"])
    aimed = {
        "attack": ("sword", "Bo", "Foe"),
        "melee at": ("sword", "Foe", "Bo"),
        "ranged at": ("bow", "Foe", "Bo"),
    }
    for roll, wanted in (dict.fromkeys(ROLLS, EVEN) | CONDITIONS[tag]).items():
        text, who, whom = aimed.get(roll, (f"{roll} DC 11", "Bo", None))
        if wanted is None:
            with pytest.raises(Refusal, match="cannot act"):
                duel.do("roll", text=text, character=who, at=whom)
        else:
            assert chance(duel, text, who, whom) == wanted, roll


@pytest.mark.parametrize(
    ("tag", "roll", "left"),
    [
        ("paralyzed", "sword | 15,15,3,3", 24),
        ("paralyzed", "bow | 15,15,3", 27),
        ("unconscious", "sword | 15,15,3,3", 24),
        ("stunned", "sword | 15,15,3", 27),
        ("petrified", "sword | 15,15,5", 28),
        ("raging", "sword | 15,5", 28),
    ],
)
def test_5e_tags_and_the_damage_that_is_taken(duel, tag, roll, left):
    blow = "roll " + roll.replace("|", "--as Foe --at Bo |")
    play(duel, [f"tag Bo {tag}", (blow, {"Bo.counters.HP.value": left})])


SCENES = {
    "5e at 0 hit points": (
        "5e",
        "add Bo --counters 'HP 12'",
        "add Odo --counters 'HP 6/12'",
        "add Rat --monster --counters 'HP 2'",
        ("hurt Rat 2", {"Rat.state": "dead"}),
        ("hurt Odo 18", {"Odo.state": "dead"}),
        ("hurt Bo 23", {"Bo.state": "dying"}),
        ("roll 'death save' --as Bo | 20", {"Bo.counters.HP.value": 1}),
        "hurt Bo 1",
        ("roll 'death save' --as Bo | 10", {"success": True}),
        ("roll 'death save' --as Bo | 1", {"Bo.state": "dying"}),
        ("hurt Bo 1", {"Bo.state": "dead"}),
    ),
    "5e concentration is DC 10, or half the damage": (
        "5e",
        "add Bo --counters 'HP 99'",
        "save bless --tag blessed --concentrate --as Bo",
        "add Odo",
        "roll bless --as Bo --at Odo",
        "hurt Bo 21",
        ("throw Bo | 10", {"Odo.tags": {"blessed": None}}),
        "hurt Bo 23",
        ("throw Bo | 10", {"Odo.tags": {}}),
    ),
    "osr attacks hit alike under either AC": (
        "osr",
        "add Bo --abilities 'STR 13, DEX 8' --counters 'HP 8, AC 15, THAC0 17'",
        "add Orc --monster --counters 'HP 9, AC 13, Attack 1'",
        "save sword melee --damage 1d8 --as Bo",
        "save bow missile --damage 1d6 --ranged --as Bo",
        "save club melee --damage 1d4 --as Orc",
        ("roll sword --as Bo --at Orc | 9", {"success": False}),
        ("roll sword --as Bo --at Orc | 10,1", {"Orc.counters.HP.value": 8}),
        ("roll club --as Orc --at Bo | 14,1", {"Bo.counters.HP.value": 7}),
        "settings armour_class=descending",
        "set Orc --counters 'AC 6'",
        ("roll sword --as Bo --at Orc | 9", {"success": False}),
        ("roll sword --as Bo --at Orc | 10,1", {"Orc.counters.HP.value": 7}),
        ("roll bow --as Bo --at Orc | 11", {"success": False}),
        ("roll '1d20+1 >= @target.AC' --as Bo --at Orc | 11", {"success": False}),
        ("roll '1d20+1 >= @target.AC' --as Bo --at Orc | 12", {"success": True}),
        ("roll sword --as Bo --at Orc | 20,7", {"Orc.state": "dead"}),
    ),
    "osr saves, checks, morale and reactions": (
        "osr",
        "add Bo --abilities 'DEX 9, CHA 13' --counters 'HP 8, Death 12, Breath 15, Spells 16'",
        "add Orc --monster --counters 'HP 4, Morale 8, Death 12'",
        ("roll Breath --as Bo | 14", {"success": False}),
        ("roll 'save vs poison' --as Bo | 12", {"success": True}),
        ("roll 'spell save +1' --as Bo | 15", {"success": True}),
        ("roll Wands --as Bo", "sheet has no 'Wands'"),
        ("roll DEX --as Bo | 9", {"success": True}),
        ("roll DEX --as Bo | 10", {"success": False}),
        ("roll Morale --as Orc | 4,4", {"success": True}),
        ("roll Morale --as Orc | 4,5", {"success": False}),
        ("roll Reaction --as Bo | 4,4", {"grade": "indifferent"}),
        ("roll 'Reaction -1' --as Bo | 1,1", {"grade": "attacks"}),
        "save sting --saving-throw Poison --damage 9 --as Bo",
        ("roll sting --as Bo --at Orc | 11", {"Orc.state": "dead"}),
        ("hurt Bo 8", {"Bo.state": "dead"}),
    ),
    "Traveller's throws, weapons and animals": (
        "traveller",
        "add Bo --upp 787777 --skills 'Rifle 1, Pilot 2'",
        "add Wolf --monster --counters 'Hits 14, Hits to Kill 7'",
        "add Pirate --monster --upp 777777",
        ("roll Pilot --as Bo | 3,3", {"total": 8, "success": True}),
        ("roll 'Pilot +1 DC 10' --as Bo | 3,3", {"total": 9, "success": False}),
        ("roll DEX --as Bo | 4,4", {"success": True}),
        "save rifle --skill Rifle --damage 3D --as Bo",
        ("roll rifle --as Bo --at Pirate | 3,4,1,1,1,1", {"Pirate.xp.wounds": {"STR": 3}}),
        "tag Pirate 'partial cover'",
        ("roll rifle --as Bo --at Pirate | 5,5", {"success": False}),
        ("roll rifle --as Bo --at Wolf | 3,4,4,4,4", {"Wolf.counters.Hits.value": 2}),
        ("xp attack Bo Wolf --damage 2D | 4,4,4,4", {"Wolf.state": "unconscious"}),
        ("xp attack Bo Wolf --damage 1D | 4,4,1", {"Wolf.state": "dead"}),
        ("undo", {"Wolf.state": "unconscious"}),
    ),
    "a sixth game, from its file alone": (
        BARROWS,
        "add Wren --abilities 'STR 11, DEX 9, WIL 12' --counters 'HP 4, Armour 1'",
        "add Wight --monster --abilities 'STR 6, DEX 8, WIL 14' --counters 'HP 3'",
        "save spear --damage 1d8 --as Wren",
        "save claw --damage 1d10 --as Wight",
        "save wail --saving-throw WIL --tag shaken --as Wight",
        ("roll DEX --as Wren | 9", {"success": True}),
        ("roll 'DEX save' --as Wren | 10", {"success": False}),
        ("roll claw --as Wight --at Wren | 3", {"Wren.counters.HP.value": 2}),
        "tag Wren 'twice warded'",
        ("roll claw --as Wight --at Wren | 2", {"Wren.counters.HP.value": 2}),
        (
            "roll claw --as Wight --at Wren | 9",
            {"Wren.counters.HP.value": 0, "Wren.abilities.STR": 7, "Wren.state": "up"},
        ),
        ("roll STR --as Wren | 8", {"success": False}),
        "roll wail --as Wight --at Wren",
        ("throw Wren | 13", {"Wren.tags": {"twice warded": None, "shaken": None}}),
        "barrows tire Wren",
        "settings omens=3",
        ("roll Luck --as Wren | 14", {"success": True}),
        ("roll spear --as Wren --at Wight | 8", {"Wight.abilities.STR": 1}),
        ("roll spear --as Wren --at Wight | 1", {"Wight.state": "dead"}),
        ("undo", {"Wight.state": "up"}),
    ),
}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_scene(scene):
    game, *steps = scene
    with begun(game) as campaign:
        play(campaign, steps)


def test_osr_modifiers():
    with begun("osr", "add Bo") as campaign:
        found = []
        for score in range(3, 19):
            campaign.do("set", character="Bo", abilities=f"STR {score}")
            found.append(number(campaign, "@STR.mod"))
        assert found == [-3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]


@pytest.mark.parametrize(
    ("game", "dice", "first"),
    [
        ("5e", "10,10", "Orc"),
        ("osr", "5,2", "Bo"),
        ("traveller", None, "Bo"),
        ("xceptional", None, "Bo"),
    ],
)
def test_initiative(game, dice, first):
    sheets = ("add Orc --monster --abilities 'DEX 15'", "add Bo --abilities 'DEX 14'")
    with begun(game, *sheets) as campaign:
        outcome = campaign.do("turns.start", characters=["Bo", "Orc"], dice=dice)
        assert (campaign.turns().current, bool(outcome.dice)) == (first, bool(dice))


def test_an_xceptional_sheet_rolls_every_skill_and_the_card_names_it():
    campaign = Campaign.create(None, "Rift", ["xceptional"], game="xceptional")
    campaign.do("add", name="Zed", pools="Rage 3, Grace 2", skills="Strike 2")
    campaign.do("add", name="Bram", pools="Rage 3, Grace 0")
    assert campaign.sheet("Zed")["checks"].items() >= {"Strike": "+2", "Dodge": "+0"}.items()
    assert campaign.do("roll", text="dodge", character="Zed").title == "Zed rolls Dodge"
    (note,) = campaign.do("ask", characters="party", roll="Dodge").notes
    assert note.startswith("Bram is not asked. Bram is") and "anyway" not in note
