"""Two campaigns that differ only in what Ava's player may not know, played side by side.

A step is left out if it would rightly tell the two apart, as `by_right` sets out. After any other
step, all that is sent to her player must be the same, byte for byte.
"""

import random
import re
import time
from contextlib import contextmanager
from itertools import zip_longest

import msgspec
from msgspec.structs import replace

from boxcars import Campaign, Refusal, Rulebook
from boxcars.campaign import GM
from boxcars.campaign.commands.text import read_command
from boxcars.campaign.store.entry import AMOUNT
from boxcars.campaign.workers.pool import QuestionPool
from boxcars.core.rolls.moves.move import Move, MoveResult
from boxcars.kit.game.asks import is_blind
from boxcars.kit.game.countdowns import countdowns
from boxcars.kit.game.life import any_empty, health, lives, state
from boxcars.kit.play.common import CommonSettings, common
from tests.durability.choosing import Chooser, real_dice, steady_dice
from tests.durability.evening import MOVES
from tests.durability.skirmish import Fighting, new_skirmish, one_way
from tests.rulefiles.files import GRIT
from tests.table import player

AVA = "#3.1"
_SEEN = (
    r" is (bloodied|down|dying|dead|unconscious|seriously|out of)| (makes|fails) the .* to "
    r"| dies\.|^The order: "
)
# Each {first|second} is a secret. Troll differs only in what enters no roll of Ava's.
SET_UP = [
    "add Troh --upp 7A8965 --skills 'AutoPistol-0, Engineering-2, Navigation-{1|3}, Strike-2, "
    "Parry-2' --xp {8|13} --locus {5|9} --reserve {1|4} --momentum {2|3} --pools 'Rage {4|5}, "
    "Grace 3, Precognition {2|4}' --notes {spy|heir} --counters 'HP {20|26}, AC {12|14}' "
    "--own-notes {rich|poor}",
    "add Ava --upp 989777 --skills 'Strike-3, Parry-3, Engineering-1' --xp 9 --locus 9 --weapon 4 "
    "--pools 'Rage 4, Grace 3, Precognition 2' --armor 2 --notes {changeling|cursed} "
    "--counters 'HP 30, AC 15'",
    "add Troll --monster --skills 'Strike-1, Parry-1, Swim-{0|4}' --weapon 3 --armor 2 "
    "--pools 'HIGH {6|9}, LOW {4|7}' --notes {'fears fire'|'fears water'}",
    "add Wight --monster --upp {A77777|C98654} --skills 'Strike-{2|3}, Parry-{1|2}' --xp {6|7} "
    "--pools 'HIGH {5|8}' --armor {0|1} --weapon {1|2} --locus {2|4} --condition 2 --dp {12|17} "
    "--bleeding heavy --counters 'HP {40|46}, AC {13|16}' --group {crypt|barrow}",
    "add Zed --upp {F37777|D59777} --skills 'Engineering-{0|1}' --xp {4|6} --locus {6|4} "
    "--condition 3 --dp {9|14} --bleeding {light|heavy}",
    "add {Dragon|Lich} --monster --offstage --counters 'HP {90|70}' --group {lair|tower}",
    "add Lurker --monster --offstage --counters 'HP {20|24}, AC {11|12}' --pools 'LOW {3|4}'",
    "encounter {Raid|Siege} '{2|3} Lurker, {Dragon|Lich}'",
    "save {Ambush|Treasure} {1d6|3d8} --gm-only",
    "save {Omens|Rumours} '{1-2|1-5} {crows|rain}\n{3-6|6} {1d4 owls|fog}'",
    "save {Knife|Pistol} {1d4|3d6} --as Troh",
    "ask Ava,Troh '1d20 >= {8|15}' --label Listen --blind",
    "save {Claw|Bite} {1d8|2d4} --as Troll",
]
UNDER_RULE_FILE = ["set Troh --grit {1|5} --nerve {0|1}", "set Wight --grit {3|4} --nerve {2|1}"]
HIDDEN = ["countdown {Doom|Alarm} +{1|2} --size {4|6}", "note {poisoned|haunted}"]


def _made(side, folder):
    path = folder and folder / str(side) / "night.boxcars"
    rulebook = Rulebook([MOVES])
    if path:
        path.parent.mkdir()
    campaign = Campaign.create(path, "Spinward", rulebook.names(), rulebook=rulebook)
    for line in SET_UP:
        campaign.perform(read_command(one_way(line, side), rulebook))
    campaign.do("rules", text=GRIT)
    for line in UNDER_RULE_FILE:
        campaign.perform(read_command(one_way(line, side), campaign.rulebook))
    for line in HIDDEN:
        campaign.perform(replace(read_command(one_way(line, side), rulebook), hidden="gm"))
    return campaign


def _is_recharge(entry, roll):
    return roll.check["text"] == "1d6" and entry.action not in ("hurt", "heal", "enter", "add")


def _of_a_move(table, roll):
    """Its grades, its amounts as rolled, its DC, and the totals that player characters roll."""
    plan = msgspec.convert(roll.check, Move).plan
    for landing in msgspec.convert(roll.result, MoveResult).landings:
        strike = plan.strike(landing.at)
        yield strike.move, strike.target, strike.demand, landing.grade, landing.amounts
        roller = strike.source if strike.hit else strike.target
        if landing.roll and roller and not table.cast[roller].monster:
            yield landing.roll.total, not strike.hit and landing.roll.target


def by_right(builder, viewer):
    """What a player may know once an entry is made. It is worked out here from the facts alone."""
    table, entry = builder.table, builder.finish()
    documents = table.documents
    own = {name: one for name, one in documents.get(f"character/{AVA}").items() if name != "notes"}
    known = [own, documents.get("campaign"), documents.under("settings/"), entry.seen_by]
    known += [documents.get("turns", None), countdowns(documents, hidden=False)]
    for one in (one for one in table.cast.everyone() if not common(one).offstage):
        down = [any_empty(bars) for _, bars in lives(table, one) if one.monster or any_empty(bars)]
        known.append((one.name, one.monster, one.retired, down, health(table, one)))
        known += [one.id, common(one).tags, state(table, one)]
        if one.monster and table.settings(CommonSettings).monster_numbers == "shown":
            known.append(one.stored())
    # A roll in the open shows its dice and its grade. A player's character's also shows the
    # numbers that enter it, and what it offers them.
    for roll in entry.rolls if viewer.sees(entry.seen_by) else ():
        roller = roll.check.get("character")
        if roll.kind == AMOUNT and (roll.check.get("is_check") or _is_recharge(entry, roll)):
            continue
        known += [roll.faces, roll.result.get("grade"), entry.result.get("kept")]
        if "landings" in roll.result:
            known += _of_a_move(table, roll)
        elif not (roller and table.cast[roller].monster):
            known += [roll.check | {"on": None}, roll.result, entry.explanation]
    # All see which blow bloodies or fells, and how a monster's throw against a tag goes.
    said = [
        one if type(one) is str else one.others for one in entry.notes if viewer.sees(entry.seen_by)
    ]
    known += [one for one in enumerate(filter(None, said)) if re.search(_SEEN, one[1])]
    for offer in table.waiting():
        if viewer.sees(offer.seen_by) and not (offer.owner and table.cast[offer.owner].monster):
            choices = [(one.arguments, table.is_open(offer, one)) for one in offer.choices]
            known.append((offer.id, offer.kind, offer.quiet, is_blind(offer) or choices))
    return msgspec.json.encode(known)


class Twins:
    """With a `game`, they play its skirmish."""

    def __init__(self, seed, folder=None, game=None):
        self.both = [new_skirmish(game, None, n) if game else _made(n, folder) for n in (0, 1)]
        first, self.chance = self.both[0], random.Random(seed)
        self.ava = player(first, "Ava")
        self.others = player(first, "Troh") if game else player(first, "Troh", "Zed")
        seated = first, [self.ava, self.others], seed
        self.chooser = Fighting(*seated, game) if game else Chooser(*seated)
        self._set_up = first.info()["latest"]
        self.transcript = []

    def __enter__(self):
        return self

    def __exit__(self, kind, error, _):
        for campaign in self.both:
            campaign.close()
        if error:
            error.add_note("\n".join(self.transcript))

    def take_seats(self, avas, others):
        """Give the two players the ids that a front end knows them by."""
        self.ava, self.others = replace(self.ava, id=avas), replace(self.others, id=others)
        self.chooser.players = [self.ava, self.others]

    def pair(self, request):
        """A request for each campaign, with dice that differ if Ava does not see them."""
        first, second = self.both
        action, seed = first.rulebook.action(request.action), self.chance.randrange(10**6)
        if not (action.rolls or action.takes_dice):
            return [request, request]
        unseen = request.hidden == "blind" or (request.hidden and request.by != self.ava)
        return [real_dice(first, request, seed), real_dice(second, request, seed + bool(unseen))]

    def _known_after(self, campaign, request):
        known = []

        def trial(builder):
            builder.run(request)
            if not builder.table.cast.in_play(AVA):
                raise Refusal("Ava stays in play, so that her player has pages to compare.")
            known[:] = [by_right(builder, self.ava)]

        try:
            campaign.compose(trial, by=request.by, keep=False)
        except Refusal:
            return None
        return known[0]

    def _check_of(self, campaign, request):
        try:
            return campaign.dry_run(replace(request, by=GM, dice=None, hidden=None)).check
        except Refusal:
            return None

    def fair(self, pair):
        """Would the two be left alike in all that Ava may know?"""
        first, second = map(self._known_after, self.both, pair)
        if pair[0].by != self.ava:
            return first is not None and first == second
        checks = [self._check_of(*one) for one in zip(self.both, pair, strict=True)]
        checks = [None if one and "plan" in one else one for one in checks]
        # If one is refused and the other is not, the comparison is there to catch it.
        return checks[0] == checks[1] and (first == second or None in (first, second))

    def avas(self, action):
        """A request of Ava's player that gives nothing away by right."""
        while True:
            request = self.chooser.request_for(self.chance, action, self.ava)
            if action.subject and self.chance.random() < 0.6:
                request.arguments[action.subject.name] = AVA
            pair = self.pair(request)
            if action.asks or self.fair(pair):
                self.transcript.append(f"Ava's player sends {pair}")
                return pair

    def next_pair(self):
        while True:
            request = self.chooser.request(self.chance)
            if request.action == "undo" and request.arguments["entry"] <= self._set_up:
                continue
            if self.fair(pair := self.pair(request)):
                number, asked = self.both[0].info()["latest"] + 1, pair[0]
                dice = [one.dice for one in pair]
                self.transcript.append(
                    f"{number}. {asked.by.name}: {asked.action} {asked.arguments} "
                    f"{dice} {asked.hidden or ''}"
                )
                return pair

    def play(self, steps):
        for _ in range(steps):
            self.play_pair(self.next_pair())

    def play_pair(self, pair):
        self.alike(lambda campaign, request: attempt(campaign, request, self.ava), pair)

    def alike(self, send, pair=None):
        """`send` is given each campaign, with its request if there is a pair."""
        first, second = map(send, self.both, *([pair] if pair else []))
        assert first == second, _where_they_part(repr(first), repr(second))
        return first


def _where_they_part(first, second):
    differing = (n for n, both in enumerate(zip_longest(first, second)) if both[0] != both[1])
    start = max(next(differing, 0) - 150, 0)
    return "\n".join(one[start : start + 300] for one in (first, second))


@contextmanager
def twins_for_test(monkeypatch, seed, folder=None, game=None):
    """The clock stands still, dice that no step gave fall alike, and questions take no worker."""

    async def ask_as(_, shape, path, request):
        (campaign,) = (one for one in twins.both if one.path == path)
        return shape(campaign.ask(request))

    now = time.gmtime()
    monkeypatch.setattr(time, "gmtime", lambda *_: now)
    monkeypatch.setattr(QuestionPool, "ask_as", ask_as)
    with steady_dice(), Twins(seed, folder, game) as twins:
        yield twins


def attempt(campaign, request, viewer):
    """What a viewer is sent in reply: nothing, unless they are the one who asked."""
    try:
        outcome = campaign.perform(request)
    except Refusal as refusal:
        return str(refusal)
    return msgspec.to_builtins(outcome) if request.by == viewer else None


def dice_asked_for(campaign, request, seed):
    """Each dry run, as someone puts real dice on the table."""
    chance, faces, told = random.Random(seed), [], []
    try:
        while not told or (wanted := told[-1].wanted):
            faces += chance.choices(wanted.faces, k=wanted.count) if told else []
            told.append(campaign.dry_run(replace(request, dice=faces or None)))
    except Refusal as refusal:
        told.append(str(refusal))
    return told


def question(campaign, request):
    try:
        report = campaign.ask(replace(request, dice=None, hidden=None))
    except Refusal as refusal:
        return str(refusal)
    sentences = [one for one in report.blocks if isinstance(one, str)]
    return msgspec.to_builtins(report.data, enc_hook=str), sentences
