"""The odds of AnyDice's empty die, which no other roll can have."""

from fractions import Fraction
from typing import Any, NoReturn

from boxcars.errors import Refusal
from boxcars.odds import Distribution


class NoOutcomes(Distribution[int]):
    """Every chance is 0, and it has no figures such as a mean."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__({0: 1})
        self._outcomes, self._weights = [], []

    def at_least(self, outcome: int) -> Fraction:
        return Fraction(0)

    at_most = at_least

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Refusal("This is the empty die, which has no outcomes. Test for it with 'if odds'.")

    _moment = percentile = sample = map = _refuse

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "The empty die, with no outcomes."

    _repr_html_ = __repr__
