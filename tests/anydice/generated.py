"""Random AnyDice programs, whole and damaged, and what must hold for any text."""

import random

from boxcars import anydice
from boxcars.errors import Refusal, TooLarge
from boxcars.formula.comparing import rolls_in
from boxcars.notation.cursor import Fault
from boxcars.odds.budget import allowing

WORDS = (
    'output named "[A]" " \\ function: result: loop over if else set to A B S N : :n :s :d :? d d6 '
    '3d4 d{} {} { } [ ] ( ) .. , @ # ! - + * / ^ & | = != <= > 0 1 99999 “ ” legacy "4d6h3" f g '
    'highest of count in explode sort "explode depth" "maximum function depth" \x1b é'
)
PIECES = WORDS.split()
SIGNS = ["=", "!=", "<", "<=", ">", ">="]
DICE = ["d4", "3d4", "4d3", "2d6", "5d{-1, 0, 0, 2}", "3d(2d2)", "4d{1, 2, 7, 8, 20}"]


def pool_program(seed):
    """A function that reads its dice in the ways that can be cut short, and in some that cannot."""
    pick = random.Random(seed).choice

    def fixed():
        return pick(["1", "2", "3", "K", "K + 1", "{1, 2}", "{2, 2, 4}", "L", "#S"])

    def reading(name):
        return pick(
            [
                f"({name} {pick(SIGNS)} {fixed()})",
                f"({fixed()} {pick(SIGNS)} {name})",
                f"[count {fixed()} in {name}]",
                f"[{name} contains {pick(['2', 'K', 'L'])}]",
                f"({fixed()})@{name}",
                f"({name} + 0)",
                f"#{name}",
                f"[g {name} {fixed()}]",
                f"[h {name}]",
            ]
        )

    def statement():
        return pick(
            [
                *[f"T: T * 3 + {reading(pick('SSN'))}"] * 4,
                f"if N {pick(SIGNS)} K {{ result: {pick(['d{}', 'd3 + T', 'S', '-1'])} }}",
                f"loop X over S {{ T: T * 2 + (X {pick(SIGNS)} {fixed()}) }}",
                f"loop I over {{1..#S}} {{ T: T * 2 + (I@S {pick(SIGNS)} {fixed()}) }}",
                f"K: {pick(['K', 'N'])}",
            ]
        )

    body = " ".join(statement() for _ in range(pick([1, 2, 2, 3])))
    return f"""set "position order" to "{pick(["highest", "lowest"])} first"
    K: {pick("123")} L: {{1, 3}}
    function: g R{pick([":s", ":s", ":n", ":d", ""])} Q{pick([":n", ":s", ""])} {{
      result: {pick([f"R {pick(SIGNS)} Q", "[count Q in R]", "2@R", "R"])}
    }}
    function: h R {{ result: {pick(["R > K", "1@S", "[g R 2]"])} }}
    function: f S:s and N:n {{ T: 0 {body} result: T }}
    output [f {pick(DICE)} and {pick(["2", "d4", "2d3"])}]"""


def any_program(seed):
    pick = random.Random(seed).choice

    def value(depth):
        if not depth:
            return pick(["0", "1", "2", "7", "-3", "A", "B", "d{}", "{}", "{1..3}", *DICE])
        a, b = value(depth - 1), value(pick([0, depth - 1]))
        return pick(
            [
                *[f"({a} {pick([*SIGNS, *'++--**/^&|@d'])} {b})"] * 6,
                f"{pick('-!#d')}({a})",
                f"{{{a}{pick([',', '..', ':'])} {b}}}",
                f"[{pick(['highest', 'lowest', 'middle'])} {a} of {b}]",
                f"[{pick(['highest of', 'lowest of', 'f'])} {a} and {b}]",
                f"[{pick(['absolute', 'explode', 'sort', 'reverse', 'maximum of'])} {a}]",
                f"[count {a} in {b}]",
                f"[{a} contains {b}]",
            ]
        )

    kinds = [pick([":n", ":s", ":d", ""]) for _ in "ab"]
    return f"""A: 2 B: {pick(DICE)} set "maximum function depth" to 3
    function: f A{kinds[0]} and C{kinds[1]} {{
      loop I over {{1..2}} {{ if #C > I {{ B: {value(1)} }} }}
      result: {value(1)}
    }}
    output {value(2)} named "[A] [B]"
    output [f {value(1)} and {value(0)}]"""


def text_of(data):
    """Low bytes stand for themselves, and high ones for pieces of the language."""
    return "".join(chr(byte) if byte < 128 else f"{PIECES[byte % len(PIECES)]} " for byte in data)


def mutated(seed, edits):
    text = (any_program if seed % 2 else pool_program)(seed)
    for where, what in zip(edits[::2], edits[1::2], strict=False):
        at = where * len(text) // 256
        text = text[:at] + (PIECES[what % len(PIECES)] if what % 4 else "") + text[at + what % 5 :]
    return text


def check_any_program(text):
    """It has whole odds, or is too large, or has a fault at a place."""
    rolls_in(text)
    try:
        with allowing(0.02):
            results = anydice.run(text).results
    except Refusal as refusal:
        assert "\x1b" not in str(refusal)
        assert isinstance(refusal, TooLarge) or (
            isinstance(refusal, Fault) and 0 <= refusal.at <= len(text)
        )
        return
    for _, odds, _ in results:
        assert not odds or odds.at_least(odds.ranks()[0]) == 1
        assert all(type(outcome) is int and weight > 0 for outcome, weight in odds.weights())
