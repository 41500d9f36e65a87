"""What a question reaches through `table.commands`: other rolls, named by their commands."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from boxcars.campaign.commands.text import is_command, read_command, read_line
from boxcars.campaign.request import Request
from boxcars.campaign.rulebook import Rulebook
from boxcars.campaign.service.attempt import Attempt
from boxcars.errors import Command, Refusal
from boxcars.kit import Character, Chart, Check, Choice, Report, Rule, Table
from boxcars.kit.arguments.params import Param, read_all
from boxcars.kit.game.encounters import encounter_named
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.settings import named_settings
from boxcars.text import quoted

if TYPE_CHECKING:
    from boxcars.odds import Distribution

Prepare = Callable[[Request], tuple[Table, object]]
"""Runs a request's function on a table that is thrown away, and gives both."""


def named_by(table: Table, action: Action, param: Param, name: str) -> list[Character]:
    """Those whom one item of a list stands for. An encounter's monsters are made on the spot."""
    if action.takes_encounters(param) and (prepared := encounter_named(table, name)):
        from boxcars.core.fight.stage import muster

        return muster(table, prepared)
    return table.cast.find_all(name, offstage=param.arg.offstage)


class Lookups:
    """Reads commands, and prepares the rolls that they name."""

    def __init__(self, rulebook: Rulebook, table: Table, prepare: Prepare) -> None:
        self._rulebook = rulebook
        self._table = table
        self._prepare = prepare

    def to_adopt(self, name: str) -> Rule:
        return self._rulebook.to_adopt(name)

    def rules(self) -> list[Rule]:
        """Every rule that the campaign could use."""
        return self._rulebook.working()

    def is_taken(self, name: str) -> bool:
        return self._rulebook.is_taken(name)

    def is_command(self, text: str) -> bool:
        return is_command(text, self._rulebook)

    def arguments(self, command: str) -> dict[str, Any]:
        """The typed arguments that a command gives. Characters stay names."""
        request = read_command(command, self._rulebook)
        action = self._rulebook.action(request.action)
        return read_all(
            action.params(rules_of(self._table)), request.arguments, Command(action.name)
        )

    def prepare(self, command: str, **changes: object) -> Check[Any]:
        """The Check that a command would roll, for a question about it. Its costs are not paid.

        `changes` replace its arguments, and None leaves one out. The table takes on the roll's
        title and explanation.
        """
        table, request = self._table, read_command(command, self._rulebook)
        arguments = {k: one for k, one in (request.arguments | changes).items() if one is not None}
        if self._rulebook.action(request.action).check is None:
            raise Refusal(f"{quoted(command)} is not a roll. Name one, such as 'roll 2d6>=8'.")
        inherited = {
            f"{rule}.{name}": value
            for rule, chosen in table.overrides.items()
            for name, value in chosen.items()
        }
        asked = Request(request.action, arguments, table.by, settings=inherited | request.settings)
        aside, check = self._roll(asked, command)
        check.allow_odds(table.by)
        table.title, table.explanation = aside.title, aside.explanation
        return check

    def _roll(self, request: Request, typed: str) -> tuple[Table, Check[Any]]:
        aside, made = self._prepare(request)
        if not isinstance(made, Attempt) or made.granted:
            raise Refusal(f"No dice would be rolled for {quoted(typed)}. Name a roll that is made.")
        return aside, made.check

    def roll_for(self, character: Character, text: str) -> tuple[Choice, Check[Any]]:
        """The choice by which a character makes a roll: dice text, or a command without them."""
        request = Request("roll", {"text": text})
        if self.is_command(text):
            request = self._without_character(text)
        action = self._rulebook.action(request.action)
        if action.check is None or action.subject is None:
            raise Refusal(f"{quoted(text)} is not a character's roll. Give one, or dice text.")
        if request.settings:
            raise Refusal("A roll that is asked for uses the campaign's settings. Leave those out.")
        arguments = request.arguments | {action.subject.name: character.id}
        aside, check = self._roll(Request(action.name, arguments, self._table.by), text)
        # By id, so that the choice outlasts a new name.
        for one in action.own_params:
            if one.kind == "character" and one.name in arguments:
                arguments[one.name] = aside.cast.find(arguments[one.name]).id
        return Choice("Roll", action.name, arguments), check

    def _without_character(self, command: str) -> Request:
        """A command whose first word after the action's name need not be the character."""
        action, line = read_line(command, self._rulebook)
        if action.subject:
            line.supply(action.subject, "#", self._table.cast.named)
        return Request(action.name, line.arguments(), settings=line.settings())

    def odds(self, command: str, more: Mapping[str, str]) -> "Distribution[Any]":
        """The odds of a command's roll or question, with `more` of its flags, or settings."""
        table, request = self._table, read_command(command, self._rulebook)
        action = self._rulebook.action(request.action)
        flags = {
            name for param in action.params(rules_of(table)) for name in (param.flag, param.name)
        }
        settings = named_settings([*rules_of(table), action.rule]).keys() - flags
        for name, value in more.items():
            is_setting = name.replace("-", "_") in settings
            (request.settings if is_setting else request.arguments)[name] = value
        if action.rolls or action.asks:
            _, made = self._prepare(msgspec.structs.replace(request, by=table.by))
            if isinstance(made, Attempt):
                made.check.allow_odds(table.by)
                return made.odds()
            for block in made.blocks if isinstance(made, Report) else ():
                if isinstance(block, Chart):
                    return block.odds
        raise Refusal(f"No dice would be rolled for {quoted(command)}, so it has no odds.")
