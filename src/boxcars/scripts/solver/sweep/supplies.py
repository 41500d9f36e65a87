"""Dice and cards, as a sweep meets them: how many can show each face, given what is left.

A supply numbers the things that can be left, from 0 for all of it. Faces are known by their place
in the sweep, and counts come as emits (see `streams`).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from math import comb, gcd, prod
from operator import itemgetter, le, sub
from typing import TypeAlias

from boxcars.odds import costs
from boxcars.odds.budget import Budget, check_cases
from boxcars.odds.falls import power

# The emit that one die adds at each place where it shows, in the order of the sweep.
Trail: TypeAlias = tuple[tuple[int, int], ...]
# An emit, what is left after it, and its ways.
SupplyMove: TypeAlias = tuple[int, int, int]
_Kind: TypeAlias = tuple[tuple[Trail, int], ...]
_Terms: TypeAlias = dict[int, int]

_MOST_LEFT = 4_000_037


class DiceSupply(ABC):
    """Its numbers for what is left are under `size`. Dice may show at the `places`.

    If it `ends_empty`, the last of its numbers is for when nothing is left.
    """

    size, ends_empty = _MOST_LEFT, False
    places: Collection[int]

    @abstractmethod
    def moves(self, place: int, lefts: Collection[int]) -> dict[int, list[SupplyMove]]:
        """Pass one of its places."""

    @abstractmethod
    def closing(self, left: int) -> int:
        """The ways for what is left to fall on the places that are not passed yet, or on none."""


class OneKind(DiceSupply):
    """Like dice that each show at one place, or a hand of cards. It counts those placed so far."""

    def __init__(self, die: Mapping[Trail, int], count: int, drawn: bool, budget: Budget) -> None:
        self._budget = budget
        self.count, self.drawn, self.size, self.ends_empty = count, drawn, count + 1, True
        self.places = self.faces = {
            trail[0][0]: (trail[0][1], die[trail]) for trail in die if trail
        }
        self.rest = self.total = sum(die.values())

    @staticmethod
    def fits(die: Collection[Trail]) -> bool:
        places = [place for trail in die for place, _ in trail]
        return len(places) == len(set(places)) == len(list(filter(None, die)))

    def passed(self, place: int) -> tuple[int, int, int]:
        """Pass the place. Gives the emit and the ways of one die there, and the most dice."""
        emit, way = self.faces[place]
        self.rest -= way
        return emit, way, min(way, self.count) if self.drawn else self.count

    def moves(self, place: int, lefts: Collection[int]) -> dict[int, list[SupplyMove]]:
        emit, way, most = self.passed(place)
        room = self.rest if self.drawn or not self.rest else self.count
        _pay(len(lefts) * (most / 2 if room else 1), self.count, self._budget)
        each = [comb(way, n) if self.drawn else way**n for n in range(most + 1)]
        found = {}
        for placed in lefts:
            left = self.count - placed
            some = range(max(0, left - room), min(left, most) + 1)
            found[placed] = [
                (n * emit, placed + n, each[n] if self.drawn else each[n] * comb(left, n))
                for n in some
            ]
        return found

    def closing(self, left: int) -> int:
        return (comb if self.drawn else power)(self.rest, self.count - left)


class InOrder(DiceSupply):
    """For faces that nothing tells apart. They may as well come in order, from the most dice down.

    What is left is the dice, how many the last face had, and how many more faces must have that.
    """

    def __init__(self, dice: OneKind) -> None:
        self.places, self._faces, self._drawn = dice.places, len(dice.faces), dice.drawn
        self._emit, self._way = next(iter(dice.faces.values()))
        self._lefts = {0: (dice.count, 1 + min(dice.count, self._way if dice.drawn else 999), 0)}
        self._closing, self.ends_empty = cache(self._ways_on), True

    def _next(self, faces: int, dice: int, last: int, run: int) -> list[tuple[int, int, int]]:
        """Each count that the next face can have, with the run after it, and its ways."""
        options = [(last, run - 1, 1)] if run else [(0, 0, 1)] * (not dice)
        for shown in range(min(dice, last - 1), -(-dice // faces) - 1, -1) if not options else ():
            runs = range(max(1, dice - faces * (shown - 1)), min(faces, dice // shown) + 1)
            options += [(shown, size - 1, comb(faces, size)) for size in runs]
        if self._drawn:
            return [(n, more, ways * comb(self._way, n)) for n, more, ways in options]
        return [(n, more, ways * comb(dice, n) * self._way**n) for n, more, ways in options]

    def moves(self, place: int, lefts: Collection[int]) -> dict[int, list[SupplyMove]]:
        numbers, found = {(0, 0, 0): self.size - 1}, {}
        for left in lefts:
            dice = self._lefts[left][0]
            found[left] = [
                (n * self._emit, numbers.setdefault(after, len(numbers)), ways)
                for n, run, ways in self._next(self._faces, *self._lefts[left])
                for after in [(dice - n, min(n, dice - n + 1), run) if dice > n else (0, 0, 0)]
            ]
        self._lefts = {number: left for left, number in numbers.items()}
        self._faces -= 1
        return found

    def _ways_on(self, faces: int, dice: int, last: int, run: int) -> int:
        options = self._next(faces, dice, last, run) if dice else []
        each = [ways * self._closing(faces - 1, dice - n, n, more) for n, more, ways in options]
        return sum(each) if dice else 1

    def closing(self, left: int) -> int:
        return self._closing(self._faces, *self._lefts[left])


class ManyKinds(DiceSupply):
    """Any dice. A kind is what a die may still do, and dice become one kind once that is the same.

    `enough` gives the multiple of an emit past which the machine sees no more. Counts past it are
    found as all the ways less those under it, and the dice on that face are not told apart.
    """

    def __init__(
        self,
        dice: Sequence[tuple[Mapping[Trail, int], int]],
        enough: Callable[[int], int] | None,
        emit_bits: int,
        budget: Budget,
    ) -> None:
        self._enough, self._emit_bits, self._budget = enough, emit_bits, budget
        self.places = {place for die, _ in dice for trail in die for place, _ in trail}
        self._bits = sum([count for _, count in dice]).bit_length()
        self._weight_bits = sum([n * sum(die.values()).bit_length() for die, n in dice])
        self._kinds: dict[_Kind, int] = {}
        units = [(self._unit(die), count) for die, count in dice]
        self._factor = prod([power(way, count) for (_, way), count in units])
        self._lefts = {sum([unit * count for (unit, _), count in units]): 0}
        self._settle()

    def _unit(self, die: Mapping[Trail, int]) -> tuple[int, int]:
        """What one such die adds to a term's key, and the common factor of its weights."""
        common = gcd(*die.values())
        if len(die) == 1 and () in die:
            return 0, common
        pairs = die.items() if common == 1 else [(one, way // common) for one, way in die.items()]
        index = self._kinds.setdefault(tuple(sorted(pairs)), len(self._kinds))
        return 1 << self._emit_bits + index * self._bits, common

    def _settle(self) -> None:
        self._listed, self._keys = list(self._kinds), list(self._lefts)
        self._powers: dict[tuple[int, int], int] = {}

    def _counts(self, left: int) -> list[tuple[int, int]]:
        key, found = self._keys[left] >> self._emit_bits, []
        while key:
            index = (key.bit_length() - 1) // self._bits
            found.append((index, count := key >> index * self._bits))
            key -= count << index * self._bits
        return found

    def closing(self, left: int) -> int:
        found = self._factor
        for pair in self._counts(left):
            if pair not in self._powers:
                total = sum(map(itemgetter(1), self._listed[pair[0]]))
                bits = pair[1] * total.bit_length()
                self._budget.spend(costs.products(1, bits / 2, bits / 2))
                self._powers[pair] = power(total, pair[1])
            found *= self._powers[pair]
        return found

    def moves(self, place: int, lefts: Collection[int]) -> dict[int, list[SupplyMove]]:
        counts = {left: self._counts(left) for left in lefts}
        used = {index for own in counts.values() for index, _ in own}
        self._budget.spend(costs.values(sum([3 + len(self._listed[at]) / 2 for at in used])))
        branches = {index: _branches(self._listed[index], place) for index in used}
        self._kinds, self._lefts = {}, {}
        limit, mask = self._limit(branches.values()), (1 << self._emit_bits) - 1
        splits = {at: _Split(self, own, limit, mask) for at, own in branches.items()}
        found, numbers = {}, self._lefts
        for left, own in counts.items():
            terms = {0: self._factor} if limit else {}
            for index, count in own:
                terms = self.times(terms, splits[index].of(count), limit)
            if limit <= mask:
                terms = self._with_the_rest(terms, [(splits[at].whole, n) for at, n in own], limit)
            found[left] = [
                (key & mask, numbers.setdefault(key & ~mask, len(numbers)), way)
                for key, way in terms.items()
                if way
            ]
        self._factor = 1
        self._settle()
        return found

    def _limit(self, branches: Iterable[Mapping[int, object]]) -> int:
        """The emit that stands for all from there up, or one that cannot be reached."""
        emits = {emit for own in branches for emit in own if emit}
        if self._enough and emits:
            unit = min(emits)
            if all(not emit % unit and emit // unit < 1_000 for emit in emits):
                return unit * self._enough(unit)
        return 1 << self._emit_bits

    def _with_the_rest(
        self, terms: _Terms, wholes: Sequence[tuple[tuple[int, int], int]], limit: int
    ) -> _Terms:
        found, mask = dict(terms), (1 << self._emit_bits) - 1
        key = limit + sum([unit * count for (unit, _), count in wholes])
        found[key] = self._factor * prod([power(way, count) for (_, way), count in wholes])
        for key, way in terms.items():
            key = limit + (key & ~mask)
            found[key] = found.get(key, 0) - way
        return found

    def times(self, terms: _Terms, others: _Terms, limit: int) -> _Terms:
        """The product, as far as emits under the limit."""
        if terms == {0: 1}:
            return others
        bits = min(self._weight_bits / 3, 300)
        self._budget.spend(costs.products(3 + len(terms) * len(others), bits, bits))
        found, mask = dict[int, int](), (1 << self._emit_bits) - 1
        for first, way in terms.items():
            for second, other in others.items():
                if (key := first + second) & mask < limit:
                    found[key] = found.get(key, 0) + way * other
        return found


def _pay(moves: float, dice: int, budget: Budget) -> None:
    """For moves that each need a binomial of up to so many dice."""
    check_cases(moves)
    budget.spend(costs.products(2 * moves, 3 * dice, dice))


def _branches(kind: _Kind, place: int) -> dict[int, dict[Trail, int]]:
    """For each emit at the place, what the die may do after it."""
    found: dict[int, dict[Trail, int]] = {}
    for trail, way in kind:
        emit, rest = (trail[0][1], trail[1:]) if trail and trail[0][0] == place else (0, trail)
        found.setdefault(emit, {})[rest] = way
    return found


class _Split:
    """How dice of one kind can pass a place. `whole` is what one becomes if no one looks."""

    def __init__(
        self, supply: ManyKinds, branches: dict[int, dict[Trail, int]], limit: int, mask: int
    ) -> None:
        self._supply, self._limit = supply, limit
        units = {emit: supply._unit(die) for emit, die in branches.items()}
        self._passing = units.pop(0, None)
        self._showing = {emit + unit: way for emit, (unit, way) in units.items() if emit < limit}
        self._shown: list[_Terms] = [{0: 1}]
        self._known: dict[int, _Terms] = {}
        self.whole = 0, 0
        if limit <= mask:
            either: dict[Trail, int] = {}
            for die in branches.values():
                for trail, way in die.items():
                    either[trail] = either.get(trail, 0) + way
            self.whole = supply._unit(either)

    def of(self, count: int) -> _Terms:
        if count not in self._known:
            shown, found = self._shown, dict[int, int]()
            while len(shown) <= count and shown[-1]:
                shown.append(self._supply.times(shown[-1], self._showing, self._limit))
            unit, way = self._passing or (0, 0)
            _pay(
                sum(map(len, shown)) if way else 1,
                count * (len(shown) > count),
                self._supply._budget,
            )
            for dice in range(0 if way else count, min(count + 1, len(shown))):
                rest, factor = unit * (count - dice), comb(count, dice) * power(way, count - dice)
                for key, own in shown[dice].items():
                    found[key + rest] = found.get(key + rest, 0) + own * factor
            self._known[count] = found
        return self._known[count]


class Backwards(DiceSupply):
    """A supply that has fewer kinds from the other end. Its moves are found that way, and turned.

    The supply must number its places from `last` down.
    """

    def __init__(self, supply: DiceSupply, last: int) -> None:
        self.places = [last - place for place in supply.places]
        self._moves: dict[int, dict[int, list[SupplyMove]]] = {}
        self._reaching: dict[int, dict[int, int]] = {}
        ways = {0: 1}
        for place in sorted(supply.places):
            turned, after = dict[int, list[SupplyMove]](), dict[int, int]()
            for left, moves in supply.moves(place, ways).items():
                for emit, reached, way in moves:
                    turned.setdefault(reached, []).append((emit, left, way))
                    after[reached] = after.get(reached, 0) + way * ways[left]
            self._moves[last - place], self._reaching[last - place], ways = turned, ways, after
        first = self._moves[min(self.places)]
        closings = {left: supply.closing(left) for left in first}
        self._moves[min(self.places)] = {
            0: [(emit, to, way * closings[at]) for at in first for emit, to, way in first[at]]
        }
        self._closings = {0: sum([ways[left] * closings[left] for left in first])}

    def moves(self, place: int, lefts: Collection[int]) -> dict[int, list[SupplyMove]]:
        self._closings, moves = self._reaching.pop(place), self._moves.pop(place)
        return {left: moves[left] for left in lefts}

    def closing(self, left: int) -> int:
        return self._closings[left]


class Deal(DiceSupply):
    """Hands from one deck. Each is drawn from what is left by the hands that it comes `after`.

    `cards` has the copies of each card, by its trail in each hand. A card is drawn at the first
    place where it shows, and what it will add later is remembered, as digits of one number.
    """

    def __init__(
        self,
        cards: Mapping[tuple[Trail, ...], int],
        sizes: Sequence[int],
        after: Sequence[Sequence[int]],
        emit_bits: int,
        budget: Budget,
    ) -> None:
        self._after, self._sizes, self._emit_bits, self._budget = after, sizes, emit_bits, budget
        self.places = {place for card in cards for trail in card for place, _ in trail}
        self._cards: dict[int, list[tuple[list[int], int]]] = {}
        for card, copies in cards.items():
            if starts := [trail[0][0] for trail in card if trail]:
                marks = [sum([emit << at * emit_bits for at, emit in trail]) for trail in card]
                self._cards.setdefault(min(starts), []).append((marks, copies))
        self._rest = sum(cards.values())
        self._lefts: list[tuple[tuple[int, ...], int]] = [(tuple(sizes), 0)]

    def _ways(self, copies: int, drawn: Sequence[int]) -> int:
        pairs = zip(drawn, self._after, strict=True)
        return prod([comb(max(0, copies - sum([drawn[at] for at in own])), n) for n, own in pairs])

    def closing(self, left: int) -> int:
        return self._ways(self._rest, self._lefts[left][0])

    def _draws(self, place: int) -> dict[tuple[int, ...], dict[int, int]]:
        """The ways for each mark, by how many of the place's cards each hand draws."""
        found = {(0,) * len(self._sizes): {0: 1}}
        for marks, copies in self._cards.get(place, ()):
            self._rest -= copies
            before, found = found, {}
            for drawn in product(*[range(min(copies, size) + 1) for size in self._sizes]):
                way, mark = self._ways(copies, drawn), sum(map(int.__mul__, marks, drawn))
                self._budget.spend(costs.values(3 + sum(map(len, before.values()))))
                for old, terms in before.items() if way else ():
                    if all(map(le, both := tuple(map(int.__add__, old, drawn)), self._sizes)):
                        own = found.setdefault(both, {})
                        for key, ways in terms.items():
                            own[key + mark] = own.get(key + mark, 0) + ways * way
        return found

    def moves(self, place: int, lefts: Collection[int]) -> dict[int, list[SupplyMove]]:
        draws, shift, mask = self._draws(place), place * self._emit_bits, (1 << self._emit_bits) - 1
        numbers, found = dict[tuple[tuple[int, ...], int], int](), {}
        options: dict[tuple[int, ...], list[tuple[tuple[int, ...], int, int]]] = {}
        for left in lefts:
            wanted, owed = self._lefts[left]
            if wanted not in options:
                rests = [(tuple(map(sub, wanted, drawn)), own) for drawn, own in draws.items()]
                options[wanted] = [
                    (rest, mark, way)
                    for rest, terms in rests
                    if min(rest) >= 0 and self._ways(self._rest, rest)
                    for mark, way in terms.items()
                ]
            self._budget.spend(costs.values(len(options[wanted])))
            found[left] = [
                (emit, numbers.setdefault((rest, both - (emit << shift)), len(numbers)), way)
                for rest, mark, way in options[wanted]
                for both in (owed + mark,)
                for emit in (both >> shift & mask,)
            ]
        self._lefts = list(numbers)
        return found
