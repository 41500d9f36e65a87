"""Tells apart the rolls in a question such as `3d6 vs 1d20`, any of which may be a script."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from boxcars.errors import Refusal
from boxcars.formula import outline
from boxcars.formula.programs import is_anydice, may_hold_anydice, outside_calls
from boxcars.formula.titles import TEXT, TEXT_OR_COMMENT
from boxcars.text.patterns import pattern

_VERSUS = pattern(
    r"(?<!\S)(?:vs\.?|versus)(?!\S)(?! (?:dc|ac|tn) ?[0-9@]| @target\.)", re.IGNORECASE
)
_VERSUS_LINE = pattern(r"^[^\S\n]*(?:vs\.?|versus)[^\S\n]*$", re.IGNORECASE | re.MULTILINE)
_LINE_BREAK = pattern(r"[;\n]")
_LABEL = pattern(r"\[[^\[\]\n]*\]")
_TEXT, _TEXT_OR_COMMENT = pattern(TEXT), pattern(TEXT_OR_COMMENT)
# A comment hides any `vs` in it, except one on a script's last line with a roll after it.
_THEN_A_ROLL = (
    r"[ \t](?:vs\.?|versus)[ \t]+"
    r"(?:[-({]*[0-9]*d[0-9%f{(]|\w+\(|(?:ask|grades|def|let|choose|if) |@\w)"
)
_TEXT_OR_NOTE = pattern(
    rf"{TEXT}|(?<![^\n])[^\S\n]*#[^\n]*|#[^\n]*+(?=\n)|#.*?(?={_THEN_A_ROLL}|$)", re.IGNORECASE
)
_SCRIPT_LINE = pattern(
    r"(?:^|[;\n])\s*(?:ask|grades|def|let|choose|given|if|then|else|and|or)\b|^\s*#", re.IGNORECASE
)
_DECLARED = pattern(r"\b(?:ask|def|let|choose)\s+(\w+)")
_OWN_HEADING = pattern(r"[\s_]*(?:ask|grades|def)\s")
_WORD = pattern(r"(?<![\w@.-])[^\W\d]\w*|(?<=[\w) ]-)[^\W\d]\w*")
_LIKE_A_COMMAND = pattern(
    r"(?!(?:let|choose|given|if|not)\b)[a-z][\w.-]* +(?!(?:and|or)\b|d[0-9%f({])(?:--)?[a-z]"
)
_BLANK = pattern(r"\{[a-z][\w.-]*\}")
_GOES_ON = pattern(r"(?:[*/=<>,:^({]|\s[-+]|(?:^|\s)(?:and|or))[^\S\n]*\n")


class ComparedRoll(NamedTuple):
    """One roll, and where it starts in the question."""

    text: str
    start: int


def rolls_in(question: str) -> list[ComparedRoll]:
    """`vs` stands between any two rolls. So do `;` and a line break, except in a script."""
    if not may_hold_anydice(question):
        return _rolls(question)
    found: list[ComparedRoll] = []
    pieces = _cut(ComparedRoll(question, 0), _VERSUS, outside_calls(question))
    for is_program, group in groupby(pieces, lambda piece: is_anydice(piece.text)):
        rolls = list(group)
        if not is_program:
            start, stop = rolls[0].start, rolls[-1].start + len(rolls[-1].text)
            rolls = [ComparedRoll(text, start + at) for text, at in _rolls(question[start:stop])]
        found += rolls
    return found


def _rolls(question: str) -> list[ComparedRoll]:
    pieces: list[ComparedRoll] = []
    for part in _cut(ComparedRoll(question, 0), _VERSUS_LINE, question):
        hidden = _TEXT_OR_NOTE if _SCRIPT_LINE.search(part.text) else _TEXT
        for piece in _cut(part, _VERSUS, _masked(part.text, hidden)):
            is_whole = has_script_lines(piece.text)
            pieces += [piece] if is_whole else _cut(piece, _LINE_BREAK, _masked(piece.text, _TEXT))
    return _with_borrowers(pieces, question) if len(pieces) > 1 else pieces


def _with_borrowers(pieces: list[ComparedRoll], question: str) -> list[ComparedRoll]:
    """A roll that reads the names of an earlier script is one more result of that script."""
    found: list[ComparedRoll] = []
    lender, names = 0, set[str]()
    for piece in pieces:
        code = _masked(piece.text, _TEXT_OR_COMMENT).lower()
        own = set(_DECLARED.findall(code))
        if names.isdisjoint(set(_WORD.findall(code)) - own) or _stands_alone(piece.text, code):
            if own:
                lender, names = len(found), own
            found.append(piece)
            continue
        start = found[lender].start
        text = question[start : piece.start + len(piece.text)]
        # A comment runs to the end of its line, so the `vs` that ends one needs a new line.
        end = found[-1].start + len(found[-1].text) - start
        if "#" in _masked(text[:end], _TEXT).rpartition("\n")[2] and text[end] in " \t":
            text = f"{text[:end]}\n{text[end + 1 :]}"
        found[lender:] = [ComparedRoll(found[lender].text + text[len(found[lender].text) :], start)]
    return found


def _stands_alone(text: str, code: str) -> bool:
    """It may only happen to have a word in common with the script before it."""
    if _OWN_HEADING.match(code) or _LIKE_A_COMMAND.match(code):
        return True
    try:
        outline(_BLANK.sub("1", text))
    except Refusal:
        return False
    return True


def has_script_lines(text: str) -> bool:
    """Whether the lines of a text belong together. It need not be free of faults."""
    if _SCRIPT_LINE.search(text):
        return True
    code = _masked(text, _TEXT_OR_COMMENT)
    depth = 0
    for line in code.split("\n")[:-1]:
        depth += sum(map(line.count, "({")) - sum(map(line.count, ")}"))
        if depth > 0:
            return True
    return bool(_GOES_ON.search(code))


def _masked(text: str, hidden: re.Pattern[str]) -> str:
    for found_by in (hidden, _LABEL):
        text = found_by.sub(lambda found: "_" * len(found[0]), text)
    return text


def _cut(piece: ComparedRoll, between: re.Pattern[str], shape: str) -> Iterator[ComparedRoll]:
    """`shape` is the piece's text, with what must not be cut hidden."""
    edges = [0, *(edge for found in between.finditer(shape) for edge in found.span()), len(shape)]
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        text = piece.text[start:stop]
        if text.strip():
            yield ComparedRoll(text.strip(), piece.start + stop - len(text.lstrip()))
