"""Cuts stepped functions into stages, each of which rolls or chooses once, and then leads on.

A state is a tuple: the number of its stage, and then the values that the stage reads. Its `step`
gives the states that it leads to, their ways and the total, or for a choice, None and its place.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from boxcars.dice import faces_of
from boxcars.notation.tree import Number, Term
from boxcars.odds.falls import fall_count
from boxcars.scripts import building, kinds, tree
from boxcars.scripts.solver.loops.hoisting import RollHoister, StateHoister
from boxcars.scripts.solver.loops.shapes import GOES_ON, Shapes, all_ends, is_choice, let
from boxcars.scripts.solver.loops.source import Form, StageSource
from boxcars.scripts.solver.lowering import LoweredFunction, value_of
from boxcars.scripts.solver.rows import Chances
from boxcars.scripts.solver.usage import field_key
from boxcars.scripts.tree import Apply, Choose, If, Invoke, Let, Name, Node
from boxcars.scripts.values import Anything, layout_of

State: TypeAlias = tuple[Any, ...]
Leads: TypeAlias = tuple[Sequence[State], Any, int]
Step: TypeAlias = Callable[[State], Leads]

# Two stages are always there: (END, a result), and (SHIFT, a number, a sign, a state), whose
# result is the number plus the sign times that state's result.
END, SHIFT = 0, 1
SURE = (1,)
_FEW_FALLS = 600

# Gives the odds of a function that is not stepped, from its name and its arguments.
Thrower: TypeAlias = Callable[[str, tuple[Anything, ...]], Chances]


class _Stage(NamedTuple):
    number: int
    slots: Sequence[int]
    body: Node
    score: int | None = None


class Stages:
    """The stages of `name` and of all that it goes on to. `entries` has those of whole functions.

    `forks` has those that are only a choice from a few fixed options.
    If `is_bold`, parts are hoisted out of branches, and other loops become part of this one.
    """

    def __init__(self, shapes: Shapes, name: str, thrower: Thrower, is_bold: bool) -> None:
        self._shapes, self._thrower, self._is_bold = shapes, thrower, is_bold
        self._program, self._source = shapes.program, StageSource(shapes)
        self._name, self._as_dice = name, name in shapes.usage.as_dice
        self.entries: dict[str, _Stage] = {}
        self.has_choices = self.has_shifts = self.has_signs = False
        self.nested: list[Any] = []
        self.forks: set[int] = set()
        self._stages: list[_Stage] = []
        self._joins: dict[str, _Stage] = {}
        self._fresh: Collection[int] = ()
        given = [shapes.named(kinds.POOLS | kinds.MADE, True) for _ in self._entry(name).slots]
        start = self._state(self._entry(name), given)
        lines = [f"start = lambda {', '.join(f'v{one.slot}' for one in given)}: {start}"]
        for number, slots, body, _ in self._stages:
            lines += [f"def s{number}(state):", f" _, {''.join(f'v{at}, ' for at in slots)}= state"]
            if isinstance(body, Apply) and is_choice(body):
                self.forks.add(number)
            is_entry = any(number == one.number for one in self.entries.values())
            lines += self._head(body, set(slots), " ", is_entry)
        self._source.run("\n".join(lines))
        self.places = {
            stage.number: [True, *shapes.calls.steers(one, stage.score)]
            for one, stage in self.entries.items()
        }
        self.has_tallies = not all(map(all, self.places.values()))
        names = self._source.names
        self.start: Callable[..., State] = names["start"]
        self.steps: list[Step] = [lambda _: ((), (), 0), lambda state: (state[3:], SURE, 0)]
        self.steps += [names[f"s{one.number}"] for one in self._stages]

    def _added(self, slots: Sequence[int], body: Node, score: int | None = None) -> _Stage:
        self._stages.append(_Stage(2 + len(self._stages), slots, body, score))
        return self._stages[-1]

    def _entry(self, name: str) -> _Stage:
        if name not in self.entries:
            slots = self._program.functions[name].parameters
            names = {slot: self._shapes.copy_of(slot) for slot in slots}
            body = self._shapes.body_of(name, names)
            own = list(names.values())
            scores = (at for at, one in enumerate(own) if self._is_score(name, at, one, body))
            score = next(scores, None) if name in self._shapes.calls.loops else None
            self.entries[name] = self._added([one.slot for one in own], body, score)
        return self.entries[name]

    def _may_shift(self, name: str) -> bool:
        is_safe = self._is_bold or self._name not in self._shapes.calls.chooses
        is_number = kinds.single(self._program.kinds.functions[name]) <= kinds.NUMERIC
        return is_safe and is_number and not self._as_dice

    def _is_score(self, name: str, place: int, parameter: Name, body: Node) -> bool:
        """Whether the parameter is only ever added to, and then added to the result."""
        shapes = self._shapes
        sums = [
            end.arguments[place] if isinstance(end, Invoke) and end.name == name else end
            for end in all_ends(body)
        ]
        found = [shapes.as_sum(one, parameter.slot) for one in sums]
        if not all(one and one[1] == 1 for one in found) or not shapes.is_numeric(parameter):
            return False
        uses = sum(one == parameter for one in tree.walk(body))
        return uses == len(sums) and self._may_shift(name)

    def _state(self, stage: _Stage, arguments: Sequence[Node]) -> str:
        source = self._source
        parts = list(map(source.text, arguments, map(source.form, stage.slots)))
        if stage.score is None:
            return f"({stage.number}, {', '.join(parts)})"
        score, parts[stage.score], self.has_shifts = parts[stage.score], "0", True
        return f"({SHIFT}, {score}, 1, ({stage.number}, {', '.join(parts)}))"

    def _entered(self, stage: _Stage, arguments: Sequence[Node]) -> str:
        """As `_state`. Few calls with pools are alike, so those that end at once get no state."""
        shapes, source = self._shapes, self._source
        if "bag" not in map(source.form, stage.slots) or stage.score is not None:
            return self._state(stage, arguments)
        names = {slot: shapes.copy_of(slot) for slot in stage.slots}
        state = self._state(stage, list(names.values()))

        def ended(node: Node) -> str:
            if not shapes.facts(node).does:
                return self._tail(node, set())
            size, rest = self._plain_start(node) if isinstance(node, Let | If) else (0, node)
            if not size or all(shapes.facts(end).does for end in tree.ends(node)):
                return state
            if isinstance(node, If):
                branches = list(map(ended, (*node.branches[:size], rest)))
                return source.either(node.conditions[:size], branches)
            assert isinstance(node, Let)
            return source.let(node.names[:size], node.values[:size], ended(rest))

        given = list(names.values())
        return source.let(given, arguments, ended(shapes.with_names(stage.body, names)))

    def _opened(self, node: Node) -> Node:
        """As `Shapes.opened`, but that a name for a branching goes into each of its branches."""
        shapes = self._shapes
        node = shapes.opened(node, self._as_dice)
        if not isinstance(node, Let) or not isinstance(fork := node.values[0], If):
            return node
        if not shapes.facts(fork).does:
            return node
        name, body = node.names[0], node.body
        if any(isinstance(one, If) and shapes.facts(one).does for one in tree.walk(body)):
            # What follows gets a stage of its own, or it would double at each branching.
            slots = tuple(sorted(shapes.facts(body).reads))
            self._joins[join := f"join {name.slot} {len(self._stages)}"] = self._added(slots, body)
            self._program.functions[join] = LoweredFunction(slots, Number(0))
            self._program.kinds.functions[join] = self._program.kinds.functions[self._name]
            body = Invoke(join, tuple(Name("", slot) for slot in slots))
        return If(fork.conditions, tuple(let([(name, one)], body) for one in fork.branches))

    def _plain_start(self, node: Let | If) -> tuple[int, Node]:
        """How many of its names or tests roll nothing, and the rest of it."""
        parts = node.values if isinstance(node, Let) else node.conditions
        doing = (at for at, one in enumerate(parts) if self._shapes.facts(one).does)
        size = next(doing, len(parts))
        if isinstance(node, Let):
            return size, let([*zip(node.names, parts, strict=True)][size:], node.body)
        return size, If(parts[size:], node.branches[size:]) if parts[size:] else node.branches[-1]

    def _head(self, node: Node, known: set[int], pad: str, is_entry: bool) -> list[str]:
        """The lines of a stage, up to its roll or its choice."""
        source, lines = self._source, list[str]()
        while self._shapes.facts(node := self._opened(node)).does and isinstance(node, Let | If):
            size, rest = self._plain_start(node)
            if not size:
                break
            for at in range(size):
                if isinstance(node, Let):
                    lines.append(pad + source.line(node.names[at], node.values[at]))
                    known = known | {node.names[at].slot}
                else:
                    lines.append(f"{pad}if {source.text(node.conditions[at])}:")
                    lines += self._head(node.branches[at], known, pad + " ", is_entry)
            node = rest
        self._fresh = ()
        if is_choice(node):
            self.has_choices = True
            last = self._choice(node, known)
        elif (
            self._shapes.facts(node).does
            and not self._last_call(node)
            and not (is_entry and self._forgets_pool(node, known))
        ):
            assert isinstance(node, Let)
            last = self._roll(node.names[0], node.values[0], node.body, known)
        else:
            last = [f"return ({self._tail(node, known)},), {source.held(SURE)}, 1"]
        return lines + [pad + line for line in last]

    def _forgets_pool(self, node: Node, known: set[int]) -> bool:
        """Whether some dice of the state's pools are dropped unread, so that states can merge."""
        shapes = self._shapes
        pools = shapes.usage.as_dice & known
        if not pools or any(isinstance(one, tree.DrawCards) for one in tree.walk(node)):
            return False
        rest = StateHoister(shapes, known, self._is_bold, ()).rest(node, self._as_dice)
        return pools.isdisjoint(shapes.facts(rest).reads)

    def _each(self, target: str, body: Node, known: set[int], ending: str) -> list[str]:
        tail = self._tail(body, known)
        return [
            "found = []",
            f"for {target} in each: found.append({tail})",
            f"return found, {ending}",
        ]

    def _choice(self, node: Node, known: set[int]) -> list[str]:
        source = self._source
        if isinstance(node, Apply):
            options = ", ".join([self._tail(one, known) for one in node.arguments])
            return [f"return ({options}), None, {node.at}"]
        assert isinstance(node, Choose)
        form: Form = "bag" if node.among else "any"
        slot = node.name.slot
        given = source.text(node.source, form)
        if node.among:
            given = self._parts(node, given)
            source.drawn_from[slot] = getattr(node.source, "slot", None)
        lines, self._fresh = [f"each = {given}"], {slot}
        if source.form(slot) != form:
            lines.append(
                f"each = [{source.changed('one', form, source.form(slot))} for one in each]"
            )
        return lines + self._each(f"v{slot}", node.body, known | {slot}, f"None, {node.at}")

    def _parts(self, node: Choose, bag: str) -> str:
        """If a test comes first, and the part is read on only one side of it, few are needed."""
        shapes, source, body, slot = self._shapes, self._source, node.body, node.name.slot
        if isinstance(body, If) and source.form(slot) != "any" and not self._program.for_play:
            test, facts = body.conditions[0], shapes.facts(body.conditions[0])
            sides = body.branches[0], If(body.conditions[1:], body.branches[1:])
            first, rest = (slot in shapes.facts(one).reads for one in sides)
            keys = sorted(facts.reads - {slot})
            if first != rest and not facts.does and shapes.usage.as_dice.isdisjoint(keys):
                given = "".join(f", v{at}" for at in keys)
                part = source.changed("part", "bag", source.form(slot))
                source.run(
                    f"def test(part{given}):\n v{slot} = {part}\n"
                    f" return {'not ' * rest}{source.text(test)}"
                )
                parts = source.bags.passing(source.names["test"])
                return f"{source.placed(parts, node.at)}({bag}{given})"
        return f"{source.placed(cache(source.bags.parts), node.at)}({bag})"

    def _roll(self, name: Name, dice: Node, body: Node, known: set[int]) -> list[str]:
        shapes, source = self._shapes, self._source
        calls = shapes.calls
        if isinstance(dice, tree.DrawCards) and shapes.is_numeric(dice.number):
            is_passed = value_of(dice.deck) is None and self._name in calls.loops
            if is_passed or value_of(dice.number) == 1:
                return self._drawn(name, dice, body, known)
        stops = (is_choice(one) or tree.called_by(one) in self._joins for one in tree.walk(body))
        if shapes.facts(dice).does & GOES_ON and shapes.facts(body).does and not any(stops):
            # Each such call is solved by itself, so all that is done with it may go along.
            dice = let([(name, dice)], body)
            body = name = shapes.named(shapes.kinds_of(dice), self._as_dice)
        reads = shapes.facts(body).reads & known
        as_dice = shapes.usage.as_dice
        if calls.has_parts or name.slot not in as_dice or as_dice.isdisjoint(reads):
            return self._thrown(name, dice, body, known, False)
        # Few dice are listed, and then meet the state's pools. Many are measured with each pool.
        plain = building.opened(dice, 0) if isinstance(dice, Term) else dice
        if not isinstance(plain, tree.VariableDice) or isinstance(plain.sides, str):
            return self._thrown(name, dice, body, known, self._name not in calls.loops)
        faces = len(set(faces_of(plain.sides)))
        few = sum(fall_count(faces, n) < _FEW_FALLS for n in range(1, 12))
        if type(count := plain.parts[0]) is Number or shapes.facts(count).does:
            return self._thrown(name, dice, body, known, (value_of(count) or 0) > few)
        listed = self._thrown(name, dice, body, known, False)
        lines = [
            f"if {source.text(Apply('floor', (count,)))} <= {few}:",
            *(f" {one}" for one in listed),
        ]
        return lines + self._thrown(name, dice, body, known, True)

    def _thrown(
        self, name: Name, dice: Node, body: Node, known: set[int], with_pools: bool
    ) -> list[str]:
        shapes, source = self._shapes, self._source
        hoister = RollHoister(shapes, known, self._is_bold, with_pools)
        body = hoister.after(name, dice, body, self._as_dice)
        lines = [source.line(*pair) for pair in hoister.before]
        keys, taken = sorted(hoister.keys), [one.slot for one, _ in hoister.taken]
        odds = self._odds(keys, hoister)
        if shapes.facts(dice).does & GOES_ON:
            self.nested.append(odds)
        lines.append(
            f"each, ways, total = {source.held(odds)}({', '.join(f'v{at}' for at in keys)})"
        )
        known = {*known, *taken, *(one.slot for one, _ in hoister.before)}
        self._fresh = taken
        return lines + self._each(
            f"({''.join(f'v{at}, ' for at in taken)})", body, known, "ways, total"
        )

    def _drawn(self, name: Name, cards: tree.DrawCards, body: Node, known: set[int]) -> list[str]:
        source = self._source
        hand = self._shapes.named(kinds.pooled(self._shapes.kinds_of(cards.deck)), True)
        body = self._shapes.with_names(body, {name.slot: hand})
        source.drawn_from[hand.slot] = getattr(cards.deck, "slot", None)
        number = source.text(Apply("floor", (cards.number,)))
        self._fresh = {hand.slot}
        given = f"{number}, {source.text(cards.deck, 'bag')}"
        lines = [f"each, ways, total = {source.placed(source.bags.drawn, cards.at)}({given})"]
        return lines + self._each(f"v{hand.slot}", body, known | {hand.slot}, "ways, total")

    def _odds(self, keys: Sequence[int], hoister: RollHoister) -> Callable[..., Any]:
        """From the keys to each outcome of what is read of the dice, the ways and their total."""
        shapes, source = self._shapes, self._source
        fields = tuple(str(one.slot) for one, _ in hoister.taken)
        for field, (one, _) in zip(fields, hoister.taken, strict=True):
            self._program.kinds.fields[field] = shapes.kinds_of(one)
            if one.slot in shapes.usage.as_dice:
                shapes.usage.as_dice.add(field_key(field))
        values = tuple(one for _, one in hoister.taken)
        record = tree.RecordOf(layout_of(fields), fields, values) if fields else tree.Constant("")
        function = f"roll {self._program.new_slot()}"
        self._program.functions[function] = LoweredFunction(
            tuple(keys), let(hoister.rolled, record)
        )
        are_bags = [[source.form(int(at)) == "bag" for at in one] for one in (keys, fields)]

        def odds(*values: Anything) -> Any:
            pairs = zip(values, are_bags[0], strict=True)
            found = self._thrower(
                function, tuple(source.bags.dice(v) if b else v for v, b in pairs)
            )
            if not any(are_bags[1]):
                return [one[1:] or () for one in found.values], found.ways, found.total
            columns = zip(list(zip(*found.values, strict=True))[1:], are_bags[1], strict=False)
            changed = [map(source.names["bag_of"], one) if b else one for one, b in columns]
            return list(zip(*changed, strict=True)), found.ways, found.total

        return cache(odds)

    def _last_call(self, node: Node) -> tuple[Invoke, list[Node], int] | None:
        """A call that leads the node, if all that follows is to add to its result or negate it."""
        shapes = self._shapes
        if not isinstance(node, Let) or not isinstance(call := node.values[0], Invoke):
            return None
        found = (
            None if shapes.facts(node.body).does else shapes.as_sum(node.body, node.names[0].slot)
        )
        if not found or call.name in self._joins:
            return found and (call, *found)
        is_other = call.name in shapes.calls.loops - shapes.group
        if call.name not in shapes.calls.stepped or (is_other and not self._is_bold):
            return None
        if found == ([], 1):
            has_pools = not self._program.kinds.functions[call.name].isdisjoint(kinds.POOLS)
            is_fit = not has_pools or self._as_dice == (call.name in shapes.usage.as_dice)
            is_fit &= (
                not (has_pools and self._as_dice) or node.names[0].slot in shapes.usage.as_dice
            )
        else:
            is_fit = self._may_shift(call.name) and all(map(shapes.is_numeric, found[0]))
        return (call, *found) if is_fit else None

    def _tail(self, node: Node, known: set[int]) -> str:
        """The state that the node leads to. Where it would roll or choose, a new stage begins."""
        shapes, source = self._shapes, self._source
        if not shapes.facts(node).does:
            form: Form = "any" if self._as_dice else "single"
            return f"({END}, {source.text(node, form)})"
        opened = self._opened(node)
        if isinstance(opened, Let | If) and (start := self._plain_start(opened))[0]:
            size, rest = start
            if isinstance(opened, If):
                branches = [self._tail(one, known) for one in (*opened.branches[:size], rest)]
                return source.either(opened.conditions[:size], branches)
            known = known | {one.slot for one in opened.names[:size]}
            return source.let(opened.names[:size], opened.values[:size], self._tail(rest, known))
        if last := self._last_call(opened):
            call, terms, sign = last
            state = self._entered(
                self._joins.get(call.name) or self._entry(call.name), call.arguments
            )
            if not terms and sign == 1:
                return state
            self.has_shifts, self.has_signs = True, self.has_signs or sign < 0
            return f"({SHIFT}, {' + '.join(map(source.text, terms)) or 0}, {sign}, {state})"
        hoister = StateHoister(shapes, known, self._is_bold, self._fresh)
        body = hoister.rest(opened, self._as_dice)
        taken = {name.slot: value for name, value in hoister.taken}
        slots = sorted(shapes.facts(body).reads)
        return self._state(self._added(slots, body), [taken.get(at, Name("", at)) for at in slots])
