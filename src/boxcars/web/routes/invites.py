"""The ways in: the links, and the GM's means to renew them."""

from litestar.response import Redirect

from boxcars.errors import NotAllowed
from boxcars.web.access.keys import matches
from boxcars.web.context import GM_COOKIE, Reply, RequestContext, Update
from boxcars.web.routing import route
from boxcars.web.views.page import page
from boxcars.web.views.television import qr_code


@route("GET /gm/{secret:str}", "anyone")
def enter_as_gm(ctx: RequestContext) -> Reply:
    if not matches(ctx.part("secret"), ctx.server.keys.read().gm):
        raise NotAllowed("That is not the GM's link, or no longer. The terminal has the new one.")
    return ctx.remember(Redirect("/"), GM_COOKIE, ctx.part("secret"))


@route("GET /join/{secret:str}", "anyone")
def join(ctx: RequestContext) -> Reply:
    if ctx.seated:
        return Redirect("/")
    return ctx.remember(Redirect("/"), ctx.seat_cookie, ctx.seats.join(ctx.part("secret")))


@route("GET /invite", "gm")
def invite(ctx: RequestContext) -> Reply:
    address, bases = ctx.server.address, ctx.addresses_to_share()
    links = [f"{base}/join/{ctx.seats.invite()}" for base in bases]
    return page(
        ctx,
        "invite.html",
        things_to_try=ctx.server.address.things_to_try(),
        links=links,
        code=qr_code(links[0]),
        screen_link=f"{bases[0]}/screen/{ctx.seats.screen()}",
        gm_link=f"{bases[0]}/gm/{ctx.token}",
        idle=len(ctx.seats.idle()),
        reachable=bases != [address.local],
    )


@route("POST /ui/renew/players", "gm")
def renew_invite(ctx: RequestContext) -> Update:
    ctx.seats.renew_invite()
    ctx.server.announce()
    return Update(
        said="The old link no longer works, nor does the screen's. "
        "Players with a character in play keep their seats."
    )


@route("POST /ui/renew/gm", "gm")
def renew_gm(ctx: RequestContext) -> Reply:
    keys = ctx.server.keys.renew_gm()
    ctx.server.announce()
    said = "The GM's link is renewed. Every other device that used the old one is shut out."
    return ctx.remember(Reply(Update(go="/invite", said=said)), GM_COOKIE, keys.gm)
