"""The fight's slash commands: what they complete, assume, and keep from the channel."""

from boxcars.discord import responder
from tests.discord.test_delivery import while_locked


def test_completions(ambush, night):
    gm, _, ava, _ = ambush
    assert gm.types("enter", "characters")[:3] == ["Ambush", "Goblin", "Raider 1"]
    assert gm.types("add", "like", "gob") == gm.types("sheet", "character", "gob") == ["Goblin"]
    for command, option in (("add", "like"), ("enter", "characters"), ("roll", "at")):
        assert set(ava.types(command, option)) <= {"Ava", "Troh", "party"}
        assert ava.types(command, option, "gob") == []
    night.do("enter", characters="Ambush")
    night.do("tag", characters="Raider 1", tag="prone")
    assert gm.types("hurt", "characters")[-4:] == ["party", "monsters", "Ambush", "Raiders"]
    assert gm.types("hurt", "characters", "Ava, p") == ["Ava, party"]
    assert ava.types("hurt", "characters") == ["Ava"]
    assert ava.types("change", "number", "ar") == ["Arrows"]
    assert gm.types("change", "number", "a", character="raiders")[0] == "AC"
    assert ava.types("change", "number", character="Raider 1") == []
    assert (
        ava.types("tag", "tag")[:1] == gm.types("untag", "tag", characters="Raider 1") == ["prone"]
    )
    assert ava.types("roll", "text") == ava.types("forget", "name") == ["sword", "bow"]
    assert ava.types("roll", "text", as_="Raider 1") == ava.types("roll", "text", "2d6") == []
    assert gm.types("roll", "text", as_="Raider 1") == ["scimitar"]


def test_a_player_keeps_their_own_sheet_without_naming_it(ambush, night):
    gm, troh, ava, _ = ambush
    assert "Ava takes 7 damage" in ava.says("hurt", amount="7")
    assert "Ava loses 1 Arrows" in ava.says("change", number="Arrows", amount="-1")
    ava.says("tag", tag="prone")
    assert "**Ava** · bloodied\nHP: 5/12\nAC: 15\nArrows: 19\nTags: prone" in ava.sees("sheet")
    assert "- **Ava** · bloodied · Tags: prone" in troh.sees("party")
    assert "Ava rests" in ava.says("rest")
    assert "Troh and Ava rest" in gm.says("rest")
    assert "/turns start" in ava.sees("help")


def test_what_the_gm_types_of_monsters_stays_out_of_the_channel(ambush, host, night, monkeypatch):
    """Anyone who can see a reply can see its command, with all its options."""
    gm = ambush.gm
    gm.sees("enter", characters="Ambush")
    gm.sees("enter", characters="Goblin", count=1)
    gm.sees("add", name="Ogre", monster=True, counters="HP 59, AC 11")
    gm.sees("save", name="club", text="1d20+6", as_="Ogre")
    gm.sees("change", character="Ogre", number="HP", amount="-1")
    assert "HP 77 → 75" in gm.sees("hurt", characters="Ambush", amount="2", on="HP")
    gm.sees("exit", characters="Ogre")
    assert "%" in gm.sees("forecast", against="Goblin")
    assert "Left out of this forecast: Ogre" in gm.sees("forecast", against="Goblin, Ogre")
    assert gm.types("forecast", "against", "gob") == ["Goblin 1", "Goblin"]
    assert gm.types("forecast", "against", "goblin") == ["Goblin", "Goblin 1"]
    assert [one.text.split("\n")[0] for one in host.catch_up()] == [
        "**Raider 1, Raider 2 and Raider 3 enter**",
        "**Goblin 1 enters**",
        "**Raider 1, Raider 2 and Raider 3 take 2 damage**",
    ]
    monkeypatch.setattr(responder, "DEFER_AFTER", 0)
    slow = while_locked(host, night, gm.command("hurt", characters="Goblin", amount="1"))
    assert all(one.private for one in slow.messages)


def test_a_sheet_shows_a_whole_stat_block(ambush, night):
    night.do("set", character="Goblin", notes="Nimble Escape. " * 300)
    assert ambush.gm.sees("sheet", character="Goblin").count("Escape.") == 300
