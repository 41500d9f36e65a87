"""Exact odds of scripts beside icepool: benchmarks/run scripts [--runs N] [WHAT ...]

WHAT is the number of a round, the name of a script, or a folder of further scripts. With no number
or name, everything is run.

A round is ten functions in `benchmarks/rounds/`. Each answers with icepool the script that is its
docstring, and its defaults are the inputs and any `depth`.

A folder holds one or both of two sets, each with a function for every name:
- `as_written.json` lists `name`, `text`, `large` inputs and any `depth`; `as_written.py` answers.
- `scripts.json` lists `name` and `benchmark`, which has `inputs` and any `depth`; `scripts.dice`
  has each text after a line `== NAME`; `icepool_answers.py` answers.

Each figure is the first real question of a fresh process, which has only loaded its library.
boxcars starts from the text and ends with a Distribution.
"""

import argparse
import gc
import inspect
import json
import platform
import re
import runpy
from pathlib import Path

import icepool

from benchmarks import fresh

ROUNDS = Path(__file__).parent / "rounds"


def round_in(file):
    """Each script's text, its inputs with any depth, and icepool's answer."""
    found = {}
    for name, answer in runpy.run_path(file).items():
        if inspect.isfunction(answer) and answer.__code__.co_filename == str(file):
            inputs = {key: one.default for key, one in inspect.signature(answer).parameters.items()}
            if not name.startswith("_"):
                found[name] = inspect.getdoc(answer), inputs, answer
    return found


def sets_in(folder):
    def read(name):
        return (folder / name).read_text(encoding="utf-8")

    def sized(inputs, listed):
        return inputs | {key: listed[key] for key in listed.keys() & {"depth"}}

    if (folder / "as_written.json").exists():
        answers = runpy.run_path(folder / "as_written.py")
        yield (
            "as_written",
            {
                one["name"]: (one["text"], sized(one["large"], one), answers[one["name"]])
                for one in json.loads(read("as_written.json"))
            },
        )
    if (folder / "scripts.json").exists():
        answers = runpy.run_path(folder / "icepool_answers.py")
        texts = dict(re.findall(r"(?ms)^== (\w+)\n(.*?)(?=^== |\Z)", read("scripts.dice")))
        sizes = {one["name"]: one.get("benchmark") for one in json.loads(read("scripts.json"))}
        yield (
            "scripts",
            {
                name: (texts[name], sized(size["inputs"], size), answers[name])
                for name, size in sizes.items()
                if size
            },
        )


def all_sets(folders):
    sets = {file.stem.removeprefix("round_"): round_in(file) for file in ROUNDS.glob("round_*.py")}
    return dict(sorted(sets.items())) | {name: one for at in folders for name, one in sets_in(at)}


def plain(outcome):
    """An outcome in the one form that both sides can give."""
    if isinstance(outcome, str):
        return {"failure": 0, "success": 1}.get(outcome, outcome)
    if isinstance(outcome, int):
        return int(outcome)
    return tuple(map(plain, outcome.values() if hasattr(outcome, "values") else outcome))


def task(side, text, sized, answer):
    """What is timed, and the outcomes of its answer with their weights."""
    if side == "icepool":
        icepool.d(2).pool(2).sum()
        return lambda: answer(**sized), lambda odds: ((plain(one), n) for one, n in odds.items())
    from boxcars import distribution

    distribution("let x = 2d2; x + highest(x)")
    inputs = {name: value for name, value in sized.items() if name != "depth"}
    return (
        lambda: distribution(text, sized.get("depth"), inputs=inputs),
        lambda odds: ((plain(one), n) for one, n in odds.weights()),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", help="rounds, scripts or folders")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--here", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    folders = [Path(one) for one in arguments.what if any(Path(one).glob("*.json"))]
    wanted = {one for one in arguments.what if Path(one) not in folders}
    sets = all_sets(folders)
    if arguments.here:
        side, name, what = arguments.here
        title, name = name.split("/")
        run, weights_of = task(side, *sets[title][name])
        gc.collect()
        fresh.measure_here(run, weights_of, what)
        return
    if unknown := wanted.difference(sets, *sets.values()):
        parser.error(f"There is no round, script or folder {min(unknown)}.")
    print(f"Python {platform.python_version()}, icepool {icepool.__version__}")
    for title, scripts in sets.items():
        tasks = {
            name: [(side, f"{title}/{name}") for side in ("boxcars", "icepool")]
            for name in scripts
            if not wanted or wanted & {title, name}
        }
        if tasks:
            heading = f"Round {title}" if title.isdigit() else f"`{title}.json`"
            fresh.report(heading, ["benchmarks.scripts", *folders], tasks, arguments.runs)


if __name__ == "__main__":
    main()
