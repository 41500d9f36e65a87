"""The sum of some ranks among a fixed number of dice."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from math import comb, prod

from boxcars.odds.budget import Odds, Shape
from boxcars.odds.operators import Value
from boxcars.odds.planner import Planner, power_bits
from boxcars.odds.polynomial import step_cost, unpack
from boxcars.odds.tally import Tally, evenly


def keep_plain(planner: Planner, count: int, sides: int, kept: int, highest: bool) -> Odds:
    """The highest or lowest `kept` of `count` plain dice, where 0 < kept < count."""
    size, bits = kept * (sides - 1) + 1, power_bits(sides, count)

    def work() -> Tally:
        ways = _highest_plain(count, sides, kept)
        return evenly(kept, 1, ways if highest else ways[::-1], sides**count)

    cost = sides * kept * (kept + 4) * step_cost(bits, kept / 2) + sides * step_cost(bits, bits / 2)
    return planner.step(cost, Shape(size, bits, kept, kept * sides, 1), work)


def _highest_plain(count: int, sides: int, kept: int) -> list[int]:
    """Split the cases by the lowest face t that is kept, and the number j of dice above it.

    Those j dice are (x / (1 - x))^j (1 - x^(sides - t))^j. Horner's rule in x / (1 - x) makes
    each step a running sum, so no two polynomials are ever multiplied.
    """
    dropped = count - kept
    powers = [face**dropped for face in range(sides + 1)]
    spills = [face * weight for face, weight in enumerate(powers)]
    # For each t: the ways for the other dice to be at most t, with at most `dropped` under it.
    others = powers[1:]
    ways = [0] * (kept * sides)
    for above in range(kept - 1, -1, -1):
        overflow = comb(count - above - 1, dropped)
        others = [
            face * way - overflow * spill
            for face, way, spill in zip(range(1, sides + 1), others, spills, strict=False)
        ]
        ways = list(accumulate(ways))
        factor = comb(count, above)
        for index in range(above + 1):
            place, stride = above + index * (sides - 1), kept - index
            # With dice above it, t cannot be the top face.
            for way in others[:-1] if above else others:
                ways[place] += factor * way
                place += stride
            factor = -factor * (above - index) // (index + 1)
    return ways[: kept * (sides - 1) + 1]


def keep_window(
    planner: Planner, die: Tally, count: int, start: int, stop: int, score: Callable[[Value], Value]
) -> Odds:
    """The summed whole-number scores of ranks `start` up to `stop`, counted from the lowest."""
    planner.spend(die.size * 600)
    faces = [(int(score(value)), way) for value, way in die.pairs()] or [(0, 0)]
    if count - start < stop:
        faces.reverse()
        start, stop = count - stop, count - start
    low, high = min(faces)[0], max(faces)[0]
    kept, bits = stop - start, power_bits(die.total, count)
    size = kept * (high - low) + 1

    def work() -> Tally:
        width = bits // 8 + 1
        shifts = [((points - low) * width * 8, way) for points, way in faces]
        ways = unpack(_packed_window(shifts, count, start, stop), width, size)
        return evenly(kept * low, 1, ways, die.total**count)

    placing = stop * stop / 2 * (400 + step_cost(size * bits / 2, stop * (die.bits + 1) / 4))
    finishing = stop * (step_cost(size * bits / 2, bits) + 3 * step_cost(bits, bits))
    shape = Shape(size, bits, kept * low, kept * high, 1)
    return planner.step(len(faces) * (placing + finishing), shape, work)


def _packed_window(faces: list[tuple[int, int]], count: int, start: int, stop: int) -> int:
    """Deal the faces out in order. `placed[n]` is the polynomial with n dice placed so far.

    A polynomial is one number with its weights side by side, so a score is a shift.
    """
    placed = [1] + [0] * (stop - 1)
    finished = 0
    later = sum(way for _, way in faces)
    for shift, way in faces:
        later -= way
        for before in range(stop - 1, -1, -1):
            if not (polynomial := placed[before]):
                continue
            free, first = count - before, max(before, start)
            factor = unfinished = 1
            for showing in range(1, stop - before):
                factor = factor * way * (free - showing + 1) // showing
                unfinished = unfinished * later + factor
                kept = max(0, before + showing - first)
                placed[before + showing] += polynomial * factor << kept * shift
            factor = (way + later) ** free - unfinished * later ** (count - stop + 1)
            finished += polynomial * factor << (stop - first) * shift
    return finished


def keep_mixed(
    planner: Planner,
    dice: Sequence[tuple[Tally, int]],
    kept: int,
    highest: bool,
    score: Callable[[Value], Value],
) -> Odds:
    """The summed whole-number scores of the highest or lowest `kept` of unlike dice.

    This is the method of `threshold`, with each polynomial packed into one number.
    """
    planner.spend(sum(die.size for die, _ in dice) * 1_000)
    ways = [dict(die.pairs()) for die, _ in dice]
    scores = {value: int(score(value)) for value in sorted(set().union(*ways), reverse=highest)}
    low, high = min(scores.values(), default=0), max(scores.values(), default=0)
    size, bits = kept * (high - low) + 1, sum(power_bits(die.total, count) for die, count in dice)

    def work() -> Tally:
        width = bits // 8 + 1
        shifts = {value: (points - low) * width * 8 for value, points in scores.items()}
        packed = _packed_mixed(ways, [count for _, count in dice], kept, shifts)
        total = prod(die.total**count for die, count in dice)
        return evenly(kept * low, 1, unpack(packed, width, size), total)

    products = sum(kept * min(kept, count + 1) / 2 for _, count in dice)
    cost = len(scores) * products * (500 + step_cost(size * bits / 6, size * bits / 6))
    return planner.step(cost, Shape(size, bits, kept * low, kept * high, 1), work)


def _packed_mixed(
    dice: list[dict[Value, int]], counts: list[int], kept: int, shifts: dict[Value, int]
) -> int:
    """`series[n]` holds the cases with n dice passed, less n times the lowest shift so far."""
    passed, waiting = [0] * len(dice), [sum(die.values()) for die in dice]
    series = [prod(map(pow, waiting, counts))]
    finished, base = 0, max(shifts.values(), default=0)
    for value, shift in shifts.items():
        for n, cases in enumerate(series):
            finished += cases << n * base + (kept - n) * shift
        lower, base = base - min(base, shift), min(base, shift)
        series = [1]
        for index, (die, count) in enumerate(zip(dice, counts, strict=True)):
            way = die.get(value, 0)
            waiting[index] -= way
            passed[index] = (passed[index] << lower) + (way << shift - base)
            series = _with_dice(series, passed[index], waiting[index], count, kept)
        for n, cases in enumerate(series):
            finished -= cases << n * base + (kept - n) * shift
    return finished


def _with_dice(series: list[int], passed: int, waiting: int, count: int, kept: int) -> list[int]:
    most = min(count, kept - 1) if passed else 0
    product = [0] * min(kept, len(series) + most)
    power = 1
    for n in range(most + 1):
        factor = power * (comb(count, n) * waiting ** (count - n))
        for place, cases in enumerate(series[: kept - n], n):
            product[place] += cases * factor
        if n < most:
            power *= passed
    return product
