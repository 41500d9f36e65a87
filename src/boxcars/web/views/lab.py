"""What the lab was asked, and what can be told of it before any odds are worked out."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from boxcars.campaign import Rulebook
from boxcars.campaign.commands.text import is_command
from boxcars.errors import Refusal
from boxcars.formula import read
from boxcars.formula.comparing import ComparedRoll, has_script_lines, rolls_in
from boxcars.formula.programs import is_anydice
from boxcars.notation.limits import MAX_PROGRAM_CHARACTERS, MAX_SCRIPT_CHARACTERS
from boxcars.scripts.syntax.calls import USAGES
from boxcars.web.views.inputs import InputControl, control

_OPTIONS = ("for", "at-least", "depth", "samples")
_MOST_ROLLS_READ = 50


class GalleryItem(msgspec.Struct, frozen=True):
    """One entry of the gallery."""

    title: str
    shows: str
    text: str
    options: dict[str, str] = {}


class ScriptFault(msgspec.Struct, frozen=True):
    """Where in the editor a fault is."""

    line: int
    column: int
    problem: str


class LabForm(msgspec.Struct, frozen=True):
    """The lab's form, as it stands. With a `fault`, its inputs are not known."""

    text: str
    options: dict[str, str]
    rolls: list[ComparedRoll] = []
    inputs: list[InputControl] = []
    asks: dict[str, list[str]] = {}
    """The names of each script's inputs, by its text."""
    fault: ScriptFault | None = None
    look: dict[str, str] = {}
    """The view, and whether it is transposed."""

    def mark_of(self, error: Exception) -> ScriptFault | None:
        """A fault that only running a program has found. A sweep would have moved its place."""
        if len(self.rolls) != 1 or "for" in self.options or not is_anydice(self.text):
            return None
        return _mark(self.text, self.rolls[0], error) if hasattr(error, "problem") else None

    def let(self, sweeping: bool) -> dict[str, str]:
        """The inputs that are not at their defaults."""
        swept = re.findall(r"([\w.-]+) *=", self.sweep().lower()) if sweeping else []
        changed = (one for one in self.inputs if one.value != one.usual)
        return {one.name: one.value for one in changed if one.name not in swept}

    def sweep(self) -> str:
        typed = self.options.get("for", "")
        named = re.findall(r"([\w.-]+) *=", typed.lower())
        ticked = [one.sweep for one in self.inputs if one.swept and one.name not in named]
        return " ".join([typed, *ticked]).strip()

    def with_first_values(self, roll: str) -> str:
        """A roll with the first value of its sweep in place of each `{name}`."""
        for name, first in re.findall(r"([\w.-]+) *= *(-?\w+)", self.options.get("for", "")):
            roll = roll.replace(f"{{{name}}}", first)
        return roll

    def arguments(self) -> dict[str, object]:
        """For the question `odds`."""
        given = (
            self.options
            | self.look
            | {"text": self.text, "for": self.sweep(), "let": self.let(True)}
        )
        return {name: value for name, value in given.items() if value}


def draft_from(fields: Mapping[str, str], rulebook: Rulebook) -> LabForm:
    look = {name: fields[name] for name in ("view", "transpose") if fields.get(name, "no") != "no"}
    return replace(_draft(fields, rulebook), look=look)


def _draft(fields: Mapping[str, str], rulebook: Rulebook) -> LabForm:
    text = fields.get("q", "").replace("\r\n", "\n").rstrip()
    options = {name: value for name in _OPTIONS if (value := fields.get(name, "").strip())}
    if len(text) > (MAX_PROGRAM_CHARACTERS if is_anydice(text) else 2 * MAX_SCRIPT_CHARACTERS):
        return LabForm(text, options)
    given = {name[4:]: value for name, value in fields.items() if name.startswith("let.")}
    rolls = rolls_in(text)
    inputs: dict[str, InputControl] = {}
    asks: dict[str, list[str]] = {}
    for roll in rolls[:_MOST_ROLLS_READ]:
        has_blanks = re.search(r"\{[a-z][\w.-]*\}", roll.text) and not has_script_lines(roll.text)
        if has_blanks or is_command(roll.text, rulebook):
            continue
        try:
            if is_anydice(roll.text):
                from boxcars.anydice import parse

                parse(LabForm(text, options).with_first_values(roll.text))
                continue
            formula = read(roll.text)
        except Refusal as refusal:
            return LabForm(text, options, rolls, fault=_mark(text, roll, refusal))
        for asked in formula.asks:
            swept = fields.get(f"sweep.{asked.name}") == "yes"
            inputs.setdefault(asked.name, replace(control(asked, given), swept=swept))
            asks.setdefault(roll.text, []).append(asked.name)
    return LabForm(text, options, rolls, list(inputs.values()), asks)


def _mark(text: str, roll: ComparedRoll, refusal: Exception) -> ScriptFault:
    """A fault's place is within its roll, which may start anywhere in the text."""
    before = text[: roll.start]
    line, column = getattr(refusal, "line", 1), getattr(refusal, "column", 1)
    indent = len(before.rpartition("\n")[2]) if line == 1 else 0
    problem = getattr(refusal, "problem", str(refusal))
    return ScriptFault(before.count("\n") + line, indent + column, problem)


@cache
def gallery() -> list[GalleryItem]:
    text = (Path(__file__).parent.parent / "gallery.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text)["example"], list[GalleryItem])


def usages() -> list[str]:
    """How each function of a script is called."""
    return USAGES
