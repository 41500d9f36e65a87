"""The table's screen, for a television. Its link gives no seat, so it can do nothing."""

import asyncio

from litestar.response import Stream

from boxcars.campaign import Actor, Outcome
from boxcars.web.context import NoSeat, Reply, RequestContext
from boxcars.web.routes import play
from boxcars.web.routing import route
from boxcars.web.views import render
from boxcars.web.views.television import picture, qr_code


def _secret(ctx: RequestContext) -> str:
    if not ctx.seats.is_screen(secret := ctx.part("secret")):
        raise NoSeat(
            "This screen's link was renewed, or is for another campaign than the one that is open. "
            "The GM finds the right one under Invite."
        )
    return secret


def _no_card(outcome: Outcome, by: Actor) -> str:
    """The screen is drawn afresh after each entry."""
    return ""


@route("GET /screen/{secret:str}", "anyone")
def screen(ctx: RequestContext) -> Reply:
    """Drawn for no one, even in the GM's own browser."""
    address = f"/screen/{_secret(ctx)}"
    code = qr_code(f"{ctx.addresses_to_share()[0]}/join/{ctx.seats.invite()}")
    shown = picture(ctx.campaign)
    page = render.template("screen.html", shown=shown, code=code, table=ctx.edition, feed=address)
    return Reply(page, media_type="text/html")


@route("GET /screen/{secret:str}/events", "anyone")
async def events(ctx: RequestContext) -> Stream:
    secret = await asyncio.to_thread(_secret, ctx)
    return await play.events(ctx, secret, ctx.number("after"), _no_card)


@route("GET /screen/{secret:str}/news", "anyone")
async def news(ctx: RequestContext) -> Reply:
    return await play.news(ctx, await asyncio.to_thread(_secret, ctx), _no_card)
