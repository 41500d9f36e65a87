"""When `serve` opens a browser, and what it says about phones."""

import io
import sys
from types import SimpleNamespace

import pytest

from boxcars.cli.app import run
from boxcars.cli.commands import serve
from boxcars.cli.commands.serve import at_a_desktop
from boxcars.web import server
from boxcars.web.access import address


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("system", "variables", "output", "expected"),
    [
        ("linux", "DISPLAY", Terminal, True),
        ("linux", "WAYLAND_DISPLAY", Terminal, True),
        ("darwin", "", Terminal, True),
        ("win32", "", Terminal, True),
        ("linux", "", Terminal, False),
        ("linux", "DISPLAY SSH_CONNECTION", Terminal, False),
        ("darwin", "SSH_TTY", Terminal, False),
        ("win32", "", io.StringIO, False),
    ],
)
def test_what_counts_as_a_desktop(monkeypatch, system, variables, output, expected):
    with monkeypatch.context() as patch:
        for name in variables.split():
            patch.setenv(name, "set")
        patch.setattr(sys, "platform", system)
        patch.setattr(sys, "stdout", output())
        assert at_a_desktop() is expected


@pytest.mark.parametrize(("flag", "opens"), [("--lan", 1), ("--no-browser", 0), ("--json", 0)])
def test_the_gms_page_is_opened_once(night, monkeypatch, flag, opens):
    def announce_twice(*_, announce, lan, **__):
        table = SimpleNamespace(
            seats=SimpleNamespace(campaign=night),
            address=address.Address(8066, lan=lan),
            gm_link=lambda: "the GM's link",
            players_links=lambda: ["the players' link"],
            screen_link=lambda: "the screen's link",
        )
        announce(table)
        announce(table)

    opened, terminal = [], Terminal()
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(server, "serve", announce_twice)
    monkeypatch.setattr(serve, "open_in_browser", opened.append)
    monkeypatch.setattr(address, "home_addresses", lambda: ["192.168.1.20"])
    monkeypatch.setattr(sys, "stdout", terminal)
    assert run(["serve", flag]) == 0
    assert opened == ["the GM's link"] * opens
    assert ("If a phone cannot connect" in terminal.getvalue()) is (flag == "--lan")
