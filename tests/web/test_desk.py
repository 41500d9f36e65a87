"""The GM's desk: a round with two phones, stat blocks of each kind, and encounters."""

import html
import re

import pytest
from playwright.sync_api import expect

from boxcars.campaign import exchange
from tests.rules.scenes import play
from tests.web.browsing import latest, tap
from tests.web.serving import named
from tests.web.test_access import faults
from tests.web.test_moves import barrow  # noqa: F401 (a fixture)
from tests.web.test_sheet import COUNT_TAPS, button, left, move

TYRANT = """Tyrant
Huge dragon, lawful evil
Armor Class 19 (natural armor)
Hit Points 200 (16d12 + 96)
Speed 40 ft., fly 80 ft.
STR 25 (+7) DEX 10 (+0) CON 23 (+6) INT 14 (+2) WIS 13 (+1) CHA 19 (+4)
Skills Stealth +5
Damage Immunities fire
Languages Draconic
Legendary Resistance (3/Day). It may turn a failed saving throw into a success.
Actions
Bite. Melee Weapon Attack: +12 to hit, reach 10 ft., one target. Hit: 2 (1d4) piercing damage.
Ash (Recharge 5-6). Each creature in a cone must make a DC 14 Dexterity saving throw, taking \
5 (2d4) fire damage on a failed save, or half as much damage on a successful one.
Reactions
Flinch. The tyrant adds 3 to its AC against one attack.
Legendary Actions
The tyrant can take 3 legendary actions.
Bite (Costs 2 Actions). The tyrant makes a bite attack.
Lair Actions
Cinders. Each creature must make a DC 15 Dexterity saving throw, taking 3 (1d6) fire damage on a \
failed save, or half as much damage on a successful one.
"""


@pytest.fixture
def hoard(books, barrow):  # noqa: F811
    """Four against eight. The order starts with the Tyrant, Odo, Bo and Imp 1."""
    exchange.import_party(books, TYRANT.encode(), "tyrant.txt", monsters=True)
    play(
        books,
        [
            "add Hand --count 2 --counters 'HP 9, AC 12'",
            "add Rat --monster --count 5 --counters 'HP 20, AC 10' --group Swarm",
            "turns start | 19,16,12,1,20,1,1,1,1,1,1,1",
        ],
    )
    return books


def row(page, name):
    return page.locator(".fighter", has=page.get_by_role("checkbox", name=f"Tick {name}"))


def taps_until(gm, words):
    """The result is whole in view, and nothing was scrolled to get there."""
    expect(latest(gm)).to_contain_text(words)
    expect(latest(gm)).to_be_in_viewport(ratio=1)
    return gm.evaluate("[taps, (taps = 0)][0]")


def test_a_gm_and_two_phones_play_a_round(room, table, hoard):
    odo, bo, gm = room.player(table, "Odo"), room.player(table, "Bo"), room.gm(table)
    gm.set_viewport_size({"width": 1280, "height": 720})
    gm.evaluate(COUNT_TAPS)
    block, panel = gm.locator(".block"), gm.locator("#dialog")
    expect(block.locator("header h2")).to_have_text("Tyrant")
    for one in (gm.locator(".fighter").nth(11), move(gm, "Ash"), button(gm, "End the fight")):
        expect(one).to_be_in_viewport(ratio=1)
    assert faults(gm) == []

    # One target is ticked before the move is chosen, and one after.
    tap(gm, "Tick Bo", "checkbox")
    move(gm, "Ash").click()
    expect(panel.get_by_role("listitem").filter(has_text="Bo")).to_contain_text("55%")
    tap(gm, "Tick Odo", "checkbox")
    assert faults(gm) == []
    tap(panel, "Roll vs Bo, Odo")
    assert taps_until(gm, "Tyrant uses Ash on Bo and Odo") == 4
    expect(gm.locator(".fighter", has_text="to roll")).to_have_count(2)
    expect(gm.locator(".pick :checked")).to_have_count(0)
    odo.locator("#waiting").get_by_role("button", name="Roll").first.click()
    tap(gm, "Roll all waiting throws (1)")
    expect(gm.locator(".fighter", has_text="to roll")).to_have_count(0)
    tap(gm, "Next turn")
    assert taps_until(gm, "Odo") == 2

    expect(block.locator("header h2")).to_have_text("Odo")
    move(odo, "mace").click()
    tap(odo, "Roll at Imp 2")
    assert taps_until(gm, "Odo attacks Imp 2") == 0
    tap(odo, "End turn")
    expect(row(gm, "Bo")).to_have_attribute("aria-current", "true")
    tap(gm, "Bite ×2, by Tyrant", "link")
    tap(panel, "Roll at Hand 1")
    assert taps_until(gm, "Hand 1") == 2
    assert left(hoard, "Tyrant", "Legendary") == 1
    tap(bo, "End turn")

    # The rest is done by keyboard.
    expect(block.locator("header h2")).to_have_text("Imp 1")
    move(gm, "sting").press("Enter")
    expect(panel).to_be_visible()
    gm.keyboard.press("Escape")
    expect(move(gm, "sting")).to_be_focused()
    button(gm, "Hurt or heal Rat 1").press("Enter")
    gm.keyboard.type("7\n")
    expect(row(gm, "Rat 1").locator(".life")).to_contain_text("13/20")
    button(gm, "Tyrant").press("Enter")
    gm.get_by_role("button", name="Stealth +5").press("Enter")
    assert taps_until(gm, "Tyrant rolls Stealth") == 0
    button(gm, "Next turn").press("Enter")
    expect(block.locator("header h2")).not_to_have_text("Tyrant")
    assert hoard.verify().ok


def test_ticks_serve_harm_and_tags_and_what_was_tapped_stays_put(room, table, hoard):
    gm = room.gm(table)
    gm.emulate_media(color_scheme="dark")
    tap(gm, "Hurt")
    expect(gm.locator("#toast")).to_contain_text("Tick someone in the order first.")
    gm.get_by_label("Tick a side or a group").select_option(label="Swarm")
    gm.get_by_label("Damage or healing").fill("21")
    tap(gm, "Half damage for Rat 2", "checkbox")
    tap(gm, "Hurt")
    expect(row(gm, "Rat 2").locator(".life")).to_contain_text("10/20")
    expect(row(gm, "Rat 1")).to_contain_text("−20 dead")

    tap(gm, "Tick Tyrant", "checkbox")
    tap(gm, "Tag", "link")
    gm.get_by_role("combobox", name="Tag").fill("prone")
    tap(gm.get_by_role("dialog"), "Tag")
    expect(row(gm, "Tyrant")).to_contain_text("prone")
    spend = button(gm, "Legendary Resistance: one less")
    spend.click()
    stood = spend.bounding_box()["y"]
    play(hoard, [f"tag Tyrant '{word} by a long and winding curse'" for word in ("held", "dazed")])
    expect(gm.locator(".block")).to_contain_text("dazed by")
    assert spend.bounding_box()["y"] == pytest.approx(stood, abs=1)
    assert faults(gm) == []
    tap(gm, "Retire the fallen")
    expect(gm.locator(".fighter")).to_have_count(8)

    tap(gm, "Dice", "tab")
    tap(gm, "Only me", "radio")
    gm.goto(named(table.address))
    gm.get_by_label("Dice text").fill("1d6+70")
    gm.keyboard.press("Enter")
    expect(latest(gm)).to_contain_text("1d6+70")
    assert hoard.log()[-1].hidden


def words_of(table, books, shown):
    """Of the stat block on the desk, when that fighter's row is tapped."""
    gm = table.gm()
    id = next(one.id for one in books.turns().order if one.name == shown)
    during = re.search(r'data-moment="(.*?)"', gm.get("/").text)[1]
    page = gm.get("/", params={"show": id, "during": during}).raise_for_status().text
    block = re.search(r'(?s)id="panel-block".*?</article>', page)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", block)).split())


def test_a_stat_block_is_whole_and_its_lair_takes_a_turn(table, hoard):
    words = words_of(table, hoard, "Tyrant")
    for part in (
        *("AC 19", "Speed 40 ft., fly 80 ft.", "Immune fire", "Languages Draconic", "Stealth +5"),
        *("(Recharge 5-6) Each creature in a cone", "(Costs 2 Actions) The tyrant makes a bite"),
        *("Flinch. The tyrant adds 3", "Give its lair a turn"),
    ):
        assert part in words
    hoard.do("turns.add", characters="Lair", initiative=20)
    words = words_of(table, hoard, "Lair")
    assert words.index("Cinders") < words.index("Bite") and "Give its lair" not in words


def test_a_monster_that_never_rolls_offers_the_rolls_against_it(table, books):
    books.do("turns.start")
    words = words_of(table, books, "Troll")
    assert "Ava: Attack" in words and "Ask Ava to defend" in words and "Ask Troh" not in words
    assert table.player("Ava").get("/block?character=Troll").status_code == 403


def test_a_monster_s_attack_asks_the_player_to_defend(table, books):
    books.do("rename", character="Troll", name="Ma's Old Troll")
    page = table.gm().get("/block", params={"character": "Ma's Old Troll"}).text
    form = re.search(r'<form data-do="ask".*?</form>', page)[0]
    fields = re.findall(r'name="(\w+)" value="(.*?)"', form)
    asked = books.do("ask", **{name: html.unescape(value) for name, value in fields})
    assert [one.owner for one in asked.follow_ups] == ["Ava"] and not asked.dice
    page = table.gm().get("/block", params={"character": "Ma's Old Troll"}).text
    assert "Defend for Ava" in page and "Ask Ava" not in page
    answer = books.answer_request(re.search(r'data-answer="(.*?)"', page)[1])
    assert books.perform(answer).title.endswith("Ava defends against Ma's Old Troll")


def test_points_are_offered_only_to_one_who_holds_some(table, books):
    books.do("ask", characters="Ava", roll="1d20 >= 13")
    ava, id = table.player("Ava"), books.sheet("Ava")["id"]
    pages = [("/", None), ("/move", {"character": id, "name": "Xceptional: Attack"})]
    for points in (1, 0):
        books.do("set", character="Ava", locus=points)
        for path, query in pages:
            page = ava.get(path, params=query, follow_redirects=True)
            assert page.status_code == 200
            assert ('name="locus" ' in page.text) == bool(points)


@pytest.mark.usefixtures("barrow")
def test_an_encounter_is_filled_forecast_and_brought_on(room, table, books):
    play(books, ["exit Imps", "rename 'Imp 1' Fiend"])
    gm = room.gm(table)
    gm.get_by_label("Name a new encounter").fill("Cellar")
    tap(gm, "Prepare it")
    tap(gm, "Add Fiend")
    tap(gm, "+ one Fiend")
    expect(gm.locator(".advice")).to_contain_text("Fiend 1 and Fiend 2")
    expect(gm.locator(".wins")).to_contain_text("%")
    assert faults(gm) == []
    assert "Fiend" not in table.player("Odo").get("/log").text
    tap(gm, "Bring it on")
    expect(row(gm, "Fiend 2")).to_be_visible()
    assert gm.url == named(f"{table.address}/")
    assert "already stands for others" in table.gm().get("/encounter?name=Odo").text


def test_a_move_on_eight_fits_the_column_and_the_gm_may_act_anyway(room, table, hoard):
    play(hoard, ["ask Bo Stealth", "tag Odo stunned", "asks close", "next"])
    gm = room.gm(table)
    gm.set_viewport_size({"width": 1280, "height": 720})
    tap(gm, "Odo stunned")
    move(gm, "frost").click()
    panel = gm.locator("#dialog")
    tap(panel, "All foes")
    panel.get_by_label("Anyway").check()
    panel.get_by_role("button", name="Roll vs").click()
    expect(latest(gm)).to_contain_text("Odo uses frost on")
    expect(latest(gm)).to_be_in_viewport(ratio=1)


def test_a_full_tally_gives_way_at_the_next_turn_and_players_see_a_lair(table, hoard):
    gm = table.gm()
    play(hoard, ["ask Bo Stealth", "turns add Lair --initiative 20"])
    (asked,) = hoard.waiting()
    gm.post(f"/api/answer/{asked.id}", json={}).raise_for_status()
    assert "1 of 1 rolled" in gm.get("/").text
    play(hoard, ["next"])
    assert "1 of 1 rolled" not in gm.get("/").text
    assert "<b>Lair</b>" in table.player("Bo").get("/", follow_redirects=True).text


def test_the_gm_types_a_monster_in_and_renames_an_encounter(room, table, barrow):  # noqa: F811
    gm = room.gm(table)
    gm.goto(named(table.address) + "/encounter?name=Den")
    tap(gm, "Type a monster in", "link")
    gm.get_by_label("Name", exact=True).fill("Wolf")
    gm.get_by_role("spinbutton", name="Hit points").fill("11")
    tap(gm, "Make the monster")
    expect(gm.get_by_role("heading", name="A move for Wolf")).to_be_visible()
    wolf = barrow.sheet_view("Wolf")
    assert (wolf.monster, wolf.offstage, wolf.counters["HP"].max) == (True, True, 11)
    play(barrow, ["encounter Den '2 Wolf'"])
    gm.goto(named(table.address) + "/encounter?name=Den")
    gm.get_by_text("Rename").click()
    gm.get_by_label("Its new name").fill("Pack")
    tap(gm, "Save")
    expect(gm.locator("#desk")).to_be_visible()
    assert [one.name for one in barrow.encounters()] == ["Pack"]


def test_the_gm_revives_the_dead_and_clears_the_stage(room, table, hoard):
    play(hoard, ["hurt Bo 99", "turns stop"])
    gm = room.gm(table)
    tap(gm, "Clear the stage")
    expect(gm.locator("#desk")).to_have_count(0)
    tap(gm, "Roll for Bo", "link")
    tap(gm, "Revive Bo")
    expect(latest(gm)).to_contain_text("Bo heals 1")
    assert hoard.sheet_view("Bo").state == "up"


def test_a_spell_that_stops_its_target_is_offered_at_foes(table, barrow):  # noqa: F811
    play(barrow, ["learn Odo Sleep"])
    assert "All foes" in table.gm().get("/move?character=Odo&name=Sleep").text
