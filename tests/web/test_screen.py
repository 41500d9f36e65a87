"""The table's screen follows the game, can do nothing, and knows what every player knows."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from boxcars.campaign import Request
from tests.rules.scenes import play
from tests.web.serving import do, secret_of

TELEVISION = {"viewport": {"width": 1280, "height": 720}}
FIGHT = [
    "add Bo --counters 'HP 20, AC 15'",
    "add Imp --monster --counters 'HP 37, AC 13'",
    "save axe '1d20+6 >= @target.AC' --damage 1d12+3 --as Bo",
    "turns start",
]


def test_it_follows_a_fight(table, books, room):
    screen = room.open(table.screen_link, TELEVISION)
    expect(screen.get_by_role("img", name="A QR code of the players' link")).to_be_visible()
    play(books, [*FIGHT, "countdown Ritual --size 6", "tag Imp prone"])
    play(books, ["roll axe --as Bo --at Imp | 17,12", "hurt Imp 5"])
    roll, imp = screen.locator(".entry"), screen.locator(".places li", has_text="Imp")
    expect(imp).to_contain_text(re.compile("bloodied.*prone", re.S))
    expect(roll).to_contain_text("Bo attacks Imp with axe")
    assert roll.get_by_role("img", name="d20: 17").bounding_box()["height"] >= 100
    expect(screen.locator("[aria-current]")).to_contain_text(books.turns().current)
    expect(screen.get_by_role("list", name="Countdowns")).to_contain_text("Ritual 0 of 6")
    assert Axe().run(screen).response["violations"] == []
    assert screen.locator("a, button, form, input").count() == 0
    assert screen.evaluate("document.documentElement.scrollHeight") <= 720

    play(books, ["undo", "undo"])
    expect(imp).to_contain_text("unhurt")
    expect(screen.locator("main")).not_to_contain_text("axe")
    do(table.gm(), "countdown", name="Ritual", remove=True).raise_for_status()
    expect(screen.get_by_role("list", name="Countdowns")).to_have_count(0)

    table.gm().post("/ui/renew/players").raise_for_status()
    table.read_links()
    expect(screen.get_by_text("This screen's link was renewed")).to_be_visible()


def test_it_shows_no_initiative_where_no_one_rolls_it(table, books):
    play(books, [*FIGHT[:-1], "turns start --roll 0"])
    shown = table.gm().get(table.screen_link).text
    assert "Turn order" in shown and 'class="initiative"' not in shown
    play(books, ["turns stop", "turns start"])
    assert 'class="initiative"' in table.gm().get(table.screen_link).text


def test_it_keeps_secrets_even_in_the_browser_of_one_who_knows_them(table, books):
    play(books, [*FIGHT, "add Lurker --monster --offstage"])
    books.perform(Request("tag", {"characters": "Imp", "tag": "cursed"}, hidden="gm"))
    bo = table.player("Bo")
    bo.post("/api/do/roll", json={"arguments": {"text": "1d4 # Whisper"}, "hidden": "gm"})
    assert "Whisper" in bo.get("/log").text
    pages = {one.get(table.screen_link).text for one in (table.client(), table.gm(), bo)}
    assert len(pages) == 1
    assert [
        word for word in ("Lurker", "cursed", "Whisper", "/37", "/20<") if word in min(pages)
    ] == []


def test_its_link_gives_no_seat(table, books):
    holder = table.client(secret_of(table.screen_link))
    assert "set-cookie" not in holder.get(table.screen_link).headers
    assert do(holder, "roll", text="1d6").status_code == 401
    assert holder.get("/api/log").status_code == 401
    invite = {"invite": secret_of(table.screen_link)}
    assert holder.post("/api/join", json=invite).status_code == 403
    for end in ("", "/news", "/events"):
        assert holder.get(f"/screen/{secret_of(table.players_link)}{end}").status_code == 401
