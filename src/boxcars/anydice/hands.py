"""The hands that a pool can show, with those that a function cannot tell apart taken as one."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from boxcars.anydice.dice import AnyDie, DiceMaker, check_dice
from boxcars.anydice.limits import Meter
from boxcars.odds import costs
from boxcars.odds.budget import OverBudget, check_bits
from boxcars.odds.falls import fall_count, falls

Held: TypeAlias = tuple[int, ...]

_MAX_CELLS = 40_000_000
_CELLS_IN_A_CASE = 25


class Seen(NamedTuple):
    """All that is read of a hand. A score or a test has one number for each face of the die."""

    scores: tuple[Held, ...] = ()
    """Each is added up over the hand."""
    places: tuple[Held, ...] = ()
    """The dice at each of these sets of places, counted from 0, are added up."""
    tests: tuple[Held, ...] = ()
    """Each is asked of single dice, in their order."""


def hands(
    dice: DiceMaker, meter: Meter, pool: AnyDie, highest_first: bool, seen: Seen | None
) -> dict[Held, int]:
    """Sorted hands and their weights. With `seen`, one hand stands for all that look like it."""
    key = "hands", pool.one or pool, pool.count, highest_first, seen
    found: dict[Held, int] | None = meter.known.get(key)
    if found is not None:
        return found
    check_dice(count := pool.count)
    check_bits(count * (dice.tally(pool.one or pool).bits - 1))
    faces, ways = dice.faces(pool.one or pool)
    bits = count * sum(ways).bit_length()
    weights = _merged(faces, ways, seen) if seen else dict(zip(faces, ways, strict=True))
    die = {(face,): weights[face] for face in sorted(weights, reverse=highest_first)}
    tidy = _first_alike(faces, seen) if seen and _saves(seen, len(die), count) else None
    cells = count + _CELLS_IN_A_CASE + bits // 64

    def pay(cases: int) -> None:
        meter.spend(costs.listing_hands(cases * (3 if tidy else 1), bits, 0, count))
        if cases * cells > _MAX_CELLS * (4 if tidy else 2):
            raise _too_many()

    if not tidy and fall_count(len(die), count) * cells > _MAX_CELLS:
        raise _too_many()
    found = falls({(): 1}, die, count, tidy, pay)
    meter.made(len(found) * cells * 8)
    meter.remember(key, found)
    return found


def _too_many() -> OverBudget:
    return OverBudget("its dice can fall in too many ways")


def _merged(faces: Sequence[int], ways: Sequence[int], seen: Seen) -> dict[int, int]:
    """One face for all that score alike. Where order is read, they must be neighbours too."""
    if seen.places:
        return dict(zip(faces, ways, strict=True))
    looks: list[Hashable] = list(zip(*seen.scores, *seen.tests, [0] * len(faces), strict=True))
    if seen.tests:
        looks = [place for place, (_, run) in enumerate(groupby(looks)) for _ in run]
    first: dict[Hashable, int] = {}
    weights: Counter[int] = Counter()
    for face, way, look in zip(faces, ways, looks, strict=True):
        weights[first.setdefault(look, face)] += way
    return weights


def _saves(seen: Seen, faces: int, count: int) -> bool:
    """Whether enough hands look alike to be worth finding them."""
    if seen.tests or count < 3:
        return False
    return len(seen.scores) + len(seen.places) + 1 < min(faces, count)


def _first_alike(faces: Sequence[int], seen: Seen) -> Callable[[Held], Held]:
    """Hands are dealt in order, so two that look alike so far will look alike at the end."""
    packed = dict.fromkeys(faces, 0)
    for score in seen.scores:
        # There is room for the scores of any pool, so that one sum stands for all of them.
        room = max(map(abs, score)) << 18 | 1
        packed = {face: packed[face] * room + one for face, one in zip(faces, score, strict=True)}
    points, places = packed.__getitem__, seen.places
    first: dict[Hashable, Held] = {}

    def tidy(hand: Held) -> Held:
        size = len(hand)
        look = [size, sum(map(points, hand))]
        for group in places:
            found = 0
            for place in group:
                if place < size:
                    found += hand[place]
            look.append(found)
        return first.setdefault(tuple(look), hand)

    return tidy


def sum_of_places(dice: DiceMaker, meter: Meter, pool: AnyDie, ranks: Held) -> AnyDie:
    """For ranks with gaps or repeats, which the tuned kernels do not take."""
    totals: Counter[int] = Counter()
    found = hands(dice, meter, pool, False, Seen(places=(ranks,)))
    meter.spend(costs.steps(len(found) * (len(ranks) + 5)))
    for hand, way in found.items():
        totals[sum([hand[rank] for rank in ranks])] += way
    return dice.mixed(totals)
