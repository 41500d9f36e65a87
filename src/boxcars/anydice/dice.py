"""AnyDice's dice, and how each is planned on the shared kernels.

A sum stays a list of its dice until its odds are needed, and then they are added all at once.
Equal work gives the very same object, so dice are compared and remembered by identity.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import compress
from math import gcd, lcm
from typing import Any, TypeAlias, cast

from boxcars.anydice import plans
from boxcars.anydice.limits import BIG, MAX_DICE, Meter, too_big
from boxcars.odds import costs
from boxcars.odds.budget import OverBudget, check_bits, check_table
from boxcars.odds.sums import repeats
from boxcars.odds.sums import tally as tallies
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally

# Dice with no more faces than this are told to be equal by their weights.
_FEW_FACES = 64
_NAMELESS = "d{?}"
_LONG_BITS, _ROUNDED_BITS = 800, 384


class AnyDie:
    """One die, or a pool of `count` of the die `one`. Its total is `shift` and the `terms`.

    With no terms it has its `tally` from the start. `label` stands for it in an output's name.
    """

    __slots__ = ("count", "empty", "label", "one", "shift", "tally", "terms")

    def __init__(self, terms: dict[AnyDie, int] | None, shift: int = 0) -> None:
        self.terms, self.shift = terms, shift
        self.tally: Tally | None = None
        self.one: AnyDie | None = None
        self.count, self.label, self.empty = 1, _NAMELESS, False


def _faceless(count: int) -> AnyDie:
    die = AnyDie(None)
    die.count, die.label, die.empty = count, "d{}", True
    return die


EMPTY = _faceless(0)
# What a rolled count gives where either side is empty. AnyDice counts it as one die.
EMPTY_POOL = _faceless(1)

Thing: TypeAlias = int | tuple[int, ...] | AnyDie
# What a parameter of each type takes without a change.
AS_IT_IS = {"n": int, "s": tuple, "d": AnyDie}


class DiceMaker:
    """No method takes an empty die unless it says so."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._known = meter.known

    def faces(self, die: AnyDie) -> tuple[tuple[int, ...], list[int]]:
        """The totals that can be rolled, lowest first, and their weights."""
        found: tuple[tuple[int, ...], list[int]] | None = self._known.get(("faces", die))
        if found is None:
            tally = self.tally(die)
            self._meter.spend(costs.steps(tally.size))
            values: Any = tally.values
            if all(tally.ways):
                found = tuple(values), tally.ways
            else:
                found = tuple(compress(values, tally.ways)), list(filter(None, tally.ways))
            self._meter.made(48 * len(found[0]))
            self._meter.remember(("faces", die), found)
        return found

    def tally(self, die: AnyDie) -> Tally:
        if die.tally is None:
            terms = die.terms or {}
            tally = self._sum(terms) if terms else tallies.certain(0)
            if die.shift:
                self._meter.spend(costs.steps(1 if type(tally.values) is range else tally.size))
                tally = tallies.shifted(tally, die.shift)
            self._give(die, tally)
            if len(terms) > 1:
                die.terms, die.shift = None, 0
        assert die.tally
        return die.tally

    def _give(self, die: AnyDie, tally: Tally) -> None:
        if not -BIG < tally.low <= tally.high < BIG:
            too_big()
        check_table(tally.size, tally.size * tally.bits, tally.bits)
        die.tally = tally = self._shortened(tally)
        self._meter.made(400 + tally.size * (80 + tally.bits // 8))

    def _shortened(self, tally: Tally) -> Tally:
        """In a run that rounds, long weights lose their last bits, but no face is lost."""
        if tally.bits <= (_ROUNDED_BITS + 64 if self._meter.rounds else _LONG_BITS):
            return tally
        self._meter.meet_long_fractions()
        if not self._meter.rounds:
            return tally
        self._meter.spend(costs.divisions(tally.size, tally.bits, _ROUNDED_BITS))
        ways = [(way << _ROUNDED_BITS) // tally.total or min(way, 1) for way in tally.ways]
        # With one total for all rounded dice, a mix of them is no longer than each.
        ways[ways.index(max(ways))] += (1 << _ROUNDED_BITS) - sum(ways)
        return Tally(tally.values, ways, 1 << _ROUNDED_BITS)

    def _sum(self, terms: dict[AnyDie, int]) -> Tally:
        known, key = self._known, frozenset(terms.items())
        if found := known.get(key):
            return cast(Tally, found)
        self._meter.spend(costs.A_DIE)
        parts: list[tuple[Tally, int]] = []
        bits = sum([(self.tally(die).bits - 1) * count for die, count in terms.items()])
        if bits > _LONG_BITS:
            self._meter.meet_long_fractions()
        if self._meter.rounds and bits > 2 * _LONG_BITS:
            parts = [(self._sum(half), 1) for half in _halves(terms)]
            terms = {}
        for die, count in terms.items():
            check_bits(bits)
            if ready := known.get(frozenset([(die, count)])):
                parts.append((ready, 1))
            elif len(terms) == 1 and (fewer := known.get(frozenset([(die, count - 1)]))):
                parts += (fewer, 1), (self.tally(die), 1)
            else:
                parts.append((self.tally(die), count))
        total = self._shortened(plans.summed(self._meter.budget, parts))
        return cast(Tally, self._meter.remember(key, total))

    def _planner(self) -> Planner:
        self._meter.spend(costs.A_DIE)
        return Planner(self._meter.budget)

    def planned(self, plan: Callable[..., Odds], *inputs: Any) -> AnyDie:
        """The die of `plan(planner, *inputs)`, with each die among the inputs as its tally."""
        key = plan, *inputs
        if found := self._known.get(key):
            return cast(AnyDie, found)
        given = [self.tally(one) if type(one) is AnyDie else one for one in inputs]
        planner = self._planner()
        die = self.made(planner.finished(plan(planner, *given)))
        return cast(AnyDie, self._meter.remember(key, die))

    def made(self, tally: Tally) -> AnyDie:
        """The die of a tally, in its smallest weights."""
        tally = tally.possible()
        if tally.size == 1:
            return self.constant(int(tally.low))
        self._meter.spend(costs.A_DIE + costs.gcds(2, tally.bits, tally.bits))
        if (common := gcd(tally.total, *tally.ways)) > 1:
            self._meter.spend(costs.divisions(tally.size, tally.bits, common.bit_length()))
            tally = Tally(
                tally.values, [way // common for way in tally.ways], tally.total // common
            )
        if type(tally.values) is not range and tally.high - tally.low + 1 == tally.size:
            tally = tallies.evenly(tally.low, 1, tally.ways, tally.total)
        key = ("made", *tally.values, *tally.ways) if tally.size <= _FEW_FACES else None
        die: AnyDie | None = self._known.get(key)
        if die is None:
            self._give(die := AnyDie(None), tally)
            if key:
                self._meter.remember(key, die)
        return die

    def constant(self, value: int) -> AnyDie:
        return self._of_terms({}, value)

    def _of_terms(self, terms: dict[AnyDie, int], shift: int) -> AnyDie:
        self._meter.spend(costs.A_SUM + costs.EACH_TERM * len(terms))
        key = shift, frozenset(terms.items())
        die: AnyDie | None = self._known.get(key)
        if die is None:
            if not -BIG < shift < BIG:
                too_big()
            self._meter.made(150 * len(terms))
            self._meter.remember(key, die := AnyDie(terms, shift))
        return die

    def plain(self, sides: int) -> AnyDie:
        die: AnyDie | None = self._known.get(("plain", sides))
        if die is None:
            if abs(sides) <= 1:
                die = AnyDie({}, sides)
            else:
                planner = self._planner()
                tally = planner.finished(planner.plain_dice(1, abs(sides)))
                self._give(die := AnyDie(None), tallies.shifted(tally, min(0, sides - 1)))
            die.label = f"d{sides}"
            self._meter.remember(("plain", sides), die)
        return die

    def listed(self, faces: tuple[int, ...]) -> AnyDie:
        self._meter.spend(costs.EACH_ITEM * len(faces))
        if not faces:
            return EMPTY
        die: AnyDie | None = self._known.get(("listed", faces))
        if die is None:
            die = self._meter.remember(("listed", faces), self.mixed(Counter(faces)))
        return cast(AnyDie, die)

    def pool(self, count: int, die: AnyDie) -> AnyDie:
        """It takes an empty die. A pool of pools is a pool of their totals."""
        if die.empty:
            return EMPTY
        if count == 1 and die.one:
            return die
        if not count:
            return self.plain(0)
        pool: AnyDie | None = self._known.get((count, die))
        if pool is None:
            one = self.flat(die) if count > 0 else self.negative(self.flat(die))
            terms, shift = _terms(one)
            size = abs(count)
            self._meter.spend(costs.A_SUM + costs.EACH_TERM * len(terms))
            pool = AnyDie({part: n * size for part, n in terms.items()}, shift * size)
            if max([abs(pool.shift), *(pool.terms or {}).values()]) >= BIG:
                too_big()
            pool.count, pool.one, pool.label = size, one, f"{size}{one.label}"
            self._meter.made(150 * len(terms))
            self._meter.remember((count, die), pool)
        return pool

    def flat(self, die: AnyDie) -> AnyDie:
        """A pool's total, as one die."""
        if die.one is None:
            return die
        return die.one if die.count == 1 else self._of_terms(*_terms(die))

    def add(self, die: AnyDie, other: AnyDie | int) -> AnyDie:
        terms, shift = _terms(die)
        if isinstance(other, int):
            return self._of_terms(terms, shift + other)
        more, other_shift = _terms(other)
        terms = terms.copy()
        for part, count in more.items():
            terms[part] = count = terms.get(part, 0) + count
            if count >= BIG:
                too_big()
        return self._of_terms(terms, shift + other_shift)

    def negative(self, die: AnyDie) -> AnyDie:
        """It takes an empty die, and a pool stays a pool."""
        if die.empty:
            return die
        if die.one:
            return self.pool(-die.count, die.one)
        terms, shift = _terms(die)
        turned: Counter[AnyDie] = Counter()
        for part, count in terms.items():
            tally = self.tally(part)
            self._meter.spend(costs.EACH_ITEM * tally.size)
            # A symmetric die is its own negative, but for a shift, so that both add up together.
            if type(tally.values) is range and tally.ways == tally.ways[::-1]:
                shift += count * int(tally.low + tally.high)
                turned[part] += count
            else:
                turned[self.planned(Planner.negate, part)] += count
        return self._of_terms(dict(turned), -shift)

    def mixed(self, cases: Mapping[Any, int]) -> AnyDie:
        """The die that is each number or die with its weight. Empty dice are left out."""
        numbers = {case: way for case, way in cases.items() if type(case) is int}
        rolls = []
        if len(numbers) < len(cases):
            rolls = [(w, die) for die, w in cases.items() if type(die) is not int and not die.empty]
        weight = sum(numbers.values())
        self._meter.spend(costs.mapping(len(cases), weight.bit_length()))
        if not rolls:
            return self.made(tallies.collect(numbers.items(), weight)) if numbers else EMPTY
        if len(rolls) == 1 and not numbers:
            return self.flat(rolls[0][1])
        parts: list[tuple[int, Odds]] = [(way, self.tally(die)) for way, die in rolls]
        total = 1
        for own in {cast(Tally, tally).total for _, tally in parts}:
            self._meter.spend(costs.gcds(1, total.bit_length(), own.bit_length()))
            check_bits((total := lcm(total, own)).bit_length())
        # The planner wants one part whose total all the others divide.
        parts.append((0, Tally((parts[0][1].low,), [0], total)))
        if numbers:
            parts.append((1, tallies.collect(numbers.items(), 1)))
        planner = self._planner()
        odds = planner.mix(parts, weight + sum([way for way, _ in rolls]))
        return self.made(planner.finished(odds))

    def rolled(self, counts: AnyDie, die: AnyDie) -> AnyDie:
        """The total of a rolled number of dice. It takes empty dice."""
        if counts.empty or die.empty:
            return EMPTY_POOL
        tally = self.tally(counts)
        if tally.size > 1 and tally.low >= 0 and self.tally(die).size > 1:
            check_bits(int(tally.high))
            return self.planned(repeats.rolled_count, counts, die)
        cases: Counter[AnyDie] = Counter()
        for count, way in zip(*self.faces(counts), strict=True):
            cases[self.pool(count, die)] += way
        return self.mixed(cases)

    def ranks(self, pools: tuple[AnyDie, ...], start: int, stop: int) -> AnyDie:
        """The sum of the dice from `start` up to `stop`, counted from the lowest in any pool."""
        size = sum([pool.count for pool in pools])
        start, stop = max(0, start), min(size, stop)
        if start >= stop:
            return self.constant(0)
        if stop - start == size and len(pools) == 1:
            return self.flat(pools[0])
        check_dice(size)
        kinds: Counter[AnyDie] = Counter()
        for pool in pools:
            kinds[pool.one or pool] += pool.count
        return self.planned(plans.kept, start, stop, tuple(kinds.values()), *kinds)


def check_dice(count: int) -> None:
    if count > MAX_DICE:
        raise OverBudget(f"it sorts more than {MAX_DICE:,} dice")


def _terms(die: AnyDie) -> tuple[dict[AnyDie, int], int]:
    return ({die: 1}, 0) if die.terms is None else (die.terms, die.shift)


def _halves(terms: dict[AnyDie, int]) -> list[dict[AnyDie, int]]:
    kinds = list(terms.items())
    if len(kinds) > 1:
        return [dict(kinds[::2]), dict(kinds[1::2])]
    ((die, count),) = kinds
    check_table(count, 0)
    return [{die: count // 2}, {die: count - count // 2}]
