"""AnyDice's language: what programs give, their faults, and their limits."""

import random
import warnings
from collections import Counter
from fractions import Fraction

import pytest

from boxcars import Distribution, Refusal, anydice, distribution, exact_odds, run_anydice
from boxcars.anydice import calls
from boxcars.errors import TooLarge
from boxcars.notation.cursor import Fault
from boxcars.odds.budget import allowing
from tests.anydice import generated
from tests.trials import sized, trial


def odds(program):
    return run_anydice(program)[-1][1]


def rows(table):
    return [line.split(" => ") for line in table.strip().splitlines()]


AS_DICE_TEXT = """
output 3d(2d6) => 6d6
output d4d6 => (1d4)d6
output 2d6 - d8 + 3 - 2d6 => 2d6 - 1d8 + 3 - 2d6
output 2 * d6 * d4 => 2 * 1d6 * 1d4
output [highest 3 of 4d6] => 4d6kh3
output [lowest 2 of 2d6 and 1d8 and 1d4] => lowest(pool(2d6, 1d8, 1d4), 2)
output [middle 1 of 4d6] => 4d6dl2dh1
output {2, 3}@5d8 => 5d8dl2dh1
output 1@(-3d6) => -(3d6kl1)
set "position order" to "lowest first" output 1@3d6 => 3d6kl1
output [count {5, 6, 6} in 30d6] => 30d{0, 0, 0, 0, 1, 2}
output [highest of d6 and 2d4] => max(1d6, 2d4)
output [absolute d6 - d8] => abs(1d6 - 1d8)
output (d6 - 4) / 2 => trunc((1d6 - 4) / 2)
output legacy "4d6h3 + 5d10c>7" => 4d6kh3 + 5d10cs>7
X: 0 loop N over {1..3} { X: X + dN } output X => 1d1 + 1d2 + 1d3
\ufeffoutput\u00a02d6 − 1\rnamed “it” \\ "a" note \\ => 2d6 - 1
"""

AS_FACES = """
output 2 + 3 * 2 ^ 2 ^ 2 - -2 ^ 2 => 46
output 1 | 1 & 0 => 0
output {-7 / 2, 7 / -2, 7 / 0, 2 ^ -1, -1 ^ -3, 0 ^ 0} => -3 -3 0 0 -1 1
output {1..2:2, d3, {}, 3..1} => 1 2 1 2 1 2 3
output {#1234, #{1, 1}, #(3d6), #3d6 = 1d6 * 0, #d{}} => 4 2 3 0 0
output {1@246, {1, 3}@-246, 4@246, {1, 2, 2}@{2, 4, 6}} => 2 -8 0 10
output {{1, 5, 6} >= 5, 5 > {1, 5, 2}, {1, 3} < {2}, {1, 2} + 1, !{1, -1}} => 2 2 1 4 1
outputd1 + dd2 => 2 3
output d-3 => -3 -2 -1
output d3 != 2 => 1 0 1
output d{0, 2} & d{0, 3} => 0 0 0 1
output {[maximum of 2d4], 1@[sort {1, 9, 3}], 1@[reverse {1, 9, 3}]} => 8 9 3
output [{1..3} contains d4] => 1 1 1 0
output [explode d2] => 1 1 1 1 3 3 5 6
set "explode depth" to 1 output [explode d2] => 1 1 3 4
output d{} + 2 => 2
output d{} - d2 => -1 -2
function: deep { result: 1 + [deep] } output [deep] => 10
function: deep { result: 1 + [deep] } set "maximum function depth" to 1500 output [deep] => 1500
function: odd N:n { if N / 2 * 2 != N { result: N } } output [odd d6] => 1 3 5
function: f N:n { if N = 1 { result: d3 } result: {N, 5} } output [f d2] => 1 2 3 7 7 7
function: size X { result: #X } output {[size 50], [size {1}], [size 3d6]} => 2 1 3
function: f D:d { result: D + D } output [f d2] => 2 3 3 4
function: in { result: Y } function: out Y:n { result: [in] } Y: 9 output [out d2] => 1 2
function: f { X: 5 result: X } X: 1 Y: [f] output X + Y => 6
function: f { result: X } X: 1 Y: [f] X: 2 output {Y, [f]} => 1 2
function: f { result: 1 } X: [f] function: f { result: 2 } output {X, [f]} => 1 2
X: [absolute -4] function: absolute N:n { result: 0 } output {X, [absolute -4]} => 4 0
function: f N:n { SUM: SUM + N result: SUM } SUM: 0 output [f d4] => 1 3 6 10
function: f A:n B:n { I: I + 1 result: I * A } I: 0 output [f (d2) (d2)] => 1 4 3 8
function: f X:n X:n { result: X } output [f 7 (d2)] => 7
X: 1 loop N over {1..3} { if N = 2 { X: {X, N} } else if N = 3 { X: dX } } output X => 1 2
"""


@pytest.mark.parametrize(
    ("program", "text"), [*(line.split(" => ") for line in AS_DICE_TEXT.strip().split("\n"))]
)
def test_a_program_has_the_odds_of_the_same_dice_text(program, text):
    assert odds(program) == distribution(text)


@pytest.mark.parametrize(("program", "faces"), rows(AS_FACES))
def test_a_program_gives_these_faces_equally_often(program, faces):
    assert odds(program) == Distribution(Counter(map(int, faces.split())))


def test_a_function_sees_each_hand_highest_first():
    found = odds("function: f S:s N:n { result: 1@S * 10 + 3@S - N } output [f 4d6 (d4)]")
    assert found == exact_odds(lambda dice: (s := dice.pool(4, 6))[3] * 10 + s[1] - dice.one(4))
    gaps = exact_odds(lambda dice: (s := dice.pool(6, 4))[5] + 2 * s[1])
    assert odds("output {1, 5, 5, 9}@6d4") == gaps


def test_a_function_that_only_counts_reaches_a_huge_pool():
    program = "function: f S:s { result: (S >= 8) - [count 1 in S] } output [f 60d10]"
    with allowing(0.2):
        assert odds(program) == distribution("60d{-1, 0: 6, 1: 3}")


@trial
def test_hands_that_are_taken_as_one_change_no_odds(monkeypatch):
    def answer(program, worth_a_look):
        monkeypatch.setattr(calls, "_WORTH_A_LOOK", worth_a_look)
        try:
            return anydice.run(program).results
        except Fault as fault:
            return str(fault)

    for program in map(generated.pool_program, range(sized(150, 20_000))):
        assert answer(program, 0) == answer(program, 10**9), program


def test_counts_that_are_packed_into_far_apart_faces_are_added_up():
    found = odds("output 60d{1, 1000, 1000000} + d2")
    assert len(found.ranks()) == 3782 and found.p(59_001_001) == Fraction(60, 2 * 3**60)


def test_outputs_are_named():
    program = 'N: 2 D: Nd6 S: {1} output 1 output D named "[N] [D] [S] [x]" output 3 output 3'
    names = [name for name, _ in run_anydice(program)]
    assert names == ["output 1", "2 2d6 {?} [x]", "output 3", "output 4"]


def test_the_empty_die_has_no_outcomes():
    empty = odds("output d{} * 2")
    assert not empty and empty.items() == [] and empty.at_least(1) == 0 and "empty" in repr(empty)
    with pytest.raises(Refusal, match="empty die"):
        empty.mean()


def test_odds_are_rounded_only_past_exact_reach_and_then_say_so():
    program = "D: d{0, 1:2} output D loop N over {1..40} { D: D | (D & D) } output D"
    with pytest.warns(UserWarning, match="From 'output 2' on"):
        (_, first), (_, second) = run_anydice(program)
    assert first.p(1) == Fraction(2, 3) and 0 < second.p(0) < 1e-100
    with warnings.catch_warnings(action="error"):
        assert odds("output 600d6").p(600) == Fraction(1, 6**600)


def test_a_changed_parameter_starts_afresh_and_is_noted():
    with pytest.warns(UserWarning, match=r"\[f \? \?\] changes one of its parameters"):
        found = odds("function: f N:n M:n { M: M + N result: M } output [f d2 10]")
    assert found == distribution("1d2 + 10")


FAULTS = """
output 2d6 ¦drop lowest => No statement starts
output ¦named "x" => A value must come
¦Output 3d6 => small letters
output 1 ¦\\ oops => no \\ to end it
output 1 named ¦"oops => no " to end it
output ¦(1 + 2 => no ) to close it
output 2 ¦% 3 => no sign '%'
function: f { ¦output 1 } => cannot have an output
function: f { result: 1 ¦X: 2 } => ends its block
function: f X:¦q { } => n, s or d
output 1 + ¦X => X has no value
if 0 { X: 1 } output 1 named ¦"[X]" => X has no value
output ¦[higest 1 of 2d6] => Did you mean [highest ? of ?]
output ¦[f] function: f { } => not defined yet
function: f D:d { if ¦D > 3 { result: 1 } } output [f d6] => this is a die
if ¦{1} { } => this is a sequence
loop N over ¦3 { } => needs a sequence
output {1..¦d6} => this is a die
output ¦d2@3d6 => this is a die
set ¦"depth" to 1 => The settings are
set "explode depth" to ¦0 => 1 or more
output legacy ¦"1d10eh" => Of legacy text
"""


@pytest.mark.parametrize(("marked", "words"), rows(FAULTS))
def test_a_fault_is_marked_at_its_place(marked, words):
    with pytest.raises(Fault) as caught:
        run_anydice("\\ first \\\r\n" + marked.replace("¦", ""))
    assert words in caught.value.problem
    assert (caught.value.line, caught.value.column) == (2, marked.index("¦") + 1)


TOO_LARGE = """
loop A over {1..999999} { loop B over {1..999999} { X: 1 } } => too long
S: {1..99999} loop A over {1..9999} { X: S > A } => too long
function: N:n { result: [N*2] + [N*2 + 1] } set "maximum function depth" to 99 X: [1] => too long
function: f { result: [f] } set "maximum function depth" to 999999999 X: [f] => 2,000 deep
X: 2 loop N over {1..99} { X: X * X } => 300 digits
X: 2 loop N over {1..9999} { X: X + X } => 300 digits
output 9 ^ 9 ^ 9 ^ 9 ^ 9 => 300 digits
S: {1} loop N over {1..99} { S: {S:9} } => sequence of more than
output {1..10 ^ 99} => sequence of more than
output d(10 ^ 99) => outcomes
output (10 ^ 99)d6 => out of reach
output 1@(10 ^ 99)d6 => sorts more than
set "explode depth" to 10 ^ 99 output [explode d6] => out of reach
function: f S:s { result: [sort S] } output [f 50d50] => too many ways
loop N over {1..6000} { output 1 } => 5,000 outputs
"""


@pytest.mark.parametrize(("program", "words"), rows(TOO_LARGE))
def test_what_is_endless_or_too_large_is_stopped(program, words):
    with allowing(0.15), pytest.raises(TooLarge, match=words):
        run_anydice(program)


def test_long_programs_run_and_deep_ones_are_refused():
    assert odds("output " + " + ".join(["d2"] * 300) + " > 0" * 300).p(1) == 1
    branches = " else ".join(f"if X = {n} {{ output {n} }}" for n in range(300))
    assert odds(f"X: 299 {branches}").p(299) == 1
    with pytest.raises(Fault, match="50 deep"):
        run_anydice("output " + "(" * 9_000)
    with pytest.raises(TooLarge, match="100,000 characters"):
        run_anydice("output 1 " * 20_000)


@trial
def test_any_text_has_odds_or_a_refusal():
    source = random.Random(0)
    for seed in range(sized(200, 30_000)):
        generated.check_any_program(generated.any_program(seed))
        generated.check_any_program(generated.mutated(seed, source.randbytes(2 + seed % 3 * 2)))
        generated.check_any_program(generated.text_of(b"output " + source.randbytes(seed % 12)))
