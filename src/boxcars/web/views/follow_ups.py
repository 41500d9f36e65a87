"""The follow-ups that a visitor may answer, arranged for the page."""

from contextlib import suppress

import msgspec

from boxcars.campaign import Actor, Campaign, Outcome
from boxcars.campaign.views.waiting import Waiting
from boxcars.errors import BoxcarsError
from boxcars.kit.arguments.params import Param
from boxcars.kit.game.dying import DYING
from boxcars.kit.play.followup import CHOICE, THROW
from boxcars.kit.rule.action import Action

MOST_OPEN = 2
MOST_TRIED = 12


class ChoiceView(msgspec.Struct, frozen=True):
    """One button of a follow-up."""

    index: int
    label: str
    rolls: bool
    lucky: bool
    options: list[Param]
    note: str
    best: bool
    cost: str


class FollowUpView(msgspec.Struct, frozen=True):
    """A follow-up, with the choices that are still open."""

    id: str
    text: str
    owner: str | None
    choices: list[ChoiceView]
    so_far: Outcome | None = None
    """The roll that has stopped at this choice."""


class Strip(msgspec.Struct, frozen=True):
    """The follow-ups in view, those folded away, and those that the GM leaves to the players."""

    shown: list[FollowUpView]
    more: list[FollowUpView]
    players: list[FollowUpView]
    throws: int
    """For the GM, how many saving throws wait."""


class Drawer:
    """Draws the follow-ups of one visitor's page."""

    def __init__(self, campaign: Campaign, by: Actor) -> None:
        self._campaign, self._by = campaign, by
        self._tried: dict[tuple[str, str], bool] = {}
        """Whether a choice rolls, by its follow-up's kind and its label."""

    def _takes_dice(self, one: Waiting, index: int, action: Action) -> bool:
        """Only trying a choice shows if it rolls. That is slow, so like ones share a trial."""
        choice, tried = one.choices[index], self._tried
        if not choice.rolls or action.always_rolls:
            return choice.rolls
        key = one.kind, choice.label
        if key not in tried and len(tried) < MOST_TRIED:
            with suppress(BoxcarsError):
                tried[key] = True  # If it is refused, its dice may yet be wanted.
                request = self._campaign.answer_request(one.id, index, by=self._by)
                tried[key] = self._campaign.dry_run(request).wanted is not None
        return tried.get(key, True)

    def _options(self, action: Action, owner: str | None) -> list[Param]:
        """Those that whoever rolls can pay for."""
        every = action.option_params(self._campaign.rules())
        if not (every and owner):
            return every
        lacking = self._campaign.sheet_view(owner, by=self._by).cannot_pay
        return [one for one in every if one.name not in lacking]

    def drawn(self, one: Waiting) -> FollowUpView:
        choices = []
        for index, choice in enumerate(one.choices):
            if choice.open:
                action = self._campaign.rulebook.action(choice.action)
                rolls = self._takes_dice(one, index, action)
                options = self._options(action, one.owner) if rolls else []
                choices.append(
                    ChoiceView(
                        index,
                        choice.words or choice.label,
                        rolls,
                        action.rerolls,
                        options,
                        choice.note,
                        choice.best,
                        choice.cost,
                    )
                )
        return FollowUpView(one.id, one.text, one.owner, choices, self._so_far(one))

    def _so_far(self, one: Waiting) -> Outcome | None:
        if one.kind != CHOICE:
            return None
        found = self._campaign.log(by=self._by, before=one.entry + 1, limit=1)
        return next((entry for entry in found if entry.entry == one.entry), None)

    def strip(self, waiting: list[Waiting], seated: set[str]) -> Strip:
        """`seated` names those whose follow-ups are left to their players."""
        # A roll that the table waits for comes before what may be done.
        waiting = sorted(waiting, key=lambda one: one.kind not in (THROW, DYING))
        throws = sum(one.kind == THROW for one in waiting if self._by.gm)
        own = [self.drawn(one) for one in waiting if one.owner not in seated]
        theirs = [self.drawn(one) for one in waiting if one.owner in seated]
        return Strip(own[:MOST_OPEN], own[MOST_OPEN:], theirs, throws)
