"""The log, its audit, and the follow-ups that are waiting."""

import click
import msgspec

from boxcars.cli.commands.sheets import complete_name
from boxcars.cli.context import context
from boxcars.cli.derive import ODDS, ActionCommand, carry_out
from boxcars.cli.help import command
from boxcars.cli.output.screen import line, print_json
from boxcars.cli.show import show_brief, show_outcome, show_waiting
from boxcars.errors import StorageError
from boxcars.kit.arguments.params import Arg, Param
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.rule import Rule
from boxcars.text import counted, listed
from boxcars.text.values import MAX_NUMBER, read_int, within

_FOLLOW_UP = Param(
    name="follow_up", kind="text", arg=Arg("Its id."), positional=True, required=True
)
_CHOICE = Param(name="choice", kind="text", arg=Arg("Its number or first words."), positional=True)


def _number(typed: str, flag: str) -> int:
    return within(read_int(typed, f"'{flag}'"), f"'{flag}'", 1, MAX_NUMBER)


@command("log Ava --session 1")
@click.argument("name", metavar="[CHARACTER]", required=False, shell_complete=complete_name)
@click.option("--character", metavar="NAME", help="Just theirs.", shell_complete=complete_name)
@click.option("--session", metavar="N", help="Just that session's.")
@click.option("--find", metavar="WORDS", default="", help="Just those with these words in them.")
@click.option("--page", metavar="N", default="1", help="Page 1 is the latest.")
@click.option("--limit", metavar="N", default="20", help="Entries to a page. Default: 20.")
@click.option("--full", is_flag=True, help="Show each entry as it was first shown.")
def log_command(
    name: str | None,
    character: str | None,
    session: str | None,
    find: str,
    page: str,
    limit: str,
    full: bool,
) -> None:
    """Show what has happened, the latest last."""
    ctx, number, size = context(), _number(page, "page"), _number(limit, "limit")
    with ctx.campaign() as campaign:
        found = campaign.log(
            character=name or character,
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


@command("verify", rare=True)
def verify_command() -> int:
    """Check the sheets against the log, and every roll against its dice."""
    ctx = context()
    with ctx.campaign() as campaign:
        audit = campaign.verify()
    error = f"{counted(len(audit.problems), 'problem')} found. Restore the campaign from a backup."
    if ctx.json:
        found = msgspec.to_builtins(audit) | ({} if audit.ok else {"error": error})
        print_json({key: one for key, one in found.items() if one or key != "corrected"})
        return 0 if audit.ok else 1
    if audit.unchecked:
        line(f"Not run again, as their rule is not loaded: {listed(audit.unchecked)}.")
    if audit.corrected:
        entries = listed(audit.corrected)
        line(f"Not run again, as their dice text now reads otherwise: entries {entries}.")
    for problem in audit.problems[:20]:
        line((problem, "red"), hang=2)
    if not audit.ok:
        raise StorageError(error)
    line(
        ("The books are sound. ", "bold green"),
        f"The sheets match {counted(audit.entries, 'entry', 'entries')}, and "
        f"{counted(audit.rolls, 'roll')} came out the same on the same dice.",
    )
    return 0


@command("waiting")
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
        self.name = self.words = "answer"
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
