"""Any ranks among like dice, or among dice that are like once their top faces are gone.

Deal the faces out from the top. State j holds the cases in which j dice have a face, as a
polynomial packed into one number, and counts each kept die's lead over the present face. Scaled
by a binomial and by a power of the face's weight, the states take a face by a Taylor shift, which
needs only running sums.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import comb, gcd, lcm
from operator import mul

from boxcars.odds.sums.polynomial import unpack


def ranks(
    dice: Sequence[tuple[list[int], int]],
    start: int,
    stop: int,
    bits: int,
    whole: Callable[[int], int] = int,
) -> list[int]:
    """The ways to roll each sum of the dice from `start` up to `stop`, ranked from the top."""
    faces = max([faces for faces, _ in dice], key=len)
    kept, width = stop - start, bits // 8 + 1
    states, scales, common, unit = [whole(1)], [1], 1, 1
    finished, count, lower, last = 0, 0, sum(faces), len(faces) - 1
    for face in range(last, -1, -1):
        if joining := sum([n for own, n in dice if len(own) == face + 1]):
            count += joining
            most, before = min(count, stop - 1), scales
            scales = [comb(count - j, count - most) for j in range(most + 1)]
            more = unit ** (most + 1 - len(states))
            states = [_scaled(*one, more) for one in zip(states, before, scales, strict=False)]
            states += [0] * (most + 1 - len(states))
            finished, common = finished // common * lower**joining, lcm(*scales)
            finished *= common
            unscales = [common // scale for scale in scales]
        if not (way := faces[face]):
            continue
        if way != unit:
            states = [_scaled(one, unit**n, way**n) for n, one in enumerate(states[::-1])][::-1]
        shift, last, lower, unit = (last - face) * width * 8, face, lower - way, way
        states[start + 1 :] = [one << n * shift for n, one in enumerate(states[start + 1 :], 1)]
        finished <<= kept * shift
        if count >= stop:
            ways = map(mul, endings(count, stop, way, lower), unscales)
            finished += sum(map(mul, states, ways)) * way
        for size in range(len(states) if lower else 0, 1, -1):
            states[:size] = accumulate(states[:size])
    return unpack(finished // common << kept * last * width * 8, width, kept * (len(faces) - 1) + 1)


def _scaled(state: int, old: int, new: int, more: int = 1) -> int:
    """With its factor `old` changed for `new` times `more`. Division is by far the slower."""
    shared = gcd(old, new := new * more)
    state = state if old == shared else state // (old // shared)
    return state if new == shared else state * (new // shared)


def endings(count: int, stop: int, way: int, lower: int) -> list[int]:
    """By how many dice are higher: the ways for the rest to put this face at the last rank kept.

    `way` is the face's weight, and `lower` that of all the faces under it. Each result leaves out
    a factor of `way` for every die that must show the face to reach that rank.
    """
    spare = count - stop
    ways, spill = (way + lower) ** spare, lower ** (spare + 1)
    found = []
    for free in range(spare, count):
        ways = (ways * (way + lower) - spill) // way
        spill = spill * (free + 1) // (free + 1 - spare)
        found.append(ways)
    return found[::-1]
