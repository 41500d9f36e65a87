"""Says how the dice must be for a simple measure to have each of its values.

They are then still free of each other, so the other measures can be found as if it were not there.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from math import comb, inf, prod
from operator import ge, not_
from typing import TypeAlias

from boxcars.odds.falls import power
from boxcars.scripts.solver.sweep.measures import Bounds, Measure, end_read, only_rises
from boxcars.scripts.solver.sweep.views import Batch, view_of
from boxcars.scripts.values import Anything

Batches: TypeAlias = tuple[Batch, ...]
# For each value, dice whose ways add up to its own when they are taken so many times.
Narrowings: TypeAlias = dict[int, Counter[Batches]]


def all_ways(batches: Batches) -> int:
    return prod([(comb if one.drawn else power)(sum(ways), size) for one, size, ways in batches])


def _where(
    batch: Batch, size: int, marks: Sequence[Anything], fits: Callable[..., bool]
) -> Batches:
    ways = tuple([way * fits(mark) for way, mark in zip(batch.ways, marks, strict=True)])
    return (Batch(batch.source, size, ways),) * bool(size)


def by_count(measure: Measure, bounds: Bounds, batches: Batches, most: int) -> Narrowings | None:
    """If the measure counts some of the dice, and has no more than `most` values."""
    if most == 1 and not (bounds and bounds[0] == bounds[1]):
        return None
    scores, cap = dict(measure.scores), measure.cap
    if measure.terms or not only_rises(measure.scores) or any(one.parent for one in scores):
        return None
    each = {}
    for batch in batches:
        if batch.source in scores:
            score_of = dict(zip(batch.source.faces, scores[batch.source], strict=True)).__getitem__
            each[batch] = [sum(map(score_of, hand)) for hand in batch.source.hands]
    others = tuple([batch for batch in batches if batch not in each])
    if bounds == (0, 0):
        none = [_where(batch, batch.size, own, not_) for batch, own in each.items()]
        return {0: Counter([sum(none, others)])}
    if len(each) != 1 or len(batches) != len(others) + 1:
        return None
    ((batch, own),) = each.items()
    step, size = max(own), batch.size
    low, high = bounds or (0, size * step if cap is None else min(cap, size * step))
    counts = range(-(-cap // step) if high == cap else 0) or range(low // step, high // step + 1)
    if len(set(own) - {0}) > 1 or len(counts) > most or (high == cap and most == 1):
        return None
    found: Narrowings = {}
    for count in counts:
        dice = _where(batch, count, own, bool) + _where(batch, size - count, own, not_)
        found[count * step] = Counter(
            {others + dice: 1 if batch.source.drawn else comb(size, count)}
        )
    if high == cap:
        rest = Counter([batches])
        for some in found.values():
            rest.subtract(some)
        found[high] = rest
    return found


def by_end(measure: Measure, bounds: Bounds, batches: Batches) -> Narrowings | None:
    """The highest die is t when all dice are at most t, but not all are under t."""
    end = end_read(measure)
    view: Anything = end and view_of(end.arguments[0])
    if not end or not view or any(source.parent for source, _ in view.parts):
        return None
    if not all(type(face) is int for face in view.faces()):
        return None
    sign, parts, ranks = 1 if end.name == "highest" else -1, dict(view.parts), []

    def rank(*hands: Anything) -> float:
        return max([sign * face for hand in hands for face in hand], default=-inf)

    for source, _, _ in batches:
        hand_of = dict(zip(source.faces, parts.get(source, ()), strict=False))
        own = [[hand_of.get(face, ()) for face in hand] for hand in source.hands]
        ranks.append([rank(view.fixed, *hands) for hands in own])
    found: Narrowings = {}
    under: list[Batches] = []
    for top in sorted({one for own in ranks for one in own}):
        pairs = zip(batches, ranks, strict=True)
        dice = sum([_where(one, one.size, own, partial(ge, top)) for one, own in pairs], ())
        value = 0 if top == -inf else sign * int(top)
        value = value if measure.cap is None else min(value, measure.cap)
        if not bounds or bounds[0] <= value <= bounds[1]:
            found.setdefault(value, Counter()).update([dice])
            found[value].subtract(under)
        under = [dice]
    return found
