"""An evening of all four rules, in Chromium, with a GM and two phones."""

import re

from playwright.sync_api import expect

from tests.web.browsing import LAPTOP, counter, entries_shown, latest, real_dice, tap
from tests.web.serving import Served


def travel(gm, troh):
    tap(gm, "+1 XP for Troh")
    expect(counter(troh, "XP")).to_have_text("9")
    panel = troh.get_by_role("tabpanel")
    tap(panel, "Engineering 2", "radio")
    tap(panel, "Target: one more")
    expect(panel.locator(".chance")).to_have_text("58% to succeed")
    expect(panel.locator(".advice")).to_contain_text(re.compile("[Dd]raw"))

    tap(panel, "Draw on XP", "radio")
    panel.get_by_role("spinbutton", name="Draw for a DM of").fill("3")
    expect(panel.locator(".objection")).to_contain_text("Draw for +2 at most")
    tap(panel, "Draw for a DM of: one less")
    expect(panel.locator(".chance")).to_have_text("38% to succeed")
    real_dice(troh, 1, 3, 2)
    expect(counter(troh, "XP")).to_have_text("3")

    expect(panel.locator(".roll-bar")).to_contain_text("+2 drawn on experience")
    real_dice(troh, 1, 2)
    expect(latest(gm)).to_contain_text("Failure")
    expect(latest(gm)).to_contain_text("Entered dice")
    real_dice(troh, 2, 3, button="Real dice: Reroll with Locus")
    expect(latest(gm)).to_contain_text("That beats the first roll")
    expect(troh.locator("#waiting")).to_be_empty()

    real_dice(troh, 6, 6)
    troh.locator("#waiting summary", has_text="one benefit").click()
    tap(troh, "1 XP tied to the skill")
    expect(troh.locator(".states")).to_contain_text("Tied XP Engineering 1")


def bleed(gm, troh):
    tap(troh, "Dice", "tab")
    troh.get_by_label("Dice text").fill("2d6+1")
    tap(troh, "Locus")
    expect(latest(troh)).to_contain_text("Total 8")
    tap(gm, "Harm Troh", "link")
    gm.get_by_role("dialog").get_by_label("Condition", exact=True).select_option("2")
    tap(gm.get_by_role("dialog"), "Save")
    expect(gm.locator(".troubled")).to_contain_text("bleeding heavily")
    tap(troh, "Staunch the bleeding")
    expect(counter(troh, "Locus")).to_have_text("0")
    tap(gm, "End round")
    expect(troh.get_by_role("banner")).to_contain_text("Round 2")


def pools(ava):
    tap(ava, "VSd6", "tab")
    panel = ava.get_by_role("tabpanel")
    tap(panel, "STR 16", "radio")
    for name, dice in (("Skilled +1", 3), ("Tool +1", 4)):
        tap(panel, name, "checkbox")
        expect(panel.locator(".gist .die")).to_have_count(dice)
    tap(panel, "Bank: one more")
    expect(panel.locator(".roll-bar")).to_contain_text("-1 banked")
    real_dice(ava, 2, 5, 3)
    expect(counter(ava, "Reserve")).to_have_text("1")
    tap(panel, "Tool +1", "checkbox")
    tap(panel, "Spend: one more")
    tap(panel, "Take 5", "checkbox")
    tap(panel, "Roll")
    expect(latest(ava)).to_contain_text("takes 5")
    expect(counter(ava, "Reserve")).to_have_text("0")


def fight(gm, ava):
    forecast = gm.locator(".forecast summary")
    expect(forecast).to_contain_text("wins")
    before = forecast.text_content()
    tap(gm, "Ask where each hit lands", "switch")
    expect(gm.get_by_role("switch")).to_be_checked()
    expect(latest(ava)).to_contain_text("Changed the settings")
    tap(ava, "Xceptional", "tab")
    expect(ava.get_by_role("tabpanel").locator(".gist")).to_contain_text("Needs 12 or less")
    real_dice(ava, 1, 4)
    expect(latest(ava).get_by_role("img", name="red d6: 1")).to_be_visible()
    tap(ava, "LOW")
    expect(gm.locator(".character", has_text="Troll").get_by_label("1 of 2")).to_be_visible()
    expect(forecast).not_to_have_text(before)
    expect(ava.get_by_role("button", name=re.compile("^Attack again"))).to_be_visible()

    tap(ava, "Defend", "radio")
    real_dice(ava, 3, 5)
    tap(gm, "Precognition")
    expect(ava.locator(".pools").get_by_label("1 of 2")).to_be_visible()
    tap(gm, "Undo the latest entry")
    expect(ava.locator(".pools").get_by_label("2 of 2")).to_be_visible()
    expect(ava.locator("#feed .undone")).to_contain_text("The hit on Ava is placed")


def test_an_evening(room, table, books):
    gm, troh, ava = room.gm(table), room.player(table, "Troh"), room.player(table, "Ava")
    assert ava.evaluate("isSecureContext") is False
    travel(gm, troh)
    bleed(gm, troh)
    pools(ava)
    fight(gm, ava)
    tap(gm, "End session")
    for screen in (gm, troh, ava):
        expect(latest(screen)).to_contain_text("Session 1 ends")
        assert entries_shown(screen) == list(range(books.info()["latest"], 0, -1))
    assert books.verify().ok


def test_a_gm_who_starts_with_nothing_never_needs_the_terminal(room, tmp_path):
    with Served(tmp_path) as table:
        assert table.players_link is None
        assert "No campaign is open yet" in table.gm().get("/settings").text
        gm = room.open(table.gm_link, LAPTOP)
        gm.get_by_label("Its name").fill("Dûn <b>Moor</b>")
        gm.get_by_label("VSd6").check()
        gm.get_by_label("Locus Points").check()
        tap(gm, "Begin")
        expect(gm.get_by_role("banner")).to_contain_text("Dûn <b>Moor</b>")
        tap(gm, "Invite", "link")
        phone = room.open(gm.locator(".invite code").inner_text())

        tap(phone, "Roll up a character", "link")
        phone.get_by_label("Name").fill("Mira")
        tap(phone, "Real dice")
        phone.get_by_label("Faces, in order").fill("6,6,6 5,5,5 4,4,4 3,3,3 2,2,2 4,4,5 3,3,4")
        tap(phone, "Enter these dice")
        phone.wait_for_url("**/sheet/*")
        expect(phone.locator("#waiting")).to_be_empty()
        phone.get_by_role("combobox", name="DEX").select_option("18")
        phone.get_by_role("combobox", name="Locus").select_option("15")
        tap(phone, "Place them")
        expect(counter(phone, "Locus")).to_have_text("15")
        expect(phone.get_by_role("radio", name="DEX 18")).to_be_visible()
        expect(phone.get_by_role("tab", name="Traveller")).to_have_count(0)

        tap(gm, "Release Mira")
        expect(phone.get_by_role("button", name="Play Mira")).to_be_visible()

        tap(gm, "More", "link")
        gm.get_by_role("link", name="Files").click()
        party = {"name": "crew.csv", "mimeType": "text/csv", "buffer": b"name,skills\nBo,Aim 2\n"}
        gm.get_by_label("Or choose a file").set_input_files(party)
        gm.get_by_label("Roll their Locus").check()
        tap(gm, "Preview")
        expect(gm.get_by_text("Would import 1 character")).to_be_visible()
        tap(gm, "Import")
        expect(phone.get_by_role("button", name="Play Bo")).to_be_visible()
        assert 3 <= table.gm().get("/api/sheet?character=Bo").json()["locus"]["points"] <= 16
        tap(gm, "Verify")
        expect(gm.get_by_text("The books are sound")).to_be_visible()
        with gm.expect_download() as backup:
            tap(gm, "Download a backup", "link")

        tap(gm, "More", "link")
        gm.get_by_role("link", name="Campaigns").click()
        tap(gm, "Open the sample")
        expect(gm.locator(".fighter", has_text="Goblin 1")).to_be_visible()
        expect(phone.get_by_role("heading", name="Another campaign is open")).to_be_visible()
        gm.goto(gm.url + "campaigns")
        gm.get_by_label("A backup").set_input_files(backup.value.path())
        tap(gm, "Restore as a new campaign")
        gm.get_by_role("button", name="Open the restored copy").click()
        expect(gm.get_by_role("link", name="Bo", exact=True)).to_be_visible()


def test_the_gm_edits_sheets_and_settings(room, table, books):
    gm = room.gm(table)
    tap(gm, "Edit Ava", "link")
    dialog = gm.get_by_role("dialog")
    dialog.get_by_label("Skills").fill("Strike 4, Aim 1")
    dialog.get_by_label("Abilities").fill("")
    books.do("xp.award", character="Ava")
    tap(dialog, "Save")
    expect(dialog).to_be_hidden()
    ava = books.sheet("Ava")
    assert (ava["skills"], ava["abilities"]) == ({"Strike": 4, "Aim": 1}, {})
    assert ava["xp"]["points"] == 1

    tap(gm, "Add a monster", "link")
    dialog.get_by_label("Name", exact=True).fill("Wight")
    dialog.get_by_label("Count", exact=True).fill("2")
    tap(dialog, "Add to the table")
    tap(gm, "Retire Wight 2")
    expect(latest(gm)).to_contain_text("Wight 2 retires")
    assert books.sheet("Wight 1")["monster"]

    tap(gm, "Settings", "link")
    gm.get_by_label("Empty pool").select_option("worst-of-two")
    gm.get_by_label("Low ability").fill("20")
    tap(gm, "Save VSd6 dice pools")
    expect(gm.get_by_role("alert").filter(has_text="low_ability must be below")).to_be_visible()
    gm.get_by_label("Low ability").fill("6")
    tap(gm, "Save VSd6 dice pools")
    expect(gm.locator("#toast")).to_contain_text("Changed the settings")
    changed = {
        one["name"]: one["text"] for one in books.settings() if one["value"] != one["default"]
    }
    assert changed == {"empty_pool": "worst-of-two", "low_ability": "6"}


def test_a_rule_of_ones_own_plays_with_no_special_case(room, table, books):
    gm, ava = room.gm(table), room.player(table, "Ava")
    tap(gm, "Settings", "link")
    tap(gm, "Use 2d6 moves")
    tap(ava, "Move", "tab")
    panel = ava.get_by_role("tabpanel")
    panel.get_by_role("spinbutton", name="Stat").fill("1")
    expect(panel.locator(".chance")).to_have_text("72% to succeed")
    real_dice(ava, 1, 2)
    expect(counter(ava, "Momentum")).to_have_text("1")
    real_dice(ava, 5, 5, button="Real dice: Reroll with Locus")
    expect(latest(ava)).to_contain_text("Strong hit")
    expect(counter(ava, "Momentum")).to_have_text("0")
    tap(gm, "Table", "link")
    tap(gm, "Undo the latest entry")
    expect(counter(ava, "Momentum")).to_have_text("1")
    tap(panel, "Locus")
    expect(latest(ava)).to_contain_text("Weak hit")
    assert table.gm().get("/api/sheet?character=Ava").json()["locus"]["points"] == 1


def test_free_dice_can_be_saved_repeated_and_hidden(room, table, books):
    troh, ava = room.player(table, "Troh"), room.player(table, "Ava")
    tap(troh, "Dice", "tab")
    for die in ("d6", "d6", "d4"):
        tap(troh, f"Add a {die}")
    tap(troh, "Roll")
    expect(latest(ava)).to_contain_text("Troh rolls 2d6+1d4")
    tap(troh, "Again: 2d6+1d4")
    expect(ava.locator("#feed .entry", has_text="2d6+1d4")).to_have_count(2)

    troh.get_by_label("Dice text").fill("1d20+7")
    troh.get_by_text("Save this roll").click()
    troh.get_by_label("Call it").fill("Sneak")
    troh.keyboard.press("Enter")
    tap(troh, "GM and me", "radio")
    tap(troh, "Sneak 1d20+7 Hidden")
    expect(latest(troh)).to_contain_text("Hidden")
    tap(troh, "Blind", "radio")
    tap(troh, "Sneak 1d20+7 Blind")
    expect(troh.locator("#toast")).to_contain_text("A blind roll")
    tap(troh, "Forget Sneak")
    expect(troh.get_by_role("button", name="Sneak 1d20+7")).to_have_count(0)

    books.do("end.round")
    for screen, seen in ((troh, [11, 10, 8, 7]), (ava, [11, 10, 7, 6])):
        expect(latest(screen)).to_contain_text("Round 1 ends")
        assert entries_shown(screen)[:4] == seen
