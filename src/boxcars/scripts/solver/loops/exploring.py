"""Finds the states of a chain, and judges whether they have an end."""

from itertools import compress, count
from typing import Literal

from boxcars.errors import TooLarge
from boxcars.odds.budget import OverBudget
from boxcars.scripts.solver.loops.chain import Chain
from boxcars.scripts.solver.loops.graphs import components
from boxcars.scripts.solver.loops.runner import Runner, choice_in_a_loop

# Past this many calls in a row, or this share of the work, a chain is long.
_MANY_CALLS = 300
_SHARE_FOR_STATES = 0.5
_FIRST_LOOK = 8


def explore(
    runner: Runner, states: Chain, name: str, may_stop: bool
) -> Literal["whole", "long", "endless"]:
    budget = runner.budget
    stop_at = budget.left - budget.brief(_SHARE_FOR_STATES)
    for calls in count(1):
        if states.is_whole:
            break
        if may_stop and (calls > _MANY_CALLS or budget.left < stop_at):
            return "long"
        if calls >= _FIRST_LOOK and calls.bit_count() == 1 and _score_grows(runner, states, name):
            if name in runner.calls.chooses:
                raise choice_in_a_loop(runner.program, runner.calls.group[name])
            return "endless"
        try:
            states.grow()
        except TooLarge as limit:
            # A number may pass its limit only in rolls that are too rare to be followed.
            if may_stop and calls > 1 and not isinstance(limit, OverBudget):
                return "endless"
            raise
    return "whole"


def _score_grows(runner: Runner, states: Chain, name: str) -> bool:
    """Whether the chain can come back to where it was, but with another running total."""
    steering, growing = runner.calls.steering(name), runner.calls.growing(name)
    if not (growing := growing - steering):
        return False
    named, edges = states.links()
    places: dict[object, int] = {}
    place_of, score_of = {}, {}
    for state, (own, arguments) in named.items():
        slots = runner.program.functions[own].parameters
        steers = own, *compress(arguments, map(steering.__contains__, slots))
        place_of[state] = places.setdefault(steers, len(places))
        score_of[state] = tuple(compress(arguments, map(growing.__contains__, slots)))
    links = [(state, target) for state in named for target in edges[state] if target in named]
    leading: list[set[int]] = [set() for _ in places]
    for state, target in links:
        leading[place_of[state]].add(place_of[target])
    loop_of = {place: loop[0] for loop in components(leading, runner.budget) for place in loop}
    # Scores that change places as they are passed on have not grown.
    return any(
        loop_of[place_of[state]] == loop_of[place_of[target]]
        and sorted(score_of[state], key=str) != sorted(score_of[target], key=str)
        for state, target in links
    )
