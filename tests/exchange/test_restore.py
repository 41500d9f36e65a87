"""Whole campaigns: exporting, restoring and backing up."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from boxcars import BoxcarsError, Campaign, Refusal, Request
from boxcars.campaign import exchange
from boxcars.errors import StorageError
from tests.exchange.files import workbook
from tests.table import boxcars, player


@pytest.fixture
def played(night):
    night.do("settings", changes="place_hits=ask")
    night.do("xp.award", character="Troh")
    night.do("undo")
    night.perform(Request("vsd6.roll", {"pool": 2}, hidden="gm", key="once"))
    night.do("xceptional.attack", character="Ava", monster="Troll", dice="5,5")
    night.local.put("link", "a-secret-link")
    return night


def dumped(campaign):
    return exchange.export(campaign, "campaign").data


def test_a_restored_campaign_is_equal_and_plays_on(played, tmp_path):
    data, ava = dumped(played), player(played, "Ava")
    assert b"a-secret-link" not in data
    with exchange.restore(data, tmp_path / "again.boxcars") as again:
        assert dumped(again) == data
        for view in (Campaign.log, Campaign.party, Campaign.waiting):
            assert view(again) == view(played)
            assert view(again, by=ava) == view(played, by=ava)
        assert again.log(character="Troh") == played.log(character="Troh")
        assert again.do("locus.reroll", character="Ava", dice="3,1").result["kept"] == "second"
        assert [again.do("undo").undoes for _ in range(4)] == [10, 9, 8, 5]
        assert again.verify().ok


def test_an_export_that_an_editor_saved_again_restores(played):
    data = json.dumps(json.loads(dumped(played)), indent=4).encode("utf-16")
    with exchange.restore(data, None) as again:
        assert dumped(again) == dumped(played)


EDITS = {
    "A newer boxcars saved it": lambda whole: whole.update(format=99),
    "not a campaign export": lambda whole: whole.pop("boxcars"),
    "the log has a gap": lambda whole: whole["entries"].pop(2),
    "is not what the log makes it": lambda whole: whole["entries"].pop(),
    "it has no entries": lambda whole: whole.update(entries=[], state={}),
    "campaign is not what": lambda whole: whole["state"]["campaign"].update(round=9),
    "a value that it never had": lambda whole: whole["entries"][5]["changes"][0].update(before=1),
    "was not standing": lambda whole: whole["entries"][6].update(undoes=1),
    "in entry 2, Expected `int`": lambda whole: whole["entries"][1].update(session="one"),
}


@pytest.mark.parametrize("message", EDITS)
def test_a_damaged_export_is_refused_and_leaves_no_file(played, tmp_path, message):
    whole = json.loads(dumped(played))
    EDITS[message](whole)
    with pytest.raises(Refusal, match=message):
        exchange.restore(json.dumps(whole).encode(), tmp_path / "again.boxcars")
    assert [path.name for path in tmp_path.iterdir()] == ["night.boxcars"]


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_any_one_value_spoiled_is_refused_or_leaves_a_campaign_that_works(played):
    chance, data, refused = random.Random(1), dumped(played), 0
    for _ in range(400):
        whole = json.loads(data)
        holder, key = chance.choice(list(places(whole)))
        holder[key] = chance.choice([None, "x", -1, 10**30, [], {}, True])
        try:
            again = exchange.restore(json.dumps(whole).encode(), None)
        except Refusal:
            refused += 1
            continue
        with again, suppress(BoxcarsError):
            again.verify(), again.party(), again.log(), again.do("undo")
    assert refused > 200


def test_restoring_never_replaces_a_campaign(played, tmp_path):
    boxcars("export campaign", tmp_path / "all.json")
    played.do("xp.award", character="Troh")
    assert "already exists" in boxcars("restore", tmp_path / "all.json", "-c", played.path).err
    files = [boxcars("restore --json", tmp_path / "all.json").json["result"]["file"] for _ in "12"]
    assert [Path(file).name for file in files] == ["spinward.boxcars", "spinward-2.boxcars"]
    assert played.info()["latest"] == 10


def test_dice_that_no_longer_give_their_result_are_restored_with_a_warning(played, tmp_path):
    whole = json.loads(dumped(played))
    whole["entries"][-1]["rolls"][0]["faces"] = [1, 1]
    (tmp_path / "all.json").write_text(json.dumps(whole))
    ran = boxcars("restore", tmp_path / "all.json")
    assert (ran.status, "The books have 1 problem" in ran.err) == (0, True)


def test_a_journal_left_by_a_deleted_campaign_is_never_adopted(played, tmp_path):
    (tmp_path / "again.boxcars-journal").write_bytes(b"old pages")
    with pytest.raises(StorageError, match="left from an earlier campaign"):
        exchange.restore(dumped(played), tmp_path / "again.boxcars")


@pytest.mark.posix
def test_a_backup_is_as_private_as_its_campaign(played):
    played.path.chmod(0o600)
    assert Path(boxcars("backup --json").json["file"]).stat().st_mode & 0o777 == 0o600


def test_backups_are_dated_and_restorable(played, tmp_path, monkeypatch):
    first, second = (Path(boxcars("backup --json").json["file"]) for _ in "12")
    assert first != second
    assert (first.parent, first.name[:8]) == (tmp_path, "night-20")
    assert "already exists" in boxcars("backup", first).err
    assert "already exists" in boxcars("backup", played.path).err
    monkeypatch.delenv("BOXCARS_CAMPAIGN")
    assert "Restored Spinward: 9 entries" in boxcars("restore", first).out
    assert boxcars("xp award Troh --json").json["entry"] == 10
    with Campaign.open(first) as backup:
        assert (dumped(backup), backup.local.get("link")) == (dumped(played), "a-secret-link")


def test_a_lost_campaign_is_restored_where_the_variable_looks_for_it(played, tmp_path, monkeypatch):
    boxcars("backup", tmp_path / "copy.boxcars")
    monkeypatch.setenv("BOXCARS_CAMPAIGN", str(tmp_path / "lost.boxcars"))
    assert boxcars("restore", tmp_path / "copy.boxcars").err == ""
    assert boxcars("party --json").json["latest"] == 9


def test_a_workbook_is_sent_to_import():
    with pytest.raises(Refusal, match=r"It is a workbook .* Import a workbook's characters"):
        exchange.restore(workbook(["name"], ["Bo"]), None)
