"""Builds nodes, as plain dice text wherever that can say the same."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import floor

from msgspec.structs import replace

from boxcars.dice import Die, Sides, faces_of
from boxcars.errors import Refusal
from boxcars.notation import limits, tree
from boxcars.notation.tree import Clamp, Count, Keep, Modifier, Number, Term
from boxcars.odds.operators import COMPARISONS, PRODUCTS
from boxcars.scripts.pools import amount
from boxcars.scripts.tree import Apply, Node, VariableDice, is_plain
from boxcars.scripts.values import (
    Anything,
    Face,
    FallenDice,
    as_number,
    as_pool,
    face_text,
    has_text,
)

PLAIN_OPERATIONS = frozenset({"+", "-", *PRODUCTS, *COMPARISONS, *tree.FUNCTIONS, *tree.EXTREMES})


def applied(name: str, arguments: Sequence[Node], at: int) -> Node:
    plain = tuple(one for one in arguments if is_plain(one))
    if len(plain) < len(arguments) or name not in PLAIN_OPERATIONS:
        return Apply(name, tuple(arguments), at=at)
    if name == "+":
        return tree.Sum(plain)
    if name == "-":
        return tree.Negative(plain[0])
    if name in COMPARISONS:
        return tree.Comparison(plain[0], name, plain[1])
    if name not in PRODUCTS:
        return tree.Call(name, plain)
    left, right = plain
    if isinstance(left, tree.Product):
        product = tree.Product((*left.factors, right), (*left.signs, name))
    else:
        product = tree.Product(plain, (name,))
    limits.check_product(product)
    return product


def kept(pool: Node, keep: Keep, number: Node, at: int) -> Apply:
    name = ("drop " if keep.drop else "") + ("highest" if keep.highest else "lowest")
    return Apply(name, (pool, number), at=at)


def gives_pool(node: tree.Node) -> bool:
    """Whether plain dice text gives the dice that it keeps, and not only a number."""
    node = tree.unlabelled(node)
    return isinstance(node, Term | tree.Braces) and not node.counting and tree.is_whole(node)


def members_as_pool(members: Sequence[Node], pooled: bool, at: int) -> Apply:
    """The dice of a group, or its members' totals."""
    totals = (one if pooled else Apply("floor", (one,), at=at) for one in members)
    return Apply("pool", tuple(totals), at=at)


@lru_cache(maxsize=64)
def die_of(faces: FallenDice, name: str = "") -> Die:
    """A die that shows these faces. Texts and records get numbers, and are its labels."""
    if not faces:
        raise Refusal("A die needs at least 1 side. Give it a face, as in d{0..9}.")
    if not name:
        listed = ",".join(map(_label, dict.fromkeys(faces) if has_text(faces) else faces))
        name = "d{" + (listed if len(listed) <= 40 else listed[:39] + "…") + "}"
    if not has_text(faces):
        return Die(tuple(faces), name)  # type: ignore[arg-type]
    first = max((face for face in faces if isinstance(face, int)), default=0) + 1
    others = dict.fromkeys(face for face in faces if not isinstance(face, int))
    numbers = {face: number for number, face in enumerate(others, first)}
    die = _LabelledDie(
        tuple(face if isinstance(face, int) else numbers[face] for face in faces),
        name,
        labels=tuple((number, _label(face)) for face, number in numbers.items()),
    )
    die.shows = {number: face for face, number in numbers.items()}
    return die


class _LabelledDie(Die):
    """A label is only text, so this keeps the face that each one stands for."""

    shows: dict[int, Face]


def _label(face: Face) -> str:
    return face_text(face) if isinstance(face, tuple) else str(face)


def labels_of(sides: object) -> Mapping[int, Face]:
    """The text or the record that each numbered face stands for."""
    if isinstance(sides, _LabelledDie):
        return sides.shows
    return dict(sides.labels) if isinstance(sides, Die) else {}


def opened(term: Term, at: int) -> VariableDice:
    """The dice of a term that counts nothing, in the form that can be given other parts."""
    count = Number(term.count) if isinstance(term.count, int) else term.count
    if isinstance(term.sides, int | Die):
        return VariableDice((count,), term.sides, term.modifiers, None, (), at=at)
    return VariableDice((count, term.sides), "size", term.modifiers, None, (), at=at)


def fixed(dice: VariableDice, values: Sequence[Anything]) -> Term:
    """The plain term that these dice are, once their parts have values."""
    count, *rest = values
    sides: Sides
    if dice.sides == "size":
        sides = limits.die_sides(as_number(rest.pop(0)))
    elif dice.sides == "faces":
        sides = die_of(as_pool(rest.pop(0)))
    else:
        sides = dice.sides
    modifiers, counting = list(dice.modifiers), dice.counting
    for place, value in zip(dice.places, rest, strict=True):
        number = floor(as_number(value))
        if place < len(modifiers):
            modifiers[place] = _with_number(modifiers[place], number)
        else:
            assert counting
            counting = _counting_with(counting, place == len(modifiers), number)
    if modifiers or counting:
        if labels_of(sides):
            raise Refusal('Dice that show texts take no modifiers. Use count(p, "hit") or only.')
        limits.check_ends(modifiers, faces_of(sides))
    return Term(limits.dice_count(as_number(count)), sides, tuple(modifiers), counting)


def simplest(dice: VariableDice) -> Node:
    """A plain term, if only the count and the size are open and both are plain dice text."""
    parts = [part for part in dice.parts if is_plain(part)]
    if len(parts) < len(dice.parts) or dice.sides == "faces" or labels_of(dice.sides):
        return dice
    if all(isinstance(part, Number) for part in parts):
        return fixed(dice, [part.value for part in parts if isinstance(part, Number)])
    if dice.places:
        return dice
    count = limits.dice_count(parts[0].value) if isinstance(parts[0], Number) else parts[0]
    sides = parts[1] if dice.sides == "size" else dice.sides
    if isinstance(sides, Number):
        sides = limits.die_sides(sides.value)
    if isinstance(sides, int | Die):
        limits.check_ends(dice.modifiers, faces_of(sides))
    return Term(count, sides, dice.modifiers, dice.counting)


def _with_number(modifier: Modifier, number: int) -> Modifier:
    if isinstance(modifier, Keep):
        return replace(modifier, amount=amount(number))
    if isinstance(modifier, Clamp):
        return replace(modifier, bound=number)
    assert modifier.on
    return replace(modifier, on=replace(modifier.on, number=number))


def _counting_with(counting: Count, is_success: bool, number: int) -> Count:
    if is_success:
        return replace(counting, success=replace(counting.success, number=number))
    assert counting.failure
    return replace(counting, failure=replace(counting.failure, number=number))
