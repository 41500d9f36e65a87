"""A command for each action, derived from its declaration."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import click
import msgspec

from boxcars.campaign import Campaign, Outcome, Request
from boxcars.campaign.campaign import calls_for_backup
from boxcars.campaign.commands.line import WITH, BadUsage, CommandLine, flag
from boxcars.campaign.store.backups import backup_folder
from boxcars.cli.context import Context, context
from boxcars.cli.help import SHARED, Row, Sections, TerminalCommand, shared_of
from boxcars.cli.output.screen import complain, line, print_json, safe
from boxcars.cli.show import show_outcome, show_report
from boxcars.errors import BoxcarsError
from boxcars.kit.arguments.params import Param
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.rule import Rule
from boxcars.text import full_stop

_METAVARS = {
    "bool": "",
    "int": "N",
    "fraction": "P",
    "character": "NAME",
    "characters": "NAMES",
    "ints": "N,N",
    "texts": "LIST",
    "scores": "SCORES",
    "--dice": "N,N",
    "--file": "FILE",
    "--wait": "SECONDS",
    "--with": "NAME=VALUE",
}
DICE = flag("dice", "Use real dice, such as 1,3,2.")
SEED = flag("seed", "Roll repeatably.", "int", rare=True)
ODDS = flag("odds", "Show the exact odds, and change nothing.", "bool")
WAIT = flag("wait", "Work on the odds for that many seconds, if not 60.", rare=True)
HIDDEN = flag("hidden", "Keep it off the players' screens.", "bool")
_SHARED = [flag(str(one.name), "", "bool" if one.is_flag else "texts") for one in SHARED]
_SHORT = {"-c": "--campaign", "-h": "--help"}


def suggested(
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


def _row(param: Param, everything: bool) -> Row:
    choices = f" One of: {', '.join(param.choices)}." if param.choices else ""
    default = f" Default: {param.default}." if param.default else ""
    value = _METAVARS.get(f"--{param.flag}", _METAVARS.get(param.kind, "TEXT"))
    term = f"--{param.flag} {value}".strip()
    if param.kind == "bool" and (param.default or (everything and param.default is None)):
        term += f" / --no-{param.flag}"
    about = f"{full_stop(param.arg.help)}{choices}{default}".strip()
    return param.name.upper() if param.positional else term, about


def carry_out(
    campaign: Campaign, request: Request, *, odds: bool = False, wait: float | None = None
) -> Outcome | None:
    """Ask or perform a request, and print what comes of it."""
    ctx = context()
    if odds or campaign.rulebook.action(request.action).asks:
        from boxcars.cli.output.progress import showing_progress

        with showing_progress():
            report = campaign.ask(request, wait=wait)
        print_json(report.data) if ctx.json else show_report(report)
        return None
    if wait is not None:
        raise BadUsage("A roll never waits for odds. Leave out --wait, or add --odds.")
    return tell(campaign, campaign.perform(request))


def tell(campaign: Campaign, outcome: Outcome) -> Outcome:
    """Print what an action came to."""
    ctx = context()
    ctx.changed = not campaign.sheetless
    if ctx.json:
        # Several results from one roll are also a list at the top.
        several = {key: value for key, value in outcome.result.items() if key == "results"}
        print_json(msgspec.to_builtins(outcome) | several)
    else:
        show_outcome(outcome, numbered=not campaign.sheetless)
        if campaign.path and calls_for_backup(outcome) and not (outcome.warning or ctx.thrown_away):
            folder = backup_folder(campaign.path).name
            line((f"Backed up in {folder}, beside the campaign's file.", "dim"), indent=2)
    if outcome.warning:
        complain(outcome.warning)
    return outcome


@contextmanager
def _as_usage_error(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except BadUsage as error:
        ctx.fail(str(error))


class ActionCommand(TerminalCommand):
    """The command for an action. Click finds it, and a CommandLine reads the rest."""

    extras: tuple[Param, ...] = ()
    """What the terminal takes besides the action's arguments."""
    takes_other_flags = False

    def __init__(self, action: Action) -> None:
        self.action, self.words = action, action.command
        name, example = action.name.rpartition(".")[2], action.example or action.command
        super().__init__(name, help=action.help, example=example, rare=action.rare)

    def own(self, rules: list[Rule]) -> list[Param]:
        """The action's arguments, as the terminal takes them."""
        return self.action.params(rules)

    def _added(self) -> list[Param]:
        action, added = self.action, [*self.extras]
        if action.rolls:
            added += [DICE, ODDS, HIDDEN, SEED]
        elif action.takes_dice:
            added += [
                DICE.but(rare=action.edits_sheets),
                HIDDEN.but(rare=action.edits_sheets),
                SEED,
            ]
        elif action.may_be_hidden:
            added.append(HIDDEN)
        added += [WAIT] * (action.rolls and self._may_wait)
        return added + [WITH] * (not action.edits_sheets)

    @cached_property
    def _may_wait(self) -> bool:
        """A rule's own `--wait` comes first."""
        has_odds = self.action.rolls or WAIT in self.extras
        return has_odds and all(one.flag != WAIT.flag for one in self.action.params([]))

    def wait(self) -> float | None:
        if not self._may_wait or (typed := self.value(WAIT)) is None:
            return None
        try:
            return float(typed.removesuffix("s"))
        except ValueError:
            raise BadUsage("--wait takes a number of seconds, as in --wait 300.") from None

    def _declared(self, ctx: click.Context, *, any_rule: bool = False) -> list[Param]:
        """All that it takes in this campaign, the everyday things first."""
        shared, rules = shared_of(ctx), []
        if self.action.varies_with_rules:
            rules = shared.rulebook.working(None if any_rule else shared.used or ())
        return sorted([*self.own(rules), *self._added()], key=lambda one: one.rare)

    def _offered(self, ctx: click.Context) -> list[Param]:
        """The same, with what the campaign's game has use for among the everyday things."""
        from boxcars.campaign.screens.everyday import for_game

        shared = shared_of(ctx)
        params = for_game(
            self.action, self._declared(ctx), shared.rulebook.working(shared.used or ())
        )
        return sorted(params, key=lambda one: one.rare)

    def _read(self, params: list[Param], words: list[str], others: bool) -> CommandLine:
        return CommandLine(self.words, [*params, *_SHARED], words, others=others, short=_SHORT)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        others = self.takes_other_flags or ctx.resilient_parsing
        with _as_usage_error(ctx):
            try:
                self.line = self._read(self._declared(ctx), args, others)
            except BadUsage:
                # It may be the flag of a rule that is not in use, which the campaign will name.
                self.line = self._read(self._declared(ctx, any_rule=True), args, others)
        shared = [(one, self.line.given.pop(one.name, [])) for one in _SHARED]
        words = [f"--{o.flag}" + f"={v}" * o.is_list for o, values in shared for v in values]
        return super().parse_args(ctx, words)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        line, places = self.line, self.line.places
        if incomplete.startswith("-") and not line.unfinished:
            rows = [_row(one, True) for one in self._offered(ctx) if not one.positional]
            flags = [(word, help) for term, help in rows for word in term.split()]
            own = [CompletionItem(one, help=h) for one, h in flags if one.startswith(incomplete)]
            return own + super().shell_complete(ctx, incomplete)
        coming = places[len(line.bare) :] or [one for one in places if one.arg.rest]
        given = {name: values[0] for name, values in line.given.items()}
        given |= {one.name: word for one, word in zip(places, line.bare, strict=False)}
        param = line.unfinished or next(iter(coming), None)
        return suggested(shared_of(ctx), self.action, param, given, incomplete) if param else []

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        places = (one for one in self.own([]) if one.positional)
        words = ((one.name.upper() + "..." * one.arg.rest, one.required) for one in places)
        return ["[OPTIONS]", *(word if required else f"[{word}]" for word, required in words)]

    def sections(self, ctx: click.Context, everything: bool) -> Sections:
        declared = self._offered(ctx)
        if not everything:
            return {"Arguments": [_row(one, False) for one in declared if not one.rare]}
        shared, rules = shared_of(ctx), list[Rule]()
        seen = {one.name: one for one in (*self.own(rules), *self._added())}
        sections = {"Arguments": [_row(one, True) for one in declared if one.name in seen]}
        names = dict.fromkeys([*(shared.used or ()), *shared.rulebook.names()])
        for rule in shared.rulebook.working(names) if self.action.varies_with_rules else ():
            rules.append(rule)
            new = {one.name: one for one in self.own(rules) if one.name not in seen}
            title = f"For {rule.title}" + ", if it is used" * (rule.name not in (shared.used or ()))
            sections[title], seen = [_row(one, True) for one in new.values()], seen | new
        return sections

    def invoke(self, ctx: click.Context) -> None:
        shared_of(ctx).fill_in(self.action, self.line)
        with _as_usage_error(ctx):
            self.run()

    def value(self, param: Param) -> Any:
        """What was given for one of the terminal's own flags."""
        given = self.line.given.get(param.name)
        return param.read(given[-1]) if given and param.kind == "bool" else given and given[-1]

    def arguments(self) -> dict[str, Any]:
        return self.line.arguments(besides=[one.name for one in self._added()])

    def request(self) -> Request:
        arguments = self.arguments()
        for one in self.own([]):
            if one.required and one.name not in arguments:
                raise BadUsage(f"{_row(one, False)[0]} is missing. {one.arg.help}".strip())
        return self.with_dice(Request(self.action.name, arguments))

    def with_dice(self, request: Request) -> Request:
        given = {one.name: self.value(one) for one in self._added()}
        return msgspec.structs.replace(
            request,
            dice=given.get("dice"),
            seed=given.get("seed"),
            settings=self.line.settings(),
            hidden="gm" if given.get("hidden") else None,
        )

    def run(self) -> None:
        request, action = self.request(), self.action
        with context().campaign(needed=not (action.rolls or action.asks)) as campaign:
            odds = action.rolls and bool(self.value(ODDS))
            outcome = carry_out(campaign, request, odds=odds, wait=self.wait())
            if outcome is not None:
                self.after(campaign, outcome)

    def after(self, campaign: Campaign, outcome: Outcome) -> None:
        """What a command adds once its action is done."""
        if outcome.follow_ups and can_ask():
            from boxcars.cli.walkthrough import walk_through

            if request := walk_through(campaign, outcome):
                carry_out(campaign, request)


def can_ask() -> bool:
    """Someone is at the terminal to answer a question."""
    return sys.stdin.isatty() and sys.stdout.isatty() and not context().json
