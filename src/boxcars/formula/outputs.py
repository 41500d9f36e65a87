"""An AnyDice program as a formula, whose results are its outputs. It has odds and nothing else."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, Self

from boxcars import anydice
from boxcars.anydice.running import Output
from boxcars.errors import Flag, Refusal
from boxcars.formula.base import Formula
from boxcars.formula.programs import only_odds
from boxcars.notation.cursor import printable
from boxcars.odds import Distribution


class ProgramFormula(Formula):
    """The names of its outputs are known only once it has run, which `each` does."""

    kind, grades, successes, title = "number", (), (), ""
    _output: Output

    def __init__(self, text: str) -> None:
        self.text = text

    def each(self) -> Sequence[Formula]:
        outputs, notes = anydice.run(self.text)
        if not outputs:
            raise Refusal("This AnyDice program has no output. Add a line such as: output 3d6")
        found = []
        for number, output in enumerate(outputs, 1):
            found.append(one := ProgramFormula(self.text))
            one._output, one.hints = output, tuple(notes)
            one.title = " ".join(printable(output.name).split()) or f"output {number}"
            one.origin = {"language": "AnyDice", "name": output.name}
            one.origin |= {"rounded": True} if output.is_rounded else {}
        return found

    def given(self, inputs: Mapping[str, int | bool | str]) -> Self:
        return self

    def odds(self, depth: int | None = None) -> Distribution[Any]:
        if depth is not None:
            problem = 'An AnyDice program has its own depth: set "explode depth" to 3.'
            raise Refusal(problem, " Leave out ", Flag("depth"), ".")
        return self._output.odds

    def sampler(self, depth: int | None, seed: int, allowance: float) -> NoReturn:
        raise Refusal("An AnyDice program is not simulated. Leave out ", Flag("samples"), ".")

    def _refuse(self, *given: Any, **named: Any) -> NoReturn:
        raise only_odds()

    roll = declared = margin = doubled = whole_target = _refuse
