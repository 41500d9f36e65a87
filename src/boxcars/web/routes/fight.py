"""Moves, and the strips for pages that are otherwise never drawn again."""

from boxcars.errors import NotAllowed
from boxcars.web.context import Reply, RequestContext
from boxcars.web.routing import route
from boxcars.web.views.moves import move_form
from boxcars.web.views.page import PageContext, page


@route("GET /move")
def move(ctx: RequestContext) -> Reply:
    view = PageContext(ctx)
    if (maker := view.sheet(ctx.text("character"))) is None:
        raise NotAllowed("You play no such character. Start from a sheet of your own.")
    form = move_form(view, maker, ctx.text("name"), ctx.text("at").split(","))
    return view.draw("move.html", maker=maker, form=form)


@route("GET /ui/frame")
def frame(ctx: RequestContext) -> Reply:
    return page(ctx, "page.html")
