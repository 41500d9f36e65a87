"""The bot, the web table and the terminal on one campaign, each in its own way."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.discord.standin.service import PATIENCE
from tests.table import boxcars

AWARDS = 10


@pytest.fixture
def web(night):
    """Does an action as the GM of a web table that runs in a process of its own."""
    command = [sys.executable, "-m", "boxcars", "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            links = json.loads(process.stdout.readline())
            token = links["gm"].replace("#", "/").rpartition("/")[2]
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

            def do(action, **body):
                address = f"{links['address'].rstrip('/')}/api/do/{action}"
                request = Request(address, json.dumps(body).encode(), headers)
                with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
                    return json.load(response)

            yield do
        finally:
            process.kill()


def test_three_front_ends_play_one_campaign_at_once(table, web):
    ways = [
        lambda: table.gm.says("xp award", character="Troh"),
        lambda: web("xp.award", arguments={"character": "Troh"}),
        lambda: boxcars("xp award Troh"),
    ]
    with ThreadPoolExecutor(len(ways)) as threads:
        list(threads.map(lambda award: [award() for _ in range(AWARDS)], ways))
    assert f"XP: {8 + 3 * AWARDS}" in table.troh.sees("sheet")

    web("xp.throw", arguments={"character": "Troh", "target": 12}, dice="1,1")
    table.troh.presses(table.troh("waiting").reply, "Reroll with Locus")
    assert "Troh rerolls with Locus" in web("undo")["title"]
    assert boxcars("verify").status == 0
