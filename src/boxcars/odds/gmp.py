"""GMP, for arithmetic on whole numbers so long that it is worth the time to load."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from types import SimpleNamespace
from typing import Any, cast

from boxcars.odds import costs

_METADATA = "importlib.metadata"


@cache
def library() -> Any:
    """gmpy2, in 4 ms where a plain import takes 30.

    The rest would go on loading `importlib.metadata`, which it asks for its own version. The name
    of its folder says the same. No other thread may be there to meet the stand-in that answers.
    """
    # Once glibc has freed a large block, it keeps the memory of smaller ones to use again.
    bytes(1 << 23)
    threads = sys.modules.get("threading")
    if _METADATA in sys.modules or (threads and threads.active_count() > 1):
        return import_module("gmpy2")
    with suppress(AttributeError, ImportError, OSError):
        if version := _version():
            sys.modules[_METADATA] = cast(Any, SimpleNamespace(version=lambda _: version))
            try:
                return import_module("gmpy2")
            finally:
                del sys.modules[_METADATA]
    return import_module("gmpy2")


def _version() -> str | None:
    found = PathFinder.find_spec("gmpy2")
    if not found or not found.origin:
        return None
    # pathlib takes longer to load than GMP does.
    beside = os.listdir(found.origin.rpartition("gmpy2")[0])  # noqa: PTH208
    names = [name for name in beside if name.startswith("gmpy2-") and name.endswith(".dist-info")]
    return names[0].removeprefix("gmpy2-").removesuffix(".dist-info") if len(names) == 1 else None


def is_loaded() -> bool:
    """This may choose a method, but never a price: what is refused must not depend on it."""
    return "gmpy2" in sys.modules


def whole(cost: float) -> Callable[[int], int]:
    """The type to work in, for work on packed numbers that would cost this much in Python's own."""
    is_worth_it = costs.in_gmp(cost, is_loaded()) < cost
    return library().mpz if is_worth_it else int
