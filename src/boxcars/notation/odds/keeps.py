"""Which ranks of a pool its keeps and drops leave."""

from collections.abc import Sequence

from boxcars.notation.tree import Keep, Modifier

_LONGEST_REACH = 200


def early(keep: Modifier | None) -> slice | None:
    """The ranks that a keep leaves, if it can also be applied to each part of a pool."""
    if not isinstance(keep, Keep) or keep.drop:
        return None
    return slice(-keep.amount, None) if keep.highest and keep.amount else slice(keep.amount)


def window(size: int, keeps: Sequence[Keep]) -> tuple[int, int]:
    """The start and stop of the ranks that are left of `size` dice."""
    start, stop = 0, size
    for keep in keeps:
        first, last = keep.window(stop - start)
        start, stop = start + first, start + last
    return start, stop


def simplest(keeps: Sequence[Keep], fewest: int) -> list[Keep]:
    """Keeps that do the same to any pool of `fewest` dice or more, and that start with a keep.

    Among six dice or more, `dl1kh3` is `kh3`. A keep can be applied early, to parts of the pool.
    """
    reach = sum([keep.amount for keep in keeps])
    if reach > _LONGEST_REACH:
        return list(keeps)
    # Past their reach, the keeps' edges each stand a fixed way from an end of the pool.
    sizes = range(fewest, fewest + reach + 3)
    start, stop = window(sizes[-2], keeps)
    for highest, kept in ((True, sizes[-2] - start), (False, stop)):
        dropped = kept - (stop - start)
        plain = [Keep(kept, highest), *[Keep(dropped, highest, drop=True)] * bool(dropped)]
        if all(window(size, plain) == window(size, keeps) for size in sizes):
            return plain
    return list(keeps)
