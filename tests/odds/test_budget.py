"""One allowance, in seconds, holds for every way of asking for exact odds."""

from itertools import count
from math import inf

import pytest

from boxcars import Pool, distribution, roll
from boxcars.errors import TooLarge
from boxcars.notation.average import mean
from boxcars.notation.reader import parse
from boxcars.odds import progress
from boxcars.odds.budget import Budget, OverBudget, WatchedBudget, allowing
from tests.table import boxcars

SETS = "highest(sets(12d10))"
d6 = distribution("1d6")


@pytest.mark.parametrize(
    "question",
    [
        lambda: distribution("60d20kh30"),
        lambda: distribution("ask n = 60; n d20kh30"),
        lambda: distribution("highest(sets(12d10))"),
        lambda: 500 @ d6,
        lambda: Pool(d6, 90).highest(45).total(),
    ],
)
def test_a_caller_sets_the_allowance_for_a_while(question):
    with allowing(0.0005), pytest.raises(TooLarge, match="too long"):
        question()
    assert question().mean() > 0


def test_a_question_gets_longer_than_play_does(monkeypatch):
    monkeypatch.setattr("boxcars.odds.budget.SCRIPT_SECONDS", 0.00001)
    with progress.in_play(), pytest.raises(TooLarge, match="too long") as refusal:
        distribution(SETS)
    assert "--wait" not in str(refusal.value)
    assert distribution(SETS).at_least(2) == 1
    with progress.within(4):
        assert distribution(SETS).at_least(2) == 1


@pytest.mark.parametrize("text", [SETS, "60d20kh30"])
def test_the_wait_can_be_changed(text, night):
    hint = r"allow more than 1e-05 s with --wait 60"
    with pytest.raises(TooLarge, match=hint):
        distribution(text, wait=0.00001)
    with pytest.raises(TooLarge, match=hint):
        night.odds("roll", text=text, wait=0.00001)
    assert hint in " ".join(boxcars("odds --wait 0.00001", text).err.split())
    assert hint in " ".join(boxcars("roll --odds --wait 0.00001", text).err.split())
    assert "mean" in boxcars("odds --wait 90", text).out.lower()


@pytest.mark.parametrize("words", ["odds --wait soon", "odds --wait 0", "roll --wait 5"])
def test_a_wait_that_means_nothing_is_refused(words, night):
    ran = boxcars(words, "2d6")
    assert "wait" in ran.err
    assert not ran.out


def test_a_refusal_says_what_is_large_and_blames_no_loop_that_is_not_there():
    with pytest.raises(TooLarge, match=r"It has 2 rolls, the largest being 12d10\. Use") as refusal:
        distribution("def f(n) = highest(sets(n d10)); f(12) + f(2)", wait=0.00001)
    assert "loop" not in str(refusal.value)
    with pytest.raises(TooLarge, match=r"a choice of 9,000 options\. Use"):
        distribution("choose x from 1..9000; choose y from 1..9000; x * y", wait=0.01)


def test_no_one_waits_for_a_loop_that_no_roll_gets_out_of(monkeypatch):
    monkeypatch.setattr("boxcars.odds.budget.SCRIPT_SECONDS", 0.02)
    monkeypatch.setattr("boxcars.notation.limits.MAX_STEPS", 2_000)
    with pytest.raises(TooLarge, match="loop in f may never end"):
        distribution("def f(n) = if n = 0 then 0 else f(n + 1); f(1)")


def test_long_work_ends_by_the_clock_or_when_it_holds_too_much(monkeypatch):
    with pytest.raises(OverBudget, match="too long"):
        WatchedBudget(100, 0, print).spend(1e9)
    monkeypatch.setattr("boxcars.odds.budget._memory_held", count(1, 2**28).__next__)
    budget = WatchedBudget(100, inf, print)
    budget.spend(1e9)
    with pytest.raises(OverBudget, match="memory"):
        budget.spend(9e9)


def test_a_choice_goes_without_its_odds_if_they_are_not_allowed():
    text = "choose n from 1, 2; n d6"
    with progress.in_play():
        assert roll(text).waiting.advice().best == 1
    with allowing(0), progress.in_play():
        assert roll(text).waiting.advice() is None


def test_play_keeps_its_own_limit():
    with allowing(600), pytest.raises(TooLarge):
        mean(parse("120d10!!kh60").expressions[0].root)
    with allowing(0):
        assert mean(parse("2d2kh1").expressions[0].root) == 1.75


def test_work_that_is_refused_or_held_back_is_not_lost():
    budget = Budget(1)
    with pytest.raises(OverBudget), budget.at_most(0.5):
        budget.spend(0.25e9)
        budget.spend(0.5e9)
    assert budget.left == 0.75e9
