"""The highest many of many like dice, whatever their faces.

Take the cases whose lowest kept face is t. With b the ways to roll t or less, and A the faces
above t, those with fewer than k of n dice above t are G = the sum of C(n, j) b^(n - j) A^j for
j < k. With D = b + A, that is D^n cut short, and it meets the same recurrence as D^n but for one
term: D G' - n D' G = -C(n, k) b^(n - k + 1) (A^k)'. So the work grows with k, and not its square.
"""

from itertools import count as counting
from math import comb
from operator import mul, sub

from boxcars.odds.pools.dealing import endings
from boxcars.odds.sums.polynomial import add_into
from boxcars.odds.sums.ratio import sparse_product
from boxcars.odds.sums.recurrence import Recurrence


def highest(faces: list[int], count: int, kept: int) -> list[int]:
    """The ways to roll each sum of the highest `kept` of `count` dice, from the lowest sum up."""
    ways = [0] * (kept * (len(faces) - 1) + 1)
    showing = [face for face, weight in enumerate(faces) if weight]
    under = 0
    last_term: list[int] = []
    for face, higher in zip(showing, [*showing[1:], None], strict=True):
        at_most = under + faces[face]
        first = endings(count, kept, faces[face], under)[0] * faces[face] ** kept
        if higher is None:
            ways[kept * face] += first
            break
        size = (kept - 1) * (len(faces) - 1 - face) + 1
        term = Recurrence([(faces[higher:], kept)]).product(
            comb(count, kept) * at_most ** (count - kept + 1)
        )
        excess = last_term[:size] or [0] * size
        gap = kept * (higher - face)
        excess[gap:] = map(sub, excess[gap:], term)
        excess = list(map(mul, excess, counting()))
        whole = Recurrence([([at_most, *faces[face + 1 :]], count)], upward=True)
        for bottom in whole.bottoms * 2:
            excess = sparse_product(excess, bottom, size)
        add_into(ways, kept * face, 1, whole.solve(first, size, excess[1:]))
        under, last_term = at_most, term
    return ways
