"""The commands that take dice text, which may come from a file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from boxcars.campaign import Campaign, Outcome, Request
from boxcars.campaign.commands.line import BadUsage, flag
from boxcars.cli.context import Context, context
from boxcars.cli.derive import ActionCommand, can_ask, carry_out
from boxcars.cli.files import read_start
from boxcars.cli.output.screen import line
from boxcars.errors import Refusal, TooLarge
from boxcars.kit.arguments.params import Param
from boxcars.text import quoted
from boxcars.text.patterns import pattern

_MAX_FILE_BYTES = 100_000
_NAMED_VALUE = pattern(r"(?!d[0-9%]|df=)[^\W\d][\w.-]*=[^\s;]+", re.IGNORECASE)
FILES = flag("file", "Read the text from a file, such as NAME.dice.", "texts", rare=True)


def read_script(name: str) -> str:
    return as_script(read_start(name, _MAX_FILE_BYTES + 1), name)


def as_script(data: bytes, name: str) -> str:
    """The text of a file, however an editor saved it."""
    from boxcars.files.text import plain_file

    if len(data) > _MAX_FILE_BYTES:
        raise TooLarge(f"{name} is too long to be a script. Check that it is the right file.")
    text = plain_file(data, name)
    if not text.strip():
        raise Refusal(f"{name} is empty. Write dice text or a script in it.")
    return _titled(re.sub(r"\r\n?", "\n", text), "" if name == "-" else Path(name).stem)


def _titled(text: str, name: str) -> str:
    """A script with no title takes its file's name. Its lines keep their numbers."""
    from boxcars.formula import read
    from boxcars.formula.comparing import has_script_lines
    from boxcars.formula.programs import is_anydice

    if is_anydice(text):
        return (
            "\\\\" * text.lstrip(" \t").startswith("\n") + text
        )  # An empty comment is not trimmed.
    if not has_script_lines(text) or text.lstrip().startswith("#"):
        name = ""
    if text.lstrip(" \t").startswith("\n") and has_script_lines(text):
        text = "#" + text.lstrip(" \t")  # Blank lines at the top would be trimmed.
    try:
        read(text)
    except Refusal:
        return text
    return f"{text.rstrip()}\n# {' '.join(name.replace('_', ' ').split())}" if name else text


def ends_in_comment(word: str) -> bool:
    """Whether an argument came in quotes with a comment, which would swallow the next one."""
    return " " in word and re.search(r'#[^"\n]*$', word) is not None


class TextCommand(ActionCommand):
    """A command whose last argument is dice text."""

    extras: tuple[Param, ...] = (FILES,)

    def read(self, shared: Context, words: Sequence[str], *, partial: bool = False) -> None:
        spelled: list[str] = []
        for word in words:
            # One flag may have several values: `--let a=1 b=2`.
            if spelled[-2:-1] in (["--let"], ["--for"]) and _NAMED_VALUE.fullmatch(word):
                spelled.append(spelled[-2])
            spelled.append(word)
        super().read(shared, spelled, partial=partial)

    def text(self, words: Sequence[str], scripts: Sequence[str]) -> str:
        if len(scripts) + bool(words) > 1:
            raise BadUsage("Give dice text or one --file, not more.")
        for before, word in pairwise(words):
            if ends_in_comment(before):
                raise Refusal(f"{quoted(word)} would be part of the comment. Put it before the #.")
        return scripts[0] if scripts else " ".join(words)

    def request(self) -> Request:
        words, files = self.line.bare, self.line.given.get(FILES.name, [])
        if not (words or files):
            raise BadUsage("TEXT is missing. Give dice text, or --file FILE.")
        self.line.bare = [self.text(words, [read_script(name) for name in files])]
        return super().request()


class RollCommand(TextCommand):
    """With no campaign to wait in, a roll that stops at a choice asks for it on the spot."""

    def after(self, campaign: Campaign, outcome: Outcome) -> None:
        if not campaign.sheetless or context().json or "waiting" not in outcome.result:
            return
        if not can_ask():
            way_out = "With no campaign the roll cannot wait. Answer beforehand with --choose."
            line((way_out, "yellow"), indent=2)
            return
        from boxcars.cli.walkthrough import ask_text

        latest: Outcome | None = outcome
        while latest is not None and "waiting" in latest.result:
            answer = ask_text("Your choice", "best")
            dice = ask_text("Any further dice", "") if outcome.source == "entered" else None
            try:
                latest = carry_out(campaign, Request("choose", {"option": answer}, dice=dice))
            except Refusal as refusal:
                line((str(refusal), "red"), indent=2)
