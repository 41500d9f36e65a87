"""The fighters of a forecast and what they can do, with every number fixed."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import prod
from typing import Any, NamedTuple

from boxcars.kit.game.harm import shares
from boxcars.kit.parts.life import Bar
from boxcars.kit.parts.weapons import Fall
from boxcars.odds import Distribution

Cost = Mapping[str, int]


class Toss:
    """Something that chance decides, ready to be drawn at random."""

    def __init__(self, odds: Distribution[Any]) -> None:
        self.odds = odds
        self.outcomes, weights = zip(*odds.weights(), strict=True)
        total = sum(weights)
        self.bounds = [below / total for below in accumulate(weights)]


class Link(NamedTuple):
    """One move, of those that follow each other on a target."""

    toss: Toss
    """Whether it lands, its damage, and the points that were spent on it."""
    cost: Cost


class Burst(NamedTuple):
    """A move whose damage is rolled once, for several targets."""

    amounts: list[Toss]
    """One for each kind of damage."""
    given: Callable[[tuple[int, ...]], Toss]
    """What those amounts do to this target."""


class Blow(NamedTuple):
    """What one step of a turn does to one target."""

    links: list[Link]
    mean: Fraction
    with_point: Sequence[Toss] = ()
    """In place of the first link's: each way to use a point or keep it, the likely best first."""
    burst: Burst | None = None


class Tactic(NamedTuple):
    """A move or a routine that someone may spend their turn on."""

    name: str
    steps: list[Mapping[str, Blow]]
    """Each by its target's id."""
    cost: Cost
    """What is paid first."""
    needs: Cost
    """All that it may come to cost."""
    targets: int = 1
    """How many it strikes at once."""


class Supply(NamedTuple):
    """A number that moves cost."""

    left: int
    most: int
    refill: Toss | None = None
    """Whether it is back at its most, as its owner's turn begins."""


class Wounds:
    """Numbers each way that one fighter's life can stand. Being down is 0, and the start is 1.

    `spare` is temporary hit points, and the `reserve` is what they fight on with at 0.
    """

    def __init__(
        self, bars: Sequence[Bar], spare: int = 0, reserve: int = 0, *, heals: bool = False
    ) -> None:
        pairs = tuple(sorted((max(bar.left, 0), bar.most * heals) for bar in bars))
        self._states = [(0, (), 0), (spare, pairs, reserve)]
        self._numbers = {state: number for number, state in enumerate(self._states)}
        self.left = [0, spare + sum(left for left, _ in pairs) + reserve]
        ways = prod(max(pair) + bool(reserve) for pair in pairs)
        self.ways = (spare + 1) * ways * (reserve + 1) if heals else spare + ways + reserve
        """A bound on those in which they are up."""
        self.changed, self.struck = cache(self._changed), cache(self._struck)
        self._full = sorted(bar.most for bar in bars)

    def _struck(self, number: int, damage: int | Fall) -> int:
        if isinstance(damage, int):
            return self._changed(number, -damage)
        spare, bars, reserve = self._states[number]
        before = [left for left, _ in bars]
        after = damage(before, before == self._full)
        bars = tuple(sorted((left, most) for left, (_, most) in zip(after, bars, strict=True)))
        return self._numbered((spare, bars, reserve)) if bars[0][0] > 0 else 0

    def _changed(self, number: int, amount: int) -> int:
        spare, bars, reserve = self._states[number]
        absorbed, parts = shares(amount, spare, [Bar("", *bar) for bar in bars])
        bars = tuple(sorted((left + n, most) for (left, most), n in zip(bars, parts, strict=True)))
        past_zero = min(amount - absorbed - sum(parts), 0)
        if (reserve + past_zero if reserve else bars[0][0]) <= 0:
            return 0
        return self._numbered((spare + absorbed, bars, reserve + past_zero))

    def _numbered(self, state: tuple[int, tuple[tuple[int, int], ...], int]) -> int:
        if state not in self._numbers:
            self._numbers[state] = len(self._states)
            self._states.append(state)
            self.left.append(state[0] + sum(left for left, _ in state[1]) + state[2])
        return self._numbers[state]


class Combatant(NamedTuple):
    """Someone as the fight starts. Copies of a monster share the `id` of its sheet."""

    id: str
    name: str
    wounds: Wounds
    points: int = 0
    tactics: Sequence[Tactic] = ()
    supplies: Mapping[str, Supply] = {}
    hurts: Sequence[Toss] = ()
    heals: Sequence[Toss] = ()
    """Both come as each of their turns begins."""

    @property
    def life(self) -> int:
        return self.wounds.left[1]

    @property
    def reach(self) -> int:
        """How many enemies one turn can touch."""
        return max((len(one.steps) * one.targets for one in self.tactics), default=0)

    @property
    def recovers(self) -> bool:
        return bool(self.heals) or any(one.refill for one in self.supplies.values())

    @property
    def has_upkeep(self) -> bool:
        return self.recovers or bool(self.hurts)
