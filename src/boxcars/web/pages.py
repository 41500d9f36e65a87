"""The pages that everyone at the table has."""

import asyncio
from typing import Any

import litestar
from litestar.exceptions import NotFoundException
from litestar.response import Redirect
from markdown_it import MarkdownIt
from markupsafe import Markup

from boxcars.campaign import Request, rulebook
from boxcars.errors import BoxcarsError, NotAllowed, Refusal
from boxcars.kit.rule import CORE
from boxcars.web import play, render, saved
from boxcars.web.shell import Shell, page
from boxcars.web.visit import Reply, Visit, route

LOG_PAGE = 40
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@litestar.get("/static/{name:str}")
async def static(request: litestar.Request[Any, Any, Any]) -> Reply:
    if (asset := render.assets().get(request.path_params["name"])) is None:
        raise NotFoundException
    keep = {"cache-control": "max-age=31536000, immutable"}
    return Reply(asset.body, media_type=asset.media_type, headers=keep)


@route("GET /", any_time=True)
def first(visit: Visit) -> Reply:
    if visit.campaign.sheetless:
        return Redirect("/campaigns")
    shell = Shell(visit, feed=visit.by.gm)
    if visit.by.gm:
        return shell.page("gm.html", saved=saved.rolls(visit, None))
    return Redirect(render.sheet_address(shell.mine[0]["id"]) if shell.mine else "/characters")


@route("GET /characters")
def characters(visit: Visit) -> Reply:
    shell = Shell(visit, feed=True)
    everyone = visit.campaign.party(by=visit.by, retired=True) if visit.by.gm else []
    retired = [one for one in everyone if one["retired"]]
    return shell.page("characters.html", retired=retired)


@route("GET /sheet/{id:str}")
def sheet(visit: Visit) -> Reply:
    shell = Shell(visit, feed=True)
    found = next((one for one in shell.mine if one["id"] == f"#{visit.part('id')}"), None)
    if found is None:
        return Redirect("/")  # Released, retired or undone, perhaps while the page was open.
    return shell.page("sheet.html", sheet=found, saved=saved.rolls(visit, found["id"]))


@route("GET /log")
def log(visit: Visit) -> Reply:
    shell = Shell(visit)
    chosen: dict[str, Any] = {"character": visit.text("character")}
    chosen["session"] = visit.number("session")
    before = visit.number("before")
    found = visit.campaign.log(by=visit.by, before=before, limit=LOG_PAGE + 1, **chosen)
    return shell.page(
        "log.html",
        found=found[-LOG_PAGE:][::-1],
        more=len(found) > LOG_PAGE,
        chosen=chosen,
        before=before,
        everyone=visit.campaign.party(by=visit.by, retired=True),
    )


@route("GET /lab", "anyone")
async def lab(visit: Visit) -> Reply:
    """Open to anyone who can reach the server, so that its address can be shared."""
    rolls = [line.strip() for line in visit.text("q").splitlines() if line.strip()]
    asked = {name: visit.text(name) for name in ("for", "at-least", "samples")}
    answer = trouble = ""
    if rolls:
        arguments = {"text": " vs ".join(rolls)} | {k: v for k, v in asked.items() if v}
        try:
            answer = await play.ask(visit, Request("odds", arguments, visit.by), render.report_html)
        except BoxcarsError as error:
            trouble = str(error)
    context = {"rolls": rolls, "asked": asked, "answer": Markup(answer), "trouble": trouble}
    return await asyncio.to_thread(page, visit, "lab.html", **context)


@route("GET /more")
def more(visit: Visit) -> Reply:
    return page(visit, "more.html", core=rulebook.rule(CORE), character=visit.text("character"))


@route("GET /rules/{name:str}", "anyone")
def manual(visit: Visit) -> Reply:
    text = rulebook.manual(visit.part("name"))
    tokens = _MARKDOWN.parse(text)
    for token in (one for block in tokens for one in [block, *(block.children or [])]):
        token.attrs.pop("style", None)
        # The manual's links to its other files lead nowhere here.
        if token.type == "link_open" and "://" not in str(token.attrs["href"]):
            token.attrs.clear()
        if token.type in ("table_open", "fence"):
            token.attrs["tabindex"] = "0"
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return page(visit, "manual.html", name=visit.part("name"), text=Markup(html))


@route("GET /form/{action:str}")
def form(visit: Visit) -> Reply:
    shell, action = Shell(visit), rulebook.action(visit.part("action"))
    if action.gm and not visit.by.gm:
        raise NotAllowed("Only the GM may do that. Ask them.")
    if action.rule.name != CORE and action.rule not in shell.rules:
        raise Refusal(f"This campaign does not use {action.rule.name}. The GM can add it.")
    given = {name: visit.text(name) for name in visit.request.query_params}
    first = given.pop("first", "").split()
    return shell.page("form.html", form=shell.form(action.name, first, **given))
