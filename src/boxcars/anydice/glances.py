"""Finds how little a function reads of a parameter: only some counts, say, or some positions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from boxcars.anydice.dice import AS_IT_IS, AnyDie
from boxcars.anydice.hands import Held, Seen
from boxcars.anydice.library import LIBRARY
from boxcars.anydice.operators import MIRRORED, Operators
from boxcars.anydice.scopes import Borrowing, assigned
from boxcars.anydice.tree import COMPARING, Construct

_SUMMING = frozenset("+-*/^&|")
_MOST_CALLS = 4
_MOST_GLANCES = 60


class Glance(NamedTuple):
    """One way in which a parameter is read, with an `operand` that is the same for every hand.

    `how` is `length`, `sum`, `place`, `count`, `contains`, `compare`, or `test` to compare one die.
    It is a type's letter where all the others hold only if the operand has that type.
    """

    how: str
    operand: Construct = Construct("number", 0, "0")
    sign: str = ""


class SeesAll(Exception):
    """The parameter is used in some other way."""


def glances(function: Construct, place: int, borrowing: Borrowing) -> list[Glance] | None:
    """None if it may read all of the value."""
    try:
        parameter = function.parts[place]
        return Onlooker(function, parameter.kind, borrowing, 0).at(parameter.text)
    except SeesAll:
        return None


class Onlooker:
    def __init__(self, function: Construct, kind: str, borrowing: Borrowing, depth: int) -> None:
        self._kind = kind
        self._block, self._borrowing, self._depth = function.parts[-1], borrowing, depth
        self._changing = assigned(self._block)
        self._assigned = {part.text for part in self._block.walk() if part.kind == "assign"}
        self._counters: list[str] = []

    def at(self, name: str) -> list[Glance]:
        if name in self._changing:
            raise SeesAll
        found = []
        for glance in self._look(self._block, name):
            found.append(glance)
            if len(found) > _MOST_GLANCES:
                raise SeesAll
        return found

    def _fixed(self, operand: Construct) -> Construct:
        for part in operand.walk():
            if part.kind == "call" or (part.kind == "name" and part.text in self._changing):
                raise SeesAll
        return operand

    def _is_one_place(self, place: Construct) -> bool:
        """Whether this is surely a number, though it changes."""
        if place.kind == "chain" and set(place.text.split()) <= _SUMMING:
            return all(map(self._is_one_place, place.parts))
        return place.kind == "number" or (place.kind == "name" and place.text in self._counters)

    def _look(self, part: Construct, name: str) -> Iterator[Glance]:
        inner = list(part.parts)
        direct = [one.kind == "name" and one.text == name for one in inner]
        if part.kind == "name" and part.text == name:
            raise SeesAll
        if part.kind == "call":
            yield from self._call(part, name, direct)
        elif part.kind == "loop":
            yield from self._loop(part, name, direct[0])
            return
        elif part.kind == "chain" and (sign := part.text.split()[0]) in COMPARING:
            for own, other in ((0, 1), (1, 0)):
                side = inner[own]
                is_a_die = side.text == "@" and side.parts[1][::2] == ("name", name)
                if direct[own] or (is_a_die and self._is_a_counter(side.parts[0])):
                    how = "compare" if direct[own] else "test"
                    yield Glance(how, self._fixed(inner[other]), sign if other else MIRRORED[sign])
                    direct[own] = True
                    break
            if any(one[::2] == ("name", name) for one in inner[2:]):
                raise SeesAll
        elif any(direct):
            yield from self._direct(part, direct)
        for one, is_done in zip(inner, direct, strict=True):
            if not is_done:
                yield from self._look(one, name)

    def _is_a_counter(self, place: Construct) -> bool:
        return place.kind != "number" and self._is_one_place(place)

    def _direct(self, part: Construct, direct: list[bool]) -> Iterator[Glance]:
        is_arithmetic = part.kind == "chain" and set(part.text.split()) <= _SUMMING
        if part.kind == "chain" and part.text == "@" and not direct[0]:
            yield Glance("place", self._fixed(part.parts[0]))
        elif is_arithmetic or (part.kind == "result" and not self._depth):
            yield Glance("sum")
        elif part.kind == "unary" and part.text == "#":
            yield Glance("length")
        else:
            raise SeesAll

    def _loop(self, loop: Construct, name: str, is_over_it: bool) -> Iterator[Glance]:
        over, block = loop.parts
        if not is_over_it:
            yield from self._look(over, name)
        else:
            # The loop's own name lasts beyond the loop, so every use of it counts.
            for glance in self._look_at_one(loop.text):
                yield glance._replace(how="test")
            yield Glance("test", sign="=")
        is_a_number = loop.text not in self._assigned
        self._counters += [loop.text] * is_a_number
        yield from self._look(block, name)
        del self._counters[len(self._counters) - is_a_number :]

    def _look_at_one(self, name: str) -> Iterator[Glance]:
        for part in self._block.walk():
            direct = [one[::2] == ("name", name) for one in part.parts]
            if part.kind == "call" and name in self._borrowing.names.get(part.text, ()):
                raise SeesAll
            if any(direct):
                if part.kind != "chain" or part.text not in COMPARING:
                    raise SeesAll
                sign = part.text if direct[0] else MIRRORED[part.text]
                yield Glance("compare", self._fixed(part.parts[direct[0]]), sign)

    def _call(self, call: Construct, name: str, direct: list[bool]) -> Iterator[Glance]:
        definitions = self._borrowing.definitions.get(call.text, [])
        if name in self._borrowing.names.get(call.text, ()) or direct.count(True) > 1:
            raise SeesAll
        if not any(direct):
            return
        place = direct.index(True)
        if not definitions and call.text == "count ? in ?":
            yield Glance("count", self._fixed(call.parts[1 - place]))
        elif not definitions and call.text == "? contains ?" and not place:
            yield Glance("contains", self._fixed(call.parts[1]))
        elif len(definitions) == 1 and self._depth < _MOST_CALLS and call.text not in LIBRARY:
            yield from self._inside(definitions[0], call, place)
        else:
            raise SeesAll

    def _inside(self, function: Construct, call: Construct, place: int) -> Iterator[Glance]:
        """What another function reads of it, with that one's operands put in this one's terms."""
        parameters = function.parts[:-1]
        own, names = parameters[place], [one.text for one in parameters]
        if own.kind not in (self._kind, "?"):
            yield Glance("sum")
            return
        given = dict(zip(names, call.parts, strict=True))
        kinds = {one.text: one.kind for one in parameters}
        if len(given) < len(names):
            raise SeesAll
        for glance in Onlooker(function, self._kind, self._borrowing, self._depth + 1).at(own.text):
            for part in glance.operand.walk():
                if part.kind == "name" and kinds.get(part.text, "?") != "?":
                    yield Glance(kinds[part.text], self._fixed(given[part.text]))
            yield glance._replace(operand=self._fixed(_put(glance.operand, given)))


def _put(operand: Construct, given: Mapping[str, Construct]) -> Construct:
    if operand.kind == "name" and operand.text in given:
        return given[operand.text]
    return operand._replace(parts=tuple(_put(part, given) for part in operand.parts))


def seen_by(
    ops: Operators, found: Iterable[tuple[Glance, Any]], faces: Held, is_number: bool
) -> Seen | None:
    """What the glances show of a die with these faces, given the values of their operands."""
    scores: list[Held] = []
    places: list[Held] = []
    tests: list[Held] = []
    for (how, _, sign), value in found:
        kind = type(value)
        if how in AS_IT_IS:
            if kind is not AS_IT_IS[how]:
                return None
        elif kind is AnyDie or (is_number and how not in ("compare", "count", "contains")):
            return None
        elif how == "length":
            continue
        elif how == "sum":
            scores.append(faces)
        elif how == "place":
            places.append(tuple([place - 1 for place in ops.sequence(value) if place > 0]))
        elif how == "count" or (how == "contains" and kind is int):
            scores.append(tuple(map(Counter(ops.sequence(value)).__getitem__, faces)))
        elif how == "test" or (how == "compare" and (is_number or kind is int)):
            answers: Any = tuple([ops.binary(sign, face, value) for face in faces])
            (tests if how == "test" else scores).append(answers)
        else:
            return None
    return Seen(*(tuple(dict.fromkeys(kind)) for kind in (scores, places, tests)))
