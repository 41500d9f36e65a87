"""Runs a program's functions, each by the method that suits it, and remembers their odds."""

from collections.abc import Iterable, Mapping, Sequence

from boxcars.odds import costs
from boxcars.scripts.solver import face_steps
from boxcars.scripts.solver.compiler import Compiler
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.loops.calls import CallGraph
from boxcars.scripts.solver.loops.cards import merge_cards
from boxcars.scripts.solver.loops.independence import roll_dice_apart
from boxcars.scripts.solver.loops.shapes import Shapes
from boxcars.scripts.solver.loops.solving import Arguments, Loops
from boxcars.scripts.solver.lowering import MAIN, LoweredFunction, Program
from boxcars.scripts.solver.rows import (
    ORIGIN,
    RESULT,
    Chances,
    ChanceSums,
    Rows,
    by_origin,
    reduced,
    weight_of,
)
from boxcars.scripts.solver.steps import ChanceSource, RowStep, Shared, run_all
from boxcars.scripts.solver.sweep.observer import Observer
from boxcars.scripts.solver.unrolled import FaceStep
from boxcars.scripts.solver.usage import Usage
from boxcars.scripts.tree import Script
from boxcars.scripts.values import within_limit


class Engine:
    """The exact odds of one script with one set of inputs."""

    def __init__(
        self, script: Script, inputs: Mapping[str, int], kernels: Kernels, for_play: bool = False
    ) -> None:
        self.kernels, self.budget = kernels, kernels.budget
        self.program = Program(script, inputs, self.budget, for_play)
        self.usage = Usage(self.program, self.budget)
        self.calls = CallGraph(self.program, self.usage, self.budget)
        if self.calls.has_draws and self.calls.stepped and not for_play:
            merge_cards(self.program, self.calls, self.budget)
        roll_dice_apart(self.program, self.calls)
        self.loops = Loops(self.program, self.usage, self.calls, kernels, self._thrown)
        self._shared = Shared(self.budget, kernels, Observer(kernels), set())
        self._steps: dict[str, list[RowStep]] = {}
        self._known: dict[str, dict[Arguments, Chances]] = {}
        self._steppers: dict[str, FaceStep] = {}

    def results(self) -> Chances:
        if MAIN not in self.calls.stepped:
            return self._summed(MAIN, ())
        (found,) = self.chances(MAIN, [()])
        self.kernels.note_cut(found.cut, is_certain=True)
        return found

    def _summed(self, name: str, arguments: Arguments) -> Chances:
        summed = ChanceSums(self.budget)
        for rows in self._exits(name, [arguments]):
            summed.add(rows.columns[RESULT], rows.ways, rows.total, width=2)
        return summed.chances()

    def _thrown(self, name: str, arguments: Arguments) -> Chances:
        """For a function that a loop has added to the program."""
        if name not in self._steps:
            self.usage.add(name)
        return reduced(self._summed(name, arguments), self.budget)

    def _exits(
        self, name: str, arguments: Sequence[Arguments], origins: Sequence[int] | None = None
    ) -> Iterable[Rows]:
        columns = list(zip(*arguments, strict=True))
        for column in columns:
            if type(column[0]) is int and {int}.issuperset(map(type, column)):
                within_limit(max(max(column), -min(column)))
        size = len(arguments)
        function = self.program.functions[name]
        assert isinstance(function, LoweredFunction)
        self.budget.spend(costs.calling(size, width=len(columns) + weight_of(columns) / 4))
        if name not in self._steps:
            self._steps[name] = self._compiler().compiled(name, function)
        table = dict(zip(function.parameters, map(list, columns), strict=True))
        if origins is not None:
            table[ORIGIN] = list(origins)
        return run_all(self._steps[name], [Rows(table, [1] * size, 1)])

    def odds(self, name: str) -> ChanceSource:
        def mixed(arguments: Chances) -> Chances:
            return self.loops.results(name, arguments.values, arguments)[0]

        is_stepped = name in self.calls.stepped
        return ChanceSource(lambda keys: self.chances(name, keys), mixed if is_stepped else None)

    def stepper(self, name: str) -> FaceStep:
        if name not in self._steppers:
            shapes = Shapes(self.program, self.usage, self.calls, self.budget, name)
            self._steppers[name] = face_steps.step_of(name, shapes, self.chances)
        return self._steppers[name]

    def _compiler(self) -> Compiler:
        return Compiler(self.program, self.usage, self._shared, self.calls, self)

    def chances(self, name: str, arguments: Sequence[Arguments]) -> list[Chances]:
        # While a loop is being solved, its odds are only those found so far.
        is_open = self.loops.is_nested(name)
        known = {} if is_open else self._known.setdefault(name, {})
        if new := [one for one in dict.fromkeys(arguments) if one not in known]:
            known.update(zip(new, self._found(name, new), strict=True))
        return list(map(known.__getitem__, arguments))

    def _found(self, name: str, arguments: Sequence[Arguments]) -> Iterable[Chances]:
        if name in self.calls.stepped:
            return self.loops.results(name, arguments)
        origins = range(len(arguments))
        return by_origin(self._exits(name, arguments, origins), origins, self.budget).values()
