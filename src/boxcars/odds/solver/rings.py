"""The arithmetic of a ring of turns, in whole numbers.

Working back or forward goes through the positions in stages, by how much is left. All the live
numbers share one denominator, the scale, which grows between stages only as far as it must. That
avoids reducing a long fraction at every step, which is where plain recursion spends its time.
"""

from collections.abc import Iterable
from math import gcd, lcm

Ring = tuple[list[int], int]
"""A number for each seat, over a small denominator of their own besides the scale."""


def around(terms: list[tuple[int, int, int]]) -> Ring:
    """Solve `total * x[i] = own + passed * x[i - 1]` round a ring of (own, passed, total)."""
    last, all_pass, all_ways = 0, 1, 1
    for own, passed, total in terms:
        last = own * all_ways + passed * last
        all_pass *= passed
        all_ways *= total
    # This is the determinant, so by Cramer's rule each division below is exact.
    denominator = all_ways - all_pass
    solved, before = [], last
    for own, passed, total in terms[:-1]:
        before = (own * denominator + passed * before) // total
        solved.append(before)
    solved.append(last)
    return solved, denominator


def growth(rings: Iterable[Ring]) -> int:
    """The least factor that makes every ring's numbers whole."""
    return lcm(*{denominator // gcd(denominator, *numbers) for numbers, denominator in rings})


def whole(ring: Ring, factor: int) -> list[int]:
    numbers, denominator = ring
    common = gcd(factor, denominator)
    up, down = factor // common, denominator // common
    return [number // down * up for number in numbers]
