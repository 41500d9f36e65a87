"""A rule file's action: its arguments, and what it does up to the roll."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from boxcars.errors import NotAllowed, Refusal
from boxcars.formula.scripted import ScriptFormula
from boxcars.kit import Arg, Character, Table
from boxcars.kit.arguments.params import Param
from boxcars.kit.parts.rule_parts import RuleParts
from boxcars.kit.play.check import Instead
from boxcars.kit.rule.action import Action
from boxcars.kit.scripts.scripted import with_inputs
from boxcars.notation.sheet import Reference
from boxcars.rulefiles.check import FileCheck, tell
from boxcars.rulefiles.hidden import made_up
from boxcars.rulefiles.parts import FileRule
from boxcars.rulefiles.scope import Scope
from boxcars.rulefiles.scripts import ActionRoll, Calculator, read_calculation, read_roll
from boxcars.rulefiles.structure import TARGET, Changes
from boxcars.scripts.tree import AskLine
from boxcars.text.values import MAX_NUMBER

_MOST_TRIED = 100


class ActionOfFile(Action):
    """An Action whose arguments come from `ask` lines, and not from a function's annotations."""

    def __init__(
        self, rule: FileRule, name: str, roll: ActionRoll, references: tuple[Reference, ...]
    ) -> None:
        self.declared = declared = rule.file.action[name]
        example = " ".join([rule.name, name, "Ava", *["Troll"] * declared.target])
        super().__init__(rule, f"{rule.name}.{name}", self._run, example, gm=declared.gm)
        self.title = declared.label or self.title
        self._rule, self._roll, self._references = rule, roll, references
        self._returns = (type(None),) if roll.is_empty else (FileCheck,)
        self.edits_sheets = False
        self.own_params = self._params()
        self._check = ""

    def stand_for(self, check: str) -> None:
        """Make it the roll of that name. Its own `roll` then gives only its inputs."""
        self._check, self._returns = check, (FileCheck,)

    @property
    def help(self) -> str:
        return self.declared.help or f"{self.title}."

    def option_params(self, rules: Sequence[RuleParts]) -> list[Param]:
        is_ranked = ScriptFormula(self._roll.script).kind != "other"
        is_open = self.declared.luck and is_ranked and self._roll.throws_dice
        return super().option_params(rules) if is_open or self._check else []

    def _params(self) -> list[Param]:
        declared, script = self.declared, self._roll.script
        uses = (declared.needs, declared.pay, declared.say, declared.target, self._references)
        needs_sheet = any((*uses, declared.choice, *declared.each())) or self._roll.is_empty
        who = Param(
            name="character",
            kind="character",
            arg=Arg("Who acts."),
            positional=True,
            required=needs_sheet,
            optional=not needs_sheet,
        )
        target = Arg("Whom they act on.", target=True)
        whom = Param(name="target", kind="character", arg=target, positional=True, required=True)
        about_choices = Arg("Answer its choices in order, or say best.")
        choose = Param(name="choose", kind="texts", arg=about_choices, optional=True)
        inputs = [
            replace(one, arg=replace(one.arg, label=declared.words.get(one.name, "")))
            for one in map(self._input, script.inputs)
        ]
        return [who, *[whom] * declared.target, *inputs, *[choose] * script.has_choices]

    def _input(self, one: AskLine) -> Param:
        if one.pick:
            arg = Arg(one.help or f"One of the {one.pick}, or a number.", suggest=one.pick)
            return Param(name=one.name, kind="text", arg=arg, required=one.default is None)
        if isinstance(one.default, bool):
            return Param(name=one.name, kind="bool", arg=Arg(one.help), default=one.default)
        paid = (key for key, text in self.declared.pay.items() if text.strip().lower() == one.name)
        spends = next((key for key in paid if key in self._rule.file.sheet), "")
        if one.name in self._roll.varying:
            arg = Arg(one.help, least=0 if spends else -MAX_NUMBER, spends=spends)
            return Param(name=one.name, kind="int", arg=arg, optional=True)
        least = max(-MAX_NUMBER if one.low is None else one.low, 0 if spends else -MAX_NUMBER)
        most = MAX_NUMBER if one.high is None else min(one.high, MAX_NUMBER)
        among = self._among(one.name, range(least, most + 1))
        arg = Arg(one.help, least, most, spends=spends, among=among)
        return Param(name=one.name, kind="int", arg=arg, default=one.default)

    def _among(self, name: str, values: range) -> tuple[int, ...]:
        """The values that pass those needs which test this input alone, if some do not."""
        passing = list(values) if len(values) <= _MOST_TRIED else []
        for need in self.declared.needs if passing else ():
            with suppress(Refusal):
                test = read_calculation(need.test, None, {}, (name,), ())
                script = test.script
                if test.names and not test.references:
                    passing = [
                        value
                        for value in passing
                        if Calculator(script, {name: value}, 0).value(script.root, {})
                    ]
        return tuple(passing) if len(passing) < len(values) else ()

    def _run(self, table: Table, /, **given: Any) -> object:
        declared = self.declared
        character: Character | None = given.pop("character", None)
        target: Character | None = given.pop("target") if declared.target else None
        choices = given.pop("choose", None) or []
        scope = Scope(table, self._rule, character, target)
        table.title = self._headline(character, target)
        sheet = scope.sheet(self._references)
        if scope.is_target_hidden:
            sheet = made_up(sheet)
        script = read_roll(declared.roll, sheet, scope.settings).script
        typed = {name: str(value) for name, value in given.items()}
        worded = ScriptFormula(script, words=declared.words)
        formula, is_picked = with_inputs(table, worded, character, typed)
        scope.values, scope.names = dict(formula.inputs), (*self._roll.names(), *declared.choice)
        scope.grades = formula.grades
        self._keep_target_secret(scope)
        scope.require(declared.needs)
        paid = scope.pay(declared.pay)
        scope.require_numbers(declared)
        if self._check and character:
            bonus, has_advantage = (scope.values.get(name) for name in ("bonus", "advantage"))
            words = [self._check, *[f"{bonus:+}"] * bool(bonus), *["adv"] * bool(has_advantage)]
            return Instead("roll", character.id, {"text": " ".join(words)})
        if self._roll.is_empty:
            amounts = scope.amounts(scope.possible(declared))
            tell(scope, declared.say, set(), is_picked)
            scope.change(amounts)
            if scope.is_secret(character):
                table.explanation = ""
            return None
        sides = {one.of_target for one in self._references}
        return FileCheck(
            character=character.id if character else None,
            text=declared.roll,
            inputs=formula.inputs,
            choices=choices,
            from_sheet=is_picked or False in sides,
            rule=self.rule.name,
            sheet=scope.sheet(self._references),
            settings=scope.settings,
            target=target.id if target else None,
            changes=Changes(gain=declared.gain, lose=declared.lose, set=declared.set),
            say=declared.say,
            paid=paid,
            priced=declared.choice,
            words=declared.words,
            luck=declared.luck,
            secret_target=True in sides and scope.is_secret(target),
        )

    def _headline(self, character: Character | None, target: Character | None) -> str:
        what = self.title + f" on {target}" * bool(target)
        # A bare command such as "roll" needs its rule beside it.
        what += f" ({self.rule.title})" * (not self.declared.label)
        return f"{character}: {what}" if character else what

    def _keep_target_secret(self, scope: Scope) -> None:
        """Refuse a player an action by which they could measure the target's hidden numbers."""
        declared, inputs = self.declared, set(scope.values)
        tests = [one.test for one in declared.needs if scope.outline(one.test).names & inputs]
        tests += [need.test for one in declared.choice.values() for need in one.needs]
        every = [declared, *declared.choice.values()]
        own = [text for one in every for _, key, text in one.each() if not key.startswith(TARGET)]
        costs = [cost for one in every for cost in one.pay.items()]
        pays = any(key.startswith(TARGET) for key, _ in costs) and scope.is_target_hidden
        if pays or scope.hidden_in([*tests, *own, *(text for _, text in costs)]):
            raise NotAllowed(
                f"That would give away numbers of {scope.target}'s that are hidden from you. "
                "Ask the GM to do it for you."
            )
