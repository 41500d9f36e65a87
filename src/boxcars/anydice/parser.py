"""Reads a program into its tree, by AnyDice's published grammar."""

import re
from typing import NoReturn

from boxcars.anydice import legacy
from boxcars.anydice.limits import MAX_LOOPS, MAX_NESTING
from boxcars.anydice.scanner import Lexeme, scan
from boxcars.anydice.tree import COMPARING, Construct
from boxcars.errors import TooLarge
from boxcars.notation.cursor import Fault, fault, printable
from boxcars.notation.limits import MAX_PROGRAM_CHARACTERS

_LEVELS = {"&": 1, "|": 1, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5, "@": 6, "d": 7}
_LEVELS |= dict.fromkeys(COMPARING, 2)
_UNARY = frozenset("d+-!#")
_STARTS = _UNARY | {"number", "name", "(", "{", "["}
_AFTER_DICE = re.compile(r"[0-9](?:k[hl]?|d[hl]|ro?|cs|!)(?![a-z])")
_OUTSIDE_ONLY = {
    "output": "A function cannot have an output. Give its value with 'result:'.",
    "function": "A function cannot be defined inside another. Is a } missing above?",
    "set": "A function cannot change a setting. Move this line out of it.",
}


def parse(text: str) -> Construct:
    if len(text) > MAX_PROGRAM_CHARACTERS:
        raise TooLarge(
            f"An AnyDice program may have at most {MAX_PROGRAM_CHARACTERS:,} characters."
        )
    return ProgramParser(text).program()


class ProgramParser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._ahead = scan(text)[::-1]
        self._depth = self._loops = 0
        self._in_function = False

    def program(self) -> Construct:
        statements = []
        while self._ahead[-1][0] != "end":
            statements.append(self._statement())
        return Construct("block", 0, "", tuple(statements))

    def _refuse(self, problem: str, at: int | None = None) -> NoReturn:
        raise self._fault(problem, at)

    def _fault(self, problem: str, at: int | None = None) -> Fault:
        kind, typed, here = self._ahead[-1]
        if at is None and kind == "other":
            problem = f"AnyDice has no sign '{printable(typed)}'. A comment goes between two \\."
        return fault(self._text, problem, here if at is None else at)

    def _take(self, kind: str, problem: str) -> Lexeme:
        if self._ahead[-1][0] != kind:
            self._refuse(problem)
        return self._ahead.pop()

    def _skip(self, typed: str) -> bool:
        found = self._ahead[-1][1] == typed
        if found:
            self._ahead.pop()
        return found

    def _expect(self, typed: str, problem: str) -> None:
        if not self._skip(typed):
            self._refuse(problem)

    def _deeper(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            self._refuse(f"Brackets and blocks may be at most {MAX_NESTING} deep.")

    def _statement(self) -> Construct:
        kind, word, at = self._ahead[-1]
        if kind == "name":
            self._ahead.pop()
            if not self._skip(":"):
                self._refuse(self._after_a_name(word), at)
            return Construct("assign", at, word, (self._expression(),))
        if word in _OUTSIDE_ONLY and self._in_function:
            self._refuse(_OUTSIDE_ONLY[word])
        if word == "result" and not self._in_function:
            self._refuse("Only a function has a result. Write 'output' here.")
        if kind == "word" and (read := getattr(self, f"_read_{word}", None)):
            self._ahead.pop()
            found: Construct = read(at)
            return found
        if word == "else":
            self._refuse("This 'else' does not come straight after the } of an 'if'.")
        if kind == "}":
            self._refuse("This } has no { before it.")
        if kind in ("#", "/"):
            self._refuse("No statement starts so. A comment goes between two \\.")
        if _AFTER_DICE.match(self._text, max(0, self._ahead[-1][2] - 1)):
            self._refuse("AnyDice has calls for this, as in [highest 3 of 4d6] or [explode d6].")
        lead = "result:" if self._in_function else "output"
        raise self._fault(f"No statement starts so. Is '{lead}', or a sign, missing before it?")

    def _after_a_name(self, name: str) -> str:
        kind, typed, _ = self._ahead[-1]
        word = (name + typed if kind == "word" else name).lower()
        if hasattr(self, f"_read_{word}"):
            return f"Write '{word}' in small letters."
        return f"Give {name} a value, as in {name}: 3d6. A name has only capitals and _."

    def _read_output(self, at: int) -> Construct:
        parts = [self._expression()]
        if self._skip("named"):
            parts.append(self._string('Put the name in quotes, as in named "attack".'))
        return Construct("output", at, "", tuple(parts))

    def _string(self, problem: str) -> Construct:
        _, typed, at = self._take("string", problem)
        return Construct("string", at, typed[1:-1])

    def _read_set(self, at: int) -> Construct:
        example = 'A setting is changed like this: set "explode depth" to 3.'
        setting = self._string(example)
        self._expect("to", example)
        value = self._string("") if self._ahead[-1][0] == "string" else self._expression()
        return Construct("set", setting.at, setting.text, (value,))

    def _read_result(self, at: int) -> Construct:
        self._expect(":", "Put a colon after 'result'.")
        value = self._expression()
        if self._ahead[-1][0] != "}":
            self._refuse("A result ends its block, so a } must come next.")
        return Construct("result", at, "", (value,))

    def _read_if(self, at: int) -> Construct:
        parts = [self._expression(), self._block()]
        while self._skip("else"):
            if not self._skip("if"):
                parts.append(self._block())
                break
            parts += self._expression(), self._block()
        return Construct("if", at, "", tuple(parts))

    def _read_loop(self, at: int) -> Construct:
        example = "A loop starts like this: loop N over {1..6}."
        _, name, _ = self._take("name", example)
        self._expect("over", example)
        self._loops += 1
        if self._loops > MAX_LOOPS:
            self._refuse(f"Loops may be at most {MAX_LOOPS} deep.", at)
        parts = self._expression(), self._block()
        self._loops -= 1
        return Construct("loop", at, name, parts)

    def _read_function(self, at: int) -> Construct:
        self._expect(":", "Put a colon after 'function'.")
        shape, parts = [], []
        while self._ahead[-1][0] in ("word", "d", "name"):
            kind, typed, place = self._ahead.pop()
            shape.append("?" if kind == "name" else typed)
            if kind == "name":
                wanted = self._ahead[-1][1] if (has_type := self._skip(":")) else "?"
                if wanted not in ("n", "s", "d", "?"):
                    self._refuse("A parameter's type is n, s or d: a number, a sequence or a die.")
                if has_type:
                    self._ahead.pop()
                parts.append(Construct(wanted, place, typed))
        if self._ahead[-1][0] != "{":
            self._refuse("A function's name has only words and parameters, and then comes a {.")
        self._in_function = True
        parts.append(self._block())
        self._in_function = False
        return Construct("function", at, " ".join(shape), tuple(parts))

    def _block(self) -> Construct:
        self._deeper()
        _, _, at = self._take("{", "A { must come here, to start the block.")
        statements = []
        while not self._skip("}"):
            if self._ahead[-1][0] == "end":
                self._refuse("This { has no } to end its block.", at)
            statements.append(self._statement())
        self._depth -= 1
        return Construct("block", at, "", tuple(statements))

    def _expression(self, above: int = 0) -> Construct:
        ahead, found = self._ahead, self._operand()
        while (level := _LEVELS.get(ahead[-1][0], 0)) > above:
            signs, parts = [], [found]
            while _LEVELS.get(ahead[-1][0]) == level:
                signs.append(ahead.pop()[0])
                parts.append(self._expression(level))
            found = Construct("chain", found.at, " ".join(signs), tuple(parts))
        return found

    def _operand(self) -> Construct:
        kind, typed, at = self._ahead[-1]
        if kind == "number" or kind == "name":
            self._ahead.pop()
            return Construct(kind, at, typed)
        if self._is_legacy():
            return self._legacy()
        if typed == "dd":
            kind = "d"  # The die of a die is that die.
        if kind not in _STARTS:
            self._refuse("A value must come here, such as 3, 2d6, {1..4} or a name in capitals.")
        self._deeper()
        self._ahead.pop()
        if kind in _UNARY:
            found = Construct("unary", at, kind, (self._operand(),))
        elif kind == "(":
            found = self._expression()
            self._close(")", at)
        else:
            found = self._sequence(at) if kind == "{" else self._call(at)
        self._depth -= 1
        return found

    def _close(self, sign: str, opened: int) -> None:
        if self._ahead[-1][0] == "end":
            self._refuse(f"This {self._text[opened]} has no {sign} to close it.", opened)
        self._take(sign, f"A {sign} must come here, to close the {self._text[opened]}.")

    def _sequence(self, at: int) -> Construct:
        items: list[Construct] = []
        while self._skip(",") if items else self._ahead[-1][0] != "}":
            item = self._expression()
            for sign, kind in (("..", "range"), (":", "repeat")):
                if self._skip(sign):
                    item = Construct(kind, item.at, "", (item, self._expression()))
            items.append(item)
        self._close("}", at)
        return Construct("sequence", at, "", tuple(items))

    def _call(self, at: int) -> Construct:
        shape, arguments = [], []
        while True:
            if self._ahead[-1][0] in _STARTS or self._is_legacy():
                shape.append("?")
                arguments.append(self._expression())
            elif self._ahead[-1][0] == "word":
                shape.append(self._ahead.pop()[1])
            else:
                self._close("]", at)
                return Construct("call", at, " ".join(shape), tuple(arguments))

    def _is_legacy(self) -> bool:
        return self._ahead[-1][1] == "legacy" and self._ahead[-2][0] == "string"

    def _legacy(self) -> Construct:
        self._ahead.pop()
        old = self._string("")
        words = legacy.modern(old.text)
        if words is None:
            self._refuse(
                "Of legacy text, only sums, keeps such as 4d6h3 and counts such as 4d6c>4 are read."
                " Write this in today's AnyDice, as in [highest 3 of 4d6].",
                old.at,
            )
        self._ahead += [(kind, typed, old.at) for kind, typed, _ in scan(f"({words})")[-2::-1]]
        return self._operand()
