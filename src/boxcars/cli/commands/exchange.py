"""Data in and out: import, export, backup and restore."""

import os
import sys
import time
from pathlib import Path
from typing import Any

import click
import msgspec

from boxcars.campaign import Campaign, exchange, home
from boxcars.campaign.exchange.archive import MAX_ARCHIVE, name_in
from boxcars.campaign.restoring import carry_on
from boxcars.campaign.store.backups import backed_up
from boxcars.campaign.store.files import unused, whole_file
from boxcars.cli.context import CAMPAIGN_FILE, context
from boxcars.cli.describing import complete_name
from boxcars.cli.files import path_of, read_start
from boxcars.cli.help import command
from boxcars.cli.output.screen import complain, line, print_json, safe
from boxcars.cli.show import show_report
from boxcars.errors import Refusal, StorageError, TooLarge
from boxcars.files.text import Kind
from boxcars.text import counted, listed, pick, quoted

_WHAT = list(dict.fromkeys(kind.partition("-")[0] for kind in exchange.EXPORTS))
_ANY_PATH = click.Path(readable=False, allow_dash=True)


def _is_campaign(file: str) -> bool:
    return os.path.isfile(path_of(file)) and Kind.CAMPAIGN.fits(read_start(file, 100))  # noqa: PTH113


@command("import monsters.json --dry-run\nimport ava.json --update\nimport -", name="import")
@click.argument("typed", metavar="FILE", type=_ANY_PATH)
@click.option("--dry-run", is_flag=True, help="Show who would be added, and change nothing.")
@click.option("--update", is_flag=True, help="Bring characters who are here up to date.")
@click.option("--monsters", is_flag=True, help="They are monsters, and come on stage.")
@click.option("--offstage", is_flag=True, help="Load a bestiary, unknown to players until used.")
@click.option("--roll", metavar="FIELD", multiple=True, help="Roll this field where it is blank.")
@click.option("--dice", metavar="N,N", help="Real dice for that, for each character in turn.")
@click.option("--seed", metavar="N", help="Roll repeatably.")
@click.option("--sheet", metavar="NAME", help="Read just this sheet of a workbook.")
@click.option("--encoding", metavar="NAME", help="Such as cp1251. By default it is detected.")
def import_command(typed: str, **options: Any) -> None:
    """Add characters or monsters from stat blocks, a spreadsheet or another tool's JSON.

    A FILE of - reads a paste. A spreadsheet's headers are named like the flags of 'add': name,
    abilities, skills... Everyone is added or no one is, and one 'undo' takes them all back.
    """
    ctx, is_paste = context(), typed == "-"
    with ctx.campaign() as campaign:
        if is_paste and sys.stdin.isatty():
            keys = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
            click.echo(f"Paste it, and then press {keys} on a new line.", err=True)
        data = read_start(typed, exchange.MAX_BYTES + 1)
        name = "the paste" if is_paste else Path(typed).name
        done = exchange.import_party(campaign, data, name, **options)
    ctx.changed = done.outcome is not None
    if ctx.json:
        print_json(msgspec.to_builtins(done.outcome or {}) | done.report.data)
        return
    show_report(done.report)
    if done.outcome:
        line()
        for note in done.outcome.notes:
            line(note)
        line((f"To take it back: {ctx.program}undo {done.outcome.entry}", "dim"))


def _kind(what: str, file: str | None, form: str | None) -> str:
    """The export that was asked for. A party's form is in the flag or the file's name."""
    what = pick(what, _WHAT, f"There is no export {quoted(what)}.")
    kinds = {
        one.suffix[1:]: kind for kind, one in exchange.EXPORTS.items() if kind.startswith(what)
    }
    suffix = Path(file or "").suffix[1:].lower()
    chosen = (form or suffix or next(iter(kinds))).lower()
    if chosen not in kinds:
        raise Refusal(
            f"'export {what}' writes {listed(kinds, 'or')}, not {quoted(chosen)}. "
            "Change the file's name, or give --format."
        )
    return kinds[chosen]


@command("export party crew.xlsx\nexport recap --session 1\nexport campaign")
@click.argument("what", metavar="|".join(_WHAT), shell_complete=lambda *_: _WHAT)
@click.argument("typed", metavar="[FILE]", required=False, type=_ANY_PATH)
@click.option("--format", "form", metavar="csv|xlsx|json", help="Default: as FILE ends, or csv.")
@click.option("--session", metavar="N", help="For a recap. Default: the latest played.")
@click.option("--character", metavar="NAME", help="Just theirs.", shell_complete=complete_name)
@click.option("--secrets", is_flag=True, help="Add the GM's notes, monsters and hidden rolls.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def export_command(
    what: str, typed: str | None, form: str | None, force: bool, **options: Any
) -> None:
    """Write the party, printable sheets, a session recap, or the whole campaign.

    FILE may be a folder, or - for standard output. By default it is named after the campaign.
    """
    ctx = context()
    into_folder = typed is None or os.path.isdir(path_of(typed))  # noqa: PTH112 (never raises)
    with ctx.campaign() as campaign:
        made = exchange.export(
            campaign, _kind(what, None if into_folder else typed, form), **options
        )
    if typed == "-":
        _print(made)
        return
    path = path_of(typed or "") / made.name if into_folder else path_of(str(typed))
    if _is_campaign(str(path)):
        raise StorageError(f"{path} is a campaign, which no export replaces. Choose another file.")
    with (
        whole_file(path, "Choose another file, or give --force.", replace=force) as draft,
        draft.open("wb") as opened,
    ):
        opened.write(made.data)
        opened.flush()
        os.fsync(opened.fileno())
    _wrote("Wrote", path)


def _print(made: exchange.File) -> None:
    if hasattr(sys.stdout, "buffer") and not sys.stdout.isatty():
        sys.stdout.buffer.write(made.data)
    elif made.name.endswith(".xlsx"):
        raise Refusal("A workbook cannot be shown here. Name a file for it.")
    else:
        for row in made.data.decode("utf-8-sig").splitlines():
            click.echo(safe(row))


def _wrote(verb: str, path: Path) -> None:
    if context().json:
        print_json({"file": str(path.absolute())})
    else:
        line(f"{verb} {path}", wrap=False)


@command("backup\nbackup before-the-finale.boxcars", rare=True)
@click.argument("typed", metavar="[FILE]", required=False, type=_ANY_PATH)
def backup_command(typed: str | None) -> None:
    """Copy the campaign, safely, even while it is being played.

    FILE may be a folder. By default the copy is dated, and goes beside the campaign.
    """
    with context().campaign() as campaign:
        original = campaign.path or Path()
        path = path_of(typed) if typed else original.parent
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            path = unused(path / f"{original.stem}-{time.strftime('%Y-%m-%d-%H%M')}.boxcars")
        campaign.backup(path)
    _wrote("Backed up to", path)


@command("restore spinward-campaign.json -c again.boxcars", rare=True)
@click.argument("typed", metavar="FILE", type=_ANY_PATH)
def restore_command(typed: str) -> None:
    """Make a campaign from a backup or a campaign export, and use it from now on.

    It is kept in your data folder, unless -c names a new file. No campaign is ever replaced.
    """
    ctx = context()
    if _is_campaign(typed):
        with Campaign.peek(path_of(typed)) as backup:
            path = _new_place(backup.info()["name"])
            backup.backup(path)
    else:
        if len(data := read_start(typed, MAX_ARCHIVE + 1)) > MAX_ARCHIVE:
            raise TooLarge(f"{typed} is larger than 1 GB. Restore from a backup instead.")
        path = _new_place(name_in(data))
        exchange.restore(data, path).close()
    with ctx.open(path) as campaign:
        carry_on(campaign, [ctx.path(), home.current(), backed_up(path_of(typed))])
        ctx.use_new(path)
        info, audit = campaign.info(), campaign.verify()
    if not audit.ok:
        complain(f"The books have {counted(len(audit.problems), 'problem')}. See 'verify'.")
    if path_of(os.environ.get(CAMPAIGN_FILE) or str(path)) != path:
        complain(f"{CAMPAIGN_FILE} is set, and comes first. Unset it to play this campaign.")
    if ctx.json:
        print_json({"result": info | {"file": str(path.resolve())}, "problems": audit.problems})
        return
    entries = counted(info["latest"], "entry", "entries")
    line((f"Restored {info['name']}", "bold"), f": {entries}, up to session {info['session']}.")
    line((f"It is kept in {path}", "dim"), indent=2, wrap=False)


def _new_place(name: str) -> Path:
    """The file that -c names, or the variable's if it has gone, or one in the data folder."""
    named = context().named_file()
    if named and (context().file or not os.path.lexists(named)):
        return named
    return unused(home.file_for(name))
