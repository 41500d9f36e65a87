"""Bringing monsters and characters in on the web, after a preview."""

from base64 import b64encode

from playwright.sync_api import expect

from boxcars.campaign import exchange
from tests.web.browsing import tap

GUARD = "Guard: AC 7 [12], HD 1 (4hp), Att 1 x spear (1d6), THAC0 19 [0], ML 7"


def sent(client, **body):
    return client.post("/api/import", json=body)


def test_the_gm_pastes_a_monster_and_confirms_what_was_previewed(room, table, books):
    gm = room.gm(table)
    tap(gm, "Paste a stat block", "link")
    box, confirm = gm.get_by_label("Paste a stat block"), gm.get_by_role("button", name="Import")
    box.fill("A guard, I think")
    tap(gm, "Preview")
    expect(gm.get_by_role("alert").first).to_contain_text("Cannot import")
    expect(box).to_have_value("A guard, I think")
    box.fill(GUARD)
    tap(gm, "Preview")
    expect(confirm).to_be_visible()
    box.fill(GUARD.replace("4hp", "5hp"))
    expect(confirm).to_be_hidden()
    tap(gm, "Preview")
    expect(gm.locator(".report")).to_contain_text("HP 5/5")
    assert books.info()["latest"] == 4
    confirm.dblclick()
    expect(box).to_have_value("")
    assert books.info()["latest"] == 5

    books.do("set", character="Guard", stat_block="Actions\nShout. <b>Help</b> comes in 1d4 turns.")
    books.do("save", character="Guard", name="Shout", text="1d4")
    tap(gm, "Open the sheet", "link")
    expect(gm.locator("main").get_by_text("<b>Help</b> comes")).to_be_visible()
    tap(gm, "Roll Shout")
    expect(gm.locator("#feed .entry").first).to_contain_text("1d4")


def test_a_player_imports_their_character_and_later_updates_it(room, table, books):
    phone = room.open(table.players_link)

    def bring(hit_points):
        csv = f"name,HP,features\nMira,{hit_points},Keen Eye. She sees far.".encode()
        file = {"name": "mira.csv", "mimeType": "text/csv", "buffer": csv}
        phone.get_by_label("Choose a file").set_input_files(file)
        tap(phone, "Preview")
        tap(phone, "Import")
        expect(phone.get_by_role("heading", name="Mira", exact=True, level=1)).to_be_visible()

    tap(phone, "Import a sheet", "link")
    bring(9)
    phone.get_by_text("Features", exact=True).click()
    expect(phone.get_by_text("She sees far.")).to_be_visible()
    tap(phone, "Update from a file", "link")
    bring(15)
    assert books.sheet("Mira")["counters"]["HP"]["max"] == 15


def test_a_program_previews_and_imports_once(table, books):
    gm = table.gm()
    assert sent(gm, text=GUARD, dry_run=True).json()["sheets"][0]["name"] == "Guard"
    file = b64encode(GUARD.encode()).decode()
    assert [sent(gm, file=file, key="a").json()["entry"] for _ in range(2)] == [5, 5]
    assert "imported already" in sent(gm, text=GUARD).json()["error"]
    assert "nothing to import" in sent(gm, text=" ").json()["error"]
    assert "not both" in sent(gm, text=GUARD, file=file).json()["error"]
    assert "10 MB" in sent(gm, text="x" * (exchange.MAX_BYTES + 1)).json()["error"]
    assert books.info()["latest"] == 5


def test_a_player_imports_only_their_own_and_learns_of_no_one_else(table, books):
    books.do("add", name="Lurker", monster=True, offstage=True, counters="HP 77")
    guest = table.player()
    assert sent(guest, text=GUARD).status_code == 403
    assert sent(guest, text="name\nBo\nCy").status_code == 403

    def answer(name):
        reply = sent(guest, text=f"name,HP\n{name},5", update=True, dry_run=True)
        return reply.json()["error"].replace(name, "")

    assert answer("Lurker") == answer("Troh") == answer("Nobody")
    sent(guest, text="name,HP\nBo,5").raise_for_status()
    assert guest.get("/api/sheet?character=Bo").json()["counters"]["HP"]["value"] == 5
