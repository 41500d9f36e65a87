"""Tags that end, the clock, refills and rests."""

import pytest
from msgspec.structs import replace

from boxcars import Campaign, Refusal
from boxcars.campaign import GM
from boxcars.campaign.exchange.exporting import export
from boxcars.errors import NotAllowed
from tests.fight.arena import sent
from tests.rules.scenes import play, scenes
from tests.table import player

CAST = [
    "rules --game 5e",
    "add Odo --abilities 'CON 14' --counters 'HP 30, Slot1 4/4, Channel 1/1 short, Hit Dice 5d8'",
    "add Bo --counters 'HP 20' --abilities 'CON 10'",
    "add Imp --monster --counters 'HP 20' --abilities 'CON 10'",
]
START = "turns start | 20,10,5"
"""Odo, then Bo, then the Imp."""
HP, DICE = "Odo.counters.HP.value", "Odo.counters.Hit Dice.value"


@pytest.fixture
def barrow():
    with Campaign.create(None, "Barrow", ["locus"]) as campaign:
        play(campaign, CAST)
        yield campaign


TAGS = {
    "a torch burns out by rounds, rests and passing time": [
        ("tag Bo torch --minutes 75", {"Bo.tags": {"torch": 750}}),
        ("end round", {"Bo.tags": {"torch": 749}}),
        ("pass 10m", {"Bo.tags": {"torch": 649}, "clock": 606}),
        ("rest party --short", {"Bo.tags": {"torch": 49}}),
        ("pass 5 minutes", {"Bo.tags": {}, "says": "Torch ends for Bo"}),
    ],
    "lengths of time": [
        ("pass 1h30m", {"seconds": 5400}),
        ("pass two days, 1 hour", {"seconds": 176400}),
        ("pass half an hour", {"seconds": 1800}),
        ("pass 1.5 hrs", {"seconds": 5400}),
        ("pass 10", "no length of time"),
        ("pass 0m", "no time at all"),
        ("pass 99999 days", "at most"),
        ("pass 600 rounds", {"seconds": 3600}),
        ("pass 1 turn", "does not count time in turns"),
        "rules --game osr",
        ("pass 2 turns", {"seconds": 1200}),
        ("tag Bo torch for 6 turns", {"Bo.tags": {"torch": 360}}),
        ("tag Bo range 30m", {"Bo.tags.range 30m": None}),
    ],
    "time that is undone goes back to the tags that it was taken from": [
        "tag Bo torch --minutes 60",
        "tag Odo blessed --rounds 300",
        "pass 10m",
        "tag Imp marked --minutes 10",
        "pass 1m",
        ("undo 8", {"Bo.tags.torch": 590, "Odo.tags.blessed": 290, "Imp.tags.marked": 90}),
        "pass 59m",
        "pass 1h",
        ("undo 12", "Undo entry 13 first"),
    ],
    "until the end of a turn": [
        START,
        'tag Imp dazed --until "end of Bo\'s turn"',
        'tag Imp slowed --until "the end of Odo’s next turn"',
        "tag Imp marked --until 'start of my next turn' --as Odo",
        ("next", {"Imp.tags": {"dazed": None, "slowed": None, "marked": None}}),
        ("next", {"Imp.tags": {"slowed": None, "marked": None}}),
        ("next", {"Imp.tags": {"slowed": None}}),
        ("next", {"Imp.tags": {}}),
    ],
    "with no order, or no such turn, the round's end stands for it": [
        "tag Bo dazed until end of turn",
        "tag Bo slowed --until 'end of their next turn'",
        ("end round", {"Bo.tags": {"slowed": None}}),
        ("end round", {"Bo.tags": {}}),
        START,
        'tag Bo dazed --until "end of Imp\'s turn"',
        "hurt Imp 20",
        "next",
        ("next", {"current": "Odo", "Bo.tags": {}}),
    ],
    "until a throw, which a monster makes at once and a character when they answer": [
        START,
        "tag Bo,Imp poisoned --until 'CON 11'",
        "tag Imp poisoned --rounds 2",
        "next",
        ("next", {"waiting": ["saving throw"]}),
        ("throw Bo | 11", {"Bo.tags": {}}),
        ("next | 11", {"Imp.tags": {"poisoned": 1}, "says": "Imp makes"}),
    ],
    "damage and healing come once in each round, and not to the dead": [
        "tag Bo burning --rounds 2 --gives 'hurt 1d6[fire] each turn'",
        "tag Imp mending --gives 'heal 3 each turn'",
        "hurt Imp 10",
        ("end round | 4", {"Bo.counters.HP.value": 16, "Imp.counters.HP.value": 13}),
        ("pass 3 rounds | 2", {"Bo.counters.HP.value": 14, "Imp.counters.HP.value": 20}),
        "hurt Imp 20",
        ("end round", {"Imp.counters.HP.value": 0}),
    ],
    "a fallen troll gets up to take its turn": [
        "rules --game basic",
        "tag Imp mending --gives 'regenerate 3'",
        START,
        "hurt Imp 20",
        "next",
        ("next", {"current": "Imp", "says": "back on their feet"}),
    ],
    "what would not end is refused": [
        ("tag Bo dazed --until dawn", "would never end"),
        ('tag Bo dazed --until "end of Zed\'s turn"', "No character is called 'Zed'"),
        ("tag Bo dazed --rounds 1 --minutes 1", "two lengths"),
        ("tag Bo dazed --gives wings", "is no effect"),
        ("tag Bo blessed --concentrate", "Who concentrates"),
    ],
    "a tag that is put on again is not cut short": [
        "tag Bo raging --minutes 1 --gives 'damage +2'",
        ("tag Bo Raging --rounds 1", {"Bo.tags": {"raging": 10}, "says": "for longer already"}),
        ("tag Bo raging --gives 'damage +3' --minutes 2", {"says": "in place of damage .2"}),
        "tag Bo raging --until 'end of turn'",
        ("end round", {"Bo.tags": {"raging": 19}}),
    ],
    "undo brings back no tag that its caster has let go": [
        "tag party blessed --concentrate --as Odo",
        "untag Bo blessed",
        "untag Odo concentration",
        ("undo 7", {"Bo.tags": {}}),
    ],
    "concentration": [
        "tag party blessed --rounds 10 --concentrate --as Odo",
        "tag Bo blessed --rounds 5 --concentrate --as Imp",
        ("tag Imp hexed --concentrate --as Odo", {"Odo.tags": {}, "Bo.tags": {"blessed": 5}}),
        ("tag Odo stunned", {"Imp.tags": {}, "says": "Odo stops concentrating on hexed"}),
        ("tag Imp hexed --concentrate --as Odo", "cannot concentrate"),
        ("untag Imp concentration", {"Bo.tags": {}}),
        "undo",
        ("retire Imp", {"Bo.tags": {}}),
        "undo",
        ("pass 1m", {"says": "Imp stops concentrating on blessed"}),
    ],
}

RESTS = {
    "each counter refills when it says": [
        "set Odo --counters 'Slot1 0, Channel 0, Wand 1/3 never, Parry 0/1 turn, THP 5'",
        ("end round", {"Odo.counters.Parry.value": 1, "Odo.counters.Channel.value": 0}),
        ("rest Odo --short", {"Odo.counters.Channel.value": 1, "Odo.counters.Slot1.value": 0}),
        ("rest Odo", {"Odo.counters.Slot1.value": 4, "Odo.counters.Wand.value": 1}),
        ("set Odo --counters 'Wand 1 long'", {"Odo.counters.THP.value": 0}),
        ("rest Odo --long", {"Odo.counters.Wand": {"value": 3, "max": 3}}),
    ],
    "a recharge is rolled once, at the start of its owner's turn": [
        "set Imp --counters 'Breath 0/1 (Recharge 5–6)'",
        "turns start | 20,5,10",
        ("next | 4", {"Imp.counters.Breath.value": 0}),
        "turns delay",
        ("next | 6", "rolls no dice"),
        *["next"] * 3,
        ("next | 5", {"current": "Imp", "Imp.counters.Breath.value": 1}),
        ("add Kid --like Imp", {"Kid.counters.Breath.refill": "recharge 5"}),
    ],
    "hit dice": [
        "hurt Odo 25",
        ("rest Odo --short --hit-dice 2 | 3,4", {HP: 16, DICE: 3, "waiting": ["hit die"]}),
        ("rest Odo --short --hit-dice 3 | 1,1,1", {HP: 25, "seconds": 0, "waiting": []}),
        ("rest Odo --short --hit-dice 1", "0 hit dice left"),
        ("rest Bo --short --hit-dice 1", "Hit Dice 5d8"),
        ("rest Odo", {HP: 30, DICE: 2}),
        ("rest Odo --short --hit-dice 1", {DICE: 2, "says": "nothing to heal"}),
    ],
    "those who rest one after another rest side by side": [
        ("rest Odo", {"seconds": 28800}),
        ("rest Bo", {"seconds": 0}),
        ("rest Odo", {"seconds": 28800}),
    ],
    "a day's rest in an old-school game may heal little": [
        "rules --game osr",
        "hurt Odo 10",
        ("rest party", {HP: 30}),
        "settings healing=slow",
        "hurt Odo 10",
        "change Odo Slot1 -2",
        ("rest party | 2", {HP: 22, "Odo.counters.Slot1.value": 4, "seconds": 86400}),
    ],
    "the unconscious rest only with someone who is up": [
        "rules --game basic",
        "hurt Odo 30",
        ("rest Odo", "cannot rest alone"),
        ("rest party --short", {HP: 0, "says": "Odo is unconscious, and is passed over"}),
        ("rest party", {HP: 30}),
        "hurt Odo 30",
        ("rest Odo --anyway", {HP: 30}),
    ],
    "the dying are passed over, and keep their turns": [
        "hurt Odo 30",
        ("rest party", {HP: 0, "says": "Odo is dying, and is passed over"}),
        (START, {"current": "Odo"}),
        ("roll 'death save' --as Odo | 20", {HP: 1}),
    ],
    "a maximum is a number too": [
        ("change Odo HP.max +7", {"Odo.counters.HP": {"value": 30, "max": 37}}),
        "heal Odo 5",
        ("undo 6", "Undo entry 7 first"),
        ("change Odo Slot1.max -1", {"Odo.counters.Slot1": {"value": 3, "max": 3}}),
        ("undo", {"Odo.counters.Slot1": {"value": 4, "max": 4}}),
        ("change Odo HP.max -37", "no more than 36"),
        ("change Odo CON.max +1", "no counter with a maximum"),
    ],
}


@scenes(TAGS | RESTS)
def test_scene(barrow, scene):
    play(barrow, scene)


def test_time_runs_offstage_and_tells_the_players_nothing_of_it(barrow):
    play(barrow, ["tag Imp hasted --minutes 5", "exit Imp", "pass 10m"])
    assert barrow.sheet("Imp")["tags"] == {}
    seen = barrow.log(by=player(barrow, "Bo"))[-1]
    assert (seen.title, seen.notes, seen.characters) == ("10 minutes pass", [], [])


def test_a_player_rests_neither_fallen_nor_in_a_fight_and_spends_a_hit_die_with_one_tap(barrow):
    odo = player(barrow, "Odo")
    play(barrow, ["hurt Odo 30"])
    with pytest.raises(NotAllowed, match="cannot rest"):
        barrow.perform(sent("rest Odo", odo))
    play(barrow, ["heal Odo 1", START])
    with pytest.raises(NotAllowed, match="in a fight"):
        barrow.perform(sent("rest Odo", odo))
    play(barrow, ["turns stop", "rest party --short", "note Later"])
    (offer,) = barrow.waiting(by=odo)
    answer = replace(barrow.answer_request(offer.id, 0), by=odo, dice="5")
    assert barrow.perform(answer).result["seconds"] == 0
    assert barrow.sheet("Odo")["counters"]["HP"]["value"] == 8


def test_a_hidden_tag_is_kept_from_its_bearer_too():
    def seen(secret):
        with Campaign.create(None, "Barrow", []) as campaign:
            play(campaign, [*CAST, START])
            bo = player(campaign, "Bo")
            campaign.perform(sent(secret, GM, hidden="gm"))
            assert ("cursed" in campaign.sheet("Bo")["tags"]) == secret.startswith("tag")
            play(campaign, ["next", "next", "next"])
            with pytest.raises(Refusal) as refusal:
                campaign.perform(sent("untag Bo cursed", bo))
            views = [str(refusal.value), campaign.party(by=bo), export(campaign, "sheets").data]
            for step in ("tag Bo cursed --rounds 1", "untag Bo cursed"):
                campaign.perform(sent(step, bo))
            play(campaign, ["pass 1m"])
            assert campaign.sheet("Bo")["tags"] == {}
            logs = campaign.log(by=bo), campaign.log(by=bo, character="Bo")
            return views, [[replace(one, time="") for one in log] for log in logs]

    assert seen("tag Bo cursed --rounds 3 --gives 'saves -2' --until 'CON 30'") == seen(
        "note Nothing"
    )


def test_a_player_hides_no_tag(barrow):
    with pytest.raises(NotAllowed, match="Only the GM may hide"):
        barrow.perform(sent("tag Bo cursed", player(barrow, "Bo"), hidden="gm"))
