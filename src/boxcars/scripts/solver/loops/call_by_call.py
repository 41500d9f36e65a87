"""Follows a chain call by call, and keeps only the states that it has just reached."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from math import gcd, lcm

from boxcars.errors import TooLarge
from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_bits
from boxcars.scripts.solver.loops.runner import Arguments, Runner, endless, with_rest
from boxcars.scripts.solver.loops.scores import score_place
from boxcars.scripts.solver.lowering import LoweredFunction
from boxcars.scripts.solver.rows import ORIGIN, RESULT, Chances, ChanceSums, rescaled

# Once almost no roll is still going, a loop may use this share of the work to reach a true end.
_SHARE_FOR_AN_END = 0.4
_MOST_BITS_FOR_AN_END = 20_000
# A state with a score is one number: its score, shifted past this many bits, and its own number.
_STATE_BITS = 24


class _Running:
    """The ways to be at each state, for a chain that runs its functions afresh at each step."""

    def __init__(self, runner: Runner, name: str, starts: Chances) -> None:
        self._runner, self._name = runner, name
        self._going = {name: dict(zip(starts.values, starts.ways, strict=True))}
        self._steering: set[int] | None = None

    def ways_left(self) -> int:
        return sum(sum(ways.values()) for ways in self._going.values())

    def mark(self) -> int:
        """The same for two steps if they lead on in the same way, and so would for ever."""
        runner, states = self._runner, set()
        if self._steering is None:
            self._steering = runner.calls.steering(self._name)
        for name, ways in self._going.items():
            steers = map(self._steering.__contains__, runner.program.functions[name].parameters)
            states.add(
                (name, frozenset(zip(*compress(zip(*ways, strict=True), steers), strict=True)))
            )
        return hash(frozenset(states))

    def step(self, bits: int) -> tuple[Chances, int]:
        """The ways of the results that one more call reaches, and the factor on the total."""
        budget, all_sums = self._runner.budget, dict[str | None, ChanceSums]()
        for name, ways in self._going.items():
            for rows in self._runner.exits(name, list(ways), ways=list(ways.values())):
                budget.spend(costs.divisions(len(rows.ways), bits, rows.total.bit_length()))
                if rows.lead_to not in all_sums:
                    all_sums[rows.lead_to] = ChanceSums(budget)
                all_sums[rows.lead_to].add(rows.columns[RESULT], rows.ways, rows.total, width=2)
        factor = lcm(*[summed.total for summed in all_sums.values()])
        for summed in all_sums.values():
            if summed.total != factor:
                scaled = rescaled(list(summed.ways.values()), factor // summed.total, bits, budget)
                summed.ways = dict(zip(summed.ways, scaled, strict=True))
        self._going = {name: summed.ways for name, summed in all_sums.items() if name is not None}
        return all_sums.get(None, ChanceSums(budget)).chances(), factor


class _Scoring:
    """The same for a function with a score, which need be run only once for the other arguments."""

    def __init__(self, runner: Runner, name: str, starts: Chances, place: int) -> None:
        self._runner, self._name, self._place = runner, name, place
        self._numbers: dict[Arguments, int] = {}
        self._arguments: list[Arguments] = []
        # For each state: what each move adds to the key and each end to the score, and a total.
        self._moves: dict[int, tuple[dict[int, int], dict[int, int], int]] = {}
        self._going = dict(zip(map(self._key, starts.values), starts.ways, strict=True))

    def _key(self, arguments: Arguments) -> int:
        unscored = (*arguments[: self._place], 0, *arguments[self._place + 1 :])
        if unscored not in self._numbers:
            self._numbers[unscored] = len(self._arguments)
            self._arguments.append(unscored)
        return self._numbers[unscored] + (int(arguments[self._place]) << _STATE_BITS)

    def _states(self) -> list[int]:
        return [key % (1 << _STATE_BITS) for key in self._going]

    def ways_left(self) -> int:
        return sum(self._going.values())

    def mark(self) -> int:
        return hash(frozenset(self._states()))

    def _find_moves(self, states: list[int]) -> None:
        budget = self._runner.budget
        exits = list(self._runner.exits(self._name, [self._arguments[at] for at in states], states))
        total = lcm(*{rows.total for rows in exits})
        found: dict[int, tuple[dict[int, int], dict[int, int]]] = {at: ({}, {}) for at in states}
        for rows in exits:
            budget.spend(costs.lookups(2 * len(rows.ways), total.bit_length()))
            ways = rescaled(rows.ways, total // rows.total, total.bit_length(), budget)
            for state, result, way in zip(
                rows.columns[ORIGIN], rows.columns[RESULT], ways, strict=True
            ):
                key = int(result) if rows.lead_to is None else self._key(result) - state
                own = found[state][rows.lead_to is None]
                own[key] = own.get(key, 0) + way
        for state, (moves, ends) in found.items():
            common = gcd(total, *moves.values(), *ends.values())
            moves, ends = (
                {key: way // common for key, way in one.items()} for one in (moves, ends)
            )
            self._moves[state] = moves, ends, total // common

    def step(self, bits: int) -> tuple[Chances, int]:
        states = self._states()
        if new := list(set(states).difference(self._moves)):
            self._find_moves(new)
        own = list(map(self._moves.__getitem__, states))
        factor = lcm(*{total for _, _, total in own})
        links = sum([len(moves) + len(ends) for moves, ends, _ in own])
        cost = costs.following(links + len(own), bits, factor.bit_length())
        self._runner.budget.spend(costs.copying(len(own)) + cost)
        after: dict[int, int] = {}
        results: dict[int, int] = {}
        get = after.get
        for (key, mass), (moves, ends, total) in zip(self._going.items(), own, strict=True):
            if total != factor:
                mass *= factor // total
            for move, way in moves.items():
                after[key + move] = get(key + move, 0) + mass * way
            for end, way in ends.items():
                result = (key >> _STATE_BITS) + end
                results[result] = results.get(result, 0) + mass * way
        self._going = after
        return Chances(list(results), list(results.values()), 1), factor


def _follower(runner: Runner, name: str, starts: Chances) -> _Running | _Scoring:
    function, calls = runner.program.functions[name], runner.calls
    if (
        isinstance(function, LoweredFunction)
        and len(calls.group[name]) == 1
        and not runner.program.has_fractions
    ):
        place = score_place(name, function)
        if place is not None and all(isinstance(one[place], int) for one in starts.values):
            return _Scoring(runner, name, starts, place)
    return _Running(runner, name, starts)


def followed(runner: Runner, name: str, starts: Chances, is_endless: bool = False) -> Chances:
    """The results from a mixture of arguments, cut short if the chain has no end."""
    budget, kernels, chain = runner.budget, runner.kernels, _follower(runner, name, starts)
    mass = left = sum(starts.ways)
    one_in, bits = int(1 / kernels.risk), starts.total.bit_length()
    # For each step, the results that it reached and what it multiplied the total by.
    steps: list[tuple[Chances, int]] = []
    marks: set[int] = set()
    while left * one_in >= mass:
        if steps and not steps[-1][0].ways:
            # With nothing ended since the chain was last here, nothing ever will.
            if (mark := chain.mark()) in marks and not kernels.omit_cut:
                raise endless(runner.program, runner.calls.group[name])
            marks.add(mark)
        else:
            marks.clear()
        steps.append(chain.step(bits))
        mass, left = mass * steps[-1][1], chain.ways_left()
        check_bits(bits := mass.bit_length())
    if left and not is_endless:
        steps += _to_the_end(chain, bits, budget)
    found = _results(steps, starts.total, budget)
    return with_rest(found, kernels, sum(starts.ways) * (found.total // starts.total))


def _to_the_end(chain: _Running | _Scoring, bits: int, budget: Budget) -> list[tuple[Chances, int]]:
    """The further steps of a chain whose end is within reach, and otherwise none."""
    steps, marks = [], set()
    with suppress(TooLarge), budget.at_most(budget.brief(_SHARE_FOR_AN_END) / (budget.left + 1)):
        while bits < _MOST_BITS_FOR_AN_END and (mark := chain.mark()) not in marks:
            marks.add(mark)
            steps.append(chain.step(bits))
            bits += steps[-1][1].bit_length() - 1
            if not chain.ways_left():
                return steps
    return []


def _results(steps: Sequence[tuple[Chances, int]], total: int, budget: Budget) -> Chances:
    """The results of all the steps, over the last one's total."""
    later, scaled = 1, []
    bits = sum(factor.bit_length() for _, factor in steps)
    for results, factor in reversed(steps):
        scaled.append(
            (results.values, rescaled(results.ways, later, bits - later.bit_length(), budget))
        )
        later *= factor
    summed = ChanceSums(budget)
    for values, ways in reversed(scaled):
        summed.add(values, ways, total * later)
    return summed.chances()._replace(total=total * later)
