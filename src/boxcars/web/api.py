"""The JSON API. These routes are public, and `openapi.py` describes them."""

from functools import partial
from typing import Any

import msgspec
from litestar.response import Stream

from boxcars.campaign import Outcome
from boxcars.web import openapi, play, render
from boxcars.web.visit import Visit, route


class Invite(msgspec.Struct):
    invite: str


class Claim(msgspec.Struct):
    character: str


@route("GET /openapi.json", "anyone")
def description(visit: Visit) -> dict[str, Any]:
    return openapi.describe()


@route("POST /api/join", "anyone")
def join(visit: Visit) -> dict[str, str]:
    return {"token": visit.seats.join(visit.read(Invite).invite)}


@route("POST /api/claim")
async def claim(visit: Visit) -> dict[str, str]:
    return {"id": await play.claim(visit, visit.read(Claim).character)}


@route("GET /api/campaign")
def campaign(visit: Visit) -> dict[str, Any]:
    info = visit.campaign.info()
    return {name: info[name] for name in ("name", "rules", "session", "round")}


@route("GET /api/party")
def party(visit: Visit) -> dict[str, Any]:
    return {"party": visit.campaign.party(by=visit.by)}


@route("GET /api/sheet")
def sheet(visit: Visit) -> dict[str, Any]:
    return visit.campaign.sheet(visit.text("character"), by=visit.by)


@route("GET /api/waiting")
def waiting(visit: Visit) -> dict[str, Any]:
    return {"waiting": visit.campaign.waiting(by=visit.by)}


@route("GET /api/settings")
def settings(visit: Visit) -> dict[str, Any]:
    return {one["name"]: one["value"] for one in visit.campaign.settings()}


@route("GET /api/log")
def log(visit: Visit) -> dict[str, Any]:
    entries = visit.campaign.log(
        by=visit.by,
        character=visit.text("character"),
        session=visit.number("session"),
        before=visit.number("before"),
        limit=visit.number("limit", 1, openapi.MAX_LOG) or openapi.USUAL_LOG,
    )
    return {"entries": entries}


@route("GET /api/events")
async def events(visit: Visit) -> Stream:
    return await play.events(visit, cards=False)


@route("POST /api/do/{action:str}")
async def do(visit: Visit) -> Outcome:
    order = visit.read(play.Order)
    build = partial(play.request_for, visit, visit.part("action"), order)
    return await play.perform(visit, order.key, build)


@route("POST /api/answer/{follow_up:str}")
async def answer(visit: Visit) -> Outcome:
    order = visit.read(play.Answer)
    build = partial(play.answer_for, visit, visit.part("follow_up"), order)
    return await play.perform(visit, order.key, build)


@route("POST /api/ask/{action:str}")
async def ask(visit: Visit) -> bytes:
    request = play.request_for(visit, visit.part("action"), visit.read(play.Order))
    return await play.ask(visit, request, render.report_json)
