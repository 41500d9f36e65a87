"""Calls of functions: once for plain values, and once for each way that dice can fall."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, product, starmap
from math import prod
from typing import Any, NamedTuple

from boxcars.anydice.dice import AS_IT_IS, EMPTY, AnyDie, Thing
from boxcars.anydice.glances import Glance, glances, seen_by
from boxcars.anydice.hands import Seen, hands
from boxcars.anydice.library import LIBRARY
from boxcars.anydice.machine import Machine
from boxcars.anydice.scopes import assigned
from boxcars.anydice.tree import Construct
from boxcars.anydice.writer import ANY, BITS, UNSET
from boxcars.notation.cursor import Fault
from boxcars.odds import costs
from boxcars.odds.budget import check_table
from boxcars.odds.falls import fall_count
from boxcars.odds.sums.polynomial import scaled

_CASES_AT_ONCE = 20_000
# With fewer cases than this, it takes longer to find those that are alike than to run them.
_WORTH_A_LOOK = 150


class Compiled(NamedTuple):
    """A function's body for one set of types. It takes the values last first."""

    run: Callable[..., Any]
    cost: float


class Routine:
    """Whatever is now defined under one shape. Its results are remembered by their arguments."""

    def __init__(self, machine: Machine, shape: str) -> None:
        self._machine, self._ops, self._meter = machine, machine.ops, machine.meter
        self._shape = shape
        self._known = machine.meter.known
        self._height = machine.borrowing.heights.get(shape, 1)
        self._borrowed = machine.borrowing.names.get(shape, [])
        self._builtin = LIBRARY.get(shape)
        self._function: Construct | None = None
        self._wanted = self._builtin.types if self._builtin else ""
        self._names: list[str] = []
        self._carried: list[str] = []
        self._changed: set[str] = set()
        self._versions: dict[tuple[object, ...], Compiled] = {}
        self._glances: dict[int, list[Glance] | None] = {}

    def define(self, function: Construct) -> None:
        if function is self._function:
            return
        self._function, self._builtin = function, None
        *parameters, block = function.parts
        self._wanted = "".join([one.kind for one in parameters])
        names = [*[one.text for one in parameters], *self._borrowed]
        # Of two parameters with one name, the first is the one that is seen.
        first = {name: place for place, name in reversed(list(enumerate(names)))}
        self._names = [name if first[name] == n else f"unused{n}" for n, name in enumerate(names)]
        changed = assigned(block)
        self._changed = changed.intersection(self._names[: len(parameters)])
        # What one call for a roll of the dice sets, the call for the next roll can read.
        self._carried = [name for name in self._names[len(parameters) :] if name in changed]
        self._versions, self._glances = {}, {}
        self._meter.spend(costs.WRITING_A_PART * sum(1 for _ in block.walk()) / 4)
        self._machine.era += 1

    def call(self, at: int, room: int, *values: Any) -> Thing:
        """`room` is how many calls may still be nested, and the values end with borrowed ones."""
        if room > self._height:
            room = self._height
        key = self, self._machine.era, room, values
        found: Thing | None = self._known.get(key)
        if found is None:
            if version := self._versions.get((room == 1, *map(type, values))):
                self._meter.spend(version.cost)
                found = version.run(room - 1, *values[::-1])
            else:
                found = self._fit(at, room, list(values))
            self._meter.remember(key, found)
        assert found is not None
        return found

    def _fit(self, at: int, room: int, values: list[Any]) -> Any:
        """Give each parameter the type that it wants."""
        if not self._function and not self._builtin:
            self._machine.no_function(self._shape, at)
        ops, rolled = self._ops, []
        self._meter.spend(costs.FITTING_A_CALL)
        for place, wanted in enumerate(self._wanted):
            value = values[place]
            if wanted == "?" or type(value) is AS_IT_IS[wanted]:
                continue
            if type(value) is int and wanted == "s":
                values[place] = (value,)
                continue
            values[place] = die = ops.as_die(value)
            if wanted != "d":
                if die.empty:
                    return EMPTY
                rolled.append(place)
        if self._builtin:
            del values[len(self._wanted) :]
            if not rolled:
                return self._builtin.body(ops, *values)
            if self._builtin.whole and (found := self._builtin.whole(ops, *values)) is not None:
                return found
        if rolled:
            return self._expand(room, values, rolled)
        version = self._compiled(room, values, False)
        self._meter.spend(version.cost)
        return version.run(room - 1, *values[::-1])

    def _compiled(self, room: int, values: Sequence[Any], is_rolled: bool) -> Compiled:
        if builtin := self._builtin:
            return Compiled(lambda _, *given: builtin.body(self._ops, *given[::-1]), costs.A_CALL)
        key = room == 1, *map(type, values), *["rolled"] * is_rolled
        if key not in self._versions:
            assert self._function
            types = {name: BITS[type(one)] for name, one in zip(self._names, values, strict=True)}
            carried = self._carried * is_rolled
            writer = self._machine.writer(types | dict.fromkeys(carried, ANY | UNSET))
            writer.is_deepest, writer.sums_results = room == 1, is_rolled
            writer.body(self._function.parts[-1], "  ")
            run = self._machine.function(writer, self._names[::-1], carried)
            self._versions[key] = Compiled(run, writer.cost + costs.A_CALL)
        return self._versions[key]

    def _expand(self, room: int, values: list[Any], rolled: list[int]) -> AnyDie:
        columns: list[Sequence[Any]] = [(value,) for value in values]
        weights = []
        is_large = prod([self._size(place, values[place]) for place in rolled]) > _WORTH_A_LOOK
        for place in rolled:
            seen = self._seen(place, values, rolled) if is_large else None
            columns[place], ways = self._falls(place, values[place], seen)
            weights.append(ways)
        if self._changed and self._changed - {self._names[rolled[0]]}:
            self._machine.reassigning.add(self._shape)
        version = self._compiled(room, [column[0] for column in columns], True)
        cases, bits = prod(map(len, weights)), sum([max(ways).bit_length() for ways in weights])
        each = version.cost - costs.A_CALL + costs.a_case_of_a_call(1, bits, 0, len(values))
        self._meter.foresee(min(cases, 10**18) * each)
        # The first argument changes fastest, which a function that carries names can see.
        heads: list[Sequence[Any]] = [(room - 1,)]
        if self._carried:
            heads = [((room - 1, [values[self._names.index(name)] for name in self._carried]),)]
        results = starmap(version.run, product(*heads, *columns[::-1]))
        return self._gathered(zip(results, _products(weights), strict=True), cases, each, bits)

    def _gathered(
        self, results: Iterator[tuple[Any, int]], cases: int, each: float, bits: int
    ) -> AnyDie:
        found: dict[Any, int] = {}
        so_far = found.get
        for done in range(0, cases, _CASES_AT_ONCE):
            self._meter.spend(costs.EXPANDING_A_CALL + each * min(cases - done, _CASES_AT_ONCE))
            for result, weight in islice(results, _CASES_AT_ONCE):
                found[result] = so_far(result, 0) + weight
            check_table(len(found), len(found) * bits)
        return self._ops.dice.mixed(found)

    def _size(self, place: int, die: AnyDie) -> int:
        if self._wanted[place] == "n":
            return self._ops.dice.tally(die).size
        return fall_count(self._ops.dice.tally(die.one or die).size, min(die.count, 10**6))

    def _falls(self, place: int, die: AnyDie, seen: Seen | None) -> tuple[Sequence[Any], list[int]]:
        dice, is_number = self._ops.dice, self._wanted[place] == "n"
        if is_number and not seen:
            return dice.faces(die)
        die = dice.flat(die) if is_number else die
        is_down = self._ops.highest_first and die.count > 1
        found = hands(dice, self._meter, die, is_down, seen)
        if self._carried:
            found = dict(sorted(found.items(), reverse=is_down))
        self._meter.spend(costs.EACH_ITEM * len(found))
        return [hand[0] for hand in found] if is_number else list(found), list(found.values())

    def _seen(self, place: int, values: list[Any], rolled: list[int]) -> Seen | None:
        """What the function reads of the dice in this place, if that is less than all."""
        if not self._function or self._carried:
            return None
        if place not in self._glances:
            self._glances[place] = glances(self._function, place, self._machine.borrowing)
        if (found := self._glances[place]) is None:
            return None
        fixed = {name: values[n] for n, name in enumerate(self._names) if n not in rolled}
        try:
            operands = self._machine.evaluate([glance.operand for glance in found], fixed)
        except Fault:
            return None
        is_number, die = self._wanted[place] == "n", values[place]
        faces = self._ops.dice.faces(die if is_number else die.one or die)[0]
        self._meter.spend(costs.values(len(faces) * len(found)))
        return seen_by(self._ops, zip(found, operands, strict=True), faces, is_number)


def _products(weights: list[list[int]]) -> Iterable[int]:
    """The weight of each case, with the first list changing fastest."""
    first, *rest = weights
    if not rest:
        return first
    return chain.from_iterable(scaled(first, weight) for weight in _products(rest))
