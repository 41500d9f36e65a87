"""Which command some words name. Each is loaded only when it is asked for."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from boxcars.campaign.rulebook import COMMANDS
from boxcars.cli.command import LineCommand
from boxcars.cli.context import Context
from boxcars.cli.derive import ActionCommand
from boxcars.kit.play.common import CORE
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.rule import Rule

# Commands written by hand, by the module that defines them. The rest come from actions.
WRITTEN = {
    "new": "campaigns",
    "use": "campaigns",
    "campaigns": "campaigns",
    "sheet": "sheets",
    "party": "sheets",
    "log": "log",
    "verify": "verifying",
    "waiting": "log",
    "import": "exchange",
    "export": "exchange",
    "backup": "exchange",
    "restore": "exchange",
    "play": "prompt",
    "serve": "serve",
    "demo": "demo",
    "explain": "guide",
    "completion": "guide",
    "discord": "discord",
}
# Actions that add to their derived command: the module and its ActionCommand.
ADJUSTED = {
    "add": ("sheets", "AddCommand"),
    "settings": ("setup", "SettingsCommand"),
    "rules": ("setup", "RulesCommand"),
    "odds": ("lab", "OddsCommand"),
    "roll": ("dice_text", "RollCommand"),
    "answer": ("log", "AnswerCommand"),
    "save": ("saving", "SaveCommand"),
}
CORE_GROUPS = {
    "end": "End the round or the session.",
    "turns": "Show the turn order, start one, or change it.",
    "asks": "Show who has answered a roll that was asked for, or close the ask.",
}


def _from_module(module: str, name: str) -> Any:
    return getattr(import_module(f"boxcars.cli.commands.{module}"), name)


def _action_command(action: Action, name: str = "") -> LineCommand:
    adjusted = ADJUSTED.get(name or action.name)
    kind = _from_module(*adjusted) if adjusted else ActionCommand
    command: LineCommand = kind(action)
    return command


class Family:
    """The actions whose names share a first word."""

    def __init__(self, name: str, help: str, actions: Mapping[str, Action]) -> None:
        self.name, self.help, self._actions, self._lead = name, help, actions, f"{name}."

    def names(self) -> list[str]:
        return [key.removeprefix(self._lead) for key in self._actions if key.startswith(self._lead)]

    def command(self, name: str) -> LineCommand | None:
        action = self._actions.get(self._lead + name)
        return _action_command(action) if action else None

    def alone(self) -> LineCommand | None:
        """With no more words, one that can show how things stand does so."""
        shows = self._actions.get(f"{self._lead}show")
        return _action_command(shows) if shows and shows.rule.name == CORE else None


def _family_of(rule: Rule) -> Family:
    return Family(rule.name, f"{rule.title}.", rule.actions)


def named(shared: Context, name: str, more: Sequence[str] = ()) -> Any:
    """A LineCommand, a Family, one of Click's commands, or None. `more` follows the name."""
    rulebook = shared.rulebook
    # A rule whose name was later given to a command keeps it for its own actions.
    if name in COMMANDS and more and name in (shared.used or ()):
        for rule in rulebook.working([name]):
            if f"{name}.{more[0].lower()}" in rule.actions:
                return _family_of(rule)
    if name in WRITTEN:
        return _from_module(WRITTEN[name], f"{name}_command")
    if name == "answer":
        return _action_command(rulebook.core.actions["roll"], name)
    if name in rulebook.core.actions:
        return _action_command(rulebook.core.actions[name])
    if name in CORE_GROUPS:
        return Family(name, CORE_GROUPS[name], rulebook.core.actions)
    # If the campaign's rule is not loaded, this says how to load it.
    is_rule = name in rulebook.names() or name in (shared.used or ())
    return _family_of(rulebook.rule(name)) if is_rule else None
