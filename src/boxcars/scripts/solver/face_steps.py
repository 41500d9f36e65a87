"""Makes the step of a `by_face` into a plain function, and finds how little of it matters."""

from collections.abc import Callable, Sequence

from boxcars.scripts import kinds, tree
from boxcars.scripts.solver.lowering import LoweredFunction, Program
from boxcars.scripts.solver.rows import Chances
from boxcars.scripts.solver.unrolled import FaceStep
from boxcars.scripts.solver.usage import Usage
from boxcars.scripts.values import Anything


def step_of(
    name: str,
    program: Program,
    usage: Usage,
    chances: Callable[[str, Sequence[Anything]], list[Chances]],
) -> FaceStep:
    function = program.functions[name]
    assert isinstance(function, LoweredFunction)
    so_far, _, *counts = function.parameters
    is_whole = program.kinds.names[so_far] <= kinds.NUMBER and not program.has_fractions
    seen = [usage.thresholds.get(slot) for slot in counts]
    return FaceStep(
        lambda *arguments: chances(name, [arguments])[0].values[0],
        is_whole and _only_adds(function.body, so_far),
        tuple([one and max(1, *one.cuts) for one in seen]),
    )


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
