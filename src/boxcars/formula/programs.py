"""Tells a program in AnyDice's language from a roll, without loading that language."""

from boxcars.errors import Command, Refusal
from boxcars.text.pasted import without_markdown
from boxcars.text.patterns import pattern

READ_AS_ANYDICE = "Read as an AnyDice program."

_BLANK = r"[\s\ufeff\u200b-\u200f\u2060]*+"
_VALUE = r"[ \t]*+(?:[-+!#(\[{0-9]|d(?![a-z]))|[ \t]++[A-Z_]++(?![a-ce-z])"
# A phone puts a capital first. That is a fault, but one of AnyDice's.
_OUTPUT = rf"output(?![a-z:]|\s*+=(?!>))|(?:output|Output|OUTPUT)(?:{_VALUE})"
_STATEMENT = rf"(?:{_OUTPUT}|(?i:function)\s*+:[\w\s:?]{{0,500}}+\{{)"
_OPENS = pattern(
    rf"{_BLANK}(?:{_STATEMENT}|(?:output|function)\s*+:|\\|(?i:set)\s*+[\"“]"
    r"|(?i:loop)\s*+[A-Za-z_]+?\s*+over\b)"
)
_MAY_OPEN = pattern(rf"{_BLANK}(?:[A-Z_]++\s*+:|if(?![a-z])(?:(?!\bthen\b)[^{{])*+\{{)")
_ANYWHERE = pattern(rf"(?<![a-z@.]){_STATEMENT}")
_ON_ITS_LINE = pattern(rf"(?m)^[ \t]*+{_STATEMENT}")
_OF_A_SCRIPT = pattern(r"(?im)(?:^|;)[ \t]*+(?:ask|def|let|choose) ++[^\W\d]")
_NOT_CODE = pattern(r"\\[^\\]*+\\|\"[^\"]*+\"|“[^“”\"]*+[”\"]")
_HEADING_OR_BRACKET = pattern(r"function\s*+:[^{]*+|[\[\]]")


def is_anydice(text: str) -> bool:
    """Whether it is meant as such a program. It need not be free of faults."""
    if not may_hold_anydice(text):
        return False
    if _OPENS.match(text := without_markdown(text)):
        return True
    code = _NOT_CODE.sub(" ", text)
    statement = _ANYWHERE if _MAY_OPEN.match(outside_calls(code)) else _ON_ITS_LINE
    return bool(statement.search(code)) and not _OF_A_SCRIPT.search(code)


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
