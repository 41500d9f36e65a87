"""Cases as the rows of a table: a column for each name, and a whole-number weight for each row."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain, compress, repeat
from math import gcd, lcm
from operator import mul
from typing import Any, NamedTuple, TypeAlias

from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_bits, check_cases
from boxcars.scripts.values import Anything, length_of

# A key is a name's slot, or else a measure that has been taken of a pool which is still unrolled.
Columns: TypeAlias = dict[Any, list[Anything]]

# Which call each row belongs to, when a function runs for many arguments at once.
ORIGIN = 0
RESULT = -1


class Chances(NamedTuple):
    """`values[i]` has the chance `ways[i] / total`. `cut` is how often a value was cut short."""

    values: Sequence[Anything]
    ways: Sequence[int]
    total: int
    cut: Fraction | int = 0


NO_CHANCES = Chances((), (), 1)


class Rows:
    """Each row has the chance `ways[i] / total`. No list is changed once it is in a table."""

    __slots__ = ("columns", "may_repeat", "total", "ways")

    def __init__(
        self, columns: Columns, ways: list[int], total: int, may_repeat: bool = False
    ) -> None:
        self.columns = columns
        self.ways = ways
        self.total = total
        self.may_repeat = may_repeat

    def where(self, mask: Sequence[object]) -> "Rows":
        columns = {key: list(compress(column, mask)) for key, column in self.columns.items()}
        return Rows(columns, list(compress(self.ways, mask)), self.total, self.may_repeat)

    def split(self, keys: Sequence[Hashable]) -> Iterator["Rows"]:
        """The rows that agree on a key, for each key in turn."""
        places: dict[Hashable, list[int]] = {}
        for place, key in enumerate(keys):
            places.setdefault(key, []).append(place)
        for some in places.values():
            columns = {key: [*map(one.__getitem__, some)] for key, one in self.columns.items()}
            yield Rows(columns, [*map(self.ways.__getitem__, some)], self.total, self.may_repeat)


class ChanceSums:
    """Adds up the chances of equal keys, over one total."""

    __slots__ = ("_budget", "total", "ways")

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.ways: dict[Anything, int] = {}
        self.total = 1

    def add(
        self, keys: Iterable[Anything], ways: Sequence[int], total: int, width: int = 1
    ) -> None:
        """`width` is the number of values in a key."""
        bits, found = total.bit_length(), self.ways
        self._budget.spend(costs.merging(len(ways), bits, width=width))
        if not found:
            self.total = total
        elif total != self.total:
            common = common_total((total, self.total), self._budget)
            if common != self.total:
                scaled = rescaled(list(found.values()), common // self.total, bits, self._budget)
                found = self.ways = dict(zip(found, scaled, strict=True))
            ways, self.total = rescaled(ways, common // total, bits, self._budget), common
        get = found.get
        for key, way in zip(keys, ways, strict=True):
            found[key] = get(key, 0) + way

    def chances(self) -> Chances:
        return Chances(list(self.ways), list(self.ways.values()), self.total)


def common_total(totals: Iterable[int], budget: Budget) -> int:
    found, *others = set(totals) or [1]
    for total in others:
        budget.spend(costs.gcds(1, found.bit_length(), total.bit_length()))
        found = lcm(found, total)
        check_bits(found.bit_length())
    return found


def rescaled(ways: Sequence[int], factor: int, bits: int, budget: Budget) -> Sequence[int]:
    if factor == 1:
        return ways
    budget.spend(costs.rescaling(len(ways), bits, factor.bit_length()))
    return [way * factor for way in ways]


def reduced(chances: Chances, budget: Budget) -> Chances:
    """The same chances, with the smallest weights."""
    bits = chances.total.bit_length()
    budget.spend(costs.gcds(1, bits, bits) + costs.divisions(len(chances.ways), bits))
    common = gcd(chances.total, *chances.ways)
    if common == 1:
        return chances
    budget.spend(costs.divisions(len(chances.ways), bits, common.bit_length()))
    ways = [way // common for way in chances.ways]
    return Chances(chances.values, ways, chances.total // common, chances.cut)


def by_origin(exits: Iterable[Rows], origins: Sequence[int], budget: Budget) -> dict[int, Chances]:
    """The results of each call, from the rows that leave a function."""
    summed = ChanceSums(budget)
    for rows in exits:
        keys = zip(rows.columns[ORIGIN], rows.columns[RESULT], strict=True)
        summed.add(keys, rows.ways, rows.total, width=6)
    found: dict[int, dict[Anything, int]] = {origin: {} for origin in origins}
    for (origin, value), way in summed.ways.items():
        found[origin][value] = way
    return {
        origin: reduced(Chances(list(ways), list(ways.values()), summed.total), budget)
        for origin, ways in found.items()
    }


def merged(tables: Iterable[Rows], budget: Budget) -> list[Rows]:
    """One table for each set of columns, in which no two rows are the same."""
    alone: dict[frozenset[Hashable], Rows] = {}
    all_sums: dict[frozenset[Hashable], tuple[list[Hashable], ChanceSums]] = {}
    for rows in tables:
        shape, waiting = frozenset(rows.columns), [rows]
        if shape not in all_sums:
            if shape not in alone and (not rows.may_repeat or len(rows.ways) == 1):
                alone[shape] = rows
                continue
            all_sums[shape] = list(rows.columns), ChanceSums(budget)
            waiting += [alone.pop(shape)] if shape in alone else []
        keys, summed = all_sums[shape]
        for one in waiting:
            columns = [one.columns[key] for key in keys]
            width = len(columns) + weight_of(columns) // 5
            summed.add(tuples(columns, len(one.ways)), one.ways, one.total, width)
    found = list(alone.values())
    for keys, summed in all_sums.values():
        table = dict(zip(keys, map(list, zip(*summed.ways, strict=True)), strict=True))
        found.append(Rows(table, list(summed.ways.values()), summed.total))
    return found


def weight_of(columns: Iterable[Sequence[Anything]]) -> int:
    """Roughly how many plain values a row holds. Every lookup of the row must read them all."""
    return sum([max(length_of(one[0]), length_of(one[-1])) for one in columns if one])


def tuples(columns: Sequence[Sequence[Anything]], size: int) -> Iterable[tuple[Anything, ...]]:
    return zip(*columns, strict=True) if columns else repeat((), size)


class NextRows(NamedTuple):
    """The rows that a row turns into: those in the span for its key."""

    columns: Sequence[Sequence[Anything]]
    ways: Sequence[int]
    total: int
    spans: Mapping[Any, range]


def expanded(
    rows: Rows,
    keys: Sequence[Hashable],
    next_rows: NextRows,
    new: Sequence[Hashable],
    budget: Budget,
) -> Rows:
    """Each row joined to each of its next rows, whose columns are `new`."""
    bits, more_bits = rows.total.bit_length(), next_rows.total.bit_length()
    check_bits(bits + more_bits)
    width = (
        len(rows.columns) + len(new) + 1.5 * weight_of([*rows.columns.values(), *next_rows.columns])
    )
    ways, size = rows.ways, len(rows.ways)
    if len(next_rows.spans) == 1:
        check_cases(size * len(next_rows.ways))
        budget.spend(costs.expanding(size * len(next_rows.ways), bits, more_bits, width))
        columns = {key: column * len(next_rows.ways) for key, column in rows.columns.items()}
        for key, column in zip(new, next_rows.columns, strict=True):
            columns[key] = list(column if size == 1 else each_times(column, repeat(size)))
        if ways.count(1) == size:
            ways = list(next_rows.ways if size == 1 else each_times(next_rows.ways, repeat(size)))
        else:
            ways = [way * factor for factor in next_rows.ways for way in ways]
        return Rows(columns, ways, rows.total * next_rows.total, rows.may_repeat)
    spans = list(map(next_rows.spans.__getitem__, keys))
    sizes = list(map(len, spans))
    check_cases(sum(sizes))
    budget.spend(costs.expanding(sum(sizes) * 1.3 + 3 * size, bits, more_bits, width))
    places = list(chain.from_iterable(spans))
    columns = {key: list(each_times(column, sizes)) for key, column in rows.columns.items()}
    for key, column in zip(new, next_rows.columns, strict=True):
        columns[key] = list(map(column.__getitem__, places))
    ways = list(map(mul, each_times(ways, sizes), map(next_rows.ways.__getitem__, places)))
    return Rows(columns, ways, rows.total * next_rows.total, rows.may_repeat)


def spans_of(keys: Iterable[Hashable], sizes: Iterable[int]) -> dict[Hashable, range]:
    edges = [0, *accumulate(sizes)]
    return dict(zip(keys, map(range, edges, edges[1:]), strict=True))


def each_times(column: Iterable[Anything], times: Iterable[int]) -> Iterator[Anything]:
    return chain.from_iterable(map(repeat, column, times))
