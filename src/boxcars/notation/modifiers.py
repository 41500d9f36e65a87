"""Reads the modifiers after a dice term or a group."""

import re
from collections.abc import Sequence
from typing import Literal

from boxcars.notation.cursor import SIGN, Cursor, plain_sign
from boxcars.notation.limits import MAX_DIGITS, MAX_MODIFIERS
from boxcars.notation.tree import Clamp, Condition, Count, Explode, Keep, Modifier, RerollRule
from boxcars.text.patterns import pattern

_KEEPS = {
    **dict.fromkeys(["kh", "k"], (True, False)),
    "kl": (False, False),
    **dict.fromkeys(["dl", "pl", "d"], (False, True)),
    **dict.fromkeys(["dh", "ph"], (True, True)),
}
_EXPLOSIONS: dict[str, Literal["!", "xo", "!!", "!p", "!!p"]] = {
    "!": "!",
    "x": "!",
    "e": "!",
    "ie": "!",
    "xo": "xo",
    "!!": "!!",
    "!p": "!p",
    "!!p": "!!p",
}
_BARE_NUMBER_MEANS = {"t": ">=", "f": "<="}

_CONDITION = rf"(?: *(?:{SIGN}) *-?[0-9]+|[0-9]+)"
_ONE = (
    r"(?:k[hl]?|[dp][hl])(?: *[0-9]++(?! *d[0-9])|[0-9]+)?|d[0-9]+|(?:min?|max?) *-?[0-9]+"
    rf"|(?:!!?p(?![lh])|!!?|xo?|i?e(?!x))(?:(?! ){_CONDITION})?"
    rf"|(?:r[ro]?|cs){_CONDITION}?|[tf]{_CONDITION}"
)
_MODIFIER = pattern(_ONE)
_PARTS = pattern(rf"([a-z!]+) *({SIGN})? *(-?[0-9]+)?")
_SPACED = pattern(
    rf" +(?=(?:[a-z<>=≥≤-]|(?<=[<>=≥≤]) +| +(?=[<>=≥≤]))*+[0-9!])(?=(?:{_ONE})++(?!\w))"
)
_SORT = pattern(r"s(?:[ad](?![0-9hl]))?(?![0-9f])")
# Dice Maiden starts a comment with a !, and multiplying by thousands is no explosion.
BANG_COMMENT = (
    rf"(?<= )! *(?!(?:{_ONE})++(?!\w)|(?:adv|dis)(?:advantage|antage)?\b|[0-9]+[+-]|p\b)(?=\w)"
    r"(?<![!](?=[0-9]))"
)
_TIMES = pattern(r"x(?:([0-9]{1,18})(?![0-9]|d[0-9%]|\.[0-9]|,[0-9]{3}(?![0-9d]))|([(@])|[0-9])")
_COUNT = pattern(r"([0-9]*) *[dw]")
_ROLLED_NUMBER = pattern(rf"(?: *(?:{SIGN}) *)?(?:[(@]|[0-9]*d[0-9%])")


def is_modifiers(text: str) -> bool:
    """Whether all of the text would read as modifiers, but for its spaces."""
    closed = text.replace(" ", "")
    return re.fullmatch(rf"(?=.*[0-9!])(?:{_ONE})++", closed) is not None


class ModifierReader:
    """Reads what follows the dice that begin at `start`.

    `faces` are theirs: None if they are not known, and empty for a group.
    """

    def __init__(self, cursor: Cursor, start: int, faces: Sequence[int] | None) -> None:
        self._cursor = cursor
        self._start = start
        self._faces = faces
        # What a die can show by now: unknown once a modifier has changed its value.
        self._showing = faces or None
        self._modifiers: list[Modifier] = []
        self._counts: dict[str, tuple[Condition, int]] = {}

    def read(self) -> tuple[tuple[Modifier, ...], Count | None]:
        cursor = self._cursor
        while found := self._next():
            self._refuse_more_dice(found)
            parts = _PARTS.match(found[0])
            assert parts
            name, sign, digits = parts.groups()
            if not cursor.lenient:
                self._refuse_rolled_number(name, sign, found)
            self._add(name, sign, None if digits is None else cursor.whole(digits), found.start())
            self._check_number(found.start())
        return tuple(self._modifiers), self._counting() if self._counts else None

    def _check_number(self, at: int) -> None:
        if len(self._modifiers) > MAX_MODIFIERS:
            raise self._cursor.error(f"A term takes at most {MAX_MODIFIERS} modifiers.", at)

    def _touching(self) -> re.Match[str] | None:
        return self._cursor.take(_MODIFIER)

    def _refuse_more_dice(self, found: re.Match[str]) -> None:
        """`4d6 d1` drops a die, but `1d20 d4` lacks a sign."""
        if found[0][0] != "d" or not found[0][1:].isdigit() or len(found[0]) > MAX_DIGITS:
            return
        count = _COUNT.match(self._cursor.text, self._start)
        if count and int(found[0][1:]) >= int(count[1] or 1) and int(found[0][1:]) > 1:
            raise self._cursor.error(
                f"{found[0]} would drop every die. To add dice, put + before it.", found.start()
            )

    def _multiplies(self, may: bool) -> bool:
        """Books multiply with `x5`, and Foundry explodes on 5. Where both could be, neither is."""
        cursor = self._cursor
        if not (found := _TIMES.match(cursor.text, cursor.at)):
            return False
        dice, number = cursor.quote(self._start, cursor.at), found[1] or "(…)"
        is_face = self._faces is None or (found[1] and int(found[1]) in self._faces)
        if self._faces != () and (found[2] or (found[1] and is_face)):
            raise cursor.error(
                f"x{number} could mean two things. To multiply, write {dice}*{number}. "
                f"To explode on {number}, write {dice}!{number}."
            )
        if not may:
            raise cursor.error(f"To multiply here, write {dice}*{number}.")
        return True

    def _next(self) -> re.Match[str] | None:
        cursor = self._cursor
        if cursor.text[cursor.at : cursor.at + 1] in "+*/),;":
            return None
        if cursor.text[cursor.at] == "s":
            cursor.take(_SORT)  # It changes only the order in which other rollers show the dice.
        before = cursor.at
        if not _MODIFIER.match(cursor.text, before) and not cursor.take(_SPACED):
            return None
        char = cursor.text[cursor.at]
        if char in "!x" and not cursor.lenient and self._is_no_explosion(char):
            cursor.at = before
            return None
        return cursor.take(_MODIFIER)

    def _is_no_explosion(self, char: str) -> bool:
        cursor = self._cursor
        if char == "x":
            return self._multiplies(may=not cursor.brackets)
        if re.compile("(?<=[^!] )!=").match(cursor.text, cursor.at):
            return True
        if not re.compile(BANG_COMMENT).match(cursor.text, cursor.at):
            return False
        dice = cursor.quote(self._start, cursor.at)
        cursor.hints.append(f"A ! that stands apart starts a comment. To explode, write {dice}!")
        return True

    def _refuse_rolled_number(self, name: str, sign: str | None, found: re.Match[str]) -> None:
        """`cs<(d6+2)` is not `cs`, and then a check on the total."""
        cursor = self._cursor
        if name[0] in "kdpm":
            return
        if sign and re.match("d[0-9%]", cursor.text[cursor.at : cursor.at + 2]) and name == "cs":
            raise cursor.error("Put a rolled number in brackets, as in cs>=(1d6).", found.start())
        is_bare = found[0] == name and (name == "cs" or cursor.text[cursor.at :][:1] != " ")
        rolled = _ROLLED_NUMBER.match(cursor.text, cursor.at) if is_bare else None
        if rolled and rolled[0][0] in " <>=≥≤":
            raise cursor.error(
                f"To give {name} a rolled number, put it in brackets, as in {name}>=(1d6), "
                "and start any comment with #.",
                found.start(),
            )

    def _add(self, name: str, sign: str | None, number: int | None, at: int) -> None:
        modifier: Modifier
        if name in _KEEPS:
            modifier = Keep(1 if number is None else number, *_KEEPS[name])
        elif name[0] == "m":
            modifier = Clamp(number or 0, is_minimum=name[1] == "i")
            self._showing = None
        elif name in _EXPLOSIONS:
            modifier = Explode(_EXPLOSIONS[name], self._condition(name, sign, number, at))
            if modifier.style in ("!!", "!p", "!!p"):
                self._showing = None
        elif name[0] == "r":
            lowest = Condition("=", self._faces[0] if self._faces else 1)
            modifier = RerollRule(name == "rr", self._condition(name, sign, number, at) or lowest)
        else:
            self._add_count(name, self._condition(name, sign, number, at), at)
            return
        if self._counts:
            self._cursor.hints.append("Successes are counted last, after the other modifiers.")
        self._modifiers.append(modifier)

    def _add_count(self, name: str, condition: Condition | None, at: int) -> None:
        kind = "failures" if name == "f" else "successes"
        if kind in self._counts:
            raise self._cursor.error(f"This counts {kind} twice. Leave one out.", at)
        if condition is None:
            if not self._faces:
                raise self._cursor.error("Say what counts as a success, as in cs>=5.", at)
            condition = Condition(">=", self._faces[-1])
        self._counts[kind] = condition, at

    def _counting(self) -> Count:
        failure, at = self._counts.get("failures", (None, 0))
        if "successes" not in self._counts:
            raise self._cursor.error("f takes failures off a count of successes: try cs>=7f1.", at)
        return Count(self._counts["successes"][0], failure)

    def _condition(
        self, name: str, sign: str | None, number: int | None, at: int
    ) -> Condition | None:
        if number is None:
            return None
        condition = Condition(plain_sign(sign or _BARE_NUMBER_MEANS.get(name, "=")), number)
        if self._showing is not None:
            if not condition.hits(self._showing):
                raise self._unmet(name, sign, condition, at)
            self._hint(name, sign, condition, at, self._showing)
        return condition

    def _unmet(self, name: str, sign: str | None, condition: Condition, at: int) -> Exception:
        dice = self._cursor.quote(self._start, at)
        if sign:
            test = f"{condition.sign}{condition.number}"
            rolled = f"({dice}{name})" if name in _EXPLOSIONS else dice
            way_out = f"To compare the total, write {rolled}{test}."
            if name.startswith("!!"):
                way_out += f" To count dice, write {dice}{name}cs{test}."
        else:
            way_out = "Name a face that the die has."
        wanted = f"{condition.sign} {condition.number}".removeprefix("= ")
        return self._cursor.error(f"No face of {dice} is {wanted}. {way_out}", at)

    def _hint(
        self, name: str, sign: str | None, condition: Condition, at: int, faces: Sequence[int]
    ) -> None:
        hints, number = self._cursor.hints, condition.number
        if name == "r" and sign and sign != "=":
            test = f"{condition.sign}{number}"
            hints.append(f"r{test} rerolls once. To go on until clear, write rr{test}.")
        if name == "e" and self._cursor.text[at - 1] == " ":
            hints.append(f"e{number} can explode again. For once only, write xo{number}.")
        if sign in ("<", ">"):
            hints.append(
                f"{sign}{number} leaves out {number}. To include it, write {sign}={number}."
            )
        elif name == "!" and sign == "=":
            hints.append(f"!={number} explodes on {number}. It does not mean 'not equal'.")
        elif sign:
            return
        elif name in ("e", "ie", "cs") and number < faces[-1]:
            hints.append(f"{name}{number} means just {number}. For more, write {name}>={number}.")
        elif name[0] == "r" and number > faces[0]:
            hints.append(f"{name}{number} means just {number}. For less, write {name}<={number}.")
