"""A program as it was read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

COMPARING = frozenset({"=", "!=", "<", "<=", ">", ">="})


class Construct(NamedTuple):
    """A statement or an expression, which starts at the character `at`.

    | kind | text | parts |
    | number, name, string | as typed | |
    | unary | the sign | the operand |
    | chain | the signs, between spaces | the operands, to be worked from the left |
    | sequence | | its items |
    | range, repeat | | the two ends; the item and how often |
    | call | the function's shape, such as `highest ? of ?` | the arguments |
    | block | | its statements |
    | assign | the name | the value |
    | if | | each condition and its block, and then any block for `else` |
    | loop | the name | the sequence and the block |
    | result | | the value |
    | output | | the value, and any string that names it |
    | set | the setting | the value |
    | function | its shape | the parameters and the block |
    | n, s, d, ? | the name of a parameter of that type | |
    """

    kind: str
    at: int
    text: str = ""
    parts: tuple[Construct, ...] = ()

    def walk(self) -> Iterator[Construct]:
        """This and all that is in it."""
        waiting = [self]
        while waiting:
            yield (found := waiting.pop())
            waiting += found.parts
