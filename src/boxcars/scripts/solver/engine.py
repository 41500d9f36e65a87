"""Runs a program's functions, each by the method that suits it, and remembers their odds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

from boxcars.errors import Refusal
from boxcars.notation.cursor import placed
from boxcars.odds import costs
from boxcars.odds.budget import OverBudget, check_cases
from boxcars.odds.operators import Value
from boxcars.scripts import pools
from boxcars.scripts.outcomes import worth
from boxcars.scripts.solver import face_steps
from boxcars.scripts.solver.compiler import Compiler
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.loops.call_by_call import followed
from boxcars.scripts.solver.loops.calls import CallGraph
from boxcars.scripts.solver.loops.chain import Chain
from boxcars.scripts.solver.loops.exploring import explore
from boxcars.scripts.solver.loops.nested import CallGroup
from boxcars.scripts.solver.loops.runner import Arguments, Options, State
from boxcars.scripts.solver.loops.scores import add_scores
from boxcars.scripts.solver.lowering import MAIN, ChoosingFunction, LoweredFunction, Program
from boxcars.scripts.solver.rows import (
    ORIGIN,
    RESULT,
    Chances,
    ChanceSums,
    Rows,
    by_origin,
    each_times,
    reduced,
    tuples,
    weight_of,
)
from boxcars.scripts.solver.steps import ChanceSource, RowStep, Shared, run_all
from boxcars.scripts.solver.sweep.observer import Observer
from boxcars.scripts.solver.unrolled import FaceStep
from boxcars.scripts.solver.usage import Usage
from boxcars.scripts.tree import Script
from boxcars.scripts.values import Anything, as_pool, as_single, within_limit

# A long chain may be endless. Finding out whether almost all its rolls end may take this share.
_SHARE_FOR_FOLLOWING = 0.7


class Engine:
    """The exact odds of one script with one set of inputs."""

    def __init__(
        self, script: Script, inputs: Mapping[str, int], kernels: Kernels, for_play: bool = False
    ) -> None:
        self.kernels, self.budget = kernels, kernels.budget
        self.program = Program(script, inputs, self.budget, for_play)
        self.usage = Usage(self.program, self.budget)
        self.calls = CallGraph(self.program, self.usage, self.budget)
        if self._add_scores():
            self.usage = Usage(self.program, self.budget)
            self.calls = CallGraph(self.program, self.usage, self.budget)
        self.picks: dict[State, int] | None = {} if for_play else None
        self._shared = Shared(self.budget, kernels, Observer(kernels), set())
        self._steps: dict[str, list[RowStep]] = {}
        self._known: dict[str, dict[Arguments, Chances]] = {}
        self._groups: dict[frozenset[str], CallGroup] = {}
        self._steppers: dict[str, FaceStep] = {}

    def _add_scores(self) -> bool:
        calls = self.calls
        groups = {calls.group[name] for name, method in calls.method.items() if method == "nested"}
        plain = [one for one in groups if one.isdisjoint(calls.chooses | self.usage.as_dice)]
        return True in [add_scores(self.program, sorted(group)) for group in sorted(plain, key=min)]

    def results(self) -> Chances:
        summed = ChanceSums(self.budget)
        for rows in self.exits(MAIN, [()]):
            summed.add(rows.columns[RESULT], rows.ways, rows.total, width=2)
        return summed.chances()

    def exits(
        self,
        name: str,
        arguments: Sequence[Arguments],
        origins: Sequence[int] | None = None,
        ways: list[int] | None = None,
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
        return run_all(self._steps[name], [Rows(table, ways or [1] * size, 1)])

    def odds(self, name: str, caller: str) -> ChanceSource:
        if self.calls.method[name] == "nested" and caller in self.calls.group[name]:
            return self._group(name).inside(name)
        mixed = partial(self.mixture, name) if self.calls.method[name] == "chain" else None
        return ChanceSource(lambda keys, rows, slot: self.chances(name, keys), mixed)

    def _group(self, name: str) -> CallGroup:
        group = self.calls.group[name]
        if group not in self._groups:
            self._groups[group] = CallGroup(self, name)
        return self._groups[group]

    def stepper(self, name: str) -> FaceStep:
        if name not in self._steppers:
            self._steppers[name] = face_steps.step_of(name, self.program, self.usage, self.chances)
        return self._steppers[name]

    def _compiler(self) -> Compiler:
        return Compiler(self.program, self.usage, self._shared, self.calls, self)

    def chances(self, name: str, arguments: Sequence[Arguments]) -> list[Chances]:
        known = self._known.setdefault(name, {})
        if new := [one for one in dict.fromkeys(arguments) if one not in known]:
            known.update(zip(new, self._found(name, new), strict=True))
        return list(map(known.__getitem__, arguments))

    def _found(self, name: str, arguments: Sequence[Arguments]) -> Iterable[Chances]:
        method = self.calls.method[name]
        if method == "nested":
            return self._group(name).chances(name, arguments)
        if method == "once":
            origins = range(len(arguments))
            return by_origin(self.exits(name, arguments, origins), origins, self.budget).values()
        if len(arguments) == 1:
            return [reduced(self.mixture(name, Chances(arguments, [1], 1)), self.budget)]
        alone = [Chances([one], [1], 1) for one in arguments]
        found = self._solved(name, arguments, alone, lambda states, starts: states.each(starts))
        return [reduced(one, self.budget) for one in found]

    def mixture(self, name: str, arguments: Chances) -> Chances:
        """The results of a chain, from arguments that are a matter of chance."""
        if self.calls.has_clock(name):
            return followed(self, name, arguments)

        def forward(states: Chain, starts: list[int]) -> list[Chances]:
            return [states.forward(starts, arguments.ways, arguments.total)]

        return self._solved(name, arguments.values, [arguments], forward)[0]

    def _solved(
        self,
        name: str,
        arguments: Sequence[Arguments],
        mixtures: Sequence[Chances],
        exactly: Callable[[Chain, list[int]], list[Chances]],
    ) -> list[Chances]:
        """Solve a chain exactly if it has an end, and otherwise follow each of the mixtures."""
        states = Chain(self)
        starts = states.numbered(name, arguments)
        if (
            extent := explore(self, states, name, may_stop=name not in self.calls.chooses)
        ) == "long":
            with suppress(OverBudget), self.budget.at_most(_SHARE_FOR_FOLLOWING):
                return [followed(self, name, one, is_endless=True) for one in mixtures]
            extent = explore(self, states, name, may_stop=False)
        if extent == "endless":
            return [followed(self, name, one, is_endless=True) for one in mixtures]
        states.remove_loops()
        states.scale_for(starts)
        if name in self.calls.chooses:
            states.decide()
        return exactly(states, starts)

    def options(self, decision: ChoosingFunction, arguments: Sequence[Arguments]) -> Options:
        columns = dict(zip(decision.parameters, zip(*arguments, strict=True), strict=True))
        sizes: list[int] = []
        size, width = len(arguments), len(columns) + weight_of(columns.values()) / 4
        if len(decision.targets) == 1:
            sources = columns[decision.parameters[0]]
            listed = {source: self._listed(decision, source) for source in set(sources)}
            options = list(map(listed.__getitem__, sources))
            sizes = list(map(len, options))
            size = sum(sizes)
            width += (weight_of([options[0]]) - weight_of([sources])) / 4
        check_cases(size)
        self.budget.spend(costs.options(size * len(decision.targets), width=width))
        if sizes:
            columns = {slot: tuple(each_times(one, sizes)) for slot, one in columns.items()}
            columns[decision.chosen] = tuple(chain.from_iterable(options))
        targets = []
        for target in decision.targets:
            parameters = self.program.functions[target].parameters
            targets.append((target, list(tuples([columns[slot] for slot in parameters], size))))
        return Options(targets, sizes)

    def _listed(self, decision: ChoosingFunction, source: Anything) -> Sequence[Anything]:
        options = pools.parts(as_pool(source)) if decision.among else source
        if decision.among:
            self.budget.spend(costs.parts_of_a_pool(len(options), width=len(options[0])))
        return options if decision.chosen in self.usage.as_dice else list(map(as_single, options))

    def worth(self, value: Anything, at: int) -> Value:
        script = self.program.script
        try:
            return worth(value, script.grades)
        except Refusal as refusal:
            raise placed(script.text, refusal, at) from None
