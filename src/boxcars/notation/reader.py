"""Reads a whole text: repeats, advantage, comments, and several results."""

import re
from collections.abc import Mapping
from contextlib import suppress

from boxcars.errors import Refusal, TooLarge
from boxcars.notation import dialects, hints, limits, slips
from boxcars.notation.cursor import printable
from boxcars.notation.modifiers import BANG_COMMENT
from boxcars.notation.parser import Parser
from boxcars.notation.sheet import BlankSheet
from boxcars.notation.tree import (
    DiceText,
    Expression,
    Node,
    terms,
)
from boxcars.notation.writer import wording
from boxcars.text.patterns import pattern

_REPEAT = pattern(r" *([0-9]+)(?: *(x)( *)(?=[^ ])| +(?=[0-9]+ *d))")
_STARTS_ROLL = (
    r"[-+({0-9]|[dw][0-9]|d[%f{(]|\[\[|/r(?:oll)? |@(?:[\w.]+|\{[^{}]*\}) *(?:[-+*/<>=]|d[0-9%])"
    r"|(?:floor|ceil|round|trunc|abs|min|max) *\("
)
# A semicolon ends a comment only if another roll follows it.
_COMMENT = pattern(rf"#?(.*?)(?=; *(?:$|{_STARTS_ROLL})|$)", re.DOTALL)
_NEXT_LINE = pattern(rf" *(?:{_STARTS_ROLL}|[*/<>=:]|(?:adv|dis)\b)")
_MAY_SLIP = pattern("cs|t|,")
_UNITS = pattern(r"(?i)(?:[cegps]p|xp|cr|credits|gold|silver|copper|coins|ft|feet|miles|lbs?)\b")
_AGAINST_SHEET = pattern(r"(?:(?:vs\.?|versus|against) *(?=@target\.)|(?:vs\.? +)?[da]c *(?=@))")
_SHEET_IN_SUM = pattern(
    r"(?:^|[-+*/<>=≥≤]|^(?:and|with)|\b(?:vs\.?|versus|against|under|over|plus|minus|add|times|x))"
    r" *@|@target\.|@\w+\.m(?:od|ax)\b"
)
_FULL_STOP = pattern(r"[.?](?: +|$|(?=;))")
_MAY_BE_WRAPPED = pattern(
    r"(?<![0-9)}!%f])(?!/ [0-9(@])[/!]|\[\[|\([^\W\d]|output|roll|\b(?:p|s|nr|ul) "
)


def parse(text: str, lenient: bool = False, sheet: Mapping[str, int] | None = None) -> DiceText:
    """Read plain dice text, or refuse it with a caret under the fault.

    `lenient` is for rolls that were logged when any words after the dice were a comment.
    """
    if len(text) > limits.MAX_CHARACTERS:
        raise TooLarge(f"Dice text may have at most {limits.MAX_CHARACTERS:,} characters.")
    parser = Parser(text, lenient, sheet)
    if not parser.peek():
        raise Refusal("There is nothing to roll. Give dice, such as 2d6+1.")
    expressions: list[Expression] = []
    while parser.peek():
        expression, times = _repeated(parser)
        if len(expressions) + times > limits.MAX_RESULTS:
            raise TooLarge(f"One text may give at most {limits.MAX_RESULTS} results.")
        expressions += [expression] * times
        parser.at += 1
    if parser.has_rolled_size and not isinstance(sheet, BlankSheet):
        from boxcars.notation.odds import check_rolled_sizes

        check_rolled_sizes({expression.root for expression in expressions})
    return DiceText(tuple(expressions), tuple(dict.fromkeys(parser.hints + parser.notes)))


def with_marked_comments(text: str) -> str:
    """Text that was saved when any words were a comment, in a form that is still rolled."""
    try:
        parse(text)
    except Refusal:
        with suppress(Refusal):
            return wording(parse(text, lenient=True))
    return text


def _repeated(parser: Parser) -> tuple[Expression, int]:
    name = ""
    if parser.text[parser.at] not in "0123456789d" or "[[" in parser.text:
        name = _unwrapped(parser)
    repeat = parser.take(_REPEAT) if "x" in parser.text or " " in parser.text else None
    times = parser.whole(repeat[1]) if repeat else 1
    start = parser.at
    root = _with_words(parser)
    if repeat:
        product = f"To multiply, write {times}*."
        if not any(terms(root)):
            raise parser.error(f"A repeat needs dice after it. {product}", repeat.end(1))
        if not times:
            raise parser.error("Repeat a roll 1 or more times.", repeat.start(1))
        if repeat[2] and not repeat[3]:
            parser.hints.append(f"{times}x gives {times} separate results. {product}")
    parser.hints += hints.other_meanings(root, parser.text[start : parser.at].strip())
    if _MAY_SLIP.search(parser.text, start) and (slip := slips.slip_in(root)):
        raise parser.error(slip, start)
    if parser.advantages:
        root = parser.take_advantages(root)
    if parser.has_advantage:
        from boxcars.notation.advantage import LOWER_IS_BETTER, turned

        if (upright := turned(root)) is not root:
            root = upright
            parser.hints.append(LOWER_IS_BETTER)
    comment = _comment(parser, parser.quote(start, parser.at)) if parser.peek() not in ";" else ""
    if (
        repeat
        and repeat[2]
        and _UNITS.match(comment)
        and ("x " not in repeat[0] or " x" in repeat[0])
    ):
        raise parser.error(
            f"To multiply, write {times}*. For separate rolls, write {times}x and then a space.",
            repeat.start(2),
        )
    return Expression(root, ": ".join(filter(None, [name, comment])) if name else comment), times


def _unwrapped(parser: Parser) -> str:
    if parser.lenient or not _MAY_BE_WRAPPED.search(parser.text, parser.at):
        return ""
    from boxcars.notation.dialects.wrappers import unwrap

    return unwrap(parser)


def _with_words(parser: Parser) -> Node:
    """One roll. Each phrase after it is turned into notation, and the roll is read again."""
    start, hinted = parser.at, len(parser.hints)
    for _ in range(limits.MAX_MODIFIERS + 1):
        root = parser.comparison()
        if parser.peek() in ";#" or parser.lenient or _is_ordinary(parser, parser.at):
            return root
        from boxcars.notation.dialects import phrases

        if against := _AGAINST_SHEET.match(parser.text, parser.at):
            parser.replace(*against.span(), ">=")
        elif not phrases.rewrite(parser, start, root):
            return root
        parser.at = start
        del parser.hints[hinted:], parser.advantages[:]
    raise TooLarge(f"A roll takes at most {limits.MAX_MODIFIERS} phrases. Write the rest as signs.")


def _is_ordinary(parser: Parser, start: int) -> bool:
    return parser.text[start - 1] == " " and dialects.are_ordinary(parser.text[start:])


def _comment(parser: Parser, roll: str) -> str:
    if parser.peek() == "!" and parser.take(re.compile(BANG_COMMENT)):
        from boxcars.notation.dialects import phrases

        is_marked = not phrases.at(parser.text, parser.at)
    else:
        is_marked = parser.peek() == "#"
        parser.take(_FULL_STOP)
    start = parser.at
    found = parser.take(_COMMENT)
    assert found
    for line in re.compile("\n").finditer(parser.typed, start, found.end()):
        if _NEXT_LINE.match(parser.text, line.end()):
            raise parser.error(
                "This line would be part of the comment above. Put ; between rolls, and a "
                "comment after the whole of its roll.",
                line.end(),
            )
    words = found[1].partition("#")[0].rstrip(" ")
    if words and not is_marked and not _is_ordinary(parser, start):
        from boxcars.notation.dialects import comments

        comments.check(parser, start, words, roll)
        if not parser.lenient and (stray := _SHEET_IN_SUM.search(words)):
            raise parser.error(
                "This sheet value is inside a comment. Join it to the roll with a sign, as in "
                "1d20+@STR.mod, or start the comment with #.",
                start + stray.start(),
            )
    return printable(parser.typed[found.start(1) : found.end(1)]).strip()
