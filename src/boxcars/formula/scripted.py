"""A formula that is a script. The solver is loaded only when odds are asked for."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from boxcars.dice import Dice, RandomDice
from boxcars.errors import Refusal
from boxcars.formula.base import BEST, CRITICAL, Formula, Sampler
from boxcars.formula.deciding import read_script
from boxcars.formula.titles import title_of
from boxcars.notation.roller import Roller
from boxcars.notation.tree import Comparison, Labelled
from boxcars.odds import Distribution
from boxcars.odds.operators import COMPARISONS
from boxcars.scripts.inputs import Inputs, settle
from boxcars.scripts.play import Chooser, ScriptRoll
from boxcars.scripts.roller import ScriptRoller
from boxcars.scripts.tree import Apply, Banded, Let, Script, rolls, walk
from boxcars.scripts.values import Anything, as_single

_STEP_SECONDS = 1.5e-6
_PILOT_ROLLS = 30


class ScriptFormula(Formula):
    """Its inputs are checked when they are first used."""

    def __init__(
        self, script: Script, given: Inputs | None = None, words: Mapping[str, str] | None = None
    ) -> None:
        self.script, self._given, self.words = script, given, words or {}
        self.text, self.asks, self.has_choices = script.text, script.inputs, script.has_choices
        self.grades, self.successes = script.grades, script.successes
        is_number = script.gives == "number"
        self.kind = "check" if script.is_check else "number" if is_number else "other"
        self.rolls_under = isinstance(script.root, Banded) and script.root.rolls_under(self.grades)

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        return title_of(self.text)

    @cached_property
    def inputs(self) -> dict[str, int]:  # type: ignore[override]
        return settle(self.script, self._given)

    def given(self, inputs: Inputs) -> Self:
        other = type(self)(self.script, inputs, self.words)
        other.sheet = self.sheet
        return other

    def each(self) -> Sequence[Formula]:
        found = []
        for result in self.script.results:
            script = read_script(result.text, self.sheet or None, None, None)
            assert isinstance(script, Script)
            found.append(alone := type(self)(script, self._given))
            alone.title, alone.sheet = result.name, self.sheet
        return found or [self]

    def roll(self, dice: Dice, choices: Sequence[object] | None = None) -> ScriptRoll:
        answers = [BEST] * self.has_choices if choices is None else choices
        return ScriptRoll(self.script, dice, self._given, answers, words=self.words)

    def odds(self, depth: int | None = None) -> Distribution[Any]:
        from boxcars.scripts.odds import script_odds

        return script_odds(self.script, self._given, depth)

    def sampler(self, depth: int | None, seed: int, allowance: float) -> Sampler:
        from boxcars.scripts.odds import sampled_odds

        script, inputs = self.script, self.inputs
        chooser, steps, trials = Chooser(script, inputs, [BEST], depth), 0, 0

        def outcome(dice: Dice) -> Anything:
            nonlocal steps
            chooser.made.clear()
            roller = ScriptRoller(script, inputs, Roller(dice, depth), chooser.pick)
            value = as_single(roller.value(script.root, {}))
            steps += roller.steps + 5
            return value

        while trials < _PILOT_ROLLS and steps * _STEP_SECONDS < allowance:
            outcome(RandomDice(seed + trials))
            trials += 1
        seconds = steps * _STEP_SECONDS / trials
        return Sampler(outcome, seconds, lambda seen: sampled_odds(script, seen))

    def declared(self, round_up: bool) -> tuple[int, bool | None]:
        from boxcars.scripts.average import declared_script

        if self.kind != "number":
            raise Refusal("This script has no success to grant. Give it grades, or roll it.")
        return declared_script(self.script, self.inputs, round_up)

    def margin(self, total: int, target: int) -> int:
        """Totals count the way that the bands get better, if they go just one way."""
        every = (node.bands for node in walk(self.script.root) if isinstance(node, Banded))
        ranks = [self.grades.index(band.text) for band in next(every, ())]
        return total if ranks == sorted(ranks) else -total if ranks == sorted(ranks)[::-1] else 0

    def doubled(self) -> Sequence[Formula]:
        if CRITICAL in self.inputs:
            return [self.given(self.inputs | {CRITICAL: True})]
        return [self, self]

    def whole_target(self) -> str:
        script, last = self.script, self.script.root
        while isinstance(last, Let):
            last = last.body
        if self.has_choices or not (script.definitions or any(map(rolls, walk(script.root)))):
            return ""
        right = last.right if isinstance(last, Comparison) else None
        target = (
            last.arguments[-1] if isinstance(last, Apply) and last.name in COMPARISONS else right
        )
        return target.label if isinstance(target, Labelled) else ""
