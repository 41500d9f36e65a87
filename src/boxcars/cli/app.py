"""Running a command line, and turning its errors into one line."""

import errno
import os
import sys
from collections.abc import Sequence

from boxcars.campaign.commands.line import BadUsage, CommandLine
from boxcars.cli.command import LineCommand
from boxcars.cli.context import SHARED, SHORT, Context
from boxcars.cli.output.screen import complain, print_json
from boxcars.cli.output.streams import discard, prepare_streams, reader_has_left
from boxcars.cli.tree import Family, named
from boxcars.errors import BoxcarsError
from boxcars.text import full_stop

CUT_SHORT = 3
"""The exit status after a failure that may have followed a change. 1 says that nothing changed."""
_OUTPUT_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
_COMPLETING = "_BOXCARS_COMPLETE"
"""A shell sets this, for Click to answer."""


def _dispatch(args: Sequence[str], ctx: Context) -> int:
    """Click takes a tenth of a command's time to load, so it gets only what needs it."""
    options: list[dict[str, list[str]]] = []

    def next_name(words: Sequence[str]) -> tuple[str | None, list[str]]:
        line = CommandLine("", SHARED, words, others=True, short=SHORT, leading=True)
        options.append(line.given)
        if line.unfinished:
            raise BadUsage(f"--{line.unfinished.flag} needs a value after it.")
        ctx.command += [word.lower() for word in line.bare[:1]]
        return ctx.command[-1] if line.bare else None, line.bare[1:]

    def wants_help() -> bool:
        return any(given.keys() & {"help", "help_all"} for given in options)

    name, words = next_name(args)
    found = named(ctx, name, words) if name and not wants_help() else None
    if isinstance(found, Family):
        name, words = next_name(words)
        found = found.alone() if name is None else found.command(name)
    if isinstance(found, LineCommand) and not wants_help():
        found.read(ctx, words)
        options.append(found.options)
    if not isinstance(found, LineCommand) or wants_help() or os.environ.get(_COMPLETING):
        from boxcars.cli.root import run_with_click

        return run_with_click(args, ctx)
    for given in options:
        ctx.take(given)
    found.start(ctx)
    return 0


def run(args: Sequence[str], ctx: Context | None = None) -> int:
    """Run one command line, and give its exit status."""
    ctx = ctx or Context()
    prepare_streams()
    try:
        ctx.foresee(args)
        with ctx.in_use():
            status = _dispatch(args, ctx)
        sys.stdout.flush()
    except BadUsage as error:
        hint = ctx.program + " ".join([*ctx.command, "--help"])
        return fail(f"{full_stop(str(error))} See '{hint}'.", 2, ctx.json or "--json" in args)
    except BoxcarsError as error:
        return fail(error, failure_status(ctx), ctx.json or "--json" in args)
    except KeyboardInterrupt:
        return fail("Stopped.", 130, ctx.json)
    except SystemExit as error:
        if not isinstance(error.__context__, BrokenPipeError):  # Rich exits with 1 on that.
            raise
        return 0
    except OSError as error:
        if reader_has_left(error):
            discard(sys.stdout)
            return 0  # It has all that it wants, as with `| head`.
        if error.filename or error.errno not in _OUTPUT_ERRORS:
            raise
        discard(sys.stdout)
        kept = "Whatever the command changed is kept, so look before you run it again."
        return fail(f"Cannot write the output: {error.strerror}. {kept}", CUT_SHORT, False)
    return status


def failure_status(ctx: Context) -> int:
    return CUT_SHORT if ctx.changed else 1


def fail(message: object, status: int, as_json: bool) -> int:
    """Say what went wrong, wherever that can still be written."""
    try:
        print_json({"error": str(message)}) if as_json else complain(message)
    except OSError:
        discard(sys.stdout if as_json else sys.stderr)
        return fail(message, status, False) if as_json else status
    return status
