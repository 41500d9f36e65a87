"""What each sign means between numbers, sequences and dice."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NoReturn

from boxcars.anydice.dice import EMPTY, AnyDie, DiceMaker, Thing
from boxcars.anydice.hands import sum_of_places
from boxcars.anydice.limits import BIG, MAX_SEQUENCE, SHORT, Meter, too_big
from boxcars.anydice.plans import multiplied, paired
from boxcars.anydice.tree import COMPARING
from boxcars.notation.cursor import fault
from boxcars.odds import costs
from boxcars.odds.budget import OverBudget
from boxcars.odds.sums import tally as tallies
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally

# What AnyDice gives for 0 to a negative power, on a die.
_NO_POWER = -(2**63)
_BIG_BITS = BIG.bit_length()
_PASSES_AT_ONCE = 1_000


def divide(left: int, right: int) -> int:
    """It cuts towards zero, and dividing by 0 gives 0."""
    if not right:
        return 0
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def power(base: int, exponent: int) -> int:
    if abs(base) <= 1:
        return _NO_POWER if not base and exponent < 0 else base ** (exponent and 2 - exponent % 2)
    if (base.bit_length() - 1) * exponent > _BIG_BITS:
        too_big()
    return 0 if exponent < 0 else checked(base**exponent)


def checked(number: int) -> int:
    return number if -BIG < number < BIG else too_big()


ON_NUMBERS: dict[str, Callable[[Any, Any], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "^": power,
    "&": lambda left, right: 1 if left and right else 0,
    "|": lambda left, right: 1 if left or right else 0,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def kind_of(value: Thing) -> str:
    return {int: "a number", tuple: "a sequence"}.get(type(value), "a die")


class Operators:
    """The signs, where the types are not known beforehand or are not all numbers."""

    def __init__(self, text: str, meter: Meter) -> None:
        self.text, self.meter, self.dice = text, meter, DiceMaker(meter)
        self.highest_first = True
        self.explode_depth = 2

    def refuse(self, problem: str, at: int) -> NoReturn:
        raise fault(self.text, problem, at)

    def unset(self, name: str, at: int) -> NoReturn:
        self.refuse(f"{name} has no value here. Give it one first, as in {name}: 3.", at)

    def paid(self, value: Any) -> Any:
        """The value, once a pass over it is paid for."""
        if type(value) is tuple and len(value) > SHORT:
            self.meter.spend(costs.EACH_ITEM * len(value))
        return value

    def total(self, sequence: tuple[int, ...]) -> int:
        return checked(sum(sequence if len(sequence) <= SHORT else self.paid(sequence)))

    def number(self, value: Thing, role: str, at: int) -> int:
        if isinstance(value, AnyDie):
            self._not_a_die(role, at)
        return value if isinstance(value, int) else self.total(value)

    def _not_a_die(self, role: str, at: int) -> NoReturn:
        self.refuse(
            f"{role} must be a number, but this is a die. To use what it rolls, pass it to a "
            "function with a parameter such as ROLL:n.",
            at,
        )

    def condition(self, value: Thing, at: int) -> int:
        if type(value) is int:
            return value
        if type(value) is tuple:
            self.refuse("A condition must be a number, but this is a sequence. Compare it.", at)
        return self.number(value, "A condition", at)

    def passes(self, values: Any, cost: float, may_end: bool, at: int) -> Any:
        """What a loop goes over. One that `may_end` early is not refused for its length."""
        if type(values) is not tuple and type(values) is not range:
            self.refuse(
                f"A loop needs a sequence, but this is {kind_of(values)}. Put it in {{}}.", at
            )
        if len(values) > _PASSES_AT_ONCE:
            self.meter.foresee(0 if may_end else cost * len(values))
            return chain.from_iterable(self._paced(values, cost))
        self.meter.spend(cost * len(values))
        return values

    def _paced(self, values: Sequence[int], cost: float) -> Iterator[Sequence[int]]:
        for start in range(0, len(values), _PASSES_AT_ONCE):
            self.meter.spend(cost * _PASSES_AT_ONCE)
            yield values[start : start + _PASSES_AT_ONCE]

    def span(self, first: int, last: int) -> range:
        _check_length(last - first + 1)
        return range(first, last + 1)

    def repeat(self, item: Any, times: int) -> tuple[int, ...]:
        once = self.sequence(item)
        _check_length(len(once) * times)
        return self.kept(once * times) if once and times > 0 else ()

    def sequence(self, *items: Any) -> tuple[int, ...]:
        found: list[int] = []
        for item in items:
            if type(item) is int:
                found.append(item)
                continue
            if type(item) is AnyDie:
                item = () if item.empty else self.dice.faces(item)[0]
            found += item
            if len(found) > MAX_SEQUENCE:
                _check_length(len(found))
        return tuple(found) if len(found) <= SHORT else self.kept(tuple(found))

    def kept(self, sequence: tuple[int, ...]) -> tuple[int, ...]:
        if len(sequence) > SHORT:
            self.meter.made(40 * len(self.paid(sequence)))
        return sequence

    def as_die(self, value: Thing) -> AnyDie:
        """As a parameter of the type `d` takes it."""
        if isinstance(value, AnyDie):
            return value
        return self.dice.constant(value if isinstance(value, int) else self.total(value))

    def die(self, faces: Thing) -> AnyDie:
        if isinstance(faces, int):
            return self.dice.plain(faces)
        return self.dice.listed(faces) if isinstance(faces, tuple) else faces

    def roll(self, count: Thing, faces: Thing) -> AnyDie:
        if isinstance(count, AnyDie):
            return self.dice.rolled(count, self.die(faces))
        return self.dice.pool(
            count if isinstance(count, int) else self.total(count), self.die(faces)
        )

    def negative(self, value: Thing) -> Thing:
        if isinstance(value, AnyDie):
            return self.dice.negative(value)
        return -value if isinstance(value, int) else -self.total(value)

    def opposite(self, value: Thing) -> Thing:
        return self.binary("=", self.total(value) if isinstance(value, tuple) else value, 0)

    def length(self, value: Thing) -> int:
        if isinstance(value, AnyDie):
            return value.count
        return len(value if isinstance(value, tuple) else str(abs(value)))

    def pick(self, places: Thing, whole: Thing, at: int) -> Thing:
        """`places @ whole`."""
        if isinstance(places, AnyDie):
            self._not_a_die("The position before an @", at)
        places = (places,) if isinstance(places, int) else self.paid(places)
        assert isinstance(places, tuple)
        if isinstance(whole, AnyDie):
            return self._pick_dice(places, whole)
        if isinstance(whole, int):
            digits = str(abs(whole))[:: 1 if self.highest_first else -1]
            found = sum([int(digits[place - 1]) for place in places if 0 < place <= len(digits)])
            return -found if whole < 0 else found
        return checked(sum([whole[place - 1] for place in places if 0 < place <= len(whole)]))

    def _pick_dice(self, places: tuple[int, ...], pool: AnyDie) -> AnyDie:
        if pool is EMPTY:
            return EMPTY
        inside = [place for place in places if 0 < place <= pool.count]
        ranks = sorted([pool.count - p if self.highest_first else p - 1 for p in inside])
        if not ranks or pool.empty:
            return EMPTY if ranks else self.dice.constant(0)
        if ranks[-1] - ranks[0] + 1 == len(ranks) == len(set(ranks)):
            return self.dice.ranks((pool,), ranks[0], ranks[-1] + 1)
        return sum_of_places(self.dice, self.meter, pool, tuple(ranks))

    def binary(self, sign: str, left: Any, right: Any) -> Thing:
        """Any sign but `d` and `@`."""
        if type(left) is AnyDie or type(right) is AnyDie:
            return self._on_dice(sign, left, right)
        if sign not in COMPARING:
            left = left if type(left) is int else self.total(left)
            right = right if type(right) is int else self.total(right)
            return checked(ON_NUMBERS[sign](left, right))
        if type(left) is type(right):
            return 1 if ON_NUMBERS[sign](self.paid(left), right) else 0
        if type(left) is int:
            sign, left, right = MIRRORED[sign], right, left
        return self.count(left, sign, right)

    def count(self, sequence: tuple[int, ...], sign: str, number: int) -> int:
        """How many of the sequence compare with the number like this."""
        if len(sequence) > SHORT:
            self.paid(sequence)
        if sign == "=":
            return sequence.count(number)
        found, holds = 0, ON_NUMBERS[sign]
        for item in sequence:
            if holds(item, number):
                found += 1
        return found

    def _on_dice(self, sign: str, left: Any, right: Any) -> Thing:
        dice = self.dice
        if type(left) is tuple:
            left = self.total(left)
        if type(right) is tuple:
            right = self.total(right)
        if type(left) is AnyDie and left.empty:
            other: Thing = right
            return self.negative(other) if sign == "-" else other if sign in "+|" else EMPTY
        if type(right) is AnyDie and right.empty:
            other = left
            return other if sign in "+-|" else EMPTY
        if sign in "+-":
            right = right if sign == "+" else self.negative(right)
            return dice.add(right, left) if type(left) is int else dice.add(left, right)
        return dice.planned(_plan, sign, left, right)


def _check_length(length: int) -> None:
    if length > MAX_SEQUENCE:
        raise OverBudget(f"it makes a sequence of more than {MAX_SEQUENCE:,} numbers")


def _plan(planner: Planner, sign: str, *sides: Tally | int) -> Odds:
    left, right = (tallies.certain(side) if isinstance(side, int) else side for side in sides)
    if sign in COMPARING:
        if left.size < right.size:
            sign, left, right = MIRRORED[sign], right, left
        if sign != "!=":
            return planner.compare(left, right, sign)
        return planner.apply(planner.compare(left, right, "="), lambda equal: 1 - equal)
    if sign == "*":
        return multiplied(planner, left, right)
    if sign == "/":
        is_plain = left.low >= 0 < right.low
        return paired(planner, left, right, operator.floordiv if is_plain else divide)
    if sign == "^":
        planner.budget.spend(costs.A_POWER * left.size * right.size)
    else:
        left, right = (planner.now(_plan(planner, "!=", side, 0)) for side in (left, right))
    return paired(planner, left, right, ON_NUMBERS[sign])
