"""Every way that like dice can fall. This is the one place that lists them."""

from collections.abc import Callable, Mapping
from math import comb
from typing import Any, TypeAlias

from boxcars.odds.budget import check_cases

# What the dice hold between them: a tuple of faces, or a sum.
Held: TypeAlias = Any

_COUNTLESS = 10**18


def fall_count(faces: int, count: int) -> int:
    """How many different sets `count` dice can show, or a huge number where that is one."""
    return comb(faces + count - 1, count) if min(faces - 1, count) < 30 else _COUNTLESS


def power(base: int, exponent: int) -> int:
    """Factors of two are shifted in, which is far quicker than multiplying by them."""
    twos = (base & -base).bit_length() - 1 if base else 0
    return int((base >> twos) ** exponent << twos * exponent)


def falls(
    before: Mapping[Held, int],
    die: Mapping[Held, int],
    count: int,
    tidy: Callable[[Held], Held] | None = None,
    pay: Callable[[int], None] = lambda cases: None,
    drawn: bool = False,
) -> dict[Held, int]:
    """The ways to hold each thing, once `count` of the die are added to what was held `before`.

    `tidy` gives one form to things that are alike, and `pay` is told of each batch of cases
    beforehand. `drawn` dice are cards, with the weights as the deck.
    """
    faces = [(face, way) for face, way in die.items() if way]
    found: dict[Held, int] = {}
    if not count:
        return dict(before)
    if count == 1 or not faces:
        pay(len(before) * len(faces))
        for held, weight in before.items():
            for face, way in faces:
                whole = tidy(held + face) if tidy else held + face
                found[whole] = found.get(whole, 0) + weight * way
        return found
    # A case starts with all its dice on the last face, and they are moved off it a face at a time.
    last, last_way = faces.pop()
    on_last = 1 if drawn else power(last_way, count)
    cases = {(count, held): way * on_last for held, way in before.items()}
    for index, (face, way) in enumerate(faces, 1):
        pay(coming := sum([left + 1 for left, _ in cases]))
        check_cases(coming)
        is_final = index == len(faces) and not drawn
        for (left, held), weight in list(cases.items()):
            for moved in range(1, (min(left, way) if drawn else left) + 1):
                if drawn:
                    weight = weight * (way + 1 - moved) // moved
                else:
                    weight = weight * (left * way) // (moved * last_way)
                left, held = left - 1, held + face
                if left and not is_final:
                    key = left, tidy(held) if tidy else held
                    cases[key] = cases.get(key, 0) + weight
                else:
                    whole = tidy(held + last * left) if tidy else held + last * left
                    found[whole] = found.get(whole, 0) + weight
    pay(len(cases))
    for (left, held), weight in cases.items():
        if weight := weight * comb(last_way, left) if drawn else weight:
            whole = tidy(held + last * left) if tidy else held + last * left
            found[whole] = found.get(whole, 0) + weight
    return found
