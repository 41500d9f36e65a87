"""Runs a whole program: its settings, its definitions and its outputs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from boxcars.anydice.calls import Routine
from boxcars.anydice.dice import AnyDie, Thing
from boxcars.anydice.empty import NoOutcomes
from boxcars.anydice.limits import MAX_CALLS, MAX_NAME, MAX_OUTPUTS, Meter
from boxcars.anydice.machine import Machine
from boxcars.anydice.parser import parse
from boxcars.anydice.tree import Construct
from boxcars.errors import TooLarge, TooSlow
from boxcars.odds import costs, progress
from boxcars.odds.budget import (
    LongFractions,
    OutOfTime,
    OverBudget,
    check_table,
    for_script,
    longer_wait,
    no_collection,
)
from boxcars.odds.distribution import Distribution, from_tally
from boxcars.text import quoted

_ORDERS = ("highest first", "lowest first")
_FRAMES_IN_A_CALL = 6


class Output(NamedTuple):
    """`is_rounded` where exact fractions were out of reach, and the odds have 100 digits."""

    name: str
    odds: Distribution[int]
    is_rounded: bool = False


class Outputs(NamedTuple):
    """With anything that the reader should know about them."""

    results: list[Output]
    notes: list[str]


def run(text: str) -> Outputs:
    program = parse(text)
    try:
        with no_collection(), progress.watching(lambda share: None), _deep_calls():
            return _exact_or_rounded(text, program)
    except (OverBudget, RecursionError) as reason:
        why = reason if isinstance(reason, OverBudget) else "its calls go too deep"
        message = f"This AnyDice program is out of reach: {why}. Use fewer dice, passes or calls"
        if isinstance(reason, OutOfTime):
            raise TooSlow(message, *longer_wait(), ".") from None
        raise TooLarge(message, ".") from None


def _exact_or_rounded(text: str, program: Construct) -> Outputs:
    """A die that is fed to itself can double its digits at each pass. Then the rest is rounded."""
    meter = Meter(for_script(lambda: None))
    exact = Execution(text, program, meter)
    try:
        return exact.outputs()
    except (LongFractions, OutOfTime) as reason:
        if isinstance(reason, OutOfTime) and not meter.reserve:
            raise
    meter.budget.left += meter.reserve
    results, notes = Execution(text, program, Meter(meter.budget, rounds=True)).outputs()
    rest = [one._replace(is_rounded=True) for one in results[len(exact.results) :]]
    if rest:
        notes.append(
            f"From {quoted(rest[0].name)} on, the exact fractions are too long to work out. These "
            "odds were rounded along the way, to more than 100 decimal places."
        )
    return Outputs(exact.results + rest, notes)


@contextmanager
def _deep_calls() -> Iterator[None]:
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, MAX_CALLS * _FRAMES_IN_A_CALL + 1_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


class Execution:
    def __init__(self, text: str, program: Construct, meter: Meter) -> None:
        self._program = program
        self._machine = Machine(text, program, meter)
        self._machine.routine = self._routine
        self._ops = self._machine.ops
        self._routines: dict[str, Routine] = {}
        self.results: list[Output] = []
        self._outcomes = self._bits = 0

    def outputs(self) -> Outputs:
        machine = self._machine
        writer = machine.writer({})
        writer.is_hot = False
        writer.body(self._program, "  ")
        functions = writer.functions
        machine.names |= {
            "output": self._output,
            "change": self._change,
            "define": lambda index: self._routine(functions[index].text).define(functions[index]),
        }
        try:
            machine.function(writer, ())(machine.depth)
        finally:
            # A finished run is a circle of objects, which only a collection would free.
            machine.meter.forget()
        notes = [
            f"[{shape}] changes one of its parameters. Here each roll starts with the value that "
            "was passed. AnyDice can keep the change for the next roll, so its odds may differ."
            for shape in sorted(machine.reassigning)
        ]
        return Outputs(self.results, notes)

    def _routine(self, shape: str) -> Routine:
        if shape not in self._routines:
            self._routines[shape] = Routine(self._machine, shape)
        return self._routines[shape]

    def _output(self, value: Thing, *name: Any) -> None:
        if len(self.results) == MAX_OUTPUTS:
            raise OverBudget(f"it has more than {MAX_OUTPUTS:,} outputs")
        die = self._ops.as_die(value) if isinstance(value, int) else self._ops.die(value)
        self._machine.meter.spend(costs.A_DIE + costs.A_POWER * len(name))
        odds: Distribution[int]
        if die.empty:
            odds = NoOutcomes()
        else:
            tally = self._ops.dice.tally(die)
            self._outcomes += tally.size
            self._bits += tally.size * tally.bits
            check_table(self._outcomes, self._bits)
            self._machine.meter.spend(costs.writing(tally.size, tally.bits))
            odds = from_tally(tally)
        title = (
            "".join(map(_in_a_name, name[:MAX_NAME])) if name else f"output {len(self.results) + 1}"
        )
        self.results.append(Output(title[:MAX_NAME], odds))

    def _change(self, setting: str, value: Thing | str, at: int, value_at: int) -> int:
        """It gives the room for calls."""
        machine, ops = self._machine, self._ops
        machine.era += 1
        if setting == "position order":
            if value not in _ORDERS:
                ops.refuse('The position order is "highest first" or "lowest first".', value_at)
            ops.highest_first = value == _ORDERS[0]
        elif setting not in ("explode depth", "maximum function depth"):
            ops.refuse(
                'The settings are "explode depth", "maximum function depth" and "position order".',
                at,
            )
        elif not isinstance(value, int) or value < 1:
            ops.refuse(f"The {setting} must be a number, 1 or more.", value_at)
        elif setting == "explode depth":
            ops.explode_depth = value
        else:
            machine.depth = value
        return min(machine.depth, MAX_CALLS)


def _in_a_name(piece: Thing | str) -> str:
    if isinstance(piece, AnyDie):
        return piece.label
    return ("{?}" if piece else "{}") if isinstance(piece, tuple) else str(piece)
