"""A forecast plays what the table would, and says what it cannot play."""

import json
from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest
from msgspec.structs import replace

from boxcars import Campaign, Refusal
from boxcars.campaign import exchange
from boxcars.core.forecast import outlook
from tests.fight.arena import sent
from tests.games.barrow import barrow
from tests.games.test_game_files import BARROWS
from tests.rules.scenes import play, request_for
from tests.table import player

HALF = Fraction(1, 2)
DUEL = [
    "add Ava --counters 'HP 4'",
    "add Orc --monster --counters 'HP 5'",
    "save jab 1d2>=2 --damage 1d2 --as Ava",
    "save axe 1d2>=2 --damage 2 --as Orc",
]


def seated(*steps, game="basic", rules=()):
    campaign = Campaign.create(None, "Arena", list(rules), game=game)
    play(campaign, steps)
    return campaign


def forecast(campaign, flags=""):
    return campaign.ask(request_for(f"forecast {flags}", campaign.rulebook)).data


def win(campaign, flags=""):
    found = forecast(campaign, flags)
    assert found["exact"] and not found["left_out"]
    return Fraction(found["win"])


# The slow and simple way: each turn gives every way in which it can leave the numbers.
def hurt(state, who, damage):
    return state | {who: max(state[who] - damage, 0)}


def swing(enemies, *damages):
    """It hits the first of them who stands, half of the time."""

    def step(state):
        target = next((one for one in enemies if state[one]), enemies[0])
        hits = [(hurt(state, target, one), HALF / len(damages)) for one in damages]
        return [(state, HALF), *hits]

    return step


def turn(who, *steps):
    def taken(state):
        ways = [(state, 1)]
        for step in steps:
            ways = [
                (after, chance * share)
                for now, chance in ways
                for after, share in (step(now) if now[who] else [(now, 1)])
            ]
        return ways

    return taken


def enumerated(start, rounds, heroes=("Ava",), foes=("Orc",)):
    """The chance to win. `rounds` are the orders of turns that a round may have, with chances."""
    waiting, won = {tuple(start.items()): 1.0}, 0
    while sum(waiting.values()) > 1e-11:
        following = defaultdict(float)
        for turns, likely in rounds:
            now = {state: chance * likely for state, chance in waiting.items()}
            for one in turns:
                then = defaultdict(float)
                for state, chance in now.items():
                    for after, share in one(dict(state)):
                        if not any(map(after.get, foes)):
                            won += chance * share
                        elif any(map(after.get, heroes)):
                            then[tuple(after.items())] += chance * share
                now = then
            for state, chance in now.items():
                following[state] += chance
        waiting = following
    return pytest.approx(won, abs=1e-9)


JAB, AXE = swing(["Orc"], 1, 2), swing(["Ava"], 2)
JAB_ON = swing(["Orc", "Imp"], 1, 2)
START = {"Ava": 4, "Orc": 5}
IMP = ["add Imp --monster --counters 'HP 2'", "save claw 1d2>=2 --damage 1 --as Imp"]
IMPS_TURN = turn("Imp", swing(["Ava"], 1))


def spending(name, step, otherwise):
    return lambda state: step(state | {name: state[name] - 1}) if state[name] else otherwise(state)


def blast(state):
    """One roll of 1d2+2 for both, and a throw for half that each makes on 11 or more."""
    return [
        (hurt(hurt(state, "Orc", rolled // orc), "Imp", rolled // imp), HALF**3)
        for rolled, orc, imp in product((3, 4), (1, 2), (1, 2))
    ]


def breath(state):
    return [(hurt(state, "Ava", 3), HALF), (state, HALF)]


def recharge(state):
    return [(state | {"Breath": 1}, Fraction(1, 3)), (state, Fraction(2, 3))]


def smite(state):
    return [(state, HALF), (hurt(state, "Orc", 3) | {"Slot": state["Slot"] - 1}, HALF)]


FIGHTS = {
    "a routine goes on to the next target": (
        [*IMP, "save flurry --routine 'jab x3' --as Ava"],
        START | {"Imp": 2},
        [turn("Ava", JAB_ON, JAB_ON, JAB_ON), turn("Orc", AXE), IMPS_TURN],
    ),
    "a blast is rolled once for two, while its slots last": (
        [
            *IMP,
            "set Orc,Imp --abilities 'DEX 10'",
            "set Ava --counters 'Slot 1/3'",
            "save blast --saving-throw 'DEX 11' --half --damage 1d2+2 --cost Slot --as Ava",
        ],
        START | {"Imp": 2, "Slot": 1},
        [turn("Ava", spending("Slot", blast, JAB_ON)), turn("Orc", AXE), IMPS_TURN],
    ),
    "a resistance makes another move the better": (
        ["set Orc --resists fire", "save torch 1d2>=2 --damage 3[fire] --as Ava"],
        START,
        [turn("Ava", JAB), turn("Orc", AXE)],
    ),
    "arrows run out": (
        ["set Ava --gear 'Arrows 2'", "save bow 1d2>=2 --damage 3 --cost Arrows --as Ava"],
        START | {"Arrows": 2},
        [turn("Ava", spending("Arrows", swing(["Orc"], 3), JAB)), turn("Orc", AXE)],
    ),
    "what follows a hit is paid for only then, and never made alone": (
        [
            "set Ava --counters 'Slot 1/1'",
            "save smite --damage 2 --cost Slot --as Ava",
            "save strike 1d2>=2 --damage 1 --then smite --as Ava",
        ],
        START | {"Slot": 1},
        [turn("Ava", lambda state: (smite if state["Slot"] else JAB)(state)), turn("Orc", AXE)],
    ),
    "a breath recharges": (
        [
            "set Ava --abilities 'CON 10'",
            "set Orc --counters 'Breath 0/1 recharge 5'",
            "save breath --saving-throw 'CON 11' --damage 3 --cost Breath --as Orc",
        ],
        START | {"Breath": 0},
        [turn("Ava", JAB), turn("Orc", recharge, spending("Breath", breath, AXE))],
    ),
    "a use comes back each turn": (
        [
            "set Ava --counters 'Sneak 1/1 turn'",
            "save stab 1d2>=2 --damage 3 --cost Sneak --as Ava",
        ],
        START,
        [turn("Ava", swing(["Orc"], 3)), turn("Orc", AXE)],
    ),
    "regeneration stops at the maximum": (
        ["tag Orc regenerating --gives 'heal 1 each turn'"],
        START,
        [turn("Ava", JAB), turn("Orc", lambda s: [(s | {"Orc": min(s["Orc"] + 1, 5)}, 1)], AXE)],
    ),
    "someone at the back burns": (
        [
            *IMP,
            "set Imp --vulnerable fire",
            "tag Imp burning --gives 'hurt (1d2-1)[fire] each turn'",
        ],
        START | {"Imp": 2},
        [turn("Ava", JAB_ON), turn("Orc", AXE), turn("Imp", swing(["Imp"], 2), swing(["Ava"], 1))],
    ),
    "tags count, and the helpless only stand there": (
        [*IMP, "tag Imp asleep --gives 'cannot act'", "tag Ava raging --gives 'damage +1'"],
        START | {"Imp": 2},
        [turn("Ava", swing(["Orc", "Imp"], 2, 3)), turn("Orc", AXE)],
    ),
    "the campaign's moves are for whoever can pay, or has no attack": (
        [
            "forget axe --as Orc",
            "set Ava --counters 'Wand 1/1'",
            "save club 1d2>=2 --damage 2",
            "save pit --damage 9",
            "save zap 1d2>=2 --damage 4 --cost Wand",
        ],
        START | {"Wand": 1},
        [turn("Ava", spending("Wand", swing(["Orc"], 4), JAB)), turn("Orc", AXE)],
    ),
}


@pytest.mark.parametrize(("steps", "start", "turns"), FIGHTS.values(), ids=FIGHTS)
def test_it_is_exact_and_its_simulation_is_close(steps, start, turns, monkeypatch):
    campaign = seated(*DUEL, *steps)
    assert win(campaign) == enumerated(start, [(turns, 1)], foes=start.keys() & {"Orc", "Imp"})
    exact = forecast(campaign)
    monkeypatch.setattr(outlook, "MAX_SIZE", 0)
    monkeypatch.setattr(outlook, "MAX_FIGHTS", 2000)
    found = forecast(campaign)
    for name in ("win", "rounds"):
        assert abs(Fraction(found[name]) - Fraction(exact[name])) < 2 * found[f"{name}_error"]
    for side, name in product(("party", "monsters"), ("down", "hits")):
        for one, other in zip(found[side], exact[side], strict=True):
            assert abs(Fraction(one[name]) - Fraction(other[name])) < 0.1


def test_the_sides_roll_for_each_round():
    campaign = seated(*DUEL, game="osr")
    turns = [turn("Ava", JAB), turn("Orc", AXE)]
    assert win(campaign) == enumerated(START, [(turns, 21 / 36), (turns[::-1], 15 / 36)])
    worth = forecast(campaign)["worth"][0]
    play(campaign, ["turns start | 1,6"])
    assert forecast(campaign)["win"] == worth["without"]["win"]
    play(campaign, ["next", "next | 6,1"])
    assert forecast(campaign)["win"] == worth["with"]["win"]
    play(campaign, ["next", "next | 1,6", "next"])
    assert win(campaign) > Fraction(worth["with"]["win"])


def test_the_turn_at_hand_has_had_its_harm():
    steps = ["set Ava --counters 'HP 2/2'", "tag Ava burning --gives 'hurt 1 each turn'"]
    campaign = seated(*DUEL, *steps, "hurt Orc 4")
    before = win(campaign)
    play(campaign, [("turns start --roll 1d20 | 20,1", {"Ava.counters.HP.value": 1})])
    assert before == win(campaign) == HALF


def test_armour_and_a_reserve_are_the_games():
    campaign = seated(game=BARROWS)
    steps = [
        "add Ava --counters 'HP 1' --abilities 'STR 3'",
        "add Orc --monster --counters 'HP 2, Armour 1' --abilities 'STR 3'",
        "save jab 1d2>=2 --damage 1d2+1 --as Ava",
        DUEL[3],
    ]
    play(campaign, steps)
    assert win(campaign) == win(seated(*DUEL))
    play(campaign, ["hurt Ava 2"])
    assert win(campaign) == win(seated(*DUEL, "hurt Ava 2"))


def test_an_animal_falls_at_the_end_of_its_hits():
    beast = "add Orc --monster --counters 'Hits 5, Hits to Kill 9'"
    campaign = seated(DUEL[0], beast, *DUEL[2:], game="traveller", rules=["xp"])
    assert win(campaign) == win(seated(*DUEL))
    play(campaign, ["save rifle --skill Rifle --damage 3D --as Ava"])
    assert forecast(campaign)["left_out"] == []


def test_first_blood_falls_whole_at_random_and_later_dice_on_the_highest():
    """Ava always hits, and the Orc's first blow fells her. So she wins if one shot is enough."""
    steps = ["add Ava --counters 'HP 1' --skills Rifle-6", "add Orc --monster --upp 59A777"]
    steps += [
        "save rifle --skill Rifle --damage 2D --as Ava",
        "save axe 1d2>=1 --damage 2 --as Orc",
    ]
    campaign = seated(*steps, game="traveller", rules=["xp"])
    assert forecast(campaign)["left_out"] == []
    assert win(campaign) == Fraction(30 + 10 + 6, 3 * 36)
    play(campaign, ["xp wound Orc DEX --damage 5", "xp wound Orc END --damage 4"])
    # With 5, 4 and 6 left: a 6 first, or else a 5 or a 6 second.
    assert win(campaign) == 1 - Fraction(5, 6) * Fraction(4, 6)


def test_the_dying_are_down_and_whoever_locus_keeps_up_falls_at_a_blow():
    campaign = seated(*DUEL, "set Ava --locus 1", "hurt Ava 4", game="5e", rules=["locus"])
    with pytest.raises(Refusal, match="That fight is over"):
        forecast(campaign)
    play(campaign, ["locus wake Ava | 6"])
    assert win(campaign) == win(seated(*DUEL, "hurt Ava 3"))


def test_a_point_goes_on_a_routines_first_roll():
    steps = ["set Ava --locus 1", "hurt Orc 4", "save flurry --routine 'jab x2' --as Ava"]
    assert win(seated(*DUEL, *steps, rules=["locus"]), "--locus") == 1


def test_copies_are_fresh_but_keep_their_regeneration():
    troll = ["tag Orc regenerating --gives 'heal 1 each turn'", "set Orc --counters 'Rage 1/1'"]
    troll += ["save smash 1d2>=2 --damage 4 --cost Rage --as Orc"]
    worn = ["hurt Orc 2", "change Orc Rage -1", "tag Orc asleep --gives 'cannot act'"]
    campaign = seated(*DUEL, *troll, *worn)
    before = campaign.party()
    assert win(campaign, "--against Orc --count 1") == win(seated(*DUEL, *troll))
    assert campaign.party() == before


def test_how_many_a_blast_strikes_is_said_and_can_be_set():
    campaign = seated(*DUEL, *FIGHTS["a blast is rolled once for two, while its slots last"][0])
    assert "Blast strikes up to 2 at once." in forecast(campaign)["assumptions"]
    for against in ("", "--against Imp --count 2"):
        assert win(campaign, f"{against} --area 1") < win(campaign, against)


def block(words):
    return f'set Orc --stat-block "{words}"'


LEFT_OUT = [
    ([block("Spellcasting. It is an 18th-level spellcaster.")], "Orc: Spellcasting", "upper"),
    ([block("It can take 3 legendary actions.")], "Orc: Legendary actions", "upper"),
    ([block("Aggressive. It runs. Multiattack. It makes two.")], "Orc: Multiattack", "upper"),
    ([block("Axe. The target must make a DC 9 STR save.")], "Orc: what else Axe does", "upper"),
    ([block("Damage Vulnerabilities: fire")], "Orc: Damage Vulnerabilities", "lower"),
    ([block("Challenge 12.")], "Orc: whatever else makes it Challenge 12", "upper"),
    (["set Orc --notes 'Its touch paralyses'"], "Orc: 'Its touch paralyses'", "upper"),
    (["set Orc --counters 'Slot9 1'"], "Orc: Slot9", "upper"),
    (["save breath 8d6 --as Orc"], "Orc: breath", "upper"),
    (["forget axe --as Orc"], "Orc: any way to do harm", "upper"),
    (["save bolt 1d20>=@target.AC --damage 9 --as Orc"], "Orc: the move bolt", "upper"),
    (["save trip --tag prone --as Orc"], "Orc: the tag prone from trip", "upper"),
    (["save cure --heal 1d8 --as Ava"], "Ava: the healing of cure", "lower"),
    (["tag Ava raging --gives 'damage +2' --rounds 2"], "Ava: the end of being raging", "upper"),
    (["tag Ava weak --gives 'damage -1' --rounds 2"], "Ava: the end of being weak", "lower"),
    (["turns start --roll 1d20", "turns add Lair --initiative 20"], "Lair: its turn", "upper"),
    (["save cure --heal 1 --as Ava", "save mend --heal 1 --as Orc"], "Orc: the heal", "neither"),
]


@pytest.mark.parametrize(("steps", "named", "bound"), LEFT_OUT, ids=[one[1] for one in LEFT_OUT])
def test_what_is_not_played_comes_first(steps, named, bound):
    campaign = seated(*DUEL, *steps)
    report = campaign.ask(request_for("forecast"))
    assert report.data["left_out"][0].startswith(named)
    assert report.data["bound"] == bound
    assert report.blocks[0].startswith(f"Left out of this forecast: {named}")
    assert bound in report.blocks[0]
    assert ("wins at most" in report.blocks[0]) == (bound == "upper")


@pytest.mark.parametrize("flag", ["--difficulty hard", "--win 50%"])
def test_no_count_is_advised_for_a_fight_that_was_not_played(flag):
    with pytest.raises(Refusal, match=r"Orc: Spellcasting.*--count"):
        forecast(seated(*DUEL, *LEFT_OUT[0][0]), f"--against Orc {flag}")


@pytest.mark.parametrize(
    "steps",
    [
        [block("Challenge 0.25. Nimble Escape. It can Disengage or Hide as a bonus action.")],
        [block("Keen Smell. It has advantage on Wisdom (Perception) checks that rely on smell.")],
        [block("Axe. Hit: 5 (1d8 + 1) slashing damage, or 6 (1d10 + 1) with two hands.")],
        [block("Multiattack. It makes two attacks."), "save both --routine 'axe x2' --as Orc"],
        [block("Regeneration. It regains 1."), "tag Orc regrowing --gives 'heal 1 each turn'"],
        ["set Orc --notes 'Guards the bridge, and owes Ava 3 gold.'"],
        ["set Ava --counters 'Slot 0/2'", "save cure --heal 1d8 --cost Slot --as Ava"],
        ["tag Ava weak --gives 'damage -1' --minutes 60", "tag Ava muddy --rounds 1"],
    ],
)
def test_what_is_played_or_cannot_matter_is_not_listed(steps):
    found = forecast(seated(*DUEL, *steps))
    assert (found["left_out"], found["bound"]) == ([], None)


def test_a_throw_that_waits_is_left_out():
    campaign = barrow()
    play(campaign, ["roll sting --as 'Imp 1' --at Bo | 12,2"])
    assert "Bo: a saving throw that waits" in forecast(campaign, "--party Bo")["left_out"]


def test_a_player_learns_no_secret():
    campaign = seated(*DUEL, "settings monster_numbers=shown")
    asked = sent("forecast", player(campaign, "Ava"))
    before = campaign.ask(asked).data
    play(campaign, [*LEFT_OUT[0][0], "set Orc --notes 'Casts fireball'"])
    campaign.perform(replace(request_for("tag Orc held --gives 'cannot act'"), hidden="gm"))
    assert campaign.ask(asked).data == before
    assert before["bound"] == "neither"
    assert forecast(campaign)["win"] == "1"


def test_an_imported_monster_says_what_it_cannot_do_here():
    dagger = {"name": "Dagger", "desc": "Attack: +6 to hit. Hit: 4 (1d4 + 2) piercing damage."}
    spells = {"name": "Spellcasting", "desc": "It knows many spells.\n- At will: light"}
    common = {"hit_points": 9, "armor_class": 12, "challenge_rating": 1, "actions": [dagger]}
    mage = {"name": "Mage", "special_abilities": [spells], "damage_resistances": ["cold"]}
    bestiary = json.dumps([mage | common, {"name": "Thief"} | common]).encode()
    campaign = seated("add Ava --counters 'HP 4, AC 12'", DUEL[2])
    exchange.import_party(campaign, bestiary, "bestiary.json")
    assert forecast(campaign, "--against Thief")["left_out"] == []
    left_out = forecast(campaign, "--against Mage")["left_out"]
    assert left_out == ["Mage: Spellcasting"]
