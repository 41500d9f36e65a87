"""Sheets in the terminal: adding and setting them, one in full, and the party at a glance."""

from boxcars.campaign import Campaign, Outcome
from boxcars.campaign.commands.line import flag
from boxcars.campaign.views.sheets import SheetView
from boxcars.cli.command import line_command, place
from boxcars.cli.context import context
from boxcars.cli.derive import ActionCommand
from boxcars.cli.output.screen import Span, line, print_json
from boxcars.cli.show import show_waiting
from boxcars.kit import Fact


def _name(sheet: SheetView) -> list[Span]:
    return [(sheet.name, "bold"), (sheet.kinds and f" ({sheet.kinds})", "dim")]


def _style(fact: Fact) -> str:
    return "bold red" if fact.alert else ""


def _show(sheet: SheetView, facts: list[Fact]) -> None:
    line(*_name(sheet))
    width = max((len(fact.label) for fact in facts), default=0) + 2
    for fact in facts:
        first, *rest = fact.text.split("\n")
        line((f"{fact.label:{width}}", "dim"), (first, _style(fact)), indent=2, hang=width)
        for text in rest:
            line(text, indent=2 + width) if text.strip() else line()
    for follow_up in sheet.waiting:
        show_waiting(follow_up, "Waiting: ")


class AddCommand(ActionCommand):
    """It shows the sheet, so that a slip in typing it is seen at once."""

    def after(self, campaign: Campaign, outcome: Outcome) -> None:
        if not context().json:
            sheet = campaign.sheet_view(outcome.result["added"][0]["id"])
            _show(sheet, sheet.facts)


@line_command("sheet Ava", place("character", "Whose sheet.", "character", required=True))
def sheet_command(character: str) -> None:
    """Show a character's sheet."""
    ctx = context()
    with ctx.campaign() as campaign:
        if ctx.json:
            print_json(campaign.sheet(character))
            return
        sheet = campaign.sheet_view(character, waiting=True)
        _show(sheet, campaign.rollable(sheet.id, for_sheet=True).whole(sheet))


@line_command(
    "party",
    flag("retired", "Include retired characters.", "bool"),
    flag("offstage", "Include those who are offstage.", "bool"),
)
def party_command(retired: bool, offstage: bool) -> None:
    """Show everyone at a glance."""
    ctx = context()
    with ctx.campaign() as campaign:
        info, turns = campaign.info(), campaign.turns()
        party = campaign.sheets(retired=retired, offstage=offstage, waiting=True)
    if ctx.json:
        print_json(info | {"characters": [one.as_json() for one in party]})
        return
    line((info["name"], "bold"), f": session {info['session']}, round {info['round']}")
    if turns.current:
        line(f"It is {turns.current}'s turn" + (f", then {turns.next}'s." if turns.next else "."))
    for sheet in sorted(party, key=lambda one: one.monster):
        spans: list[Span] = []
        for fact in sheet.facts:
            if fact.glance:
                spans += [(" · " * bool(spans), "dim"), (f"{fact.label} ", "dim")]
                spans.append((fact.text, _style(fact)))
        line(*_name(sheet), indent=2)
        if spans:
            line(*spans, indent=4)
        for fact in (one for one in sheet.common if one.field in ("trained", "gear")):
            line((f"{fact.label} ", "dim"), fact.text, indent=4, hang=2)
        for follow_up in sheet.waiting:
            line((follow_up.text, "yellow"), indent=4)
    if not party:
        line(f"No one is here yet. Add a character with '{ctx.program}add NAME'.", indent=2)
