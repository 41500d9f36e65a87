"""What to say when the odds of a script are out of reach."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from math import log2

from boxcars.dice import RandomDice
from boxcars.errors import Flag, Part, Refusal, TooLarge, TooSlow
from boxcars.notation.cursor import fault
from boxcars.notation.roller import Roller
from boxcars.notation.tree import Term
from boxcars.notation.writer import write
from boxcars.odds.budget import OutOfTime, OverBudget, longer_wait, no_collection
from boxcars.scripts import pools, tree
from boxcars.scripts.faults import Unsound
from boxcars.scripts.roller import EndlessRoll, Frame, ScriptRoller
from boxcars.scripts.values import Anything, as_pool
from boxcars.text import listed

_TRIALS = 3
_MANY_OPTIONS = 20


@contextmanager
def within_reach(script: tree.Script, inputs: Mapping[str, int] | None = None) -> Iterator[None]:
    """Turn work that is past its limit into a refusal. With `inputs`, it says what is large."""
    try:
        with no_collection():
            yield
    except (OverBudget, RecursionError, MemoryError) as reason:
        why = {RecursionError: "it nests too deeply", MemoryError: "it needs too much memory"}
        parts: list[Part] = ["Exact odds of this script are out of reach: "]
        parts += [why.get(type(reason), str(reason)), ". "]
        if inputs is not None and (large := _large_parts(script, inputs)):
            parts.append(f"It has {listed(large, 'and')}. ")
        parts += ["Use smaller numbers", *(longer_wait() if type(reason) is OutOfTime else ())]
        # A simulation needs exact odds too, to find the best option.
        parts += () if script.has_choices else (", or simulate it with ", Flag("samples"))
        raise (TooSlow if type(reason) is OutOfTime else TooLarge)(*parts, ".") from None


def check_hope(script: tree.Script, inputs: Mapping[str, int]) -> None:
    """It is no use waiting if a choice is too large, or no trial roll gets out of a loop."""
    if script.has_choices:
        if refusal := _Trial(script, inputs, 0).refused_choice:
            raise refusal
    elif script.may_loop and all(
        _Trial(script, inputs, seed).is_endless for seed in range(_TRIALS)
    ):
        names = listed(_loops(script) or list(script.definitions), "or")
        raise EndlessRoll(
            f"Exact odds of this script are out of reach: its loop in {names} may never end. "
            "Give it a surer way out."
        )


def check_given(script: tree.Script, refusal: Refusal) -> None:
    """The solver takes a `given` that never holds for a loop with no end."""
    givens = [
        one for one in tree.reached(script.root, script.definitions) if type(one) is tree.GivenThat
    ]
    if (
        givens
        and isinstance(refusal, Unsound)
        and "never end" in refusal.problem
        and not _loops(script)
    ):
        problem = "No roll can meet this given. Loosen it."
        raise fault(script.text, problem, givens[0].at, Unsound) from None


class _Trial:
    """One roll, to see what the script does."""

    def __init__(self, script: tree.Script, inputs: Mapping[str, int], seed: int) -> None:
        self.options, self.is_endless = 0, False
        self.refused_choice: TooLarge | None = None
        plain = Roller(RandomDice(seed))
        roller = ScriptRoller(script, inputs, plain, self._pick)
        with suppress(Refusal):
            try:
                roller.value(script.root, {})
            except EndlessRoll:
                self.is_endless = True
        roller.note_unnamed_dice()
        self.terms = [term for one in roller.named for term, _ in one.records if type(term) is Term]

    def _pick(self, node: tree.Choose, source: Anything, frame: Frame) -> Anything:
        try:
            options = pools.parts(as_pool(source)) if node.among else source
        except TooLarge as refusal:
            self.refused_choice = refusal
            raise
        self.options = max(self.options, len(options))
        return options[0]


def _large_parts(script: tree.Script, inputs: Mapping[str, int]) -> list[str]:
    trial, found = _Trial(script, inputs, 0), []
    if trial.terms:
        term = max(trial.terms, key=_size)
        is_draw = getattr(term.sides, "name", "") == "card"
        largest = f"a draw of {term.count} cards" if is_draw else write(term)[:40]
        others = len(trial.terms) - 1
        found.append(f"{others + 1:,} rolls, the largest being {largest}" if others else largest)
    if trial.options > _MANY_OPTIONS:
        found.append(f"a choice of {trial.options:,} options")
    if loops := _loops(script):
        found.append(f"a loop in {listed(loops[:3], 'and')}")
    return found


def _size(term: Term) -> float:
    count = term.count if isinstance(term.count, int) else 1
    sides = term.sides if isinstance(term.sides, int) else len(getattr(term.sides, "faces", "ab"))
    return count * log2(sides + 1)


def _loops(script: tree.Script) -> list[str]:
    """The functions that may call themselves."""
    return [
        name
        for name, one in script.definitions.items()
        if name in map(tree.called_by, tree.reached(one.body, script.definitions))
    ]
