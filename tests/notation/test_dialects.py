"""Plain English and other rollers' texts are read, or refused with the text to type."""

import pytest

import boxcars
from boxcars.errors import Refusal
from boxcars.notation.reader import parse, with_marked_comments
from boxcars.notation.writer import wording


def rows(table):
    return [[cell.strip() for cell in row.split("|")] for row in table.strip().splitlines()]


READ = """
4d6 drop lowest | 4d6dl1
4d6 Drop  Lowest Strength | 4d6dl1 # Strength
5d6 (drop the 2 lowest) | 5d6dl2
5d6 drop lowest and highest | 5d6dl1dh1
2d20+5 keep highest | 2d20kh1 + 5
4d6 keep the best 3 | 4d6kh3
2d20 take the lower | 2d20kl1
6x 4d6 reroll 1s, drop lowest | 6x 4d6ro=1dl1
2d6+3 reroll ones and twos | 2d6ro<=2 + 3
3d6 exploding | 3d6!
6d10 explode on 9+ count 8+ | 6d10!>=9cs>=8
5d10 9-again | 5d10!>=9
4d6 ie | 4d6!
1d8 + 2d6 ie | 1d8 + 2d6!
2d20 kl + 5 | 2d20kl1 + 5
1d20+5 with advantage | {1d20, 1d20}kh1 + 5
1d20+5 stealth dis | {1d20, 1d20}kl1 + 5 # stealth
1d20 plus 2 | 1d20 + 2
1d8 plus 1d6 fire | 1d8 + 1d6 # fire
1d4 x 100 gp | 1d4 * 100 # gp
1d6x1,000 | 1d6 * 1000
2d6x10 gp | 2d6 * 10 # gp
3d6x1d4 | 3d6 * 1d4
(2d6+1)x5 | (2d6 + 1) * 5
3d6x=5 | 3d6!=5
3x 1d6 gp | 3x 1d6 # gp
1d20 ➕ 2 ⩾ 12 | 1d20 + 2 >= 12
3Dkh2 | 3d6kh2
4dFr | 4dFro=-1
1d20cs>=10+1d20cs>=12 | 1d20cs>=10 + 1d20cs>=12
8d6+1 half | (8d6 + 1) / 2
8d6 halved, rounded up | ceil(8d6 / 2)
1d20+5 DC 15 | 1d20 + 5 >= 15
1d20+5 vs 15 | 1d20 + 5 >= 15
1d20 vs. AC 15 longsword | 1d20 >= 15 # longsword
2d6 target 7 | 2d6 >= 7
2d6+1 8+ | 2d6 + 1 >= 8
2D 9- | 2d6 <= 9
2D 8+ dodge | 2d6 >= 8 # dodge
2d 6+ d4 | 2d6 + 1d4
2d6 ! Fire damage | 2d6 # Fire damage
1d20+5 ! Attack +5 | 1d20 + 5 # Attack +5
2d6 ! | 2d6!
2d6 ! + 3 | 2d6! + 3
/r 1d20 | 1d20
[[1d20+5]] | 1d20 + 5
[[1d20+5]]*2 | (1d20 + 5) * 2
[[/r 4d6 drop lowest]] | 4d6dl1
1W6 | 1d6
2d6. | 2d6
(Attack) 1d20; (Damage) 1d8 | 1d20 # Attack; 1d8 # Damage
4d6s | 4d6
3d6!!p | 3d6!!p
"""

REFUSED = """
6d10 i1 t7 | i1
10d[explode d10] | [explode d10]
3d6>3f1 | 3d6cs>=3f1
1d6>=4! | 1d6!cs>=4
4d6!!>=7 | 4d6!!cs>=7
1d20cf<3 | 1d20cs<3
p 1d20 | hidden
(advantage) 1d20 | after the dice
2d10cs<d6 | brackets
4d6 ir2 | 4d6rr<=2
6d10 tl3 | 6d10cs<=3
6d10 t7 b1 | b1
10d6 even | even
4dF, overcome | Put ; between
10d6even | even is another
4d6ra1 | 4d6xo1
4d6rg5 | 4d6ro>=5
4d6rol1 | rol1 is another
4d6eh1 | eh1 is another
/gmroll 1d20 | hidden
6d10 target 7 | 6d10cs>=7
1d8+2d6 reroll ones | 1d8+2d6ro=1
1d20 stealth DC 15 | 1d20 DC 15 # stealth
2d6 fire plus 1d6 | 2d6 plus 1d6 # fire
1d20 to hit +5 | 1d20 # to hit +5
1d20 to hit 1d8 damage | ;
4d6 best 3 of 4 | 4d6kh3
4d6 reroll 1s, 2s and 3s | 2d6ro<=2
d% under 45 | d%<=45
1d4-1 minimum 1 | max(1, 1d4-1)
1d20 attack k3 | straight after
1d20 twice | 3x 1d20
1d20 roll twice take higher | adv or dis
4d6 lowest dropped | 4d6dl1
4d6 ones rerolled | 2d6ro<=2
DEX | a word
dex save | a word
DR5 | a word
2dex | a word
3d6<=DX | @DX
1d20+dex | @dex
3d6x5 gp | 3d6*5
1d8 x2 | 1d8!2
1d10x10 | 1d10*10
3d6x(2) | two things
let n = 2; n d6x5 | two things
let x = 2d6x10; x | 2d6*10
1d4+1 x 10 | (1d4+1)*
10x1d6 gp | 10*
1d20cs>=19+5 >= 15 | 1d20+5 >= @target.AC
2d20kh1cs20 >= 15 | marks no criticals
ask n = 5; 1d20cs>19 + n | marks no criticals
1d20 d4 | put + before
3-18 gp | d{3..18}
1d20 advantge | Did you mean advantage?
1d20 [adv] | no brackets
4d6[1] | highest(4d6)
1d6 = {1,2} | count(2d6, {1, 2})
1d6 ½ | Cannot read
6d6 sixes | 6d10cs>=7
1d20 vs @STR | inside a comment
1d20 adv - 1d20 dis | 2d20kl1
"""

HINTED = """
1d20cs>19 | write 1d20.
-d20 | d20 dis
2 d20+3 | 2x d20+3
2d6r<=4 | rr<=4
4d6 e6 | xo6
3d(2d6) | repeat(3, 2d6)
2d6 ! Fire | write 2d6!
d% vs 45 | d%<=45
1+1d4 x 10 | (1+1d4)*
"""


@pytest.mark.parametrize(("text", "written"), rows(READ))
def test_read(text, written):
    assert wording(parse(text)) == written


@pytest.mark.parametrize(("text", "advice"), rows(REFUSED))
def test_refused(text, advice):
    with pytest.raises(Refusal) as refusal:
        boxcars.roll(text)
    assert advice in str(refusal.value).splitlines()[0]


@pytest.mark.parametrize(("text", "hint"), rows(HINTED))
def test_hinted(text, hint):
    assert hint in " ".join(parse(text).hints)


@pytest.mark.parametrize(
    "words",
    [
        "vs 2 goblins",
        "target 2 goblins",
        "if he runs",
        "half-orc",
        "half elf",
        "keep watch",
        "drop the rope",
        "to hit",
        "take the high road",
        "do my best",
        "I attack",
        "attack goblin 2",
        "press the advantage",
        "double axe",
        "fire, half on save",
        "for 2 rounds",
        "reroll for luck",
        "plan b",
        "M16",
        "EL5",
        "adventure",
        "for @Ava",
    ],
)
def test_ordinary_words_stay_a_comment(words):
    assert wording(parse(f"2d20 {words}")) == f"2d20 # {words}"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("4d6 drop lowest", "4d6 # drop lowest"),
        ("6d10 i1 t7", "6d10 # i1 t7"),
        ("2d6 ! Fire damage", "2d6! # Fire damage"),
        ("2d10cs<(d6+2)", "2d10cs>=10 < 1d6 + 2"),
        ("10d[explode d10]", "10d6[explode d10]"),
    ],
)
def test_the_first_releases_written_is_kept_for_its_log(text, written):
    assert wording(parse(text, lenient=True)) == written


def test_saved_text_that_is_now_refused_gains_a_mark():
    assert with_marked_comments("1d20 to hit +5") == "1d20 # to hit +5"
    assert with_marked_comments("4d6 drop lowest") == "4d6 drop lowest"
    assert with_marked_comments("4d6zz") == "4d6zz"


@pytest.mark.parametrize("line", ["1d8", "+5", "adv"])
def test_a_comment_does_not_swallow_the_next_line(line):
    with pytest.raises(Refusal):
        boxcars.roll(f"1d20 # attack\n{line}")


def test_a_roll_that_starts_with_a_sheet_value_ends_a_comment():
    rolled = boxcars.roll("1d20 # hit; @STR+1d8", [9, 4], sheet={"STR": 3})
    assert [one.total for one in rolled.results] == [9, 7]


def test_not_equal_is_no_explosion_when_it_stands_apart():
    assert boxcars.roll("1d6 != 3", [3]).success is False


def test_compounding_penetration_takes_one_off_each_extra_roll():
    assert boxcars.roll("2d6!!pkh1", [6, 4, 6, 3]).total == 13
