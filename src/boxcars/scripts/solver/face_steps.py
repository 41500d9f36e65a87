"""Makes the step of a `by_face` into a plain function, and finds how little of it matters."""

from collections.abc import Callable, Sequence

from boxcars.errors import Refusal
from boxcars.scripts import kinds, tree
from boxcars.scripts.solver.loops.hoisting import Hoister
from boxcars.scripts.solver.loops.shapes import Shapes
from boxcars.scripts.solver.loops.source import StageSource
from boxcars.scripts.solver.lowering import LoweredFunction, Program
from boxcars.scripts.solver.rows import Chances
from boxcars.scripts.solver.unrolled import FaceStep
from boxcars.scripts.values import Anything, Face, names_in


def step_of(
    name: str, shapes: Shapes, chances: Callable[[str, Sequence[Anything]], list[Chances]]
) -> FaceStep:
    """`chances` runs any function, and is left those that loop or that walk over faces."""
    program, usage = shapes.program, shapes.usage
    function = program.functions[name]
    assert isinstance(function, LoweredFunction)
    so_far, face, *counts = function.parameters
    caps = tuple([(one := usage.thresholds.get(slot)) and max(1, *one.cuts) for slot in counts])
    body = shapes.body_of(name, {slot: tree.Name("", slot) for slot in function.parameters})
    adds, tallies = _sums_in(body, so_far, program)
    if name in shapes.calls.stepped or any(map(tree.called_by, tree.walk(body))):
        return FaceStep(lambda *own: chances(name, [own])[0].values[0], _both, adds, tallies, caps)
    source, as_dice = StageSource(shapes), name in usage.as_dice
    hoister = Hoister(shapes, (so_far, face), is_bold=True)
    if not adds:
        hoister.rest(body, as_dice)
    slots = [f"v{slot}" for slot in function.parameters]
    bags = [f"v{slot} = bag_of(v{slot}); " for slot in (so_far, face) if source.form(slot) == "bag"]
    result = source.text(body, "any" if as_dice else "single")
    parts = [f"{source.text(value, source.form(one.slot))}, " for one, value in hoister.taken]
    source.run(
        f"def run({', '.join(slots)}): {''.join(bags)}return {result}\n"
        f"def summary({', '.join(slots[:2])}): {''.join(bags)}return ({''.join(parts)})"
    )

    def summary(value: Anything, face: Face) -> Anything:
        try:
            return source.names["summary"](value, face)
        except Refusal:
            return object()

    return FaceStep(source.names["run"], summary, adds, tallies, caps)


def _both(value: Anything, face: Face) -> Anything:
    return value, face


def _sums_in(body: tree.Node, slot: int, program: Program) -> tuple[bool, tuple[str, ...]]:
    """Whether the body only adds to the value in the slot, and the fields that it only adds to."""
    known, ends, nodes = program.kinds, list(tree.ends(body)), list(tree.walk(body))

    def reads(node: tree.Node, field: str = "") -> bool:
        if field:
            return isinstance(node, tree.FieldOf) and node.name == field and reads(node.record)
        return type(node) is tree.Name and node.slot == slot

    def only_adds(values: Sequence[tree.Node], field: str = "") -> bool:
        sums = [end for value in values for end in tree.ends(value)]
        terms = [
            one.arguments if isinstance(one, tree.Apply) and one.name == "+" else [one]
            for one in sums
        ]
        is_once = all(sum([reads(term, field) for term in own]) == 1 for own in terms)
        return is_once and sum([reads(node, field) for node in nodes]) == len(sums)

    if program.has_fractions or known.names[slot] != kinds.RECORD:
        return not program.has_fractions and known.names[slot] <= kinds.NUMBER and only_adds(
            ends
        ), ()
    records = [end for end in ends if isinstance(end, tree.RecordOf)]
    fields = [one for one in nodes if isinstance(one, tree.FieldOf) and reads(one.record)]
    is_plain = len(records) + sum(map(reads, ends)) == len(ends)
    if len({one.layout for one in records}) != 1 or not is_plain:
        return False, ()
    if sum(map(reads, nodes)) != len(fields) + len(ends) - len(records):
        return False, ()
    values = [dict(zip(one.names, one.values, strict=True)) for one in records]
    numbers = [name for name in records[0].names if known.fields[name] <= kinds.NUMBER]
    names = names_in(records[0].layout)
    return False, tuple([f for f in names if f in numbers and only_adds([v[f] for v in values], f)])
