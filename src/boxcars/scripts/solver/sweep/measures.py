"""Takes a value that waits on dice apart, into measures: what a column of the rows can record."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from boxcars.errors import Refusal
from boxcars.scripts.solver import unrolled
from boxcars.scripts.solver.sweep.views import (
    faces_of,
    has_numbers,
    number_on,
    per_die,
    sizes_of,
    view_of,
)
from boxcars.scripts.solver.unrolled import ENDS, UNROLLED, Deferred, LikeDice, deferred, named
from boxcars.scripts.values import Anything, Face, FallenDice, Test

# Past this, a cap on a sum saves less than it costs.
HIGHEST_CAP = 6
_FEW_DICE = 3
_MOST_TRIALS = 20_000

Scores: TypeAlias = tuple[tuple[LikeDice, tuple[int, ...]], ...]
Terms: TypeAlias = tuple[tuple[int, Anything], ...]
# The least and the most that a measure is already known to be.
Bounds: TypeAlias = tuple[int, int] | None


class Measure(Struct, frozen=True, cache_hash=True):
    """A score for each face of some sources, added up, plus other terms times their factors.

    It stops at `cap`. A lone term may be any value, such as a whole pool.
    """

    scores: Scores = ()
    terms: Terms = ()
    cap: int | None = None

    def answers(self, wanted: "Measure") -> bool:
        """Whether its column can stand in for that of `wanted`."""
        if self.cap is not None and (wanted.cap is None or wanted.cap > self.cap):
            return False
        return self.scores == wanted.scores and self.terms == wanted.terms


class JointOdds(NamedTuple):
    """A column for each measure, and weights that are in proportion to the chances."""

    columns: Sequence[Sequence[Anything]]
    ways: Sequence[int]


def of_value(value: Anything) -> Measure:
    return Measure((), ((1, value),))


@lru_cache(maxsize=256)
def sources_read(measure: Measure) -> list[LikeDice]:
    values = [*[source for source, _ in measure.scores], *[term for _, term in measure.terms]]
    return list({source: None for value in values for source in unrolled.sources_of(value)})


def linked(measures: Iterable[Measure]) -> list[tuple[set[LikeDice], list[Measure]]]:
    """The measures in groups, no two of which share any dice."""
    groups: list[tuple[set[LikeDice], list[Measure]]] = []
    for measure in measures:
        sources, members = set(sources_read(measure)), list[Measure]()
        for group in [group for group in groups if not sources.isdisjoint(group[0])]:
            groups.remove(group)
            sources |= group[0]
            members += group[1]
        groups.append((sources, [*members, measure]))
    return groups


def end_read(measure: Measure) -> Deferred | None:
    """If the measure is the highest or the lowest die of some pool, that end of it."""
    if len(measure.terms) != 1 or measure.scores:
        return None
    ((factor, term),) = measure.terms
    end: Anything = term.arguments[0] if factor == 1 and named(term, "total") else None
    return end if named(end, "highest", "lowest") and end.arguments[1] == 1 else None


def only_rises(scores: Scores) -> bool:
    return all(min(each) >= 0 for _, each in scores)


class Parts(NamedTuple):
    """A fixed value, a sum over dice and other terms. From `cap` up, those last are all alike."""

    fixed: Anything = 0
    scores: Scores = ()
    terms: Terms = ()
    cap: int | None = None

    def measures(self, taken: Sequence[Measure]) -> list[tuple[int, Measure]]:
        """Each with its factor. Dice that nothing links are kept apart, unless only added up."""
        pieces = [Measure((one,)) for one in self.scores]
        pieces += [Measure((), (term,)) for term in self.terms]
        if len(pieces) == 1:
            return [self._measure(self.scores, self.terms)]
        found, loose = [], list[tuple[LikeDice, tuple[int, ...]]]()
        for factor, term in self.terms:
            if of_value(term) in taken:
                found.append((factor, of_value(term)))
                pieces.remove(Measure((), ((factor, term),)))
        for _, members in linked([*taken, *pieces]):
            own = [one for one in pieces if one in members]
            scores = tuple([score for one in own for score in one.scores])
            terms = tuple([term for one in own for term in one.terms])
            if len(own) == len(members) and not terms:
                loose += scores
            elif own:
                found.append(self._measure(scores, terms))
        return [*found, self._measure(tuple(loose), ())] if loose else found

    def _measure(self, scores: Scores, terms: Terms) -> tuple[int, Measure]:
        if not scores and len(terms) == 1:
            return terms[0][0], Measure((), ((1, terms[0][1]),), self.cap)
        ordered = sorted(scores, key=lambda pair: pair[0].site)
        return 1, Measure(tuple(ordered), terms, self.cap)

    def of_sites(self, sites: set[int]) -> "Parts":
        """The share of the dice that start from these sites, with nothing fixed."""
        scores = tuple([one for one in self.scores if unrolled.first_site(one[0]) in sites])
        terms = tuple([one for one in self.terms if unrolled.first_site(one[1]) in sites])
        return Parts(0, scores, terms, self.cap if scores or terms else None)


def parts_of(value: Anything) -> Parts:
    if not unrolled.is_asked(value):
        return Parts(value)
    (caps, factors), *readings = (
        value.arguments if named(value, "weighted") else (((), (1,)), value)
    )
    cap = caps[0] if caps else None
    try:
        found = _Sum(cap is None)
        for factor, reading in zip(factors, readings, strict=True):
            found.add(factor, _simplest(reading))
    except Refusal:
        # A function of a face is at fault only if that face shows, which listing will tell.
        return Parts(0, (), ((1, value),))
    scores = tuple([(source, tuple(each)) for source, each in found.scores.items() if any(each)])
    terms = tuple([(factor, term) for term, factor in found.terms.items() if factor])
    if cap is None:
        return Parts(found.fixed, scores, terms)
    cap -= found.fixed
    if not terms and only_rises(scores) and cap <= HIGHEST_CAP:
        return Parts(found.fixed, scores, (), cap) if cap > 0 else Parts(found.fixed)
    is_lone = not scores and [factor for factor, _ in terms] == [1]
    if (
        is_lone
        and named(terms[0][1], "count")
        and sizes_of(terms[0][1].arguments[0])[1] <= _FEW_DICE
    ):
        # The whole count is as soon found, and may be wanted next.
        is_lone = False
    return Parts(found.fixed, scores, terms, cap if is_lone else None)


def scorer_of(reading: Anything) -> Callable[[Face], int] | None:
    """What each die of its pool adds to a count or a total."""
    if named(reading, "count"):
        return reading.arguments[1].score if reading.arguments[1:] else lambda face: 1
    if named(reading, "total", "single") and has_numbers(reading.arguments[0]):
        return lambda face: number_on(face) or 0
    return None


def _per_die_step(walk: Deferred) -> Callable[[Face], int] | None:
    """What each die adds, if the walk's step adds as much for each die of a face."""
    step, start, pool, *others = walk.arguments
    if others or not step.adds or type(start) is not int or not view_of(pool):
        return None
    each = {face: step.run(0, face, 1) for face in faces_of(pool)}
    counts = range(2, sizes_of(pool)[1] + 1)
    if len(counts) * len(each) > _MOST_TRIALS:
        return None
    is_even = all(step.run(0, face, n) == n * own for n in counts for face, own in each.items())
    return each.__getitem__ if is_even else None


class _Sum:
    """Gathers readings, and makes scores of those to which each die adds by itself.

    It `is_whole` if every value of it is wanted, so that no cap is lost by taking it apart.
    """

    def __init__(self, is_whole: bool) -> None:
        self._is_whole = is_whole
        self.fixed: Anything = 0
        self.scores: dict[LikeDice, Sequence[int]] = {}
        self.terms: dict[Anything, int] = {}

    def add(self, factor: int, reading: Anything) -> None:
        if type(reading) not in UNROLLED:
            is_number = isinstance(reading, int) or factor != 1 or self.fixed
            self.fixed = self.fixed + factor * reading if is_number else reading
        elif named(reading, "by_face", "by_face_down") and (scorer := _per_die_step(reading)):
            self.fixed += factor * reading.arguments[1]
            self._add_dice(factor, deferred("total", reading.arguments[2:]), scorer)
        elif not (scorer := scorer_of(reading)) or not self._add_dice(factor, reading, scorer):
            self.terms[reading] = self.terms.get(reading, 0) + factor

    def _add_dice(self, factor: int, reading: Deferred, scorer: Callable[[Face], int]) -> bool:
        pool, *test = reading.arguments
        if view := view_of(pool):
            self.fixed += factor * sum(map(scorer, view.fixed))
            for source, hands in view.parts:
                pairs = zip(self.scores.get(source) or [0] * len(hands), hands, strict=True)
                self.scores[source] = [old + factor * sum(map(scorer, own)) for old, own in pairs]
            return True
        if reading.name == "count" and not test and len(set(sizes_of(pool))) == 1:
            self.fixed += factor * sizes_of(pool)[0]
            return True
        if named(pool, "drop highest", "drop lowest") and has_numbers(pool):
            end = _simplest(deferred(pool.name[5:], pool.arguments))
            if named(end, *ENDS) and end.name.startswith("drop"):
                return False
            pools = [(factor, pool.arguments[0]), (-factor, end)]
        elif named(pool, "matches") and reading.name == "count" and not test and self._is_whole:
            # All but a few dice match, and only those few need be counted.
            inside, few = pool.arguments[0], Test(high=pool.arguments[1] - 1)
            if len(set(sizes_of(inside))) > 1 or not has_numbers(pool):
                return False
            self.add(
                -factor, deferred("total", [deferred("only", [deferred("sets", [inside]), few])])
            )
            pools = [(factor, inside)]
        elif named(pool, "pool"):
            pools = [(factor, part) for part in pool.arguments]
        else:
            return False
        for own, part in pools:
            self.add(own, deferred(reading.name, [part, *test]))
        return True


@lru_cache(maxsize=256)
def _simplest(value: Anything) -> Anything:
    """The same value, from pools that keep fewer dice in mind."""
    if type(value) is not Deferred:
        return value
    inside = [_simplest(one) if type(one) is Deferred else one for one in value.arguments]
    value = deferred(value.name, inside) if inside != list(value.arguments) else value
    if named(value, "single") and has_numbers(value.arguments[0]):
        return deferred("total", value.arguments)
    if not named(value, *ENDS) or not has_numbers(value.arguments[0]):
        return value
    pool, amount = value.arguments
    drops, end = value.name.startswith("drop"), value.name.removeprefix("drop ")
    least, most = sizes_of(pool)
    if not amount or amount >= most:
        return pool if drops == (not amount) else FallenDice()
    if least == most and 2 * amount >= most + (not drops):
        drops, end, amount = not drops, _other_end(end), most - amount
    if drops:
        return deferred("drop " + end, [pool, amount])
    return deferred(end, [_as_far_as(end, amount, pool), amount])


def _other_end(end: str) -> str:
    return "lowest" if end == "highest" else "highest"


def _as_far_as(end: str, amount: int, pool: Anything) -> Anything:
    """A simpler pool that has the same so many dice at this end."""
    if named(pool, "pool"):
        return deferred("pool", [_as_far_as(end, amount, part) for part in pool.arguments])
    if named(pool, end) and pool.arguments[1] >= amount:
        return _as_far_as(end, amount, pool.arguments[0])
    if named(pool, "drop " + _other_end(end)) and sizes_of(pool)[0] >= amount:
        return _as_far_as(end, amount, pool.arguments[0])
    return pool


def direction_of(measures: Iterable[Measure]) -> bool:
    """Whether a sweep has less to remember if it starts from the lowest face."""
    burden = {True: 1.5, False: 1.0}
    waiting = [(term, True) for one in measures for _, term in one.terms]
    for value, is_last in waiting:
        if type(value) is not Deferred:
            continue
        if value.name == "beats" or (value.name.startswith("by_") and not value.arguments[0].adds):
            burden[value.name != "by_face"] *= 1e30
        elif value.name == "compared" and not sizes_of(value.arguments[1])[0]:
            burden[True] *= 1e9
        elif value.name in ENDS and not named(per_die(value.arguments[0])[0], "sets", "widest"):
            with suppress(Refusal):
                burden[value.name.endswith("highest")] *= min(burdens(value, is_last))
        reads = value.name in ("count", "total", "single", "only", "mapped")
        inside = [(one, is_last and reads) for one in value.arguments if type(one) is Deferred]
        waiting += [pair for pair in inside if pair not in waiting]
    return burden[True] < burden[False]


def burdens(end: Deferred, is_last: bool) -> tuple[float, float]:
    """For a sweep that comes to this end of a pool last: to remember its dice, or to count."""
    (pool, amount), remembering = end.arguments, 1e7
    least, most = sizes_of(pool)
    if is_last and not end.name.startswith("drop"):
        faces = len(faces_of(pool))
        # Each hand in mind goes with each weight of the faces whose dice were passed over.
        remembering = faces / 2 * (amount + 1) ** 2 * len(unrolled.sources_of(pool)) ** 2
        for kept in range(min(amount, 20)):
            remembering *= (faces / 2 + kept) / (kept + 1)
    return remembering, max(2, most * most * 0.7) if least == most else 1e8
