"""The odds of a dice term that keeps or drops. The rarer methods are loaded when they are used."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from math import comb
from typing import TYPE_CHECKING

from msgspec import Struct

from boxcars.notation.odds.die import DieOdds, adds_dice
from boxcars.notation.odds.keeps import simplest, window
from boxcars.notation.tree import Count, Explode, Keep, Modifier, RerollRule
from boxcars.odds import costs
from boxcars.odds.pools.ranks import ranks_sum
from boxcars.odds.sums.polynomial import scaled
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally, certain

if TYPE_CHECKING:
    from boxcars.odds.pools.exploded import KeptPart
    from boxcars.odds.pools.hands import Hands, Source

# Up to this many dice for each that is kept, go by how many of them show the top face.
_FEW_TO_SPLIT = 10


def source(die: DieOdds, count: int, modifiers: Sequence[Modifier], then: Keep | None) -> Source:
    """The dice that are left after the modifiers, ready to be kept or dropped by `then`."""
    planner = die.planner
    planner.spend(costs.making_a_die())
    single = next((at for at, other in enumerate(modifiers) if _needs_hands(other)), len(modifiers))
    if single == len(modifiers):
        return planner.now(die.score(die.fresh, modifiers)).reduced(), count
    from boxcars.notation.odds.modifiers import after_modifiers
    from boxcars.notation.odds.pool import pool_hands
    from boxcars.odds.pools.hands import as_hands

    first_keep = _index(modifiers, Keep)
    if first_keep < len(modifiers):
        keep = modifiers[first_keep]
        assert isinstance(keep, Keep)
        hands = pool_hands(planner, [source(die, count, modifiers[:first_keep], keep)], [keep])
        return after_modifiers(die, hands, modifiers[first_keep + 1 :], then), 1
    hands = as_hands(planner, planner.now(die.score(die.fresh, modifiers[:single])))
    return after_modifiers(die, hands, modifiers[single:], then), count


def _needs_hands(modifier: Modifier) -> bool:
    return isinstance(modifier, Keep) or adds_dice(modifier)


def _index(modifiers: Sequence[Modifier], kind: type) -> int:
    return [*map(type, modifiers), kind].index(kind)


def kept_odds(
    die: DieOdds, count: int, modifiers: Sequence[Modifier], counting: Count | None
) -> Odds:
    """Split the modifiers around their last run of keeps."""
    start = stop = len(modifiers) - _index(modifiers[::-1], Keep)
    keeps: list[Keep] = []
    while start and isinstance(keep := modifiers[start - 1], Keep):
        keeps.insert(0, keep)
        start -= 1
    planner, earlier, later = die.planner, modifiers[:start], modifiers[stop:]
    kept = _Kept(die, later, counting)
    if keeps[1:] and Keep not in map(type, earlier):
        keeps = simplest(keeps, count)
    if found := _exploded(kept, count, earlier, keeps):
        return found
    sources = [source(die, count, earlier, keeps[0])]
    if isinstance(one := sources[0][0], Tally):
        return kept.ranks(one, count, *window(count, keeps))
    from boxcars.notation.odds.pool import pool_hands, pool_odds

    if not later:
        return pool_odds(planner, sources, keeps, counting)
    return kept.hands(pool_hands(planner, sources, keeps))


class _Kept(Struct, frozen=True):
    """What the dice that are kept add to the total, after the modifiers that come `later`."""

    die: DieOdds
    later: Sequence[Modifier]
    counting: Count | None

    def worth(self, odds: Odds) -> Odds:
        return self.die.score(odds, self.later, self.counting)

    def ranks(self, one: Tally, count: int, start: int, stop: int) -> Odds:
        planner = self.die.planner
        if not self._changes(one):
            score = self.counting.score if self.counting else None
            return ranks_sum(planner, [(one, count)], start, stop, score)
        if stop - start in (0, count) or one.size == 1:
            dropped = Tally((0,), [sum(one.ways)], one.total)
            parts = [(self.worth(one), stop - start), (dropped, count - stop + start)]
            return planner.add_powers(parts)
        from boxcars.notation.odds.pool import pool_hands
        from boxcars.odds.pools.exploded import one_high_face
        from boxcars.odds.pools.threshold import Threshold

        keeps = [Keep(stop, highest=False), Keep(start, highest=False, drop=True)]
        low, high = one.part(0, one.size - 1), one.part(one.size - 1, one.size)
        if count <= _FEW_TO_SPLIT * (stop - start) and not self._changes(low):
            pools = [(count - highs, highs, comb(count, highs)) for highs in range(count + 1)]
            part = self.kept_part(low, high, keeps)
            return one_high_face(planner, pools, part, high.ways[0], high.total)
        if start == 0 or stop == count:
            threshold = Threshold(planner, stop - start, start > 0, False, becomes=self.worth)
            return threshold.odds([(one, count)])
        return self.hands(pool_hands(planner, [(one, count)], keeps))

    def kept_part(self, low: Tally, high: Tally, keeps: Sequence[Keep]) -> KeptPart:
        """For a pool of dice that show either the low or the high faces."""
        from boxcars.odds.pools.exploded import KeptPart

        worth = self.worth(certain(high.low)) if high.size == 1 else None
        reach = sum([keep.amount for keep in keeps])
        ranks = (cache(partial(self.ranks, part)) for part in (low, high))
        return KeptPart(partial(window, keeps=keeps), reach, next(ranks), next(ranks), worth)

    def _changes(self, one: Tally) -> bool:
        """Whether any of the later modifiers could act on this die."""
        for modifier in self.later:
            if isinstance(modifier, Explode | RerollRule):
                on = (
                    modifier.on
                    if isinstance(modifier, RerollRule)
                    else modifier.trigger(self.die.faces)
                )
                start, stop = on.span(one.values)
                if not any(one.ways[start:stop]):
                    continue
            return True
        return False

    def hands(self, hands: Hands) -> Odds:
        planner = self.die.planner
        values = {value for hand in hands.ways for value in hand}
        scores = {value: self.worth(certain(value)) for value in values}
        parts = [
            (way, planner.add_powers([(scores[face], hand.count(face)) for face in {*hand}]))
            for hand, way in hands.ways.items()
        ]
        return planner.mix(parts, hands.total)


def _exploded(
    kept: _Kept, count: int, modifiers: Sequence[Modifier], keeps: Sequence[Keep]
) -> Odds | None:
    """Keeps straight after dice explode on their highest faces, which is how most do."""
    match modifiers:
        case [Explode(penalty=0) as explode] if adds_dice(explode):
            die, planner = kept.die, kept.die.planner
        case _:
            return None
    low, high = die.split(die.fresh, explode.trigger(die.faces))
    if not (any(low.ways) and any(high.ways) and low.high < high.low):
        return None
    with_cut = not (die.omit_cut and explode.repeats)
    depth = die.depths[explode]
    if high.size == 1 and not keeps[0].highest and not keeps[0].drop and keeps[0].amount <= count:
        # A chain's lowest die stands for it, as there are enough of those.
        total, unbroken = (ways ** (depth + 1) for ways in (low.total, sum(high.ways)))
        ways = scaled(low.ways, (total - unbroken) // sum(low.ways))
        lowest = Tally(die.fresh.values, [*ways, with_cut * unbroken], total)
        return kept.ranks(lowest, count, *window(count, keeps))
    from boxcars.odds.pools.exploded import Chains, kept_sum

    chains = Chains(count, depth, low.total, sum(high.ways), with_cut)
    return kept_sum(planner, chains, kept.kept_part(low, high, keeps))
