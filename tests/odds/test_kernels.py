"""Each fast algorithm beside a slow twin, whichever of them the planner would have chosen."""

from collections import Counter
from functools import partial, reduce
from itertools import product
from math import prod
from operator import mul

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boxcars.notation.odds import keeps as keeping
from boxcars.notation.tree import Keep
from boxcars.odds import costs, gmp
from boxcars.odds.budget import for_question
from boxcars.odds.falls import falls
from boxcars.odds.pools import by_face, by_runs, dealing, exploded, sparse, unlike_dice
from boxcars.odds.pools.both_ends import by_ends
from boxcars.odds.pools.hands import Hands
from boxcars.odds.pools.ranks import ranks_sum
from boxcars.odds.pools.spans import Spans
from boxcars.odds.sums import ratio, repeats, tally
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.recurrence import Recurrence
from boxcars.odds.sums.tally import Tally
from tests.odds.test_polynomial import schoolbook

few = settings(max_examples=60)


def dice(most_runs, longest):
    """Weights in runs, with a possible face at each end."""
    runs = st.tuples(st.sampled_from([0, 1, 1, 2, 7]), st.integers(1, longest))
    faces = st.lists(runs, max_size=most_runs).map(
        lambda all: [w for w, n in all for _ in range(n)]
    )
    return st.tuples(st.integers(1, 3), faces).map(lambda die: trimmed([die[0], *die[1]]))


def trimmed(ways):
    return ways if ways[-1] else trimmed(ways[:-1])


def exploding(sides, depth):
    ways = [
        sides ** (depth - n) * (face < sides - 1) for n in range(depth) for face in range(sides)
    ]
    return ways + [1] * sides


small_dice = dice(3, 2)
long_dice = st.one_of(dice(3, 12), st.builds(exploding, st.integers(2, 9), st.integers(0, 12)))


def slow_power(ways, count):
    return reduce(schoolbook, [ways] * count, [1])


def slow_ranks(kinds, start, stop, score=int):
    """Every set of dice, ranked from the top."""
    sums = Counter()
    dice = [({(face,): way for face, way in enumerate(ways) if way}, n) for ways, n in kinds]
    for parts in product(*(falls({(): 1}, *kind).items() for kind in dice)):
        ranked = sorted((face for part, _ in parts for face in part), reverse=True)
        sums[sum(map(score, ranked[start:stop]))] += prod(ways for _, ways in parts)
    return +sums


def counted(ways):
    return Counter({total: way for total, way in enumerate(ways) if way})


def planned(plan):
    planner = Planner(for_question())
    return planner.finished(plan(planner))


def as_tally(ways, low=0, step=1):
    return tally.evenly(low, step, ways, sum(ways))


def same_chances(found, ways):
    total = sum(ways.values())
    scaled = {value: way * found.total for value, way in ways.items() if way}
    return {value: way * total for value, way in found.pairs()} == scaled


@few
@given(long_dice, small_dice)
def test_multiplying_and_dividing_by_a_ratio(die, other):
    both = schoolbook(die, other)
    assert ratio.as_ratio(die).times(other) == both
    assert ratio.quotient(both, ratio.as_ratio(die)) == other


@pytest.mark.parametrize("sides", [2, 4, 6, 20])
def test_an_exploding_die_is_a_short_ratio(sides):
    assert len(ratio.as_ratio(exploding(sides, 20)).top) <= 8


@few
@given(st.lists(st.tuples(long_dice, st.integers(1, 3)), min_size=1, max_size=3))
def test_products_of_powers(powers):
    slow = reduce(schoolbook, [slow_power(ways, count) for ways, count in powers])
    assert Recurrence(powers).product() == slow


@few
@given(dice(2, 8), st.integers(-3, 2), st.integers(1, 2), st.integers(0, 3), st.integers(1, 2))
def test_rolled_counts(ways, low, step, fewest, summed):
    counts, slow = slow_power([1] * 9, summed), Counter()
    for count, way in enumerate(counts, fewest):
        scale = way * sum(ways) ** (fewest + len(counts) - count)
        for place, weight in enumerate(slow_power(ways, count)):
            slow[count * low + place * step] += scale * weight
    die, rolled = as_tally(ways, low, step), as_tally(counts, fewest)
    for steps in (0, 10**9):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(repeats, "_MANY_STEPS", steps)
            found = planned(lambda planner: repeats.rolled_count(planner, rolled, die))
        assert same_chances(found, slow)


@few
@given(small_dice, st.integers(2, 6), st.data())
def test_the_highest_of_like_dice(faces, count, data):
    kept = data.draw(st.integers(1, count - 1))
    slow = slow_ranks([(faces, count)], 0, kept)
    assert counted(by_runs.highest(faces, by_runs.runs_of(faces), count, kept)) == slow
    assert counted(by_face.highest(faces, count, kept)) == slow


@settings(max_examples=25)
@given(long_dice, st.integers(1, 5), st.integers(1, 9), st.booleans(), st.sampled_from([2, 24]))
def test_the_methods_agree_on_dice_too_long_to_list(faces, kept, dropped, in_gmp, short_run):
    count, whole = kept + dropped, gmp.library().mpz if in_gmp else int
    dealt = dealing.ranks([(faces, count)], 0, kept, (sum(faces) ** count).bit_length(), whole)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(costs, "SHORT_RUN", short_run)
        found = by_runs.highest(faces, by_runs.runs_of(faces), count, kept, whole)
    assert found == dealt
    assert {type(way) for way in found + dealt} == {int}
    assert by_face.highest(faces, count, kept) == dealt


def window(data, kinds):
    size = sum(count for _, count in kinds)
    start = data.draw(st.integers(0, size - 1))
    return size, start, data.draw(st.integers(start + 1, size))


@few
@given(small_dice, st.lists(st.tuples(st.integers(1, 7), st.integers(1, 2)), max_size=2), st.data())
def test_any_ranks_of_nested_dice(faces, smaller, data):
    kinds = [(faces, 2), *((faces[:sides], count) for sides, count in smaller)]
    _, start, stop = window(data, kinds)
    bits = prod(sum(own) ** count for own, count in kinds).bit_length()
    assert counted(dealing.ranks(kinds, start, stop, bits)) == slow_ranks(kinds, start, stop)


@pytest.mark.parametrize("method", [ranks_sum, unlike_dice.ranks_sum])
@few
@given(
    kinds=st.lists(st.tuples(dice(2, 2), st.integers(1, 3)), min_size=1, max_size=3),
    scores=st.one_of(st.just(range(5)), st.lists(st.integers(0, 2), min_size=5, max_size=5)),
    data=st.data(),
)
def test_any_ranks_and_scores_of_any_dice(method, kinds, scores, data):
    size, start, stop = window(data, kinds)
    pool = [(Tally(range(len(faces)), faces, sum(faces)), count) for faces, count in kinds]
    found = planned(lambda plan: method(plan, pool, size - stop, size - start, scores.__getitem__))
    assert same_chances(found, slow_ranks(kinds, start, stop, scores.__getitem__))


@few
@given(small_dice, st.integers(1, 5), st.data())
def test_any_ranks_of_dice_with_gaps(faces, count, data):
    _, start, stop = window(data, [(faces, count)])
    die = Tally([10**face for face in range(len(faces))], faces, sum(faces))
    found = sparse.ranks(die, count, count - stop, count - start)
    assert same_chances(found, slow_ranks([(faces, count)], start, stop, lambda face: 10**face))


hands = st.dictionaries(
    st.lists(st.integers(0, 4), min_size=1, max_size=3).map(sorted).map(tuple),
    st.integers(1, 3),
    min_size=1,
    max_size=3,
)


@few
@given(hands, hands, st.integers(1, 2), st.integers(1, 2), st.sampled_from([None, (2).__rmod__]))
def test_dropping_from_both_ends_of_dice_that_become_several(first, second, low, high, score):
    slow = Counter()
    for parts in product(*[first.items()] * 3, second.items()):
        ranked = sorted(face for hand, _ in parts for face in hand)
        slow[sum(map(score or int, ranked[low:-high]))] += prod(way for _, way in parts)
    pool = [(Hands(ways, sum(ways.values())), n) for ways, n in ((first, 3), (second, 1))]
    assert same_chances(planned(lambda plan: Spans(plan, low, high, score).odds(pool)), slow)
    assert same_chances(planned(lambda plan: by_ends(plan, pool, low, high, score)), slow)


@few
@given(*[st.tuples(dice(2, 4), st.integers(-4, 3), st.integers(1, 2), st.integers(1, 2))] * 2)
def test_products_of_rolls(first, second):
    left, right = (
        as_tally(slow_power(ways, n), low, step) for ways, low, step, n in (first, second)
    )
    slow = tally.pairwise(left, right, mul)
    assert same_chances(tally.times(left, right), dict(slow.pairs()))


@pytest.mark.parametrize(
    "powers",
    [
        [(exploding(6, 9), 3)],
        [(exploding(5, 8)[::-1], 2), ([2, 1], 3)],
        [([1] * 12, 3), ([1] * 9, 2), ([1] * 7, 4)],
        [([2] + [3] * 12, 2), ([1] * 20, 2), ([1] * 9, 3)],
    ],
)
def test_products_of_powers_whose_factors_are_kept_apart(powers):
    recurrence = Recurrence(powers)
    assert recurrence._apart
    assert recurrence.product() == reduce(schoolbook, [slow_power(*power) for power in powers])


@few
@given(st.sampled_from([1, 1, 3]), st.integers(-2, 1), st.integers(0, 2), st.booleans(), st.data())
def test_keeps_among_dice_that_explode(explodes, low, depth, with_cut, data):
    count, top = data.draw(st.integers(1, 3)), data.draw(st.sampled_from([3, 50]))
    worth, lowest, highest = (data.draw(st.integers(*span)) for span in ((-2, top), (0, 2), (0, 2)))
    keeps = [Keep(lowest, False, True), Keep(highest, True, data.draw(st.booleans()))]
    sides, lows = 3 + explodes, Tally([low, low + 1], [1, 2], 3 + explodes)
    chain = {
        (value, *[top] * n): way * explodes**n * sides ** (depth - n)
        for n in range(depth + 1)
        for value, way in lows.pairs()
    }
    chain[(top,) * (depth + 1)] = explodes ** (depth + 1) * with_cut
    slow = Counter()
    for hand, way in falls({(): 1}, chain, count).items():
        kept = sorted(hand)[slice(*keeping.window(len(hand), keeps))]
        slow[sum(worth if face == top else face for face in kept)] += way

    def plan(planner):
        def ranks(dice, start, stop):
            return ranks_sum(planner, [(lows, dice)], start, stop)

        edges = partial(keeping.window, keeps=keeps)
        part = exploded.KeptPart(edges, lowest + highest, ranks, None, tally.certain(worth))
        chains = exploded.Chains(count, depth, sides, explodes, with_cut)
        return exploded.kept_sum(planner, chains, part)

    found = planned(plan)
    total = sides ** (count * (depth + 1))
    assert {value: way * total for value, way in found.pairs()} == {
        value: way * found.total for value, way in slow.items() if way
    }
