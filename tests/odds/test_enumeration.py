from fractions import Fraction

import pytest

from boxcars import Die, distribution, exact_odds
from boxcars.errors import Refusal, TooLarge

READINGS = {
    "pool": lambda faces: tuple(sorted(faces)),
    "total": sum,
    "highest": lambda faces: (max(faces), faces.count(max(faces))),
    "each": tuple,
}


@pytest.mark.parametrize("request_", READINGS)
@pytest.mark.parametrize("sides", [1, 4, Die([3, 0, 1, 1]), Die([-1, 10**9])])
@pytest.mark.parametrize("count", [1, 4])
def test_each_short_branch_list_equals_single_dice(request_, sides, count):
    read = READINGS[request_]
    slow = exact_odds(lambda dice: read([dice.one(sides) for _ in range(count)]))
    assert exact_odds(lambda dice: getattr(dice, request_)(count, sides)) == slow


def test_later_dice_may_depend_on_earlier_ones():
    assert exact_odds(lambda dice: dice.total(dice.one(4), 6)) == distribution("(1d4)d6")


def test_many_dice_need_few_branches():
    assert exact_odds(lambda dice: dice.highest(100, 6)[0]).p(1) == Fraction(1, 6**100)
    assert exact_odds(lambda dice: dice.total(30, 6)).mean() == 105


def test_a_deep_but_narrow_tree_is_not_taken_for_a_wide_one():
    def sixes(dice):
        return next((n for n in range(30) if dice.one(100) < 100), 30)

    assert exact_odds(sixes).p(30) == Fraction(1, 100**30)


def never_stops(dice):
    while dice.one(6) == 6:
        pass


@pytest.mark.parametrize(
    "function",
    [
        never_stops,
        lambda dice: sum(dice.one(6) for _ in range(20)),
        lambda dice: dice.each(30, 6),
        lambda dice: dice.pool(100, 100),
        lambda dice: dice.total(10**6, 6),
        lambda dice: dice.one(10**12),
    ],
)
def test_too_many_branches_are_refused(function):
    with pytest.raises(TooLarge):
        exact_odds(function)


@pytest.mark.parametrize(
    "function",
    [lambda dice: dice.total(-1, 6), lambda dice: dice.highest(0, 6), lambda d: d.one(0)],
)
def test_impossible_requests_are_refused(function):
    with pytest.raises(Refusal):
        exact_odds(function)
