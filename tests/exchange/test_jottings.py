"""Characters who are written in a line or two."""

import pytest

from boxcars import Campaign, Refusal
from tests.exchange.files import load
from tests.rules.scenes import play

SPACEPORT = """Dock Thug 797A54 Age 26 2 terms Cr2,000
Brawling-1, Auto Pistol-2, Vacc Suit-0, wears cloth

3 2 Pouncers 50kg 14/6 jack 8 teeth A5 F7 S2
"""


def moves(campaign, name):
    return {one.name: one.damage for one in campaign.saved_rolls(campaign.sheet(name)["id"])}


@pytest.mark.parametrize(
    "text", [SPACEPORT, SPACEPORT.replace("\n", "\r\n").replace("-", "–").replace(" ", "\t")]
)
def test_travellers_and_animals_come_ready_to_fight(text):
    campaign = Campaign.create(None, "Spinward", ["xp"], game="traveller")
    load(campaign, text, monsters=True)
    thug = campaign.sheet("Dock Thug")
    assert [*thug["abilities"].values()] == [7, 9, 7, 10, 5, 4] and thug["gear"] == {"Cr": 2000}
    assert thug["skills"] == {"Brawling": 1, "Auto Pistol": 2, "Vacc Suit": 0}
    assert "wears cloth" in thug["stat_block"]
    assert moves(campaign, "Dock Thug") == {"Hands": "1D", "Auto Pistol": "3D"}
    counters = campaign.sheet("Pouncer")["counters"]
    assert {name: one["value"] for name, one in counters.items()} == {"Hits": 14, "Hits to Kill": 6}
    assert moves(campaign, "Pouncer") == {"Teeth": "8"}
    hit = campaign.do("roll", text="hands", character="Dock Thug", at="Pouncer")
    assert hit.title == "Dock Thug attacks Pouncer with Hands"


def test_a_monster_that_is_typed_in_has_the_weapons_of_its_skills():
    campaign = Campaign.create(None, "Spinward", ["xp"], game="traveller")
    play(campaign, ["add Goon --monster --skills 'Dagger-2, Pilot-1'", "add Cy --skills Dagger-2"])
    assert (moves(campaign, "Goon"), moves(campaign, "Cy")) == ({"Dagger": "2D"}, {})


@pytest.mark.parametrize(
    "text",
    [
        "- **Troll:** Strike 3, Parry 2; Weapon: 2, HIGH 5, LOW 2.",
        "name,strike,parry,weapon,high,low\nTroll,3,2,2,5,2",
    ],
)
def test_the_games_own_skills_and_pools_are_known_by_name(text):
    campaign = Campaign.create(None, "Rift", ["xceptional"], game="xceptional")
    load(campaign, text, monsters=True)
    troll = campaign.sheet("Troll")
    assert troll["skills"] == {"Strike": 3, "Parry": 2}
    assert (troll["xceptional"]["pools"], troll["xceptional"]["weapon"]) == (
        {"HIGH": 5, "LOW": 2},
        2,
    )


def test_one_line_that_is_also_a_stat_block_loses_none_of_the_others():
    campaign = Campaign.create(None, "Spinward", ["xp"], game="traveller")
    load(campaign, f"At the port:\n{SPACEPORT}Drone: HP 7, Armour 2", monsters=True)
    names = [one["name"] for one in campaign.party()]
    assert names == ["Dock Thug", "Pouncer", "Drone"]


def test_a_line_that_is_no_character_stops_the_import():
    campaign = Campaign.create(None, "Rift", ["xceptional"], game="xceptional")
    with pytest.raises(Refusal, match="Line 2, 'Imp: small and quick'"):
        load(campaign, "Troll: HIGH 5, LOW 2\nImp: small and quick")
    assert campaign.party() == []
