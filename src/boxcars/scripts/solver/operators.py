"""Compiles operators and built-in functions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from boxcars.notation.tree import Number
from boxcars.odds import costs
from boxcars.odds.operators import COMPARISONS
from boxcars.scripts import building, kinds
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.solver import formulas
from boxcars.scripts.solver.formulas import ColumnStep
from boxcars.scripts.solver.lowering import value_of
from boxcars.scripts.solver.rolls import RollCompiler, is_brought, is_dice_text
from boxcars.scripts.solver.usage import Thresholds, thresholds_in
from boxcars.scripts.tree import Apply, DrawCards, Invoke, Name, Node, is_plain, rolls

_Term = tuple[int | ColumnStep, Apply]
_MEASURES = ("count", "total", "straight", "beats")


class OperatorCompiler(RollCompiler, ABC):
    """The part of the compiler that deals with `Apply`."""

    def applied(self, node: Apply, as_dice: bool, needed: Thresholds | None) -> ColumnStep:
        name, function = node.name, FUNCTIONS[node.name]
        if is_dice_text(node):
            return self.dice_text(node, needed)
        if name == "+":
            return self._sum(node, needed)
        if name in _MEASURES or (name == "floor" and self._is_pool(node.arguments[0])):
            return self._measure(self._measures(node) or [(1, node)], needed)
        if function.gives in ("dice", "pool"):
            pool = self._function(node)
            if as_dice:
                return pool
            if function.gives == "dice":
                return self.single(pool, False, node.at)
            return self._weighted([1], [self.function("total", [pool], node.at)], needed, node.at)
        if name in ("one option", "all options"):
            parts = [self.observed(self.value(one, as_dice)) for one in node.arguments]
            return self.function(name, parts, node.at)
        if function.gives == "made" or name == "rank of":
            return self.observed(self._function(node), name == "rank of")
        if name in COMPARISONS and None not in map(self._measures, node.arguments):
            # The difference of two measures is one measure.
            less = Apply("+", (node.arguments[0], Apply("-", node.arguments[1:])), at=node.at)
            return self._operator(name, [self._sum(less, None), formulas.fixed(0, True)], node.at)
        if name in ("min", "max") and len(node.arguments) > 2:
            return self._one_by_one(node)
        parts = [
            self.value(one, False, thresholds_in(node, at)) for at, one in enumerate(node.arguments)
        ]
        return self._operator(name, parts, node.at)

    def _is_pool(self, node: Node) -> bool:
        """Whether it is a pool of numbers that may be unrolled."""
        if isinstance(node, Apply):
            is_pool = FUNCTIONS[node.name].gives in ("dice", "pool")
        else:
            is_pool = node.slot in self.usage.as_dice if type(node) is Name else is_brought(node)
            is_pool = is_pool or (isinstance(node, DrawCards) and value_of(node.number) != 1)
        return is_pool and self.program.inference.of(node) == kinds.POOL

    def _measures(self, node: Node, factor: int = 1) -> list[tuple[int, Apply]] | None:
        """The node as measures of pools, each times a whole number, if it is their sum."""
        if self._is_pool(node):
            return [(factor, Apply("total", (node,), at=getattr(node, "at", 0)))]
        if not isinstance(node, Apply):
            return None
        if node.name in ("count", "total"):
            return [(factor, node)]
        if node.name in ("-", "floor"):
            return self._measures(node.arguments[0], -factor if node.name == "-" else factor)
        if node.name == "*":
            for number, other in (node.arguments, node.arguments[::-1]):
                if type(value_of(number)) is int:
                    return self._measures(other, factor * value_of(number))
        if node.name != "+":
            return None
        parts = [self._measures(part, factor) for part in node.arguments]
        return None if None in parts else [one for part in parts for one in part or ()]

    def unobserved(self, node: Node) -> ColumnStep:
        terms = node.arguments if isinstance(node, Apply) and node.name == "+" else [node]
        factors, parts = list[int](), list[ColumnStep]()
        for term in terms:
            if measures := self._measures(term):
                factors += [factor for factor, _ in measures]
                parts += [self._function(one) for _, one in measures]
            else:
                factors.append(1)
                parts.append(self.number(self.value(term), getattr(node, "at", 0)))
        settings = formulas.fixed(((), tuple(factors)), False)
        return self.function("weighted", [settings, *parts], getattr(node, "at", 0))

    def _function(self, node: Apply) -> ColumnStep:
        wants = FUNCTIONS[node.name].wants
        is_joined = node.name == "pool" and sum(map(self._is_roll, node.arguments)) > 1
        parts = [
            self.as_die(one)
            if is_joined and self._is_roll(one)
            else self.value(one, wants(at) == "pool")
            for at, one in enumerate(node.arguments)
        ]
        return self.function(node.name, parts, node.at)

    def _is_roll(self, node: Node) -> bool:
        """Whether it is a call, or a sum of dice."""
        is_sum = is_plain(node) and rolls(node) and not building.gives_pool(node)
        return (is_sum or isinstance(node, Invoke)) and not self.program.has_fractions

    @abstractmethod
    def as_die(self, node: Node) -> ColumnStep:
        """A roll as a die of its own, which can be swept where numbers would all be listed."""

    def _operator(self, name: str, parts: Sequence[ColumnStep], at: int) -> ColumnStep:
        function = FUNCTIONS[name]
        if function.wants(0) != "single":
            parts = [self.number(part, at, function.wants(0) == "whole") for part in parts]
        is_whole = not self.program.has_fractions or function.wants(0) == "whole"
        formula = formulas.quick(name, parts) if is_whole else None
        formula = formula or formulas.mapped(function.run, parts, costs.SLOW)
        return self.guarded(formula, at) if name in "//%^" else formula

    def _one_by_one(self, node: Apply) -> ColumnStep:
        """Take in each value as it comes, so that rows can merge before the next roll."""
        so_far = self.value(node.arguments[0])
        for argument in node.arguments[1:]:
            so_far = self.stored(self._operator(node.name, [so_far, self.value(argument)], node.at))
        return so_far

    def _measure(self, measures: Sequence[_Term], needed: Thresholds | None) -> ColumnStep:
        parts = [self._function(node) for _, node in measures]
        return self._weighted([factor for factor, _ in measures], parts, needed, measures[0][1].at)

    def _weighted(
        self,
        factors: Sequence[int | ColumnStep],
        parts: Sequence[ColumnStep],
        needed: Thresholds | None,
        at: int,
    ) -> ColumnStep:
        if list(factors) == [1] and not (needed and parts[0].waits_on):
            return self.observed(parts[0], is_numeric=True)
        each = [formulas.fixed(one, True) if isinstance(one, int) else one for one in factors]
        cap = formulas.fixed(tuple([max(needed.cuts)] if needed else []), False)
        settings = formulas.zipped([cap, formulas.zipped(each)])
        return self.observed(self.function("weighted", [settings, *parts], at), is_numeric=True)

    def _times_a_name(self, term: Node, measures: Sequence[_Term]) -> _Term | None:
        """The term, if it is a whole number times one more measure of the same pool."""
        is_less = isinstance(term, Apply) and term.name == "-"
        product = term.arguments[0] if isinstance(term, Apply) and is_less else term
        if not isinstance(product, Apply) or product.name != "*" or self.program.has_fractions:
            return None
        pools = {getattr(one.arguments[0], "slot", None) for _, one in measures} - {None}
        for name, other in (product.arguments, product.arguments[::-1]):
            ((factor, measure), *more) = self._measures(other) or [(0, product)]
            is_same = factor == 1 and not more and getattr(measure.arguments[0], "slot", 0) in pools
            if is_same and type(name) is Name:
                number = self.number(self.value(name), product.at)
                return formulas.total([number], [-1 if is_less else 1], 1), measure
        return None

    def _sum(self, node: Apply, needed: Thresholds | None) -> ColumnStep:
        """Plain dice are added by the kernels, and measures of pools are taken as one."""
        dice: list[Node] = []
        others: list[Node] = []
        own = list(map(self._measures, node.arguments))
        measures: list[_Term] = [one for some in own for one in some or ()]
        for part in [part for part, some in zip(node.arguments, own, strict=True) if not some]:
            if term := self._times_a_name(part, measures):
                measures.append(term)
            else:
                (dice if is_dice_text(part) and type(part) is not Number else others).append(part)
        parts = [self._measure(measures, None if dice or others else needed)] if measures else []
        signs = [1] * len(parts)
        if dice:
            added = dice[0] if len(dice) == 1 else building.applied("+", dice, node.at)
            others.append(self.program.places.noted(added, node.at))
        each = costs.SLOW if self.program.has_fractions else 1
        for part in others:
            is_negative = isinstance(part, Apply) and part.name == "-"
            steps = len(self.steps)
            inside = part.arguments[0] if isinstance(part, Apply) and is_negative else part
            parts.append(self.number(self.value(inside), getattr(inside, "at", node.at)))
            signs.append(-1 if is_negative else 1)
            if len(self.steps) == steps or len(parts) == 1:
                continue
            if all(one.fixed is not None for one in parts[:-1]):
                continue
            if summed := self.added_on(
                parts[-1], signs[-1], formulas.total(parts[:-1], signs[:-1], each)
            ):
                parts, signs = [summed], [1]
            elif part is not others[-1]:
                parts, signs = [self.stored(formulas.total(parts, signs, each))], [1]
        return parts[0] if signs == [1] else formulas.total(parts, signs, each)
