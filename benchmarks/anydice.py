"""AnyDice programs beside dyceum: benchmarks/run anydice [--seconds N] [FILE ...]

Each line of a FILE is a JSON object with an `id` and a `program`. If it has AnyDice's own answer,
as `outputs` (each a `name` and pairs of outcome and `percent`) or as an `error`, ours is held to
that. Otherwise both interpreters run it, in turn, and their answers and CPU times are compared.
With no FILE, the programs in `benchmarks/programs/` are timed.

Each side has a process of its own, and is timed from the text to the odds of every output.
dyceum has its default settings, under which it rounds weights to 256 bits.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
import warnings
from math import isclose
from pathlib import Path
from statistics import geometric_mean, median

GOAL = 20
# AnyDice gives 12 digits of a percentage that it has worked out in floating point.
DIGITS = 2e-11


class OutOfPatience(BaseException):
    pass


def percents(weights):
    total = sum(weight for _, weight in weights)
    return [(outcome, 100 * weight / total) for outcome, weight in weights]


def ours(text):
    from boxcars.anydice import run
    from boxcars.errors import Refusal, TooLarge
    from boxcars.odds import progress

    started = time.thread_time()
    try:
        with progress.waiting():
            results = run(text).results
    except Refusal as refusal:
        return {"refused" if isinstance(refusal, TooLarge) else "error": str(refusal)}
    return {
        "seconds": time.thread_time() - started,
        "rounded": any(one.is_rounded for one in results),
        "outputs": [{"name": one.name, "percent": percents(one.odds.weights())} for one in results],
    }


def serve_dyceum(seconds):
    from dyceum.anydice import run

    def stop(*_):
        raise OutOfPatience

    warnings.simplefilter("ignore")
    signal.signal(signal.SIGPROF, stop)
    run("output 1")
    for line in sys.stdin:
        # While the timer runs, the clock of the whole process moves only in coarse ticks.
        started = time.thread_time()
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            results = run(json.loads(line))
            answer = {"seconds": time.thread_time() - started}
            signal.setitimer(signal.ITIMER_PROF, 0)
            answer["outputs"] = [{"percent": percents(list(odds.items()))} for _, odds in results]
        except (OutOfPatience, MemoryError, RecursionError):
            answer = {"refused": "too much"}
        except Exception as error:
            answer = {"error": repr(error)}
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps(answer), flush=True)


def difference(own, other):
    if "outputs" not in own or "outputs" not in other:
        if "error" in own and "error" in other:
            return None
        return "; ".join(one.get("error") or one.get("refused", "answered") for one in (own, other))
    if len(own["outputs"]) != len(other["outputs"]):
        return "the number of outputs"
    for mine, theirs in zip(own["outputs"], other["outputs"], strict=True):
        if mine["name"] != theirs.get("name", mine["name"]):
            return f"the name {mine['name']!r}, for {theirs['name']!r}"
        left, right = dict(mine["percent"]), dict(theirs["percent"])
        for outcome in (left.keys() | right.keys()) - {None}:
            a, b = left.get(outcome, 0), right.get(outcome, 0)
            if not isclose(a, b, rel_tol=DIGITS, abs_tol=DIGITS / 100):
                return f"{mine['name']!r} gives {outcome} in {a}%, for {b}%"
    return None


def compare(title, programs, ask_dyceum):
    agreed = compared = rounded = 0
    ratios = {}
    for program in programs:
        own = ours(program["program"])
        is_answered = "outputs" in program or "error" in program
        other = program if is_answered else ask_dyceum(program["program"])
        rounded += own.get("rounded", False)
        if "refused" in other:
            print(f"{program['id']}: too much for dyceum; {own.get('refused', 'not for boxcars')}")
            continue
        compared += 1
        if found := difference(own, other):
            print(f"{program['id']}: {' '.join(found.split())[:200]}")
        agreed += not found
        if "seconds" in own and "seconds" in other:
            ratios[program["id"]] = max(other["seconds"], 1e-4) / max(own["seconds"], 1e-4)
    print(f"{title}: {agreed:,} of {compared:,} agree, and {rounded} had to be rounded.")
    if ratios:
        slowest = ", ".join(f"{id} {ratios[id]:.1f}" for id in sorted(ratios, key=ratios.get)[:8])
        print(
            f"Times as fast as dyceum, over {len(ratios):,}: geometric mean "
            f"{geometric_mean(ratios.values()):.1f} (goal: {GOAL}), median "
            f"{median(ratios.values()):.1f}. The least: {slowest}."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seconds", type=int, default=30, help="the most CPU time for dyceum")
    parser.add_argument("--dyceum", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.dyceum:
        serve_dyceum(given.seconds)
        return
    command = [os.environ["DYCEUM_PYTHON"], __file__, "--dyceum", f"--seconds={given.seconds}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([command[0], "-P", *command[1:]], **pipes) as peer:

        def ask_dyceum(text):
            print(json.dumps(text), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        ours("output 1")
        for file in given.files:
            lines = file.read_text(encoding="utf-8").split("\n")
            compare(file.name, map(json.loads, filter(None, lines)), ask_dyceum)
        if not given.files:
            own = sorted((Path(__file__).parent / "programs").glob("*.txt"))
            programs = [{"id": one.stem, "program": one.read_text()} for one in own]
            compare("benchmarks/programs", programs, ask_dyceum)


if __name__ == "__main__":
    main()
