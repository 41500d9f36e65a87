"""The log, and the follow-ups that are waiting."""

import msgspec

from boxcars.campaign.commands.line import flag
from boxcars.cli.command import line_command, place
from boxcars.cli.context import context
from boxcars.cli.derive import ODDS, ActionCommand, carry_out
from boxcars.cli.output.screen import line, print_json
from boxcars.cli.show import show_brief, show_outcome, show_waiting
from boxcars.kit.arguments.params import Param
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.rule import Rule
from boxcars.text.values import MAX_NUMBER, read_int, within

_FOLLOW_UP = place("follow_up", "Its id.", required=True)
_CHOICE = place("choice", "Its number or first words.")


def _number(typed: str, name: str) -> int:
    return within(read_int(typed, f"'{name}'"), f"'{name}'", 1, MAX_NUMBER)


@line_command(
    "log Ava --session 1",
    place("character", "Just theirs.", "character"),
    flag("whose", "The same.", "character", flag="character", rare=True),
    flag("session", "Just that session's.", "int"),
    flag("find", "Just those with these words in them."),
    flag("page", "Page 1 is the latest.", "int"),
    flag("limit", "Entries to a page. Default: 20.", "int"),
    flag("full", "Show each entry as it was first shown.", "bool"),
)
def log_command(
    full: bool,
    character: str | None = None,
    whose: str | None = None,
    session: str | None = None,
    find: str = "",
    page: str = "1",
    limit: str = "20",
) -> None:
    """Show what has happened, the latest last."""
    ctx, number, size = context(), _number(page, "page"), _number(limit, "limit")
    with ctx.campaign() as campaign:
        found = campaign.log(
            character=character or whose,
            session=_number(session, "session") if session else None,
            find=find,
            limit=size + 1,
            skip=(number - 1) * size,
        )
    entries, more = found[-size:], len(found) > size
    if ctx.json:
        print_json({"entries": entries, "page": number, "more": more})
        return
    if more:
        line((f"Earlier entries are on --page {number + 1}.", "dim"))
    clock = None
    for entry in entries:
        if clock != (clock := (entry.session, entry.round)):
            line((f"Session {entry.session}, round {entry.round}", "underline"))
        show_outcome(entry) if full else show_brief(entry)
    if not entries:
        line("No entries match.")


@line_command("waiting")
def waiting_command() -> None:
    """List the follow-ups that are open: rerolls, hits to place, benefits to choose."""
    ctx = context()
    with ctx.campaign() as campaign:
        waiting = campaign.waiting()
    if ctx.json:
        print_json({"waiting": waiting})
        return
    for follow_up in waiting:
        show_waiting(follow_up, f"{follow_up.id} ")
    if not waiting:
        line("Nothing is waiting.")


class AnswerCommand(ActionCommand):
    """It takes what any roll does, with the options that rules offer on one."""

    def __init__(self, roll: Action) -> None:
        super().__init__(roll)
        self.words = "answer"
        self.help = "Answer a follow-up that 'waiting' lists."
        self.example, self.rare = "answer 12.1 LOW", True

    def own(self, rules: list[Rule]) -> list[Param]:
        return [_FOLLOW_UP, _CHOICE, *self.action.option_params(rules)]

    def run(self) -> None:
        given = self.request().arguments
        follow_up, choice = given.pop(_FOLLOW_UP.name), given.pop(_CHOICE.name, "")
        with context().campaign() as campaign:
            chosen = int(choice) - 1 if choice.isdecimal() else choice or None
            request = campaign.answer_request(follow_up, chosen)
            request = msgspec.structs.replace(request, arguments=request.arguments | given)
            carry_out(
                campaign, self.with_dice(request), odds=bool(self.value(ODDS)), wait=self.wait()
            )
