"""The highest few of many like dice, whose faces have long runs of equal weight.

Split the cases by the lowest face t that is kept, and the number j of dice above it in its run.
With m faces above it there, those dice are (x / (1 - x))^j (1 - x^m)^j. Horner's rule in
x / (1 - x) makes each step a running sum, so no two polynomials are multiplied.

The dice that are above a whole run come in by Horner's rule again. There each polynomial is packed
into one number, with the highest sum first, and a short run is climbed one face at a time.
"""

from collections.abc import Callable
from itertools import accumulate
from math import comb
from operator import add, mul, sub

from boxcars.odds import costs
from boxcars.odds.pools.dealing import endings
from boxcars.odds.sums.planner import power_bits
from boxcars.odds.sums.polynomial import add_into, pack, scaled, unpack


def runs_of(faces: list[int]) -> list[range]:
    """From the top, neighbouring faces with one weight. The first run's lowest face may differ."""
    runs: list[range] = []
    stop = len(faces)
    while stop:
        start = stop - 1
        if faces[start]:
            while start and faces[start - 1] == faces[start]:
                start -= 1
            start -= bool(start and faces[start - 1] and not runs)
            runs.append(range(start, stop))
        stop = start
    return runs


def highest(
    faces: list[int], runs: list[range], count: int, kept: int, whole: Callable[[int], int] = int
) -> list[int]:
    """The ways to roll each sum of the highest `kept` of `count` dice, from the lowest sum up."""
    under, top = [0, *accumulate(faces)], runs[0]
    ways = _within_run(_others(under[top.start :], count, kept), count, faces[-1], 1)
    if len(runs) == 1:
        return [0] * (kept * top.start) + ways
    width, lower = power_bits(under[-1], count) // 8 + 1, 0
    beyond = [top] if faces[top.start] == faces[-1] else [top[1:], top[:1]]
    for run in runs[1:]:
        weight, own = faces[run.start], under[run.start : run.stop + 1]
        if len(run) > costs.SHORT_RUN:
            others = _others(own, count, kept)
            insides = [
                pack(_within_run(others[j:], count - j, weight, comb(count, j))[::-1], width)
                for j in range(kept)
            ]
        else:
            insides = _climbed(own[:-1], weight, count, kept, 8 * width, whole)
        part, gap = 0, 8 * width * (len(faces) - run.stop)
        for inside_dice, inside in enumerate(reversed(insides), 1):
            part = _with_die(part, faces, beyond, 8 * width) + (whole(inside) << inside_dice * gap)
        lower += part
        beyond.append(run)
    found = unpack(lower, width, kept * (len(faces) - 1) + 1)[::-1]
    add_into(found, kept * top.start, 1, ways)
    return found


def _climbed(
    unders: list[int], weight: int, count: int, kept: int, bits: int, whole: Callable[[int], int]
) -> list[int]:
    """By how many dice are above a run: the rest, when the lowest that is kept is in the run.

    With the run's weight taken out, each face on the way up is a Taylor shift.
    """
    chosen = [comb(count, above) for above in range(kept - 1, -1, -1)]
    states = [whole(0)] * kept
    for lower in unders:
        if states[0]:
            states = [state << inside * bits for inside, state in enumerate(states, 1)]
            for size in range(kept, 1, -1):
                states[:size] = accumulate(states[:size])
        seeds = map(mul, chosen, reversed(endings(count, kept, weight, lower)))
        states = list(map(add, states, seeds))
    return [state * weight**inside for inside, state in enumerate(states, 1)][::-1]


def _with_die(packed: int, faces: list[int], runs: list[range], bits: int) -> int:
    """The product with those of a die's faces that are in the runs."""
    slid, found, last = {1: packed}, 0, 0
    for run in reversed(runs if packed else []):
        part, weight = _sliding(slid, len(run), bits), faces[run.start]
        part = part if weight == 1 else part * weight
        found, last = (found << (run.stop - last) * bits) + part if found else part, run.stop
    return found


def _sliding(slid: dict[int, int], length: int, bits: int) -> int:
    """The product with so many weights of 1, from that with half as many. `slid` keeps each."""
    if length not in slid:
        half = _sliding(slid, length // 2, bits)
        both = half + (half << length // 2 * bits)
        slid[length] = slid[1] + (both << bits) if length % 2 else both
    return slid[length]


def _others(under: list[int], count: int, kept: int) -> list[list[int]]:
    """`dealing.endings` with all its factors: by the number of dice above t, and then by t."""
    dropped, at_most, own = count - kept, under[1:], list(map(sub, under[1:], under))
    powers = [ways**dropped for ways in under]
    rows, row, spills = [], powers[1:], list(map(mul, under[:-1], powers))
    is_plain = own.count(1) == len(own)
    for rest in range(dropped, count):
        row = list(map(sub, map(mul, row, at_most), scaled(spills, comb(rest, dropped))))
        spills = spills if is_plain else list(map(mul, spills, own))
        rows.append(row)
    return rows[::-1]


def _within_run(others: list[list[int]], count: int, weight: int, factor: int) -> list[int]:
    kept, sides = len(others), len(others[0])
    if sides == 1:
        return [others[0][0] * factor]
    ways = [0] * (kept * sides)
    for above in range(kept - 1, -1, -1):
        ways = list(accumulate(ways))
        # With dice above it, t cannot be the top face.
        row = others[above][:-1] if above else others[0]
        chosen = factor * comb(count, above)
        if weight > 1:
            # A long factor is cheaper applied once than with each term.
            row, chosen = scaled(row, chosen * weight**above), 1
        _add_binomial(ways, row, chosen, above, kept, sides)
    return ways[: kept * (sides - 1) + 1]


def _add_binomial(
    ways: list[int], weights: list[int], factor: int, above: int, kept: int, sides: int
) -> None:
    """Add (1 - x^(sides - t))^above for each t. Its two halves share their products."""
    for low in range(above // 2 + 1):
        high = above - low
        place, stride = above + low * (sides - 1), kept - low
        mirror, mirror_stride = above + high * (sides - 1), kept - high
        for weight in weights:
            weight *= factor
            ways[place] += weight
            if above & 1:
                ways[mirror] -= weight
            elif low != high:
                ways[mirror] += weight
            place += stride
            mirror += mirror_stride
        factor = -factor * high // (low + 1)
