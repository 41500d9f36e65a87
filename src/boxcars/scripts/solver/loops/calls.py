"""Which functions call which, and so how each is to be solved."""

from collections.abc import Collection, Mapping

from boxcars.odds import costs
from boxcars.odds.budget import Budget
from boxcars.scripts import tree
from boxcars.scripts.solver.loops.graphs import components
from boxcars.scripts.solver.lowering import (
    ChoosingFunction,
    LoweredFunction,
    Program,
    value_of,
)
from boxcars.scripts.solver.usage import Usage

_DEALT = -0.5


class CallGraph:
    """`group` holds, for each function, all those that it can both reach and be reached from.

    A function is `stepped` if it loops, ends in a choice or draws several single cards. Those that
    are `entered` have states of their own, and the others become part of their callers.
    """

    def __init__(self, program: Program, usage: Usage, budget: Budget) -> None:
        self._functions, self._as_dice, self._budget = program.functions, usage.as_dice, budget
        self.group: dict[str, frozenset[str]] = {}
        self.loops, self.entered, self.stepped = set[str](), set[str](), set[str]()
        self.chooses, self.random = set[str](), set[str]()
        self.has_parts = self.has_draws = False
        names = list(self._functions)
        calls = {name: self._calls(name) for name in names}
        number = {name: index for index, name in enumerate(names)}
        edges = [[number[one] for one in calls[name]] for name in names]
        for members in components(edges, budget):
            group = frozenset(names[member] for member in members)
            called = [one for name in group for one in calls[name]]
            self.group |= dict.fromkeys(group, group)
            for known in (self.chooses, self.random):
                if not known.isdisjoint([*called, *group]):
                    known |= group
            if not group.isdisjoint(called):
                self.loops |= group
                self.stepped |= group
            ends = [
                tree.called_by(end) for one in self._bodies(group) for end in tree.ends(one.body)
            ]
            if not (self.stepped & self.chooses - self.loops).isdisjoint(ends):
                self.stepped |= group
        choices = {name for name in names if isinstance(self._functions[name], ChoosingFunction)}
        inside = {one for name in choices for one in calls[name]} | choices
        self.entered = self.loops - inside | (choices if program.for_play else set())

    def _calls(self, name: str) -> list[str]:
        function = self._functions[name]
        if isinstance(function, ChoosingFunction):
            for known in (self.chooses, self.random, self.stepped):
                known.add(name)
            self.has_parts |= function.among
            return list(function.targets)
        nodes = list(tree.walk(function.body))
        if any(map(tree.rolls, nodes)):
            self.random.add(name)
        draws = [value_of(one.number) for one in nodes if isinstance(one, tree.DrawCards)]
        self.has_draws |= bool(draws)
        if draws.count(1) > 2:
            self.stepped.add(name)
        return [called for called in map(tree.called_by, nodes) if called is not None]

    def is_written_out(self, name: str) -> bool:
        """Whether the function is compiled into its callers, where its pools can stay unrolled."""
        function = self._functions[name]
        if name in self.loops or isinstance(function, ChoosingFunction):
            return False
        return name not in self.random or not self._as_dice.isdisjoint([name, *function.parameters])

    def is_linear(self, name: str) -> bool:
        """Whether no run of a function of this group calls back into the group twice."""
        group = self.group[name]

        def most(node: tree.Node) -> int:
            if isinstance(node, tree.If):
                return sum(map(most, node.conditions)) + max(map(most, node.branches))
            own = sum(map(most, tree.children(node))) + (tree.called_by(node) in group)
            return own * 2 if isinstance(node, tree.Repeat | tree.ByFace) else own

        return all(most(one.body) < 2 for one in self._bodies(group))

    def _bodies(self, group: Collection[str]) -> list[LoweredFunction]:
        return [one for name in group if isinstance(one := self._functions[name], LoweredFunction)]

    def has_clock(self, name: str, deals: bool) -> bool:
        """Whether one argument moves by the same amount at each call, so that no state returns.

        If `deals`, that must be a deck which loses cards.
        """
        function = self._functions[name]
        if (
            len(self.group[name]) > 1
            or name in self.chooses
            or not isinstance(function, LoweredFunction)
        ):
            return False
        lets = [one for one in tree.walk(function.body) if isinstance(one, tree.Let)]
        values = {
            at.slot: one for let in lets for at, one in zip(let.names, let.values, strict=True)
        }
        ends = [end for end in tree.walk(function.body) if isinstance(end, tree.Invoke)]
        moves = (
            {_move(call.arguments[index], slot, values) for call in ends if call.name == name}
            for index, slot in enumerate(function.parameters)
        )
        found = {move.pop() for move in moves if len(move) == 1} - {0}
        return _DEALT in found if deals else bool(found)

    def steers(self, name: str, score: int | None) -> list[bool]:
        """For each parameter but a score, whether it is more than a running total or product."""
        tallies = self._growing(name) if name in self.loops else set()
        tallies = tallies and tallies - self._steering(name)
        slots = self._functions[name].parameters
        return [at == score or slot not in tallies for at, slot in enumerate(slots)]

    def _growing(self, name: str) -> set[int]:
        """The parameters that some call in the group gives a running total or product."""
        found = set()
        for function in self._bodies(self.group[name]):
            for call in tree.ends(function.body):
                if isinstance(call, tree.Invoke) and call.name in self.group[name]:
                    slots = self._functions[call.name].parameters
                    for slot, argument in zip(slots, call.arguments, strict=True):
                        if isinstance(argument, tree.Apply) and _grows(
                            argument, function.parameters
                        ):
                            found.add(slot)
        return found

    def _steering(self, name: str) -> set[int]:
        """The slots that can change where the group's calls lead. The others only keep a score."""
        group = self.group[name]
        choices = [one for one in map(self._functions.get, group) if type(one) is ChoosingFunction]
        found = {one.parameters[0] for one in choices}

        def visit(node: tree.Node, steers: bool) -> bool:
            """Gives whether the node holds a call into the group."""
            self._budget.spend(costs.visiting())
            if isinstance(node, tree.Name) and steers:
                found.add(node.slot)
            elif isinstance(node, tree.Invoke) and node.name in group:
                parameters = self._functions[node.name].parameters
                for slot, argument in zip(parameters, node.arguments, strict=True):
                    visit(argument, slot in found)
                return True
            elif isinstance(node, tree.Let):
                calls = visit(node.body, steers)
                for bound, value in zip(node.names[::-1], node.values[::-1], strict=True):
                    visit(value, bound.slot in found)
                return calls
            elif isinstance(node, tree.If):
                calls = True in [visit(branch, steers) for branch in node.branches]
                for condition in node.conditions:
                    visit(condition, steers or calls)
                return calls
            return True in [visit(child, steers) for child in tree.children(node)]

        size = -1
        while size != len(found):
            size = len(found)
            for function in self._bodies(group):
                visit(function.body, False)
        return found


def _grows(argument: tree.Apply, parameters: Collection[int]) -> bool:
    """Whether it adds to, or multiplies, just one parameter. `1 - x` and `x + sign` may swing."""
    names = [
        one for one in tree.walk(argument) if isinstance(one, tree.Name) and one.slot in parameters
    ]
    return argument.name in ("+", "*") and len(names) == 1 and names[0] in argument.arguments


def _move(argument: tree.Node, slot: int, values: Mapping[int, tree.Node]) -> float:
    """The number that is added to the slot, or `_DEALT`, or 0 if the argument is anything else."""
    if isinstance(argument, tree.Name):
        argument = values.get(argument.slot, argument)
    if not isinstance(argument, tree.Apply) or len(argument.arguments) != 2:
        return 0
    for name, other in (argument.arguments, argument.arguments[::-1]):
        if getattr(name, "slot", None) != slot:
            continue
        if argument.name == "+" and type(value_of(other)) is int:
            return int(value_of(other))
        draw = values.get(getattr(other, "slot", 0))
        if (
            argument.name == "without"
            and isinstance(draw, tree.DrawCards)
            and value_of(draw.number)
        ):
            return _DEALT if getattr(draw.deck, "slot", None) == slot else 0
    return 0
