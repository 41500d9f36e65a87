"""The ways in: the two links, and the GM's means to renew them."""

from typing import Any

import segno
from litestar.response import Redirect
from markupsafe import Markup

from boxcars.errors import NotAllowed
from boxcars.web.address import is_this_machine
from boxcars.web.keys import matches
from boxcars.web.shell import page
from boxcars.web.visit import GM_COOKIE, Reply, Visit, route


@route("GET /gm/{secret:str}", "anyone")
def enter_as_gm(visit: Visit) -> Reply:
    if not matches(visit.part("secret"), visit.site.keys.read().gm):
        raise NotAllowed("That is not the GM's link, or no longer. The terminal has the new one.")
    return visit.remember(Redirect("/"), GM_COOKIE, visit.part("secret"))


@route("GET /join/{secret:str}", "anyone")
def join(visit: Visit) -> Reply:
    if visit.seated:
        return Redirect("/")
    return visit.remember(Redirect("/"), visit.seat_cookie, visit.seats.join(visit.part("secret")))


def _code(link: str) -> Markup:
    drawn = segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff", border=3)
    return Markup(drawn)


@route("GET /invite", "gm")
def invite(visit: Visit) -> Reply:
    address, host = visit.site.address, visit.request.headers["host"]
    # An address that got the GM here from another machine will get the players here too.
    own = [] if is_this_machine(host) else [f"{visit.request.scope['scheme']}://{host}"]
    bases = list(dict.fromkeys(own + (address.shared() if address.lan or not own else [])))
    links = [f"{base}/join/{visit.seats.invite()}" for base in bases]
    return page(
        visit,
        "invite.html",
        links=links,
        code=_code(links[0]),
        gm_link=f"{bases[0]}/gm/{visit.token}",
        reachable=bases != [address.local],
    )


@route("POST /ui/renew/players", "gm")
def renew_invite(visit: Visit) -> dict[str, Any]:
    visit.seats.renew_invite()
    visit.site.announce()
    return {"said": "The old link no longer works. Players with a character keep their seats."}


@route("POST /ui/renew/gm", "gm")
def renew_gm(visit: Visit) -> Reply:
    keys = visit.site.keys.renew_gm()
    visit.site.announce()
    return visit.remember(Reply({"go": "/invite"}), GM_COOKIE, keys.gm)
