"""A roll with inputs and choices, as a Check. It may stop at each choice, and go on from there."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from boxcars.dice import Dice
from boxcars.dice.keyed import MAX_FACES_KEPT
from boxcars.dice.sources import ContinuedDice
from boxcars.errors import Flag, Refusal, TooLarge
from boxcars.formula import BEST, Formula, read
from boxcars.kit.play.effects import Open
from boxcars.kit.play.followup import CHOICE, Choice
from boxcars.kit.play.table import Table
from boxcars.kit.scripts.formula_check import FormulaCheck, FormulaResult, Pause, in_words
from boxcars.kit.state.character import Character
from boxcars.odds import Distribution, number_text, percent_text
from boxcars.text import listed, pick, quoted, sentence

if TYPE_CHECKING:
    from boxcars.notation.result import Rolled
    from boxcars.scripts.advice import OptionOdds

_MOST_IN_ORDER = 6
_MOST_OFFERED = 40


class ScriptCheck(FormulaCheck, frozen=True):
    """One that goes on after a choice has the `earlier` faces."""

    inputs: dict[str, int | bool] = {}
    choices: list[str] = []
    earlier: list[int] = []
    sheet: dict[str, int] = {}
    """The sheet values in its text."""

    @property
    def formula(self) -> Formula:
        return read(self.text, self.sheet).given(self.inputs)

    @property
    def open_to_luck(self) -> bool:  # type: ignore[override]
        return self.formula.kind != "other"

    def _roll(self, dice: Dice, choices: Sequence[str] | None = None) -> "Rolled":
        dice = ContinuedDice(self.earlier, dice) if self.earlier else dice
        return self.formula.roll(dice, self.choices if choices is None else choices)

    def _kept(self, rolled: "Rolled") -> FormulaResult:
        waiting, is_kept = rolled.waiting, len(rolled.faces) <= MAX_FACES_KEPT
        if waiting and not is_kept:
            raise TooLarge(
                f"A roll of over {MAX_FACES_KEPT:,} dice cannot wait for a choice. Answer with ",
                Flag("choose"),
                ".",
            )
        return FormulaResult(
            grade=rolled.grade,
            success=rolled.success,
            total=rolled.total,
            fields=rolled.fields,
            waiting=Pause(name=waiting.name, options=list(waiting.labels)) if waiting else None,
            faces=list(rolled.faces) if is_kept else [],
            choices=list(rolled.choices),
        )

    def reading(self, result: FormulaResult) -> str:
        return super().reading(result) if result.faces else ""

    def stops_at_choice(self, result: FormulaResult) -> bool:
        return result.waiting is not None

    def after_choice(self, table: Table, result: FormulaResult, answer: str) -> Self:
        assert result.waiting
        is_one = answer in result.waiting.options
        answers = [answer] if is_one else [one.strip() for one in answer.split(",")]
        return replace(self, earlier=result.faces, choices=result.choices + answers)

    def for_reroll(self, first: FormulaResult) -> Self:
        """Other dice call for other choices, so only `best` is kept."""
        return replace(self, earlier=[], choices=[BEST] * (self.choices == [BEST]))

    def shows_prospects(self) -> bool:
        """False if the odds of its options would give a hidden number away."""
        return True

    def cost_of(self, table: Table, result: FormulaResult, option: str) -> str:
        """What it costs to go on with that option, in words."""
        return ""

    def ask_choice(self, table: Table, result: FormulaResult, **data: object) -> None:
        waiting = self.formula.replay(result.faces, result.choices).waiting
        is_open, words = self.shows_prospects(), self.formula.words
        advice = waiting.advice() if is_open else None
        offers = [
            Choice(
                label,
                "choose",
                {"option": label, "entry": table.entry},
                words=sentence(words.get(label.lower(), "")),
            )
            for label in waiting.labels
        ]
        if advice is not None:
            offers = [
                replace(offer, note=self._prospect(option.odds), best=place == advice.best)
                for place, (offer, option) in enumerate(zip(offers, advice.options, strict=True))
            ]
            if len(offers) > _MOST_IN_ORDER:
                means = {option.label: option.mean for option in advice.options}
                offers.sort(key=lambda offer: (not offer.best, -means[offer.label]))
        roller = table.cast[self.character] if self.character else None
        text = f"{roller}: " * bool(roller) + waiting.question
        text += "" if advice or not is_open else " Its odds are too much to work out in mid-roll."
        if len(offers) > _MOST_OFFERED:
            text += f" These are {_MOST_OFFERED} of its {len(offers):,} options."
        # A player cannot choose between dice that they may not see.
        owner = None if table.seen_by == [] else self.character
        person = table.by.id if roller is None and table.seen_by != [] else None
        data["entry"], offers = table.entry, offers[:_MOST_OFFERED]
        offers = [replace(one, cost=self.cost_of(table, result, one.label)) for one in offers]
        table.apply([Open(CHOICE, text, offers, owner, self.character, data, person=person)])

    def _prospect(self, odds: Distribution[Any]) -> str:
        first = next(outcome for outcome, _ in odds.weights())
        if isinstance(first, Mapping) and self.grades:
            # Options that give records are judged by the field that holds a grade.
            field = next((name for name, part in first.items() if part in self.grades), None)
            odds = odds if field is None else odds.map(lambda record: record[field])
        if odds.numeric:
            return f"mean {number_text(odds.mean())}"
        if self.formula.successes and len(self.grades) == 2 and odds.ranks() == self.grades:
            return f"{percent_text(odds.at_least(self.grades[1]))} to succeed"
        wins = (
            [one for one in self.formula.successes if odds.p(one)] if len(self.grades) > 2 else []
        )
        if wins and max(chance for _, chance in odds.items()) < 1:
            # The same two figures on each button, so that they can be compared.
            best = self.formula.successes[-1]
            more = f", {percent_text(odds.p(best))} {best}" * (best in wins[1:])
            return f"{percent_text(sum(map(odds.p, wins), Fraction(0)))} to succeed{more}"
        likely = sorted(odds.items(), key=lambda item: -item[1])[:3]
        return ", ".join(f"{percent_text(chance)} {outcome}" for outcome, chance in likely)

    def odds(self) -> Distribution[Any]:
        if not self.choices or self.choices == [BEST]:
            return super().odds()
        *before, last = self.choices
        try:
            waiting = self.formula.replay([], before).waiting
        except Refusal:
            waiting = None
        advice: OptionOdds | None = waiting.advice() if waiting else None
        if not waiting or not advice:
            raise Refusal("These odds are for the best choices. Leave out ", Flag("choose"), ".")
        labels = list(waiting.labels)
        missing = f"There is no option {quoted(last)}."
        place = advice.best if last == BEST else labels.index(pick(last, labels, missing))
        return advice.options[place].odds


def with_inputs(
    table: Table, formula: Formula, roller: Character | None, given: Mapping[str, str]
) -> tuple[Formula, bool]:
    """With its inputs as typed, and whether any was picked from the roller's sheet.

    The table's explanation gains what each is. A switch that is off goes without saying, and so
    does a 0 that a rule with words for its players starts at.
    """
    typed: dict[str, int | bool | str] = dict(given)
    picked = {}
    for one in formula.asks:
        name = next((name for name in given if name.casefold() == one.name.casefold()), one.name)
        answer = given.get(name, one.default)
        if one.pick and not str(answer).lstrip("+-−").isdecimal():
            picked[one.name], typed[name] = _from_sheet(roller, one.name, one.pick, answer)
    formula = formula.given(typed)
    words, usual = formula.words, {one.name: one.default for one in formula.asks}
    said = ", ".join(
        in_words(name, value, words).removesuffix(" yes")
        + f" ({picked.get(name)})" * (name in picked)
        for name, value in formula.inputs.items()
        if value is not False and not (words and value == usual[name] == 0)
    )
    table.explanation = "; ".join(filter(None, [table.explanation, sentence(said)]))
    return formula, bool(picked)


def _from_sheet(roller: Character | None, name: str, kind: str, answer: object) -> tuple[str, int]:
    scores: Mapping[str, int] = getattr(roller, kind) if roller else {}
    if not scores:
        whose = f"{roller} has none" if roller else "no character is rolling"
        raise Refusal(
            f"The script takes {name} from a sheet's {kind}, but {whose}. Give a number, as in ",
            Flag("let", f"{name}=2"),
            ".",
        )
    if answer is None:
        raise Refusal(
            f"Which of {roller}'s {kind} is {name}: {listed(list(scores), 'or')}? Say, as in ",
            Flag("let", f"{name}={min(scores, key=lambda one: ' ' in one)}"),
            ".",
        )
    chosen = pick(str(answer), scores, f"{roller} has no {quoted(answer)} among their {kind}.")
    return chosen, scores[chosen]
