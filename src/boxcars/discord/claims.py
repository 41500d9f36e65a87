"""`/claim` and `/release`: who plays whom."""

from typing import Any

from boxcars.discord.reply import Reply
from boxcars.discord.seats import reseating
from boxcars.discord.slash import Command, Option, Type
from boxcars.discord.text import mention, plain
from boxcars.discord.visit import Visit
from boxcars.errors import NotAllowed, Refusal
from boxcars.kit.words import fold, pick, quoted


def _chosen(visit: Visit) -> dict[str, Any]:
    typed, sheets = visit.call.options["character"], {one["name"]: one for one in visit.party()}
    missing = f"No character is called {quoted(typed)}."
    return sheets[pick(typed, sheets, missing, "Make one with /add.")]


def claim(visit: Visit) -> Reply:
    user = visit.call.user
    player = visit.call.options.get("player", user)
    with reseating(visit.campaign) as seats:
        sheet = _chosen(visit)
        if player != user:
            visit.require_gm("give a character to someone else")
        if sheet["monster"]:
            raise NotAllowed(f"{sheet['name']} is a monster, which the GM runs. Choose another.")
        if seats.claims.get(sheet["id"], user) != user and user not in seats.gms:
            raise NotAllowed(f"Someone plays {sheet['name']}. They or the GM can /release them.")
        seats.claims[sheet["id"]] = player
    return Reply([f"{mention(player)} plays **{plain(sheet['name'])}**."], public=True)


def release(visit: Visit) -> Reply:
    with reseating(visit.campaign) as seats:
        sheet = _chosen(visit)
        if sheet["id"] not in seats.claims:
            raise Refusal(f"No one plays {sheet['name']}. Take them with /claim.")
        if seats.claims.pop(sheet["id"]) != visit.call.user:
            visit.require_gm("release someone else's character")
    return Reply([f"**{plain(sheet['name'])}** is free to be claimed."], public=True)


def _begun(visit: Visit, typed: str) -> list[dict[str, Any]]:
    return [sheet for sheet in visit.party() if fold(sheet["name"]).startswith(fold(typed))]


def _unclaimed(visit: Visit, typed: str) -> list[str]:
    free = (one for one in _begun(visit, typed) if one["id"] not in visit.seats.claims)
    return [sheet["name"] for sheet in free if not sheet["monster"]]


def _claimed(visit: Visit, typed: str) -> list[str]:
    held = (one for one in _begun(visit, typed) if one["id"] in visit.seats.claims)
    return [sheet["name"] for sheet in held if visit.actor.plays(sheet["id"])]


COMMANDS = [
    Command(
        "claim",
        "Play a character that no one else plays.",
        claim,
        [
            Option("character", "The character.", required=True, complete=_unclaimed),
            Option("player", "GM: Give the character to this member.", Type.USER),
        ],
        lambda options: True,
    ),
    Command(
        "release",
        "Stop playing a character. The GM may release anyone's.",
        release,
        [Option("character", "The character.", required=True, complete=_claimed)],
        lambda options: True,
    ),
]
