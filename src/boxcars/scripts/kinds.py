"""Works out what kinds of value each part of a script can give, before any die is drawn.

A set of kinds holds the words below and, after a quotation mark, each text that is spelled out.
"""

from collections.abc import Hashable, Iterable
from typing import TypeAlias, TypeVar

from boxcars.notation import tree as dice_text
from boxcars.scripts import building, tree
from boxcars.scripts.functions import FUNCTIONS, Wanted
from boxcars.scripts.values import Anything, Face, FallenDice, how_to_number, names_in

KindSet: TypeAlias = frozenset[str]
K = TypeVar("K", bound=Hashable)

NOTHING: KindSet = frozenset()
NUMBER, TRUTH, TEXT = frozenset({"number"}), frozenset({"truth"}), frozenset({"text"})
POOL, SYMBOLS = frozenset({"pool"}), frozenset({"symbols"})
RECORD, MADE = frozenset({"record"}), frozenset({"made"})
NUMERIC = NUMBER | TRUTH
RECORDS = frozenset({"records"})
"""A pool of them."""
POOLS = POOL | SYMBOLS | RECORDS
_TAKE_ONE_RECORD = ("pool", ":", "without", "shared", "field of each")
_GIVES = {"number": NUMBER, "truth": TRUTH, "pool": POOL, "made": MADE}


def texts_in(kinds: KindSet) -> list[str]:
    return sorted(kind[1:] for kind in kinds if kind[0] == '"')


def may_be_text(kinds: KindSet) -> bool:
    return not kinds <= NUMERIC | POOL | RECORD | RECORDS | MADE


def single(kinds: KindSet) -> KindSet:
    """The kinds once a pool is taken as one value."""
    if kinds.isdisjoint(POOLS):
        return kinds
    return (
        kinds - POOLS
        | (NOTHING if kinds.isdisjoint(POOL | RECORDS) else NUMBER)
        | (TEXT if "symbols" in kinds else NOTHING)
    )


def pooled(kinds: KindSet) -> KindSet:
    """The kinds once any value is taken as a pool."""
    numbers = NOTHING if kinds.isdisjoint(NUMERIC | POOL) else POOL
    numbers |= NOTHING if kinds.isdisjoint(RECORD | RECORDS) else RECORDS
    return numbers | SYMBOLS if may_be_text(kinds) else numbers


def face_of(kinds: KindSet) -> KindSet:
    """The kinds of one die of a pool."""
    return single(kinds - RECORDS) | (RECORD if kinds >= RECORDS else NOTHING)


def kinds_of_value(value: Anything) -> KindSet:
    if isinstance(value, str):
        return frozenset({'"' + value})
    if isinstance(value, FallenDice):
        kinds = _kinds_of_faces(value)
        return kinds if kinds >= RECORDS else kinds | POOL
    if type(value) is tuple and value and str(value[0]).startswith('"'):
        return RECORD
    return TRUTH if isinstance(value, bool) else NUMBER if isinstance(value, int) else MADE


def _kinds_of_faces(faces: Iterable[Face]) -> KindSet:
    found: dict[type, KindSet] = {str: SYMBOLS, tuple: RECORDS}
    return NOTHING.union(*[found.get(one, POOL) for one in set(map(type, faces))])


class Inference:
    """Walks a tree, and adds what it finds to `kinds`.

    `grew` tells that something was found which an earlier part may have needed. `problems` holds
    each place that is wrong whatever the dice show.
    """

    def __init__(self, kinds: tree.Kinds, definitions: dict[str, tree.Definition]) -> None:
        self.kinds = kinds
        self._definitions = definitions
        self.grew = self.has_pools_of_records = False
        self.problems: list[tuple[str, int]] = []

    def settle(self, root: tree.Node) -> KindSet:
        """Walk the root and every function until nothing more is found."""
        while True:
            self.grew = False
            self.problems.clear()
            for name, definition in self._definitions.items():
                self._widen(self.kinds.functions, name, self.of(definition.body))
            found = self.of(root)
            if not self.grew or not self._definitions:
                return found

    def _widen(self, table: dict[K, KindSet], key: K, kinds: KindSet) -> None:
        if not kinds <= table.setdefault(key, NOTHING):
            table[key] |= kinds
            self.grew = True

    def of(self, node: tree.Node) -> KindSet:
        found = self._of(node)
        self.has_pools_of_records |= "records" in found
        return found

    def _of(self, node: tree.Node) -> KindSet:
        names = self.kinds.names
        if tree.is_plain(node):
            if isinstance(dice_text.unlabelled(node), dice_text.Comparison):
                return TRUTH
            return POOL if building.gives_pool(node) else NUMBER
        match node:
            case tree.Name(name, slot):
                return names.get(name if slot == tree.INPUT else slot, NOTHING)
            case tree.Apply():
                return self._applied(node)
            case tree.Constant(value):
                return kinds_of_value(value)
            case tree.If(conditions, branches):
                for condition in conditions:
                    self.of(condition)
                return NOTHING.union(*map(self.of, branches))
            case tree.Let(bound, values, body):
                for one, value in zip(bound, values, strict=True):
                    names[one.slot] = self.of(value)
                return self.of(body)
            case tree.Invoke(name, arguments):
                return self._called(name, map(self.of, arguments))
            case tree.Choose(chosen, among, source, body):
                names[chosen.slot] = (
                    self._taken(source, "pool", node.at) if among else self.of(source)
                )
                return self.of(body)
            case tree.RecordOf(_, fields, values):
                for field, value in zip(fields, values, strict=True):
                    self._widen(self.kinds.fields, field, self.of(value))
                return RECORD
            case tree.FieldOf(record, field):
                if (kinds := self.of(record)) >= RECORDS:
                    return self._field_of_each(field)
                if kinds and "record" not in kinds:
                    problem = f"Only a record has a .{field}. Make one, as in {{{field}: 1d6}}."
                    self.problems.append((problem, node.at))
                return self.kinds.fields.get(field, NOTHING)
            case tree.VariableDice():
                return self._dice(node)
            case tree.Repeat(times, body):
                self._taken(times, "whole", node.at)
                return pooled(single(self.of(body)))
            case tree.DrawCards(times, deck):
                self._taken(times, "whole", node.at)
                return self._taken(deck, "pool", node.at)
            case tree.Each(face, pool, body, is_test):
                dice = self._taken(pool, "pool", node.at)
                names[face.slot] = face_of(dice)
                made = pooled(single(self.of(body)))
                return dice if is_test else made
            case tree.GivenThat(condition, body):
                self.of(condition)
                return self.of(body)
            case tree.ByFace(step, start, pools):
                each = [self._taken(one, "pool", node.at) for one in pools]
                faces = face_of(NOTHING.union(*each))
                so_far = self.of(start) | self.kinds.functions.get(step, NOTHING)
                return so_far | self._called(step, [so_far, faces, *[NUMBER] * len(pools)])
        assert isinstance(node, tree.Banded)
        self._taken(node.total, "number", node.at)
        return frozenset('"' + band.text for band in node.bands)

    def _field_of_each(self, field: str) -> KindSet:
        return pooled(single(self.kinds.fields.get(field, NOTHING)))

    def _called(self, name: str, arguments: Iterable[KindSet]) -> KindSet:
        given = list(arguments)
        if definition := self._definitions.get(name):
            for parameter, kinds in zip(definition.parameters, given, strict=True):
                self._widen(self.kinds.names, parameter.slot, kinds)
        return self.kinds.functions.get(name, NOTHING)

    def _dice(self, dice: tree.VariableDice) -> KindSet:
        found = POOL
        for index, part in enumerate(dice.parts):
            if index == 1 and dice.sides == "faces":
                found = self._taken(part, "pool", dice.at)
            else:
                self._taken(part, "number", dice.at)
        if labels := building.labels_of(dice.sides):
            assert not isinstance(dice.sides, int | str)
            return _kinds_of_faces(labels.get(face, face) for face in dice.sides.faces)
        return NUMBER if dice.counting else found

    def _applied(self, node: tree.Apply) -> KindSet:
        function = FUNCTIONS[node.name]
        given = [
            pooled(self.of(argument))
            if node.name in _TAKE_ONE_RECORD and function.wants(index) == "pool"
            else self._taken(argument, function.wants(index), node.at)
            for index, argument in enumerate(node.arguments)
        ]
        if (special := self._by_its_setting(node, given)) is not None:
            return special
        if node.name in ("total", "highest", "lowest", "straight", "beats") and SYMBOLS in given:
            problem = f'{node.name} needs numbers. Count symbols, as in count(p, "hit").'
            self.problems.append((problem, node.at))
        if node.name.endswith(("option", "options")):
            each = single(given[0] - RECORDS) | given[0] & RECORDS
            return each if node.name == "each option" else NOTHING.union(*given)
        dice = [kinds for index, kinds in enumerate(given) if function.wants(index) == "pool"]
        if function.gives == "dice":
            return NOTHING.union(*dice) & POOLS or POOL
        if node.name.endswith(("highest", "lowest")):
            return POOL | dice[0] & RECORDS
        return _GIVES[function.gives]

    def _by_its_setting(self, node: tree.Apply, given: list[KindSet]) -> KindSet | None:
        """For the functions whose kinds depend on more than the pools that they take."""
        settings = [one.value for one in node.arguments if isinstance(one, tree.Constant)]
        match node.name:
            case "deck of":
                for field, kinds in zip(names_in(settings[0]), given[1:], strict=True):
                    self._widen(self.kinds.fields, field, single(kinds))
                return RECORDS
            case "field of each":
                return self._field_of_each(settings[-1])
            case "mapped":
                function = node.arguments[1]
                while isinstance(function, tree.Apply):
                    function = function.arguments[0]
                assert isinstance(function, tree.Constant)
                made: KindSet = function.value.gives
                return made
            case "first face":
                return face_of(given[0])
            case "one face":
                return single(given[0])
        return None

    def _taken(self, node: tree.Node, wanted: Wanted, at: int) -> KindSet:
        kinds = self.of(node)
        if kinds == RECORD and wanted not in ("single", "made"):
            self.problems.append(
                (f"This is a record. {how_to_number(())}", getattr(node, "at", at))
            )
        elif wanted in ("number", "whole") and kinds and kinds.isdisjoint(NUMERIC | POOL | RECORDS):
            problem = f"This is a text, where a number is needed. {how_to_number('')}"
            self.problems.append((problem, getattr(node, "at", at)))
        return pooled(kinds) if wanted == "pool" else kinds
