"""The steps that a function is made of. Each turns tables of rows into more tables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from operator import add, sub
from typing import NamedTuple

from boxcars.odds import costs
from boxcars.odds.budget import Budget
from boxcars.scripts.solver.formulas import ColumnStep
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.rows import (
    ORIGIN,
    RESULT,
    Chances,
    ChanceSums,
    NextRows,
    Rows,
    common_total,
    expanded,
    merged,
    rescaled,
    spans_of,
    weight_of,
)
from boxcars.scripts.solver.sweep.observer import Observer, live_sources, still_needed, taken_in
from boxcars.scripts.values import Anything

# Past this many values on both sides, a sum is quicker as a product of polynomials.
_LONG = 25


class Shared(NamedTuple):
    """What all the steps of a program use. The slots `unrolled` may hold unrolled pools."""

    budget: Budget
    kernels: Kernels
    observer: Observer
    unrolled: set[int]


class RowStep(ABC):
    """`keep` holds the slots that later steps read."""

    keep: frozenset[int]

    def __init__(self, shared: Shared) -> None:
        self._shared = shared

    @abstractmethod
    def needs(self, keep: frozenset[int]) -> frozenset[int]:
        """Note what is read after this step, and give what must be there before it."""

    @abstractmethod
    def run(self, tables: Iterable[Rows]) -> Iterable[Rows]: ...

    def pay_for(self, slots: int) -> None:
        self._shared.budget.spend(costs.products(slots))

    def _column(self, formula: ColumnStep, rows: Rows) -> list[Anything]:
        size, budget = len(rows.ways), self._shared.budget
        budget.spend(costs.columns(size + 14, width=formula.operations))
        found = formula.run(rows.columns, size)
        if size > _LONG and not formula.is_numeric:
            budget.spend(costs.hashing(size, width=weight_of([found])))
        return found

    def _trimmed(self, rows: Rows, keep: frozenset[int]) -> Rows:
        """The rows without the columns that nothing will read."""
        columns = {key: column for key, column in rows.columns.items() if key in keep}
        if len(columns) == len(rows.columns):
            return rows
        if (unrolled := self._shared.unrolled.intersection(columns)) and (taken := taken_in(rows)):
            self._shared.budget.spend(costs.measuring(len(taken)))
            needed = still_needed(rows, live_sources(rows, unrolled))
            columns |= {key: column for key, column in rows.columns.items() if key in needed}
        is_smaller = len(columns) < len(rows.columns)
        return Rows(columns, rows.ways, rows.total, rows.may_repeat or is_smaller)

    def _merged(self, tables: Iterable[Rows], keep: frozenset[int]) -> list[Rows]:
        trimmed = (self._trimmed(rows, keep) for rows in tables if rows.ways)
        return merged(trimmed, self._shared.budget)


def prepare(steps: Sequence[RowStep], keep: frozenset[int]) -> frozenset[int]:
    for step in reversed(steps):
        keep = step.needs(keep)
        step.pay_for(len(keep))
    return keep


def run_all(steps: Sequence[RowStep], tables: Iterable[Rows]) -> Iterable[Rows]:
    for step in steps:
        tables = step.run(tables)
    return tables


class Assign(RowStep):
    """Adds columns, each of which may read those before it."""

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.formulas: dict[int, ColumnStep] = {}

    def needs(self, keep: frozenset[int]) -> frozenset[int]:
        needed = set(keep)
        for slot, formula in reversed(self.formulas.items()):
            needed.discard(slot)
            needed |= formula.reads
        return frozenset(needed)

    def run(self, tables: Iterable[Rows]) -> Iterator[Rows]:
        for rows in tables:
            rows = Rows(dict(rows.columns), rows.ways, rows.total, rows.may_repeat)
            for slot, formula in self.formulas.items():
                rows.columns[slot] = self._column(formula, rows)
            yield rows


class ChanceSource(NamedTuple):
    """Where a `Split` finds the chances for its keys.

    `mixed` gives the chances over all the keys, where that is quicker to find than those of each.
    """

    each: Callable[[Sequence[Anything]], Sequence[Chances]]
    mixed: Callable[[Chances], Chances] | None = None


class Split(RowStep):
    """Splits each row on a roll or a call. The column `slot` holds its key, and then its value.

    It `is_certain` if every roll of the script comes here just once.
    """

    def __init__(self, shared: Shared, slot: int, odds: ChanceSource, is_certain: bool) -> None:
        super().__init__(shared)
        self._slot, self._odds, self._is_certain = slot, odds, is_certain
        self.merger: Callable[[Anything], Anything] | None = None
        self._coarser: dict[Anything, tuple[Chances, Chances]] = {}

    def needs(self, keep: frozenset[int]) -> frozenset[int]:
        self.keep = keep | {self._slot}
        return self.keep

    def run(self, tables: Iterable[Rows]) -> Iterator[Rows]:
        # Merging now, and not as the rows are asked for, keeps a long run of steps off the stack.
        return self._split(self._merged(tables, self.keep))

    def _split(self, tables: Sequence[Rows]) -> Iterator[Rows]:
        budget, slot = self._shared.budget, self._slot
        for rows in tables:
            size, keys = len(rows.ways), rows.columns[slot]
            budget.spend(costs.splitting_rows(size))
            distinct = list(dict.fromkeys(keys))
            others = {key: column for key, column in rows.columns.items() if key != slot}
            is_mixture = len(distinct) > 1 and all(len(set(one)) == 1 for one in others.values())
            is_certain = self._is_certain and len(tables) == 1
            may_mix = is_mixture and type(self) is Split and not taken_in(rows)
            if may_mix and self._odds.mixed:
                chances = self._odds.mixed(Chances(keys, rows.ways, rows.total))
                self._shared.kernels.note_cut(chances.cut, is_certain)
                columns = {key: one[:1] * len(chances.ways) for key, one in others.items()}
                yield Rows(columns | {slot: [*chances.values]}, [*chances.ways], chances.total)
                continue
            found = self._odds.each(distinct)
            for chances in found:
                self._shared.kernels.note_cut(chances.cut, is_certain and len(found) == 1)
            if self.merger:
                found = list(map(self._coarse, distinct, found))
            rest = Rows(others, rows.ways, rows.total, rows.may_repeat or len(distinct) > 1)
            yield from self._joined(rest, keys, dict(zip(distinct, found, strict=True)))

    def _joined(
        self, rows: Rows, keys: list[Anything], found: dict[Anything, Chances]
    ) -> Iterator[Rows]:
        budget = self._shared.budget
        next_rows = _next_rows(list(found), list(found.values()), budget)
        if (split := expanded(rows, keys, next_rows, [self._slot], budget)).ways:
            yield split

    def _coarse(self, key: Anything, chances: Chances) -> Chances:
        assert self.merger
        if key not in self._coarser or self._coarser[key][0] is not chances:
            summed = ChanceSums(self._shared.budget)
            summed.add(map(self.merger, chances.values), chances.ways, chances.total, width=5)
            self._coarser[key] = chances, summed.chances()
        return self._coarser[key][1]


def _next_rows(keys: Sequence[Anything], found: Sequence[Chances], budget: Budget) -> NextRows:
    if len(found) == 1:
        values, ways, total, _ = found[0]
        return NextRows([values], ways, total, {keys[0]: range(len(ways))})
    total = common_total([one.total for one in found], budget)
    sizes = [len(one.ways) for one in found]
    scaled = (
        rescaled(one.ways, total // one.total, one.total.bit_length(), budget) for one in found
    )
    values = list(chain.from_iterable([one.values for one in found]))
    return NextRows([values], list(chain.from_iterable(scaled)), total, spans_of(keys, sizes))


class SplitAndAdd(Split):
    """A split whose column ends as the column `onto`, plus its own value times `sign`."""

    def __init__(self, split: Split, onto: int, sign: int) -> None:
        super().__init__(split._shared, split._slot, split._odds, split._is_certain)
        self._onto, self._sign = onto, sign

    def needs(self, keep: frozenset[int]) -> frozenset[int]:
        return super().needs(keep | {self._onto})

    def _joined(
        self, rows: Rows, keys: list[Anything], found: dict[Anything, Chances]
    ) -> Iterator[Rows]:
        size = len(rows.ways)
        if min(size, *[len(chances.ways) for chances in found.values()]) > _LONG:
            others = [column for slot, column in rows.columns.items() if slot != self._onto]
            groups = list(zip(keys, *others, strict=True))
            if len(set(groups)) * _LONG < size:
                rows.columns[self._slot] = keys
                yield from (self._convolved(some, found) for some in rows.split(groups))
                return
        yield from map(self._summed, super()._joined(rows, keys, found))

    def _convolved(self, rows: Rows, found: dict[Anything, Chances]) -> Rows:
        added = found[rows.columns[self._slot][0]]
        added = added._replace(values=[self._sign * value for value in added.values])
        both = self._shared.kernels.added(
            Chances(rows.columns[self._onto], rows.ways, rows.total), added
        )
        columns = {slot: column[:1] * len(both.ways) for slot, column in rows.columns.items()}
        return Rows(columns | {self._slot: list(both.values)}, list(both.ways), both.total, True)

    def _summed(self, rows: Rows) -> Rows:
        self._shared.budget.spend(costs.steps(len(rows.ways)))
        step = add if self._sign > 0 else sub
        rows.columns[self._slot] = list(
            map(step, rows.columns[self._onto], rows.columns[self._slot])
        )
        return rows


class Observe(RowStep):
    """Adds columns whose values wait on unrolled pools. None of them reads another."""

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self.formulas: dict[int, ColumnStep] = {}
        self.sites: set[int] = set()

    def needs(self, keep: frozenset[int]) -> frozenset[int]:
        self.keep = keep | set(self.formulas)
        return (keep - set(self.formulas)).union(*[one.reads for one in self.formulas.values()])

    def run(self, tables: Iterable[Rows]) -> Iterator[Rows]:
        return self._observed(self._merged(map(self._asking, tables), self.keep))

    def _observed(self, tables: Sequence[Rows]) -> Iterator[Rows]:
        shared = self._shared
        for rows in tables:
            unrolled = shared.unrolled.intersection(rows.columns).difference(self.formulas)
            for observed in shared.observer.observed(rows, list(self.formulas), unrolled):
                if observed.ways:
                    yield observed

    def _asking(self, rows: Rows) -> Rows:
        asked = {slot: self._column(formula, rows) for slot, formula in self.formulas.items()}
        return Rows(rows.columns | asked, rows.ways, rows.total, rows.may_repeat)


class Branch(RowStep):
    """Sends each row down the first branch whose condition holds, or else down the last."""

    def __init__(
        self,
        shared: Shared,
        conditions: Sequence[ColumnStep],
        branches: Sequence[Sequence[RowStep]],
    ) -> None:
        super().__init__(shared)
        self._conditions, self._branches = conditions, branches
        self._keeps: list[frozenset[int]] = []

    def needs(self, keep: frozenset[int]) -> frozenset[int]:
        self.keep = keep
        self._keeps = [prepare(branch, keep) for branch in self._branches]
        return frozenset[int]().union(*self._keeps, *[one.reads for one in self._conditions])

    def run(self, tables: Iterable[Rows]) -> Iterator[Rows]:
        budget = self._shared.budget
        taking: list[list[Rows]] = [[] for _ in self._branches]
        for rows in tables:
            for index, condition in enumerate(self._conditions):
                mask = self._column(condition, rows)
                missed = mask.count(0)
                if not missed:
                    break
                if missed < len(mask):
                    budget.spend(costs.filtering(len(mask), width=len(rows.columns)))
                    taking[index].append(self._trimmed(rows, self._keeps[index]).where(mask))
                    rows = rows.where([not met for met in mask])
            else:
                index = len(self._conditions)
            taking[index].append(rows)
        for branch in self._branches:
            if some := taking.pop(0):
                yield from run_all(branch, some)


class Leave(RowStep):
    """Ends a function with its result."""

    def __init__(self, shared: Shared, result: ColumnStep) -> None:
        super().__init__(shared)
        self._result = result

    def needs(self, keep: frozenset[int]) -> frozenset[int]:
        return self._result.reads | {ORIGIN}

    def run(self, tables: Iterable[Rows]) -> Iterator[Rows]:
        for rows in tables:
            columns = {RESULT: self._column(self._result, rows)}
            if ORIGIN in rows.columns:
                columns[ORIGIN] = rows.columns[ORIGIN]
            yield Rows(columns, rows.ways, rows.total)
