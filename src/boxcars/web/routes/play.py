"""Doing and asking, as the JSON API and the pages both need it."""

import asyncio
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

import msgspec
from litestar.response import Stream
from msgspec.structs import replace

from boxcars.campaign import Actor, Outcome, Request
from boxcars.campaign.request import Hidden
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.errors import Refusal
from boxcars.kit import Report, Table
from boxcars.text.values import read_int, within
from boxcars.web import feed
from boxcars.web.access.limits import MAX_PREVIEWS, MAX_QUESTIONS
from boxcars.web.context import Reply, RequestContext
from boxcars.web.views.render import entry_card

T = TypeVar("T")
Build = Callable[[], Request]
Review = Callable[[Table], None]
"""Sees what a request has done before it is kept, and may refuse it."""


def _about(text: str) -> msgspec.Meta:
    return msgspec.Meta(description=text)


class ActionBody(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """The body of a request to do or ask something."""

    arguments: dict[str, Any] = {}
    dice: Annotated[str | list[int] | None, _about("Real dice from the table.")] = None
    seed: Annotated[int | str | None, _about("Roll repeatably. GM only.")] = None
    settings: Annotated[dict[str, Any], _about("Settings for this request alone. GM only.")] = {}
    hidden: Annotated[
        Hidden | None, _about("gm: the GM and the roller see it. blind: the GM alone.")
    ] = None
    key: Annotated[str | None, _about("A request sent twice with one key happens once.")] = None


class AnswerBody(ActionBody, kw_only=True):
    """The body of a request that answers a follow-up."""

    choice: Annotated[
        int | str | None, _about("The choice's label, or its index from 0, if there are several.")
    ] = None


def request_for(ctx: RequestContext, action: str, body: ActionBody) -> Request:
    return _with_body(Request(action, by=ctx.by), body)


def answer_for(ctx: RequestContext, follow_up: str, body: AnswerBody) -> Request:
    return _with_body(ctx.campaign.answer_request(follow_up, body.choice, by=ctx.by), body)


def _with_body(request: Request, body: ActionBody) -> Request:
    fields = {name: getattr(body, name) for name in ActionBody.__struct_fields__}
    return replace(request, **fields | {"arguments": request.arguments | body.arguments})


def named(ctx: RequestContext) -> Actor:
    """The log calls a player after their character, whatever that is called today."""
    for id in sorted(ctx.by.characters):
        try:
            name = ctx.campaign.sheet_view(id, by=ctx.by).name
        except Refusal:
            continue  # The GM undid the entry that made them.
        return replace(ctx.by, name=f"{name}'s player")
    return ctx.by


def carry_out(
    ctx: RequestContext, body: ActionBody, build: Build, review: Review | None
) -> Outcome:
    by = named(ctx)

    def seat(outcome: Outcome) -> None:
        if outcome.added and not by.gm:
            ctx.seats.people.give(by.id, outcome.added)

    # The request is built only if it is new: a retry's follow-up was closed by its first try.
    def play(builder: EntryBuilder) -> None:
        builder.run(replace(build(), by=by))
        if review:
            review(builder.table)

    sent = ctx.request.url.path, body
    return ctx.campaign.compose(play, by=by, key=body.key, sent=sent, then=seat)


async def perform(
    ctx: RequestContext, body: ActionBody, build: Build, review: Review | None = None
) -> Outcome:
    """A player who makes a character plays them."""
    outcome = await asyncio.to_thread(carry_out, ctx, body, build, review)
    ctx.feed.wake()
    return outcome


async def ask(
    ctx: RequestContext, request: Request, shape: Callable[[Report], T], *, preview: bool = False
) -> T:
    pool = ctx.server.previews if preview else ctx.server.questions
    most = MAX_PREVIEWS if preview else MAX_QUESTIONS
    with ctx.server.asking.one_for(f"{ctx.person}/{preview}", most):
        return await pool.ask_as(shape, ctx.campaign.path if ctx.seated else None, request)


async def claim(ctx: RequestContext, character: str) -> str:
    id = await asyncio.to_thread(ctx.seats.claim, ctx.by, character)
    ctx.feed.seats_changed()
    return id


def card(outcome: Outcome, by: Actor) -> str:
    return entry_card(outcome, undoable=by.gm)


async def _listener(
    ctx: RequestContext, token: str, cursor: int | None, cards: feed.DrawCard | None
) -> feed.Listener:
    """With no cursor given, it starts from now."""
    if resumed := ctx.request.headers.get("last-event-id"):
        cursor = within(read_int(resumed, "Last-Event-ID"), "Last-Event-ID", 0, 10**15)
    if cursor is None:
        cursor = (await asyncio.to_thread(ctx.campaign.info))["latest"]
    return feed.Listener(token, ctx.edition, cursor, cards=cards)


async def events(
    ctx: RequestContext, token: str, after: int | None, cards: feed.DrawCard | None
) -> Stream:
    stream = ctx.feed.stream(await _listener(ctx, token, after, cards))
    return Stream(stream, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


async def news(ctx: RequestContext, token: str, cards: feed.DrawCard) -> Reply:
    """The events so far and no more, for a connection that carries no streams."""
    listener = await _listener(ctx, token, ctx.number("after"), cards)
    found: list[tuple[feed.Listener, bytes]] = []
    reached = None
    # A long run of hidden entries moves the cursor and gives nothing.
    while not found and reached != (reached := listener.cursor):
        found = await asyncio.to_thread(feed.news, ctx.seats, [listener])
    return Reply(b"".join(events for _, events in found), media_type="text/plain")
