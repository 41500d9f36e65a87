"""Questions that are asked at a terminal: what the group plays, and where rolled numbers go."""

from collections.abc import Collection

import click

from boxcars.campaign import Campaign, Outcome, Request, Rulebook
from boxcars.campaign.home.games import GameChoice, games
from boxcars.campaign.screens.defaults import screen_of
from boxcars.campaign.views.waiting import Waiting
from boxcars.cli.output.screen import line, safe
from boxcars.kit.screens import Placing


def ask_text(question: str, default: str) -> str:
    try:
        return str(click.prompt(question, default))
    except click.Abort:
        raise KeyboardInterrupt from None


def ask_game(rulebook: Rulebook) -> GameChoice:
    every = games(rulebook)
    line(("What does your group play?", "bold"))
    for number, game in enumerate(every, 1):
        line(
            (f"{number}  ", "bold yellow"), game.label, (f": {game.about}", "dim"), indent=2, hang=3
        )
    chosen: int = click.prompt("Its number", type=click.IntRange(1, len(every)), default=len(every))
    return every[chosen - 1]


def ask_rules(rulebook: Rulebook, brought: Collection[str]) -> list[str]:
    """The house rules to use, besides those that the game brings."""
    others = [rule for rule in rulebook.working() if rule.name not in brought]
    return [rule.name for rule in others if click.confirm(safe(f"Use {rule.title}?"))]


def _choose(question: str, numbers: list[int], default: int) -> int:
    choices = click.Choice([str(number) for number in dict.fromkeys(numbers)])
    return int(click.prompt(safe(question), type=choices, default=str(default)))


def _ask(placing: Placing, outcome: Outcome, follow_up: Waiting) -> Request | None:
    suggested, left = follow_up.choices[0], sorted(outcome.result[placing.numbers], reverse=True)
    line()
    line("Press Enter to take a suggestion, or Ctrl-C to place the scores later.")
    dealt = {}
    try:
        kept = _choose(f"Keep as {placing.kept_as}", left, suggested.arguments[placing.kept])
        left.remove(kept)
        for name in outcome.result[placing.names]:
            dealt[name] = _choose(name, left, left[0]) if len(set(left)) > 1 else left[0]
            left.remove(dealt[name])
    except click.Abort:
        line()
        line("The scores wait on the sheet.")
        return None
    arguments = suggested.arguments | {placing.kept: kept, placing.dealt: dealt}
    return Request(suggested.action, arguments)


def walk_through(campaign: Campaign, outcome: Outcome) -> Request | None:
    """The answer to a placing that an action opened, if it opened one and it is seen through."""
    placings = {one.kind: one for rule in campaign.rules() for one in screen_of(rule).placings}
    for follow_up in outcome.follow_ups:
        if follow_up.kind in placings:
            return _ask(placings[follow_up.kind], outcome, follow_up)
    return None
