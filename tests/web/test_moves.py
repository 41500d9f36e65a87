"""Checks, moves, waiting throws and gear on the pages, in a campaign of 5e."""

import re

import pytest

from boxcars.campaign import Request
from tests.games.barrow import PREPARATION
from tests.rules.scenes import play


@pytest.fixture
def barrow(books):
    play(books, [f"retire {name}" for name in ("Troh", "Ava", "Troll")])
    books.do("rules", game="5e", drop="xp, xceptional, vsd6")
    play(books, PREPARATION)
    return books


def ticked(client, books, name, move):
    query = {"character": books.sheet(name)["id"], "name": move}
    return re.findall(r'data-name="([^"]+)"[^>]* checked', client.get("/move", params=query).text)


def test_a_move_starts_out_aimed_only_at_the_one_who_could_be_meant(table, barrow):
    odo = table.player("Odo")
    assert [ticked(odo, barrow, "Odo", move) for move in ("mace", "cure")] == [[], []]
    play(barrow, ["hurt 'Imp 1' 20", "retire Bo"])
    aims = {move: ticked(odo, barrow, "Odo", move) for move in ("frost", "cure", "bless")}
    assert aims == {"frost": ["Imp 2"], "cure": ["Odo"], "bless": []}
    theirs = {"character": barrow.sheet("Imp 2")["id"], "name": "sting"}
    assert odo.get("/move", params=theirs).status_code == 403


def test_an_old_school_sheet_offers_the_checks_that_it_has_numbers_for(table, books):
    books.do("rules", game="osr")
    books.do("add", name="Al", abilities="STR 16", counters="HP 6, THAC0 19, Death 12")
    page = table.player("Al").get("/", follow_redirects=True).text
    offered = dict(re.findall(r'name="text" value="([\w ]+)" aria-label="\1 (.*?)"', page))
    assert [offered[name] for name in ("Death", "STR")] == ["12+", "≤16"]
    assert not {"Poison", "Wands", "Morale"} & offered.keys()
    assert "<b>melee</b> <span>+2 to hit" in page and "<small>DC" not in page
    assert 'data-do="change"' not in page, "Neither THAC0 nor a saving throw has a stepper."


def test_a_program_lists_weighs_and_makes_a_move(table, barrow):
    odo = table.player("Odo")
    saved = {one["name"]: one for one in odo.get("/api/saved").json()["saved"]}
    assert saved["cure"]["move"] == {"heal": "1d8+@WIS.mod", "cost": "Slot1"}
    cure = {"arguments": {"text": "cure", "character": "Odo", "at": ["Odo", "Bo"]}}
    weighed = table.gm().post("/api/ask/roll", json=cure).json()["targets"]
    described = odo.get("/openapi.json").json()["components"]["schemas"]
    assert weighed[0].keys() == described["TargetOdds"]["properties"].keys()
    assert odo.post("/api/do/roll", json=cure | {"dice": [1]}).json()["result"]["healing"] == 4


def test_training_and_resistances_are_edited_as_they_are_shown(table, barrow):
    gm, was = table.gm(), "WIS save, Medicine, Insight x2"
    assert f'value="{was}"' in gm.get("/form/set?character=Odo").text
    assert 'value="fire, poisoned"' in gm.get("/form/set?character=Imp 1").text
    edit = {
        "arguments": {"character": "Odo", "trained": "Insight, Arcana"},
        "was": {"trained": was},
    }
    gm.post("/ui/do", json={"action": "set", **edit}).raise_for_status()
    assert barrow.sheet("Odo")["trained"] == {"Insight": 1, "Arcana": 1}


def test_cards_show_state_and_tags_and_hidden_ones_only_to_the_gm(table, barrow):
    hexed = {"characters": "Bo", "tag": "jinxed", "gives": "WIS -4"}
    barrow.perform(Request("tag", hexed, hidden="gm"))
    play(barrow, ["tag Bo poisoned --minutes 60", "hurt Bo 20", "roll 'death save' --as Bo | 4"])
    own = table.player("Bo").get("/", follow_redirects=True).text
    for words in (
        "Dying",
        "Failures 1",
        "attacks at disadvantage, checks at disadvantage; 1 hour",
        "Hold on",
        "WIS +0",
    ):
        assert words in own
    assert 'value="death save"' in own and "jinxed" not in own
    assert "jinxed (hidden)" in table.gm().get("/").text
    assert "jinxed (hidden)</b>: WIS -4" in table.gm().get("/block?character=Bo").text


def test_the_pad_says_whose_die_is_next(table, barrow):
    def asked(dice):
        arguments = {"character": "Imp 1", "text": "sting", "at": "Bo, Odo"}
        body = {"action": "roll", "arguments": arguments, "dice": dice}
        return table.gm().post("/ui/pad", json=body).json()["fill"]["pad"]

    assert "sting at Bo: to hit" in asked("")
    assert "sting at Bo: damage" in asked("19")
    assert "sting at Odo: to hit" in asked("19, 4")


def test_a_weapon_that_a_rule_rolls_is_offered_only_what_it_takes(table, books):
    books.do("rules", game="traveller")
    books.do("save", character="Troh", name="rifle", skill="Gun Combat", damage="3d6")
    query = {"character": books.sheet("Troh")["id"], "name": "rifle"}
    form = table.player("Troh").get("/move", params=query).text
    assert (
        '<button name="at"' in form and 'name="locus"' in form and 'checkbox" name="at"' not in form
    )
    assert not re.search("Extra damage|on damage|Advantage", form)
