"""Asks, countdowns, notes and the first screen, in a browser."""

import re

from playwright.sync_api import expect

from tests.web.browsing import LAPTOP, tap
from tests.web.serving import Served


def test_a_blind_ask_finds_a_phone_that_was_asleep_and_fills_the_tally(room, table, books):
    gm = room.open(table.gm_link, LAPTOP)
    tap(gm, "Ask for a roll", "link")
    gm.get_by_label("Roll", exact=True).fill("1d20 >= 777")
    gm.get_by_label("Label").fill("<Listen>")
    gm.get_by_label("Blind").check()
    tap(gm, "Ask")
    tally = gm.locator(".tally")
    expect(tally).to_contain_text("0 of 2 rolled")

    ava = room.player(table, "Ava")
    expect(ava.locator("#waiting")).to_contain_text("Ava is asked to roll: <Listen>")
    assert not re.search(r"\b777\b", ava.content())
    ava.locator("#waiting").get_by_role("button", name="Roll", exact=True).click()
    expect(tally).to_contain_text("1 of 2 rolled, 0 succeeded")
    expect(ava.locator("#waiting")).not_to_contain_text("Listen")
    assert "Failure" not in ava.locator("body").inner_text()

    tap(gm, "Roll for Troh")
    expect(tally).to_contain_text("2 of 2 rolled")
    tap(gm, "Close <Listen>")
    expect(tally).to_have_count(0)


def test_a_countdown_is_hidden_shown_undone_and_redone(room, table, books):
    gm, ava = room.open(table.gm_link, LAPTOP), room.player(table, "Ava")
    tap(gm, "Countdown", "link")
    gm.get_by_label("Name", exact=True).fill("Alarm")
    gm.locator("#dialog").get_by_label("Only me").check()
    gm.locator("#dialog").get_by_role("button", name="Countdown").click()
    tap(gm, "+1 on Alarm")
    expect(gm.locator(".countdowns")).to_contain_text("1 of 6, hidden")
    assert table.player().get("/api/countdowns").json() == {"countdowns": []}
    tap(gm, "Show Alarm")
    expect(ava.locator(".countdowns")).to_contain_text("1 of 6")
    tap(gm, "Undo the latest entry")
    expect(ava.locator(".countdowns")).to_have_count(0)
    tap(gm, "Redo what was undone")
    expect(ava.locator(".countdowns")).to_contain_text("1 of 6")
    expect(gm.locator('#feed [data-entry="7"]')).not_to_have_class("undone")


def test_a_player_gets_only_the_tabs_that_their_sheet_uses(table, books):
    books.do("add", name="Bram", counters="HP 9", locus=1)
    page = table.player("Bram").get("/", follow_redirects=True).text
    assert re.findall(r'id="tab-([\w-]+)"', page) == ["sheet", "rule-vsd6", "rule-locus", "dice"]


def test_the_first_screen_starts_with_just_what_the_group_plays(room, tmp_path):
    with Served(tmp_path) as table:
        gm = room.open(table.gm_link, LAPTOP)
        gm.get_by_label("Its name").fill("The Caves")
        gm.get_by_label("An old-school game").check()
        gm.get_by_label("Locus Points").check()
        tap(gm, "Begin")
        expect(gm.locator("#top")).to_contain_text("The Caves")
        table.read_links()
        assert table.gm().get("/api/campaign").json()["rules"] == ["locus"]
        assert table.gm().get("/api/campaign").json()["game"] == "osr"
        assert table.gm().get("/api/settings").json()["initiative"] == "1d6"
