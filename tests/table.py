"""What tests of every layer share: a sample campaign, and the command line run in-process."""

import contextlib
import io
import json
import shlex
from typing import NamedTuple

import click

from boxcars import Actor, Campaign
from boxcars.campaign.home.sample import seat_sample_party
from boxcars.cli.app import run
from boxcars.cli.context import Context
from boxcars.cli.root import root


def sample_campaign(path=None):
    """Troh, Ava and the Troll, in entries 2 to 4."""
    campaign = Campaign.create(path, "Spinward")
    seat_sample_party(campaign)
    return campaign


def player(campaign, *names):
    ids = frozenset(campaign.sheet(name)["id"] for name in names)
    return Actor(f"player-{'-'.join(names)}", f"{' and '.join(names)}'s player", characters=ids)


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def boxcars(line, *more):
    """Run a command line. Words in `more` are passed as they are."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run([*shlex.split(line), *map(str, more)])
    return Ran(status, out.getvalue(), err.getvalue())


def every_command(command=root, path=()):
    """Each command and group by its words, such as `xp draw`."""
    found = {" ".join(path): command}
    if isinstance(command, click.Group):
        shared = Context()
        shared.rulebook = shared.installed  # This runs before any fixture hides the user's home.
        ctx = click.Context(command, obj=shared)
        for name in command.list_commands(ctx):
            found |= every_command(command.get_command(ctx, name), (*path, name))
    return found
