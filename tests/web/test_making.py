"""Making a character, a level and a move from pickers."""

from html.parser import HTMLParser

import pytest
from playwright.sync_api import expect

from tests.games.barrow import PREPARATION
from tests.games.test_making import ODO, counters, lines, moves
from tests.rules.scenes import play
from tests.web.browsing import tap
from tests.web.test_access import faults


@pytest.fixture
def fifth(books):
    books.do("rules", game="5e")
    return books


class Form(HTMLParser):
    """What a page's form sends if nothing on it is changed."""

    def __init__(self, page):
        super().__init__()
        self.body, self._menu = {"arguments": {"pick": {}}}, None
        self.feed(page.partition('class="column making"')[2].partition("</form>")[0])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "select":
            self._menu, self._is_first = given["name"], True
        elif tag == "option" and self._menu:
            if self._is_first or "selected" in given:
                self._put(self._menu, given["value"])
            self._is_first = False
        elif tag == "input" and (
            given.get("type") not in ("checkbox", "radio") or "checked" in given
        ):
            self._put(given["name"], given.get("value", "on"))

    def handle_endtag(self, tag):
        self._menu = None if tag == "select" else self._menu

    def _put(self, name, value):
        arguments = self.body["arguments"]
        place = self.body if name[0] == "@" else arguments["pick"] if "." in name else arguments
        if value:
            place[name.removeprefix("@").removeprefix("pick.")] = value


def sent(client, address, page, typed=(), **picks):
    body = Form(client.get(page).text).body
    body["arguments"]["pick"] |= picks
    body["arguments"] |= dict(typed)
    return client.post(address, json=body).json()


def test_a_cleric_is_made_on_a_phone_and_casts_and_gains_a_level(room, table, fifth):
    ada = room.open(table.players_link)
    tap(ada, "Make a character", "link")
    ada.get_by_label("Name", exact=True).fill("Ava")
    tap(ada, "Insight", "checkbox")  # The class regroups these, and the tick must stay.
    tap(ada, "Cleric", "radio")
    expect(ada.get_by_role("spinbutton", name="WIS")).to_have_attribute("placeholder", "15")
    for step in ("Level", "Level", "WIS"):
        tap(ada, f"{step}: one more")
    ada.get_by_role("spinbutton", name="STR").fill("16")
    ada.get_by_label("Armour", exact=True).select_option("Scale Mail")
    for name in ("Medicine", "Shield"):
        tap(ada, name, "checkbox")
    for shelf, move in (
        ("Simple weapons", "Mace +5 to hit, 1d6+3 bludgeoning"),
        ("Level 1 spells", "Cure Wounds heals 1d8+3"),
    ):
        ada.locator(".shelf summary", has_text=shelf).click()
        tap(ada, move, "checkbox")
    expect(ada.locator(".roll-bar")).to_contain_text("HP 24AC 17Level 3")
    assert faults(ada) == []
    tap(ada, "Make the character")
    expect(ada.get_by_role("alert").first).to_contain_text("Ava")
    ada.get_by_label("Name", exact=True).fill("Ada")
    expect(ada.get_by_role("button", name="Make the character")).to_be_enabled()
    tap(ada, "Make the character")
    expect(ada.get_by_role("heading", name="Ada", exact=True)).to_be_visible()
    now, checks = counters(fifth, "Ada"), fifth.sheet("Ada")["checks"]
    assert [now[one] for one in ("HP", "AC", "Slot1", "Slot2")] == ["24/24", "17", "4/4", "2/2"]
    assert [checks[one] for one in ("Medicine", "WIS save", "Religion")] == ["+5", "+5", "-1"]
    assert checks["Insight"] == "+5"

    play(fifth, ["hurt Ada 23"])
    ada.get_by_role("link", name="Cure Wounds").click()
    panel = ada.locator("#dialog")
    tap(panel, "2nd-level slots (2): heals 2d8+3", "radio")
    tap(panel, "Ada", "checkbox")
    panel.locator(".primary").click()
    expect(panel).to_be_hidden()
    healed = fifth.log()[-1].result["healing"]
    assert len(fifth.log()[-1].dice) == 2

    tap(ada, "Gain a level", "link")
    tap(ada, "Real die", "radio")
    tap(ada, "6", "radio")
    ada.get_by_role("spinbutton", name="CON").fill("2")
    expect(ada.locator(".changes")).to_contain_text("HP24 → 36")
    assert faults(ada) == []
    tap(ada, "Gain the level")
    expect(ada.locator("#toast")).to_contain_text("Ada is level 4, with 36 HP.")
    assert [counters(fifth, "Ada")[one] for one in ("HP", "Slot2")] == [f"{13 + healed}/36", "2/3"]

    ada.get_by_role("link", name="Add a move").click()
    tap(ada, "Make your own", "link")
    ada.get_by_label("Name", exact=True).fill("Censer")
    ada.get_by_label("Kind of damage").select_option("fire")
    expect(ada.locator(".roll-bar")).to_contain_text("+5 to hit, 1d6+3 fire")
    assert faults(ada) == []
    tap(ada, "Save")
    expect(ada.get_by_role("link", name="Censer")).to_contain_text("1d6+3 fire")
    play(fifth, ["undo", "undo"])
    assert (counters(fifth, "Ada")["Level"], fifth.sheet("Ada")["abilities"]["CON"]) == ("3", 14)


def test_the_form_that_edits_a_move_loses_nothing(table, books):
    play(books, [f"retire {name}" for name in ("Troh", "Ava", "Troll")])
    books.do("rules", game="5e", drop="xp, xceptional, vsd6")
    play(books, PREPARATION)
    taken = "Rapier, Sacred Flame, Hold Person, False Life, Magic Missile, Spiritual Weapon, Shield"
    books.do("learn", character="Odo", moves=taken)
    odd = {"text": "1d20+4 >= @target.AC", "damage": "2d6kh1+1[cold]", "critical": 19}
    books.do("save", name="odd", character="Odo", heal="2", secrecy="gm", **odd)
    odo, before = table.player("Odo"), lines(books, "Odo")
    saved = moves(books, "Odo")
    for name in before:
        assert "go" in sent(odo, "/ui/move", f"/learn/own?character=Odo&name={name}")
    assert lines(books, "Odo") == before
    assert [name for name, one in moves(books, "Odo").items() if one != saved[name]] == ["frost"]

    form = Form(odo.get("/learn/own?character=Odo&name=Hold Person").text).body["arguments"]
    assert form.keys() == {"pick", "character", "name", "cost"}  # He has no Slot2 to pick.
    sent(odo, "/ui/move", "/learn/own?character=Odo&name=Rapier", {"name": "Pin"}, die="4")
    assert lines(books, "Odo")["Pin"] == "+4 to hit, 1d4+1 piercing"
    assert "Rapier" not in moves(books, "Odo")
    sent(odo, "/ui/move", "/learn/own?character=Odo&name=Magic Missile (one)", {"name": "dart"})
    assert lines(books, "Odo")["Magic Missile"] == "1d4+1 force ×3"


def test_an_edit_sends_only_what_changed(table, fifth):
    play(fifth, [ODO, "hurt Odo 4"])
    odo, id = table.player("Odo"), fifth.sheet("Odo")["id"]
    picks = {"ability:CON": "16", "trained:Medicine": "off", "trained:Arcana": "on"}
    picks |= {"twice:Arcana": "on", "wears:Shield": "off"}
    body = {"arguments": {"character": id, "pick": picks}}
    assert "<b>27</b>" in odo.post("/ui/make/trial", json=body).json()["fill"]["gist"]
    assert counters(fifth, "Odo")["HP"] == "20/24"
    odo.post("/ui/make", json=body)
    assert [counters(fifth, "Odo")[one] for one in ("HP", "AC")] == ["23/27", "15"]
    assert fifth.sheet("Odo")["trained"] == {"WIS save": 1, "CHA save": 1, "Arcana": 2}


def test_a_level_is_gained_once_and_only_by_its_own_player(table, fifth):
    play(fifth, [ODO])
    odo, ava = table.player("Odo"), table.player("Ava")
    body = Form(odo.get("/level?character=Odo").text).body
    assert [one.post("/ui/level", json=body).status_code for one in (ava, odo, odo)] == [
        403,
        200,
        400,
    ]
    pages = [f"/{one}?character=Odo" for one in ("make", "level", "learn", "learn/own")]
    assert {ava.get(one).status_code for one in pages} == {403}
    fifth.do("settings", changes="players_edit=off")
    assert {odo.get(one).status_code for one in pages} == {403}
    assert "go" in sent(odo, "/ui/make", "/make", {"name": "Cy"}, **{"class": "Rogue"})


def test_games_with_no_classes_have_the_pickers_that_fit(table, books):
    books.do("rules", game="traveller")
    guest, picks = table.player(), {"ability:STR": "7", "move:Rifle": "on"}
    sent(guest, "/ui/make", "/make", {"name": "Cy", "skills": "Rifle-2"}, **picks)
    assert lines(books, "Cy") == {"Rifle": "Rifle +2, 3d6"}
    books.do("rules", game="xceptional")
    sent(
        guest,
        "/ui/make",
        "/make",
        {"name": "Xi", "abilities": "Luck 3"},
        **{"ability:Rage": "4", "skill:Aim": "2"},
    )
    assert [books.sheet("Xi")[one] for one in ("abilities", "skills")] == [
        {"Luck": 3},
        {"Aim": 2},
    ]
    assert books.sheet("Xi")["xceptional"]["pools"] == {"Rage": 4, "Precognition": 3, "Grace": 3}
    assert "ability:Rage" not in guest.get("/make?character=Xi").text
    books.do("rules", game="basic")
    sent(guest, "/ui/make", "/make", {"name": "Di"}, **{"counter:HP": "9", "ability:DEX": "14"})
    sent(guest, "/ui/move", "/learn/own?character=Di", {"name": "bow"}, bonus="1")
    assert (counters(books, "Di"), lines(books, "Di")) == (
        {"HP": "9/9"},
        {"bow": "+3 to hit, 1d6+2"},
    )


def test_someone_new_rolls_once_for_their_locus(room, table, books):
    ada = room.open(table.players_link)
    tap(ada, "Make a character", "link")
    ada.get_by_label("Name", exact=True).fill("Cy")
    tap(ada, "Make the character")
    strip = ada.locator("#waiting")
    expect(strip).to_contain_text("Cy may roll for their Locus.")
    strip.get_by_role("button").first.click()
    expect(strip).not_to_contain_text("Cy may roll")
    assert 3 <= books.sheet("Cy")["locus"]["points"] <= 16
