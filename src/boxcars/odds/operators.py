"""What the signs mean between two numbers, in dice text and on a Distribution alike."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, Union

from boxcars.errors import Refusal

if TYPE_CHECKING:
    from fractions import Fraction

Value: TypeAlias = Union[int, "Fraction"]


def _divide(left: Value, right: Value) -> Value:
    if not right:
        raise Refusal("This divides by zero. Guard the divisor, as in 10/max(1, 1d4-1).")
    if not left % right:
        return left // right
    from fractions import Fraction  # Late, as few rolls divide.

    return Fraction(left, right)


PRODUCTS: dict[str, Callable[[Value, Value], Value]] = {
    "*": operator.mul,
    "/": _divide,
    "//": lambda left, right: left // right if right else _divide(left, right),
}
COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
