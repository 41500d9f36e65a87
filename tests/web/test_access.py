"""The table can be used by keyboard and by screen reader, and fits a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.browsing import latest, tap
from tests.web.serving import named

TOO_WIDE = """() => [...document.querySelectorAll("main *")]
    .filter(one => !one.closest(".scroll, .cast, .prose table, pre, svg"))
    .filter(one => one.getBoundingClientRect().right > document.documentElement.clientWidth + 1)
    .map(one => one.outerHTML.slice(0, 80))"""

# iOS zooms in on such a field when it is tapped.
TOO_SMALL = """() => [...document.querySelectorAll("input, select, textarea")]
    .filter(one => !["hidden", "checkbox", "radio", "file"].includes(one.type))
    .filter(one => parseFloat(getComputedStyle(one).fontSize) < 16)
    .map(one => one.outerHTML.slice(0, 80))"""


def faults(page):
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    serious = [
        one for one in found.response["violations"] if one["impact"] in ("serious", "critical")
    ]
    named_faults = [(one["id"], node["html"][:120]) for one in serious for node in one["nodes"]]
    return named_faults + page.evaluate(TOO_WIDE) + page.evaluate(TOO_SMALL)


@pytest.fixture
def eventful(books):
    books.do("set", character="Ava", condition="3", notes="A spy")
    books.do("roll", text="4d6kh3+1d20", seed=1)
    books.do("undo")
    books.do("xceptional.attack", character="Ava", monster="Troll", dice="4,5")
    books.do("vsd6.roll", character="Troh", pool=2, dice="6,6")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_play(room, table, eventful, scheme):
    ava, gm = room.player(table, "Ava"), room.gm(table)
    for page in (ava, gm):
        page.emulate_media(color_scheme=scheme)
    for tab in ("Xceptional", "Traveller", "Locus", "Dice", "VSd6")[
        0 if scheme == "light" else 4 :
    ]:
        tap(ava, tab, "tab")
        assert faults(ava) == []
    tap(ava, "Wounded −1", "checkbox")
    tap(ava, "Easy +1", "checkbox")
    ava.get_by_role("tabpanel").locator(".advice summary").first.click()
    ava.get_by_role("tabpanel").get_by_text("The exact odds").click()
    assert faults(ava) == []
    tap(ava, "Real dice")
    expect(ava.locator("[data-face]")).to_have_count(6)
    assert faults(ava) == []
    expect(gm.locator(".forecast summary")).to_be_visible()
    assert faults(gm) == []
    tap(gm, "Edit Ava", "link")
    expect(gm.get_by_role("dialog")).to_be_visible()
    assert faults(gm) == []


def test_axe_finds_no_serious_fault_on_any_other_page(room, table, eventful):
    page = room.open(table.gm_link)
    paths = "characters log more invite settings files campaigns rules/xceptional form/vsd6.roll"
    for path in ["", *paths.split(), "lab?q=3d6%0A1d20", "nowhere"]:
        page.goto(f"{named(table.address)}/{path}")
        assert (path, faults(page)) == (path, [])


def test_a_roll_can_be_made_by_keyboard_alone(room, table):
    ava = room.player(table, "Ava")
    ava.get_by_role("tab", name="Xceptional").focus()
    ava.keyboard.press("Home")
    ava.keyboard.press("ArrowRight")
    expect(ava.get_by_role("tab", name="VSd6")).to_be_focused()
    skilled = ava.get_by_role("checkbox", name="Skilled")
    for _ in range(40):
        ava.keyboard.press("Shift+Tab")
        if skilled.evaluate("one => one === document.activeElement"):
            break
    ava.keyboard.press("Space")
    ava.keyboard.press("Enter")
    expect(latest(ava)).to_contain_text("2 dice: 1 base, +1 skill")
    expect(ava.get_by_role("log").get_by_role("img", name="d6:")).to_have_count(2)
