"""The odds lab: compare dice text and rule checks, sweep them, or simulate them."""

from typing import Annotated, Literal

from boxcars.core.definition import rule
from boxcars.core.rolls import LONGEST_TEXT, Let
from boxcars.kit import Arg, Character, Report, Table
from boxcars.text.values import read_pairs

_EXAMPLES = """\
odds 4d6kh3
odds 3d6 vs 1d20 --at-least 15
odds "{n}d6kh1" --for n=1..8
odds "vsd6 roll" --for pool=1..6"""


@rule.action(_EXAMPLES, secret="nothing")
def odds(
    table: Table,
    text: Annotated[
        str,
        Arg(
            "Dice text, a script, a rule's roll or an AnyDice program. Put 'vs' between several.",
            longest=10 * LONGEST_TEXT,
            rest=True,
        ),
    ],
    *,
    sweep: Annotated[
        list[str] | None,
        Arg("Sweep an input, a {name} or a rule's flag: n=1..8, or n=4,6,8.", flag="for"),
    ] = None,
    let: Let = None,
    character: Annotated[
        Character | None, Arg("Whose sheet values and saved rolls to use.", flag="as")
    ] = None,
    at: Annotated[
        Character | None, Arg("The target of a move, or of @target.", target=True)
    ] = None,
    at_least: Annotated[str | None, Arg("Give the chance of this outcome or higher.")] = None,
    at_most: Annotated[
        str | None, Arg("Give the chance of this outcome or lower.", rare=True)
    ] = None,
    view: Annotated[
        Literal["chance", "at-least", "at-most"] | None,
        Arg("Chart each outcome's own chance, or the curve of at least or at most."),
    ] = None,
    transpose: Annotated[bool, Arg("Swap the rolls and the outcomes.", rare=True)] = False,
    percentiles: Annotated[
        list[int] | None,
        Arg("The percentiles to give, if not 5,25,75,95.", least=0, most=100, rare=True),
    ] = None,
    depth: Annotated[
        int | None, Arg("The most times that one die explodes.", least=0, rare=True)
    ] = None,
    samples: Annotated[int | None, Arg("Simulate this many rolls instead.", least=1)] = None,
    sample_seed: Annotated[int | None, Arg("Simulate repeatably.", rare=True)] = None,
) -> Report:
    """The exact odds of dice text, a script or a rule's roll, alone or side by side."""
    # Every command loads this module, so the lab itself waits until it is asked for.
    from boxcars.lab.cases import work_out
    from boxcars.lab.questions import questions_in
    from boxcars.lab.report import Figures, report
    from boxcars.lab.sweeps import read_sweep

    swept = read_sweep(sweep or [])
    if transpose and len(swept) > 1:
        *outer, down, across = swept
        swept = {name: swept[name] for name in (*outer, across, down)}
    questions = questions_in(table, text, swept, read_pairs(let or []), character, at)
    cases = work_out(table, questions, depth, samples, sample_seed)
    wanted = Figures(at_least, at_most, percentiles or [5, 25, 75, 95], view, transpose)
    return report(cases, swept, wanted)
