"""What work on exact odds costs, in nanoseconds on the machine that these were fitted to.

An algorithm says how much it has to do, and this module says how long that takes. The estimates
choose between methods, and are what a `Budget` is charged. `benchmarks/estimates.py` checks them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from math import prod
from typing import Protocol, TypeAlias

_Ratio: TypeAlias = tuple[Mapping[int, int], Sequence[Mapping[int, int]], int]

# Under these costs, it takes longer than it could save to put a step off, to search a die for a
# short ratio, to weigh other ways to keep dice, or to weigh other ways to add up a script's pool.
NOT_WORTH_A_WAIT = 200_000
NOT_WORTH_A_SEARCH = 60_000
NOT_WORTH_A_CHOICE = 500_000
NOT_WORTH_PACKING = 30_000
# A run of faces up to this long is climbed a face at a time.
SHORT_RUN = 24
# The width of a value that is a Fraction, where a whole number's is 1.
FRACTION = 17
# An operation on Fractions or on whole pools counts as this many built-in ones.
SLOW = 50

PLANNING_A_STEP = 12_000
_BARE_STEP = 65
_LOADING_GMP = 20_000_000


def step(bits: float, other_bits: float = 0) -> float:
    """One multiplication and addition of weights, inside a loop."""
    small, large = bits / 30 + 1, other_bits / 30 + 1
    if small > large:
        small, large = large, small
    return _BARE_STEP + large * (1.2 + (small if small < 75 else 6 * small**0.585))


class _Cost(Protocol):
    def __call__(self, cases: float = 1, bits: float = 0, by: float = 0, width: float = 0) -> float:
        """A case has `width` values, and a weight of `bits` that meets one of `by` bits."""


def _loop(start: float = 0, case: float = 0, value: float = 0, products: float = 0) -> _Cost:
    """A cost to start, and for each case: its own, one for each value in it, and some products."""

    def cost(cases: float = 1, bits: float = 0, by: float = 0, width: float = 0) -> float:
        long = products * (step(bits, by) - _BARE_STEP) if bits + by > 30 else 0
        return start + cases * (case + value * width + long)

    return cost


# Any algorithm's loops. The width of `columns` is the number of built-in operations on a row.
steps = _loop(case=_BARE_STEP, products=1)
products = _loop(case=130, products=1.3)
divisions = _loop(case=30, products=3.7)
gcds = _loop(case=700, products=6)
fractions = _loop(case=5_000, products=13)
columns = _loop(3_000, value=50)
hashing = _loop(value=11)
copying = _loop(case=550)
lookups = _loop(4_000, case=520, value=70, products=2)
values = _loop(case=1_000)

# Plans of dice text, and arithmetic on tallies.
making_a_die = _loop(35_000, case=10)
splitting_a_die = _loop(3_000, case=40)
side_by_side = _loop(10_000, case=200)
plain_faces = _loop(case=5)
plain_sums = _loop(case=130, products=2)
pairs = _loop(case=_BARE_STEP, value=350, products=1)
mapping = _loop(case=665, value=700, products=1)
negating = _loop(value=58)
highest_of_two = _loop(case=_BARE_STEP, value=1_050, products=1)
comparing = _loop(case=130, value=1_400, products=2)
mixing = _loop(2_000, case=_BARE_STEP, value=350, products=1)

# Pools, and the hands that they can fall as.
pool_sizes = _loop(case=3_000)
corrections = _loop(case=5_000)
joining = _loop(8_000, case=1_730, value=40, products=2)
gathering = _loop(4_000, case=865, value=40, products=1)
sharing_out = _loop(case=310, value=25, products=3.4)

# Compiling a script.
visiting = _loop(case=2_000)
lowering = _loop(case=6_000)
compiling = _loop(case=25_000)

# A script's rows.
calling = _loop(45_000, value=90)
remembering = _loop(case=4_000, value=110)
splitting_rows = _loop(8_000, case=120)
expanding = _loop(7_000, case=70, value=10, products=1.3)
filtering = _loop(4_000, case=70, value=25)
merging = _loop(1_500, case=130, value=40, products=1.1)
rescaling = _loop(case=70, products=1.3)
like_records = _loop(case=900, value=200)
unlike_records = _loop(case=25_000)

# Measures of its pools.
measuring = _loop(20_000, case=12_000)
taking_apart = _loop(5_000, case=3_000, value=400)
choosing_a_method = _loop(case=60_000)
evaluating = _loop(case=1_800, value=1_800)
starting_a_sweep = _loop(150_000, case=40_000)
stepping = _loop(case=700, value=80)

# Its loops and choices.
bags = _loop(case=600, value=60)
routing = _loop(4_000, case=220, products=5)
links = _loop(3_000, case=220, products=1.9)

# An AnyDice program: the Python that is written for it, and what that calls.
WRITING_A_PART, A_PART, A_PASS, A_HELPER, A_POWER = 9_000, 14, 30, 250, 500
A_CALL, FITTING_A_CALL, EXPANDING_A_CALL, EACH_ITEM = 900, 3_000, 15_000, 30
A_DIE, A_SUM, EACH_TERM = 6_000, 2_500, 200
a_case_of_a_call = _loop(case=200, value=15, products=1)
listing_hands = _loop(3_000, case=550, value=15, products=2)


def ordering_states(states: int, links: int) -> float:
    return 2_200 * states + 150 * links


def hands(held: Iterable[Sized]) -> float:
    return sum([1_500 + 120 * len(hand) for hand in held])


def one_roll(characters: int, requests: int, passes_over_a_die: int) -> float:
    """Of dice text, in a simulation."""
    return 2_000 * (1 + requests) + 200 * characters + 400 * passes_over_a_die


def writing(outcomes: int, bits: float) -> float:
    """Each chance as text, in lowest terms."""
    return outcomes * (900 + 3 * bits + float(bits**1.6) / 50)


def fraction_values(count: float, width: float) -> float:
    """What Fractions add to a method that is priced for whole numbers."""
    return count * 350 * (width - 1)


def in_gmp(cost: float, is_loaded: bool = False) -> float:
    """Of shifts, sums and short products of packed numbers, from what they cost without it."""
    return (100_000 if is_loaded else _LOADING_GMP) + cost / 3.3


def packed(cost: float) -> float:
    return min(cost, in_gmp(cost))


def multiplying(
    length: float, bits: float, other: float, other_bits: float, is_loaded: bool = False
) -> tuple[float, ...]:
    """Two polynomials: weight by weight; packed into whole numbers; packed for GMP."""
    both, size = bits + other_bits, length + other
    return (
        600 * min(length, other) + length * other * step(bits, other_bits),
        6_000 + size * (350 + both / 2) + 2 * step(length * both / 2, other * both / 2),
        in_gmp(0, is_loaded) + size * (400 + both * 2.5 + both * both / 3_000),
    )


def by_halves(size: int, bits: int) -> float:
    """A power of a polynomial, by squaring."""
    return 60_000 + 1.5 * min(multiplying(size / 2, bits / 2, size / 2, bits / 2))


def finding_a_ratio(length: float, bits: float, kinds: int = 0) -> float:
    """With the recurrence that it has a part in, if that is for some `kinds` of dice."""
    return 3_000 + length * (150 + 400 * kinds + 2 * step(bits)) + 30_000 * (length > 6)


def by_ratio(ratio: _Ratio, length: float, bits: float) -> float:
    top, bottoms, own_length = ratio
    each = sum([step(bits, weight.bit_length()) for weight in top.values()])
    each += sum([step(bits) * (0.5 if one == {0: 1, 1: -1} else 1.5) for one in bottoms])
    return 1_000 * len(top) + (length + own_length / 2) * each


def over_ratio(ratio: _Ratio, length: float, bits: float) -> float:
    return 1.5 * by_ratio(ratio, length, bits)


def rolled_count(counts: int, ratio: _Ratio, size: int, bits: int) -> float:
    return counts * (3_000 + by_ratio(ratio, size / 2, bits * 2 / 3))


def chains(count: int, rolls: int, lows: int, size: int, bits: int) -> float:
    """`lows` is the number of weights in all the pools of low dice."""
    passes = count * (3_000 + count * rolls * 50 + size * bits / rolls / 15)
    return (
        passes + lows * 3 * step(bits / rolls, bits / rolls) + size * 3 * step(bits / 4, bits / 2)
    )


def chance_of_a_cut(most_dice: int, bits: int) -> float:
    return most_dice * 3 * step(bits / 2, 60) + bits * bits / 300


def keeping_by_runs(
    faces: list[int], runs: list[range], count: int, kept: int, bits: int
) -> tuple[float, float]:
    """The work on packed numbers, and the rest."""
    each = step(bits, kept / 2)
    weighing = step(bits * (1 - kept / count / 2), bits * kept / count / 3 * (len(runs) > 1))
    slots = found = passes = 0.0
    lengths = {1}
    for run in runs:
        length, weight, above = len(run), faces[run[-1]], len(faces) - run.stop
        found += length * (1_500 + kept * 3 * step(bits) + 1.5 * step(bits / 2, bits / 2))
        if above and length <= SHORT_RUN:
            found += 10_000 + length * kept * (1_000 + 40 * kept)
            slots += (
                kept**2 * length * (length * (kept + 6) / 12 + weight.bit_length() * kept / 120)
            )
        else:
            rows = kept * (kept + 1) / 2 if above else kept
            found += rows * (2_500 + length * weighing)
            found += rows * (kept / (3 if above else 2) + 2) * (150 + length * each) * (length > 1)
        found += kept * passes * 200
        slots += kept**2 / 2 * passes * (above + length)
        passes += 2 + (weight > 1) * (0.5 + weight.bit_length() / 30)
        passes += 3 * (length.bit_length() - 1) * (length not in lengths)
        lengths.add(length)
    return slots * bits / 44, found


def keeping_by_face(faces: list[int], terms: int, kept: int, bits: int) -> float:
    showing = len(faces) - faces.count(0)
    terms = min(showing // 2, 2 * terms)
    each = (1.5 * terms + 6) * step(bits, sum(faces).bit_length() + 10)
    setting_up = 20_000 + terms * 6_000 + len(faces) * 300 + 3 * step(bits / 2, bits / 2)
    return showing * (setting_up + kept * (400 + len(faces) / 2 * each))


def dealing(faces: list[int], size: int, start: int, stop: int, bits: int) -> tuple[float, float]:
    """The work on packed numbers, and the rest."""
    shown = [(len(faces) - at, way) for at, way in enumerate(faces) if way]
    kept, spare, lower, passes = stop - start, size - stop, 0, 0.0
    for (span, way), (_, before) in zip(shown, [*shown[1:], (0, 1)], strict=True):
        lower += way
        ending = (spare * lower.bit_length() + kept / 3 * (lower // way).bit_length() + stop) / 30
        changing = (way != before) * (2 + kept * max(way, before).bit_length() / 90)
        changing += 10 * bool(way % before)
        passes += (span - 0.5) * (kept / 3 + 3 + changing + 1.4 * min(ending, 6 * ending**0.585))
    each = 4_000 + stop * (1_000 + 3 * step(bits, kept)) + stop**2 * 25
    rest = len(shown) * each + kept * len(faces) * (200 + bits / 3)
    return passes * kept**2 / 2 * (bits + 30) / 56, rest


def dealing_sparse(
    faces: int, sums: Callable[[int, int], int], dealt: int, kept: int, bits: int, width: int
) -> float:
    """`sums` bounds the different sums of some dice with some faces."""
    cases = kept**2 / 6 * sums(kept // 3, max(1, faces * 2 // 3)) + dealt**2 * 2
    ending = kept * sums(kept // 2, faces // 2 + 1) * (200 + step(bits / 3, bits / 2))
    return faces * (5_000 + cases * (117 * width + step(bits / 2, kept)) + ending)


def dealing_unlike(kinds: Sequence[tuple[int, int, int]], stop: int, size: int, bits: int) -> float:
    """A kind is its number of faces, the bits in its total, and its number of dice."""
    span, each = size * bits / 2, 0.0
    for faces, own_bits, count in kinds:
        placing = min(count, stop) / 2 * (900 + step(span, stop * (own_bits + 1) / 4))
        each += faces * (placing + step(span, bits) + 3 * step(bits, bits))
    # The span and the states are bounds, which most of the work is well under.
    return 0.2 * each * prod([float(min(count + 1, stop)) for _, _, count in kinds])


def passing_unlike(faces: int, counts: Sequence[int], kept: int, size: int, bits: int) -> float:
    each = step(size * bits / 3, size * bits / kept / 2) + 15 * step(size * bits / 3)
    return faces * kept * len(counts) * (1_500 + 0.6 * each)


def is_worth_a_plan(size: int, listing: float) -> bool:
    """Whether one sum with `size` values is found sooner as dice text than by `listing`."""
    return 100 * size < listing


def packed_sums(layers: int, passes: int, slots: int, bits: float) -> float:
    slots = min(slots, 10**12)
    return layers * (passes * (400 + slots * (bits + 8) / 20) + slots * 120)


def crossing(moves: float, bits: float, states: int) -> float:
    return 5_000 * bool(states) + states * 700 + moves * (250 + bits / 14)


def long_moves(moves: float, bits: float) -> float:
    """The share of a sweep's cost that quicker arithmetic could save."""
    return moves * max(0, bits - 700) / 25


def crossing_packed(moves: float, bits: float, states: int) -> float:
    return 10_000 * bool(states) + states * 2_000 + moves * (280 + bits / 16)
