"""A fight in a browser, from the GM's screen and a small phone."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import PHONE, tap
from tests.web.test_access import faults

ATTACKS = ("sword", "longbow", "shield bash", "fire bolt")


@pytest.fixture
def ambush(books):
    """The order is Raider 1, Kay, Raider 2."""
    books.do("add", name="Kay", abilities="STR 16", counters="HP 30, AC 1, Arrows 20", locus=2)
    books.do("add", name="Raider", count=2, monster=True, counters="HP 20, AC 13", group="Band")
    for name in ATTACKS:
        books.do("save", name=name, text="1d20+5 >= @target.AC", damage="1d8+3", character="Kay")
    books.do("save", name="axe", text="1d6 >= @target.AC", damage="4", character="raiders")
    books.do("turns.start", characters="Kay, raiders", dice="12,18,5")


def test_two_screens_that_end_one_turn_end_only_that(table, books, ambush):
    gm = table.gm()
    assert f'name="character" value="{books.sheet("Raider 1")["id"]}"><button' in gm.get("/").text
    body = {"action": "next", "arguments": {"character": "Raider 1"}}
    assert [gm.post("/ui/do", json=body).status_code for _ in range(2)] == [200, 400]
    assert books.turns().current == "Kay"


def test_a_monster_is_found_and_brought_on_in_two_taps(room, table, books):
    books.do("add", name="Cave Wyrmling", monster=True, offstage=True, counters="HP 2d6, AC 13")
    gm = room.open(table.gm_link, PHONE)
    gm.get_by_role("searchbox").fill("wyrm")
    tap(gm, "3", "radio")
    tap(gm, "Bring on Cave Wyrmling")
    expect(gm.locator(".fighter", has_text="Cave Wyrmling 3")).to_be_attached()
    assert faults(gm) == []
    tap(gm, "Monsters", "tab")
    tap(gm, "Bestiary", "link")
    gm.get_by_role("link", name="Cave Wyrmling").click()
    expect(gm.locator("#dialog .block")).to_contain_text("AC13")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("HP 30/30, AC 16, Arrows 20", {"HP": (23, 30), "AC": (16, None), "Arrows": (19, None)}),
        ("HP 30/36, AC 1, Ki 2/2", {"HP": (23, 36), "AC": (1, None), "Ki": (2, 2)}),
        ("hp 5", {"HP": (5, 30)}),
        ("", {}),
    ],
)
def test_an_edit_keeps_the_counters_that_play_changed(table, books, ambush, typed, expected):
    kay, was = table.player("Kay"), "HP 30/30, AC 1, Arrows 20"
    assert f'value="{was}"' in kay.get("/form/set?character=Kay").text
    books.do("hurt", characters="Kay", amount="7")
    books.do("change", character="Kay", number="Arrows", amount="-1")
    edit = {"arguments": {"character": "Kay", "counters": typed}, "was": {"counters": was}}
    kay.post("/ui/do", json={"action": "set", **edit}).raise_for_status()
    counters = books.sheet_view("Kay").counters
    assert {name: (one.value, one.max) for name, one in counters.items()} == expected


def test_a_player_is_offered_only_what_is_theirs_to_change(table, books, ambush):
    kay = table.player("Kay")
    form = kay.get("/form/set?character=Kay").text
    fields = ("counters", "skills", "abilities", "own_notes", "notes", "locus", "offstage")
    assert [name for name in fields if f'name="{name}"' in form] == list(fields[:4])
    assert 'data-do="change"' in kay.get("/", follow_redirects=True).text
    books.do("settings", changes=["players_edit=off"])
    page = kay.get("/", follow_redirects=True).text
    assert "/move?" in page
    assert [one for one in ('"change"', '"hurt"', "/form/set", "/form/tag") if one in page] == []
    assert kay.get("/form/set?character=Kay").status_code == 403


def test_a_reroll_at_a_hidden_target_is_previewed_without_odds(table, books, ambush):
    kay = table.player("Kay")
    attack = {"text": "sword", "character": "Kay", "at": "Raider 1"}
    kay.post("/ui/do", json={"action": "roll", "arguments": attack, "dice": "2"}).raise_for_status()
    offer = {"follow_up": books.waiting()[-1].id, "choice": 0}
    assert kay.post("/ui/preview", json=offer).json()["fill"]["chance"] == ""
