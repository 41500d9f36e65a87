"""The tables of docs/what-the-numbers-say.md. To rewrite them: python -m tests.advice.findings"""

import re
from fractions import Fraction
from functools import cache
from pathlib import Path

from boxcars import Campaign
from tests.advice.arena import ask

PAGE = Path(__file__).parents[2] / "docs" / "what-the-numbers-say.md"
DUEL = {"skill": 3, "weapon": 4, "armor": 2, "pools": "4,3,2"} | {
    "monster_skill": 2,
    "monster_weapon": 3,
    "monster_armor": 2,
    "monster_pools": "6,4",
}


@cache
def asked(action, **arguments):
    with Campaign.none() as campaign:
        return ask(campaign, action, **arguments)


def percent(chance):
    text = f"{float(Fraction(chance)):.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text)


def average(value):
    return f"{float(Fraction(value)):.2f}"


def best_draw():
    def cell(xp, needs):
        answer = asked("xp.advise", xp=xp, level=3, target=needs + 3)
        return f"{answer['best']:+}: {percent(answer['value'])}" if xp else percent(answer["value"])

    needed = (6, 8, 10, 12)
    yield ["XP", *(f"Dice need {needs}+" for needs in needed)]
    for xp in (0, 4, 7, 10, 12, 16, 20):
        yield [xp, *(cell(xp, needs) for needs in needed)]


def xp_worth():
    def gain(xp, level):
        plans = (asked("xp.advise", xp=n, level=level, target=8 + level, throws=6) for n in (xp, 0))
        return average(Fraction(next(plans)["value"]) - Fraction(next(plans)["value"]))

    yield ["XP", "Extra successes at level 1", "At level 3"]
    for xp in (3, 7, 14, 21, 35):
        yield [xp, gain(xp, 1), gain(xp, 3)]


def pool_sizes():
    yield ["Dice", "4 or better", "5 or better", "A 6"]
    for pool in range(1, 7):
        with Campaign.none() as campaign:
            odds = campaign.odds("vsd6.roll", pool=pool)
        grades = ("partial success", "mostly success", "success")
        yield [pool, *(percent(odds.at_least(grade)) for grade in grades)]


def banking():
    yield ["Pools", "Need", "Rolls won, each pool alone", "With the best banking"]
    for pools in ("2,2,2,2", "3,3,3,3", "5,3,5,3", "6,1,6,1"):
        for need in (5, 6):
            alone = (asked("vsd6.advise", pool=pool, need=need) for pool in pools.split(","))
            together = asked("vsd6.advise", pools=pools, need=need)["value"]
            plain = sum(Fraction(answer["value"]) for answer in alone)
            yield [pools.replace(",", ", "), need, average(plain), average(together)]


def point_worth():
    yield ["Chance of each roll", "Best first move", "Extra successes from 2 points"]
    for chance in (10, 30, 50, 60, 70, 90):
        answer = asked("locus.advise", chance=f"{chance}%", points=2, rolls=10)
        gain = Fraction(answer["value"]) - Fraction(chance, 10)
        yield [f"{chance}%", answer["best"], average(gain)]


def duel_changes():
    changes = {
        "None": {},
        "Armor 3": {"armor": 3},
        "Armor 5": {"armor": 5},
        "Armor 7": {"armor": 7},
        "Weapon 5": {"weapon": 5},
        "Weapon 6": {"weapon": 6},
        "Skill 4": {"skill": 4},
        "Skill 6": {"skill": 6},
        "Rage 5": {"pools": "5,3,2"},
        "Precognition 3": {"pools": "4,3,3"},
        "The monster's HIGH 8": {"monster_pools": "8,4"},
        "The monster's LOW 6": {"monster_pools": "6,6"},
        "The monster attacks first": {"monsters_first": True},
        "Both sides place hits as well as they can": {"hits": "best"},
        "1 Locus point": {"locus": True, "points": 1},
        "3 Locus points": {"locus": True, "points": 3},
    }
    yield ["Change", "The character wins"]
    for label, change in changes.items():
        yield [label, percent(asked("xceptional.fight", **DUEL | change)["win"])]


def numbers():
    yield ["Characters", "Against 1 monster", "2", "3"]
    for size in (1, 2, 3):
        fights = (asked("xceptional.fight", **DUEL, party_size=size, count=n) for n in (1, 2, 3))
        yield [size, *(percent(answer["win"]) for answer in fights)]


TABLES = [best_draw, xp_worth, pool_sizes, banking, point_worth, duel_changes, numbers]


def markdown(table):
    header, *rows = (f"| {' | '.join(map(str, row))} |\n" for row in table())
    return header + "|---" + "|--:" * (header.count("|") - 2) + "|\n" + "".join(rows)


def regenerated(page):
    """The page, with each of its tables worked out afresh."""
    between = re.split(r"(?m)(?:^\|.*\n)+", page)
    tables = [*map(markdown, TABLES), ""]
    return "".join(text + table for text, table in zip(between, tables, strict=True))


if __name__ == "__main__":
    PAGE.write_text(regenerated(PAGE.read_text()))
