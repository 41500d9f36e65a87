"""Every operator and built-in function: what it takes, what it gives and what it does."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from math import floor
from typing import Literal, NamedTuple, TypeAlias

from boxcars.errors import Refusal
from boxcars.notation import tree
from boxcars.odds.operators import COMPARISONS, PRODUCTS, Value
from boxcars.scripts import pools
from boxcars.scripts.values import (
    Anything,
    FallenDice,
    Test,
    as_face,
    as_number,
    as_pool,
    as_single,
    described,
    field_of,
    too_many_digits,
    within_limit,
)

# A `single` is any value but a pool, which gives its total. What is `made` by the parser for this
# one purpose, such as a test, is taken as it is.
Wanted: TypeAlias = Literal["number", "whole", "single", "pool", "made"]
# `dice` are some of the dice that went in, and so may show texts. A `pool` holds numbers.
Given: TypeAlias = Literal["number", "truth", "dice", "pool", "made"]

CONVERSIONS: dict[Wanted, Callable[[Anything], Anything]] = {
    "number": as_number,
    "whole": lambda value: floor(as_number(value)),
    "single": as_single,
    "pool": as_pool,
    "made": lambda value: value,
}


class Function(NamedTuple):
    """The last of `takes` stands for any further arguments. Scripts can call one with `usage`."""

    run: Callable[..., Anything]
    takes: tuple[Wanted, ...]
    gives: Given
    usage: str = ""
    fewest: int = 1
    most: int | None = 1

    def wants(self, index: int) -> Wanted:
        return self.takes[min(index, len(self.takes) - 1)]

    def apply(self, values: Sequence[Anything]) -> Anything:
        return self.run(*[CONVERSIONS[self.wants(at)](one) for at, one in enumerate(values)])


def _product(sign: str, left: Value, right: Value) -> Value:
    return within_limit(PRODUCTS[sign](left, right))


def _remainder(left: Value, right: Value) -> Value:
    return left - right * PRODUCTS["//"](left, right)


def _power(base: Value, exponent: Value) -> Value:
    if exponent.denominator != 1:
        raise Refusal("A power must be a whole number. Round it, as in 2^floor(n/2).")
    if abs(int(exponent)) > 64 and base not in (-1, 0, 1):
        raise too_many_digits()
    raised = within_limit(base ** abs(int(exponent)))
    return raised if exponent >= 0 else PRODUCTS["/"](1, raised)


def _rounded(value: Anything) -> Anything:
    return floor(value) if type(value) is Fraction else value


def _test(sign: str, value: Anything) -> Test:
    if sign in ("=", "!=") and isinstance(value, str):
        return Test(text=value, negated=sign == "!=")
    number = floor(as_number(value))
    if sign in ("=", "!="):
        return Test(number, number, negated=sign == "!=")
    if ">" in sign:
        return Test(low=number + (sign == ">"))
    return Test(high=number - (sign == "<"))


def _options(*lists: Sequence[Anything]) -> tuple[Anything, ...]:
    options = tuple(dict.fromkeys(chain(*lists)))
    pools.check_options(len(options))
    return options


def _each_option(pool: FallenDice) -> tuple[Anything, ...]:
    """A card is offered as a pool of one, which has both its number and its fields."""
    return tuple(FallenDice((one,)) if type(one) is tuple else one for one in pools.unique(pool))


def rank(value: Anything, grades: Sequence[str]) -> int:
    if value not in grades:
        raise Refusal(f"{described(value)} is not a grade. Add it to a grades line, worst first.")
    return grades.index(value)


_NUMBER: tuple[Wanted, ...] = ("number",)
_WHOLE: tuple[Wanted, ...] = ("whole",)
_SINGLE: tuple[Wanted, ...] = ("single",)
_POOL: tuple[Wanted, ...] = ("pool",)
_POOL_AND_NUMBER: tuple[Wanted, ...] = ("pool", "whole")
_POOL_AND_TEST: tuple[Wanted, ...] = ("pool", "made")

FUNCTIONS: dict[str, Function] = {
    "+": Function(lambda *parts: within_limit(sum(parts)), _NUMBER, "number"),
    "-": Function(lambda number: -number, _NUMBER, "number"),
    **{sign: Function(partial(_product, sign), _NUMBER, "number") for sign in PRODUCTS},
    "%": Function(_remainder, _NUMBER, "number"),
    "^": Function(_power, _NUMBER, "number"),
    **{sign: Function(COMPARISONS[sign], _WHOLE, "truth") for sign in ("<", "<=", ">", ">=")},
    "=": Function(lambda left, right: _rounded(left) == _rounded(right), _SINGLE, "truth"),
    "!=": Function(lambda left, right: _rounded(left) != _rounded(right), _SINGLE, "truth"),
    "is yes": Function(bool, _WHOLE, "truth"),
    "is no": Function(lambda number: not number, _WHOLE, "truth"),
    "rank of": Function(rank, ("single", "made"), "number"),
    **{
        f"test {sign}": Function(partial(_test, sign), _SINGLE, "made")
        for sign in (*COMPARISONS, "!=")
    },
    "test in": Function(lambda faces: Test(among=frozenset(faces)), _POOL, "made"),
    "test not in": Function(
        lambda faces: Test(among=frozenset(faces), negated=True), _POOL, "made"
    ),
    "test by": Function(lambda passes: Test(by=passes), ("made",), "made"),
    "test ..": Function(Test, _WHOLE, "made"),
    "..": Function(pools.span, _WHOLE, "pool"),
    ":": Function(pools.copies, _POOL_AND_NUMBER, "dice"),
    "one option": Function(lambda value: (_rounded(value),), ("made",), "made"),
    "each option": Function(_each_option, _POOL, "made"),
    "all options": Function(_options, ("made",), "made"),
    "deck of": Function(pools.deck, ("made", "pool"), "dice"),
    "field of each": Function(field_of, ("pool", "made"), "dice"),
    # These are only in a script that is reduced for the solver.
    "mapped": Function(pools.mapped, ("pool", "made"), "dice"),
    "matching records": Function(pools.matches, _POOL_AND_NUMBER, "dice"),
    "knowing": Function(lambda function, one: function.knowing(one), ("made", "single"), "made"),
    "knowing dice": Function(lambda function, one: function.knowing(one), ("made", "pool"), "made"),
    "first face": Function(lambda pool: pool[0], _POOL, "made"),
    "one face": Function(as_face, _SINGLE, "made"),
    "drop highest": Function(pools.drop_highest, _POOL_AND_NUMBER, "pool"),
    "drop lowest": Function(pools.drop_lowest, _POOL_AND_NUMBER, "pool"),
    **{
        name: Function(run, _NUMBER, "number", f"{name}(x)") for name, run in tree.FUNCTIONS.items()
    },
    "min": Function(min, _NUMBER, "number", "min(a, b), or lowest(p) for a pool", 2, None),
    "max": Function(max, _NUMBER, "number", "max(a, b), or highest(p) for a pool", 2, None),
    "total": Function(pools.total, _POOL, "number", "total(p)"),
    "count": Function(pools.count, _POOL_AND_TEST, "number", "count(p, >= 5)", 1, 2),
    "only": Function(pools.only, _POOL_AND_TEST, "dice", "only(p, >= 5)", 2, 2),
    "highest": Function(pools.highest, _POOL_AND_NUMBER, "pool", "highest(p, 2)", 1, 2),
    "lowest": Function(pools.lowest, _POOL_AND_NUMBER, "pool", "lowest(p, 2)", 1, 2),
    "pool": Function(pools.joined, _POOL, "dice", "pool(a, b)", 0, None),
    "without": Function(pools.without, _POOL, "dice", "without(p, q)", 2, 2),
    "shared": Function(pools.shared, _POOL, "dice", "shared(p, q)", 2, 2),
    "unique": Function(pools.unique, _POOL, "dice", "unique(p)"),
    "matches": Function(pools.matches, _POOL_AND_NUMBER, "dice", "matches(p, 2)", 1, 2),
    "sets": Function(pools.sets, _POOL, "pool", "sets(p)"),
    "straight": Function(pools.straight, _POOL, "number", "straight(p)"),
    "beats": Function(pools.beats, _POOL, "number", "beats(p, q)", 2, 2),
}
