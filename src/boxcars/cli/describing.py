"""Help and completion for a LineCommand, which Click lays out and hands to the shell."""

from contextlib import suppress
from typing import Any

import click

from boxcars.campaign.screens.everyday import is_everyday
from boxcars.cli.command import LineCommand, metavar
from boxcars.cli.context import SHARED, Context
from boxcars.cli.help import Row, Sections, TerminalCommand, shared_of
from boxcars.cli.output.screen import safe
from boxcars.errors import BoxcarsError
from boxcars.kit.arguments.params import Param
from boxcars.kit.rule.action import Action
from boxcars.text import full_stop


def _suggested(
    shared: Context, action: Action | None, param: Param, given: dict[str, Any], typed: str
) -> list[Any]:
    """Completion stays silent about a fault. The command itself will say what is wrong."""
    from click.shell_completion import CompletionItem

    from boxcars.campaign.suggestions import Suggestions, fitting

    # In a list, it is the last item that is being typed.
    head, comma, last = (
        typed.rpartition(",") if param.is_list or param.takes_many else ("", "", typed)
    )
    head, typed = head + comma + last.removesuffix(last.lstrip()), last.lstrip()
    found = fitting(typed, param.choices)
    with suppress(BoxcarsError):
        if path := shared.path():
            with shared.open(path) as campaign:
                found = Suggestions(campaign, action=action).of(param, given, typed)
    return [CompletionItem(safe(head + one)) for one in found]


def complete_name(ctx: click.Context, _: click.Parameter, typed: str) -> list[Any]:
    return _suggested(shared_of(ctx), None, Param(name="character", kind="character"), {}, typed)


def _row(param: Param, everything: bool) -> Row:
    choices = f" One of: {', '.join(param.choices)}." if param.choices else ""
    default = f" Default: {param.default}." if param.default else ""
    term = f"--{param.flag} {metavar(param)}".strip()
    if param.kind == "bool" and (param.default or (everything and param.default is None)):
        term += f" / --no-{param.flag}"
    about = f"{full_stop(param.arg.help)}{choices}{default}".strip()
    return param.name.upper() if param.positional else term, about


class DescribedCommand(TerminalCommand):
    """A LineCommand, as Click sees it."""

    def __init__(self, command: LineCommand) -> None:
        self.command, name = command, command.words.split()[-1]
        super().__init__(name, help=command.help, example=command.example, rare=command.rare)

    def is_rare(self, ctx: click.Context) -> bool:
        shared, action = shared_of(ctx), self.command.action
        if action is None:
            return self.rare
        return not is_everyday(action, shared.rulebook.working(shared.used or ()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self.command.read(shared_of(ctx), args, partial=ctx.resilient_parsing)
        given = [(one, self.command.options.get(one.name, [])) for one in SHARED]
        words = [f"--{o.flag}" + f"={v}" * o.is_list for o, values in given for v in values]
        return super().parse_args(ctx, words)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        shared, line, places = shared_of(ctx), self.command.line, self.command.line.places
        if incomplete.startswith("-") and not line.unfinished:
            rows = [_row(one, True) for one in self.command.offered(shared) if not one.positional]
            flags = [(word, help) for term, help in rows for word in term.split()]
            own = [CompletionItem(one, help=h) for one, h in flags if one.startswith(incomplete)]
            return own + super().shell_complete(ctx, incomplete)
        coming = places[len(line.bare) :] or [one for one in places if one.arg.rest]
        given = {name: values[0] for name, values in line.given.items()}
        given |= {one.name: word for one, word in zip(places, line.bare, strict=False)}
        param = line.unfinished or next(iter(coming), None)
        return _suggested(shared, self.command.action, param, given, incomplete) if param else []

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        places = (one for one in self.command.declared(shared_of(ctx)) if one.positional)
        words = ((one.name.upper() + "..." * one.arg.rest, one.required) for one in places)
        return ["[OPTIONS]", *(word if required else f"[{word}]" for word, required in words)]

    def sections(self, ctx: click.Context, everything: bool) -> Sections:
        shared = shared_of(ctx)
        if everything:
            headed = self.command.by_heading(shared)
        else:
            headed = {"Arguments": [one for one in self.command.offered(shared) if not one.rare]}
        return {title: [_row(one, everything) for one in headed[title]] for title in headed}
