"""The pages that make a character, edit them, raise their level and give them moves.

Each form is sent whole, to be done or only to be tried. A trial redraws what depends on it.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from litestar.response import Redirect
from msgspec.structs import replace

from boxcars.campaign import Request
from boxcars.campaign.making.draft import Draft, figures, modifiers, offer_rolls
from boxcars.campaign.making.picks import Picks, shelves, take_ticked
from boxcars.campaign.making.rising import Rising, classes_to_ask
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.campaign.views.sheets import SheetView
from boxcars.errors import BoxcarsError, NotAllowed, Refusal
from boxcars.kit import Character, Table
from boxcars.kit.game.saved import saved_rolls
from boxcars.kit.play.common import LEVEL
from boxcars.rulefiles.book_parsing import book_of
from boxcars.web.context import Reply, RequestContext, Update
from boxcars.web.routes import play
from boxcars.web.routes.controls import FormBody, request_of
from boxcars.web.routing import route
from boxcars.web.views import render
from boxcars.web.views.other_fields import other_fields
from boxcars.web.views.page import PageContext
from boxcars.web.views.wording import page_words

_STAND_IN = "Someone new"


def kept_sheet(view: PageContext, name: str) -> SheetView:
    """One that the visitor may change."""
    if not view.keeps_sheets:
        raise NotAllowed("Only the GM changes sheets in this campaign. Ask them.")
    if (sheet := view.sheet(name)) is None:
        raise NotAllowed("You play no such character. Start from a sheet of your own.")
    return sheet


def part(macro: str, *values: Any) -> str:
    return render.part("making", macro, *values)


def tried(ctx: RequestContext, draw: Callable[[EntryBuilder], dict[str, str]]) -> dict[str, str]:
    """The slots that a trial fills or, if it is refused, the reason."""
    try:
        return ctx.campaign.trial(draw, by=ctx.by)
    except BoxcarsError as error:
        return {"gist": render.part("rolling", "objection", page_words(error, ctx.rulebook))}


def _draft(view: PageContext, sent: FormBody) -> Draft:
    name = str(sent.arguments.get("character", ""))
    sheet = kept_sheet(view, name) if name else None
    return Draft(view.game, book_of(view.rules), sheet, Picks(sent.arguments))


def _making(ctx: RequestContext, sent: FormBody, draft: Draft) -> Request:
    # These two controls start out empty, and only add to what the pickers give.
    was = {key: one for key, one in sent.was.items() if key not in ("abilities", "trained")}
    request = request_of(ctx, replace(sent, action="set" if draft.sheet else "add", was=was))
    return replace(request, arguments=draft.arguments(request.arguments))


def _made(table: Table) -> list[Character]:
    return [table.cast[id] for id in table.involved]


def _make_slots(ctx: RequestContext, view: PageContext, sent: FormBody) -> dict[str, str]:
    draft = _draft(view, sent)

    def pickers(mods: dict[str, str], made: dict[str, int]) -> dict[str, str]:
        return {
            "abilities": part("abilities", draft.abilities(), mods),
            "training": part("training", draft.training()),
            "numbers": part("boxes", draft.numbers(made)),
        }

    def draw(builder: EntryBuilder) -> dict[str, str]:
        was = {key: one for key, one in sent.was.items() if key == "counters"}  # It asks nothing.
        request, table = _making(ctx, replace(sent, was=was), draft), builder.table
        if not draft.sheet:
            request = replace(
                request, arguments=request.arguments | {"name": _STAND_IN, "count": 1}
            )
        if request.arguments.keys() - {"character"}:
            builder.run(request)
        who = table.cast[draft.sheet.id] if draft.sheet else _made(table)[0]
        made = figures(table, who)
        slots = pickers(modifiers(table, who), made) | {"gist": part("gist", made, view.game)}
        if view.keeps_sheets and not draft.sheet:
            is_ready = draft.calling or not draft.book.classes
            found = shelves(table, who, draft.picks) if is_ready else []
            given = [one.name for one in saved_rolls(table.documents, who.id) if not one.part]
            slots["moves"] = part("shelves", found, given, not is_ready)
        return slots

    slots = tried(ctx, draw)
    return slots if "abilities" in slots else pickers({}, {}) | slots


@route("GET /make")
def make(ctx: RequestContext) -> Reply:
    view, name = PageContext(ctx), ctx.text("character")
    asked = (one for one in ("monster", "offstage") if view.by.gm and ctx.text(one))
    given = {"character": name} if name else dict.fromkeys(asked, "on")
    sent = FormBody(arguments={**given})
    draft = _draft(view, sent)
    return view.draw(
        "make.html",
        draft=draft,
        groups=other_fields(view, draft, given),
        is_monster="monster" in given,
        slots=_make_slots(ctx, view, sent),
    )


@route("POST /ui/make/trial")
def try_making(ctx: RequestContext) -> Update:
    return Update(fill=_make_slots(ctx, PageContext(ctx), ctx.read(FormBody)))


@route("POST /ui/make")
async def do_making(ctx: RequestContext) -> Update:
    sent = ctx.read(FormBody)
    draft = await asyncio.to_thread(lambda: _draft(PageContext(ctx), sent))

    def take_moves(table: Table) -> None:
        for one in _made(table):
            take_ticked(table, one, draft.picks)
            if not (draft.sheet or one.monster):
                offer_rolls(table, one)

    outcome = await play.perform(ctx, sent, lambda: _making(ctx, sent, draft), take_moves)
    if draft.sheet:
        is_on_desk = draft.sheet.monster and not draft.sheet.offstage
        return Update(go="/" if is_on_desk else render.sheet_address(draft.sheet.id), said="Saved.")
    if sent.arguments.get("monster"):  # What it needs next is an attack.
        return Update(go=render.link("/learn/own", character=", ".join(outcome.added)))
    return Update(go=render.sheet_address(outcome.added[0]))


@route("GET /learn")
def learn(ctx: RequestContext) -> Reply:
    view = PageContext(ctx)
    sheet = kept_sheet(view, ctx.text("character"))
    if not book_of(view.rules).moves:
        return Redirect(render.link("/learn/own", character=sheet.name))
    found = ctx.campaign.trial(
        lambda one: shelves(one.table, one.table.cast[sheet.id], Picks({})), by=ctx.by
    )
    saved = [one.name for one in ctx.campaign.saved_rolls(sheet.id, by=ctx.by) if one.is_move]
    return view.draw("learn.html", maker=sheet, found=found, saved=saved)


@route("POST /ui/learn")
async def do_learning(ctx: RequestContext) -> Update:
    sent = ctx.read(FormBody)
    if not (names := Picks(sent.arguments).ticked("move")):
        raise Refusal("Tick at least one move.")
    who = str(sent.arguments.get("character"))
    request = Request("learn", {"character": who, "moves": names}, ctx.by)
    outcome = await play.perform(ctx, sent, lambda: request)
    return Update(go=render.sheet_address(who), said=" ".join(outcome.notes))


def _level_slots(ctx: RequestContext, rising: Rising) -> dict[str, str]:
    def draw(builder: EntryBuilder) -> dict[str, str]:
        found = rising.tried(builder)
        return {
            "choices": part("rising", found),
            "changes": part("changes", found, builder.table.game),
            "moves": part("shelves", found.shelves, [], False, True),
            "gist": "",
        }

    return tried(ctx, draw)


@route("GET /level")
def level(ctx: RequestContext) -> Reply:
    view = PageContext(ctx)
    sheet, book = kept_sheet(view, ctx.text("character")), book_of(view.rules)
    reached = max(Draft(view.game, book, sheet, Picks({})).held(LEVEL) or 1, 1) + 1
    classes, rising = (
        classes_to_ask(book, sheet),
        Rising(sheet, Picks({"pick": {"level": reached}})),
    )
    slots = {} if classes else _level_slots(ctx, rising)
    return view.draw("level.html", maker=sheet, reached=reached, classes=classes, slots=slots)


def _rising(ctx: RequestContext, sent: FormBody) -> Rising:
    sheet = kept_sheet(PageContext(ctx), str(sent.arguments.get("character")))
    return Rising(sheet, Picks(sent.arguments))


@route("POST /ui/level/trial")
def try_level(ctx: RequestContext) -> Update:
    return Update(fill=_level_slots(ctx, _rising(ctx, ctx.read(FormBody))))


@route("POST /ui/level")
async def do_level(ctx: RequestContext) -> Update:
    sent = ctx.read(FormBody)
    rising = await asyncio.to_thread(_rising, ctx, sent)
    await play.perform(ctx, sent, lambda: rising.request(ctx.by), rising.finish_with_moves)
    sheet = await asyncio.to_thread(ctx.campaign.sheet_view, rising.sheet.id, by=ctx.by)
    life = "".join(f", with {bar.full} {bar.name}" for bar in sheet.life[:1] if bar.full)
    said = f"{sheet.name} is level {rising.picks.number('level')}{life}."
    return Update(go=render.sheet_address(sheet.id), said=said)
