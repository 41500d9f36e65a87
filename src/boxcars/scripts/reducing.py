"""Says a script in fewer forms, for the solver: with no `given`, and no function of each die."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from msgspec.structs import replace

from boxcars.dice import faces_of
from boxcars.errors import Refusal
from boxcars.notation.tree import Number, Term
from boxcars.odds.budget import Budget
from boxcars.scripts import building, tree
from boxcars.scripts import kinds as kind
from boxcars.scripts.face_functions import FaceFunction, worked_out
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.values import Face, as_pool, field_of, layout_of, plain, plain_number, pool_of

MAIN = "given "
"""The function that a script with a `given` becomes. No script can have such a name."""
# These cannot be at fault, so they may be worked out even where no die would need them.
_SAFE_MEASURES = ("count", "total", "highest", "lowest")
_FEW_FACES = 1_000


def reduced(script: tree.Script, inputs: Mapping[str, int], budget: Budget) -> tree.Script:
    if not script.needs_reducing:
        return script
    return _Reducer(script, inputs, budget).script()


class _Reducer:
    def __init__(self, script: tree.Script, inputs: Mapping[str, int], budget: Budget) -> None:
        self._script, self._inputs, self._budget = script, inputs, budget
        known = script.kinds
        self._kinds = tree.Kinds(dict(known.names), dict(known.functions), dict(known.fields))
        self._kinds_of = kind.Inference(self._kinds, script.definitions).of
        self._definitions: dict[str, tree.Definition] = {}
        self._slots = script.slots

    def script(self) -> tree.Script:
        script = self._script
        for name, one in script.definitions.items():
            self._define(name, one.parameters, one.body, one.at)
        if any(isinstance(one, tree.GivenThat) for one in tree.walk(script.root)):
            root: tree.Node = self._define(MAIN, (), script.root, 0)
        else:
            root = self._reduced(script.root)
        kind.Inference(self._kinds, self._definitions).settle(root)
        return replace(
            script, root=root, definitions=self._definitions, kinds=self._kinds, slots=self._slots
        )

    def _define(
        self, name: str, parameters: tuple[tree.Name, ...], body: tree.Node, at: int
    ) -> tree.Invoke:
        self._again = again = tree.Invoke(name, parameters, at=at)
        self._definitions[name] = tree.Definition(name, parameters, self._reduced(body), at)
        return again

    def _name(self, kinds: kind.KindSet) -> tree.Name:
        self._slots += 1
        self._kinds.names[self._slots] = kinds
        return tree.Name(tree.UNSEEN, self._slots)

    def _reduced(self, node: tree.Node) -> tree.Node:
        if isinstance(node, tree.Let) and not self._script.has_choices:
            rolled = {getattr(one.pool, "slot", None) for one in self._rolling_eaches(node)}
            pairs = zip(node.names, node.values, strict=True)
            values = [self._passed(one) if name.slot in rolled else one for name, one in pairs]
            node = replace(node, values=tuple(values))
            node = _with_dice_moved(node)
            node = self._rolled_together(node) if isinstance(node, tree.Let) else node
        if isinstance(node, tree.Each):
            return self._each(node)
        if isinstance(node, tree.GivenThat):
            body = self._reduced(node.body)
            return tree.If((self._reduced(node.condition),), (body, self._again), at=node.at)
        if isinstance(node, tree.Apply):
            return self._applied(node)
        return tree.with_children(node, self._reduced)

    def _rolling_eaches(self, node: tree.Node) -> list[tree.Each]:
        eaches = [one for one in tree.walk(node) if isinstance(one, tree.Each)]
        return [one for one in eaches if self._rolls(one.body)]

    def _passed(self, pool: tree.Node) -> tree.Node:
        """The dice that pass a fixed test, as so many of a die that has only those faces."""
        if (tested := self._tested(pool)) and not _slots_read(tested[2]):
            dice, number, faces = tested
            with suppress(Refusal):
                known = worked_out(self._script, self._inputs, self._budget, (), faces, False)()
                return replace(dice, parts=(number,), sides=building.die_of(as_pool(known)))
        return pool

    def _tested(self, pool: tree.Node) -> tuple[tree.VariableDice, tree.Node, tree.Node] | None:
        """For an `only` of plain dice: those dice, how many of them pass, and the faces that do."""
        if not isinstance(pool, tree.Apply) or pool.name != "only":
            return None
        dice, test = _plain_dice(pool.arguments[0]), pool.arguments[1]
        if not dice or isinstance(dice.sides, str) or self._rolls(test):
            return None
        if len(faces := faces_of(dice.sides)) > _FEW_FACES:
            return None
        passing = replace(pool, arguments=(tree.Constant(pool_of(faces)), test))
        return dice, replace(pool, name="count"), passing

    def _rolled_together(self, node: tree.Let) -> tree.Let:
        """Named dice, and what an `each` rolls for them, as one pool of pairs."""
        at, eaches = node.at, [one for one in _surely_reached(node) if isinstance(one, tree.Each)]
        for index, (name, dice) in enumerate(zip(node.names, node.values, strict=True)):
            for each in eaches if _plain_dice(dice) else ():
                is_own = _slots_read(each) == [name.slot] and isinstance(each.pool, tree.Name)
                if not is_own or _slots_read(each.body) != [each.name.slot]:
                    continue
                if not self._rolls(each.body) or self._kinds_of(each.body) >= kind.RECORD:
                    continue
                pairs = self._name(kind.RECORDS)
                fields = f"old {pairs.slot}", f"new {pairs.slot}"
                old, new = (
                    tree.Apply("field of each", (pairs, tree.Constant(one)), at=at)
                    for one in fields
                )
                pair = tree.RecordOf(layout_of(fields), fields, (each.name, each.body), at=at)
                self._kinds_of(rolled := replace(each, pool=dice, body=pair))
                rest = _swapped(node, each, new)
                assert isinstance(rest, tree.Let)
                names = (*rest.names[:index], pairs, *rest.names[index:])
                values = (*rest.values[:index], rolled, old, *rest.values[index + 1 :])
                return replace(rest, names=names, values=values)
        return node

    def _applied(self, node: tree.Apply) -> tree.Node:
        """Where only the number of a record is read, the solver is given just that."""
        name, at, function = node.name, node.at, FUNCTIONS[node.name]
        has_records = [self._kinds_of(one) >= kind.RECORDS for one in node.arguments]
        arguments = list(map(self._reduced, node.arguments))
        if name == "field of each":
            field = node.arguments[1]
            assert isinstance(field, tree.Constant)
            each = FaceFunction(_field(field.value), self._kinds_of(node))
            return tree.Apply("mapped", (arguments[0], tree.Constant(each)), at=at)
        if name == "matches" and has_records[0]:
            name = "matching records"
        for index, argument in enumerate(arguments):
            is_number = function.wants(index) in ("number", "whole", "single")
            if has_records[index] and (is_number or name in ("total", "sets", "straight", "beats")):
                kinds = self._kinds_of(node.arguments[index])
                each = FaceFunction(plain_number, kind.pooled(kind.single(kinds)))
                if name == "sets":
                    each = FaceFunction(plain, kind.POOL | kind.SYMBOLS)
                if kinds <= kind.POOLS or not is_number:
                    arguments[index] = tree.Apply("mapped", (argument, tree.Constant(each)), at=at)
        return tree.Apply(name, tuple(arguments), at=at)

    def _each(self, node: tree.Each) -> tree.Node:
        pool, body, face, at = node.pool, node.body, node.name, node.at
        if node.is_test:
            function = self._function(node)
            if function is None:
                return self._die_by_die(node)
            test = tree.Apply("test by", (function,), at=at)
            return tree.Apply("only", (self._reduced(pool), test), at=at)
        if isinstance(body, tree.Name) and body.slot == face.slot:
            return tree.Apply("pool", (self._reduced(pool),), at=at)
        if face.slot not in _slots_read(body):
            number = tree.Apply("count", (self._reduced(pool),), at=at)
            return tree.Repeat(number, self._reduced(body), at=at)
        if not _may_choose(self._script, body) and (apart := self._rolled_apart(node)):
            return apart
        if not self._rolls(body) and (function := self._function(node)):
            return tree.Apply("mapped", (self._reduced(pool), function), at=at)
        return self._by_branch(node) or self._die_by_die(node)

    def _rolled_apart(self, node: tree.Each) -> tree.Node | None:
        """Where each die could as well be rolled alone, a `repeat` of one with what it leads to."""
        pool, at = node.pool, node.at
        one: tree.Node
        if dice := _plain_dice(pool):
            number, one = dice.parts[0], replace(dice, parts=(Number(1), *dice.parts[1:]))
        elif not self._rolls(node.body):
            return None
        elif tested := self._tested(pool):
            number, one = tested[1], tree.DrawCards(Number(1), self._reduced(tested[2]), at=at)
        elif _are_separate(pool):
            return tree.with_children(pool, lambda part: self._each(replace(node, pool=part)))
        else:
            return None
        face = tree.Apply("floor", (one,), at=at)
        rolled = tree.Let((node.name,), (face,), self._reduced(node.body), at=at)
        return tree.Repeat(self._reduced(number), rolled, at=at)

    def _rolls(self, node: tree.Node) -> bool:
        return any(map(tree.rolls, tree.reached(node, self._script.definitions)))

    def _by_branch(self, node: tree.Each) -> tree.Node | None:
        """The dice that take an `if` one way, and then the rest. Often only a few of them roll."""
        body, face, at = node.body, node.name, node.at
        if isinstance(body, tree.Invoke) and body.arguments == (face,):
            called = self._script.definitions[body.name]
            inside = list(tree.walk(called.body))
            # With names of its own, two copies of a body would get in each other's way.
            if not any(tree.called_by(one) or isinstance(one, _BINDING) for one in inside):
                body = _renamed(called.body, called.parameters[0].slot, face)
        if not isinstance(body, tree.If) or self._rolls(body.conditions[0]):
            return None
        (condition, *others), (first, *branches) = body.conditions, body.branches
        rest = tree.If(tuple(others), tuple(branches), at=body.at) if others else branches[0]
        whole, met = (self._name(kind.pooled(self._kinds_of(node.pool))) for _ in range(2))
        passing = tree.Each(face, whole, condition, is_test=True, at=at)
        parts = []
        for some, branch in ((met, first), (tree.Apply("without", (whole, met), at=at), rest)):
            own = self._name(self._kinds.names[face.slot])
            parts.append(self._each(tree.Each(own, some, _renamed(branch, face.slot, own), at=at)))
        values = self._reduced(node.pool), self._each(passing)
        return tree.Let((whole, met), values, tree.Apply("pool", tuple(parts), at=at), at=at)

    def _function(self, node: tree.Each) -> tree.Node | None:
        """What stands for a body that rolls nothing, unless it reads a whole record."""
        outer, read = set(_slots_read(node.body)) - {node.name.slot}, list[tree.Node]()
        slots = [node.name.slot]

        def with_names(part: tree.Node) -> tree.Node:
            if not _is_reading(part, outer):
                return tree.with_children(part, with_names)
            read.append(part)
            slots.append((name := self._name(self._kinds_of(part))).slot)
            return name

        body = with_names(node.body)
        run = worked_out(self._script, self._inputs, self._budget, slots, body)
        gives = kind.pooled(kind.single(self._kinds_of(body)))
        function: tree.Node = tree.Constant(FaceFunction(run, gives))
        for part in read:
            kinds = self._kinds_of(part)
            is_pool = not kinds.isdisjoint(kind.POOLS)
            if kinds >= kind.RECORD or (is_pool and not kinds <= kind.POOLS):
                return None
            name = "knowing dice" if is_pool else "knowing"
            function = tree.Apply(name, (function, self._reduced(part)), at=node.at)
        return function

    def _die_by_die(self, node: tree.Each) -> tree.Node:
        """A loop over the dice, which fits any body."""
        at, face, kinds = node.at, node.name, self._kinds.names

        def of(name: str, *arguments: tree.Node) -> tree.Node:
            return tree.Apply(name, arguments, at=at)

        left, done = self._name(kind.pooled(self._kinds_of(node.pool))), self._name(kind.POOL)
        body, passed = self._reduced(node.body), []
        for slot in _slots_read(node.body):
            if slot != face.slot:
                passed.append(tree.Name(tree.UNSEEN, slot))
                body = _renamed(body, slot, self._name(kinds[slot]))
        own = [tree.Name(tree.UNSEEN, self._slots - back) for back in reversed(range(len(passed)))]
        die = tree.If((body,), (of("pool", face), of("pool")), at=at)
        added = of("pool", done, die if node.is_test else of("one face", body))
        name = f"each {left.slot}"
        call = tree.Invoke(name, (of("without", left, face), added, *own), at=at)
        step = tree.Let((face,), (of("first face", left),), call, at=at)
        loop = tree.If((of("is yes", of("count", left)),), (step, done), at=at)
        self._definitions[name] = tree.Definition(name, (left, done, *own), loop, at)
        return tree.Invoke(name, (self._reduced(node.pool), of("pool"), *passed), at=at)


_BINDING = tree.Let | tree.Choose | tree.Each


@lru_cache(maxsize=64)
def _field(name: str) -> Callable[[Face], Face]:
    """The same function each time, so that the solver sees that two readings are one."""
    return partial(field_of, name=name)


def _slots_read(node: tree.Node) -> list[int]:
    """Those that are set outside the node."""
    used, bound = set(), {tree.INPUT}
    for one in tree.walk(node):
        if type(one) is tree.Name:
            used.add(one.slot)
        elif isinstance(one, _BINDING):
            bound.update(name.slot for name in getattr(one, "names", None) or [one.name])  # type: ignore[union-attr]
    return sorted(used - bound)


def _is_reading(node: tree.Node, outer: set[int]) -> bool:
    """A name from outside, or something simple that is read of one."""
    if isinstance(node, tree.FieldOf):
        return _is_reading(node.record, outer)
    if isinstance(node, tree.Apply) and node.name in _SAFE_MEASURES:
        return len(node.arguments) == 1 and _is_reading(node.arguments[0], outer)
    return type(node) is tree.Name and node.slot in outer


def _renamed(node: tree.Node, slot: int, name: tree.Node) -> tree.Node:
    if type(node) is tree.Name:
        return name if node.slot == slot else node
    return tree.with_children(node, lambda part: _renamed(part, slot, name))


def _swapped(node: tree.Node, old: tree.Node, new: tree.Node) -> tree.Node:
    return new if node is old else tree.with_children(node, lambda part: _swapped(part, old, new))


def _surely_reached(node: tree.Node) -> Iterator[tree.Node]:
    """The nodes that are worked out exactly once, whatever the dice show."""
    yield node
    is_forked = isinstance(node, tree.If | tree.GivenThat | tree.Each | tree.Repeat | tree.Choose)
    for child in tree.children(node)[: 1 if is_forked else None]:
        yield from _surely_reached(child)


def _may_choose(script: tree.Script, node: tree.Node) -> bool:
    return script.has_choices and tree.Choose in map(type, tree.reached(node, script.definitions))


def _plain_dice(pool: tree.Node) -> tree.VariableDice | None:
    """Dice with numbers on them, each of which could as well be rolled alone."""
    dice = building.opened(pool, 0) if isinstance(pool, Term) and not pool.counting else pool
    if not isinstance(dice, tree.VariableDice) or dice.modifiers or dice.counting:
        return None
    is_fixed = all(isinstance(part, Number | tree.Name) for part in dice.parts[1:])
    return (
        dice if is_fixed and dice.sides != "faces" and not building.labels_of(dice.sides) else None
    )


def _are_separate(pool: tree.Node) -> bool:
    """Whether it is plain dice, or joins some."""
    parts = pool.arguments if isinstance(pool, tree.Apply) and pool.name == "pool" else [pool]
    return all(map(_plain_dice, parts))


def _with_dice_moved(node: tree.Let) -> tree.Node:
    """Dice that only one `each` reads go in its place."""
    inside: Sequence[tree.Node] = list(tree.walk(node))
    uses = Counter(one.slot for one in inside if type(one) is tree.Name)
    for one in inside:
        if isinstance(one, tree.Each | tree.Repeat):
            uses.update(_slots_read(one.body))
    pools = [one.pool for one in inside if isinstance(one, tree.Each) and not one.is_test]
    pools += [
        one.arguments[0] for one in pools if isinstance(one, tree.Apply) and one.name == "only"
    ]
    once = {pool.slot for pool in pools if type(pool) is tree.Name and uses[pool.slot] == 1}
    for index, (name, value) in enumerate(zip(node.names, node.values, strict=True)):
        if name.slot in once and _are_separate(value):
            names, values = (own[:index] + own[index + 1 :] for own in (node.names, node.values))
            rest = replace(node, names=names, values=values) if names else node.body
            moved = _renamed(rest, name.slot, value)
            return _with_dice_moved(moved) if names and isinstance(moved, tree.Let) else moved
    return node
