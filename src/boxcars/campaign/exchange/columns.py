"""What a header stands for. Headers are the flags of `add`, and any others that fields declare."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec

from boxcars.core import rule as core
from boxcars.kit.arguments.params import Param
from boxcars.kit.game.fields import fields_of
from boxcars.kit.parts.field import Field
from boxcars.kit.rule.rule import Rule
from boxcars.text import fold, near

NAME = "name"
SAVED_ROLLS = "saved-rolls"
_NAMES = ("character", "charactername")
# With no column of names, the first of these stands in for one. Beside one, `Player` is a person.
_STAND_INS = (
    "(monster|creature|npc|pc|char|hero|enemy|full|first)name",
    "(monster|creature|npc|pc|playercharacter|char|hero|adventurer|combatant|foe)s?|heroes",
    "enemy|enemies|who|nom|nome|nombre|naam|namn|navn",
    "players?(name)?",
)
_REMARK = re.compile(r"\([^()]*\)$")
# `STR (mod)` is not STR, and `Armor (AC)` is not an armor rating.
_OTHER_MEANING = re.compile(r"\((mod|bonus|dm|sav|award|ac\b|class)[^()]*\)$")


class Column(msgspec.Struct, frozen=True):
    """The field that a header stands for."""

    param: Param
    score: str | None = None
    """The one named number that it holds, as in `skills: Pilot`."""

    @property
    def holds_a_number(self) -> bool:
        return self.param.kind == "int" or self.score is not None


class Fit(NamedTuple):
    """How much a row looks like headers. The greater fits better."""

    named: bool = False
    """It has a column of names, and not just a stand-in for one."""
    known: int = 0
    """How many of its cells are headers. It is 0 if none can hold the names."""
    width: int = 0


@lru_cache(maxsize=1024)
def plain(header: str) -> str:
    """Case, spacing, punctuation and a remark in brackets don't count."""
    folded = fold(header[:200])
    bare = folded if _OTHER_MEANING.search(folded) else _REMARK.sub("", folded)
    return re.sub(r"[\W_]+", "", bare)


def stand_in(headers: Iterable[str]) -> str | None:
    """The header that is most likely to hold the names, where none says so."""
    usable = [header for header in headers if not header.startswith("#")]
    return next(
        (one for kind in _STAND_INS for one in usable if re.fullmatch(kind, plain(one))), None
    )


class Columns:
    """The headers that a campaign's rules know."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self.armour = next((rule.game.life.armour for rule in rules if rule.game), "")
        """The game's number that is taken off damage, if it has one."""
        self._matched: dict[str, Column | None] = {}
        self.fields: list[Field] = fields_of(rules)
        params = [
            *(one for one in core.actions["add"].own_params if one.kind != "character"),
            Param(name="saved_rolls", kind="text"),
            Param(name="retired", kind="bool"),
            *(field.param for field in self.fields),
        ]
        self.name = Column(params[0])
        self._params = dict.fromkeys(_NAMES, params[0])
        self._params |= {plain(one): p for p in params for one in p.arg.importing.headers}
        self._params |= {plain(param.label): param for param in params}
        self._params |= {plain(param.flag): param for param in params}
        self._scores = {
            plain(header): Column(param, headers[0])
            for param in params
            for headers in param.arg.importing.scores
            for header in headers
        }
        groups = (one for rule in rules if rule.game for one in rule.game.checks.values())
        skills = (name for group in groups if group.action for name in group.names)
        self._scores |= {plain(name): Column(self._params["skills"], name) for name in skills}

    def _param(self, header: str) -> Param | None:
        bare = plain(header)
        spellings = (bare, f"{bare}s", bare.removesuffix("s"), re.sub("y$", "ies", bare))
        return next((self._params[one] for one in spellings if one in self._params), None)

    def match(self, header: str) -> Column | None:
        if header not in self._matched:
            self._matched[header] = self._match(header)
        return self._matched[header]

    def _match(self, header: str) -> Column | None:
        if header.startswith("#"):
            return None
        if param := self._param(header):
            return Column(param)
        if column := self._scores.get(plain(header).removesuffix("score")):
            return column
        if parts := re.fullmatch(r"([^:.]+)[:.]\s*(\S.*)", header):
            param = self._param(parts[1])
            if param and param.kind == "scores":
                return Column(param, parts[2])
        return None

    def meant(self, header: str) -> Param | None:
        """The field that an unknown header is most likely a slip for."""
        bare = plain(header)
        if header.startswith("#") or re.search(r"\d", bare):
            return None
        close = near(bare, self._params, 0.8)
        # Country is no slip for count.
        return self._params[close] if close and len(bare) - len(close) < 2 else None

    def fit(self, row: Sequence[object]) -> Fit:
        cells = [str(cell).strip() for cell in row if cell is not None and str(cell).strip()]
        known = [column for cell in cells if (column := self.match(cell))]
        if self.name in known:
            return Fit(True, len(known))
        if any(re.fullmatch(r"[-+\d.,]+", cell) for cell in cells):
            return Fit()
        # A table that is labelled down its side has nothing in its corner.
        corner = bool(known) and not str(row[0] or "").strip()
        names = stand_in(cells)
        others = len(known) - bool(names and self.match(names))
        return Fit(False, others + 1, len(cells)) if corner or names else Fit()
