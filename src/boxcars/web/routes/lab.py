"""The odds lab. It is open to anyone who reaches the server, so that its address can be shared."""

import asyncio
from urllib.parse import parse_qsl

import msgspec
from litestar.exceptions import NotFoundException
from markupsafe import Markup

from boxcars.campaign import Campaign, Outcome, Request
from boxcars.campaign.commands.text import is_command, read_command
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.errors import BoxcarsError, Refusal, TooSlow
from boxcars.formula.programs import is_anydice
from boxcars.kit.play.cast import CHARACTER, NAME
from boxcars.kit.play.table import CAMPAIGN, SETTINGS
from boxcars.kit.state.documents import RULE_FILE
from boxcars.web.access.limits import MAX_QUESTIONS
from boxcars.web.context import Reply, RequestContext
from boxcars.web.routing import route
from boxcars.web.views import lab, render
from boxcars.web.views.manual import SCRIPT_PAGES, manual_html, script_page
from boxcars.web.views.page import page
from boxcars.web.views.wording import page_words

_MOST_TRIALS, _MOST_CHOICES = 8, 50
_LARGEST_BODY = 400_000


class LabBody(msgspec.Struct):
    """The lab's form, as the query of its address."""

    query: str
    patient: bool = False
    """The odds were asked for with the button, and so may take longer."""
    seed: int = 0
    choices: list[str] = []


class LabUpdate(msgspec.Struct, omit_defaults=True):
    """HTML for the lab's slots. A slot that is left out stays as it is."""

    fill: dict[str, str]
    fault: lab.ScriptFault | None = None


def _draft(ctx: RequestContext, query: str) -> lab.LabForm:
    return lab.draft_from(dict(parse_qsl(query)), ctx.rulebook)


def _drawn(draft: lab.LabForm) -> dict[str, str]:
    """The slots that need no odds."""
    if draft.fault:
        words = f"Line {draft.fault.line}: " * ("\n" in draft.text) + draft.fault.problem
        line = draft.text.split("\n")[draft.fault.line - 1]
        start = max(0, draft.fault.column - 24)
        caret = f"{line[start : start + 40]}\n{' ' * (draft.fault.column - 1 - start)}^"
        return {"trouble": render.part("lab", "trouble", words, caret)}
    inputs = render.part("inputs", "inputs", draft.inputs, True) if draft.inputs else ""
    if draft.rolls and all(is_anydice(roll.text) for roll in draft.rolls):
        inputs = "<i data-odds-only></i>"
    blank = {} if draft.text.strip() else {"report": render.part("lab", "blank")}
    return {"trouble": "", "inputs": inputs} | blank


async def _slots(ctx: RequestContext, draft: lab.LabForm, patient: bool) -> LabUpdate:
    slots = await asyncio.to_thread(_drawn, draft)
    if draft.fault or "report" in slots:
        return LabUpdate(slots, draft.fault)
    pool = ctx.server.questions if patient else ctx.server.drafts
    path, request = (
        ctx.campaign.path if ctx.seated else None,
        Request("odds", draft.arguments(), ctx.by),
    )
    try:
        with ctx.server.asking.one_for(f"{ctx.person}/lab", MAX_QUESTIONS):
            slots["report"] = await pool.ask_as(render.report_html, path, request)
    except BoxcarsError as error:
        words = page_words(error, ctx.rulebook)
        if isinstance(error, TooSlow) and not patient:
            words = "These odds take a while. Press “Show the odds” to wait for them."
        slots["trouble"] = await asyncio.to_thread(_trouble, words)
        return LabUpdate(slots, draft.mark_of(error))
    return LabUpdate(slots)


def _trouble(message: str) -> str:
    words, _, caret = message.partition("\n")
    return render.part("lab", "trouble", words, caret)


@route("GET /lab", "anyone")
async def lab_page(ctx: RequestContext) -> Reply:
    draft = await asyncio.to_thread(_draft, ctx, ctx.request.url.query)
    update = await _slots(ctx, draft, patient=True)
    slots = {"inputs": ""} | update.fill
    return await asyncio.to_thread(
        lambda: page(
            ctx,
            "lab.html",
            asked=draft,
            address=ctx.addresses_to_share()[0],
            slots={name: Markup(html) for name, html in slots.items()},
            fault=msgspec.to_builtins(update.fault),
            gallery=lab.gallery(),
            usages=lab.usages(),
        )
    )


@route("POST /ui/lab", "anyone", largest=_LARGEST_BODY)
async def follow(ctx: RequestContext) -> LabUpdate:
    sent = ctx.read(LabBody)
    draft = await asyncio.to_thread(_draft, ctx, sent.query)
    return await _slots(ctx, draft, sent.patient)


@route("POST /ui/lab/roll", "anyone", largest=_LARGEST_BODY)
async def roll(ctx: RequestContext) -> LabUpdate:
    with ctx.server.asking.one_for(f"{ctx.person}/trial", 1):
        return LabUpdate({"trial": await asyncio.to_thread(_trial, ctx, ctx.read(LabBody))})


def _stand_in(ctx: RequestContext) -> Campaign:
    """A campaign in memory, with the rules, the settings and the sheets that the visitor has."""
    if ctx.campaign.sheetless or not ctx.seated:
        return Campaign.none(rulebook=ctx.rulebook)
    state = ctx.campaign.contents()[0]
    own = {one.id for one in ctx.campaign.sheets(by=ctx.by) if one.open}

    def copy(builder: EntryBuilder) -> None:
        for key, document in state.items():
            is_own = key.removeprefix(CHARACTER) in own or (
                key.startswith(NAME) and document in own
            )
            if is_own or key == CAMPAIGN or key.startswith((RULE_FILE, SETTINGS)):
                builder.table.documents.put(key, document)

    made = Campaign.create(None, "Trial", [], rulebook=ctx.rulebook)
    made.compose(copy)
    return made


def _trial(ctx: RequestContext, sent: LabBody) -> str:
    """Each roll once, in no log. Of several, each takes its best choices."""
    draft, rulebook = _draft(ctx, sent.query), ctx.rulebook
    outcomes: list[Outcome] = []
    try:
        if not draft.rolls:
            raise Refusal("There is nothing to roll. Type dice, such as 2d6+1.")
        for place, (text, _) in enumerate(draft.rolls[:_MOST_TRIALS]):
            let = {k: v for k, v in draft.let(False).items() if k in draft.asks.get(text, ())}
            choices = sent.choices if len(draft.rolls) == 1 else ["best"] * ("choose " in text)
            text = draft.with_first_values(text)
            first = Request("roll", {"text": text, "let": let, "choose": choices})
            later = []
            if is_command(text, rulebook):
                first = read_command(text, rulebook)
                later = [Request("choose", {"option": one}) for one in choices[:_MOST_CHOICES]]
            with _stand_in(ctx) as nowhere:
                for seed, request in enumerate([first, *later], sent.seed + place):
                    outcome = nowhere.perform(msgspec.structs.replace(request, seed=seed))
                outcomes.append(outcome)
    except BoxcarsError as error:
        return render.part("lab", "refused", Markup(_trouble(page_words(error, rulebook))))
    return render.part("lab", "trial", outcomes)


@route("GET /scripts/{name:str}", "anyone")
def manual(ctx: RequestContext) -> Reply:
    if ctx.part("name") not in SCRIPT_PAGES:
        raise NotFoundException
    return page(
        ctx, "manual.html", title="Dice scripts", text=manual_html(script_page(ctx.part("name")))
    )
