"""The nodes that a script adds to the tree of dice text.

A part of a script that is plain dice text is made of plain nodes alone, so the plain roller and
the tuned odds take it as it is. `at` is a node's place in the text, and a `slot` is the number that
tells one name from every other, even one that is spelled the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, TypeAlias, TypeGuard

from msgspec import Struct
from msgspec.structs import replace

from boxcars.dice import Sides
from boxcars.notation import tree
from boxcars.notation.tree import Count, Modifier
from boxcars.scripts.values import Anything

INPUT = -1
UNSEEN = "-"
"""The name of a value that the script's writer never named."""


class ScriptNode(Struct, frozen=True, kw_only=True):
    """A node that only a script can hold."""

    at: int = 0


class Constant(ScriptNode, frozen=True):
    """A fixed value that is not a number."""

    value: Anything


class Name(ScriptNode, frozen=True):
    """A use of a name. An input's slot is `INPUT`."""

    name: str
    slot: int


class Apply(ScriptNode, frozen=True):
    """An operator or a built-in function, by its key in `functions.FUNCTIONS`."""

    name: str
    arguments: tuple[Node, ...]


class Invoke(ScriptNode, frozen=True):
    """A call of one of the script's own functions."""

    name: str
    arguments: tuple[Node, ...]


class Let(ScriptNode, frozen=True):
    """A run of `let` lines, each of which sees those before it."""

    names: tuple[Name, ...]
    values: tuple[Node, ...]
    body: Node


class If(ScriptNode, frozen=True):
    """The branch of the first condition that holds, or else the one branch more."""

    conditions: tuple[Node, ...]
    branches: tuple[Node, ...]


class Choose(ScriptNode, frozen=True):
    """The roller's choice from a list of options or, if `among`, of a part of a pool."""

    name: Name
    among: bool
    source: Node
    body: Node
    question: str = ""


class RecordOf(ScriptNode, frozen=True):
    """The fields are rolled as written, and kept in the order of `layout`."""

    layout: str
    names: tuple[str, ...]
    values: tuple[Node, ...]


class FieldOf(ScriptNode, frozen=True):
    """One field of a record."""

    record: Node
    name: str


class VariableDice(ScriptNode, frozen=True):
    """Dice whose count, size, faces or modifiers are worked out by the script.

    `parts` are the count; the size or the pool of faces, unless `sides` is a die already; and a
    number for each of `places`, which are indexes into the modifiers, then success and failure.
    """

    parts: tuple[Node, ...]
    sides: Sides | Literal["size", "faces"]
    modifiers: tuple[Modifier, ...]
    counting: Count | None
    places: tuple[int, ...]


class Repeat(ScriptNode, frozen=True):
    """A pool of the totals of separate rolls."""

    times: Node
    body: Node


class DrawCards(ScriptNode, frozen=True):
    """Cards from a pool, none twice."""

    number: Node
    deck: Node


class ByFace(ScriptNode, frozen=True):
    """A walk over the faces of pools, with one of the script's functions as its step."""

    step: str
    start: Node
    pools: tuple[Node, ...]
    downward: bool = False


class Each(ScriptNode, frozen=True):
    """The body's value for each die, lowest first. If it `is_test`, the dice that pass."""

    name: Name
    pool: Node
    body: Node
    is_test: bool = False


class GivenThat(ScriptNode, frozen=True):
    """Unless the condition holds, the script or the function starts again."""

    condition: Node
    body: Node


class OfItsDice(ScriptNode, frozen=True):
    """A `reroll` or a `sized`, until the whole script is read. `scope` has the slots in sight."""

    name: str
    arguments: tuple[Node, ...]
    scope: frozenset[int]


class Band(Struct, frozen=True):
    """The totals that get one text. An open end is infinite."""

    low: float
    high: float
    text: str
    at: int


class Banded(ScriptNode, frozen=True):
    """A total that is read as a text. The bands ascend."""

    total: Node
    bands: tuple[Band, ...]

    def rolls_under(self, grades: Sequence[str]) -> bool:
        return grades.index(self.bands[0].text) > grades.index(self.bands[-1].text)


Node: TypeAlias = (
    tree.Node
    | Constant
    | Name
    | Apply
    | Invoke
    | Let
    | If
    | Choose
    | RecordOf
    | FieldOf
    | VariableDice
    | Repeat
    | DrawCards
    | ByFace
    | Each
    | GivenThat
    | OfItsDice
    | Banded
)


class AskLine(Struct, frozen=True):
    """An `ask` line. One that is picked from a sheet may have no default."""

    name: str
    default: int | bool | str | None
    low: int | None = None
    high: int | None = None
    pick: Literal["", "abilities", "skills"] = ""
    help: str = ""


class Definition(Struct, frozen=True):
    """A `def` line."""

    name: str
    parameters: tuple[Name, ...]
    body: Node
    at: int = 0


class Kinds(Struct):
    """What each name, function and field may hold. See `kinds` for the words in the sets."""

    names: dict[int | str, frozenset[str]] = {}
    functions: dict[str, frozenset[str]] = {}
    fields: dict[str, frozenset[str]] = {}


class Places(dict[int, tuple["Node", int]]):
    """Where plain nodes are in the text, as they hold no place of their own."""

    def noted(self, node: Node, at: int) -> Node:
        if is_plain(node):
            self[id(node)] = node, at
        return node

    def of(self, node: Node) -> int:
        return node.at if isinstance(node, ScriptNode) else self.get(id(node), (node, 0))[1]


class NamedResult(Struct, frozen=True):
    """One of the results that `vs` joins, with a script that gives it alone."""

    name: str
    text: str


class Script(Struct, frozen=True, eq=False):
    """A whole script, once it is read and checked. `grades` are worst first.

    Bands are open if they leave out any whole number, which the dice must then never give.
    """

    text: str
    root: Node
    inputs: tuple[AskLine, ...]
    definitions: dict[str, Definition]
    grades: tuple[str, ...]
    successes: tuple[str, ...]
    gives: Literal["number", "text", "record", "mixed"]
    has_choices: bool
    has_open_bands: bool
    kinds: Kinds
    result_kinds: frozenset[str]
    slots: int
    layouts: tuple[str, ...]
    places: Places
    may_loop: bool
    needs_reducing: bool
    may_reroll: bool
    results: tuple[NamedResult, ...] = ()

    @property
    def is_check(self) -> bool:
        return bool(self.grades) and self.gives == "text"


def rerolled_part(node: Let) -> Name | None:
    """A `reroll` is written out as a `Let` of two unseen names: the pool, and the part to go."""
    return node.names[1] if [one.name for one in node.names] == [UNSEEN, UNSEEN] else None


_CHILDREN: dict[type, tuple[str, ...]] = {
    Apply: ("arguments",),
    Invoke: ("arguments",),
    Let: ("values", "body"),
    If: ("conditions", "branches"),
    Choose: ("source", "body"),
    RecordOf: ("values",),
    FieldOf: ("record",),
    VariableDice: ("parts",),
    Repeat: ("times", "body"),
    DrawCards: ("number", "deck"),
    ByFace: ("start", "pools"),
    Each: ("pool", "body"),
    GivenThat: ("condition", "body"),
    OfItsDice: ("arguments",),
    Banded: ("total",),
}


def is_plain(node: Node) -> TypeGuard[tree.Node]:
    return not isinstance(node, ScriptNode)


def children(node: Node) -> Sequence[Node]:
    """The nodes directly inside. Plain dice text counts as one piece."""
    if type(node) is Apply:
        return node.arguments
    found: list[Node] = []
    for field in _CHILDREN.get(type(node), ()):
        inside = getattr(node, field)
        found += inside if type(inside) is tuple else (inside,)
    return found


def with_children(node: Node, change: Callable[[Node], Node]) -> Node:
    changed = {}
    for field in _CHILDREN.get(type(node), ()):
        inside = getattr(node, field)
        changed[field] = tuple(map(change, inside)) if type(inside) is tuple else change(inside)
    return replace(node, **changed) if changed else node


def walk(node: Node) -> Iterator[Node]:
    """The node and every node inside it."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += children(node)


def outermost(node: Node) -> Iterator[tuple[Name, Node]]:
    """The names that are set whatever the dice show, each with its value or its options."""
    while isinstance(node, Let | Choose | GivenThat):
        if isinstance(node, Let):
            pairs = zip(node.names, node.values, strict=True)
            yield from (pair for pair in pairs if pair[0].name != UNSEEN)
        elif isinstance(node, Choose):
            yield node.name, node.source
        node = node.body


def reached(start: Node, definitions: Mapping[str, Definition]) -> Iterator[Node]:
    """Each node under that one, and in the functions that it calls."""
    bodies, called = [start], set()
    for body in bodies:
        for node in walk(body):
            yield node
            if (name := called_by(node)) and name in definitions and name not in called:
                called.add(name)
                bodies.append(definitions[name].body)


def with_ends(node: Node, change: Callable[[Node], Node]) -> Node:
    """Change each expression that the node may end in."""
    if isinstance(node, Let | Choose | GivenThat):
        return replace(node, body=with_ends(node.body, change))
    if isinstance(node, If):
        return replace(node, branches=tuple(with_ends(one, change) for one in node.branches))
    return change(node)


def ends(node: Node) -> Iterator[Node]:
    """Each expression that the node may end in."""
    if isinstance(node, Let | Choose | GivenThat):
        yield from ends(node.body)
    elif isinstance(node, If):
        for branch in node.branches:
            yield from ends(branch)
    else:
        yield node


def rolls(node: Node) -> bool:
    """Whether this node itself draws dice or asks for a choice."""
    if is_plain(node):
        return type(node) is not tree.Number and any(tree.terms(node))
    return isinstance(node, VariableDice | DrawCards | Choose)


def called_by(node: Node) -> str | None:
    return node.name if type(node) is Invoke else node.step if type(node) is ByFace else None
