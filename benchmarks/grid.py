"""Exact odds beside icepool, for each kind of dice and reading: benchmarks/run grid [--seed N]

The seed draws each roll's size. The method is that of `benchmarks/odds.py`. boxcars is also timed
at its first call in a process, with no warm-up, so that all it loads on the way counts.
"""

import argparse
import random
from typing import NamedTuple

from benchmarks.odds import report

DICE = ("plain", "rerolled", "clamped", "exploding", "compounding", "custom faces", "mixed")
READINGS = ("sum", "count", "keep highest", "keep lowest", "drop both ends", "rolled count")

# Rolls that follow the grid whatever the seed.
FIXED = {
    "100d20ro1kh50": ["d(20).reroll([1], depth=1).highest(100, 50)"],
    "(1d100)d20ro1": ["d(100) @ d(20).reroll([1], depth=1)"],
    "60d12min3kl20": ["d(12).clip(3).lowest(60, 20)"],
    "50d20dl10dh10": ["d(20).pool(50)[10:-10].sum()"],
    "200d6ro<3": ["doubled(d(6).reroll([1, 2], depth=1), 200)"],
    "{20d12+20d10+20d8}kh25": ["Pool({d(12): 20, d(10): 20, d(8): 20}).highest(25).sum()"],
    "40d10!!kh20": ["d(10).explode(depth=9).highest(40, 20)"],
}


class Kind(NamedTuple):
    """One kind of die, as dice text after a count and as icepool's Python."""

    text: str
    code: str
    sides: int
    span: int
    """How far apart its least and greatest values are, which sets the work."""


def draw_dice(name, draw):
    """The kinds of die in a roll: several for `mixed`, and otherwise one."""
    sides = draw.choice([6, 8, 10, 12, 20])
    small = draw.choice([6, 8, 10])
    face = draw.choice([2, 3])
    match name:
        case "plain":
            return [Kind(f"d{sides}", f"d({sides})", sides, sides)]
        case "rerolled":
            code = f"d({sides}).reroll(range(1, {face}), depth=1)"
            return [Kind(f"d{sides}ro<{face}", code, sides, sides)]
        case "clamped":
            return [Kind(f"d{sides}min{face}", f"d({sides}).clip({face})", sides, sides - face + 1)]
        case "exploding" | "compounding":
            mark = "!" if name == "exploding" else "!!"
            return [Kind(f"d{small}{mark}", f"d({small}).explode(depth=9)", small, 10 * small)]
        case "custom faces" | "weighted faces":
            faces = sorted(draw.choices(range(-2, 11), k=max(sides, 8) if sides < 20 else 6))
            if name == "weighted faces":
                faces = [face for face in range(1, small + 1) for _ in range(draw.randint(1, 5))]
            text = "d{" + ",".join(map(str, faces)) + "}"
            return [Kind(text, f"Die({faces})", faces[-1], faces[-1] - faces[0] + 1)]
    sizes = sorted(draw.sample([4, 6, 8, 10, 12], 3), reverse=True)
    return [Kind(f"d{size}", f"d({size})", size, size) for size in sizes]


def draw_roll(name, reading, draw):
    """The text, and icepool's idioms. Sizes aim to take icepool from a fraction of a second up."""
    kinds = draw_dice(name, draw)
    span = sum(kind.span for kind in kinds)
    scale = draw.uniform(0.8, 1.25)
    if reading == "sum":
        count = round(scale * 2_000 / span)
        text = "+".join(f"{count}{kind.text}" for kind in kinds)
        return text, ["+".join(f"doubled({kind.code}, {count})" for kind in kinds)]
    if reading == "rolled count":
        most = round(scale * 900 / span)
        text = "+".join(f"(1d{most}){kind.text}" for kind in kinds)
        return text, ["+".join(f"d({most}) @ {kind.code}" for kind in kinds)]
    if reading == "count":
        count = round(scale * (100 if name == "exploding" else 1_000) / len(kinds))
        target = kinds[-1].sides - draw.choice([1, 2])
        scores = [
            f"successes({kind.sides}, {target})"
            if name == "exploding"
            else f"({kind.code} >= {target}).simplify()"
            for kind in kinds
        ]
        text = f"{pooled(kinds, count)}cs>={target}"
        sums = ["doubled({}, {})"] + ["{}.pool({}).sum()"] * (name != "exploding")
        return text, ["+".join(way.format(score, count) for score in scores) for way in sums]
    return draw_keep(name, reading, kinds, scale, draw)


def pooled(kinds, count):
    text = "+".join(f"{count}{kind.text}" for kind in kinds)
    return text if len(kinds) == 1 else "{" + text + "}"


def draw_keep(name, reading, kinds, scale, draw):
    kind = kinds[0]
    if name == "mixed":
        kept = round(scale * 40)
    elif name == "exploding":
        kept = round(scale * 90 / kind.sides ** (2 / 3))
    else:
        kept = round(scale * 220 / kind.span ** (2 / 3))
    count = round(kept * draw.uniform(1.4, 2.5) / len(kinds))
    size = count * len(kinds)
    low = (size - kept) // 2
    high = size - kept - low
    keep, ranks, by_hand = {
        "keep highest": (f"kh{kept}", f"-{kept}:", f"keep_highest={kept}"),
        "keep lowest": (f"kl{kept}", f":{kept}", f"keep_lowest={kept}"),
        "drop both ends": (f"dl{low}dh{high}", f"{low}:-{high}", f"drop=({low}, {high})"),
    }[reading]
    if name == "exploding":
        return pooled(kinds, count) + keep, [f"exploded_ranks({count}, {kind.sides}, {by_hand})"]
    dice = ", ".join(f"{kind.code}: {count}" for kind in kinds)
    return pooled(kinds, count) + keep, [f"Pool({{{dice}}})[{ranks}].sum()"]


def draw_more(draw):
    """Shapes that are not on the grid: weighted faces, unlike modifiers, differences, products."""

    def size(middle):
        return round(middle * draw.uniform(0.8, 1.25))

    def sum_of(name, outcomes):
        kind = draw_dice(name, draw)[0]
        count = size(outcomes / kind.span)
        return f"{count}{kind.text}", f"doubled({kind.code}, {count})"

    def keep_of(name):
        text, (code,) = draw_keep(name, "keep highest", draw_dice(name, draw), size(70) / 100, draw)
        return text, code

    for reading in READINGS:
        yield draw_roll("weighted faces", reading, draw)
    pairs = [
        ("-", sum_of("plain", 1_000), sum_of("plain", 1_000)),
        ("-", sum_of("exploding", 1_200), sum_of("custom faces", 800)),
        ("+", sum_of("rerolled", 1_000), sum_of("clamped", 1_000)),
        ("+", sum_of("exploding", 1_000), sum_of("compounding", 1_000)),
        ("-", keep_of("plain"), keep_of("rerolled")),
        ("*", sum_of("plain", 500), sum_of("plain", 500)),
        ("*", sum_of("exploding", 400), sum_of("rerolled", 200)),
    ]
    for sign, (left, left_code), (right, right_code) in pairs:
        yield f"{left}{sign}{right}", [f"{left_code} {sign} {right_code}"]
    for reading in READINGS[2:5]:
        kinds = [draw_dice(name, draw)[0] for name in ("rerolled", "custom faces")]
        yield draw_keep("mixed", reading, kinds, size(45) / 100, draw)


def more(seed):
    return dict(draw_more(random.Random(seed)))


def grid(seed):
    draw = random.Random(seed)
    return dict(draw_roll(name, reading, draw) for name in DICE for reading in READINGS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    tables = {"Grid": grid(arguments.seed) | FIXED, "Other shapes": more(arguments.seed)}
    for title, rolls in tables.items():
        report(title, rolls, arguments.runs, memory=False, sides=("boxcars", "first"))


if __name__ == "__main__":
    main()
