"""The summed scores of some ranks among a fixed number of dice, like or unlike.

A polynomial is packed into one number with its weights side by side, so a score is a shift.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import TypeAlias

from boxcars.odds import costs, gmp
from boxcars.odds.operators import Value
from boxcars.odds.sums.planner import Planner, power_bits
from boxcars.odds.sums.polynomial import unpack
from boxcars.odds.sums.schedule import Odds, Shape
from boxcars.odds.sums.tally import Tally, evenly

_Dice: TypeAlias = list[dict[Value, int]]


def ranks_sum(
    planner: Planner,
    dice: Sequence[tuple[Tally, int]],
    start: int,
    stop: int,
    score: Callable[[Value], Value],
) -> Odds:
    """Ranks count from the lowest die, and scores must be whole numbers."""
    planner.spend(costs.values(sum(die.size for die, _ in dice)))
    ways, counts = [dict(die.pairs()) for die, _ in dice], [count for _, count in dice]
    # Work from the nearer end.
    from_top = sum(counts) - start < stop
    if from_top:
        start, stop = sum(counts) - stop, sum(counts) - start
    scores = {value: int(score(value)) for value in sorted(set().union(*ways), reverse=from_top)}
    # States stay shortest when scores fall as the dealing goes on.
    sign = 1 if from_top else -1
    low, high = min(scores.values(), default=0), max(scores.values(), default=0)
    kept, bits = stop - start, sum(power_bits(die.total, count) for die, count in dice)
    size = kept * (high - low) + 1
    kinds = [(len(own), die.bits, n) for own, (die, n) in zip(ways, dice, strict=True)]
    dealing = costs.dealing_unlike(kinds, stop, size, bits)
    passing = dealing if start else costs.passing_unlike(len(scores), counts, kept, size, bits)

    def work() -> Tally:
        width = bits // 8 + 1
        shifts = {
            value: (points - low if from_top else high - points) * width * 8
            for value, points in scores.items()
        }
        one = gmp.whole(min(dealing, passing))(1)
        if passing < dealing:
            packed = _by_thresholds(ways, counts, kept, shifts, one)
        else:
            packed = _by_dealing(ways, counts, start, stop, shifts, one)
        total = prod(die.total**count for die, count in dice)
        return evenly(kept * low, 1, unpack(packed, width, size)[::sign], total)

    cost = costs.packed(min(dealing, passing) * 0.8) + min(dealing, passing) * 0.2
    return planner.step(cost, Shape(size, bits, kept * low, kept * high, 1), work)


def _by_dealing(
    dice: _Dice, counts: list[int], start: int, stop: int, shifts: dict[Value, int], one: int
) -> int:
    """Deal the faces out in order. A state is how many dice of each kind have no face yet.

    It is counted as if the kept dice still to come showed the present face, less `base` for each.
    """
    states = {tuple(counts): one}
    later, size, kept = [sum(die.values()) for die in dice], sum(counts), stop - start
    finished, last, base = 0, max(shifts.values(), default=0), max(shifts.values(), default=0)
    for value, shift in shifts.items():
        lower, base = kept * (base - min(base, shift)), min(base, shift)
        finished <<= lower
        for state, cases in states.items():
            move = lower + min(kept, stop - size + sum(state)) * (shift - last)
            states[state] = cases << move if move >= 0 else cases >> -move
        last = shift
        for kind, die in enumerate(dice):
            if not (way := die.get(value)):
                continue
            later[kind] -= way
            for state, cases in list(states.items()):
                free, needed = state[kind], stop - size + sum(state)
                before, behind = state[:kind], state[kind + 1 :]
                factor = unfinished = 1
                for showing in range(1, min(needed, free + 1)):
                    factor = factor * way * (free - showing + 1) // showing
                    unfinished = unfinished * later[kind] + factor
                    after = (*before, free - showing, *behind)
                    states[after] = states.get(after, 0) + cases * factor
                if free >= needed:
                    factor = (way + later[kind]) ** free
                    factor -= unfinished * later[kind] ** (free - needed + 1)
                    finished += cases * (factor * prod(map(pow, later, (*before, 0, *behind))))
            if not later[kind]:
                states = {state: cases for state, cases in states.items() if not state[kind]}
    return finished


def _by_thresholds(
    dice: _Dice, counts: list[int], kept: int, shifts: dict[Value, int], one: int
) -> int:
    """The method of `threshold`, for the first `kept` ranks.

    `series[n]` holds the cases with n dice passed, less n times the lowest shift so far.
    """
    passed, waiting = [0 * one] * len(dice), [sum(die.values()) for die in dice]
    series = [prod(map(pow, waiting, counts))]
    finished, base = 0, max(shifts.values(), default=0)
    for value, shift in shifts.items():
        for n, cases in enumerate(series):
            finished += cases << n * base + (kept - n) * shift
        lower, base = base - min(base, shift), min(base, shift)
        for index, die in enumerate(dice):
            way = die.get(value, 0)
            waiting[index] -= way
            passed[index] = (passed[index] << lower) + (way << shift - base)
        series = _series(list(zip(waiting, passed, counts, strict=True)), kept)
        for n, cases in enumerate(series):
            finished -= cases << n * base + (kept - n) * shift
    return finished


def _series(kinds: list[tuple[int, int, int]], kept: int) -> list[int]:
    """The first `kept` terms of the product of each (waiting + passed z)^count.

    Its slope is the sum of each count times passed, times the product with one such die fewer.
    """
    gone = sum([count for waiting, _, count in kinds if not waiting])
    if gone >= kept:
        return []
    series = [prod([(waiting or passed) ** count for waiting, passed, count in kinds])]
    kinds = [kind for kind in kinds if all(kind)]
    parts = [0] * len(kinds)
    for n in range(1, kept - gone):
        parts = [(series[-1] - part) // w * p for part, (w, p, _) in zip(parts, kinds, strict=True)]
        series.append(sum([part * kind[2] for part, kind in zip(parts, kinds, strict=True)]) // n)
    return [0] * gone + series
