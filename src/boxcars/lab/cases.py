"""From questions to cases, each with its odds."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from boxcars.errors import Flag, Refusal
from boxcars.formula.batches import exact, one_by_one, simulated
from boxcars.kit import Table, commands_of
from boxcars.lab.questions import Question
from boxcars.lab.sweeps import MAX_CASES, too_many_cases
from boxcars.notation.cursor import printable
from boxcars.odds import Distribution


class Case(msgspec.Struct, frozen=True):
    """A question with its answer. It has `samples` if that is a simulation."""

    question: Question
    odds: Distribution[Any]
    samples: int | None
    is_rounded: bool = False

    @property
    def successes(self) -> tuple[str, ...]:
        if self.question.check:
            return self.question.check.succeeding_grades() or ()
        formula = self.question.formula
        return formula.successes if formula and self.odds.ranks() == formula.grades else ()


def work_out(
    table: Table,
    questions: Sequence[Question],
    depth: int | None,
    samples: int | None,
    seed: int | None,
) -> list[Case]:
    """A rule's roll always has exact odds; `samples` applies to dice text and scripts."""
    if seed is not None and samples is None:
        raise Refusal(
            "Exact odds need no seed. Leave it out, or simulate with ", Flag("samples"), "."
        )
    formulas = [question.formula for question in questions if question.formula]
    programs = [one for one in questions if one.program]
    if programs and (samples or depth is not None):
        why = "is not simulated" if samples else 'has its own depth: set "explode depth" to 3'
        flag = Flag("samples" if samples else "depth")
        raise Refusal(f"An AnyDice program {why}. Leave out ", flag, ".")
    if samples and not formulas:
        raise Refusal("A rule's roll always has exact odds. Leave out ", Flag("samples"), ".")
    rest = one_by_one(
        [question for question in questions if not question.formula and not question.program],
        lambda one: one.check.odds() if one.check else commands_of(table).odds(one.text, one.flags),
    )
    import random

    seed = random.getrandbits(60) if seed is None else seed
    found = simulated(formulas, depth, samples, seed) if samples else exact(formulas, depth)
    cases: list[Case] = []
    for one in questions:
        if one.program:
            cases += _outputs(one)
            if len(cases) > MAX_CASES:
                raise too_many_cases()
        elif one.formula:
            cases.append(Case(one, found.pop(0), samples))
        else:
            cases.append(Case(one, rest.pop(0), None))
    return _told_apart(cases) if programs else cases


def _outputs(question: Question) -> list[Case]:
    from boxcars import anydice

    results, notes = anydice.run(question.program)
    if not results:
        raise Refusal("This AnyDice program has no output. Add a line such as: output 3d6")
    return [
        Case(replace(question, text=text, output=name, hints=tuple(notes)), odds, None, is_rounded)
        for number, (name, odds, is_rounded) in enumerate(results, 1)
        for text in [" ".join(printable(name).split()) or f"output {number}"]
    ]


def _told_apart(cases: list[Case]) -> list[Case]:
    """Outputs that share a name are numbered."""
    seen: Counter[object] = Counter()
    for place, case in enumerate(cases):
        question = case.question
        seen[key := (question.text, *question.values.items())] += 1
        if question.program and seen[key] > 1:
            text = f"{question.text} ({seen[key]})"
            cases[place] = replace(case, question=replace(question, text=text))
    return cases
