"""A formula of plain dice text. The roller and the odds are each loaded when they are used."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

from boxcars.dice import Dice, RandomDice
from boxcars.errors import Refusal
from boxcars.formula.base import Formula, Kind, Sampler
from boxcars.notation.reader import parse
from boxcars.notation.tree import VERDICTS, Comparison, DiceText, Expression, Labelled, terms
from boxcars.notation.writer import wording, write

if TYPE_CHECKING:
    from boxcars.formula.natural import Natural
    from boxcars.notation.result import Rolled
    from boxcars.odds import Distribution

_NO_INPUTS = "This is plain dice text, with no ask or choose. Leave out inputs and choices."
_TRIES = 200


@cache
def _rolling() -> Callable[[Sequence[Expression], Dice], Rolled]:
    from boxcars.notation.result import TextRoll, TextRolls
    from boxcars.notation.roller import Roller

    return lambda all_, dice: TextRolls(all_, dice) if all_[1:] else TextRoll(all_[0], Roller(dice))


class DiceFormula(Formula):
    """Of several results, the one that is a check stands for them all."""

    grades = VERDICTS
    check_at: int | None = None
    """The place of the check among several results, if there is just one."""

    def __init__(self, text: str, parsed: DiceText) -> None:
        self.text = self.title = text
        self._parsed, self.hints = parsed, parsed.hints
        first, self.results = parsed.expressions[0], len(parsed.expressions)
        self.root, self.comment = first.root, first.comment
        if self.results > 1:
            roots = [one.root for one in parsed.expressions]
            places = [at for at, root in enumerate(roots) if isinstance(root, Comparison)]
            if len(places) == 1:
                self.check_at, self.root = places[0], roots[places[0]]

    @cached_property
    def kind(self) -> Kind:  # type: ignore[override]
        return "other" if self.results > 1 else "check" if self.successes else "number"

    @cached_property
    def successes(self) -> tuple[str, ...]:  # type: ignore[override]
        return VERDICTS[1:] if isinstance(self.root, Comparison) else ()

    @cached_property
    def wording(self) -> str:  # type: ignore[override]
        return wording(self._parsed)

    def given(self, inputs: Mapping[str, int | bool | str]) -> Self:
        if inputs:
            raise Refusal(_NO_INPUTS)
        return self

    def roll(self, dice: Dice, choices: Sequence[object] | None = None) -> Rolled:
        if choices:
            raise Refusal(_NO_INPUTS)
        return _rolling()(self._parsed.expressions, dice)

    def odds(self, depth: int | None = None) -> Distribution[Any]:
        from boxcars.notation.odds import distributions

        whole = self.single() if self.check_at is None else self
        return distributions([whole.root], depth)[0]

    def sampler(self, depth: int | None, seed: int, allowance: float) -> Sampler:
        from boxcars.notation.odds import verdicts
        from boxcars.notation.odds.alternatives import sample_seconds
        from boxcars.notation.roller import Roller

        root = self.root

        def outcome(dice: Dice) -> int:
            total, _, success = Roller(dice, depth).result(root)
            return total if success is None else success

        seconds = sample_seconds(root, depth, seed, allowance)
        return Sampler(outcome, seconds, verdicts if self.successes else lambda seen: seen)

    def declared(self, round_up: bool) -> tuple[int, bool | None]:
        from boxcars.notation.average import declared, mean, showing

        if self.results > 1:
            raise Refusal(
                "That stands in for one roll, and this text has several. Roll each alone."
            )
        sizes = {term.sides for term in terms(self.root)}
        return declared(sizes, lambda die: mean(showing(self.root, die)), round_up)

    def margin(self, total: int, target: int) -> int:
        sign, lead = getattr(self.root, "sign", ">"), total - target
        return lead if ">" in sign else -lead if "<" in sign else -abs(lead)

    def doubled(self) -> Sequence[Formula]:
        from boxcars.formula.natural import doubled

        return [plain(write(doubled(self.root)))]

    def whole_target(self) -> str:
        check = self.root
        if self.results > 1 or not isinstance(check, Comparison):
            return ""
        # Dice that always come to the same, such as d1 or 0*d20, would only ask a question.
        dice = RandomDice(0)
        first = self.roll(dice).total
        varies = any(self.roll(dice).total != first for _ in range(_TRIES))
        return check.right.label if varies and isinstance(check.right, Labelled) else ""

    def natural(self) -> Natural | None:
        from boxcars.formula.natural import natural_of

        return natural_of(self.root) if isinstance(self.root, Comparison) else None

    def by_label(self) -> Sequence[tuple[str, Formula]]:
        from boxcars.formula.labels import labelled

        if self.kind != "number":
            return [("", self)]
        remark = "" if "#" in self.text else self.comment
        return [
            (label, plain(write(part))) for label, part in labelled(self.root, self.sheet, remark)
        ]

    def single(self) -> Self:
        if self.results == 1:
            return self
        first, *others = self._parsed.expressions
        if any(other.root != first.root for other in others):
            raise Refusal("This text holds different rolls. Ask for the odds of each.")
        return type(self)(self.text, DiceText((first,), self.hints))

    def written_in(self) -> Formula:
        return plain(self.wording) if self.sheet else self


@lru_cache(maxsize=256)
def plain(text: str, lenient: bool = False) -> DiceFormula:
    """For a text that is stored as plain dice text, and must never be taken for a script."""
    return DiceFormula(text, parse(text, lenient))
