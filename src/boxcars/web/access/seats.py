"""The ways to a seat. On the web a seat is one device, and the characters that it plays.

The campaign holds only ids. A link or a token is an id signed with this machine's key, so
a copy of the campaign file lets no one in.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from boxcars.campaign import GM, Actor, Campaign
from boxcars.campaign.people import actor
from boxcars.errors import NotAllowed, StorageError, TooLarge
from boxcars.web.access.keys import KeyFile, matches

MAX_SEATS = 200
_INVITE = "web/invite"
ONLOOKER = Actor("screen", "The screen")
"""Who the table's screen is drawn for: someone who plays no one."""


class SeatKeys:
    """The links and tokens that lead to a campaign's seats."""

    def __init__(self, campaign: Campaign, keys: KeyFile) -> None:
        self.campaign = campaign
        self.keys = keys
        self.people = campaign.people("web")
        if shut_out := self.people.seats().keys() & keys.read().dropped:
            with suppress(StorageError):  # They get no further in a file that is read-only.
                self.people.remove(shut_out)

    def invite(self) -> str:
        """The secret part of the players' link."""
        return self.keys.read().sign("invite", self._invite_id())

    def screen(self) -> str:
        """The secret part of the screen's link. It shows the players' link, so it ends with it."""
        return self.keys.read().sign("screen", self._invite_id())

    def is_screen(self, token: str) -> bool:
        return not self.campaign.sheetless and matches(token, self.screen())

    def _invite_id(self) -> str:
        local, renewed = self.campaign.local, self.keys.read().renewed
        if local.get(_INVITE, None) is None:
            with self.campaign.transaction():
                local.put(_INVITE, local.get(_INVITE, secrets.token_hex(8)))
        id: str = local.get(_INVITE)
        while id in renewed:
            id = renewed[id]
        return id

    def idle(self) -> list[str]:
        """The ids of the seats that have no character in play, oldest first."""
        return [id for id, seat in self.people.seats().items() if not self.people.in_play(seat)]

    def renew_invite(self) -> None:
        """The old link stops working, with the screen's and each seat that plays no one."""
        with self.campaign.transaction():
            fresh, idle = secrets.token_hex(8), self.idle()
            self.keys.shut_out(self._invite_id(), fresh, idle)
            self.campaign.local.put(_INVITE, fresh)
            self.people.remove(idle)

    def join(self, invite: str) -> str:
        """Make a seat, and give its token."""
        if self.campaign.sheetless or not matches(invite, self.invite()):
            raise NotAllowed("That link is not valid here any more. Ask the GM for a new one.")
        id = secrets.token_hex(8)
        with self.campaign.transaction():
            if len(self.people.seats()) >= MAX_SEATS:
                if not (idle := self.idle()):
                    raise TooLarge(f"All {MAX_SEATS} seats are taken. Ask the GM to release one.")
                self.people.remove(idle[:1])
            self.people.join(id)
        return f"{id}.{self.keys.read().sign('seat', id)}"

    def actors(self, tokens: Sequence[str]) -> list[Actor | None]:
        """Whom each token stands for, if anyone."""
        keys = self.keys.read()
        seat_of = self.people.seats().get if len(tokens) > 1 else self.people.seat

        def one(token: str) -> Actor | None:
            if matches(token, keys.gm):
                return GM
            id, _, signature = token.partition(".")
            if id in keys.dropped or not (
                id.isascii() and matches(signature, keys.sign("seat", id))
            ):
                return None
            return actor(id, "A guest", seat) if (seat := seat_of(id)) else None

        return [one(token) for token in tokens]

    def claim(self, by: Actor, character: str) -> str:
        """Give a free character, named by name or id, to a seat. Gives the character's id."""
        # The GM plays everyone already, and has no seat.
        return (self.people.find(character) if by.gm else self.people.claim(by, character))[0]
