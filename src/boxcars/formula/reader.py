"""Reads a text as plain dice text or, failing that, as a script."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from boxcars.errors import Refusal
from boxcars.formula.base import Formula
from boxcars.formula.plain import DiceFormula
from boxcars.formula.programs import is_anydice, only_odds
from boxcars.notation.reader import parse
from boxcars.notation.tree import DiceText, Node
from boxcars.text.patterns import pattern

if TYPE_CHECKING:
    from boxcars.scripts.tree import Script

_SURELY_SCRIPT = pattern(r"(?i)[\s\ufeff]*(?:#|(?:ask|grades|def|let|choose|if|not)\s)")
_GOES_ON = pattern(r"(?is):\s*[-<>0-9]|(?:and|or)\b.*[<>=≥≤]")
_RANGE = pattern(r"\s*([0-9]{1,9})[-–]([0-9]{1,9})(?: +[^\W\d]+)*\s*")


def formula_of(text: str, sheet: Mapping[str, int] | None) -> Formula:
    """A text is a script if plain dice text refuses it, or if its comment is bands or a check."""
    if is_anydice(text):
        raise only_odds()
    if "anydice.com/" in text and text.lstrip().startswith(("http", "www.", "anydice")):
        raise Refusal("A link is not followed. Open it, and paste the program that it shows.")
    may_be_range = text.lstrip()[:1].isdigit() and ("-" in text or "–" in text)
    span = _RANGE.fullmatch(text) if may_be_range else None
    if span and 0 < (low := int(span[1])) < (high := int(span[2])):
        raise Refusal(
            f"{low}-{high} is a range. Give the dice that roll it, such as d{{{low}..{high}}}. "
            f"To subtract, write {low} - {high}."
        )
    plain: DiceText | Refusal | None = None
    if text[:1].isdigit() or not _SURELY_SCRIPT.match(text):
        try:
            formula = DiceFormula(text, plain := parse(text, False, sheet))
            if not (formula.comment and _GOES_ON.match(formula.comment)):
                return formula
        except Refusal as refusal:
            plain = refusal
    from boxcars.formula.deciding import read_script
    from boxcars.formula.scripted import ScriptFormula

    parsed = read_script(text, sheet, plain, _before_bands(text, sheet))
    return DiceFormula(text, parsed) if isinstance(parsed, DiceText) else ScriptFormula(parsed)


def _before_bands(text: str, sheet: Mapping[str, int] | None) -> Node | None:
    """The roll before a colon, if that is all plain dice text, which may be in words."""
    with suppress(Refusal):
        if ":" in text and not _SURELY_SCRIPT.match(text):
            first, *others = parse(text.partition(":")[0], sheet=sheet).expressions
            return None if others or first.comment else first.root
    return None


def script_of(text: str, sheet: Mapping[str, int]) -> "Script | None":
    """One roll in words that only dice text takes, such as `4d6 drop lowest`, as a script."""
    from boxcars.formula.scripted import ScriptFormula
    from boxcars.scripts.syntax.lines import LineParser
    from boxcars.scripts.syntax.resolver import resolve

    with suppress(Refusal):
        found = formula_of(text, sheet)
        if isinstance(found, ScriptFormula) and not found.asks:
            return found.script
        if isinstance(found, DiceFormula) and found.results == 1 and not found.comment:
            return resolve(LineParser(text, sheet), found.root)
    return None
