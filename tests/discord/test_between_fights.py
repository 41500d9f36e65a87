"""Asks, contests, countdowns and notes, as a GM and two players use them."""

import re

import pytest

from boxcars.discord import responder, tallies
from tests.discord.standin.service import until

SPOT = {"characters": "party", "roll": "1d20 >= 13", "label": "Notice the tripwire"}


@pytest.fixture
def ask(table, host, monkeypatch):
    """Gives the GM's tally, and the channel's message."""
    monkeypatch.setattr(tallies, "LOOK_SECONDS", 0.05)

    def asked(**options):
        exchange = table.gm("ask", **SPOT | options)
        assert exchange.public == ""
        return exchange.reply, host.catch_up()[-1]

    return asked


def test_each_player_answers_one_message_and_the_tally_fills(table, ask, host, night):
    _, troh, ava, guest = table
    tally, message = ask()
    assert list(message.buttons) == ["Roll", "Real dice", "Locus point", "GM: Tally"]
    assert "0 of 2 rolled" in tally.text
    assert "No character of yours" in guest.presses(message, "Roll").private
    assert "Only the GM" in ava.presses(message, "GM: Tally").private
    form = ava.presses(message, "Real dice")
    assert "1 × d20" in str(form.form) and ava.submits(form, dice="21").public == ""
    failed = ava.submits(form, dice="3").reply
    assert "Notice the tripwire" in failed.text and "Reroll with Locus" in failed.buttons
    assert "No character of yours" in ava.presses(message, "Roll").private
    until(lambda: "1 of 2 rolled, 0 succeeded" in tally.text)
    host.restart()
    assert "Troh declares a Locus point" in troh.presses(message, "Locus point").public
    assert not message.buttons and "2 of 2 rolled, 1 succeeded" in table.gm.sees("asks show")


def test_answers_at_one_moment_count_once_each(table, ask, host, night):
    _, message = ask()
    presses = [who.press(message, "Roll") for who in (table.troh, table.ava) * 2]
    for press in presses:
        host.discord.deliver(press)
    assert sum(bool(host.wait(press).public) for press in presses) == 2
    assert str(night.tallies()[0]).startswith("2 of 2 rolled")


def test_a_blind_ask_stays_blind(table, ask, host, night):
    gm, _, ava, _ = table
    tally, message = ask(blind=True)
    answer = ava.submits(ava.presses(message, "Real dice"), dice="17")
    assert answer.public == "" and answer.private == "**A blind roll, for the GM's eyes only**"
    until(lambda: "1 of 2 rolled, 1 succeeded" in tally.text)
    assert gm.presses(tally, "Roll for the rest").public == "" and "2 of 2" in tally.text
    assert host.catch_up() == [message] and "1d20" not in message.text + ava.sees("log")


def test_the_gm_rolls_for_the_absent_and_a_player_of_two_chooses(table, ask, host, night):
    gm, _, ava, _ = table
    ava.sees("add", name="Bo")
    _, message = ask()
    tally = gm.presses(message, "Roll").reply
    own = ava.presses(message, "Roll").reply
    assert [item["label"] for item in own.menus[0]["options"]] == ["Ava", "Bo"]
    assert "Bo rolls" in ava.chooses(own, "Bo", under="Roll").public
    until(lambda: "1 of 3 rolled" in tally.text)
    assert "Troh rolls" in gm.submits(gm.chooses(tally, "Troh", under="Real"), dice="20").public
    assert "Ava rolls" in gm.presses(tally, "Roll for the rest").public
    assert "3 of 3 rolled" in tally.text and not tally.menus
    gm.presses(tally, "Close the ask")
    assert "Those rolls are over" in tally.text


def test_an_ask_from_elsewhere_is_announced_and_waits(table, host, night):
    table.gm.says("campaign announce")
    night.do("add", name="Extra", count=48)
    night.do("ask", characters="party", roll="xp throw --target 8")
    message = host.catch_up()[-1]
    assert "Troh throws" in table.troh.presses(message, "Roll").public
    assert "Roll" in table.ava("waiting").reply.buttons
    tally = table.gm.presses(message, "GM: Tally").reply
    assert "Extra 1 throws" in table.gm.presses(tally, "Roll for the rest").public
    assert "50 of 50 rolled" in tally.text


def test_contests_countdowns_notes_and_redo(table, host, night):
    gm, _, ava, _ = table
    sides = {"text": "1d20+3", "opponent": "Troll", "opponent_text": "1d20+4"}
    assert "Ava wins" in ava.says("contest", **sides, dice="12,10")
    assert "%" in ava.sees("contest", **sides, odds=True)

    gm.says("countdown", name="Alarm", size=6)
    assert "●●○○○○" in gm.says("countdown", name="Alarm", amount="+2")
    gm.sees("countdown", name="Ritual", size=4, hidden=True)
    assert "Ritual goes to 1" in gm.sees("countdown", name="Ritual", amount="+1")
    assert gm.types("countdown", "name") == ["Alarm", "Ritual"]
    assert ava.types("countdown", "name") == ["Alarm"]
    assert "Ritual" in gm.sees("countdowns") and "Ritual" not in ava.sees("countdowns")

    ava.says("note", text="The baron lied.")
    gm.sees("note", text="The baron is a vampire", hidden=True)
    assert "vampire" in gm.sees("log", find="baron") and "vampire" not in ava.sees(
        "log", find="baron"
    )
    assert "Alarm" not in gm.sees("log", find="baron")

    gm.says("campaign announce")
    night.do("countdown", name="Alarm", amount="+4")
    gm.says("undo")
    assert "Alarm goes to 6" in gm.says("redo")


def test_help_is_grouped_and_names_every_command(host, discord):
    guide = host.member("Gus").sees("help")
    assert "### In a fight" in guide and "### Between fights" in guide
    assert {*re.findall(r"/([\w-]+)", guide), "help"} == {
        one["name"] for one in discord.rest.commands
    }


def test_tables_come_from_an_attached_file(table, host):
    gm, troh, ava, _ = table
    loot = b"# Loot\n\n| d6 | Find |\n|---|---|\n| 1-3 | @everyone's boots |\n| 4-6 | 1d4 gems |\n"

    def sent(who, content=loot, **options):
        exchange = host.exchange(who.attaching("import-tables", "loot.md", content, **options))
        assert exchange.public == ""
        return exchange.private

    assert "1d4 gems" in sent(gm, dry_run=True) and gm.types("roll", "text") == []
    assert "Cannot read 'loot.md'" in sent(gm, loot.replace(b"4-6", b"3-6"))
    assert "Saved 1 table" in sent(gm)
    assert (gm.types("roll", "text"), ava.types("roll", "text")) == (["Loot"], [])
    assert "3 (1d4) gems" in gm.says("roll", text="Loot", dice="4,3")
    assert "@everyone's boots" in gm.says("roll", text="Loot", dice="1")
    assert "50" in gm.sees("odds", text="Loot")
    assert "Saved 1 table" in sent(ava, name="Pockets")
    assert (ava.types("roll", "text"), troh.types("roll", "text")) == (["Pockets"], [])


def test_save_takes_a_file_of_tables_or_a_script(table, host):
    gm, long = table.gm, "A long tale. " * 100
    host.exchange(gm.attaching("save", "t.md", f"# Tales\n1. Short\n2. {long}End".encode()))
    host.exchange(gm.attaching("save", "t.dice", b"let x = 1d6\nx + x", name="Twice"))
    assert "tale. End" in gm.says("roll", text="Tales", dice="2")
    assert "Short" not in gm("odds", text="Tales").public
    assert "8" in gm.says("roll", text="Twice", dice="4")


def test_a_deck_is_previewed_drawn_from_and_reset(table, host):
    gm, deck = table.gm, b"# Omens\nCrow\nComet\nFrost"

    def sent(**options):
        return host.exchange(gm.attaching("save", "t.md", deck, more="--no-repeats", **options))

    assert "without repeats" in sent(dry_run=True).private and gm.types("roll", "text") == []
    sent(share=True)
    assert "Frost, Crow" in table.ava.says("roll", text="2x Omens", dice="frost, crow")
    assert "Comet" in gm.says("roll", text="Omens")
    assert "resets Omens" in gm.says("reset", name="Omens")


def test_a_table_is_pasted_into_a_form(table, monkeypatch):
    monkeypatch.setattr(responder, "DEFER_AFTER", 0)
    form = table.gm("import-tables", name="Weather", share=True)
    saved = table.gm.submits(form, text="1. Rain\n2. Fog\n3. Sun\n4. Hail")
    assert saved.public == "" and "Saved 1 table" in saved.private
    assert "Fog" in table.ava.says("roll", text="Weather", dice="2")


def test_an_earlier_tally_goes_on_filling_and_says_when_it_stops(table, ask, monkeypatch):
    first, message = ask(blind=True)
    monkeypatch.setattr(tallies, "LIVE_SECONDS", 0)
    second, _ = ask(label="Listen")
    table.ava.presses(message, "Roll")
    until(lambda: "1 of 2 rolled" in first.text and "Press Refresh" in second.footer)
    table.troh.presses(message, "Roll")
    until(lambda: "1 of 2 rolled" not in first.text)
    assert "2 of 2 rolled" in first.text
    table.gm.presses(first, "Close the ask")
    assert "Those rolls are over" in first.text


def test_a_session_or_a_round_that_has_ended_is_not_ended_again(table, night):
    for name in ("round", "session"):
        night.do(f"end.{name}")
        night.do("roll", text="d6")
        before = night.info()
        assert "ended" in table.gm.sees(f"end {name}", **{name: 1})
        assert night.info() == before


def test_with_no_one_named_the_gm_means_the_party(table, night):
    gm, _, ava, _ = table
    gm("ask", roll="1d20 >= 13")
    gm("rest")
    ava("rest")
    titles = [one.title for one in night.log(limit=3)][::-1]
    assert titles[:2] == ["Ava rests", "Troh and Ava rest"] and "asks Troh and Ava" in titles[2]


def test_a_turn_order_that_no_one_rolled_has_no_numbers(table, night):
    night.do("turns.start", roll="0")
    said = table.gm.sees("turns show")
    assert "Troll" in said and "` 0`" not in said
