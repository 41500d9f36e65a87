"""Writes a block as Python. It follows the type of each name, so numbers get plain arithmetic.

Nothing that was typed reaches the source but digits, names in capitals, and quoted constants.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from boxcars.anydice.dice import AnyDie
from boxcars.anydice.library import LIBRARY
from boxcars.anydice.limits import SHORT, Meter
from boxcars.anydice.scopes import Borrowing
from boxcars.anydice.tree import COMPARING, Construct
from boxcars.odds import costs

# The types that a value may have, as bits. A name with no value holds None.
NUMBER, SEQUENCE, DIE, UNSET = 1, 2, 4, 8
ANY = NUMBER | SEQUENCE | DIE
TYPES = {"n": NUMBER, "s": SEQUENCE, "d": DIE}
BITS = {int: NUMBER, tuple: SEQUENCE, AnyDie: DIE, type(None): UNSET}
IN_A_NAME = re.compile(r"\[([A-Z_]+)\]")

Types: TypeAlias = dict[str, int]

# Python nests only so deep, so a longer chain is worked one step at a time.
_LONGEST_CHAIN = 6


class Coded(NamedTuple):
    """An expression. `truth` is a quicker one, for where only its being 0 or not matters."""

    code: str
    types: int
    truth: str = ""


class PythonWriter:
    """`cost` is what one run of all that was written takes, but for its loops' passes."""

    def __init__(self, borrowing: Borrowing, meter: Meter, types: Types) -> None:
        self.lines: list[str] = []
        self.cost = 0.0
        self.functions: list[Construct] = []
        self.called: set[str] = set()
        self.assigned: set[str] = set()
        # Whether calls are past the greatest depth, and whether a sequence as a result is summed.
        self.is_deepest = self.sums_results = False
        # Whether this runs often enough to test for numbers in line.
        self.is_hot = True
        self._borrowing, self._meter, self._types = borrowing, meter, types
        self._ending = 0.0
        self._temporaries = 0

    def body(self, block: Construct, indent: str) -> None:
        if self._block(block, indent):
            self.lines.append(f"{indent}return empty")
        self.cost += self._ending

    def _block(self, block: Construct, indent: str) -> bool:
        """Whether the run can go on past it."""
        if not block.parts:
            self.lines.append(f"{indent}pass")
        for one in block.parts:
            self._temporaries = 0
            if one.kind in ("if", "loop"):
                self._meter.spend(costs.hashing(4 * len(one.parts), width=len(self._types)))
            if getattr(self, f"_{one.kind}")(one, indent) is False:
                return False
        return True

    def _assign(self, one: Construct, indent: str) -> None:
        code, self._types[one.text], _ = self.value(one.parts[0])
        self.lines.append(f"{indent}{one.text} = {code}")
        self.assigned.add(one.text)
        # Sums are not checked as they are made, but can only grow far by being kept.
        if self.is_hot and self._types[one.text] & NUMBER and ("+" in code or "-" in code):
            test = "" if self._types[one.text] == NUMBER else f"type({one.text}) is int and "
            self.lines.append(f"{indent}if {test}not least < {one.text} < most: too_big()")

    def _result(self, one: Construct, indent: str) -> bool:
        code, types, _ = self.value(one.parts[0])
        if self.sums_results and types & SEQUENCE:
            code = f"(total(found) if type(found := {code}) is tuple else found)"
        self.lines.append(f"{indent}return {code}")
        return False

    def _output(self, one: Construct, indent: str) -> None:
        parts = [self.value(one.parts[0]).code]
        for name in one.parts[1:]:
            for index, piece in enumerate(IN_A_NAME.split(name.text)):
                is_a_name = index % 2
                parts.append(
                    self._name(name._replace(text=piece)).code if is_a_name else ascii(piece)
                )
        self.lines.append(f"{indent}output({', '.join(parts)})")

    def _set(self, one: Construct, indent: str) -> None:
        value = one.parts[0]
        code = ascii(value.text) if value.kind == "string" else self.value(value).code
        self.lines.append(f"{indent}room = change({one.text!a}, {code}, {one.at}, {value.at})")

    def _function(self, one: Construct, indent: str) -> None:
        self.lines.append(f"{indent}define({len(self.functions)})")
        self.functions.append(one)

    def _if(self, one: Construct, indent: str) -> bool:
        before, ends, dearest = self._types, [], 0.0
        for index in range(0, len(one.parts), 2):
            *test, block = one.parts[index : index + 2]
            self._types = before
            head = f"{'elif' if index else 'if'} {self._condition(test[0])}" if test else "else"
            self.lines.append(f"{indent}{head}:")
            self._types, so_far, self.cost = dict(before), self.cost, 0
            if self._block(block, indent + " "):
                ends.append(self._types)
                dearest = max(dearest, self.cost)
            else:
                self._ending = max(self._ending, self.cost)
            self.cost = so_far
        self.cost += dearest
        ends += [before] * (1 - len(one.parts) % 2)
        self._types = _either(ends) if ends else before
        return bool(ends)

    def _condition(self, test: Construct) -> str:
        code, types, truth = self.value(test)
        return truth or code if types == NUMBER else f"condition({code}, {test.at})"

    def _loop(self, one: Construct, indent: str) -> None:
        over, block = one.parts
        self.assigned.add(one.text)
        is_range = over.kind == "sequence" and [part.kind for part in over.parts] == ["range"]
        values = self.value(over.parts[0] if is_range else over).code
        start, so_far, was_hot = len(self.lines), self.cost, self.is_hot
        before: Types | None = None
        self.is_hot = True
        # The body is written again until the types with which it starts stay the same.
        while before != self._types:
            del self.lines[start:]
            before, self.cost = self._types, costs.A_PASS
            self._types = before | {one.text: NUMBER}
            goes_on = self._block(block, indent + " ")
            self._types = _either([before, self._types]) if goes_on else before
        may_end = any(line.lstrip().startswith("return ") for line in self.lines[start:])
        passes = f"passes({values}, {self.cost}, {may_end}, {over.at})"
        self.lines.insert(start, f"{indent}for {one.text} in {passes}:")
        self.cost, self.is_hot = so_far + costs.A_HELPER, was_hot

    def value(self, part: Construct) -> Coded:
        self._meter.spend(costs.WRITING_A_PART)
        self.cost += costs.A_PART
        found: Coded = getattr(self, f"_{part.kind}")(part)
        return found

    def _helped(self, helper: str, types: int, *arguments: object) -> Coded:
        self.cost += costs.A_HELPER
        return Coded(f"{helper}({', '.join(map(str, arguments))})", types)

    def _held(self, code: str) -> tuple[str, str]:
        """Code that works the value out, and code that then reads it again."""
        if code.isidentifier() or code.isdigit():
            return code, code
        self._temporaries += 1
        return f"(t{self._temporaries} := {code})", f"t{self._temporaries}"

    def _number(self, part: Construct) -> Coded:
        return Coded(str(int(part.text)), NUMBER)

    def _name(self, part: Construct) -> Coded:
        name, types = part.text, self._types.get(part.text, UNSET)
        missing = f"unset('{name}', {part.at})"
        if types == UNSET:
            return Coded(missing, NUMBER)
        code = f"({missing} if {name} is None else {name})" if types & UNSET else name
        return Coded(code, types & ANY)

    def _unary(self, part: Construct) -> Coded:
        code, types, truth = operand = self.value(part.parts[0])
        if part.text == "+":
            return operand
        if part.text == "d":
            return self._helped("die", DIE, code)
        if part.text == "#":
            return self._helped("len" if types == SEQUENCE else "length", NUMBER, code)
        if types == NUMBER:
            return (
                _truth(f"(not {truth or code})") if part.text == "!" else Coded(f"(-{code})", types)
            )
        gives = types & DIE | (NUMBER if types != DIE else 0)
        return self._helped("opposite" if part.text == "!" else "negative", gives, code)

    def _chain(self, part: Construct) -> Coded:
        found, steps = self.value(part.parts[0]), []
        for index, (sign, operand) in enumerate(
            zip(part.text.split(), part.parts[1:], strict=True), 1
        ):
            if not index % _LONGEST_CHAIN:
                step, code = self._held(found.code)
                steps.append(step)
                found = Coded(code, found.types)
            found = self._binary(sign, found, self.value(operand), part.at)
        return Coded(f"({', '.join(steps)}, {found.code})[-1]", found.types) if steps else found

    def _binary(self, sign: str, left: Coded, right: Coded, at: int) -> Coded:
        if sign == "d":
            return self._helped("roll", DIE, left.code, right.code)
        if sign == "@":
            return self._pick(left, right, at)
        if left.types == right.types == NUMBER:
            return self._on_numbers(sign, left, right)
        if sign in COMPARING and (left.types, right.types) == (SEQUENCE, NUMBER):
            return self._helped("count", NUMBER, left.code, repr(sign), right.code)
        gives = (left.types | right.types) & DIE
        if DIE not in (left.types, right.types) or (sign in "+-|" and left.types != right.types):
            gives |= NUMBER
        if not (self.is_hot and left.types & right.types & NUMBER):
            return self._helped("binary", gives, repr(sign), left.code, right.code)
        (first, a), (second, b) = self._held(left.code), self._held(right.code)
        quick = self._on_numbers(sign, Coded(a, NUMBER), Coded(b, NUMBER)).code
        test = f"type({first}) is type({second}) is int"
        self.cost += 4 * costs.A_PART
        return Coded(f"({quick} if {test} else binary({sign!r}, {a}, {b}))", gives | NUMBER)

    def _on_numbers(self, sign: str, left: Coded, right: Coded) -> Coded:
        if sign in COMPARING:
            return _truth(f"({left.code} {'==' if sign == '=' else sign} {right.code})")
        if sign in "&|":
            word = "and" if sign == "&" else "or"
            return _truth(f"({left.truth or left.code} {word} {right.truth or right.code})")
        if sign == "^":
            self.cost += costs.A_POWER
            return self._helped("power", NUMBER, left.code, right.code)
        if sign == "/":
            return self._helped("divide", NUMBER, left.code, right.code)
        code = f"({left.code} {sign} {right.code})"
        if sign == "*":
            first, product = self._held(code)
            code = f"({product} if least < {first} < most else too_big())"
        return Coded(code, NUMBER)

    def _pick(self, left: Coded, right: Coded, at: int) -> Coded:
        if left.types == NUMBER and right.types == SEQUENCE and right.code.isidentifier():
            first, place = self._held(left.code)
            self.cost += 3 * costs.A_PART
            whole = right.code
            return Coded(f"({whole}[{place} - 1] if 0 < {first} <= len({whole}) else 0)", NUMBER)
        self.cost += costs.A_HELPER
        gives = right.types & DIE | (NUMBER if right.types != DIE else 0)
        return self._helped("pick", gives, left.code, right.code, at)

    def _sequence(self, part: Construct) -> Coded:
        items = [self.value(one) for item in part.parts for one in _spelt_out(item)]
        if len(items) <= SHORT and all(item.types == NUMBER for item in items):
            return Coded(f"({''.join(f'{item.code}, ' for item in items)})", SEQUENCE)
        self.cost += costs.A_HELPER
        return self._helped("sequence", SEQUENCE, *[item.code for item in items])

    def _as_number(self, part: Construct, role: str) -> str:
        code, types, _ = self.value(part)
        return (
            code if types == NUMBER else self._helped("number", 0, code, repr(role), part.at).code
        )

    def _range(self, part: Construct) -> Coded:
        ends = [self._as_number(end, "The end of a range") for end in part.parts]
        return self._helped("span", SEQUENCE, *ends)

    def _repeat(self, part: Construct) -> Coded:
        item, times = self.value(part.parts[0]), self._as_number(part.parts[1], "A repeat")
        self.cost += 2 * costs.A_HELPER
        return self._helped("repeat", SEQUENCE, item.code, times)

    def _call(self, part: Construct) -> Coded:
        if self.is_deepest:
            return self._helped("too_deep", DIE)
        given = [self.value(argument) for argument in part.parts]
        shape, gives = part.text, ANY
        self.called.add(shape)
        if shape not in self._borrowing.definitions and (builtin := LIBRARY.get(shape)):
            gives = sum(map(TYPES.__getitem__, builtin.gives))
            codes = list(map(_as_wanted, given, builtin.types))
            if all(codes):
                self.cost += costs.A_HELPER
                return self._helped(f"body_{python_name(shape)}", gives, "ops", *codes)
            gives |= DIE
        for name in self._borrowing.names.get(shape, ()):
            types = self._types.get(name, UNSET)
            given.append(Coded("None" if types == UNSET else name, types))
        self._meter.spend(costs.WRITING_A_PART * len(given) / 4)
        self.cost += costs.A_CALL + costs.A_PART * len(given)
        codes = [f"paid({one.code})" if one.types & SEQUENCE else one.code for one in given]
        return Coded(f"{python_name(shape)}({', '.join([str(part.at), 'room', *codes])})", gives)


def python_name(shape: str) -> str:
    return "call_" + shape.replace(" ", "_").replace("?", "0")


def _as_wanted(argument: Coded, letter: str) -> str:
    """Code for the argument as a parameter takes it, if that is sure to need no expansion."""
    if argument.types == TYPES[letter]:
        return argument.code
    if letter == "d":
        return f"as_die({argument.code})"
    return f"({argument.code},)" if (argument.types, letter) == (NUMBER, "s") else ""


def _spelt_out(item: Construct) -> list[Construct]:
    """A short range between two plain numbers, as its numbers."""
    if item.kind == "range" and all(end.kind == "number" for end in item.parts):
        first, last = (int(end.text) for end in item.parts)
        if last - first < SHORT:
            return [Construct("number", item.at, str(one)) for one in range(first, last + 1)]
    return [item]


def _truth(code: str) -> Coded:
    return Coded(f"(1 if {code} else 0)", NUMBER, code)


def _either(ends: Sequence[Types]) -> Types:
    found = dict(ends[0])
    for end in ends[1:]:
        if end != found:
            found = {name: found.get(name, UNSET) | end.get(name, UNSET) for name in found | end}
    return found
