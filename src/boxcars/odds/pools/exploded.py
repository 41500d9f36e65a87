"""Keep or drop among dice that explode into more dice, on their highest faces.

Each chain leaves some high dice that exploded and, unless it is cut short, one low die that ended
it. Given how many there are of each, the high and the low dice are two pools of like dice.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import comb, lcm
from operator import add
from typing import TypeAlias

from msgspec import Struct

from boxcars.odds import costs
from boxcars.odds.sums.planner import Planner, power_bits
from boxcars.odds.sums.polynomial import scaled, sliding_sum, uniform_power, unpack
from boxcars.odds.sums.repeats import series
from boxcars.odds.sums.schedule import Odds, Shape
from boxcars.odds.sums.tally import Tally, collect, negate

# A number of like dice, and the start and stop of the ranks that are kept of them.
Ranks: TypeAlias = tuple[int, int, int]


class Chains(Struct, frozen=True):
    """Dice that each explode up to `depth` times.

    A die explodes on `explodes` of its `sides`. Without `with_cut`, the cases that the depth cuts
    short are left out.
    """

    dice: int
    depth: int
    sides: int
    explodes: int
    with_cut: bool

    def endings(self) -> range:
        """How many of the chains may end before they are cut."""
        return range(0 if self.with_cut else self.dice, self.dice + 1)

    def orders(self, ended: int, stop: int) -> Iterator[tuple[int, int]]:
        """Each number of high dice under `stop`, and the ways to share them among the chains."""
        fewest, chosen = (self.dice - ended) * (self.depth + 1), comb(self.dice, ended)
        shares = uniform_power(ended, self.depth + 1) if fewest < stop else []
        return zip(range(fewest, stop), map(chosen.__mul__, shares), strict=False)


class KeptPart(Struct, frozen=True):
    """What is kept of the pool, and what that is worth.

    `window` gives the ranks kept of a pool of some size. Neither edge is more than `reach` from an
    end of the pool. `low` and `high` give the worth of some `Ranks`, times the chance that so
    many dice are all of that kind. `high_worth` is the worth of one high die, if only one face is
    high.
    """

    window: Callable[[int], tuple[int, int]]
    reach: int
    low: Callable[[int, int, int], Odds]
    high: Callable[[int, int, int], Odds]
    high_worth: Odds | None


def kept_sum(planner: Planner, chains: Chains, part: KeptPart) -> Odds:
    worth = part.high_worth
    if isinstance(worth, Tally) and worth.ways == [worth.total]:
        return _by_horner(planner, chains, part, int(worth.low))
    most = chains.dice * (chains.depth + 1)
    planner.spend(costs.pool_sizes(len(chains.endings()) * most / 2))
    pools = [
        (ended, highs, ways)
        for ended in chains.endings()
        for highs, ways in chains.orders(ended, most + 1)
    ]
    if worth:
        return one_high_face(planner, pools, part, chains.explodes, chains.sides)
    cases: dict[Ranks, list[tuple[int, Odds]]] = {}
    for lows, highs, ways in pools:
        low, high = _split(part, lows, highs)
        cases.setdefault(low, []).append((ways, part.high(*high)))
    parts = [(1, planner.add(part.low(*low), planner.mix(rest))) for low, rest in cases.items()]
    return planner.mix(parts)


def one_high_face(
    planner: Planner,
    pools: Sequence[tuple[int, int, int]],
    part: KeptPart,
    face: int,
    sides: int,
) -> Odds:
    """Each pool is a number of low dice, a number of high dice, and the ways to arrange them.

    The high face has the weight `face`, out of `sides`.
    """
    most = max([highs for _, highs, _ in pools])
    planner.spend(costs.lookups(len(pools) + most, power_bits(sides, most), most))
    chances = [face**highs * sides ** (most - highs) for highs in range(most + 1)]
    cases: dict[int, Counter[Ranks]] = {}
    for lows, highs, ways in pools:
        low, (_, start, stop) = _split(part, lows, highs)
        cases.setdefault(stop - start, Counter())[low] += ways * chances[highs]
    terms = {
        kept: planner.mix([(ways, part.low(*low)) for low, ways in lower.items()], sides**most)
        for kept, lower in cases.items()
    }
    assert part.high_worth
    return series(planner, part.high_worth, terms)


def _split(part: KeptPart, lows: int, highs: int) -> tuple[Ranks, Ranks]:
    start, stop = part.window(lows + highs)
    low = (start, min(stop, lows)) if start < min(stop, lows) else (0, 0)
    high = (max(0, start - lows), stop - lows) if max(start, lows) < stop else (0, 0)
    return (lows, *low), (highs, *high)


def _by_horner(planner: Planner, chains: Chains, part: KeptPart, worth: int) -> Odds:
    """Past `reach` high dice, one more adds either its worth or nothing.

    Take every pool to be so, which makes each chain a separate roll. Then put right the few cases
    that have fewer high dice.
    """
    dice, depth, sides, explodes = chains.dice, chains.depth, chains.sides, chains.explodes
    reach = part.reach

    def split(lows: int, highs: int) -> tuple[Ranks, int]:
        low, (_, start, stop) = _split(part, lows, highs)
        return low, (stop - start) * worth

    each = split(dice, reach + 1)[1] - split(dice, reach)[1]
    pools: dict[int, tuple[Odds, int]] = {}
    cases: dict[tuple[int, Ranks | None, int], list[tuple[int, int]]] = {}

    def note(sign: int, low: Ranks, points: int, ways: int, rolls: int) -> None:
        """The chance is `ways` out of the ways to make so many `rolls`."""
        if is_empty := low[1] == low[2]:
            ways, rolls = ways * (sides - explodes) ** low[0], rolls + low[0]
        cases.setdefault((sign, None if is_empty else low, rolls), []).append((points, ways))

    run = sum([explodes**n * sides ** (depth - n) for n in range(depth + 1)])
    for ended in chains.endings():
        low, points = split(ended, reach)
        points -= reach * each
        fewest = (dice - ended) * (depth + 1)
        planner.spend(costs.corrections(1 + max(0, reach - fewest)))
        if each:
            pools[ended] = part.low(*low), points
        else:
            planner.spend(costs.steps(3, run.bit_length() * dice / 2, run.bit_length() * dice / 2))
            ways = comb(dice, ended) * explodes**fewest * run**ended
            note(1, low, points, ways, fewest + ended * depth)
        for highs, ways in chains.orders(ended, reach):
            ways *= explodes**highs * sides ** (reach - highs)
            note(1, *split(ended, highs), ways, reach)
            note(-1, low, points + highs * each, ways, reach)
    # Parts with like totals are mixed first, so that few are scaled up to the longest.
    parts: dict[bool, list[tuple[int, Odds]]] = {}
    for (sign, lower, rolls), own in cases.items():
        odds: Odds = collect(own, sides**rolls)
        odds = planner.add(part.low(*lower), odds) if lower else odds
        parts.setdefault(rolls > reach + dice, []).append((sign, odds))
    found = [planner.mix(like) for like in parts.values()]
    found += [_with_runs(planner, chains, pools, each)] if each else []
    return planner.mix([(1, odds) for odds in found])


def _with_runs(
    planner: Planner, chains: Chains, pools: dict[int, tuple[Odds, int]], each: int
) -> Odds:
    """By how many chains end: the low dice and some points. Each high die adds `each` to those.

    Totals are laid out in rows of `each`, so that a high die moves a case one row on. With the
    chance of a high die taken out of every row, the weights are short, and a chain is a sliding
    sum. A row is packed into one number.
    """
    dice, depth, sides, explodes = chains.dice, chains.depth, chains.sides, chains.explodes
    rolls, sign, chance = depth + 1, 1 if each > 0 else -1, Fraction(explodes, sides)
    lows = [planner.now(odds) if odds.step is None else odds for odds, _ in pools.values()]
    offsets, highs = [points for _, points in pools.values()], [dice * rolls - n for n in pools]
    ends = [
        sorted([int(odds.low + points) * sign, int(odds.high + points) * sign])
        for odds, points in zip(lows, offsets, strict=True)
    ]
    base, stride = min(ends)[0], abs(each)
    low_rows = [(high - base) // stride for _, high in ends]
    last_low, last = max(low_rows), max(map(add, low_rows, highs))

    def work(*tallies: Tally) -> Tally:
        total = lcm(*[tally.total for tally in tallies])
        tilts = [sides**row * explodes ** (last_low - row) for row in range(last_low + 1)]
        width = (total * tilts[-1] * (rolls + 1) ** dice).bit_length() // 8 + 1
        given = dict(zip(pools, zip(tallies, offsets, strict=True), strict=True))
        rows: list[int] = []
        # Only the columns that some case falls in get a place.
        columns = {
            (int(value + points) * sign - base) % stride
            for tally, points in given.values()
            for value in tally.values
        }
        shifts = {column: 8 * width * at for at, column in enumerate(sorted(columns))}
        for ended in range(dice, -1, -1):
            rows = sliding_sum(rows, rolls) if rows else []
            if ended not in given:
                continue
            (tally, points), first = given[ended], (dice - ended) * rolls
            rows += [0] * (first + last_low + 1 - len(rows))
            factors = scaled(tilts, comb(dice, ended) * (total // tally.total))
            for value, way in tally.pairs():
                row, column = divmod(int(value + points) * sign - base, stride)
                rows[first + row] += way * factors[row] << shifts[column]
        out_of = lcm(*[one.total * sides**most for one, most in zip(tallies, highs, strict=True)])
        ways, scale = [], Fraction(out_of, total * tilts[0])
        for packed in rows[: last + 1]:
            packed = packed if scale.denominator == 1 else packed // scale.denominator
            ways += scaled(unpack(packed, width, len(shifts)), scale.numerator)
            scale *= chance
        places = range(base, base + len(ways) // len(shifts) * stride, stride)
        values: Sequence[int] = range(base, places.stop)
        if len(shifts) < stride:
            values = [place + column for place in places for column in shifts]
        found = Tally(values, ways, out_of)
        return found if sign > 0 else negate(found)

    low, high = sorted([base * sign, (base + (last + 1) * stride - 1) * sign])
    weights = sum([odds.size for odds in lows])
    size = (last + 1) * min(stride, weights)
    bits = max([odds.bits + power_bits(sides, n) for odds, n in zip(lows, highs, strict=True)])
    cost = costs.chains(dice, rolls, weights, size, bits)
    return planner.step(cost, Shape(size, bits, low, high, 1), work, *lows)
