"""The nodes for `by_face`, which run the script's own step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from boxcars.scripts.solver.sweep.program import (
    ENDLESS,
    MachineState,
    StateReader,
    StepNode,
    state_part,
)
from boxcars.scripts.solver.sweep.streams import StreamWriter
from boxcars.scripts.solver.sweep.views import view_of
from boxcars.scripts.solver.unrolled import Deferred, FaceStep, less_tallies, named
from boxcars.scripts.values import Anything, names_in

Summary = Callable[[MachineState, Sequence[Anything]], Anything]


class _Walk(NamedTuple):
    """Its node holds what the step gives. The face is at `look` among all that is seen of it."""

    node: StepNode
    reader: StateReader
    look: int


class Walks:
    """Whatever a step only adds to is kept out of the state."""

    def __init__(self, writer: StreamWriter) -> None:
        self._writer, self._program = writer, writer.program
        self._walks: dict[tuple[Deferred, bool], _Walk] = {}

    def read(self, term: Anything) -> tuple[StateReader, list[StepNode]] | None:
        """For a walk, or a part of one: what the state holds of it, and what is added."""
        is_part = named(term, "tally of", "less tallies")
        walk = term.arguments[0] if is_part else term
        if not named(walk, "by_face", "by_face_down"):
            return None
        step, start, *pools = walk.arguments
        adds = step.adds and type(start) is int
        is_in_order = adds or self._writer.upward == (walk.name == "by_face")
        if not is_in_order or not all(map(self._writer.can_count, pools)):
            return None
        if (walk, is_part) not in self._walks:
            self._walks[walk, is_part] = self._written(walk, adds, is_part)
        node, reader, _ = self._walks[walk, is_part]
        if term.name == "tally of":
            place = term.arguments[1]
            return lambda _: start[place], [self._program.node(f"{{0}}[{place}]", [node])]
        return reader, [node] * adds

    def _written(self, walk: Deferred, adds: bool, has_tallies: bool) -> _Walk:
        (step, start, *pools), program = walk.arguments, self._program
        inputs = [node for node in map(self._writer.counts, pools) if node]
        self._writer.may_lump = False
        self._writer.is_ordered |= not adds
        face, counts = program.at_face(lambda face: face), [one.name for one in inputs]
        places = [1 + names_in(start[0]).index(one) for one in step.tallies] if has_tallies else []
        if adds:
            node, so_far = program.node("", inputs), "0"
        else:
            node, (so_far,) = program.result(
                inputs, less_tallies(start, places) if places else start
            )
            fields = (
                ["0" if at in places else f"{node.name}[{at}]" for at in range(len(start))]
                if places
                else []
            )
            node.updates = [f"{so_far}_next = {', '.join(fields) or node.name}"]
        call = f"{program.constant(step.run)}({so_far}, {face}, {', '.join(counts)})"
        node.formula = f"{call} if {' or '.join(counts)} else {so_far}"
        node.wants = lambda cap: [ENDLESS if one is None else one for one in step.caps]
        return _Walk(
            node, (lambda _: start) if adds else state_part(so_far), len(program.looks) - 1
        )

    def summary(self) -> Summary | None:
        """Only if there is a walk that takes a step whenever any die shows."""
        for (walk, _), (node, _, look) in self._walks.items():
            is_direct = all(view and not view.fixed for view in map(view_of, walk.arguments[2:]))
            if node.memory and is_direct and set(node.inputs) == set(self._writer.views.values()):
                return partial(_summary, walk.arguments[0], int(next(iter(node.memory))[1:]), look)
        return None


def _summary(
    step: FaceStep, at: int, look: int, state: MachineState, seen: Sequence[Anything]
) -> Anything:
    return step.summary(state[at], seen[look]), state[:at], state[at + 1 :]
