"""A session's recap in Markdown. It holds what its reader may know, and nothing else."""

from collections.abc import Sequence

from boxcars.campaign.campaign import Campaign
from boxcars.campaign.exchange.story import as_text, story
from boxcars.campaign.views.outcomes import Changed, Outcome
from boxcars.errors import Refusal
from boxcars.kit.state.actor import Actor
from boxcars.text import counted

ONLOOKER = Actor("recap", "An onlooker")
"""Someone who plays no character, and so is told only what everyone is."""


def latest_played(campaign: Campaign, by: Actor) -> int:
    """The session in progress or, if nothing has happened in it, the one just ended."""
    latest = campaign.log(by=by, limit=1)
    return min(latest[0].session, int(campaign.info()["session"])) if latest else 1


def _net_changes(entries: Sequence[Outcome]) -> dict[str, dict[str, Changed]]:
    """By character and field: the value at the session's start, and at its end."""
    net: dict[str, dict[str, Changed]] = {}
    for change in (one for entry in entries for one in entry.changes if one.words != ""):
        if change.field == "name":
            net[change.after] = net.pop(change.before, {})
        elif change.field not in ("notes", "own notes", "stat block"):
            fields = net.setdefault(change.character, {})
            first, after = fields.get(change.field), change.after
            if first and type(first.after) is type(change.before) is type(after) is int:
                after += first.after - change.before
            before = (first or change).before
            fields[change.field] = Changed("", change.field, before, after, change.words)
    return net


def _with_their_undos(campaign: Campaign, by: Actor, entries: list[Outcome]) -> list[Outcome]:
    """An undo counts in the session of what it undoes, whenever it was made."""
    kept = []
    for one in (one for one in entries if not one.undoes):
        after = campaign.since(one.undone_by - 1, by=by, limit=1) if one.undone_by else []
        undos = [undo for undo in after if undo.undoes == one.entry]
        # With an undo that is hidden from the reader, both are left out.
        kept += [one, *undos] if undos or not one.undone_by else []
    return sorted(kept, key=lambda one: one.entry)


def recap(campaign: Campaign, by: Actor, session: int) -> bytes:
    info = campaign.info()
    if not 1 <= session <= info["session"]:
        raise Refusal(f"There is no session {session}. Choose one from 1 to {info['session']}.")
    entries = campaign.log(by=by, session=session, limit=info["latest"])
    told = [one for one in entries if not (one.undone_by or one.undoes)]
    told = [one for one in told if not one.result.get("waiting")]
    lines = [f"# {as_text(info['name'])}: session {session}", ""]
    if told:
        days = " to ".join(dict.fromkeys([told[0].time[:10], told[-1].time[:10]]))
        lines += [f"{days}, {counted(sum(bool(one.dice) for one in told), 'roll')}.", ""]
    party = campaign.sheets(by=by, retired=True)
    monsters = {sheet.name for sheet in party if sheet.monster}
    lines += story(told, monsters, campaign.rulebook) or ["Nothing has happened yet.", ""]
    net, changed = _net_changes(_with_their_undos(campaign, by, entries)), []
    for sheet in party:
        moved = [one for one in net.get(sheet.name, {}).values() if one.before != one.after]
        if moved and not sheet.monster:
            changed.append(f"- **{as_text(sheet.name)}**: {as_text('; '.join(map(str, moved)))}")
    if changed:
        lines += ["## What changed", "", *changed, ""]
    return "\n".join(lines).encode()
