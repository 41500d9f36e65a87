import pytest

from tests.table import boxcars


def result(line, *more):
    return boxcars(f"--json {line}", *more).json["result"]


def test_a_roll_shows_its_dice_its_sum_and_how_it_was_read():
    out = boxcars("roll 4d6r1k3+2 --dice 6,1,2,5,4").out
    assert "Read as 4d6ro=1kh3 + 2." in out
    assert "[6] (1↻) [4] (2) [5]" in out
    assert "15 + 2 = 17" in out


def test_a_count_marks_its_dice_and_a_close_call_gets_a_hint():
    assert "[7✓] [1✗] [3]" in boxcars("roll 3d10t7f1 --dice 7,1,3").out
    assert "3d10cs>7" in boxcars("roll 3d10>7").out


def test_json_has_the_total_and_for_a_check_the_success():
    assert result("roll 2d6 + 1 --dice 3,4")["total"] == 8
    check = result("roll d%<=45 --dice 46")
    assert (check["total"], check["success"]) == (46, False)


def test_several_results_are_listed_each_with_its_dice():
    answer = boxcars("roll '2x 1d6; 1d20>=5' --dice 1,2,9 --json").json
    assert [one["total"] for one in answer["results"]] == [1, 2, 9]
    assert "1d20 [9] >= 5: 9, success" in answer["notes"]


def test_a_syntax_error_keeps_its_caret():
    ran = boxcars("roll 4d6zz")
    assert (ran.status, ran.err.splitlines()[1:]) == (1, ["  4d6zz", "     ^"])


@pytest.mark.parametrize(
    ("text", "flags", "total"),
    [
        ("2d6+1", "", 8),
        ("3d6", "", 10),
        ("3d6", "--with average=up", 11),
        ("4d6kh3", "", 12),
        ("5d6!", "", 21),
        ("d%", "", 100),
        ("1d100+10", "", 110),
        ("2d100", "", 101),
    ],
)
def test_a_declared_point_gives_the_mean(night, text, flags, total):
    assert result(f"roll {text} --as Troh --locus {flags}")["total"] == total
    assert night.sheet("Troh")["locus"]["points"] == 2


@pytest.mark.parametrize("text", ["d%<=45", "2d6>=13"])
def test_a_declared_point_makes_a_check_succeed(night, text):
    assert result(f"roll {text} --as Troh --locus")["success"] is True
    assert night.verify().ok


@pytest.mark.parametrize(
    ("text", "first", "second", "total", "kept"),
    [
        ("d%<=45", 80, 60, 60, "second"),
        ("d%<=45", 60, 80, 60, "first"),
        ("1d20>=15", 9, 12, 12, "second"),
        ("1d20>=15", 9, 9, 9, "first"),
        ("1d20=10", 2, 11, 11, "second"),
        ("1d20", 9, 3, 9, "first"),
    ],
)
def test_the_better_of_two_rolls_stands(night, text, first, second, total, kept):
    result(f"roll {text} --as Troh --dice {first}")
    again = result(f"locus reroll Troh --dice {second}")
    assert (again["total"], again["kept"]) == (total, kept)
    assert night.verify().ok


def test_odds_of_a_roll_and_of_its_reroll(night):
    assert boxcars("roll 100d6 --odds --json").json["mean"] == "350"
    result("roll 1d4 --as Troh --dice 3")
    assert boxcars("locus reroll Troh --odds --json").json["outcomes"] == [
        {"outcome": 3, "p": "3/4"},
        {"outcome": 4, "p": "1/4"},
    ]


def test_one_point_does_not_cover_several_results(night):
    assert boxcars("roll '2x 1d6' --as Troh --locus").status == 1
    result("roll '2x 1d6' --as Troh")
    assert boxcars("locus reroll Troh").status == 1
    assert night.sheet("Troh")["locus"]["points"] == 3
    assert night.verify().ok
