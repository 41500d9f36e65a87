"""Products of powers of polynomials, found one weight at a time from the few before it.

If q is a product of powers of some polynomials, then A xq' = B q, for two polynomials A and B
that are no longer than the product of the bases. This is Miller's recurrence. Where A would have
many terms, each of its factors F is kept apart, with a series q / F of its own.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from math import prod
from operator import add, floordiv, mul

from boxcars.odds.sums import ratio
from boxcars.odds.sums.ratio import Ratio, Sparse


class Recurrence:
    """For the product of each base to its power. No base's first or last weight may be 0.

    Each weight takes a division by the bases' first weights, so unless told to go `upward`, it
    starts from the end where those are least.
    """

    def __init__(self, powers: Sequence[tuple[list[int], int]], upward: bool = False) -> None:
        first, last = (prod([base[end] for base, _ in powers]) for end in (0, -1))
        self._direction = 1 if upward or first <= last else -1
        self._powers = powers = [(base[:: self._direction], times) for base, times in powers]
        self.size = sum([(len(base) - 1) * times for base, times in powers]) + 1
        factors: list[tuple[Sparse, int]] = []
        self.bottoms: list[Sparse] = []
        exponents: list[int] = []
        for base, times in powers:
            top, bottoms, _ = _shortest(base)
            factors.append((top, times))
            for bottom in bottoms:
                if bottom not in self.bottoms:
                    self.bottoms.append(bottom)
                    exponents.append(0)
                exponents[self.bottoms.index(bottom)] -= times
        factors += zip(self.bottoms, exponents, strict=True)
        a: Sparse = {0: 1}
        b: Sparse = {}
        for factor, times in factors:
            slope = {power: times * power * weight for power, weight in factor.items()}
            b = ratio.multiply(b, factor)
            for power, weight in ratio.multiply(a, slope).items():
                b[power] = b.get(power, 0) + weight
            a = ratio.multiply(a, factor)
        self._lead = a.pop(0)
        self._terms = [(back, a.get(back, 0), b.get(back, 0)) for back in a.keys() | b.keys()]
        self._is_symmetric = all(base == base[::-1] for base, _ in powers)
        apart = sum([1.7 * len(factor) - 1.4 + 2 * (factor[0] > 1) for factor, _ in factors])
        is_whole = all(bottom[0] == 1 for bottom in self.bottoms)
        self._apart = factors if is_whole and apart < len(self._terms) else []
        # How many products it takes, and the bits in their shorter factors.
        terms = apart if self._apart else len(self._terms)
        self.steps = self.size / (1 + self._is_symmetric) * (terms + 2)
        self.factor_bits = self._lead.bit_length() + 10

    def product(self, factor: int = 1) -> list[int]:
        """The weights of the product, times `factor`."""
        first = factor * prod([base[0] ** times for base, times in self._powers])
        size = (self.size + 1) // 2 if self._is_symmetric else self.size
        ways = self._solve_apart(first, size) if self._apart else self.solve(first, size)
        return (ways + ways[: self.size - size][::-1])[:: self._direction]

    def _solve_apart(self, first: int, size: int) -> list[int]:
        """xq' is the sum, over each factor F with its power n, of n xF' times q / F."""
        sums, parts = None, []
        for factor, times in self._apart:
            over = [0] * max(factor) + [first // factor[0]]
            terms = {power: weight for power, weight in factor.items() if power}
            slope = {power: times * power * weight for power, weight in terms.items()}
            sums = ratio.behind(slope, over, sums)
            rest = ratio.behind({power: -weight for power, weight in terms.items()}, over)
            parts.append((over, rest, factor[0]))
        ways = [first]
        for way in map(floordiv, sums or (), range(1, size)):
            ways.append(way)
            for over, rest, lead in parts:
                over.append(way + next(rest) if lead == 1 else (way + next(rest)) // lead)
        return ways

    def solve(self, first: int, size: int, excess: Iterable[int] | None = None) -> list[int]:
        """The weights of q, where A xq' - B q has the weights `excess` from the first power up."""
        padding = max([back for back, _, _ in self._terms], default=0)
        ways = [0] * padding + [first]
        # Each term reads the list some places behind where the last line appends.
        sums: Iterator[int] | None = None if excess is None else iter(excess)
        for back, a, b in self._terms:
            term = map(mul, count(b + a * (back - 1), -a), islice(ways, padding + 1 - back, None))
            sums = term if sums is None else map(add, sums, term)
        for way in islice(map(floordiv, sums or (), count(self._lead, self._lead)), size - 1):
            ways.append(way)
        return ways[padding:]


def _shortest(base: list[int]) -> Ratio:
    """The base as a ratio, if that makes for fewer terms."""
    found = ratio.as_ratio(base)
    if found.bottoms and len(found.top) * 1.6 ** len(found.bottoms) > len(base) - base.count(0):
        return Ratio({power: way for power, way in enumerate(base) if way}, [], len(base))
    return found


def power(base: list[int], times: int) -> list[int]:
    return Recurrence([(base, times)]).product()
