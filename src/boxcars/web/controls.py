"""What our pages' script calls. These routes are private, and may change with the pages.

A reply may hold a `card` to show, words `said`, HTML to `fill` the form's slots with, or an
address to `go` to.
"""

import asyncio
from functools import partial
from typing import Any

import msgspec
from litestar.response import Stream
from msgspec.structs import replace

from boxcars.campaign import Request, rulebook
from boxcars.errors import BoxcarsError
from boxcars.web import advice, feed, forms, play, render, saved
from boxcars.web.visit import Reply, Visit, route

Said = dict[str, Any]


class Sent(play.Answer, kw_only=True):
    action: str = ""
    follow_up: str = ""
    was: dict[str, str] = {}
    ahead: str = "1"
    """How many rolls like this one the advice should plan for."""
    name: str = ""
    """Of a saved roll."""


class Who(msgspec.Struct):
    character: str


def _request(visit: Visit, sent: Sent) -> Request:
    if sent.follow_up:
        return play.answer_for(visit, sent.follow_up, sent)
    action = rulebook.action(sent.action)
    arguments = forms.as_arguments(action, visit.campaign.rules(), sent.arguments, sent.was)
    return play.request_for(visit, sent.action, replace(sent, arguments=arguments))


@route("POST /ui/do")
async def do(visit: Visit) -> Said:
    sent = visit.read(Sent)
    outcome = await play.perform(visit, sent.key, lambda: _request(visit, sent))
    made = outcome.added
    return {
        "entry": outcome.entry,
        "card": render.entry_card(outcome, undoable=False),
        "unseen": outcome.hidden and not outcome.characters and not outcome.source,
        "go": render.sheet_address(made[0]) if made and not visit.by.gm else None,
    }


@route("POST /ui/ask")
async def ask(visit: Visit) -> Said:
    request = await asyncio.to_thread(_request, visit, visit.read(Sent))
    may_add = visit.by.gm and request.action == "xceptional.balance"
    drawn = render.balance_html if may_add else render.report_html
    return {"fill": {"report": await play.ask(visit, request, drawn)}}


@route("POST /ui/preview")
async def preview(visit: Visit) -> Said:
    """A roll that would be refused is no error here: the refusal is the preview."""
    fill = dict.fromkeys(("gist", "sum", "chance", "band", "odds"), "")
    sent = replace(visit.read(Sent), dice=None, seed=None)
    try:
        request = await asyncio.to_thread(_request, visit, sent)
        rehearsal = await asyncio.to_thread(visit.campaign.rehearse, request)
    except BoxcarsError as error:
        return {"fill": fill | {"gist": render.part("rolling", "objection", str(error))}}
    fill |= {name: render.part("rolling", name, rehearsal) for name in ("gist", "sum")}
    if rehearsal.check is not None:
        try:
            fill |= await play.ask(visit, request, render.odds_html, preview=True)
        except BoxcarsError as error:
            fill["odds"] = render.part("rolling", "objection", str(error))
    return {"fill": fill}


@route("POST /ui/advice")
async def advise(visit: Visit) -> Said:
    sent, found = replace(visit.read(Sent), dice=None, seed=None), []
    for question in await asyncio.to_thread(_questions, visit, sent):
        try:
            drawn = partial(render.advice_html, topic=advice.TOPICS[question.action])
            found.append(await play.ask(visit, question, drawn, preview=True))
        except BoxcarsError:
            continue  # Advice is an extra, and the preview says what is wrong with the roll.
    return {"fill": {"advice": "".join(found)}}


def _questions(visit: Visit, sent: Sent) -> list[Request]:
    try:
        return advice.questions(visit.campaign, _request(visit, sent), sent.ahead)
    except BoxcarsError:
        return []


@route("POST /ui/forecast")
async def forecast(visit: Visit) -> Said:
    request = await asyncio.to_thread(_request, visit, visit.read(Sent))
    try:
        return {"fill": {"forecast": await play.ask(visit, request, render.advice_html)}}
    except BoxcarsError as error:
        return {"fill": {"forecast": render.part("rolling", "aside", str(error))}}


@route("POST /ui/pad")
def pad(visit: Visit) -> Said:
    rehearsal = visit.campaign.rehearse(_request(visit, visit.read(Sent)))
    return {"fill": {"pad": render.part("rolling", "pad", rehearsal)}}


@route("POST /ui/save")
def save(visit: Visit) -> Said:
    sent = visit.read(Sent)
    # Trying it refuses text that is no roll, and a character who is not the visitor's.
    visit.campaign.rehearse(Request("roll", sent.arguments, visit.by))
    text = str(sent.arguments["text"]).strip()
    saved.keep(visit, _owner(visit, sent), sent.name, text, sent.hidden)
    return {"said": "Saved."}


@route("POST /ui/forget")
def forget(visit: Visit) -> Said:
    sent = visit.read(Sent)
    saved.forget(visit, _owner(visit, sent), sent.name)
    return {}


def _owner(visit: Visit, sent: Sent) -> str | None:
    character = sent.arguments.get("character")
    return visit.campaign.sheet(character, by=visit.by)["id"] if character else None


@route("POST /ui/claim")
async def claim(visit: Visit) -> Said:
    return {"go": render.sheet_address(await play.claim(visit, visit.read(Who).character))}


@route("POST /ui/release")
async def release(visit: Visit) -> Said:
    await asyncio.to_thread(visit.seats.release, visit.by, visit.read(Who).character)
    visit.feed.seats_changed()
    return {"said": "Released. Anyone at the table may now pick them."}


@route("GET /ui/events")
async def events(visit: Visit) -> Stream:
    return await play.events(visit, cards=True)


@route("GET /ui/news")
async def news(visit: Visit) -> Reply:
    """The events so far and no more, for a connection that carries no streams."""
    listener = await play.listener(visit, cards=True)
    found: list[tuple[feed.Listener, bytes]] = []
    reached = None
    # A long run of hidden entries moves the cursor and gives nothing.
    while not found and reached != (reached := listener.cursor):
        found = await asyncio.to_thread(feed.news, visit.seats, [listener])
    return Reply(b"".join(events for _, events in found), media_type="text/plain")
