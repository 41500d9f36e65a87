"""The real bot, running in a thread of its own against the stand-in."""

import asyncio
from collections import Counter
from contextlib import closing, contextmanager

import discord as discord_py
import yarl

from boxcars import Rulebook
from boxcars.discord.bot import Bot
from tests.discord.standin.members import HOME, Member
from tests.discord.standin.records import TOKEN
from tests.discord.standin.service import PATIENCE, LoopThread, StandIn, until


@contextmanager
def stand_in(monkeypatch):
    """A stand-in for Discord, with the client pointed at it."""
    with closing(StandIn()) as service:
        monkeypatch.setattr(discord_py.http.Route, "BASE", service.api)
        gateway = yarl.URL(service.gateway.url)
        monkeypatch.setattr(discord_py.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        yield service


class WatchedBot(Bot):
    """Counts the interactions that it has finished with, so that tests need not sleep."""

    def __init__(self, rulebook):
        super().__init__(rulebook, lambda name, link: None)
        self.finished = Counter()
        self.crashes = []
        self.joined = 0

    async def on_guild_join(self, guild):
        await super().on_guild_join(guild)
        self.joined += 1

    async def on_interaction(self, interaction):
        try:
            await super().on_interaction(interaction)
        except Exception as error:
            self.crashes.append(error)
        self.finished[str(interaction.id)] += 1

    async def catch_up(self):
        """Twice, as the first may find a pass that had already read the campaign."""
        for _ in range(2):
            await asyncio.gather(*await self._poster.look())
            await asyncio.gather(*await self._server_menus.look())

    async def before_identify_hook(self, shard_id, *, initial=False):
        """The stand-in needs no five seconds between shards."""


class Host:
    def __init__(self, discord):
        self.discord = discord
        self.bot = None
        self.rulebook = Rulebook()

    def start(self):
        gateway = self.discord.gateway
        ready = gateway.identified + gateway.shard_count
        self._thread, self.bot = LoopThread(), WatchedBot(self.rulebook)
        self._serving = self._thread.start(self.bot.serve(TOKEN))
        until(lambda: len(self.bot.shards) == gateway.shard_count or self._serving.done())
        if self._serving.done():
            self._serving.result()
        until(lambda: gateway.identified == ready)
        self.discord.invite(HOME)
        until(lambda: self.bot.joined)

    def begin_stopping(self):
        return self._thread.start(self.bot.close())

    def stop(self):
        self.begin_stopping().result(PATIENCE)
        self._serving.result(PATIENCE)
        self._thread.close()

    def restart(self):
        self.stop()
        self.start()

    def catch_up(self):
        """Have the bot look now at what was played elsewhere. Gives its own messages that stand."""
        self._thread.run(self.bot.catch_up())
        assert not self.discord.rest.faults
        return [one for one in self.discord.rest.posted if not one.deleted]

    def member(self, name):
        return Member(self, name)

    def wait(self, exchange, deliveries=1):
        until(lambda: self.bot.finished[exchange.id] >= deliveries)
        assert not self.bot.crashes
        assert not self.discord.rest.faults
        return exchange

    def exchange(self, exchange):
        self.discord.deliver(exchange)
        return self.wait(exchange)
