"""Finds the odds of stepped functions, each by the method that suits it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from typing import TypeAlias

from boxcars.errors import Refusal, TooLarge
from boxcars.notation.cursor import fault, placed
from boxcars.odds.budget import OverBudget
from boxcars.odds.operators import Value
from boxcars.scripts.faults import Unsound
from boxcars.scripts.outcomes import worth
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.loops.calls import CallGraph
from boxcars.scripts.solver.loops.chain import Chain, ChoiceComesBack, NoWayOut
from boxcars.scripts.solver.loops.following import Unexplored, followed
from boxcars.scripts.solver.loops.nested import FINAL, Call, NestedCalls
from boxcars.scripts.solver.loops.shapes import Shapes
from boxcars.scripts.solver.loops.stages import Stages, State, Thrower
from boxcars.scripts.solver.lowering import Program
from boxcars.scripts.solver.rows import Chances, ChanceSums, reduced
from boxcars.scripts.solver.usage import Usage
from boxcars.scripts.values import Anything, within_limit

Arguments: TypeAlias = tuple[Anything, ...]
# Mixtures of the starts: the ways for the places of some of them, and a total.
Shares: TypeAlias = Sequence[tuple[dict[int, int], int]]

_PROBLEMS = {
    NoWayOut: "This loop can reach a point from which it could never end. Give it a way out.",
    ChoiceComesBack: "A loop with a choice in it must use something up. Count its turns down to 0.",
}
# A chain is long, and may be endless, once it is this many steps deep and has had some work.
_MANY_STEPS, _VERY_MANY = 300, 2_000
_SHARE_FOR_STATES, _MOST_FOR_STATES = 0.3, 5e9
_SHARE_FOR_FOLLOWING = 0.7
# If new states lead on in the same way so often, they differ only in a tally that has no end.
_REPEATS = 8


def _checked(chances: Chances) -> Chances:
    within_limit(max([abs(one) for one in chances.values if type(one) is int], default=0))
    return chances


class Loops:
    """Answers for the stepped functions of one program."""

    def __init__(
        self, program: Program, usage: Usage, calls: CallGraph, kernels: Kernels, thrower: Thrower
    ) -> None:
        self._program, self._usage, self._calls = program, usage, calls
        self._kernels, self._budget, self._thrower = kernels, kernels.budget, thrower
        self._stages: dict[str, Stages] = {}
        self._nested: dict[frozenset[str], NestedCalls] = {}
        self._picks: dict[str, dict[State, int]] = {}
        self._is_bold, self._is_busy = True, False

    def worth(self, value: Anything, at: int) -> Value:
        """What a result counts as, for the choice at this place."""
        try:
            return worth(value, self._program.script.grades)
        except Refusal as refusal:
            raise placed(self._program.script.text, refusal, at) from None

    def best(self, name: str, arguments: Arguments) -> int:
        """The place of the option that a choosing function takes."""
        if self._of(name).start(*arguments) not in self._picks.get(name, ()):
            self.results(name, [arguments])
        return self._picks[name][self._of(name).start(*arguments)]

    def is_nested(self, name: str) -> bool:
        return self._calls.group[name] in self._nested

    def _of(self, name: str) -> Stages:
        if name not in self._stages:
            shapes = Shapes(self._program, self._usage, self._calls, self._budget, name)
            self._stages[name] = Stages(shapes, name, self._thrower, self._is_bold)
        return self._stages[name]

    def results(
        self, name: str, arguments: Sequence[Arguments], mixture: Chances | None = None
    ) -> list[Chances]:
        """The odds for each of the arguments, or else for a mixture that has them as its values."""
        was_busy, self._is_busy = self._is_busy, True
        try:
            if not self._of(name).nested and not self.is_nested(name):
                return list(map(_checked, self._solved(name, arguments, mixture)))
            found = [self._group(name).chances((name, one)) for one in arguments]
            return [self._mixed(found, mixture)] if mixture else found
        except (Refusal, NoWayOut, ChoiceComesBack) as problem:
            if self._is_bold and not was_busy and not isinstance(problem, FINAL):
                # It may lie in a part that was hoisted out of a branch which no roll takes.
                self._is_bold, self._stages, self._nested, self._picks = False, {}, {}, {}
                return self.results(name, arguments, mixture)
            if isinstance(problem, Refusal):
                raise
            script, group = self._program.script, self._calls.group[name]
            at = min([one.at for key, one in script.definitions.items() if key in group], default=0)
            raise fault(script.text, _PROBLEMS[type(problem)], at, Unsound) from None
        finally:
            self._is_busy = was_busy

    def _mixed(self, found: Sequence[Chances], mixture: Chances) -> Chances:
        summed = ChanceSums(self._budget)
        for one, share in zip(found, mixture.ways, strict=True):
            self._kernels.note_cut(one.cut, is_certain=False)
            summed.add(one.values, [way * share for way in one.ways], one.total * mixture.total)
        return summed.chances()

    def _group(self, name: str) -> NestedCalls:
        def solve(call: Call) -> Chances:
            return self._solved(call[0], [call[1]], None)[0]

        def forget() -> None:
            for one in group & self._stages.keys():
                for odds in self._stages[one].nested:
                    odds.cache_clear()

        if (group := self._calls.group[name]) not in self._nested:
            kinds = self._calls.is_linear(name), name in self._calls.chooses
            self._nested[group] = NestedCalls(solve, forget, self._kernels, *kinds)
        return self._nested[group]

    def _solved(
        self, name: str, arguments: Sequence[Arguments], mixture: Chances | None
    ) -> list[Chances]:
        stages, size = self._of(name), len(arguments)
        starts = [stages.start(*one) for one in arguments]
        plan = Unexplored(
            stages.steps, starts, stages.places, stages.has_tallies, stages.has_shifts
        )
        shares = [({at: 1}, 1) for at in range(size)]
        if mixture:
            shares = [(dict(enumerate(mixture.ways)), mixture.total)]
        is_plain = len(shares) == len(stages.entries) == 1 and not stages.nested
        # A score is mostly settled by the cards that are gone, so it adds few states to a deck's.
        if is_plain and self._calls.has_clock(name, deals=stages.has_shifts):
            return self._followed(plan, shares, may_end=True)
        if stages.has_signs and not stages.has_choices:
            plan = plan.with_scores(plan.step)
        picks = self._picks.setdefault(name, {}) if stages.has_choices else None
        return self._chained(stages, plan, shares, picks)

    def _followed(self, plan: Unexplored, shares: Shares, may_end: bool) -> list[Chances]:
        if plan.has_shifts:
            plan = plan.with_scores(plan.step)
        return [followed(plan, *share, self._kernels, may_end) for share in shares]

    def _chained(
        self, stages: Stages, plan: Unexplored, shares: Shares, picks: dict[State, int] | None
    ) -> list[Chances]:
        """Solve a chain exactly if it has an end, and otherwise follow it."""
        may_forget = not (stages.has_shifts or self._program.for_play)
        passing = stages.forks - plan.places.keys() if may_forget else ()
        chain = Chain(plan.steps, plan.starts, passing, self._budget)
        mark = plan.mark if plan.has_tallies else None
        extent = self._explore(chain, mark, may_stop=picks is None and not stages.nested)
        if extent == "long":
            with suppress(OverBudget), self._budget.at_most(_SHARE_FOR_FOLLOWING):
                return self._followed(plan._replace(has_tallies=True), shares, may_end=True)
            extent = self._explore(chain, None, may_stop=False)
        if not (plan.has_shifts or self._program.for_play):
            chain.forget_states()
        is_ordered = extent == "whole" and chain.remove_loops()
        if picks is not None:
            if not is_ordered:
                raise ChoiceComesBack
            chain.decide(self.worth, picks if self._program.for_play else None)
        if extent != "whole":
            return self._followed(plan, shares, may_end=False)
        if not plan.has_shifts:
            found = [chain.forward(*shares[0])] if len(shares) == 1 else chain.each()
        else:
            found = [one for share in shares if is_ordered and (one := chain.scored(*share))]
        if found:
            return [reduced(one, self._budget) for one in found]
        plan = plan.with_scores(cache(chain.step))
        if is_ordered:
            return self._chained(stages, plan, shares, None)
        return self._followed(plan, shares, may_end=False)

    def _explore(
        self, chain: Chain, mark: Callable[[Iterable[State]], int] | None, may_stop: bool
    ) -> str:
        """Find the states, and tell whether the chain is whole, long or endless."""
        budget, marks = self._budget, Counter[Hashable]()
        some, most = budget.brief(_SHARE_FOR_STATES), min(budget.left / 2, _MOST_FOR_STATES)
        at_first = budget.left
        for depth in count():
            if not chain.newest:
                break
            spent = at_first - budget.left
            is_long = spent > most or (depth > _MANY_STEPS and spent * depth > some * _VERY_MANY)
            if may_stop and depth > _REPEATS and is_long:
                return "long"
            if mark and depth > _REPEATS and (now := mark(chain.newest)):
                marks[now] += 1
                if marks[now] > _REPEATS:
                    return "endless"
            try:
                chain.grow()
            except TooLarge as limit:
                # A number may pass its limit only in rolls that are too rare to be followed.
                if may_stop and depth and not isinstance(limit, FINAL):
                    return "endless"
                raise
        return "whole"
