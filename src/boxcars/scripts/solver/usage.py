"""What a program needs of each name, so that the rest of its value can be forgotten."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from math import floor
from typing import NamedTuple

from boxcars.odds import costs
from boxcars.odds.budget import Budget
from boxcars.scripts import tree
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.kinds import POOLS
from boxcars.scripts.solver.lowering import ChoosingFunction, Program, value_of
from boxcars.scripts.values import NUMBERS, Anything

_CUTS = {">=": (0,), "<": (0,), ">": (1,), "<=": (1,), "=": (0, 1), "!=": (0, 1)}
_MIRRORED = {">=": "<=", "<": ">", ">": "<", "<=": ">="}


class Thresholds(NamedTuple):
    """Numbers are told apart only at `cuts` or, if `is_fine`, anywhere under the highest cut."""

    cuts: frozenset[int]
    is_fine: bool = False

    def merger(self) -> Callable[[Anything], Anything]:
        """Gives one number for all that are alike."""
        cuts = sorted(self.cuts)
        if self.is_fine:
            return lambda number: min(number, cuts[-1])
        standing = [cuts[0] - 1, *cuts]
        return lambda number: standing[bisect_right(cuts, number)]


def thresholds_in(parent: tree.Apply, index: int) -> Thresholds | None:
    """What an operator needs to know of one operand, if that is less than its value."""
    if parent.name in ("is yes", "is no"):
        return Thresholds(frozenset({0, 1}))
    other: Anything = value_of(parent.arguments[1 - index]) if len(parent.arguments) == 2 else None
    if type(other) not in NUMBERS:
        return None
    if parent.name == "min":
        return Thresholds(frozenset({other}), is_fine=True) if type(other) is int else None
    sign = _MIRRORED.get(parent.name, parent.name) if index else parent.name
    return (
        Thresholds(frozenset(floor(other) + cut for cut in _CUTS[sign])) if sign in _CUTS else None
    )


class Usage:
    """`as_dice` holds the slots, functions and fields whose pools are read as more than totals.

    `thresholds` holds what is needed of each slot, with None for its whole value.
    """

    def __init__(self, program: Program, budget: Budget) -> None:
        self._program, self._budget = program, budget
        self.as_dice: set[Hashable] = set()
        self.thresholds: dict[int, Thresholds | None] = {}
        size = -1
        while size != len(self.as_dice):
            size = len(self.as_dice)
            for name, function in program.functions.items():
                if isinstance(function, ChoosingFunction):
                    self._decision(name, function)
                else:
                    self._visit(function.body, name in self.as_dice)
            if len(program.functions) == 1 and not program.kinds.fields:
                break

    def add(self, name: str) -> None:
        """Take in a new function, whose slots are its own."""
        self._visit(self._program.functions[name].body, False)  # type: ignore[union-attr]

    def _decision(self, name: str, decision: ChoosingFunction) -> None:
        if decision.among or decision.chosen in self.as_dice:
            self.as_dice.add(decision.parameters[0])
        if name in self.as_dice:
            self.as_dice.update(decision.targets)

    def _want(self, key: Hashable, kinds: frozenset[str]) -> None:
        if not kinds.isdisjoint(POOLS):
            self.as_dice.add(key)

    def _visit(self, node: tree.Node, as_dice: bool, needed: Thresholds | None = None) -> None:
        self._budget.spend(costs.visiting())
        kinds, wanted = self._program.kinds, self.as_dice
        match node:
            case tree.Name(_, slot):
                before = self.thresholds.get(slot, needed)
                self.thresholds[slot] = (
                    before
                    and needed
                    and Thresholds(before.cuts | needed.cuts, before.is_fine or needed.is_fine)
                )
                if as_dice:
                    self._want(slot, kinds.names[slot])
            case tree.Apply(name, arguments):
                function, passes_on = FUNCTIONS[name], name in ("one option", "all options")
                for index, argument in enumerate(arguments):
                    dice = as_dice if passes_on else function.wants(index) == "pool"
                    self._visit(
                        argument,
                        dice,
                        thresholds_in(node, index) if type(argument) is tree.Name else None,
                    )
            case tree.Let(names, values, body):
                self._visit(body, as_dice)
                self._each(values[::-1], [name.slot for name in reversed(names)])
            case tree.If(conditions, branches):
                self._each(conditions, [None] * len(conditions))
                for branch in branches:
                    self._visit(branch, as_dice)
            case tree.Invoke(name, arguments):
                if as_dice:
                    self._want(name, kinds.functions[name])
                self._each(arguments, self._program.functions[name].parameters)
            case tree.RecordOf(_, fields, values):
                self._each(values, [field_key(field) for field in fields])
            case tree.FieldOf(record, field):
                if as_dice:
                    self._want(field_key(field), kinds.fields.get(field, frozenset()))
                self._visit(record, False)
            case tree.ByFace(step, start, pools):
                so_far = self._program.functions[step].parameters[0]
                if as_dice:
                    self._want(so_far, kinds.names[so_far])
                if so_far in wanted:
                    wanted.add(step)
                self._visit(start, so_far in wanted)
                for pool in pools:
                    self._visit(pool, True)
            case _:
                has_faces = isinstance(node, tree.VariableDice) and node.sides == "faces"
                for index, child in enumerate(tree.children(node)):
                    self._visit(
                        child, index == 1 and (has_faces or isinstance(node, tree.DrawCards))
                    )

    def _each(self, nodes: Sequence[tree.Node], keys: Sequence[Hashable]) -> None:
        for node, key in zip(nodes, keys, strict=True):
            self._visit(node, key in self.as_dice)


def field_key(field: str) -> str:
    return "." + field
