"""Nothing is aimed at unless it was chosen or is the only foe, and controls give what they show."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import real_dice, tap
from tests.web.test_access import faults


@pytest.fixture
def thugs(books):
    books.do("add", name="Thug", count=2, monster=True, upp="777777")
    books.do("add", name="Mate", upp="777777")


def attack(page):
    panel = page.get_by_role("tabpanel")
    tap(panel, "Attack", "radio")
    panel.get_by_role("textbox", name="Damage").fill("3D")
    return panel


def test_an_attack_waits_for_a_target_and_keeps_it_when_it_falls(room, table, books, thugs):
    troh, before = room.player(table, "Troh"), books.info()["latest"]
    panel = attack(troh)
    expect(panel.locator("[data-aim] :checked")).to_have_count(0)
    for button in ("Roll", "Real dice"):
        tap(panel, button)
        expect(panel.get_by_role("alert")).to_have_text("Choose a target first.")
    assert books.info()["latest"] == before
    tap(panel, "Thug 1", "radio")
    books.do("hurt", characters="Thug 1", amount="30")
    troh.reload()
    attack(troh)
    expect(panel).to_contain_text("Thug 1 is no longer a target")
    expect(panel.locator("[data-aim] :checked")).to_have_count(0)


def test_the_only_foe_is_aimed_at_and_a_form_picks_no_one(room, table, books, thugs):
    books.do("retire", character="Thug 1")
    troh = room.player(table, "Troh")
    expect(attack(troh).get_by_role("button", name="Roll vs Thug 2")).to_be_visible()
    troh.goto(troh.url.partition("/sheet")[0] + "/form/xp.attack")
    expect(troh.locator("select[name=victim]")).to_have_value("")


def test_a_tick_stays_with_its_fighter_when_the_row_above_goes(room, table, books):
    books.do("add", name="Rat", count=3, monster=True, counters="HP 2")
    gm = room.gm(table)
    tap(gm, "Tick Rat 2", "checkbox")
    books.do("retire", character="Rat 1")
    expect(gm.get_by_role("checkbox", name="Tick Rat 1")).to_have_count(0)
    expect(gm.locator(".pick :checked")).to_have_accessible_name("Tick Rat 2")


def test_a_target_number_and_a_difficulty_give_way_to_each_other(room, table):
    panel = room.player(table, "Troh").get_by_role("tabpanel")
    tap(panel, "Target: one more")
    expect(panel.locator(".roll-bar")).to_contain_text("needs 9+")
    panel.get_by_text("Difficulty, hidden roll").click()
    panel.get_by_label("UGM difficulty").select_option("difficult")
    expect(panel.locator(".roll-bar")).to_contain_text("-2 difficult")
    tap(panel, "Target: one less")
    expect(panel.get_by_label("UGM difficulty")).to_have_value("")
    expect(panel.locator(".roll-bar")).to_contain_text("needs 7+")


def test_library_tabs_keep_their_dice_and_fit_a_phone(room, table, books):
    books.do("rules", add="savage, yearzero")
    ava = room.player(table, "Ava")
    panel, strip = ava.get_by_role("tabpanel"), ava.locator("#waiting")
    tap(ava, "Year Zero", "tab")
    tap(panel, "Gear dice: one more")
    real_dice(ava, 2, 2, 2, 2, 2)
    expect(strip).to_contain_text("Push")
    expect(panel.get_by_role("spinbutton", name="Gear")).to_have_value("1")

    tap(ava, "Savage", "tab")
    for button, sides in (("more", "8"), ("less", "6"), ("less", "4"), ("less", "4")):
        tap(panel, f"Trait die: one {button}")
        expect(panel.get_by_role("spinbutton", name="Trait die")).to_have_value(sides)
    books.do("savage.trait", character="Ava", dice="2,2")
    expect(strip).to_contain_text("Roll again")
    assert strip.evaluate("strip => strip.scrollWidth <= strip.clientWidth")
    assert faults(ava) == []
    assert '<option value="7"' not in table.gm().get("/form/savage.trait").text


@pytest.mark.parametrize("name", ["dice", "moves"])
def test_a_rule_may_share_a_name_with_a_part_of_the_page(room, table, books, name):
    roll = "ask matches = 1\nask elements = no\n1d6 + matches + elements"
    books.do("rules", text=f'name = "{name}"\ntitle = "Own"\n[action.go]\nroll = """{roll}"""')
    books.do("set", character="Ava", counters="HP 5")
    ava = room.player(table, "Ava")
    panel = ava.get_by_role("tabpanel")
    for tab, words in (
        ("Sheet", "Gear"),
        ("Dice", "Dice text"),
        ({"dice": "Dice rule", "moves": "Moves"}[name], "Matches"),
    ):
        tap(ava, tab, "tab")
        expect(panel).to_contain_text(words)
    tap(panel, "Elements", "checkbox")
    real_dice(ava, 3)
    assert books.log()[-1].verdict == "Total 5"
