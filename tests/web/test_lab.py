"""The lab, and scripts in the dice box, in a browser."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode

import httpx
from playwright.sync_api import expect

from boxcars.web.access import address
from boxcars.web.app import create_app
from boxcars.web.state import ServerState
from tests.web.browsing import latest, real_dice, tap
from tests.web.test_access import faults

AGAIN = 'let x = 1d6\nchoose move from "keep", "again"\nif move = "keep" then x else 1d6'


def editor(page):
    expect(page.locator(".cm-editor")).to_be_visible()
    return page.get_by_label("Rolls to compare")


def test_the_odds_follow_the_typing_and_the_address_holds_it_all(room, table):
    gm = room.gm(table)
    tap(gm, "Odds", "link")
    report = gm.locator(".report")
    editor(gm).fill("3d6\n4d6kh3")
    expect(gm.locator(".legend li")).to_have_text(["3d6 mean 10.50", "4d6kh3 mean 12.24"])
    editor(gm).fill("ask n = 2 from 1..10\nlet p = n d6\nhighest(q)")
    expect(gm.locator(".cm-lintRange-error")).to_have_text("q")
    expect(gm.get_by_role("alert")).to_contain_text("Line 3")
    editor(gm).fill("ask n = 2 from 1..10\nlet p = n d6\ntotal(p)")
    tap(gm, "N: one more")
    expect(report).to_contain_text("mean 10.50")
    expect(gm.locator(".cm-lintRange-error")).to_have_count(0)
    tap(gm, "Sweep N", "checkbox")
    expect(report).to_contain_text("Mean, by n")
    stranger = room.open(gm.url)
    expect(editor(stranger)).to_contain_text("total(p)")
    expect(stranger.get_by_role("spinbutton", name="N")).to_have_value("3")
    expect(stranger.locator(".plot polyline")).to_have_count(1 + 2 * 10)
    assert faults(stranger) == []
    tap(stranger, "Copy the address")
    expect(stranger.locator("#toast")).to_contain_text("Copied.")


def test_several_results_are_seen_as_curves_and_transposed(room, table):
    page = room.open(f"{table.address}/lab")
    editor(page).fill("def best(n) = highest(n d4)\nbest(1) vs best(2) # Two")
    expect(page.locator(".legend li")).to_have_text(["best(1) mean 2.50", "Two mean 3.12"])
    tap(page, "At most", "radio")
    expect(page.locator(".plot figcaption")).to_have_text(["Chance of at most"])
    tap(page, "Transpose", "checkbox")
    expect(page.locator(".legend li")).to_have_text(["1", "2", "3", "4"])
    shared = room.open(page.url)
    expect(shared.get_by_role("radio", name="At most")).to_be_checked()
    expect(shared.locator(".plot g")).to_have_count(4)
    assert faults(shared) == []


def test_an_example_is_tried_and_its_trial_roll_stops_at_each_choice(room, table, books):
    page, before = room.open(f"{table.address}/lab"), books.info()["latest"]
    editor(page)
    page.get_by_role("link", name="Hold and reroll").click()
    expect(page.locator(".report")).to_contain_text("Three of a kind")
    tap(page, "Roll")
    trial = page.locator("[data-slot=trial]")
    trial.get_by_role("button", name="Best").click()
    expect(trial.get_by_role("button")).to_have_count(0)
    expect(trial).to_contain_text("hand")
    assert books.info()["latest"] == before


def test_the_editor_is_loaded_by_the_lab_alone(table):
    gm = table.client()
    assert "codemirror" in gm.get("/lab").text
    assert "codemirror" not in gm.get("/scripts/tutorial").text
    assert "Open this in the lab" in gm.get("/scripts/tutorial").text


def test_the_dice_box_has_a_control_for_each_input(room, table, books):
    text = "ask knack from skills\nask edge = no\nask more = 0\n1d6 + knack + edge + more"
    books.do("save", name="Try", text=text, character="Ava")
    ava = room.player(table, "Ava")
    tap(ava, "Dice", "tab")
    tap(ava, "Try…")
    ava.get_by_role("combobox", name="Knack").select_option("Parry")
    tap(ava, "Edge", "checkbox")
    tap(ava, "More: one more")
    real_dice(ava, 2)
    expect(latest(ava)).to_contain_text("Knack 3 (Parry), edge, more 1")
    expect(latest(ava)).to_contain_text("Total 7")
    ava.get_by_role("button", name="Again:").click()
    expect(ava.locator("#feed .entry", has_text="edge, more 1")).to_have_count(2)


def test_a_choice_and_symbols_are_tapped(room, table):
    ava = room.player(table, "Ava")
    tap(ava, "Dice", "tab")
    ava.get_by_label("Dice text").fill('count(2d{"", "big hit", "big hit+surge"}, "big hit")')
    real_dice(ava, "big hit+surge", "blank")
    expect(latest(ava)).to_contain_text("Total 1")
    ava.get_by_label("Dice text").fill(AGAIN)
    real_dice(ava, 5)
    expect(ava.locator("#waiting")).to_contain_text("Ava: Keep or again?")
    assert faults(ava) == []
    tap(ava, "keep Best mean 5.00")
    expect(latest(ava)).to_contain_text("Total 5")


def test_a_trial_knows_the_campaigns_rules_and_only_the_visitors_sheets(table, books):
    before = books.do("rules", add="savage").entry

    def trial(client, text, **more):
        body = {"query": urlencode({"q": text}), **more}
        return client.post("/ui/lab/roll", json=body).json()["fill"]["trial"]

    ava, hard = table.player("Ava"), "savage trait Ava --needed 30"
    assert "data-trial" in trial(ava, hard, seed=1)
    assert "Failure" in trial(ava, hard, seed=1, choices=["keep"])
    assert "error" in trial(ava, "xp throw Troh")
    assert "Troh throws" in trial(table.gm(), "xp throw Troh")
    assert "Trait rolls" not in trial(table.client(), "savage trait")
    assert books.info()["latest"] == before


def test_the_address_to_copy_is_the_one_that_others_can_reach(campaign, monkeypatch):
    monkeypatch.setattr(address, "home_addresses", lambda: ["192.168.1.20"])
    state = ServerState(campaign, address.Address(8066, lan=True), lambda _: None)
    transport = httpx.ASGITransport(create_app(state))
    client = httpx.AsyncClient(transport=transport, base_url=state.address.local)
    with closing(state), ThreadPoolExecutor() as away_from_the_browsers_loop:
        page = away_from_the_browsers_loop.submit(asyncio.run, client.get("/lab")).result()
    assert 'data-copy="http://192.168.1.20:8066/lab"' in page.text


def test_a_pasted_anydice_program_is_charted_and_its_faults_are_marked(room, table):
    page = room.open(f"{table.address}/lab")
    editor(page).fill('loop N over {2..3} {\n  output Nd(2d6) named "<b>[N]"\n}')
    expect(page.locator(".report")).to_contain_text("Read as an AnyDice program.")
    expect(page.locator(".legend li")).to_have_text(["<b>2 mean 14.00", "<b>3 mean 21.00"])
    expect(page.get_by_role("button", name="Roll", exact=True)).to_be_hidden()
    expect(page.locator(".gallery a").first).to_be_hidden()
    editor(page).fill("loop N over {1..20} { output Nd6 }")
    expect(page.locator(".legend li")).to_have_count(20)
    editor(page).fill("loop N over {1..30} { output Nd2 }")
    expect(page.locator(".plot figcaption")).to_have_text(["Mean, by roll"])
    editor(page).fill("X: 1\noutput X + WHY")
    expect(page.locator(".cm-lintRange-error")).to_have_text("WHY")
    editor(page).fill("output 1\noutput 2d6 drop lowest")
    expect(page.locator(".cm-lintRange-error")).to_have_text("drop")
