"""Whole commands: the everyday ones against d20, and some in 5e against basic."""

import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 40
GOAL = 0.6
BOXCARS = str(Path(sys.executable).with_name("boxcars"))
LIBRARIES = "import gc, os; gc.disable(); import msgspec, pathlib, sqlite3; os._exit(0)"
PREPARING = [
    "new Benchmark --game 5e",
    "add Odo --abilities 'DEX 14' --counters 'Level 5, HP 999, AC 16'",
    "add Ogre --monster --counters 'HP 9999, AC 11'",
    "save sword '1d20+5 >= @target.AC' --damage 1d8+3 --as Odo",
    "turns start",
]
ALONE = ["vsd6 roll --pool 3", "roll 3d6", "odds 3d6"]
IN_A_CAMPAIGN = [
    "vsd6 roll --pool 3",
    "roll 3d6",
    "roll 1d20+5",
    "roll Stealth --as Odo",
    "roll sword --as Odo --at Ogre",
    "next",
    "hurt Ogre 1",
    "undo",
    "party",
    "sheet Odo",
    "log",
    "odds 3d6",
]


def seconds(command: list[str], environment: dict[str, str]) -> float:
    """Of processor time, which other work on the machine sways least."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def medians_of(cases: list[tuple[list[str], dict[str, str]]]) -> list[float]:
    rounds = [[seconds(*case) for case in cases] for _ in range(RUNS + 1)][1:]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def against_d20(clean: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bare, playing = (clean | {"XDG_DATA_HOME": f"{folder}/{name}"} for name in "ab")
        if sys.platform != "linux":
            bare["BOXCARS_HOME"], playing["BOXCARS_HOME"] = f"{folder}/a", f"{folder}/b"
        for line in PREPARING:
            seconds([BOXCARS, *shlex.split(line)], playing)
        python = os.environ["D20_PYTHON"]
        cases = {
            "d20": ([python, "-c", "import d20; d20.roll('3d6')"], clean),
            "Only importing what boxcars stands on": ([sys.executable, "-c", LIBRARIES], clean),
            **{f"{line}, with no campaign": ([BOXCARS, *line.split()], bare) for line in ALONE},
            **{line: ([BOXCARS, *line.split()], playing) for line in IN_A_CAMPAIGN},
        }
        medians = medians_of([*cases.values()])
    print(f"Median processor time of {RUNS} interleaved runs. Goal: a ratio of {GOAL} or less.")
    for (name, (command, _)), median in zip(cases.items(), medians, strict=True):
        ratio = median / medians[0]
        missed = "  missed" * (command[0] == BOXCARS and ratio > GOAL)
        print(f"{name:40}{median * 1000:7.0f} ms{ratio:7.2f}{missed}")


def against_basic(clean: dict[str, str]) -> None:
    """Where basic lacks a check by that name, it rolls the same dice as text."""
    commands = {
        "party": ("party", "party"),
        "hurt Odo 1": ("hurt Odo 1", "hurt Odo 1"),
        "roll Stealth --as Odo": ("roll 1d20+@DEX.mod --as Odo", "roll Stealth --as Odo"),
    }
    sheet = ["--abilities", "DEX 14", "--counters", "Level 5, HP 999, AC 16"]
    print(f"\nMedian of {RUNS} interleaved runs, in basic and 5e. Goal: a ratio of 1.10 or less.")
    with tempfile.TemporaryDirectory() as folder:
        homes = {game: clean | {"BOXCARS_HOME": f"{folder}/{game}"} for game in ("basic", "5e")}
        for game, home in homes.items():
            seconds([BOXCARS, "new", "Benchmark", "--game", game, "--rules", "locus"], home)
            seconds([BOXCARS, "add", "Odo", *sheet], home)
        for name, lines in commands.items():
            both = zip(lines, homes.values(), strict=True)
            basic, fifth = medians_of([([BOXCARS, *line.split()], home) for line, home in both])
            print(f"{name:32}{basic * 1000:7.0f} ms{fifth * 1000:7.0f} ms{fifth / basic:7.2f}")


def main() -> None:
    clean = {name: value for name, value in os.environ.items() if "BOXCARS" not in name}
    # A real install has its bytecode, so let the warm-up write it.
    clean.pop("PYTHONDONTWRITEBYTECODE", None)
    if "D20_PYTHON" in clean:
        against_d20(clean)
    else:
        print("To compare with d20, set D20_PYTHON to a Python that has it.")
    against_basic(clean)


if __name__ == "__main__":
    main()
