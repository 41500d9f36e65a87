"""Who is who in one campaign, as its Discord server knows them. It is kept on the desk."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from boxcars.campaign import Actor, Campaign

_KEY = "discord"
BYSTANDER = Actor("discord", "The channel")
"""Whatever is posted for a whole channel is built from this person's view."""


class Seats(msgspec.Struct):
    server: str = ""
    """The one server that may play the campaign."""
    tag: str = ""
    gms: list[str] = []
    claims: dict[str, str] = {}
    """The member who plays each character, both by id."""

    def actor(self, user: str, name: str) -> Actor:
        played = frozenset(id for id, player in self.claims.items() if player == user)
        return Actor(f"discord-{user}", name, user in self.gms, played)


def seats_of(campaign: Campaign) -> Seats:
    return msgspec.convert(campaign.desk.get(_KEY, {}), Seats)


@contextmanager
def reseating(campaign: Campaign) -> Iterator[Seats]:
    """The seats under the write lock. What is changed in them is saved."""
    with campaign.transaction():
        seats = seats_of(campaign)
        yield seats
        campaign.desk.put(_KEY, seats)


def seat_gm(campaign: Campaign, server: str, user: str) -> None:
    """Give the campaign to a server. If another had it, that one's members lose their seats."""
    with reseating(campaign) as seats:
        if seats.server != server:
            seats.server, seats.tag, seats.gms, seats.claims = server, secrets.token_hex(6), [], {}
        seats.gms = list(dict.fromkeys([*seats.gms, user]))


def unseat_all(campaign: Campaign) -> None:
    campaign.desk.delete(_KEY)
