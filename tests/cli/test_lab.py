import csv
import io
from xml.etree import ElementTree

import pytest

from tests.table import boxcars


def answer(line):
    return boxcars(f"--json odds {line}").json


def chances(odds):
    return {one["outcome"]: one["p"] for one in odds["outcomes"]}


def test_a_view_picks_the_curve_and_transposing_turns_the_table():
    def table(flags):
        return [line.split() for line in boxcars(f"odds 1d2 vs 1d1 {flags}").out.splitlines()[4:]]

    half = ["50.00%", "(1/2)"]
    title, header, *rows = table("--view at-most")
    assert (title[-1], header) == ("most", ["1d2", "1d1"])
    assert rows == [["1", *half, "100%"], ["2", "100%", "100%"]]
    assert table("--view chance --transpose")[1:] == [
        ["1", "2"],
        ["1d2", *half, *half],
        ["1d1", "100%", "0%"],
    ]
    bars = [line.count("█") for line in boxcars("odds 1d4 --view at-least").out.splitlines()[2:6]]
    assert bars == sorted(set(bars), reverse=True)
    assert "b (down) by a" in boxcars("odds {a}d{b} --for a=1,2 --for b=4,6 --transpose").out


@pytest.mark.parametrize(
    ("words", "drawn"),
    [
        ("2d6 --view at-most", "Chance of at most"),
        ("'{n}d2>=3' --for n=2,3 --view at-least", "Chance of at least"),
        ("{dice}d2 --for dice=1..3 --transpose", ">dice<"),
    ],
)
def test_plots_have_the_views(tmp_path, words, drawn):
    boxcars(f"odds {words} --plot", tmp_path / "odds.svg")
    assert drawn in (tmp_path / "odds.svg").read_text()


def test_one_roll_has_the_usual_shape_and_its_statistics():
    odds = answer("4d6kh3 --at-least 15 --at-most 3 --percentiles 10,90")
    assert odds["outcomes"][0] == {"outcome": 3, "p": "1/1296"}
    assert (odds["mean"], odds["median"]) == ("15869/1296", 12)
    assert odds["percentiles"] == {"10": 8, "90": 16}
    assert (odds["at_least"]["p"], odds["at_most"]["p"]) == ("25/108", "1/1296")


def test_the_cut_is_shown_in_every_form():
    assert answer("--depth 3 -- 1d6!")["cut"] == "1/1296"
    for line in ("odds 1d6! --depth 3", "odds 1d6! 1d6 --depth 3"):
        assert "1 roll in 1,296" in boxcars(line).out


@pytest.mark.parametrize(
    ("words", "texts"),
    [
        ("3d6 d20", ["3d6", "1d20"]),
        ("3d6 vs 1d20 + 5 adv", ["3d6", "{1d20, 1d20}kh1 + 5"]),
        ("'1d4[a;b]; 1d6' '2 d8'", ["1d4[a;b]", "1d6", "2d8"]),
        ("-1d4 6x 4d6 k3", ["-1d4", "4d6kh3"]),
        ("vsd6 roll --pool 2 vs 1d6 'vsd6 roll'", ["vsd6 roll --pool 2", "1d6", "vsd6 roll"]),
    ],
)
def test_rolls_side_by_side(words, texts):
    assert [one["text"] for one in answer(words)["results"]] == texts
    assert boxcars(f"odds {words}").status == 0


def test_a_sweep_of_dice_text():
    results = answer("{n}d6kh1 --for n=1..3,8")["results"]
    assert [one["for"]["n"] for one in results] == [1, 2, 3, 8]
    assert chances(results[2])[6] == "91/216"
    assert [one["mean"] for one in answer("1d3+{m} --for m=4..-4:4")["results"]] == ["6", "2", "-2"]


def test_a_sweep_of_a_rules_flags_equals_its_own_odds():
    results = answer("'xceptional odds' --for trait=3..4 --for skill-factor=-1..2")["results"]
    alone = boxcars("xceptional odds --trait 4 --skill-factor 2 --json").json
    assert len(results) == 8
    assert results[-1]["outcomes"] == alone["outcomes"]


def test_a_sweep_of_a_setting():
    swept = answer("'vsd6 roll --pool 0' --for empty_pool=worst-of-two")["results"][0]
    alone = boxcars("vsd6 roll --pool 0 --with empty_pool=worst-of-two --odds --json").json
    assert swept["outcomes"] == alone["outcomes"]


def test_rule_checks_read_the_sheets_and_change_nothing(night):
    latest = night.info()["latest"]
    plain, lucky = answer("xceptional attack Ava Troll vs xceptional attack Ava Troll --locus")[
        "results"
    ]
    assert len(chances(plain)) > 1
    assert chances(lucky) == {"success": "1"}
    assert night.info()["latest"] == latest


@pytest.mark.parametrize(
    "line",
    ["100d6", "{n}d6 --for n=1..8", "'xceptional odds' --for trait=1..3 --for skill-factor=-8..8"],
)
def test_it_fits_sixty_columns_with_no_figure_broken(line, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    rows = boxcars(f"odds {line}").out.splitlines()
    assert max(map(len, rows)) <= 60
    assert len(rows) < 70
    assert not [row for row in rows if " %" in row]


def test_a_simulation_is_labelled_with_its_error():
    line = "20d6!kh10! --samples 400 --seed 1"
    odds = answer(line)
    assert (odds["simulated"], odds["samples"], odds["margin"]["p"]) == (True, 400, 0.049)
    assert odds == answer(line)
    assert "simulation of 400 rolls" in boxcars(f"odds {line}").out


def test_csv_has_a_row_for_each_outcome_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(boxcars("odds --csv --for n=2,4 -- -1d{n}").out)))
    assert len(rows) == 6
    assert rows[2] == {
        **{"n": "4", "roll": "'-1d4", "outcome": "-4", "chance": "0.25", "fraction": "1/4"},
        **{"at_least": "1.0", "at_most": "0.25", "cut": "", "samples": ""},
    }


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("'3d6 # $<b>^$'", "3d6 # $<b>^$"),
        ("3d6 1d20", "1d20"),
        ("2d6>=8", "41.67%"),
        ("vsd6 roll --for pool=1..2", "disaster"),
        ("1d{n} --for n=1..30", "Mean"),
        ("{n}d6>={t} --for n=1,2 --for t=6,7", "58%"),
    ],
)
def test_each_kind_of_plot(line, written, tmp_path):
    file = tmp_path / "odds.svg"
    assert boxcars(f"odds {line} --plot", file).status == 0
    assert written in "".join(ElementTree.parse(file).getroot().itertext())


def test_png(tmp_path):
    boxcars("odds 2d6 --plot", tmp_path / "odds.PNG")
    assert (tmp_path / "odds.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("10000d6", "which fits"),
        ("{n}d6", "--for n=1..8"),
        ("2d6 --for n=1..3", "{n}"),
        ("{n}d6 --for 1..3", "n=1..8"),
        ("{n}d6 --for n=1..x", "1..8"),
        ("{n}d6 --for n=1 --for n=2", "once"),
        ("{n}d{s} --for n=1..999999999 --for s=1..9", "Sweep less"),
        ("{n}d6 --for n=2000..2100", "fewer rolls"),
        ("'vsd6 roll' --for pol=1..2", "pool"),
        ("'vsd6 roll' --samples 5", "exact"),
        ("2d6 --seed 1", "--samples"),
        ("2d6>=7 --at-least sucess", "success"),
        ("2d6 --plot odds.txt", "odds.svg"),
        ("2d6 --plot no/such/folder.svg", "another place"),
    ],
)
def test_bad_questions_get_one_line_with_a_way_out(line, advice):
    ran = boxcars(f"odds {line}")
    assert (ran.status, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert advice in ran.err


def test_a_mistyped_flag_is_not_read_as_dice():
    ran = boxcars("odds 2d6 --dept 3")
    assert ran.status == 2
    assert "--depth" in ran.err


def test_a_comparison_shows_short_fractions():
    out = boxcars("odds 3d6 1d20 --at-least 15").out
    assert "9.26% (5/54)" in out and "10.50 (21/2)" in out


def test_a_rules_name_alone_suggests_its_rolls():
    assert "'vsd6 roll'" in boxcars("odds vsd6").err


def test_two_names_may_be_swept_in_one_go():
    results = boxcars("odds {a}d{b} --for 'a=1..3 b=4,6' --json").json["results"]
    assert [one["text"] for one in results] == ["1d4", "1d6", "2d4", "2d6", "3d4", "3d6"]


def test_a_target_after_vs_is_no_second_roll():
    assert boxcars("odds '1d20+5 vs DC 15' --json").json["text"] == "1d20 + 5 >= 15"
