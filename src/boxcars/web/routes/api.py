"""The JSON API. It is public: /openapi.json is written from these types and docstrings."""

from functools import partial
from typing import Annotated, Any, cast

import msgspec
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.response import Stream
from msgspec import UNSET, UnsetType

from boxcars.campaign import Outcome, Request, exchange
from boxcars.campaign.views.waiting import Waiting
from boxcars.errors import NotAllowed
from boxcars.kit.game.countdowns import Countdown
from boxcars.kit.game.saved import Secrecy
from boxcars.kit.game.turn_order import TurnsView
from boxcars.web.access.limits import MAX_BODY
from boxcars.web.context import RequestContext
from boxcars.web.routes import importing, play
from boxcars.web.routing import route
from boxcars.web.views import render

USUAL_LOG, MAX_LOG = 20, 200
_FILE_IN_BASE64 = exchange.MAX_BYTES * 4 // 3 + MAX_BODY
Count = Annotated[int | None, QueryParameter(ge=0)]
Sheet = dict[str, Any]
"""Its keys depend on the campaign's rules."""


class Invite(msgspec.Struct):
    """The last part of the players' link."""

    invite: str


class Token(msgspec.Struct):
    """What a player sends with each request from then on."""

    token: str


class Claim(msgspec.Struct):
    """A character, by name or id."""

    character: str


class Claimed(msgspec.Struct):
    """The character that is now the caller's."""

    id: str


class CampaignInfo(msgspec.Struct):
    """The campaign, and how far it has got."""

    name: str
    game: str
    rules: list[str]
    session: int
    round: int


class Party(msgspec.Struct):
    """Each sheet, as far as the caller may see it."""

    party: list[Sheet]


class SavedRollBody(msgspec.Struct):
    """Dice text or a move, under a name. With no character, it is the campaign's."""

    name: str
    text: str
    character: str | None
    damage: str | None = None
    rows: int | UnsetType = UNSET
    """Of a random table, whose dice are its `text`."""
    move: dict[str, Any] | UnsetType = UNSET
    """What else a move was saved with, such as its `heal` and its `cost`."""


class Tables(msgspec.Struct, forbid_unknown_fields=True):
    """Random tables, as `text` or as a `file` in base64. Each needs a heading or the `name`."""

    text: str = ""
    file: bytes = b""
    file_name: str = ""
    name: str | None = None
    share: bool | None = None
    secrecy: Secrecy | None = None
    no_repeats: bool | None = None
    dry_run: bool = False
    key: str | None = None


class Countdowns(msgspec.Struct):
    """A campaign's countdowns."""

    countdowns: list[Countdown]


class SavedRolls(msgspec.Struct):
    """The saved rolls that the caller may see."""

    saved: list[SavedRollBody]


class FollowUps(msgspec.Struct):
    """The open follow-ups, oldest first."""

    waiting: list[Waiting]


class Log(msgspec.Struct):
    """Entries, oldest first."""

    entries: list[Outcome]


@route("POST /api/join", "anyone")
def join(ctx: RequestContext, data: JSONBody[Invite]) -> Token:
    """Trade the end of the players' link for a token."""
    return Token(ctx.seats.join(data.invite))


@route("POST /api/claim")
async def claim(ctx: RequestContext, data: JSONBody[Claim]) -> Claimed:
    """Play a character who is free."""
    return Claimed(await play.claim(ctx, data.character))


@route("GET /api/campaign")
def campaign(ctx: RequestContext) -> CampaignInfo:
    """The name, game, rules, session and round."""
    return msgspec.convert(ctx.campaign.info(), CampaignInfo)


@route("GET /api/party")
def party(
    ctx: RequestContext, offstage: FromQuery[bool] = False, retired: FromQuery[bool] = False
) -> Party:
    """Everyone in play. The GM may ask for those offstage or retired too."""
    if (offstage or retired) and not ctx.by.gm:
        raise NotAllowed("Only the GM may list those offstage or retired. Leave that out.")
    return Party(ctx.campaign.party(by=ctx.by, offstage=offstage, retired=retired))


@route("GET /api/turns")
def turns(ctx: RequestContext) -> TurnsView:
    """The turn order, whose turn it is, and who is next."""
    return ctx.campaign.turns()


@route("GET /api/countdowns")
def countdowns(ctx: RequestContext) -> Countdowns:
    """The countdowns that the caller may see."""
    return Countdowns(ctx.campaign.countdowns(by=ctx.by))


@route("GET /api/saved")
def saved(ctx: RequestContext, character: FromQuery[str] = "") -> SavedRolls:
    """The saved rolls of the caller's characters, or of one of them, and the campaign's."""
    asked = Request("saved", {"character": character} if character else {}, ctx.by)
    return msgspec.convert(ctx.campaign.ask(asked).data, SavedRolls)


@route("POST /api/tables", "gm", largest=exchange.MAX_BYTES)
def tables(ctx: RequestContext, data: JSONBody[Tables]) -> dict[str, Any]:
    """Save the random tables in a text or a file. A dry run also gives their rows. GM only."""
    from boxcars.campaign.exchange.tables import save_tables

    wishes = ("name", "share", "secrecy", "no_repeats", "dry_run", "key")
    options = {one: getattr(data, one) for one in wishes}
    done = save_tables(ctx.campaign, data.file or data.text, data.file_name, **options)
    return _told(done)


def _told(done: exchange.Imported) -> dict[str, Any]:
    return done.report.data | ({"entry": done.outcome.entry} if done.outcome else {})


@route("POST /api/import", largest=_FILE_IN_BASE64)
async def bring_in(ctx: RequestContext, data: JSONBody[importing.ImportBody]) -> dict[str, Any]:
    """Import characters or monsters. A player may import one character, and then plays them."""
    # A bestiary's answer is long, so it is encoded in the import's thread.
    told = await importing.bring_in(ctx, data, lambda done: msgspec.json.encode(_told(done)))
    return cast("dict[str, Any]", told)


@route("GET /api/sheet")
def sheet(ctx: RequestContext, character: FromQuery[str]) -> Sheet:
    """One character's sheet."""
    return ctx.campaign.sheet(character, by=ctx.by)


@route("GET /api/waiting")
def waiting(ctx: RequestContext) -> FollowUps:
    """The open follow-ups."""
    return FollowUps(ctx.campaign.waiting(by=ctx.by))


@route("GET /api/settings")
def settings(ctx: RequestContext) -> dict[str, Any]:
    """Each setting's value."""
    return {one["name"]: one["value"] for one in ctx.campaign.settings()}


@route("GET /api/log")
def log(
    ctx: RequestContext,
    character: FromQuery[str] = "",
    find: FromQuery[str] = "",
    session: Count = None,
    before: Count = None,
    limit: Annotated[int, QueryParameter(ge=1, le=MAX_LOG)] = USUAL_LOG,
) -> Log:
    """The latest entries, oldest first."""
    return Log(
        ctx.campaign.log(
            by=ctx.by, character=character, session=session, before=before, limit=limit, find=find
        )
    )


@route("GET /api/events", media_type="text/event-stream")
async def events(ctx: RequestContext, after: Count = None) -> Stream:
    """Server-sent events.

    They are `entry` (an Outcome), `ping`, and `reset` when the token or the cursor is no longer
    good. They start after `after` or Last-Event-ID, or else from now.
    """
    return await play.events(ctx, ctx.token, after, None)


@route("POST /api/answer/{follow_up:str}")
async def answer(
    ctx: RequestContext, follow_up: FromPath[str], data: JSONBody[play.AnswerBody]
) -> Outcome:
    """Answer a follow-up."""
    return await play.perform(ctx, data, partial(play.answer_for, ctx, follow_up, data))


@route("POST /api/do/{action:str}")
async def do(
    ctx: RequestContext, action: FromPath[str], data: JSONBody[play.ActionBody]
) -> Outcome:
    return await play.perform(ctx, data, partial(play.request_for, ctx, action, data))


@route("POST /api/ask/{action:str}")
async def ask(ctx: RequestContext, action: FromPath[str], data: JSONBody[play.ActionBody]) -> bytes:
    return await play.ask(ctx, play.request_for(ctx, action, data), render.report_json)
