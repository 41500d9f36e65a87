"""Telling a roll's text from a random table, as both are saved by one action."""

import re
from contextlib import suppress

from boxcars.errors import Refusal
from boxcars.formula import outline
from boxcars.formula.plain import DiceFormula
from boxcars.formula.programs import is_anydice
from boxcars.text.patterns import pattern

_SCRIPT_LINE = pattern(
    r"(?m)^\s*(?:(?:let |ask |choose )?[a-z_]\w* *=(?!=)|def \w+ *\(|grades \w.*[,<]|ask \w+ *$"
    r"|choose \w+ (?:from|among)|if .* then\b)"
)
_ONLY_DICE = pattern(r"(?i)(?:d[0-9%f][a-z!]{0,3}+|[-+*/()<>=;0-9 ])*+(?:#.*)?")


def looks_like_a_roll(text: str) -> bool:
    """A script with a fault in it is still a script, so that its fault is what is told."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    if len(lines) < 2 or _SCRIPT_LINE.search(text) or is_anydice(text):
        return True
    with suppress(Refusal):
        if not isinstance(outline(text), DiceFormula):
            return True
    is_dice = all(len(line) < 200 and _ONLY_DICE.fullmatch(line) for line in lines)
    return is_dice and bool(re.search(r"(?i)d[0-9%f]", text))


_TABLE_FILES = (".csv", ".tsv", ".xlsx", ".json", ".db", ".md", ".markdown")


def is_table(text: str, file_name: str = "") -> bool:
    name = file_name.lower()
    is_json = re.match(r'\s*(?:\[\s*)?\{\s*"\w+"\s*:', text) is not None
    is_rows = name.endswith(_TABLE_FILES) or is_json or not looks_like_a_roll(text)
    return is_rows and not name.endswith(".dice")
