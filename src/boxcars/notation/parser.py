"""Reads one expression by recursive descent.

comparison = sum [sign sum]
sum        = product {(+ | -) product}
product    = operand {(* | / | //) operand}
operand    = {+ | -} (number | sheet value | dice | group | function) {label | adv | dis}
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from boxcars.dice import Die, Sides, faces_of
from boxcars.notation import limits
from boxcars.notation.cursor import SIGN, Cursor, Fault, UnknownFunction, plain_sign, printable
from boxcars.notation.modifiers import ModifierReader
from boxcars.notation.sheet import BlankSheet, take_value
from boxcars.notation.tree import (
    DIGITS,
    EXTREMES,
    FATE,
    FUNCTIONS,
    Braces,
    Call,
    Comparison,
    Keep,
    Labelled,
    Negative,
    Node,
    Number,
    Product,
    Sum,
    Term,
    terms,
    unlabelled,
)
from boxcars.text.patterns import pattern

if TYPE_CHECKING:
    from boxcars.notation.advantage import Advantage

ADVANTAGE = pattern(r" *(adv(?:antage)?|dis(?:advantage)?)(?![\w'’])")
_D = r"d|w(?=[0-9%])| +d(?=[0-9%{(@]|f?(?![a-z]))"
_NUMBER_OR_DICE = pattern(rf"([0-9]*\.[0-9]+)|([0-9]+)((?!dis)(?:{_D}))?|d|w(?=[0-9%])")
_THOUSANDS = pattern(r"(?:,[0-9]{3})+(?![0-9d])")
_DICE_AFTER_BRACKET = pattern(rf"(?![d][hl]|dis)(?:{_D})")
# In Traveller's `2D 8+`, the 8 is the target.
_TARGET = r"[+-] *(?:$|[;#!.,]|(?!d[0-9%f{(]|d\b|[a-z]+ *\()[a-z])"
_FATE = r"(?<=[0-9)]d)f|f(?![a-z]++(?![0-9<>=]))"
_SIDES = pattern(rf"([0-9]+| +[0-9]++(?!d|{_TARGET}))|%|{_FATE}|\(|\{{|(?=@)")
_FACE = pattern(r" *([+-]?[0-9]+) *([,}])")
_FUNCTION = pattern(r"([a-z]+) *\(")
_COMPARISON = pattern(SIGN)
_PRODUCT = pattern(r"//|/|\*")
_LABEL = pattern(r" *\[([^\]]*)(\]?)")
_INDEX = pattern(r"[-+]? *[0-9][-+0-9.:, ]*")
# With no size, `3dkh2` is dice, but `dex`, `dr5` and `2dex` are words.
_NO_WORD = pattern(r"(?![^\W\d])|(?<=[0-9)]d)[a-z]{1,3}[0-9<>=(]|(?<=[0-9)]d)(?:adv|dis)")
_ENDS_OPERAND = "+-*/<>=,)};"


class Parser(Cursor):
    """`dice_end` is where the last dice term ended. `notes` are hints about words once read."""

    def __init__(
        self, typed: str, lenient: bool = False, sheet: Mapping[str, int] | None = None
    ) -> None:
        super().__init__(typed, lenient)
        self.sheet = sheet
        self.dice_end = 0
        self.notes: list[str] = []
        self.advantages: list[Advantage] = []
        self.has_advantage = False
        self.last_dice: object = None
        self.has_rolled_size = False

    def comparison(self) -> Node:
        left = self._sum()
        sign = self.take(_COMPARISON)
        if not sign:
            return left
        if sign[0] == "=" and self.text[self.at : self.at + 1] in ("<", ">"):
            raise self.error(f"Write {self.text[self.at]}= with the = last.", sign.start())
        right = self._sum()
        if _COMPARISON.match(self.text, self.at):
            raise self.error("A check has one comparison. Put the other in brackets.")
        return Comparison(left, plain_sign(sign[0]), right)

    def take_advantages(self, node: Node, since: int = 0) -> Node:
        """Apply each `adv` and `dis` that was read within the node."""
        from boxcars.notation.advantage import with_advantage

        words, self.advantages[since:] = self.advantages[since:], []
        self.has_advantage = True
        return with_advantage(node, words, self.hints)

    def _member(self) -> Node:
        since = len(self.advantages)
        node = self.comparison()
        has_words = len(self.advantages) > since and any(terms(node))
        return self.take_advantages(node, since) if has_words else node

    def _sum(self) -> Node:
        parts = [self._product()]
        while (sign := self.peek()) in ("+", "-"):
            self.at += 1
            part = self._product()
            parts.append(part if sign == "+" else Negative(part))
        return Sum(tuple(parts)) if len(parts) > 1 else parts[0]

    def _product(self) -> Node:
        first = self._operand()
        if self.peek() not in ("*", "/"):
            return first
        factors, signs = [first], []
        while self.peek() and (sign := self.take(_PRODUCT)):
            signs.append(sign[0])
            factors.append(self._operand())
        product = Product(tuple(factors), tuple(signs))
        limits.check_product(product)
        return product

    def _operand(self) -> Node:
        negative = False
        while (char := self.peek()) in ("+", "-"):
            negative ^= char == "-"
            self.at += 1
        node = self._bracketed() if char in ("(", "{") else self._number_dice_or_call()
        if self.text[self.at : self.at + 1] not in _ENDS_OPERAND:
            node = self._suffixed(node)
        return Negative(node) if negative else node

    def _suffix(self) -> re.Match[str] | None:
        """Most values have none, and then neither pattern need be compiled."""
        rest = self.text[self.at :].lstrip(" ")
        if rest.startswith(("adv", "dis")):
            return self.take(ADVANTAGE)
        return self.take(_LABEL) if rest.startswith("[") else None

    def _suffixed(self, node: Node) -> Node:
        labels = []
        while found := self._suffix():
            if found.re.pattern == ADVANTAGE.pattern:
                from boxcars.notation.advantage import Advantage

                self.advantages.append(Advantage(found[1][0] == "a", self.last_dice))
            elif found[2]:
                self._check_label(node, found[1].strip(), found.start(1) - 1)
                labels.append(printable(self.typed[found.start(1) : found.end(1)]).strip())
            else:
                raise self.error("This label is not closed. Add ].", found.start(1) - 1)
        return Labelled(node, ", ".join(labels)) if labels else node

    def _check_label(self, node: object, label: str, at: int) -> None:
        if isinstance(node, Number | Labelled):
            return
        if _INDEX.fullmatch(label):
            raise self.not_an_index(at)
        if isinstance(node, Term) and not node.modifiers and ADVANTAGE.fullmatch(label):
            raise self.error(f"A label changes nothing. Write {label} with no brackets.", at)

    def not_an_index(self, at: int) -> Fault:
        return self.error(
            "Square brackets hold a label, which picks no die and adds nothing. For the highest "
            "die, write highest(4d6), and for the second, lowest(highest(4d6, 2)).",
            at,
        )

    def _number_dice_or_call(self) -> Node:
        start = self.at
        found = self.take(_NUMBER_OR_DICE)
        if not found:
            if self.text[start : start + 1] != "@":
                return self._call()
            number = self._sheet_value()
            return self._counted(number, start) if self.take(_DICE_AFTER_BRACKET) else number
        decimal, digits, is_dice = found.groups()
        if decimal:
            return self._decimal(decimal)
        if digits and not is_dice:
            if len(digits) < 4 and not self.brackets and (more := self.take(_THOUSANDS)):
                digits += more[0].replace(",", "")
            return Number(self.whole(digits))
        return self._term(limits.dice_count(self.whole(digits)) if digits else 1, start)

    def _decimal(self, typed: str) -> Number:
        from fractions import Fraction

        value = Fraction(self.whole(typed.replace(".", "")), 10 ** len(typed.split(".")[1]))
        return Number(value if value.denominator > 1 else value.numerator)

    def _sheet_value(self) -> Labelled:
        key, number = take_value(self, self.sheet)
        return Labelled(Number(number), key)

    def _known(self, node: Node) -> Node:
        """A count or a size that is just a sheet value, as its number once that is known."""
        is_value = (
            isinstance(node, Labelled) and self.sheet and not isinstance(self.sheet, BlankSheet)
        )
        return unlabelled(node) if is_value and isinstance(unlabelled(node), Number) else node

    def _counted(self, count: Node, start: int) -> Term:
        count = self._known(count)
        return self._term(
            limits.dice_count(count.value) if isinstance(count, Number) else count, start
        )

    def _call(self) -> Node:
        start = self.at
        found = self.take(_FUNCTION)
        if not found:
            if self.at == len(self.text):
                raise self.error("Something is missing here. Add a number or dice, such as 2d6.")
            raise self.error("Expected a number or dice here, such as 3 or 2d6.")
        name = found[1]
        if name not in FUNCTIONS and name not in EXTREMES:
            known = ", ".join([*FUNCTIONS, *EXTREMES])
            problem = f"There is no function {name[:20]}. Use one of {known}."
            raise self.error(problem, start, UnknownFunction)
        arguments = self._members(")")
        if name in FUNCTIONS and len(arguments) > 1:
            raise self.error(f"{name} takes one value. Leave out the rest.", start)
        if name in EXTREMES and len(arguments) == 1:
            keep = "kh1" if name == "max" else "kl1"
            raise self.error(f"{name} takes two or more values. For one die, use {keep}.", start)
        return Call(name, arguments)

    def _members(self, closer: str) -> tuple[Node, ...]:
        """The values up to the end of the bracket that was just opened."""
        self.brackets += 1
        if self.brackets > limits.MAX_BRACKETS:
            raise self.error(f"Brackets may nest at most {limits.MAX_BRACKETS} deep.", self.at - 1)
        members = [self._member()]
        while self.peek() == ",":
            self.at += 1
            members.append(self._member())
        if self.peek() != closer:
            raise self.error(f"Expected {closer} here, to close the bracket.")
        self.at += 1
        self.brackets -= 1
        return tuple(members)

    def _bracketed(self) -> Node:
        start, is_round = self.at, self.text[self.at] == "("
        self.at += 1
        members = self._members(")" if is_round else "}")
        if is_round and len(members) == 1 and self.take(_DICE_AFTER_BRACKET):
            return self._counted(members[0], start)
        end = self.at
        modifiers, counting = ModifierReader(self, start, ()).read()
        keeps = tuple(modifier for modifier in modifiers if isinstance(modifier, Keep))
        if len(keeps) < len(modifiers):
            raise self.error(
                "After brackets you can keep, drop or count. Put other modifiers on the dice "
                "inside, as in (2d6!+1). To multiply, use *.",
                end,
            )
        if len(members) > 1:
            return Braces(members, keeps, counting)
        if not keeps and not counting:
            return members[0]
        dice = added_dice(members[0])
        if dice is None:
            raise self.error(
                "To keep or count among dice, the brackets may hold only added dice, as in "
                "{2d8+1d6}kh2+3. To choose among totals, put commas between them.",
                end,
            )
        return Braces(dice, keeps, counting, pooled=True)

    def _term(self, count: int | Node, start: int) -> Term:
        sides = self._sides()
        self.dice_end = self.at
        if self.text[self.at : self.at + 1] in _ENDS_OPERAND:
            self.last_dice = term = Term(count, sides)
            return term
        faces = faces_of(sides) if isinstance(sides, int | Die) else None
        modifiers, counting = ModifierReader(self, start, faces).read()
        self.dice_end = self.at
        if faces:
            limits.check_ends(modifiers, faces)
        first = modifiers[0] if modifiers else None
        if (
            isinstance(first, Keep)
            and isinstance(count, int)
            and first.drop
            and first.amount >= count
        ):
            self.hints.append(f"{self.quote(start, self.at)} drops every die.")
        self.last_dice = term = Term(count, sides, modifiers, counting)
        return term

    def _sides(self) -> Sides | Node:
        found = self.take(_SIDES)
        if not found:
            if not _NO_WORD.match(self.text, self.at):
                raise self.error(
                    "This is a word, and not dice. Give dice, such as 1d20, and put @ before a "
                    "number from a sheet, as in 1d20+@DEX.mod.",
                    self.at - 1,
                )
            label = None if self.lenient else _LABEL.match(self.text, self.at)
            if label and self.text[self.at] == "[" and re.search(r"d[0-9]|explode", label[1]):
                raise self.error(
                    f"[{self.quote(*label.span(1))}] is not known as a kind of die. "
                    "Write the dice as in 10d10!, or their faces as in d{0,1,1,3}."
                )
            return 6
        if digits := found[1]:
            digits = digits.strip()
            return DIGITS if digits == "66" else limits.die_sides(self.whole(digits))
        if found[0] == "{":
            return self._faces()
        if found[0] in ("%", "f"):
            return 100 if found[0] == "%" else FATE
        size, *others = self._members(")") if found[0] else [self._sheet_value()]
        size = self._known(size)
        if others:
            raise self.error("List a die's faces in braces, as in d{0,1,1,3}.", found.start())
        if isinstance(size, Number):
            return limits.die_sides(size.value)
        self.has_rolled_size = True
        return size

    def _faces(self) -> Die:
        faces = []
        while found := self.take(_FACE):
            faces.append(self.whole(found[1]))
            if found[2] == "}":
                faces.sort()
                return Die(tuple(faces), "d{" + ",".join(map(str, faces)) + "}")
        raise self.error("List the faces as whole numbers, as in d{0,1,1,3} or d{0..9}.")


def added_dice(node: Node) -> tuple[Node, ...] | None:
    """The terms of a sum that holds nothing but dice."""
    parts = node.parts if isinstance(node, Sum) else (node,)
    for part in map(unlabelled, parts):
        if not isinstance(part, Term) or part.counting:
            return None
    return parts
