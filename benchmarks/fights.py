"""Exact fights beside icepool, and the cost of large ones: benchmarks/run fights [--runs N]

Each figure is the CPU time of a fresh process that has warmed up on another duel, so no cache
holds the answer. boxcars answers the whole question through `Campaign.ask`, with rounds, hits and
the report; icepool finds only who wins. It does so in two ways, each with several idioms, of which
the best counts: by its own solver of absorbing chains, `map(repeat="inf")`; and by hand, taking out
the rounds with no hit so that the chain has no loops. The rules are written again here for icepool,
so equal answers are a second opinion.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from functools import cache
from math import inf
from pathlib import Path
from typing import NamedTuple


class Fighter(NamedTuple):
    pools: tuple[int, ...]
    strike: int
    parry: int
    weapon: int
    armor: int


PARTY = {
    "Ava": Fighter((4, 3, 2), 3, 3, 4, 2),
    "Bo": Fighter((3, 3, 3), 2, 4, 2, 3),
    "Cy": Fighter((2, 4, 4), 1, 2, 3, 1),
    "Di": Fighter((4, 4, 3), 4, 1, 5, 0),
}
MONSTERS = {
    "Imp": Fighter((2, 2), 1, 1, 1, 1),
    "Troll": Fighter((6, 4), 2, 2, 3, 2),
    "Ogre": Fighter((9, 7), 4, 3, 3, 2),
    "Wight": Fighter((8, 6), 2, 4, 4, 4),
    "Drake": Fighter((12, 8), 5, 2, 5, 3),
}
DUELS = [("Bo", "Imp"), ("Ava", "Troll"), ("Bo", "Wight")]
WARM_UP = "Cy", "Imp"
AS_A_CHAIN = ["a step a round", "a step a round, monster's pools first", "a step a roll"]
BY_HAND = ["rounds that hit, repeated", "recursion"]
FOUR_ON_THREE = "--party Ava,Bo,Cy,Di --monsters Ogre,Wight,Drake"
THREE_ON_TWO = "--party Ava,Bo,Cy --monsters Troll,Wight --pools 4,3,2 --locus"
MELEES = {
    "4 against 3 (goal: 5 s, 500 MB)": FOUR_ON_THREE,
    "4 against 3, `--hits best`": f"{FOUR_ON_THREE} --hits best",
    **{
        f"3 against 2 with pools {pools}, {points} Locus points each (goal: 5 s)": (
            f"{THREE_ON_TWO} --monster-pools {pools} --points {points}"
        )
        for pools, points in (("6,2", 2), ("6,2", 3), ("6,4", 2), ("6,4", 3))
    },
    "Near the size limit: 3 against 2 with pools 8,6, 3 Locus points each": (
        f"{THREE_ON_TWO} --monster-pools 8,6 --points 3"
    ),
    "Near the size limit: 4 against 7": "--party Ava,Bo,Cy,Di --monsters " + "Drake," * 6 + "Drake",
}


def seated(path=None):
    from boxcars import Campaign

    campaign = Campaign.create(path, "Arena")
    for name, one in (PARTY | MONSTERS).items():
        names = ("HIGH", "LOW") if name in MONSTERS else ("Rage", "Grace", "Precognition")
        campaign.do(
            "add",
            name=name,
            monster=name in MONSTERS,
            skills={"Strike": one.strike, "Parry": one.parry},
            pools=dict(zip(names, one.pools, strict=True)),
            weapon=one.weapon,
            armor=one.armor,
        )
    return campaign


def boxcars_duels():
    from boxcars.campaign import Request

    campaign = seated()

    def duel(hero, monster):
        request = Request("xceptional.fight", {"party": hero, "monsters": monster})
        return Fraction(campaign.ask(request).data["win"])

    return duel


def icepool_duel(idiom, hero, monster):
    from icepool import Die, d, map

    hero, monster = PARTY[hero], MONSTERS[monster]
    swapped = "first" in idiom
    won, lost = ((), (1,), 0), ((), (0,), 0)

    @cache
    def grades(trait, skill_factor, critical_factor):
        """From 0, a critical failure, to 3, a critical success."""
        skill, critical = (
            sum(factor >= start for start in (-5, -3, -1, 2, 4, 6))
            for factor in (skill_factor, critical_factor)
        )

        def grade(red, plain):
            if red * plain <= min(trait * (skill - 1), 24) if skill else plain == 0:
                return 2 + (red < (critical + 1) // 2)
            return int(red < 3 + critical // 2)

        return map(grade, d(6) - 1, d(6) - 1)

    def hit(pools, largest, order):
        place = (max if largest else min)(order, key=pools.__getitem__)
        return tuple(left - (number == place) for number, left in enumerate(pools))

    def state(own, theirs, turn):
        if 0 in own or 0 in theirs:
            return lost if 0 in own else won
        return (theirs, own, turn) if swapped else (own, theirs, turn)

    @cache
    def roll(now):
        if now in (won, lost):
            return now
        (own, theirs), turn = now[1::-1] if swapped else now[:2], now[2]
        if turn == 0:
            die = grades(own[0], hero.strike - monster.parry, hero.weapon - monster.armor)
            high, low = hit(theirs, True, (0, 1)), hit(theirs, False, (0, 1))
            ends = (own, theirs, 1), (own, high, 1), (own, low, 1), (own, low, 0)
        else:
            die = grades(own[0], hero.parry - monster.strike, hero.armor - monster.weapon)
            weak, strong = hit(own, False, (0, 1, 2)), hit(own, True, (1, 2, 0))
            ends = (weak, theirs, 1), (weak, theirs, 0), (strong, theirs, 0), (own, theirs, 0)
        return Die([state(*ends[grade]) for grade in die], times=die.quantities())

    @cache
    def defence(now):
        if now[2] == 0:
            return now
        return roll(now).map(defence, star=False)

    def whole_round(now):
        return now if now in (won, lost) else roll(now).map(defence, star=False)

    @cache
    def hitting_round(now):
        return now if now in (won, lost) else whole_round(now).reroll([now], depth="inf")

    @cache
    def ending(now):
        return now if now in (won, lost) else hitting_round(now).map(ending, star=False).simplify()

    start = Die([state(hero.pools, monster.pools, 0)])
    if idiom == "recursion":
        return ending(start.outcomes()[0]).probability(won)
    if idiom == "rounds that hit, repeated":
        for _ in range(sum(hero.pools + monster.pools)):
            start = start.map(hitting_round, star=False).simplify()
        return start.probability(won)
    step = whole_round if "round" in idiom else roll
    return start.map(step, star=False, repeat="inf").probability(won)


def measure_here(idiom, hero, monster):
    duel = boxcars_duels() if idiom == "boxcars" else lambda *pair: icepool_duel(idiom, *pair)
    duel(*WARM_UP)
    started = time.process_time()
    win = duel(hero, monster)
    print(json.dumps([time.process_time() - started, str(win)]))


def compare(pair, runs):
    """The best seconds of boxcars and of icepool's two ways. They take turns, to share noise."""
    ways = [["boxcars"], list(AS_A_CHAIN), list(BY_HAND)]
    best, answers = [inf] * len(ways), set()
    for run in range(runs):
        for number, idioms in enumerate(ways):
            for idiom in list(idioms) if run == 0 or best[number] < 5 else ():
                command = [sys.executable, "-m", "benchmarks.fights", "--here", idiom, *pair]
                patience = None if best[number] == inf else 3 * best[number] + 10
                try:
                    seconds, win = json.loads(subprocess.check_output(command, timeout=patience))
                except subprocess.TimeoutExpired:
                    idioms.remove(idiom)
                    continue
                best[number] = min(best[number], seconds)
                answers.add(win)
    if len(answers) > 1:
        raise SystemExit(f"The answers for {' against '.join(pair)} differ.")
    return best


def melee(flags):
    """The wall seconds, CPU seconds and megabytes of the whole command."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "arena.boxcars"
        seated(path).close()
        command = [sys.executable, "-m", "boxcars", "-c", path, "--json", "xceptional", "fight"]
        started = time.perf_counter()
        with subprocess.Popen([*command, *flags.split()], stdout=subprocess.PIPE) as child:
            answer = child.stdout.read()
            usage = os.wait4(child.pid, 0)[2]
        wall = time.perf_counter() - started
    if not json.loads(answer)["exact"]:
        raise SystemExit("The large fight was simulated.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return wall, usage.ru_utime + usage.ru_stime, megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--here", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.here:
        measure_here(*arguments.here)
        return
    theirs = "icepool's chain, ms | Times as fast (goal: 20) | icepool by hand, ms | Times as fast"
    print(f"| Duel | boxcars, ms | {theirs} |\n|---|--:|--:|--:|--:|--:|")
    for pair in DUELS:
        ours, *others = compare(pair, arguments.runs)
        figures = " | ".join(f"{seconds * 1e3:,.0f} | {seconds / ours:,.0f}" for seconds in others)
        print(f"| {' against '.join(pair)} | {ours * 1e3:.1f} | {figures} |", flush=True)
    print("\n| Solved exactly | Wall, s | CPU, s | Peak memory, MB |\n|---|--:|--:|--:|")
    for name, flags in MELEES.items():
        runs = [melee(flags) for _ in range(min(arguments.runs, 3))]
        wall, cpu, megabytes = map(min, zip(*runs, strict=True))
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
