"""Reads a script's lines: `ask`, `grades` and `def`, then its expression and any bands."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from boxcars.notation import limits
from boxcars.notation.cursor import printable
from boxcars.notation.sheet import BlankSheet
from boxcars.scripts.faults import NothingToRoll
from boxcars.scripts.syntax.advantage import Leanings
from boxcars.scripts.syntax.bands import (
    check_overlaps,
    grades_of,
    read_bands,
    successes_among,
)
from boxcars.scripts.syntax.dice_parser import literal
from boxcars.scripts.syntax.parser import ScriptParser
from boxcars.scripts.tree import (
    AskLine,
    Band,
    Banded,
    Definition,
    Name,
    NamedResult,
    Node,
    with_ends,
)

_VERSUS = re.compile(r"\b(?:vs\b\.?|versus\b)")
_BEFORE_BANDS = re.compile(r"(?:[^:,;()]|\([^:;]*\)|^ *;)++[ ;]*: *[-<>0-9]")
_LONGEST_NAME = 60
_LAST_DIGITS = re.compile(r"[0-9]+(?= *(?:;|from ))")


def _banded(root: Node, bands: tuple[Band, ...], at: int) -> Node:
    return with_ends(root, lambda end: Banded(end, bands, at=at)) if bands else root


class LineParser(ScriptParser):
    """Reads a whole script, and keeps what its lines declare."""

    def __init__(self, typed: str, sheet: Mapping[str, int] | None) -> None:
        super().__init__(typed, sheet)
        self.definitions: dict[str, Definition] = {}
        self.successes: tuple[str, ...] = ()
        self.bands: tuple[Band, ...] = ()
        self.results: list[NamedResult] = []

    def script(self) -> Node:
        lines = {"ask": self._ask, "grades": self._grades, "def": self._def}
        while self.skip_breaks() and (line := lines.get(self.word())):
            self.skip_word()
            line()
            if self.peek() not in ";":
                raise self.stray()
        if not self.peek():
            problem = "There is nothing to roll. End the script with dice, such as 2d6+1."
            raise self.error(problem, kind=NothingToRoll)
        root = self.block(self._results, is_outermost=True)
        is_broken = self.peek() == ";"
        if self.skip_breaks() == ":":
            return self.with_bands(root)
        if self.peek():
            is_more = is_broken and self.word() != "else" and self.peek() not in ")}]"
            raise self.error(self._second_expression()) if is_more else self.stray()
        return self._for_the_roller(root)

    def _results(self) -> Node:
        """One result, or several with `vs` between them, which are rolled as one record."""
        start, first = self.at, self.result()
        if not (cut := self._next_result()):
            return first
        bodies, spans, names = [first], [(start, self.at)], list[str]()
        bands, shared = list[tuple[Band, ...]](), ""
        while True:
            text, end = self.text, cut.start() if cut else len(self.text)
            names.append(self._name_for(*spans[-1], end, names))
            self.text = text[:end]
            if self.skip_breaks() == ":":
                colon, self.at = self.at, self.at + 1
                bands.append(read_bands(self))
                check_overlaps(self, bands[-1])
                shared = self.typed[colon:] if not cut and not any(bands[:-1]) else ""
            elif self.peek():
                raise self.stray()
            else:
                bands.append(())
            self.text, spans[-1] = text, (spans[-1][0], end)
            if not cut:
                break
            self.at = cut.end()
            self.skip_breaks()
            begun = self.at
            bodies.append(self.expression())
            spans.append((begun, self.at))
            cut = self._next_result()
        if len(bodies) > limits.MAX_NESTED_FIELDS:
            raise self.error(
                f"A script may have at most {limits.MAX_NESTED_FIELDS} results.", start
            )
        fields = {}
        for name, body, own, (begun, end) in zip(names, bodies, bands, spans, strict=True):
            # The others are blanked, so that a fault has its place in the whole text.
            blanks = re.sub(r"[^\n]", " ", self.typed[start:begun])
            alone = self.typed[:start] + blanks + self.typed[begun:end].rstrip()
            alone += f"\n{shared}" if shared and not own else ""
            self.results.append(NamedResult(name, alone))
            fields[name] = _banded(body, own or (bands[-1] if shared else ()), begun)
        return self.record_of(fields, start)

    def _next_result(self) -> re.Match[str] | None:
        """The `vs` after this result. One in a band's text needs a call or bands after it."""
        before, has_bands = self.at, self.skip_breaks() == ":"
        at, self.at = self.at, before
        if not (self.definitions or self.inputs or self.scope):
            return None
        if not has_bands:
            return _VERSUS.match(self.text, at)
        code = re.sub('"[^"]*"', lambda text: "_" * len(text[0]), self.text)
        for found in _VERSUS.finditer(code, at):
            rest = code[found.end() :]
            calls = re.findall(r"(\w+)\(", rest.partition(",")[0])
            if _BEFORE_BANDS.match(rest) or self.definitions.keys() & calls:
                return found
        return None

    def _name_for(self, start: int, stop: int, end: int, taken: Sequence[str]) -> str:
        """The comment after a result, or else its own text."""
        stop = len(self.text[:stop].rstrip(" ;"))
        comment = re.search("[#＃](.*)", self.typed[stop:end].partition("\n")[0])
        code = re.sub(r"[#＃].*", "", self.typed[start:stop])
        name = " ".join(printable(comment[1] if comment else "").split() or printable(code).split())
        name = name.replace('"', "'")
        name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        return f"{name} ({len(taken) + 1})" if name in taken else name

    def _for_the_roller(self, root: Node) -> Node:
        return Leanings(self.grades, self.definitions).settle(root) if self.has_advantage else root

    def _second_expression(self) -> str:
        if self.word() in ("ask", "grades", "def"):
            return f"Put each {self.word()} line at the top, before the result."
        if self.peek() in "+-*/<>=":
            return "To go on with the line above, put this sign at its end."
        return "A script has one result, which has ended by here. Name the line above with let."

    def with_bands(self, root: Node) -> Node:
        """Read the bands after the colon at the cursor."""
        at = self.at
        self.at += 1
        self.bands = bands = read_bands(self)
        check_overlaps(self, bands)
        if not self.grades:
            self.grades = grades_of(bands)
            self.successes = successes_among(self.grades)
        for band in bands:
            if band.text not in self.grades:
                raise self.error(f'"{band.text}" is not in the grades line. Add it there.', band.at)
        # A choice then plays for the best band, and not for the highest total.
        return self._for_the_roller(_banded(root, bands, at))

    def _ask(self) -> None:
        self.peek()
        start, name = self.at, self.new_word("ask dice = 3")
        if name in self.inputs:
            raise self.error(f"{name} is asked for twice. Leave one out.", start)
        default = self._fixed_number(yes_or_no=True) if self.take_sign("=") else None
        low = high = None
        pick: Literal["", "abilities", "skills"] = ""
        if self.peek() != ";" and self.take_word("from"):
            self.peek()
            if (word := self.word()) in ("abilities", "skills"):
                pick = "skills" if word == "skills" else "abilities"
                self.skip_word()
            else:
                low = self._fixed_number()
                self.expect("..", "from 1..10")
                high = self._fixed_number()
                default = low if default is None else default
                if not low <= default <= high and not isinstance(self.sheet, BlankSheet):
                    raise self.error(f"{default} is not in {low}..{high}. Change one.", start)
        if default is None and not pick:
            raise self.error(f"Give {name} a default, as in ask {name} = 3.", start)
        self.inputs[name] = AskLine(name, default, low, high, pick, self.closing_comment())

    def _fixed_number(self, yes_or_no: bool = False) -> int:
        self.peek()
        start, digits = self.at, self.take(_LAST_DIGITS)
        number = self.whole(digits[0]) if digits else literal(self.sum())
        if type(number) is int or (yes_or_no and type(number) is bool):
            return number
        wanted = "a whole number, yes or no" if yes_or_no else "a whole number"
        raise self.error(f"Put {wanted} here, as in ask dice = 3 from 1..10.", start)

    def _grades(self) -> None:
        example = 'grades "miss" | "hit", "critical"'
        if self.grades:
            raise self.error("A script has one grades line. Put them all on it.")
        grades: list[str] = []
        bars = [0] if self.take_sign("|") else []
        while True:
            if self.skip_breaks() != '"':
                raise self.error(f"Expected a text in quotes here, as in {example}.")
            start, grade = self.at, self.text_in_quotes()
            if grade in grades:
                raise self.error(f'"{grade}" is listed twice. Leave one out.', start)
            grades.append(grade)
            has_comma = self.take_sign(",")
            if self.take_sign("|"):
                if bars:
                    raise self.error(f"Put in just one bar, as in {example}.", self.at - 1)
                bars.append(len(grades))
            elif not has_comma:
                break
        self.grades = tuple(grades)
        self.successes = self.grades[bars[0] :] if bars else successes_among(grades)

    def _def(self) -> None:
        example = "def attack(bonus) = 1d20 + bonus"
        self.peek()
        start, name = self.at, self.new_word(example)
        if name in self.definitions:
            raise self.error(f"There are two functions called {name}. Rename one.", start)
        if len(self.definitions) == limits.MAX_FUNCTIONS:
            raise self.error(f"A script may have at most {limits.MAX_FUNCTIONS} functions.", start)

        def parameter() -> Name:
            at, word = self.at, self.new_word(example)
            if word in self.scope:
                raise self.error(f"{name} takes {word} twice. Rename one.", at)
            found = self.new_name(word, at)
            self.scope[word] = found.slot
            return found

        self.expect("(", example)
        parameters = tuple(self.listed(")", parameter))
        self.expect("=", example)
        body = self.block(self.result, is_outermost=True)
        self.definitions[name] = Definition(name, parameters, body, start)
        self.scope = {}
