"""Plans the exact odds of a tree. What only keeps and groups need is loaded for those."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from functools import reduce
from math import floor, log
from typing import TYPE_CHECKING

from msgspec.structs import replace

from boxcars.dice import Die, Sides, faces_of
from boxcars.notation import limits, tree
from boxcars.notation.odds.die import DieOdds
from boxcars.odds import costs
from boxcars.odds.sums.planner import MANY_DICE, Planner
from boxcars.odds.sums.repeats import rolled_count
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally, certain, collect

if TYPE_CHECKING:
    from boxcars.odds.pools.hands import Source

CUT_RISK = 1e-9


class TreeOdds:
    """`uncut` lists, for each exploding term, the chance that no die is cut short, and the
    number of dice. It is None where there is no such formula; then the chance is the weight
    left when the tree is planned again with `omit_cut`.
    """

    def __init__(
        self,
        planner: Planner,
        root: tree.Node,
        depth: int | None,
        omit_cut: bool = False,
        risk: float = CUT_RISK,
    ) -> None:
        self.planner = planner
        self._root = root
        self._depth = depth
        self._omit_cut = omit_cut
        self._risk = risk
        self._explosions = 0
        self.uncut: list[tuple[Fraction, int]] | None = []

    def whole(self, node: tree.Node) -> Odds:
        """The odds of the value, rounded down."""
        if isinstance(node, tree.Product) and node.signs[-1] == "/":
            return self.odds(tree.Product(node.factors, (*node.signs[:-1], "//")))
        odds = self.odds(node)
        return odds if tree.is_whole(node) else self.planner.apply(odds, floor)

    def odds(self, node: tree.Node) -> Odds:
        planner = self.planner
        match node:
            case tree.Term():
                return self._term(node)
            case tree.Number(value):
                return certain(value)
            case tree.Sum(parts):
                return planner.add_powers([self._repeated(part) for part in parts])
            case tree.Negative(operand):
                return planner.negate(self.odds(operand))
            case tree.Labelled(operand):
                return self.odds(operand)
            case tree.Product():
                return self._product(node)
            case tree.Call(name, arguments):
                values = [self.odds(argument) for argument in arguments]
                if name in tree.FUNCTIONS:
                    return planner.apply(values[0], tree.FUNCTIONS[name])
                return reduce(planner.highest if name == "max" else planner.lowest, values)
            case tree.Comparison(left, sign, right):
                return planner.compare(self.whole(left), self.whole(right), sign)
            case tree.Braces(members, (tree.Keep(1, highest, False),), None, False):
                return reduce(
                    planner.highest if highest else planner.lowest, map(self.odds, members)
                )
            case tree.Braces():
                from boxcars.notation.odds.pool import pool_odds

                node = _with_simplest_keeps(node)
                return pool_odds(planner, self._sources(node), node.keeps, node.counting)

    def _repeated(self, node: tree.Node) -> tuple[Odds, int]:
        """The node as a number of like rolls, added up."""
        match node:
            case tree.Labelled(operand):
                return self._repeated(operand)
            case tree.Negative(operand):
                one, count = self._repeated(operand)
                return self.planner.negate(one), count
            case tree.Term(int(count), int() | Die() as sides, modifiers) if count >= MANY_DICE:
                if tree.Keep not in map(type, modifiers):
                    return _one_die(self._die(node, sides, certain(count)), node), count
        return self.odds(node), 1

    def _product(self, node: tree.Product) -> Odds:
        odds = self.odds(node.factors[0])
        for sign, factor in zip(node.signs, node.factors[1:], strict=True):
            odds = self.planner.product(odds, self.odds(factor), sign)
        return odds

    def _term(self, term: tree.Term) -> Odds:
        count, sides = term.count, term.sides
        if type(count) is int and type(sides) is int and not term.modifiers and not term.counting:
            return self.planner.plain_dice(count, sides)
        counts = self._counts(term)
        sizes, out_of = self.sizes(term)
        parts = [
            (way, _term_odds(self._die(term, sides, counts), counts, term)) for sides, way in sizes
        ]
        if out_of == 1 and parts:
            return parts[0][1]
        return self.planner.mix(parts, out_of, nested=False)

    def _sources(self, group: tree.Braces) -> list[Source]:
        if not group.pooled:
            # Each member is planned, even a repeated one, so that its explosions are noted.
            totals = {member: self.planner.now(self.odds(member)) for member in group.members}
            return [(totals[member], count) for member, count in Counter(group.members).items()]
        then = group.keeps[0] if group.keeps else None
        return [self.source(term, then) for term in tree.pooled_terms(group)]

    def source(self, term: tree.Term, then: tree.Keep | None) -> Source:
        from boxcars.notation.odds.keeps import early
        from boxcars.notation.odds.pool import pool_hands
        from boxcars.notation.odds.term import source
        from boxcars.odds.pools.hands import mixed

        counts = self._counts(term)
        sizes, out_of = self.sizes(term)
        cases = []
        for sides, way in sizes:
            die = self._die(term, sides, counts)
            for count, count_way in counts.pairs():
                cases.append((way * count_way, source(die, int(count), term.modifiers, then)))
        if out_of * counts.total == 1 and cases:
            return cases[0][1]
        keeps = [then] if then and early(then) else []
        parts = [(way, pool_hands(self.planner, [case], keeps)) for way, case in cases]
        return mixed(self.planner, parts, out_of * counts.total), 1

    def _counts(self, term: tree.Term) -> Tally:
        if isinstance(term.count, int):
            return certain(term.count)
        counts = self.planner.now(self.whole(term.count))
        self.planner.spend(costs.copying(counts.size))
        return collect(((limits.dice_count(n), way) for n, way in counts.pairs()), counts.total)

    def sizes(self, term: tree.Term) -> tuple[list[tuple[Sides, int]], int]:
        """Each die that the term may use with its ways, and the ways in all."""
        if isinstance(term.sides, int | Die):
            return [(term.sides, 1)], 1
        sizes = self.planner.now(self.whole(term.sides))
        self.planner.spend(costs.pool_sizes(sizes.size))
        found: list[tuple[Sides, int]] = [(limits.die_sides(n), way) for n, way in sizes.pairs()]
        for sides, _ in found:
            limits.check_ends(term.modifiers, faces_of(sides))
        return found, sizes.total

    def _die(self, term: tree.Term, sides: Sides, counts: Tally) -> DieOdds:
        faces = faces_of(sides)
        self.planner.spend(costs.making_a_die(len(faces)))
        if isinstance(sides, int):
            fresh = Tally(faces, [1] * sides, sides)
        else:
            fresh = collect(((face, 1) for face in faces), len(faces))
        depths: dict[tree.Explode, int] = {}
        dice = float(counts.high)
        for index, explode in enumerate(term.modifiers):
            if not isinstance(explode, tree.Explode):
                continue
            if not explode.repeats:
                depths[explode], dice = 1, 2 * dice
                continue
            chance = Fraction(explode.trigger(faces).hits(faces), len(faces))
            depths[explode] = depth = self._depth_for(dice, float(chance), is_fresh=index == 0)
            dice /= float(1 - chance)
            if index or not isinstance(term.sides, int | Die):
                self.uncut = None
            elif self.uncut is not None:
                self.uncut.append(self._none_cut(term, counts, 1 - chance ** (depth + 1)))
        return DieOdds(self.planner, faces, fresh, depths, self._omit_cut)

    def _none_cut(self, term: tree.Term, counts: Tally, chance: Fraction) -> tuple[Fraction, int]:
        """An entry for `uncut`, from one die's chance. It takes the count to be uncut too."""
        if isinstance(term.count, int):
            return chance, term.count
        if any(tree.Explode in map(type, inner.modifiers) for inner in tree.terms(term.count)):
            counts = TreeOdds(self.planner, self._root, self._depth, omit_cut=True)._counts(term)
        bits = int(counts.high) * chance.denominator.bit_length()
        self.planner.spend(costs.chance_of_a_cut(int(counts.high), bits))
        ways, scale = 0, 1
        for way in reversed(counts.spread(1)):
            ways, scale = ways * chance.numerator + way * scale, scale * chance.denominator
        extra = Fraction(ways * chance.denominator, scale * (sum(counts.ways) or 1))
        return extra * chance ** int(counts.low), 1

    def _depth_for(self, dice: float, chance: float, is_fresh: bool) -> int:
        """Deep enough that all the explosions in the tree together stay under the risk."""
        if self._depth is not None:
            return self._depth
        if not chance or not dice:
            return 1
        self._explosions = self._explosions or sum(
            isinstance(modifier, tree.Explode)
            for term in tree.terms(self._root)
            for modifier in term.modifiers
        )
        rolls = floor(log(self._risk / self._explosions / dice) / log(chance) + 1e-9) + 1
        self.planner.spend(costs.values(rolls))
        return rolls - is_fresh


def _term_odds(die: DieOdds, counts: Tally, term: tree.Term) -> Odds:
    planner = die.planner
    if tree.Keep in map(type, term.modifiers):
        from boxcars.notation.odds.term import kept_odds

        parts = [
            (way, kept_odds(die, int(count), term.modifiers, term.counting))
            for count, way in counts.pairs()
        ]
        return parts[0][1] if counts.total == 1 and parts else planner.mix(parts, counts.total)
    if counts.ways == [counts.total]:
        return planner.power(_one_die(die, term), int(counts.high))
    return rolled_count(planner, counts, _one_die(die, term))


def _one_die(die: DieOdds, term: tree.Term) -> Odds:
    """What each die adds, in a term that keeps them all."""
    one = die.score(die.fresh, term.modifiers, term.counting)
    return one.reduced() if isinstance(one, Tally) else one


def _with_simplest_keeps(group: tree.Braces) -> tree.Braces:
    if not group.pooled or len(group.keeps) < 2:
        return group
    from boxcars.notation.odds.keeps import simplest

    whole = (
        term for term in tree.pooled_terms(group) if tree.Keep not in map(type, term.modifiers)
    )
    fewest = sum([term.count for term in whole if isinstance(term.count, int)])
    return replace(group, keeps=tuple(simplest(group.keeps, fewest)))
