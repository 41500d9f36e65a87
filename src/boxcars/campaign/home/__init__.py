"""The user's data folder: where campaigns go by default, and which one is in use."""

import os
import re
import sys
from pathlib import Path

import msgspec

from boxcars.errors import StorageError
from boxcars.text import fold

HOME = "BOXCARS_HOME"


class Remembered(msgspec.Struct):
    """The list of campaigns, by their files."""

    current: str | None = None
    known: list[str] = []
    removed: list[str] = []
    """Taken off the list. Their files are kept, and using one brings it back."""


def folder() -> Path:
    if chosen := os.environ.get(HOME):
        return Path(chosen)
    # platformdirs adds a tenth to a command's time, so the usual case on Linux does without it.
    base = os.environ.get("XDG_DATA_HOME") or f"{os.environ.get('HOME', '~')}/.local/share"
    if sys.platform == "linux" and base.startswith("/"):
        return Path(base, "boxcars")
    from platformdirs import user_data_path

    return user_data_path("boxcars", appauthor=False)


def made_folder() -> Path:
    try:
        folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(error) from error
    return folder()


def _unwritable(error: OSError) -> StorageError:
    return StorageError(
        f"Cannot write in {folder()}: {error.strerror}. Set {HOME} to another folder."
    )


def file_for(name: str) -> Path:
    """Where a campaign goes if no file is named."""
    stem = re.sub(r"\W+", "-", fold(name)).strip("-")[:50]
    if sys.platform == "win32" and re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem):
        stem += "-campaign"  # Windows keeps those names for devices, whatever their ending.
    return made_folder() / f"{stem or 'campaign'}.boxcars"


def remembered() -> Remembered:
    try:
        return msgspec.json.decode((folder() / "campaigns.json").read_bytes(), type=Remembered)
    except (OSError, msgspec.DecodeError):
        return Remembered()


def use(path: Path | None) -> None:
    """Make a campaign, or none, the one that commands use when they name no other."""
    now = remembered()
    now.current = str(path.resolve()) if path else None
    now.removed = [one for one in now.removed if one != now.current]
    now.known += [now.current] if now.current else []
    _store(now)


def keep_listed(path: Path) -> None:
    """Add a campaign to the list, unless it was taken off."""
    now = remembered()
    now.known.append(str(path.resolve()))
    _store(now)


def remove(path: Path) -> None:
    now, file = remembered(), str(path.resolve())
    now.removed.append(file)
    now.current = None if now.current == file else now.current
    _store(now)


def _store(now: Remembered) -> None:
    now.removed = [one for one in dict.fromkeys(now.removed) if _there(one)]
    now.known = [one for one in dict.fromkeys(now.known) if one not in now.removed and _there(one)]
    draft = made_folder() / f"campaigns-{os.getpid()}.json"
    try:
        draft.write_bytes(msgspec.json.encode(now))
        draft.replace(folder() / "campaigns.json")
    except UnicodeError as error:
        raise StorageError("Cannot remember a file whose name is not UTF-8. Use -c.") from error
    except OSError as error:
        raise _unwritable(error) from error


def _there(path: str) -> bool:
    return os.access(path, os.F_OK)


def current() -> Path | None:
    """The campaign in use, unless its file has gone."""
    path = remembered().current
    return Path(path) if path and _there(path) else None
