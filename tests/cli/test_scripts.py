"""Scripts at a terminal and in the lab, and the examples that the manual and the gallery give."""

import re
from pathlib import Path

import pytest

import boxcars as library
from boxcars.formula.comparing import rolls_in
from boxcars.web.views.lab import gallery
from tests.table import boxcars

DOCS = Path(__file__).parents[2] / "docs" / "scripts"
POOL = """# Sixes
ask n = 2 from 1..6  # Dice, vs the odds
grades "none" | "one", "more"
let sixes = count(n d6, 6)
if sixes = 0 then "none" else if sixes = 1 then "one" else "more"
"""
RECORD = "ask n = 2; let p = n d4; {top: highest(p), ones: count(p, 1) > 0}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_rolled_and_analysed(tmp_path, encoding):
    file = tmp_path / "pool.dice"
    file.write_text(POOL, encoding=encoding, newline="\r\n")
    rolled = boxcars("--json roll --let n=3 --dice 6,6,1 --file", file).json
    assert (rolled["title"], rolled["result"]["grade"]) == ("Sixes", "more")
    swept = boxcars("--json odds --for n=1..2 --at-least one --file", file).json["results"]
    assert [one["at_least"]["p"] for one in swept] == ["1/6", "11/36"]


def test_a_files_fault_names_its_line(tmp_path):
    (tmp_path / "slip.dice").write_text("\n\nlet x = 1d6\nx + y\n")
    assert "line 4" in boxcars("roll --file", tmp_path / "slip.dice").err.lower()
    assert "Cannot read" in boxcars("roll --file", tmp_path / "missing.dice").err


def test_a_record_gives_each_field_and_then_the_joint_odds():
    data = boxcars("--json odds --at-least top=4", RECORD).json
    assert data["outcomes"][0] == {"outcome": {"top": 1, "ones": True}, "p": "1/16"}
    assert (data["fields"]["top"]["mean"], data["at_least"]["p"]) == ("25/8", "7/16")
    assert re.search(r"(?s)top.*ones.*Together", boxcars("odds", RECORD).out)
    assert re.search(r"(?s)top.*mean.*ones.*yes", boxcars("odds --for n=1..3", RECORD).out)
    assert "Together" in boxcars("roll --odds", RECORD).out
    assert len(boxcars("odds --csv --for n=1..2", RECORD).out.splitlines()) == 1 + 4 + 7


def test_several_inputs_follow_one_flag():
    ran = boxcars("--json odds 'ask a = 1; ask die = 4; a d(die)' --let a=2 die=6")
    assert ran.json["mean"] == "7"
    assert "no input 'c'" in boxcars("odds 'ask a = 1; a d6' --for c=1..2").err


def test_with_no_campaign_a_choice_says_how_to_answer():
    ran = boxcars("roll 'let x = 1d6; choose n from 1..2; x * n' --dice 3")
    assert "2: mean 6.00 (best)" in ran.out and "--choose" in ran.out


@pytest.mark.parametrize(
    ("question", "rolls"),
    [
        ("3d6\n-1d4; 1d20 vs 2d10", ["3d6", "-1d4", "1d20", "2d10"]),
        (f"{POOL}vs\n1d6\n1d8", [POOL.strip(), "1d6", "1d8"]),
        ("let x = 1d6; x * x vs 1d36", ["let x = 1d6; x * x", "1d36"]),
        ("let x = 1d6; x # Best vs 1d8", ["let x = 1d6; x # Best", "1d8"]),
        ("let x = 1d6; x # Ann vs Bo", ["let x = 1d6; x # Ann vs Bo"]),
        ("# 1d6 vs 1d8\nlet x = 1d6 # a vs 1d8\nx", ["# 1d6 vs 1d8\nlet x = 1d6 # a vs 1d8\nx"]),
        ("{a: 1d4,\n b: 1d6}", ["{a: 1d4,\n b: 1d6}"]),
        ('d{"us vs them", "x;y"}', ['d{"us vs them", "x;y"}']),
    ],
)
def test_the_rolls_of_a_question_are_told_apart(question, rolls):
    assert [one.text for one in rolls_in(question)] == rolls


@pytest.mark.parametrize("more", ["vs 1d8", "1d8", "vs 'if yes then 1d8 else 0'", "vs 8"])
def test_a_comment_does_not_swallow_the_next_roll(more):
    both = boxcars(f"--json odds 'let p = 3d6; highest(p) # Best' {more}").json["results"]
    assert [one["outcomes"][-1]["outcome"] for one in both] == [6, 8]


def test_a_word_after_a_quoted_comment_is_refused():
    assert "before the #" in boxcars("roll '1d20 # climb' adv").err


def examples():
    for page in sorted(DOCS.glob("*.md")):
        text = page.read_text(encoding="utf-8")
        yield from re.findall(r"```dice\n(.*?)```", text, re.DOTALL)
        for cell in re.findall(
            r"^\| (`.*?`) \||^\| (?:output|loop|function).* \| (`.*`) \|$", text, re.M
        ):
            found = re.findall(r"`([^`]*)`", "".join(cell))
            yield from (one.replace("\\|", "|") for one in found if "from abilities" not in one)


@pytest.mark.parametrize("script", list(examples()))
def test_the_manuals_examples_roll_one_of_their_outcomes(script):
    odds = boxcars("--json odds", script).json
    best = ["--choose", "best"] * ("choose " in script)
    result = boxcars("--json roll --seed 1", *best, script).json["result"]
    for own in odds.get("results", [odds]):
        rolled = result.get("fields") or result.get("grade") or result.get("total")
        rolled = rolled if own is odds else rolled[own["text"]]
        assert rolled in [one["outcome"] for one in own["outcomes"]]


@pytest.mark.parametrize(
    ("ours", "plainly"),
    [
        ("lowest(highest(4d6, 2))", lambda dice: dice.pool(4, 6)[-2]),
        ("3d20dl1dh1", lambda dice: dice.pool(3, 20)[1]),
        ("trunc((1d6 - 4) / 2)", lambda dice: int((dice.one(6) - 4) / 2)),
        ("count(3d10, {1, 2})", lambda dice: sum(face <= 2 for face in dice.pool(3, 10))),
        ("repeat(3, 2d6)", lambda dice: dice.total(6, 6)),
        ("let s = 3d6; highest(s) - lowest(s)", lambda dice: (s := dice.pool(3, 6))[2] - s[0]),
        ("def f() = let x = 1d6; if x = 1 then f() else x; f()", lambda dice: dice.one(5) + 1),
    ],
)
def test_the_less_obvious_translations_from_anydice(ours, plainly):
    assert f"`{ours}`" in (DOCS / "anydice.md").read_text(encoding="utf-8")
    assert library.distribution(ours) == library.exact_odds(plainly)


def test_anydices_explosion_adds_to_its_own_die():
    def exploded(dice, left=2):
        face = dice.one(6)
        return face + (exploded(dice, left - 1) if face == 6 and left else 0)

    ours = "3d6!!kh1"
    assert f"`{ours}`" in (DOCS / "anydice.md").read_text(encoding="utf-8")
    theirs = library.exact_odds(lambda dice: max(exploded(dice) for _ in range(3)))
    assert library.distribution(ours, depth=2) == theirs


@pytest.mark.parametrize("example", gallery(), ids=lambda example: example.title)
def test_the_gallerys_examples_have_odds(example):
    flags = [word for name, value in example.options.items() for word in (f"--{name}", value)]
    ran = boxcars("odds", example.text, *flags)
    assert (ran.err, "%" in ran.out) == ("", True)


def test_texts_with_no_grades_are_in_no_order():
    script = 'ask n = 1; let x = n d6; if x > 6 then "big" else if x = 1 then "tiny" else "fair"'
    assert "at least" not in boxcars("odds", script).out + boxcars("roll --odds", script).out
    assert "grades" in boxcars("odds --at-least fair", script).err
    assert boxcars("odds --for n=1..2", script).out.count("Chance") == 1


def test_a_script_with_no_title_is_called_after_its_file(tmp_path):
    (tmp_path / "two_step.dice").write_text("let x = 1d6\nx + x\n")
    assert boxcars("--json roll --file", tmp_path / "two_step.dice").json["title"] == "two step"
