"""Reads calls of functions, with the tests, ranges and repeats that only they can hold."""

import re
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from boxcars.notation import slips
from boxcars.notation.cursor import SIGN, UnknownFunction, plain_sign
from boxcars.notation.tree import Number
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.syntax.dice_parser import DiceParser, literal
from boxcars.scripts.syntax.words import WORD
from boxcars.scripts.tree import (
    INPUT,
    UNSEEN,
    Apply,
    AskLine,
    ByFace,
    Constant,
    DrawCards,
    Each,
    Invoke,
    Name,
    Node,
    OfItsDice,
    RecordOf,
    Repeat,
)
from boxcars.scripts.values import layout_of, names_in

COMPARISON = re.compile(rf"!=|≠|{SIGN}")

_FACES = re.compile(r" *\{[^{}]*\} *\)")
_DASHED = re.compile(r"([0-9]{1,18})-([0-9]{1,18})(?= *(?:[,:;)}]|$))")
_DOWNWARD = re.compile(r"([0-9]{1,18}) *\.\. *([0-9]{1,18})(?= *(?:[,:;)}]|$))")
_DEFINED = re.compile(rf"(?:^|;) *def +({WORD.pattern})")
# How to call each function, with the fewest and the most arguments.
_CALLABLE = {
    name: (one.usage, one.fewest, one.most) for name, one in FUNCTIONS.items() if one.usage
}
_CALLABLE |= {
    "repeat": ("repeat(3, 2d6)", 2, 2),
    "draw": ("draw(5, deck)", 2, 2),
    "by_face": ("by_face(step, start, p)", 3, None),
    "by_face_down": ("by_face_down(step, start, p)", 3, None),
    "each": ("each(p, x -> x + 1)", 2, 2),
    "reroll": ("reroll(p, 1)", 2, 3),
    "sized": ("sized(2d6, 1d8)", 1, None),
    "deck": ('deck(rank: 1..13, suit: {"red", "black"})', 1, None),
}
USAGES = sorted(usage for usage, _, _ in _CALLABLE.values())
_TESTING = ("count", "only", "reroll")
_ARROW = re.compile(rf"(\( *)?({WORD.pattern})(?(1) *\)) *(?:->|=>|→)")
_LAST_WORD = re.compile(rf"({WORD.pattern}) *[,)]")
_KNOWN_ELSEWHERE = {"sum": "total", "len": "count", "size": "count", "filter": "only"}
_KNOWN_ELSEWHERE |= {"map": "each", "apply": "each", "cards": "deck", "by_face_up": "by_face"}


def sign_of(typed: str) -> str:
    return "!=" if typed == "≠" else plain_sign(typed)


def nearest(word: str, known: Iterable[str], closeness: float = 0.5) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:60], list(known), 1, closeness)), None)


def is_list(node: Node) -> bool:
    """Several faces that are written out, as in `{1, 2}` or `pool(1..3)`."""
    is_pool = isinstance(node, Apply) and node.name == "pool"
    return slips.is_list(node) or (is_pool and literal(node) is not None)


def _is_all_text(node: Node) -> bool:
    faces = literal(node)
    return isinstance(faces[0] if isinstance(faces, tuple) and faces else faces, str)


class CallParser(DiceParser):
    """The part of the script parser that reads calls. A script's own functions come first."""

    def __init__(self, typed: str, sheet: Mapping[str, int] | None) -> None:
        super().__init__(typed, sheet)
        self.lists: dict[int, Node] = {}
        """The names of faces that are written out."""
        self.inputs: dict[str, AskLine] = {}
        self.layouts: dict[frozenset[str], str] = {}
        self.asks_of_dice = False
        """Whether a `reroll` or a `sized` was read."""
        self._own = {name.lower() for name in _DEFINED.findall(self.text)}

    @abstractmethod
    def sum(self) -> Node: ...

    def opens_call(self, word: str) -> bool:
        if self.text[self.at : self.at + 1] == "(":
            return True
        is_function = (word in self._own or word in _CALLABLE) and word not in self.scope
        return is_function and self.peek() == "("

    def call(self, name: str, start: int) -> Node:
        self.at += 1
        if name in self._own:
            return Invoke(name, tuple(self.listed(")", self.expression)), at=start)
        if name not in _CALLABLE:
            near = _KNOWN_ELSEWHERE.get(name) or nearest(name, [*self._own, *_CALLABLE])
            way_out = f"Did you mean {near}?" if near else "Make it with a def line."
            raise self.error(f"There is no function {name[:20]}. {way_out}", start, UnknownFunction)
        usage, fewest, most = _CALLABLE[name]
        if name == "deck":
            return self._deck(usage, start)
        second = self._test if name in _TESTING else self._change if name == "each" else None
        later = self._test if name in ("count", "only") else self.expression
        readers = [second or self.expression, self.ranged if name == "each" else self.expression]
        arguments = self.listed(
            ")", self.entry if name == "pool" else lambda: (readers.pop() if readers else later)()
        )
        if len(arguments) < fewest or len(arguments) > (most or len(arguments)):
            usage += ", or with a list such as {1, 2}" * (name in ("count", "only"))
            raise self.error(f"{name} cannot take {len(arguments)} values. Write {usage}.", start)
        if name == "repeat":
            return Repeat(arguments[0], arguments[1], at=start)
        if name == "draw":
            return DrawCards(arguments[0], arguments[1], at=start)
        if name in ("reroll", "sized"):
            self.asks_of_dice = True
            return OfItsDice(name, tuple(arguments), frozenset(self.scope.values()), at=start)
        if second and isinstance(each := arguments[-1], Each) and len(arguments) == 2:
            dice = replace(each, pool=arguments[0], at=start)
            return Apply("count", (dice,), at=start) if name == "count" else dice
        if not name.startswith("by_face"):
            return self.applied(name, arguments, start)
        step, first, *pools = arguments
        if not isinstance(step, Name) or step.name not in self._own:
            raise self.error(f"Start with the name of a def line, as in {usage}.", start)
        return ByFace(step.name, first, tuple(pools), name != "by_face", at=start)

    def _function(self) -> Each | None:
        """`x -> x + 1`, or the name of a def line. The caller gives it its pool."""
        self.skip_breaks()
        at, outer = self.at, self.scope
        if arrow := self.take(_ARROW):
            self.at = arrow.start(2)
            face = self.new_name(self.new_word("x -> x + 1"), at)
            self.at, self.scope = arrow.end(), {**outer, face.name: face.slot}
            body, self.scope = self.expression(), outer
            return Each(face, Number(0), body, at=at)
        found = _LAST_WORD.match(self.text, at)
        if not found or (word := found[1].lower()) not in self._own or self.is_named(word):
            return None
        self.skip_word()
        face = self.new_name(UNSEEN, at)
        return Each(face, Number(0), Invoke(word, (face,), at=at), at=at)

    def is_named(self, word: str) -> bool:
        """Whether the script has given the word a value."""
        name = self.name_of(word, self.at)
        return not isinstance(name, Name) or name.slot != INPUT or word in self.inputs

    def _change(self) -> Node:
        if (function := self._function()) is None:
            raise self.error("Put a function here, as in each(p, x -> x + 1), or a def's name.")
        return function

    def _deck(self, usage: str, start: int) -> Node:
        fields: dict[str, Node] = {}

        def field() -> None:
            at, name = self.at, self.word()
            self.skip_word()
            if not name or name in fields or not self.take_sign(":"):
                raise self.error(f"Give each field a name of its own, as in {usage}.", at)
            if self.skip_breaks() == "{" and self.take_sign("{"):
                fields[name] = Apply("pool", tuple(self.listed("}", self.entry)), at=at)
            else:
                fields[name] = self.ranged()

        self.listed(")", field)
        if not fields:
            raise self.error(f"A deck needs fields, as in {usage}.", start)
        # Cards are in the order of their fields, and a suit should only break ties.
        named = {name: self.lists.get(getattr(one, "slot", 0), one) for name, one in fields.items()}
        layout = self.layout(sorted(fields, key=lambda name: _is_all_text(named[name])))
        return Apply(
            "deck of", (Constant(layout), *(fields[n] for n in names_in(layout))), at=start
        )

    def layout(self, fields: Collection[str]) -> str:
        return self.layouts.setdefault(frozenset(fields), layout_of(fields))

    def record_of(self, fields: Mapping[str, Node], at: int) -> RecordOf:
        return RecordOf(self.layout(fields), tuple(fields), tuple(fields.values()), at=at)

    def ranged(self) -> Node:
        self.skip_breaks()
        if (dashed := _DASHED.match(self.text, self.at)) and int(dashed[1]) < int(dashed[2]):
            raise self.error(f"This would subtract. For a range, write {dashed[1]}..{dashed[2]}.")
        if (span := _DOWNWARD.match(self.text, self.at)) and int(span[1]) > int(span[2]):
            raise self.error(f"Put the lower end first, as in {span[2]}..{span[1]}.")
        first = self.expression()
        at = self.at
        return Apply("..", (first, self.sum()), at=at) if self.take_sign("..") else first

    def entry(self) -> Node:
        start, faces, at = self.at, self.ranged(), self.at
        if isinstance(faces, Number) and faces.value.denominator > 1:
            raise self.error(
                "A face is a whole number. Scale them all up, and divide after.", start
            )
        return Apply(":", (faces, self.expression()), at=at) if self.take_sign(":") else faces

    def _test(self) -> Node:
        at = self.at
        if function := self._function():
            return replace(function, body=Apply("is yes", (function.body,), at=at), is_test=True)
        found = self.take(COMPARISON)
        sign = sign_of(found[0]) if found else "="
        any_of = {"=": "test in", "!=": "test not in"}.get(sign)
        if any_of and _FACES.match(self.text, self.at) and self.take_sign("{"):
            faces = Apply("pool", tuple(self.listed("}", self.entry)), at=at)
            return Apply(any_of, (faces,), at=at)
        value = self.sum() if found else self.ranged()
        named = self.lists.get(value.slot, value) if isinstance(value, Name) else value
        if any_of and (is_list(named) or (isinstance(named, Apply) and named.name == "pool")):
            return Apply(any_of, (value,), at=at)
        if found:
            return Apply(f"test {sign}", (value,), at=at)
        if isinstance(value, Apply) and value.name == "..":
            return Apply("test ..", value.arguments, at=at)
        if isinstance(value, Apply) and COMPARISON.fullmatch(value.name) and self.text[at] != "(":
            raise self.error(
                "Start the test with its sign, as in count(p, >= 5), or name the die, "
                "as in count(p, x -> x % 2 = 0).",
                at,
            )
        return Apply("test =", (value,), at=at)
