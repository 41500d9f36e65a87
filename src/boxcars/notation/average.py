"""The mean of dice text, for rolls of any size."""

from fractions import Fraction

from msgspec.structs import replace

from boxcars.dice import Die, faces_of
from boxcars.errors import TooLarge
from boxcars.notation.odds import quick_distribution
from boxcars.notation.tree import (
    Explode,
    Keep,
    Labelled,
    Negative,
    Node,
    Number,
    Sum,
    Term,
    is_whole,
)

# Cutting explosions short moves a mean by far less than this share of it.
_CUT_ERROR = Fraction(1, 10**7)


def mean(node: Node) -> Fraction:
    """The mean total. Means add up, so a sum of many dice needs no table of its odds."""
    match node:
        case Number(int(value)):
            return Fraction(value)
        case Sum(parts) if is_whole(node):
            return sum(map(mean, parts), Fraction(0))
        case Negative(operand) if is_whole(node):
            return -mean(operand)
        case Labelled(operand):
            return mean(operand)
        case Term(int(count), int() | Die(), modifiers) if Keep not in map(type, modifiers):
            return count * _mean_of_one(node)
    return _from_odds(node)


def _mean_of_one(term: Term) -> Fraction:
    assert isinstance(term.sides, int | Die)
    faces = faces_of(term.sides)
    face = Fraction(sum(faces), len(faces))
    match term.modifiers, term.counting:
        case (), None:
            return face
        case (Explode() as explode,), None:
            chance = Fraction(explode.trigger(faces).hits(faces), len(faces))
            extra_dice = chance / (1 - chance) if explode.repeats else chance
            return face + extra_dice * (face - explode.penalty)
    return _from_odds(replace(term, count=1))


def _from_odds(node: Node) -> Fraction:
    # A mean is wanted in mid-roll, when everyone else is waiting for the campaign's lock.
    if (odds := quick_distribution(node)) is None:
        raise TooLarge("The mean of those dice would take too long to work out. Roll them instead.")
    found = odds.mean()
    if not odds.cut:
        return found
    # A mean of exactly 21 must not round down to 20 for the sake of one roll in a billion.
    simple = found.limit_denominator(1_000)
    return simple if abs(simple - found) < _CUT_ERROR * (1 + abs(found)) else found
