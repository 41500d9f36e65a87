"""A real `boxcars serve` on loopback, and clients for it. The benchmark uses these too."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import httpx

from boxcars.campaign import Campaign
from boxcars.campaign.home.sample import seat_sample_party
from boxcars.campaign.installed import HOUSE_RULES

# Chromium maps this name to loopback. Unlike localhost, it is not a secure context.
HOST = "table.test"
PATIENCE = int(os.environ.get("PATIENCE", 120))
BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)


class Served:
    def __init__(self, home, *words):
        self.home = home
        self._words = [str(word) for word in words]
        self._clients = []
        self.port = 0
        self.start()

    def start(self):
        command = ["serve", "--json", "--port", str(self.port), "--allow-host", HOST]
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115 (closed by stop)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "boxcars", *command, *self._words],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            env={name: value for name, value in os.environ.items() if "BOXCARS_" not in name}
            | {"BOXCARS_HOME": str(self.home)},
        )
        self.read_links()

    def read_links(self):
        links = json.loads(self.process.stdout.readline() or self.stop())
        self.address, self.gm_link, self.players_link, self.screen_link = (
            links.get(name) for name in ("address", "gm", "players", "screen")
        )
        self.port = int(self.address.rpartition(":")[2])

    def stop(self, kill=False):
        """Gives what it wrote to standard error."""
        self.process.kill() if kill else self.process.terminate()
        self.process.communicate(timeout=PATIENCE)
        with self._errors as errors:
            errors.seek(0)
            return errors.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        errors = self.stop()
        assert errors == "", errors

    def client(self, token=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # There is no TLS here, and loading certificates for each client is slow.
        made = httpx.Client(
            base_url=self.address, headers=headers, timeout=PATIENCE, trust_env=False, verify=False
        )
        self._clients.append(made)
        return made

    def open_sample(self):
        """Go on to a fresh campaign with the sample party and no fight, and give its file."""
        rules = dict.fromkeys(HOUSE_RULES, "on")
        made = self.gm().post("/ui/campaign/new", json={"name": "Spinward", "rules": rules})
        made.raise_for_status()
        self.read_links()
        listed = json.loads((self.home / "campaigns.json").read_text())
        with Campaign.open(listed["current"]) as campaign:
            seat_sample_party(campaign)
        return listed["current"]

    def gm(self):
        return self.client(secret_of(self.gm_link))

    def join(self):
        invite = {"invite": secret_of(self.players_link)}
        return self.client().post("/api/join", json=invite).json()["token"]

    def player(self, *characters):
        client = self.client(self.join())
        for character in characters:
            client.post("/api/claim", json={"character": character}).raise_for_status()
        return client


def do(client, action, dice=None, key=None, **arguments):
    return client.post(f"/api/do/{action}", json={"arguments": arguments, "dice": dice, "key": key})


@contextmanager
def following(client, path="/api/events", **headers):
    """The (name, data) of each event after the first ping."""

    def events(lines):
        name, deadline = None, time.monotonic() + PATIENCE
        for line in lines:
            # Pings keep the connection's own timeout from ever running out.
            assert time.monotonic() < deadline, "The awaited event never came."
            field, _, value = line.partition(": ")
            name = value if field == "event" else name
            if field == "data":
                yield name, json.loads(value)

    with client.stream("GET", path, headers=headers) as reply:
        assert reply.headers["x-accel-buffering"] == "no"
        stream = events(reply.iter_lines())
        assert next(stream)[0] == "ping"
        yield (event for event in stream if event[0] != "ping")


def secret_of(link):
    return link.rpartition("/")[2]


def named(link):
    """A link as a phone on the home network would have it."""
    return link.replace("127.0.0.1", HOST)


def launch(playwright):
    """The Chromium on PATH, or else the one that scripts/ensure-browser installed."""
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, BROWSERS)), None),
        args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"],
    )
