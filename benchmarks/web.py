"""The web table on loopback: 100 screens, and the pages' weight.

Given a commit, as in `benchmarks/run web HEAD~9`, it weighs that one's pages beside ours.
"""

import asyncio
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from boxcars import Campaign
from tests.games.barrow import PREPARATION
from tests.web.serving import Served

ROOT = Path(__file__).parent.parent
CROWD = 100
BLOCKS, ROLLS = 10, 30
PAUSE = 0.03
"""Between requests, to stay under the rate limit."""


class Screen(asyncio.Protocol):
    """Follows the feed as a page does, and notes when each entry arrives."""

    def __init__(self, arrived: asyncio.Queue[float]) -> None:
        self.entries: list[int] = []
        self.open = asyncio.Event()
        self._arrived = arrived
        self._unread = b""

    def data_received(self, data: bytes) -> None:
        *events, self._unread = (self._unread + data).split(b"\n\n")
        for event in events:
            self.open.set()
            if found := re.search(rb"\nid: (\d+)", event):
                self.entries.append(int(found[1]))
                self._arrived.put_nowait(time.perf_counter())


def _head(line: str, token: str, length: int = 0) -> bytes:
    headers = f"Host: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}"
    return f"{line} HTTP/1.1\r\n{headers}\r\n\r\n".encode()


async def block(port: int, tokens: list[str]) -> tuple[list[float], int]:
    """The time from sending each roll until the last screen has it, and how many went astray."""
    arrived, connections = asyncio.Queue[float](), []
    for token in tokens:
        transport, screen = await asyncio.get_running_loop().create_connection(
            lambda: Screen(arrived), "127.0.0.1", port
        )
        transport.write(_head("GET /ui/events", token))
        await screen.open.wait()
        connections.append((transport, screen))
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    body = json.dumps({"action": "vsd6.roll", "arguments": {"character": "Player 1", "pool": 3}})
    times, rolled = [], []
    for _ in range(ROLLS):
        await asyncio.sleep(PAUSE)
        start = time.perf_counter()
        writer.write(_head("POST /ui/do", tokens[0], len(body)) + body.encode())
        async with asyncio.timeout(30):
            times.append(max([await arrived.get() for _ in tokens]) - start)
        length = re.search(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
        rolled.append(json.loads(await reader.readexactly(int(length[1])))["entry"])
    writer.close()
    for transport, _ in connections:
        transport.close()
    return times, sum(screen.entries != rolled for _, screen in connections)


def crowd(folder: Path) -> None:
    path = folder / "crowd.boxcars"
    with Campaign.create(path, "Crowd") as campaign:
        campaign.do("add", name="Player", count=CROWD, abilities="STR 12", locus=3)
    with Served(folder, "-c", path) as table:
        tokens = [table.join() for _ in range(CROWD)]
        for number, token in enumerate(tokens, 1):
            table.client(token).post("/api/claim", json={"character": f"Player {number}"})
        alone, together, astray = [], [], 0
        for _ in range(BLOCKS):
            for times, some in ((alone, tokens[:1]), (together, tokens)):
                taken, missed = asyncio.run(block(table.port, some))
                times += taken
                astray += missed
    print(f"From sending a roll until the last screen has it; {len(alone)} rolls each.")
    for label, times in (("1 screen", alone), (f"{CROWD} screens", together)):
        print(f"  {label:12} median {_ms(statistics.median(times))}, 95% within {_ms(_p95(times))}")
    print(f"  Ratio {_p95(together) / statistics.median(alone):.2f}. Goal: 5 or less.")
    print(f"  Screens that missed or doubled a roll: {astray}. Goal: 0.")


def _p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:6.2f} ms"


def weight(client, path: str) -> tuple[float, float]:
    """In KB, with its styles, scripts and pictures: as it is sent, and unpacked."""
    page = client.get(path, follow_redirects=True).raise_for_status()
    files = [page, *map(client.get, set(re.findall(r'"(/static/[^"#]+)', page.text)))]
    sent = sum(one.num_bytes_downloaded for one in files)
    return sent / 1000, sum(len(one.content) for one in files) / 1000


def weights(source: Path, home: Path) -> dict[str, tuple[float, float]]:
    """Of each page, as that tree of source draws it."""
    home.mkdir()
    os.environ.update(PYTHONPATH=str(source), BOXCARS_HOME=str(home))

    def play(*lines: str) -> None:
        for line in lines:
            words = [sys.executable, "-m", "boxcars", *shlex.split(line)]
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL)

    play("new Benchmark --sample", *["vsd6 roll Ava --pool 2 --seed 1"] * 12)
    with Served(home) as table:
        gm = table.gm()
        found = {path: weight(gm, path) for path in ("/", "/log", "/more", "/lab", "/settings")}
        found["Ava's sheet"] = weight(table.player("Ava"), "/")
        play("rules --game 5e --drop xp,xceptional,vsd6", *PREPARATION)
        found["A cleric's sheet"] = weight(odo := table.player("Odo"), "/")
        play("turns start --seed 1")
        return found | {"In a fight": weight(odo, "/"), "The GM's, too": weight(gm, "/")}


def weigh(folder: Path, commits: list[str]) -> None:
    trees = [weights(ROOT / "src", folder / "now")]
    for commit in commits:
        packed = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=packed, check=True)
        trees.append(weights(folder / "src", folder / "then"))
    print("KB as sent and unpacked, with styles, scripts and pictures. Goal: under 100 as sent.")
    for name, (sent, whole) in trees[0].items():
        ratios = (f"{sent / one[name][0]:8.3f}{whole / one[name][1]:7.3f}" for one in trees[1:])
        print(f"  {name:18}{sent:6.1f}{whole:7.1f}", *ratios)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        crowd(Path(folder))
        weigh(Path(folder), sys.argv[1:2])


if __name__ == "__main__":
    main()
