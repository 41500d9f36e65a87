"""What the modifiers that act on each die alone do to its odds."""

from collections.abc import Sequence

from msgspec import Struct

from boxcars.notation.tree import Clamp, Condition, Count, Explode, Modifier, RerollRule
from boxcars.odds import costs
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.repeats import chain
from boxcars.odds.sums.schedule import Odds
from boxcars.odds.sums.tally import Tally, certain


class DieOdds(Struct, frozen=True):
    """One kind of die. With `omit_cut`, the cases that the depth cuts short get no weight."""

    planner: Planner
    faces: Sequence[int]
    fresh: Tally
    depths: dict[Explode, int]
    omit_cut: bool

    def split(self, odds: Odds, condition: Condition) -> tuple[Tally, Tally]:
        """The cases that miss the condition, and those that meet it."""
        tally = self.planner.now(odds)
        self.planner.spend(costs.splitting_a_die(tally.size))
        span = condition.span(tally.values)
        return tally.without(*span), tally.part(*span)

    def score(
        self, odds: Odds, modifiers: Sequence[Modifier], counting: Count | None = None
    ) -> Odds:
        """What a die with these odds adds to the total, with every die that it explodes into."""
        planner = self.planner
        for index, modifier in enumerate(modifiers):
            if isinstance(modifier, Clamp):
                odds = planner.apply(odds, modifier.apply)
            elif isinstance(modifier, RerollRule):
                odds = self._rerolled(odds, modifier)
            else:
                assert isinstance(modifier, Explode)
                if not modifier.compounds:
                    return self._exploded(odds, modifier, modifiers[index + 1 :], counting)
                odds = self._exploded(odds, modifier, (), None)
        return planner.apply(odds, counting.score, size=3) if counting else odds

    def _rerolled(self, odds: Odds, reroll: RerollRule) -> Odds:
        stays, goes = self.split(odds, reroll.on)
        again = self.fresh
        if reroll.repeats:
            clear, _ = self.split(again, reroll.on)
            again = Tally(clear.values, clear.ways, sum(clear.ways))
        chance = Tally((0,), [sum(goes.ways)], goes.total)
        return self.planner.mix([(1, stays), (1, self.planner.add(again, chance))])

    def _exploded(
        self, odds: Odds, explode: Explode, later: Sequence[Modifier], counting: Count | None
    ) -> Odds:
        planner, trigger = self.planner, explode.trigger(self.faces)
        first = [self.score(part, later, counting) for part in self.split(odds, trigger)]
        last = Tally((0,), [int(not (self.omit_cut and explode.repeats))], 1)
        depth = self.depths[explode]
        if odds is self.fresh and not explode.penalty:
            return chain(planner, first[0], first[1], depth + 1, last)
        stops, goes_on = (
            self.score(planner.add(part, certain(-explode.penalty)), later, counting)
            for part in self.split(self.fresh, trigger)
        )
        return chain(planner, first[0], first[1], 1, chain(planner, stops, goes_on, depth, last))


def adds_dice(modifier: Modifier) -> bool:
    return isinstance(modifier, Explode) and not modifier.compounds
