"""Exact odds of the tree of a dice text."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import Any

from boxcars.errors import Refusal, TooLarge
from boxcars.notation import limits
from boxcars.notation.odds.tree import TreeOdds
from boxcars.notation.tree import VERDICTS, Comparison, Node, terms
from boxcars.odds import Distribution
from boxcars.odds.budget import TEXT_SECONDS, Budget, OverBudget, for_question
from boxcars.odds.distribution import from_tally
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.schedule import result_of

_GLANCE = 0.02
_QUICK_SECONDS = 1


def distributions(roots: Sequence[Node], depth: int | None = None) -> list[Distribution[Any]]:
    """The odds of each tree, all within one budget."""
    limits.check_depth(depth)
    planner = Planner(for_question())
    answers = []
    for root in roots:
        try:
            answers.append(plan(planner, root, depth))
        except OverBudget as reason:
            from boxcars.notation.odds.alternatives import out_of_reach

            raise out_of_reach(root, depth, str(reason), not answers, _fits) from None
    planner.finish()
    return [answer() for answer in answers]


def quick_distributions(roots: Iterable[Node]) -> list[Distribution[Any]] | None:
    """The odds of them all if that takes under a second, for work done in mid-play."""
    planner = Planner(Budget(_QUICK_SECONDS))
    try:
        answers = [plan(planner, root, None, written=False) for root in roots]
    except OverBudget:
        return None
    planner.finish()
    return [answer() for answer in answers]


def plan(
    planner: Planner, root: Node, depth: int | None, written: bool = True
) -> Callable[[], Distribution[Any]]:
    """A function that gives the odds once the planner has finished."""
    tree = TreeOdds(planner, root, depth)
    odds, uncut = tree.whole(root), tree.uncut
    planner.keep(odds, written)
    remainder = TreeOdds(planner, root, depth, omit_cut=True).whole(root) if uncut is None else None

    def answer() -> Distribution[Any]:
        cut: Fraction | int = 0
        if remainder:
            cut = 1 - Fraction(sum(result_of(remainder).ways), result_of(remainder).total)
        elif uncut:
            cut = 1 - prod(chance**dice for chance, dice in uncut)
        found = from_tally(result_of(odds), cut)
        return verdicts(found) if isinstance(root, Comparison) else found

    return answer


def verdicts(check: Distribution[Any]) -> Distribution[str]:
    """Name the 0 and 1 of a check."""
    return check.map(VERDICTS.__getitem__).ordered(VERDICTS)


def _fits(root: Node, depth: int | None) -> bool:
    try:
        plan(Planner(for_question(), 2 * _GLANCE), root, depth)
    except Refusal:
        return False
    return True


def check_rolled_sizes(roots: Iterable[Node]) -> None:
    """Refuse a die of rolled size that could never stop, before any die is drawn."""
    planner = Planner(Budget(TEXT_SECONDS), _GLANCE)
    # Where the sizes are too many to list, the roller checks the one that comes up.
    with suppress(TooLarge):
        for root in roots:
            for term in terms(root):
                if any(getattr(modifier, "repeats", False) for modifier in term.modifiers):
                    TreeOdds(planner, root, depth=1).sizes(term)
