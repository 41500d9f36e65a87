"""Moves, the bestiary, and the strips for pages that are otherwise never drawn again."""

from boxcars.errors import NotAllowed
from boxcars.web.context import Reply, RequestContext, Update
from boxcars.web.routing import route
from boxcars.web.views import render
from boxcars.web.views.moves import move_form
from boxcars.web.views.page import PageContext, page

BESTIARY_PAGE, FIRST_FEW = 40, 6
_LONGEST_SEARCH = 200


@route("GET /move")
def move(ctx: RequestContext) -> Reply:
    view = PageContext(ctx)
    if (maker := view.sheet(ctx.text("character"))) is None:
        raise NotAllowed("You play no such character. Start from a sheet of your own.")
    form = move_form(view, maker, ctx.text("name"), ctx.text("at").split(","))
    return view.draw("move.html", maker=maker, form=form)


@route("GET /bestiary", "gm")
def bestiary(ctx: RequestContext) -> Reply:
    typed, skip = ctx.text("q")[:_LONGEST_SEARCH], ctx.number("skip") or 0
    found = ctx.campaign.bestiary(typed, skip=skip, limit=BESTIARY_PAGE)
    return page(ctx, "bestiary.html", bestiary=found, typed=typed, skip=skip, size=BESTIARY_PAGE)


@route("GET /ui/bestiary", "gm")
def first_few(ctx: RequestContext) -> Update:
    typed = ctx.text("q")[:_LONGEST_SEARCH]
    found = ctx.campaign.bestiary(typed, limit=FIRST_FEW)
    return Update(fill={"found": render.part("bestiary", "first_few", found, typed)})


@route("GET /ui/frame")
def frame(ctx: RequestContext) -> Reply:
    return page(ctx, "page.html")
