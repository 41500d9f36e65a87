"""A spend in mid-roll is paid when it is chosen, refused if it cannot be, and stays paid."""

import pytest
from msgspec.structs import replace

from boxcars import Campaign, Refusal, Request
from boxcars.rulefiles import library
from boxcars.rulefiles.library.released import VERSIONS, fingerprint
from boxcars.rulefiles.parsing import read_file
from tests.rules.scenes import play, request_for, scenes
from tests.table import player

BENNIES, HP = "Bo.savage.bennies", "Bo.counters.HP.value"
SAVAGE = ["rules --add savage", "set Bo --bennies 1"]
DYING = ["rules --add deathsaves", "hurt Bo 20"]

SCENES = {
    "one benny is spent once": [
        *SAVAGE,
        "savage trait Bo | 2,2",
        "savage spend Bo",
        ("choose reroll | 5,2", "has 0 to spend"),
        ("choose keep", {BENNIES: 0, "grade": "failure"}),
    ],
    "a better reroll refunds nothing": [
        *SAVAGE,
        "savage trait Bo | 2,2",
        ("choose reroll | 2,3", {BENNIES: 0}),
        ("locus reroll Bo | 5,2", {BENNIES: 0, "grade": "success"}),
    ],
    "a reroll has only the bennies that are left": [
        *SAVAGE,
        "savage trait Bo --choose reroll | 2,2,2,3",
        ("locus reroll Bo | 2,2", {BENNIES: 0, "waiting": []}),
    ],
    "a reroll that is no better still pays": [
        *SAVAGE,
        "savage trait Bo | 2,2",
        "choose keep",
        "locus reroll Bo | 2,2",
        ("choose reroll | 1,1", {BENNIES: 0, "kept": "first"}),
        ("undo", {BENNIES: 1}),
    ],
    "a push's damage stays": [
        "rules --add yearzero",
        "yearzero roll Bo --base 2 --skill 0 | 1,2",
        ("choose push | 1", {"Bo.yearzero": {"damage": 2, "willpower": 2}}),
        "locus reroll Bo | 1,2",
        ("choose push | 3", {"Bo.yearzero.damage": 3, "kept": "first"}),
        "yearzero roll Bo --base 1 --skill 0 --choose push | 1",
        ("locus reroll Bo | 6", {"Bo.yearzero.damage": 4, "kept": "second"}),
    ],
    "momentum burns once": [
        "rules --add ironsworn",
        "set Bo --momentum 9",
        "ironsworn action Bo | 1,7,8",
        "ironsworn action Bo | 1,7,8",
        ("choose burn", {"Bo.ironsworn.momentum": 2, "grade": "strong hit"}),
        ("choose burn", "no longer has that momentum"),
    ],
    "a declared point takes nothing else": [
        "rules --add fate",
        ("fate roll Bo --opposition 8 --locus", {"Bo.fate.fate_points": 3, "success": True}),
    ],
    "a hard check fumbles by the number needed": [
        "rules --add percentile",
        "set Bo --luck 9",
        ("percentile check Bo --skill 60 --plain | 90,7", {"grade": "failure"}),
        ("percentile check Bo --skill 60 --hard | 90,7", {"grade": "fumble"}),
        "percentile check Bo --skill 60 --hard | 30,4",
        ("choose spend", {"grade": "hard success", "Bo.percentile.luck": 5}),
    ],
    "a choice is not carried into the next session": [
        *SAVAGE,
        "savage trait Bo | 2,2",
        ("end session", {"waiting": [], "says": "never finished"}),
    ],
    "within a grade, the better total stands": [
        "roll '2d6: 6- miss, 7+ hit' --as Bo | 1,2",
        ("locus reroll Bo | 2,3", {"kept": "second"}),
        "roll 'd%: 1-45 hit, 46-100 miss' --as Bo | 70",
        ("locus reroll Bo | 80", {"kept": "first"}),
    ],
    "no death save is rerolled once healed": [
        *DYING,
        "deathsaves save Bo | 5",
        ("heal Bo 8", {"Bo.deathsaves.failures": 0, "waiting": []}),
        ("locus reroll Bo | 20", "Cannot reroll|needs no death save"),
        ("undo", {"Bo.deathsaves.failures": 1, "waiting": ["wake", "hold", "reroll"]}),
        ("locus reroll Bo | 20", {HP: 1, "Bo.deathsaves.failures": 0}),
    ],
    "failures do not add up over two falls, and the dead stay dead": [
        *DYING,
        "deathsaves save Bo | 1",
        "heal Bo 1",
        "hurt Bo 1",
        ("deathsaves save Bo | 5", {"Bo.deathsaves.failures": 1}),
        ("deathsaves save Bo | 1", {"says": "dead", "waiting": ["reroll"]}),
        ("rest Bo", {HP: 0, "Bo.deathsaves.failures": 3}),
        ("heal Bo 2 --revive", {HP: 2, "Bo.deathsaves.failures": 0}),
    ],
}
OWN = """
name = "own"
[sheet.grit]
default = 3
[action.try]
roll = '''
let first = 1d6
choose boost from 0..2
let last = first + boost
last >= 8
'''
"""


@pytest.fixture
def table():
    with Campaign.create(None, "Library", ["locus"]) as campaign:
        play(campaign, ["add Bo --locus 5 --counters 'HP 12'"])
        yield campaign


@scenes(SCENES)
def test_scene(table, scene):
    play(table, scene)


def test_an_option_that_cannot_be_paid_is_not_on_offer(table):
    play(table, [*SAVAGE, "savage trait Bo | 2,2", "savage spend Bo"])
    assert {one.label: one.open for one in table.waiting()[0].choices} == {
        "keep": True,
        "reroll": False,
    }
    with pytest.raises(Refusal, match="0 to spend"):
        table.dry_run(Request("choose", {"option": "reroll"}))


def test_a_blind_save_is_not_settled_on_someone_who_has_been_healed(table):
    play(table, DYING)
    save = table.perform(Request("deathsaves.save", {"character": "Bo"}, dice="20", hidden="blind"))
    play(table, ["heal Bo 8", (f"settle {save.entry}", {HP: 8, "says": "Nothing follows"})])


def test_a_player_cannot_raise_their_own_dead(table):
    play(table, [*DYING, "deathsaves outcome Bo | 1,1"])
    for step in ("change Bo HP +1", "set Bo --counters 'HP 3'", "deathsaves clear Bo"):
        request = replace(request_for(step, table.rulebook), by=player(table, "Bo"))
        with pytest.raises(Refusal, match="Only the GM can bring them back"):
            table.perform(request)


def test_nothing_is_paid_for_a_choice_whose_target_has_gone(table):
    text = OWN.replace("[action.try]", "[action.try]\ntarget = true")
    table.do("rules", text=text + '[action.try.choice.boost]\npay = { grit = "boost" }')
    scene = ["add Orc --monster", "own try Bo Orc | 6", ("exit Orc", {"waiting": []})]
    play(table, [*scene, ("choose 2", "no longer in play")])


def test_locus_advice_counts_no_benny_twice(table):
    play(table, SAVAGE)
    with pytest.raises(Refusal, match="would no longer have"):
        table.ask(Request("locus.advise", {"roll": "savage trait Bo"}))
    plain = table.ask(Request("locus.advise", {"roll": "savage trait Bo --plain"}))
    assert {one["choice"]: one["value"] for one in plain.data["options"]}["keep"] == "3/4"


def test_a_choice_of_how_much_is_paid_for(table):
    table.do("rules", text=OWN + '[action.try.choice.boost]\npay = { grit = "boost" }')
    scene = ["own try Bo | 6", ("choose 2", {"success": True, "Bo.own.grit": 1})]
    play(table, [*scene, "own try Bo | 6", ("choose 2", "has 1 to spend")])


def test_a_declared_point_pays_no_price_that_is_written_as_a_loss(table):
    table.do("rules", text=OWN + 'lose = { grit = "boost" }')
    play(table, [("own try Bo --locus", {"success": True, "Bo.own.grit": 3})])


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ('[action.try.choice.bost]\npay = { grit = "1" }', "line 12.*Name boost"),
        ('[action.try.choice.boost]\npay = { grit = "last" }', "line 13.*cannot read last"),
    ],
)
def test_a_faulty_price_is_refused(table, lines, fault):
    with pytest.raises(Refusal, match=fault):
        table.do("rules", text=OWN + lines)


@pytest.mark.parametrize("name", library.names())
def test_todays_version_is_the_last_one_listed(name):
    assert fingerprint(library.text(name)) == VERSIONS[name][-1]


@pytest.mark.parametrize("name", library.names())
def test_each_choice_has_a_question_of_its_own(name):
    lines = [line.strip() for line in library.text(name).splitlines()]
    assert [one for one in lines if one.startswith("choose ") and not one.endswith("?")] == []


def test_a_choice_speaks_the_players_language():
    campaign = Campaign.create(None, "Deadwood", [])
    play(campaign, ["rules --add savage", "rules --add percentile", "add Ava --luck 60"])
    rolled = campaign.do("savage.trait", character="Ava", dice=[2, 3])
    assert (rolled.title, rolled.explanation) == ("Ava: Trait roll", "Trait die 6, target number 4")
    assert ([one.name for one in rolled.dice], rolled.reading) == (
        ["trait die", "wild die"],
        "rolled 3",
    )
    (offer,) = rolled.follow_ups
    assert [one.caption for one in offer.choices] == ["Keep the result", "Roll again (1 benny)"]
    again = replace(campaign.answer_request(offer.id, "reroll"), dice=[5, 1])
    assert campaign.perform(again).reading == "rolled 3, chose to roll again"
    (offer,) = campaign.do("percentile.check", character="Ava", dice=[60, 6]).follow_ups
    assert [one.cost for one in offer.choices] == ["", "16 luck"]


@pytest.mark.parametrize("name", library.names())
def test_each_action_has_a_label_and_each_input_its_help(name):
    for action in read_file(library.text(name)).action.values():
        asks = [line for line in action.roll.splitlines() if line.startswith("ask ")]
        assert action.label and [line for line in asks if "#" not in line] == []


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ('{ sise = "dice pool" }', "has no 'sise'. Did you mean size"),
        ('{ size = "" }', "must see the input size"),
        ("{ size = 3 }", "Give each name its words"),
    ],
)
def test_faulty_words_are_refused(table, words, fault):
    text = f'name = "own"\n[action.try]\nroll = "ask size = 2; size d6"\nwords = {words}'
    with pytest.raises(Refusal, match=f"line 4.*{fault}"):
        table.do("rules", text=text)
