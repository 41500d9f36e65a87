"""Makes the step of a `by_face` into a plain function, and finds how little of it matters."""

from collections.abc import Callable, Sequence

from boxcars.errors import Refusal
from boxcars.scripts import kinds, tree
from boxcars.scripts.solver.loops.hoisting import Hoister
from boxcars.scripts.solver.loops.shapes import Shapes
from boxcars.scripts.solver.loops.source import StageSource
from boxcars.scripts.solver.lowering import LoweredFunction
from boxcars.scripts.solver.rows import Chances
from boxcars.scripts.solver.unrolled import FaceStep
from boxcars.scripts.values import Anything, Face


def step_of(
    name: str, shapes: Shapes, chances: Callable[[str, Sequence[Anything]], list[Chances]]
) -> FaceStep:
    """`chances` runs any function, and is left those that loop or that walk over faces."""
    program, usage = shapes.program, shapes.usage
    function = program.functions[name]
    assert isinstance(function, LoweredFunction)
    so_far, face, *counts = function.parameters
    is_whole = program.kinds.names[so_far] <= kinds.NUMBER and not program.has_fractions
    adds = is_whole and _only_adds(function.body, so_far)
    caps = tuple([(one := usage.thresholds.get(slot)) and max(1, *one.cuts) for slot in counts])
    body = shapes.body_of(name, {slot: tree.Name("", slot) for slot in function.parameters})
    if name in shapes.calls.stepped or any(map(tree.called_by, tree.walk(body))):
        return FaceStep(lambda *given: chances(name, [given])[0].values[0], _both, adds, caps)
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

    return FaceStep(source.names["run"], summary, adds, caps)


def _both(value: Anything, face: Face) -> Anything:
    return value, face


def _only_adds(body: tree.Node, slot: int) -> bool:
    """Whether each end is the slot plus something, and nothing else reads it."""

    def is_slot(node: tree.Node) -> bool:
        return type(node) is tree.Name and node.slot == slot

    ends = list(tree.ends(body))
    terms = [
        one.arguments if isinstance(one, tree.Apply) and one.name == "+" else [one] for one in ends
    ]
    is_once = all(sum(map(is_slot, own)) == 1 for own in terms)
    return is_once and sum(map(is_slot, tree.walk(body))) == len(ends)
