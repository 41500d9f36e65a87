"""Pools whose dice have not fallen yet, and values that wait on them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import getitem
from typing import TypeAlias

from msgspec import Struct

from boxcars.odds.budget import OverBudget
from boxcars.scripts import pools
from boxcars.scripts.functions import CONVERSIONS, FUNCTIONS, Function
from boxcars.scripts.values import Anything, Face, FallenDice, as_single, pool_of

_LARGEST = 300
ENDS = ("highest", "lowest", "drop highest", "drop lowest")


class LikeDice(Struct, frozen=True, cache_hash=True):
    """`count` like dice, each of which ends as `hands[i]` in `ways[i]` out of `total`.

    A hand holds several dice if they explode. If `drawn`, these are cards from a deck that holds
    `ways[i]` of each. `site` tells apart equal dice that are rolled in different places.

    Cards with a `parent` are drawn once that hand is out of the deck. Dice with one are brought by
    its dice, `per[i]` by each that shows its face i, and `count` is then the most there can be.
    """

    site: int
    count: int
    hands: tuple[FallenDice, ...]
    ways: tuple[int, ...]
    total: int
    drawn: bool
    faces: tuple[Face, ...]
    """Every face in the hands, lowest first. If each hand is one die, they come in this order."""
    is_single: bool
    parent: "LikeDice | None" = None
    per: tuple[int, ...] = ()


def family_of(source: LikeDice) -> list[LikeDice]:
    """The source, after those that it comes from."""
    return [*family_of(source.parent), source] if source.parent else [source]


def source_of(
    site: int, count: int, hands: Mapping[FallenDice, int], total: int, drawn: bool
) -> LikeDice:
    faces = pool_of(set().union(*hands))
    is_single = all(len(hand) == 1 for hand in hands)
    ordered = tuple([FallenDice((face,)) for face in faces] if is_single else hands)
    ways = tuple(map(hands.__getitem__, ordered))
    return LikeDice(site, count, ordered, ways, total, drawn, tuple(faces), is_single)


class FaceStep(Struct, frozen=True, eq=False):
    """The step of a `by_face`. It may only be one that `adds` something to the value so far.

    It takes any count past that pool's place in `caps` as that one. Two values so far lead to the
    same at a face that shows, if they have the same `summary` there.
    """

    run: Callable[..., Anything]
    summary: Callable[[Anything, Face], Anything]
    adds: bool
    tallies: tuple[str, ...]
    """The fields of a record that it only adds to."""
    caps: tuple[int | None, ...]


class Deferred(Struct, frozen=True, cache_hash=True):
    """A function of arguments, at least one of which is unrolled."""

    name: str
    arguments: tuple[Anything, ...]
    size: int
    """How many nodes it has, counting each as often as it is used."""


Unrolled: TypeAlias = LikeDice | Deferred
UNROLLED = frozenset({LikeDice, Deferred})


def _by_face(step: FaceStep, so_far: Anything, *rolled: FallenDice, way: int = 1) -> Anything:
    for face, *counts in list(pools.by_face(*rolled))[::way]:
        so_far = step.run(so_far, face, *counts)
    return so_far


def less_tallies(record: tuple[Anything, ...], places: Sequence[int]) -> tuple[Anything, ...]:
    return tuple([0 if at in places else value for at, value in enumerate(record)])


def _compared(pool: FallenDice, bar: FallenDice, sign: str) -> FallenDice:
    return pools.only(pool, FUNCTIONS[f"test {sign}"].apply([bar]))


def _widest(pool: FallenDice) -> FallenDice:
    return pools.matches(pool, pools.total(pools.highest(pools.sets(pool))))


def _weighted(cap_and_factors: tuple[Sequence[int], Sequence[int]], *measures: int) -> int:
    return sum(factor * one for factor, one in zip(cap_and_factors[1], measures, strict=True))


# `weighted` is a sum of measures, each times a factor. From any cap up, all sums will be alike.
# What is `unread` is passed over by the observer.
_FUNCTIONS = FUNCTIONS | {
    "single": Function(as_single, ("made",), "made"),
    "by_face": Function(_by_face, ("made", "made", "pool"), "made"),
    "by_face_down": Function(partial(_by_face, way=-1), ("made", "made", "pool"), "made"),
    "compared": Function(_compared, ("pool", "pool", "made"), "dice"),
    "widest": Function(_widest, ("pool",), "dice"),
    "tally of": Function(getitem, ("made",), "number"),
    "less tallies": Function(less_tallies, ("made",), "made"),
    "unread": Function(lambda value: value, ("made",), "made"),
    "weighted": Function(_weighted, ("made",), "number"),
}


def deferred(name: str, arguments: Sequence[Anything]) -> Anything:
    """The function's value or, if that depends on dice that have not fallen, what stands for it."""
    function = _FUNCTIONS[name]
    if UNROLLED.isdisjoint(map(type, arguments)):
        return function.apply(arguments)
    ready = [
        one if type(one) in UNROLLED else CONVERSIONS[function.wants(at)](one)
        for at, one in enumerate(arguments)
    ]
    if name == "pool":
        return _joined(ready)
    if name == "without" and (rest := without_ends(*ready)):
        return rest
    if name == "single" and not is_pool(ready[0]):
        return ready[0]
    if name in ENDS:
        ready[1:] = [pools.amount(ready[1]) if ready[1:] else 1]
    elif name == "matches" and not ready[1:]:
        ready.append(2)
    elif name == ":":
        pools.amount(ready[1])
    return _waiting(name, ready)


def _waiting(name: str, arguments: Sequence[Anything]) -> Deferred:
    size = 1 + sum(map(size_of, arguments))
    if size > _LARGEST:
        raise OverBudget(f"one of its pools is made in more than {_LARGEST} steps")
    return Deferred(name, tuple(arguments), size)


def without_ends(pool: Anything, others: Anything) -> Deferred | None:
    """A pool less its own highest or lowest dice, or both, as a drop, which keeps far less."""
    ends = others.arguments if named(others, "pool") else (others,)
    for end in ends:
        if not named(end, "highest", "lowest"):
            return None
        # Dropping from one end leaves the other as it was, until nothing is left.
        opposite = "drop lowest" if end.name == "highest" else "drop highest"
        whole, amount = end.arguments
        if whole != pool and not (named(pool, opposite) and whole == pool.arguments[0]):
            return None
        pool = _waiting("drop " + end.name, (pool, amount))
    return pool if type(pool) is Deferred else None


def _joined(parts: Sequence[Anything]) -> Anything:
    flat = [one for part in parts for one in (part.arguments if named(part, "pool") else (part,))]
    fallen = pools.joined(*[one for one in flat if type(one) is FallenDice])
    rest = [one for one in flat if type(one) is not FallenDice] + [fallen] * bool(fallen)
    return rest[0] if len(rest) == 1 else _waiting("pool", rest)


def named(value: Anything, *names: str) -> bool:
    return type(value) is Deferred and value.name in names


def with_fallen(value: Anything, fallen: Mapping[Unrolled, Anything]) -> Anything:
    """The value, once some of what it waits on is known."""
    if type(value) not in UNROLLED:
        return value
    if value in fallen:
        return fallen[value]
    if type(value) is LikeDice:
        return value
    return deferred(value.name, [with_fallen(one, fallen) for one in value.arguments])


def is_asked(value: Anything) -> bool:
    return type(value) in UNROLLED and not named(value, "unread")


def is_pool(value: Unrolled) -> bool:
    return isinstance(value, LikeDice) or _FUNCTIONS[value.name].gives in ("dice", "pool")


def size_of(value: Anything) -> int:
    """The number of nodes in the value, for costs."""
    return value.size if type(value) is Deferred else 1


def sources_of(value: Anything) -> list[LikeDice]:
    found, waiting = dict[LikeDice, None](), [value]
    for one in waiting:
        if type(one) is Deferred:
            waiting += one.arguments
        elif type(one) is LikeDice:
            found |= dict.fromkeys(family_of(one))
    return list(found)


def first_site(value: Unrolled) -> int:
    return sources_of(value)[0].site
