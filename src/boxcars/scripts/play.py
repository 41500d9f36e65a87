"""A roll of a script: its result and its named dice, or the choice that it has stopped at."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from boxcars.dice import Dice, ShownDie
from boxcars.dice.shown import not_shown
from boxcars.errors import Refusal
from boxcars.notation.result import Rolled, each_face
from boxcars.notation.roller import Roller
from boxcars.odds.budget import for_script
from boxcars.scripts import building, pools
from boxcars.scripts.inputs import Inputs, settle
from boxcars.scripts.outcomes import outcome_of
from boxcars.scripts.roller import Frame, NamedValue, ScriptRoller
from boxcars.scripts.striking import Striker
from boxcars.scripts.tree import Choose, Script, outermost
from boxcars.scripts.values import (
    Anything,
    FallenDice,
    Record,
    as_pool,
    as_single,
    as_text,
    face_text,
    has_records,
    has_text,
)
from boxcars.text import listed, sentence
from boxcars.text.names import as_read

if TYPE_CHECKING:
    from boxcars.scripts.advice import OptionOdds, OptionWeigher

BEST = "best"
_MOST_NAMED = 4
_MOST_NAMES_SHOWN = 60
_MOST_DICE_SHOWN = 100
_MOST_CARDS_NAMED = 13
_LONGEST_READING = 300


class ShownName(NamedTuple):
    """A name with the dice rolled for it, and its value as people read it."""

    name: str
    dice: list[ShownDie]
    value: str
    said: str = ""
    """Its part of the roll's reading."""
    is_choice: bool = False

    def __str__(self) -> str:
        dice = [
            f"({die.text})" if die.mark in ("dropped", "rerolled") else f"[{die.text}]"
            for die in self.dice[:_MOST_DICE_SHOWN]
        ]
        if len(self.dice) > _MOST_DICE_SHOWN:
            dice.append(f"and {len(self.dice) - _MOST_DICE_SHOWN:,} more")
        return " ".join(filter(None, [self.name, *dice, self.value and f"= {self.value}"]))


class OpenChoice(Exception):
    """A choice that is not made yet. `labels` are its options, as they are typed in answer."""

    def __init__(self, chooser: "Chooser", node: Choose, source: Anything, frame: Frame) -> None:
        self.name = node.name.name
        self.among = node.among
        self.options: Sequence[Anything] = pools.parts(as_pool(source)) if node.among else source
        self.labels = tuple(map(as_text, self.options))
        self.question = node.question or self._usual_question()
        self._chooser, self._point = chooser, (node, source, frame)

    def _usual_question(self) -> str:
        words = [one for one in self.options if isinstance(one, str) and one]
        if 1 < len(words) == len(self.options) <= _MOST_NAMED:
            return sentence(listed(words, "or")) + "?"
        if self.among:
            return "Which dice do you choose?"
        # A name of a letter or two tells a player nothing.
        name = as_read(self.name, {})
        return f"What do you choose for {name}?" if len(name) > 2 else "Which do you choose?"

    def advice(self) -> "OptionOdds | None":
        """The odds of each option and the best one, unless they are out of reach."""
        try:
            return self._chooser.adviser.advice(*self._point, self.options)
        except Refusal:
            return None

    def place_of(self, answer: str) -> int:
        wanted = _words(answer)
        if answer in self.labels:
            return self.labels.index(answer)
        for place, label in enumerate(self.labels):
            if _words(label) == wanted:
                return place
        if self.among and wanted in (["all"], []):
            return 0 if wanted else len(self.labels) - 1
        if wanted == [BEST]:
            return self._chooser.adviser.best(*self._point)
        if self.among:
            way_out = f"some of {self.labels[0][:80]}, with spaces between them, or none"
        else:
            way_out = ", ".join(self.labels[:12]) + ", …" * (len(self.labels) > 12)
        raise Refusal(f"{answer[:40]!r} is not an option here. Give {way_out}, or best.")


def _words(label: str) -> list[str]:
    return sorted(label.casefold().replace("−", "-").replace("+", " ").strip('"“” ').split())


class Chooser:
    """Answers each choice from a list. When that ends in `best`, so does every later answer."""

    def __init__(
        self, script: Script, inputs: dict[str, int], answers: Sequence[str], depth: int | None
    ):
        self._script, self._inputs, self._depth = script, inputs, depth
        self._answers = answers
        self.made: list[str] = []
        self._was_among = False

    @cached_property
    def adviser(self) -> "OptionWeigher":
        from boxcars.scripts.advice import OptionWeigher

        return OptionWeigher(self._script, self._inputs, self._depth, for_script(lambda: None))

    def pick(self, node: Choose, source: Anything, frame: Frame) -> Anything:
        choice, answers = OpenChoice(self, node, source, frame), self._answers
        if len(self.made) >= len(answers) and not (answers and _words(answers[-1]) == [BEST]):
            raise choice
        place = choice.place_of(answers[min(len(self.made), len(answers) - 1)])
        self.made.append(choice.labels[place])
        self._was_among = choice.among
        return choice.options[place]

    def finish(self) -> None:
        """Dice to keep that were typed with commas would have been cut to the first of them."""
        unused = self._answers[len(self.made) :]
        if self._was_among and unused and _words(unused[0]) != [BEST]:
            together = " ".join(self._answers[len(self.made) - 1 :])[:80]
            raise Refusal(
                "A comma starts the answer to another choice, and none is left. "
                f'To keep several dice, put spaces between them: "{together}".'
            )


class ScriptRoll(Rolled):
    """A number gives `total`, a text `grade` and a record `fields`. Bands give the first two."""

    def __init__(
        self,
        script: Script,
        dice: Dice,
        given: Inputs | None = None,
        choices: Sequence[object] = (),
        depth: int | None = None,
        words: Mapping[str, str] | None = None,
    ) -> None:
        """`choices` answers its choices in order, each with a label or `best`.

        `words` are what players read in place of its names and its options.
        """
        self._words = words or {}
        if choices and not script.has_choices:
            raise Refusal("This script has no choose, so it takes no answers. Leave them out.")
        self._script, inputs = script, settle(script, given)
        if script.has_open_bands or script.may_loop:
            from boxcars.scripts.odds import check_sound

            check_sound(script, tuple(inputs.items()))
        answers = [as_text(one) if one != "" else "" for one in choices]
        plain, chooser = Roller(dice, depth), Chooser(script, inputs, answers, depth)
        striker = Striker() if script.may_reroll else None
        roller = ScriptRoller(script, inputs, plain, chooser.pick, striker)
        self.outcome = None
        self.waiting: OpenChoice | None = None
        self._frame: Frame = {}
        try:
            self.outcome = outcome_of(
                roller.value(script.root, self._frame), script.result_kinds, script
            )
            chooser.finish()
        except OpenChoice as choice:
            self.waiting = choice.with_traceback(None)
        roller.note_unnamed_dice()
        self.faces, self.choices, self.steps = plain.faces, tuple(chooser.made), roller.steps
        self.total = self.outcome if isinstance(self.outcome, int) else roller.total
        self.grade = self.outcome if isinstance(self.outcome, str) else None
        self.fields = dict(self.outcome) if isinstance(self.outcome, Record) else None
        is_judged = script.is_check and self.grade is not None
        self.success = self.grade in script.successes if is_judged else None
        self._named = roller.named

    @property
    def names(self) -> Mapping[str, Anything]:
        """The outermost names. A pool is a tuple of its faces."""
        names, frame = outermost(self._script.root), self._frame
        return {name.name: frame[name.slot] for name, _ in names if name.slot in frame}

    @cached_property
    def _shown(self) -> list[ShownName]:
        """Each name in the order that it was set. A long roll keeps only its first and last."""
        named, half = (
            [one for one in self._named if one.name or any(dice for _, dice in one.records)],
            _MOST_NAMES_SHOWN // 2,
        )
        shown = partial(_as_shown, words=self._words)
        if len(named) <= _MOST_NAMES_SHOWN:
            return list(map(shown, named))
        gap = ShownName(f"… {len(named) - 2 * half:,} more …", [], "")
        return [*map(shown, named[:half]), gap, *map(shown, named[-half:])]

    def dice(self) -> Iterator[ShownDie]:
        for number, one in enumerate(self._shown):
            yield from (replace(die, name=one.name or "·" * bool(number)) for die in one.dice[:1])
            yield from one.dice[1:]

    def reading(self) -> str:
        said, latest = [], dict[str, str]()
        for one in self._shown:
            # A name that has not changed is not read out again.
            if one.said and (one.is_choice or latest.get(one.name) != one.said):
                said.append(one.said)
                latest[one.name] = one.said
        words = ", ".join(said)
        words = words if len(words) <= _LONGEST_READING else "…" + words[-_LONGEST_READING:]
        more = not_shown(sum(len(one.dice) for one in self._shown))
        return "; ".join(filter(None, [more, words]))

    def working(self) -> str:
        return str(self.total) if self.success is None else self.reading()

    def __str__(self) -> str:
        if self.waiting:
            verdict = f"choose {self.waiting.name}: {', '.join(self.waiting.labels[:20])}"
        elif self.grade is not None and self.total is not None:
            verdict = f"{self.total}, {self.grade}"
        else:
            verdict = as_text(self.outcome)
        return ": ".join(filter(None, [", ".join(filter(None, map(str, self._shown))), verdict]))


def _as_shown(named: NamedValue, words: Mapping[str, str]) -> ShownName:
    dice, value = [], named.value
    for record in named.records:
        texts = building.labels_of(getattr(record[0], "sides", None))
        for die in each_face([record]):
            label = face_text(texts[die.face]) if die.face in texts else None
            mark = "rerolled" if named.is_void else die.mark
            dice.append(replace(die, label=label, exploded=False, mark=mark))
    # A record only carries values from one part of the script to another.
    name, text = "" if type(value) is tuple else as_read(named.name, words), as_text(value)
    most = _MOST_CARDS_NAMED if has_records(value) and not dice else _MOST_DICE_SHOWN
    if type(value) is FallenDice and len(value) > most:
        size = f"{len(value):,}"
        text = f"{size} cards" if has_text(value) else f"{as_single(value)} in {size} dice"
    if named.is_choice:
        chosen = f"to {verb}" if (verb := words.get(text.lower())) else text
        return ShownName(name, dice, text, f"chose {chosen}", is_choice=True)
    # A die may have been rerolled before the name was set, or since.
    gone = ("dropped",), ("dropped", "rerolled")
    kept = [sorted(die.text for die in dice if die.mark not in marks) for marks in gone]
    if not name or (type(value) is FallenDice and dice and sorted(map(face_text, value)) in kept):
        return ShownName(name, dice, "")
    # A switch that is off, or a pool of no dice, goes without saying.
    said = "" if value is False or value == () else name if value is True else f"{name} {text}"
    return ShownName(name, dice, text, said)
