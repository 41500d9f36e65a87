"""Each function that makes a pool from pools, as a step over faces: counts in, and a count out."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.solver.sweep import views
from boxcars.scripts.solver.sweep.program import ENDLESS, StepNode, StepProgram
from boxcars.scripts.solver.sweep.views import DieView, Hand, faces_of, sizes_of, view_of
from boxcars.scripts.solver.unrolled import ENDS, deferred, named
from boxcars.scripts.values import Anything, Face

# The counts of all the views are digits of one number, which is called an emit.
DIGIT = 20


class Stream(NamedTuple):
    """Dice that come in no order: what `change` makes of the face, once for each that `node`
    counts. If it `is_sets`, it is what `change` makes of the count itself, once."""

    node: StepNode
    is_sets: bool
    faces: frozenset[Face]
    change: Callable[[Face], Hand]


class StreamWriter:
    """Writes the nodes for pools. `views` are the pools that they all start from."""

    def __init__(self, upward: bool) -> None:
        self.program, self.upward = StepProgram(), upward
        self.views: dict[DieView, StepNode] = {}
        # Whether the order of the faces matters, and whether dice on like faces may be lumped.
        self.is_ordered, self.may_lump = False, True
        self._nodes: dict[Anything, StepNode | None] = {}

    def of_view(self, view: DieView) -> StepNode:
        if view not in self.views:
            program = self.program
            formula = f"(emit >> {DIGIT * len(self.views)} & {(1 << DIGIT) - 1})"
            if view.fixed:
                formula += " + " + program.at_face(Counter(view.fixed).__getitem__)
                self.may_lump = False
            self.views[view] = program.node(formula, (), views.view_sizes(view)[1])
            program.sources.append(self.views[view])
        return self.views[view]

    def counts(self, pool: Anything) -> StepNode | None:
        """How many dice of the pool show the face, if the faces so far can tell."""
        if pool not in self._nodes:
            view = view_of(pool)
            self._nodes[pool] = self.of_view(view) if view else self._made(pool)
        return self._nodes[pool]

    def can_count(self, pool: Anything) -> bool:
        if view_of(pool):
            return True
        if pool.name in ("pool", "without", "shared"):
            return all(map(self.can_count, pool.arguments))
        if pool.name == "compared":
            has_one = sizes_of(pool.arguments[1])[0] or not self.upward
            return bool(has_one) and all(map(self.can_count, pool.arguments[:2]))
        if pool.name in ENDS:
            inside = pool.arguments[0]
            is_known = self.comes_first(pool) or len(set(sizes_of(inside))) == 1
            return is_known and views.has_numbers(inside) and self.can_count(inside)
        return pool.name in ("only", ":", "unique", "matches") and self.can_count(pool.arguments[0])

    def comes_first(self, end: Anything) -> bool:
        return bool(end.name.endswith("lowest") == self.upward)

    def _made(self, pool: Anything) -> StepNode | None:
        if not self.can_count(pool):
            return None
        name, program, setting = pool.name, self.program, pool.arguments[-1]
        inside = pool.arguments if name in ("pool", "without", "shared") else pool.arguments[:1]
        inside = pool.arguments[:2] if name == "compared" else inside
        if name == "pool" and len(plain := list(filter(view_of, inside))) > 1:
            inside = [deferred("pool", plain), *[one for one in inside if one not in plain]]
        inputs = [node for node in map(self.counts, inside) if node]
        first, last = inputs[0], inputs[-1]
        self.may_lump &= name in ("pool", "only", ":", *ENDS)
        if name == "pool":
            sums = " + ".join([one.name for one in inputs])
            return program.node(sums, inputs, sum([one.most for one in inputs]))
        if name == "without":
            node = program.node("{0} - {1} if {0} > {1} else 0", inputs, first.most)
            node.wants = lambda cap: (cap + last.most, first.most)
            node.ended, node.closes = f"{first.name}_ended", first.closes
        elif name == "shared":
            node = program.node("{0} if {0} < {1} else {1}", inputs, min(first.most, last.most))
            node.ended = f"{first.name}_ended or {last.name}_ended"
            node.closes = first.closes or last.closes
        elif name == "only":
            passing = program.at_face(faces_of(pool).__contains__)
            node = program.node(f"{{0}} if {passing} else 0", inputs, first.most)
        elif name == "compared":
            node = self._compared(first, last, setting)
        elif name == ":":
            node = program.node(
                f"{{0}} * {program.constant(setting)}", inputs, first.most * setting
            )
        elif name == "unique":
            node = program.node("1 if {0} else 0", inputs, 1)
        elif name == "matches":
            least = program.constant(setting)
            node = program.node(f"{{0}} if {{0}} >= {least} else 0", inputs, first.most)
            node.wants = lambda cap: [max(cap, setting)]
        else:
            node = self._end(pool, first)
        return node

    def _compared(self, dice: StepNode, bar: StepNode, sign: str) -> StepNode:
        """The dice that pass a test against one other die. Remembers if that is still to come."""
        self.is_ordered = True
        node = self.program.node("", [dice, bar], dice.most)
        waits, test = self.program.remembered(node, 1), FUNCTIONS[f"test {sign}"].run(0)
        before, at, after = map(test.score, (-1, 0, 1) if self.upward else (1, 0, -1))
        node.formula = f"{dice.name} * (({at} if {bar.name} else {before}) if {waits} else {after})"
        node.updates = [f"{waits}_next = 0 if {bar.name} else {waits}"]
        node.wants = lambda cap: (cap, 1)
        node.ended = f"{dice.name}_ended" + f" or not {waits}" * (not after)
        node.closes = dice.closes or not after
        return node

    def _end(self, pool: Anything, inside: StepNode) -> StepNode:
        """Remembers how many dice are still to be kept, or to be dropped."""
        amount, drops = pool.arguments[1], pool.name.startswith("drop")
        if not self.comes_first(pool):
            amount, drops = max(0, sizes_of(pool.arguments[0])[0] - amount), not drops
        self.is_ordered = True
        node = self.program.node("", [inside], inside.most if drops else min(amount, inside.most))
        room, dice = self.program.remembered(node, amount), inside.name
        node.updates = [f"{room}_next = {room} - {dice} if {dice} < {room} else 0"]
        if drops:
            node.formula = f"{dice} - {room} if {dice} > {room} else 0"
            node.wants = lambda cap: [amount + cap]
        else:
            node.formula = f"{dice} if {dice} < {room} else {room}"
            node.wants = lambda cap: [amount]
            node.ended, node.closes = f"not {room} or {node.ended}", True
        return node

    def can_stream(self, pool: Anything) -> bool:
        inside = views.per_die(pool)[0]
        if named(inside, "pool") and not self.can_count(inside):
            return all(map(self.can_stream, inside.arguments))
        return self.can_count(inside.arguments[0] if named(inside, "sets") else inside)

    def streams(self, pool: Anything) -> list[Stream]:
        """The dice of a pool that `can_stream`."""
        inside, change = (pool, lambda face: (face,)) if view_of(pool) else views.per_die(pool)
        if named(inside, "pool") and not self.can_count(inside):
            return [
                one._replace(change=_then(one.change, change))
                for part in inside.arguments
                for one in self.streams(part)
            ]
        is_sets = named(inside, "sets")
        self.may_lump &= not is_sets
        node = self.counts(inside.arguments[0] if is_sets else inside)
        assert node
        return [Stream(node, is_sets, faces_of(inside), change)]

    def of_each(self, stream: Stream, worth: Callable[[Hand], Anything]) -> StepNode:
        """The worth of the hand that each of the stream's dice gives, or of no hand if none shows.

        A stream of sets is looked up by its count, so its last counts may all be alike.
        """
        program, nothing = self.program, worth(())
        worths = {face: worth(stream.change(face)) for face in stream.faces}
        if stream.is_sets:
            table = [worths.get(size, nothing) for size in range(stream.node.most + 1)]
            alike = max([size + 1 for size, one in enumerate(table) if one != table[-1]], default=0)
            found, last = program.constant(table), program.constant(alike)
            node = program.node(f"{found}[{{0}} if {{0}} < {last} else {last}]", [stream.node])
            node.wants = lambda cap: [alike]
        else:
            seen = program.at_face(lambda face: worths.get(face, nothing))
            node = program.node(f"{seen} if {{0}} else {program.constant(nothing)}", [stream.node])
            node.wants = lambda cap: [1]
        assert node.most == ENDLESS
        return node


def _then(first: Callable[[Face], Hand], second: Callable[[Face], Hand]) -> Callable[[Face], Hand]:
    return lambda face: sum(map(second, first(face)), ())
