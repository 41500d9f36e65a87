"""Exact numbers as text."""

from decimal import Decimal
from fractions import Fraction


def whole_text(number: int) -> str:
    """`str(number)`, without Python's limit on the number of digits."""
    # No interpreter may set its limit under 640 digits.
    return str(number) if number.bit_length() < 2000 else f"{Decimal(number):f}"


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
