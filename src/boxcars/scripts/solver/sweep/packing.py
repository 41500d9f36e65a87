"""Ways, for each count of dice that are left, side by side in one long number.

Placing one more die on a face is then a shift of that number, for all the counts at once. A slot
holds its ways times the factorial of each count, so that no step needs a binomial.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, islice
from math import factorial, lgamma, log, log2, prod
from operator import mul
from typing import TypeVar

from boxcars.odds import costs
from boxcars.odds.budget import Budget
from boxcars.odds.sums import polynomial
from boxcars.scripts.solver.sweep.stepping import STATES, StepTable
from boxcars.scripts.solver.sweep.supplies import OneKind

T = TypeVar("T")
_LONG_WORK = 3e7


class PackedCounts:
    """The first supply's slots lie next to each other, and the last one's furthest apart."""

    def __init__(self, supplies: Sequence[OneKind], budget: Budget) -> None:
        self._supplies, self._budget = supplies, budget
        self._width = int(sum(map(_slot_bits, supplies))) // 8 + 1
        self.slots = prod([one.size for one in supplies])

    def cost(self, place: int) -> float:
        """Of one number, for each move that a count of dice by itself would have."""
        axes = sum([place in one.places for one in self._supplies])
        return 1.7**axes * costs.crossing_packed(1, 6 * self._width * self.slots, 0)

    def _for_each_slot(self, factor: Callable[[OneKind, int], int]) -> list[int]:
        found = [1]
        for supply in self._supplies:
            own = [factor(supply, left) for left in range(supply.size)]
            found = [mine * other for mine in own for other in found]
        return found

    def of(self, ways: Mapping[int, int]) -> dict[int, int]:
        """A key's last digits count the dice that are placed, where a slot counts those left."""
        found, slots, bits = dict[int, int](), self.slots, 8 * self._width
        self._budget.spend(costs.steps(4 * len(ways) + slots, bits * slots / 2))
        factors = self._for_each_slot(lambda one, left: 1 if one.drawn else factorial(left))
        for key, way in ways.items():
            slot = slots - 1 - (placed := key % slots)
            found[key - placed] = found.get(key - placed, 0) + (way * factors[slot] << slot * bits)
        return found

    def closed(self, numbers: Sequence[int]) -> list[int]:
        if not numbers or not any(one.rest for one in self._supplies):
            return [number & (1 << 8 * self._width) - 1 for number in numbers]
        self._budget.spend(costs.products(self.slots * (1 + len(numbers)), *[8 * self._width] * 2))
        factors, whole = self._closing()
        each = (polynomial.unpack(number, self._width, self.slots) for number in numbers)
        return [sum(map(mul, slots, factors)) // whole for slots in each]

    def _closing(self) -> tuple[list[int], int]:
        """For each slot, the ways for its dice to fall on the faces to come, and a divisor."""

        def factor(one: OneKind, left: int) -> int:
            scale = 1 if one.drawn else factorial(one.count) // factorial(left)
            return one.closing(one.count - left) * scale

        whole = prod([factorial(one.count) for one in self._supplies if not one.drawn])
        return self._for_each_slot(factor), whole

    def ends_at(self, place: int) -> bool:
        """Whether all the dice that are left must show this face."""
        return all(place in one.faces and one.rest == one.faces[place][1] for one in self._supplies)

    def across_the_last(
        self, place: int, ways: Mapping[int, int], steps: StepTable
    ) -> dict[int, int]:
        """Each slot then has just one way to go."""
        (factors, whole), emits, slots = self._closing(), [0], self.slots
        for supply in self._supplies:
            emit = supply.passed(place)[0]
            emits = [left * emit + other for left in range(supply.size) for other in emits]
        self._budget.spend(costs.crossing(len(ways) * slots, 8 * self._width, 2 * len(ways)))
        steps.prepare(emits)
        after: dict[int, int] = {}
        for key, packed in ways.items():
            state, size = key // slots % STATES, packed.bit_length() // (8 * self._width) + 1
            found = list(map(mul, polynomial.unpack(int(packed), self._width, size), factors))
            row, base = steps.row(state, met := list(compress(emits, found))), key - state * slots
            for entry, way in zip(map(row.__getitem__, met), filter(None, found), strict=True):
                if entry:
                    after[base + entry[0]] = after.get(base + entry[0], 0) + way
        return {key: way // whole for key, way in after.items()}

    def across(
        self, place: int, ways: Mapping[int, int], strays: Mapping[int, int], steps: StepTable
    ) -> dict[int, int]:
        """The `strays` count only where no die shows the face."""
        axes, shift, all_bits = [], 8 * self._width, 8 * self._width * self.slots
        for supply in self._supplies:
            span = shift * supply.size
            if place in supply.places:
                # A shift must not carry a count under none, into the slots of the next supply.
                every = ((1 << all_bits) - 1) // ((1 << span) - 1) if span < all_bits else 0
                mask = every and (every << span - shift) - every
                axes.append((shift, mask, supply.drawn, *supply.passed(place)))
            shift = span
        *others, (shift, mask, drawn, emit, way, most) = axes or [(1, 0, False, 0, 1, 0)]
        firsts = [0]
        for *_, own, _, dice in others:
            firsts = [first + n * own for first in firsts for n in range(dice + 1)]
        emits = [first + n * emit for n in range(most + 1) for first in firsts]
        bits = mean_bits(ways)
        cost = costs.crossing_packed(len(ways) * len(emits), bits, len(ways))
        factors = [(n, way + 1 - n if drawn else way) for n in range(1, most + 2)]
        after, slots = dict(strays), self.slots
        get = after.get
        steps.prepare(emits)
        for key, packed in paced(list(ways.items()), cost, self._budget):
            left = most if mask else min(most, (packed.bit_length() - 1) // shift)
            state = key // slots % STATES
            base, row = key - state * slots, steps.row(state, emits[: (left + 1) * len(firsts)])
            parts = [(0, packed)]
            for axis in others:
                parts = [one for first, part in parts for one in _placed(first, part, *axis)]
            last = left * emit
            while not others and last > 0 and row[last] is None:
                last, left = last - emit, left - 1
            for shown, part in parts:
                for dice, factor in factors[: left + 1]:
                    if entry := row[shown]:
                        to = base + entry[0]
                        after[to] = get(to, 0) + part
                    if not (part := part >> shift & mask if mask else part >> shift):
                        break
                    shown += emit
                    if factor != 1:
                        part *= factor
                    if dice != 1:
                        part //= dice
        return after


def paced(cases: Sequence[T], cost: float, budget: Budget) -> Iterable[T]:
    """Long work is paid for a piece at a time, so that the clock and the memory are looked at."""
    if cost < _LONG_WORK or cost > budget.left:
        budget.spend(cost)
        return cases

    def pieces(size: int) -> Iterator[T]:
        for start in range(0, len(cases), size):
            budget.spend(cost * len(piece := cases[start : start + size]) / len(cases))
            yield from piece

    return pieces(int(len(cases) * _LONG_WORK / cost) + 1)


def mean_bits(ways: Mapping[int, int]) -> float:
    """From a sample. The weights may be GMP's."""
    some = [way.bit_length() for way in islice(ways.values(), 0, None, len(ways) // 20 + 1)]
    return sum(some) / len(some)


def _placed(
    shown: int, part: int, shift: int, mask: int, drawn: bool, emit: int, way: int, most: int
) -> list[tuple[int, int]]:
    """Each emit, with the number after so many dice are placed."""
    found = [(shown, part)]
    for dice in range(1, most + 1):
        if not (part := part >> shift & mask):
            break
        part = part * (way + 1 - dice if drawn else way) // dice
        found.append((shown + dice * emit, part))
    return found


def _slot_bits(supply: OneKind) -> float:
    count, total = supply.count, supply.total
    if supply.drawn:
        most = min(count, total // 2)
        return (lgamma(total + 1) - lgamma(most + 1) - lgamma(total - most + 1)) / log(2)
    most = min(count, total)
    return (lgamma(count + 1) - lgamma(most + 1)) / log(2) + most * log2(total) + 0.01
