"""Exact best play, by working back from the end; and what to expect of it, by working forward.

Both go through the positions in stages, by how much is left. All the live numbers of a pass are
whole and share one denominator, the scale, which grows between stages only as far as it must.
That avoids reducing a long fraction at every step, which is where plain recursion spends its time.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from operator import mul
from typing import Any, Generic

from boxcars.odds import progress
from boxcars.odds.solver.game import Decision, Events, Game, P, Picks, Turn

Ring = tuple[list[int], int]
"""A number for each seat, over a small denominator of their own besides the scale."""


class Plan(Generic[P]):
    """The best play of a game, and what it is worth at the position that it starts from."""

    def __init__(
        self, game: Game[P], start: P, picks: dict[P, list[Picks]], worths: list[list[Fraction]]
    ) -> None:
        self.picks = picks
        self._game = game
        self._start = start
        self._worths = worths

    @property
    def value(self) -> Fraction:
        """How often the goal is expected to happen."""
        return self._worths[0][-1]

    def options(self, decision: Decision, seat: int = 0) -> dict[Any, Fraction]:
        """The value of each option of a decision at the starting position."""
        slots = self._game.turn(self._start, seat).slots
        worths = (self._worths[seat][slots[branch]] for branch in decision.branches)
        return dict(zip(decision.labels, worths, strict=True))

    def choice(self, position: P, decision: Decision, seat: int = 0) -> Any:
        """The label of the best option."""
        place = self._game.turn(position, seat).decisions.index(decision)
        return decision.labels[self.picks[position][seat][place]]


def solve(game: Game[P], start: P, goal: Hashable) -> Plan[P]:
    """The play that makes the event `goal` happen most, against an opponent who wants it least."""
    stages, last_read = _explore(game, start)
    values: dict[P, list[int]] = {}
    picks: dict[P, list[Picks]] = {}
    opening: list[list[Fraction]] = []
    scale, count = 1, sum(map(len, stages.values()))
    for left in sorted(stages):
        progress.report(len(picks) / count)
        rings: dict[P, Ring] = {}
        for position in stages.pop(left):
            turns = _turns(game, position)
            worths = [
                _worths(game, position, seat, turn, values, goal, scale)
                for seat, turn in enumerate(turns)
            ]
            picks[position], rings[position] = _best_ring(turns, worths)
            if position == start:
                opening = _in_full(turns, worths, rings[position], scale)
        for position in last_read.pop(left, ()):
            del values[position]
        factor = _growth(rings.values())
        scale *= factor
        values = {position: [n * factor for n in ring] for position, ring in values.items()}
        values |= {position: _whole(ring, factor) for position, ring in rings.items()}
    return Plan(game, start, picks, opening)


def _explore(game: Game[P], start: P) -> tuple[dict[int, list[P]], dict[int, list[P]]]:
    """Every position by its stage; and by the last stage, working back, that reads its value."""
    stages: dict[int, list[P]] = defaultdict(list, {game.left(start): [start]})
    last_read: dict[int, list[P]] = defaultdict(list)
    seen = {start}
    for left in range(game.left(start), -1, -1):
        for position in stages.get(left, ()):
            for seat, turn in enumerate(_turns(game, position)):
                for outcome in turn.outcomes:
                    reached = game.after(position, seat, outcome)[0]
                    if reached not in seen:
                        seen.add(reached)
                        stages[game.left(reached)].append(reached)
                        last_read[left].append(reached)
    return stages, last_read


def _worths(
    game: Game[P],
    position: P,
    seat: int,
    turn: Turn,
    values: dict[P, list[int]],
    goal: Hashable,
    scale: int,
) -> list[int]:
    """What each outcome of a turn is worth. A PASS is not known yet, and stands at 0."""
    worths = []
    for slot, outcome in enumerate(turn.outcomes):
        worth = 0
        if slot != turn.passing:
            reached, next_seat, events = game.after(position, seat, outcome)
            if ring := values[reached]:
                worth = ring[next_seat]
            if goal in events:
                worth += scale
        worths.append(worth)
    return worths


def _best_ring(turns: Sequence[Turn], worths: list[list[int]]) -> tuple[list[Picks], Ring]:
    """Improve the picks until they are the best for the values that they themselves give."""
    guess = [max(worth) for worth in worths], 1
    picks = [turn.weigh(worth)[0] for turn, worth in _with_passes(turns, worths, guess)]
    while True:
        terms = []
        for turn, worth, picked in zip(turns, worths, picks, strict=True):
            weights = turn.weights(picked)
            terms.append((sum(map(mul, weights, worth)), _passing(turn, weights), turn.total))
        backwards, denominator = _around(terms[::-1])
        ring = backwards[::-1], denominator
        if not any(turn.may_choose_to_pass for turn in turns):
            return picks, ring
        better = [turn.weigh(worth)[0] for turn, worth in _with_passes(turns, worths, ring)]
        if better == picks:
            return picks, ring
        picks = better


def _with_passes(
    turns: Sequence[Turn], worths: list[list[int]], ring: Ring
) -> Iterable[tuple[Turn, list[int]]]:
    """The worths over the ring's denominator, with each PASS worth the next seat's value."""
    values, denominator = ring
    for seat, (turn, worth) in enumerate(zip(turns, worths, strict=True)):
        filled = [one * denominator for one in worth] if denominator > 1 else list(worth)
        if turn.passing is not None:
            filled[turn.passing] = values[(seat + 1) % len(values)]
        yield turn, filled


def _in_full(
    turns: Sequence[Turn], worths: list[list[int]], ring: Ring, scale: int
) -> list[list[Fraction]]:
    return [
        [
            Fraction(worth, total * ring[1] * scale)
            for worth, total in zip(turn.weigh(filled)[1], turn.totals, strict=True)
        ]
        for turn, filled in _with_passes(turns, worths, ring)
    ]


def expected(
    game: Game[P], start: P, picks: Mapping[P, list[Picks]] | None = None
) -> dict[Any, Fraction]:
    """How often each event happens on average. With no `picks`, first options are taken."""
    first = game.left(start)
    arriving: dict[int, dict[P, dict[int, int]]] = defaultdict(dict, {first: {start: {0: 1}}})
    counts: dict[Events, int] = defaultdict(int)
    scale = 1
    while arriving:
        left = max(arriving)
        progress.report(1 - left / (first + 1))
        rings: dict[P, Ring] = {}
        played: dict[P, list[tuple[Turn, list[int]]]] = {}
        for position, shares in arriving.pop(left).items():
            played[position] = seats = [
                (turn, turn.weights(picks[position][seat] if picks else turn.first_picks))
                for seat, turn in enumerate(_turns(game, position))
            ]
            rings[position] = _around(
                [
                    (shares.get(seat, 0), _passing(*seats[seat - 1]), turn.total)
                    for seat, (turn, _) in enumerate(seats)
                ]
            )
        factor = _growth(rings.values())
        scale *= factor
        _rescale(counts, factor)
        for stage in arriving.values():
            for shares in stage.values():
                _rescale(shares, factor)
        for position, ring in rings.items():
            for seat, unit in enumerate(_whole(ring, factor)):
                turn, weights = played[position][seat]
                for slot, weight in enumerate(weights if unit else ()):
                    if not weight:
                        continue
                    reached, next_seat, events = game.after(position, seat, turn.outcomes[slot])
                    share = unit * weight
                    if events:
                        counts[events] += share
                    if slot != turn.passing:
                        shares = arriving[game.left(reached)].setdefault(reached, {})
                        shares[next_seat] = shares.get(next_seat, 0) + share
    totals: dict[Hashable, int] = defaultdict(int)
    for events, share in counts.items():
        for event in events:
            totals[event] += share
    return {event: Fraction(share, scale) for event, share in totals.items()}


def _turns(game: Game[P], position: P) -> list[Turn]:
    return [game.turn(position, seat) for seat in range(game.seats(position))]


def _passing(turn: Turn, weights: list[int]) -> int:
    return 0 if turn.passing is None else weights[turn.passing]


def _around(terms: list[tuple[int, int, int]]) -> Ring:
    """Solve `total * x[i] = own + passed * x[i - 1]` round a ring of (own, passed, total)."""
    last, all_pass, all_ways = 0, 1, 1
    for own, passed, total in terms:
        last = own * all_ways + passed * last
        all_pass *= passed
        all_ways *= total
    # This is the determinant, so by Cramer's rule each division below is exact.
    denominator = all_ways - all_pass
    solved, before = [], last
    for own, passed, total in terms[:-1]:
        before = (own * denominator + passed * before) // total
        solved.append(before)
    return ([*solved, last], denominator) if terms else ([], 1)


def _growth(rings: Iterable[Ring]) -> int:
    """The least factor that makes every ring's numbers whole."""
    return lcm(*{denominator // gcd(denominator, *numbers) for numbers, denominator in rings})


def _whole(ring: Ring, factor: int) -> list[int]:
    numbers, denominator = ring
    common = gcd(factor, denominator)
    up, down = factor // common, denominator // common
    return [number // down * up for number in numbers]


def _rescale(numbers: dict[Any, int], factor: int) -> None:
    for key in numbers:
        numbers[key] *= factor
