"""`boxcars serve` at the terminal."""

import re
import signal
import subprocess
import sys

import httpx
import pytest

from tests.table import boxcars
from tests.web.serving import PATIENCE, following


def test_it_prints_its_links_and_a_code_and_stops_cleanly_with_a_stream_open(night):
    command = [sys.executable, "-X", "utf8", "-m", "boxcars", "serve", "--port", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        # A test run in the background would pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            printed = ""
            while "--lan" not in printed and (row := server.stdout.readline()):
                printed += row
            gm, players, screen = re.findall(r"http://127\.0\.0\.1:\d+/\S+", printed)
            assert "/screen/" in screen
            assert "▀" in printed
            address = gm.partition("/gm/")[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=PATIENCE) as phone:
                assert "Who will you play?" in phone.get(players, follow_redirects=True).text
                assert "GM screen" in phone.get(gm, follow_redirects=True).text
                with following(phone) as stream:
                    server.send_signal(signal.SIGINT)
                    assert list(stream) == []
            assert (server.communicate(timeout=PATIENCE)[0], server.returncode) == ("", 0)
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--port http", "must be a whole number"),
        ("--port 70000", "65,535 or less"),
        ("--port 0 --allow-host [", "is not a host name"),
        ("-c missing.boxcars", "There is no campaign"),
    ],
)
def test_a_bad_start_says_why(flags, words):
    ran = boxcars(f"serve {flags}")
    assert ran.status == 1
    assert words in ran.err
