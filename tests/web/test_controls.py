"""The controls offer what can be done, keep out of the way, and send no more than was meant."""

import re

from playwright.sync_api import expect

from tests.web.browsing import latest, real_dice, tap


def test_saving_a_sheet_keeps_a_hit_taken_meanwhile(room, table, books):
    gm = room.gm(table)
    dialog = gm.get_by_role("dialog")
    tap(gm, "Harm Ava", "link")
    dialog.get_by_label("Grace pool").fill("1")
    books.do("set", character="Ava", pools="Rage 3")
    tap(dialog, "Save")
    expect(dialog).to_be_hidden()
    assert books.sheet("Ava")["xceptional"]["pools"] == {"Rage": 3, "Grace": 1, "Precognition": 2}


def test_saving_no_change_or_a_blank_number_changes_nothing(room, table, books):
    gm = room.gm(table)
    tap(gm, "Edit Ava", "link")
    tap(gm.get_by_role("dialog"), "Save")
    expect(gm.locator("#toast")).to_have_text("Nothing changed.")
    gm.get_by_role("link", name="Settings").click()
    tap(gm, "Save VSd6 dice pools")
    expect(gm.locator("#toast")).to_have_text("Nothing changed.")
    bleeding = gm.get_by_label("Heavy bleeding")
    bleeding.fill("")
    assert bleeding.evaluate("box => box.validity.valueMissing")
    assert books.info()["latest"] == 4


def test_a_repeated_or_saved_roll_stays_hidden(room, table, books):
    troh = room.player(table, "Troh")
    tap(troh, "Dice", "tab")
    troh.get_by_label("Dice text").fill("1d20")
    tap(troh, "GM and me", "radio")
    tap(troh, "Roll hidden")
    troh.get_by_text("Save this roll").click()
    tap(troh, "Save")
    expect(troh.get_by_role("button", name="Forget 1d20")).to_be_visible()
    troh.reload()
    expect(troh.get_by_role("radio", name="GM and me")).to_be_checked()
    tap(troh, "Everyone", "radio")
    for entry, button in ((7, "Again: 1d20 Hidden"), (8, "1d20 Hidden")):
        troh.reload()
        tap(troh, button)
        expect(latest(troh)).to_contain_text(f"#{entry}")
    assert [one.hidden for one in books.since(4) if one.action == "roll"] == [True] * 3


def test_blind_is_offered_only_where_it_works(room, table, books):
    troh = room.player(table, "Troh")
    panel = troh.get_by_role("tabpanel")
    panel.get_by_text("Difficulty, hidden roll").click()
    tap(panel, "Engineering 2", "radio")
    tap(panel, "Blind", "radio")
    expect(panel.get_by_role("button", name="Locus", exact=True)).to_have_count(0)
    tap(panel, "Draw on XP", "radio")
    expect(panel.get_by_role("radio", name="Blind")).to_have_count(0)
    real_dice(troh, 1, 2)
    assert [(one.action, one.hidden) for one in books.since(4)] == [("xp.draw", True)]


def test_a_check_takes_a_number_or_an_ability_for_its_trait(room, table):
    troh = room.gm(table)
    tap(troh, "Troh", "link")
    tap(troh, "Xceptional", "tab")
    panel = troh.get_by_role("tabpanel")
    tap(panel, "A number", "radio")
    panel.get_by_role("spinbutton", name="Trait level").fill("5")
    expect(panel.locator(".roll-bar")).to_contain_text("Trait 5")
    tap(panel, "DEX 10", "radio")
    expect(panel.locator(".roll-bar")).to_contain_text("DEX 10")
    expect(panel.get_by_role("spinbutton", name="Trait level")).to_have_count(0)


def test_follow_ups_and_toasts_leave_a_phone_usable(room, table, books):
    troh = room.player(table, "Troh")
    troh.clock.install(time=0)
    troh.clock.pause_at(3600)
    books.do("set", character="Ava", weapon=1)
    expect(latest(troh)).to_contain_text("Set Ava's sheet")
    assert troh.locator("#toast").is_hidden()
    books.do("xp.throw", character="Troh", skill="Engineering", dice="6,6")
    expect(troh.locator("#waiting")).to_contain_text("one benefit")
    assert troh.locator("#waiting").bounding_box()["height"] < 70
    toast, counters = (troh.locator(one).bounding_box() for one in ("#toast", ".counters"))
    assert toast["y"] >= counters["y"] + counters["height"]

    # When several roll at once, each has time to read their own result.
    tap(troh, "Roll")
    expect(troh.locator("#toast:not(.brief)")).to_contain_text("Troh")
    books.do("roll", text="1d20", character="Ava")
    expect(latest(troh)).to_contain_text("Ava rolls")
    assert "Troh" in troh.locator("#toast").inner_text()
    troh.clock.run_for(4000)
    expect(troh.locator("#toast")).to_contain_text("Ava rolls")


def test_a_phone_waits_out_another_campaign(room, table, books):
    troh = room.player(table, "Troh")
    table.open_sample()
    expect(troh.get_by_text("The GM has opened another campaign")).to_be_visible()
    back = {"file": str(books.path.resolve())}
    table.gm().post("/ui/campaign/open", json=back).raise_for_status()
    table.read_links()
    expect(troh.get_by_role("heading", name="Troh", exact=True)).to_be_visible()


def test_the_monster_that_balances_a_fight_can_be_added(room, table, books):
    gm = room.gm(table)
    dialog = gm.get_by_role("dialog")
    tap(gm, "Balance a fight", "link")
    asked = []
    gm.route("**/ui/ask", lambda route: asked.append(route))
    with gm.expect_request("**/ui/ask"):
        tap(dialog, "Work it out")
    expect(dialog).to_contain_text("Working…")
    asked[0].continue_()
    dialog.get_by_role("link", name=re.compile("^Add it")).click()
    dialog.get_by_label("Name", exact=True).fill("Ogre")
    tap(dialog, "Add to the table")
    expect(latest(gm)).to_contain_text("Added Ogre")
    meant = table.gm().post("/api/ask/xceptional.balance", json={}).json()["monsters"][0]
    ogre = books.sheet("Ogre")
    assert (ogre["monster"], ogre["skills"]) == (True, meant["arguments"]["skills"])
    assert all(ogre["xceptional"][name] == meant[name] for name in ("pools", "weapon", "armor"))
