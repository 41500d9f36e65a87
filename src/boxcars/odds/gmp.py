"""GMP, for arithmetic on whole numbers so long that it is worth the time to load."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from boxcars.odds import costs


@cache
def library() -> Any:
    # Once glibc has freed a large block, it keeps the memory of smaller ones to use again.
    bytes(1 << 23)
    return import_module("gmpy2")


def is_loaded() -> bool:
    """This may choose a method, but never a price: what is refused must not depend on it."""
    return "gmpy2" in sys.modules


def whole(cost: float) -> Callable[[int], int]:
    """The type to work in, for work on packed numbers that would cost this much in Python's own."""
    is_worth_it = costs.in_gmp(cost, is_loaded()) < cost
    return library().mpz if is_worth_it else int
