"""Follows a chain call by call, and keeps only the states that it has just reached."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress
from math import gcd
from typing import NamedTuple

from boxcars.errors import TooLarge
from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_bits, check_cases
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.loops.chain import BATCH, NoWayOut
from boxcars.scripts.solver.loops.stages import END, SHIFT, Leads, State, Step
from boxcars.scripts.solver.rows import Chances, ChanceSums, common_total, rescaled

# Once almost no roll is still going, a loop may use this share of the work to reach a true end.
_SHARE_FOR_AN_END = 0.4
_MOST_BITS_FOR_AN_END = 40_000


def _with_score(state: State, score: int = 0, sign: int = 1) -> State:
    while state[0] == SHIFT:
        score, sign, state = score + sign * state[1], sign * state[2], state[3]
    return (END, score + sign * state[1]) if state[0] == END else (state[0], state, score, sign)


class Unexplored(NamedTuple):
    """A chain that is yet to be explored.

    `places` has, for the first stage of each function, which parts of a state bear on where it
    leads. Any others are tallies. If `is_scored`, those are the parts of the state inside.
    """

    steps: Sequence[Step]
    starts: Sequence[State]
    places: Mapping[int, Sequence[bool]]
    has_tallies: bool
    has_shifts: bool
    is_scored: bool = False

    def step(self, state: State) -> Leads:
        return self.steps[state[0]](state)

    def mark(self, states: Iterable[State]) -> int:
        """The same for two sets of states if they lead on in the same way. For none, it is 0."""
        known = self.places
        inner = (one[1] if self.is_scored else one for one in states if one[0] in known)
        places = frozenset(tuple(compress(one, known[one[0]])) for one in inner)
        return hash(places) if places else 0

    def with_scores(self, step: Step) -> "Unexplored":
        """The same chain, in which each state holds all the shifts on the way to it."""

        def scored(state: State) -> Leads:
            _, inner, score, sign = state
            found, ways, total = step(inner)
            return [_with_score(one, score, sign) for one in found], ways, total

        steps = [self.steps[END], *[scored] * (len(self.steps) - 1)]
        return Unexplored(
            steps, list(map(_with_score, self.starts)), self.places, True, False, True
        )


class _Follower:
    """`ended` gains the results of each step. A round ends when all are at the `entries`."""

    def __init__(self, plan: Unexplored, ways: dict[int, int], total: int, budget: Budget) -> None:
        self._steps, self._entries, self._budget = plan.steps, plan.places.keys(), budget
        self._going: dict[int, ChanceSums] = {}
        self.ended: list[ChanceSums] = []
        starts = ChanceSums(budget)
        starts.add(map(plan.starts.__getitem__, ways), list(ways.values()), total)
        self._sort(starts.ways, total)

    def states(self) -> Iterable[State]:
        return (state for one in self._going.values() for state in one.ways)

    def left(self) -> float:
        return sum([sum(one.ways.values()) / one.total for one in self._going.values()])

    def rest(self) -> Fraction:
        shares = (Fraction(sum(one.ways.values()), one.total) for one in self._going.values())
        return sum(shares, Fraction(0))

    def bits(self) -> int:
        return max([one.total.bit_length() for one in self._going.values()], default=0)

    def _sort(self, masses: dict[State, int], total: int) -> None:
        stages = {state[0] for state in masses}
        for stage in stages:
            own = masses if len(stages) == 1 else {s: n for s, n in masses.items() if s[0] == stage}
            if stage in self._going:
                self._going[stage].add(own, list(own.values()), total)
                continue
            summed = ChanceSums(self._budget)
            summed.ways, summed.total = own, total
            if stage == END:
                self.ended.append(summed)
            else:
                self._going[stage] = summed

    def round(self) -> None:
        going, self._going = self._going, {}
        for stage, summed in going.items():
            self._step(stage, summed)
        while inner := self._going.keys() - self._entries:
            self._step(min(inner), self._going.pop(min(inner)))
        check_bits(self.bits())

    def _step(self, stage: int, summed: ChanceSums) -> None:
        step, budget, bits = self._steps[stage], self._budget, summed.total.bit_length()
        after: dict[State, int] = {}
        get, factor, links = after.get, 1, 0
        for state, mass in summed.ways.items():
            found, ways, total = step(state)
            if total != factor:
                if factor % total:
                    more = total // gcd(factor, total)
                    factor *= more
                    after |= zip(
                        after, rescaled([*after.values()], more, bits, budget), strict=True
                    )
                mass *= factor // total
            for target, way in zip(found, ways):  # noqa: B905
                after[target] = get(target, 0) + mass * way
            if (links := links + 3 + len(found)) > BATCH:
                budget.spend(costs.links(links, bits, factor.bit_length()))
                check_cases(len(after))
                links = 0
        budget.spend(costs.links(links + 30, bits, factor.bit_length()))
        self._sort(after, summed.total * factor)


def followed(
    plan: Unexplored, ways: dict[int, int], total: int, kernels: Kernels, may_end: bool
) -> Chances:
    """The results from a mixture of the starts, cut short if the chain has no end within reach."""
    budget, at_first, share = kernels.budget, kernels.budget.left, sum(ways.values()) / total
    chain, mark, marks, ended = _Follower(plan, ways, total, budget), plan.mark, set[int](), 0
    while chain.left() >= kernels.risk * share or (chain.bits() and not chain.ended):
        chain.round()
        if ended < (ended := len(chain.ended)):
            marks.clear()
        elif (now := mark(chain.states())) not in marks:
            marks.add(now)
        elif not kernels.omit_cut:
            # With nothing ended since the chain was last here, nothing ever will.
            raise NoWayOut
    ended, marks, rest = len(chain.ended), set(), chain.rest()
    allowed = max(budget.brief(_SHARE_FOR_AN_END), 20 * (at_first - budget.left))
    with (
        suppress(TooLarge),
        budget.at_most(min(2 * _SHARE_FOR_AN_END, allowed / (budget.left + 1))),
    ):
        while may_end and 0 < chain.bits() < _MOST_BITS_FOR_AN_END:
            if plan.has_tallies:
                if (now := mark(chain.states())) in marks:
                    break
                marks.add(now)
            chain.round()
        if not chain.bits():
            ended, rest = len(chain.ended), Fraction(0)
    summed, total = ChanceSums(budget), rest.denominator
    for one in chain.ended[:ended]:
        total = one.total if one.total % total == 0 else common_total((total, one.total), budget)
    for one in chain.ended[:ended]:
        scaled = rescaled([*one.ways.values()], total // one.total, one.total.bit_length(), budget)
        summed.add([state[1] for state in one.ways], scaled, total)
    return with_rest(summed.chances()._replace(total=total), kernels, int(rest * total))


def with_rest(chances: Chances, kernels: Kernels, rest: int) -> Chances:
    """Count the ways of the rolls that were still going as the rarest result."""
    if not rest or kernels.omit_cut or not chances.ways:
        return chances
    ways = list(chances.ways)
    ways[ways.index(min(ways))] += rest
    return Chances(chances.values, ways, chances.total, Fraction(rest, chances.total))
