"""The pages that everyone at the table has."""

from pathlib import PurePath
from typing import Any

import litestar
from litestar.exceptions import NotFoundException
from litestar.response import Redirect

from boxcars.campaign.headings import grouped
from boxcars.errors import NotAllowed, Refusal
from boxcars.kit.play.common import CORE
from boxcars.web.context import Reply, RequestContext
from boxcars.web.routing import route
from boxcars.web.views import assets, buttons, cards, desks, forms, placings, render, tabs
from boxcars.web.views.manual import manual_html
from boxcars.web.views.page import PageContext, page
from boxcars.web.views.playable import playable

LOG_PAGE = 40


@litestar.get("/static/{version:str}/{name:path}", sync_to_thread=True)
def static(request: litestar.Request[Any, Any, Any]) -> Reply:
    name = request.path_params["name"].removeprefix("/")
    if (body := assets.file(name)) is None:
        raise NotFoundException
    headers = {"cache-control": "max-age=31536000, immutable", "vary": "accept-encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        body, headers["content-encoding"] = assets.packed(body), "gzip"
    return Reply(body, media_type=assets.MEDIA_TYPES[PurePath(name).suffix], headers=headers)


def _gms_tools(view: PageContext) -> dict[str, Any]:
    return {
        "encounters": view.campaign.encounters(),
        "has_bestiary": view.campaign.has_bestiary(),
        "tools": cards.monster_tools(view, [one for one in view.party if one.monster]),
        "newcomers": buttons.newcomers(view),
        "saved": view.shared_rolls,
        "countdowns": view.campaign.countdowns(),
    }


@route("GET /", any_time=True)
def first(ctx: RequestContext) -> Reply:
    if ctx.campaign.sheetless:
        return Redirect("/campaigns")
    view = PageContext(ctx, feed=ctx.by.gm)
    if ctx.by.gm:
        desk = desks.desk(view, ctx.text("show"), ctx.text("during"))
        # A desk's other tabs are drawn only once one of them has been opened.
        with_tools = desk is None or bool(ctx.text("tools"))
        return view.draw(
            "desk.html" if desk else "gm.html",
            desk=desk,
            cards=[] if desk else [cards.card(view, one) for one in view.party],
            tallies=ctx.campaign.tallies(),
            **(_gms_tools(view) if with_tools else {}),
        )
    return Redirect(render.sheet_address(view.mine[0].id) if view.mine else "/characters")


@route("GET /characters")
def characters(ctx: RequestContext) -> Reply:
    view = PageContext(ctx, feed=True)
    everyone = ctx.campaign.characters(by=ctx.by) if ctx.by.gm else []
    retired = [one for one in everyone if one.retired]
    return view.draw(
        "characters.html",
        retired=retired,
        newcomers=buttons.newcomers(view),
    )


@route("GET /sheet/{id:str}")
def sheet(ctx: RequestContext) -> Reply:
    view = PageContext(ctx, feed=True)
    found = view.sheet(f"#{ctx.part('id')}")
    if found is None or found.retired:
        return Redirect("/")  # Released, retired or undone, perhaps while the page was open.
    own = tabs.tabs(view, found)
    saved = ctx.campaign.saved_rolls(found.id, by=ctx.by)
    glance = cards.card(view, found)
    waits = {
        c.action for one in view.waiting if one.owner == found.name for c in one.choices if c.open
    }
    glance.rescues = [one for one in glance.rescues if one.action.name not in waits]
    offered = playable(view, found, saved)
    is_bare = not (offered.has_own_checks or found.counters or saved)
    return view.draw(
        "sheet.html",
        playable=offered,
        sheet=found,
        glance=glance,
        rule_tabs=own,
        usual=tabs.usual_tab(own, found) if is_bare else None,
        placings=placings.placings(view, found),
        saved=saved,
        tables=[one for one in view.shared_rolls if one.rows and not one.gm_only],
        countdowns=ctx.campaign.countdowns(by=ctx.by),
    )


@route("GET /log")
def log(ctx: RequestContext) -> Reply:
    view = PageContext(ctx)
    chosen: dict[str, Any] = {"character": ctx.text("character"), "find": ctx.text("find")}
    chosen["session"] = ctx.number("session")
    before = ctx.number("before")
    found = ctx.campaign.log(by=ctx.by, before=before, limit=LOG_PAGE + 1, **chosen)
    return view.draw(
        "log.html",
        found=found[-LOG_PAGE:][::-1],
        more=len(found) > LOG_PAGE,
        chosen=chosen,
        before=before,
        everyone=ctx.campaign.characters(by=ctx.by),
    )


@route("GET /more")
def more(ctx: RequestContext) -> Reply:
    view = PageContext(ctx)
    used = {rule for sheet in view.mine for rule in tabs.rules_used(view, sheet)}
    return view.draw(
        "more.html",
        groups=grouped(filter(view.may, ctx.campaign.rulebook.core.actions.values())),
        used=used or view.rules,
        character=ctx.text("character"),
    )


@route("GET /rules/{name:str}", "anyone")
def manual(ctx: RequestContext) -> Reply:
    text = ctx.rulebook.manual(ctx.part("name"))
    return page(ctx, "manual.html", title=f"The rule {ctx.part('name')}", text=manual_html(text))


@route("GET /form/{action:str}")
def form(ctx: RequestContext) -> Reply:
    view, action = PageContext(ctx), ctx.campaign.rulebook.action(ctx.part("action"))
    if action.gm and not ctx.by.gm:
        raise NotAllowed("Only the GM may do that. Ask them.")
    if action.edits_sheets and action.subject and not view.keeps_sheets:
        raise NotAllowed("Only the GM changes sheets in this campaign. Ask them.")
    if action.rule.name != CORE and action.rule not in view.rules:
        raise Refusal(f"This campaign does not use {action.rule.name}. The GM can add it.")
    given = {name: ctx.text(name) for name in ctx.request.query_params}
    first = given.pop("first", "").split()
    if action.name in forms.OWN_PAGES:
        return Redirect(forms.OWN_PAGES[action.name])
    return view.draw("form.html", form=forms.derive(view, action, given, first))
