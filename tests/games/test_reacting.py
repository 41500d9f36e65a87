"""What answers a blow: a move that raises AC, and damage that stops regeneration."""

import pytest

from boxcars import Campaign
from boxcars.campaign import exchange
from tests.games.barrow import barrow
from tests.rules.scenes import play, request_in
from tests.table import player

WARD = "save ward --tag shielded --gives 'AC +5' --until 'start of my next turn' --cost Slot1"
BOG_HAG = """Bog Hag
Medium fey, chaotic evil
Armor Class 12
Hit Points 60 (8d8 + 24)
STR 10 (+0) DEX 14 (+2) CON 16 (+3) INT 17 (+3) WIS 12 (+1) CHA 11 (+0)
Challenge 4 (1,100 XP)
Regeneration. The hag regains 5 hit points at the start of its turn. If the hag takes acid or fire \
damage, this trait doesn't function at the start of the hag's next turn.
Spellcasting. The hag is a 5th-level spellcaster (spell save DC 17, +9 to hit with spell attacks).
Cantrips (at will): fire bolt, light
1st level (4 slots): magic missile, shield
3rd level (2 slots): fireball, fly (self only)
Actions
Claw. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) slashing damage.
"""


@pytest.fixture
def fight():
    campaign = barrow()
    play(campaign, [f"{WARD} --as Odo", "turns start | 2,1,20,3"])
    return campaign


def hp(campaign, name):
    return campaign.sheet_view(name).counters["HP"].value


def offers(campaign, **who):
    return [one.text for one in campaign.waiting(**who) if one.kind == "parry"]


@pytest.mark.parametrize(("face", "left"), [(11, 30), (15, 30), (16, 25)])
def test_a_reaction_judges_the_same_dice_against_the_higher_armour(fight, face, left):
    play(fight, [f"roll sting --as 'Imp 1' --at Odo | {face},2"])
    assert hp(fight, "Odo") == 25
    assert offers(fight, by=player(fight, "Odo")) == ["Odo is hit, and may react."]
    play(fight, ["Odo: parry Odo ward"])
    odo = fight.sheet_view("Odo")
    assert (hp(fight, "Odo"), odo.counters["Slot1"].value) == (left, 3)
    assert [one.name for one in odo.worn] == ["shielded"]
    assert [one.kind for one in fight.waiting()] == ["saving throw"] * (left < 30)
    assert fight.verify().ok
    play(fight, ["undo"])
    assert (hp(fight, "Odo"), fight.sheet_view("Odo").counters["Slot1"].value) == (25, 4)
    assert offers(fight)


def test_a_reaction_takes_back_a_fall_and_counts_against_a_whole_routine(fight):
    play(
        fight,
        [
            "roll bless --as Odo --at Bo",
            "set Odo --counters 'HP 9/30'",
            "roll flurry --as 'Imp 1' --at Odo | 12,2,17,2",
        ],
    )
    assert fight.sheet_view("Odo").state == "dying"
    play(fight, ["Odo: parry Odo ward"])
    assert (hp(fight, "Odo"), fight.sheet_view("Odo").state) == (4, "up")
    assert [one.name for one in fight.sheet_view("Bo").worn] == ["blessed"]
    assert fight.verify().ok


@pytest.mark.parametrize(
    "steps",
    [
        ["roll sting --as 'Imp 1' --at Odo | 2"],
        ["roll sting --as 'Imp 1' --at Odo | 20,1,1"],
        ["roll sting --as 'Imp 1' --at Odo | 12,1", "next"],
        ["change Odo Slot1 -4", "roll sting --as 'Imp 1' --at Odo | 12,1"],
        ["tag Odo stunned", "roll sting --as 'Imp 1' --at Odo | 12,12,1"],
        ["roll ward --as Odo", "roll sting --as 'Imp 1' --at Odo | 19,1"],
    ],
)
def test_no_reaction_is_offered_where_none_could_be_made(fight, steps):
    play(fight, steps)
    assert offers(fight) == []
    play(fight, [("Odo: parry Odo ward", "no hit to react to|has none left")])


@pytest.fixture
def hag():
    campaign = barrow()
    exchange.import_party(campaign, BOG_HAG.encode(), "hag.txt", monsters=True)
    return campaign


def test_a_monster_casts_the_spells_that_its_block_only_names(hag):
    moves = {one.name: one for one in hag.saved_rolls(hag.sheet_view("Bog Hag").id) if not one.part}
    assert {"Fire Bolt", "Magic Missile", "Shield", "Fireball"} < moves.keys()
    assert "Fly" not in moves
    assert (
        moves["Fire Bolt"].wording == "1d20+9 >= @target.AC, for 2d10[fire] damage, ranged, magical"
    )
    assert (moves["Fireball"].saving_throw, moves["Fireball"].cost) == ("DEX 17", "Slot3")
    play(hag, ["roll 'Magic Missile' --as 'Bog Hag' --at Bo | 1,1,1"])
    assert hp(hag, "Bo") == 14


def test_a_monsters_reaction_is_the_gms_secret(hag):
    play(hag, ["Bo: roll axe --at 'Bog Hag' --as Bo | 8,5"])
    assert (hp(hag, "Bog Hag"), offers(hag, by=player(hag, "Bo"))) == (52, [])
    play(hag, [("Bo: parry 'Bog Hag' Shield", "."), "parry 'Bog Hag' Shield"])
    assert hp(hag, "Bog Hag") == 60
    assert "17" not in str(hag.log(by=player(hag, "Bo"), limit=1)[0].notes)


@pytest.mark.parametrize(("kind", "after"), [("fire", [40, 45]), ("cold", [45, 50])])
def test_fire_stops_regeneration_for_one_turn(hag, kind, after):
    play(
        hag,
        [
            "retire 'Imp 1, Imp 2'",
            "turns start | 20,19,1",
            f"hurt 'Bog Hag' '20 {kind}'",
            "next",
            "next",
        ],
    )
    first = hp(hag, "Bog Hag")
    play(hag, ["next"] * 3)
    assert [first, hp(hag, "Bog Hag")] == after


def test_a_monsters_reaction_takes_no_number_from_the_players_follow_ups(fight):
    play(fight, ["set 'Imp 1' --counters 'Slot1 1/1'", f"{WARD} --as 'Imp 1'"])
    play(fight, ["roll axe --as Bo --at 'Imp 1' | 15,2"])
    numbers = [int(one.id.partition(".")[2]) for one in fight.waiting() if one.kind == "parry"]
    seen = [one.id.partition(".")[2] for one in fight.second_chances(by=player(fight, "Bo"))]
    assert (numbers, seen) == ([10_001], ["1"])


def test_a_monsters_secret_recharge_does_not_change_how_a_players_dice_are_marked():
    campaign = Campaign.create(None, "Moor", [], game="osr")
    play(campaign, ["add Bo --counters 'HP 9'", "add Hound --monster --counters 'HP 9'"])
    play(campaign, ["set Hound --counters 'Breath 0/1 recharge 6'", "turns start | 1,6,1", "next"])
    ended = campaign.perform(request_in(campaign, "Bo: next | 1,6"))
    assert (len(list(campaign.contents()[1])[-1].rolls), ended.source) == (3, "entered")
