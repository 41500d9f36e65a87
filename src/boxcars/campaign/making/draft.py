"""A character who is being made or edited: what the pickers offer, and what they come to."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from boxcars.campaign.making.picks import PICK, NumberBox, Picks
from boxcars.campaign.views.sheets import SheetView
from boxcars.core.characters.classes import bare_numbers
from boxcars.errors import Refusal
from boxcars.kit import Character, Choice, Table, common
from boxcars.kit.game.fields import fields_of
from boxcars.kit.game.sheet_values import short_name
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.common import AC, HP, LEVEL
from boxcars.kit.play.host import HostGame
from boxcars.rulefiles.book import Book, Calling
from boxcars.text import same
from boxcars.text.values import MAX_NUMBER, read_scores

_FIRST_ROLL = "first roll"


class Training(msgspec.Struct, frozen=True):
    """The checks that can be trained, as they are offered to one class."""

    fixed: list[str]
    """The class gives these."""
    of_class: list[str]
    choose: int
    others: list[str]
    times: dict[str, int]
    """As the sheet has them."""
    chosen: list[str]


class Draft:
    """A character as the pickers have them, on top of their sheet if they have one."""

    def __init__(self, game: HostGame, book: Book, sheet: SheetView | None, picks: Picks) -> None:
        self.game, self.book, self.sheet, self.picks = game, book, sheet, picks
        self.class_name = picks.text("class", sheet.calling if sheet else "")
        self.calling: Calling | None = book.classes.get(self.class_name)
        self.worn = sheet.wears.split(", ") if sheet else []
        self._trained: dict[str, int] = sheet.lists["trained"] if sheet else {}

    @property
    def scores_field(self) -> str:
        """What the boxes for abilities fill. A rule's own field is edited as text."""
        return "abilities" if self.sheet else self.book.making.field

    def held(self, name: str) -> int | None:
        """A counter's maximum, or else its value."""
        counters = self.sheet.counters if self.sheet else {}
        one = counters.get(same(name, counters) or "")
        return None if one is None else one.value if one.max is None else one.max

    def _usual_scores(self) -> dict[str, int]:
        making = self.book.making
        order = dict.fromkeys([*self.calling.abilities, *making.abilities] if self.calling else [])
        order = order if self.book.classes else dict.fromkeys(making.abilities)
        usual = {name: self._default(name) for name in making.abilities if self.calling}
        usual |= dict(zip(order, map(int, making.scores), strict=False))
        return {name: one for name, one in usual.items() if one is not None and not self.sheet}

    def abilities(self) -> list[NumberBox]:
        own, usual = self.sheet.abilities if self.sheet else {}, self._usual_scores()
        spelled, making = {short_name(name): name for name in own}, self.book.making
        offered = making.abilities if making.field == self.scores_field else []
        names = [spelled.get(one) or same(one, own) or one for one in offered]
        return [
            NumberBox(f"ability:{name}", name, own.get(name), usual.get(name, self._default(name)))
            for name in dict.fromkeys([*names, *own])
        ]

    def _default(self, name: str) -> int | None:
        text = self.game.numbers.get(name, "")
        return int(text) if text.isdecimal() else None

    def skills(self) -> list[NumberBox]:
        """Those that the game names, and leaves to a rule to roll."""
        groups = (one for one in self.game.checks.values() if one.action)
        own = self.sheet.skills if self.sheet else {}
        names = (same(name, own) or name for one in groups for name in one.names)
        return [NumberBox(f"skill:{name}", name, own.get(name), 0) for name in names]

    def numbers(self, made: Mapping[str, int] = {}) -> list[NumberBox]:
        """Life, AC and the game's plain numbers. Each follows `made` until it is typed."""
        game, life = self.game, self.game.life
        plain = [name for name in game.numbers if self._default(name) is not None]
        names = [] if game.rules else [life.counter, *[AC] * (not life.armour)]
        names += (
            [] if game.has_classes else [x for x in plain if x not in self.book.making.abilities]
        )
        return [
            NumberBox(
                f"counter:{name}",
                "Hit points" if name == HP else name,
                usual=made.get(same(name, made) or name, self.held(name) or self._default(name)),
            )
            for name in dict.fromkeys(names)
        ]

    def training(self) -> Training:
        groups = (one for one in self.game.checks.values() if "@trained" in one.number + one.roll)
        every = [*dict.fromkeys([*(x for one in groups for x in one.names), *self._trained])]
        calling = self.calling
        is_new = calling and not (self.sheet and self.sheet.calling == calling.name)
        fixed = calling.trained if calling and is_new else []
        own = calling.skills if calling else []
        return Training(
            fixed,
            own,
            calling.choose if calling and not self.sheet else 0,
            [name for name in every if name not in (*own, *fixed)],
            self._trained,
            [name for name in every if self._times(name)],
        )

    def _times(self, name: str) -> int:
        had = self._trained.get(name, 0)
        if not self.picks.on(f"trained:{name}", usual=had > 0):
            return 0
        return max(had, 2) if self.picks.on(f"twice:{name}", usual=had > 1) else 1

    def _counters(self) -> Iterator[str]:
        held = self.sheet.counters if self.sheet else {}
        for name, number in self.picks.numbers("counter").items():
            now = held.get(same(name, held) or "")
            if number is not None and now and now.max is not None:
                wounds = now.max - now.value
                left = now.value if now.value <= 0 else max(number - wounds, 1)
                yield f"{name}={min(left, number)}/{number}"
            elif number is not None:
                yield f"{name}={number}"

    def _wears(self) -> str | None:
        picks, suits = self.picks, self.book.suits
        if not ("suit" in picks or picks.under("wears")):
            return None
        suit = picks.text("suit", next((one for one in self.worn if one in suits), ""))
        extras = (one for one in self.book.armour if one not in suits)
        more = [one for one in extras if picks.on(f"wears:{one}", usual=one in self.worn)]
        return ", ".join([suit or suits[0], *more] if suit or more else []) or "none"

    def arguments(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        """Those of `add` or `set`. `typed` are the ones that the other controls gave."""
        picks, given = self.picks, {key: one for key, one in typed.items() if key != PICK}
        if "class" in picks or picks.text("level"):
            if self.calling and picks.text("level"):
                given["class"] = f"{self.class_name} {picks.number('level')}"
            elif "class" in picks:
                given["class"] = self.class_name or "none"
        for field, kind in ((self.scores_field, "ability"), ("skills", "skill")):
            usual = self._usual_scores() if kind == "ability" else {}
            if numbers := usual | picks.numbers(kind):
                more = given.get(field) or {}
                given[field] = numbers | read_scores(
                    more, field, -MAX_NUMBER, MAX_NUMBER, numberless=True
                )
        touched = dict.fromkeys([*picks.under("trained"), *picks.under("twice")])
        trained = [f"{x} x{times}" if (times := self._times(x)) else f"{x} none" for x in touched]
        level = [f"{LEVEL} {picks.number('level')}"] * bool(
            picks.text("level") and not self.calling
        )
        for field, items in (("trained", trained), ("counters", [*level, *self._counters()])):
            if items:
                given[field] = ", ".join(filter(None, [*items, given.get(field)]))
        return given | ({} if (wears := self._wears()) is None else {"wears": wears})


def offer_rolls(table: Table, who: Character) -> None:
    """A number that a rule has a newcomer roll for is one tap away, until they roll anything."""
    for field in fields_of(rules_of(table)):
        if (action := field.param.arg.importing.rolled_by) and not field.get(who):
            roll = Choice("Roll", action, {"character": who.id})
            text = f"{who} may roll for their {field.param.label}."
            table.offer(_FIRST_ROLL, text, [roll], owner=who, fleeting=True)


def figures(table: Table, who: Character) -> dict[str, int]:
    """Each counter at its full, and the numbers that the game shows beside them."""
    sheet, numbers = common(who), bare_numbers(table, who)
    found = sheet.counters | sheet.maxima
    for name in table.game.layout.stats:
        with suppress(Refusal):
            if not same(name, found) and (value := numbers.get(name)):
                found[name] = value
    return found


def modifiers(table: Table, who: Character) -> dict[str, str]:
    """Of their abilities, in a game whose checks use them."""
    game, numbers = table.game, bare_numbers(table, who)
    if game.rules or not any(".mod" in one.number + one.roll for one in game.checks.values()):
        return {}
    return {
        name: f"{numbers.work_out(game.modifier, score=score):+}"
        for name, score in who.abilities.items()
    }
