"""Rolls a script's tree with any dice source.

Each node is worked out by a generator, which yields the nodes that it needs. So a loop can go far
deeper than Python's own stack, and one count of steps bounds all the work.
"""

from collections.abc import Callable, Generator, Mapping, Sequence
from itertools import compress
from math import floor
from typing import NamedTuple, TypeAlias

from boxcars.dice import Die, GivenDice
from boxcars.errors import Refusal, TooLarge
from boxcars.notation import limits
from boxcars.notation import tree as dice_text
from boxcars.notation.cursor import placed
from boxcars.notation.roller import Record, Roller, as_dice
from boxcars.scripts import building, pools, tree
from boxcars.scripts.bands import band_text
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.striking import Striker
from boxcars.scripts.values import (
    Anything,
    FallenDice,
    as_face,
    as_number,
    as_pool,
    checked_record,
    field_of,
    names_in,
    pool_of,
)

# The value of each slot, in one call of a function.
Frame: TypeAlias = dict[int, Anything]
_Visit: TypeAlias = Generator[tuple[tree.Node, Frame], Anything, Anything]


class EndlessRoll(TooLarge):
    """A loop has gone on for longer than any roll may."""


class NamedValue(NamedTuple):
    """A name as it was set, with the dice rolled for it. Dice rolled for no name have none."""

    name: str
    value: Anything
    records: Sequence[Record]
    is_choice: bool = False
    is_void: bool = False
    """It was rolled again, since a `given` did not hold."""


def fixed_value(node: dice_text.Node) -> Anything:
    """The value of plain dice text that holds no dice."""
    return _plain_value(Roller(GivenDice(())), node)


def _plain_value(roller: Roller, node: dice_text.Node) -> Anything:
    value = roller.value(node)
    if not building.gives_pool(node):
        return (
            bool(value) if isinstance(dice_text.unlabelled(node), dice_text.Comparison) else value
        )
    source, dice = roller.records[-1]
    kept = [int(die.value) for die in as_dice(dice) if "dropped" not in die.marks]
    labels = building.labels_of(source.sides) if isinstance(source, dice_text.Term) else {}
    return pool_of([labels.get(face, face) for face in kept] if labels else kept)


class ScriptRoller:
    """`pick` is asked at each choice, with the value that it is from and the names in sight.

    `named` gains each name that is set. `total` is the last total that was read by bands.
    A roll that will be shown has a `striker`.
    """

    def __init__(
        self,
        script: tree.Script,
        inputs: Mapping[str, int],
        roller: Roller,
        pick: Callable[[tree.Choose, Anything, Frame], Anything],
        striker: Striker | None = None,
    ) -> None:
        self._striker = striker
        self._script, self._inputs, self._roller, self._pick = script, inputs, roller, pick
        self.named: list[NamedValue] = []
        self.total: int | None = None
        self.steps = 0
        self._open_names = 0
        self._has_started_again = False

    def value(self, node: tree.Node, frame: Frame) -> Anything:
        stack: list[_Visit] = []
        while True:
            self._spend(1)
            if type(node) is tree.Name:
                found = self._inputs[node.name] if node.slot == tree.INPUT else frame[node.slot]
            elif isinstance(node, dice_text.Number | tree.Constant):
                found = node.value
            else:
                if len(stack) == limits.MAX_CALL_DEPTH:
                    raise EndlessRoll(
                        f"This roll goes more than {limits.MAX_CALL_DEPTH:,} calls deep, and may "
                        "never end. Give its loop a surer way out."
                    )
                stack.append(self._visit(node, frame))
                found = None
            while stack:
                try:
                    node, frame = stack[-1].send(found)
                    break
                except StopIteration as done:
                    stack.pop()
                    found = done.value
            else:
                return found

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > limits.MAX_STEPS:
            problem = f"This roll takes more than {limits.MAX_STEPS:,} steps"
            if self._has_started_again:
                raise TooLarge(f"{problem}, since its given so seldom holds. Loosen that.")
            if not self._script.may_loop:
                raise TooLarge(f"{problem}. Use fewer dice.")
            raise EndlessRoll(
                f"{problem}, and may never end. Give its loop a surer way out, or use fewer dice."
            )

    def note_unnamed_dice(self) -> None:
        if self._roller.records:
            self.named.append(NamedValue("", None, self._roller.records))
            self._roller.records = []

    def _visit(self, node: tree.Node, frame: Frame) -> _Visit:
        """What ends an expression takes its place, so a loop of such calls needs no stack."""
        start, before = node, len(self.named)
        while True:
            self._spend(1)
            if isinstance(node, tree.GivenThat):
                if (yield node.condition, frame):
                    node = node.body
                else:
                    node, before = start, self._voided(before)
            elif isinstance(node, tree.If):
                index = 0
                while index < len(node.conditions) and not (yield node.conditions[index], frame):
                    index += 1
                node = node.branches[index]
            elif isinstance(node, tree.Let):
                for name, value in zip(node.names, node.values, strict=True):
                    yield from self._set(name, value, frame)
                if self._striker and (part := tree.rerolled_part(node)):
                    self._striker.strike(frame[part.slot])
                node = node.body
            elif isinstance(node, tree.Invoke):
                definition, inner = self._script.definitions[node.name], {}
                for parameter, argument in zip(definition.parameters, node.arguments, strict=True):
                    inner[parameter.slot] = yield argument, frame
                node, frame = definition.body, inner
                start, before = node, len(self.named)
            elif isinstance(node, tree.Choose):
                source = yield node.source, frame
                self.note_unnamed_dice()
                self._spend(
                    10 + (2 ** min(len(as_pool(source)), 13) if node.among else len(source))
                )
                frame[node.name.slot] = chosen = self._pick(node, source, frame)
                self.named.append(NamedValue(node.name.name, chosen, (), is_choice=True))
                node = node.body
            elif isinstance(node, tree.Name | dice_text.Number | tree.Constant):
                return (yield node, frame)
            else:
                try:
                    return (yield from self._worked_out(node, frame))
                except Refusal as refusal:
                    raise placed(self._script.text, refusal, self._script.places.of(node)) from None

    def _voided(self, since: int) -> int:
        """Set aside what was rolled for a `given` that does not hold."""
        self._has_started_again = True
        if not self._open_names:
            self.note_unnamed_dice()
        self.named[since:] = [
            NamedValue("", None, one.records, is_void=True) for one in self.named[since:]
        ]
        return len(self.named)

    def _set(self, name: tree.Name, value: tree.Node, frame: Frame) -> _Visit:
        roller = self._roller
        if name.name == tree.UNSEEN:
            frame[name.slot] = yield value, frame
            return
        if not self._open_names:
            self.note_unnamed_dice()
        outer, roller.records = roller.records, []
        self._open_names += 1
        frame[name.slot] = found = yield value, frame
        self._open_names -= 1
        self.named.append(NamedValue(name.name, found, roller.records))
        roller.records = outer

    def _all(self, nodes: Sequence[tree.Node], frame: Frame) -> _Visit:
        values = []
        for node in nodes:
            values.append((yield node, frame))
        return values

    def _plain(self, node: dice_text.Node) -> Anything:
        before = len(self._roller.faces), len(self._roller.records)
        value = _plain_value(self._roller, node)
        terms, faces = len(self._roller.records) - before[1], len(self._roller.faces) - before[0]
        self._spend(3 + 4 * terms + faces // 2 + _size_of(node))
        if self._striker and type(value) is FallenDice:
            self._roller.records[-1] = self._striker.rolled(value, self._roller.records[-1])
        return value

    def _made(self, pool: Anything, parts: Sequence[Anything]) -> Anything:
        if self._striker:
            self._striker.made(pool, parts)
        return pool

    def _worked_out(self, node: tree.Node, frame: Frame) -> _Visit:
        if tree.is_plain(node):
            return self._plain(node)
        match node:
            case tree.Apply(name, arguments):
                values = yield from self._all(arguments, frame)
                found = FUNCTIONS[name].apply(values)
                dice = sum([len(one) for one in (*values, found) if type(one) is FallenDice])
                self._spend(1 + dice // 8)
                return self._made(found, values if name == "pool" else values[:1])
            case tree.VariableDice(parts):
                values = yield from self._all(parts, frame)
                self._spend(sum([len(one) for one in values if type(one) is FallenDice]) // 4)
                return self._plain(building.fixed(node, values))
            case tree.RecordOf(layout, names, fields):
                by_name = dict(zip(names, (yield from self._all(fields, frame)), strict=True))
                made = layout, *map(by_name.__getitem__, names_in(layout))
                return checked_record(made) if tuple in map(type, made) else made
            case tree.FieldOf(record, name):
                return field_of((yield record, frame), name)
            case tree.Repeat(times, body):
                count = limits.dice_count(as_number((yield times, frame)))
                values = yield from self._all([body] * count, frame)
                return self._of_totals(values)
            case tree.DrawCards(number, deck):
                count = floor(as_number((yield number, frame)))
                return self._drawn(count, as_pool((yield deck, frame)))
            case tree.Each():
                return (yield from self._each(node, frame))
            case tree.ByFace(step, start, rolled, downward):
                so_far, *values = yield from self._all([start, *rolled], frame)
                definition, named = self._script.definitions[step], len(self.named)
                slots = [parameter.slot for parameter in definition.parameters]
                self._spend(sum(len(as_pool(one)) for one in values) // 8)
                for counts in list(pools.by_face(*map(as_pool, values)))[:: -1 if downward else 1]:
                    so_far = yield definition.body, dict(zip(slots, (so_far, *counts), strict=True))
                del self.named[named:]
                return so_far
        assert isinstance(node, tree.Banded)
        self.total = floor(as_number((yield node.total, frame)))
        self._spend(len(node.bands) // 8)
        return band_text(node.bands, self.total)

    def _each(self, node: tree.Each, frame: Frame) -> _Visit:
        dice, found = as_pool((yield node.pool, frame)), []
        named, faces = len(self.named), len(self._roller.faces)
        for face in dice:
            frame[node.name.slot] = face
            found.append((yield node.body, frame))
        if len(self._roller.faces) == faces:
            self.named[named:] = [one for one in self.named[named:] if one.records or one.is_choice]
        if node.is_test:
            return self._made(FallenDice(compress(dice, found)), [dice])
        is_sizing = node.name.name == tree.UNSEEN
        return self._made(pool_of(map(as_face, found)), [dice] if is_sizing else [])

    def _of_totals(self, values: list[Anything]) -> Anything:
        """A total of several dice is no die on the table."""
        single = [one for one in values if type(one) is FallenDice and len(one) == 1]
        return self._made(pool_of(map(as_face, values)), single)

    def _drawn(self, count: int, deck: FallenDice) -> FallenDice:
        pools.check_draw(count, deck)
        self._spend(count * (4 + len(deck) // 60) + len(deck) // 8)
        if not count:
            return FallenDice()
        whole = building.die_of(deck, "card")
        left, cards = list(whole.faces), []
        for _ in range(count):
            (card,) = self._roller.draw(1, Die(tuple(left), whole.name, (), whole.labels))
            left.remove(card)
            cards.append(card)
        self._roller.records.append((dice_text.Term(count, whole), cards))
        labels = building.labels_of(whole)
        return pool_of([labels.get(card, card) for card in cards])


def _size_of(node: dice_text.Node) -> int:
    return 1 + sum(map(_size_of, dice_text.children(node)))
