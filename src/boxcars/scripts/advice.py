"""The odds of each option, when a roll has stopped at a choice."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from boxcars.dice import GivenDice
from boxcars.notation.roller import Roller
from boxcars.odds import Distribution
from boxcars.odds.budget import Budget
from boxcars.scripts.odds import RISK, distribution_of
from boxcars.scripts.reach import within_reach
from boxcars.scripts.reducing import reduced
from boxcars.scripts.roller import Frame, ScriptRoller
from boxcars.scripts.solver.engine import Engine
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.loops.solving import Arguments
from boxcars.scripts.solver.lowering import ChoosingFunction
from boxcars.scripts.solver.rows import Chances
from boxcars.scripts.solver.usage import field_key
from boxcars.scripts.tree import Choose, Script
from boxcars.scripts.values import Anything, as_single, as_text, names_in


class WeighedOption(NamedTuple):
    """The odds of the rest of the expression after one option, with the best play from there on."""

    label: str
    odds: Distribution[Any]
    mean: Fraction


class OptionOdds(NamedTuple):
    """`best` is the place of the option that the odds of the script assume."""

    options: tuple[WeighedOption, ...]
    best: int


class OptionWeigher:
    """Answers for the choices of one roll, all within one allowance of work."""

    def __init__(
        self, script: Script, inputs: Mapping[str, int], depth: int | None, budget: Budget
    ) -> None:
        self._script, self._inputs = script, inputs
        with within_reach(self._script):
            self._script = script = reduced(script, inputs, budget)
            self._engine = Engine(script, inputs, Kernels(budget, depth, RISK, False), True)

    def best(self, node: Choose, source: Anything, frame: Frame) -> int:
        name, _, arguments = self._state(node, source, frame)
        with within_reach(self._script):
            return self._engine.loops.best(name, arguments)

    def advice(
        self, node: Choose, source: Anything, frame: Frame, options: Sequence[Anything]
    ) -> OptionOdds:
        engine = self._engine
        _, decision, arguments = self._state(node, source, frame)
        with within_reach(self._script):
            given = dict(zip(decision.parameters, arguments, strict=True))
            (target,), each = decision.targets, []
            for option in options:
                given[decision.chosen] = self._as_kept(option, decision.chosen)
                each.append(tuple(map(given.get, engine.program.functions[target].parameters)))
            found = engine.chances(target, each)
            means = [self._mean(chances, node.at) for chances in found]
            kinds = engine.program.kinds.functions[target]
            odds = [distribution_of(one, kinds, self._script, engine.budget) for one in found]
        listed = tuple(map(WeighedOption, map(as_text, options), odds, means))
        return OptionOdds(listed, means.index(max(means)))

    def _mean(self, chances: Chances, at: int) -> Fraction:
        worths = (self._engine.loops.worth(value, at) for value in chances.values)
        return Fraction(sum(map(mul, worths, chances.ways)), chances.total)

    def _state(
        self, node: Choose, source: Anything, frame: Frame
    ) -> tuple[str, ChoosingFunction, Arguments]:
        """The decision that the roll has come to, as the engine knows it."""
        program = self._engine.program
        name = program.choices[node.name.slot]
        decision = program.functions[name]
        assert isinstance(decision, ChoosingFunction)
        roller = ScriptRoller(self._script, self._inputs, Roller(GivenDice(())), _no_choice)

        class WithHoisted(dict[int, Anything]):
            def __missing__(self, slot: int) -> Anything:
                return roller.value(program.hoisted[slot], self)

        known = WithHoisted(frame)
        passed = [self._as_kept(known[slot], slot) for slot in decision.parameters[1:]]
        if not node.among:
            source = tuple(self._as_kept(one, decision.chosen) for one in source)
        return name, decision, (source, *passed)

    def _as_kept(self, value: Anything, key: int | str) -> Anything:
        """The engine keeps only the total of a pool, unless more is read of it."""
        if type(value) is tuple:
            fields = map(field_key, names_in(value[0]))
            return value[0], *map(self._as_kept, value[1:], fields)
        return value if key in self._engine.usage.as_dice else as_single(value)


def _no_choice(node: Choose, source: Anything, frame: Frame) -> Anything:
    raise AssertionError("What is read of a pool holds no choice.")
