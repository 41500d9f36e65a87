"""Exact numbers as text."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import gcd

from boxcars.odds import progress

# From this many weights times the square of their bits, GMP saves more time than it takes to load.
_WORTH_GMP = 10**10


def whole_text(number: int) -> str:
    """`str(number)`, without Python's limit on the number of digits."""
    try:
        return str(number)
    except ValueError:
        from boxcars.odds import gmp

        return str(gmp.library().mpz(number))


def chance_texts(weights: Sequence[int], total: int) -> Iterator[str]:
    """`fraction_text` of each weight over the total."""
    common_factor: Callable[[int, int], int] = gcd
    if len(weights) * total.bit_length() ** 2 > _WORTH_GMP:
        from boxcars.odds import gmp

        # Its results are its own numbers, which divide and are written far more quickly too.
        common_factor = gmp.library().gcd
    # Few denominators differ, and long ones are slow to write.
    under = {total: ""}
    between_reports = len(weights) // 100 + 100
    for index, weight in enumerate(weights, 1):
        if index % between_reports == 0:
            progress.report(index / len(weights))
        common = common_factor(weight, total)
        if common not in under:
            under[common] = f"/{whole_text(total // common)}"
        yield whole_text(weight // common) + under[common]


def fraction_text(value: Fraction | int) -> str:
    """The fraction in lowest terms, however long: `91/216`, or `1` for a whole number."""
    top = whole_text(value.numerator)
    return top if value.denominator == 1 else f"{top}/{whole_text(value.denominator)}"


def percent_text(chance: Fraction | float) -> str:
    """A chance for people, such as `42.13%`. It never rounds to impossible or to certain."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    text = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text)


def number_text(value: Fraction | float) -> str:
    """A mean or the like for people, such as `2.11`."""
    return f"{float(value):,.2f}"
