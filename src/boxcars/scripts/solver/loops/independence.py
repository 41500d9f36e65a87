"""Finds loops whose dice never meet, such as those in which each 6 brings more dice.

The result for many dice is then a sum of separate results for one.
"""

from boxcars.notation.tree import Number
from boxcars.scripts import kinds, tree
from boxcars.scripts.solver.loops.calls import CallGraph
from boxcars.scripts.solver.lowering import LoweredFunction, Program, free_slots, value_of
from boxcars.scripts.solver.usage import thresholds_in
from boxcars.scripts.tree import Apply, If, Invoke, Let, Name, Node


class _PerDie:
    """Follows one parameter of a function, as a number of dice.

    `sums` has the slots that add up a share for each die, and whether no share can be under 0.
    `pools` has those whose dice are so many for each.
    """

    def __init__(self, name: str, place: int, slot: int) -> None:
        self._name, self._place, self._slot = name, place, slot
        self._sums, self._pools = {slot: True}, set[int]()

    def is_sum(self, node: Node, is_count: bool = False) -> bool:
        """Whether the node adds up a share for each die. If it `is_count`, none is under 0."""
        match node:
            case Name(_, slot) if slot in self._sums:
                return self._sums[slot] or not is_count
            case Apply("+" | "floor", parts):
                return all(self.is_sum(one, is_count) for one in parts)
            case Apply("-", (part,)):
                return not is_count and self.is_sum(part)
            case Apply("*", (Number(factor), part)) | Apply("*", (part, Number(factor))):
                return factor >= 0 and self.is_sum(part, is_count)
            case Apply("count", (pool, *test)):
                return self._is_pool(pool) and all(map(self._is_fixed, test))
            case If(conditions, branches):
                is_settled = all(map(self._is_settled, conditions))
                return is_settled and all(self.is_sum(one, is_count) for one in branches)
            case Let(names, values, body):
                return all(map(self._is_noted, names, values)) and self.is_sum(body, is_count)
            case Invoke(self._name, arguments) if not is_count:
                others = [*arguments]
                return self.is_sum(others.pop(self._place), True) and all(
                    map(self._is_fixed, others)
                )
        return value_of(node) == 0 or (not is_count and self._is_pool(node))

    def _is_noted(self, name: Name, value: Node) -> bool:
        if self._is_pool(value):
            self._pools.add(name.slot)
        elif not self._is_fixed(value):
            self._sums[name.slot] = self.is_sum(value, True)
            return self.is_sum(value)
        return True

    def _is_pool(self, node: Node) -> bool:
        if not isinstance(node, tree.VariableDice):
            return type(node) is Name and node.slot in self._pools
        count, *rest = node.parts
        is_bare = not node.modifiers and not node.counting
        return is_bare and self.is_sum(count, True) and all(map(self._is_fixed, rest))

    def _is_fixed(self, node: Node) -> bool:
        """Whether it is the same for any dice."""
        is_plain = not any(tree.rolls(one) or tree.called_by(one) for one in tree.walk(node))
        return is_plain and (self._pools | self._sums.keys()).isdisjoint(free_slots(node))

    def _is_settled(self, node: Node) -> bool:
        """Whether it is the same for any number of dice from 1 up."""
        match node:
            case Apply(_, (Name(_, self._slot), *_)):
                needed = thresholds_in(node, 0)
                return needed is not None and max(needed.cuts) <= 1
            case If() | Apply("is yes" | "is no"):
                return all(map(self._is_settled, tree.children(node)))
        return self._is_fixed(node)


def roll_dice_apart(program: Program, calls: CallGraph) -> None:
    for name in calls.loops:
        function = program.functions[name]
        is_whole = program.kinds.functions[name] == kinds.NUMBER and not program.has_fractions
        if not is_whole or not calls.has_clock(name, deals=False):
            continue
        assert isinstance(function, LoweredFunction)
        for place, slot in enumerate(slots := function.parameters):
            body, is_number = function.body, program.kinds.names[slot] == kinds.NUMBER
            if is_number and _PerDie(name, place, slot).is_sum(body):
                dice, at = Name("", slot), getattr(body, "at", 0)
                one = Invoke(name, tuple(Number(1) if s == slot else Name("", s) for s in slots))
                apart = Apply("floor", (tree.Repeat(dice, one, at=at),), at=at)
                body = If((Apply(">", (dice, Number(1)), at=at),), (apart, body), at=at)
                program.functions[name] = function._replace(body=body)
                break
