"""Finding the rules that are installed under the entry point group `boxcars.rules`."""

import os
import re
import sys
from contextlib import suppress
from functools import cache, reduce
from importlib import import_module

GROUP = "boxcars.rules"
HOUSE_RULES = ("vsd6", "xp", "locus", "xceptional")
"""The rules that come with boxcars, in the order in which they are listed."""


@cache
def installed() -> dict[str, str]:
    """Each rule's name, and its `module:attribute`."""
    # importlib.metadata alone takes a fifth of a command's time, so it is the fallback.
    if found := _read_from_folders():
        return found
    from importlib.metadata import entry_points

    return {point.name: point.value for point in entry_points(group=GROUP)}


def _read_from_folders() -> dict[str, str]:
    found: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for entry in os.scandir(folder or "."):
                if entry.name.endswith((".dist-info", ".egg-info")):
                    found = _declared(f"{entry.path}/entry_points.txt") | found
    return found


def _declared(path: str) -> dict[str, str]:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path for each costs time)
            text = file.read().decode()
    except (OSError, UnicodeError):
        return {}
    section = text.partition(f"[{GROUP}]")[2].partition("\n[")[0]
    return dict(re.findall(r"^\s*(\w+)\s*=\s*([\w.: ]+)", section, re.MULTILINE))


def load(name: str) -> object:
    module, _, attribute = installed()[name].replace(" ", "").partition(":")
    return reduce(getattr, filter(None, attribute.split(".")), import_module(module))
