"""Reads a whole text: repeats, advantage, comments, and several results."""

import re
from functools import lru_cache

from msgspec.structs import replace

from boxcars.dice import Die, faces_of
from boxcars.errors import Refusal, TooLarge
from boxcars.notation import limits
from boxcars.notation.cursor import printable
from boxcars.notation.modifiers import is_modifiers
from boxcars.notation.parser import ADVANTAGE, Parser
from boxcars.notation.tree import (
    Call,
    Comparison,
    Condition,
    Explode,
    Expression,
    Group,
    Keep,
    Labelled,
    Negative,
    Node,
    Product,
    Reading,
    Sum,
    Term,
    children,
    rolls_under,
    terms,
)
from boxcars.notation.writer import write

_REPEAT = re.compile(r" *([0-9]+)(?: *(x)( *)(?=[^ ])| +(?=[0-9]+ *d))")
# A semicolon ends a comment only if another roll follows it.
_COMMENT = re.compile(
    r"#?(.*?)(?=; *(?:$|[-+({0-9]|d[0-9%f{(]|(?:floor|ceil|round|abs|min|max) *\()|$)", re.DOTALL
)
_ARITHMETIC = r"(?:[-+*/<>=≥≤] *[0-9(]|[-+*/] *d[0-9%])"
_SIGNS_ONLY = "+-*/<>=,.^%&|()]{}!"


def parse(text: str) -> Reading:
    """Read dice text, or refuse it with a caret under the fault."""
    if len(text) > limits.MAX_CHARACTERS:
        raise TooLarge(f"Dice text may have at most {limits.MAX_CHARACTERS:,} characters.")
    parser = Parser(text)
    if not parser.peek():
        raise Refusal("There is nothing to roll. Give dice, such as 2d6+1.")
    expressions: list[Expression] = []
    while parser.peek():
        expression, times = _repeated(parser)
        if len(expressions) + times > limits.MAX_RESULTS:
            raise TooLarge(f"One text may give at most {limits.MAX_RESULTS} results.")
        expressions += [expression] * times
        parser.at += 1
    if parser.has_rolled_size:
        from boxcars.notation.odds import check_rolled_sizes

        check_rolled_sizes({expression.root for expression in expressions})
    return Reading(tuple(expressions), tuple(dict.fromkeys(parser.hints)))


# A table rolls the same few texts all evening.
parse_cached = lru_cache(maxsize=256)(parse)


def _repeated(parser: Parser) -> tuple[Expression, int]:
    repeat = parser.take(_REPEAT)
    times = parser.whole(repeat[1]) if repeat else 1
    root = parser.comparison()
    if repeat:
        product = f"To multiply, write {times}*."
        if not any(terms(root)):
            raise parser.error(f"A repeat needs dice after it. {product}", repeat.end(1))
        if not times:
            raise parser.error("Repeat a roll 1 or more times.", repeat.start(1))
        if repeat[2] and not repeat[3]:
            parser.hints.append(f"{times}x gives {times} separate results. {product}")
    if isinstance(root, Comparison):
        _hint_at_single_dice(parser, root)
    if parser.advantages:
        root = _with_advantage(parser, root)
    return Expression(root, _comment(parser) if parser.peek() not in ";" else ""), times


def _hint_at_single_dice(parser: Parser, check: Comparison) -> None:
    """Other rollers read `10d10>7` as a count, and `2d6! >=5` as the faces that explode."""
    term, target = check.left, getattr(check.right, "value", None)
    if not isinstance(term, Term) or term.counting or not isinstance(target, int):
        return
    if not isinstance(term.sides, int | Die):
        return
    faces = faces_of(term.sides)
    if not 0 < Condition(check.sign, target).hits(faces) < len(faces):
        return
    dice, test = write(term), f"{check.sign}{target}"
    last = term.modifiers[-1] if term.modifiers else None
    if isinstance(last, Explode) and not last.on:
        parser.hints.append(f"This compares the total. To explode on {test}, write {dice}{test}.")
    elif term.count != 1 and not isinstance(last, Keep):
        parser.hints.append(f"This compares the total. To count dice, write {dice}cs{test}.")


def _with_advantage(parser: Parser, root: Node) -> Node:
    words, parser.advantages = parser.advantages, set()
    if not any(terms(root)):
        raise Refusal("Advantage needs dice to roll twice, as in 1d20+5 adv.")
    if len(words) == 2:
        parser.hints.append("Advantage and disadvantage cancel.")
        return root
    under = isinstance(root, Comparison) and rolls_under(root)
    if under:
        parser.hints.append("This check rolls under, so the lower roll is the better one.")
    return _first_term_twice(root, Keep(1, highest=("adv" in words) != under))


def _first_term_twice(node: Node, keep: Keep) -> Node:
    if isinstance(node, Term) or (isinstance(node, Group) and node.pooled):
        return Group((node, node), (keep,))
    parts = list(children(node))
    first = next(index for index, part in enumerate(parts) if any(terms(part)))
    parts[first] = _first_term_twice(parts[first], keep)
    if isinstance(node, Negative | Labelled):
        return replace(node, operand=parts[0])
    if isinstance(node, Comparison):
        return Comparison(parts[0], node.sign, parts[1])
    field = {Group: "members", Sum: "parts", Product: "factors", Call: "arguments"}[type(node)]
    return replace(node, **{field: tuple(parts)})


def _comment(parser: Parser) -> str:
    start, char = parser.at, parser.peek()
    found = parser.take(_COMMENT)
    assert found
    if char != "#":
        _check_bare_comment(parser, start, found[1].partition("#")[0].rstrip(" "))
    return printable(parser.typed[found.start(1) : found.end(1)]).strip()


def _check_bare_comment(parser: Parser, start: int, words: str) -> None:
    """A comment with no # must not swallow what was meant as part of the roll."""
    char, shown = words[0], parser.quote(start, start + len(words))
    if char in ")}]":
        raise parser.error(f"This {char} closes nothing. Leave it out.", start)
    if char == ",":
        raise parser.error("Put ; between separate rolls.", start)
    if char in "0123456789({":
        raise parser.error("A sign is missing. Put + or * here, or ; between rolls.", start)
    if re.fullmatch(r"x *[0-9.]+", words):
        raise parser.error(f"To multiply, write *{words[1:].strip()}.", start)
    if is_modifiers(words):
        closed = words.replace(" ", "")[:40]
        raise parser.error(f"Put {closed} straight after its dice, with no spaces.", start)
    if parser.text[start - 1] != " " or char in _SIGNS_ONLY:
        raise parser.error(
            f"Cannot read {shown!r}. Modifiers look like kh3, !, r1 or cs>=5; "
            "a comment starts with #.",
            start,
        )
    if re.match(rf"\w+ *(?<!\w(?=-)){_ARITHMETIC}", words):
        raise parser.error(
            "A word is in the middle of the sum. Write a label as 1d8[fire]+2, "
            "or start a comment with #.",
            start,
        )
    like_dice = rf"[0-9%]|\b(?:{ADVANTAGE.pattern})|^(?:vs|versus|k[hl]?|[dp][hl])\b"
    if re.search(like_dice, words) or is_modifiers("".join(words.split()[:2])):
        parser.hints.append(f"{shown!r} is a comment, and changes nothing in the roll.")
