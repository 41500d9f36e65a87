"""A command for each action, derived from its declaration."""

import sys
from functools import cached_property
from typing import Any

import msgspec

from boxcars.campaign import Campaign, Outcome, Request
from boxcars.campaign.campaign import calls_for_backup
from boxcars.campaign.commands.line import WITH, BadUsage, flag
from boxcars.cli.command import LineCommand, check_given
from boxcars.cli.context import Context, context
from boxcars.cli.output.screen import complain, line, print_json
from boxcars.cli.show import show_outcome, show_report
from boxcars.kit.arguments.params import Param
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.rule import Rule

DICE = flag("dice", "Use real dice, such as 1,3,2.")
SEED = flag("seed", "Roll repeatably.", "int", rare=True)
ODDS = flag("odds", "Show the exact odds, and change nothing.", "bool")
WAIT = flag("wait", "Work on the odds for that many seconds, if not 60.", rare=True)
HIDDEN = flag("hidden", "Keep it off the players' screens.", "bool")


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
            from boxcars.campaign.store.backups import backup_folder

            folder = backup_folder(campaign.path).name
            line((f"Backed up in {folder}, beside the campaign's file.", "dim"), indent=2)
    if outcome.warning:
        complain(outcome.warning)
    return outcome


class ActionCommand(LineCommand):
    """The command for an action."""

    action: Action
    extras: tuple[Param, ...] = ()
    """What the terminal takes besides the action's arguments."""

    def __init__(self, action: Action) -> None:
        self.action, example = action, action.example or action.command
        super().__init__(action.command, action.help, example, rare=action.rare)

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

    def declared(self, shared: Context, *, any_rule: bool = False) -> list[Param]:
        rules = []
        if self.action.varies_with_rules:
            rules = shared.rulebook.working(None if any_rule else shared.used or ())
        return sorted([*self.own(rules), *self._added()], key=lambda one: one.rare)

    def offered(self, shared: Context) -> list[Param]:
        from boxcars.campaign.screens.everyday import for_game

        rules = shared.rulebook.working(shared.used or ())
        params = for_game(self.action, self.declared(shared), rules)
        return sorted(params, key=lambda one: one.rare)

    def by_heading(self, shared: Context) -> dict[str, list[Param]]:
        rules, used = list[Rule](), shared.used or ()
        seen = {one.name: one for one in (*self.own(rules), *self._added())}
        headed = {"Arguments": [one for one in self.offered(shared) if one.name in seen]}
        names = dict.fromkeys([*used, *shared.rulebook.names()])
        for rule in shared.rulebook.working(names) if self.action.varies_with_rules else ():
            rules.append(rule)
            new = {one.name: one for one in self.own(rules) if one.name not in seen}
            title = f"For {rule.title}" + ", if it is used" * (rule.name not in used)
            headed[title], seen = list(new.values()), seen | new
        return headed

    def start(self, shared: Context) -> None:
        def is_someone(name: str) -> bool:
            with shared.campaign() as campaign:
                return campaign.knows(name)

        self.line.switch_on(is_someone)
        shared.fill_in(self.action, self.line)
        self.line.supply_party(is_someone)
        self.run()

    def arguments(self) -> dict[str, Any]:
        return self.line.arguments(besides=[one.name for one in self._added()])

    def request(self) -> Request:
        check_given(self.own([]), arguments := self.arguments())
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
