"""Random scripts that are mostly valid, and small enough to run down every branch."""

import random
import re
from fractions import Fraction
from unittest.mock import patch

from boxcars.dice import RandomDice, faces_of
from boxcars.errors import Refusal
from boxcars.formula import read
from boxcars.formula.plain import DiceFormula
from boxcars.notation.roller import as_dice
from boxcars.odds import Distribution
from boxcars.scripts.odds import script_odds
from boxcars.scripts.play import ScriptRoll
from boxcars.scripts.roller import ScriptRoller

SIGNS = [">=", "<=", ">", "<", "=", "!="]
SIZES = ["2", "3", "3", "4", "F", "{0,1,1,3}", "{-2,1,90}", "{1..3: 2, 5}"]
MODIFIERS = ["kh1", "kl1", "dl1", "kh2", "!", "!", "!!", "xo", "ro1", "min2", "!kh2", "kh1!", "!p"]


class Writer:
    """Writes one script. `dice` is how many more it may roll."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.dice = self.random.randint(3, 6)
        self.numbers, self.pools, self.symbols, self.records = ["n"], [], [], []
        self.functions, self.decks = [], []
        self.names = 0

    def pick(self, *options):
        option = self.random.choice(options)
        return option() if callable(option) else option

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def small(self):
        return self.pick("0", "1", "1", "2", "2", "3", "n")

    def amount(self, depth):
        return self.pick(self.small, self.small, lambda: f"(abs(floor({self.number(depth)})) % 3)")

    def test(self, depth):
        return self.pick(
            self.small,
            lambda: f"{self.small()}..{self.pick('3', '3', '4')}",
            lambda: f"{self.pick(*SIGNS)} {self.small()}",
            lambda: f"{self.pick(*SIGNS)} {self.number(depth)}",
            lambda: f"{self.pick('', '!= ')}{{{self.small()}, {self.known_number()}}}",
            lambda: self.named("odd"),
            lambda: f"x -> x % 2 {self.pick(*SIGNS)} {self.known_number()}",
            lambda: f"x -> x = {self.pick('highest', 'count')}({self.known_pool()}) or x = 1",
        )

    def named(self, function):
        self.functions.append(function)
        return function

    def change(self):
        """A function of one die."""
        pure = self.pick("min(x, 2)", "3 - x", "x % 2", "x", lambda: f"x * {self.known_number()}")
        if self.random.random() < 0.6 or not self.count():
            return self.pick(f"x -> {pure}", f"x -> {pure}", lambda: self.named("twice"))
        return "x -> " + self.pick("x + 1d2", "1d2", f"if x = 1 then 1d2 else {pure}")

    def rerolled(self, depth):
        dice = f"{self.count()}d{self.pick('2', '3', '3', '{0,2,2}', '(n + 1)', '2!')}"
        part = self.pick("lowest(r)", "highest(r, n)", lambda: self.test(0))
        return self.pick(
            f"(let r = {dice}; reroll(r, {part}))",
            lambda: f"(let r = {self.pool(depth)}; reroll(r, {part}, 1d2))",
        )

    def cards(self):
        """A pool of records that all have a `face` and a `size`."""
        if self.decks and self.random.random() < 0.7:
            return self.pick(*self.decks)
        count = self.count()
        return self.pick(
            f"draw({count}, deck(face: 1..3, size: {{2, 4}}))",
            f"sized({count}d2, {self.count()}d3)",
            f"{count}d{{{{face: 1, size: 2}}: 2, {{face: 2, size: 1}}, {{face: 1, size: 1}}}}",
            f"repeat({count}, {{face: 1d2, size: n}})",
            lambda: f"{self.pick('highest', 'lowest', 'matches')}({self.cards()}, {self.small()})",
            lambda: f"only({self.cards()}, {self.pick('> 1', '{1, 3}', 'c -> c.face < c.size')})",
            lambda: f"without({self.cards()}, highest({self.cards()}))",
        )

    def count(self):
        count = min(self.dice, self.pick(1, 1, 2, 2, 3))
        self.dice -= count
        return count

    def roll(self, depth):
        if not (count := self.count()):
            return self.pick("pool(1, 2, 2)", "pool()", "3")
        times = self.pick(count, count, count, lambda: f"({self.number(0)} > 1) ")
        return self.pick(
            lambda: f"{times}d{self.pick(*SIZES)}",
            lambda: f"{times}d{self.pick(*SIZES)}",
            lambda: f"{times}d{self.pick(*SIZES[:4])}{self.pick(*MODIFIERS)}",
            lambda: f"{count}d(1 + {self.amount(depth)})kh({self.amount(0)})",
            lambda: f"draw({count}, pool(1..3: 2, {self.pick('7', self.known_pool)}))",
            lambda: f"repeat({count}, {self.pick('1d3', 'd{0,0,2}')} + {self.known_number()})",
        )

    def known_pool(self):
        return self.pick(*self.pools) if self.pools else "pool(1, 3, 3)"

    def known_number(self):
        return self.pick(self.small, *self.numbers, lambda: f"count({self.known_pool()}, > 1)")

    def pool(self, depth):
        if not depth:
            return self.pick(*[self.known_pool] * 2 * len(self.pools), lambda: self.roll(0))
        inner = lambda: self.pool(self.random.randrange(depth))  # noqa: E731
        return self.pick(
            inner,
            lambda: self.roll(depth - 1),
            lambda: f"pool({inner()}, {inner()})",
            lambda: f"pool({inner()}: 2, {self.number(depth - 1)})",
            lambda: f"only({inner()}, {self.test(depth - 1)})",
            lambda: f"{self.pick('highest', 'lowest')}({inner()})",
            lambda: f"{self.pick('highest', 'lowest', 'matches')}({inner()}, {self.amount(0)})",
            lambda: f"{self.pick('without', 'shared')}({inner()}, {inner()})",
            lambda: f"{self.pick('unique', 'sets', 'sets')}({inner()})",
            lambda: f"{{{inner()}, {self.number(0)}}}{self.pick('kh1', 'dl1', 'dh1')}",
            lambda: f"(if {self.check(depth - 1)} then {inner()} else {inner()})",
            lambda: self.call("push", inner()),
            lambda: f"each({inner()}, {self.change()})",
            lambda: self.rerolled(depth - 1),
            lambda: f"{self.cards()}.{self.pick('face', 'size')}",
            lambda: self.pick(
                f"sets({self.cards()})", f"each({self.cards()}, c -> c.size - c.face)"
            ),
        )

    def call(self, function, *arguments):
        if function != "twice" and not self.count():
            return arguments[0]
        self.functions.append(function)
        return f"{function}({', '.join(arguments)})"

    def number(self, depth):
        if not depth:
            fields = [f"{record}.a" for record in self.records]
            counts = [f'count({pool}, "{self.pick("x", "y")}")' for pool in self.symbols]
            return self.pick(self.known_number, lambda: self.pool(0), *fields, *counts * 2)
        inner = lambda: self.number(self.random.randrange(depth))  # noqa: E731
        pool = lambda: self.pool(self.random.randrange(depth))  # noqa: E731
        counted = lambda: f"count({pool()}, {self.test(depth - 1)})"  # noqa: E731
        return self.pick(
            counted,
            counted,
            lambda: self.pool(depth),
            lambda: f"({counted()} - 2 * {self.pick(counted, inner)})",
            lambda: f"{self.pick('count', 'total', 'straight')}({pool()})",
            lambda: f"highest(sets({pool()}))",
            lambda: f"beats({pool()}, {pool()})",
            lambda: f"({inner()} {self.pick('+', '+', '-', '*')} {inner()})",
            lambda: f"({inner()} {self.pick('/', '//', '%', '^')} {self.pick('2', '3')})",
            lambda: f"{self.pick('min', 'max')}({inner()}, {self.pick(self.small, inner)})",
            lambda: f"({self.check(depth)})",
            lambda: f"(if {self.check(depth - 1)} then {inner()} else {inner()})",
            lambda: f"({self.block(depth - 1, self.number)})",
            lambda: self.step(pool(), pool()),
            lambda: f"{self.pick('total', 'straight', 'count', 'abs')}({self.cards()})",
            lambda: self.call(
                self.pick("again", "tally", "pick", "twice", "sum", "flip"), self.amount(0)
            ),
        )

    def step(self, *pools):
        self.functions.append("step")
        walk = self.pick("by_face", "by_face_down")
        return f"{walk}(step, {{last: 0, sum: 0}}, {', '.join(pools)}).sum"

    def check(self, depth):
        simple = lambda: f"{self.number(depth)} {self.pick(*SIGNS)} {self.small()}"  # noqa: E731
        return self.pick(
            simple,
            simple,
            lambda: f"{self.number(0)} {self.pick(*SIGNS)} floor({self.number(0)})",
            lambda: f"{simple()} {self.pick('and', 'or', 'and not')} {simple()}",
        )

    def block(self, depth, result, is_outermost=False):
        lists = self.numbers, self.pools, self.symbols, self.records, self.decks
        sizes, lines = list(map(len, lists)), []
        for _ in range(self.random.randint(1, 3)):
            names, value = self.pick(
                lambda: (self.pools, self.roll(0)),
                lambda: (self.pools, self.roll(0)),
                lambda: (self.pools, self.pool(depth)),
                lambda: (self.numbers, self.number(depth)),
                lambda: (self.numbers, self.number(depth)),
                lambda: (self.symbols, f'{self.count()}d{{"": 2, "x", "x+x+y", "y"}}'),
                lambda: (self.decks, self.cards()),
                lambda: (self.records, f"{{b: {self.number(0)}, a: {self.pool(0)}}}"),
            )
            names.append(self.name())
            lines.append(f"let {names[-1]} = {value}")
        if is_outermost and self.random.random() < 0.15:
            lines[1:1] = [f"let g = 1d3; given g {self.pick('!= 2', '> 1', '>= n')}"]
            self.numbers.append("g")
        lines.append(result(depth))
        for names, size in zip(lists, sizes, strict=True):
            del names[size:]
        return "; ".join(lines)

    def choice(self, depth):
        name = self.name()
        if self.random.random() < 0.4:
            line = f"choose {name} among {self.pool(0)}"
            self.pools.append(name)
        else:
            line = (
                f"choose {name} from {self.pick('0..2', 'yes, no', lambda: self.pool(0) + ', 2')}"
            )
            self.numbers.append(name)
        pushed = self.call("push", self.known_pool())
        return (
            f"{line}; {name} % 2 * {self.pick(pushed, self.number(0))} - {self.number(depth)} % 3"
        )

    def result(self, depth):
        return self.pick(
            lambda: self.number(depth),
            lambda: self.check(depth),
            lambda: f"{{x: {self.number(depth)}, y: {self.check(0)}, z: {self.number(1)}}}",
            lambda: f'if {self.check(depth)} then "up" else if {self.check(1)} then "on" else "in"',
            lambda: f"{self.number(depth)}: 0- low, 1-2 middle, 3+ high",
            lambda: self.choice(depth),
            lambda: f"let w = {self.number(depth)}; if w > 1 then w else ({self.choice(depth)})",
        )

    def script(self):
        body = self.block(self.random.randint(1, 2), self.result, is_outermost=True)
        definitions = [FUNCTIONS[name] for name in dict.fromkeys(self.functions)]
        return "\n".join([f"ask n = {self.pick(1, 2)}", *definitions, body])


FUNCTIONS = {
    "push": "def push(p) = pool(only(p, > 1), min(1, count(p, <= 1)) d3)",
    "odd": "def odd(x) = x % 2 = 1",
    "twice": "def twice(x) = if x > n then x else 2 * x",
    "again": "def again(n) = if n <= 0 then 1d2 else if 1d3 = 1 then n else again(n - 1)",
    "tally": "def tally(left) = if left <= 0 then 0 else max(1d2, 1 + tally(left - 1d2))",
    "sum": "def sum(left) = if left <= 0 then 1d2 else 1d2 + (n + sum(left - 1d2))",
    "flip": "def flip(left) = if left <= 0 then 1d3 = 1 else 1d2 = 1 and not flip(left - 1)",
    "pick": 'def pick(left) = let r = 1d3; if left = 0 then r else choose m from "keep", "roll"; '
    'if m = "keep" then r else pick(left - 1)',
    "points": "def points(s, face, k) = if face = 1 then s + k else s + face * (k // n) - 1",
    "tallies": "def tallies(s, face, k) = if face = 3 then s else "
    "{up: s.up + k * s.top, down: if k > 1 then s.down - face else s.down, top: min(2, face)}",
    "latest": "def latest(s, face, k) = if k >= 2 then face else min(s + 1, 3)",
    "step": "def step(s, face, a, b) = {sum: s.sum + (face - s.last) * max(a - b, 0), last: face}",
}


def script_text(seed):
    return Writer(seed).script()


class PoolWriter(Writer):
    """Writes a script that reads a few pools in many ways, and that rolls nothing else."""

    def script(self):
        first, second = self.pick(2, 3, 3, 4), self.pick(1, 2)
        size, other = (self.pick("3", "3", "4", "{0,1,1,3}", "{-2,1,2}", "{1,2,90}") for _ in "ab")
        test = self.pick("1", "<= 2", "!= 1", "{1, 3}")
        p, q = self.pick(
            (f"{first}d{size}", f"{second}d{other}"),
            (f"{first}d{size}", f"{second}d{other}"),
            (f"{first + 1}d3", "pool(1, 3, 3)"),
            (f"pool({second}d2, 1d{size}, 1d3)", f"1d{other}"),
            (f"2d3{self.pick('!', '!!', '!>=2', 'ro1')}", "1d3"),
            (f"{second + 1}d3", f"count(p, {test}) d{other}"),
            ("3d3", f"pool(only(p, {test}), (3 - count(only(p, {test}))) d2)"),
            ("2d3", f"reroll(reroll(p, {test}), 1)"),
            (f"draw({first}, pool(1..4: 2))", f"{second}d2"),
            (f"draw({second}, cards)", "draw(2, without(cards, p))"),
            ("draw(1, cards)", "pool(draw(1, without(cards, p)), draw(2, without(cards, p)))"),
            ("draw(3, suited).rank", "1d3"),
            ("hand.rank", "hand.suit"),
            ("highest(mixed, 2).face", "without(mixed, highest(mixed)).size"),
        )
        lines = ["let cards = pool(1..3: 2, 5)", "let suited = deck(rank: 1..3, suit: 1..2)"]
        lines += ["let hand = draw(3, suited)"] * ("hand" in p)
        lines += ["let mixed = sized(2d2, 1d3, 1d4)"] * ("mixed" in p)
        lines += [f"let p = {p}", f"let q = {q}"]
        self.pools += ["p", "p", "q"]
        for _ in range(self.pick(0, 1, 2, 2)):
            names, value = self.pick((self.pools, self.pool), (self.numbers, self.number))
            lines.append(f"let {(name := self.name())} = {value(2)}")
            names += [name] * 2
        lines.append(
            self.pick(
                lambda: self.number(2),
                lambda: f"{self.number(2)} {self.pick('+', '-', '+ 3 *')} {self.number(2)}",
                lambda: f"{{x: {self.number(2)}, y: {self.check(1)}, z: {self.number(1)}}}",
                lambda: f"if {self.check(1)} then {self.number(2)} else {self.number(2)}",
            )
        )
        definitions = [FUNCTIONS[name] for name in dict.fromkeys(self.functions)]
        return "\n".join(["ask n = 2", *definitions, *lines])

    def amount(self, depth):
        return self.pick(self.small, self.small, lambda: f"abs({self.pick(*self.numbers)}) % 4")

    def pool(self, depth):
        if not depth:
            return self.known_pool()
        inner = lambda: self.pool(self.random.randrange(depth + 1) // 2 * (depth - 1))  # noqa: E731
        end = lambda: self.pick("highest", "lowest")  # noqa: E731
        own = self.known_pool()
        return self.pick(
            inner,
            lambda: f"{self.pick('pool', 'without', 'without', 'shared')}({inner()}, {inner()})",
            lambda: f"pool({inner()}: 2, {self.pick('2', *self.numbers)})",
            lambda: f"only({inner()}, {self.test(0)})",
            lambda: f"{end()}({inner()})",
            lambda: f"{self.pick(end, end, 'matches')}({inner()}, {self.amount(0)})",
            lambda: f"without({own}, {end()}({own}, {self.amount(0)}))",
            lambda: f"{end()}(matches({own}, highest(sets({own}))), {self.pick(1, 2, 9)})",
            lambda: f"only({inner()}, {self.pick(*SIGNS)} {end()}({inner()}))",
            lambda: f"{self.pick('unique', 'sets', 'sets')}({inner()})",
            lambda: f"each({inner()}, x -> {self.pick('min(x, 2)', 'x % 2', '3 - x')})",
        )

    def number(self, depth):
        pool = lambda: self.pool(depth)  # noqa: E731
        return self.pick(
            lambda: f"count({pool()}, {self.test(0) if depth else 1})",
            lambda: f"{self.pick('count', 'total', 'total', 'straight')}({pool()})",
            lambda: f"total({self.pick('highest', 'lowest')}({pool()}))",
            lambda: f"min(2, {self.pick('count', 'straight', 'highest')}({pool()}))",
            lambda: self.pick(f"beats({pool()}, {pool()})", self.step(pool(), pool())),
            lambda: self.walk(self.pick("points", "latest"), pool()),
            lambda: self.tallies(pool()),
            *self.numbers[1:],
        )

    def tallies(self, pool):
        self.functions.append("tallies")
        walk = f"by_face(tallies, {{up: 1, top: 0, down: n}}, {pool})"
        return f"(let r = {walk}; r.up * r.down + r.top)"

    def walk(self, function, pool):
        self.functions.append(function)
        return f"{self.pick('by_face', 'by_face_down')}({function}, 1, {pool})"


class TooManyBranches(Exception):
    """A script has too many ways to fall for the slow twin."""


class _NeedsDie(Exception):
    """The faces that were given have run out."""


class _NotGiven(Exception):
    """The roll would start again, so this branch is left out of the odds."""


class _Prefix:
    """Dice that give the faces chosen so far, and then stop the roll."""

    def __init__(self, faces):
        self._faces = iter(faces)

    def each(self, count, sides):
        faces = tuple(next(self._faces, None) for _ in range(count))
        if None in faces:
            raise _NeedsDie(faces_of(sides))
        return faces


def down_every_branch(script, depth, most=3_000, pick=None):
    """The odds of each result, and of a cut. `pick` takes each option's odds, and gives one."""
    left = [most]

    def odds(faces, choices):
        left[0] -= 1
        if left[0] < 0:
            raise TooManyBranches
        try:
            roll = ScriptRoll(script, _Prefix(faces), choices=choices, depth=depth)
        except _NotGiven as void:
            return {(_NotGiven, True): Fraction(1)} if void.args[0] else {}
        except _NeedsDie as needed:
            (sides,), found = needed.args, {}
            for face in set(sides):
                for key, chance in odds((*faces, face), choices).items():
                    found[key] = found.get(key, 0) + chance * sides.count(face) / len(sides)
            return found
        if roll.waiting:
            return pick([odds(faces, (*choices, label)) for label in roll.waiting.labels])
        return {(roll.outcome, _is_cut(roll._named)): Fraction(1)}

    def voided(roller, _since):
        # A roll that is set aside counts as cut too: had it gone on, it might have stood.
        roller.note_unnamed_dice()
        raise _NotGiven(_is_cut(roller.named))

    with patch.object(ScriptRoller, "_voided", voided):
        both = odds((), ("best",) * (script.has_choices and not pick))
    stood = Distribution({pair: p for pair, p in both.items() if pair[0] is not _NotGiven})
    cut = sum(p for (_, is_cut), p in both.items() if is_cut) / sum(both.values())
    return stood.map(lambda pair: pair[0]), cut


def _is_cut(named):
    dice = (die for one in named for _, own in one.records for die in as_dice(own))
    return any("cut" in die.marks for die in dice)


PIECES = [
    *'0123456789d(){}+-*/%^<>=!,;:#."@|[] \n',
    *["let x = ", " x ", " n ", "if ", " then ", " else ", " and ", " or ", "not ", "..", "yes"],
    *["def f(x) = ", "f(", "choose c from ", "choose c among ", "ask a = ", 'grades "a" | "b";'],
    *["each(", "reroll(", "sized(", "deck(a: ", " -> ", "given ", " vs ", ".size"],
    *["count(", "pool(", "sets(", "draw(", "repeat(", "highest(", "by_face(", "{a: ", ".a", '"a"'],
    *[
        "2d6",
        " d6",
        "d{",
        "kh(",
        "cs>=(",
        "!",
        " adv",
        "999999",
        "0.5",
        ": 1- a, 2+ b",
        "\x1b",
        "“",
    ],
]
_TOKEN = re.compile(r'\w+|"[^"]*"|.', re.DOTALL)


def mutated(seed, edits):
    """A generated script after edits of three bytes each: what to do, where and with what."""
    tokens = _TOKEN.findall(script_text(seed))
    for kind, place, piece in zip(edits[::3], edits[1::3], edits[2::3], strict=False):
        at = place * len(tokens) // 256
        new = (
            tokens[piece * len(tokens) // 256]
            if kind & 2 and tokens
            else PIECES[piece % len(PIECES)]
        )
        tokens[at : at + (kind & 1)] = [new] if kind & 12 else []
    return "".join(tokens)


def check_any_text(text):
    """A text is refused in safe words, or else its roll replays and is among its odds."""
    try:
        formula = read(text)
        if isinstance(formula, DiceFormula):
            return "plain"
        roll = formula.roll(RandomDice(len(text)))
        assert "\x1b" not in str(roll)
        assert formula.replay(roll.faces, roll.choices).outcome == roll.outcome
        odds = script_odds(formula.script, quick=True)
    except Refusal as refusal:
        assert "\x1b" not in str(refusal)
        return "refused"
    assert sum(chance for _, chance in odds.items()) == 1
    assert odds.p(roll.outcome) > 0
    assert odds.cut < 1e-9
    return "solved"
