"""The state of the running server."""

import asyncio
from collections.abc import Callable

from boxcars.campaign import Campaign, home
from boxcars.campaign.workers.pool import QuestionPool
from boxcars.web.access import limits
from boxcars.web.access.address import Address
from boxcars.web.access.keys import KeyFile
from boxcars.web.access.seats import SeatKeys
from boxcars.web.feed import RESET, Feed


class ServerState:
    """What all requests share: the campaign being served, and the workers for its odds."""

    def __init__(
        self, campaign: Campaign, address: Address, announce: Callable[["ServerState"], None]
    ) -> None:
        self.address = address
        self.rulebook = campaign.rulebook.of_campaign(None)
        self.announce: Callable[[], None] = lambda: announce(self)
        """Tell the terminal the links, whenever they change."""
        self.keys = KeyFile(home.made_folder())
        self.seats = SeatKeys(campaign, self.keys)
        self.feed = Feed(self.seats)
        self.rate = limits.Rate()
        self.asking = limits.AtOnce()
        # Three queues, so that neither the odds beside a Roll button nor those that follow the
        # typing in the lab wait behind a long question.
        self.previews = QuestionPool(
            campaign.rulebook, workers=2, seconds=limits.PREVIEW_SECONDS, queue=64
        )
        self.drafts = QuestionPool(
            campaign.rulebook, workers=1, seconds=limits.DRAFT_SECONDS, queue=16
        )
        self.questions = QuestionPool(
            campaign.rulebook, workers=2, seconds=limits.QUESTION_SECONDS, queue=16
        )

    def gm_link(self) -> str:
        return f"{self.address.local}/gm/{self.keys.read().gm}"

    def players_links(self) -> list[str]:
        if self.seats.campaign.sheetless:
            return []
        return [f"{base}/join/{self.seats.invite()}" for base in self.address.shared()]

    def screen_link(self) -> str | None:
        if self.seats.campaign.sheetless:
            return None
        return f"{self.address.shared()[0]}/screen/{self.seats.screen()}"

    async def switch(self, campaign: Campaign) -> None:
        """Serve another campaign. Open pages start afresh."""
        seats = await asyncio.to_thread(SeatKeys, campaign, self.keys)
        left, feed = self.seats, self.feed
        self.seats, self.feed, self.rate = seats, Feed(seats), limits.Rate()
        feed.close(RESET)
        await asyncio.to_thread(left.campaign.close)
        await asyncio.to_thread(self.announce)

    def close(self) -> None:
        self.previews.close()
        self.drafts.close()
        self.questions.close()
        self.seats.campaign.close()
