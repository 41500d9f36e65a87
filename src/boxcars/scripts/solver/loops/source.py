"""Expressions that roll nothing, as Python. No text of the script's gets into it, only numbers."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from math import floor
from typing import Any, Literal, TypeAlias

from boxcars.errors import Refusal
from boxcars.notation.cursor import placed
from boxcars.notation.limits import MAX_DIGITS, MAX_POOL
from boxcars.odds import costs
from boxcars.scripts import kinds, tree
from boxcars.scripts.face_functions import worked_out
from boxcars.scripts.functions import CONVERSIONS, FUNCTIONS, Wanted
from boxcars.scripts.solver.loops.bags import FULL, Bags
from boxcars.scripts.solver.loops.shapes import Shapes, reads_pools
from boxcars.scripts.solver.lowering import value_of
from boxcars.scripts.tree import Apply, If, Let, Name, Node
from boxcars.scripts.values import (
    Anything,
    as_single,
    check_pool_size,
    checked_record,
    field_of,
    names_in,
)

# A value is held as a bag, or as the roller holds it, or as that but with any pool as its total.
Form: TypeAlias = Literal["bag", "any", "single"]

_SIGNS = {"+": "+", "<": "<", "<=": "<=", ">": ">", ">=": ">=", "=": "==", "!=": "!="}
_OF_ONE = {"-": "(-{})", "is yes": "({} != 0)", "is no": "(not {})", "abs": "abs({})"}
_CHANGES = {"bag": "bag_of", "any": "dice_in", "single": "total_in"}


class StageSource:
    """`names` holds all that the Python refers to. `drawn_from` has the deck of each hand."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes, self._program = shapes, shapes.program
        self.bags = bags = Bags(shapes.budget)
        self.drawn_from: dict[int, Hashable] = {}
        dice_in = cache(bags.dice)
        self.names: dict[str, Any] = {
            "bags": bags,
            "spend": shapes.budget.spend,
            "bag_of": cache(bags.of),
            "dice_in": dice_in,
            "total_in": cache(bags.single),
            **{
                one.__name__: one
                for one in (as_single, cache, check_pool_size, checked_record, floor)
            },
        }

    def run(self, text: str) -> None:
        self._shapes.budget.spend(costs.compiling(len(text) / 20))
        try:
            exec(text, self.names)
        except SyntaxError:
            # Python allows only so many brackets inside each other.
            raise RecursionError from None

    def held(self, value: Anything) -> str:
        if type(value) in (int, bool):
            return f"({value})"
        self.names[name := f"c{len(self.names)}"] = value
        return name

    def placed(self, function: Callable[..., Anything], at: int) -> str:
        """The name of the same function, but that any refusal has its place."""
        return self.held(self._placed(function, at))

    def _placed(self, function: Callable[..., Anything], at: int) -> Callable[..., Anything]:
        def run(*arguments: Anything) -> Anything:
            try:
                return function(*arguments)
            except Refusal as refusal:
                raise placed(self._program.script.text, refusal, at) from None

        return run

    def form(self, slot: int) -> Form:
        if slot not in self._shapes.usage.as_dice:
            return "single"
        return "bag" if self._program.kinds.names.get(slot, kinds.MADE) <= kinds.POOLS else "any"

    def changed(self, text: str, form: Form, wanted: Form) -> str:
        if form == wanted or (form, wanted) == ("single", "any"):
            return text
        return f"{_CHANGES[wanted] if 'bag' in (form, wanted) else 'as_single'}({text})"

    def line(self, name: Name, value: Node, sign: str = "=") -> str:
        return f"v{name.slot} {sign} {self.text(value, self.form(name.slot))}"

    def text(self, node: Node, wanted: Form = "single") -> str:
        if (value := value_of(node)) is not None:
            change = {"bag": self.bags.of, "single": as_single}.get(wanted)
            return self.held(change(value) if change else value)
        if type(node) is Name:
            return self.changed(f"v{node.slot}", self.form(node.slot), wanted)
        if isinstance(node, Let):
            return self.let(node.names, node.values, self.text(node.body, wanted))
        if isinstance(node, If):
            return self.either(node.conditions, [self.text(one, wanted) for one in node.branches])
        if isinstance(node, tree.RecordOf):
            operands = self._shapes.operands(node, False)
            fields = dict(zip(node.names, self._each(operands), strict=True))
            parts = [self.held(node.layout), *map(fields.__getitem__, names_in(node.layout))]
            text = f"({', '.join(parts)})"
            is_nested = any("record" in self._program.kinds.fields[name] for name in fields)
            return self.changed(f"checked_record({text})" if is_nested else text, "single", wanted)
        if isinstance(node, Apply) and (quick := self._on_numbers(node) or self._on_bags(node)):
            return self.changed(*quick, wanted)
        if isinstance(node, tree.FieldOf) and self._shapes.kinds_of(node.record) == kinds.RECORD:
            is_single = self._shapes.kinds_of(node).isdisjoint(kinds.POOLS)
            return self.changed(self._field(node), "single" if is_single else "any", wanted)
        return self._remembered(node, wanted)

    def _field(self, node: tree.FieldOf) -> str:
        record, found = f"v{self._program.new_slot()}", ""
        given = f"({record} := {self.text(node.record)})"
        for layout in self._program.script.layouts:
            if node.name in (names := names_in(layout)):
                field = f"{record}[{1 + names.index(node.name)}]"
                found += f"{field} if {given}[0] == {self.held(layout)} else "
                given = record
        return f"({found}{self.placed(field_of, node.at)}({given}, {self.held(node.name)}))"

    def _each(self, operands: Any) -> list[str]:
        return [self.text(one, "any" if as_dice else "single") for one, as_dice in operands]

    def let(self, names: Sequence[Name], values: Sequence[Node], body: str) -> str:
        pairs = zip(names, values, strict=True)
        sets = [f"({self.line(*pair, ':=')}) is not None" for pair in pairs]
        return f"({body} if {' and '.join(sets)} else 0)"

    def either(self, conditions: Sequence[Node], branches: Sequence[str]) -> str:
        pairs = zip(conditions, branches, strict=False)
        return f"({''.join(f'{one} if {self.text(c)} else ' for c, one in pairs)}{branches[-1]})"

    def _on_numbers(self, node: Apply) -> tuple[str, Form] | None:
        name, is_whole = node.name, not self._program.has_fractions
        if name not in (*_SIGNS, *_OF_ONE, "floor", "min", "max", "*", "//", "%"):
            return None
        if not all(map(self._shapes.is_numeric, node.arguments)) and not (
            name in ("=", "!=") and is_whole
        ):
            return None
        parts = list(map(self.text, node.arguments))
        if not is_whole and (name == "floor" or FUNCTIONS[name].gives == "truth"):
            parts = [f"floor({one})" for one in parts]
        if name in _SIGNS or name == "floor":
            return f"({f' {_SIGNS.get(name)} '.join(parts)})", "single"
        if name == "is yes" and self._shapes.kinds_of(node.arguments[0]) == kinds.TRUTH:
            return parts[0], "single"
        if name in _OF_ONE:
            return _OF_ONE[name].format(*parts), "single"
        a, b = (f"v{self._program.new_slot()}" for _ in "ab")
        if name in ("min", "max") and len(parts) == 2:
            sign = "<" if name == "min" else ">"
            return f"({a} if ({a} := {parts[0]}) {sign} ({b} := {parts[1]}) else {b})", "single"
        if name in ("min", "max"):
            return f"{name}({', '.join(parts)})", "single"
        if not is_whole and name != "*":
            return None
        left, right = map(value_of, node.arguments)
        if any(type(one) is int and 0 < abs(one) < 1_000 for one in (right, name == "*" and left)):
            return f"({parts[0]} {name} {parts[1]})", "single"
        slow = f"{self.placed(FUNCTIONS[name].run, node.at)}({a}, {b})"
        both = f"({a} := {parts[0]}) {name} ({b} := {parts[1]})"
        if name == "*":
            return f"({a} * {b} if abs({both}) <= {10**MAX_DIGITS} else {slow})", "single"
        first = f"({a} := {parts[0]}) is not None and ({b} := {parts[1]})"
        return f"({a} {name} {b} if {first} else {slow})", "single"

    def _on_bags(self, node: Apply) -> tuple[str, Form] | None:
        name, arguments = node.name, node.arguments
        if name == "count" and not (len(arguments) == 2 and self._is_slow(arguments[0])):
            bag = self.text(arguments[0], "bag")
            if len(arguments) == 1:
                return f"({bag} % {FULL})", "single"
            return (
                f"bags.count({bag}, {self.text(arguments[1])})",
                "single",
            )
        if name not in ("pool", "without"):
            return None
        bags = [self.text(one, "bag") for one in arguments]
        if name == "pool":
            bag = f"v{self._program.new_slot()}"
            size = f"({bag} := {' + '.join(bags) or 0}) % {FULL}"
            return f"({bag} if {size} <= {MAX_POOL} else check_pool_size({bag} % {FULL}))", "bag"
        deck = self.drawn_from.get(getattr(arguments[1], "slot", 0))
        if deck is not None and deck == getattr(arguments[0], "slot", None):
            return f"({bags[0]} - {bags[1]})", "bag"
        return f"bags.without({bags[0]}, {bags[1]})", "bag"

    def _is_slow(self, node: Node) -> bool:
        return reads_pools(node) and getattr(node, "name", "") not in ("pool", "without", "count")

    def _remembered(self, node: Node, wanted: Form) -> str:
        """By the roller's own functions, once for each set of operands."""
        shapes, given = self._shapes, list[str]()

        def inside(one: Node, as_dice: bool, kind: Wanted = "made") -> str:
            is_pool = (shapes.kinds_of(one) or kinds.MADE) <= kinds.POOLS
            form: Form = "any" if as_dice else "single"
            if isinstance(one, Apply) and (one is node or self._is_slow(one)):
                function, operands = FUNCTIONS[one.name], enumerate(shapes.operands(one, True))
                parts = [inside(*pair, function.wants(at)) for at, pair in operands]
                text, as_dice = f"{self.held(function.run)}({', '.join(parts)})", True
            elif one is node:
                slots = sorted(shapes.facts(node).reads)
                known = self._program.script, self._program.inputs, shapes.budget
                parts = [inside(Name("", slot), True) for slot in slots]
                return f"{self.held(worked_out(*known, slots, node, False))}({', '.join(parts)})"
            else:
                form = "bag" if as_dice and is_pool else form
                given.append(self.text(one, form))
                text = self.changed(f"a{len(given)}", form, "any")
            is_whole = not as_dice and shapes.is_numeric(one) and not self._program.has_fractions
            if kind == "made" or (is_pool if kind == "pool" else is_whole):
                return text
            return f"{self.held(CONVERSIONS[kind])}({text})"

        body = self.changed(inside(node, True), "any", wanted)
        names = ", ".join(f"a{at + 1}" for at in range(len(given)))
        self.run(
            f"made = lambda {names}: spend({costs.remembering(width=len(body) / 4)}) or {body}"
        )
        remembered = cache(self._placed(self.names["made"], getattr(node, "at", 0)))
        return f"{self.held(remembered)}({', '.join(given)})"
