"""What our pages' script calls. These routes are private, and may change with the pages."""

import asyncio
from typing import Annotated

import msgspec
from litestar.response import Stream
from msgspec.structs import replace

from boxcars.campaign import Request
from boxcars.campaign.screens.chances import brief_odds
from boxcars.errors import BoxcarsError
from boxcars.formula.titles import title_of
from boxcars.kit import Table
from boxcars.kit.game.fields import fields_of
from boxcars.kit.play.common import CORE
from boxcars.text.values import MAX_NAME, read_int
from boxcars.web.access.limits import MAX_BUTTONS, MAX_PREVIEWS
from boxcars.web.context import Reply, RequestContext, Update
from boxcars.web.routes import play, replacing
from boxcars.web.routes.api import Claim
from boxcars.web.routing import route
from boxcars.web.views import forms, inputs, render
from boxcars.web.views.wording import page_words


class FormBody(play.AnswerBody, kw_only=True):
    """All that a form for an action or a follow-up sends."""

    action: str = ""
    follow_up: str = ""
    was: dict[str, str] = {}
    ahead: str = "1"
    """How many rolls like this one the advice should plan for."""
    name: str = ""
    """Of a saved roll."""
    editing: str = ""
    """The saved roll that the form was opened on."""
    agreed: str = ""

    def review(self, table: Table) -> None:
        replacing.confirm_saving(table, self.editing, self.agreed)


def request_of(ctx: RequestContext, sent: FormBody) -> Request:
    if sent.follow_up:
        return play.answer_for(ctx, sent.follow_up, sent)
    action = ctx.campaign.rulebook.action(sent.action)
    arguments = forms.as_arguments(action, ctx.campaign.rules(), sent.arguments, sent.was)
    if isinstance(given := sent.arguments.get("let"), dict):
        # The dice box may still show the controls of a script that has since been changed.
        names = {one.name for one in inputs.asked_in(str(arguments.get("text", "")))}
        arguments["let"] = {name: value for name, value in given.items() if name in names}
    fields = fields_of(ctx.campaign.rules()) if sent.was and action.edits_sheets else []
    flag = next((one.param.name for one in fields if one.path == (CORE, "counters")), "")
    if fields:
        sheet = ctx.campaign.sheet_view(str(arguments.get("character", "")), by=ctx.by)
        replacing.confirm_notes(sheet, sent.was, sent.agreed)
        if (was := sent.was.get(flag)) and isinstance(typed := sent.arguments.get(flag), str):
            arguments[flag] = forms.counter_edits(was, typed, sheet.counters)
    return play.request_for(ctx, sent.action, replace(sent, arguments=arguments))


def _with_inputs(ctx: RequestContext, sent: FormBody) -> tuple[FormBody, str]:
    """The controls for a script in the dice box, and the form as it will be once they are drawn."""
    asked = inputs.asked_in(str(sent.arguments.get("text", ""))) if sent.action == "roll" else ()
    if not asked:
        return sent, ""
    who, given = sent.arguments.get("character"), sent.arguments.get("let")
    sheet = ctx.campaign.sheet_view(who, by=ctx.by) if who else None
    controls = [inputs.control(one, {}, sheet.at(one.pick) if sheet else None) for one in asked]
    let = {one.name: one.value for one in controls if not one.usual}
    let |= given if isinstance(given, dict) else {}
    drawn = render.part("inputs", "inputs", controls)
    return replace(sent, arguments=sent.arguments | {"let": let}), drawn


async def _drawn(ctx: RequestContext, part: str, error: BoxcarsError) -> str:
    words = await asyncio.to_thread(page_words, error, ctx.campaign.rulebook)
    return await asyncio.to_thread(render.part, "rolling", part, words)


def _done(ctx: RequestContext, sent: FormBody) -> Update:
    outcome = play.carry_out(ctx, sent, lambda: request_of(ctx, sent), sent.review)
    if outcome.warning:  # In place of the card, which the feed brings anyway.
        return Update(entry=outcome.entry, said=outcome.warning)
    made = outcome.added
    return Update(
        entry=outcome.entry,
        card=render.entry_card(outcome, undoable=False),
        unseen=outcome.hidden and not outcome.characters and not outcome.source,
        go=render.sheet_address(made[0]) if made and not ctx.by.gm else "",
    )


@route("POST /ui/do")
async def do(ctx: RequestContext) -> Update:
    """The answer is ready before the feed is woken, or it would wait behind everyone's redraws."""
    update = await asyncio.to_thread(_done, ctx, ctx.read(FormBody))
    ctx.feed.wake()
    return update


@route("POST /ui/ask")
async def ask(ctx: RequestContext) -> Update:
    request = await asyncio.to_thread(request_of, ctx, ctx.read(FormBody))
    drawn = render.answer_html if ctx.by.gm else render.report_html
    return Update(fill={"report": await play.ask(ctx, request, drawn)})


@route("POST /ui/preview")
async def preview(ctx: RequestContext) -> Update:
    """A roll that would be refused is no error here: the refusal is the preview."""
    fill = dict.fromkeys(("gist", "sum", "chance", "band", "odds"), "")
    sent = replace(ctx.read(FormBody), dice=None, seed=None)
    try:
        sent, fill["inputs"] = await asyncio.to_thread(_with_inputs, ctx, sent)
        request = await asyncio.to_thread(request_of, ctx, sent)
        tried = await asyncio.to_thread(ctx.campaign.dry_run, request)
    except BoxcarsError as error:
        return Update(fill=fill | {"gist": await _drawn(ctx, "objection", error)})
    for name in ("gist", "sum"):
        fill[name] = await asyncio.to_thread(render.part, "rolling", name, tried)
    if tried.check is not None or tried.wanted:
        try:
            fill |= await play.ask(ctx, request, render.odds_html, preview=True)
        except BoxcarsError as error:
            # Where a number is hidden, the odds may be too. That is no fault of the roll's.
            fill["odds"] = await _drawn(ctx, "objection", error) if tried.check else ""
    return Update(fill=fill)


class OddsBody(msgspec.Struct):
    """The rolls that the buttons of one form would make."""

    rolls: Annotated[list[FormBody], msgspec.Meta(max_length=MAX_BUTTONS)]


@route("POST /ui/odds")
async def odds(ctx: RequestContext) -> list[str | None]:
    """A word or two for each button, or nothing if its odds are not the sender's to know."""
    sent = ctx.read(OddsBody)
    plain = (replace(one, dice=None, seed=None, hidden=None) for one in sent.rolls)
    requests = await asyncio.to_thread(lambda: [request_of(ctx, one) for one in plain])
    with ctx.server.asking.one_for(f"{ctx.person}/True", MAX_PREVIEWS):
        return await ctx.server.previews.ask_each(brief_odds, ctx.campaign.path, requests)


@route("POST /ui/advice")
async def advise(ctx: RequestContext) -> Update:
    sent = replace(ctx.read(FormBody), dice=None, seed=None)
    try:
        roll = await asyncio.to_thread(request_of, ctx, sent)
        question = replace(roll, plan_for=read_int(sent.ahead, "'ahead'"))
        found = await play.ask(ctx, question, render.advice_html, preview=True)
    except BoxcarsError:
        found = ""  # Advice is an extra, and the preview says what is wrong with the roll.
    return Update(fill={"advice": found})


@route("POST /ui/forecast")
async def forecast(ctx: RequestContext) -> Update:
    request = await asyncio.to_thread(request_of, ctx, ctx.read(FormBody))
    try:
        return Update(fill={"forecast": await play.ask(ctx, request, render.forecast_html)})
    except BoxcarsError as error:
        return Update(fill={"forecast": await _drawn(ctx, "aside", error)})


@route("POST /ui/pad")
def pad(ctx: RequestContext) -> Update:
    tried = ctx.campaign.dry_run(request_of(ctx, ctx.read(FormBody)), grants=False)
    return Update(fill={"pad": render.part("rolling", "pad", tried)})


@route("POST /ui/save")
async def save(ctx: RequestContext) -> Update:
    """Saves what the dice box holds."""
    sent = ctx.read(FormBody)
    text, character = str(sent.arguments.get("text", "")).strip(), sent.arguments.get("character")
    roll = {
        "name": sent.name or title_of(text)[:MAX_NAME],
        "text": text,
        "character": character or None,
    }
    request = Request("save", roll | {"secrecy": sent.hidden, "gm_only": not character}, ctx.by)
    outcome = await play.perform(ctx, sent, lambda: request, sent.review)
    return Update(said=" ".join(["Saved.", *outcome.notes[1:]]))


@route("POST /ui/forget")
async def forget(ctx: RequestContext) -> Update:
    sent = ctx.read(FormBody)
    roll = {"name": sent.name, "character": sent.arguments.get("character") or None}
    await play.perform(ctx, sent, lambda: Request("forget", roll, ctx.by))
    return Update()


@route("POST /ui/claim")
async def claim(ctx: RequestContext) -> Update:
    return Update(go=render.sheet_address(await play.claim(ctx, ctx.read(Claim).character)))


@route("POST /ui/release")
async def release(ctx: RequestContext) -> Update:
    await asyncio.to_thread(ctx.seats.people.release, ctx.by, ctx.read(Claim).character)
    ctx.feed.seats_changed()
    return Update(said="Released. Anyone at the table may now pick them.")


@route("GET /ui/events")
async def events(ctx: RequestContext) -> Stream:
    return await play.events(ctx, ctx.token, ctx.number("after"), play.card)


@route("GET /ui/news")
async def news(ctx: RequestContext) -> Reply:
    return await play.news(ctx, ctx.token, play.card)
