"""An exit status of 1 means that nothing changed, whatever becomes of the output."""

import os
import subprocess
import sys

import pytest

from boxcars import Campaign
from tests.table import sample_campaign


@pytest.fixture
def path(tmp_path):
    sample_campaign(tmp_path / "night.boxcars").close()
    return tmp_path / "night.boxcars"


def run(path, line, **streams):
    """Gives the status, the number of entries added, and what was said."""
    command = [sys.executable, "-m", "boxcars", "-c", path, *line.split()]
    ran = subprocess.run(command, text=True, **{"stderr": subprocess.PIPE} | streams)
    with Campaign.open(path) as campaign:
        return ran.returncode, campaign.info()["latest"] - 4, ran.stderr


@pytest.mark.parametrize(
    ("line", "status", "entries", "words"),
    [
        ("roll 1d6", 3, 1, "Cannot write the output"),
        ("add Bo --json", 3, 1, "is kept"),
        ("export party -", 3, 0, "Cannot write the output"),
        ("roll 1d0 --json", 1, 0, "0 sides"),
    ],
)
def test_output_that_cannot_be_written(path, line, status, entries, words):
    with path.with_name("out").open("w"), path.with_name("out").open() as read_only:
        *counts, said = run(path, line, stdout=read_only)
    assert counts == [status, entries]
    assert words in said and said.count("\n") == 1


def test_with_nowhere_to_complain_the_status_still_tells(path):
    with path.with_name("out").open("w"), path.with_name("out").open() as read_only:
        assert run(path, "roll 1d6", stdout=read_only, stderr=read_only) == (3, 1, None)


@pytest.mark.parametrize(("line", "entries"), [("roll 1d6", 1), ("explain xp", 0)])
def test_a_reader_that_has_left_is_no_failure(path, line, entries):
    reading, writing = os.pipe()
    os.close(reading)
    assert run(path, line, stdout=writing) == (0, entries, "")
    os.close(writing)
