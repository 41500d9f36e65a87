"""Pools in which each die counts by itself, and what one die can add to several of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, product
from operator import add
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct

from boxcars.errors import Refusal, TooLarge
from boxcars.odds.budget import check_cases
from boxcars.scripts.solver.unrolled import Deferred, LikeDice, family_of, sources_of
from boxcars.scripts.values import Anything, Face, FallenDice, check_pool_size, pool_of

Hand: TypeAlias = tuple[Face, ...]
# What a die adds to each of some sums, and the entries that it makes in some list.
Mark: TypeAlias = tuple[tuple[int, ...], tuple[Any, ...]]
Marks: TypeAlias = Mapping[LikeDice, Sequence[Mark]]
_PER_DIE = ("only", "mapped", ":")


class DieView(Struct, frozen=True, cache_hash=True):
    """A pool that holds `fixed`, and a hand for each die: one for each face of its source."""

    parts: tuple[tuple[LikeDice, tuple[Hand, ...]], ...]
    fixed: FallenDice

    def faces(self) -> set[Face]:
        return set(self.fixed).union(*[chain(*hands) for _, hands in self.parts])


class Batch(NamedTuple):
    """So many of a source's dice, which end as its hands in these ways."""

    source: LikeDice
    size: int
    ways: tuple[int, ...]


def whole_batch(source: LikeDice) -> Batch:
    return Batch(source, source.count, source.ways)


def per_die(pool: Anything) -> tuple[Anything, Callable[[Face], Hand]]:
    """The pool inside any functions of single dice, and what those make of one face."""
    steps: list[Deferred] = []
    while type(pool) is Deferred and pool.name in _PER_DIE:
        steps.insert(0, pool)
        pool = pool.arguments[0]

    def change(face: Face) -> Hand:
        times = 1
        for step in steps:
            setting = step.arguments[1]
            if step.name == "mapped":
                face = setting(face)
            elif not (times := times * (setting if step.name == ":" else setting.score(face) > 0)):
                return ()
        check_pool_size(times)
        return (face,) * times

    return pool, change


@lru_cache(maxsize=256)
def view_of(pool: Anything) -> DieView | None:
    if type(pool) is FallenDice:
        return DieView((), pool)
    if type(pool) is LikeDice:
        return DieView(((pool, tuple(zip(pool.faces))),), FallenDice())
    if pool.name in _PER_DIE:
        inside, change = per_die(pool)
        return _changed(view, change) if (view := view_of(inside)) else None
    if pool.name not in ("pool", "without"):
        return None
    views = [view for view in map(view_of, pool.arguments) if view]
    if len(views) < len(pool.arguments):
        return None
    return joined_views(views) if pool.name == "pool" else _less(*views)


def _changed(view: DieView, change: Callable[[Face], Hand]) -> DieView | None:
    try:
        hand_of = {face: change(face) for face in view.faces()}.__getitem__
    except TooLarge:
        raise
    except Refusal:
        return None  # The face that is at fault may never show.
    parts = [(one, tuple([sum(map(hand_of, hand), ()) for hand in own])) for one, own in view.parts]
    fixed = pool_of(chain.from_iterable(map(hand_of, view.fixed)))
    return DieView(tuple([part for part in parts if any(part[1])]), fixed)


def joined_views(views: Sequence[DieView]) -> DieView:
    parts: dict[LikeDice, tuple[Hand, ...]] = {}
    for view in views:
        for source, hands in view.parts:
            parts[source] = tuple(map(add, parts[source], hands)) if source in parts else hands
    return DieView(tuple(parts.items()), pool_of(chain(*[view.fixed for view in views])))


def _less(view: DieView, others: DieView) -> DieView | None:
    """If every die that is taken away is one of the pool's own."""
    parts = dict(view.parts)
    if others.fixed or not all(source in parts for source, _ in others.parts):
        return None
    for source, hands in others.parts:
        left = []
        for own, taken in zip(parts[source], hands, strict=True):
            if taken and own != taken and Counter(taken) - Counter(own):
                return None
            is_plain = not taken or own == taken
            left.append(
                own[len(taken) :] if is_plain else (*(Counter(own) - Counter(taken)).elements(),)
            )
        parts[source] = tuple(left)
    return DieView(tuple([part for part in parts.items() if any(part[1])]), view.fixed)


def outcomes(batch: Batch, marks: Marks, nothing: Mark) -> dict[Mark, int]:
    """The ways for one die to make each mark, with the dice that it brings.

    `marks` has one for each face of a source, and holds every source that matters.
    """
    source, found = batch.source, dict[Mark, int]()
    own = marks[source]
    if not source.is_single:
        mark_of = dict(zip(source.faces, own, strict=True)).__getitem__
        own = [_together([nothing, *map(mark_of, hand)]) for hand in source.hands]
    cases: Iterable[tuple[int, Mark, int]] = zip(range(len(own)), own, batch.ways, strict=True)
    for child in marks:
        if child.parent == source and not child.drawn:
            per_face = dict(zip(source.faces, child.per, strict=True)).__getitem__
            per = [sum(map(per_face, hand)) for hand in source.hands]
            cases = _with_brought(cases, per, outcomes(whole_batch(child), marks, nothing), nothing)
    for _, mark, way in cases:
        if way:
            found[mark] = found.get(mark, 0) + way
    return found


def _with_brought(
    cases: Iterable[tuple[int, Mark, int]], per: list[int], die: Mapping[Mark, int], nothing: Mark
) -> list[tuple[int, Mark, int]]:
    total, most, powers = sum(die.values()), max(per), [{nothing: 1}]
    for _ in range(most):
        check_cases(4 * len(powers[-1]) * len(die) * len(per))
        more: dict[Mark, int] = Counter()
        for (held, way), (mark, other) in product(powers[-1].items(), die.items()):
            more[_together([held, mark])] += way * other
        powers.append(more)
    return [
        (at, _together([mark, brought]), way * other * total ** (most - per[at]))
        for at, mark, way in cases
        for brought, other in powers[per[at]].items()
    ]


def _together(marks: Sequence[Mark]) -> Mark:
    sums, entries = zip(*marks, strict=True)
    return tuple(map(sum, zip(*sums, strict=True))), tuple(sorted(chain(*entries)))


def blank_marks(sources: Iterable[LikeDice], nothing: Mark) -> dict[LikeDice, list[Mark]]:
    """For the sources, and for those that they come from."""
    return {one: [nothing] * len(one.faces) for source in sources for one in family_of(source)}


@lru_cache(maxsize=256)
def sizes_of(pool: Anything) -> tuple[int, int]:
    """No fewer dice than the first number can be in the pool, and no more than the second."""
    if view := view_of(pool):
        return view_sizes(view)
    name, (inside, *settings) = pool.name, pool.arguments
    if name == "pool":
        least, most = map(sum, zip(*map(sizes_of, pool.arguments), strict=True))
        return least, most
    if name == "deck of":
        return 0, 10**9
    least, most = sizes_of(inside)
    if name in ("highest", "lowest"):
        return min(least, settings[0]), min(most, settings[0])
    if name.startswith("drop"):
        return max(0, least - settings[0]), max(0, most - settings[0])
    if name == "without":
        return max(0, least - sizes_of(settings[0])[1]), most
    if name == ":":
        return least * settings[0], most * settings[0]
    if name == "shared":
        return 0, min(most, sizes_of(settings[0])[1])
    return least if name == "mapped" else min(least, name in ("unique", "sets")), most


def view_sizes(view: DieView) -> tuple[int, int]:
    least = most = len(view.fixed)
    marks = blank_marks([source for source, _ in view.parts], ((0,), ()))
    for source, hands in view.parts:
        marks[source] = [((len(hand),), ()) for hand in hands]
    for source in marks:
        if source.drawn or not source.parent:
            sizes = [size for (size,), _ in outcomes(whole_batch(source), marks, ((0,), ()))]
            least += source.count * min(sizes, default=0)
            most += source.count * max(sizes, default=0)
    return least, most


@lru_cache(maxsize=256)
def faces_of(pool: Anything) -> frozenset[Face]:
    """Every face that the pool may show. A function of a face may refuse one."""
    if view := view_of(pool):
        return frozenset(view.faces())
    inside, change = per_die(pool)
    if inside is not pool:
        return frozenset(chain.from_iterable(map(change, faces_of(inside))))
    if pool.name == "sets":
        return frozenset(range(1, sizes_of(pool.arguments[0])[1] + 1))
    if pool.name == "deck of":
        raise Refusal(f"Cannot tell the faces of a deck made from {len(sources_of(pool))} rolls.")
    return frozenset().union(*map(faces_of, pool.arguments[: None if pool.name == "pool" else 1]))


def number_on(face: Face) -> int | None:
    """What the face adds to a total, unless it shows a text."""
    shown = face[1] if type(face) is tuple else face
    return shown if isinstance(shown, int) else None


def has_numbers(pool: Anything) -> bool:
    return None not in map(number_on, faces_of(pool))
