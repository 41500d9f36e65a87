"""The trees of stepped functions: what each part reads and does, and what comes first."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeGuard

from msgspec.structs import replace

from boxcars.odds import costs
from boxcars.odds.budget import Budget
from boxcars.scripts import kinds, tree
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.solver.loops.calls import CallGraph
from boxcars.scripts.solver.lowering import ChoosingFunction, Program, value_of
from boxcars.scripts.solver.usage import Usage, field_key
from boxcars.scripts.tree import Apply, Choose, If, Invoke, Let, Name, Node

# The operator of a choice among its arguments.
BEST = "best option"
# What a part may do: roll, call another stepped function, or go on with this one.
ROLLS, CALLS, GOES_ON = 1, 2, 4
_MOST_WRITTEN_OUT = 1_500
_PLAIN = (Apply, Let, If, tree.Constant, tree.RecordOf, tree.FieldOf, tree.Banded)


class Facts(NamedTuple):
    """The slots that a part reads from outside, and what it does."""

    reads: frozenset[int]
    does: int


def rebuilt(node: Node, parts: Sequence[Node]) -> Node:
    each = iter(parts)
    return tree.with_children(node, lambda _: next(each))


def let(pairs: Sequence[tuple[Name, Node]], body: Node) -> Node:
    return (
        Let(tuple(one for one, _ in pairs), tuple(one for _, one in pairs), body) if pairs else body
    )


def _is_call(node: Node, *names: str) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.name in names


def is_choice(node: Node) -> bool:
    return isinstance(node, Choose) or _is_call(node, BEST)


def all_ends(node: Node) -> Iterator[Node]:
    """As `tree.ends`, but that it looks into each option too."""
    for end in tree.ends(node):
        if _is_call(end, BEST):
            for option in end.arguments:
                yield from all_ends(option)
        else:
            yield end


def reads_pools(node: Node) -> bool:
    if isinstance(node, Apply):
        return node.name != BEST and FUNCTIONS[node.name].takes[0] == "pool"
    return not isinstance(node, (*_PLAIN, Name, Choose)) and not tree.is_plain(node)


class Shapes:
    """For the functions that `name` goes on to."""

    def __init__(
        self, program: Program, usage: Usage, calls: CallGraph, budget: Budget, name: str
    ) -> None:
        self.program, self.usage, self.calls, self.budget = program, usage, calls, budget
        self.group = calls.group[name]
        self._facts: dict[int, tuple[Node, Facts]] = {}
        self._visited = 0

    def named(self, may_be: kinds.KindSet, as_dice: bool) -> Name:
        name = Name("", self.program.new_slot())
        self.program.kinds.names[name.slot] = may_be
        if as_dice and not may_be.isdisjoint(kinds.POOLS | kinds.MADE):
            self.usage.as_dice.add(name.slot)
        return name

    def kinds_of(self, node: Node) -> kinds.KindSet:
        if isinstance(node, Apply) and (gives := FUNCTIONS[node.name].gives) == "number":
            return kinds.NUMBER
        if isinstance(node, Apply) and gives == "made" and "face" not in node.name:
            return kinds.MADE
        return kinds.Inference(self.program.kinds, {}).of(node)

    def is_numeric(self, node: Node) -> bool:
        return kinds.single(self.kinds_of(node) or kinds.MADE) <= kinds.NUMERIC

    def facts(self, node: Node) -> Facts:
        if (known := self._facts.get(id(node))) is not None:
            return known[1]
        reads, does = set[int](), 0
        for child in tree.children(node):
            own = self.facts(child)
            reads, does = reads | own.reads, does | own.does
        called = tree.called_by(node)
        if type(node) is Name:
            reads.add(node.slot)
        elif isinstance(node, Let | Choose):
            reads -= {one.slot for one in (node.names if isinstance(node, Let) else [node.name])}
        if is_choice(node) or called in self.group or (called and called not in self.calls.group):
            does |= GOES_ON
        elif called in self.calls.stepped:
            does |= CALLS
        elif isinstance(node, tree.ByFace):
            does |= called in self.calls.random
        elif not isinstance(node, (*_PLAIN, Name)) and value_of(node) is None:
            does |= ROLLS
        self._facts[id(node)] = node, (found := Facts(frozenset(reads), does))
        return found

    def operands(self, node: Node, as_dice: bool) -> Iterator[tuple[Node, bool]]:
        """The node's children, and whether each is read as a pool."""
        children, wanted = tree.children(node), self.usage.as_dice
        flags = [not isinstance(node, tree.Banded)] * len(children)
        if isinstance(node, Apply) and (node.name == BEST or "option" in node.name):
            flags = [as_dice or node.name == "each option"] * len(children)
        elif isinstance(node, Apply):
            flags = [FUNCTIONS[node.name].wants(at) == "pool" for at in range(len(children))]
        elif isinstance(node, Let):
            flags = [*(one.slot in wanted for one in node.names), as_dice]
        elif isinstance(node, Choose):
            flags = [node.among or node.name.slot in wanted, as_dice]
        elif isinstance(node, If):
            flags = [False] * len(node.conditions) + [as_dice] * len(node.branches)
        elif isinstance(node, Invoke):
            flags = [slot in wanted for slot in self.program.functions[node.name].parameters]
        elif isinstance(node, tree.ByFace):
            flags[0] = self.program.functions[node.step].parameters[0] in wanted
        elif isinstance(node, tree.RecordOf):
            flags = [field_key(name) in wanted for name in node.names]
        elif isinstance(node, tree.VariableDice | tree.DrawCards | tree.Repeat):
            has_faces = getattr(node, "sides", "faces") == "faces"
            flags = [at == 1 and has_faces for at in range(len(children))]
        return zip(children, flags, strict=True)

    def copy_of(self, slot: int) -> Name:
        return self.named(
            self.program.kinds.names.get(slot, kinds.MADE), slot in self.usage.as_dice
        )

    def with_names(self, node: Node, names: Mapping[int, Name]) -> Node:
        """The node with other names for some slots, and new ones for those that it sets."""
        if type(node) is Name:
            return names.get(node.slot, node)
        if isinstance(node, Let):
            names = {**names, **{one.slot: self.copy_of(one.slot) for one in node.names}}
            node = replace(node, names=tuple(names[one.slot] for one in node.names))
        return tree.with_children(node, lambda one: self.with_names(one, names))

    def body_of(self, name: str, names: Mapping[int, Node], is_last: bool = True) -> Node:
        """A function's body, in new slots, with the helpers and the choices that it holds."""
        function, names = self.program.functions[name], dict(names)
        if not isinstance(function, ChoosingFunction):
            return self._written(function.body, names, is_last)
        names[function.chosen] = chosen = self.copy_of(function.chosen)
        first, *rest = [self.body_of(target, names) for target in function.targets]
        if rest:
            return Apply(BEST, (first, *rest), at=function.at)
        return Choose(chosen, function.among, names[function.parameters[0]], first, at=function.at)

    def _written(self, node: Node, names: dict[int, Node], is_last: bool = False) -> Node:
        self.budget.spend(costs.lowering())
        self._visited += 1
        if type(node) is Name:
            return names[node.slot]
        if isinstance(node, Let):
            pairs: list[tuple[Name, Node]] = []
            for name, value in zip(node.names, node.values, strict=True):
                value = self._written(value, names)
                names[name.slot] = own = self.copy_of(name.slot)
                pairs.append((own, value))
            return let(pairs, self._written(node.body, names, is_last))
        if isinstance(node, If):
            tests = [self._written(one, names) for one in node.conditions]
            return rebuilt(node, tests + [self._written(b, names, is_last) for b in node.branches])
        if isinstance(node, tree.Repeat) and isinstance(node.body, Invoke):
            call = tree.with_children(node.body, lambda one: self._written(one, names))
            return replace(node, times=self._written(node.times, names), body=call)
        node = tree.with_children(node, lambda one: self._written(one, names))
        if _is_call(node, "count", "floor") and _is_call(pool := node.arguments[0], "pool"):
            # Part by part, earlier dice can be read before later ones are rolled.
            rest, is_count = node.arguments[1:], node.name == "count"
            is_fixed = pool.arguments and not any(self.facts(one).does for one in rest)
            if is_fixed and (is_count or self.is_numeric(pool)):
                return Apply("+", tuple(rebuilt(node, [one, *rest]) for one in pool.arguments))
        if _is_call(node, "highest", "lowest") and None not in map(value_of, node.arguments[1:]):
            return _cut_early(node, node.arguments[0])
        if not isinstance(node, Invoke) or not self._is_written_out(node, is_last):
            return node
        inner, pairs = dict[int, Node](), []
        slots = self.program.functions[node.name].parameters
        for slot, argument in zip(slots, node.arguments, strict=True):
            inner[slot] = argument
            if type(argument) is not Name and value_of(argument) is None:
                inner[slot] = name = self.named(self.kinds_of(argument), slot in self.usage.as_dice)
                pairs.append((name, argument))
        return let(pairs, self.body_of(node.name, inner, is_last))

    def _is_written_out(self, call: Invoke, is_last: bool) -> bool:
        if call.name in self.calls.entered or self._visited > _MOST_WRITTEN_OUT:
            return False
        if call.name in self.calls.stepped:
            return is_last
        return bool(call.arguments) or call.name not in self.calls.random

    def opened(self, node: Node, as_dice: bool) -> Node:
        """The same, led by a plain value or test, by a choice, or by a name for one roll or call.

        It is left as it is if it does nothing.
        """
        while self.facts(node).does:
            if isinstance(node, Let):
                (name, value), *rest = zip(node.names, node.values, strict=True)
                if not self.facts(value).does:
                    break
                if isinstance(value, Let):
                    inner = zip(value.names, value.values, strict=True)
                    node = let([*inner, (name, value.body), *rest], node.body)
                elif first := self._first(value, name.slot in self.usage.as_dice):
                    node = let([first[0], (name, first[1]), *rest], node.body)
                else:
                    return let([(name, value)], let(rest, node.body))
            elif first := self._first(node, as_dice):
                node = let([first[0]], first[1])
            elif isinstance(node, If) or is_choice(node):
                break
            else:
                name = self.named(self.kinds_of(node), as_dice)
                node = let([(name, node)], name)
        return node

    def _first(self, node: Node, as_dice: bool) -> tuple[tuple[Name, Node], Node] | None:
        """A name for an operand that must be worked out first, and the node with that name."""
        operands = list(self.operands(node, as_dice))
        open_ones = len(operands) if isinstance(node, _PLAIN) or reads_pools(node) else 1
        if isinstance(node, If | tree.Repeat):
            open_ones = 1
        # Calls come after dice, so that one which is only added to can come last.
        doing = [(self.facts(one).does, at) for at, (one, _) in enumerate(operands[:open_ones])]
        doing = [pair for pair in doing if pair[0]]
        if not doing or _is_call(node, BEST):
            return None
        at, parts = min(doing)[1], [one for one, _ in operands]
        parts[at] = name = self.named(self.kinds_of(parts[at]), operands[at][1])
        return (name, operands[at][0]), rebuilt(node, parts)

    def as_sum(self, node: Node, slot: int) -> tuple[list[Node], int] | None:
        """The node as a sum of plain terms, and of the slot times a sign, if it is one."""
        if isinstance(node, Let):
            (name, value), *rest = zip(node.names, node.values, strict=True)
            body = let(rest, node.body)
            first, then = self.as_sum(value, slot), self.as_sum(body, name.slot)
            if not first or not then or slot in self.facts(body).reads:
                return None
            return _signed(first[0], then[1]) + then[0], first[1] * then[1]
        if type(node) is Name:
            return ([], 1) if node.slot == slot else None
        if not isinstance(node, Apply) or node.name not in ("+", "-", "is yes", "is no"):
            return None
        inner = [one for one in node.arguments if slot in self.facts(one).reads]
        others = [one for one in node.arguments if slot not in self.facts(one).reads]
        if len(inner) != 1 or not (found := self.as_sum(inner[0], slot)):
            return None
        if node.name.startswith("is") and self.kinds_of(inner[0]) != kinds.TRUTH:
            return None
        if node.name in ("+", "is yes"):
            return [*found[0], *others], found[1]
        return _signed(found[0], -1) + [tree.Constant(True)] * (node.name == "is no"), -found[1]


def _cut_early(end: Apply, pool: Node) -> Node:
    """A fixed number of dice from one end of the pool. No part of it need give more."""
    if isinstance(pool, Let):
        return replace(pool, body=_cut_early(end, pool.body))
    if _is_call(pool, end.name):
        return rebuilt(pool, [_cut_early(end, pool.arguments[0]), *pool.arguments[1:]])
    if _is_call(pool, "pool"):
        pool = rebuilt(pool, [_cut_early(end, one) for one in pool.arguments])
    return rebuilt(end, [pool, *end.arguments[1:]])


def _signed(terms: list[Node], sign: int) -> list[Node]:
    return terms if sign > 0 else [Apply("-", (one,)) for one in terms]
