"""Odds that can be worked out by hand, or that are long known."""

from fractions import Fraction
from math import comb, perm

import pytest

from boxcars import distribution, exact_odds
from boxcars.dice import GivenDice
from boxcars.errors import Refusal, TooLarge
from boxcars.formula import read
from boxcars.formula.batches import simulated
from boxcars.kit import DiceScript
from boxcars.scripts.odds import field_odds

CHANCES = {
    "the pass line at craps": (
        "def again(mark) = let r = 2d6; if r = mark then yes else r != 7 and again(mark)\n"
        "let r = 2d6; r = 7 or r = 11 or (r > 3 and r < 12 and again(r))",
        Fraction(244, 495),
    ),
    "a shared birthday": ("highest(sets(23d365)) > 1", 1 - Fraction(perm(365, 23), 365**23)),
    "a full house": (
        "let s = sets(draw(5, pool(1..13: 4))); highest(s) = 3 and count(s) = 2",
        Fraction(3744, comb(52, 5)),
    ),
    "two hands with no rank in common": (
        "let deck = pool(1..13: 4); let a = draw(2, deck); let b = draw(2, without(deck, a))\n"
        "count(shared(a, b)) = 0",
        Fraction(78 * comb(48, 2) + 1248 * comb(44, 2), comb(52, 2) * comb(50, 2)),
    ),
    "five alike in three throws": (
        "def go(kept, n) = let p = pool(kept, (5 - count(kept)) d6)\n"
        "  if n = 1 then count(unique(p)) = 1 else choose k among p; go(k, n - 1)\ngo(pool(), 3)",
        Fraction(2783176, 6**10),
    ),
    "three dice take both of two": ("beats(3d6, 2d6) = 2", Fraction(2890, 7776)),
    "the gambler's ruin": (
        "def f(n) = n = 30 or (n > 0 and f(n + d{-1: 2, 1})); f(10)",
        Fraction(2**10 - 1, 2**30 - 1),
    ),
    "the first to roll a 6": ("def f() = 1d6 = 6 or not f(); f()", Fraction(6, 11)),
    "the same, with the result named": (
        "def f() = if 1d6 = 6 then yes else let other = f(); other = no; f()",
        Fraction(6, 11),
    ),
    "two sixes among hundreds": (
        "let p = 200d6; highest(p) = 6 and count(p, 6) >= 2",
        1 - Fraction(5**200 + 200 * 5**199, 6**200),
    ),
    "a loop that leads to a choice": (
        "def f() = let r = 1d4; if r = 4 then f() else choose x from r, 2; x = 3; f()",
        Fraction(1, 3),
    ),
    "a loop that leads to a fixed choice": (
        "def f(n) = let r = 1d4; if r = 4 then f(1 - n) else choose x from 0, 1; r + x > 3; f(0)",
        Fraction(1, 3),
    ),
}


@pytest.mark.parametrize("name", CHANCES)
def test_a_known_chance(name):
    text, chance = CHANCES[name]
    odds = distribution(text)
    assert (odds.p("success"), odds.cut) == (chance, 0)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("def f() = if 1d20 = 20 then 1 else 1 + f(); f()", 20),
        ("def f(had) = if had = 6 then 0 else 1 + f(had + (1d6 > had)); f(0)", 14.7),
        ("def f() = let r = 1d6; if r = 6 then r + f() else r; f()", 4.2),
        ("def f(n) = if n = 0 then 0 else 1 + f(n + d{-1: 3, 1}); f(2)", 4),
        ("def f() = if 1d4 = 1 then 1 + f() + f() else 1; f()", 2),
        ("def f(n) = if 1d2 = 1 then n else max(f(n + 1), 0); f(1)", 2),
        ("let p = 6d10!>=8; count(p, >= 8) + 0 * count(p, 1)", 18 / 7),
        ("let p = 10d6!; count(p, >= 5) + 0 * count(p, 1)", 4),
    ],
)
def test_an_endless_roll_is_followed_until_almost_none_is_left(text, mean):
    odds = distribution(text)
    assert 0 < odds.cut < 1e-9
    assert float(odds.mean()) == pytest.approx(mean, abs=1e-6)


def test_what_is_cut_leaves_the_common_outcomes_exact():
    odds = distribution("def f(n) = if 1d6 = 6 then n else f(n + 1); f(1)")
    assert odds.p(3) == Fraction(25, 216)


def test_a_rare_end_is_still_exact():
    odds = distribution("def f(n) = if n = 60 or 1d2 = 1 then n else f(n + 1); f(0)")
    assert (odds.p(60), odds.cut) == (Fraction(1, 2**60), 0)


def test_a_script_agrees_with_dice_text():
    assert distribution("ask n = 2; n d6!kh(n - 1) + 1", 3, inputs={"n": 4}) == distribution(
        "4d6!kh3+1", 3
    )
    assert distribution("let a = 300d6; let b = 300d6; a - b") == distribution("300d6-300d6")


@pytest.mark.parametrize(
    "middle",
    [
        "total(p) - highest(p, 2) - lowest(p, 2)",
        "without(without(p, highest(p, 2)), lowest(p, 2))",
        "without(p, pool(highest(p, 2), lowest(p, 2)))",
    ],
)
def test_the_middle_of_a_pool_is_within_reach(middle):
    assert distribution(f"let p = 9d20; {middle}") == distribution("9d20dh2dl2")


@pytest.mark.parametrize(
    ("natural", "plain"),
    [
        ("let p = 60d8; highest(without(p, lowest(p, 2)), 3)", "60d8kh3"),
        ("let p = 40d6; total(only(p, > 1)) + count(p, 1) d6", "40d6ro1"),
        ("let p = 80d10; let q = without(p, highest(p)); highest(p) + highest(q, 2)", "80d10kh3"),
        ("let a = 12d6; let b = 12d6; total(without(a, b)) + total(shared(a, b))", "12d6"),
        ("let p = 25d6; let t = highest(p); t * count(p, t) + total(only(p, < t))", "25d6"),
        ("let p = 20d6; total(matches(p, 2)) + total(without(p, matches(p, 2)))", "20d6"),
        ("let p = pool(9d6, 9d8); total(each(sets(p), n -> n)) + highest(p, 2)", "{9d6+9d8}kh2+18"),
        (
            "def f(s, face, n) = {sum: s.sum + face * n, last: max(s.last, face)}; "
            "by_face(f, {sum: 0, last: 0}, 30d10).sum",
            "30d10",
        ),
    ],
)
def test_pools_far_too_large_to_list_agree_with_dice_text(natural, plain):
    assert distribution(natural) == distribution(plain)


def test_a_choice_plays_for_the_band_and_not_for_the_total():
    odds = distribution("choose safe from no, yes; if safe then 5 else d{0, 100}: 4- miss, 5+ hit")
    assert odds.p("hit") == 1


def test_a_tie_goes_to_the_first_option():
    assert distribution("choose x from 1, 2; if x = 1 then 2 else d{1, 3}").p(2) == 1


def test_grades_rank_the_outcomes():
    odds = distribution('grades "low", "mid" | "top"; d{"top", "low": 3}')
    assert odds.ranks() == ("low", "mid", "top")
    assert odds.p(True) == odds.at_least("mid") == Fraction(1, 4)


def test_a_record_has_joint_odds_and_odds_for_each_field():
    odds = distribution("let x = 1d4; {half: x / 2, is_top: x = 4}")
    assert odds.to_json()["outcomes"][-1] == {"outcome": {"half": 2, "is_top": True}, "p": "1/4"}
    assert odds.p({"half": 1, "is_top": False}) == Fraction(1, 2)
    assert field_odds(odds)["half"].mean() == 1


def test_a_simulation_comes_close():
    (odds,) = simulated([read("let r = 1d6; choose x from r, 4; x")], None, 2_000, seed=1)
    assert float(odds.mean()) == pytest.approx(4.5, abs=0.1)


def test_a_python_rule_takes_the_solver_for_a_script():
    widest = DiceScript("ask n = 3; highest(sets(n d10))")
    odds = exact_odds(lambda dice: dice.script(widest, n=30) + dice.one(2))
    assert odds == distribution("highest(sets(30d10)) + 1d2")
    assert GivenDice([4, 9, 4]).script(widest) == 2
    assert GivenDice([6]).script(DiceScript("1d6 > 5")) == "success"
    assert exact_odds(lambda dice: dice.script(DiceScript("1d6!"))).cut == distribution("1d6!").cut


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("def f() = 1 + f(); f()", "could never end"),
        ("def f() = if 1d6 = 7 then 0 else f(); f()", "could never end"),
        ("def f(n) = if n = 1 then 0 else if n = 2 then f(2) else f(1d3); f(3)", "could never end"),
        ("def f() = choose x from 0, 1; if x then 1d6 else f(); f()", "must use something up"),
        ('choose x from 1, 2; if x = 1 then "a" else "b"', "not a grade"),
        ("choose x from 1, 2; {a: x}", "A record has no mean"),
    ],
)
def test_odds_that_have_no_meaning_are_refused(text, problem):
    with pytest.raises(Refusal, match=problem):
        distribution(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("let p = 9000d6; {a: count(p, 1), b: count(p, 2), c: count(p, 3)}", "It has 9000d6"),
        ("total(repeat(9000, 9000d6))", "fractions would be too long"),
        ("9 ^ 9 ^ 9", "18 digits"),
        ("def f(x) = if 1d9 = 1 then x else f(x * x); f(2)", "18 digits"),
        ("def f(p) = if 1d99 = 1 then 0 else f(pool(p, p)); f(1d1)", "100,000"),
        ("def f(r, n) = if n = 0 then r else f({a: r, b: r}, n - 1); f(1d2, 99)", "100 fields"),
        ("choose k among pool(1: 90000); count(k)", "10,000 options"),
        ("let x = 1\n" * 1001 + "x", "10,000 characters"),
    ],
)
def test_too_much_is_refused_with_its_limit(text, limit):
    with pytest.raises(TooLarge, match=limit):
        distribution(text)
