"""The exact chance of each outcome."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, Generic, TypeVar

from boxcars.errors import Refusal
from boxcars.odds.text import fraction_text

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)

_NUMBERS = frozenset({int, Fraction, float})
_SORTED = _NUMBERS | {bool}


class Distribution(Generic[T]):
    """The exact chance of each outcome, from a mapping of outcomes to weights."""

    __slots__ = ("_order", "_outcomes", "_total", "_weights", "cut")

    def __init__(self, weights: Mapping[T, int | Fraction]) -> None:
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
        self.cut = Fraction(0)

    @property
    def numeric(self) -> bool:
        """Whether every outcome is a number."""
        return _NUMBERS.issuperset(map(type, self._outcomes))

    def items(self) -> list[tuple[T, Fraction]]:
        """Each possible outcome with its chance, in order."""
        return [
            (outcome, Fraction(weight, self._total))
            for outcome, weight in zip(self._outcomes, self._weights, strict=True)
        ]

    def p(self, outcome: T) -> Fraction:
        """The chance of exactly this outcome."""
        return self._chance(lambda other: other == outcome)

    def at_least(self, outcome: T) -> Fraction:
        """The chance of this outcome or a higher one."""
        rank = self._ranking(outcome)
        return self._chance(lambda other: rank(other) >= rank(outcome))

    def at_most(self, outcome: T) -> Fraction:
        """The chance of this outcome or a lower one."""
        rank = self._ranking(outcome)
        return self._chance(lambda other: rank(other) <= rank(outcome))

    def mean(self) -> Fraction:
        pairs = zip(self._outcomes, self._weights, strict=True)
        return Fraction(sum(outcome * weight for outcome, weight in pairs), self._total)

    def map(self, function: Callable[[T], U]) -> Distribution[U]:
        """The odds of `function(outcome)`."""
        weights: dict[U, int] = {}
        for outcome, weight in zip(self._outcomes, self._weights, strict=True):
            image = function(outcome)
            weights[image] = weights.get(image, 0) + weight
        return Distribution(weights)

    def ordered(self, outcomes: Iterable[T]) -> Distribution[T]:
        """The same odds, with named outcomes ranked as given, from worst to best."""
        order = list(outcomes)
        weights = dict(zip(self._outcomes, self._weights, strict=True))
        for outcome in weights.keys() - order:
            raise Refusal(f"The order leaves out {outcome!r}. List every outcome.")
        ranked = Distribution({outcome: weights.get(outcome, 0) for outcome in order})
        ranked._order = order
        return ranked

    def to_json(self) -> dict[str, Any]:
        """Plain data, with each chance as an exact fraction in a string."""
        data: dict[str, Any] = {
            "outcomes": [
                {"outcome": outcome, "p": fraction_text(chance)} for outcome, chance in self.items()
            ]
        }
        if self.numeric:
            data["mean"] = fraction_text(self.mean())
        if self.cut:
            data["cut"] = fraction_text(self.cut)
        return data

    def _ranking(self, outcome: T) -> Callable[[Any], Any]:
        if self._order is None and type(outcome) in _SORTED:
            return lambda number: number
        ranks = {other: rank for rank, other in enumerate(self._order or self._outcomes)}
        if outcome not in ranks:
            raise Refusal(f"{outcome!r} has no rank here. Give it one with ordered().")
        return ranks.__getitem__

    def _chance(self, test: Callable[[Any], bool]) -> Fraction:
        pairs = zip(self._outcomes, self._weights, strict=True)
        return Fraction(sum(weight for outcome, weight in pairs if test(outcome)), self._total)
