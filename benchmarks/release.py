"""This checkout beside an earlier commit: whole commands, actions and pages, in one run.

Give the commit: `benchmarks/run release f073a9e`.
"""

import io
import json
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from tests.web.serving import Served

ROOT = Path(__file__).parent.parent
COMMANDS = ["vsd6 roll Ava --pool 3", "roll 1d20+5", "odds 3d6", "sheet Ava"]
ACTIONS = {
    "vsd6 roll": "do('vsd6.roll', character='Ava', pool=3)",
    "xp award": "do('xp.award', character='Troh')",
    "xp award, then undo": "do('xp.award', character='Troh'); campaign.do('undo')",
    "log of one character": "log(character='Ava')",
}
PAGES = {"GM's screen": "/", "A player's sheet": "/sheet/3.1", "The log": "/log"}
SET_UP = """
from boxcars import Campaign
with Campaign.open(path) as campaign, campaign.transaction():
    for seed in range(96):
        campaign.do("vsd6.roll", character="Ava", pool=2, seed=seed)
"""
WORKER = """
import json, sys, time
path = sys.argv[1]
for line in sys.stdin:
    code, start = compile(json.loads(line), "", "exec"), time.perf_counter()
    exec(code)
    print(time.perf_counter() - start, flush=True)
"""


class Version:
    """One tree of source, with a campaign that it made and a process that acts on it."""

    def __init__(self, source: Path, home: Path) -> None:
        home.mkdir()
        self.home, self.file = home, home / "night.boxcars"
        kept = {name: one for name, one in os.environ.items() if "BOXCARS" not in name}
        kept.pop("PYTHONDONTWRITEBYTECODE", None)
        self.environment = kept | {"PYTHONPATH": str(source), "BOXCARS_HOME": str(home)}
        self.worker = subprocess.Popen(
            [sys.executable, "-c", WORKER, self.file],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=self.environment,
        )
        self.command("new Benchmark --sample")
        self.run(SET_UP)

    def run(self, code: str) -> float:
        print(json.dumps(code), file=self.worker.stdin, flush=True)
        return float(self.worker.stdout.readline())

    def action(self, call: str) -> float:
        return self.run(f"with Campaign.open(path) as campaign: campaign.{call}")

    def command(self, words: str) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        line = [sys.executable, "-m", "boxcars", "-c", self.file, *shlex.split(words)]
        subprocess.run(line, env=self.environment, check=True, stdout=subprocess.DEVNULL)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    @contextmanager
    def served(self) -> Iterator[Served]:
        os.environ["PYTHONPATH"] = self.environment["PYTHONPATH"]
        with Served(self.home, "-c", self.file) as table:
            yield table


def compare(name: str, runs: int, both: list[Callable[[], float]]) -> None:
    rounds = [[measure() for measure in both] for _ in range(runs + 1)][1:]
    then, now = (statistics.median(times) * 1000 for times in zip(*rounds, strict=True))
    print(f"{name:28}{then:9.2f}{now:9.2f}{now / then:7.2f}", flush=True)


def page_load(client, path: str) -> float:
    time.sleep(0.015)  # To stay under the rate limit.
    return client.get(path).raise_for_status().elapsed.total_seconds()


@contextmanager
def versions(commit: str) -> Iterator[list[Version]]:
    """That commit, and then this checkout."""
    packed = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(folder, filter="data")
        both = [Version(folder / "src", folder / "then"), Version(ROOT / "src", folder / "now")]
        for one in both:
            stack.enter_context(one.worker)
        yield both


def main() -> None:
    commit = sys.argv[1]
    with versions(commit) as both, ExitStack() as stack:
        print(f"{'Medians, in ms':28}{commit:>9}{'now':>9}{'ratio':>7}")
        tables = [stack.enter_context(one.served()) for one in both]
        players = [one.player("Ava") for one in tables]
        for title, path in PAGES.items():
            clients = [one.gm() for one in tables] if path == "/" else players
            compare(title, 100, [partial(page_load, client, path) for client in clients])
        for title, call in ACTIONS.items():
            compare(title, 200, [partial(one.action, call) for one in both])
        for words in COMMANDS:
            compare(words, 20, [partial(one.command, words) for one in both])


if __name__ == "__main__":
    main()
