"""Functions of a die, rerolls, cards, `given` and several results: their odds, and in play."""

from fractions import Fraction

import pytest

from boxcars import distribution, roll
from boxcars.dice.typed import split_faces
from boxcars.errors import TooLarge
from boxcars.formula.comparing import rolls_in
from boxcars.notation.cursor import Fault
from tests.table import boxcars

DECK = 'deck(suit: {"cups", "coins"}, rank: 1..3)'


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("count(5d6, x -> x % 2 = 0)", "5d2cs=1"),
        ("def even(x) = x % 2 = 0; only(3d4, even)", "3d{0,0,2,4}"),
        ("count(1d4 adv, x -> x > 3)", "2d4kh1cs>3"),
        ("each(4d6, x -> max(x, 3))", "4d6min3"),
        ("let p = 2d4; each(p, x -> x + 1d2)", "2d4 + 2d2"),
        ("reroll(4d6, <= 2)", "4d6ro<=2"),
        ("ask n = 1; reroll(3d4, n)", "3d4ro1"),
        ("let p = 2d4; reroll(p, p)", "2d4"),
        ("let p = 2d1; choose die from p; reroll(p, die, 1d4)", "1 + 1d4"),
        ("reroll(sized(1d4, 2d6), 1)", "1d4ro1 + 2d6ro1"),
        ("ask s = 4; reroll(sized(1d4, 1d(s)), 1)", "2d4ro1"),
        ("let p = reroll(sized(1d2, 1d4), 1); reroll(p, >= 0)", "1d2 + 1d4"),
        ("let p = repeat(2, 2d2); reroll(p, >= 0)", "4d2"),
        ("let x = 1d6; given x > 2; given x != 5; x", "d{3,4,6}"),
        ("def f() = let x = 1d6; given x > 1; x; f() + f()", "2d{2..6}"),
        ("let p = 2d2; given count(p, 2) > 0; p", "d{3,3,4}"),
        (f"highest(draw(2, {DECK}))", "highest(draw(2, pool(1..3: 2)))"),
        (f'count(draw(3, {DECK}), "cups")', "draw(3, pool(0: 3, 1: 3))"),
        ('count(sets(draw(2, deck(r: {"J", "Q"}, s: {"a", "b"}))))', "d{1,2,2}"),
        ("highest(sized(1d1, 1d2)).size", "2"),
        ("def f(last, face, n) = face; by_face_down(f, 0, 3d6)", "3d6kl1"),
        ("let given = 1d4; let deck = 1; let each = 2; given + deck * each", "1d4 + 2"),
        ("def reroll(x) = x + 1; def given(x) = x; given(reroll(1d4))", "1d4 + 1"),
        ("def f(x) = 9; let f = 2; count(3d4, f)", "3d4cs=2"),
    ],
)
def test_a_form_has_the_odds_of_its_plain_twin(text, plainly):
    assert distribution(text) == distribution(plainly)


def test_a_flush_among_cards():
    hand = "let hand = draw(3, deck(rank: 1..5, suit: 1..3)); count(unique(hand.suit)) = 1"
    assert distribution(hand).p(True) == Fraction(3 * 10, 455)


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("count(3d6, even)", "x -> x % 2 = 0"),
        ("let x = 1; count(3d6, x % 2 = 0)", "name the die"),
        ("count(3d6, x -> x > 1d6)", "A test rolls"),
        ("def f(x, n) = x + n; each(3d6, f)", r"x -> f\(x, n\)"),
        ("each(3d6, + 1)", "Put a function here"),
        ("each(2d6 + 1d4, x -> x)", "needs dice"),
        ("highest(3d6, x -> x)", "goes last in each"),
        ("map(3d6, x -> x)", "Did you mean each"),
        ("reroll(pool(1d6, 1d8), 1)", "several kinds of dice"),
        ("reroll(draw(2, pool(1..9)), 1)", "Cards have no die"),
        ("sized(2d{1,3})", "dice with a size"),
        ("draw(1, deck(1..13))", "Give each field a name"),
        (f"draw(1, {DECK}).suite", "Did you mean suit"),
        (f'count(draw(2, {DECK}), "cup")', 'Did you mean "cups"'),
        (f"count(draw(2, {DECK}), c -> c > 1)", "Take one of its fields"),
        ('total(draw(2, deck(rank: {2, "J"})))', "Give every rank as a number"),
        ("let p = 3d6; p given p > 9", "a line of its own"),
        ("let p = 3d6; given 3d6 > 9; p", "says nothing about the roll"),
        ("let p = 3d6; given p > 18; p", "No roll can meet"),
        ("let p = 3d6; choose n from 1, 2; given p > 9; p", "before any choose"),
    ],
)
def test_a_likely_slip_gets_its_way_out(text, way_out):
    with pytest.raises(Fault, match=way_out):
        roll(text)


def test_a_given_that_seldom_holds_has_odds_but_no_roll(monkeypatch):
    monkeypatch.setattr("boxcars.notation.limits.MAX_STEPS", 500)
    text = "let p = 30d6; given count(p, 6) = 30; p"
    assert distribution(text).p(180) == 1
    with pytest.raises(TooLarge, match="seldom holds"):
        roll(text)


@pytest.mark.parametrize(
    ("text", "dice", "shown"),
    [
        ("let p = 2d6; given p > 9; p", "1,2,6,5", "(1) (2), p [6] [5]: 11"),
        ("let p = 2d6; reroll(p, lowest(p))", "5,2,4", "p [5] (2), [4]: 9"),
        ("let a = 2d6; let b = 1d6; reroll(a, 1) + b", "1,3,1,6", "a (1) [3], b [1], [6]: 10"),
        ("reroll(reroll(2d6, 1), 1)", "1,1,1,4,2", "(1) (1) (1) [4] [2]: 6"),
        ("let p = sized(1d4, 1d6); reroll(p, highest(p))", "2,2,5", "p [2] (2) = 2/6 2/4, [5]: 7"),
        ("let q = reroll(2d6, 1); q", "1,2,3", "q (1) [2] [3]: 5"),
        ("reroll(repeat(2, 2d6), 3)", "1,2,3,4,5,5", "[1] [2] [3] [4] [5] [5]: 17"),
        ("each(2d6, x -> x * 1d4)", "6,1,2,3", "[6] [1] [2] [3]: 20"),
        (f"let hand = draw(2, {DECK}); hand", "3/cups, 1 coins", "hand [3/cups] [1/coins]: 4"),
        ("highest(sized(1d6, 1d8)).size", "5,4", "[5] [4]: 6"),
        ("let p = 2d6; highest(p) # Top\nvs lowest(p)", "5,4", "p [5] [4]: Top 5, lowest(p) 4"),
    ],
)
def test_real_dice_are_rolled_logged_and_verified(night, text, dice, shown):
    rolled = roll(text, split_faces(dice))
    assert str(rolled) == shown
    result = boxcars("--json roll --as Ava --hidden --dice", dice, text).json["result"]
    assert result["faces"] == list(rolled.faces)
    assert night.verify().ok


def test_locus_declares_the_mean_given_what_holds(night):
    ran = boxcars("--json roll --as Troh --locus", "let x = 1d6; given x > 3; x")
    assert ran.json["result"]["total"] == 5


def test_a_card_is_chosen_in_play(night):
    text = f'let hand = draw(2, {DECK}); choose card from hand; card.rank * count(card, "cups")'
    assert "2/cups" in boxcars("roll --as Ava --dice 2/cups,3/coins", text).out
    assert boxcars("--json choose best").json["result"]["total"] == 2
    assert night.verify().ok


def test_a_rule_file_reads_the_fields_of_its_cards(night, tmp_path):
    (tmp_path / "omen.toml").write_text(
        f"""name = "omen"
title = "Omens"
[sheet.cups]
[action.read]
roll = '''let hand = draw(2, {DECK}); given highest(hand) = 3; hand'''
gain.cups = 'count(hand.suit, "cups") + count(hand, c -> c.rank = 3)'
"""
    )
    assert not boxcars("rules --add", tmp_path / "omen.toml").err
    assert not boxcars("omen read Ava --dice 1/cups,2/cups,3/cups,1/cups").err
    assert night.sheet("Ava")["omen"]["cups"] == 3


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("def f(n) = n d2; f(2) vs f(4) vs 1d3", {"f(2)": "3", "f(4)": "6", "1d3": "2"}),
        ("ask n = 2; n d2 # Small\nvs n d4 # Large", {"Small": "3", "Large": "5"}),
        ("let x = 1d4\ngiven x > 1\nx\nvs\n2 * x", {"x": "3", "2 * x": "6"}),
        ("def f() = 1d3; f() vs f()", {"f()": "2", "f() (2)": "2"}),
    ],
)
def test_results_share_their_lines_and_have_names(text, means):
    results = boxcars("--json odds", text).json["results"]
    assert {one["text"]: one["mean"] for one in results} == means


def test_a_bands_text_may_have_vs_in_it():
    text = "ask armour = 3; 1d4 - armour: 0- miss vs armour, 1+ hit"
    assert distribution(text).p("miss vs armour") == Fraction(3, 4)
    both = "let x = 1d4; x: 1 a, 2+ b\nvs max(x, 2): 2- c, 3+ e"
    assert roll(both, [2]).fields == {"x": "b", "max(x, 2)": "c"}


def test_bands_after_the_last_result_are_for_all():
    ran = boxcars("--json odds --at-least hit", "def f(n) = 1d4 + n; f(0) vs f(1): 3- miss, 4+ hit")
    assert [one["at_least"]["p"] for one in ran.json["results"]] == ["1/4", "1/2"]


@pytest.mark.parametrize(
    "other", ["vsd6 roll --pool 2", "1d20 roll", "{roll}d6", "let roll = 1d8; roll", "pool(2d6)"]
)
def test_a_roll_that_only_has_a_word_in_common_stays_apart(other):
    assert rolls_in(f"let pool = 2d6; let roll = pool; roll vs {other}")[1].text == other
