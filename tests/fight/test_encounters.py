"""Encounters are prepared and forecast offstage, and brought on as one entry."""

import pytest

from boxcars import Campaign, Refusal
from boxcars.campaign import Request
from boxcars.campaign.suggestions import Suggestions
from tests.table import boxcars, player


def prepare(campaign):
    campaign.do("add", name="Bram", counters="HP 30, AC 15")
    for name in ("Wolf", "Ogre", "Bear, Black"):
        campaign.do("add", name=name, monster=True, offstage=True, counters="HP 2d6, AC 12")
    for name in ("Bram", "Wolf", "Ogre"):
        campaign.do("save", name="hit", text="1d20+4 >= @target.AC", damage="1d6", character=name)
    campaign.do("encounter", name="Ambush", monsters="2 Wolf, Ogre")


@pytest.fixture
def camp():
    with Campaign.create(None, "Camp") as made:
        prepare(made)
        yield made


def on_stage(campaign):
    return [one.name for one in campaign.sheets() if one.monster]


def forecast(campaign, **arguments):
    return campaign.ask(Request("forecast", arguments)).data


@pytest.mark.parametrize(
    ("typed", "holds"),
    [
        *((one, "3 × Wolf, 1 × Ogre") for one in ("3 wolves", "Wolf x3", "3x wolf", "Wolf 3")),
        *((one, "3 × Wolf, 1 × Ogre") for one in ("Wolf=3", "3 × Wolf", "Wolf +1", "Wolf (3)")),
        ("Wolf, Wolf; wolf", "3 × Wolf, 1 × Ogre"),
        *((one, "1 × Ogre") for one in ("0 Wolf", "Wolf none", "Wolf -5")),
        ("2 Bear, Black, Ogre 2", "2 × Wolf, 2 × Ogre, 2 × Bear, Black"),
    ],
)
def test_counts_are_read_as_people_write_them(camp, typed, holds):
    camp.do("encounter", name="ambush", monsters=typed)
    assert [str(one) for one in camp.encounters()] == [holds]


def test_it_is_forecast_with_no_one_on_stage_and_nothing_changed(camp):
    before = camp.contents()[0]
    camp.do("encounter", name="Pack", monsters="2 Wolf")
    found = forecast(camp, against="Pack")
    assert [one["name"] for one in found["monsters"]] == ["Wolf 1", "Wolf 2"]
    assert found["win"] == forecast(camp, against="Wolf", count=2)["win"]
    assert found["assumptions"].count("Each Wolf has HP 7, the mean of 2d6.") == 1
    camp.do("undo")
    assert camp.contents()[0] == before


def test_it_comes_on_as_one_entry_and_goes_with_one_undo(camp):
    camp.do("turns.start")
    before = camp.contents()[0]
    camp.do("enter", characters="Ambush", dice=[1, 2, 3, 4, 5, 6, 9, 8, 7])
    assert [camp.sheet(one)["counters"]["HP"]["value"] for one in on_stage(camp)] == [3, 7, 11]
    assert {one.name for one in camp.turns().order} == {"Bram", "Wolf 1", "Wolf 2", "Ogre 1"}
    camp.do("undo")
    assert camp.contents()[0] == before


def test_on_stage_it_is_a_group_and_it_can_be_used_again(camp):
    camp.do("enter", characters="Ambush")
    camp.do("hurt", characters="Ambush", amount="20")
    camp.do("retire", fallen=True)
    assert [one.name for one in camp.bestiary().found] == ["Bear, Black", "Ogre", "Wolf"]
    camp.do("enter", characters="Ambush")
    assert on_stage(camp) == ["Wolf 3", "Wolf 4", "Ogre 2"]


def test_it_follows_a_monster_that_is_renamed_or_retired(camp):
    camp.do("rename", character="Wolf", name="Warg")
    camp.do("retire", character="Ogre")
    camp.do("encounter", name="Ambush", rename="Night raid")
    camp.do("add", name="Imp", monster=True, offstage=True)
    added = camp.info()["latest"]
    camp.do("encounter", name="Night raid", monsters="Imp")
    camp.do("undo", entry=added)
    camp.do("enter", characters="night raid")
    assert on_stage(camp) == ["Warg 1", "Warg 2", "Ogre 1"]


def test_players_learn_nothing_of_it_until_it_comes_on(camp):
    bram = player(camp, "Bram")
    camp.do("settings", changes="monster_numbers=shown")
    assert "Ambush" not in repr(camp.log(by=bram))
    action = camp.rulebook.action("forecast")
    assert Suggestions(camp, bram, action).of(action.own_params[0], {}, "Am") == []
    assert Suggestions(camp, action=action).of(action.own_params[0], {}, "Am") == ["Ambush"]
    with pytest.raises(Refusal, match="No character is called 'Ambush'"):
        camp.ask(Request("forecast", {"against": "Ambush"}, bram))
    camp.do("enter", characters="Ambush")
    assert camp.log(by=bram)[-1].title == "Wolf 1, Wolf 2 and Ogre 1 enter"


@pytest.mark.parametrize(
    ("action", "arguments", "words"),
    [
        ("encounter", {"name": "Ambush", "monsters": "Ogre 2, Wofl"}, "Did you mean Wolf"),
        ("encounter", {"name": "Ambush", "monsters": "Bram"}, "Bram is no monster"),
        ("encounter", {"name": "Ambush", "monsters": "100 Wolf"}, "at most 100 monsters"),
        ("encounter", {"name": "Ambush"}, "already prepared, with 2 × Wolf"),
        ("encounter", {"name": "Ambsh", "remove": True}, "Did you mean Ambush"),
        ("encounter", {"name": "Ogre"}, "already stands for others"),
        ("encounter", {"name": "party"}, "already stands for others"),
        ("enter", {"characters": "Ambush", "count": 2}, "has its own counts"),
    ],
)
def test_a_slip_is_refused_and_changes_nothing(camp, action, arguments, words):
    before = camp.contents()[0]
    with pytest.raises(Refusal, match=words):
        camp.do(action, **arguments)
    assert camp.contents()[0] == before


def test_it_survives_an_export(night, tmp_path, monkeypatch):
    prepare(night)
    assert boxcars("export campaign", tmp_path / "night.json").status == 0
    monkeypatch.delenv("BOXCARS_CAMPAIGN")
    assert boxcars("restore", tmp_path / "night.json").status == 0
    assert "2 × Wolf, 1 × Ogre" in boxcars("encounters").out
