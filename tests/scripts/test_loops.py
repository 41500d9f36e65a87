"""Loops, choices and decks, held to the roller run down every branch."""

import random
from contextlib import suppress
from fractions import Fraction
from math import comb

import pytest

from boxcars import distribution
from boxcars.errors import Refusal
from boxcars.formula import read
from boxcars.odds.budget import allowing
from boxcars.scripts.odds import script_odds
from tests.scripts.generated import TooManyBranches, down_every_branch
from tests.scripts.test_against_the_roller import highest_mean

# Each sets `x`, and may set `p` and `deck` afresh.
MOVES = [
    "let x = 1d3",
    "let x = 1d2 - (1d2 > n)",
    "let x = if s > 1 then 1d2 else 0",
    "let a = 1d2; let x = if a > s then 1d2 else a",
    "let x = (1d2 + s) / 2",
    "let x = helper(s, 1d2)",
    "let r = 2d2; let x = count(r, > s) + highest(r)",
    "let r = n d2; let t = 1d2; let x = if s > 0 then count(r, t) else total(lowest(r))",
    "let r = 2d2; let x = if s > 0 then highest(r, s - 1) else 6 // (s + 9)",
    "let p = pool(highest(p), 1d3); let x = straight(p)",
    "let p = without(p, 1d2); let x = by_face(step, 0, p)",
    "let r = {a: 1d2, b: s}; let x = r.a * r.b",
    "let c = draw(1, deck); let deck = without(deck, c); let x = c > 2",
    "let c = draw(1, deck); let deck = without(deck, c); let x = min(c, 2) + count(deck, 4)",
    "let c = draw(2, deck); let deck = without(deck, c); let x = count(c, 1..2)",
    "let c = draw(1, deck); let p = pool(p, c); let x = count(p, c)",
]
CHOICES = [
    "choose m from 0, 1; let x = if m then x else 1d2",
    "choose m from 0..min(n, 1); let s = s - m; let x = x + m d2",
    "choose p among p; let x = (x + total(p)) % 3",
    "choose m from pool(x, 2); let x = m * m % 3",
]
ENDINGS = [
    "f(n - 1, s + x, p, deck)",
    "f(n - 1, x, p, deck)",
    "x + f(n - 1, s, p, deck)",
    "f(n - 1, x, p, deck) + 1d2 + 1000 * x",
    "if x > 1 then x + s else f(n - 1, s + 1, p, deck)",
    "1 + (if x > 1 then f(n - 1, s, p, deck) else s)",
]
# With these, the option that is best for a call need not be best for the whole script.
TURNED = [
    "x - f(n - 1, x, p, deck)",
    "not f(n - 1, x, p, deck) > x",
    "max(x, f(n - 1, s, p, deck))",
    "let rest = f(n - 1, x, p, deck); if rest > 1 then rest else f(0, x, p, deck) - 1",
]


def loop_text(seed):
    pick = random.Random(seed).choice
    choice = pick(["", pick(CHOICES) + "; "])
    last = pick(["s", "0", "s % 2 + total(p)", "count(deck, > 2)", "1d2"])
    return (
        "def helper(a, b) = if a > b then 1d2 else a + b\n"
        "def step(sum, face, k) = sum + face * k * k\n"
        f"def f(n, s, p, deck) = if n <= 0 then {last} else\n"
        f"{pick(MOVES)}; {choice}{pick(ENDINGS + TURNED * (not choice))}\n"
        f"f({pick(['2', '2', '1d2'])}, {pick(['0', '1', '1d2'])}, pool(2), pool(1..4))"
    )


def test_generated_loops_equal_the_roller():
    compared = 0
    for seed in range(45):
        script = read(loop_text(seed)).script
        with suppress(TooManyBranches):
            rolled, _ = down_every_branch(script, None, most=80, pick=highest_mean)
            assert script_odds(script) == rolled, script.text
            compared += 1
    assert compared > 20


@pytest.mark.parametrize(
    "reading",
    ["min(a, 3) + (b = c)", "(a > 1) + (b > 1) + (c > 3)", "count(without(pool(2, 3), a)) + c % 2"],
)
def test_cards_dealt_one_by_one_equal_the_roller(reading):
    script = read(
        "let deck = pool(1..4, 4); let a = draw(1, deck); let left = without(deck, a)\n"
        f"let b = draw(1, left); let c = draw(1, without(left, b)); {reading}"
    ).script
    assert script_odds(script) == down_every_branch(script, None)[0]


def test_cards_that_read_alike_are_one_face():
    with allowing(0.1):
        odds = distribution(
            "def f(deck, n) = let c = draw(1, deck)\n"
            "  if c = 1 then n else f(without(deck, c), n + 1)\nf(pool(1..13: 4), 1)"
        )
    assert odds.p(30) == Fraction(comb(22, 3), comb(52, 4))


def test_a_long_loop_with_an_end_is_not_cut():
    odds = distribution("def f(n) = if n = 0 or 1d8 > 1 then 1d6 else 1d6 + f(n - 1); f(40)")
    assert (odds.p(6 * 41), odds.cut) == (Fraction(1, 8**40 * 6**41), 0)


def test_a_choice_may_lead_to_a_loop_with_no_end():
    odds = distribution("def f(n) = if 1d(n) = 1 then 1 else 1 + f(n); choose n from 2, 3; f(n)")
    assert float(odds.mean()) == pytest.approx(3, abs=1e-6)


def test_calls_that_wait_on_each_other_are_not_taken_for_endless():
    odds = distribution(
        "def f(n, s) = if n <= 0 then 0 else let rest = f(n - (1d4 > 1), 0)\n"
        "  if rest > 1 then rest else f(0, 0) - 1\nf(2, 1)"
    )
    assert odds.p(-1) == 1


def test_play_takes_the_best_option_where_a_roll_is_only_added_to():
    script = read("let x = total(1d3); choose m from 0, 1; x + m").script
    assert down_every_branch(script, None)[0] == distribution("1d3 + 1")


def test_a_fault_inside_a_loop_has_its_line():
    with pytest.raises(Refusal, match="Line 3: This divides by zero"):
        distribution("def f(n) =\n  if n < 0 then 0\n  else 6 // n + f(n - 1d2)\nf(3)")


BREEDING = "def f(n, k) = if {} or k = 0 then 0 else let r = n d2; {}\nf(2, 2)"
SHUTTING = (
    "def f(open) = if count(open) = 0 then 0 else let r = total(1d3); choose shut among open\n"
    "  {}\nf(pool(1, 1, 2))"
)
CLIMBING = "def up(s) = let x = {}; if x = s and s < 3 then x + up(s + 1) else x\n{}"


@pytest.mark.parametrize(
    "text",
    [
        BREEDING.format("n = 0", "r - n + f(count(r, 2), k - 1)"),
        BREEDING.format("n < 1", "let m = count(r, k); m + f(2 * m, k - 1)"),
        # In these the dice do meet.
        BREEDING.format("n <= 1", "count(r, 1) + f(count(r, 2), k - 1)"),
        BREEDING.format("n = 0", "1 + f(count(r, 2), k - 1)"),
        BREEDING.format("n = 0", "highest(r) + f(count(r, 2), k - 1)"),
        BREEDING.format("n = 0", "count(r, n) + f(count(r, 2), k - 1)"),
        BREEDING.format("n <= 0", "r + f(count(r, 2) - count(r, 1), k - 1)"),
        SHUTTING.format("if total(shut) = r then r + f(without(open, shut)) else 2"),
        SHUTTING.format("if count(shut) != r then 1d2 else shut + f(without(open, shut))"),
        CLIMBING.format("1d(s)", "let a = up(2); highest(pool(a, up(3), 1d2 + 1), 2)"),
        CLIMBING.format("2d2", "lowest(pool(up(2), up(3)), 3)"),
        "let p = 3d2; choose k from 0..2; highest(reroll(p, lowest(p, k)), 2) % 3",
        "let p = 2d3; choose k from 0..6; lowest(pool(lowest(p, k // 3), 1d2, 2), 2) % 3",
        "let p = only(3d3, >= 2); let w = each(p, x -> x * 1d2); total(w) + 10 * highest(p)",
        "let p = 2d3; let t = 1d3; highest(each(only(p, > t), x -> x * 1d2))",
        "let p = pool(1d2, 2d3); lowest(each(p, x -> let y = 1d2; x * y - y), 2)",
        "total(each(only(2d3, > 3), x -> x * 1d2))",
        "def f(p, k) = if k = 0 then p else f(reroll(p, 1), k - 1)\nstraight(f(2d3, 2))",
    ],
)
def test_what_is_rewritten_equals_the_roller(text):
    script = read(text).script
    assert script_odds(script) == down_every_branch(script, None, pick=highest_mean)[0]


@pytest.mark.parametrize(
    "text",
    [
        "def f(n, k) = if k = 0 then 0 else let r = n d6; r + f(2 * count(r, 6), k - 1)\nf(20, 4)",
        "def up(s) = let x = 1d(s); if x = s and s < 12 then x + up(s + 2) else x\n"
        "highest(pool(up(4), up(6), up(8), up(4), up(6)), 2)",
        "count(each(only(20d6, >= 4), x -> max(0, x d8 - 9)), 0)",
    ],
)
def test_dice_that_never_meet_are_rolled_apart(text):
    with allowing(0.3):
        assert distribution(text).cut == 0
