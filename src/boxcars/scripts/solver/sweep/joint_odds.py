"""Finds the joint odds of measures, and from those the odds of new ones given the earlier."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from boxcars.errors import Refusal, TooLarge
from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_bits, check_cases
from boxcars.odds.falls import fall_count, falls, power
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.rows import ChanceSums, NextRows, spans_of
from boxcars.scripts.solver.sweep.crossing import swept
from boxcars.scripts.solver.sweep.measures import (
    Bounds,
    JointOdds,
    Measure,
    of_value,
    only_rises,
    sources_read,
)
from boxcars.scripts.solver.sweep.ranks import ranked
from boxcars.scripts.solver.sweep.sums import Sums
from boxcars.scripts.solver.sweep.views import Batch, whole_batch
from boxcars.scripts.solver.unrolled import LikeDice, size_of, with_fallen
from boxcars.scripts.values import Anything, FallenDice, pool_of

_MOST_ROWS_KEPT = 2_000
# Working out this many nodes, for all the falls of a few dice, takes as long as starting a sweep.
_FEW_NODES = 100


class GivenOdds(NamedTuple):
    """The ways of new measures, which add up to `sums` for each key of the earlier ones.

    Explosions that are cut short may have been given no weight. Then only the share `kept` of the
    rolls, out of the total of `rows`, is there.
    """

    rows: NextRows
    sums: dict[Hashable, int]
    kept: int
    has_faults: bool


class JointOddsFinder:
    """It remembers the latest tables."""

    def __init__(self, kernels: Kernels) -> None:
        self._kernels, self._budget = kernels, kernels.budget
        self._known: dict[Hashable, GivenOdds] = {}
        self._rows_kept = 0

    def given(
        self, taken: Sequence[Measure], bounds: Sequence[Bounds], new: Sequence[Measure]
    ) -> GivenOdds:
        key = tuple(taken), tuple(bounds), tuple(new)
        if key not in self._known:
            while self._rows_kept > _MOST_ROWS_KEPT:
                self._rows_kept -= len(self._known.pop(next(iter(self._known))).rows.ways) + 10
            self._known[key] = self._by_taken(taken, bounds, new)
            self._rows_kept += len(self._known[key].rows.ways) + 10
        self._known[key] = self._known.pop(key)
        return self._known[key]

    def _by_taken(
        self, taken: Sequence[Measure], bounds: Sequence[Bounds], new: Sequence[Measure]
    ) -> GivenOdds:
        columns, ways = self._table([*taken, *new], [*bounds, *[None] * len(new)])
        fresh = {source for one in new for source in sources_read(one)}
        fresh.difference_update(*map(sources_read, taken))
        cut = [one for one in fresh if not one.drawn and sum(one.ways) != one.total]
        kept = prod([power(sum(one.ways), one.count) for one in cut])
        total = prod([power(one.total, one.count) for one in cut])
        has_faults = any(
            issubclass(kind, Refusal)
            for one, column in zip([*taken, *new], columns, strict=True)
            if one.terms
            for kind in set(map(type, column))
        )
        keys: Sequence[Hashable] = [()] * len(ways)
        spans: dict[Hashable, range] = {(): range(len(ways))}
        if taken:
            self._budget.spend(costs.lookups(len(ways), width=len(columns)))
            keys = list(zip(*columns[: len(taken)], strict=True))
            if has_faults:
                return self._listed_given(taken, new, kept, total)
            spans, columns, ways = _by_key(keys, columns[len(taken) :], ways)
        sums = {key: sum(ways[at.start : at.stop]) for key, at in spans.items()}
        return GivenOdds(NextRows(columns, ways, total, spans), sums, kept, has_faults)

    def _listed_given(
        self, taken: Sequence[Measure], new: Sequence[Measure], kept: int, total: int
    ) -> GivenOdds:
        """A sweep stops at a fault, before it knows whether the earlier measures allow that."""
        columns, ways = self._capped(self._listed([*taken, *new]), [*taken, *new])
        keys = list(zip(*columns[: len(taken)], strict=True))
        spans, columns, ways = _by_key(keys, columns[len(taken) :], ways)
        sums = {key: sum(ways[at.start : at.stop]) for key, at in spans.items()}
        return GivenOdds(NextRows(columns, ways, total, spans), sums, kept, True)

    def _table(self, measures: Sequence[Measure], bounds: Sequence[Bounds]) -> JointOdds:
        sources = list({source: None for one in measures for source in sources_read(one)})
        self._budget.spend(costs.choosing_a_method(len(measures)))
        check_bits(sum(source.count * (source.total.bit_length() - 1) for source in sources))
        batches = [whole_batch(one) for one in sources if one.drawn or not one.parent]
        known = {}
        for index, (measure, own) in enumerate(zip(measures, bounds, strict=True)):
            is_known = own and own[0] == own[1] != measure.cap and not measure.terms
            if own and is_known and (narrowed := _narrowed(batches, measure, own[0])) is not None:
                batches, known[index] = narrowed, own[0]
        others = [index for index in range(len(measures)) if index not in known]
        asked = [measures[index] for index in others]
        table = self._joint(asked, [bounds[index] for index in others], sources, batches)
        if table is None:
            return self._capped(self._listed(measures), measures)
        columns = dict(zip(others, table.columns, strict=True))
        columns |= {index: [value] * len(table.ways) for index, value in known.items()}
        return JointOdds([columns[index] for index in range(len(measures))], table.ways)

    def _joint(
        self,
        asked: Sequence[Measure],
        bounds: Sequence[Bounds],
        sources: Sequence[LikeDice],
        batches: Sequence[Batch],
    ) -> JointOdds | None:
        """None if it is best to list the falls."""
        terms = [term for one in asked for _, term in one.terms]
        if not terms and not any(one.drawn and one.parent for one in sources):
            return Sums(asked, sources, batches, self._kernels).table()
        if not any(source.parent for source in sources):
            is_whole = any(type(term) is LikeDice for term in terms) and len(sources) == 1
            if is_whole or fall_total(sources) * sum(map(size_of, terms)) <= _FEW_NODES:
                return None
        try:
            table = ranked(asked[0], batches, self._kernels) if len(asked) == 1 else None
            return self._capped(table or swept(asked, bounds, batches, self._budget), asked)
        except TooLarge:
            raise
        except Refusal:
            return None  # A function of a face is at fault, but that face may never show.

    def _capped(self, table: JointOdds, measures: Sequence[Measure]) -> JointOdds:
        """With no two rows alike."""
        columns = [
            column
            if (cap := one.cap) is None
            else [cap if type(value) is int and value > cap else value for value in column]
            for one, column in zip(measures, table.columns, strict=True)
        ]
        if len(set(zip(*columns, strict=True))) == len(table.ways):
            return JointOdds(columns, table.ways)
        summed = ChanceSums(self._budget)
        summed.add(zip(*columns, strict=True), table.ways, 1, 3 * len(columns))
        return JointOdds(list(zip(*summed.ways, strict=True)), list(summed.ways.values()))

    def _listed(self, measures: Sequence[Measure]) -> JointOdds:
        """Every way that the dice can fall, which fits any measure."""
        sources = list({source: None for one in measures for source in sources_read(one)})
        if any(source.parent for source in sources):
            batches = [whole_batch(one) for one in sources if one.drawn or not one.parent]
            wholes = list(map(of_value, sources))
            hands, ways = swept(wholes, [None] * len(wholes), batches, self._budget)
            cases = list(zip(*hands, strict=True))
        else:
            each = [_every_fall(source, self._budget) for source in sources]
            if list(measures) == [of_value(sources[0])]:
                return JointOdds([list(each[0])], list(each[0].values()))
            check_cases(prod(map(len, each)))
            cases = list(product(*each))
            ways = list(map(prod, product(*[fall.values() for fall in each])))
        nodes = sum([len(one.scores) + sum([size_of(t) for _, t in one.terms]) for one in measures])
        dice = sum(source.count for source in sources)
        self._budget.spend(costs.evaluating(len(cases), width=nodes * (1 + dice // 30)))
        fallen = [dict(zip(sources, case, strict=True)) for case in cases]
        return JointOdds([_values(measure, fallen) for measure in measures], ways)


def _by_key(
    keys: Sequence[Hashable], columns: Sequence[Sequence[Anything]], ways: Sequence[int]
) -> tuple[dict[Hashable, range], Sequence[Sequence[Anything]], Sequence[int]]:
    sizes = Counter(keys)
    spans = spans_of(sizes, sizes.values())
    if len(sizes) in (1, len(keys)):
        return spans, columns, ways
    starts = [spans[key].start for key in keys]
    order = sorted(range(len(keys)), key=starts.__getitem__)
    *columns, ways = ([*map(one.__getitem__, order)] for one in (*columns, ways))
    return spans, columns, ways


def _values(measure: Measure, cases: Sequence[dict[Anything, FallenDice]]) -> list[Anything]:
    scores = [(one, dict(zip(one.faces, each, strict=True))) for one, each in measure.scores]
    is_lone = not scores and len(measure.terms) == 1
    found: list[Anything] = []
    for fallen in cases:
        try:
            terms = [(factor, with_fallen(term, fallen)) for factor, term in measure.terms]
        except TooLarge:
            raise
        except Refusal as fault:
            found.append(fault)
            continue
        scored = [score[face] for source, score in scores for face in fallen[source]]
        found.append(terms[0][1] if is_lone else sum(scored) + sum([a * b for a, b in terms]))
    return found


def _narrowed(batches: Sequence[Batch], measure: Measure, value: int) -> list[Batch] | None:
    """The dice as they must be for a sum to have this value, if each is still free of the rest."""
    scores = dict(measure.scores)
    if any(one.parent for one in scores) or any(one.source.parent for one in batches):
        return None
    own = [batch for batch in batches if batch.source in scores]
    if not only_rises(measure.scores) or (value and len(own) > 1):
        return None
    found = [batch for batch in batches if batch.source not in scores]
    for source, size, ways in own:
        score_of = dict(zip(source.faces, scores[source], strict=True)).__getitem__
        each = [sum(map(score_of, hand)) for hand in source.hands]
        if value and len(set(each) - {0}) > 1:
            return None
        scoring = value // max(each)
        for dice, scored in ((scoring, True), (size - scoring, False)):
            some = [way * (bool(score) is scored) for way, score in zip(ways, each, strict=True)]
            found += [Batch(source, dice, some)] * bool(dice)
    return found


def fall_total(sources: Sequence[LikeDice]) -> int:
    return prod([fall_count(len(one.hands), one.count) for one in sources])


def _every_fall(source: LikeDice, budget: Budget) -> dict[FallenDice, int]:
    bits = source.count * source.total.bit_length()
    each = costs.sharing_out(1 if source.is_single else 3, bits, width=source.count + 14)
    die = dict(zip(source.hands, source.ways, strict=True))
    if source.is_single and not source.drawn:
        check_cases(fall_total([source]))
    # Single dice are added lowest first, and so need no sorting.
    tidy = None if source.is_single else pool_of
    found = falls({(): 1}, die, source.count, tidy, lambda n: budget.spend(n * each), source.drawn)
    return {FallenDice(hand): way for hand, way in found.items()}
