"""Every everyday action, question and page, in each front end, in a usual campaign and a large one.

`benchmarks/run everyday api roll` runs only that front end, and the rows that have the other words.
With `--processor`, it counts the processor time of every process, and not the clock's.
"""

import argparse
import os
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from benchmarks import evening
from benchmarks.evening import Step
from boxcars import Campaign
from boxcars.discord import directory
from boxcars.discord.commands.derive import SlashAction
from boxcars.web.views.forms import OWN_PAGES
from tests.discord.host import Host, stand_in
from tests.rules.scenes import request_for
from tests.web.browsing import Room
from tests.web.serving import Served, launch, named

SLOW_MS, GROWTH = 100, 1.5
RUNS, CLOSE_LOOK = {"terminal": 1, "api": 3, "browser": 1, "discord": 3}, 7
"""A tap gets the close look, as does a row that seems to grow or was asked for by its words."""
# A tap is timed in the page, until a frame has been drawn after the `watched` part has changed.
# With none, it is until the whole page is up to date, or the dialog has an answer.
TAP = """([button, watched]) => new Promise((done, fail) => {
    setTimeout(fail, 20000, "Nothing came of the tap.");
    const [start, $] = [performance.now(), (selector) => document.querySelector(selector)];
    const drawn = () => done(performance.now() - start);
    const end = () => requestAnimationFrame(() => setTimeout(drawn));
    const answer = "#dialog :is([data-slot=error]:not(:empty), [data-slot=report] > :not(.hint))";
    new MutationObserver((_, watch) => (watched || $(answer)) && end(watch.disconnect()))
        .observe($(watched || "#dialog"), { childList: true, subtree: true, characterData: true });
    delete button.form?.dataset.changes;  // What the address filled in is to count as typed.
    if (!watched) addEventListener("redrawn", end, { once: true });
    button.matches("a, input") ? button.click() : button.form.requestSubmit(button);
})"""
SETTLE = """() => new Promise((done) => {
    addEventListener("redrawn", done, { once: true });
    document.querySelector("#dialog").close();
    dispatchEvent(new Event("online"));
})"""
LINK = """(href) => {
    document.body.insertAdjacentHTML("beforeend", `<a data-dialog href="${href}"></a>`);
    return document.body.lastChild;
}"""

Timed = Callable[[], object]
Row = tuple[Step, Callable[[], Timed]]
"""What gets ready, untimed, and gives what is to be timed. That may give its own milliseconds."""


def processor_time(pid: int = os.getpid()) -> float:
    """Of a process and all that it started. For Linux."""
    try:
        started = [one.read_text() for one in Path(f"/proc/{pid}/task").glob("*/children")]
        own = time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return 0
    ended = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) * (pid == os.getpid())
    return own + ended + sum(processor_time(int(one)) for one in " ".join(started).split())


def terminal(campaign: Campaign, _: ExitStack) -> Iterator[Row]:
    for step in (*evening.steps(campaign), *map(Step, evening.READINGS)):
        words = [sys.executable, "-m", "boxcars", "-c", campaign.path, *shlex.split(step.line)]
        yield step, partial(partial, subprocess.run, words, check=True, stdout=subprocess.DEVNULL)


def _serve(campaign: Campaign, stack: ExitStack) -> tuple[Served, list[str]]:
    table = stack.enter_context(Served(campaign.path.parent, "-c", campaign.path))
    return table, [*evening.addresses(urlsplit(table.screen_link).path)]


def _label(address: str) -> Step:
    return Step("/screen" if address.startswith("/screen/") else address)


def api(campaign: Campaign, stack: ExitStack) -> Iterator[Row]:
    table, addresses = _serve(campaign, stack)
    gm = table.gm()

    def ready(*request: str, **body: object) -> Timed:
        time.sleep(0.01)  # To stay under the rate limit.
        return lambda: gm.request(*request, **body).raise_for_status()

    for step in evening.steps(campaign):
        request = request_for(step.line, campaign.rulebook)
        way = "ask" if campaign.rulebook.action(request.action).asks else "do"
        body = {"arguments": request.arguments}
        yield step, partial(ready, "POST", f"/api/{way}/{request.action}", json=body)
    for address in addresses:
        yield _label(address), partial(ready, "GET", address)


def browser(campaign: Campaign, stack: ExitStack, room: Room) -> Iterator[Row]:
    table, addresses = _serve(campaign, stack)
    gm, phone = room.gm(table), room.player(table, "Odo")

    def tap(page, button, watched: str = "") -> float:
        took = page.evaluate(TAP, [button, watched])
        assert not (error := "".join(page.locator("#dialog .error").all_inner_texts())), error
        return took

    def opening(page, address: str) -> Timed:
        page.evaluate(SETTLE)
        return partial(tap, page, page.evaluate_handle(LINK, address), "#dialog > div")

    def tapping(page, name: str, watched: str, address: str = "") -> Timed:
        opening(page, address)() if address else page.evaluate(SETTLE)
        # A form is sent once in half a second at most, and the two campaigns take turns.
        page.wait_for_timeout(250 * bool(name))
        within = page.locator("#dialog" if address else "body")
        button = within.get_by_role("button", name=name) if name else within.locator(".primary")
        return partial(tap, page, button.first.element_handle(), watched)

    def picking(address: str) -> Timed:
        phone.goto(named(table.address + address), wait_until="networkidle")
        choice = phone.locator("form[data-tried] [type=radio]:not(:checked)").first
        return partial(tap, phone, choice.element_handle(), "form[data-tried]")

    move, toast = "/move?character=Odo&name=mace", "#toast > div"
    yield Step("tap: a check"), partial(tapping, phone, "WIS +3", toast)
    yield Step("tap: open a move"), partial(opening, phone, move)
    yield Step("tap: an attack"), partial(tapping, phone, "Imp 1", toast, move)
    yield Step("tap: the GM's check"), partial(tapping, gm, "DEX +", "#feed")
    yield Step("tap: Next turn"), partial(tapping, gm, "Next turn", "#panel-block")
    yield Step("tap: the making form"), partial(picking, "/make")
    phone.close()
    for step in evening.steps(campaign):
        request = request_for(step.line, campaign.rulebook)
        form = f"/form/{request.action}?{urlencode(request.arguments)}"
        if request.action not in OWN_PAGES:
            yield step, partial(tapping, gm, "", "", form)
    for address in (one for one in addresses if not one.startswith(("/api", "/ui", "/openapi"))):
        yield _label(address), partial(partial, gm.goto, named(table.address + address))


def discord(campaign: Campaign, _: ExitStack, host: Host) -> Iterator[Row]:
    gm = host.member("Greta").at(channel=str(campaign.info()["latest"]))
    with directory.opened(write=True) as listings:
        code = listings.new_code(campaign.path)
    gm.says("campaign link", code=code)
    host.catch_up()

    def ready(command: str, options: dict[str, object]) -> Timed:
        return partial(gm, command, **options)

    for step in evening.steps(campaign):
        request = request_for(step.line, campaign.rulebook)
        action = campaign.rulebook.action(request.action)
        options = {
            name: {"int": int, "bool": bool}.get(param.kind, str)(request.arguments[param.name])
            for name, param in SlashAction(action, campaign.rules()).named.items()
            if param.name in request.arguments
        }
        yield step, partial(ready, action.command, options)
    for line in ("party", "waiting", "log", "help"):
        yield Step(line), partial(ready, line, {})
    yield Step("sheet Odo"), partial(ready, "sheet", {"character": "Odo"})
    for command, option in (("roll", "text"), ("hurt", "characters"), ("enter", "characters")):
        yield Step(f"completing {command}"), partial(partial, gm.types, command, option, "b")


@contextmanager
def _front_end(name: str) -> Iterator[Callable[[Campaign, ExitStack], Iterator[Row]]]:
    if name == "browser":
        with sync_playwright() as browsers, Room(launch(browsers)) as room:
            yield partial(browser, room=room)
    elif name == "discord":
        with pytest.MonkeyPatch.context() as patch, stand_in(patch) as service:
            (host := Host(service)).start()
            yield partial(discord, host=host)
            host.stop()
    else:
        yield {"terminal": terminal, "api": api}[name]


def milliseconds(campaign: Campaign, row: Row, clock: Callable[[], float]) -> float:
    """All that it does is undone afterwards."""
    (step, ready), mark = row, campaign.info()["latest"]
    evening.play(campaign, step.before)
    timed, latest = ready(), campaign.info()["latest"]
    start = clock()
    own = timed()
    taken = (clock() - start) * 1000
    assert campaign.info()["latest"] > latest or not step.acts, f"{step.line} did nothing."
    for entry in reversed(campaign.since(mark)):
        if not (entry.undoes or entry.undone_by):
            campaign.do("undo", entry=entry.entry)
    return own if isinstance(own, float | int) and clock is time.perf_counter else taken


def _medians(runs: list[list[float]]) -> list[float]:
    return [statistics.median(times) for times in zip(*runs, strict=True)]


def measure(name: str, paths: list[Path], words: set[str], clock) -> Iterator[tuple]:
    with _front_end(name) as rows_of, ExitStack() as stack:
        both = [stack.enter_context(Campaign.open(path)) for path in paths]
        for rows in zip(*(rows_of(one, stack) for one in both), strict=True):
            line, runs = rows[0][0].line, []
            if not all(word in line for word in words):
                continue
            for number in range(1, CLOSE_LOOK + 1):
                runs.append([milliseconds(*case, clock) for case in zip(both, rows, strict=True)])
                usual, large = _medians(runs)
                is_plain = large < usual * GROWTH and not (words or line.startswith("tap"))
                if number >= RUNS[name] and is_plain:
                    break
            yield line, usual, large


def show(name: str, rows: list[tuple[str, float, float]], most: int) -> None:
    """The worst are those furthest past either goal. The taps are always shown."""
    rows.sort(key=lambda row: -max(row[1] / SLOW_MS, row[2] / row[1] / GROWTH))
    shown = [row for at, row in enumerate(rows) if at < most or row[0].startswith("tap")]
    shown.append((f"The median of all {len(rows)}", *_medians([row[1:] for row in rows])))
    print(f"{name:52}{'usual':>8}{'large':>8}{'ratio':>7}")
    for line, usual, large in shown:
        print(f"  {line[:48]:50}{usual:8.1f}{large:8.1f}{large / usual:7.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--rows", type=int, default=8, help="how many to show of each front end")
    clocks = {"const": processor_time, "default": time.perf_counter}
    parser.add_argument("--processor", dest="clock", action="store_const", **clocks)
    given = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # A real install has its bytecode.
    print(f"Medians in ms. Goals: {SLOW_MS} ms for a tap, and a ratio of {GROWTH} at most.")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BOXCARS_HOME"] = folder
        paths = [Path(folder, f"{times}.boxcars") for times in (1, 10)]
        for path in paths:
            evening.make(path, int(path.stem))
        for name in [one for one in RUNS if one in given.words] or RUNS:
            if rows := [*measure(name, paths, set(given.words) - set(RUNS), given.clock)]:
                show(name, rows, given.rows)


if __name__ == "__main__":
    main()
