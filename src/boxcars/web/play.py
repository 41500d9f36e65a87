"""Doing and asking, as the JSON API and the pages both need it."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec
from litestar.response import Stream
from msgspec.structs import replace

from boxcars.campaign import Actor, Outcome, Request
from boxcars.campaign.request import Hidden
from boxcars.errors import Refusal
from boxcars.kit import Report
from boxcars.kit.values import read_int, within
from boxcars.web.feed import Listener
from boxcars.web.limits import MAX_PREVIEWS, MAX_QUESTIONS
from boxcars.web.visit import Visit

T = TypeVar("T")
Build = Callable[[], Request]


def _about(text: str) -> msgspec.Meta:
    return msgspec.Meta(description=text)


class Order(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """The body of a request to do or ask something."""

    arguments: dict[str, Any] = {}
    dice: Annotated[str | list[int] | None, _about("Real dice from the table.")] = None
    seed: Annotated[int | str | None, _about("Roll repeatably. GM only.")] = None
    settings: Annotated[dict[str, Any], _about("Settings for this request alone. GM only.")] = {}
    hidden: Annotated[
        Hidden | None, _about("gm: the GM and the roller see it. blind: the GM alone.")
    ] = None
    key: Annotated[str | None, _about("A request sent twice with one key happens once.")] = None


class Answer(Order, kw_only=True):
    choice: Annotated[
        int | str | None, _about("The choice's label, or its index from 0, if there are several.")
    ] = None


def request_for(visit: Visit, action: str, order: Order) -> Request:
    return _as_ordered(Request(action, by=visit.by), order)


def answer_for(visit: Visit, follow_up: str, order: Answer) -> Request:
    return _as_ordered(visit.campaign.answer_request(follow_up, order.choice, by=visit.by), order)


def _as_ordered(request: Request, order: Order) -> Request:
    fields = {name: getattr(order, name) for name in Order.__struct_fields__}
    return replace(request, **fields | {"arguments": request.arguments | order.arguments})


def _named(visit: Visit) -> Actor:
    """The log calls a player after their character, whatever that is called today."""
    for id in sorted(visit.by.characters):
        try:
            name = visit.campaign.sheet(id, by=visit.by)["name"]
        except Refusal:
            continue  # The GM undid the entry that made them.
        return replace(visit.by, name=f"{name}'s player")
    return visit.by


def _carry_out(visit: Visit, key: str | None, build: Build) -> Outcome:
    campaign = visit.campaign
    with campaign.transaction():
        # A retry must not trip over the follow-up that its first try closed.
        if key is not None and (done := campaign.recall(key, by=visit.by)):
            return done
        request = build()
        outcome = campaign.perform(replace(request, by=_named(visit)))
        visit.seats.give(visit.by, outcome.added)
        return outcome


async def perform(visit: Visit, key: str | None, build: Build) -> Outcome:
    """A player who makes a character plays them."""
    outcome = await asyncio.to_thread(_carry_out, visit, key, build)
    visit.feed.wake()
    return outcome


async def ask(
    visit: Visit, request: Request, shape: Callable[[Report], T], *, preview: bool = False
) -> T:
    asker = visit.site.previews if preview else visit.site.questions
    most = MAX_PREVIEWS if preview else MAX_QUESTIONS
    with visit.site.asking.one_for(f"{visit.person}/{preview}", most):
        return await asker.ask_as(shape, visit.campaign.path if visit.seated else None, request)


async def claim(visit: Visit, character: str) -> str:
    id = await asyncio.to_thread(visit.seats.claim, visit.by, character)
    visit.feed.seats_changed()
    return id


async def listener(visit: Visit, *, cards: bool) -> Listener:
    """With no cursor given, it starts from now."""
    cursor = visit.number("after")
    if resumed := visit.request.headers.get("last-event-id"):
        cursor = within(read_int(resumed, "Last-Event-ID"), "Last-Event-ID", 0, 10**15)
    if cursor is None:
        cursor = (await asyncio.to_thread(visit.campaign.info))["latest"]
    return Listener(visit.token, cursor, cards=cards)


async def events(visit: Visit, *, cards: bool) -> Stream:
    stream = visit.feed.stream(await listener(visit, cards=cards))
    return Stream(stream, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
