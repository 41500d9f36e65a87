"""Nothing that someone typed is written over unless they say so."""

from playwright.sync_api import expect

from tests.web.browsing import LAPTOP, tap
from tests.web.serving import named
from tests.web.test_editor import script
from tests.web.test_lab import editor

GRIT = """name = "grit"
title = "Grit and glory"
[sheet.luck]
[action.go]
target = true
roll = "1d6 + @luck + @Luck + @target.luck"
needs = [{ test = "@luck >= 0", or_else = "No luck: {@luck}." }]
gain = { luck = "@{luck}", target.luck = "1" }
"""


def agreeing(client, path, body):
    """The question that a request brings, once it has been sent again with that agreed to."""
    asked = client.post(path, json=body)
    assert asked.status_code == 409, asked.text
    assert client.post(path, json=body | {"agreed": "Another question?"}).status_code == 409
    client.post(path, json=body | {"agreed": asked.json()["error"]}).raise_for_status()
    return asked.json()["error"]


def test_a_second_roll_is_saved_beside_the_first(room, table, books):
    ava, asked = room.player(table, "Ava"), []
    ava.on("dialog", lambda question: asked.append(question.message))
    tap(ava, "Dice", "tab")
    ava.get_by_text("Save this roll").click()
    for name, text in (("Axe", "1d8"), ("", "2d6"), ("axe", "1d12")):
        ava.get_by_label("Dice text").fill(text)
        ava.get_by_label("Call it").press_sequentially(name)
        tap(ava, "Save")
        expect(ava.locator(".saved")).to_contain_text(text)
    assert asked == ["Replace Axe, which is 1d8?"]
    assert [one.text for one in books.saved_rolls("#3.1")] == ["1d12", "2d6"]


def test_an_attack_gives_way_unasked_only_to_its_own_edit(table, books):
    attack = {"character": "Ava", "name": "axe", "text": "1d20 >= @target.AC"}
    books.do("save", **attack, damage="1d6")
    ava, body = table.player("Ava"), {"action": "save", "arguments": attack | {"damage": "2"}}
    assert "for 1d6 damage" in agreeing(ava, "/ui/do", body)
    assert 'name="@editing" value="axe"' in ava.get("/learn/own?character=Ava&name=axe").text
    edit = {"action": "save", "arguments": attack | {"damage": "3"}, "editing": "axe"}
    assert ava.post("/ui/move", json=edit).status_code == 200


def test_notes_that_changed_under_an_open_form_are_asked_about(table, books):
    books.do("set", character="Ava", own_notes="From the other tab")
    edit = {"arguments": {"character": "Ava", "own_notes": "Mine"}, "was": {"own_notes": ""}}
    assert "other tab" in agreeing(table.player("Ava"), "/ui/do", {"action": "set", **edit})


def test_a_stray_tap_keeps_a_form_that_was_typed_into(room, table):
    ava = room.player(table, "Ava")
    ava.goto(named(f"{table.address}/log"))
    tap(ava, "Write a note", "link")
    ava.get_by_role("dialog").get_by_role("textbox").fill("The baron")
    ava.touchscreen.tap(180, 10)
    expect(ava.get_by_role("dialog").get_by_role("textbox")).to_have_value("The baron")


def test_a_new_rule_gets_a_name_of_its_own(table, books):
    gm = table.gm()
    for title in ("Grit and glory", "Grit and bones", "Grit", "Roll high"):
        gm.post("/ui/editor/use", json={"draft": {"title": title}}).raise_for_status()
    assert books.info()["rules"][-4:] == ["grit", "gritbones", "grit2", "rollhigh"]
    assert "Grit and glory" in agreeing(gm, "/ui/editor/use", {"text": GRIT})
    edit = {"text": GRIT.replace("luck", "nerve"), "opened": books.rulebook.stored_files()["grit"]}
    assert "no longer show luck" in agreeing(gm, "/ui/editor/use", edit)


def test_a_renamed_number_takes_its_formulas_along(room, table, books):
    books.do("rules", text=GRIT)
    gm = room.open(table.gm_link, LAPTOP)
    gm.goto(named(f"{table.address}/editor?rule=grit"))
    expect(script(gm)).to_contain_text("@luck")
    gm.get_by_role("textbox", name="Name", exact=True).fill("nerve")
    gm.keyboard.press("Tab")
    expect(script(gm)).to_have_text("1d6 + @nerve + @nerve + @target.nerve")
    tap(gm, "Use")
    expect(gm.locator("#toast")).to_contain_text("Replaced")
    assert "luck" not in books.rulebook.stored_files()["grit"].replace("No luck", "")
    broken = {"text": GRIT.replace("@Luck", "@Stamina").replace("grit", "other")}
    status = table.gm().post("/ui/editor/check", json=broken).json()["fill"]["status"]
    assert "already have Stamina" in status and "is ready" not in status


def test_two_editor_tabs_keep_both_drafts(room, table):
    first = room.open(table.gm_link, LAPTOP)
    second = first.context.new_page()
    for tab, title in ((first, "First"), (second, "Second")):
        tab.goto(named(f"{table.address}/editor"))
        expect(script(tab)).to_be_visible()
        tab.get_by_label("Title").fill(title)
    first.get_by_label("Title").fill("First again")
    for tab, title, other in ((second, "Second", "First again"), (first, "First again", "Second")):
        tab.reload()
        expect(tab.get_by_label("Title")).to_have_value(title)
        expect(tab.locator("#set-aside option")).to_have_count(1)
        expect(tab.locator("#set-aside option")).to_contain_text(other)


def test_examples_in_the_lab_lead_back_to_what_was_typed(room, table):
    page = room.open(f"{table.address}/lab")
    editor(page).fill("7d7 + 77")
    page.get_by_text("Start from an example").click()
    page.locator(".gallery a").first.click()
    page.get_by_text("Start from an example").click()
    page.get_by_role("link", name="Hold and reroll").click()
    page.reload()
    tap(page, "Back to what you had typed", "link")
    expect(editor(page)).to_have_text("7d7 + 77")
