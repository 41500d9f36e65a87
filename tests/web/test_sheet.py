"""A player's sheet: how few taps things take, what is seen first, and that nothing slips away."""

import re

import pytest
from playwright.sync_api import expect

from tests.rules.scenes import play
from tests.web.browsing import latest, real_dice, tap
from tests.web.test_access import faults
from tests.web.test_moves import barrow  # noqa: F401 (a fixture)

COUNT_TAPS = "window.taps = 0; addEventListener('pointerdown', () => taps++, true)"
SMALL = {"width": 360, "height": 600}


def left(books, name, counter="HP"):
    return books.sheet(name)["counters"][counter]["value"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def move(page, name):
    return page.locator(".deed", has=page.get_by_text(name, exact=True))


def result(page, words):
    """Gives the taps that it took, once it is in view."""
    expect(page.locator("#toast .entry", has_text=words)).to_be_in_viewport(ratio=0.9)
    taps = page.evaluate("taps")
    tap(page, "Dismiss")
    page.evaluate("taps = 0")
    return taps


def page_of(table, name):
    return table.player(name).get("/", follow_redirects=True).text


@pytest.mark.usefixtures("barrow")
def test_a_round_takes_few_taps_and_the_odds_come_first(room, table, books):
    play(books, ["add Rat --monster --counters 'HP 90, AC 11'", "turns start | 20,2,3,1,1"])
    odo = room.player(table, "Odo")
    panel = odo.locator("#dialog")
    odo.set_viewport_size(SMALL)
    odo.evaluate(COUNT_TAPS)
    for one in (odo.locator(".hero .life"), button(odo, "End turn"), move(odo, "mace")):
        expect(one).to_be_in_viewport(ratio=1)
    expect(button(odo, "Insight +9, trained")).to_contain_text("75%")
    assert faults(odo) == []
    tap(odo, "Insight +9, trained")
    assert result(odo, "Odo rolls Insight") == 1

    move(odo, "mace").click()
    expect(panel.locator(".guesses dd").first).to_have_text("65% · mean 3.1")
    expect(button(panel, "Roll at Rat")).not_to_contain_text("%")
    assert faults(odo) == []
    tap(panel, "Roll at Rat")
    assert result(odo, "Odo attacks Rat with mace") == 2

    expect(move(odo, "frost")).to_contain_text("DEX save DC 14 3d6 cold")
    move(odo, "frost").click()
    expect(panel.locator(".guesses dd")).to_have_text(["mean 10.5"])
    for name in ("Imp 1", "Imp 2", "Rat"):
        tap(panel, name, "checkbox")
    tap(panel, "Roll vs Imp 1, Imp 2, Rat")
    assert result(odo, "Odo uses frost on Imp 1, Imp 2 and Rat") == 5
    expect(odo.get_by_role("img", name="3 of 4")).to_be_visible()

    play(books, ["roll venom --as 'Imp 1' --at Odo"])
    odo.locator("#waiting .follow-up", has_text="CON").get_by_role("button").first.click()
    assert result(odo, "CON save") == 1
    assert "/90" not in odo.content()


@pytest.mark.usefixtures("barrow")
def test_the_bar_says_how_a_check_or_a_move_is_rolled(room, table, books):
    odo = room.player(table, "Odo")
    odo.emulate_media(color_scheme="dark")
    bar, panel = odo.locator("#ways"), odo.locator("#dialog")
    for name in ("Advantage", "Real dice"):
        tap(bar, name, "checkbox")
    bar.get_by_label("DC").fill("16")
    bar.get_by_label("Seen by").select_option("gm")
    expect(button(odo, "WIS save +6, trained")).to_contain_text("80%")
    assert faults(odo) == []
    real_dice(odo, 2, 10, button="WIS save +6, trained")
    assert (books.log()[-1].verdict, books.log()[-1].hidden) == ("Success (16)", True)
    expect(bar.get_by_label("Advantage", exact=True)).not_to_be_checked()
    bar.get_by_label("Seen by").select_option("")

    tap(bar, "Disadvantage", "checkbox")
    move(odo, "mace").click()
    real_dice(odo, 18, 15, 1, button="Roll at Imp 1")
    assert books.log()[-1].title == "Odo attacks Imp 1 with mace dis"
    real_dice(odo, 6, button="Real dice: Reroll with Locus")
    assert books.log()[-1].result["damage"] == 7
    tap(bar, "Real dice", "checkbox")

    play(books, ["hurt Odo,Bo 7"])
    move(odo, "cure").click()
    tap(panel, "Roll")
    expect(panel.get_by_role("alert")).to_have_text("Choose a target first.")
    tap(panel, "All friends")
    tap(panel, "Locus", "checkbox")
    tap(panel, "Roll on Odo, Bo")
    expect(odo.locator(".hero .life")).to_have_text("HP 30/30")
    assert left(books, "Bo") == 20 and books.sheet("Odo")["locus"]["points"] == 2


@pytest.mark.usefixtures("barrow")
def test_what_was_tapped_stays_under_the_finger(room, table, books):
    play(books, ["tag Odo prone", "ask Odo Arcana"])
    odo = room.player(table, "Odo")
    odo.evaluate("performance.now = () => 0")  # The tap stays recent on a slow machine.
    tapped = button(odo, "CON +2")
    place = tapped.bounding_box()
    tapped.tap()
    news = (
        ["untag Odo prone", "asks close"],
        ["tag Odo poisoned", "countdown Alarm --size 6", "ask Odo History"],
        ["turns start | 2,2,3,20,1"],
        ["hurt Odo 30"],
        ["turns stop", "heal Odo 29", "untag Odo poisoned"],
    )
    for mark, lines in enumerate(news, 21):
        play(books, [*lines, f"set Odo --counters 'AC {mark}'"])
        expect(odo.locator(".stats dd").first).to_have_text(str(mark))
        assert tapped.bounding_box() == pytest.approx(place, abs=1), lines


@pytest.mark.usefixtures("barrow")
def test_a_sheet_is_played_by_keyboard(room, table, books):
    odo = room.player(table, "Odo")

    def press(key, at):
        for _ in range(60):
            if at.evaluate("one => one === document.activeElement"):
                return odo.keyboard.press(key)
            odo.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {at}")

    press("Enter", button(odo, "STR +1"))
    expect(latest(odo)).to_contain_text("Odo rolls STR")
    press("Enter", button(odo, "1st-level slots: one less"))
    expect(odo.get_by_role("img", name="3 of 4")).to_be_visible()
    press("Enter", move(odo, "frost"))
    press("Space", odo.get_by_role("checkbox", name="Imp 2"))
    odo.keyboard.press("Enter")
    expect(latest(odo)).to_contain_text("Odo uses frost on Imp 2")
    expect(move(odo, "frost")).to_be_focused()


def test_a_traveller_throws_and_draws_on_experience_beside_the_skills(room, table, books):
    books.do("rules", game="traveller")
    troh = room.player(table, "Troh")
    expect(button(troh, "Engineering +2")).to_contain_text("72%")
    tap(troh, "Draw on XP")
    expect(troh.get_by_role("radio", name="Draw on XP")).to_be_checked()


def test_only_what_changes_in_play_has_a_stepper(table, books):
    checks = '[checks.feats]\nnames = ["Nerve"]\nroll = "2d6+@number+@Rank"'
    books.do("rules", text=f'name = "own"\ntitle = "Own"\n{checks}')
    books.do("add", name="Kay", counters="HP 9, AC 3, Nerve 1, Rank 2, Ki 2/2, XP 40", gear="Oil 3")
    page = page_of(table, "Kay")
    assert re.findall(r'aria-label="(\w+): one more"', page.partition("panel-rule")[0]) == [
        "Ki",
        "XP",
        "Oil",
    ]
    assert re.findall(r"<dt>(AC|Rank|Nerve)</dt>", page) == ["AC", "Rank"]
    assert 'aria-label="Nerve +3"' in page


def test_a_skill_is_rolled_though_a_move_has_its_name(table, books):
    books.do("rules", game="traveller")
    books.do("save", character="Troh", name="engineering", skill="Engineering", damage="3d6")
    sent = re.search(r'value="([^"]+)" aria-label="Engineering', page_of(table, "Troh"))[1]
    assert books.do("roll", text=sent, character="Troh").title == "Troh throws for Engineering"


@pytest.mark.usefixtures("barrow")
def test_odds_are_never_those_of_a_hidden_number(table, books):
    asked = [
        {"text": "mace", "at": "Imp 1"},
        {"text": "frost", "at": "Imp 1"},
        {"text": "mace DC 30"},
    ]
    rolls = [{"action": "roll", "arguments": {"character": "Odo", **one}} for one in asked]
    odo, gm = (
        one.post("/ui/odds", json={"rolls": rolls}) for one in (table.player("Odo"), table.gm())
    )
    assert odo.json() == [None, None, "5% · mean 0.4"]
    twice = {"action": "roll", "arguments": {"character": "Bo", "text": "hack DC 30"}}
    assert table.gm().post("/ui/odds", json={"rolls": [twice]}).json() == ["mean 1.6"]
    assert gm.json()[0] == "60% · mean 2.9"
