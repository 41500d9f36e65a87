"""A die's polynomial as a ratio of polynomials with few terms.

Most dice have long runs that are flat, or that repeat at a smaller scale as explosions do. A
factor u - v x^lag cancels such a run, so that work on the die no longer grows with its faces.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, compress, islice, repeat
from math import gcd
from operator import add, floordiv, mul, sub
from typing import NamedTuple, TypeAlias

from boxcars.odds.sums.polynomial import add_into, scaled

# The weight of each power that has one.
Sparse: TypeAlias = dict[int, int]

_FLAT: Sparse = {0: 1, 1: -1}
_FEW_TERMS = 6
_SAMPLES, _NEIGHBOURS = 4, 4


class Ratio(NamedTuple):
    """`top` divided by each of `bottoms`, which is a polynomial of `length` weights."""

    top: Sparse
    bottoms: list[Sparse]
    length: int

    @property
    def terms(self) -> int:
        return len(self.top) + len(self.bottoms)

    def times(self, ways: list[int]) -> list[int]:
        product = sparse_product(ways, self.top, len(ways) + max(self.top, default=0))
        for bottom in self.bottoms:
            _divide(product, bottom)
        return product + [0] * (len(ways) + self.length - 1 - len(product))


def as_ratio(ways: list[int]) -> Ratio:
    top = dict(compress(enumerate(ways), ways))
    bottoms = []
    if len(top) >= _FEW_TERMS:
        steps = list(map(sub, [*ways, 0], [0, *ways]))
        if _is_shorter(len(steps) - steps.count(0), top):
            top, bottoms = dict(compress(enumerate(steps), steps)), [_FLAT]
    while len(top) > _FEW_TERMS and (bottom := _repetition(top)):
        if not _is_shorter(len(cancelled := multiply(top, bottom)), top):
            break
        top, bottoms = cancelled, [*bottoms, bottom]
    return Ratio(top, bottoms, len(ways))


def _is_shorter(terms: int, top: Sparse) -> bool:
    return terms + 2 < 0.8 * len(top)


def _repetition(top: Sparse) -> Sparse | None:
    """The factor that would cancel the middle terms, if they agree on one."""
    powers = sorted(top)
    first = max(0, (len(powers) - _SAMPLES - _NEIGHBOURS) // 2)
    votes: Counter[tuple[int, int, int]] = Counter()
    for at, power in enumerate(powers[first : first + _SAMPLES], first):
        for later in powers[at + 1 : at + 1 + _NEIGHBOURS]:
            common = gcd(top[power], top[later]) * (1 if top[power] > 0 else -1)
            votes[later - power, top[power] // common, top[later] // common] += 1
    (lag, u, v), agreeing = max(votes.items(), key=lambda vote: vote[1])
    if agreeing < _SAMPLES - 1:
        return None
    return _FLAT if (lag, u, v) == (1, 1, 1) else {0: u, lag: -v}


def multiply(left: Sparse, right: Sparse) -> Sparse:
    product: Sparse = {}
    for power, weight in left.items():
        for more, other in right.items():
            product[power + more] = product.get(power + more, 0) + weight * other
    return {power: weight for power, weight in product.items() if weight}


def sparse_product(ways: list[int], factor: Sparse, size: int) -> list[int]:
    """The first `size` weights of the product."""
    product = [0] * size
    multiples = {1: ways}
    for index, (power, weight) in enumerate(factor.items()):
        if power >= size:
            continue
        # Terms come in pairs of opposite sign, which share their products.
        if abs(weight) not in multiples:
            multiples[abs(weight)] = scaled(ways, abs(weight))
        part = multiples[abs(weight)][: size - power]
        places = slice(power, power + len(part))
        if weight < 0:
            product[places] = map(sub, product[places], part)
        elif index:
            add_into(product, power, 1, part)
        else:
            product[places] = part
    return product


def _divide(ways: list[int], bottom: Sparse) -> None:
    """In place, where the division is exact."""
    (_, u), (lag, minus_v) = bottom.items()
    if bottom is _FLAT:
        ways[:] = accumulate(ways[:-1])
    elif minus_v == -1:
        # Working down from the top takes no division.
        del ways[:lag]
        for first in range(1, lag + 1):
            last = 0
            ways[-first::-lag] = [last := u * last - way for way in ways[-first::-lag]]
    else:
        del ways[-lag:]
        for first in range(lag):
            last = 0
            ways[first::lag] = [last := (way - minus_v * last) // u for way in ways[first::lag]]


def behind(terms: Sparse, ways: list[int], sums: Iterator[int] | None = None) -> Iterator[int]:
    """`sums`, plus the product of `terms` and what is appended to `ways`, one weight at a time.

    Each term reads the list so many places before its present end, so none has the power 0.
    """
    for power, weight in terms.items():
        read: Iterator[int] = islice(ways, len(ways) - power, None)
        if sums is None or abs(weight) > 1:
            read, weight = read if weight == 1 else map(mul, read, repeat(weight)), 1
        sums = read if sums is None else map(add if weight > 0 else sub, sums, read)
    return sums or repeat(0)


def quotient(ways: list[int], divisor: Ratio) -> list[int]:
    """An exact division, by a polynomial whose first weight is not 0."""
    size = len(ways) - divisor.length + 1
    for bottom in divisor.bottoms:
        ways = sparse_product(ways, bottom, size)
    lead, padding = divisor.top[0], max(divisor.top)
    found = [0] * padding
    terms = {power: -weight for power, weight in divisor.top.items() if power}
    sums = behind(terms, found, iter(ways[:size]))
    for way in sums if lead == 1 else map(floordiv, sums, repeat(lead)):
        found.append(way)
    return found[padding:]
