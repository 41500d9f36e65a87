"""Hands the parts of a script that are plain dice text to the tuned algorithms."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import compress
from math import prod

from msgspec.structs import replace

from boxcars.dice import Die, faces_of
from boxcars.notation import tree
from boxcars.notation.odds.pool import pool_odds
from boxcars.notation.odds.tree import TreeOdds
from boxcars.notation.tree import Condition, Explode, Keep, Number, Term
from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_bits
from boxcars.odds.pools.hands import as_hands
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.tally import Tally, collect
from boxcars.scripts import building
from boxcars.scripts.solver.rows import Chances, ChanceSums
from boxcars.scripts.solver.unrolled import LikeDice, deferred, source_of
from boxcars.scripts.values import Anything, Face, FallenDice, Test, as_face


class Kernels:
    """Explosions and endless loops are followed until the chance of more is under `risk`.

    What is cut short then counts as it fell or, with `omit_cut`, gets no weight. `uncut` is the
    chance that nothing is, or None if finding that takes a second pass with `omit_cut`. The first
    plain part draws on `first_budget`, if that is set.
    """

    def __init__(self, budget: Budget, depth: int | None, risk: float, omit_cut: bool) -> None:
        self.budget = budget
        self.risk = risk
        self.omit_cut = omit_cut
        self.uncut: Fraction | None = Fraction(1)
        self.first_budget: Budget | None = None
        self._depth = depth
        self._known: dict[tree.Node, Chances] = {}

    def note_cut(self, cut: Fraction | int, is_certain: bool) -> None:
        """`is_certain` says that every roll of the script meets this risk just once."""
        if cut and self.uncut is not None:
            self.uncut = self.uncut * (1 - cut) if is_certain else None

    def _tree(self, node: tree.Node, budget: Budget) -> TreeOdds:
        return TreeOdds(Planner(budget), node, self._depth, self.omit_cut, self.risk)

    def chances(self, node: tree.Node) -> Chances:
        if node not in self._known:
            planned = self._tree(node, self.first_budget or self.budget)
            odds, self.first_budget = planned.odds(node), None
            planned.planner.keep(odds)
            self.budget.spend(costs.making_a_die(odds.size))
            if planned.uncut is None:
                self.uncut = None
            cut = 1 - prod(chance**dice for chance, dice in planned.uncut or ())
            self._known[node] = _possible(planned.planner.finished(odds))._replace(cut=cut)
        return self._known[node]

    def pool(self, term: Term, site: int, is_certain: bool) -> Anything:
        """The dice of a term whose count and size are fixed, as a pool that is not rolled yet."""
        assert isinstance(term.count, int)
        modifiers, keeps = list(term.modifiers), list[Keep]()
        while modifiers and isinstance(keep := modifiers[-1], Keep):
            keeps.insert(0, keep)
            modifiers.pop()
        if not term.count:
            return FallenDice()
        pool: Anything = self._source(
            replace(term, modifiers=tuple(modifiers)), term.count, site, is_certain
        )
        for keep in keeps:
            pool = deferred(building.kept(Number(0), keep, Number(0), 0).name, (pool, keep.amount))
        return pool

    def _source(self, term: Term, count: int, site: int, is_certain: bool) -> Anything:
        assert isinstance(term.sides, int | Die)
        if not term.modifiers:
            faces, labels = faces_of(term.sides), building.labels_of(term.sides)
            self.budget.spend(costs.values(len(faces)))
            return self.dice(site, count, Counter([labels.get(face, face) for face in faces]))
        if len(going := _exploding_faces(term)) > 1:
            # One face stands for them all, and brings a die that says which it was.
            first, explode = min(going), term.modifiers[0]
            shown = sorted([first if face in going else face for face in faces_of(term.sides)])
            on_first = (replace(explode, on=Condition("=", first)),)
            plainer = replace(term, sides=Die(tuple(shown), ""), modifiers=on_first)
            dice = self._source(plainer, count, site, is_certain)
            per, most = tuple([int(one == first) for one in dice.faces]), max(map(len, dice.hands))
            brought = replace(self.dice(site, count * most, going), parent=dice, per=per)
            others = deferred("only", [dice, Test(first, first, negated=True)])
            return deferred("pool", [others, brought])
        planned = self._tree(term, self.budget)
        die, count = planned.source(term, None)
        if planned.uncut is None:
            self.uncut = None
        self.note_cut(1 - prod(chance**dice for chance, dice in planned.uncut or ()), is_certain)
        ways, total = as_hands(planned.planner, die)
        self.budget.spend(costs.hands(ways))
        hands = {FallenDice(map(int, hand)): way for hand, way in ways.items() if way}
        return source_of(site, count, hands, total, drawn=False)

    def dice(
        self, site: int, count: int, ways: Mapping[Face, int], drawn: bool = False
    ) -> LikeDice:
        self.budget.spend(costs.values(len(ways)))
        hands = {FallenDice((face,)): way for face, way in ways.items()}
        return source_of(site, count, hands, sum(ways.values()), drawn)

    def repeated(self, site: int, times: int, chances: Chances | None) -> Chances:
        """The unrolled pool of so many separate results."""
        if not times or chances is None:
            return Chances([FallenDice()], [1], 1)
        if not chances.ways:
            return chances
        self.note_cut(chances.cut, is_certain=False)
        faces = ChanceSums(self.budget)
        faces.add(map(as_face, chances.values), chances.ways, chances.total, width=10)
        source, ended = self.dice(site, times, faces.ways), sum(chances.ways)
        if ended == chances.total:
            return Chances([source], [1], 1)
        check_bits(times * (chances.total.bit_length() - 1))
        return Chances([source], [ended**times], chances.total**times)

    def sum_of(self, alike: Mapping[tuple[tuple[int, int], ...], int]) -> dict[int, int]:
        """The ways for each sum. `alike` counts the dice that have each list of ways by value."""
        dice = [(collect(terms, sum(way for _, way in terms)), n) for terms, n in alike.items()]
        planner = Planner(self.budget)
        found = planner.finished(planner.add_powers(dice))
        factor, rest = divmod(prod(die.total**count for die, count in dice), found.total)
        assert not rest
        return {int(value): way * factor for value, way in found.pairs()}

    def added(self, *rolls: Chances) -> Chances:
        """The sum of two separate rolls of whole numbers."""
        left, right = (
            collect(zip(map(int, one.values), one.ways, strict=True), one.total) for one in rolls
        )
        planner = Planner(self.budget)
        return _possible(planner.finished(planner.add(left, right)))

    def kept(self, dice: Sequence[tuple[Tally, int]], keeps: Sequence[Keep]) -> Chances:
        """The total of what the keeps leave of so many of each die."""
        planner = Planner(self.budget)
        return _possible(planner.finished(pool_odds(planner, dice, keeps, None)))


def _exploding_faces(term: Term) -> Anything:
    """The ways for each face that explodes, if all that the dice do is to add more dice."""
    (explode, *others), faces = term.modifiers, faces_of(term.sides)  # type: ignore[arg-type]
    if others or not isinstance(explode, Explode) or explode.compounds or explode.penalty:
        return {}
    return Counter(filter(explode.trigger(faces).holds, faces))


def _possible(tally: Tally) -> Chances:
    values = list(compress(tally.values, tally.ways))
    return Chances(values, list(filter(None, tally.ways)), tally.total)
