"""From questions to cases, each with its odds."""

from collections.abc import Sequence
from typing import Any

import msgspec

from boxcars.errors import Flag, Refusal
from boxcars.formula.batches import exact, one_by_one, simulated
from boxcars.kit import Table, commands_of
from boxcars.lab.questions import Question
from boxcars.odds import Distribution


class Case(msgspec.Struct, frozen=True):
    """A question with its answer. It has `samples` if that is a simulation."""

    question: Question
    odds: Distribution[Any]
    samples: int | None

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
    if samples and not formulas:
        raise Refusal("A rule's roll always has exact odds. Leave out ", Flag("samples"), ".")
    rest = one_by_one(
        [question for question in questions if not question.formula],
        lambda one: one.check.odds() if one.check else commands_of(table).odds(one.text, one.flags),
    )
    import random

    seed = random.getrandbits(60) if seed is None else seed
    found = simulated(formulas, depth, samples, seed) if samples else exact(formulas, depth)
    return [
        Case(one, found.pop(0), samples) if one.formula else Case(one, rest.pop(0), None)
        for one in questions
    ]
