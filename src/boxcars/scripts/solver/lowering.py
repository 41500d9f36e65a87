"""Turns a script into functions that have no inputs, and that hold no `choose`.

What is fixed once the inputs are known is worked out here. The body of a `repeat` becomes a
function, and so does the rest of the expression after each choice.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from boxcars.errors import Refusal
from boxcars.notation import tree as dice_text
from boxcars.notation.tree import Condition, Count, Keep, Number, Term
from boxcars.odds import costs
from boxcars.odds.budget import Budget, OverBudget
from boxcars.odds.operators import COMPARISONS
from boxcars.scripts import building, tree
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.kinds import POOLS, Inference
from boxcars.scripts.roller import fixed_value
from boxcars.scripts.values import Anything, Test

MAIN = ""
# Up to this many fixed options each get a function of their own, which needs only what it reads.
_FEW_OPTIONS = 6
# Each roll that is moved to where its name stood can make the tree deeper.
_MOST_MOVED = 30


class LoweredFunction(NamedTuple):
    """Its parameters are slots."""

    parameters: tuple[int, ...]
    body: tree.Node


class ChoosingFunction(NamedTuple):
    """A function that takes its options first, and leads to a function for the one it picks.

    `targets` holds one function for each option, or else one for them all. A target's parameters
    are among the decision's, and the slot `chosen`.
    """

    parameters: tuple[int, ...]
    among: bool
    chosen: int
    targets: tuple[str, ...]
    at: int


def value_of(node: tree.Node) -> Anything:
    """The value of a constant, or None."""
    return node.value if isinstance(node, Number | tree.Constant) else None


def constant(value: Anything) -> tree.Node:
    return Number(value) if type(value) in (int, Fraction) else tree.Constant(value)


def is_count(node: tree.Node) -> bool:
    """Whether the node counts dice, perhaps with more added or taken away."""
    if not isinstance(node, tree.Apply):
        return False
    return node.name == "count" or (node.name in "+-*" and any(map(is_count, node.arguments)))


def free_slots(node: tree.Node) -> list[int]:
    used, bound = set(), {tree.INPUT}
    for one in tree.walk(node):
        if type(one) is tree.Name:
            used.add(one.slot)
        elif isinstance(one, tree.Let | tree.Choose):
            bound.update(
                name.slot for name in (one.names if isinstance(one, tree.Let) else [one.name])
            )
    return sorted(used - bound)


class Program:
    """The functions of a script, for one set of inputs.

    `for_play` keeps one decision for each `choose`, under its slot in `choices`. `hoisted` holds
    the measure that each new slot stands for.
    """

    def __init__(
        self, script: tree.Script, inputs: Mapping[str, int], budget: Budget, for_play: bool = False
    ):
        self.script = script
        self.functions: dict[str, LoweredFunction | ChoosingFunction] = {}
        self.choices: dict[int, str] = {}
        self.hoisted: dict[int, tree.Node] = {}
        self.has_fractions = False
        self.places = tree.Places(script.places)
        known = script.kinds
        self.kinds = tree.Kinds(dict(known.names), dict(known.functions), dict(known.fields))
        self.inference = Inference(self.kinds, {})
        self.inputs, self._budget, self.for_play = inputs, budget, for_play
        self._slots = script.slots
        self._fixed: dict[int, tree.Node] = {}
        self._wanted: list[str] = []
        # Dice whose name is read just once can stand in its place, where the kernels can take them.
        # So can a reading of a pool, if it is then one with others, or the number of some dice.
        # A call can stand in its place in a `pool`.
        self._uses, self._counts, self._pooled = _uses(script)
        self.kinds.functions[MAIN] = script.result_kinds
        self.functions[MAIN] = LoweredFunction((), self._lowered(script.root))
        for name in self._wanted:
            definition = script.definitions[name]
            parameters = tuple(parameter.slot for parameter in definition.parameters)
            self.functions[name] = LoweredFunction(parameters, self._lowered(definition.body))

    def new_slot(self) -> int:
        self._slots += 1
        return self._slots

    def _lowered(self, node: tree.Node) -> tree.Node:
        self._budget.spend(costs.lowering())
        if tree.is_plain(node):
            return self._plain(node)
        match node:
            case tree.Name(name, slot):
                return (
                    constant(self.inputs[name])
                    if slot == tree.INPUT
                    else self._fixed.get(slot, node)
                )
            case tree.Apply(name, arguments):
                applied = self._applied(name, list(map(self._lowered, arguments)), node.at)
                return self.places.noted(applied, node.at)
            case tree.Let():
                return self._let(node)
            case tree.If():
                return self._if(node)
            case tree.Choose():
                return self._choice(node)
            case tree.Repeat(times, body):
                body, measures = self._without_measures(body)
                lowered = self._lowered(body)
                call = lowered if tree.is_plain(lowered) else self._lifted(body, lowered, node.at)
                return self._after(measures, tree.Repeat(self._lowered(times), call, at=node.at))
        if (called := tree.called_by(node)) and called not in self._wanted:
            self._wanted.append(called)
        node = tree.with_children(node, self._lowered)
        if isinstance(node, tree.VariableDice):
            # A fault is left for the branch that meets it.
            with suppress(Refusal):
                return self.places.noted(building.simplest(self._with_faces(node)), node.at)
        return node

    def _with_faces(self, dice: tree.VariableDice) -> tree.VariableDice:
        faces = value_of(dice.parts[1]) if dice.sides == "faces" else None
        if faces is None:
            return dice
        return replace(dice, sides=building.die_of(faces), parts=(dice.parts[0], *dice.parts[2:]))

    def _plain(self, node: dice_text.Node) -> tree.Node:
        if not dice_text.is_whole(node):
            self.has_fractions = True
        if type(node) is Number or tree.rolls(node):
            return node
        with suppress(Refusal):
            return constant(fixed_value(node))
        return node

    def _applied(self, name: str, arguments: list[tree.Node], at: int) -> tree.Node:
        self.has_fractions |= name in ("/", "^")
        values = list(map(value_of, arguments))
        with suppress(Refusal):
            if None not in values:
                value = FUNCTIONS[name].apply(values)
                self._budget.spend(costs.copying(len(value) if isinstance(value, tuple) else 0))
                return constant(value)
            if type(term := arguments[0]) is Term and (
                plain := _as_modifier(name, term, values[1:])
            ):
                return plain
            if name == "total":
                name = "floor"
            if name in building.PLAIN_OPERATIONS:
                numbers = [Number(int(one)) if type(one) is bool else None for one in values]
                both = zip(numbers, arguments, strict=True)
                return building.applied(name, [number or one for number, one in both], at)
        return tree.Apply(name, tuple(arguments), at=at)

    def _let(self, node: tree.Let) -> tree.Node:
        names, values = [], []
        for name, value in zip(node.names, map(self._lowered, node.values), strict=True):
            is_call = isinstance(value, tree.Invoke) and not self.script.has_choices
            is_wanted = tree.is_plain(value) or (_is_reading(value) and name.slot in self._counts)
            is_wanted |= is_call and name.slot in self._pooled
            may_move = is_wanted and self._uses[name.slot] == 1
            if value_of(value) is None and not (may_move and len(self._fixed) < _MOST_MOVED):
                self._fixed.pop(name.slot, None)
                names.append(name)
                values.append(value)
            else:
                self._fixed[name.slot] = value
        body = self._lowered(node.body)
        return tree.Let(tuple(names), tuple(values), body, at=node.at) if names else body

    def _if(self, node: tree.If) -> tree.Node:
        conditions, branches, last = [], [], node.branches[-1]
        for condition, branch in zip(
            map(self._lowered, node.conditions), node.branches, strict=False
        ):
            if (holds := value_of(condition)) is None:
                conditions.append(condition)
                branches.append(self._lowered(branch))
            elif holds:
                last = branch
                break
        branches.append(self._lowered(last))
        return (
            tree.If(tuple(conditions), tuple(branches), at=node.at) if conditions else branches[0]
        )

    def _choice(self, node: tree.Choose) -> tree.Node:
        source, chosen = self._lowered(node.source), node.name.slot
        body, measures = self._without_measures(node.body, chosen)
        options = None if node.among or self.for_play else value_of(source)
        calls = []
        for option in options if options and len(options) <= _FEW_OPTIONS else [None]:
            self._fixed.pop(chosen, None)
            if option is not None:
                self._fixed[chosen] = constant(option)
            calls.append(self._lifted(body, self._lowered(body), node.at))
        passed = sorted({slot for call in calls for slot in free_slots(call)} - {chosen})
        name = self.choices[chosen] = f"choice {len(self.functions)}"
        self.kinds.functions[name] = self.kinds.functions[calls[0].name]
        targets = tuple(call.name for call in calls)
        self.functions[name] = ChoosingFunction(
            (self.new_slot(), *passed), node.among, chosen, targets, node.at
        )
        return self._after(measures, tree.Invoke(name, (source, *map(_name, passed)), at=node.at))

    def _lifted(self, body: tree.Node, lowered: tree.Node, at: int) -> tree.Invoke:
        """A call of a new function that holds this expression."""
        self._budget.spend(costs.lowering(sum(1 for _ in tree.walk(body))))
        kinds = self.inference.of(body)
        name, parameters = f"part {len(self.functions)}", tuple(free_slots(lowered))
        if len(self.functions) > 2_000:
            raise OverBudget("it has too many choices inside each other")
        self.functions[name] = LoweredFunction(parameters, lowered)
        self.kinds.functions[name] = kinds
        return tree.Invoke(name, tuple(map(_name, parameters)), at=at)

    def _without_measures(
        self, body: tree.Node, chosen: int = tree.INPUT
    ) -> tuple[tree.Node, list[tree.Name]]:
        """Take the measures of earlier pools beforehand, so that the body needs no pool."""
        outer, measures = set(free_slots(body)) - {chosen}, list[tree.Name]()
        if not outer:
            return body, measures

        def hoisted(node: tree.Node) -> tree.Node:
            if isinstance(node, tree.Invoke):
                node = self._written_out(node, outer)
            is_measure = isinstance(node, tree.ByFace) or (
                isinstance(node, tree.Apply)
                and FUNCTIONS[node.name].takes[0] == "pool"
                and FUNCTIONS[node.name].gives != "made"
            )
            if is_measure:
                inside = list(tree.walk(node))
                self._budget.spend(costs.visiting(len(inside)))
                slots = {one.slot for one in inside if type(one) is tree.Name} - {tree.INPUT}
                is_fixed = not any(
                    tree.rolls(one) or isinstance(one, tree.Invoke | tree.Repeat) for one in inside
                )
                if slots and slots <= outer and is_fixed:
                    measures.append(name := _name(self.new_slot()))
                    self.hoisted[name.slot] = node
                    self.kinds.names[name.slot] = self.inference.of(node)
                    return name
            return tree.with_children(node, hoisted)

        body = hoisted(body)
        return body, measures

    def _written_out(self, call: tree.Invoke, outer: set[int]) -> tree.Node:
        """A simple function's body in place of its call, if that is given an earlier pool."""
        definition, known = self.script.definitions[call.name], self.kinds.names
        pairs = list(zip(definition.parameters, call.arguments, strict=True))
        names = {
            one.slot: given
            for one, given in pairs
            if isinstance(given, tree.Name) and given.slot in outer
        }
        if not any(known[given.slot] & POOLS for given in names.values()):
            return call
        inside = list(tree.walk(definition.body))
        self._budget.spend(costs.lowering(len(inside)))
        if any(isinstance(one, tree.Invoke | tree.Choose) for one in inside):
            return call

        def renamed(node: tree.Node) -> tree.Node:
            return (
                names.get(node.slot, node)
                if type(node) is tree.Name
                else tree.with_children(node, renamed)
            )

        rest = [pair for pair in pairs if pair[0].slot not in names]
        if not rest:
            return renamed(definition.body)
        waiting = tuple(_name(self.new_slot()) for _ in rest)
        names |= {one.slot: name for (one, _), name in zip(rest, waiting, strict=True)}
        return tree.Let(waiting, tuple(given for _, given in rest), renamed(definition.body))

    def _after(self, measures: Sequence[tree.Name], body: tree.Node) -> tree.Node:
        used = [name for name in measures if name.slot in free_slots(body)]
        values = tuple(self._lowered(self.hoisted[name.slot]) for name in used)
        return tree.Let(tuple(used), values, body) if used else body


def _uses(script: tree.Script) -> tuple[Counter[int], set[int], set[int]]:
    """How often each slot is read. In a choice or a `repeat`, it may be read again and again.

    With that come the slots that are read for a number of dice, or as terms of a sum of readings,
    and those that are joined in a pool.
    """
    uses, counts, pooled = Counter[int](), set[int](), set[int]()
    bodies = (script.root, *(one.body for one in script.definitions.values()))
    for body in bodies if script.slots else ():
        for node in tree.walk(body):
            if type(node) is tree.Name:
                uses[node.slot] += 1
            elif isinstance(node, tree.Choose | tree.Repeat):
                uses.update(free_slots(node.body))
            elif isinstance(node, tree.VariableDice):
                counts.update(free_slots(node.parts[0]))
            elif isinstance(node, tree.Apply) and node.name == "pool":
                pooled.update([one.slot for one in node.arguments if type(one) is tree.Name])
            elif isinstance(node, tree.Apply) and node.name in ("+", *COMPARISONS):
                terms = [one for one in map(_bare, node.arguments) if value_of(one) is None]
                if len(terms) > 1:
                    counts.update([one.slot for one in terms if type(one) is tree.Name])
    return uses, counts, pooled


def _bare(term: tree.Node) -> tree.Node:
    """Without any sign, fixed factor or `total`."""
    while isinstance(term, tree.Apply) and term.name in ("-", "*", "total"):
        inside = [one for one in term.arguments if value_of(one) is None]
        if len(inside) != 1:
            break
        (term,) = inside
    return term


def _is_reading(node: tree.Node) -> bool:
    if isinstance(node, tree.Apply) and node.name == "floor":
        return type(node.arguments[0]) is tree.Name or _is_reading(node.arguments[0])
    is_end = isinstance(node, tree.Apply) and node.name in ("highest", "lowest")
    return is_end or is_count(node) or isinstance(node, tree.DrawCards)


def _name(slot: int) -> tree.Name:
    return tree.Name("", slot)


def _as_modifier(name: str, term: Term, settings: Sequence[Anything]) -> Term | None:
    """A function of dice that are read just once, as the modifier that does the same."""
    setting = None if term.counting else settings[0] if settings else 1
    if name in ("highest", "lowest") and type(setting) is int and setting >= 0:
        return replace(term, modifiers=(*term.modifiers, Keep(setting, name == "highest")))
    if name != "count" or type(setting) is not Test or setting.negated or setting.text is not None:
        return None
    low, high = setting.low, setting.high
    if isinstance(low, int) and low == high:
        return replace(term, counting=Count(Condition("=", low)))
    if isinstance(low, int) != isinstance(high, int):
        test = Condition(">=", low) if isinstance(low, int) else Condition("<=", int(high))
        return replace(term, counting=Count(test))
    return None
