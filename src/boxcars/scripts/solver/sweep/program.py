"""Writes a machine's step as plain Python, from nodes that each say what they do at one face.

No text of the script reaches the source: every value is passed in under a made-up name.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from types import CodeType
from typing import Any, TypeAlias

from boxcars.scripts.values import Anything, Face

ENDLESS = 10**9
MachineState: TypeAlias = tuple[Anything, ...]
StateReader: TypeAlias = Callable[[MachineState], Anything]


class StepNode:
    """A number that is worked out at each face, under its `name`. Mostly it is a count of dice.

    It never passes `most`, and all that reads it takes anything past `cap` as that. `wants` gives
    the same for its inputs. It has `ended` once it will be 0 at all later faces, and `is_deaf` once
    its inputs no longer matter: both are Python, on the state.
    """

    def __init__(self, name: str, inputs: Sequence["StepNode"], most: int) -> None:
        self.name, self.inputs, self.most = name, inputs, most
        self.formula, self.updates = "0", list[str]()
        self.memory: dict[str, Anything] = {}
        self.wants: Callable[[int], Sequence[int]] = lambda cap: [cap] * len(inputs)
        self.ended = " and ".join([f"{one.name}_ended" for one in inputs]) or "True"
        self.is_deaf, self.is_ruled_out = "False", ""
        self.is_result, self.cap = False, 0
        self.is_plain: bool = all(one.is_plain for one in inputs)
        self.closes: bool = bool(inputs) and all(one.closes for one in inputs)


class StepProgram:
    """Nodes, each after its inputs. Those that need no state make a face's `effect`.

    `near` and `far` are Python for what a step adds to sums that no node reads.
    """

    def __init__(self) -> None:
        self.nodes: list[StepNode] = []
        self.near: list[str] = []
        self.far: list[str] = []
        self.looks: list[Callable[[Any], Anything]] = []
        self.sources: list[StepNode] = []
        self._names: dict[str, Anything] = {}

    def node(self, formula: str, inputs: Sequence[StepNode], most: int = ENDLESS) -> StepNode:
        """In the formula, `{0}` is the first input."""
        node = StepNode(f"n{len(self.nodes)}", inputs, most)
        node.formula = formula.format(*[one.name for one in inputs])
        self.nodes.append(node)
        return node

    def constant(self, value: Anything) -> str:
        self._names[name := f"k{len(self._names)}"] = value
        return name

    def at_face(self, look: Callable[[Face], Anything]) -> str:
        """A name for what is seen of the face. Faces that look alike share their steps."""
        self.looks.append(look)
        return f"l{len(self.looks) - 1}"

    def remembered(self, node: StepNode, start: Anything) -> str:
        """A name for one part of the state. The node's `updates` set it, with `_next` added.

        Once nothing reads the node it becomes 0, which must not undo its having `ended`.
        """
        node.memory[name := f"s{sum([len(one.memory) for one in self.nodes])}"] = start
        node.is_plain = False
        return name

    def result(self, inputs: Sequence[StepNode], *starts: Anything) -> tuple[StepNode, list[str]]:
        """A node whose parts of the state are read when the sweep is over."""
        node = self.node("0", inputs)
        node.is_result = True
        return node, [self.remembered(node, start) for start in starts]

    def start(self) -> tuple[Anything, ...]:
        return tuple([value for node in self.nodes for value in node.memory.values()])

    def find_caps(self) -> None:
        for node in reversed(self.nodes):
            node.cap = node.most if node.is_result else min(node.cap, node.most)
            for one, cap in zip(node.inputs, node.wants(node.cap), strict=True):
                one.cap = max(one.cap, cap)

    def functions(self) -> tuple[Callable[..., Any], ...]:
        """`effects(emits, look)`, `steps(state, keys, effects, look)` and `tidy(state, phase)`."""
        read = {one for node in self.nodes if not node.is_plain for one in node.inputs}
        carried = [one for one in self.nodes if one.is_plain and (one in read or one.is_result)]
        state = _listed([name for node in self.nodes for name in node.memory])
        looks = _listed([f"l{at}" for at in range(len(self.looks))])
        lines = ["def effects(emits, look):", f" {looks} = look; found = []", " for emit in emits:"]
        lines += [f"  {node.name} = {node.formula}" for node in self.nodes if node.is_plain]
        lines += [f"  found.append({_listed(list(map(self._capped, carried)))})", " return found"]
        lines += ["def steps(state, keys, effects, look):", f" {looks} = look; {state} = state"]
        lines += [" found = []", f" for {_listed([one.name for one in carried])} in effects:"]
        for node in self.nodes:
            if not node.is_plain:
                lines += [f"  {line}" for line in (f"{node.name} = {node.formula}", *node.updates)]
        after = _listed([f"{name}_next" for node in self.nodes for name in node.memory])
        sums = ", ".join([" + ".join(terms) or "0" for terms in (self.near, self.far)])
        lines += [f"  found.append((keys[{after}], {sums}))", " return found", *self._tidy(state)]
        names = dict(self._names)
        exec(_compiled("\n".join(lines)), names)
        return names["effects"], names["steps"], names["tidy"]

    def _capped(self, node: StepNode) -> str:
        if node.most == ENDLESS:
            return node.name
        cap = self.constant(node.cap)
        return f"{node.name} if {node.name} < {cap} else {cap}"

    def _tidy(self, state: str) -> list[str]:
        """Forgets what nothing will read. Gives the state and whether it is settled, or None."""
        phase = _listed([f"{one.name}_ended" for one in self.sources])
        lines = ["def tidy(state, phase):", f" {phase} = phase; {state} = state"]
        for node in self.nodes:
            lines += [f" {node.name}_ended = {node.ended}"] * (node not in self.sources)
            lines += [f" if {node.is_ruled_out}: return None"] * bool(node.is_ruled_out)
        readers: dict[StepNode, list[str]] = {node: [] for node in self.nodes}
        for node in reversed(self.nodes):
            is_read = "True" if node.is_result else " or ".join(readers[node]) or "False"
            if node.memory and not node.is_result:
                lines.append(f" if not ({is_read}): {' = '.join(node.memory)} = 0")
            if not node.is_plain or node.is_result:
                stops = f"{node.name}_ended or {node.is_deaf}"
                lines.append(f" {node.name}_reads = ({is_read}) and not ({stops})")
                for one in node.inputs:
                    readers[one].append(f"{node.name}_reads")
        going = " or ".join([f"{one.name}_reads" for one in self.nodes if one.is_result])
        return [*lines, f" return {state}, not ({going or False})"]


def state_part(name: str) -> StateReader:
    return itemgetter(int(name[1:]))


def _listed(names: Sequence[str]) -> str:
    return "(" + "".join([f"{name}, " for name in names]) + ")"


@lru_cache(maxsize=128)
def _compiled(source: str) -> CodeType:
    return compile(source, "<a sweep's step>", "exec")
