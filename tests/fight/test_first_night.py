"""What a newcomer types and reads: short commands, and cards that say each thing once."""

import pytest

from boxcars import Campaign
from boxcars.campaign.screens.defaults import screen_of
from tests.table import boxcars


def test_with_no_one_named_the_gm_means_the_party(night):
    assert "Troh and Ava rest" in boxcars("rest").out
    assert "Troh and Ava take a short rest" in boxcars("rest short").out
    assert "asks Troh and Ava to roll" in boxcars('ask "1d20 >= 13"').out
    assert "Ava rests" in boxcars("rest Ava").out
    assert "Did you mean Ava" in boxcars("ask Avva 1d20").err
    assert all("ROLL is missing" in boxcars(f"ask {who}").err for who in ("Ava", "party"))


def test_initiatives_are_shown_only_if_there_are_some(night):
    night.do("turns.start", roll="0")
    assert "Initiative" not in boxcars("turns show").out
    night.do("turns.move", character="Ava", initiative=12)
    assert "Initiative" in boxcars("turns show").out


def test_a_wound_is_said_once_and_the_dice_that_place_it_are_named(night):
    night.do("add", name="Pirate", upp="777777")
    boxcars("xp attack Troh Pirate --damage 3D --dice 5,5,3,3,3,1,4")
    (card,) = night.log(limit=1)
    assert [die.name for die in card.dice] == [""] * 5 + ["where", ""]
    assert " ".join([*card.notes, *map(str, card.shown_changes)]).count("STR") == 1


def test_a_counter_and_its_maximum_are_one_change():
    with Campaign.create(None, "Barrow", game="5e") as campaign:
        campaign.do("add", name="Odo", abilities="CON 14", **{"class": "cleric 3"})
        said = [*map(str, campaign.do("level", character="Odo").shown_changes)]
        assert "Odo: HP 24 → 31" in said and "maximum" not in "".join(said)
        campaign.do("hurt", characters="Odo", amount="10")
        said = [*map(str, campaign.do("level", character="Odo").shown_changes)]
        assert "Odo: HP 21/31 → 28/38" in said and "maximum" not in "".join(said)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("yearzero", "Year Zero"),
        ("deathsaves", "Death saves"),
        ("usage", "Usage dice"),
        ("blades", "Blades"),
    ],
)
def test_a_tab_is_named_in_its_rule_s_own_words(campaign, name, label):
    campaign.do("rules", add=name)
    assert screen_of(campaign.rulebook.rule(name)).tab.label == label
