"""Gives values to what waits on unrolled pools, by splitting each row on the measures it needs."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from math import gcd
from operator import add, mul

from boxcars.errors import Refusal
from boxcars.odds import costs
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.rows import Rows, expanded, merged, tuples
from boxcars.scripts.solver.sweep import guesses
from boxcars.scripts.solver.sweep.joint_odds import GivenOdds, JointOddsFinder, fall_total
from boxcars.scripts.solver.sweep.layout import united
from boxcars.scripts.solver.sweep.measures import (
    Bounds,
    Measure,
    Parts,
    end_read,
    linked,
    of_value,
    parts_of,
    sources_read,
)
from boxcars.scripts.solver.unrolled import (
    UNROLLED,
    LikeDice,
    family_of,
    is_asked,
    is_pool,
    named,
    size_of,
    sources_of,
    with_fallen,
)
from boxcars.scripts.values import Anything, FallenDice

# With so many different measures of the same few dice, listing their falls can be quicker.
_MANY_MEASURES = 6
_FALLS_FOR_EACH_MEASURE = 50
_FEW_GUESSES = 2
# Columns from this key down are the observer's own, and last only while it works.
_OWN = -2


def taken_in(rows: Rows) -> list[Measure]:
    return [key for key in rows.columns if type(key) is not int]


def live_sources(rows: Rows, unrolled: Iterable[int]) -> set[LikeDice]:
    values = set[Anything]().union(*[rows.columns[slot] for slot in unrolled])
    return {source for value in values if type(value) in UNROLLED for source in sources_of(value)}


def still_needed(rows: Rows, live: set[LikeDice]) -> set[Measure]:
    """The measures that bear on any of these dice."""
    groups = linked(taken_in(rows)) if live else []
    return {one for sources, measures in groups if not live.isdisjoint(sources) for one in measures}


class Observer:
    """Takes measures of unrolled pools."""

    def __init__(self, kernels: Kernels) -> None:
        self._budget = kernels.budget
        self._tables = JointOddsFinder(kernels)
        self._known_parts: dict[Anything, Parts] = {}

    def observed(
        self, rows: Rows, slots: Sequence[int], unrolled: Collection[int]
    ) -> Iterator[Rows]:
        """The rows with a value in each of `slots`. Pools may wait in the columns `unrolled`."""
        every, rows = {*slots, *unrolled}, _untangled(rows, slots)
        values = {slot: set(rows.columns[slot]) for slot in slots}
        slots = [slot for slot in slots if any(map(is_asked, values[slot]))]
        for slot in slots:
            if len(values[slot]) > _FEW_GUESSES and (value := self._unguessed(rows, slot)):
                same = rows.columns | {slot: [value] * len(rows.ways)}
                rows, values[slot] = Rows(same, rows.ways, rows.total, rows.may_repeat), {value}
        if all(len(values[slot]) == 1 for slot in slots):
            if len(slots) == 1 and (hand := _dealt(rows.columns[slots[0]][0])):
                yield self._fallen(rows, set(family_of(hand)), every)
            else:
                yield self._alike(rows, slots) if slots else rows
            return
        self._budget.spend(costs.lookups(len(rows.ways), width=len(rows.columns)))
        waiting = [{one: one for one in values[slot] if is_asked(one)}.get for slot in slots]
        columns = [map(get, rows.columns[slot]) for get, slot in zip(waiting, slots, strict=True)]
        keys = list(zip(*columns, strict=True))
        dice = {key: self._sources(key) for key in set(keys)}
        if len(dice) < _MANY_MEASURES:
            yield from (self._alike(some, slots) for some in rows.split(keys))
        elif len(stages := self._stages(rows, slots, set[Anything]().union(*values.values()))) > 1:
            yield from self._by_stages(rows, slots, live_sources(rows, unrolled), stages)
        else:
            rows = Rows(rows.columns | {_OWN: keys}, rows.ways, rows.total, rows.may_repeat)
            for some in rows.split([dice[key] for key in keys]):
                keys = some.columns.pop(_OWN)
                if self._is_few(some, len(set(keys)), set(dice[keys[0]])):
                    yield self._fallen(some, set(dice[keys[0]]), every)
                else:
                    yield from (self._alike(alike, slots) for alike in some.split(keys))

    def _unguessed(self, rows: Rows, slot: int) -> Anything:
        ends = {one: end for one in taken_in(rows) if one.cap is None and (end := end_read(one))}
        if not ends:
            return None
        cases = set(zip(*[rows.columns[key] for key in (slot, *ends)], strict=True))
        values, *numbers = zip(*cases, strict=True)
        self._budget.spend(costs.visiting(len(cases) * size_of(values[0])))
        with suppress(Refusal):
            return guesses.unguessed(values, dict(zip(ends.values(), numbers, strict=True)))

    def _is_few(self, rows: Rows, kinds: int, sources: set[LikeDice]) -> bool:
        """Whether the falls are few, for so many kinds of measures. Earlier ones share them out."""
        groups = [group for group in linked(taken_in(rows)) if not sources.isdisjoint(group[0])]
        if kinds < _MANY_MEASURES or not sources:
            return False
        columns = [rows.columns[one] for _, measures in groups for one in measures]
        each = len(rows.ways) / len(set(tuples(columns, len(rows.ways))))
        falls = fall_total([*sources.union(*[own for own, _ in groups])])
        return falls * each <= kinds * _FALLS_FOR_EACH_MEASURE

    def _stages(self, rows: Rows, slots: Sequence[int], values: set[Anything]) -> list[set[int]]:
        """The sites of the dice, in groups that can be added in one after another."""
        groups = [sources_read(one) for one in taken_in(rows)]
        asked = list[list[LikeDice]]()
        for parts in map(self._parts, values):
            if type(parts.fixed) is not int or any(not _is_number(one) for _, one in parts.terms):
                return []
            asked += [sources_of(one) for one, _ in parts.scores]
            asked += [sources_of(term) for _, term in parts.terms]
        sites = {source.site for some in asked for source in some}
        stages = united([{source.site for source in some} for some in (*groups, *asked)])
        return [stage for stage in stages if not stage.isdisjoint(sites)]

    def _by_stages(
        self, rows: Rows, slots: Sequence[int], live: set[LikeDice], stages: list[set[int]]
    ) -> list[Rows]:
        """Add in the dice of one stage at a time, and merge the rows in between."""
        asked = list(zip(*[rows.columns[slot] for slot in slots], strict=True))
        parts = {key: list(map(self._parts, key)) for key in set(asked)}
        self._budget.spend(costs.visiting(2 * len(parts) * len(slots) * len(stages)))
        shares = [
            {key: tuple([one.of_sites(sites) for one in own]) for key, own in parts.items()}
            for sites in stages
        ]
        # The stages that differ most from row to row go first, as each lets more rows merge.
        order = sorted(range(len(stages)), key=lambda at: -len(set(shares[at].values())))
        columns = rows.columns | {
            slot: [parts[key][at].fixed for key in asked] for at, slot in enumerate(slots)
        }
        plans = [list(dict.fromkeys(share.values())) for share in shares]
        for index, (share, listed) in enumerate(zip(shares, plans, strict=True)):
            places = {plan: place for place, plan in enumerate(listed)}
            place_of = {key: places[plan] for key, plan in share.items()}
            columns[_OWN - index] = list(map(place_of.__getitem__, asked))
        tables = [Rows(columns, rows.ways, rows.total)]
        earlier = {source for one in taken_in(rows) for source in sources_read(one)}
        while order:
            index, later = order.pop(0), set[int]().union(*[stages[at] for at in order])
            needed = live | {source for source in earlier if source.site in later}
            groups = (some for table in tables for some in table.split(table.columns[_OWN - index]))
            tables = merged(
                (
                    self._added(
                        some, slots, needed, plans[index][some.columns.pop(_OWN - index)[0]]
                    )
                    for some in groups
                ),
                self._budget,
            )
        return tables

    def _added(
        self, rows: Rows, slots: Sequence[int], live: set[LikeDice], plan: Sequence[Parts]
    ) -> Rows:
        rows, values = self._taken(rows, dict(zip(slots, plan, strict=True)))
        needed = still_needed(rows, live)
        columns = {
            key: one for key, one in rows.columns.items() if type(key) is int or key in needed
        }
        self._budget.spend(costs.columns(len(rows.ways), width=len(slots)))
        for slot, parts in zip(slots, plan, strict=True):
            if parts != Parts():
                columns[slot] = list(map(add, columns[slot], values[slot]))
        return Rows(columns, rows.ways, rows.total, may_repeat=True)

    def _parts(self, value: Anything) -> Parts:
        if not is_asked(value):
            return Parts(value)
        if value not in self._known_parts:
            faces = sum([len(source.faces) for source in sources_of(value)])
            self._budget.spend(costs.taking_apart(size_of(value), width=faces))
            self._known_parts[value] = parts_of(value)
        return self._known_parts[value]

    def _sources(self, values: Sequence[Anything]) -> frozenset[LikeDice]:
        self._budget.spend(costs.values(sum(map(size_of, values))))
        return frozenset(source for value in values for source in sources_of(value))

    def _fallen(self, rows: Rows, sources: set[LikeDice], slots: Collection[int]) -> Rows:
        """Let the dice fall, with all that they bear on, in every column that waits on them."""
        groups = [set(family_of(one)) for one in live_sources(rows, slots)]
        groups += [own for own, _ in linked(taken_in(rows))]
        sources = next(one for one in united([*groups, sources]) if sources <= one)
        listed = sorted(sources, key=lambda source: source.site)
        rows = self._with(rows, [of_value(source) for source in listed])
        falls = list(tuples([rows.columns[of_value(one)] for one in listed], len(rows.ways)))
        spent = {one for own, some in linked(taken_in(rows)) if own & sources for one in some}
        columns = {key: column for key, column in rows.columns.items() if key not in spent}
        for slot in slots:
            cases = list(zip(columns[slot], falls, strict=True))
            nodes = max(map(size_of, set(columns[slot])), default=0)
            self._budget.spend(
                costs.copying(len(cases)) + costs.evaluating(len(set(cases)), width=nodes)
            )
            value_of = {
                case: with_fallen(case[0], dict(zip(listed, case[1], strict=True)))
                for case in set(cases)
            }
            columns[slot] = list(map(value_of.__getitem__, cases))
        return Rows(columns, rows.ways, rows.total, may_repeat=True)

    def _alike(self, rows: Rows, slots: Sequence[int]) -> Rows:
        """For rows that all wait on the same things."""
        asked = {slot: rows.columns[slot][0] for slot in slots}
        parts = {slot: self._parts(one) for slot, one in asked.items() if is_asked(one)}
        rows, values = self._taken(rows, parts)
        return Rows(rows.columns | values, rows.ways, rows.total, rows.may_repeat)

    def _taken(
        self, rows: Rows, asked: Mapping[int, Parts]
    ) -> tuple[Rows, dict[int, list[Anything]]]:
        """The rows with every measure that is needed, and then a column for each value."""
        taken = taken_in(rows)
        self._budget.spend(costs.measuring(len(asked) + len(taken)))
        wanted = {slot: parts.measures(taken) for slot, parts in asked.items()}
        new: list[Measure] = []
        # Those with no cap go first, as they can answer for the others.
        for measure in sorted([m for own in wanted.values() for _, m in own], key=_capped_last):
            new += [] if any(one.answers(measure) for one in (*taken, *new)) else [measure]
        rows = self._with(rows, new)
        columns, size, values = rows.columns, len(rows.ways), {}
        for slot, own in wanted.items():
            terms = []
            for factor, measure in own:
                column = columns[next(one for one in (*taken, *new) if one.answers(measure))]
                terms.append(column if factor == 1 else list(map(mul, column, repeat(factor))))
            fixed = asked[slot].fixed
            column, *others = terms + ([[fixed] * size] if fixed or not terms else [])
            self._budget.spend(costs.columns(size, width=len(others)))
            for other in others:
                column = list(map(add, column, other))
            values[slot] = column
        return rows, values

    def _with(self, rows: Rows, new: Sequence[Measure]) -> Rows:
        """The rows, split on new measures."""
        for _, measures in linked([*taken_in(rows), *new]) if new else ():
            taken = [one for one in measures if one in rows.columns]
            wanted = [one for one in measures if one not in rows.columns]
            if not wanted or not rows.ways:
                rows.columns = rows.columns | {one: [] for one in wanted}
                continue
            columns = [rows.columns[one] for one in taken]
            odds = self._tables.given(taken, list(map(_bounds, columns)), wanted)
            keys = list(tuples(columns, len(rows.ways)))
            rows = expanded(self._scaled(rows, keys, odds), keys, odds.rows, wanted, self._budget)
            for value in [v for one in wanted for v in rows.columns[one]] * odds.has_faults:
                if isinstance(value, Refusal):
                    raise value
        return rows

    def _scaled(self, rows: Rows, keys: Sequence[Hashable], odds: GivenOdds) -> Rows:
        """The ways of a row's earlier measures are a factor of its weight. New ways replace it."""
        if () in odds.sums:
            ways = rows.ways if odds.kept == 1 else [way * odds.kept for way in rows.ways]
            return Rows(rows.columns, ways, rows.total * (odds.sums[()] or 1), rows.may_repeat)
        scale, sums, bits = (
            odds.kept,
            list(map(odds.sums.__getitem__, keys)),
            rows.total.bit_length(),
        )
        self._budget.spend(costs.divisions(2 * len(keys), bits / 2, sums[0].bit_length()))
        for way, whole in zip(rows.ways, sums, strict=True):
            if rest := way * scale % whole:
                scale *= whole // gcd(whole, rest)
        ways = [way * scale // whole for way, whole in zip(rows.ways, sums, strict=True)]
        return Rows(rows.columns, ways, rows.total * scale // odds.kept, rows.may_repeat)


def _untangled(rows: Rows, slots: Sequence[int]) -> Rows:
    """Dice that have been read together bring no others. Their count is read instead."""
    hard = [one for one in taken_in(rows) if one.terms and not end_read(one)]
    if not (sources := {source for one in hard for source in sources_read(one)}):
        return rows
    columns = dict(rows.columns)
    for slot in slots:
        unread = {one: one.arguments[0] for one in set(columns[slot]) if named(one, "unread")}
        counts = {k: v for k, v in unread.items() if not is_pool(v) and sources & {*sources_of(v)}}
        columns[slot] = list(map(counts.get, columns[slot], columns[slot]))
    return Rows(columns, rows.ways, rows.total, rows.may_repeat)


def _capped_last(measure: Measure) -> tuple[bool, int]:
    return measure.cap is not None, -(measure.cap or 0)


def _is_number(term: Anything) -> bool:
    return named(term, "count", "total", "straight", "beats")


def _dealt(value: Anything) -> LikeDice | None:
    """The hand, if the value is the rest of its deck: to know the one is to know the other."""
    if not named(value, "without"):
        return None
    deck, hand = value.arguments
    is_dealt = type(deck) is FallenDice and type(hand) is LikeDice and hand.drawn
    return hand if is_dealt and set(hand.faces) <= set(deck) else None


def _bounds(column: Sequence[Anything]) -> Bounds:
    values = set(column)
    return (min(values), max(values)) if {int}.issuperset(map(type, values)) else None
