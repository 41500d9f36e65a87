"""The words and signs of a program, with the marks of word processors read as plain ones."""

import re
from typing import TypeAlias

from boxcars.anydice.limits import MAX_DIGITS
from boxcars.notation.cursor import fault
from boxcars.text.pasted import without_markdown

# Its kind, its text and its place. A sign is its own kind, and so is the `d` of dice.
Lexeme: TypeAlias = tuple[str, str, int]

_LEXEME = re.compile(
    r"""(?:[\s\ufeff\u200b-\u200f\u2060]+|\\[^\\]*\\)*+
    (?: (?P<number>[0-9]+) | (?P<sign>d(?![a-z])|[<>!]\s*=|\.\s*\.|[-+*/^@\#&|<>=!:,?(){}\[\]])
    | (?P<name>[A-Z_]+) | (?P<word>output(?=d[0-9])|[a-z]+) | (?P<string>"[^"]*"|[“”„][^“”"]*[“”"])
    | (?P<other>.) | (?P<end>\Z) )""",
    re.VERBOSE | re.DOTALL,
)
_TYPESET = {"×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!="} | dict.fromkeys("−–—", "-")
_UNCLOSED = {"\\": "This comment has no \\ to end it."}
_UNCLOSED |= dict.fromkeys('"“”„', 'This text has no " to end it.')


def scan(text: str) -> list[Lexeme]:
    """It ends with a lexeme of the kind `end`. Any `other` is for the parser to refuse."""
    found: list[Lexeme] = []
    for match in _LEXEME.finditer(without_markdown(text)):
        kind = match.lastgroup or ""
        typed, at = match[kind], match.start(kind)
        if kind == "sign":
            kind = typed = typed if len(typed) == 1 else typed[0] + typed[-1]
        elif kind == "number" and len(typed) > MAX_DIGITS:
            raise fault(text, f"A number may have at most {MAX_DIGITS} digits.", at)
        elif kind == "other":
            if typed in _UNCLOSED:
                raise fault(text, _UNCLOSED[typed], at)
            kind = _TYPESET.get(typed, kind)
        found.append((kind, typed, at))
    return found
