"""Finds where values differ only by a number that was read from their own dice.

Each such number is a guess, which needs a sweep of its own to check it. If a sweep can find the
number as it goes, one value that says so stands for them all.
"""

from collections.abc import Mapping, Sequence
from operator import eq

from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.solver.sweep.streams import StreamWriter
from boxcars.scripts.solver.sweep.views import faces_of, sizes_of
from boxcars.scripts.solver.unrolled import Deferred, deferred, sources_of
from boxcars.scripts.values import Anything

_SIGNS = (">", ">=", "=", "!=", "<", "<=")


def unguessed(
    values: Sequence[Anything], read: Mapping[Deferred, Sequence[int]], is_end: bool = False
) -> Anything:
    """One value that equals each of these where the ends that were `read` are as given, or None."""
    first = values[0]
    if values.count(first) == len(values):
        return first
    if not all(type(one) is Deferred and one.name == first.name for one in values):
        return None
    if len({len(one.arguments) for one in values}) > 1:
        return None
    columns = list(zip(*[one.arguments for one in values], strict=True))
    found = [unguessed(one, read, first.name in ("highest", "lowest")) for one in columns]
    if None not in found:
        return deferred(first.name, found)
    if (pool := found[0]) is None or first.name not in ("only", "count", "matches"):
        return None
    for end, numbers in read.items():
        if first.name == "matches":
            is_widest = end == deferred("highest", [deferred("sets", [pool])])
            if is_end and is_widest and list(columns[1]) == list(numbers):
                return deferred("widest", [pool])
        elif _can_be_met(end, pool):
            for sign in _SIGNS:
                if all(map(eq, columns[1], map(FUNCTIONS[f"test {sign}"].run, numbers))):
                    passing = deferred("compared", [pool, end, sign])
                    return passing if first.name == "only" else deferred("count", [passing])
    return None


def _can_be_met(end: Deferred, pool: Anything) -> bool:
    """Whether a sweep of the pool meets that end. An empty pool's 0 must come after every face."""
    inside = end.arguments[0]
    if set(sources_of(end)).isdisjoint(sources_of(pool)):
        return False
    if not all(map(StreamWriter(end.name == "lowest").can_count, (end, pool))):
        return False
    faces: Anything = faces_of(pool) | faces_of(inside)
    if not all(type(face) is int for face in faces):
        return False
    return bool(sizes_of(end)[0]) or (end.name == "highest" and min(faces, default=1) > 0)
