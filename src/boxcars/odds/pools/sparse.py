"""Any ranks among like dice whose values are far apart, so that few sums can happen."""

from boxcars.odds import costs
from boxcars.odds.falls import fall_count
from boxcars.odds.operators import Value
from boxcars.odds.pools.dealing import endings
from boxcars.odds.sums.planner import power_bits, width_of
from boxcars.odds.sums.schedule import Shape
from boxcars.odds.sums.tally import Tally, cells, collect


def estimate(die: Tally, count: int, start: int, stop: int) -> tuple[float, Shape]:
    faces, kept, bits = die.size - die.ways.count(0), stop - start, power_bits(die.total, count)
    length = cells(die.low, die.high, die.step)

    def sums(dice: int, faces: int) -> int:
        """At most how many different sums there are."""
        return min(dice * (length - 1) + 1, fall_count(faces, dice))

    shape = Shape(sums(kept, faces), bits, kept * die.low, kept * die.high, die.step)
    return costs.dealing_sparse(faces, sums, count - start, kept, bits, width_of(die)), shape


def ranks(die: Tally, count: int, start: int, stop: int) -> Tally:
    """Deal the faces out from the top. State j has the sums when j dice have a face."""
    first, last = count - stop, count - start
    states: list[dict[Value, int]] = [{0: 1}, *({} for _ in range(1, last))]
    finished: list[tuple[Value, int]] = []
    lower = sum(die.ways)
    for value, way in reversed(list(die.pairs())):
        lower -= way
        for placed, ways in reversed(list(enumerate(endings(count, last, way, lower)))):
            sums, counted = states[placed].items(), max(placed, first)
            more, ways = (last - counted) * value, ways * way ** (last - placed)
            finished += [(total + more, cases * ways) for total, cases in sums]
            factor = 1
            for after in range(placed + 1, last if lower and sums else 0):
                factor = factor * way * (count - after + 1) // (after - placed)
                more, state = max(0, after - counted) * value, states[after]
                for total, cases in sums:
                    state[total + more] = state.get(total + more, 0) + cases * factor
    return collect(finished, die.total**count)
