"""Every release must open the campaign of format 1, and its export. Never edit the fixtures.

It holds every action of the four house rules, hidden and blind rolls, rerolls, undos, an import,
and a move of the example rule, which is not loaded here.
"""

import json
import shutil
from pathlib import Path

import pytest

from boxcars import Actor, Campaign
from boxcars.campaign import exchange

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(params=["file", "export"])
def old(request, tmp_path):
    path = tmp_path / "old.boxcars"
    if request.param == "file":
        shutil.copyfile(FIXTURES / "format-1.boxcars", path)
    else:
        exchange.restore((FIXTURES / "format-1.json").read_bytes(), path).close()
    with Campaign.open(path) as campaign:
        yield campaign


def test_its_books_are_sound(old):
    audit = old.verify()
    assert (audit.problems, audit.entries, audit.rolls) == ([], 68, 32)
    assert audit.unchecked == ["move.make"]


def test_its_sheets_read_the_same(old):
    troh, ava, zoe, troll = map(old.sheet, ("Troh", "Ava", "Zoë", "Troll"))
    assert (troh["xp"]["points"], troh["xp"]["waiting_dm"]) == (12, {"Navigation": 1})
    assert (troh["xp"]["wounds"], troh["xp"]["focus_skill"]) == ({"END": 3}, "Engineering")
    assert (ava["vsd6"]["reserve"], ava["vsd6"]["automatic_sixes"]) == (1, ["sneak"])
    assert (zoe["locus"]["condition"], zoe["locus"]["bleeding"]) == ("Zed", "heavy")
    assert (zoe["abilities"]["DEX"], zoe["notes"]) == (14, "Owes 雪 money")
    assert troll["xceptional"]["pools"] == {"HIGH": 6, "LOW": 1}
    assert old.sheet("Old Bo")["retired"]
    assert {one["name"]: one["value"] for one in old.settings()}["dead_at"] == -10


def test_its_log_reads_the_same_and_keeps_its_secrets(old):
    log = {one.entry: one for one in old.log(limit=100)}
    assert (log[56].undone_by, log[58].undoes) == (58, 56)
    assert ([die.face for die in log[30].dice], log[64].verdict) == ([1, 3, 2], "Miss")
    for who, hidden in (("seat-1", {27}), ("seat-2", {25, 26, 27})):
        seen = {one.entry for one in old.log(by=Actor(who, "A player"), limit=100)}
        assert log.keys() - seen == hidden


def test_play_goes_on_where_it_stopped(old):
    assert old.do("locus.reroll", character="Ava", dice="3,1").result["kept"] == "second"
    throw = old.do("xp.throw", character="Troh", skill="Navigation", target=8, dice="3,3")
    assert throw.result["success"]
    assert old.verify().ok


def test_all_of_it_can_be_undone(old):
    for _ in range(63):
        last = old.do("undo")
    assert (last.undoes, old.party(retired=True), old.verify().ok) == (2, [], True)


def test_every_export_works_and_keeps_the_missing_rule(old):
    files = {kind: exchange.export(old, kind).data for kind in exchange.EXPORTS}
    assert json.loads(files["campaign"])["state"]["character/#3.1"]["move"] == {"momentum": 1}
