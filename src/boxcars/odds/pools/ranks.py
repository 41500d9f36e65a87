"""The sum of some ranks in a pool of single dice, by the method that costs least.

The rarer methods are loaded when they are used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate
from math import prod
from operator import sub
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct

from boxcars.odds import costs, gmp
from boxcars.odds.falls import power
from boxcars.odds.operators import Value
from boxcars.odds.pools import by_runs, dealing
from boxcars.odds.sums.planner import Planner, power_bits
from boxcars.odds.sums.ratio import as_ratio
from boxcars.odds.sums.schedule import Odds, Shape
from boxcars.odds.sums.tally import Tally, cells, common_step, evenly

if TYPE_CHECKING:
    from boxcars.odds.pools.hands import Score

Kinds: TypeAlias = Sequence[tuple[Tally, int]]

# Dropping a few from many unlike dice is quicker by thresholds than by placing every kept die.
_MANY_FOR_EACH_DROPPED = 24
# The best of this few is quickest found two at a time.
_FEW = 12
# Values are laid side by side unless the gaps between them would outnumber them by this much.
_MOST_GAPS, _SHORT = 20, 1_000
_FEW_RUNS = 3


class _Method(Struct, frozen=True):
    """One way to work out the answer."""

    cost: float
    shape: Shape
    work: Callable[[], Tally]


def ranks_sum(planner: Planner, dice: Kinds, start: int, stop: int, score: Score = None) -> Odds:
    """The ranks from `start` up to `stop`, counted from the lowest die. Scores must be whole."""
    dice = [(die.possible(), count) for die, count in dice if count]
    size = sum([count for _, count in dice])
    if start == stop or not all(any(die.ways) for die, _ in dice):
        chances = [(Tally((0,), [sum(die.ways)], die.total), count) for die, count in dice]
        return planner.add_powers(chances)
    if stop - start == size:
        return planner.add_powers([(_scored(planner, die, score), n) for die, n in dice])
    if score:
        return _scores_sum(planner, dice, start, stop, score)
    if len(dice) > 1 and (lower := _lower_band(dice)):
        upper = sorted(dice, key=_ends)[len(lower) :]
        edge = sum([count for _, count in lower])
        below = ranks_sum(planner, lower, min(start, edge), min(stop, edge))
        return planner.add(
            below, ranks_sum(planner, upper, max(0, start - edge), max(0, stop - edge))
        )
    at_an_end = start == 0 or stop == size
    if at_an_end and stop - start == 1 and size <= _FEW and len(dice) > 1:
        every: list[Odds] = [die for die, count in dice for _ in range(count)]
        return reduce(planner.highest if start else planner.lowest, every)
    few_dropped = at_an_end and stop - start >= _MANY_FOR_EACH_DROPPED * (size - stop + start)
    methods = _side_by_side(planner, dice, start, stop)
    if len(dice) == 1 and not few_dropped and (not methods or _has_gaps(dice[0][0])):
        from boxcars.odds.pools import sparse

        cost, shape = sparse.estimate(*dice[0], start, stop)
        methods.append(_Method(cost, shape, partial(sparse.ranks, *dice[0], start, stop)))
    if methods:
        best = min(methods, key=lambda method: method.cost)
        return planner.step(best.cost, best.shape, best.work)
    if not few_dropped and _are_close(dice) and all(type(d.low + d.step) is int for d, _ in dice):
        from boxcars.odds.pools import unlike_dice

        return unlike_dice.ranks_sum(planner, dice, start, stop, int)
    return _any_values(planner, dice, start, stop)


def _ends(kind: tuple[Tally, int]) -> tuple[Value, Value]:
    return kind[0].low, kind[0].high


def _lower_band(dice: Kinds) -> Kinds:
    """The kinds of dice, if any, that can never beat any of the others."""
    dice = sorted(dice, key=_ends)
    highs = accumulate([die.high for die, _ in dice], max)
    for place, (high, (die, _)) in enumerate(zip(highs, dice[1:], strict=False), 1):
        if high <= die.low:
            return dice[:place]
    return []


def _has_gaps(die: Tally) -> bool:
    return cells(die.low, die.high, die.step) > 2 * (die.size - die.ways.count(0))


def _are_close(dice: Kinds, step: Value = 1) -> bool:
    """Whether the values are near enough together to be laid side by side."""
    span = max([die.high for die, _ in dice]) - min([die.low for die, _ in dice])
    return span < step * max(_SHORT, _MOST_GAPS * max([die.size for die, _ in dice]))


def _scored(planner: Planner, die: Tally, score: Score) -> Odds:
    return planner.apply(die, score) if score else die


def _scores_sum(
    planner: Planner, dice: Kinds, start: int, stop: int, score: Callable[[Value], Value]
) -> Odds:
    """Neighbouring faces with one score are as good as one face."""
    planner.spend(costs.values(sum([die.size for die, _ in dice])))
    scores: list[Value] = []
    classes: dict[Value, int] = {}
    for value in sorted({value for die, _ in dice for value in die.values}):
        if scores[-1:] != [points := score(value)]:
            scores.append(points)
        classes[value] = len(scores) - 1
    merged = [(planner.now(planner.apply(die, classes.__getitem__)), n) for die, n in dice]
    size, kept = sum([count for _, count in dice]), stop - start
    if len(scores) <= 2:
        low, high = scores[0], scores[-1]
        return planner.apply(
            planner.add_powers(merged),
            lambda highs: kept * low + (high - low) * min(kept, max(0, highs - size + stop)),
        )
    if scores == sorted(scores, reverse=True):
        start, stop = size - stop, size - start
    elif scores != sorted(scores):
        from boxcars.odds.pools import unlike_dice

        return unlike_dice.ranks_sum(planner, merged, start, stop, lambda one: scores[int(one)])
    scored = [(planner.apply(die, lambda one: scores[int(one)]), n) for die, n in merged]
    return ranks_sum(planner, [(planner.now(die), n) for die, n in scored], start, stop)


def _side_by_side(planner: Planner, dice: Kinds, start: int, stop: int) -> list[_Method]:
    """The methods that take each die as a list of weights, with a place for every value."""
    low, high = min([die.low for die, _ in dice]), max([die.high for die, _ in dice])
    step = common_step(*[gap for die, _ in dice for gap in (die.step, die.low - low)]) or 1
    if not _are_close(dice, step):
        return []
    length, kept, size = cells(low, high, step), stop - start, sum([n for _, n in dice])
    planner.spend(costs.side_by_side(length * len(dice)))
    bits = sum([power_bits(die.total, count) for die, count in dice])
    shape = Shape(kept * (length - 1) + 1, bits, kept * low, kept * high, step)

    def tally(work: Callable[[], list[int]], direction: int) -> Tally:
        total = prod([power(die.total, count) for die, count in dice])
        return evenly(kept * low, step, work()[::direction], total)

    # Each method works down from the top, so it is also offered the dice upside down.
    upright = [([0] * ((die.low - low) // step) + die.spread(step), n) for die, n in dice]
    flipped = [([0] * (length - len(own)) + own[::-1], n) for own, n in upright]
    views = [(1, upright, size - stop, size - start), (-1, flipped, start, stop)]
    methods: list[_Method] = []
    for direction, lists, first, last in sorted(views, key=lambda view: view[3]):
        for cost, work in _from_top(lists, first, last, bits):
            methods.append(_Method(cost, shape, partial(tally, work, direction)))
            if cost < costs.NOT_WORTH_A_CHOICE:
                return methods
    return methods


def _from_top(
    dice: list[tuple[list[int], int]], start: int, stop: int, bits: int
) -> Iterator[tuple[float, Callable[[], list[int]]]]:
    """Costs, and the work that gives the ways to roll each sum from the lowest up."""
    faces, count = max([faces for faces, _ in dice], key=len), sum([n for _, n in dice])
    if len(dice) == 1 and stop == 1:
        _, cost = costs.keeping_by_runs(faces, [range(len(faces))], count, 1, bits)
        yield cost, partial(_best, faces, count)
        return
    if len(dice) == 1 and start == 0:
        runs = by_runs.runs_of(faces)
        above, each = costs.keeping_by_runs(faces, runs, count, stop, bits)
        cost = costs.packed(above) + each
        yield cost, lambda: by_runs.highest(faces, runs, count, stop, gmp.whole(above))
        terms = 2 * len(runs) + 1 if len(runs) <= _FEW_RUNS else as_ratio(faces).terms
        cost = costs.keeping_by_face(faces, terms, stop, bits)
        yield cost, partial(_by_face, faces, count, stop)
    # The dice must be alike once their top faces are gone.
    if all(own == faces[: len(own)] for own, _ in dice):
        dealt, each = costs.dealing(faces, count, start, stop, bits)
        cost = costs.packed(dealt) + each
        yield cost, lambda: dealing.ranks(dice, start, stop, bits, gmp.whole(dealt))


def _best(faces: list[int], count: int) -> list[int]:
    at_most = [power(ways, count) for ways in accumulate(faces)]
    return list(map(sub, at_most, [0, *at_most]))


def _by_face(faces: list[int], count: int, kept: int) -> list[int]:
    from boxcars.odds.pools import by_face

    return by_face.highest(faces, count, kept)


def _any_values(planner: Planner, dice: Kinds, start: int, stop: int) -> Odds:
    from boxcars.odds.pools.both_ends import trimmed
    from boxcars.odds.pools.hands import as_hands
    from boxcars.odds.pools.threshold import Threshold

    size = sum([count for _, count in dice])
    if start == 0 or stop == size:
        kept, highest = stop - start, start > 0
        if 2 * kept <= size:
            return Threshold(planner, kept, highest, False).odds(dice)
        return Threshold(planner, size - kept, not highest, True).odds(dice)
    pool = [(as_hands(planner, die), n) for die, n in dice]
    return trimmed(planner, pool, start, size - stop, None)
