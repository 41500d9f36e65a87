"""Joint odds of sums over dice, as a product of polynomials with a variable for each sum."""

from collections.abc import Collection, Sequence
from functools import reduce
from itertools import compress
from math import log2, prod
from operator import mul
from typing import TypeAlias

from boxcars.odds import costs, gmp
from boxcars.odds.budget import check_bits
from boxcars.odds.falls import fall_count, falls
from boxcars.odds.sums import polynomial
from boxcars.odds.sums.ratio import multiply
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.sweep.measures import JointOdds, Measure, Scores
from boxcars.scripts.solver.sweep.views import Batch, Mark, outcomes
from boxcars.scripts.solver.unrolled import LikeDice

# Ways by key.
Terms: TypeAlias = dict[int, int]

_FEW_LAYERS = 12


def score_marks(
    sources: Sequence[LikeDice], scores: Sequence[Scores]
) -> dict[LikeDice, list[Mark]]:
    """For each face of each source, what it adds to each sum."""
    found, tables = {}, list(map(dict, scores))
    for source in sources:
        columns = [table.get(source) or [0] * len(source.faces) for table in tables]
        sums = zip(*columns, strict=True) if columns else [()] * len(source.faces)
        found[source] = [(one, ()) for one in sums]
    return found


class Digits:
    """A key holds each sum as one digit of a number with mixed bases, which is under `size`.

    `dice` has the count and the marks of each batch. Sums with a cap take the highest digits.
    """

    def __init__(
        self, dice: Sequence[tuple[int, Collection[Mark]]], caps: Sequence[int | None]
    ) -> None:
        self.size = self.uncapped_size = 1
        self.places, self.spans, self._lows = ([0] * len(caps) for _ in range(3))
        self._least = [0] * len(dice)
        for at in sorted(range(len(caps)), key=lambda at: caps[at] is not None):
            self.places[at], self.spans[at] = self.size, 1
            for index, (count, marks) in enumerate(dice):
                scores = [sums[at] for sums, _ in marks] or [0]
                least = 0 if caps[at] is not None else min(scores)
                self._least[index] += least * self.size
                self._lows[at] += count * least
                self.spans[at] += count * (max(scores) - least)
            self.size *= self.spans[at]
            self.uncapped_size = self.size if caps[at] is None else self.uncapped_size

    def key(self, batch: int, sums: Sequence[int]) -> int:
        return sum(map(mul, sums, self.places)) - self._least[batch]

    def column(self, at: int, keys: Sequence[int]) -> list[int]:
        place, span, low = self.places[at], self.spans[at], self._lows[at]
        return [key // place % span + low for key in keys]


class Sums:
    """One table's work. Sums with a cap are kept out of packing."""

    def __init__(
        self,
        measures: Sequence[Measure],
        sources: Sequence[LikeDice],
        batches: Sequence[Batch],
        kernels: Kernels,
    ) -> None:
        self._batches, self._kernels, self._budget = batches, kernels, kernels.budget
        self._budget.spend(costs.values(sum([len(one.hands) for one in sources]) * len(measures)))
        marks = score_marks(sources, [one.scores for one in measures])
        self._dice = [outcomes(batch, marks, ((0,) * len(measures), ())) for batch in batches]
        sized = [(batch.size, die) for batch, die in zip(batches, self._dice, strict=True)]
        self._digits = digits = Digits(sized, [one.cap for one in measures])
        self._size, self._uncapped_size = digits.size, digits.uncapped_size
        limits = zip(digits.places, digits.spans, [one.cap for one in measures], strict=True)
        self._caps = [(place, span, cap) for place, span, cap in limits if cap is not None]
        self._layers = prod([cap + 1 for _, _, cap in self._caps])
        self._bits = sum([count * log2(sum(die.values()) or 1) for count, die in sized]) + 1
        check_bits(self._bits)

    def table(self) -> JointOdds:
        digits, sums = self._digits, range(len(self._digits.places))
        dice = enumerate(self._dice)
        found = self._product([{digits.key(at, k): n for (k, _), n in d.items()} for at, d in dice])
        self._budget.spend(costs.columns(len(found), width=2 * len(sums)))
        keys = list(found)
        return JointOdds([digits.column(at, keys) for at in sums], list(found.values()))

    def _product(self, dice: Sequence[Terms]) -> Terms:
        """The ways for each key, over all the dice."""
        alike: dict[tuple[tuple[int, int], ...], int] = {}
        decks = []
        for (source, count, _), terms in zip(self._batches, dice, strict=True):
            if not terms:
                return {}
            if source.drawn:
                decks.append((terms, count, True))
            else:
                kind = tuple(sorted(terms.items()))
                alike[kind] = alike.get(kind, 0) + count
        factors = [*decks, *((dict(terms), count, False) for terms, count in alike.items())]
        if not decks and self._uncapped_size == 1 and self._layers <= _FEW_LAYERS:
            return reduce(self._times, [self._capped_power(dict(t), n) for t, n in alike.items()])
        listing = self._listing_cost(factors)
        if not decks and listing > costs.NOT_WORTH_PACKING:
            if len(self._digits.places) == 1 and costs.is_worth_a_plan(self._size, listing):
                return self._capped(self._kernels.sum_of(alike))
            passes = sum([len(terms) * count for terms, count in alike.items()])
            packing = costs.packed_sums(self._layers, passes, self._uncapped_size, self._bits)
            if packing < listing:
                self._budget.spend(packing)
                return self._packed(alike, packing)
        return reduce(self._times, [self._capped(self._listed(*factor)) for factor in factors])

    def _capped_power(self, terms: Terms, count: int) -> Terms:
        """When every sum soon stops at its cap, the terms stay few, and squaring is quickest."""
        if len(terms) == 1:
            return self._capped(self._listed(terms, count, drawn=False))
        if count == 1:
            return self._capped(terms)
        half = self._capped_power(terms, count // 2)
        whole = self._times(half, half)
        return self._times(whole, terms) if count % 2 else whole

    def _capped(self, terms: Terms) -> Terms:
        if not self._caps:
            return terms
        self._budget.spend(costs.merging(len(terms), self._bits, width=4 * len(self._caps)))
        found: Terms = {}
        for key, way in terms.items():
            key = self._within_caps(key)
            found[key] = found.get(key, 0) + way
        return found

    def _within_caps(self, key: int) -> int:
        for place, span, cap in self._caps:
            if (excess := key // place % span - cap) > 0:
                key -= excess * place
        return key

    def _listing_cost(self, factors: Sequence[tuple[Terms, int, bool]]) -> float:
        cost, size = 0.0, 0
        for terms, count, _ in factors:
            kinds, splits = len(terms) - 1, fall_count(len(terms), count)
            cost += costs.sharing_out(min(splits, self._size * count * count * kinds), self._bits)
            own = min(splits, self._size)
            cost += costs.products(size * own, self._bits / 2, self._bits / 2)
            size = min(self._size, max(size, 1) * own)
        return cost

    def _listed(self, terms: Terms, count: int, drawn: bool) -> Terms:
        each = costs.sharing_out(1, self._bits)
        return falls({0: 1}, terms, count, None, lambda n: self._budget.spend(n * each), drawn)

    def _times(self, left: Terms, right: Terms) -> Terms:
        self._budget.spend(costs.products(len(left) * len(right), self._bits / 2, self._bits / 2))
        return self._capped(multiply(left, right))

    def _packed(self, alike: dict[tuple[tuple[int, int], ...], int], cost: float) -> Terms:
        """Keep the ways side by side in a long number, where one more die is a few shifts."""
        width, size = int(self._bits) // 8 + 1, self._uncapped_size
        layers = {0: gmp.whole(cost)(1)}
        # Dice that reach no cap, and that move the least, go first, while there is little to move.
        for terms, count in sorted(alike.items(), key=lambda item: item[0][-1]):
            moves = [(key - key % size, key % size * width * 8, way) for key, way in terms]
            for _ in range(count):
                after: dict[int, int] = {}
                for layer, packed in layers.items():
                    for rise, shift, way in moves:
                        risen = self._within_caps(layer + rise) if rise else layer
                        part = (packed if way == 1 else packed * way) << shift
                        after[risen] = after[risen] + part if risen in after else part
                layers = after
        found: Terms = {}
        for layer, packed in layers.items():
            ways = polynomial.unpack(int(packed), width, packed.bit_length() // (8 * width) + 1)
            found.update(compress(enumerate(ways, layer), ways))
        return found
