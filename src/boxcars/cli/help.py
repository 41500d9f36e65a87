"""What each of Click's commands has: the shared options, and help that fits on a screen."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

import click

from boxcars.cli.context import SHARED, SHORT, Context
from boxcars.kit.arguments.params import Param
from boxcars.text import listed, near, quoted

Row = tuple[str, str]
Sections = dict[str, list[Row]]

SCREEN, LONG_SCREEN, WIDTH = 24, 30, 78
_THE_REST = "These are the everyday things. --help-all shows everything."


def shared_of(ctx: click.Context) -> Context:
    return ctx.find_root().ensure_object(Context)


def _keep(ctx: click.Context, option: click.Parameter, value: Any) -> None:
    if option.name == "json":
        shared_of(ctx).json |= value
    elif option.name == "campaign" and value is not None:
        shared_of(ctx).name_file(value)
    elif option.name in ("help", "help_all") and value and not ctx.resilient_parsing:
        assert isinstance(ctx.command, TerminalCommand)
        click.echo(ctx.command.get_help(ctx, everything=option.name == "help_all"))
        ctx.exit()


def _files(ctx: click.Context, option: click.Parameter, typed: str) -> list[Any]:
    """As click.Path does, which would have every command search for translations."""
    from click.shell_completion import CompletionItem

    return [CompletionItem(typed, type="file")]


def _option(param: Param) -> click.Option:
    flags = [short for short, long in SHORT.items() if long == f"--{param.flag}"]
    details: dict[str, Any] = {"is_flag": True, "is_eager": param.name.startswith("help")}
    if param.kind != "bool":
        details = {"shell_complete": _files, "metavar": "FILE"}
    flags.append(f"--{param.flag}")
    return click.Option(flags, help=param.arg.help, expose_value=False, callback=_keep, **details)


_SHARED = [_option(one) for one in SHARED]


def _records(ctx: click.Context, params: Iterable[click.Parameter]) -> list[Row]:
    options = (one for one in params if isinstance(one, click.Option))
    return [row for one in options if (row := one.get_help_record(ctx))]


class TerminalCommand(click.Command):
    """Its --help has what this campaign uses every day, and its --help-all has everything."""

    def __init__(self, *args: Any, example: str = "", rare: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.example, self.rare = example, rare

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self.params, *_SHARED]

    def sections(self, ctx: click.Context, everything: bool) -> Sections:
        return {"Options": _records(ctx, self.params)}

    def is_rare(self, ctx: click.Context) -> bool:
        return self.rare

    def get_help(self, ctx: click.Context, everything: bool = False) -> str:
        sections = self.sections(ctx, everything)
        about, examples = inspect.cleandoc(self.help or ""), self.example.splitlines()

        def page(formatter: click.HelpFormatter) -> str:
            self.format_usage(ctx, formatter)
            formatter.write_paragraph()
            with formatter.indentation():
                formatter.write_text(about)
            for title, rows in ((title, rows) for title, rows in sections.items() if rows):
                with formatter.section(title):
                    formatter.write_dl(rows)
            if examples:
                with formatter.section("Example"):
                    formatter.write("".join(f"  {shared_of(ctx).program}{e}\n" for e in examples))
            return formatter.getvalue().rstrip() + ("" if everything else f"\n\n{_THE_REST}")

        def is_over(lines: int) -> bool:
            return not everything and page(click.HelpFormatter(width=WIDTH)).count("\n") >= lines

        if everything:
            sections["For any command"] = _records(ctx, _SHARED)
        if is_over(SCREEN):
            about, examples = about.partition("\n\n")[0], examples[:1]
        # Anyone's rule may have any number of actions and arguments.
        while is_over(LONG_SCREEN) and any(sections.values()):
            rows = max(sections.values(), key=len)
            del rows[min(len(rows) - 1, LONG_SCREEN) :]
        return page(ctx.make_formatter())


class CommandGroup(TerminalCommand, click.Group):
    """Commands that are found in any case, with a hint for a slip."""

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name = args[0].lower()
        command = self.get_command(ctx, name)
        if command is None and not ctx.resilient_parsing:
            close = near(name, names := self.list_commands(ctx))
            few = f" Choose {listed(names, 'or', most=20)}." * bool(ctx.parent)
            hint = f" Did you mean {close}?" if close else few
            ctx.fail(f"There is no command {quoted(args[0])}.{hint}")
        return name, command, args[1:]

    def _found(self, ctx: click.Context, names: Iterable[str]) -> dict[str, TerminalCommand]:
        """The everyday ones first."""
        every = ((name, self.get_command(ctx, name)) for name in names)
        found = [(name, one) for name, one in every if isinstance(one, TerminalCommand)]
        return dict(sorted(found, key=lambda pair: pair[1].is_rare(ctx)))

    def everyday(self, ctx: click.Context, names: Iterable[str]) -> list[str]:
        return [name for name, one in self._found(ctx, names).items() if not one.is_rare(ctx)]

    def summaries(self, ctx: click.Context, names: Iterable[str]) -> list[Row]:
        found = self._found(ctx, names)
        return [(f"{name:10}", one.get_short_help_str(120)) for name, one in found.items()]

    def is_rare(self, ctx: click.Context) -> bool:
        return not (self.callback or self.everyday(ctx, self.list_commands(ctx)))

    def sections(self, ctx: click.Context, everything: bool) -> Sections:
        names = self.list_commands(ctx)
        names = names if everything else self.everyday(ctx, names) or names
        first = next(iter(self._found(ctx, names).values()), self)
        self.example = self.example or first.example
        return {"Commands": self.summaries(ctx, names)}

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        names = (name for name in self.list_commands(ctx) if name.startswith(incomplete))
        own = [CompletionItem(name.strip(), help=help) for name, help in self.summaries(ctx, names)]
        return own + click.Command.shell_complete(self, ctx, incomplete)


def command(
    example: str, name: str | None = None, *, rare: bool = False
) -> Callable[[Callable[..., Any]], TerminalCommand]:
    return click.command(name, cls=TerminalCommand, example=example, rare=rare)
