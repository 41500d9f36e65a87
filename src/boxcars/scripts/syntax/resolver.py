"""Checks a script that has been read, before anything runs, and says what it gives."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Literal

from msgspec.structs import replace

from boxcars.notation.tree import VERDICTS
from boxcars.scripts import kinds as kind
from boxcars.scripts import tree
from boxcars.scripts.bands import is_complete
from boxcars.scripts.faults import UnknownName
from boxcars.scripts.syntax.calls import nearest
from boxcars.scripts.syntax.lines import LineParser
from boxcars.scripts.syntax.origins import Origins
from boxcars.scripts.syntax.rerolls import Rerolls
from boxcars.scripts.syntax.slips import Slips


def resolve(parser: LineParser, root: tree.Node, known: tree.Kinds | None = None) -> tree.Script:
    """`known` has the kinds of any inputs that may hold more than a number or yes or no."""
    bodies, every = _nodes(parser, root)
    for nodes in bodies.values():
        _check_names(parser, nodes, every)
    for node in every:
        if isinstance(node, tree.Invoke | tree.ByFace):
            _check_call(parser, node, bodies)
        elif isinstance(node, tree.Each) and node.is_test:
            _check_test(parser, node)
    _check_ends(parser)
    has_given = _check_givens(parser, root, every)
    if parser.asks_of_dice:
        root = _changed(
            parser, root, Rerolls(parser, Origins(every, parser.definitions)).written_out
        )
        bodies, every = _nodes(parser, root)
    is_whole, known = known is None, known or tree.Kinds()
    for one in parser.inputs.values():
        kinds = kind.TRUTH if isinstance(one.default, bool) else kind.NUMBER
        known.names.setdefault(one.name, kinds)
    inference = kind.Inference(known, parser.definitions)
    result = kind.single(inference.settle(root))
    if inference.problems:
        raise parser.error(*inference.problems[0])
    has_records = inference.has_pools_of_records
    if has_records:
        root = _changed(parser, root, partial(_with_fields_of_each, inference))
        bodies, every = _nodes(parser, root)
    Slips(parser, every, is_whole=is_whole).refuse_any()
    grades, successes = _grades(parser, result, every)
    return tree.Script(
        text=parser.typed,
        root=root,
        inputs=tuple(parser.inputs.values()),
        definitions=parser.definitions,
        grades=grades,
        successes=successes,
        gives=_gives(result),
        has_choices=tree.Choose in map(type, every),
        has_open_bands=bool(parser.bands) and not is_complete(parser.bands),
        kinds=known,
        result_kinds=result,
        slots=parser.slots,
        places=parser.places,
        may_loop=has_given
        or any(tree.called_by(node) for name in parser.definitions for node in bodies[name]),
        needs_reducing=has_given or has_records or tree.Each in map(type, every),
        may_reroll=parser.asks_of_dice,
        results=tuple(parser.results),
        layouts=tuple(parser.layouts.values()),
    )


def _nodes(
    parser: LineParser, root: tree.Node
) -> tuple[dict[str, list[tree.Node]], list[tree.Node]]:
    """Those of each function, with the root's under no name, and then all of them."""
    bodies = {name: list(tree.walk(one.body)) for name, one in parser.definitions.items()}
    bodies[""] = list(tree.walk(root))
    return bodies, [node for nodes in bodies.values() for node in nodes]


def _changed(
    parser: LineParser, root: tree.Node, change: Callable[[tree.Node], tree.Node]
) -> tree.Node:
    root, definitions = change(root), parser.definitions
    definitions |= {name: replace(one, body=change(one.body)) for name, one in definitions.items()}
    return root


def _with_fields_of_each(inference: kind.Inference, node: tree.Node) -> tree.Node:
    """The field of a pool of records is a pool."""
    is_of_pool = isinstance(node, tree.FieldOf) and inference.of(node.record) >= kind.RECORDS
    node = tree.with_children(node, partial(_with_fields_of_each, inference))
    if isinstance(node, tree.FieldOf) and is_of_pool:
        return tree.Apply("field of each", (node.record, tree.Constant(node.name)), at=node.at)
    return node


def _check_test(parser: LineParser, test: tree.Each) -> None:
    if any(map(tree.rolls, tree.reached(test.body, parser.definitions))):
        problem = "A test rolls and chooses nothing. Roll first with let, or use each."
        raise parser.error(problem, test.at)


def _check_givens(parser: LineParser, root: tree.Node, every: list[tree.Node]) -> bool:
    """Whether there are any. Each must come after some dice, and before any choice."""
    if tree.GivenThat not in map(type, every):
        return False
    for node in (root, *(one.body for one in parser.definitions.values())):
        before: list[tree.Node] = []
        while isinstance(node, tree.Let | tree.GivenThat):
            parts = node.values if isinstance(node, tree.Let) else [node.condition]
            before += (one for part in parts for one in tree.reached(part, parser.definitions))
            if isinstance(node, tree.GivenThat):
                if tree.Choose in map(type, before):
                    raise parser.error("Put given before any choose.", node.at)
                if not _reads_a_name(node.condition) or not any(map(tree.rolls, before)):
                    raise parser.error(
                        "This given says nothing about the roll. Name the dice with let, "
                        "and test that name, as in let p = 3d6; given highest(p) = 6; p.",
                        node.at,
                    )
            node = node.body
    return True


def _reads_a_name(node: tree.Node) -> bool:
    return any(type(one) is tree.Name and one.slot != tree.INPUT for one in tree.walk(node))


def _check_names(parser: LineParser, nodes: list[tree.Node], every: list[tree.Node]) -> None:
    unknown = [
        node
        for node in nodes
        if type(node) is tree.Name and node.slot == tree.INPUT and node.name not in parser.inputs
    ]
    if unknown:
        name = min(unknown, key=lambda one: one.at)
        problem = f"There is no name {name.name[:40]} here. {_way_out(parser, name, nodes, every)}"
        raise parser.error(problem, name.at, UnknownName)
    for node in nodes:
        if type(node) is tree.FieldOf:
            fields = set[str]().union(*parser.layouts)
            fields |= {"face", "size"} if parser.asks_of_dice else set()
            if fields and node.name not in fields:
                near = nearest(node.name, fields) or min(fields)
                raise parser.error(f"No record has {node.name[:40]}. Did you mean {near}?", node.at)


def _bound_in(nodes: list[tree.Node]) -> set[str]:
    names = {name.name for node in nodes if isinstance(node, tree.Let) for name in node.names}
    return names | {node.name.name for node in nodes if isinstance(node, tree.Choose | tree.Each)}


def _way_out(
    parser: LineParser, name: tree.Name, nodes: list[tree.Node], every: list[tree.Node]
) -> str:
    word, own = name.name[:40], _bound_in(nodes)
    if word in parser.definitions:
        return f"To call the function, write {word}()."
    if word in ("even", "odd"):
        return f"For those faces, write x -> x % 2 = {int(word == 'odd')}."
    if word in own:
        return "A name is known only after its let, and inside the same branch."
    if word in _bound_in(every):
        return "A function has names of its own. Pass the value to it, or make it an ask line."
    own |= {node.name for node in nodes if type(node) is tree.Name and node.slot != tree.INPUT}
    for definition in parser.definitions.values():
        if definition.body is nodes[0]:
            own |= {parameter.name for parameter in definition.parameters}
    known = own | set(parser.inputs)
    if (dice := re.fullmatch(r"(.+?)(d[0-9]+\w*)", word)) and dice[1] in known:
        return f"For that many dice, write {dice[1]} {dice[2]}."
    if word[0] == "d" and word[1:] in known:
        return f"For a die of that size, write d({word[1:]})."
    if word in ("true", "false"):
        return "Write yes or no."
    if near := nearest(word, known):
        return f"Did you mean {near}?"
    typed = parser.quote(name.at, name.at + len(word))
    return f'Set it with let or ask. A sheet value is written @{typed}, and a text "{typed}".'


def _check_call(
    parser: LineParser, call: tree.Invoke | tree.ByFace, bodies: dict[str, list[tree.Node]]
) -> None:
    name = call.name if isinstance(call, tree.Invoke) else call.step
    if name not in parser.definitions:
        raise parser.error(f"There is no function {name}. Make it with a def line.", call.at)
    parameters = [parameter.name for parameter in parser.definitions[name].parameters]
    if isinstance(call, tree.Invoke):
        if len(call.arguments) != len(parameters):
            usage = f"{name}({', '.join(parameters)})"
            problem = f"{name} cannot take {len(call.arguments)} values. Write {usage}."
            if [getattr(one, "name", "") for one in call.arguments] == [tree.UNSEEN]:
                problem = f"This is given one die, and {name} takes {len(parameters)} values. "
                problem += f"Write x -> {name}({', '.join(['x', *parameters[1:]])})."
            raise parser.error(problem, call.at)
        return
    if len(parameters) != 2 + len(call.pools):
        counts = ", ".join(f"n{number + 1}" for number in range(len(call.pools)))
        problem = f"A step takes a count for each pool. Write def {name}(so_far, face, {counts})."
        raise parser.error(problem, call.at)
    reached = [name]
    for one in reached:
        if any(map(tree.rolls, bodies.get(one, ()))):
            problem = f"A step rolls and chooses nothing, but {one} does. Do that before by_face."
            raise parser.error(problem, call.at)
        reached += set(filter(None, map(tree.called_by, bodies.get(one, ())))).difference(reached)


def _check_ends(parser: LineParser) -> None:
    """Refuse a function whose every branch leads to another call that never ends."""
    ending: set[str] = set()
    waiting = list(parser.definitions.values())
    while waiting:
        for definition in waiting:
            if _can_end(definition.body, ending):
                ending.add(definition.name)
        if not any(definition.name in ending for definition in waiting):
            raise parser.error(
                f"{waiting[0].name} could never end. Give it a branch that makes no further call.",
                waiting[0].at,
            )
        waiting = [definition for definition in waiting if definition.name not in ending]


def _can_end(node: tree.Node, ending: Collection[str]) -> bool:
    if isinstance(node, tree.If):
        branches = (_can_end(branch, ending) for branch in node.branches)
        return _can_end(node.conditions[0], ending) and any(branches)
    if isinstance(node, tree.Invoke) and node.name not in ending:
        return False
    inside = tree.children(node)[: 1 if isinstance(node, tree.Repeat | tree.Each) else None]
    return all(_can_end(child, ending) for child in inside)


def _grades(
    parser: LineParser, result: kind.KindSet, every: list[tree.Node]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if result == kind.TRUTH:
        if parser.grades and not any(getattr(node, "name", "") == "rank of" for node in every):
            problem = "This script ends in yes or no. Leave out grades, or end in those texts."
            raise parser.error(problem, parser.text.index("grades"))
        return VERDICTS, VERDICTS[1:]
    for text in kind.texts_in(result) if parser.grades else ():
        if text not in parser.grades:
            near = nearest(text, parser.grades)
            way_out = f'Did you mean "{near}"?' if near else "Add it there."
            at = min(
                node.at for node in every if isinstance(node, tree.Constant) and node.value == text
            )
            raise parser.error(f'"{text}" is not in the grades line. {way_out}', at)
    return parser.grades, parser.successes


def _gives(result: kind.KindSet) -> Literal["number", "text", "record", "mixed"]:
    if result == kind.RECORD:
        return "record"
    if result != kind.TRUTH and result <= kind.NUMERIC:
        return "number"
    return "text" if result.isdisjoint(kind.NUMBER | kind.RECORD) else "mixed"
