"""Follows each `adv` to the script's result, to learn whether higher dice are better there."""

from collections.abc import Sequence

from msgspec.structs import replace

from boxcars.notation import tree as dice_text
from boxcars.notation.advantage import leanings, rising, turned, ways_of
from boxcars.odds.operators import COMPARISONS
from boxcars.scripts import tree
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.syntax.bands import is_failure
from boxcars.scripts.syntax.dice_parser import literal


class Leanings:
    """A node's leaning is 1 if a higher value is better, -1 if a lower one is, and 0 if unknown.

    A name or a function leans as most of its uses do.
    """

    def __init__(self, grades: Sequence[str], definitions: dict[str, tree.Definition]) -> None:
        self._grades, self._definitions = grades, definitions
        self._votes: dict[int | str, int] = {}
        self._dice: list[tuple[dice_text.Node, int]] = []

    def settle(self, root: tree.Node) -> tree.Node:
        """The root and the functions, with each advantage keeping the better dice."""
        # Arguments are met before the bodies that say how they lean, so this takes a few passes.
        self._results = set(map(id, tree.ends(root)))
        for _ in range(4):
            self._before, self._votes = self._votes, {}
            self._spared, self._dice = rising(self._dice), []
            found, bodies = self._turned(root, 1), {}
            for name, one in reversed(self._definitions.items()):
                bodies[name] = replace(one, body=self._turned(one.body, self._of(name)))
        self._definitions.update(bodies)
        return found

    def _of(self, key: int | str) -> int:
        votes = self._votes.get(key) or self._before.get(key, 0)
        return (votes > 0) - (votes < 0)

    def _vote(self, key: int | str, leaning: int) -> None:
        self._votes[key] = self._votes.get(key, 0) + leaning

    def _each(self, nodes: Sequence[tree.Node], leanings: Sequence[int]) -> tuple[tree.Node, ...]:
        return tuple(map(self._turned, nodes, leanings))

    def _turned(self, node: tree.Node, leaning: int) -> tree.Node:
        if tree.is_plain(node):
            self._dice += leanings(node, leaning)
            return turned(node, leaning, self._spared)
        match node:
            case tree.Name(_, slot):
                self._vote(slot, leaning)
            case tree.Apply(name, arguments):
                # A sum that ends a script may as well be harm taken as a score.
                is_sum = id(node) in self._results and FUNCTIONS[name].gives != "truth"
                leaning *= not (is_sum or name in ("=", "!="))
                ways = ways_of(name, arguments)
                if name == "count" and str(getattr(arguments[-1], "name", "")).startswith("test <"):
                    ways = [-1, 1]
                return replace(node, arguments=self._each(arguments, [leaning * w for w in ways]))
            case tree.Let(names, values, body):
                body, done = self._turned(body, leaning), []
                for one, value in zip(names[::-1], values[::-1], strict=True):
                    done.append(self._turned(value, self._of(one.slot)))
                return replace(node, values=tuple(done[::-1]), body=body)
            case tree.If(conditions, branches):
                pairs = zip(conditions, branches, strict=False)
                ways = [leaning * self._gain(*pair, branches[-1]) for pair in pairs]
                branches = self._each(branches, [leaning] * len(branches))
                return replace(node, conditions=self._each(conditions, ways), branches=branches)
            case tree.Invoke(name, arguments) if name in self._definitions:
                self._vote(name, leaning)
                ways = [self._of(one.slot) for one in self._definitions[name].parameters]
                return replace(node, arguments=self._each(arguments, ways + [0] * len(arguments)))
            case tree.GivenThat(condition, body):
                body = self._turned(body, leaning)
                return replace(node, condition=self._turned(condition, 0), body=body)
            case tree.Banded(total):
                way = -1 if node.rolls_under(self._grades) else 1
                return replace(node, total=self._turned(total, leaning * way))
        return tree.with_children(node, lambda part: self._turned(part, leaning))

    def _gain(self, condition: tree.Node, branch: tree.Node, otherwise: tree.Node) -> int:
        """How the condition leans. Amounts tell only in `if roll <= skill then … else 0`."""
        met, unmet = self._worth(branch), self._worth(otherwise)
        if met is None or unmet is None:
            return int(getattr(condition, "name", "") == "<=" and literal(otherwise) == 0)
        return (met > unmet) - (met < unmet)

    def _worth(self, branch: tree.Node) -> int | None:
        """Of the best grade, or yes or no, that it may end in."""
        worths = []
        for value in map(literal, tree.ends(branch)):
            if isinstance(value, str):
                is_graded = value in self._grades
                worths.append(self._grades.index(value) if is_graded else -is_failure(value))
            elif isinstance(value, bool):
                worths.append(2 * value)
        is_check = getattr(branch, "name", "") in ("is yes", "is no", *COMPARISONS)
        return max(worths, default=1 if is_check else None)
