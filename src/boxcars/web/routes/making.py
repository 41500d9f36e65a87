"""The pages that make a character, edit them, raise their level and give them moves.

Each form is sent whole, to be done or only to be tried. A trial redraws what depends on it.
"""

import asyncio
from collections.abc import Callable
from typing import Any

import msgspec
from litestar.response import Redirect
from msgspec.structs import replace

from boxcars.campaign import Request
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.campaign.views.sheets import SheetView
from boxcars.core.characters.classes import bare_numbers, hit_points_at, in_step
from boxcars.core.characters.learning import Learner, learn_moves, level_of
from boxcars.core.characters.levels import classes_named
from boxcars.errors import BoxcarsError, NotAllowed, Refusal
from boxcars.kit import Character, Table
from boxcars.kit.play.common import LEVEL
from boxcars.rulefiles.book_parsing import book_of
from boxcars.text import listed
from boxcars.web.context import Reply, RequestContext, Update
from boxcars.web.routes import play
from boxcars.web.routes.controls import FormBody, request_of
from boxcars.web.routing import route
from boxcars.web.views import maker, render
from boxcars.web.views.page import PageContext
from boxcars.web.views.picks import Picks, shelves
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


def _draft(view: PageContext, sent: FormBody) -> maker.Draft:
    name = str(sent.arguments.get("character", ""))
    sheet = kept_sheet(view, name) if name else None
    return maker.Draft(view.game, book_of(view.rules), sheet, Picks(sent.arguments))


def _making(ctx: RequestContext, sent: FormBody, draft: maker.Draft) -> Request:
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
        made = maker.figures(table, who)
        slots = pickers(maker.modifiers(table, who), made) | {"gist": part("gist", made, view.game)}
        if view.keeps_sheets and not draft.sheet:
            is_ready = draft.calling or not draft.book.classes
            found = shelves(table, who, draft.picks) if is_ready else []
            slots["moves"] = part("shelves", found, Learner(table, who).saved(), not is_ready)
        return slots

    slots = tried(ctx, draw)
    return slots if "abilities" in slots else pickers({}, {}) | slots


@route("GET /make")
def make(ctx: RequestContext) -> Reply:
    view, name = PageContext(ctx), ctx.text("character")
    sent = FormBody(arguments={"character": name} if name else {})
    draft = _draft(view, sent)
    return view.draw(
        "make.html",
        draft=draft,
        groups=maker.other_fields(view, draft),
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
        for one in _made(table) if draft.picks.ticked("move") else ():
            learn_moves(table, one, draft.picks.ticked("move"))

    outcome = await play.perform(ctx, sent, lambda: _making(ctx, sent, draft), take_moves)
    if draft.sheet:
        return Update(go=render.sheet_address(draft.sheet.id), said="Saved.")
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


class Rising(msgspec.Struct, frozen=True):
    """The next level, as its page offers it."""

    sheet: SheetView
    picks: Picks

    def request(self, ctx: RequestContext) -> Request:
        way, arguments = self.picks.text("life"), {"character": self.sheet.id}
        arguments |= {"class": self.picks.text("class")} if "class" in self.picks else {}
        if way == "real" and not self.picks.text("face"):
            raise Refusal("Choose the face that your die shows.")
        dice = self.picks.text("face") if way == "real" else None
        return Request(
            "level", arguments | {"roll": "on" if way == "roll" else "off"}, ctx.by, dice
        )

    def raise_abilities(self, table: Table) -> None:
        who, numbers = table.cast[self.sheet.id], self.picks.numbers("ability")
        if level_of(who) != self.picks.number("level"):
            raise Refusal(f"{who}'s level has changed since this page was opened. Open it again.")
        with in_step(table, who):
            for name, more in numbers.items():
                score = bare_numbers(table, who).get(name)
                if more and score is not None:
                    who.abilities[name] = score + more
        table.cast.save()


def _level_slots(ctx: RequestContext, sheet: SheetView, picks: Picks) -> dict[str, str]:
    def draw(builder: EntryBuilder) -> dict[str, str]:
        table, who = builder.table, builder.table.cast[sheet.id]
        before, rising = maker.figures(table, who), Rising(sheet, picks)
        offered, had = Learner(table, who).offered(), Learner(table, who).saved()
        known = {"class": picks.text("class")} if "class" in picks else {}
        face = picks.text("face") if picks.text("life") == "real" else ""
        builder.run(Request("level", {"character": sheet.id} | known, ctx.by, face or None))
        learner = Learner(table, who)
        calling, book, level = learner.calling, learner.book, learner.level
        assert calling
        scores = maker.Draft(table.game, book, sheet, picks).abilities()
        raises = scores if str(level) in calling.raises else []
        rising.raise_abilities(table)
        now = maker.figures(table, who)
        changes = {x: (before.get(x), one) for x, one in now.items() if before.get(x) != one}
        changes.pop(LEVEL, None)
        usual = hit_points_at(book, calling, level, bare_numbers(table, who))
        die = calling.hit_die if level <= calling.last_die else None
        new = [name for name in learner.offered() if name not in offered]
        given = [name for name in learner.saved() if name not in had]
        is_rolled = picks.text("life") in ("roll", "real") and not face
        return {
            "choices": part("rising", die, usual, raises, book.making.raise_by),
            "changes": part("changes", changes, table.game, given, is_rolled),
            "moves": part("shelves", shelves(table, who, picks, new), [], False, True),
            "gist": "",
        }

    return tried(ctx, draw)


@route("GET /level")
def level(ctx: RequestContext) -> Reply:
    view = PageContext(ctx)
    sheet, book = kept_sheet(view, ctx.text("character")), book_of(view.rules)
    named = classes_named(book, sheet.calling, sheet.features)
    reached = max(maker.Draft(view.game, book, sheet, Picks({})).held(LEVEL) or 1, 1) + 1
    asks = book.classes and not named
    slots = {} if asks else _level_slots(ctx, sheet, Picks({"pick": {"level": reached}}))
    classes = list(book.classes) if asks else []
    return view.draw("level.html", maker=sheet, reached=reached, classes=classes, slots=slots)


def _rising(ctx: RequestContext, sent: FormBody) -> Rising:
    sheet = kept_sheet(PageContext(ctx), str(sent.arguments.get("character")))
    return Rising(sheet, Picks(sent.arguments))


@route("POST /ui/level/trial")
def try_level(ctx: RequestContext) -> Update:
    rising = _rising(ctx, ctx.read(FormBody))
    return Update(fill=_level_slots(ctx, rising.sheet, rising.picks))


@route("POST /ui/level")
async def do_level(ctx: RequestContext) -> Update:
    rising = await asyncio.to_thread(_rising, ctx, sent := ctx.read(FormBody))
    sheet, life = rising.sheet, list[str]()

    def finish(table: Table) -> None:
        rising.raise_abilities(table)
        if names := rising.picks.ticked("move"):
            learn_moves(table, table.cast[sheet.id], names)
        now = maker.figures(table, table.cast[sheet.id])
        life[:] = [f"{now.get(bar.name)} {bar.name}" for bar in sheet.life if bar.name in now]

    await play.perform(ctx, sent, lambda: rising.request(ctx), finish)
    said = (
        f"{sheet.name} is level {rising.picks.number('level')}"
        + f", with {listed(life)}" * bool(life)
    )
    return Update(go=render.sheet_address(sheet.id), said=f"{said}.")
