"""What each function needs from its callers.

A function sees every variable of whatever called it. Here those that it may read are found
beforehand and passed like arguments, so that its result depends on nothing else.
"""

from collections import defaultdict
from collections.abc import Iterable

from boxcars.anydice.limits import MAX_CALLS, Meter
from boxcars.anydice.tree import Construct
from boxcars.odds import costs

_ENDLESS = MAX_CALLS + 1


def assigned(block: Construct) -> set[str]:
    return {part.text for part in block.walk() if part.kind in ("assign", "loop")}


class Borrowing:
    """By shape: its `definitions`, the `names` that it borrows, and how deep its calls can go."""

    def __init__(self, program: Construct, meter: Meter) -> None:
        self.definitions: dict[str, list[Construct]] = {}
        self._meter = meter
        self._reads: dict[str, set[str]] = defaultdict(set)
        # For each shape, the shapes that call it, with what they are sure to have set by then.
        self._callers: dict[str, dict[str, frozenset[str]]] = defaultdict(dict)
        self._find(program.parts)
        self._spread()
        self.names = {shape: sorted(self._reads[shape]) for shape in self.definitions}
        self.heights = self._heights()

    def _find(self, statements: Iterable[Construct]) -> None:
        for one in statements:
            if one.kind == "function":
                self.definitions.setdefault(one.text, []).append(one)
                self._block(one.text, one.parts[-1], {part.text for part in one.parts[:-1]})
            elif one.kind in ("if", "loop", "block"):
                self._find(one.parts)

    def _block(self, shape: str, block: Construct, sure: set[str]) -> set[str] | None:
        """The names that are sure to be set after it, or None if it always gives a result."""
        for one in block.parts:
            self._meter.spend(costs.hashing(width=len(sure) * len(one.parts)))
            for part in one.parts:
                if part.kind != "block":
                    self._expression(shape, part, sure)
            if one.kind == "result":
                return None
            if one.kind == "assign":
                sure.add(one.text)
            elif one.kind == "loop":
                self._block(shape, one.parts[1], sure | {one.text})
            else:
                blocks = [part for part in one.parts if part.kind == "block"]
                ends = [self._block(shape, part, set(sure)) for part in blocks]
                if len(one.parts) % 2:
                    if not (going_on := [end for end in ends if end is not None]):
                        return None
                    sure = set.intersection(*going_on)
        return sure

    def _expression(self, shape: str, expression: Construct, sure: set[str]) -> None:
        for part in expression.walk():
            if part.kind == "name" and part.text not in sure:
                self._reads[shape].add(part.text)
            elif part.kind == "call":
                callers = self._callers[part.text]
                callers[shape] = frozenset(sure.intersection(callers.get(shape, sure)))

    def _spread(self) -> None:
        waiting = list(self.definitions)
        while waiting:
            shape = waiting.pop()
            for caller, sure in self._callers[shape].items():
                self._meter.spend(costs.lookups(width=len(self._reads[shape])))
                if more := self._reads[shape] - sure - self._reads[caller]:
                    self._reads[caller] |= more
                    waiting.append(caller)

    def _heights(self) -> dict[str, int]:
        """A function that calls nothing is 1 high. One that can lead to a circle has no top."""
        callees: dict[str, set[str]] = {shape: set() for shape in self.definitions}
        for shape, callers in self._callers.items():
            callees.setdefault(shape, set())
            for caller in callers:
                callees[caller].add(shape)
        heights = dict.fromkeys(callees, 1)
        ready = [shape for shape, left in callees.items() if not left]
        for shape in ready:
            for caller in self._callers[shape]:
                heights[caller] = max(heights[caller], heights[shape] + 1)
                callees[caller].remove(shape)
                if not callees[caller]:
                    ready.append(caller)
        return {shape: _ENDLESS if callees[shape] else heights[shape] for shape in callees}
