"""Exact odds beside icepool: benchmarks/run odds [--runs N] [TEXT ...]

Each figure comes from a fresh process that has warmed up on other dice, so no cache holds the
answer. boxcars starts from the text and ends with a Distribution; icepool starts from Python and
ends with a Die. Where icepool has several idioms, each is tried and its best figures count.
"""

import argparse

from benchmarks import fresh

DEPTH = 9
WARM_UP = [
    *["3d5", "4d5kh2", "2d5!", "2d5!cs>=4", "(1d3)d5", "2d3*2d3", "{2d5+2d3}kh2", "2d3!kh2"],
    "{2d{1,3}+2d3ro<2}kh2",
]

LARGE = {
    "100d6": ["doubled(d(6), 100)", "100 @ d(6)"],
    "1000d6": ["doubled(d(6), 1000)"],
    "20d20kh10": ["d(20).highest(20, 10)", "d(20).pool(20).highest(10).sum()"],
    "50d10kh25": ["d(10).highest(50, 25)", "d(10).pool(50).highest(25).sum()"],
    "100d20kh50": ["d(20).highest(100, 50)"],
    "30d100kh10": ["d(100).highest(30, 10)"],
    "10d6!": ["doubled(d(6).explode(depth=9), 10)", "10 @ d(6).explode(depth=9)"],
    "30d10!cs>=8": ["doubled(successes(10, 8), 30)", "30 @ successes(10, 8)"],
    "(1d100)d20": ["d(100) @ d(20)"],
    "10d10*10d10": ["squared(doubled(d(10), 10))", "squared(10 @ d(10))"],
}
SMALL = {
    "3d6": ["3 @ d(6)", "doubled(d(6), 3)"],
    "4d6kh3": ["d(6).highest(4, 3)", "d(6).pool(4).highest(3).sum()"],
    "100d10cs>=7": ["doubled(d(10) >= 7, 100)", "100 @ (d(10) >= 7)"],
    "(1d20)d6": ["d(20) @ d(6)"],
    "{3d12+4d10+5d8+6d6}kh3": ["Pool({d(12): 3, d(10): 4, d(8): 5, d(6): 6}).highest(3).sum()"],
}


def boxcars_task(text, warm_up=()):
    from boxcars.formula import distribution

    for other in warm_up:
        distribution(other, depth=2)
    return lambda: distribution(text, depth=DEPTH), lambda odds: odds.weights()


def icepool_task(code):
    from benchmarks import icepool_idioms

    icepool_idioms.warm_up()
    compiled = compile(code, "idiom", "eval")
    return lambda: eval(compiled, vars(icepool_idioms)), lambda die: die.items()


def measure_here(side, task, what):
    if side == "icepool":
        run, weights_of = icepool_task(task)
    else:
        run, weights_of = boxcars_task(task, () if side == "first" else WARM_UP)
    fresh.measure_here(run, lambda odds: ((int(one), n) for one, n in weights_of(odds)), what)


def report(title, workloads, runs, memory=True, sides=("boxcars",)):
    tasks = {
        text: [*((side, text) for side in sides), *(("icepool", idiom) for idiom in idioms)]
        for text, idioms in workloads.items()
    }
    fresh.report(title, ["benchmarks.odds"], tasks, runs, memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", help="only these workloads")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--here", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.here:
        measure_here(*arguments.here)
        return
    for title, workloads in (("Small", SMALL), ("Large", LARGE)):
        chosen = {
            text: workloads[text] for text in arguments.texts or workloads if text in workloads
        }
        if chosen:
            report(title, chosen, arguments.runs)


if __name__ == "__main__":
    main()
