"""`boxcars verify`: the audit of the log."""

import msgspec

from boxcars.cli.context import context
from boxcars.cli.help import command
from boxcars.cli.output.screen import line, print_json
from boxcars.errors import StorageError
from boxcars.text import counted, listed


@command("verify", rare=True)
def verify_command() -> int:
    """Check the sheets against the log, and every roll against its dice."""
    ctx = context()
    with ctx.campaign() as campaign:
        audit = campaign.verify()
    error = f"{counted(len(audit.problems), 'problem')} found. Restore the campaign from a backup."
    if ctx.json:
        found = msgspec.to_builtins(audit) | ({} if audit.ok else {"error": error})
        print_json({key: one for key, one in found.items() if one or key != "corrected"})
        return 0 if audit.ok else 1
    if audit.unchecked:
        line(f"Not run again, as their rule is not loaded: {listed(audit.unchecked)}.")
    if audit.corrected:
        entries = listed(audit.corrected)
        line(f"Not run again, as their dice text now reads otherwise: entries {entries}.")
    for problem in audit.problems[:20]:
        line((problem, "red"), hang=2)
    if not audit.ok:
        raise StorageError(error)
    line(
        ("The books are sound. ", "bold green"),
        f"The sheets match {counted(audit.entries, 'entry', 'entries')}, and "
        f"{counted(audit.rolls, 'roll')} came out the same on the same dice.",
    )
    return 0
