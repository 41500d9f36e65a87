"""What every page is drawn with: the campaign, as the visitor may see it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from boxcars.campaign import Request
from boxcars.campaign.screens.defaults import screen_of
from boxcars.campaign.screens.everyday import game_of
from boxcars.campaign.views.sheets import SheetView
from boxcars.campaign.views.waiting import Waiting
from boxcars.errors import BoxcarsError, Refusal
from boxcars.kit import Rule
from boxcars.kit.arguments.params import Param
from boxcars.kit.game.asks import ASK
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.game.turn_order import Fighter, TurnsView
from boxcars.kit.play.host import HostGame
from boxcars.kit.rule.action import Action
from boxcars.kit.screens import Screen
from boxcars.web.context import Reply, RequestContext
from boxcars.web.views import render
from boxcars.web.views.follow_ups import Drawer, FollowUpView, Strip
from boxcars.web.views.wording import page_words

FEED_LENGTH = 12


class PageContext:
    """What a template may ask about the campaign, as `view`. Each part is read when needed."""

    def __init__(self, ctx: RequestContext, *, feed: bool = False) -> None:
        self.campaign, self._seats = ctx.campaign, ctx.seats
        self.by = ctx.by
        self.path = ctx.request.url.path
        self.table = ctx.edition
        self.live = ctx.seated and not ctx.campaign.sheetless
        self.has_feed = feed
        # A page that is only being brought up to date keeps the feed that it has.
        wanted = FEED_LENGTH if feed and "x-boxcars-refresh" not in ctx.request.headers else 1
        # The log comes first: whatever happens while the rest is read then arrives as news.
        self.entries = ctx.campaign.log(by=self.by, limit=wanted)[::-1] if self.live else []
        self.info = ctx.campaign.info() if self.live else None
        self.rules = ctx.campaign.rules() if self.live else []
        self.uses = {rule.name for rule in self.rules}

    @cached_property
    def screens(self) -> list[tuple[Rule, Screen]]:
        shown = (rule for rule in self.rules if rule.actions or rule.sheet or not rule.game)
        return [(rule, screen_of(rule)) for rule in shown]

    @property
    def lab_examples(self) -> list[tuple[str, dict[str, str]]]:
        """A label and a query for each. With no campaign in view, the lab has every rule."""
        rules = self.rules if self.live else self.campaign.rulebook.of_campaign(None).working()
        examples = (one for rule in rules for one in screen_of(rule).examples)
        return [(one.label, {"q": one.command, "for": one.sweep}) for one in examples]

    @cached_property
    def party(self) -> list[SheetView]:
        return self.campaign.sheets(by=self.by) if self.live else []

    @cached_property
    def mine(self) -> list[SheetView]:
        return [one for one in self.party if one.open]

    @cached_property
    def shared_rolls(self) -> list[SavedRoll]:
        return self.campaign.saved_rolls(None, by=self.by)

    @cached_property
    def monsters(self) -> list[str]:
        return [one.name for one in self.party if one.monster]

    @cached_property
    def turns(self) -> TurnsView:
        return self.campaign.turns() if self.live else TurnsView()

    @cached_property
    def turn_of(self) -> Fighter | None:
        return next((one for one in self.turns.order if one.name == self.turns.current), None)

    @property
    def from_now(self) -> list[Fighter]:
        """The turn order, starting with whoever's turn it is."""
        order = self.turns.order
        at = order.index(self.turn_of) if self.turn_of else 0
        return [*order[at:], *order[:at]]

    @cached_property
    def keeps_sheets(self) -> bool:
        """The visitor may change the sheets that they play."""
        return self.by.gm or self.setting(self.campaign.rulebook.core, "players_edit") == "on"

    @cached_property
    def taken(self) -> set[str]:
        return set(self._seats.people.players())

    @cached_property
    def waiting(self) -> list[Waiting]:
        """The follow-ups that the visitor may answer, newest first."""
        return [one for one in self.campaign.waiting(by=self.by) if one.yours][::-1]

    @cached_property
    def second_chances(self) -> list[FollowUpView]:
        """About damage or healing that was just rolled."""
        drawer, found = Drawer(self.campaign, self.by), self.campaign.second_chances(by=self.by)
        return [drawer.drawn(one) for one in found if one.yours]

    @cached_property
    def game(self) -> HostGame:
        return game_of(self.rules)

    @cached_property
    def settings(self) -> dict[str, str]:
        settings = self.campaign.settings()
        return {f"{one['rule']}.{one['name'].rpartition('.')[2]}": one["text"] for one in settings}

    @cached_property
    def _actions(self) -> dict[str, Action]:
        return {name: action for rule in self.rules for name, action in rule.actions.items()}

    def sheet(self, character: str) -> SheetView | None:
        """A sheet that the visitor plays, by its name or id. The GM's may be out of play."""
        found = next((one for one in self.mine if character in (one.name, one.id)), None)
        if found is None and character and self.by.gm:
            with suppress(Refusal):
                found = self.campaign.sheet_view(character)
        return found if found and character in (found.name, found.id) else None

    def may_roll_initiative(self, id: str) -> bool:
        """A player may still put a real die in place of their character's."""
        return not self.by.gm and any(one.id == id and one.may_roll for one in self.turns.order)

    def setting(self, rule: Rule, name: str) -> str:
        return self.settings[f"{rule.name}.{name}"]

    def action(self, name: str, rule: Rule | None = None) -> Action:
        """One of a rule's own by its short name, or any by its full name."""
        own = rule.actions.get(f"{rule.name}.{name}") if rule else None
        return own or self._actions.get(name) or self.campaign.rulebook.action(name)

    def objection(self, action: Action, arguments: dict[str, str]) -> str:
        """Why an action would be refused just now; empty if it would not."""
        try:
            self.campaign.dry_run(Request(action.name, dict(arguments), self.by))
        except BoxcarsError as error:
            return page_words(error, self.campaign.rulebook)
        return ""

    def may_be_blind(self, actions: Sequence[str]) -> list[str]:
        """Those of the actions that can be rolled blind."""
        return [
            name for name in actions if (check := self.action(name).check) and check.may_be_blind
        ]

    def may(self, action: Action) -> bool:
        return self.by.gm or not action.gm

    def options(self, action: str, sheet: SheetView | None = None) -> list[Param]:
        """Those that a character can pay for, or with none, anyone whom the visitor plays."""
        payers = [sheet] if sheet else self.mine
        every = self.action(action).option_params(self.rules)
        return [one for one in every if any(one.name not in who.cannot_pay for who in payers)]

    def with_options(self, actions: Sequence[str]) -> list[str]:
        """Those of the actions whose roll can be paid for in place of rolling it."""
        return [name for name in actions if self.action(name).option_params(self.rules)]

    def strip(self, elsewhere: Sequence[str]) -> Strip:
        """The follow-ups, less those with these ids, which the page shows itself."""
        waiting = [one for one in self.waiting if one.id not in elsewhere]
        if self.by.gm and self.path == "/":
            waiting = [one for one in waiting if one.kind != ASK]  # The tally has their buttons.
        sheets = self.mine if self.by.gm and waiting else []
        seated = {one.name for one in sheets if one.id in self.taken}
        return Drawer(self.campaign, self.by).strip(waiting, seated)

    def draw(self, template: str, /, **context: Any) -> Reply:
        return Reply(render.template(template, view=self, **context), media_type="text/html")


def page(ctx: RequestContext, template: str, /, **context: Any) -> Reply:
    return PageContext(ctx).draw(template, **context)
