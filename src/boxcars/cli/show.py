"""Outcomes and reports, for people."""

from collections.abc import Iterator, Sequence

from boxcars.campaign import Outcome
from boxcars.campaign.commands.text import write_command
from boxcars.campaign.views.waiting import Waiting
from boxcars.cli.context import context
from boxcars.cli.output.screen import COLOURS, Span, line, table, width
from boxcars.kit import Chart, Charts, Grid, Report, ShownDie
from boxcars.kit.game.asks import ASK
from boxcars.kit.play.followup import CHOICE, THROW

MOST_DICE_SHOWN = 200
_LONGEST_FIGURE = 10
_MARKS = {
    "": ("[{}]", ""),
    "counts": ("[{}]", "bold"),
    "dropped": ("({})", "dim"),
    "rerolled": ("({}↻)", "dim"),
    "exploded": ("[{}!]", "bold"),
    "given": ("<{}>", "bold"),
    "success": ("[{}✓]", "bold green"),
    "failure": ("[{}✗]", "bold red"),
}
_SOURCES = {"entered": " (entered)", "seeded": " (seeded)"}
_TONES = {True: "bold green", False: "bold red", None: "bold"}


def dice_spans(dice: Sequence[ShownDie]) -> list[Span]:
    spans: list[Span] = []
    for die in dice[:MOST_DICE_SHOWN]:
        shape, style = _MARKS[die.mark]
        face = f"{die.colour} {die.text}" if die.colour else die.text
        spans += [(f"{die.name} ", "dim")] * bool(die.name)
        spans += [(shape.format(face), die.colour if die.colour in COLOURS else style), " "]
    if len(dice) > MOST_DICE_SHOWN:
        spans.append(f"and {len(dice) - MOST_DICE_SHOWN:,} more ")
    return spans


def _heading(outcome: Outcome, numbered: bool) -> list[Span]:
    states = [
        f"by {outcome.by}" * (outcome.by != "GM"),
        "hidden" * outcome.hidden,
        f"undone by #{outcome.undone_by}" * (outcome.undone_by is not None),
    ]
    state = f" ({', '.join(filter(None, states))})" if any(states) else ""
    title = (outcome.title, "dim strike" if outcome.undone_by else "bold")
    return [(f"#{outcome.entry} " * numbered, "dim"), title, (state, "dim")]


def _verdict(outcome: Outcome) -> Span:
    success = outcome.result.get("success")
    return outcome.verdict, _TONES[success if isinstance(success, bool) else None]


def show_outcome(outcome: Outcome, *, numbered: bool = True) -> None:
    line(*_heading(outcome, numbered), hang=2)
    if outcome.explanation:
        line((outcome.explanation, "dim"), indent=2)
    if outcome.dice or outcome.reading:
        source = _SOURCES.get(str(outcome.source), "") if outcome.dice else ""
        reading = f"{' ' * bool(outcome.dice)}{outcome.reading} " if outcome.reading else ""
        line(*dice_spans(outcome.dice), reading, (source, "dim"), indent=2)
    if outcome.verdict:
        unmarked = "" if outcome.dice or outcome.reading else _SOURCES.get(str(outcome.source), "")
        line(_verdict(outcome), (unmarked, "dim"), indent=2)
    for note in outcome.notes:
        line(note, indent=2)
    for change in outcome.shown_changes:
        line((str(change), "cyan"), indent=2, hang=2)
    for follow_up in outcome.follow_ups:
        show_waiting(follow_up, "Next: ", kept=numbered)


def show_brief(outcome: Outcome) -> None:
    """An entry of the log."""
    line(*_heading(outcome, numbered=True), hang=4)
    if outcome.verdict:
        source = _SOURCES.get(str(outcome.source), "")
        line(*dice_spans(outcome.dice), _verdict(outcome), (source, "dim"), indent=4)
    for note in outcome.notes:
        line(note, indent=4)
    if outcome.shown_changes:
        line(("; ".join(map(str, outcome.shown_changes)), "cyan"), indent=4)


def show_waiting(follow_up: Waiting, lead: str, *, kept: bool = True) -> None:
    """A follow-up is not `kept` if there is no campaign."""
    ctx = context()
    program, offered = ctx.program, ctx.offered
    line((lead, "bold yellow"), follow_up.text, indent=2, hang=2)
    options = [option for option in follow_up.choices if option.open]
    if offered is not None and kept:
        for option in options:
            offered.append((follow_up.id, follow_up.choices.index(option)))
            advice = [
                (option.note and f": {option.note}", "dim"),
                (" (best)" * option.best, "green"),
            ]
            line((f"{len(offered)}  ", "bold yellow"), option.caption, *advice, indent=4, hang=3)
        return
    if follow_up.kind == CHOICE:
        # Its options differ in one word, so one command shows how to give any of them.
        for option in options:
            best = (" (best)" * option.best, "bold green")
            cost = f" ({option.cost})" * bool(option.cost)
            line(option.label, cost, (option.note and f": {option.note}", "dim"), best, indent=4)
        options = [max(options, key=lambda option: option.best)] if kept else []
    if follow_up.kind in (ASK, THROW):
        line((f"{program}answer {follow_up.id}", "yellow"), indent=6, wrap=False)
        return
    for option in options:
        if len(options) > 1 and option.label not in option.arguments.values():
            line((option.label, "dim"), indent=4)
        command = write_command(option.action, option.arguments, ctx.rulebook)
        line((program + command, "yellow"), indent=6, wrap=False)


def _slices(cells: list[list[str]]) -> Iterator[list[list[str]]]:
    """A table of short figures that is too wide goes on below, with its first column again."""
    first, *others = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
    is_figures = len(others) > 6 or (len(others) > 4 and max(others) <= _LONGEST_FIGURE + 2)
    room, start = width() - first, 0
    for stop in range(2, len(others) + 1) if is_figures and first < room else ():
        if sum(others[start:stop]) > room:
            yield [[row[0], *row[start + 1 : stop]] for row in cells]
            start = stop - 1
    yield [[row[0], *row[start + 1 :]] for row in cells]


def show_report(report: Report) -> None:
    blocks = [block for block in report.blocks if not isinstance(block, Charts) or block.title]
    for number, block in enumerate(blocks):
        if number:
            line()
        if isinstance(block, Chart):
            from boxcars.cli.output.chart import show_chart

            show_chart(block)
        elif isinstance(block, Grid):
            if block.title:
                line((block.title, "bold"))
            for index, (header, *rows) in enumerate(_slices([block.header, *block.rows])):
                if index:
                    line()
                table(header, rows, block.best)
        elif isinstance(block, Charts):
            line((block.title, "bold underline"))
        else:
            line(block)
