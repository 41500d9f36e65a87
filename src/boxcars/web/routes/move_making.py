"""The page on which a move is made or edited."""

import asyncio
import re
from typing import Any

from msgspec.structs import replace

from boxcars.campaign import Request
from boxcars.campaign.making import move_pickers
from boxcars.campaign.making.picks import in_plain_words
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.errors import Refusal
from boxcars.kit import Character, Table
from boxcars.kit.game.saved import SavedRoll, drop_saved, saved_key, saved_rolls
from boxcars.kit.state.documents import as_json
from boxcars.text import quoted, same
from boxcars.text.values import read_items
from boxcars.web.context import Reply, RequestContext, Update
from boxcars.web.routes import play
from boxcars.web.routes.controls import FormBody
from boxcars.web.routes.making import kept_sheet, part, tried
from boxcars.web.routing import route
from boxcars.web.views import forms, render
from boxcars.web.views.page import PageContext

_STAND_IN = "This move"


def _owner(view: PageContext, typed: str) -> str:
    """The id of the first of those whom it is for."""
    first = typed if view.sheet(typed) else str(next(iter(read_items(typed, "The list")), ""))
    return kept_sheet(view, first).id


def _named(table: Table, who: Character, name: str) -> SavedRoll | None:
    found = (one for one in saved_rolls(table.documents, who.id) if same(one.name, [name]))
    return next(found, None)


@route("GET /learn/own")
def own_move(ctx: RequestContext) -> Reply:
    view, whose, name = PageContext(ctx), ctx.text("character"), ctx.text("name")
    id = _owner(view, whose)

    def read(builder: EntryBuilder) -> tuple[move_pickers.MovePickers, SavedRoll | None, Any]:
        table, who = builder.table, builder.table.cast[id]
        pickers, move = move_pickers.MovePickers(table, who), _named(table, who, name)
        if name and (move is None or move.rows):
            raise Refusal(f"{who} has no move called {quoted(name)}. Choose one on their sheet.")
        return pickers, move, pickers.opened(move) if move else (pickers.blank(), {})

    pickers, move, (values, rest) = ctx.campaign.trial(read, by=ctx.by)
    form = forms.derive(view, view.action("save"), rest | {"character": whose})
    controls = {one.param.name: one for group in form.groups for one in group.controls}
    shown = (*move_pickers.AS_TEXT, *move_pickers.UNPICKED, *["skill"] * (not pickers.by_skill))
    return view.draw(
        "own_move.html",
        maker=view.sheet(id),
        whose=whose,
        move=move,
        m=pickers,
        v=values,
        kinds=move_pickers.KINDS,
        dice=move_pickers.DICE,
        one_die=move_pickers.ONE_DIE,
        folded=[controls[one] for one in shown if one != "skill" or one in rest],
        unfolded=any(one in rest for one in shown if one != "magical"),
    )


def _rename_within(table: Table, owner: str, old: str, new: str) -> None:
    """The moves that run one go on doing so."""

    def renamed(item: str) -> str:
        return re.sub(rf"(?i)^{re.escape(old)}(?= ?[x×] ?[\d@]|$)", lambda _: new, item)

    for one in saved_rolls(table.documents, owner) if old != new else ():
        runs = [*map(renamed, one.routine)]
        now = replace(one, routine=runs, then=renamed(one.then), boost=renamed(one.boost))
        if now != one:
            table.documents.put(saved_key(owner, one.name), as_json(now))


def _saving(ctx: RequestContext, sent: FormBody, table: Table, id: str) -> Request:
    arguments = move_pickers.MovePickers(table, table.cast[id]).arguments(sent.arguments)
    return Request("save", arguments, ctx.by, hidden=sent.hidden)


@route("POST /ui/move/trial")
def try_move(ctx: RequestContext) -> Update:
    sent = ctx.read(FormBody)
    id = _owner(PageContext(ctx), str(sent.arguments.get("character")))

    def draw(builder: EntryBuilder) -> dict[str, str]:
        table, request = builder.table, _saving(ctx, sent, builder.table, id)
        given = request.arguments | {"name": _STAND_IN, "character": id}
        builder.run(replace(request, arguments=given))
        move = _named(table, who := table.cast[id], _STAND_IN)
        assert move
        words = [in_plain_words(table, who, move), move.cost and table.game.layout.label(move.cost)]
        return {"gist": part("preview", ", ".join(filter(None, words)) or move.wording)}

    return Update(fill=tried(ctx, draw))


@route("POST /ui/move")
async def save_move(ctx: RequestContext) -> Update:
    sent = ctx.read(FormBody)

    def prepare() -> tuple[str, Request]:
        id = _owner(PageContext(ctx), str(sent.arguments.get("character")))
        return id, ctx.campaign.trial(lambda one: _saving(ctx, sent, one.table, id), by=ctx.by)

    id, request = await asyncio.to_thread(prepare)

    def keep_the_rest(table: Table) -> None:
        """What `save` cannot be told stays as it was, and a new name takes the old one's place."""
        sent.review(table)
        who = table.cast[id]
        new = _named(table, who, str(request.arguments.get("name")))
        if old and new:
            drop_saved(table.documents, id, old)
            kept = replace(new, occasional=old.occasional, part=old.part, order=old.order)
            table.documents.put(saved_key(id, kept.name), as_json(kept))
            _rename_within(table, id, old.name, kept.name)

    saved = await asyncio.to_thread(ctx.campaign.saved_rolls, id, by=ctx.by)
    old = next((one for one in saved if one.name == sent.editing), None)
    await play.perform(ctx, sent, lambda: request, keep_the_rest)
    sheet = await asyncio.to_thread(ctx.campaign.sheet_view, id, by=ctx.by)
    is_fighting = sheet.monster and not sheet.offstage
    return Update(go="/" if is_fighting else render.sheet_address(id), said="Saved.")


@route("POST /ui/move/forget")
async def forget_move(ctx: RequestContext) -> Update:
    sent = ctx.read(FormBody)
    who = str(sent.arguments.get("character"))
    id = await asyncio.to_thread(lambda: _owner(PageContext(ctx), who))
    request = Request("forget", {"name": sent.editing, "character": who}, ctx.by)
    await play.perform(ctx, sent, lambda: request)
    return Update(go=render.sheet_address(id), said=f"{sent.editing} is forgotten.")
