"""Finds the joint odds of measures, and from those the odds of new ones given the earlier."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import product
from math import gcd, prod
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
    end_read,
    of_value,
    sources_read,
)
from boxcars.scripts.solver.sweep.narrowing import Batches, Narrowings, all_ways, by_count, by_end
from boxcars.scripts.solver.sweep.ranks import is_run, ranked
from boxcars.scripts.solver.sweep.sums import Sums
from boxcars.scripts.solver.sweep.views import whole_batch
from boxcars.scripts.solver.unrolled import LikeDice, size_of, with_fallen
from boxcars.scripts.values import Anything, FallenDice, pool_of

_MOST_ROWS_KEPT = 2_000
# Working out this many nodes, for all the falls of a few dice, takes as long as starting a sweep.
_FEW_NODES = 100
_FEW_COUNTS, _FEW_FACES = 12, 200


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
        spans: dict[Hashable, range] = {(): range(len(ways))}
        if taken and has_faults:
            # A sweep stops at a fault, before it knows whether the earlier measures allow that.
            columns, ways = self._capped(self._listed([*taken, *new]), [*taken, *new])
        if taken:
            self._budget.spend(costs.lookups(len(ways), width=len(columns)))
            keys = list(zip(*columns[: len(taken)], strict=True))
            spans, columns, ways = _by_key(keys, columns[len(taken) :], ways)
        sums = {key: sum(ways[at.start : at.stop]) for key, at in spans.items()}
        return GivenOdds(NextRows(columns, ways, total, spans), sums, kept, has_faults)

    def _table(self, measures: Sequence[Measure], bounds: Sequence[Bounds]) -> JointOdds:
        sources = list({source: None for one in measures for source in sources_read(one)})
        self._budget.spend(costs.choosing_a_method(len(measures)))
        check_bits(sum(source.count * (source.total.bit_length() - 1) for source in sources))
        terms = [term for one in measures for _, term in one.terms]
        if terms and not any(source.parent for source in sources):
            is_whole = any(type(term) is LikeDice for term in terms) and len(sources) == 1
            if is_whole or fall_total(sources) * sum(map(size_of, terms)) <= _FEW_NODES:
                return self._capped(self._listed(measures), measures)
        try:
            return self._joint(measures, bounds, sources, _batches(sources))
        except TooLarge:
            raise
        except Refusal:
            # A function of a face is at fault, but that face may never show.
            return self._capped(self._listed(measures), measures)

    def _joint(
        self,
        asked: Sequence[Measure],
        bounds: Sequence[Bounds],
        sources: Sequence[LikeDice],
        batches: Batches,
    ) -> JointOdds:
        is_dealt = any(one.drawn and one.parent for one in sources)
        for at in range(len(asked)) if len(asked) > 1 and not is_dealt else ():
            others = [*asked[:at], *asked[at + 1 :]]
            if (found := _narrowed(asked[at], bounds[at], others, sources, batches)) is not None:
                return self._by_value(at, found, others, [*bounds[:at], *bounds[at + 1 :]], sources)
        if not is_dealt and not any(one.terms for one in asked):
            return Sums(asked, sources, batches, self._kernels).table()
        table = ranked(asked[0], batches, self._kernels) if len(asked) == 1 else None
        return self._capped(table or swept(asked, bounds, sources, batches, self._budget), asked)

    def _by_value(
        self,
        at: int,
        cases: Narrowings,
        others: Sequence[Measure],
        bounds: Sequence[Bounds],
        sources: Sequence[LikeDice],
    ) -> JointOdds:
        """The table for each value of one measure, whose column goes `at` that place."""
        parts = [(value, *pair) for value, own in cases.items() for pair in own.items()]
        parts = [part for part in parts if part[2] and all_ways(part[1])]
        if len(parts) > 1:
            # With bounds, a table would leave out some ways, and could not be scaled.
            bounds = [None] * len(bounds)
        tables = {
            dice: self._joint(others, bounds, sources, dice) for dice in {one[1] for one in parts}
        }
        if len(parts) == 1:
            columns, ways = tables[parts[0][1]]
            return JointOdds([*columns[:at], [parts[0][0]] * len(ways), *columns[at:]], ways)
        summed = ChanceSums(self._budget)
        for value, dice, times in parts:
            columns, ways = tables[dice]
            common = gcd(whole := all_ways(dice), total := sum(ways))
            keys = zip(*columns[:at], [value] * len(ways), *columns[at:], strict=True)
            factor = times * whole // common
            summed.add(keys, [way * factor for way in ways], total // common, 2 + len(columns))
        found = {key: way for key, way in summed.ways.items() if way}
        return JointOdds(list(zip(*found, strict=True)), list(found.values()))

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
            wholes = list(map(of_value, sources))
            hands, ways = swept(
                wholes, [None] * len(wholes), sources, _batches(sources), self._budget
            )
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


def _batches(sources: Sequence[LikeDice]) -> Batches:
    return tuple([whole_batch(one) for one in sources if one.drawn or not one.parent])


def _narrowed(
    measure: Measure,
    bounds: Bounds,
    others: Sequence[Measure],
    sources: Sequence[LikeDice],
    batches: Batches,
) -> Narrowings | None:
    """The dice for each value of the measure, if the others are then easy, or it has one value."""
    terms = [term for one in others for _, term in one.terms]
    if not measure.terms:
        is_ranked = len(others) == 1 and terms and not end_read(others[0]) and is_run(others[0])
        return by_count(measure, bounds, batches, _FEW_COUNTS if is_ranked else 1)
    is_easy = not terms or any(one.parent for one in sources)
    is_short = sum([len(one.faces) for one in sources]) <= _FEW_FACES
    return by_end(measure, bounds, batches) if is_easy and is_short else None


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
