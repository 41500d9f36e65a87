"""The command line's contract: one evening with all four rules."""

import pytest

from tests.table import boxcars

REFUSED = None
EVENING = [
    (
        'add Troh --upp 7A8965 --skills "AutoPistol-0, Engineering-2, Navigation-1" '
        "--xp 8 --locus 3",
        {},
    ),
    (
        'add Ava --abilities "STR 16, DEX 7" --skills "Strike-3, Parry-3" '
        '--pools "Rage 4, Grace 3, Precognition 2" --weapon 4 --armor 2 --locus 2',
        {},
    ),
    (
        'add Troll --monster --skills "Strike-1, Parry-1" --pools "HIGH 6, LOW 2" '
        "--weapon 3 --armor 2",
        {},
    ),
    ('xp award Troh --reason "talked the pirates down"', {"Troh.xp.points": 9}),
    ("xp draw Troh Engineering --dm 3", REFUSED),
    (
        "xp draw Troh Engineering --dm 2 --dice 1,3,2",
        {"success": True, "cost": 6, "Troh.xp.points": 3},
    ),
    ("xp throw Troh Engineering --target 9 --dice 1,2", {"total": 7, "success": False}),
    ("xp draw --xp 9 --dm 2 --odds", {}),
    ("locus reroll Troh --dice 2,3", {"success": True, "total": 9, "Troh.locus.points": 2}),
    ("locus reroll Troh --dice 6,6", REFUSED),
    ('roll "2d6+1" --as Troh --locus', {"total": 8, "Troh.locus.points": 1}),
    ("set Troh --condition 2", {"Troh.locus.bleeding": "heavy"}),
    ("locus staunch Troh", {"Troh.locus.points": 0}),
    ("end round", {}),
    ("vsd6 roll --pool 3 --dice 6,2,6", {"highest": 6, "grade": "critical"}),
    (
        "vsd6 roll Ava --ability STR --skilled --tool --bank 1 --dice 2,5,3",
        {"pool": 3, "highest": 5, "Ava.vsd6.reserve": 1},
    ),
    ("vsd6 roll Ava --pool 3 --spend 1 --take-5", {"highest": 5, "Ava.vsd6.reserve": 0}),
    ("vsd6 roll --pool 3 --odds", {}),
    ("vsd6 roll --pool 0 --with empty_pool=worst-of-two --odds", {}),
    (
        "xceptional attack Ava Troll --dice 1,4",
        {"target": 12, "roll": 4, "grade": "critical success", "Troll.xceptional.pools.LOW": 1},
    ),
    (
        "xceptional defend Ava Troll --dice 3,5",
        {"roll": 15, "grade": "failure", "Ava.xceptional.pools.Precognition": 1},
    ),
    ("xceptional odds --trait 4 --skill-factor 2 --critical-factor 2", {}),
    ("undo", {"Ava.xceptional.pools.Precognition": 2}),
    ("end session", {}),
    *((command, {}) for command in ("sheet Ava", "party", "log", "log --full", "verify")),
    ("settings empty_pool=worst-of-two", {}),
]


@pytest.fixture(autouse=True)
def new_campaign(tmp_path, monkeypatch, private_home):
    monkeypatch.chdir(tmp_path)
    assert boxcars("new Spinward -c night.boxcars --rules vsd6,xp,locus,xceptional").status == 0
    monkeypatch.setenv("BOXCARS_CAMPAIGN", "night.boxcars")


def test_the_evening_as_json():
    for command, expected in EVENING:
        ran = boxcars(f"--json {command}")
        if expected is REFUSED:
            assert (ran.status, list(ran.json)) == (1, ["error"]), command
            continue
        assert ran.status == 0, (command, ran.out)
        for key, value in expected.items():
            name, *path = key.split(".")
            found = boxcars(f"sheet {name} --json").json if path else ran.json["result"][key]
            for step in path:
                found = found[step]
            assert found == value, (command, key)
    sheet = boxcars("sheet Ava --json").json
    assert (sheet["abilities"], sheet["skills"]) == (
        {"STR": 16, "DEX": 7},
        {"Strike": 3, "Parry": 3},
    )
    assert list(sheet["xceptional"]["pools"]) == ["Rage", "Grace", "Precognition"]


def test_the_evening_reads_at_60_columns_in_a_pipe(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    for command, expected in EVENING:
        ran = boxcars(command)
        assert ran.status == (expected is REFUSED), command
        assert ran.err.count("\n") == (expected is REFUSED)
        assert "\x1b" not in ran.out
        rows = [row for row in ran.out.splitlines() if "boxcars " not in row]
        assert all(len(row) <= 60 for row in rows), ran.out


def test_odds_have_one_shape():
    assert boxcars("xp draw --xp 9 --dm 2 --odds --json").json == {
        "outcomes": [{"outcome": "failure", "p": "5/8"}, {"outcome": "success", "p": "3/8"}]
    }
    odds = boxcars("--json xceptional odds --trait 2 --skill-factor=-6 --critical-factor=6").json
    assert {one["outcome"]: one["p"] for one in odds["outcomes"]} == {
        "failure": "5/6",
        "success": "1/12",
        "critical success": "1/12",
    }
