"""What to expect of a fight: solved exactly if it is small enough, or else simulated."""

from collections import defaultdict
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from boxcars.odds.solver import Plan, Sample, expected, sample, solve
from boxcars.rules.xceptional.battle import NEW_ROUND, WIN, Battle, Position

MAX_SIZE = 1_000_000
MAX_FIGHTS = 20_000
MAX_SIMULATED_HITS = 1_000_000

_CHOICES_COST = 4
_LUCK_COST = 3
_LIFE_THAT_DOUBLES = 150


class Forecast(NamedTuple):
    battle: Battle
    """As it was played, which for a simulation is by habit."""
    counts: dict[Any, Fraction]
    plan: Plan[Position] | None = None
    sample: Sample | None = None

    def times(self, *event: object) -> Fraction:
        return self.counts.get(event if len(event) > 1 else event[0], Fraction(0))

    @property
    def win(self) -> Fraction:
        return self.times(WIN)

    @property
    def rounds(self) -> Fraction:
        """The rounds begun."""
        return 1 + self.times(NEW_ROUND)


def _side_positions(wounds: list[int], luck: list[int], exposed: int) -> int:
    """The ways that a side can stand, if only the first `exposed` on their feet are attacked."""
    by_standing = {0: 1}
    for ways, points in zip(wounds, luck, strict=True):
        before, by_standing = by_standing, defaultdict(int)
        for standing, count in before.items():
            by_standing[standing + 1] += count * (points + 1) * (ways if standing < exposed else 1)
            if standing < exposed:
                by_standing[standing] += count
    return sum(count for standing, count in by_standing.items() if standing)


def size(battle: Battle) -> int:
    """A bound on the turns to work out, weighted by their choices and their fractions' length."""
    wounds, heroes = [prod(pools) for pools in battle.start[2]], len(battle.party)
    foes, spread = len(battle.monsters), battle.tactics.spread
    party = _side_positions(wounds[:heroes], list(battle.points), foes if spread else 1)
    monsters = _side_positions(wounds[heroes:], [0] * foes, heroes if spread else 1)
    cost = _CHOICES_COST if _has_choices(battle) else 1
    cost *= _LUCK_COST if any(battle.points) else 1
    turns = party * monsters * (heroes + foes)
    return turns * cost * (_LIFE_THAT_DOUBLES + battle.life) // _LIFE_THAT_DOUBLES


def _has_choices(battle: Battle) -> bool:
    return battle.tactics.best_hits or any(battle.points)


def forecast(battle: Battle, most_size: int = MAX_SIZE, most_fights: int = MAX_FIGHTS) -> Forecast:
    if size(battle) > most_size:
        battle = battle.by_habit()
        played = sample(battle, battle.start, min(most_fights, MAX_SIMULATED_HITS // battle.life))
        return Forecast(battle, played.means(), sample=played)
    plan = solve(battle, battle.start, WIN) if _has_choices(battle) else None
    return Forecast(battle, expected(battle, battle.start, plan.picks if plan else None), plan)
