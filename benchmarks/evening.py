"""The campaign on which `everyday` is timed, and all that is done in it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from boxcars import Campaign
from boxcars.campaign.home.sample import seat_sample_party
from boxcars.web import app
from tests.games.barrow import PREPARATION
from tests.rules.examples import PRELUDES
from tests.rules.scenes import request_for

WORDS = "".join(f"Trait {letter}. {'It is hard to see by night. ' * 6}\n" for letter in "ABCDEF")
STAGE = [
    *PREPARATION,
    "set Ava --counters 'Level 5, HP 40, AC 15' --gear 'Gold 15'",
    "set Troh --counters 'Level 5, HP 30, AC 13'",
    "set Troll --counters 'HP 84, AC 15'",
    f"set 'Imp 1' --counters 'HP 9999/9999' --stat-block '{WORDS}'",
    "add Fiend --like 'Imp 1' --count 4",
    "add Pirate --monster --upp 777777",
    "save club '1d20+5 >= @target.AC' --damage 1d6+3 --as 'Ava, Troh, Troll, Pirate'",
    "countdown Doom --size 8",
]
ROUND = ["roll Insight --as Odo", "roll mace --as Odo --at 'Imp 1'", "heal 'Imp 1' 9", "next"]
ROUND += ["vsd6 roll Ava --pool 3", "next", "roll 1d20 --as 'Imp 1'", "note 'A clue'"]
BEFORE = PRELUDES | {
    **dict.fromkeys(["next", "turns.show", "turns.delay", "turns.stop", "forecast"], ()),
    **dict.fromkeys(["xp.attack", "give"], ()),
    **dict.fromkeys(["turns.start", "end.round"], ("turns stop",)),
    "undo": ["hurt Troll 1"],
    "heal": ["hurt Troll 9"],
}
"""What must have happened for an action's example to be legal."""
OTHER_WAYS = [
    "roll Insight --as Odo",
    "roll mace --as Odo --at 'Imp 1'",
    "roll frost --as Odo --at monsters",
    "roll 'Loot 0 1'",
    "enter 'Beast 0 1' --count 2",
    "enter 'Lair 0'",
    "hurt Fiends 1",
]
READINGS = ["party", "sheet Odo", "waiting", "log", "log --character Ava", "log --session 1"]

QUERIES = {
    "/": ["", "?tools=1"],
    "/sheet/{id}": ["/sheet/5.1"],
    "/form/{action}": ["/form/set?character=Odo", "/form/hurt", "/form/enter"],
    "/rules/{name}": ["/rules/vsd6"],
    "/library/{name}": ["/library/fate"],
    "/log": ["", "?character=Ava", "?session=1", "?find=clue"],
    "/move": ["?character=Odo&name=mace"],
    "/table": ["?name=Loot 0 1"],
    "/encounter": ["?name=Lair 0"],
    "/ui/bestiary": ["?q=ast 0 3"],
    **{path: ["?character=Odo"] for path in ("/block", "/learn", "/learn/own", "/level")},
    **{path: ["?character=Odo"] for path in ("/api/sheet", "/api/saved")},
}
NO_PAGES = r".*/(events|news)|/(gm|join|scripts)/.*|/(export|backup)"
"""Streams, links that only lead on, and downloads."""


class Step(NamedTuple):
    """A command line, and those that must come before it."""

    line: str
    before: Sequence[str] = ()
    acts: bool = False


def play(campaign: Campaign, lines: Sequence[str]) -> None:
    for line in lines:
        campaign.perform(request_for(line, campaign.rulebook))


def _prepare(campaign: Campaign, part: int) -> None:
    """100 monsters offstage, 3 retired characters, 3 tables and an encounter."""
    beasts, rows = f"Beast {part}", "\n".join(f"A thing worth {n} coins" for n in range(50))
    campaign.do("add", name=beasts, like="Imp 1", count=100, offstage=True)
    campaign.do("add", name=f"Ghost {part}", like="Bo", count=3)
    for number in (1, 2, 3):
        campaign.do("retire", character=f"Ghost {part} {number}")
        campaign.do("save", name=f"Loot {part} {number}", text=rows)
    play(campaign, [f"encounter 'Lair {part}' '3 {beasts} 1, 2 {beasts} 2'"])


def make(path: Path, times: int) -> None:
    """Four against eight in 5e with the house rules, after `times` 3 sessions of 120 entries."""
    with Campaign.create(path, f"Evening {times}", game="5e") as campaign, campaign.transaction():
        seat_sample_party(campaign)
        play(campaign, STAGE)
        for part in range(3 * times):
            _prepare(campaign, part)
        campaign.do("turns.start", seed=1)
        turns = [request_for(line, campaign.rulebook) for line in ROUND]
        for session in range(3 * times):
            if session:
                play(campaign, ["turns stop", "end session"])
                campaign.do("turns.start", seed=1)
            for request in turns * 15:
                campaign.perform(request)


def steps(campaign: Campaign) -> Iterator[Step]:
    """The example of each action that is not rare."""
    for action in campaign.actions():
        if not action.rare:
            yield Step(action.example.splitlines()[0], BEFORE.get(action.name, ()), not action.asks)
    yield from (Step(line, acts=True) for line in OTHER_WAYS)


def addresses(screen: str) -> Iterator[str]:
    """Of every route that is read with GET."""
    for route in app.routes():
        path = route.path.replace(":str", "").replace("/screen/{secret}", screen)
        if route.method == "GET" and not re.fullmatch(NO_PAGES, path):
            yield from (one if one[:1] == "/" else path + one for one in QUERIES.get(path, [""]))
