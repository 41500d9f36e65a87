"""A roll of a rule file's action. It carries its scripts, so it outlasts any change to the file."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import count
from typing import Any, Self

from msgspec.structs import replace

from boxcars.dice import Dice, GivenDice, RandomDice
from boxcars.errors import Refusal, TooLarge
from boxcars.formula import BEST
from boxcars.formula.scripted import ScriptFormula
from boxcars.kit import Actor, Table
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.scripts.formula_check import FormulaResult
from boxcars.kit.scripts.scripted import ScriptCheck
from boxcars.kit.state.documents import FILE_ROLL
from boxcars.notation.tree import VERDICTS
from boxcars.odds import exact_odds
from boxcars.rulefiles import scripts
from boxcars.rulefiles.hidden import Telling, dice_tell
from boxcars.rulefiles.parts import FileRule
from boxcars.rulefiles.scope import Scope
from boxcars.rulefiles.structure import TARGET, Changes, Priced
from boxcars.scripts.play import ScriptRoll
from boxcars.scripts.values import Anything, layout_of
from boxcars.text import listed

_MOST_WAYS = 1_500
_MOST_SAMPLES, _ENOUGH_SAMPLES, _MOST_SAMPLE_STEPS = 1_000, 41, 100_000


class FileCheck(ScriptCheck, frozen=True, omit_defaults=True):
    """A script, and the changes and the sentence that follow from its result."""

    stored_kind = FILE_ROLL

    rule: str = ""
    settings: dict[str, int | bool | str] = {}
    target: str | None = None
    changes: Changes = Changes()
    say: str = ""
    luck: bool = True
    secret_target: bool = False
    """The script reads the target's numbers, which not everyone may know."""
    paid: dict[str, int] = {}
    """What was paid before the roll."""
    priced: dict[str, Priced] = {}
    """What its choices cost, and lead to."""
    words: dict[str, str] = {}
    choices_paid: int = 0
    """How many of its choices were paid for before this part of the roll."""

    @property
    def aimed_at(self) -> str | None:
        return self.target

    @property
    def may_be_blind(self) -> bool:  # type: ignore[override]
        return not (self.priced and self.choices)

    @property
    def roll(self) -> scripts.ActionRoll:
        return scripts.read_roll(self.text, self.sheet, self.settings, settled=True)

    @property
    def formula(self) -> ScriptFormula:
        return ScriptFormula(self.roll.script, self.inputs, self.words)

    @property
    def open_to_luck(self) -> bool:  # type: ignore[override]
        return self.luck and super().open_to_luck and self.roll.throws_dice

    def is_known_to(self, by: Actor) -> bool:
        return not self.secret_target or by.plays(self.target)

    def as_seen_by(self, by: Actor) -> Self | None:
        return self if self.is_known_to(by) or not self._dice_tell() else None

    def _dice_tell(self) -> Telling:
        return dice_tell(self.text, self.sheet, self.settings, self.inputs)

    def private_parts(self, parts: dict[str, str | None]) -> dict[str, str | None]:
        """Against numbers that are hidden, the roller learns the dice and the grade."""
        if not self.secret_target:
            return parts
        hidden = ["reading", "verdict", "result.total", "result.fields", "result.reroll"]
        hidden += ["dice", "result.faces"] * (self._dice_tell() == "how many")
        # What is also private to the roller is for the GM alone.
        return parts | {part: None if part in parts else self.target for part in hidden}

    def shows_prospects(self) -> bool:
        return not self.secret_target

    def results(self) -> Iterable[tuple[FormulaResult, int]]:
        """Each outcome once, and again for each value of the names that the changes read."""
        texts = [text for one in (self.changes, *self.priced.values()) for *_, text in one.each()]
        texts += [text for one in self.priced.values() for text in one.pay.values()]
        read = {name for text in texts for name in self._names_in(text)}
        if (
            self.roll.script.gives != "record"
            and not self.priced
            and read <= {scripts.RESULT, *self.inputs}
        ):
            return [(self._result_of(one), weight) for one, weight in self.odds().weights()]
        formula, plays = self.formula, count(1)
        first: dict[Hashable, ScriptRoll] = {}

        def way(dice: Dice) -> Hashable:
            if next(plays) > _MOST_WAYS:
                raise TooLarge("That roll can fall in too many ways to plan for.")
            rolled = formula.roll(dice)
            made = rolled.choices if self.priced else ()
            key = rolled.outcome, rolled.total, made, *(rolled.names.get(name) for name in read)
            first.setdefault(key, rolled)
            return key

        return [(self._kept(first[key]), weight) for key, weight in exact_odds(way).weights()]

    def _result_of(self, outcome: Any) -> FormulaResult:
        if isinstance(outcome, int):
            return FormulaResult(total=outcome)
        success = outcome in self.formula.successes if self.formula.kind == "check" else None
        return FormulaResult(grade=outcome, success=success)

    def _names_in(self, text: str) -> set[str]:
        return scripts.read_calculation(text, None, self.settings, self._names, self.grades).names

    @property
    def _names(self) -> tuple[str, ...]:
        return (*self.roll.names(), *self.priced)

    def _scope(self, table: Table) -> Scope | None:
        """None if the rule is no longer in use."""
        rule = next((one for one in rules_of(table) if one.name == self.rule), None)
        if not isinstance(rule, FileRule):
            return None
        roller, target = (table.cast[id] if id else None for id in (self.character, self.target))
        scope = Scope(table, rule, roller, target)
        scope.settings, scope.names, scope.grades = self.settings, self._names, self.grades
        scope.values = dict(self.inputs)
        return scope

    def for_reroll(self, first: FormulaResult) -> Self:
        return replace(super().for_reroll(first), choices_paid=0)

    def as_things_stand(self, table: Table) -> Self:
        """It reads the sheets again, and its action's needs must still hold."""
        if (scope := self._scope(table)) is None:
            raise Refusal(f"The rule {self.rule} is no longer in use. Keep the point.")
        sheet = scope.sheet(scripts.outline(self.text, self.settings)[1])
        scope.refund(self.paid)
        same = [one for one in scope.rule.file.action.values() if one.roll == self.text]
        same = [one for one in same if [*one.each()] == [*self.changes.each()]] or same
        scope.require(same[0].needs if same else ())
        if table.late_refusal:
            raise table.late_refusal
        return replace(self, sheet=sheet)

    def ask_choice(self, table: Table, result: FormulaResult, **data: object) -> None:
        is_priced = result.waiting and result.waiting.name in self.priced
        super().ask_choice(table, result, **({"priced": self.rule} if is_priced else {}))

    def cost_of(self, table: Table, result: FormulaResult, option: str) -> str:
        assert result.waiting
        priced = self.priced.get(result.waiting.name)
        if not priced or (scope := self._scope(table)) is None:
            return ""
        _, scope.values = self._choice(result.faces, [*result.choices, option])
        return scope.cost_text(priced.pay)

    def after_choice(self, table: Table, result: FormulaResult, answer: str) -> Self:
        """The first answer is paid for before any more dice are rolled."""
        later, made = super().after_choice(table, result, answer), len(result.choices)
        if scope := self.priced and self._scope(table):
            self._pay(scope, *self._choice(result.faces, later.choices[: made + 1]))
        return replace(later, choices_paid=made + 1)

    def may_pay_midway(self) -> bool:
        whole, dice = replace(self, earlier=[], choices=[]), RandomDice(0)
        is_paid = any(one.pay for one in self.priced.values())
        return is_paid and any(whole.resolve(dice).waiting for _ in range(_MOST_SAMPLES // 4))

    def apply_for_good(self, table: Table, result: FormulaResult) -> None:
        if not (scope := self.priced and self._scope(table)):
            return
        made = [
            self._choice(result.faces, result.choices[: count + 1])
            for count in range(len(result.choices))
        ]
        for name, values in made[self.choices_paid :]:
            self._pay(scope, name, values)
        latest = {name: values[name] for name, values in made if name in self.priced}
        for name in () if result.waiting else latest:
            scope.values = self._values(result, self._replayed(result)) | latest
            scope.change(scope.amounts(scope.possible(self.priced[name])))

    def _choice(self, faces: list[int], answers: list[str]) -> tuple[str, dict[str, Anything]]:
        """The name of the choice that the last answer is for, and the values then in sight."""
        rolled = self.formula.roll(GivenDice(faces), answers[:-1])
        choice = rolled.waiting
        assert choice
        option = choice.options[choice.place_of(answers[-1])]
        return choice.name, {**self.inputs, **rolled.names, choice.name: option}

    def _pay(self, scope: Scope, name: str, values: dict[str, Anything]) -> None:
        if priced := self.priced.get(name):
            scope.values = values
            scope.require(priced.needs)
            scope.pay(priced.pay)

    def apply(self, table: Table, result: FormulaResult) -> None:
        if (scope := self._scope(table)) is None:
            table.say(f"The rule {self.rule} is no longer in use, so nothing follows from this.")
            return
        scope.values = self._values(result, self._replayed(result))
        changes, known = scope.possible(self.changes), set(scope.values)
        is_chosen = False
        if not all(scope.is_known(text) for _, _, text in changes.each()):
            is_chosen = self._take_typical(scope, changes, result)
        amounts = scope.amounts(changes)
        if left := [key for verb, key, _ in self.changes.each() if (verb, key) not in amounts]:
            table.tell(scope.character, f"This could not change {listed(left)}. Do that by hand.")
        for verb, key, text in changes.each() if is_chosen else ():
            # It may be the price of a choice, and the roller has made none.
            if not key.startswith(TARGET) and not self._names_in(text) <= known:
                amounts.pop((verb, key), None)
        from_target = set(scope.names) - set(self.inputs) if self.secret_target else set()
        from_target -= {scripts.RESULT} if self.roll.script.gives == "text" else set()
        tell(scope, self.say, from_target, self.from_sheet)
        scope.change(amounts)

    def _replayed(self, result: FormulaResult) -> ScriptRoll | None:
        """None for a result that was granted, or whose dice were too many to keep."""
        try:
            return self.formula.roll(GivenDice(result.faces), result.choices)
        except Refusal:
            return None

    def _values(self, result: FormulaResult, rolled: ScriptRoll | None) -> dict[str, Anything]:
        values: dict[str, Anything] = dict(self.inputs)
        if result.total is not None and self.roll.has_bands:
            values[scripts.TOTAL] = result.total
        if rolled and not rolled.waiting:
            values |= rolled.names
        if result.fields is not None:
            values[scripts.RESULT] = (layout_of(result.fields), *result.fields.values())
        elif self.roll.script.result_kinds == {"truth"}:
            values[scripts.RESULT] = result.grade == VERDICTS[1]
        else:
            values[scripts.RESULT] = self.outcome(result)
        return values

    def _take_typical(self, scope: Scope, changes: Changes, result: FormulaResult) -> bool:
        """With no dice to read, the names are those of a middling roll with the same result.

        It gives whether that roll had to make choices.
        """
        known, alike = scope.values, []
        # One that never came to a choice, if there are any, as a choice may have its price.
        samples = list(self._samples(result, []))
        if is_chosen := not samples and self.formula.has_choices:
            samples = list(self._samples(result, [BEST]))
        for rolled in samples:
            scope.values = ({} if rolled.total is None else {scripts.TOTAL: rolled.total}) | known
            scope.values |= {
                name: one for name, one in rolled.names.items() if name != scripts.RESULT
            }
            alike.append((list(scope.amounts(changes).values()), scope.values))
        alike.sort(key=lambda sample: sample[0])
        scope.values = alike[len(alike) // 2][1] if alike else known
        return is_chosen

    def _samples(self, result: FormulaResult, choices: list[str]) -> Iterator[ScriptRoll]:
        dice, formula, steps, found = RandomDice(0), self.formula, 0, 0
        for _ in range(_MOST_SAMPLES):
            rolled = formula.roll(dice, choices)
            steps += rolled.steps
            if rolled.outcome == self.outcome(result):
                found += 1
                yield rolled
            if found == _ENOUGH_SAMPLES or steps > _MOST_SAMPLE_STEPS:
                return


def tell(scope: Scope, sentence: str, from_target: set[str], from_sheet: bool) -> None:
    """Say an action's sentence. Whoever may not know one of its values reads a `?` there.

    `from_target` are the names that follow from the target's hidden numbers.
    """
    if not sentence:
        return
    table, own, targets = scope.table, [], []
    for text in scope.formulas_in(sentence):
        formula = scope.outline(text)
        sides = {one.of_target for one in formula.references}
        if formula.names & from_target or (True in sides and scope.is_secret(scope.target)):
            targets.append(text)
        rolled = from_sheet and formula.names - ({scripts.RESULT} if scope.grades else set())
        if (False in sides or rolled) and scope.is_secret(scope.character):
            own.append(text)
    if own or targets:
        reader = None if own else scope.target
        table.tell(reader, scope.sentence(sentence), scope.sentence(sentence, unsaid=own + targets))
    elif words := scope.sentence(sentence).strip():
        table.say(words)
