"""Solves recursion that does more with a call's result than add to it.

A call's odds are found from those of the calls that it makes. Calls that come back to themselves
are run again and again from nothing. Once their results stop changing, their chances solve a set
of linear equations; if they never do, they are followed until few rolls are left.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from math import inf, lcm
from typing import TypeAlias

from boxcars.errors import TooLarge
from boxcars.odds import costs
from boxcars.odds.budget import OverBudget
from boxcars.scripts.roller import EndlessRoll
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.loops.chain import ChoiceComesBack, NoWayOut
from boxcars.scripts.solver.loops.following import with_rest
from boxcars.scripts.solver.rows import NO_CHANCES, Chances
from boxcars.scripts.values import Anything

Call: TypeAlias = tuple[str, tuple[Anything, ...]]

# No other way to solve a loop can get past these.
FINAL = OverBudget, EndlessRoll
# Past this depth, calls may have no end. They are then cut at a depth that grows from the first.
_MANY_CALLS, _FIRST_DEPTH = 400, 16
_MOST_ON_THE_STACK = 12
# Chances that a loop squares on each turn are rounded down to this many bits. What is lost is cut.
_BITS_KEPT = 52
_SURELY_STUCK = 10**4


class _StackIsFull(Exception):
    """The last call on the path is to be solved before those that wait for it."""


class NestedCalls:
    """For one group of functions. `solve` runs one call, and `forget` undoes what it keeps."""

    def __init__(
        self,
        solve: Callable[[Call], Chances],
        forget: Callable[[], None],
        kernels: Kernels,
        is_linear: bool,
        chooses: bool,
    ) -> None:
        self._solve, self._forget, self._kernels = solve, forget, kernels
        self._is_linear, self._chooses = is_linear, chooses
        self._known: dict[Call, Chances] = {}
        self._assumed: dict[Call, Chances] = {}
        self._path: dict[Call, None] = {}
        self._deepest, self._floor, self._is_cut = inf, 0, False

    def chances(self, call: Call) -> Chances:
        if not self._path:
            try:
                return self._known.get(call) or self._outermost(call)
            finally:
                self._path.clear()
                if self._assumed or self._is_cut:
                    self._assume({})
        if call in self._path or call in self._assumed:
            if self._chooses:
                raise ChoiceComesBack
            return self._assumed.setdefault(call, NO_CHANCES)
        if call not in self._known:
            if len(self._path) > self._deepest:
                self._is_cut = True
                return NO_CHANCES
            self._path[call] = None
            if len(self._path) > self._floor + _MOST_ON_THE_STACK:
                raise _StackIsFull
            self._finish()
        return self._known[call]

    def _finish(self) -> None:
        call = next(reversed(self._path))
        self._known[call] = self._solve(call)
        del self._path[call]

    def _assume(self, odds: dict[Call, Chances]) -> None:
        self._assumed, self._known, self._path, self._is_cut = odds, {}, {}, False
        self._forget()

    def _run(self, calls: Iterable[Call]) -> dict[Call, Chances]:
        for call in calls:
            self._path = {} if call in self._known else {call: None}
            while self._path:
                self._floor = len(self._path)
                with suppress(_StackIsFull):
                    self._finish()
        return self._known

    def _outermost(self, call: Call) -> Chances:
        kernels, self._deepest = self._kernels, inf if self._chooses else _MANY_CALLS
        try:
            found = self._run([call])[call]
        except TooLarge as limit:
            # A number may pass its limit only in rolls that are too rare to be followed.
            if self._chooses or isinstance(limit, FINAL):
                raise
            self._is_cut = True
        if self._is_cut:
            self._deepest = _FIRST_DEPTH
            self._assume({})
            found = self._run([call])[call]
        ended = -1.0
        while self._assumed or self._is_cut:
            before, ended = ended, _ended(found)
            odds = {one: self._known[one] for one in self._assumed}
            is_settled = all(set(odds[at].values) <= set(self._assumed[at].values) for at in odds)
            gain = max([_ended(odds[at]) - _ended(self._assumed[at]) for at in odds], default=0)
            is_stalled = (is_settled or ended > 0) and gain < kernels.risk / 1e3
            if is_settled and self._is_linear and odds:
                odds, is_stalled = self._solution(odds), True
                self._assume(odds)
                found = self._run([call])[call]
                ended = _ended(found)
            has_no_more = not self._is_cut or (kernels.omit_cut and 0 < ended <= before)
            if 1 - ended < kernels.risk / 4 or (is_stalled and has_no_more):
                if (1 - ended) * _SURELY_STUCK > 1 and not kernels.omit_cut:
                    raise NoWayOut
                return with_rest(found, kernels, found.total - sum(found.ways))
            if self._is_cut and is_stalled:
                self._deepest *= 1.5
            self._assume(odds if self._is_linear else {at: _rounded(odds[at]) for at in odds})
            found = self._run([call, *odds])[call]
        return found

    def _solution(self, odds: dict[Call, Chances]) -> dict[Call, Chances]:
        """Each chance is a sum of the others, with factors that show when one at a time is 1."""
        budget = self._kernels.budget
        unknowns = [(call, value) for call in odds for value in odds[call].values]

        def chances_with(given: dict[Call, Chances]) -> list[Fraction]:
            self._assume(dict.fromkeys(odds, NO_CHANCES) | given)
            budget.spend(costs.fractions(len(unknowns)))
            found = self._run(odds)
            ways = {call: dict(zip(*found[call][:2], strict=True)) for call in odds}
            return [Fraction(ways[call].get(at, 0), found[call].total) for call, at in unknowns]

        # Row i gives unknown i as factors of the unknowns, and of 1 under the key -1.
        rows = [{-1: chance} for chance in chances_with({})]
        for place, (call, value) in enumerate(unknowns):
            for row, chance in zip(
                rows, chances_with({call: Chances([value], [1], 1)}), strict=True
            ):
                if chance != row[-1]:
                    row[place] = chance - row[-1]
        for place, row in enumerate(rows):
            stays = 1 - row.pop(place, 0)
            rows[place] = row = {other: factor / stays for other, factor in row.items()}
            bits = max(factor.denominator.bit_length() for factor in row.values())
            for other in rows:
                if (through := other.pop(place, None)) is not None:
                    budget.spend(costs.fractions(len(row), bits, bits))
                    for unknown, factor in row.items():
                        other[unknown] = other.get(unknown, 0) + through * factor
        total = lcm(*[row[-1].denominator for row in rows])
        ways = (int(row[-1] * total) for row in rows)
        return {
            at: Chances(one.values, [next(ways) for _ in one.values], total)
            for at, one in odds.items()
        }


def _ended(chances: Chances) -> float:
    return sum(chances.ways) / chances.total


def _rounded(chances: Chances) -> Chances:
    if chances.total.bit_length() <= _BITS_KEPT:
        return chances
    ways = [(way << _BITS_KEPT) // chances.total for way in chances.ways]
    values = [value for value, way in zip(chances.values, ways, strict=True) if way]
    return Chances(values, list(filter(None, ways)), 1 << _BITS_KEPT)
