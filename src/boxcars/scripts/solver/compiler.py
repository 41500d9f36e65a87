"""Turns a function's tree into steps."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Protocol

from boxcars.notation import tree as dice_text
from boxcars.odds import costs
from boxcars.scripts import building, kinds, tree
from boxcars.scripts.bands import band_text
from boxcars.scripts.solver import formulas
from boxcars.scripts.solver.formulas import ColumnStep
from boxcars.scripts.solver.loops.calls import CallGraph
from boxcars.scripts.solver.lowering import MAIN, LoweredFunction, Program
from boxcars.scripts.solver.operators import OperatorCompiler
from boxcars.scripts.solver.rolls import is_dice_text
from boxcars.scripts.solver.rows import ORIGIN, Chances
from boxcars.scripts.solver.steps import Branch, ChanceSource, Leave, RowStep, Shared, prepare
from boxcars.scripts.solver.unrolled import FaceStep
from boxcars.scripts.solver.usage import Thresholds, Usage, field_key
from boxcars.scripts.values import (
    NUMBERS,
    Anything,
    as_pool,
    as_single,
    checked_record,
    field_of,
    names_in,
)

_FEW_BRANCHES = 12


class Callee(Protocol):
    """How steps reach the functions that they call."""

    def odds(self, name: str) -> ChanceSource: ...

    def stepper(self, name: str) -> FaceStep: ...


class Compiler(OperatorCompiler):
    """Compiles one function, with those that are written out inside it."""

    def __init__(
        self, program: Program, usage: Usage, shared: Shared, calls: CallGraph, callee: Callee
    ) -> None:
        super().__init__(program, usage, shared)
        self._calls, self._callee = calls, callee
        self._name = MAIN
        self._scope: dict[int, ColumnStep] = {}

    def compiled(self, name: str, function: LoweredFunction) -> list[RowStep]:
        self._name, self.is_certain = name, name == MAIN
        for slot in function.parameters:
            is_numeric = slot not in self.usage.as_dice and self._is_numeric(slot)
            self._scope[slot] = formulas.column(slot, is_numeric)
        self._finish(function.body)
        prepare(self.steps, frozenset({ORIGIN}))
        return self.steps

    def _is_numeric(self, slot: int) -> bool:
        return kinds.single(self.program.kinds.names.get(slot, kinds.MADE)) <= kinds.NUMERIC

    def _finish(self, node: tree.Node) -> None:
        """Write steps that end the function with the node's value."""
        as_dice = self._name in self.usage.as_dice
        if isinstance(node, tree.Let):
            self._bind([name.slot for name in node.names], node.values)
            self._finish(node.body)
        elif isinstance(node, tree.If):
            self._branches(node, as_dice, is_last=True)
        elif isinstance(node, tree.Invoke) and self._calls.is_written_out(node.name):
            self._finish(self._entered(node))
        else:
            result = self.observed(self.value(node, as_dice))
            self.steps.append(Leave(self.shared, result))

    def _entered(self, call: tree.Invoke) -> tree.Node:
        """Bind the parameters of a function that is written out here, and give its body."""
        function = self.program.functions[call.name]
        assert isinstance(function, LoweredFunction)
        pairs = list(zip(function.parameters, call.arguments, strict=True))
        self._scope |= {slot: self._named(slot, argument) for slot, argument in pairs}
        return function.body

    def _bind(self, slots: Sequence[int], values: Sequence[tree.Node]) -> None:
        for slot, value in zip(slots, values, strict=True):
            self._scope[slot] = self._named(slot, value)

    def _named(self, slot: int, node: tree.Node) -> ColumnStep:
        as_dice = slot in self.usage.as_dice
        return self.stored(
            self.value(node, as_dice, None if as_dice else self.usage.thresholds.get(slot))
        )

    def _arguments(self, call: tree.Invoke) -> ColumnStep:
        parameters = self.program.functions[call.name].parameters
        return formulas.zipped(
            [
                self.observed(self.value(argument, slot in self.usage.as_dice))
                for slot, argument in zip(parameters, call.arguments, strict=True)
            ]
        )

    def value(
        self, node: tree.Node, as_dice: bool = False, needed: Thresholds | None = None
    ) -> ColumnStep:
        """A formula for the node, after any steps that it needs. It is a pool only `as_dice`."""
        self.shared.budget.spend(costs.compiling())
        if isinstance(node, dice_text.Number | tree.Constant):
            value = node.value if as_dice else as_single(node.value)
            return formulas.fixed(value, type(value) in NUMBERS)
        if tree.is_plain(node):
            is_pool = as_dice and building.gives_pool(node)
            return self.plain_pool(node) if is_pool else self.dice_text(node, needed)
        known, wanted = self.program.kinds, self.usage.as_dice
        match node:
            case tree.Name(_, slot):
                found, is_pool, may_be = self._scope[slot], slot in wanted, known.names[slot]
            case tree.Apply():
                return self.applied(node, as_dice, needed)
            case tree.Let(names, values, body):
                self._bind([name.slot for name in names], values)
                return self.value(body, as_dice, needed)
            case tree.If():
                return self._branches(node, as_dice, is_last=False)
            case tree.Invoke(name) if self._calls.is_written_out(name):
                return self.value(self._entered(node), as_dice, needed)
            case tree.Invoke(name):
                is_pool, may_be = name in wanted, known.functions[name]
                is_numeric = not is_pool and kinds.single(may_be) <= kinds.NUMERIC
                odds = self._callee.odds(name)
                found = self.split(self._arguments(node), odds, is_numeric, needed)
            case tree.RecordOf():
                return self._record(node)
            case tree.FieldOf(_, name):
                is_pool, may_be = field_key(name) in wanted, known.fields.get(name, kinds.NOTHING)
                is_numeric = not is_pool and kinds.single(may_be) <= kinds.NUMERIC
                found = self._field(node)._replace(is_numeric=is_numeric)
            case tree.VariableDice() if node.counting:
                return self.counted_faces(node, needed)
            case tree.VariableDice():
                if not as_dice and is_dice_text(node):
                    return self.dice_text(node, needed)
                found, is_pool, may_be = self.dice_pool(node), True, kinds.POOLS
            case tree.DrawCards():
                found, is_pool, may_be = self.drawn(node), True, kinds.POOLS
            case tree.Repeat(_, tree.Invoke(name) as call):
                odds = self._callee.odds(name)
                found, is_pool = self.repeated(node, self._arguments(call), odds), True
                may_be = kinds.pooled(known.functions[name])
            case tree.Repeat(_, body):
                odds = self.plain_odds(body)
                found, is_pool = self.repeated(node, formulas.fixed((), False), odds), True
                may_be = kinds.POOL
            case tree.ByFace(step):
                so_far = self.program.functions[step].parameters[0]
                is_pool, may_be = step in wanted, known.names[so_far]
                found = self._by_face(node, so_far)
            case _:
                assert isinstance(node, tree.Banded)
                total = self.number(self.value(node.total), node.at)
                return self.computed(lambda one: band_text(node.bands, one[0]), [total], node.at)
        if as_dice or not is_pool:
            return found
        return self.single(found, kinds.single(may_be) <= kinds.NUMERIC, node.at)

    def as_die(self, node: tree.Node) -> ColumnStep:
        if not isinstance(node, tree.Invoke):
            return self.value(tree.Repeat(dice_text.Number(1), node), as_dice=True)
        if self._calls.is_written_out(node.name):
            return self.value(node, as_dice=True)
        odds, site = self._callee.odds(node.name), self.program.new_slot()

        def die(found: Chances) -> Chances:
            hands = list(map(as_pool, found.values))
            if any(len(hand) != 1 for hand in hands):
                return found._replace(values=hands)
            faces = found._replace(values=[hand[0] for hand in hands])
            return self.shared.kernels.repeated(site, 1, faces)

        each = self.placed(lambda keys: list(map(die, odds.each(keys))), node.at)
        return self.waiting(self._arguments(node), each)

    def _record(self, node: tree.RecordOf) -> ColumnStep:
        fields = {
            name: self.observed(self.value(value, field_key(name) in self.usage.as_dice))
            for name, value in zip(node.names, node.values, strict=True)
        }
        layout = formulas.fixed(node.layout, False)
        record = formulas.zipped([layout, *map(fields.__getitem__, names_in(node.layout))])
        if any("record" in self.program.kinds.fields[name] for name in fields):
            return formulas.mapped(checked_record, [record], 2 * costs.SLOW)._replace(
                is_numeric=False
            )
        return record

    def _field(self, node: tree.FieldOf) -> ColumnStep:
        record, name = self.value(node.record), node.name

        def run(columns: dict[int, list[Anything]], size: int) -> list[Anything]:
            records = record.run(columns, size)
            if {tuple} == set(map(type, records)):
                layout, *others = set(map(itemgetter(0), records))
                if not others and name in names_in(layout):
                    return list(map(itemgetter(1 + names_in(layout).index(name)), records))
            self.shared.budget.spend(costs.copying(size))
            return [field_of(one, name) for one in records]

        return self.guarded(formulas.made_of(run, [record], 2), node.at)

    def _by_face(self, node: tree.ByFace, so_far: int) -> ColumnStep:
        start = self.observed(self.value(node.start, so_far in self.usage.as_dice))
        step = self._callee.stepper(node.step)
        pools = [self.value(pool, as_dice=True) for pool in node.pools]
        is_numeric = node.step not in self.usage.as_dice and self._is_numeric(so_far)
        name = "by_face_down" if node.downward else "by_face"
        walk = self.function(name, [formulas.fixed(step, False), start, *pools], node.at)
        names = names_in(node.start.layout) if isinstance(node.start, tree.RecordOf) else ()
        layouts = [set(names_in(one)) for one in self.program.script.layouts]
        is_sure = [one for one in layouts if one >= set(step.tallies)] == [set(names)]
        if not step.tallies or not is_sure or not walk.waits_on:
            return self.observed(walk, is_numeric)
        # Each tally is a measure of its own, so that a sweep need not keep it in its state.
        walk, places = self.stored(walk), tuple([1 + names.index(one) for one in step.tallies])
        asked = [("less tallies", places), *[("tally of", place) for place in places]]
        rest, *tallies = (
            self.observed(self.function(how, [walk, formulas.fixed(which, False)], node.at))
            for how, which in asked
        )
        fields = [formulas.mapped(itemgetter(at), [rest]) for at in range(1 + len(names))]
        for place, tally in zip(places, tallies, strict=True):
            fields[place] = tally
        return formulas.zipped(fields)

    def _branches(self, node: tree.If, as_dice: bool, is_last: bool) -> ColumnStep:
        """A condition that needs steps starts a branching of its own, inside the last branch."""
        conditions = [self.value(node.conditions[0])]
        rest = node.branches[-1]
        for index, condition in enumerate(node.conditions[1:], 1):
            with self.apart() as steps:
                formula = self.value(condition)
            if steps:
                rest = tree.If(node.conditions[index:], node.branches[index:], at=node.at)
                break
            conditions.append(formula)
        branches: list[list[RowStep]] = []
        values: list[ColumnStep] = []
        for branch in (*node.branches[: len(conditions)], rest):
            with self.apart() as steps:
                if is_last:
                    self._finish(branch)
                else:
                    values.append(self.value(branch, as_dice))
            branches.append(steps)
        if is_last:
            self.steps.append(Branch(self.shared, conditions, branches))
            return conditions[0]
        if not any(branches) and len(conditions) < _FEW_BRANCHES:
            found = values.pop()
            while values:
                found = formulas.either(conditions.pop(), values.pop(), found)
            return found
        slot = self.program.new_slot()
        for steps, value in zip(branches, values, strict=True):
            with self.apart() as last:
                self.stored(value, slot)
            steps += last
        self.steps.append(Branch(self.shared, conditions, branches))
        is_numeric = all(value.is_numeric for value in values)
        return formulas.column(slot, is_numeric, formulas.sites_of(values))
