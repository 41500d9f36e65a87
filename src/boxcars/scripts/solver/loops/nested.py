"""Solves recursion that does more with a call's result than hand it back.

A state's odds are found from those of the states that it calls, which come first. States that call
each other are run again and again from nothing. Once their results stop changing, their chances
solve a set of linear equations; if they never do, they are followed until few rolls are left.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import inf, lcm

from boxcars.errors import TooLarge
from boxcars.odds import costs
from boxcars.scripts.solver.loops.graphs import components
from boxcars.scripts.solver.loops.runner import (
    Arguments,
    Runner,
    State,
    choice_in_a_loop,
    endless,
    mean_of,
    with_rest,
)
from boxcars.scripts.solver.lowering import ChoosingFunction
from boxcars.scripts.solver.rows import NO_CHANCES, ORIGIN, Chances, Rows, by_origin
from boxcars.scripts.solver.steps import ChanceSource

_SHARE_FOR_STATES = 0.3
_FIRST_DEPTH = 16
# Chances that a loop squares on each turn are rounded down to this many bits. What is lost is cut.
_BITS_KEPT = 52
_SURELY_STUCK = 10**4


class CallGroup:
    """One group of functions that call each other."""

    def __init__(self, runner: Runner, name: str) -> None:
        self._runner, self._budget = runner, runner.budget
        self._group, self._is_linear = runner.calls.group[name], runner.calls.is_linear(name)
        self._start_again(inf)

    def _start_again(self, deepest: float) -> None:
        self._deepest = deepest
        self._numbers: dict[State, int] = {}
        self._states: list[State] = []
        self._depths: list[int] = []
        self._needs: list[set[int]] = []
        self._odds: list[Chances] = []
        self._solved: set[int] = set()
        self._unseen: list[int] = []
        self._is_changed = False

    def inside(self, name: str) -> ChanceSource:
        """The odds of a call within the group, as far as they are known."""

        def each(keys: Sequence[Arguments], rows: Rows, slot: int) -> list[Chances]:
            return self._called(name, keys, rows.columns[ORIGIN], rows.columns[slot])

        return ChanceSource(each)

    def _number(self, state: State, depth: int) -> int:
        if state not in self._numbers:
            self._numbers[state] = number = len(self._states)
            self._states.append(state)
            self._depths.append(depth)
            self._needs.append(set())
            self._odds.append(NO_CHANCES)
            if depth > self._deepest:
                self._solved.add(number)
            else:
                self._unseen.append(number)
        return self._numbers[state]

    def _called(
        self,
        name: str,
        keys: Sequence[Arguments],
        callers: Sequence[int],
        asked: Sequence[Arguments],
    ) -> list[Chances]:
        self._budget.spend(costs.values(len(callers)))
        for caller, arguments in zip(callers, asked, strict=True):
            callee = self._number((name, arguments), self._depths[caller] + 1)
            if callee not in self._needs[caller]:
                self._needs[caller].add(callee)
                self._is_changed |= callee not in self._solved
        return [self._odds[self._numbers[name, key]] for key in keys]

    def chances(self, name: str, arguments: Sequence[Arguments]) -> list[Chances]:
        kernels = self._runner.kernels
        before = 0.0
        while True:
            if self._deepest < inf:
                self._start_again(self._deepest)
            starts = [self._number((name, one), 0) for one in arguments]
            if not self._solve():
                self._start_again(_FIRST_DEPTH)
                continue
            found = [self._odds[state] for state in starts]
            ended = min(sum(one.ways) / one.total for one in found)
            is_cut = max(self._depths) > self._deepest
            if not is_cut or 1 - ended < kernels.risk or (kernels.omit_cut and 0 < ended <= before):
                break
            self._deepest, before = int(self._deepest * 1.5), ended
        if (1 - ended) * _SURELY_STUCK > 1 and not kernels.omit_cut:
            raise endless(self._runner.program, self._group)
        return [with_rest(one, kernels) for one in found]

    def _solve(self) -> bool:
        """Solve every state that is asked for, unless there seems to be no end to them."""
        give_up_at = self._budget.left - self._budget.brief(_SHARE_FOR_STATES)
        may_be_cut = self._deepest == inf and self._group.isdisjoint(self._runner.calls.chooses)
        while len(self._solved) < len(self._states):
            while self._unseen:
                unseen, self._unseen = self._unseen, []
                try:
                    self._run(unseen)
                except TooLarge:
                    if may_be_cut:
                        return False
                    raise
                if may_be_cut and self._budget.left < give_up_at:
                    return False
            self._solve_in_order()
        return True

    def _solve_in_order(self) -> None:
        """Stops early if a result leads to a call that was not known before."""
        waiting = [state for state in range(len(self._states)) if state not in self._solved]
        places = {state: place for place, state in enumerate(waiting)}
        edges = [[places[one] for one in self._needs[state] if one in places] for state in waiting]
        self._budget.spend(costs.products(len(self._states)))
        heights, levels = [-1] * len(edges), dict[int, list[list[int]]]()
        for group in components(edges, self._budget):
            height = 1 + max((heights[one] for at in group for one in edges[at]), default=-1)
            for place in group:
                heights[place] = height
            levels.setdefault(height, []).append([waiting[place] for place in group])
        self._is_changed = False
        for _, groups in sorted(levels.items()):
            loops = [one for one in groups if len(one) > 1 or one[0] in self._needs[one[0]]]
            simple = [
                one[0] for one in groups if len(one) == 1 and one[0] not in self._needs[one[0]]
            ]
            for state, chances in self._run(simple).items():
                if self._needs[state] <= self._solved:
                    self._odds[state] = chances
                    self._solved.add(state)
            for loop in loops:
                if not self._is_changed:
                    self._solve_loop(loop)
            if self._is_changed:
                return

    def _run(self, states: Sequence[int]) -> dict[int, Chances]:
        """The odds of each state, from what is known of those that it calls."""
        runner, found = self._runner, dict[int, Chances]()
        by_name: dict[str, list[int]] = {}
        for state in states:
            by_name.setdefault(self._states[state][0], []).append(state)
        for name, some in by_name.items():
            function = runner.program.functions[name]
            if isinstance(function, ChoosingFunction):
                found |= {state: self._best(function, state) for state in some}
            else:
                exits = runner.exits(name, [self._states[state][1] for state in some], some)
                found |= by_origin(exits, some, self._budget)
        return found

    def _best(self, decision: ChoosingFunction, state: int) -> Chances:
        runner, odds = self._runner, []
        for name, arguments in runner.options(decision, [self._states[state][1]]).of_one():
            if name in self._group:
                odds += self._called(name, [arguments], [state], [arguments])
            else:
                odds += runner.chances(name, [arguments])
        means = [mean_of(chances, runner, decision.at) for chances in odds]
        best = means.index(max(means))
        if runner.picks is not None:
            runner.picks[self._states[state]] = best
        runner.kernels.note_cut(odds[best].cut, is_certain=False)
        return odds[best]._replace(cut=0)

    def _solve_loop(self, states: Sequence[int]) -> None:
        runner, odds = self._runner, self._odds
        if any(
            isinstance(runner.program.functions[self._states[s][0]], ChoosingFunction)
            for s in states
        ):
            raise choice_in_a_loop(runner.program, self._group)
        while True:
            found = self._run(states)
            if self._is_changed:
                return
            is_settled = all(set(found[s].values) <= set(odds[s].values) for s in states)
            if is_settled and self._is_linear:
                self._solve_equations(states)
                break
            gain = 0.0
            for state in states:
                chances = found[state] if self._is_linear else _rounded(found[state])
                before, odds[state] = odds[state], chances
                gain = max(
                    gain, sum(chances.ways) / chances.total - sum(before.ways) / before.total
                )
            lost = max(1 - sum(odds[state].ways) / odds[state].total for state in states)
            risk, has_begun = runner.kernels.risk, lost < 1 or is_settled
            if lost < risk / 4 or (has_begun and gain < risk / 1_000):
                break
        self._solved.update(states)

    def _solve_equations(self, states: Sequence[int]) -> None:
        """Each chance is a sum of the others, with factors that show when one at a time is 1."""
        odds = self._odds
        unknowns = [(state, value) for state in states for value in odds[state].values]
        places = {unknown: place for place, unknown in enumerate(unknowns)}

        def chances_now(callers: Sequence[int]) -> dict[int, Fraction]:
            found = self._run(callers).items()
            self._budget.spend(costs.fractions(sum(len(one.ways) for _, one in found)))
            return {
                places[state, value]: Fraction(way, one.total)
                for state, one in found
                for value, way in zip(one.values, one.ways, strict=True)
            }

        for state in states:
            odds[state] = NO_CHANCES
        alone = chances_now(states)
        rows = [{-1: alone.get(place, Fraction(0))} for place in range(len(unknowns))]
        for unknown, (state, value) in enumerate(unknowns):
            odds[state] = Chances([value], [1], 1)
            for place, chance in chances_now(
                [s for s in states if state in self._needs[s]]
            ).items():
                if factor := chance - alone.get(place, 0):
                    rows[place][unknown] = factor
            odds[state] = NO_CHANCES
        chances = self._solution(rows)
        for state in states:
            own = {value: chances[at] for (other, value), at in places.items() if other == state}
            total = lcm(*[chance.denominator for chance in own.values()])
            odds[state] = Chances(list(own), [int(one * total) for one in own.values()], total)

    def _solution(self, rows: list[dict[int, Fraction]]) -> list[Fraction]:
        """Row i gives unknown i as factors of the unknowns, and of 1 under the key -1."""
        for place, row in enumerate(rows):
            stays = 1 - row.pop(place, 0)
            rows[place] = row = {other: factor / stays for other, factor in row.items()}
            bits = max(factor.denominator.bit_length() for factor in row.values())
            self._budget.spend(costs.steps(len(rows)) + costs.fractions(len(row)))
            for other in rows:
                if (through := other.pop(place, None)) is not None:
                    self._budget.spend(costs.fractions(len(row), bits, bits))
                    for unknown, factor in row.items():
                        other[unknown] = other.get(unknown, 0) + through * factor
        return [row[-1] for row in rows]


def _rounded(chances: Chances) -> Chances:
    if chances.total.bit_length() <= _BITS_KEPT:
        return chances
    ways = [(way << _BITS_KEPT) // chances.total for way in chances.ways]
    values = [value for value, way in zip(chances.values, ways, strict=True) if way]
    return Chances(values, list(filter(None, ways)), 1 << _BITS_KEPT)
