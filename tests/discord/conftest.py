from typing import NamedTuple

import pytest

from boxcars.discord import directory
from tests.discord.host import Host, stand_in
from tests.discord.standin.members import Member


@pytest.fixture(autouse=True)
def discord(monkeypatch):
    """The stand-in. No test here can reach the live service, whether it asks for this or not."""
    with stand_in(monkeypatch) as service:
        yield service


@pytest.fixture
def host(discord, private_home):
    running = Host(discord)
    running.start()
    yield running
    running.stop()


class Table(NamedTuple):
    gm: Member
    troh: Member
    ava: Member
    guest: Member


@pytest.fixture
def table(host, night):
    """The sample campaign in a channel, with its GM, two players and someone who just watches."""
    people = Table(*map(host.member, ("Greta", "Theo", "Anna", "Gus")))
    with directory.opened(write=True) as listings:
        code = listings.new_code(night.path)
    people.gm.says("campaign link", code=code)
    people.troh.says("claim", character="Troh")
    people.ava.says("claim", character="Ava")
    return people


@pytest.fixture
def load_rule(host):
    """Restart the bot with a rule file."""

    def load(path):
        host.rulebook.add_file(path)
        host.restart()

    return load


@pytest.fixture
def ambush(table, night):
    """The table, with hit points and attacks, and three raiders who wait offstage."""
    night.do("retire", character="Troll")
    night.do("set", character="Ava", counters="HP 12, AC 15, Arrows 20")
    night.do("set", character="Troh", counters="HP 9, AC 12")
    night.do("add", name="Goblin", monster=True, offstage=True, counters="HP 77, AC 13")
    for who, name, text, damage in (
        ("Goblin", "scimitar", "1d20+4 >= @target.AC", "1d6+2"),
        ("Ava", "sword", "1d20+100 >= @target.AC", "5"),
        ("Ava", "bow", "1d20+100 >= @target.AC", "3"),
    ):
        night.do("save", name=name, text=text, damage=damage, character=who)
    night.do("add", name="Raider", like="Goblin", count=3, group="Ambush", offstage=True)
    night.do("settings", changes="natural_20=off")
    return table
