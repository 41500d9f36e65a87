"""Scripts that could be rolled, but that cannot mean what their writers meant."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf

from boxcars.notation import slips
from boxcars.notation import tree as dice_text
from boxcars.odds.operators import COMPARISONS
from boxcars.scripts import tree
from boxcars.scripts.building import gives_pool, labels_of
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.syntax.calls import is_list, nearest
from boxcars.scripts.syntax.lines import LineParser
from boxcars.scripts.syntax.origins import Origins
from boxcars.scripts.values import symbols_on

_EQUALS = ("=", "!=", "test =", "test !=")
_SIGNS = (*COMPARISONS, "!=")
_LIST_BY_NAME = "This list would be added up. To test for any of its faces, put it in pool(…)."


class Slips:
    """Looks at `every` node of a script, and at what its names may stand for.

    The inputs of a script that `is_whole` hold only numbers, and never a pool or a text.
    """

    def __init__(self, parser: LineParser, every: Sequence[tree.Node], *, is_whole: bool) -> None:
        self._parser, self._every, self._is_whole = parser, every, is_whole
        self._origins = Origins(every, parser.definitions)

    def refuse_any(self) -> None:
        for node in self._every:
            for problem in self._problems(node):
                raise self._parser.error(problem, self._parser.places.of(node))

    def _problems(self, node: tree.Node) -> Iterator[str]:
        if tree.is_plain(node):
            yield from filter(None, [slips.slip_in(node)])
        elif isinstance(node, tree.DrawCards) and all(map(_is_number, self._origins(node.deck))):
            yield "draw needs a pool, and this is one number. Write draw(2, pool(1..52))."
        elif isinstance(node, tree.ByFace):
            for pool in node.pools:
                yield from self._no_pool("by_face", pool)
        elif isinstance(node, tree.Each):
            yield from self._no_pool("A function of each die", node.pool)
        elif isinstance(node, tree.Choose) and node.among:
            yield from self._no_pool("among", node.source)
        elif isinstance(node, tree.Apply):
            yield from self._in_call(node.name, node.arguments)

    def _in_call(self, name: str, arguments: Sequence[tree.Node]) -> Iterator[str]:
        function = FUNCTIONS[name]
        if name == "+" and slips.adds_to_critical_range(arguments):
            yield slips.CRITICAL_RANGE
        if name.removeprefix("test ") in _SIGNS:
            is_test = name in ("test =", "test !=")
            for one in arguments:
                # A pool that has a name is often compared by its total, but no list of faces is.
                origins = map(is_list if is_test else slips.is_list, self._origins(one))
                is_wanted = name in _EQUALS and one is arguments[-1]
                if (is_wanted and is_list(one)) or _is_braced(one) or any(origins):
                    yield _LIST_BY_NAME if is_test else slips.COMPARED_LIST
        if name in _EQUALS and self._is_whole:
            yield from self._unmet_text(arguments)
        if function.usage and function.takes[0] == "pool" and name != "pool":
            is_tested = name in ("count", "only") and len(arguments) == 2
            if not (is_tested and all(map(self._is_one_value, self._origins(arguments[0])))):
                yield from self._no_pool(name, arguments[0])
            if len(arguments) == 2 and name in ("highest", "lowest", "count", "only"):
                yield from self._two_rolls(name, *arguments)
        if name == "count" and len(arguments) == 1:
            for one in self._origins(arguments[0]):
                if isinstance(one, tree.Repeat) and _is_check(one.body):
                    yield "This counts the checks, met or not. For those met, use total."

    def _is_one_value(self, node: tree.Node) -> bool:
        """A total that is plainly meant as one, such as `total(p)` or `1d20 + n`."""
        parts = node.arguments if isinstance(node, tree.Apply) and node.name == "+" else [node]
        origins = [one for part in parts for one in self._origins(part)]
        dice = [term for one in origins if tree.is_plain(one) for term in dice_text.terms(one)]
        is_open = any(isinstance(one, tree.VariableDice) for one in origins)
        return not (is_open or _is_check(node)) and sum(map(_dice_in, dice)) <= 1

    def _no_pool(self, name: str, pool: tree.Node) -> Iterator[str]:
        origins = self._origins(pool)
        if all(map(_is_check, origins)):
            yield (
                f"{name} needs dice, and this compares their total. To count the dice that pass, "
                "put a comma before the test, as in count(5d6, >= 5)."
            )
        elif name != "total" and all(_is_number(one) and not _is_fixed(one) for one in origins):
            yield (
                f"{name} needs dice, and this is one number. Join dice with pool(2d6, 1d8), "
                "and add outside, as in highest(3d6) + 1. To test a total, put it in total(…)."
            )

    def _two_rolls(self, name: str, first: tree.Node, second: tree.Node) -> Iterator[str]:
        """`highest(3, 4d6)` and `highest(1d8, 1d6)` read the second roll as a mere number."""
        if name in ("count", "only"):
            if not isinstance(second, tree.Apply) or second.name != "test =":
                return
            second = second.arguments[0]
        pools, (other, *more) = self._origins(first), self._origins(second)
        if more or not (
            (tree.is_plain(other) and gives_pool(other)) or isinstance(other, tree.VariableDice)
        ):
            return
        if all(_is_fixed(one) or slips.is_list(one) or self._is_input(one) for one in pools):
            yield f"The dice come first, as in {FUNCTIONS[name].usage}."
        elif name in ("highest", "lowest") and isinstance(other, dice_text.Term):
            most = _most_of(other)
            if all(_dice_in(one) < most for one in pools):
                yield (
                    f"The second value is how many dice to take. For the {name} of two rolls, "
                    f"write {'max' if name == 'highest' else 'min'}(a, b) or {name}(pool(a, b))."
                )

    def _unmet_text(self, sides: Sequence[tree.Node]) -> Iterator[str]:
        """A text that is only ever compared with, and that looks like a slip for another."""
        for side in sides:
            if not self._is_typed_text(side) or (given := self._texts) is None:
                continue
            assert isinstance(side, tree.Constant)
            for text in sorted(set(symbols_on(side.value)) - given - {""}):
                by_case = {one.casefold(): one for one in given}
                near = nearest(text.casefold(), by_case, 0.65)
                if near or not given or any(map(self._is_choice, sides)):
                    way_out = f'Did you mean "{by_case[near]}"?' if near else "Check its spelling."
                    yield f'Nothing here can be the text "{text}". {way_out}'

    def _is_input(self, node: tree.Node) -> bool:
        return self._is_whole and isinstance(node, tree.Name) and node.slot == tree.INPUT

    def _is_choice(self, node: tree.Node) -> bool:
        return isinstance(node, tree.Name) and node.slot in self._origins.choices

    def _is_typed_text(self, node: tree.Node) -> bool:
        is_text = isinstance(node, tree.Constant) and isinstance(node.value, str)
        return is_text and self._parser.text[getattr(node, "at", 0)] == '"'

    @cached_property
    def _texts(self) -> set[str] | None:
        """Each text that something can give, unless some come from outside the script."""
        tests = [one for one in self._every if isinstance(one, tree.Apply) and one.name in _EQUALS]
        compared = {id(side) for one in tests for side in one.arguments}
        texts, settings = [*self._parser.grades], set[int]()
        for node in self._every:
            if isinstance(node, tree.VariableDice):
                for face in labels_of(node.sides).values():
                    texts += map(str, face[1:] if isinstance(face, tuple) else [face])
            elif isinstance(node, tree.Apply) and node.name in ("deck of", "field of each"):
                settings.add(id(node.arguments[node.name != "deck of"]))
            elif id(node) in settings:
                continue
            elif isinstance(node, tree.Constant) and isinstance(node.value, str):
                if not self._is_typed_text(node):
                    return None
                texts += [node.value] * (id(node) not in compared)
        return {symbol for text in texts for symbol in symbols_on(text)}


def _is_braced(node: tree.Node) -> bool:
    """As in `{a, 2}`, whose members are each rounded."""
    members = node.arguments if isinstance(node, tree.Apply) and node.name == "pool" else ()
    return len(members) > 1 and all(getattr(one, "name", "") == "floor" for one in members)


def _is_check(node: tree.Node) -> bool:
    if tree.is_plain(node):
        return isinstance(dice_text.unlabelled(node), dice_text.Comparison)
    return isinstance(node, tree.Apply) and FUNCTIONS[node.name].gives == "truth"


def _is_fixed(node: tree.Node) -> bool:
    return tree.is_plain(node) and isinstance(dice_text.unlabelled(node), dice_text.Number)


def _is_number(node: tree.Node) -> bool:
    if tree.is_plain(node):
        return not gives_pool(node)
    if isinstance(node, tree.VariableDice):
        return node.counting is not None
    return isinstance(node, tree.Apply) and FUNCTIONS[node.name].gives in ("number", "truth")


def _dice_in(node: tree.Node) -> float:
    return node.count if isinstance(node, dice_text.Term) and isinstance(node.count, int) else inf


def _most_of(term: dice_text.Term) -> float:
    return _dice_in(term) * term.sides if isinstance(term.sides, int) else 0
