"""What the GM has offstage: the bestiary, its stat blocks, and encounters."""

from boxcars.errors import Refusal
from boxcars.kit.game.encounters import EncounterView
from boxcars.text import same
from boxcars.web.context import Reply, RequestContext, Update
from boxcars.web.routing import route
from boxcars.web.views import cards, desks, render
from boxcars.web.views.page import PageContext, page
from boxcars.web.views.stat_blocks import block

BESTIARY_PAGE, FIRST_FEW = 40, 6
_LONGEST_SEARCH = 200


@route("GET /bestiary", "gm")
def bestiary(ctx: RequestContext) -> Reply:
    typed, skip = ctx.text("q")[:_LONGEST_SEARCH], ctx.number("skip") or 0
    found = ctx.campaign.bestiary(typed, skip=skip, limit=BESTIARY_PAGE)
    return page(ctx, "bestiary.html", bestiary=found, typed=typed, skip=skip, size=BESTIARY_PAGE)


@route("GET /ui/bestiary", "gm")
def first_few(ctx: RequestContext) -> Update:
    """With the name of an encounter in `into`, they are offered for that."""
    typed = ctx.text("q")[:_LONGEST_SEARCH]
    found = ctx.campaign.bestiary(typed, limit=FIRST_FEW)
    return Update(
        fill={"found": render.part("bestiary", "first_few", found, typed, ctx.text("into"))}
    )


@route("GET /block", "gm")
def stat_block(ctx: RequestContext) -> Reply:
    view = PageContext(ctx)
    if (sheet := view.sheet(ctx.text("character"))) is None:
        raise Refusal("That character is no longer in the campaign. Choose another.")
    # A page has one bar for how checks are rolled, and in a fight the desk has it.
    return view.draw("block.html", block=block(view, sheet), with_ways=not desks.is_fight(view))


@route("GET /encounter", "gm")
def encounter(ctx: RequestContext) -> Reply:
    """One with a new name is stored when it is given its first monster."""
    view, typed = PageContext(ctx), ctx.text("name").strip()[:_LONGEST_SEARCH]
    every = {one.name: one for one in ctx.campaign.encounters()}
    found = every.get(same(typed, every) or "")
    monsters = [ctx.campaign.sheet_view(one.id) for one in found.monsters] if found else []
    by_rule = cards.monster_tools(view, monsters).forecasts
    forecast = view.action(by_rule[0].action if by_rule else "forecast")
    return view.draw(
        "encounter.html",
        encounter=found or EncounterView(typed, []),
        is_stored=found is not None,
        objection="" if found else view.objection(view.action("encounter"), {"name": typed}),
        monsters=monsters,
        forecast=forecast.name,
        foes=next((x.name for x in forecast.own_params if forecast.takes_encounters(x)), ""),
        has_bestiary=ctx.campaign.has_bestiary(),
    )
