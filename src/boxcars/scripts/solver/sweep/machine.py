"""Makes measures into a machine: a state that is as small as they allow, and a step for a face."""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from boxcars.scripts.solver import unrolled
from boxcars.scripts.solver.sweep import measures, views
from boxcars.scripts.solver.sweep.measures import Bounds, Measure, Scores
from boxcars.scripts.solver.sweep.program import (
    ENDLESS,
    MachineState,
    StateReader,
    StepNode,
    state_part,
)
from boxcars.scripts.solver.sweep.streams import Stream, StreamWriter
from boxcars.scripts.solver.sweep.views import DieView, Hand, faces_of, per_die, sizes_of
from boxcars.scripts.solver.sweep.walks import Walks
from boxcars.scripts.solver.unrolled import Deferred, LikeDice, named
from boxcars.scripts.values import Anything, Face, FallenDice, pool_of

# Sums that no node reads are kept outside the state, as digits of this many bits.
SUM_BITS = 100


class _Amount(NamedTuple):
    """What a face adds to a sum. All faces together add from `low` to `high`.

    It may be in proportion to what is seen of the face at one `look`.
    """

    node: StepNode
    low: int
    high: int
    look: int | None = None


class ValueRecipe(NamedTuple):
    """How a measure's value is put together when the sweep is over.

    It adds up what the `readers` make of the state, times their factors; the outside sum that has
    this `digit`; and the sum of `scores`, which the machine leaves to the weights of the dice.
    """

    readers: list[tuple[int, StateReader]]
    digit: int | None
    scores: Scores


class SweepMachine(StreamWriter):
    """`span` is about how many values the outside sum with digit 0 takes.

    The outside sums are in proportion to the looks at `worths`, if there are any.
    States with the same `summary` at a look step alike, unless no die shows the face.
    """

    def __init__(self, asked: Sequence[Measure], bounds: Sequence[Bounds], weighs: bool) -> None:
        super().__init__(measures.direction_of(asked))
        self.span, self.keeps_all = 0, False
        self._weighs, self._walks = weighs, Walks(self)
        self._outside: dict[Measure, list[_Amount]] = {}
        readings = [self._reading(*pair) for pair in zip(asked, bounds, strict=True)]
        order = sorted(self._outside, key=lambda one: -self._span(self._outside[one]))
        for digit, one in enumerate(order):
            amounts = self._outside[one]
            for amount in amounts:
                amount.node.is_result = True
            names = " + ".join([amount.node.name for amount in amounts])
            if digit:
                self.program.far.append(f"({names} << {SUM_BITS * digit})")
            else:
                self.program.near.append(names)
                self.span = self._span(amounts)
        self.readings = [
            reading._replace(digit=order.index(one)) if one in order else reading
            for one, reading in zip(asked, readings, strict=True)
        ]
        looks = {amount.look for own in self._outside.values() for amount in own}
        self.worths = set[int]() if None in looks else {look for look in looks if look is not None}
        self.program.find_caps()
        self.summary = self._walks.summary()
        self.closes = all(node.closes for node in self.program.nodes if node.is_result)

    def _span(self, amounts: Sequence[_Amount]) -> int:
        return sum([one.high - one.low for one in amounts])

    def _reading(self, measure: Measure, bounds: Bounds) -> ValueRecipe:
        readers, amounts = list[tuple[int, StateReader]](), list[_Amount]()
        is_alone = len(measure.terms) + bool(measure.scores) == 1
        cap, bounds = (measure.cap, bounds) if is_alone else (None, None)
        for factor, term in measure.terms:
            if (scorer := measures.scorer_of(term)) and self._is_added(term.arguments[0]):
                streams = self.streams(term.arguments[0])
                size = sizes_of(term.arguments[0])[1]
                amounts += [self._amount(one, scorer, factor, size) for one in streams]
            elif named(term, "beats") and self._can_pair(term):
                amounts.append(self._beats(term, factor))
            elif walked := self._walks.read(term):
                readers.append((factor, walked[0]))
                amounts += [self._scaled(node, factor) for node in walked[1]]
            else:
                readers.append((factor, self._reader(term, cap, bounds)))
        limit = min(inf if cap is None else cap, bounds[1] + 1 if bounds else inf)
        is_narrow = limit <= 2 * measures.HIGHEST_CAP or (bounds and bounds[0] == bounds[1])
        scores = measure.scores
        is_narrow = is_narrow and measures.only_rises(scores)
        if scores and not (self._weighs and (not is_narrow or _is_shared(scores))):
            amounts, scores = [*amounts, *self._of_scores(scores)], ()
        if amounts and is_narrow and not readers and min([one.low for one in amounts]) >= 0:
            readers.append((1, self._counter(amounts, cap, bounds)))
        elif amounts:
            self._outside[measure] = amounts
        return ValueRecipe(readers, None, scores)

    def _is_added(self, pool: Anything) -> bool:
        return self.can_stream(pool) and not self._is_remembered(per_die(pool)[0])

    def _is_remembered(self, pool: Anything) -> bool:
        """Whether it is an end of a pool that is best kept in the state, die by die."""
        if not named(pool, "highest", "lowest") or not views.has_numbers(pool.arguments[0]):
            return False
        if not self.can_count(pool):
            return self.can_stream(pool.arguments[0])
        remembering, counting = measures.burdens(pool, is_last=True)
        return not self.comes_first(pool) and remembering < counting

    def _amount(
        self, stream: Stream, scorer: Callable[[Face], int], factor: int, size: int
    ) -> _Amount:
        worths = {face: factor * sum(map(scorer, stream.change(face))) for face in stream.faces}
        if stream.is_sets:
            node = self.of_each(stream, lambda hand: factor * sum(map(scorer, hand)))
            size = min(size, 12)
        else:
            worth = self.program.at_face(lambda face: worths.get(face, 0))
            node = self.program.node(f"{{0}} * {worth}", [stream.node])
        low, high = (size * end([0, *worths.values()]) for end in (min, max))
        return _Amount(node, low, high, None if stream.is_sets else len(self.program.looks) - 1)

    def _of_scores(self, scores: Scores) -> list[_Amount]:
        """Sources that agree on what each face scores are read as one view."""
        groups: list[tuple[dict[Face, int], list[tuple[LikeDice, tuple[Hand, ...]]]]] = []
        for source, each in scores:
            own = {face: score for face, score in zip(source.faces, each, strict=True) if score}
            part = source, tuple([(face,) * (face in own) for face in source.faces])
            for known, parts in groups:
                if all(known.get(face, score) == score for face, score in own.items()):
                    known.update(own)
                    parts.append(part)
                    break
            else:
                groups.append((own, [part]))
        amounts = []
        for known, parts in groups:
            node = self.of_view(DieView(tuple(parts), FallenDice()))
            stream = Stream(node, False, frozenset(known), lambda face: (face,))
            amounts.append(self._amount(stream, known.__getitem__, 1, node.most))
        return amounts

    def _counter(self, amounts: Sequence[_Amount], cap: int | None, bounds: Bounds) -> StateReader:
        """A sum that only rises, and that stops at its cap or is ruled out past its bounds."""
        limit = min(ENDLESS if cap is None else cap, bounds[1] + 1 if bounds else ENDLESS)
        node, (so_far,) = self.program.result([one.node for one in amounts], 0)
        top = self.program.constant(limit)
        node.formula = " + ".join([so_far, *[one.node.name for one in amounts]])
        node.updates = [f"{so_far}_next = {node.name} if {node.name} < {top} else {top}"]
        node.wants = lambda cap: [limit] * len(amounts)
        node.is_deaf, node.closes = f"{so_far} >= {top}", True
        if bounds:
            low, high = map(self.program.constant, bounds)
            node.is_ruled_out = f"{so_far} > {high} or ({node.name}_ended and {so_far} < {low})"
        return state_part(so_far)

    def _reader(self, term: Anything, cap: int | None, bounds: Bounds) -> StateReader:
        pool = term.arguments[0] if named(term, "total", "straight") else None
        if pool is not None and all(type(face) is int for face in faces_of(pool)):
            if term.name == "straight" and (node := self.counts(pool)):
                return self._straight(node, cap, bounds)
            is_end = measures.end_read(measures.of_value(term))
            if is_end and all(type(face) is int for face in faces_of(pool.arguments[0])):
                if _is_widest(pool) and (node := self.counts(*pool.arguments[0].arguments)):
                    _, held = self._widest(pool, node, None if cap in (bounds or ()) else bounds)
                    return lambda state: sum(held(state))
                if self._is_remembered(pool):
                    return self._extreme(pool, cap, bounds)
        pools: dict[Anything, StateReader] = {}
        self._gather(term, pools)
        return partial(_from_pools, term, pools)

    def _extreme(self, end: Deferred, cap: int | None, bounds: Bounds) -> StateReader:
        """Remembers the best rank so far, which for the lowest die is its face negated."""
        sign, top = 1 if end.name == "highest" else -1, inf if cap is None else cap

        def rank(hand: Anything) -> float:
            return max([sign * min(face, top) for face in hand], default=-inf)

        ranks = [self.of_each(one, rank) for one in self.streams(end.arguments[0])]
        low, high = sorted([sign * one for one in bounds]) if bounds else (-inf, inf)
        # Ranks under the bounds are all alike, unless an empty pool's 0 must be told from them.
        node, (best,) = self.program.result(ranks, -inf if low <= 0 <= high else low - 1)
        name = ranks[0].name if len(ranks) == 1 else f"max({', '.join([r.name for r in ranks])})"
        node.updates = [f"{best}_next = {name} if {name} > {best} else {best}"]
        node.is_deaf = f"{best} >= {self.program.constant(rank(faces_of(end)))}"
        node.is_ruled_out = f"{best} > {self.program.constant(high)}"
        read = state_part(best)
        return lambda state: 0 if read(state) == -inf else sign * read(state)

    def _straight(self, dice: StepNode, cap: int | None, bounds: Bounds) -> StateReader:
        node, (run, best) = self.program.result([dice], 0, 0)
        top = self.program.constant(ENDLESS if cap is None else cap)
        self.is_ordered, self.may_lump, last = True, False, [inf]

        def goes_on(face: Anything) -> bool:
            last.append(face if type(face) is int else inf)
            return abs(last[-1] - last[-2]) == 1

        node.formula = (
            f"({run} + 1 if {self.program.at_face(goes_on)} else 1) if {dice.name} else 0"
        )
        node.updates = [
            f"{best}_next = {node.name} if {top} >= {node.name} > {best} else {best}",
            f"{run}_next = {node.name} if {best}_next < {top} else 0",
        ]
        node.wants, node.is_deaf = lambda cap: [1], f"{best} >= {top}"
        node.is_ruled_out = f"{best} > {self.program.constant(bounds[1] if bounds else ENDLESS)}"
        return state_part(best)

    def _can_pair(self, term: Deferred) -> bool:
        is_plain = all(type(face) is int for pool in term.arguments for face in faces_of(pool))
        return is_plain and not self.upward and all(map(self.can_count, term.arguments))

    def _beats(self, term: Deferred, factor: int) -> _Amount:
        """From the top, it remembers how many more dice the first pool has shown."""
        inputs = [node for node in map(self.counts, term.arguments) if node]
        self.is_ordered, self.may_lump = True, False
        node, (mine, theirs) = self.program.node("", inputs), [one.name for one in inputs]
        lead, times = self.program.remembered(node, 0), self.program.constant(factor)
        node.formula = f"{times} * ({theirs} if {theirs} < {lead} else {lead}) * ({lead} > 0)"
        node.updates = [f"{lead}_next = {lead} + {mine} - {theirs}"]
        node.ended = f"{theirs}_ended"
        node.wants = lambda cap: [one.most for one in inputs]
        wins = factor * min([one.most for one in inputs])
        return _Amount(node, min(0, wins), max(0, wins))

    def _scaled(self, gain: StepNode, factor: int) -> _Amount:
        """What a script's own step adds. It may be anything, so its span is only a guess."""
        node = self.program.node(f"{self.program.constant(factor)} * {{0}}", [gain])
        return _Amount(node, -1, 5 * max([one.most for one in self.views.values()]))

    def _widest(self, end: Deferred, dice: StepNode, bounds: Bounds) -> list[StateReader]:
        """The size of the largest sets, and an end of their faces. Bounds are for a lone face."""
        node, (size, held) = self.program.result([dice], 0, ())
        self.may_lump, program = False, self.program
        low, high = bounds or (0, 0)
        # Faces on one side of the bounds are all alike. An empty pool's 0 must be outside them.
        is_bounded = low > 0
        face = program.at_face(
            lambda one: (
                min(max(one, low - 1), high + 1) if is_bounded and type(one) is int else one,
            )
        )
        more = f"{program.constant(pool_of)}({held} + {face})[{program.constant(_kept(end))}]"
        if end.arguments[1] == 1:
            more = face if (end.name == "highest") == self.upward else held
            self.is_ordered = True
        node.formula, node.wants = dice.name, lambda cap: [dice.most]
        starts = f"{node.name} > {size}"
        if is_bounded:
            # Once the sweep is past the bounds, no later face can bring it back within them.
            past = program.constant((high + 1 if self.upward else low - 1,))
            within = f"{program.constant((low,))} <= {held} <= {program.constant((high,))}"
            starts += f" or {node.name} and {face} == {past} and not {within}"
            node.is_ruled_out = f"{held} == {past}"
        node.updates = [
            f"{size}_next = {node.name} if {node.name} > {size} else {size}",
            f"{held}_next = {face} if {starts} else "
            f"{more} if {node.name} == {size} > 0 else {held}",
        ]
        return [state_part(size), state_part(held)]

    def _gather(self, value: Anything, pools: dict[Anything, StateReader]) -> None:
        """For any value: remembers the smallest pools that it is made from."""
        if type(value) not in unrolled.UNROLLED or value in pools:
            return
        if _is_widest(value) and (dice := self.counts(*value.arguments[0].arguments)):
            size, faces = self._widest(value, dice, None)
            pools[value] = lambda state: pool_of(faces(state) * size(state))[_kept(value)]
            return
        if self._is_remembered(value):
            amount, inside = value.arguments[1], value.arguments[0]
            kept = _kept(value)
        elif unrolled.is_pool(value) and self.can_stream(value):
            amount, inside, kept = ENDLESS, value, slice(None)
        else:
            for argument in value.arguments:
                self._gather(argument, pools)
            return
        streams, self.keeps_all = self.streams(inside), self.keeps_all or amount == ENDLESS
        hands = [self.of_each(one, tuple) for one in streams]
        counted = [one.node for one in streams if not one.is_sets]
        node, (held,) = self.program.result([*hands, *counted], ())
        node.wants = lambda cap: [amount] * len(node.inputs)
        node.formula = " + ".join(
            [
                hand.name if one.is_sets else f"{hand.name} * {one.node.name}"
                for one, hand in zip(streams, hands, strict=True)
            ]
        )
        tidy, kept_name = self.program.constant(pool_of), self.program.constant(kept)
        grown = f"{tidy}({held} + {node.name})[{kept_name}]"
        if counted == [streams[0].node] == [one.node for one in streams] and _is_in_order(*streams):
            both = (held, node.name) if self.upward else (node.name, held)
            grown = f"({' + '.join(both)})[{kept_name}]"
        node.updates = [f"{held}_next = {grown} if {node.name} else {held}"]
        pools[value] = state_part(held)


def _is_in_order(stream: Stream) -> bool:
    return all(set(stream.change(face)) <= {face} for face in stream.faces)


def _is_widest(end: Anything) -> bool:
    return named(end, "highest", "lowest") and named(end.arguments[0], "widest")


def _kept(end: Deferred) -> slice:
    return slice(-end.arguments[1], None) if end.name == "highest" else slice(end.arguments[1])


def _is_shared(scores: Scores) -> bool:
    """Whether its dice bring others, or are brought. As a view, it would keep them all apart."""
    return any(source.parent and not source.drawn for source, _ in scores)


def _from_pools(
    term: Anything, pools: dict[Anything, StateReader], state: MachineState
) -> Anything:
    return unrolled.with_fallen(
        term, {pool: FallenDice(read(state)) for pool, read in pools.items()}
    )
