import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from platformdirs import user_data_path

from boxcars.campaign import home
from boxcars.campaign.rulebook import COMMANDS
from boxcars.cli.tree import WRITTEN
from tests.table import boxcars, every_command

BOXCARS = str(Path(sys.executable).with_name("boxcars"))


@pytest.mark.parametrize("command", list(every_command()))
def test_help_has_an_example(command):
    ran = boxcars(f"{command} --help")
    assert ran.status == 0
    assert f"boxcars {command}" in ran.out.partition("Example:")[2]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sheet Avva", "Did you mean Ava"),
        ("vsd6 roll --pool 3 --dice 1,2", "Too few dice"),
        ("vsd6 roll Ava --pool 3 --bank 1 --dice 1,2,3", "Too many dice"),
        ("vsd6 roll --pool 1 --dice 7", "cannot show 7"),
        ("vsd6 roll Ava --pool 3 --bank -1", "0 or more"),
        ("vsd6 roll --pool 1000000", "100 or less"),
        ("vsd6 roll --pool 1000000 --odds", "100 or less"),
        ("vsd6 roll --pool three", "whole number"),
        ("vsd6 roll --dice 1 --seed 1", "not both"),
        ("vsd6 roll --seed x", "whole number"),
        ("vsd6 roll --with nonsense=1", "no setting"),
        ("log --page 0", "1 or more"),
        ("answer 9.9", "no longer open"),
        ("explain chess", "no rule"),
        ("use Nowhere", "No campaign is called"),
        ("new Again", "already exists"),
        ("add \udcff", "not text"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(night, command, cause):
    before = night.path.read_bytes()
    ran = boxcars(command)
    assert (ran.status, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert cause in ran.err
    assert cause in boxcars(f"{command} --json").json["error"]
    assert night.path.read_bytes() == before


@pytest.mark.parametrize(
    "command", ["rol 1d6", "vsd6 roll --pol 3", "sheet", "vsd6 roll --pool", "saved Rat"]
)
def test_bad_usage_is_status_2(command):
    ran = boxcars(command)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "--help" in ran.err
    assert ran.err.partition(" See ")[0].rstrip(")").endswith((".", "?"))


def test_the_sample_leads_to_its_party_where_those_offstage_are_marked():
    assert "boxcars party" in boxcars("new Spinward --sample").out
    assert "use Spinward" in boxcars("new Spinward --sample").err
    boxcars("exit Troll")
    assert "Troll (monster, offstage)" in boxcars("party --offstage").out


@pytest.mark.parametrize("content", [b"", b"just some notes\n" * 100])
def test_a_file_that_is_not_a_campaign(tmp_path, content):
    (tmp_path / "x").write_bytes(content)
    ran = boxcars("vsd6 roll -c", tmp_path / "x")
    assert (ran.status, (tmp_path / "x").read_bytes()) == (1, content)
    assert "not a boxcars campaign" in ran.err


def test_a_folder_that_cannot_be_written(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))

    monkeypatch.setattr(Path, "touch", refuse)  # Permissions alone don't stop root.
    ran = boxcars("new X -c", tmp_path / "x.boxcars")
    assert (ran.status, list(tmp_path.iterdir())) == (1, [])
    assert "Permission denied. Choose a folder" in ran.err


@pytest.mark.parametrize("name", ["Old Tom", "Zoë", "🎲 Bo", "[bold]x[/bold]", ":smile:", "a'; --"])
def test_names_stay_text(night, name):
    assert name in boxcars("add --locus 1", name).out
    for command in ("sheet", "log", "vsd6 roll --dice 1"):
        assert name in boxcars(command, name).out
    assert boxcars("sheet --json", name).json["name"] == name


def test_escape_characters_are_spelled_out(night):
    name = "\x1b[2J\x9b\x07Eve"
    boxcars("add --locus 1 --notes", name, name)
    for command in ("sheet", "log", "vsd6 roll --dice 1", "add", "sheet --json"):
        ran = boxcars(command, name)
        assert "Eve" in ran.out + ran.err
        assert not set(ran.out + ran.err) & set("\x1b\x9b\x07")


def test_colour_only_where_it_is_wanted(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1;32mCritical" in boxcars("vsd6 roll --pool 2 --dice 6,6").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in boxcars("vsd6 roll --pool 2 --dice 6,6").out


def test_several_campaigns(tmp_path):
    assert "needs a campaign" in boxcars("add Ava").err
    assert boxcars("vsd6 roll --pool 3").status == 0
    boxcars("new First")
    boxcars("add Ava")
    boxcars("new Second --rules vsd6 -c", tmp_path / "second.boxcars")
    assert boxcars("party --json").json["characters"] == []
    boxcars("use fir")
    boxcars("vsd6 roll --pool 3")
    assert len(boxcars("log --json").json["entries"]) == 3
    known = boxcars("campaigns --json").json["campaigns"]
    assert [(one["name"], one["current"]) for one in known] == [("First", True), ("Second", False)]
    boxcars("use Second")
    (tmp_path / "second.boxcars").unlink()
    assert "has gone" in boxcars("party").err
    assert boxcars("vsd6 roll").status == 0


def test_the_log_is_paged(night):
    assert "--page 2" in boxcars("log --limit 3").out
    page = boxcars("log --limit 3 --page 2 --json").json
    assert ([one["entry"] for one in page["entries"]], page["more"]) == ([1], False)


def test_a_hint_is_a_command_that_works(night):
    boxcars("rename Troh", "Old O'Troh")
    hint = boxcars("xp throw old --dice 1,1").out.splitlines()[-1].strip()
    assert boxcars(hint.removeprefix("boxcars ")).status == 0


def test_answering_by_id(night):
    boxcars("xp critical Troh Engineering")
    assert "5.1" in boxcars("waiting").out
    assert "Choose one of" in boxcars("answer 5.1").err
    assert boxcars("answer 5.1 done --json").json["result"] == {"benefit": "half-time"}


def test_the_demo_plays_all_four_rules_and_leaves_no_campaign():
    ran = boxcars("demo")
    assert (ran.status, ran.err) == (0, "")
    assert "Troll is out of the fight" in ran.out
    assert "Bram: HP 14 → 9" in ran.out
    assert "Wren: HP 10 → 0" in ran.out and "awake, and able to act" in ran.out
    assert "Goblin 2 saves, and takes 4 damage" in ran.out
    assert "The books are sound" in ran.out
    assert boxcars("campaigns --json").json == {"campaigns": []}


@pytest.mark.parametrize(
    ("rule", "credit"),
    [("vsd6", "VS"), ("xp", "Supplement Four"), ("locus", "UWoM"), ("xceptional", "Jeff Moore")],
)
def test_explain_gives_the_rule_its_author_and_our_rulings(rule, credit):
    page = boxcars(f"explain {rule}").out
    assert credit in page
    assert "Rulings" in page


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("vs", ["vsd6"]),
        ("xceptional attack A", ["Ava"]),
        ("xp throw Troh E", ["Engineering"]),
        ("vsd6 roll --ta", ["--take-5"]),
        ("set Ava --alertness st", ["Stunned"]),
    ],
)
def test_shell_completion(night, words, expected):
    asked = {"_BOXCARS_COMPLETE": "bash_complete", "COMP_WORDS": f"boxcars {words}"}
    asked["COMP_CWORD"] = str(len(words.split()))
    out = subprocess.run([BOXCARS], env=os.environ | asked, capture_output=True, text=True).stdout
    assert out.splitlines() == [f"plain,{word}" for word in expected]


HEAVY = "click rich prompt_toolkit litestar openpyxl discord matplotlib asyncio gmpy2 shutil"
NOT_FOR_A_ROLL = (
    "fractions random boxcars.odds.distribution boxcars.scripts boxcars.core.rolls.attacks "
    "boxcars.core.rolls.moves boxcars.core.tables.check boxcars.kit.scripts.scripted"
)


@pytest.mark.parametrize(
    ("line", "unused"),
    [
        ("vsd6 roll", f"{NOT_FOR_A_ROLL} boxcars.notation"),
        ("--json roll 1d20+5 --as Ava", NOT_FOR_A_ROLL),
        ("party", f"{NOT_FOR_A_ROLL} boxcars.campaign.service.builder"),
        ("odds 3d6", "html boxcars.cli.output.plot boxcars.core.rolls.moves"),
    ],
)
def test_a_command_loads_nothing_heavy(night, line, unused):
    code = (
        f"import sys; from boxcars.cli.app import run; assert not run({line.split()}); "
        "print(*sys.modules, file=sys.stderr)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "boxcars.rules.vsd6" in loaded.split()
    assert not set(f"{HEAVY} {unused}".split()) & set(loaded.split())


def test_a_rule_of_ones_own_is_tidied_up_after(night, tmp_path):
    (rule := tmp_path / "mine.py").write_text(
        "import atexit\nfrom boxcars.kit import Rule\n"
        "rule = Rule('mine', 'Mine')\natexit.register(print, 'Tidied')\n"
    )
    ran = subprocess.run(
        [BOXCARS, "roll", "3", "--rule-file", rule], capture_output=True, text=True
    )
    assert ran.stdout.split()[-1] == "Tidied"


@pytest.mark.parametrize("data", [None, "", "/data", "data"])
def test_the_data_folder_is_the_systems_own(monkeypatch, data):
    monkeypatch.delenv("BOXCARS_HOME")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    if data is not None:
        monkeypatch.setenv("XDG_DATA_HOME", data)
    assert home.folder() == user_data_path("boxcars", appauthor=False)


def test_no_rule_can_take_a_commands_name():
    assert set(WRITTEN) <= COMMANDS


def test_damage_that_nothing_expects_is_still_one_line(night):
    with closing(sqlite3.connect(night.path)) as database, database:
        database.execute("UPDATE state SET key = key || 'x' WHERE key LIKE 'character/%'")
    ran = subprocess.run([BOXCARS, "party"], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1)
    assert "boxcars verify" in ran.stderr


@pytest.mark.parametrize(("text", "total"), [("-1d4", -3), ("1d4 -2", 1), ("-- -d4+10", 7)])
def test_dice_text_may_start_with_a_minus(text, total):
    assert boxcars(f"roll --json --dice 3 {text}").json["result"]["total"] == total


def test_a_hint_names_the_campaign_that_the_command_did(night):
    out = boxcars("vsd6 roll Ava --dice 1 -c", night.path).out
    assert f"boxcars -c {night.path} locus reroll Ava" in out.replace('"', "")
    assert boxcars("vsd6 roll -c ''").status == 1


def test_add_shows_what_it_read(night):
    assert "bleeding heavily" in boxcars("add Bo --condition 2").out


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("2d6+1 vs 8", "Read as 2d6 + 1 >= 8."),
        ("1d20 plus 5", "Read as 1d20 + 5."),
        ("4d6 dl", "Read as 4d6dl1."),
        ("2d6!=5", "not equal"),
    ],
)
def test_text_that_may_mean_something_else_gets_a_hint(text, hint):
    assert hint in boxcars("roll --json", text).json["explanation"]


def test_a_campaign_can_begin_with_the_manuals_characters():
    assert boxcars("new Spinward --sample --rules xp").status == 2
    assert boxcars("new Spinward --sample").status == 0
    assert boxcars("sheet Troh --json").json["xp"]["points"] == 8


def test_a_value_may_look_like_a_flag(night):
    assert boxcars("set Ava --notes -cold --OWN-NOTES=--json").status == 0
    assert (night.sheet("Ava")["notes"], night.sheet("Ava")["own_notes"]) == ("-cold", "--json")
    assert "--odd" in boxcars("note -- --odd —Ava").out
    assert "Did you mean --locus?" in boxcars("roll 1d6 -locus").err
