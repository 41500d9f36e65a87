"""Checks, moves and waiting throws in a campaign of 5e."""

import pytest

from boxcars.campaign import Request
from boxcars.discord import directory
from tests.discord.test_fight import hp, order
from tests.games.barrow import barrow
from tests.rules.scenes import play


@pytest.fixture
def night(tmp_path, private_home):
    with barrow(tmp_path / "barrow.boxcars") as made:
        yield made


@pytest.fixture
def people(host, night):
    gm, odo, bo = map(host.member, ("Greta", "Olga", "Ben"))
    with directory.opened(write=True) as listings:
        code = listings.new_code(night.path)
    gm.says("campaign link", code=code)
    gm.says("campaign announce")
    odo.says("claim", character="Odo")
    bo.says("claim", character="Bo")
    return gm, odo, bo


def labels(menu):
    return [item["label"] for item in menu["options"]]


def test_checks_and_moves_are_completed_and_rolled(people, night):
    _, odo, _ = people
    assert odo.types("roll", "text", "me") == ["Medicine"]
    assert odo.types("roll", "at", text="cure")[:2] == ["Odo", "Bo"]
    assert odo.types("roll", "at", "Imp 1, im", text="frost")[:2] == [
        "Imp 1, Imp 1",
        "Imp 1, Imp 2",
    ]
    assert "Success" in odo.says("roll", text="WIS save DC 15", dice="9")
    assert "Insight +9" in odo.sees("sheet")
    cast = odo("roll", text="frost", at="Imp 1, Imp 2", dice="4,4,3")
    assert "11 damage" in cast.public
    assert not any(word in cast.public + cast.private for word in ("resists", "DEX save]", "HP"))


def test_the_picker_offers_every_move_at_several_targets(people, host, night):
    _, odo, _ = people
    play(night, ["turns start | 20,5,3,2", "hurt Bo 20"])
    assert "Bo · dying" in order(host).text
    panel = odo.presses(order(host), "Attack").reply
    assert labels(panel.menus[0]) == ["mace", "cure", "bless", "frost"]
    assert labels(panel.menus[1]) == ["Imp 1", "Imp 2", "Bo"]
    odo.presses(panel, "Advantage")
    odo.chooses(panel, "cure")
    assert labels(panel.menus[1])[:2] == ["Odo", "Bo"] and "Slot1 (4 left)" in panel.text
    assert "Odo uses cure on Odo and Bo" in odo.chooses(panel, "Odo", "Bo").public
    assert hp(night, "Bo") > 0 and "Slot1 (3 left)" in panel.text


def test_a_hit_has_a_button_to_roll_its_damage_again(people, night):
    _, odo, bo = people
    hit = odo("roll", text="mace", at="Imp 1", dice="15,1").reply
    assert "Odo's to make" in bo.presses(hit, "Reroll with Locus").private
    odo.presses(hit, "Reroll with Locus")
    assert night.sheet("Odo")["locus"]["points"] == 3 and not hit.buttons


def test_waiting_throws_share_one_row_of_buttons(people, host, night):
    gm, odo, bo = people
    play(night, [f"add {name} --counters 'HP 9'" for name in ("Cy", "Di", "Ed", "Flo")])
    night.do("roll", text="venom", character="Imp 1", at="party")
    message = host.catch_up()[-1]
    assert message.layout == ["Roll", "Real dice", "Locus point", "GM: Roll all"]
    assert "Failure" in bo.submits(bo.presses(message, "Real dice"), dice="3").public
    assert "poisoned" in night.sheet("Bo")["tags"]
    assert "No character of yours" in bo.presses(message, "Roll").private
    assert "Success" in odo.presses(message, "Locus point").public
    assert "Only the GM" in odo.presses(message, "GM: Roll all").private
    panel = gm.presses(message, "Roll").reply
    assert "Cy rolls CON save" in gm.chooses(panel, "Cy", under="Roll").public
    assert "of 3 saved" in gm.presses(message, "GM: Roll all").public
    assert not message.buttons


def test_the_dying_roll_with_real_dice(people, host, night):
    play(night, ["turns start | 20,15,3,2", "hurt Bo 20", "next"])
    message = next(one for one in host.catch_up() if "must roll a death save" in one.text)
    people[2].submits(people[2].presses(message, "Real dice"), dice="20")
    assert hp(night, "Bo") == 1


def test_save_reaches_every_flag_and_keeps_a_monsters_move_secret(people, host, night):
    gm, _, bo = people
    (declared,) = (one for one in host.discord.rest.commands if one["name"] == "save")
    options = {one["name"] for one in declared["options"]}
    flags = {one.flag for one in night.rulebook.action("save").own_params} | {"hidden", "file"}
    assert flags <= options or "more" in options
    gm.sees("save", name="hex", tag="jinxed", gives="WIS -4", hidden=True, as_="Imp 1")
    play(night, ["turns start | 20,15,3,2"])
    gm("roll", text="hex", as_="Imp 1", at="Bo")
    night.perform(Request("tag", {"characters": "Imp 2", "tag": "charmed"}, hidden="gm"))
    assert "jinxed" in gm.sees("sheet", character="Bo")
    own = bo.sees("sheet") + bo.sees("party") + bo.sees("turns show")
    channel = "\n".join(text for one in host.catch_up() for text in one.history)
    assert "WIS +0" in own
    assert not any(word in own + channel for word in ("jinxed", "charmed", "WIS -4"))


def test_a_move_on_a_crowd_fits_its_messages(people, host, night):
    gm, odo, _ = people
    night.do("add", name="Skeleton of the Barrow", monster=True, count=48, counters="HP 99")
    assert "of 50 saved" in odo("roll", text="frost", at="monsters").public
    gm("roll", text="frost", at="monsters", as_="Odo")
    assert any("of 50 saved" in one.text for one in host.catch_up())
    assert "Mean damage" in gm("roll", text="frost", at="monsters", as_="Odo", odds=True).private


def test_the_picker_shows_the_odds_and_takes_real_dice_and_locus(people, host, night):
    _, odo, _ = people
    play(night, ["turns start | 20,5,3,2", "settings monster_numbers=shown"])
    panel = odo.presses(order(host), "Attack").reply
    before = panel.menus[1]["options"][0]["description"]
    odo.presses(panel, "Advantage")
    assert "% · mean" in before != panel.menus[1]["options"][0]["description"]
    odo.presses(panel, "Normal")
    odo.presses(panel, "Real dice")
    assert "Miss" in odo.submits(odo.chooses(panel, "Imp 1"), dice="2").public
    assert "Real dice" in panel.text
    points = night.sheet("Odo")["locus"]["points"]
    odo.presses(panel, "Locus")
    assert "Hit" in odo.chooses(panel, "Imp 2").public
    assert night.sheet("Odo")["locus"]["points"] == points - 1 and "Locus" not in panel.text


def test_the_picker_gives_numbers_and_pays_from_a_higher_counter(people, host, night):
    _, odo, _ = people
    play(night, ["set Odo --counters 'Slot2 2/2'", "turns start | 20,5,3,2"])
    panel = odo.presses(order(host), "Attack").reply
    assert "to hit" in (note := panel.menus[0]["options"][0]["description"]) and "@" not in note
    odo.chooses(panel, "frost")
    odo.presses(panel, "Slot2 (2 left)")
    assert "2nd-level slots 2 → 1" in odo.chooses(panel, "Imp 1", "Imp 2").private
    assert "1st-level slots 4 → 3" in odo.chooses(panel, "Imp 1").private


def test_a_player_makes_a_character_by_class_learns_spells_and_gains_a_level(people, host, night):
    wiz = host.member("Wanda")
    wiz("add", name="Wiz", abilities="INT 16", **{"class": "Wizard 4"})
    assert "Burning Hands" in wiz.sees("learn") and "Fireball" not in wiz.sees("learn")
    assert wiz.types("learn", "moves", "Fire Bolt, bu") == ["Fire Bolt, Burning Hands"]
    assert "now has Fire Bolt and Burning Hands" in wiz.sees("learn", moves="fire bolt, burning")
    risen = wiz("level", dice="6")
    assert "Wiz gains a level" in risen.public and "Fireball" in risen.private
    assert hp(night, "Wiz") == 24
    wiz("roll", text="burning hands", at="Imp 1, Imp 2", using="Slot3")
    assert "Slot3: 1/2" in wiz.sees("sheet")
    assert wiz("level", character="Odo").public == ""
