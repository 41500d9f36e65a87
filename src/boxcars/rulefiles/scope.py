"""What a rule file's formulas can read and change at the table, and nothing more."""

from collections.abc import Iterable, Mapping
from math import floor
from typing import NamedTuple

import msgspec

from boxcars.errors import Flag, Refusal
from boxcars.kit import HP, Add, Character, Set, Table, common
from boxcars.kit.game.harm import announced, heal, hurt
from boxcars.kit.game.life import move_counter
from boxcars.kit.game.numbers import by_name
from boxcars.kit.game.sheet_values import SheetNumbers, is_hidden, is_open
from boxcars.notation.sheet import Reference
from boxcars.rulefiles.parts import FileRule, bounds
from boxcars.rulefiles.scripts import RESULT, Calculation, Calculator, pieces, read_calculation
from boxcars.rulefiles.source import plain_key
from boxcars.rulefiles.structure import TARGET, Changes, Need, Verb
from boxcars.scripts.values import Anything, as_number, as_single, as_text
from boxcars.text import same
from boxcars.text.english import counted, listed, singular
from boxcars.text.values import MAX_NUMBER


class Slot(NamedTuple):
    """A number that a rule file may change: a field of its own, or else a counter."""

    owner: Character
    name: str
    is_field: bool
    value: int
    least: int
    most: int


class Scope:
    """One rule, its character and their target, with the `values` of the names in sight."""

    def __init__(
        self,
        table: Table,
        rule: FileRule,
        character: Character | None,
        target: Character | None = None,
    ) -> None:
        self.table, self.rule, self.character, self.target = table, rule, character, target
        chosen = msgspec.structs.asdict(table.settings(rule.settings)) if rule.settings else {}
        self.settings: dict[str, int | bool | str] = chosen
        self.values: dict[str, Anything] = {}
        self.names: tuple[str, ...] = ()
        """All that a formula may name. One with no value was not rolled."""
        self.grades: tuple[str, ...] = ()
        self.steps = 0
        self.counts_tags = True

    def is_secret(self, character: Character | None) -> bool:
        """Whether not everyone who may see this action may know that character's numbers."""
        if character is None or is_open(self.table, character):
            return False
        return character.monster or character is not self.character

    def _owner(self, of_target: bool) -> Character:
        if (owner := self.target if of_target else self.character) is None:
            raise Refusal("This rule reads a sheet. Name the character.")
        return owner

    def sheet(self, references: Iterable[Reference]) -> dict[str, int]:
        """The rule's own fields come before any other number of the same name."""
        values = {}
        for asked in references:
            owner, name = self._owner(asked.of_target), plain_key(asked.name)
            numbers = SheetNumbers(self.table, owner)
            if not self.counts_tags:
                numbers.gifts = []
            if name not in self.rule.file.sheet:
                values[asked.key] = numbers.value(asked)
                continue
            slot = self.slot(TARGET * asked.of_target + name)
            values[asked.key] = slot.most if asked.part == "max" else slot.value
            if asked.part == "mod":
                values[asked.key] = numbers.work_out(self.table.game.modifier, score=slot.value)
        return values

    def outline(self, text: str) -> Calculation:
        """A formula, only to learn what it reads."""
        return read_calculation(text, None, self.settings, self.names, self.grades)

    def value(self, text: str) -> Anything:
        sheet = self.sheet(self.outline(text).references)
        script = read_calculation(text, sheet, self.settings, self.names, self.grades).script
        calculator = Calculator(script, self.values, self.steps)
        try:
            return calculator.value(script.root, {})
        finally:
            self.steps = calculator.steps

    def number(self, text: str) -> int:
        return floor(as_number(self.value(text)))

    def is_known(self, text: str) -> bool:
        return self.outline(text).names <= self.values.keys()

    def sentence(self, text: str, *, unsaid: Iterable[str] = ()) -> str:
        """With each `{…}` filled in. A value that is unknown or `unsaid` reads as a `?`."""
        words, unsaid = [], set(unsaid)
        people = {"character": self.character, "target": self.target}
        for before, formula in pieces(text):
            words.append(before)
            if formula is None:
                continue
            name = formula.strip().lower()
            if name in people and name not in self.names:
                words.append(str(people[name] or "someone"))
            elif formula in unsaid or not self.is_known(formula):
                words.append("?")
            elif name == RESULT and isinstance(self.values[name], bool):
                words.append(self.grades[self.values[name]])
            elif (value := as_single(self.value(formula))) != "":
                words.append(
                    as_text(value if isinstance(value, int | str | tuple) else floor(value))
                )
        return "".join(words)

    def formulas_in(self, sentence: str) -> list[str]:
        people = {"character", "target"} - set(self.names)
        formulas = (formula for _, formula in pieces(sentence) if formula is not None)
        return [one for one in formulas if one.strip().lower() not in people]

    def can_read(self, text: str) -> bool:
        """Whether the sheets have each value that a formula asks for."""
        references = self.outline(text).references
        try:
            self.sheet(references)
        except Refusal:
            return False
        return True

    def has(self, key: str) -> bool:
        name, owner = key.removeprefix(TARGET), self._owner(key.startswith(TARGET))
        return name in self.rule.file.sheet or common(owner).counter(name) is not None

    def require_numbers(self, changes: Changes) -> None:
        for _, key, _ in changes.each():
            try:
                self.slot(key)
            except Refusal as refusal:
                if not (key.startswith(TARGET) and self.is_target_hidden):
                    raise
                self.table.late_refusal = self.table.late_refusal or refusal

    def possible(self, changes: Changes) -> Changes:
        """The rule or a sheet may have lost a number while a roll waited."""
        kept: dict[str, dict[str, str]] = {}
        for verb, key, text in changes.each():
            if self.has(key):
                kept.setdefault(verb, {})[key] = text
        return Changes(**kept)

    def slot(self, key: str) -> Slot:
        name, owner = key.removeprefix(TARGET), self._owner(key.startswith(TARGET))
        if self.rule.sheet and (field := self.rule.file.sheet.get(name)):
            return Slot(
                owner, name, True, getattr(owner.part(self.rule.sheet), name), *bounds(field)
            )
        if (counter := common(owner).counter(name)) is None:
            way_out = Flag("counters", f'"{name} 3"')
            raise Refusal(f"{owner} has no counter {name}. Give them one: ", way_out, ".")
        number = by_name(self.table, owner)[counter]
        most = MAX_NUMBER if number.most is None else number.most
        return Slot(owner, counter, False, number.value, number.least, most)

    def hidden_in(self, formulas: Iterable[str]) -> list[str]:
        """Those that read a number which the person acting may not know."""
        if not self.is_target_hidden:
            return []
        return [
            text for text in formulas if any(r.of_target for r in self.outline(text).references)
        ]

    @property
    def is_target_hidden(self) -> bool:
        return self.target is not None and is_hidden(self.table, self.target)

    def require(self, needs: Iterable[Need]) -> None:
        for need in needs:
            if not self.number(need.test):
                unsaid = self.hidden_in(self.formulas_in(need.or_else))
                refusal = Refusal(self.sentence(need.or_else, unsaid=unsaid))
                if not self.hidden_in([need.test]):
                    raise refusal
                self.table.late_refusal = self.table.late_refusal or refusal

    def refund(self, paid: Mapping[str, int]) -> None:
        for key, amount in paid.items():
            slot = self.slot(key)
            self._move(slot._replace(most=MAX_NUMBER), slot.value + amount, is_harm=False)

    def pay(self, costs: Mapping[str, str]) -> dict[str, int]:
        paid = {key: self.number(text) for key, text in costs.items()}
        for key, amount in paid.items():
            slot = self.slot(key)
            label = slot.name.replace("_", " ")
            if amount < 0:
                raise Refusal(f"That would pay {amount} {label}. Pay 0 or more.")
            # A number with no floor of its own cannot be overdrawn.
            least = 0 if slot.least == -MAX_NUMBER or not slot.is_field else slot.least
            if amount > (spare := max(slot.value - least, 0)):
                raise Refusal(
                    f"That takes {amount} {label}, and {slot.owner} has {spare} to spend. "
                    "Spend less, or earn more first."
                )
            self._move(slot, slot.value - amount, is_harm=False)
        return paid

    def cost_text(self, costs: Mapping[str, str]) -> str:
        """Such as `1 benny`. A number that the sheet has lost is left out."""
        parts = []
        for key, text in costs.items():
            if self.has(key) and self.can_read(text) and (amount := self.number(text)) > 0:
                name = self.slot(key).name.replace("_", " ")
                parts.append(counted(amount, singular(name), name))
        return listed(parts) if parts else ""

    def amounts(self, changes: Changes) -> dict[tuple[Verb, str], int]:
        """Every formula is worked out before any number changes."""
        known = ((verb, key, text) for verb, key, text in changes.each() if self.is_known(text))
        return {(verb, key): self.number(text) for verb, key, text in known}

    def change(self, amounts: Mapping[tuple[Verb, str], int]) -> None:
        """A number stops at its bounds. One that is past them already is not pulled back."""
        for key in dict.fromkeys(key for _, key in amounts):
            slot = self.slot(key)
            net = amounts.get(("gain", key), 0) - amounts.get(("lose", key), 0)
            if (start := amounts.get(("set", key))) is not None:
                self._set(slot, min(max(start + net, slot.least), slot.most))
            else:
                self._move(slot, slot.value + net, is_harm=True)

    def _set(self, slot: Slot, value: int) -> None:
        if slot.is_field and self.rule.sheet:
            self.table.apply([Set(slot.owner.id, self.rule.sheet, slot.name, value)])
        elif value != slot.value:
            common(slot.owner).counters[slot.name] = value
            self.table.life_changed(slot.owner)

    def _move(self, slot: Slot, wanted: int, *, is_harm: bool) -> None:
        table, owner, was = self.table, slot.owner, slot.value
        value = min(max(wanted, min(slot.least, was)), max(slot.most, was))
        if is_harm and wanted != was and not slot.is_field and same(slot.name, [HP]):
            (heal if wanted > was else hurt)(table, owner, abs(wanted - was))
        elif value != was and slot.is_field and self.rule.sheet:
            table.apply([Add(owner.id, self.rule.sheet, slot.name, value - was)])
        elif value != was:
            with announced(table, owner, is_gain=value > was):
                move_counter(table, owner, slot.name, value)
