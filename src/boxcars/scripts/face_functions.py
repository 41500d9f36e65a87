"""Functions of one face, for the solver, which asks them about faces that have not been rolled."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from boxcars.dice import GivenDice
from boxcars.notation.roller import Roller
from boxcars.odds.budget import Budget
from boxcars.scripts import kinds as kind
from boxcars.scripts import tree
from boxcars.scripts.roller import ScriptRoller
from boxcars.scripts.values import Anything, Face, as_face

_STEP_NANOSECONDS = 1_000


def worked_out(
    script: tree.Script,
    inputs: Mapping[str, int],
    budget: Budget,
    slots: Sequence[int],
    body: tree.Node,
    as_a_face: bool = True,
) -> Callable[..., Face]:
    """An expression that rolls nothing, as a function of a value for each slot."""
    known: dict[tuple[Anything, ...], Face] = {}

    def run(*values: Anything) -> Face:
        if values not in known:
            roller = ScriptRoller(script, inputs, Roller(GivenDice(())), lambda *_: None)
            found = roller.value(body, dict(zip(slots, values, strict=True)))
            known[values] = as_face(found) if as_a_face else found
            budget.spend((roller.steps + 3) * _STEP_NANOSECONDS)
        return known[values]

    return run


class FaceFunction(Struct, frozen=True, cache_hash=True):
    """`run` takes the face, and then the values of the names that it reads."""

    run: Callable[..., Face]
    gives: kind.KindSet
    """The kinds of a pool of its results."""
    values: tuple[Anything, ...] = ()

    def __call__(self, face: Face) -> Face:
        return self.run(face, *self.values)

    def knowing(self, value: Anything) -> "FaceFunction":
        return FaceFunction(self.run, self.gives, (*self.values, value))
