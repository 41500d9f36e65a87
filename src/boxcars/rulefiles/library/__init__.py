"""The library: well-known mechanics as rule files. Each file is named for its rule."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boxcars.rulefiles.structure import RuleFile

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.toml"))


def text(name: str) -> str:
    """The file of one of the `names`."""
    return (_FOLDER / f"{name}.toml").read_text(encoding="utf-8")


@cache
def files() -> "tuple[RuleFile, ...]":
    from boxcars.rulefiles.parsing import read_file

    return tuple(read_file(text(name), f"{name}.toml") for name in names())
