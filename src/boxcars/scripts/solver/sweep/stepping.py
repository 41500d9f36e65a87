"""Numbers the states of a machine as a sweep reaches them, and finds where each emit leads."""

from collections.abc import Callable, Collection
from typing import TypeAlias

from boxcars.errors import Refusal, TooLarge
from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_cases
from boxcars.scripts.solver.sweep.layout import Stop
from boxcars.scripts.solver.sweep.machine import SweepMachine
from boxcars.scripts.solver.sweep.program import MachineState
from boxcars.scripts.values import Anything

# For each emit that can happen: the key that it leads to, and how far it shifts a weight.
StepRow: TypeAlias = dict[int, tuple[int, int] | None]
STATES = 4_000_037
LONGEST_WEIGHT = 600_000


class _Tidied(dict[MachineState, int]):
    """Each untidied state's share of a key, or -1 for one that is ruled out."""

    def __init__(self, find: Callable[[MachineState], int]) -> None:
        self._find = find

    def __missing__(self, state: MachineState) -> int:
        self[state] = found = self._find(state)
        return found


class StepTable:
    """A state's number times `stride` is its share of a key. A step that is at fault ends in its
    `Refusal`, since it may turn out to have no chance.

    Once `unit` is set, each so many of the first outside sum shift a weight by one `slot`.
    """

    def __init__(self, machine: SweepMachine, stride: int, slot: int, budget: Budget) -> None:
        self._effects_of, self._steps_of, self._tidy = machine.program.functions()
        self._stride, self._slot, self._budget = stride, slot, budget
        self._each = costs.stepping(1, width=len(machine.program.nodes))
        self.states: list[Anything] = [machine.program.start()]
        self.settled: set[int] = set()
        self.unit = self.lowest_shift = 0
        self._stop = Stop((), (False,) * 99)
        self._numbers: dict[Anything, int] = {self.states[0]: 0}

    def meet(self, stop: Stop, unit: int) -> None:
        if stop.phase != self._stop.phase:
            self._tidied = _Tidied(lambda state: self._number(self._tidy(state, stop.phase)))
        if stop != self._stop or unit != self.unit:
            self._stop, self.unit, self.lowest_shift = stop, unit, 0
            self._rows: dict[int, StepRow] = {}
            self._effects: dict[int, Anything] = {}

    def _number(self, found: tuple[Anything, bool] | None) -> int:
        if not found:
            return -1
        if (number := self._numbers.setdefault(found[0], len(self.states))) == len(self.states):
            check_cases(number)
            self.states.append(found[0])
        if found[1]:
            self.settled.add(number)
        return number * self._stride

    def prepare(self, emits: Collection[int]) -> None:
        """Every emit that a row is asked for must come here first."""
        if new := [emit for emit in emits if emit not in self._effects]:
            self._budget.spend(self._each * len(new))
            self._effects.update(zip(new, self._safely(self._effects_of, new), strict=True))

    def row(self, state: int, emits: Collection[int]) -> StepRow:
        if (row := self._rows.get(state)) is None:
            row = self._rows[state] = {}
        elif not (emits := [emit for emit in emits if emit not in row]):
            return row
        effects = list(map(self._effects.__getitem__, emits))
        distinct = list(set(effects)) if len(effects) > 8 else effects
        self._budget.spend(self._each * (len(distinct) + 4))
        steps = self._safely(self._steps_of, distinct, self.states[state], self._tidied)
        try:
            entries = self._entries(steps)
        except TypeError:
            ended = [(self._number((one, True)), 0, 0) for one in steps if type(one) is not tuple]
            entries = self._entries([s if type(s) is tuple else ended.pop(0) for s in steps])
        if distinct is not effects:
            entries = list(map(dict(zip(distinct, entries, strict=True)).__getitem__, effects))
        row.update(zip(emits, entries, strict=True))
        return row

    def _safely(
        self, function: Callable[..., list[Anything]], cases: list[Anything], *first: object
    ) -> list[Anything]:
        try:
            return function(*first, cases, self._stop.look)
        except TooLarge:
            raise
        except (Refusal, TypeError) as fault:
            if len(cases) > 1:
                return [self._safely(function, [case], *first)[0] for case in cases]
            for one in (cases[0], fault):
                if isinstance(one, Refusal):
                    return [one]
            raise

    def _entries(self, steps: list[tuple[int, int, int]]) -> list[tuple[int, int] | None]:
        scale, unit, slot = STATES * self._stride, self.unit, self._slot
        if not unit:
            return [(to + (near + far) * scale, 0) if to >= 0 else None for to, near, far in steps]
        found: list[tuple[int, int] | None] = []
        for to, near, far in steps:
            slots = near // unit if abs(near // unit * slot) < LONGEST_WEIGHT else 0
            found.append(
                (to + (near - slots * unit + far) * scale, slots * slot) if to >= 0 else None
            )
            if slots * slot < self.lowest_shift and to >= 0:
                self.lowest_shift = slots * slot
        return found
