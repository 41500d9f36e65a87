"""Every command as Click sees it: for help, for completion, and for those written with Click."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from boxcars.campaign.commands.line import BadUsage
from boxcars.campaign.headings import HEADINGS, OTHERS
from boxcars.campaign.rulebook import COMMANDS
from boxcars.cli.command import LineCommand
from boxcars.cli.context import Context
from boxcars.cli.describing import DescribedCommand
from boxcars.cli.help import CommandGroup, Sections, TerminalCommand, shared_of
from boxcars.cli.output.streams import discard
from boxcars.cli.tree import Family, named

START_HERE = "demo new roll odds serve discord explain"
"""What is worth doing with no campaign."""


class ActionGroup(CommandGroup):
    """A Family, as Click sees it."""

    def __init__(self, family: Family) -> None:
        self._family, shows = family, bool(family.alone())
        super().__init__(family.name, help=family.help, invoke_without_command=shows)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._family.names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> TerminalCommand | None:
        return _for_click(self._family.command(cmd_name))


def _for_click(found: LineCommand | Family | TerminalCommand | None) -> TerminalCommand | None:
    if isinstance(found, Family):
        return ActionGroup(found)
    return DescribedCommand(found) if isinstance(found, LineCommand) else found


class Root(CommandGroup):
    """`boxcars` itself: the written commands, the core actions, and a group for each rule."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # Click would exit with 1, though the command may have acted.
            discard(sys.stdout)
            return 0

    def list_commands(self, ctx: click.Context) -> list[str]:
        """With a campaign, only its own rules."""
        shared = shared_of(ctx)
        rules = (
            one.name for one in shared.rulebook.working(shared.used) if one.actions or not one.game
        )
        return list(dict.fromkeys([*rules, *COMMANDS]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> TerminalCommand | None:
        return _for_click(named(shared_of(ctx), cmd_name))

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, more = args[0].lower(), args[1:]
        if command := _for_click(named(shared_of(ctx), name, more)):
            return name, command, more
        return super().resolve_command(ctx, args)

    def sections(self, ctx: click.Context, everything: bool) -> Sections:
        shared = shared_of(ctx)
        loaded = shared.rulebook.working(shared.rulebook.names() if everything else shared.used)
        rules = [rule for rule in loaded if rule.actions or not rule.game]
        listed = {"House rules": [(f"{rule.name:10}", f"{rule.title}.") for rule in rules]}
        if shared.used is None and not everything:
            return {"Start here": self.summaries(ctx, START_HERE.split())} | listed
        headed: dict[str, list[str]] = {}
        for name in COMMANDS:
            headed.setdefault(HEADINGS.get(name, OTHERS), []).append(name)
        if everything:
            sections = {title: self.summaries(ctx, names) for title, names in headed.items()}
            return sections | listed | TerminalCommand.sections(self, ctx, everything)
        rows = [(title, ", ".join(self.everyday(ctx, names))) for title, names in headed.items()]
        return {"Commands": [row for row in rows if row[1]]} | listed


@click.command(
    "boxcars",
    cls=Root,
    invoke_without_command=True,
    context_settings={"max_content_width": 100},
    example="roll 2d6+1\nroll --help",
)
@click.option("--version", is_flag=True, help="Show the version.")
@click.pass_context
def root(ctx: click.Context, version: bool) -> None:
    """Roll the dice, keep the books, and know the odds."""
    if version:
        click.echo(f"boxcars, version {import_module('importlib.metadata').version('boxcars')}")
        ctx.exit()
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run_with_click(args: Sequence[str], shared: Context) -> int:
    """Give the exit status, or raise what a command without Click would."""
    try:
        status = root.main(
            args,
            prog_name="boxcars",
            obj=shared,
            standalone_mode=False,
            windows_expand_args=False,
        )
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 2
    except click.UsageError as error:
        shared.command = error.ctx.command_path.split()[1:] if error.ctx else []
        raise BadUsage(error.format_message()) from None
    except click.Abort:
        raise KeyboardInterrupt from None
    return status if isinstance(status, int) else 0
