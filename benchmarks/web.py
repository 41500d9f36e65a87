"""The web table on loopback: a tap, the pages' weight, 100 screens, and a long log."""

import asyncio
import json
import re
import statistics
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.ledger import played
from benchmarks.release import compare, page_load, versions
from boxcars import Campaign
from tests.games.barrow import PREPARATION, barrow
from tests.web.browsing import Room
from tests.web.serving import Served, launch

CROWD = 100
BLOCKS, ROLLS = 10, 30
LOADS = 200
PAUSE = 0.03
"""Between requests, to stay under the rate limit."""
WEIGHED_AGAINST = "8b89e47"
TAPS = 20
TIME_A_TAP = """(watched) => {
    addEventListener("click", (tap) => (window.tapped = tap.timeStamp), true);
    window.shown = new Promise((done) => new MutationObserver((_, watch) => {
        watch.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - tapped)));
    }).observe(document.querySelector(watched), { childList: true }));
}"""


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


def long_log(folder: Path) -> None:
    small, large = folder / "small.boxcars", folder / "large.boxcars"
    played(small, 100)
    played(large, 100_000)
    with Served(folder, "-c", small) as few, Served(folder, "-c", large) as many:
        gms, players = [few.gm(), many.gm()], [few.player("Ava"), many.player("Ava")]
        pages = {
            "GM's screen": (gms, "/"),
            "Player's sheet": (players, "/sheet/3.1"),
            "Log": (players, "/log"),
        }
        print(f"A page load; median of {LOADS} interleaved. Goals: 1.5 or less, and under 100 KB.")
        print(f"  {'':16}{'100':>9}{'100,000':>11}{'ratio':>7}  with styles, script and pictures")
        for name, (clients, path) in pages.items():
            runs = []
            for _ in range(LOADS):
                time.sleep(PAUSE)
                runs.append([one.get(path).raise_for_status().elapsed for one in clients])
            short, long = (
                statistics.median(one).total_seconds() for one in zip(*runs, strict=True)
            )
            sent, whole = weight(clients[1], path)
            sizes = f"{sent:.0f} KB, or {whole:.0f} KB unpacked"
            print(f"  {name:16}{_ms(short)}  {_ms(long)}{long / short:7.2f}  {sizes}")


def time_taps(page, label: str, button: str, watched: str, move: str = "") -> None:
    """Until something new is drawn in the `watched` part. The `move` is opened first."""
    times = []
    for _ in range(TAPS + 1):
        if move:
            page.get_by_role("link", name=move).first.click()
        page.wait_for_timeout(700)  # A second tap within half a second is ignored.
        page.evaluate(TIME_A_TAP, watched)
        page.get_by_role("button", name=button).first.click()
        times.append(page.evaluate("shown") / 1000)
        if watched.startswith("#toast"):
            page.get_by_role("button", name="Dismiss").click()
    middle, most = statistics.median(times[1:]), _p95(times[1:])
    print(f"  {label:24} median {_ms(middle)}, 95% within {_ms(most)}")


def taps(folder: Path) -> None:
    with barrow(path := folder / "barrow.boxcars") as campaign:
        campaign.do("set", character="Imp 1", counters="HP 999/999")
    with (
        Served(folder, "-c", path) as table,
        sync_playwright() as browsers,
        Room(launch(browsers)) as room,
    ):
        phone = room.player(table, "Odo")
        print(f"From a tap until its result is drawn; {TAPS} each. Goal: 100 ms or less.")
        time_taps(phone, "A check", "WIS +3", "#toast > div")
        time_taps(phone, "An attack", "Imp 1", "#toast > div", "mace")
        phone.close()
        with Campaign.open(path) as campaign:
            campaign.do("add", name="Hand", copy_of="Bo", count=2)
            campaign.do("add", name="Fiend", copy_of="Imp 1", count=6)
            campaign.do("turns.start")
        gm = room.gm(table)
        time_taps(gm, "The GM's check", "DEX +", "#feed")
        time_taps(gm, "The next stat block", "Next turn", "#panel-block")


def against_earlier() -> None:
    with versions(WEIGHED_AGAINST) as both, ExitStack() as stack:
        tables = [stack.enter_context(one.served()) for one in both]
        gms = [one.gm() for one in tables]
        pages = {"GM's screen": (gms, "/")}
        pages["Ava's sheet"] = [one.player("Ava") for one in tables], "/"
        pages |= {path: (gms, path) for path in ("/log", "/more", "/lab", "/settings")}

        def weigh() -> None:
            for name, (clients, path) in pages.items():
                (sent, whole), (now, unpacked) = (weight(one, path) for one in clients)
                print(f"  {name:16}{sent:6.1f} {now:6.1f}{now / sent:6.2f}", end="")
                print(f"{whole:10.1f} {unpacked:6.1f}{unpacked / whole:6.2f}")

        print(
            f"KB at {WEIGHED_AGAINST} and now, sent and then unpacked. Goal: ratios of 1 or less."
        )
        weigh()
        for one in both:
            for line in ("rules --game 5e --drop xp,xceptional,vsd6", *PREPARATION):
                one.command(line)
        odos = [one.player("Odo") for one in tables]
        pages = {"A cleric's sheet": (odos, "/")}
        weigh()
        for one in both:
            one.command("turns start")
        pages = {"In a fight": (odos, "/"), "The GM's, too": (gms, "/")}
        weigh()
        sheet = odos[0].get("/").headers["location"]
        compare("  Drawing it, in ms", LOADS, [partial(page_load, one, sheet) for one in odos])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        taps(Path(folder))
        crowd(Path(folder))
        long_log(Path(folder))
    against_earlier()


if __name__ == "__main__":
    main()
