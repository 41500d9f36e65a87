"""Hands the total of some ranks of a pool to dice text, which has its own methods for that."""

from collections import Counter
from collections.abc import Sequence

from boxcars.notation.odds.keeps import window
from boxcars.notation.tree import Keep
from boxcars.odds.sums.tally import collect
from boxcars.scripts.pools import total
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.sweep.measures import JointOdds, Measure
from boxcars.scripts.solver.sweep.views import Batch, DieView, blank_marks, outcomes, view_of
from boxcars.scripts.solver.unrolled import ENDS, named
from boxcars.scripts.values import Anything

_Dice = list[tuple[dict[int, int], int]]


def ranked(measure: Measure, batches: Sequence[Batch], kernels: Kernels) -> JointOdds | None:
    """If the measure adds up a run of ranks, among dice that each show one number."""
    chains = [(factor, *_keeps(term)) for factor, term in measure.terms]
    if len({view for _, view, _ in chains}) != 1 or not (view := chains[0][1]):
        return None
    if measure.scores and dict(measure.scores) != _totals(view):
        return None
    is_top = not measure.scores and all(keeps[0].highest > keeps[0].drop for *_, keeps in chains)
    if not (dice := _dice(view, batches, is_top and all(len(one[2]) == 1 for one in chains))):
        return None
    size = sum([count for _, count in dice])
    edges = Counter({0: 1, size: -1} if measure.scores else {})
    for factor, _, keeps in chains:
        start, stop = window(size, keeps)
        edges[start] += factor
        edges[stop] -= factor
    rises = sorted([(rank, rise) for rank, rise in edges.items() if rise])
    if [rise for _, rise in rises] != [1, -1]:
        return None
    (start, _), (stop, _) = rises
    keeps = [Keep(size - start, True)] * bool(start) + [Keep(stop - start, False)] * (stop < size)
    if stop == size:
        dice = _within_reach(dice, size - start)
    found = kernels.kept([(collect(die.items(), sum(die.values())), n) for die, n in dice], keeps)
    # The scores leave out the pool's fixed dice.
    fixed = total(view.fixed) if measure.scores else 0
    return JointOdds([[value - fixed for value in found.values]], found.ways)


def is_run(measure: Measure) -> bool:
    """Whether it is likely to be one that is `ranked`."""
    chains = [_keeps(term) for _, term in measure.terms]
    is_one_end = len(chains) == 1 and not measure.scores
    return (is_one_end or bool(measure.scores)) and all(view for view, _ in chains)


def _keeps(term: Anything) -> tuple[DieView | None, list[Keep]]:
    pool, keeps = term.arguments[0] if named(term, "total") else None, list[Keep]()
    while named(pool, *ENDS):
        name, (pool, amount) = pool.name, pool.arguments  # type: ignore[union-attr]
        keeps.insert(0, Keep(amount, name.endswith("highest"), name.startswith("drop")))
    view = view_of(pool) if keeps else None
    return view if view and all(type(face) is int for face in view.faces()) else None, keeps


def _totals(view: Anything) -> dict[Anything, tuple[int, ...]]:
    totals = {source: tuple(map(sum, hands)) for source, hands in view.parts}
    return {source: each for source, each in totals.items() if any(each)}


def _dice(view: Anything, batches: Sequence[Batch], is_top: bool) -> _Dice | None:
    """Among the highest dice, a die that is not in the pool is as good as a 0."""
    marks = blank_marks([*[one.source for one in batches], *dict(view.parts)], ((), ()))
    marks |= {source: [((), hand) for hand in hands] for source, hands in view.parts}
    may_miss = is_top and min(view.faces(), default=0) >= 0
    dice = [({face: 1}, count) for face, count in Counter(view.fixed).items()]
    for batch in batches:
        if batch.source.drawn or not batch.source.is_single:
            return None
        die: dict[int, int] = Counter()
        for (_, hand), way in outcomes(batch, marks, ((), ())).items():
            if len(hand) > 1 or not (hand or may_miss):
                return None
            die[sum(hand)] += way
        dice.append((die, batch.size))
    return dice if all(die for die, _ in dice) else None


def _within_reach(dice: _Dice, kept: int) -> _Dice:
    """Without any dice that can never be needed among the highest."""
    for die in list(dice):
        others = [one for one in dice if one is not die]
        if sum([count for other, count in others if min(other) >= max(die[0])]) >= kept:
            dice = others
    return dice
