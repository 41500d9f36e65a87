"""Outcomes, follow-ups and refusals as messages."""

from collections.abc import Sequence

import msgspec

from boxcars.campaign import Outcome
from boxcars.campaign.views.outcomes import in_words
from boxcars.campaign.views.waiting import Waiting
from boxcars.discord.messages.controls import (
    MAX_LABEL,
    MAX_ROWS,
    ROW_WIDTH,
    AskPress,
    CampaignControls,
    MessageButton,
    Press,
)
from boxcars.discord.messages.reply import Reply
from boxcars.discord.messages.text import MAX_BODY, MAX_MESSAGE, code, fit, label, plain, size
from boxcars.kit import ShownDie
from boxcars.kit.game.asks import ASK
from boxcars.kit.game.countdowns import Countdown
from boxcars.kit.game.dying import DYING
from boxcars.kit.play.followup import THROW

_MARKS = {
    "": "`{}`",
    "counts": "**`{}`**",
    "dropped": "~~`{}`~~",
    "rerolled": "~~`{}`~~↻",
    "exploded": "**`{}!`**",
    "given": "__`{}`__",
    "success": "**`{}✓`**",
    "failure": "`{}✗`",
}
_COLOURS = {
    "red": "🟥",
    "orange": "🟧",
    "yellow": "🟨",
    "green": "🟩",
    "blue": "🟦",
    "purple": "🟪",
    "brown": "🟫",
    "black": "⬛",
    "white": "⬜",
}
CALLED_FOR = (ASK, THROW, DYING)
"""The kinds of follow-up that are a roll to make. Those of one entry share a row of buttons."""
_SOURCES = {"entered": " *(entered)*", "seeded": " *(seeded)*"}
SUCCESS_MARKS: dict[bool | None, str] = {True: "✅", False: "❌"}


def _die(die: ShownDie) -> str:
    colour = _COLOURS.get(die.colour.lower()) or (die.colour and f"{plain(die.colour, 30)} ")
    name = die.name and f"{plain(die.name, 40)} "
    return name + colour + _MARKS[die.mark].format(die.text[:40].replace("`", "'"))


def _dice(outcome: Outcome, most: int) -> str:
    faces = " ".join(fit([_die(die) for die in outcome.dice], most))
    return faces and faces + _SOURCES.get(str(outcome.source), "")


def changes(outcome: Outcome) -> list[str]:
    return [f"✎ {plain(in_words(change))}" for change in outcome.shown_changes]


def details(outcome: Outcome) -> list[str]:
    """The lines of an entry that may differ from one viewer to the next."""
    words = (outcome.explanation, outcome.reading, outcome.verdict, *outcome.notes)
    return [*(plain(one) for one in words if one), *changes(outcome)]


def _segments(outcome: Outcome) -> str:
    is_countdown = outcome.action == "countdown" and outcome.result
    return msgspec.convert(outcome.result, Countdown).segments if is_countdown else ""


def _verdict(outcome: Outcome) -> str:
    """A table's row may be a paragraph, which is no heading."""
    words, success = outcome.verdict, outcome.result.get("success")
    mark = f"{SUCCESS_MARKS[success]} " if isinstance(success, bool) else ""
    return plain(words, 2000) if len(words) > 200 else words and f"### {mark}{plain(words, 600)}"


def shown(outcome: Outcome, controls: CampaignControls | None, *, public: bool) -> Reply:
    """One entry in full. With no campaign there are no `controls`, number or follow-ups."""
    head = [
        f"**{plain(outcome.title)}**",
        plain(outcome.explanation, 400),
        "  ".join(filter(None, (_dice(outcome, 900), plain(outcome.reading, 400)))),
        _verdict(outcome),
        _segments(outcome),
    ]
    head = [line for line in head if line]
    next_steps, buttons = (
        offers(outcome.follow_ups, controls, said=outcome.entry)
        if controls
        else (_cannot_wait(outcome), [])
    )
    next_steps = fit(next_steps, 1200)
    room = MAX_BODY - size("\n".join(head + next_steps)) - 1
    each = max(room // (len(outcome.notes) + len(outcome.shown_changes) or 1) - 1, 300)
    notes = fit([*(plain(note, each) for note in outcome.notes), *changes(outcome)], room)
    footer = [f"#{outcome.entry}" * bool(controls), outcome.by, "hidden" * outcome.hidden]
    return Reply(
        head + notes + next_steps,
        public=public,
        footer=" · ".join(filter(None, footer)),
        buttons=buttons,
    )


def _cannot_wait(outcome: Outcome) -> list[str]:
    """With no campaign, nothing keeps a roll that has stopped at a choice."""
    choices = [choice for one in outcome.follow_ups for choice in one.choices if choice.note]
    lines = [f"- {'★ ' * one.best}{plain(one.label)} · {plain(one.note)}" for one in choices]
    way_out = "-# Only a campaign can keep a roll waiting. Here, answer beforehand with `choose`."
    return [way_out, *lines] if outcome.result.get("waiting") else []


def brief(outcome: Outcome) -> str:
    """An entry of the log, in under 400 characters."""
    title = plain(outcome.title, 110)
    title = f"~~{title}~~" if outcome.undone_by else f"**{title}**"
    heading = f"`#{outcome.entry}` {title} · {plain(outcome.by, 32)}{' · hidden' * outcome.hidden}"
    if outcome.verdict:
        return f"{heading}\n> {_dice(outcome, 90)} {plain(outcome.verdict, 100)}"
    told = "; ".join([*outcome.notes, *map(in_words, outcome.shown_changes)])
    return f"{heading}\n> {plain(told, 200)}" if told else heading


def in_brief(entries: Sequence[Outcome], controls: CampaignControls, lead: str = "") -> Reply:
    """Several entries for the channel, with the buttons of those that wait for a choice."""
    lines = fit([*filter(None, [lead]), *map(brief, entries)], MAX_BODY - 600)
    waiting, buttons = offers([one for each in entries for one in each.follow_ups], controls)
    lines += fit(waiting, MAX_BODY - size("\n".join(lines)) - 1)
    return Reply(lines, public=True, buttons=buttons)


def ways_to_answer(controls: CampaignControls, entry: int) -> list[tuple[str, AskPress]]:
    """Of a roll that is called for, each with its label."""
    roll = AskPress(controls.tag, entry, "roll")
    lucky = [(point, roll.but(luck=name)) for name, point in controls.luck.items()]
    return [("Roll", roll), ("Real dice", roll.but(step="dice")), *lucky]


def _shared_row(controls: CampaignControls, rolls: list[Waiting], mark: str) -> list[MessageButton]:
    entry, kinds = rolls[0].entry, {one.kind for one in rolls}
    ways = ways_to_answer(controls, entry)[: ROW_WIDTH - 1]
    for_gm = [
        MessageButton(f"{mark}GM: {words}", AskPress(controls.tag, entry, step), "secondary")
        for kind, words, step in ((ASK, "Tally", "tally"), (THROW, "Roll all", "throws"))
        if kind in kinds
    ]
    return [*(MessageButton(label(mark + name, MAX_LABEL), press) for name, press in ways), *for_gm]


def _called_for(rolls: list[Waiting], mark: str, said: int) -> list[str]:
    if rolls[0].kind != ASK:
        return [f"▸ {mark}{plain(one.text)}" for one in rolls]
    others = len(rolls) - 1
    line = f"▸ {mark}{plain(rolls[0].text)}" + f" (and {others} more)" * bool(others)
    return [line] * (rolls[0].entry != said)


def offers(
    follow_ups: Sequence[Waiting], controls: CampaignControls, said: int = 0
) -> tuple[list[str], list[list[MessageButton]]]:
    """Lines that say what is waiting, and rows of buttons for as much of it as fits.

    An ask in the entry `said` needs no line.
    """
    lines: list[str] = []
    rows: list[list[MessageButton]] = []
    asked: dict[int, list[Waiting]] = {}
    for one in (one for one in follow_ups if one.kind in CALLED_FOR):
        asked.setdefault(one.entry, []).append(one)
    follow_ups = [
        one for one in follow_ups if one.kind not in CALLED_FOR or one is asked[one.entry][0]
    ]
    follow_ups.sort(key=lambda one: one.kind not in (THROW, DYING))  # Rows may run out.
    for number, follow_up in enumerate(follow_ups, start=1):
        mark = f"({number}) " if len(follow_ups) > 1 else ""
        if follow_up.kind in CALLED_FOR:
            lines += _called_for(asked[follow_up.entry], mark, said)
            rows = [*rows, _shared_row(controls, asked[follow_up.entry], mark)][:MAX_ROWS]
            continue
        lines.append(f"▸ {mark}{plain(follow_up.text)}")
        buttons = []
        for index, choice in enumerate(follow_up.choices):
            if not choice.open:
                continue
            noted = " · ".join(filter(None, ["★ " * choice.best + choice.caption, choice.note]))
            words = label(mark + noted, MAX_LABEL) or f"Choice {index + 1}"
            buttons.append(MessageButton(words, Press(controls.tag, follow_up.id, index)))
            if size(mark + noted) > MAX_LABEL:
                lines.append(f"- {plain(noted)}")
        own = [buttons[at : at + ROW_WIDTH] for at in range(0, len(buttons), ROW_WIDTH)]
        if follow_up.choices and len(rows) + len(own) > MAX_ROWS:
            command = follow_up.choices[0].action.replace(".", " ")
            lines.append(f"-# No room for all its buttons: use /{plain(command)}.")
        rows = [*rows, *own][:MAX_ROWS]
    return lines, rows


def refusal(message: str) -> Reply:
    """A syntax error's later lines point at the fault, so they keep their columns."""
    first, *pointer = message.split("\n")
    return Reply(
        [plain(first, 1500), *([code(pointer, MAX_MESSAGE)] if pointer else [])], refused=True
    )
