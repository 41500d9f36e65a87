"""What modifiers do to every hand that can be held: slow, but it fits any of them."""

from collections.abc import Sequence
from functools import partial, reduce

from boxcars.notation.odds.die import DieOdds, adds_dice
from boxcars.notation.odds.keeps import early
from boxcars.notation.tree import Explode, Keep, Modifier
from boxcars.odds import costs
from boxcars.odds.operators import Value
from boxcars.odds.pools.hands import NO_DICE, Hand, Hands, as_hands, joined, mixed
from boxcars.odds.sums.planner import Planner
from boxcars.odds.sums.tally import certain


def after_keep(planner: Planner, hands: Hands, keep: Keep) -> Hands:
    planner.spend(costs.hands(hands.ways))
    ways: dict[Hand, int] = {}
    for hand, way in hands.ways.items():
        kept = hand[slice(*keep.window(len(hand)))]
        ways[kept] = ways.get(kept, 0) + way
    return Hands(ways, hands.total)


def after_modifiers(
    die: DieOdds, hands: Hands, modifiers: Sequence[Modifier], then: Keep | None = None
) -> Hands:
    """`then` is a keep that follows, so that dice it is sure to drop can go at once."""
    for modifier, following in zip(modifiers, [*modifiers[1:], then], strict=False):
        if isinstance(modifier, Keep):
            hands = after_keep(die.planner, hands, modifier)
        else:
            hands = _each_die(die, hands, modifier, early(following))
    return hands


def _each_die(die: DieOdds, hands: Hands, modifier: Modifier, kept: slice | None) -> Hands:
    planner = die.planner
    values = {value for hand in hands.ways for value in hand}
    becomes: dict[Value, Hands] = {}
    if adds_dice(modifier):
        assert isinstance(modifier, Explode)
        trigger, extra = modifier.trigger(die.faces), _extra_dice(die, modifier, kept)
        for value in values:
            more = extra if trigger.holds(value) else NO_DICE
            becomes[value] = joined(planner, Hands({(value,): 1}, 1), more, kept)
    else:
        for value in values:
            odds = die.score(certain(value), [modifier])
            becomes[value] = as_hands(planner, planner.now(odds))
    parts = [
        (way, reduce(partial(joined, planner, kept=kept), map(becomes.__getitem__, hand), NO_DICE))
        for hand, way in hands.ways.items()
    ]
    return mixed(planner, parts, hands.total)


def _extra_dice(die: DieOdds, explode: Explode, kept: slice | None) -> Hands:
    """The dice that follow from one explosion."""
    planner = die.planner
    stops, goes_on = (
        as_hands(planner, part, -explode.penalty)
        for part in die.split(die.fresh, explode.trigger(die.faces))
    )
    following = Hands({}, 1) if die.omit_cut and explode.repeats else NO_DICE
    for _ in range(die.depths[explode]):
        following = mixed(planner, [(1, stops), (1, joined(planner, goes_on, following, kept))])
    return following
