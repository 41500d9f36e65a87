"""Which texts are read as AnyDice programs, and what the terminal does with them."""

import subprocess
import sys

import pytest

import boxcars as library
from boxcars.formula.comparing import rolls_in
from boxcars.formula.programs import is_anydice
from tests.table import boxcars

DUEL = """\\ attack vs defence \\
function: A:n vs B:n { result: A > B }
output [d6
vs
d6] named "a vs b"
output d2 named "a vs b"
output d{}"""


@pytest.mark.parametrize(
    "text",
    [
        "output 3d6",
        "Output 3d6",
        "output x",
        "\ufeff\\ note \\ output d6",
        "X: 3d6 output X",
        "A: 1\nDEF : 0\noutput A",
        "N: 3 output\nNd6",
        "x = 1d2\noutput x",
        "if [if [f] then 1] { output 2 }",
        'set "explode depth" to 3 output 1',
        "loop N over {1..2} { output N }",
        "function: f { result: 1 }",
        "my program\noutput 3d6",
        'X: 1 \\ then \\\nfunction: if A then B { result: A }\noutput [if 1 then 2] named "then"',
    ],
)
def test_a_program_is_known_even_with_a_fault(text):
    assert is_anydice(text)


@pytest.mark.parametrize(
    "text",
    [
        "2d6 # output 3",
        "2d6 damage output",
        "# output 3d6\n3d6",
        "let output = 1d6\noutput + 1",
        "if 1d6 > 3 then {output: 1} else {output: 2}",
        "let x = 1d6; {output: x, function: x}",
        'if 1d6 > 3 then "output 1" else "function: {"',
    ],
)
def test_dice_text_and_scripts_keep_their_meaning(text):
    assert not is_anydice(text)
    assert library.distribution(text).ranks()


def test_a_program_stays_whole_beside_other_rolls():
    pieces = rolls_in(f"1d6; 1d8\nvs\n{DUEL}\nvs 1d4")
    assert [piece.text for piece in pieces] == ["1d6", "1d8", DUEL, "1d4"]


def test_each_output_is_a_named_result():
    shown = boxcars("odds", DUEL).out
    assert shown.startswith("Read as an AnyDice program.")
    assert "a vs b (2)" in shown and "The empty die, with no outcomes: 'output 3'." in shown
    results = boxcars("--json odds --at-least 1", DUEL).json["results"]
    assert [(one["name"], one["language"], one.get("mean")) for one in results] == [
        ("a vs b", "AnyDice", "5/12"),
        ("a vs b", "AnyDice", "3/2"),
        ("output 3", "AnyDice", None),
    ]
    table = boxcars("odds --csv", DUEL)
    assert "AnyDice" in table.err
    assert [row.split(",")[::5] for row in table.out.splitlines()[2:4]] == [
        ["a vs b", "5/12"],
        ["a vs b (2)", "1/2"],
    ]


def test_a_program_may_be_bare_words_or_compared_or_swept():
    assert boxcars("--json odds output 3d(2d6)").json["mean"] == "21"
    both = boxcars("--json odds", "3d(2d6)", "output 3d(2d6)").json["results"]
    assert [one["mean"] for one in both] == ["12", "21"]
    swept = boxcars("--json odds --for n=1..2", "output {n}d3").json["results"]
    assert [one["mean"] for one in swept] == ["2", "4"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_keeps_its_line_numbers(tmp_path, encoding):
    file = tmp_path / "program.txt"
    file.write_bytes("\r\n\r\noutput d6 named “é”\r\n".encode(encoding))
    assert boxcars("--json odds --file", str(file)).json["text"] == "é"
    file.write_bytes("\r\n\r\noutput X\r\n".encode(encoding))
    assert "Line 3: X has no value" in boxcars("odds --file", str(file)).err


@pytest.mark.parametrize("command", ["roll", "save Duel"])
def test_a_program_is_not_rolled_or_saved(night, command):
    for program in ("output 3d6", "X: 3d6\noutput X\noutput 1"):
        assert "gives odds only" in boxcars(command, program).err


def test_what_does_not_apply_is_refused():
    assert "explode depth" in boxcars("odds --depth 3", "output [explode d6]").err
    assert "no output" in boxcars("odds", "function: f { result: 1 }").err
    with pytest.raises(library.Refusal, match="run_anydice"):
        library.distribution("output 3d6")


def test_other_odds_do_not_load_the_language():
    code = "import sys, boxcars.cli.app, boxcars.lab.cases; boxcars.distribution('let x = 1d6; x')"
    subprocess.run(
        [sys.executable, "-c", f"{code}; assert 'boxcars.anydice' not in sys.modules"], check=True
    )


@pytest.mark.parametrize(
    "marked", ["```\n{}\n```", "```anydice\r\n{}\r\n```\r\n", "`{}`", "> X: 1\n>\n> {}"]
)
def test_a_program_is_read_through_the_marks_of_a_forum(marked):
    text = marked.format("output 2d6 > 11")
    assert boxcars("--json odds", text).json["mean"] == "1/36"
    assert library.run_anydice(text)[0][1].p(1) * 36 == 1


def test_a_line_may_start_with_a_comparison():
    assert library.run_anydice("output 2d6\n> 11")[0][1].p(1) * 36 == 1


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('output 1 named "a" output 2 named "a" output 3 named "a (2)"', ["a", "a (3)", "a (2)"]),
        ("# a\nlet x = 1d4; x\nvs\n# a\nlet x = 1d6; x", ["a", "a (2)"]),
    ],
)
def test_no_two_results_share_a_name(text, names):
    assert [one["text"] for one in boxcars("--json odds", text).json["results"]] == names


@pytest.mark.parametrize(
    ("text", "way_out"),
    [("output 4d6kh3", "[highest 3 of 4d6]"), ("https://anydice.com/program/1", "paste the")],
)
def test_a_slip_of_someone_who_knows_both_has_its_way_out(text, way_out):
    assert way_out in boxcars("odds", text).err
