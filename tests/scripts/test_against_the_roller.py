"""The solver has one slow twin: the roller, run down every branch."""

import random
from collections import Counter
from contextlib import suppress
from math import inf

import pytest

from boxcars.errors import Refusal
from boxcars.formula import read
from boxcars.odds import gmp
from boxcars.scripts.odds import script_odds
from boxcars.scripts.solver.sweep import crossing, explosions, joint_odds, layout, observer
from tests.scripts.generated import (
    PoolWriter,
    TooManyBranches,
    check_any_text,
    down_every_branch,
    mutated,
    script_text,
)
from tests.trials import sized, trial

EACH_PATH = {
    "joint sums": "let p = 4d4; {a: count(p, 1) - count(p, 4), b: total(p), c: count(p, 2) > 0}",
    "a sum that is known to be 0": "let p = 3d4; if count(p, 4) = 0 then count(p, 1) else total(p)",
    "both ends": "let p = pool(2d4, 2d3); highest(p) - lowest(only(p, > 1)) + count(p, 2)",
    "a rolled test": "let a = 2d4; let b = 2d4; count(a, > highest(b)) - count(b, a)",
    "the face of a set": "let p = 5d3; let w = highest(sets(p)); 10 * w + highest(matches(p, w))",
    "a second set": "let p = 5d4; let f = highest(matches(p, highest(sets(p)))); "
    "{f: f, next: highest(sets(only(p, != f)))}",
    "the lowest set, twice": "let p = 5d4; let f = lowest(matches(p, highest(sets(p)))); "
    "if f = 2 then straight(p) else if f >= 3 then count(unique(p)) else 0",
    "a cut that is set aside": "let x = 1d4!; given x != 8; x",
    "a run among cards": "let p = draw(3, pool(1..5: 2)); straight(p) + 10 * count(unique(p))",
    "pairing off": "let a = 3d3; let b = 2d4; {won: beats(a, b), left: without(a, b)}",
    "the top of mixed dice": "let p = pool(2d3, 2d4); {top: highest(p, 2), low: lowest(p, 3)}",
    "listed faces": "let p = 3d4!; {a: count(p, {1, 3..4}), b: highest(only(p, != {2, 4}))}",
    "rolled faces": "let a = 1d4; let b = 2d4; count(3d4, {a, b})",
    "listed symbols": 'let p = 3d{"", "a+a", "a+b", "c", 1}; count(p, {"a", "b", 1})',
    "towards zero": "let x = 2d4; trunc((x - 6) / 2) + trunc(1d3 / -2)",
    "a window": "lowest(highest(pool(2d3, 2d4), 3), 2)",
    "less its ends": "let p = 4d3; 1d2 + total(p) - lowest(p) - highest(p, 2) + count(p, 1)",
    "ends that may overlap": "let p = (1d4) d3; total(p) - highest(p, 2) - lowest(p) >= 1",
    "the ends of explosions": "let p = 2d3!; total(p) - highest(p) - lowest(p, 2)",
    "one end twice": "let p = 4d3; total(p) - highest(p) - highest(p, 2)",
    "a pool without its ends": "let p = (1d4) d3; let q = without(p, highest(p, 2)); "
    "{a: without(q, lowest(p)), b: without(q, highest(p)), c: count(q, 2)}",
    "both ends at once": "let p = (1d4) d3; without(p, pool(lowest(p, 2), highest(p)))",
    "the same end at once": "let p = 4d3; without(p, pool(highest(p, 2), highest(p)))",
    "two hands": "let deck = pool(1..3: 2); let a = draw(2, deck); let n = count(a, 1); "
    "let b = draw(2, without(deck, a)); {n: n, both: count(shared(a, b)), won: beats(a, b)}",
    "explosions in sets": "let p = 3d3!; {a: highest(sets(p)), b: lowest(p, 2), c: count(p)}",
    "explosions on two faces": "let p = 2d4!>=3; highest(sets(p)) + 10 * count(p, 1)",
    "a step": "def f(s, face, n) = {a: s.a + n * (face - s.b), b: face}; "
    "by_face(f, {a: 0, b: 0}, 4d4).a",
    "counts of rolled counts": "let a = 1d3; let b = 1d3; let p = a d2; let q = b d2; "
    "{x: count(p, 1) + count(q, 1) + a, y: count(q, 2) * b, z: count(p, 2)}",
    "kept and new dice": "let p = 3d2; choose k among p; straight(pool(k, (3 - count(k)) d3))",
    "a choice after a reading": "def push(p) = pool(only(p, 1), count(p, 2) d3); let p = 3d3; "
    'if count(p, 3) > 1 then 0 else choose m from "keep", "push"; '
    'if m = "keep" then count(p, 3) else count(push(p), 3) * 2',
    "long sums": "def f() = 1d30 * (1d2 > 0); let x = 1d28; x - f() + x // 99",
    "a score": "def f(n) = if n <= 0 then 1d2 else 2 - f(n - 1d2); f(4)",
    "recursion that is no sum": "def f(n) = if n = 0 then 1d3 else max(1d3, f(n - 1)) % 3; f(3)",
    "a function of a roll": "let p = 3d3; count(p, x -> x = highest(p)) + each(p, x -> x % 2)",
    "a function of a record": "def f(r) = count(r.p, 1); let r = {p: 2d2}; only(2d3, x -> f(r))",
    "dice that roll again": "let p = 2d3; each(p, x -> if x = 1 then 1d2 else x + 1d2) * lowest(p)",
    "dice that roll in a branch": "let p = 2d3; if p > 3 then each(p, x -> x + 1d2) else p",
    "cards": 'let h = draw(3, deck(suit: {"a", "b"}, rank: 1..3)); {a: matches(h), b: straight(h), '
    'c: count(unique(h.suit)), d: count(h, "a"), e: highest(h).suit, f: beats(h, 1d3)}',
    "an effect die": "let p = only(sized(2d2, 1d3), > 1); highest(without(p, highest(p)).size)",
    "a reroll of mixed dice": "let p = sized(1d2, 2d3); reroll(p, lowest(p, 2))",
    "a rolled factor": "let g = 1d3 - 1; let p = only(3d4, > g); total(p) - g * count(p) >= 3",
    "dice that bring dice": "let p = 2d3; let n = count(p, > 1); let q = n d2; "
    "count(p, 3) + total(count(q, 2) d2)",
    "a rerolled pool that was read": "let p = 3d3; let w = highest(sets(p)); "
    "if w = 3 then 0 else straight(pool(only(p, > 1), count(p, 1) d3))",
    "a fault that is guarded against": "def f(s, face, n) = s + 6 // (n - 2); let p = 5d3; "
    "if count(sets(p), 2) > 0 then 0 else by_face(f, 0, p)",
    "a face that is guarded against": "let p = 5d{0..2}; "
    "if count(p, 0) > 0 then 0 else total(each(highest(p, 2), x -> 6 // x))",
    "symbols": 'let p = 3d{"", "a+a", "a+b"}; {a: count(p, "a"), b: only(p, "b")}',
}


@pytest.mark.parametrize("path", EACH_PATH)
def test_each_method_equals_the_roller(path, monkeypatch):
    script = read(EACH_PATH[path]).script
    odds = script_odds(script, depth=1)
    assert (odds, odds.cut) == down_every_branch(script, depth=1, most=10_000)
    take_another_way(monkeypatch, 0)
    again = script_odds(script, depth=1)
    assert (again, again.cut) == (odds, odds.cut)


def test_generated_scripts_equal_the_roller():
    compared = 0
    for seed in range(90):
        script = read(script_text(seed)).script
        with suppress(TooManyBranches):
            rolled, cut = down_every_branch(script, depth=1, most=60 if script.has_choices else 200)
            odds = script_odds(script, depth=1)
            assert odds == rolled, script.text
            # Dice that nothing reads cannot cut a result short.
            assert odds.cut <= cut, script.text
            compared += 1
    assert compared > 50


def take_another_way(patch, seed):
    """Small pools must go the ways that large ones do, so each method is picked by chance."""
    coin = random.Random(seed).choice
    patch.setattr(joint_odds, "_FEW_NODES", 0)
    patch.setattr(observer, "_FALLS_FOR_EACH_MEASURE", coin([0, 50]))
    patch.setattr(observer, "_MANY_MEASURES", coin([2, 6]))
    patch.setattr(observer, "_FEW_GUESSES", coin([1, 1, 99]))
    patch.setattr(crossing, "_FEW_STATES", coin([1, 4]))
    patch.setattr(gmp, "whole", lambda _: coin([int, int, gmp.library().mpz]))
    patch.setattr(explosions, "_SHALLOW", coin([0, 0, 4]))
    patch.setattr(crossing, "_MANY_SUMS", 999)
    patch.setattr(crossing, "_cheapest", lambda *own: coin([n for n in range(3) if own[n] < inf]))
    patch.setattr(layout, "_are_many", lambda *_: coin([True, False, False]))
    patch.setattr(layout, "_has_few_orders", lambda *_: coin([True, False]))


@trial
def test_readings_of_pools_equal_the_roller_by_each_way(monkeypatch):
    compared = 0
    for seed in range(sized(40, 1_500)):
        script = read(PoolWriter(seed).script()).script
        with suppress(TooManyBranches), monkeypatch.context() as patch:
            rolled, _ = down_every_branch(script, depth=1, most=330)
            for way in range(3):
                assert script_odds(script, depth=1) == rolled, script.text
                take_another_way(patch, 3 * seed + way)
            compared += 1
    assert compared > 25


def highest_mean(options):
    return max(options, key=lambda odds: sum(total * chance for (total, _), chance in odds.items()))


@pytest.mark.parametrize(
    "text",
    [
        "let p = 2d4; choose k among p; (total(k) + (2 - count(k)) d3) % 4",
        "choose a from 1..3; let x = a d2; choose b from 0, 1; if b then x % 3 else 1d3 - 1",
        "def f(n, held) = if n = 0 then held else choose go from no, yes; "
        "if not go then held else let r = 1d3; if r = 1 then 0 else f(n - 1, held + r); f(3, 0)",
        "def f(n, coins) = if n = 0 then 0 else let r = 1d3; choose pay from 0..min(coins, 1); "
        "(r + pay >= 3) + f(n - 1, coins - pay); f(3, 1)",
    ],
)
def test_choices_equal_a_search_of_every_option(text):
    script = read(text).script
    assert script_odds(script) == down_every_branch(script, None, pick=highest_mean)[0]


def test_damaged_scripts_are_refused_or_solved():
    generator = random.Random(1)
    texts = (mutated(seed, generator.randbytes(3 * generator.randint(1, 2))) for seed in range(300))
    seen = Counter(map(check_any_text, texts))
    assert min(seen["refused"], seen["solved"]) > 30


def test_a_fault_that_the_roller_can_meet_refuses_the_odds():
    with pytest.raises(Refusal, match=r"Line 2: This divides by zero"):
        read("let x = 1d6\nx + 6 / (x - 1)").odds()
