"""Runs a machine across the faces, and carries the ways to be in each state along.

A key holds, as digits of one number, the sums outside the state, the state's own number, and what
is left of each supply. A weight may be many weights side by side: one for each value of a sum.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import chain, compress, count, product
from math import gcd, inf, prod
from operator import add, mul, or_
from typing import TypeAlias

from boxcars.errors import Refusal, TooLarge
from boxcars.odds import costs, gmp
from boxcars.odds.budget import Budget, check_bits, check_cases, too_slow
from boxcars.odds.sums import polynomial
from boxcars.scripts.solver.sweep.explosions import explosions_of
from boxcars.scripts.solver.sweep.layout import Stop, SweepLayout
from boxcars.scripts.solver.sweep.machine import SUM_BITS, SweepMachine
from boxcars.scripts.solver.sweep.measures import Bounds, JointOdds, Measure
from boxcars.scripts.solver.sweep.packing import PackedCounts, mean_bits, paced
from boxcars.scripts.solver.sweep.program import MachineState
from boxcars.scripts.solver.sweep.stepping import LONGEST_WEIGHT, STATES, StepRow, StepTable
from boxcars.scripts.solver.sweep.supplies import OneKind, SupplyMove
from boxcars.scripts.solver.sweep.views import Batch
from boxcars.scripts.solver.unrolled import LikeDice
from boxcars.scripts.values import Anything

_Ways: TypeAlias = dict[int, int]
_Moves: TypeAlias = dict[int, list[list[SupplyMove]]]
_STILL = [(0, 0, 1)]
# With fewer states than this, it is not worth asking how else their ways could be held.
_FEW_STATES = 12
# A sum with this many values may yet prove better to pack than the counts of dice.
_MANY_SUMS = 16


def swept(
    asked: Sequence[Measure],
    bounds: Sequence[Bounds],
    sources: Sequence[LikeDice],
    batches: Sequence[Batch],
    budget: Budget,
) -> JointOdds:
    """A value that is at fault stands in its column as a `Refusal`."""
    is_plain = not any(one.source.drawn or explosions_of(one, sources) for one in batches)
    for weighs in (is_plain, False):
        machine = SweepMachine(asked, bounds, weighs)
        budget.spend(costs.starting_a_sweep(len(machine.program.nodes)))
        scores = list({reading.scores: None for reading in machine.readings if reading.scores})
        layout = SweepLayout(machine, sources, batches, scores, budget)
        # Sums in the weights pay only where most dice are passed over, all at once.
        is_brief = machine.closes or any(one.parent for one in sources) or layout.passes_over
        if not scores or (is_brief and layout.digits.size * layout.bits <= 8 * LONGEST_WEIGHT):
            break
    check_bits(layout.bits)
    crossing = _Crossing(machine, layout, budget)
    dice, cost = sum([batch.size for batch in batches]), inf
    for place, stop in enumerate(layout.stops):
        before, last = budget.left, cost
        if crossing.ways:
            crossing.cross(place, stop)
        # If faces are getting dearer, and no state will be settled, the rest may be hopeless.
        cost, later = before - budget.left, min(len(layout.stops) - 2, dice) - place
        if cost >= last and place > 1 and not machine.closes and cost * later > budget.left:
            raise too_slow()
    return crossing.table([scores.index(r.scores) if r.scores else None for r in machine.readings])


class _Crossing:
    """`ways` are those of the states that are not settled yet."""

    def __init__(self, machine: SweepMachine, layout: SweepLayout, budget: Budget) -> None:
        self._machine, self._layout, self._budget = machine, layout, budget
        self._supplies = layout.supplied()
        self._strides = [
            prod([one.size for one in self._supplies[:at]]) for at in range(len(self._supplies) + 1)
        ]
        self._stride = self._strides.pop()
        self._plain = [one for one in self._supplies if type(one) is OneKind]
        self._slot = layout.bits * layout.digits.size
        self._may_pack = len(self._plain) == len(self._supplies) and layout.digits.size == 1
        self._steps = StepTable(machine, self._stride, self._slot, budget)
        # What is left when no die is, if the machine then has nothing more to see.
        is_counted = all(one.ends_empty for one in self._supplies)
        has_fixed = any(view.fixed for view in machine.views)
        self._empty = self._stride - 1 if is_counted and not has_fixed else -1
        self._unit = self._choices = 0
        self._whole: Callable[[int], int] = int
        self._packed: PackedCounts | None = None
        self._closed: _Ways = {}
        # How far the weights have been shifted up, so that a sum can go down.
        self._lifted = 0
        self.ways: _Ways = {0: 1}

    def cross(self, place: int, stop: Stop) -> None:
        if len(self.ways) >= _FEW_STATES and not self._packed and not self._unit:
            self._choose_a_form(place)
        if self._whole is int and (self._packed or self._unit or self._layout.digits.size > 1):
            moves = len(self.ways) * (self._packed.slots if self._packed else 10)
            later = len(self._layout.stops) - place
            self._whole = gmp.whole(costs.long_moves(moves * later, mean_bits(self.ways)))
            self.ways = dict(zip(self.ways, map(self._whole, self.ways.values()), strict=True))
        self._steps.meet(stop, self._unit)
        if self._packed and self._packed.ends_at(place) and not self._machine.summary:
            after = self._packed.across_the_last(place, self.ways, self._steps)
        elif self._packed:
            after = self._packed.across(place, *self._alike(stop), self._steps)
        else:
            after = self._one_by_one(place, *self._alike(stop))
        self.ways = dict(compress(after.items(), after.values()))
        check_cases(len(self.ways))
        settled, stride, empty = self._steps.settled, self._stride, self._empty
        if keys := [k for k in self.ways if k // stride % STATES in settled or k % stride == empty]:
            self._close(keys)

    def _alike(self, stop: Stop) -> tuple[_Ways, _Ways]:
        """One state takes the ways of all that step alike. The rest is for when no die shows."""
        summary, stride, states = self._machine.summary, self._stride, self._steps.states
        if not summary:
            return self.ways, {}
        self._budget.spend(costs.values(2 * len(self.ways)))
        firsts: dict[Anything, int] = {}
        moved = {
            state: (firsts.setdefault(summary(states[state], stop.look), state) - state) * stride
            for state in {key // stride % STATES for key in self.ways}
        }
        ways, strays = dict[int, int](), dict[int, int]()
        for key, weight in self.ways.items():
            first = key + moved[key // stride % STATES]
            ways[first] = ways.get(first, 0) + weight
            if first != key:
                strays[key], strays[first] = weight, strays.get(first, 0) - weight
        if len(states[0]) == 1:
            return ways, strays
        # Other parts of the state may change even so.
        passed = dict[int, int]()
        for key, weight in strays.items():
            if (to := self._steps.passed_over(key)) is not None:
                passed[to] = passed.get(to, 0) + weight
        return ways, passed

    def _choose_a_form(self, place: int) -> None:
        """Put ways side by side, by their first outside sum or by the dice left, if that pays."""
        ways, stride, scale = self.ways, self._stride, self._stride * STATES
        bits = mean_bits(ways)
        apart, by_sum, by_count = len(ways) * costs.crossing(1, bits, 0), inf, inf
        self._choices += 1
        if self._machine.program.near:
            sums = {whole: _digit(whole, 0) for whole in {key // scale for key in ways}}
            low = min(sums.values())
            unit = gcd(*[one - low for one in sums.values()])
            if unit and (bits := (max(sums.values()) - low) // unit * self._slot) < LONGEST_WEIGHT:
                groups = len({key - sums[key // scale] * scale for key in ways})
                by_sum = groups * costs.crossing(1.3, 1.5 * bits, 0)
        if self._may_pack and (self._choices > 1 or self._machine.span < _MANY_SUMS):
            packed = PackedCounts(self._plain, self._budget)
            by_count = len({key // stride for key in ways}) * packed.cost(place)
        form = _cheapest(apart, by_sum, by_count)
        if form == 2:
            self._packed, self.ways = packed, packed.of(ways)
        elif form == 1:
            self._unit, self.ways = unit, {}
            self._budget.spend(costs.crossing(len(ways), bits, 0))
            for key, weight in ways.items():
                over = sums[key // scale] - low
                key -= over * scale
                self.ways[key] = self.ways.get(key, 0) + (weight << over // unit * self._slot)

    def _each_left(self, lefts: Iterable[int], at: int) -> list[int]:
        stride, size = self._strides[at], self._supplies[at].size
        return [left // stride % size for left in lefts]

    def _moves(self, place: int, lefts: list[int]) -> _Moves:
        """For what is left of all the supplies: the moves of the last, and those of the others."""
        outer, inner = [_STILL] * len(lefts), [_STILL] * len(lefts)
        for at, supply in enumerate(self._supplies):
            own, stride = self._each_left(lefts, at), self._strides[at]
            if place in supply.places:
                moves = supply.moves(place, set(own))
            else:
                moves = {left: [(0, left, 1)] for left in set(own)}
            if stride > 1:
                moves = {k: [(e, to * stride, n) for e, to, n in v] for k, v in moves.items()}
            self._budget.spend(costs.products(2 * sum(map(len, moves.values()))))
            for index, left in enumerate(own):
                some = moves[left]
                if len(some) > len(inner[index]):
                    some, inner[index] = inner[index], some
                if outer[index] is not _STILL and some is not _STILL:
                    self._budget.spend(costs.products(len(some) * len(outer[index])))
                    some = [(a + d, b + e, c * f) for a, b, c in outer[index] for d, e, f in some]
                outer[index] = outer[index] if some is _STILL else some
        return dict(zip(lefts, map(list, zip(outer, inner, strict=True)), strict=True))

    def _rows(
        self, states: Sequence[int], lefts: Sequence[int], moves: _Moves
    ) -> dict[int, StepRow]:
        """Steps are taken only for the emits that a state can meet, unless all are few."""
        lists = [{id(two[at]): two[at] for two in moves.values()}.values() for at in (0, 1)]
        firsts, seconds = ({move[0] for own in some for move in own} for some in lists)
        distinct, emits = set(states), {first + second for first in firsts for second in seconds}
        self._steps.prepare(emits)
        if len(distinct) * 3 < len(states) or len(distinct) == 1 or len(emits) < 8:
            return {state: self._steps.row(state, emits) for state in distinct}
        met = {left: {a[0] + b[0] for a in one[0] for b in one[1]} for left, one in moves.items()}
        needed: dict[int, set[int]] = {}
        for state, left in zip(states, lefts, strict=True):
            needed[state] = needed[state] | met[left] if state in needed else met[left]
        return {state: self._steps.row(state, emits) for state, emits in needed.items()}

    def _one_by_one(self, place: int, ways: _Ways, strays: _Ways) -> _Ways:
        stride, after = self._stride, dict[int, int]()
        moves = self._moves(place, list({key % stride for key in ways}))
        lefts, states = [key % stride for key in ways], [key // stride % STATES for key in ways]
        size_of = {left: len(outer) * len(inner) for left, (outer, inner) in moves.items()}
        check_cases(max(size_of.values()))
        cost = costs.crossing(sum(map(size_of.__getitem__, lefts)), mean_bits(ways), len(ways))
        cases = paced(
            list(zip(ways, ways.values(), states, lefts, strict=True)), cost, self._budget
        )
        rows = self._rows(states, lefts, moves)
        get, lift = after.get, -self._steps.lowest_shift
        for key, weight, state, left in cases:
            row, (outer, inner), outside = rows[state], moves[left], key - left - state * stride
            for first, reached, factor in outer:
                part, base = weight if factor == 1 else weight * factor, outside + reached
                if self._unit:
                    for second, to, way in inner:
                        if entry := row[first + second]:
                            to += base + entry[0]
                            after[to] = get(to, 0) + (part * way << entry[1] + lift)
                else:
                    for second, to, way in inner:
                        if entry := row[first + second]:
                            to += base + entry[0]
                            after[to] = get(to, 0) + part * way
        if strays:
            none = {at: [[m for m in own if not m[0]] for own in two] for at, two in moves.items()}
            for key, weight in strays.items():
                for (_, reached, factor), (_, to, way) in product(*none[left := key % stride]):
                    to += key - left + reached
                    after[to] = get(to, 0) + (weight * factor * way << lift)
        self._lifted += lift
        if lift:
            self._closed = {key: weight << lift for key, weight in self._closed.items()}
            self._lower(after, self._closed)
        return after

    def _lower(self, *tables: _Ways) -> None:
        """Give back the slots at the low end that no weight has come to use."""
        used = reduce(or_, chain(*[table.values() for table in tables]), 0)
        if empty := max(0, (used & -used).bit_length() - 1) // self._slot * self._slot:
            self._lifted -= empty
            for table in tables:
                table.update(zip(table, [one >> empty for one in table.values()], strict=True))

    def _close(self, keys: Sequence[int]) -> None:
        """The dice that are left can fall as they will."""
        weights, stride = list(map(self.ways.pop, keys)), self._stride
        if self._packed:
            weights = self._packed.closed(list(map(int, weights)))
        elif keys:
            lefts = [key % stride for key in keys]
            distinct = list(set(lefts))
            closings = [1] * len(distinct)
            for at, supply in enumerate(self._supplies):
                own = self._each_left(distinct, at)
                closing_of = {left: supply.closing(left) for left in set(own)}
                closings = list(map(mul, closings, map(closing_of.__getitem__, own)))
            longest = max(map(int.bit_length, closings))
            self._budget.spend(costs.products(3 * len(keys), weights[0].bit_length() / 3, longest))
            factors = map(dict(zip(distinct, closings, strict=True)).__getitem__, lefts)
            weights = list(map(_product if longest > 1_000 else mul, weights, factors))
        closed = self._closed
        for key, weight in zip(keys, weights, strict=True):
            closed[key // stride] = closed.get(key // stride, 0) + weight

    def table(self, summed: Sequence[int | None]) -> JointOdds:
        """`summed` has, for each measure, the place of its scores among the layout's."""
        self._close(list(self.ways))
        digits, width = self._layout.digits, self._layout.bits // 8
        keys, slots, ways = list[int](), list[int](), list[int]()
        for key, weight in zip(self._closed, map(int, self._closed.values()), strict=True):
            if weight.bit_length() <= 8 * width:
                found, places = [weight] * bool(weight), [0] * bool(weight)
            else:
                self._budget.spend(costs.steps(3 * weight.bit_length() / (8 * width), 8 * width))
                found = polynomial.unpack(weight, width, weight.bit_length() // (8 * width) + 1)
                places = list(compress(count(), found))
            ways += filter(None, found)
            slots += places
            keys += [key] * len(places)
        columns = []
        for reading, scored in zip(self._machine.readings, summed, strict=True):
            self._budget.spend(
                costs.evaluating(len(self._closed)) + costs.columns(len(ways), width=3)
            )
            states = {key % STATES for key in self._closed}
            value_of = {
                one: self._value(reading.readers, self._steps.states[one]) for one in states
            }
            by_key = {key: value_of[key % STATES] for key in self._closed}
            sums: list[Iterable[int]] = []
            if reading.digit is not None:
                outside = {key: _digit(key // STATES, reading.digit) for key in by_key}
                sums.append(map(outside.__getitem__, keys))
            if reading.digit == 0 and self._unit:
                lifted = self._lifted // self._slot
                sums.append([(slot // digits.size - lifted) * self._unit for slot in slots])
            if scored is not None:
                sums.append(digits.column(scored, slots))
            column = list(map(by_key.__getitem__, keys))
            is_sound = not any(isinstance(one, Refusal) for one in value_of.values())
            for more in sums:
                column = list(map(add if is_sound else _added, column, more))
            columns.append(column)
        return JointOdds(columns, ways)

    def _value(self, readers: Sequence[Anything], state: MachineState | Refusal) -> Anything:
        if isinstance(state, Refusal):
            return state
        try:
            if len(readers) == 1 and readers[0][0] == 1:
                return readers[0][1](state)
            return sum([factor * read(state) for factor, read in readers])
        except TooLarge:
            raise
        except Refusal as fault:
            return fault


def _cheapest(*prices: float) -> int:
    return prices.index(min(prices))


def _added(value: Anything, more: int) -> Anything:
    return value if isinstance(value, Refusal) else value + more


def _product(weight: int, factor: int) -> int:
    """A weight whose low slots are empty is far shorter without them."""
    zeros = (weight & -weight).bit_length() - 1
    return (weight >> zeros) * factor << zeros


def _digit(sums: int, digit: int) -> int:
    """Each may be negative."""
    half = 1 << SUM_BITS - 1
    for _ in range(digit):
        sums = sums + half >> SUM_BITS
    return (sums + half) % (2 * half) - half
