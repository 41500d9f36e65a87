"""What a text may ask for, and the checks that rolling and odds share."""

from collections.abc import Sequence
from math import floor, prod

from boxcars.dice import Die, faces_of
from boxcars.errors import Refusal, TooLarge
from boxcars.notation import tree
from boxcars.odds.operators import Value

MAX_CHARACTERS = 2_000
MAX_BRACKETS = 50
MAX_RESULTS = 100
MAX_MODIFIERS = 20
MAX_DICE = 10_000
MAX_DRAWN = 100_000
MAX_SIDES = 1_000_000
MAX_DIGITS = 18
MAX_DEPTH = 1_000

MAX_PROGRAM_CHARACTERS = 100_000
MAX_SCRIPT_CHARACTERS = 10_000
MAX_FUNCTIONS = 100
MAX_POOL = 100_000
MAX_NESTED_FIELDS = 100
MAX_OPTIONS = 10_000
MAX_STEPS = 250_000
MAX_CALL_DEPTH = 10_000


def dice_count(value: Value) -> int:
    count = floor(value)
    if count < 0:
        raise Refusal(f"Cannot roll {count} dice. Guard the count, as in (max(0, 1d4-2))d6.")
    if count > MAX_DICE:
        raise TooLarge(f"Cannot roll {count:,} dice in one term: the limit is {MAX_DICE:,}.")
    return count


def die_sides(value: Value) -> int:
    sides = floor(value)
    if sides < 1:
        raise Refusal(f"A die cannot have {sides} sides: it needs at least 1.")
    if sides > MAX_SIDES:
        raise TooLarge(f"A die cannot have {sides:,} sides: the limit is {MAX_SIDES:,}.")
    return sides


def check_ends(modifiers: Sequence[tree.Modifier], faces: Sequence[int]) -> None:
    """Refuse dice that would explode or be rerolled for ever."""
    for modifier in modifiers:
        if not isinstance(modifier, tree.Explode | tree.RerollRule) or not modifier.repeats:
            continue
        trigger = modifier.trigger(faces) if isinstance(modifier, tree.Explode) else modifier.on
        if trigger.hits(faces) == len(faces):
            verb, once = (
                ("explodes", "xo") if isinstance(modifier, tree.Explode) else ("rerolls", "ro")
            )
            raise Refusal(
                f"This roll could never end: every face of a die {verb}. "
                f"Leave a face out, or use {once} to do it once."
            )


def check_depth(depth: int | None) -> None:
    if depth is not None and not 0 <= depth <= MAX_DEPTH:
        raise Refusal(f"The depth must be from 0 to {MAX_DEPTH:,}.")


def check_product(product: tree.Product) -> None:
    if _magnitude(product) > 10**MAX_DIGITS:
        raise TooLarge(f"This multiplies to more than {MAX_DIGITS} digits. Use smaller numbers.")


def _magnitude(node: tree.Node | int | Die) -> int:
    """Roughly the largest numerator or denominator that the node can reach."""
    match node:
        case int():
            return max(node, 1)
        case Die():
            return max(1, *map(abs, faces_of(node)))
        case tree.Number(value):
            return max(abs(value.numerator), value.denominator)
        case tree.Term(count, sides):
            return _magnitude(count) * _magnitude(sides)
        case tree.Product(factors):
            return prod(map(_magnitude, factors))
        case tree.Comparison():
            return 1
    return sum(map(_magnitude, tree.children(node)))
