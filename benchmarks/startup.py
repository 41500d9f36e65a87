"""A whole `boxcars vsd6 roll --pool 3` against importing d20 and rolling 3d6."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 40
BOXCARS = str(Path(sys.executable).with_name("boxcars"))


def seconds(command: list[str], environment: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        clean = {name: value for name, value in os.environ.items() if "BOXCARS" not in name}
        # A real install has its bytecode, so let the warm-up write it.
        clean.pop("PYTHONDONTWRITEBYTECODE", None)
        bare, playing = (clean | {"XDG_DATA_HOME": f"{folder}/{name}"} for name in "ab")
        if sys.platform != "linux":
            bare["BOXCARS_HOME"], playing["BOXCARS_HOME"] = f"{folder}/a", f"{folder}/b"
        seconds([BOXCARS, "new", "Benchmark"], playing)
        roll = [BOXCARS, "vsd6", "roll", "--pool", "3"]
        cases = {
            "d20": ([os.environ["D20_PYTHON"], "-c", "import d20; d20.roll('3d6')"], clean),
            "boxcars, no campaign": (roll, bare),
            "boxcars, logged in a campaign": (roll, playing),
        }
        rounds = [[seconds(*case) for case in cases.values()] for _ in range(RUNS + 1)][1:]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"Median of {RUNS} interleaved runs. Goal: a ratio of 1 or less.")
    for name, median in zip(cases, medians, strict=True):
        print(f"{name:32}{median * 1000:7.0f} ms{median / medians[0]:7.2f}")


if __name__ == "__main__":
    main()
