"""Carrying out an action, a question or a pressed button, and choosing who sees what of it."""

import msgspec

from boxcars.campaign import Outcome, Request, rulebook
from boxcars.discord import outcomes
from boxcars.discord.reply import Press, Reply
from boxcars.discord.seats import BYSTANDER, reseating
from boxcars.discord.text import fit
from boxcars.discord.visit import Question, Visit
from boxcars.errors import Refusal
from boxcars.kit.action import Action


def reads_sheets(action: Action) -> bool:
    """A question that takes characters may also read the asker's own when none is named."""
    return action.asks and any(one.kind.startswith("character") for one in action.own_params)


def ask(visit: Visit, request: Request, *, hidden: bool) -> Question:
    path = visit.any_campaign.path
    if hidden or (path and reads_sheets(rulebook.action(request.action))):
        return Question(path, request, None)
    return Question(
        path, request, msgspec.structs.replace(request, by=BYSTANDER) if path else request
    )


def perform(visit: Visit, request: Request) -> Reply:
    campaign = visit.any_campaign
    with campaign.transaction():
        outcome = campaign.perform(msgspec.structs.replace(request, key=visit.call.id))
        if not request.by.gm:
            _claim_new_characters(visit, outcome)
        # Read here, so that nothing can fail between storing a roll and having its reply.
        return _told(visit, outcome)


def _claim_new_characters(visit: Visit, outcome: Outcome) -> None:
    """Whoever makes a character plays them."""
    if outcome.added:
        with reseating(visit.campaign) as seats:
            seats.claims = dict.fromkeys(outcome.added, visit.call.user) | seats.claims


def _told(visit: Visit, own: Outcome) -> Reply:
    tag = visit.seats.tag if visit.listing else None
    # Discord can show a public reply's command, options and all, and these hold a sheet's fields.
    if own.hidden or rulebook.action(own.action).edits_sheets:
        return outcomes.shown(own, tag, public=False)
    (seen,) = visit.any_campaign.since(own.entry - 1, by=BYSTANDER, limit=1)
    told = set(outcomes.changes(seen))
    private = [line for line in outcomes.changes(own) if line not in told]
    reply = outcomes.shown(seen, tag, public=True)
    return msgspec.structs.replace(reply, aside=Reply(fit(private)) if private else None)


def press(visit: Visit, pressed: Press) -> Reply:
    if visit.listing is None or visit.seats.tag != pressed.tag:
        raise Refusal(
            "That button belongs to a campaign that this channel no longer plays. "
            "Its GM can bring it back with /campaign join."
        )
    campaign, actor = visit.campaign, visit.actor
    try:
        with campaign.transaction():
            if earlier := campaign.recall(visit.call.id, by=actor):
                return _pruning(visit, _told(visit, earlier))
            request = campaign.answer_request(pressed.follow_up, pressed.choice, by=actor)
            return _pruning(visit, perform(visit, request))
    except Refusal as refusal:
        return _pruning(visit, outcomes.refusal(str(refusal)))


def _pruning(visit: Visit, reply: Reply) -> Reply:
    still_open = frozenset(one.id for one in visit.campaign.waiting())
    return msgspec.structs.replace(reply, still_open=still_open)
