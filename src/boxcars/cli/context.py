"""What every command shares: --json, -c FILE, and finding the campaign."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from boxcars.campaign import Campaign, Rulebook, home
from boxcars.campaign.commands.line import CommandLine, flag
from boxcars.campaign.commands.text import shell_word
from boxcars.campaign.service.opening import NO_CAMPAIGN
from boxcars.cli.files import path_of
from boxcars.cli.output.screen import complain
from boxcars.errors import BoxcarsError, Refusal, StorageError
from boxcars.kit.rule.action import Action

CAMPAIGN_FILE = "BOXCARS_CAMPAIGN"
SHARED = [
    flag("campaign", "The campaign to use.", "texts"),
    flag("json", "Print JSON.", "bool"),
    flag("rule_file", "Load a rule that is written in Python.", "texts"),
    flag("help", "Show the everyday things.", "bool"),
    flag("help_all", "Show everything.", "bool"),
]
"""The options that may come before or after any command's name."""
SHORT = {"-c": "--campaign", "-h": "--help"}

_in_use: "ContextVar[Context]" = ContextVar("context")


class Context:
    """The options and the rules that one command line runs with."""

    def __init__(
        self, file: str | None = None, program: str = "boxcars ", rulebook: Rulebook | None = None
    ) -> None:
        self.installed = (rulebook or Rulebook()).of_campaign(None)
        """The rules that any campaign can use."""
        self.rulebook = self.installed.of_campaign(self)
        """With the rule files of the campaign in use, which decide what commands there are."""
        self._foreseen = ""
        self._peeked: dict[str | None, tuple[list[str] | None, dict[str, Any]]] = {}
        self.file = file
        self.json = False
        self.command: list[str] = []
        """The words that name the command, for a hint at its help."""
        self.thrown_away = False
        """The campaign is the demo's, so where its files are is of no interest."""
        self.changed = False
        """Something has been stored, so a failure from here on is no plain refusal."""
        self.program = program
        """What hints start with: nothing, at the prompt."""
        self.offered: list[tuple[str, int]] | None = None
        """At the prompt, the choices that are shown with numbers."""
        self.fill_in: Callable[[Action, CommandLine], None] = lambda action, line: None
        """At the prompt, it adds to a line what goes without saying."""

    def foresee(self, args: Sequence[str]) -> None:
        """Note -c and --rule-file anywhere on the line: they decide what commands there are."""
        given = CommandLine("", SHARED, args, others=True, short=SHORT).given
        self._foreseen = given.get("campaign", [""])[-1]
        for file in given.get("rule_file", ()):
            self.installed.add_file(file)

    def take(self, options: Mapping[str, Sequence[str]]) -> None:
        """Act on what was given of the shared options."""
        self.json |= "json" in options
        for file in options.get("campaign", ())[-1:]:
            self.name_file(file)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Meanwhile, `context()` gives this one."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def name_file(self, file: str) -> None:
        if not file:
            raise Refusal("-c was given no file. Name one, or leave -c out.")
        self.file = file
        # A hint that is copied must reach the same campaign.
        self.program += f"-c {shell_word(file)} "

    def _peek(self) -> tuple[list[str] | None, dict[str, Any]]:
        """What the campaign's rulebook reads. Trouble with it is for the command to report."""
        if (file := self._foreseen or self.file) not in self._peeked:
            self._peeked[file] = None, {}
            with suppress(BoxcarsError):
                if path := path_of(file) if file else self.path():
                    with Campaign.peek(path) as one:
                        self._peeked[file] = one.rulebook.used(), one.rulebook.documents()
        return self._peeked[file]

    @property
    def used(self) -> list[str] | None:
        """The names of the campaign's rules. None if there is no campaign."""
        return self._peek()[0]

    def under(self, prefix: str) -> list[tuple[str, Any]]:
        return [item for item in self._peek()[1].items() if item[0].startswith(prefix)]

    def named_file(self) -> Path | None:
        file = self.file or os.environ.get(CAMPAIGN_FILE)
        return path_of(file) if file else None

    def path(self) -> Path | None:
        return self.named_file() or home.current()

    def open(self, path: Path) -> Campaign:
        return Campaign.open(path, rulebook=self.rulebook)

    def use_new(self, path: Path) -> None:
        """Go on to a campaign that was just made. It stands even if it cannot be remembered."""
        self.changed = True
        try:
            home.use(path)
        except StorageError as error:
            complain(error)

    @contextmanager
    def campaign(self, *, needed: bool = True) -> Iterator[Campaign]:
        """The campaign in use or, if it is not `needed` and there is none, a stand-in."""
        path = self.path()
        if path is None and (gone := home.remembered().current):
            trouble = f"The campaign in use, {gone}, has gone. Choose one with 'boxcars use'."
            if needed:
                raise Refusal(trouble)
            complain(trouble)
        if path is None and needed:
            raise Refusal(*NO_CAMPAIGN)
        with self.open(path) if path else Campaign.none(rulebook=self.rulebook) as campaign:
            yield campaign


def context() -> Context:
    return _in_use.get()
