"""From what was asked to its questions: one for each roll, and each value of a sweep."""

import re
from collections.abc import Iterator, Mapping
from itertools import count, product
from typing import Any

import msgspec
from msgspec.structs import replace

from boxcars.core.rolls.by_name import called_for
from boxcars.core.rolls.preparing import Filled, Inputs, aimed, call, is_made_by_rule, prepare
from boxcars.errors import Flag, Refusal, TooLarge
from boxcars.formula import Formula
from boxcars.formula.comparing import has_script_lines, rolls_in
from boxcars.formula.programs import is_anydice
from boxcars.formula.titles import title_of
from boxcars.kit import Character, Check, Table, commands_of
from boxcars.lab.sweeps import MAX_CASES, Sweep, too_many_cases
from boxcars.text import listed, quoted, same

_MOST_TEXT, _MAX_CHARACTERS = 20_000, 100_000
_NUMBER = re.compile(r"[0-9.]+(?= #|$)")
_BLANK = re.compile(r"\{([\w.-]+)\}")


class Question(msgspec.Struct, frozen=True):
    """One roll, with the values of the sweep that made it.

    It has a `formula`, or a `check` if it is at a target or on a table, or else a rule's `flags`.
    """

    text: str
    values: dict[str, str]
    flags: dict[str, str] = {}
    formula: Formula | None = None
    inputs: dict[str, int] = {}
    hints: tuple[str, ...] = ()
    check: Check[Any] | None = None

    @property
    def is_title(self) -> bool:
        """Its text only names the roll, and so is the same for each value of a sweep."""
        return self.formula is not None and not self.formula.wording


class _Roll(msgspec.Struct, frozen=True):
    """One of the rolls that were asked about, and the names that it takes values for."""

    text: str
    is_rule: bool
    blanks: list[str]
    inputs: list[str]


class _Sheets(msgspec.Struct, frozen=True):
    """Whose saved rolls and sheet values a question reads."""

    table: Table
    character: Character | None
    target: Character | None

    def has_saved(self, text: str) -> bool:
        return called_for(self.table, text, self.character) is not None

    def is_deed(self, text: str) -> bool:
        """A move, or a check that is more than its dice, which only `roll` can prepare."""
        if (called := called_for(self.table, text, self.character)) is None:
            return False
        is_plain = not called.saved.is_move if called.saved else called.check is not None
        return not is_plain or is_made_by_rule(self.table, called)

    def deed(self, text: str, inputs: Mapping[str, str]) -> Check[Any]:
        people = {"character": self.character, "at": self.target}
        named = {flag: one and one.id for flag, one in people.items()}
        let = [f"{name}={value}" for name, value in inputs.items()]
        return commands_of(self.table).prepare("roll", text=text, let=let, **named)

    def fill(self, text: str) -> Filled:
        return prepare(
            self.table, call(self.table, text, self.character), self.character, self.target
        )


def questions_in(
    table: Table,
    text: str,
    sweep: Sweep,
    let: Mapping[str, str],
    character: Character | None = None,
    target: Character | None = None,
) -> list[Question]:
    for name in sweep.keys() & let:
        raise Refusal(f"{quoted(name)} is both set and swept. Keep one.")
    samples = {name: values[0] for name, values in sweep.items()} | dict(let)
    sheets = _Sheets(table, character, target)
    texts = [text] if sheets.has_saved(text) else [piece.text for piece in rolls_in(text)] or [""]
    if (length := sum([len(one) for one in texts if not is_anydice(one)])) > _MOST_TEXT:
        raise TooLarge(f"The rolls are {length:,} characters long; the limit is {_MOST_TEXT:,}.")
    rolls = [_roll(sheets, text, samples) for text in texts]
    if (character or target) and all(roll.is_rule for roll in rolls):
        raise Refusal("A rule's roll names its own characters. Put them inside its command.")
    known = {name for roll in rolls for name in (*roll.blanks, *roll.inputs)}
    flags = [name for name in samples if name not in known]
    if flags and not any(roll.is_rule for roll in rolls):
        name, inputs = flags[0], sorted(name for roll in rolls for name in roll.inputs)
        if inputs:
            raise Refusal(f"There is no input {quoted(name)}. Use {listed(inputs, 'or')}.")
        verb = "sweep" if name in sweep else "set"
        raise Refusal(f"The text has no {{{name}}} to {verb}. Add it, as in {{{name}}}d6.")
    found: list[Question] = []
    characters = 0
    for roll in rolls:
        own = flags if roll.is_rule else []
        names = [name for name in sweep if name in (*roll.blanks, *roll.inputs, *own)]
        for chosen in product(*(sweep[name] for name in names)):
            values = dict(zip(names, chosen, strict=True))
            found += _each(_question(sheets, roll, values, {**let, **values}, own))
            characters += len(roll.text) * (bool(roll.blanks) and not roll.is_rule)
            if len(found) > MAX_CASES or characters > _MAX_CHARACTERS:
                raise too_many_cases()
    return _told_apart(found)


def _told_apart(questions: list[Question]) -> list[Question]:
    """Results that share a name are numbered, with numbers that no other name has."""
    taken = {one.text for one in questions}
    numbers: dict[object, Iterator[int]] = {}
    for place, one in enumerate(questions):
        if (key := (one.text, *one.values.items())) not in numbers:
            numbers[key] = count(2)
        elif one.is_title:
            names = (f"{one.text} ({number})" for number in numbers[key])
            questions[place] = replace(one, text=next(x for x in names if x not in taken))
    return questions


def _roll(sheets: _Sheets, text: str, samples: Mapping[str, str]) -> _Roll:
    blanks = _BLANK.findall(text)
    if is_anydice(text):
        return _Roll(text, False, [name for name in blanks if name in samples], [])
    for name in () if has_script_lines(text) else blanks:
        if name not in samples and name.isalpha() and name.lower() not in ("d", "df"):
            raise Refusal(
                f"{{{name}}} has no values. Give them, as in ", Flag("for", f"{name}=1..8"), "."
            )
    blanks = [name for name in blanks if name in samples]
    if commands_of(sheets.table).is_command(text) and not sheets.has_saved(text):
        return _Roll(text, True, blanks, [])
    if sheets.is_deed(_filled(text, samples)):
        return _Roll(text, False, blanks, [name for name in samples if name not in blanks])
    asks = sheets.fill(_filled(text, samples)).formula.asks
    return _Roll(text, False, blanks, [same(one.name, samples) or one.name for one in asks])


def _each(question: Question) -> list[Question]:
    """One for each result that its text holds."""
    results = question.formula.each() if question.formula else ()
    if not results or results[0] is question.formula:
        return [question]
    return [replace(question, text=one.title, formula=one, hints=one.hints) for one in results]


def _filled(roll: str, values: Mapping[str, str]) -> str:
    return _BLANK.sub(lambda blank: values.get(blank[1], blank[0]), roll)


def _question(
    sheets: _Sheets, roll: _Roll, swept: dict[str, str], given: Mapping[str, str], flags: list[str]
) -> Question:
    text = _filled(roll.text, given)
    if roll.is_rule:
        return Question(text, swept, {name: given[name] for name in flags})
    if is_anydice(roll.text):
        from boxcars.formula.outputs import ProgramFormula

        return Question("", swept, formula=ProgramFormula(text))
    typed = {name: given[name] for name in roll.inputs if name in given}
    if sheets.is_deed(text):
        return Question(title_of(text), swept, check=sheets.deed(text, typed))
    filled = sheets.fill(text)
    if filled.on_table:
        name = filled.name + ": its first draw" * (filled.on_table.times > 1)
        return Question(name, swept, check=filled.on_table)
    if filled.against:
        inputs = Inputs(sheets.table, sheets.character, typed)
        check = aimed(filled, sheets.character, sheets.target, inputs)
        check.allow_odds(sheets.table.by)
        return Question(title_of(text), swept, check=check)
    formula = filled.formula.single().given(typed)
    hints = formula.hints
    if not roll.blanks and (number := _NUMBER.match(formula.wording)):
        hints += (
            f"{number[0]} is compared as a roll. For a check, put >={number[0]} after the dice.",
        )
    return Question(formula.wording or title_of(text), swept, {}, formula, formula.inputs, hints)
