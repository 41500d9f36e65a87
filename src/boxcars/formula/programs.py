"""Tells a program in AnyDice's language from a roll, without loading that language."""

import re

from boxcars.errors import Command, Refusal
from boxcars.text.patterns import pattern

READ_AS_ANYDICE = "Read as an AnyDice program."

_BLANK = r"[\s\ufeff\u200b-\u200f\u2060]*+"
_VALUE = r"[ \t]*+(?:[-+!#(\[{0-9]|d(?![a-z])|legacy\b)|[ \t]++[A-Z_]++(?![a-z])"
_OUTPUT = rf"(?:output|Output|OUTPUT)(?:{_VALUE})"
_FUNCTION = r"(?i:function)\s*+:[\w\s:?]*+\{"
_OPENS = pattern(
    rf"{_BLANK}(?:output(?![\w:]|\s*+=)|{_OUTPUT}|function\s*+:|{_FUNCTION}|\\"
    rf"|(?i:set)\s*+[\"“]|(?i:loop)\s*+[A-Za-z_]+?\s*+over\b)"
)
_MAY_OPEN = pattern(rf"{_BLANK}(?:[A-Z_]++\s*+:|if\b[^{{\n]*+\s*+\{{)")
_ANYWHERE = pattern(rf"(?<![a-z_@.])(?:{_OUTPUT}|{_FUNCTION})")
_ON_ITS_LINE = pattern(rf"(?m)^[ \t]*+(?:{_OUTPUT}|{_FUNCTION})")
_OWN_NAME = pattern(r"(?i)\bthen\b|\b(?:ask|def|let|choose) +output\b")
_NOT_CODE = pattern(r"\\[^\\]*+\\|\"[^\"]*+\"|“[^“”\"]*+[”\"]")
_HEADING_OR_BRACKET = pattern(r"function\s*+:[^{]*+|[\[\]]")


def is_anydice(text: str) -> bool:
    """Whether it is meant as such a program. It need not be free of faults."""
    if not may_hold_anydice(text):
        return False
    if _OPENS.match(text):
        return True
    code = _NOT_CODE.sub(" ", text)
    has_statement = (_ANYWHERE if _MAY_OPEN.match(code) else _ON_ITS_LINE).search(code)
    return bool(has_statement) and not _OWN_NAME.search(
        re.sub("function[^{]*+|\\[[^]]*+", "", code)
    )


def may_hold_anydice(text: str) -> bool:
    """A quick test, which nearly every roll fails."""
    small = text.lower()
    return "output" in small or "function" in small or text.lstrip().startswith(("\\", "loop "))


def outside_calls(text: str) -> str:
    """The text with all blanked out where a program may have a word such as `vs`."""
    code = _NOT_CODE.sub(lambda found: "_" * len(found[0]), text)
    pieces: list[str] = []
    depth = done = 0
    for found in _HEADING_OR_BRACKET.finditer(code):
        before = code[done : found.start()]
        pieces += "_" * len(before) if depth else before, "_" * len(found[0])
        depth, done = max(0, depth + (found[0] == "[") - (found[0] == "]")), found.end()
    return "".join(pieces) + ("_" * (len(code) - done) if depth else code[done:])


def only_odds() -> Refusal:
    return Refusal(
        "This is an AnyDice program, which gives odds only: use ",
        Command("odds"),
        ". To roll it or save it, write it as a dice script. See 'AnyDice' in the manual.",
    )
