"""The exact chance of each outcome."""

from __future__ import annotations

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, compress
from math import isqrt, lcm, sqrt
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from boxcars.errors import Refusal
from boxcars.odds.operators import COMPARISONS
from boxcars.odds.text import chance_texts, fraction_text

if TYPE_CHECKING:
    from boxcars.odds.sums.tally import Tally

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
Operand: TypeAlias = "Distribution[Any] | int | Fraction"

_NUMBERS = frozenset({int, Fraction, float})
_SORTED = _NUMBERS | {bool}
_NEVER = Fraction(0)
_LARGEST_FLOAT = 10**308


def _operator(name: str, reflected: bool = False) -> Callable[[Any, Operand], Distribution[Any]]:
    def method(self: Distribution[Any], other: Operand) -> Distribution[Any]:
        given = other if isinstance(other, Distribution) else Distribution({other: 1})
        return _combined(name, given, self) if reflected else _combined(name, self, given)

    return method


def _combined(sign: str, left: Distribution[Any], right: Distribution[Any]) -> Distribution[Any]:
    # Loaded on first use: every command imports this module, and few do arithmetic.
    from boxcars.odds.arithmetic import combine

    tally, uncut = combine(sign, left.weights(), right.weights()), 1 - right.cut
    if sign == "@" and right.cut:
        uncut = sum((chance * uncut**count for count, chance in left.items()), _NEVER)
    found = from_tally(tally, 1 - (1 - left.cut) * uncut)
    return found.map(bool) if sign in COMPARISONS else found


class Distribution(Generic[T]):
    """The exact chance of each outcome, from a mapping of outcomes to weights.

    Operators treat their two sides as separate rolls. `cut` is the chance that a die was stopped
    while it was still exploding.
    """

    __slots__ = ("_order", "_outcomes", "_successes", "_total", "_weights", "cut")

    def __init__(self, weights: Mapping[T, int | Fraction]) -> None:
        if not all(isinstance(weight, int | Fraction) for weight in weights.values()):
            raise Refusal("Weights must be whole numbers or Fractions, so that odds stay exact.")
        if any(weight < 0 for weight in weights.values()) or not any(weights.values()):
            raise Refusal("Weights must be 0 or more, and at least one must be above 0.")
        scale = lcm(*{weight.denominator for weight in weights.values()})
        outcomes: list[Any] = [outcome for outcome, weight in weights.items() if weight]
        if _SORTED.issuperset(map(type, outcomes)):
            outcomes.sort()
        self._outcomes: Sequence[Any] = outcomes
        self._weights = [int(weights[outcome] * scale) for outcome in outcomes]
        self._total = sum(self._weights)
        self._order: Sequence[Any] | None = None
        self._successes: Sequence[Any] = ()
        self.cut = _NEVER

    @property
    def numeric(self) -> bool:
        """Whether every outcome is a number."""
        return isinstance(self._outcomes, range) or _NUMBERS.issuperset(map(type, self._outcomes))

    def items(self) -> list[tuple[T, Fraction]]:
        """Each possible outcome with its chance, in order."""
        return [(outcome, Fraction(weight, self._total)) for outcome, weight in self.weights()]

    def weights(self) -> list[tuple[T, int]]:
        """Each possible outcome with a whole number in proportion to its chance, in order."""
        return list(zip(self._outcomes, self._weights, strict=True))

    def ranks(self) -> tuple[T, ...]:
        """The outcomes from worst to best, with any impossible ones that `ordered` named."""
        return tuple(self._order or self._outcomes)

    @property
    def successes(self) -> tuple[T, ...]:
        """Of a check, the outcomes that succeed."""
        return tuple(self._successes)

    def p(self, outcome: T | bool) -> Fraction:
        """The chance of exactly this outcome. Of a check, `True` is any success."""
        if isinstance(outcome, bool) and self._successes:
            succeeds = sum(map(self.p, self._successes), _NEVER)
            return succeeds if outcome else 1 - succeeds
        if self._order is not None and outcome not in self._order:
            names = ", ".join(map(repr, self._order))
            raise Refusal(f"{outcome!r} is not an outcome here. Ask for one of {names}.")
        if outcome not in self._outcomes:
            return _NEVER
        return Fraction(self._weights[self._outcomes.index(outcome)], self._total)

    def at_least(self, outcome: T) -> Fraction:
        """The chance of this outcome or a higher one."""
        return Fraction(sum(self._weights[self._place(outcome, bisect_left) :]), self._total)

    def at_most(self, outcome: T) -> Fraction:
        """The chance of this outcome or a lower one."""
        return Fraction(sum(self._weights[: self._place(outcome, bisect_right)]), self._total)

    def mean(self) -> Fraction:
        return self._moment(1)

    def variance(self) -> Fraction:
        return self._moment(2) - self._moment(1) ** 2

    def deviation(self) -> float:
        """The standard deviation."""
        variance = self.variance()
        return sqrt(variance) if variance < _LARGEST_FLOAT else float(isqrt(int(variance)))

    def percentile(self, percent: float | Fraction) -> T:
        """The first outcome that at least `percent` in 100 rolls do not pass."""
        if not 0 <= percent <= 100:
            raise Refusal("A percentile must be from 0 to 100.")
        needed = Fraction(str(percent)) * self._total / 100
        outcome: T = self._outcomes[bisect_left(list(accumulate(self._weights)), needed)]
        return outcome

    def median(self) -> T:
        return self.percentile(50)

    def sample(self, count: int, seed: int | None = None) -> list[T]:
        """Random outcomes, each with exactly its chance."""
        import random

        draw, running = random.Random(seed).randrange, list(accumulate(self._weights))
        return [self._outcomes[bisect_right(running, draw(self._total))] for _ in range(count)]

    def map(self, function: Callable[[T], U | Distribution[U]]) -> Distribution[U]:
        """The odds of `function(outcome)`. Where that gives a Distribution, it is rolled next."""
        weights: dict[Any, int] = {}
        rolls: list[tuple[Distribution[U], int]] = []
        for outcome, weight in self.weights():
            if isinstance(image := function(outcome), Distribution):
                rolls.append((image, weight))
            else:
                weights[image] = weights.get(image, 0) + weight
        mapped = _mixed(weights, rolls) if rolls else Distribution(weights)
        mapped.cut = 1 - (1 - self.cut) * (1 - mapped.cut)
        return mapped

    def condition(self, test: Callable[[T], object]) -> Distribution[T]:
        """The odds once it is known that `test(outcome)` holds. `cut` becomes an upper bound."""
        weights = {outcome: weight for outcome, weight in self.weights() if test(outcome)}
        if not weights:
            raise Refusal("No outcome meets that condition. Loosen it.")
        given = Distribution(weights)
        given._order, given._successes = self._order, self._successes
        given.cut = min(Fraction(1), self.cut * self._total / given._total)
        return given

    def ordered(
        self, outcomes: Iterable[T], successes: Iterable[T] | None = None
    ) -> Distribution[T]:
        """The same odds, with named outcomes ranked as given, from worst to best.

        `p(True)` reads `successes`: by default `"success"`, if it is there, and all above it.
        """
        order: list[Any] = list(outcomes)
        weights = dict(self.weights())
        for outcome in weights.keys() - order:
            raise Refusal(f"The order leaves out {outcome!r}. List every outcome.")
        ranked = Distribution({outcome: weights.get(outcome, 0) for outcome in order})
        ranked._order = None if self.numeric else order
        if successes is None:
            successes = order[order.index("success") :] if "success" in order else ()
        ranked._successes = () if self.numeric else tuple(dict.fromkeys(successes))
        ranked.cut = self.cut
        return ranked

    def to_json(self) -> dict[str, Any]:
        """Plain data, with each chance as an exact fraction in a string."""
        chances = zip(self._outcomes, chance_texts(self._weights, self._total), strict=True)
        outcomes = [{"outcome": _plain(outcome), "p": chance} for outcome, chance in chances]
        data: dict[str, Any] = {"outcomes": outcomes}
        if self.numeric and outcomes:
            data["mean"] = fraction_text(self.mean())
        if self.cut:
            data["cut"] = fraction_text(self.cut)
        return data

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", reflected=True)
    __matmul__, __rmatmul__ = _operator("@"), _operator("@", reflected=True)
    __lt__, __le__ = _operator("<"), _operator("<=")
    __gt__, __ge__ = _operator(">"), _operator(">=")
    equals = _operator("=")

    def __neg__(self) -> Distribution[Any]:
        return 0 - self

    def __abs__(self) -> Distribution[Any]:
        return self.map(abs)  # type: ignore[arg-type]

    def __eq__(self, other: object) -> bool:
        """Whether the odds are the same. For the chance of a tie, use `equals`."""
        if not isinstance(other, Distribution):
            return NotImplemented
        mine = {outcome: weight * other._total for outcome, weight in self.weights()}
        return mine == {outcome: weight * self._total for outcome, weight in other.weights()}

    def __hash__(self) -> int:
        return hash(frozenset(self._outcomes))

    def __bool__(self) -> bool:
        if isinstance(self._outcomes[0], bool):
            raise TypeError("A comparison of rolls has odds, not one answer. Use .p(True).")
        return True

    def __repr__(self) -> str:
        from boxcars.odds.display import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from boxcars.odds.display import as_html

        return as_html(self)

    def _moment(self, power: int) -> Fraction:
        values = self._outcomes
        if not isinstance(values, range):
            if not _SORTED.issuperset(map(type, values)):
                raise Refusal("These outcomes are not numbers. Turn them into numbers with map().")
            values = [Fraction(value) if type(value) is float else value for value in values]
        powers = values if power == 1 else (value**power for value in values)
        return Fraction(sum(map(operator.mul, powers, self._weights)), self._total)

    def _place(self, outcome: Any, bisect: Callable[..., int]) -> int:
        if self._order is None and type(outcome) in _SORTED and type(self._outcomes[0]) in _SORTED:
            return bisect(self._outcomes, outcome)
        ranks = {other: rank for rank, other in enumerate(self.ranks())}
        if outcome not in ranks:
            raise Refusal(f"{outcome!r} has no rank here. Give it one with ordered().")
        return bisect(self._outcomes, ranks[outcome], key=ranks.__getitem__)


def _mixed(plain: dict[U, int], rolls: list[tuple[Distribution[U], int]]) -> Distribution[U]:
    """Outcomes and further rolls, each with a weight. The first ranking that covers all is kept."""
    scale = lcm(*{roll._total for roll, _ in rolls})
    weights = {outcome: weight * scale for outcome, weight in plain.items()}
    for roll, weight in rolls:
        weight *= scale // roll._total
        for outcome, ways in roll.weights():
            weights[outcome] = weights.get(outcome, 0) + weight * ways
    mixed = Distribution(weights)
    cuts = sum((roll.cut * weight for roll, weight in rolls if roll.cut), _NEVER)
    mixed.cut = cuts * scale / mixed._total
    for roll, _ in rolls:
        if roll._order and weights.keys() <= set(roll._order):
            return mixed.ordered(roll._order, roll._successes)
    return mixed


def _plain(outcome: object) -> object:
    if isinstance(outcome, int | str):
        return outcome
    if isinstance(outcome, tuple):
        return list(map(_plain, outcome))
    if isinstance(outcome, Mapping):
        return {name: _plain(part) for name, part in outcome.items()}
    return fraction_text(outcome) if isinstance(outcome, Fraction) else outcome


def from_tally(tally: Tally, cut: Fraction | int = 0) -> Distribution[Any]:
    """Wrap the result of the tuned algorithms without copying it."""
    values, ways = tally.values, tally.ways
    if not all(ways):
        values, ways = list(compress(values, ways)), list(filter(None, ways))
    found = from_weights(values, ways, tally.total)
    found.cut = Fraction(cut) if cut else _NEVER
    return found


def from_weights(outcomes: Sequence[Any], weights: list[int], total: int) -> Distribution[Any]:
    """Wrap outcomes that are in order, and whose weights are above 0 and add up to `total`."""
    found: Distribution[Any] = Distribution.__new__(Distribution)
    found._outcomes, found._weights, found._total = outcomes, weights, total
    found._order, found._successes, found.cut = None, (), _NEVER
    return found
