"""Clearing away the fallen never costs the bestiary a monster."""

import sqlite3
from contextlib import closing

from boxcars.campaign.store.schema import HAVING
from tests.rules.scenes import play
from tests.table import player

OGRE = 'add Ogre --monster --offstage --counters "HP 9"'


def test_a_monster_that_came_on_itself_goes_back_unhurt(campaign):
    play(campaign, [OGRE, "enter Ogre --count 1", "enter Ogre", "tag Ogre prone"])
    campaign.do("hurt", characters="Ogre, Ogre 1", amount="9")
    cleared = campaign.do("retire", fallen=True).entry
    (ogre,) = campaign.bestiary().found
    assert (ogre.name, ogre.counters["HP"].value, ogre.tags) == ("Ogre", 9, {})
    assert campaign.sheet("Ogre 1")["retired"]
    assert "bestiary" not in str(campaign.since(cleared - 1, by=player(campaign, "Ava")))
    play(campaign, ["undo"])
    assert campaign.sheet_view("Ogre").health == "down"
    play(campaign, ["retire Ogre", "retire Ogre"])
    assert campaign.bestiary().found == []
    assert campaign.verify().ok


def test_a_file_gains_the_indexes_that_spare_reading_the_bestiary(night):
    with closing(sqlite3.connect(night.path)) as sql:
        sql.executescript("".join(f"DROP INDEX state_having_{name};" for name in HAVING))
    play(night, [OGRE])
    with closing(sqlite3.connect(night.path)) as sql:
        for name, condition in HAVING.items():
            plan = sql.execute(f"EXPLAIN QUERY PLAN SELECT * FROM state WHERE {condition}")
            assert f"state_having_{name}" in plan.fetchone()[-1]


def test_the_bestiary_is_searched_by_name_and_group_without_the_retired(campaign):
    play(campaign, [f"{OGRE} --count 3 --group Brutes", "add Ögrin --offstage", "retire 'Ogre 2'"])
    assert [one.name for one in campaign.bestiary("ogr").found] == ["Ogre 1", "Ogre 3", "Ögrin"]
    assert campaign.bestiary("brut").groups == {"Brutes": 2}
    play(campaign, ["enter ogres"])
    assert [one.name for one in campaign.bestiary().found] == ["Ögrin"]
