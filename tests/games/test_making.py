"""Classes, levels, armour and common moves, in the games that ship and in one's own."""

from pathlib import Path

import pytest

from boxcars import Campaign, Refusal
from boxcars.campaign import exchange
from boxcars.rulefiles import games
from boxcars.rulefiles.book_parsing import book_of
from boxcars.rulefiles.building import read_game
from boxcars.rulefiles.source import FileFault
from tests.rules.scenes import play
from tests.table import player

ODO = (
    'add Odo --class "cleric 3" --abilities "STR 16, DEX 12, CON 14, WIS 16" '
    '--wears "scale mail, shield" --trained Medicine'
)
IMP = 'add Imp --monster --counters "HP 90, AC 10"'
OWN = (
    Path(__file__).with_name("barrows.toml").read_text(encoding="utf-8")
    + """
[making]
levels = 5

[armour]
Rags = 10

[classes.Witch]
hit_die = 4
casts_by = "WIL"
counters.Charm1 = { 1 = 1, 2 = "@Level" }
counters.Charm2 = { 3 = 1 }
refills.Charm1 = "short"

[moves.Hexes]
each = { classes = "Witch", cost = "Charm1" }
Blight = { damage = "1d6", boost = "1d6" }
"""
)


def playing(game, *steps):
    campaign = Campaign.create(None, "Barrow", ["locus"], game=game)
    play(campaign, steps)
    return campaign


def counters(campaign, name):
    every = campaign.sheet(name)["counters"].items()
    return {key: "/".join(str(part) for part in one.values()) for key, one in every}


def moves(campaign, name):
    return {one.name: one for one in campaign.saved_rolls(campaign.sheet(name)["id"])}


def lines(campaign, name):
    found = campaign.move_lines(campaign.sheet(name)["id"], list(moves(campaign, name).values()))
    return {key: ", ".join(filter(None, (one.gate, one.effect))) for key, one in found.items()}


def test_a_class_gives_the_numbers_of_its_level():
    with playing("5e", ODO, 'learn Odo "mace, sacred flame, rapier, spiritual weapon"') as game:
        assert counters(game, "Odo") == {
            **{"Level": "3", "HP": "24/24", "AC": "17", "Hit Dice": "3/3/d8"},
            **{"Slot1": "4/4", "Slot2": "2/2", "Channel Divinity": "1/1/short"},
        }
        assert game.sheet("Odo")["trained"] == {"WIS save": 1, "CHA save": 1, "Medicine": 1}
        assert lines(game, "Odo") == {
            "Turn Undead": "WIS save DC 13, turned",
            "Mace": "+5 to hit, 1d6+3 bludgeoning",
            "Sacred Flame": "DEX save DC 13, 1d8 radiant",
            "Rapier": "+3 to hit, 1d8+3 piercing",
            "Spiritual Weapon": "+5 to hit, 1d8+3 force",
            "Spiritual Weapon again": "+5 to hit, 1d8+3 force",
        }
        play(game, ["level Odo", "level Odo", 'set Odo --abilities "WIS 18"'])
        assert lines(game, "Odo")["Sacred Flame"] == "DEX save DC 15, 2d8 radiant"


def test_a_level_keeps_wounds_and_spent_slots_and_is_one_undo():
    with playing("5e", ODO, "hurt Odo 10", "change Odo Slot2 -2", "change Odo AC +1") as game:
        play(game, [("Odo: level Odo | 3", {"level": 4, "says": "raises Odo's abilities"})])
        assert [counters(game, "Odo")[one] for one in ("HP", "Slot2")] == ["19/29", "1/3"]
        play(game, [("level Odo", {"says": "can now learn .*Spirit Guardians"})])
        risen = game.log()[-1].entry
        play(game, ["hurt Odo 2", f"undo {risen}", "change Odo DEX +4", "change Odo CON +2"])
        now = counters(game, "Odo")
        assert (now["HP"], now["AC"], "Slot3" in now) == ("21/33", "19", False)
        assert game.verify().ok


def test_another_class_takes_the_place_of_the_first():
    with playing("5e", ODO, "hurt Odo 4", "set Odo --class Fighter") as game:
        now = counters(game, "Odo")
        assert (now["HP"], now["Hit Dice"], "Slot1" in now) == ("24/28", "3/3/d10", False)
        assert game.sheet("Odo")["trained"].keys() == {"STR save", "CON save", "Medicine"}
        assert list(moves(game, "Odo")) == ["Second Wind"]


def test_a_level_brings_no_one_round():
    with playing("5e", ODO, "hurt Odo 24", "level Odo") as game:
        assert (counters(game, "Odo")["HP"], game.sheet("Odo")["state"]) == ("0/31", "dying")


@pytest.mark.parametrize(
    ("name", "calling", "top", "expected"),
    [
        ("5e", "Warlock", 11, {"HP": "69/69", "Slot5": "3/3/short"}),
        ("5e", "Bard", 5, {"Bardic Inspiration": "1/1/short", "Slot3": "2/2"}),
        ("osr", "Elf", 10, {"HP": "47/47", "THAC0": "12", "Spells": "8", "Slot5": "2/2"}),
    ],
)
def test_climbing_gives_what_starting_there_does(name, calling, top, expected):
    make = 'add {} --class "{} {}" --abilities "CON 13"'.format
    with playing(name, make("Al", calling, 1), make("Bo", calling, top)) as game:
        play(game, ["level Al"] * (top - 1))
        assert counters(game, "Al") == counters(game, "Bo")
        assert expected.items() <= counters(game, "Al").items()


def test_a_sheet_that_was_typed_in_keeps_its_own_numbers():
    typed = 'add Al --counters "Level 3, HP 11/20, AC 2, Attack 1, Death 10"'
    with playing("osr", typed, ("level Al", "Name Al's class")) as game:
        play(game, ["level Al --class fighter | 8", ("level Al --class thief", "follows one")])
        now = counters(game, "Al")
        assert [now[one] for one in ("HP", "AC", "Attack", "Death")] == ["19/28", "2", "3", "8"]


def test_an_imported_sheet_names_its_class_among_its_features():
    both = 'add Al --features "Class: Fighter 3, Wizard 2"'
    one = 'add Bo --features "Class: Wizard 2" --counters "Level 2, HP 9, Slot1 1/3"'
    with playing("5e", both, one, ("level Al", "several classes"), "level Bo") as game:
        assert [counters(game, "Bo")[x] for x in ("HP", "Slot1", "Slot2")] == [
            "13/13",
            "2/4",
            "2/2",
        ]


def test_a_counter_under_a_longer_name_is_the_class_s_own():
    monk = 'add Al --counters "Level 4, HP 20, Ki Points 1/4 short"'
    with playing("5e", monk, "level Al --class Monk") as game:
        assert (counters(game, "Al")["Ki Points"], "Ki" in counters(game, "Al")) == (
            "2/5/short",
            False,
        )
        assert moves(game, "Al")["Stunning Strike"].cost == "Ki Points"


def test_a_higher_slot_pays_only_when_asked_and_adds_the_boost():
    learn = 'learn Odo "cure wounds, magic missile, mace"'
    with playing("5e", ODO, IMP, learn) as game:
        play(
            game,
            [
                ('roll "cure wounds" --as Odo --using Slot2 | 1,2', {"healing": 6}),
                ("change Odo Slot1 -4"),
                ('roll "cure wounds" --as Odo', "To pay with Slot2"),
                ("roll mace --as Odo --at Imp --using Slot2", "costs nothing"),
                ('roll "magic missile" --as Odo --at Imp --using Slot2 | 1,1,1,1', {"damage": 8}),
                ('save ray --damage 1d6 --boost 1d6 --cost "Channel Divinity"', "such as Slot1"),
                'forget "Magic Missile" --as Odo',
            ],
        )
        assert counters(game, "Odo")["Slot2"] == "0/2"
        assert "Magic Missile (one)" not in moves(game, "Odo")


def test_slots_that_rise_together_still_cast_the_first_spells():
    steps = 'add Wu --class "Warlock 2"', IMP, 'learn Wu "hellish rebuke"', "change Wu Slot1 -1"
    with playing("5e", *steps, "level Wu") as game:
        play(game, [('roll "hellish rebuke" --as Wu --at Imp | 1,1,1,1', {"damage": 3})])
        assert counters(game, "Wu")["Slot2"] == "0/2/short"


def test_a_fighter_s_weapons_gain_their_extra_attacks():
    make = 'add Fa --class "Fighter 4" --abilities "STR 8, DEX 16"'
    with playing("5e", make, 'learn Fa "rapier, spear"', "level Fa") as game:
        assert lines(game, "Fa")["Rapier Extra Attack"] == "+6 to hit, 1d8+3 piercing ×2"
        assert lines(game, "Fa")["Spear two-handed"] == "+2 to hit, 1d8-1 piercing"
        assert moves(game, "Fa")["Spear thrown"].ranged
        play(game, ['set Fa --class "Fighter 11"'])
        assert lines(game, "Fa")["Rapier Extra Attack"].endswith("×3")


def test_old_school_armour_follows_the_setting_and_a_hit_always_hurts():
    make = 'add Al --class Thief --abilities "STR 3, DEX 13" --wears leather'
    with playing("osr", "settings armour_class=descending", make, IMP, "learn Al dagger") as game:
        assert counters(game, "Al")["AC"] == "6"
        play(game, [("roll dagger --as Al --at Imp | 19,1", {"damage": 1})])


@pytest.mark.parametrize(
    ("step", "refusal"),
    [
        ("add Al --class Clerc", "Did you mean Cleric"),
        ('add Al --class "Cleric 21"', "stops at level 20"),
        ('set Odo --wears "plate, hide"', "cannot be worn together"),
        ("learn Odo firebal1", "Did you mean Fireball"),
        ("learn Odo", "Name what Odo takes: Club"),
        ("Odo: level Imp", "not your character"),
    ],
)
def test_slips_are_refused(step, refusal):
    playing("5e", ODO, IMP, (step, refusal)).close()


def test_players_keep_to_the_setting():
    with playing("5e", ODO, "settings players_edit=off") as game:
        play(game, [("Odo: level Odo", "Only the GM"), ("Odo: learn Odo mace", "Only the GM")])
        assert game.sheet("Odo", by=player(game, "Odo"))["class"] == "Cleric"


def test_a_class_and_its_moves_survive_an_export():
    with playing("5e", ODO, 'learn Odo "magic missile"') as game, playing("5e") as other:
        exchange.import_party(other, exchange.export(game, "party-csv").data, "party.csv")
        play(game, ["level Odo"])
        play(other, ["level Odo"])
        assert counters(other, "Odo") == counters(game, "Odo")
        assert moves(other, "Odo")["Magic Missile"].boost == "Magic Missile (one)"


@pytest.mark.parametrize("name", ["5e", "osr", "traveller"])
def test_every_move_that_ships_can_be_taken(name):
    with playing(name) as game:
        every = list(book_of(game.rules()).moves)
        for at in range(0, len(every), 50):
            game.do("add", name=f"Al {at}")
            game.do("learn", character=f"Al {at}", moves=every[at : at + 50])
            assert set(every[at : at + 50]) <= moves(game, f"Al {at}").keys()


def test_a_game_of_one_s_own_has_classes_too():
    with playing(OWN, 'add Wen --class "Witch 2"', IMP, "learn Wen blight", "level Wen") as game:
        assert counters(game, "Wen")["Charm1"] == "3/3/short"
        play(game, [("roll blight --as Wen --at Imp --using Charm2 | 2,3", {"damage": 5})])
    with playing("basic", "add Al") as game:
        play(game, [("level Al", "has no classes"), ("learn Al sword", "no common moves")])


@pytest.mark.parametrize(
    ("clean", "typed", "problem"),
    [
        ("hit_die = 4", "hit_dye = 4", "Did you mean hit_die"),
        ('casts_by = "WIL"', 'casts_by = "WILL"', "Did you mean WIL"),
        ('casts_by = "WIL"', 'like = "Hag"', "No class above this one"),
        ("{ 3 = 1 }", "{ third = 1 }", "one from each level"),
        ("{ 3 = 1 }", '{ 3 = "1d4" }', "no dice"),
        ('refills.Charm1 = "short"', 'refills.Charm1 = "often"', '"short", "long"'),
        ('damage = "1d6", boost', 'damage = "1d6", classes = "Wich", boost', "Did you mean Witch"),
        ('damage = "1d6", boost', 'damage = "1d6", half = true, boost', "needs a throw"),
        ('damage = "1d6", boost', 'throw = "Nerve", boost', "no saving throw"),
        ('damage = "1d6", boost', 'damage = "1d6 >= 3", boost', "no amount"),
        ("Rags = 10", 'Rags = "1d4"', "no dice"),
    ],
)
def test_a_fault_in_the_book_is_found_at_its_line(clean, typed, problem):
    text = OWN.replace(clean, typed)
    with pytest.raises(FileFault, match=problem) as fault:
        read_game(text)
    assert typed in text.split("\n")[fault.value.line - 1]


def test_a_changed_copy_of_a_game_keeps_its_book():
    copy = games.text("5e").replace('Mace = { damage = "1d6', 'Mace = { damage = "2d6')
    with playing(copy, ODO, "learn Odo mace") as game:
        assert lines(game, "Odo")["Mace"] == "+5 to hit, 2d6+3 bludgeoning"
        with pytest.raises(Refusal, match="cannot pay"):
            play(game, ["learn Odo bless", "roll bless --as Odo --using HP"])


def test_an_imported_class_gives_the_numbers_that_its_file_leaves_out():
    campaign = playing("osr")
    sheet = b"Name,Class,Level,HP,AC,Breath\nBran,Fighter,4,20,15,11\n"
    exchange.import_party(campaign, sheet, "party.csv")
    held = {name: one.value for name, one in campaign.sheet_view("Bran").counters.items()}
    assert [held[one] for one in ("HP", "THAC0", "Death", "Breath")] == [20, 17, 10, 11]


def test_loot_adds_to_what_each_carries_and_a_thing_is_not_worded_as_a_state():
    campaign = playing("osr", "add Ava --gear 'Gold 15, Torch 2'", "add Bo")
    play(campaign, ["loot party 'gold 30, 2 torches'", ("loot Bo 'Gold 0'", "Say what")])
    assert campaign.sheet_view("Ava").gear == {"Gold": 45, "Torch": 4}
    assert sum(campaign.sheet_view("Bo").gear.values()) == 32
    play(campaign, ["tag Bo torch --minutes 60", "tag Bo prone --minutes 1"])
    play(campaign, [("pass 1h", {"says": "Torch ends for Bo. Bo is no longer prone."})])
