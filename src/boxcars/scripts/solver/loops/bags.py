"""Pools that are passed round a loop, each as one whole number with 32 bits for each face's count.

So a deck of any size is quick to compare, to add to and to draw from.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from math import comb, prod
from operator import mul
from struct import Struct

from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_cases
from boxcars.scripts import pools
from boxcars.scripts.values import (
    Anything,
    Face,
    FallenDice,
    Test,
    as_pool,
    as_single,
    face_order,
    pool_of,
)

# What is left of a bag when it is divided by this is its size.
FULL = 2**32 - 1
_FEW_PARTS = 20


class Bags:
    """`units` has, for each face so far, the bag that holds just one of it."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._tops, self._cost = budget, 0, 0.0
        self.units: dict[Face, int] = {}
        self._counts, self._are_numbers = Struct(""), True
        self._masks: dict[Test, list[int]] = {}

    def of(self, value: Anything) -> int:
        pool = as_pool(value)
        counts = Counter(pool)
        width = len(counts) + len(self.units)
        self._budget.spend(costs.bags(len(counts), width=width) + costs.steps(len(pool)))
        for face in counts:
            if face not in self.units:
                self.units[face] = 1 << 32 * len(self.units)
                self._tops |= self.units[face] << 31
                self._counts, self._masks = Struct(f"<{len(self.units)}I"), {}
                self._cost = costs.bags(3, width=len(self.units))
                self._are_numbers &= type(face) is int
        return sum([self.units[face] * n for face, n in counts.items()])

    def _held(self, bag: int) -> Iterable[tuple[Face, int]]:
        self._budget.spend(self._cost)
        counts = self._counts.unpack(bag.to_bytes(self._counts.size, "little"))
        return compress(zip(self.units, counts, strict=True), counts)

    def dice(self, bag: int) -> FallenDice:
        self._budget.spend(costs.hashing(bag % FULL, width=10))
        return pool_of([face for face, n in self._held(bag) for _ in range(n)])

    def single(self, bag: int) -> Anything:
        if not self._are_numbers:
            return as_single(self.dice(bag))
        return sum(
            map(mul, self.units, self._counts.unpack(bag.to_bytes(self._counts.size, "little")))
        )

    def count(self, bag: int, test: Test) -> int:
        if (masks := self._masks.get(test)) is None:
            self._budget.spend(costs.bags(len(self.units), width=len(self.units)))
            scores = {unit: test.score(face) for face, unit in self.units.items()}
            masks = self._masks[test] = [
                FULL * sum(unit for unit, score in scores.items() if score > least)
                for least in range(max(scores.values(), default=0))
            ]
        return (bag & masks[0]) % FULL if len(masks) == 1 else sum((bag & m) % FULL for m in masks)

    def without(self, bag: int, others: int) -> int:
        # A count's top bit is borrowed only where it would go below 0.
        left = (bag | self._tops) - others
        enough = left & self._tops
        return left & (enough - (enough >> 31))

    def parts(self, bag: int) -> list[int]:
        """In the order of `pools.parts`."""
        held = sorted(self._held(bag), key=lambda pair: face_order(pair[0]))
        pools.check_parts(prod([n + 1 for _, n in held]), bag % FULL)
        found = [0]
        for face, n in held:
            unit = self.units[face]
            found = [some + rest for some in range(n * unit, -1, -unit) for rest in found]
        return sorted(found, key=FULL.__rmod__, reverse=True)

    def passing(self, test: Callable[..., bool]) -> Callable[..., list[int]]:
        """As `parts`, where all that fail the test are alike. It takes a part and some keys.

        Those of a bag that lies within the last one are picked from the parts that passed there.
        The whole bag comes first, and stands for those that fail.
        """
        last: dict[Anything, tuple[int, list[int]]] = {}

        def parts(bag: int, *keys: Anything) -> list[int]:
            whole, passed = last.get(keys, (-1, []))
            padded = bag | (tops := self._tops)
            if whole < 0 or ((whole | tops) - bag) & tops != tops:
                self._budget.spend(costs.links(len(every := self.parts(bag))))
                last[keys] = whole, passed = bag, [one for one in every if test(one, *keys)]
            if len(passed) > _FEW_PARTS:
                self._budget.spend(costs.links(len(passed) / 2))
            found = [one for one in passed if (padded - one) & tops == tops]
            return self.parts(bag) if bag in found[:1] else [bag, *found]

        return parts

    def drawn(self, number: int, deck: int) -> tuple[Iterable[int], Sequence[int], int]:
        """Each hand, its ways, and their total."""
        if not 0 <= number <= (size := deck % FULL):
            pools.check_draw(number, self.dice(deck))
        if number == 1:
            counts = self._counts.unpack(deck.to_bytes(self._counts.size, "little"))
            return list(compress(self.units.values(), counts)), [*filter(None, counts)], size
        hands, left = [(0, 1, number)], size
        for face, n in self._held(deck):
            unit, left = self.units[face], left - n
            check_cases(len(hands))
            self._budget.spend(costs.copying(len(hands) * min(n + 1, number + 1)))
            hands = [
                (hand + k * unit, ways * comb(n, k), wanted - k)
                for hand, ways, wanted in hands
                for k in range(max(0, wanted - left), min(n, wanted) + 1)
            ]
        return [one[0] for one in hands], [one[1] for one in hands], comb(size, number)
