"""Scripts as designers write them, in rounds of ten, and what their icepool answers share."""

from icepool import Die, MultisetEvaluator, UnsupportedOrder


class Walk(MultisetEvaluator):
    """Steps over the faces of pools, in the given order or in the one that icepool prefers."""

    def __init__(self, step, start, order=None):
        self._step, self._start, self._order = step, start, order

    def initial_state(self, order, outcomes, *sizes):
        if self._order not in (None, order):
            raise UnsupportedOrder()
        return self._start

    def next_state(self, state, order, face, *counts):
        return self._step(state, face, *counts)


def mixed(parts):
    """One die from pairs of a die or an outcome, and its weight."""
    dice, weights = zip(*parts, strict=True)
    return Die(dice, times=weights).simplify()


def chance(share):
    return Die({True: share.numerator, False: share.denominator - share.numerator})


def best(*options):
    """The first of the dice or numbers with the highest mean."""
    return max(options, key=lambda one: one.mean() if isinstance(one, Die) else one)
