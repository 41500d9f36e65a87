"""The built-in functions. Each takes its arguments as its types say, like any other function."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from boxcars.anydice.dice import EMPTY, AnyDie, Thing
from boxcars.anydice.limits import SHORT
from boxcars.anydice.operators import Operators
from boxcars.anydice.plans import exploded
from boxcars.odds import costs
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally


class Builtin(NamedTuple):
    """`types` has a letter for each parameter, and `gives` the letters of what it can give.

    `whole` answers for dice without a call for each way that they fall, or else gives None.
    """

    types: str
    gives: str
    body: Callable[..., Any]
    whole: Callable[..., Thing | None] | None = None


def _count(ops: Operators, wanted: tuple[int, ...], among: tuple[int, ...]) -> int:
    if len(wanted) > len(among):
        wanted, among = among, wanted
    if len(among) <= SHORT:
        found = 0
        for item in wanted:
            found += among.count(item)
        return found
    ops.meter.spend(costs.EACH_ITEM * 3 * len(among))
    return sum(map(Counter(among).__getitem__, wanted))


def _count_dice(ops: Operators, wanted: Thing, pool: Thing) -> AnyDie | None:
    if isinstance(wanted, AnyDie):
        wanted, pool = pool, wanted
    if isinstance(wanted, AnyDie) or not isinstance(pool, AnyDie):
        return None
    scored = ops.dice.planned(_scored, pool.one or pool, ops.sequence(wanted))
    return ops.dice.flat(ops.dice.pool(pool.count, scored))


def _scored(planner: Planner, die: Tally, wanted: tuple[int, ...]) -> Odds:
    return planner.apply(die, Counter[Any](wanted).__getitem__)


def _contains_dice(ops: Operators, pool: Thing, wanted: Thing) -> Thing | None:
    if not isinstance(wanted, int):
        return None
    return ops.binary(">", _count_dice(ops, wanted, pool), 0)


def _absolute(planner: Planner, die: Tally) -> Odds:
    return planner.apply(die, lambda face: face if face > 0 else -face)


def _either(plan: Callable[..., Odds]) -> Callable[..., AnyDie]:
    return lambda ops, *sides: ops.dice.planned(plan, *[ops.as_die(side) for side in sides])


def _keep(ops: Operators, count: int, *pools: AnyDie, top: bool) -> AnyDie:
    pools = tuple(pool for pool in pools if not pool.empty)
    if not pools:
        return EMPTY if count > 0 else ops.dice.constant(0)
    size = sum([pool.count for pool in pools])
    return ops.dice.ranks(pools, size - count, size) if top else ops.dice.ranks(pools, 0, count)


def _highest(ops: Operators, count: int, *pools: AnyDie) -> AnyDie:
    return _keep(ops, count, *pools, top=True)


def _lowest(ops: Operators, count: int, *pools: AnyDie) -> AnyDie:
    return _keep(ops, count, *pools, top=False)


def _middle(ops: Operators, count: int, pool: AnyDie) -> AnyDie:
    below = (pool.count - count + 1) // 2
    return EMPTY if pool.empty else ops.dice.ranks((pool,), below, below + count)


def _explode(ops: Operators, die: AnyDie) -> AnyDie:
    return EMPTY if die.empty else ops.dice.planned(exploded, die, ops.explode_depth)


def _maximum(ops: Operators, die: AnyDie) -> int:
    return 0 if die.empty else int(ops.dice.tally(die).high)


def _sort(ops: Operators, sequence: tuple[int, ...]) -> tuple[int, ...]:
    if len(sequence) > SHORT:
        ops.meter.spend(costs.EACH_ITEM * len(sequence) * len(sequence).bit_length() / 2)
    return ops.kept(tuple(sorted(sequence, reverse=ops.highest_first)))


def _summed(ops: Operators, pool: AnyDie) -> AnyDie:
    return ops.dice.flat(pool)


LIBRARY = {
    "absolute ?": Builtin(
        "n", "n", lambda _, number: abs(number), lambda ops, die: ops.dice.planned(_absolute, die)
    ),
    "? contains ?": Builtin(
        "sn", "n", lambda ops, among, item: 1 if item in ops.paid(among) else 0, _contains_dice
    ),
    "count ? in ?": Builtin("ss", "n", _count, _count_dice),
    "explode ?": Builtin("d", "d", _explode),
    "highest of ? and ?": Builtin(
        "nn", "n", lambda _, a, b: a if a > b else b, _either(Planner.highest)
    ),
    "lowest of ? and ?": Builtin(
        "nn", "n", lambda _, a, b: a if a < b else b, _either(Planner.lowest)
    ),
    "maximum of ?": Builtin("d", "n", _maximum),
    "middle ? of ?": Builtin("nd", "d", _middle),
    "reverse ?": Builtin("s", "ns", lambda ops, items: ops.kept(items[::-1]) or 0, _summed),
    "sort ?": Builtin("s", "s", _sort, _summed),
} | {
    f"{word} ? of ?{' and ?' * more}": Builtin("nd" + "d" * more, "d", keep)
    for word, keep in (("highest", _highest), ("lowest", _lowest))
    for more in range(3)
}
