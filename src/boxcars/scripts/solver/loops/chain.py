"""Solves a chain of states exactly, with the best option at each choice.

Loops are removed by elimination, one strongly connected part at a time. What is left has no loops,
so one denominator serves every state, and each pass over it needs only whole numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress, count, islice
from math import gcd, lcm
from operator import mul, not_
from typing import Any

from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_bits, check_cases
from boxcars.odds.operators import Value
from boxcars.odds.sums import polynomial
from boxcars.scripts.solver.loops.graphs import components, without_loops
from boxcars.scripts.solver.loops.stages import END, SHIFT, SURE, Leads, State, Step
from boxcars.scripts.solver.rows import Chances, ChanceSums
from boxcars.scripts.values import Anything

# Work is paid for after about this many links.
BATCH = 3_000
_LINKS_IN_A_CASE = 10
_WIDEST_GAP = 300
_FORGOTTEN = (-1,)


class NoWayOut(Exception):
    """Some states lead only to each other."""


class ChoiceComesBack(Exception):
    """A choice can lead back to itself."""


class Chain:
    """States are numbered as they are found. `newest` are those whose leads are not yet known.

    States of the `passing` stages are seldom met again, so they are forgotten once they lead on.
    """

    def __init__(
        self,
        steps: Sequence[Step],
        starts: Sequence[State],
        passing: Collection[int],
        budget: Budget,
    ) -> None:
        self._steps, self._budget = steps, budget
        self._passing, self._forgotten = passing, 0
        self._numbers: dict[State, int] = defaultdict(count().__next__)
        self._starts = list(map(self._numbers.__getitem__, starts))
        self.newest = list(self._numbers)
        self._states: list[State] = []
        self._targets: list[Sequence[int]] = []
        self._ways: list[Any] = []
        self._totals: list[int] = []
        self._order: Sequence[int] = []
        self._layers = Counter[int]()
        self._shortfalls = Counter[int]()

    def grow(self) -> None:
        steps, numbers, number = self._steps, self._numbers, self._numbers.__getitem__
        targets, all_ways, totals = self._targets, self._ways, self._totals
        first, links, paid = len(totals), 0, 0
        for state in self.newest:
            found, ways, total = steps[state[0]](state)
            targets.append(tuple(map(number, found)))
            all_ways.append(ways)
            totals.append(total)
            if (links := links + 8 + len(found)) > paid + BATCH:
                self._budget.spend(costs.links(links - paid))
                paid, share = links, (len(totals) - first + 3) / len(self.newest)
                check_cases(max(len(numbers), links / share / _LINKS_IN_A_CASE))
        self._budget.spend(costs.links(links - paid))
        self._layers.update(set(totals[first:]))
        done, new = self.newest, len(numbers) + self._forgotten - len(totals)
        self.newest = list(islice(reversed(numbers), new))[::-1]
        for at, state in enumerate(done if self._passing else ()):
            if state[0] in self._passing:
                del numbers[state]
                done[at] = _FORGOTTEN
                self._forgotten += 1
        self._states += done

    def forget_states(self) -> None:
        """Only the results are needed from here on."""
        self._numbers.clear()
        self._states = [one if one[0] == END else _FORGOTTEN for one in self._states]

    def step(self, state: State) -> Leads:
        at = self._numbers[state]
        ways = self._merged(at)
        return list(map(self._states.__getitem__, ways)), list(ways.values()), self._totals[at]

    def _merged(self, state: int) -> dict[int, int]:
        ways: dict[int, int] = {}
        for target, way in zip(self._targets[state], self._ways[state], strict=True):
            ways[target] = ways.get(target, 0) + way
        return ways

    def remove_loops(self) -> bool:
        """Order the states so that each leads only to earlier ones, unless a score goes round."""
        with suppress(RecursionError):
            self._order = without_loops(self._targets)
            return True
        targets, groups = self._targets, list(components(self._targets, self._budget))
        loops = [one for one in groups if len(one) > 1 or one[0] in targets[one[0]]]
        if any(self._ways[state] is None for loop in loops for state in loop):
            raise ChoiceComesBack
        if not all(self._totals[state] for loop in loops for state in loop):
            if any(map(self._is_closed, map(set, loops))):
                raise NoWayOut
            return False
        for loop in loops:
            self._eliminate(loop)
        self._order = [state for group in groups for state in group]
        return True

    def _is_closed(self, loop: Collection[int]) -> bool:
        is_whole = all(sum(self._ways[state]) >= self._totals[state] for state in loop)
        return is_whole and all(one in loop for state in loop for one in self._targets[state])

    def _eliminate(self, group: list[int]) -> None:
        """Sort the group, and route every link in it past each state in turn, from the last."""
        totals, budget = self._totals, self._budget
        group.sort()
        links = {state: self._merged(state) for state in group}
        sources: dict[int, set[int]] = {state: set() for state in group}
        for state, ways in links.items():
            for target in ways.keys() & sources.keys():
                sources[target].add(state)
        for state in reversed(group):
            ways = links.pop(state)
            if not (total := totals[state] - ways.pop(state, 0)):
                raise NoWayOut
            if (common := gcd(total, *ways.values())) > 1:
                ways, total = {at: way // common for at, way in ways.items()}, total // common
            self._targets[state], self._ways[state] = tuple(ways), tuple(ways.values())
            totals[state], leading = total, sources.pop(state) - {state}
            ahead = ways.keys() & sources.keys()
            budget.spend(costs.routing(len(ways) + len(ahead) * len(leading)))
            for target in ahead:
                sources[target] = sources[target] - {state} | leading
            for source in leading:
                through = links[source].pop(state)
                common = gcd(through, total)
                through, factor = through // common, total // common
                size, bits = len(ways) + len(links[source]), totals[source].bit_length()
                budget.spend(costs.routing(size, bits, total.bit_length()))
                routed = {target: way * factor for target, way in links[source].items()}
                for target, way in ways.items():
                    routed[target] = routed.get(target, 0) + way * through
                totals[source] *= factor
                if bits > 64 and (common := gcd(totals[source], *routed.values())) > 1:
                    routed = {target: way // common for target, way in routed.items()}
                    totals[source] //= common
                links[source] = routed

    def _of_stage(self, stage: int) -> list[int]:
        return [
            at for at in compress(count(), map(not_, self._totals)) if self._states[at][0] == stage
        ]

    def _pay_for_pass(self, bits: float) -> None:
        links, longest = sum(map(len, self._targets)), max(self._totals).bit_length()
        self._budget.spend(costs.products(links + 4 * len(self._order), bits, longest))

    def _grown(self, numbers: list[int], scale: int, rest: int, total: int) -> int:
        """Scale the numbers so that one which left a rest can be divided, and give the factor.

        A total is allowed for once for each layer of states that has it, and then ever more often.
        """
        times = self._shortfalls[total] // 2 or self._layers[total]
        self._shortfalls[total] += times + 1
        factor = total**times if times > 1 else total // gcd(rest, total)
        check_bits(bits := scale.bit_length() + factor.bit_length())
        self._budget.spend(costs.rescaling(len(numbers) / 2, bits, factor.bit_length()))
        if bits // 500 > scale.bit_length() // 500:
            self._pay_for_pass(500)
        numbers[:] = [one and one * factor for one in numbers]
        return factor

    def _pull_back(self, values: list[int], scale: int, picks: dict[State, int] | None) -> None:
        """Give each state the mean of where it leads, and each choice the place of its best."""
        targets, all_ways, totals, value_of = (
            self._targets,
            self._ways,
            self._totals,
            values.__getitem__,
        )
        self._shortfalls = Counter()
        self._pay_for_pass(max(values).bit_length())
        for state in self._order:
            if (ways := all_ways[state]) is None:
                best = max(options := targets[state], key=value_of)
                values[state] = values[best]
                if picks is not None:
                    picks[self._states[state]] = options.index(best)
                targets[state], all_ways[state], totals[state] = (best,), SURE, 1
            elif ways is SURE and totals[state]:
                values[state] = values[targets[state][0]]
            elif total := totals[state]:
                value = sum(map(mul, ways, map(value_of, targets[state])))
                values[state], rest = divmod(value, total)
                if rest:
                    scale *= (factor := self._grown(values, scale, rest, total))
                    values[state] = value * factor // total
            elif ways:
                _, number, sign, _ = self._states[state]
                values[state] = int(number * scale) + sign * values[targets[state][0]]

    def decide(
        self, worth: Callable[[Anything, int], Value], picks: dict[State, int] | None
    ) -> None:
        """Only a result that a choice can lead to need have a worth, at that choice's place."""
        ends, places = self._of_stage(END), dict[int, int]()
        if any(type(self._states[end][1]) not in (int, bool) for end in ends):
            for state in reversed(self._order):
                if (place := places.get(state)) is not None or self._ways[state] is None:
                    places |= dict.fromkeys(self._targets[state], place or self._totals[state])
            ends = [end for end in ends if end in places]
        shifts = [self._states[at][1] for at in self._of_stage(SHIFT)]
        worths = [worth(self._states[end][1], places.get(end, 0)) for end in ends]
        values, scale = (
            [0] * len(self._states),
            lcm(*{one.denominator for one in [*worths, *shifts]}),
        )
        for end, one in zip(ends, worths, strict=True):
            values[end] = int(one * scale)
        self._pull_back(values, scale, picks)

    def forward(self, ways: dict[int, int], total: int) -> Chances:
        """The results of a mixture of the starts, where nothing is shifted."""
        targets, all_ways, totals, masses = (
            self._targets,
            self._ways,
            self._totals,
            [0] * len(self._states),
        )
        self._pay_for_pass(total.bit_length())
        self._shortfalls, ends = Counter(), []
        for at, way in ways.items():
            masses[self._starts[at]] += way
        for state in reversed(self._order):
            if not (mass := masses[state]):
                continue
            if not (own := totals[state]):
                ends.append(state)
                continue
            masses[state] = 0
            if own == 1 and all_ways[state]:
                masses[targets[state][0]] += mass
                continue
            share, rest = divmod(mass, own)
            if rest:
                total *= (factor := self._grown(masses, total, rest, own))
                share = mass * factor // own
            for target, way in zip(targets[state], all_ways[state]):  # noqa: B905
                masses[target] += share * way
        return Chances([self._states[at][1] for at in ends], [masses[at] for at in ends], total)

    def _scale(self) -> int:
        """A denominator for every path from the starts."""
        scales = [1] * len(self._states)
        self._pay_for_pass(1_000)
        for state in self._order:
            scales[state] = lcm(*set(map(scales.__getitem__, self._targets[state])))
            scales[state] *= self._totals[state] or 1
            check_bits(scales[state].bit_length())
        return lcm(*{scales[state] for state in self._starts})

    def each(self) -> list[Chances]:
        """The results of each start. For many, the results' ways go side by side in one number."""
        ends, size = self._of_stage(END), len(self._starts)
        if size * 8 < len(ends):
            return [self.forward({at: 1}, 1) for at in range(size)]
        values, scale = [0] * len(self._states), self._scale()
        width, results = scale.bit_length() // 8 + 1, [self._states[end][1] for end in ends]
        self._budget.spend(costs.products((size + len(ends)) * len(ends), 8 * width))
        for place, end in enumerate(ends):
            values[end] = scale << place * width * 8
        self._pull_back(values, scale, None)
        unpacked = (polynomial.unpack(values[state], width, len(ends)) for state in self._starts)
        return [
            Chances(list(compress(results, ways)), list(filter(None, ways)), scale)
            for ways in unpacked
        ]

    def scored(self, ways: dict[int, int], total: int) -> Chances | None:
        """As `forward`, with a state's ways for each score side by side, if those lie close."""
        shifts = {self._states[at][1:3] for at in self._of_stage(SHIFT)}
        numbers = [self._states[at][1] for at in self._of_stage(END)] + [n for n, _ in shifts]
        if Fraction in map(type, numbers) or any(sign < 0 for _, sign in shifts):
            return None
        unit = gcd(*[number for number, _ in shifts]) or 1
        if any(abs(number) > unit * _WIDEST_GAP * len(shifts) for number, _ in shifts):
            return None
        scale, summed = self._scale(), ChanceSums(self._budget)
        width = (scale * total).bit_length() // 8 + 1
        masses: dict[int, tuple[int, int]] = {}

        def add(state: int, low: int, mass: int) -> None:
            while self._states[state][0] == SHIFT:
                state, low = self._targets[state][0], low + self._states[state][1] // unit
            other, held = masses.get(state, (low, 0))
            if other > low:
                low, mass, other, held = other, held, low, mass
            masses[state] = (
                other,
                held + (mass << (low - other) * 8 * width if low > other else mass),
            )

        for at, way in ways.items():
            add(self._starts[at], 0, way * scale)
        for state in reversed(self._order):
            if state not in masses:
                continue
            (low, mass), own, targets = masses.pop(state), self._totals[state], self._targets[state]
            self._budget.spend(
                costs.products(3 + 2 * len(targets), mass.bit_length(), own.bit_length())
            )
            if own:
                mass //= own
                for target, way in zip(targets, self._ways[state], strict=True):
                    add(target, low, mass * way)
            else:
                found = polynomial.unpack(mass, width, mass.bit_length() // (8 * width) + 1)
                scores = compress(count(self._states[state][1] + low * unit, unit), found)
                summed.add(scores, list(filter(None, found)), scale * total)
        return summed.chances()
