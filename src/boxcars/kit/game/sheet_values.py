"""The numbers that dice text reads from sheets: `@STR.mod`, `@HP.max`, `@target.AC`."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from boxcars.dice import GivenDice
from boxcars.errors import Flag, NotAllowed, Refusal
from boxcars.formula import read, references
from boxcars.kit.arguments.importing import ABILITIES
from boxcars.kit.game.numbers import LiveNumber, by_name
from boxcars.kit.game.tags import Given, Tagging, gifts_of
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.common import HP, CommonSettings, common
from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character
from boxcars.text import alike, fold, loose, near, only, quoted, same

if TYPE_CHECKING:
    from boxcars.notation.sheet import Reference

_STAND_IN = 10
_PUT_IT_ON = "Put it on the sheet, or type a number."
_SAME_NUMBER = (*ABILITIES, (HP, "hit points"), ("AC", "armor class", "armour class"))


def is_open(table: Table, character: Character) -> bool:
    """May everyone know this character's numbers?"""
    return character.monster and table.settings(CommonSettings).monster_numbers == "shown"


def _on_sheet(name: str, numbers: Collection[str]) -> str | None:
    """The sheet's own word for it, which may be the short or the long one."""
    return name if name in numbers else _among(name, tuple(numbers))


@lru_cache(maxsize=1024)
def _among(name: str, numbers: tuple[str, ...]) -> str | None:
    names = (name, *_other_names(name))
    return next(filter(None, (only(one, alike(one, numbers)) for one in names)), None)


@lru_cache(maxsize=1024)
def _other_names(name: str) -> tuple[str, ...]:
    return next((names for names in _SAME_NUMBER if loose(name) in map(loose, names)), ())


def is_hidden(table: Table, character: Character) -> bool:
    """Are their numbers kept from the person acting?"""
    return not (table.by.plays(character.id) or is_open(table, character))


def short_name(name: str) -> str:
    """DEX for Dexterity, and so on."""
    return next(iter(_other_names(name)), name)


@lru_cache(maxsize=1024)
def _worked_out(text: str, *values: tuple[str, int]) -> int:
    rolled = read(text, dict(values)).roll(GivenDice(()))
    return int(rolled.total or 0 if rolled.success is None else rolled.success)


def for_name(formula: str, name: str, ability: str, character: Character) -> str:
    """A formula of a group of checks, for one of its names."""
    trained = common(character).trained
    times = trained.get(same(name, trained) or "", 0)
    words = {"ability": f"@{{{ability}}}", "number": f"@{{{name}}}", "trained": str(times)}
    return re.sub(
        r"(?i)@(ability|number|trained)\b", lambda found: words[found[1].lower()], formula
    )


class SheetNumbers:
    """One character's numbers: their sheet's, then their game's, with what their tags add."""

    def __init__(self, table: Table, owner: Character, more: Sequence[Tagging] = ()) -> None:
        self._table, self._owner, self._more = table, owner, more
        self.counted: dict[Given, None] = {}
        """The effects of tags on the numbers that have been read."""

    @cached_property
    def gifts(self) -> list[Given]:
        return gifts_of(self._table, self._owner, self._more)

    @cached_property
    def _own(self) -> dict[str, LiveNumber]:
        return by_name(self._table, self._owner)

    def work_out(self, formula: str, **given: int) -> int:
        """Dice text with no dice. `given` are values that are on no sheet."""
        return _worked_out(
            formula,
            *(
                (one.key, given[fold(one.key)] if fold(one.key) in given else self._read(one))
                for one in references(formula)
            ),
        )

    def derived(self, name: str) -> int | None:
        """As the game works it out, whatever the sheet says."""
        table = self._table
        if found := _on_sheet(name, table.game.numbers):
            return self.work_out(table.game.numbers[found])
        for group in table.game.checks.values():
            if group.number and (found := _on_sheet(name, group.names)):
                return self.work_out(for_name(group.number, found, group.names[found], self._owner))
        setting, _, choice = fold(name).partition(".")
        for rule in rules_of(table):
            if rule.game and rule.settings and setting in rule.settings.__struct_fields__:
                value = getattr(table.settings(rule.settings), setting)
                return int(value if isinstance(value, int) else fold(value) == choice)
        return None

    def get(self, name: str) -> int | None:
        found = _on_sheet(name, self._own)
        value = self._own[found].value if found else self.derived(name)
        for one in self.gifts:
            if value is not None and one.gift.on == "number" and _on_sheet(name, [one.gift.only]):
                value += int(one.gift.what)
                self.counted[one] = None
        return value

    def _read(self, asked: "Reference") -> int:
        table, owner = self._table, self._owner
        if (value := self.get(asked.name)) is None:
            close = near(asked.name, self._own) if table.by.plays(owner.id) else None
            way_out = f"Did you mean {close}?" if close else _PUT_IT_ON
            raise Refusal(f"{owner}'s sheet has no {quoted(asked.name)}. {way_out}")
        if asked.part == "max":
            name = _on_sheet(asked.name, self._own)
            if name is None or (most := self._own[name].most) is None:
                raise Refusal(
                    f"{owner}'s {name or asked.name} has no maximum. Give it one, or leave "
                    "out .max."
                )
            return most
        return self.work_out(table.game.modifier, score=value) if asked.part == "mod" else value

    def value(self, asked: "Reference") -> int:
        """That a hidden sheet lacks a number is hidden too, until the roll is really tried."""
        table, owner = self._table, self._owner
        try:
            return self._read(asked)
        except Refusal:
            if not is_hidden(table, owner):
                raise
            table.late_refusal = table.late_refusal or Refusal(
                f"{owner}'s sheet has no {quoted(asked.key.removeprefix('target.'))}. Ask the GM."
            )
            return _STAND_IN

    def values(self, text: str) -> dict[str, int]:
        """Each value of their own that a text asks for, whoever may know it."""
        return {one.key: self.value(one) for one in references(text) if not one.of_target}


def numbers_of(
    table: Table, owner: Character | None, more: Sequence[Tagging] = ()
) -> SheetNumbers | None:
    return SheetNumbers(table, owner, more) if owner else None


def sheet_values(
    table: Table,
    text: str,
    character: Character | None,
    target: Character | None = None,
    at_hand: tuple[SheetNumbers | None, SheetNumbers | None] = (None, None),
) -> dict[str, int]:
    """Each value that the text asks for. `at_hand` are the numbers of the two, if any are."""
    values, sheets = {}, list(at_hand)
    for asked in references(text):
        owner = target if asked.of_target else character
        if owner is None:
            who = Flag("at" if asked.of_target else "as")
            raise Refusal(f"Whose {quoted(asked.name)}? Name them with ", who, ".")
        if not (asked.of_target or table.by.plays(owner.id)):
            raise NotAllowed(f"{owner} is not your character. Type a number instead.")
        sheets[asked.of_target] = numbers = sheets[asked.of_target] or SheetNumbers(table, owner)
        values[asked.key] = numbers.value(asked)
    return values
