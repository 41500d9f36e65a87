"""A night of 5e at the terminal, command by command."""

import pytest

from tests.cli.test_help import completions
from tests.table import boxcars

PREPARATION = """
new Barrow --game 5e --rules locus
add Odo --abilities "STR 12, DEX 10, CON 14, INT 10, WIS 16, CHA 11" --locus 4 \
    --counters "Level 5, HP 30, AC 16, Slot1 4/4, Channel 1/1 short" \
    --trained "WIS save, Medicine, Insight x2" --gear "Gold 15, Torch 6, Rope"
add Bo --abilities "STR 16, DEX 14, CON 12" --counters "Level 5, HP 20, AC 15" --locus 2
add Imp --monster --count 2 --abilities "DEX 16, CON 12" --counters "HP 20, AC 13" \
    --resists cold --immune "fire, poisoned" --vulnerable radiant
save mace "1d20+@Prof+@STR.mod >= @target.AC" --damage "1d6[bludgeoning]+@STR.mod" --as Odo
save cure --heal "1d8+@WIS.mod" --cost Slot1 --as Odo
save bless --tag blessed --rounds 10 --concentrate --cost Slot1 --as Odo
save frost --saving-throw "DEX 14" --half --damage "3d6[cold]" --cost Slot1 --as Odo
save venom --saving-throw "CON 11" --tag poisoned --minutes 60 --as "Imp 1"
save sting "1d20+5 >= @target.AC" --damage "1d4[piercing]+3" --then venom --as "Imp 1"
save flurry --routine "sting, sting" --as "Imp 1"
"""


def done(line):
    ran = boxcars(line)
    assert ran.status == 0, (line, ran.err)
    return ran


@pytest.fixture(autouse=True)
def barrow(private_home, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for line in PREPARATION.strip().splitlines():
        done(line)


def sheet(name):
    return done(f"sheet '{name}' --json").json


def left(name, counter="HP"):
    return sheet(name)["counters"][counter]["value"]


@pytest.mark.parametrize("json", ["", " --json"])
def test_the_night(json):
    def latest(line):
        done(line + json)
        return done("log --json --limit 1").json["entries"][0]

    assert latest("roll Medicine --as Odo --dice 10")["result"]["total"] == 16
    assert latest("roll 'WIS save DC 15' --as Odo --dice 9")["result"]["success"] is True
    assert len(latest("ask party 'Perception DC 13'")["follow_ups"]) == 2
    latest("roll frost --as Odo --at Imps --dice 4,4,3,15,2")
    assert [left("Imp 1"), left("Imp 2")] == [18, 15]
    (throw,) = latest("roll sting --as 'Imp 1' --at Bo --dice 12,2")["follow_ups"]
    assert f"boxcars answer {throw['id']}" in done("waiting").out
    latest(f"answer {throw['id']} --dice 3")
    assert "poisoned" in sheet("Bo")["tags"]
    latest("roll cure --as Odo --at Bo --dice 1")
    assert [left("Bo"), left("Odo", "Slot1")] == [19, 2]
    latest("give Odo Bo 'Gold 10'")
    assert sheet("Odo")["gear"] == {"Gold": 5, "Torch": 6, "Rope": 1}
    latest("rest party --short")
    assert sheet("Bo")["tags"] == {}

    (throw,) = latest("roll sting --as 'Imp 1' --at Bo --dice 12,2")["follow_ups"]
    assert latest(f"answer {throw['id']} --locus")["result"]["success"] is True
    assert sheet("Bo")["locus"]["points"] == 1


def test_odds_of_a_move_say_what_is_counted_and_what_each_target_can_expect():
    shown = done("roll frost --as Odo --at Imps --odds").out
    assert "how many times it lands" in shown and "resists cold" in shown
    targets = done("roll frost --as Odo --at Imps --odds --json").json["targets"]
    assert [(one["name"], one["lands"]) for one in targets] == [("Imp 1", "1/2"), ("Imp 2", "1/2")]
    assert left("Odo", "Slot1") == 4


def test_sheets_show_state_gear_training_and_the_numbers_of_checks():
    done("turns start")
    done("tag Odo poisoned")
    done("hurt Bo 20")
    shown = " ".join(done("sheet Odo").out.split())
    for words in ("Insight +9", "WIS save +6", "WIS DC 14", "poisoned: attacks dis", "Gold 15"):
        assert words in shown
    assert sheet("Odo")["checks"]["Medicine"] == "+6"
    party = done("party").out
    assert all(words in party for words in ("State dying", "Gold 15", "Insight x2"))
    assert "dying" in done("turns").out


def test_a_sheet_in_json_is_imported_with_what_it_is_trained_in_and_resists(tmp_path):
    done("set Odo --resists 'cold, nonmagical slashing'")
    before = sheet("Odo")
    (tmp_path / "odo.json").write_text(done("sheet Odo --json").out)
    done("new Crypt --game 5e --rules locus")
    assert "Left out" not in boxcars("import", tmp_path / "odo.json").out
    assert sheet("Odo") == before


def test_help_has_what_the_game_uses():
    shown = {command: done(f"{command} --help").out for command in ("add", "save")}
    assert all(flag in shown["add"] for flag in ("--trained", "--resists", "--gear", "--locus"))
    assert "--concentrate" in shown["save"] and "--skill" not in shown["save"]
    assert all(len(text.splitlines()) <= 30 for text in shown.values())
    done("new Spinward --game traveller")
    assert "--skill" in done("save --help").out and "--trained" not in done("add --help").out


def test_completion_has_checks_moves_tags_and_further_targets():
    assert completions("roll --as Odo me") == ["Medicine"]
    assert completions("roll --as Odo fr") == ["frost"]
    assert completions("ask party perc") == ["Perception"]
    assert completions("tag Bo fae") == ['"faerie fire"']
    assert completions("roll cure --as Odo --at ")[:2] == ["Odo", "Bo"]
    assert completions("roll frost --as Odo --at ")[0] == '"Imp 1"'
    assert completions("roll bless --as Odo --at Odo,b") == ["Odo,Bo"]
    assert completions("save ward --as Odo --cost sl") == ["Slot1"]


def test_the_prompt_takes_a_check_or_a_move_by_its_name(monkeypatch):
    typed = iter(["as Odo", "Stealth adv DC 12 --dice 3,12", "cure on Odo, Bo", "quit"])
    monkeypatch.setattr("builtins.input", lambda: next(typed))
    shown = done("play").out
    assert "Success (12)" in shown and "Odo uses cure on Odo and Bo" in shown


def test_the_prompt_takes_a_target_with_no_at_and_says_what_else_may_follow(monkeypatch):
    typed = iter(["as Odo", "mace Imp 2", "frost Slot2", "quit"])
    monkeypatch.setattr("builtins.input", lambda: next(typed))
    ran = done("play")
    assert "Odo attacks Imp 2 with mace" in ran.out and "--using" in ran.err


def test_words_that_people_try_first_are_taken_or_lead_on():
    assert done("forecast 'Imp 1' --json").json == done("forecast --against 'Imp 1' --json").json
    assert "take a short rest" in done("rest party short").out
    done("add Long --counters 'HP 5'")
    assert "Long rests" in done("rest long").out
    assert "stop" in boxcars("turns end").err
    assert "level, learn" in done("--help").out and "--using" in done("roll --help").out
    done("new Plain --game basic")
    assert "learn" not in done("--help").out
