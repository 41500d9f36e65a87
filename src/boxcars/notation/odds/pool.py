"""The odds of a pool of dice after keeps and drops, by the method that suits its shape."""

from collections.abc import Sequence

from boxcars.notation.odds.keeps import early, window
from boxcars.notation.odds.modifiers import after_keep
from boxcars.notation.tree import Count, Keep
from boxcars.odds import costs
from boxcars.odds.pools.hands import NO_DICE, Hands, Score, Source, as_hands, joined, points
from boxcars.odds.pools.ranks import ranks_sum
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally, collect


def pool_odds(
    planner: Planner, sources: Sequence[Source], keeps: Sequence[Keep], counting: Count | None
) -> Odds:
    score = counting.score if counting else None
    singles = [(die, count) for die, count in sources if isinstance(die, Tally)]
    if len(singles) == len(sources):
        start, stop = window(sum(count for _, count in singles), keeps)
        return ranks_sum(planner, singles, start, stop, score)
    if len(keeps) == 1 and keeps[0].amount:
        from boxcars.odds.pools.threshold import Threshold

        keep = keeps[0]
        return Threshold(planner, keep.amount, keep.highest, keep.drop, score).odds(sources)
    if all(keep.drop for keep in keeps):
        low, high = (sum(k.amount for k in keeps if k.highest is end) for end in (False, True))
        if not low and not high:
            return planner.add_powers([(_summed(planner, die, score), n) for die, n in sources])
        from boxcars.odds.pools.both_ends import trimmed

        return trimmed(
            planner, [(as_hands(planner, die), n) for die, n in sources], low, high, score
        )
    return _summed(planner, pool_hands(planner, sources, keeps), score)


def _summed(planner: Planner, die: Tally | Hands, score: Score) -> Tally:
    hands = as_hands(planner, die)
    planner.spend(costs.hands(hands.ways))
    return collect(((points(hand, score), way) for hand, way in hands.ways.items()), hands.total)


def pool_hands(planner: Planner, sources: Sequence[Source], keeps: Sequence[Keep]) -> Hands:
    hands, kept = NO_DICE, early(keeps[0]) if keeps else None
    for die, count in sources:
        hands = joined(planner, hands, as_hands(planner, die), kept, count)
    for keep in keeps:
        hands = after_keep(planner, hands, keep)
    return hands
