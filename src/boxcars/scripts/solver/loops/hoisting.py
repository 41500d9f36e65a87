"""Takes out of an expression all that can be worked out beforehand from a few of its names.

After a roll, that is what is read of the dice: falls that read alike are then one outcome, and
their odds are found once for all states. Before a stage, it is what is read of the state.
"""

from collections.abc import Collection

from boxcars.scripts import tree
from boxcars.scripts.solver.loops.shapes import BEST, ROLLS, Shapes, let, reads_pools, rebuilt
from boxcars.scripts.tree import Apply, Choose, If, Let, Name, Node


class Hoister:
    """`taken` gains a name for each part that reads `own` slots, and no others but the `keys`.

    A part under a condition may be at fault where no roll is, so it is taken only if `is_bold`.
    """

    def __init__(self, shapes: Shapes, own: Collection[int], is_bold: bool) -> None:
        self._shapes, self._is_bold = shapes, is_bold
        self.own, self.keys = set(own), set[int]()
        self.taken: list[tuple[Name, Node]] = []
        self._plain: dict[tuple[int, bool], Name] = {}

    def rest(self, node: Node, as_dice: bool, is_sure: bool = True) -> Node:
        """What is left of the node. It `is_sure` if every roll that is here goes on to it."""
        if not isinstance(node, Let) and self.own.isdisjoint(self._shapes.facts(node).reads):
            return node
        if whole := self._whole(node, as_dice, is_sure):
            return self._take(whole, as_dice)
        if isinstance(node, Let):
            pairs = zip(node.names, node.values, strict=True)
            kept = [pair for name, value in pairs if (pair := self._binding(name, value, is_sure))]
            return let(kept, self.rest(node.body, as_dice, is_sure))
        if isinstance(node, Apply) and node.name == "+":
            fits = [self._fits(one, is_sure) for one in node.arguments]
            if 1 < sum(fits) < len(fits):
                some = [one for one, fit in zip(node.arguments, fits, strict=True) if fit]
                others = [one for one, fit in zip(node.arguments, fits, strict=True) if not fit]
                node = Apply("+", (*others, Apply("+", tuple(some), at=node.at)), at=node.at)
        is_choice = isinstance(node, Apply) and node.name == BEST
        forks = isinstance(node, If | Choose | tree.Repeat)
        parts = []
        for at, (one, dice) in enumerate(self._shapes.operands(node, as_dice)):
            if at and isinstance(node, tree.Repeat):
                given = self._shapes.operands(one, False)
                parts.append(rebuilt(one, [self.rest(*pair, False) for pair in given]))
            else:
                parts.append(self.rest(one, dice, is_sure and not (is_choice or (forks and at))))
        return rebuilt(node, parts)

    def _binding(self, name: Name, value: Node, is_sure: bool) -> tuple[Name, Node] | None:
        return name, self.rest(value, name.slot in self._shapes.usage.as_dice, is_sure)

    def _fits(self, node: Node, is_sure: bool) -> bool:
        reads, does = self._shapes.facts(node)
        is_safe = is_sure or self._is_bold or type(node) is Name
        return is_safe and not does and reads - self.keys <= self.own

    def _whole(self, node: Node, as_dice: bool, is_sure: bool) -> Node | None:
        return node if self._fits(node, is_sure) and self._shapes.facts(node).reads else None

    def _take(self, node: Node, as_dice: bool) -> Name:
        if type(node) is Name and (node.slot, as_dice) in self._plain:
            return self._plain[node.slot, as_dice]
        name = self._shapes.named(self._shapes.kinds_of(node), as_dice)
        self.taken.append((name, node))
        if type(node) is Name:
            self._plain[node.slot, as_dice] = name
        return name


class StateHoister(Hoister):
    """Leaves alone what reads just one number, unless that is `fresh` from the last roll."""

    def __init__(
        self, shapes: Shapes, own: Collection[int], is_bold: bool, fresh: Collection[int]
    ) -> None:
        super().__init__(shapes, own, is_bold)
        self._fresh = {*fresh, *(slot for slot in own if slot in shapes.usage.as_dice)}

    def _whole(self, node: Node, as_dice: bool, is_sure: bool) -> Node | None:
        reads = self._shapes.facts(node).reads
        if type(node) is Name or (len(reads) == 1 and reads.isdisjoint(self._fresh)):
            return None
        return super()._whole(node, as_dice, is_sure)


class RollHoister(Hoister):
    """`rolled` are the names that are set along with the dice, and `before` those set first.

    The state's slots are `known`. Its pools may be keys only `with_pools`.
    """

    def __init__(
        self, shapes: Shapes, known: Collection[int], is_bold: bool, with_pools: bool
    ) -> None:
        super().__init__(shapes, (), is_bold)
        self._known, self._with_pools = set(known), with_pools
        self.before: list[tuple[Name, Node]] = []
        self.rolled: list[tuple[Name, Node]] = []
        self._linked: set[int] = set()

    def after(self, name: Name, dice: Node, body: Node, as_dice: bool) -> Node:
        """What is left of the body, which comes after the dice."""
        self.rolled.append((name, self._keyed(dice, True)))
        self.own.add(name.slot)
        if name.slot in self._shapes.usage.as_dice:
            self._link(name.slot, body)
        return self.rest(body, as_dice)

    def _link(self, slot: int, body: Node) -> None:
        """Find the names that meet this pool in some function of pools."""
        shapes, meetings = self._shapes, list[frozenset[int]]()
        for node in tree.walk(body):
            if reads_pools(node) and shapes.facts(node).does <= ROLLS:
                meetings.append(shapes.facts(node).reads - self._known)
            elif isinstance(node, Let):
                for name, value in zip(node.names, node.values, strict=True):
                    if name.slot in shapes.usage.as_dice:
                        meetings.append(shapes.facts(value).reads - self._known | {name.slot})
        self._linked = {slot}
        while some := [one for one in meetings if one & self._linked and one - self._linked]:
            self._linked.update(*some)

    def _keyed(self, node: Node, as_dice: bool) -> Node:
        """The node, with a key for each part that the state alone settles."""
        reads, does = self._shapes.facts(node)
        if reads <= self.keys | self.own:
            return node
        if isinstance(node, If) and not self._is_bold:
            self.keys |= reads & self._known
            return node
        if does or not reads <= self._known:
            operands = self._shapes.operands(node, as_dice)
            return rebuilt(node, [self._keyed(one, dice) for one, dice in operands])
        if type(node) is not Name:
            self.before.append((self._shapes.named(self._shapes.kinds_of(node), as_dice), node))
            node = self.before[-1][0]
        self.keys.add(node.slot)
        return node

    def _fits(self, node: Node, is_sure: bool) -> bool:
        reads, does = self._shapes.facts(node)
        if does == ROLLS:
            return is_sure and reads - self.keys <= self.own
        return super()._fits(node, is_sure)

    def _may_be_keyed(self, node: Node, is_sure: bool) -> bool:
        reads, does = self._shapes.facts(node)
        new = reads - self.own - self.keys
        has_pools = not self._with_pools and not self._shapes.usage.as_dice.isdisjoint(new)
        is_safe = does <= ROLLS if is_sure else self._is_bold and not does
        return is_safe and new <= self._known and not has_pools

    def _whole(self, node: Node, as_dice: bool, is_sure: bool) -> Node | None:
        pools = self._shapes.facts(node).reads & self.own & self._shapes.usage.as_dice
        if pools and reads_pools(node) and self._may_be_keyed(node, is_sure):
            return self._keyed(node, as_dice)
        return super()._whole(node, as_dice, is_sure)

    def _binding(self, name: Name, value: Node, is_sure: bool) -> tuple[Name, Node] | None:
        reads, does = self._shapes.facts(value)
        as_dice = name.slot in self._shapes.usage.as_dice
        if not does and reads <= self._known and (is_sure or self._is_bold):
            self.before.append((name, value))
            self._known.add(name.slot)
            return None
        if name.slot in self._linked and self._may_be_keyed(value, is_sure):
            value = self._keyed(value, as_dice)
        elif self.own.isdisjoint(reads) or not (whole := self._whole(value, as_dice, is_sure)):
            return super()._binding(name, value, is_sure)
        else:
            value = whole
        self.rolled.append((name, value))
        self.own.add(name.slot)
        return None
