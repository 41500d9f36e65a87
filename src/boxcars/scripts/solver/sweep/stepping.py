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
# The next state's share of a key, and what is added to the first outside sum and to the others.
_Step: TypeAlias = tuple[int, int, int]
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
        self._has_faults = self._has_twins = False
        self._has_worths = bool(machine.worths)
        self._stop = Stop((), (False,) * 99)
        self._numbers: dict[Anything, int] = {self.states[0]: 0}

    def meet(self, stop: Stop, unit: int) -> None:
        if stop.phase != self._stop.phase:
            self._tidied = _Tidied(lambda state: self._number(self._tidy(state, stop.phase)))
        if stop[:2] != self._stop[:2]:
            self._steps: dict[int, dict[int, _Step]] = {}
            self._effects: dict[int, Anything] = {}
        if stop != self._stop or unit != self.unit:
            self._stop, self.unit, self.lowest_shift = stop, unit, 0
            self._rows: dict[int, StepRow] = {}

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
            self._has_twins = 4 * len(set(self._effects.values())) < 3 * len(self._effects)

    def row(self, state: int, emits: Collection[int]) -> StepRow:
        if (row := self._rows.get(state)) is None:
            row = self._rows[state] = {}
        elif not (emits := [emit for emit in emits if emit not in row]):
            return row
        if not self._has_worths:
            steps = self._stepped(state, list(map(self._effects.__getitem__, emits)))
            row.update(zip(emits, self._entries(steps), strict=True))
            return row
        known = self._steps.setdefault(state, {})
        if new := [emit for emit in emits if emit not in known] if known else emits:
            steps = self._stepped(state, list(map(self._effects.__getitem__, new)))
            known.update(zip(new, steps, strict=True))
        if not new or new is not emits:
            self._budget.spend(costs.products(3 * len(emits) + 20))
            steps = list(map(known.__getitem__, emits))
        row.update(zip(emits, self._entries(steps), strict=True))
        return row

    def _stepped(self, state: int, effects: list[Anything]) -> list[_Step]:
        distinct = list(set(effects)) if self._has_twins else effects
        self._budget.spend(self._each * (len(distinct) + 4) + 300 * len(effects))
        steps = self._safely(self._steps_of, distinct, self.states[state], self._tidied)
        if self._has_faults:
            steps = [s if type(s) is tuple else (self._number((s, True)), 0, 0) for s in steps]
        if distinct is effects:
            return steps
        return list(map(dict(zip(distinct, steps, strict=True)).__getitem__, effects))

    def passed_over(self, key: int) -> int | None:
        """Where the key leads if no die shows the face."""
        state = key // self._stride % STATES
        self.prepare([0])
        entry = self.row(state, [0])[0]
        return entry and key - state * self._stride + entry[0]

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
                    self._has_faults = True
                    return [one]
            raise

    def _entries(self, steps: list[_Step]) -> list[tuple[int, int] | None]:
        scale, unit, slot = self._stop.scale, self.unit, self._slot
        stride = STATES * self._stride
        if not unit:
            stride *= scale
            return [(to + (near + far) * stride, 0) if to >= 0 else None for to, near, far in steps]
        shares = {}
        for near in {step[1] for step in steps}:
            slots = near * scale // unit
            slots = slots if abs(slots * slot) < LONGEST_WEIGHT else 0
            shares[near] = (near * scale - slots * unit) * stride, slots * slot
            self.lowest_shift = min(self.lowest_shift, slots * slot)
        stride *= scale
        return [
            (to + far * stride + share[0], share[1]) if to >= 0 else None
            for to, near, far in steps
            for share in [shares[near]]
        ]
