"""What an action or a question can ask of the campaign's other commands."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, cast

from boxcars.kit.parts.rule_parts import RuleParts
from boxcars.kit.play.check import Check
from boxcars.kit.play.followup import Choice
from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character

if TYPE_CHECKING:
    from boxcars.odds import Distribution


class Commands(Protocol):
    """Other rolls, named by their commands, for a question to ask about."""

    def to_adopt(self, name: str) -> RuleParts: ...

    def rules(self) -> Sequence[RuleParts]: ...

    def is_taken(self, name: str) -> bool: ...

    def is_command(self, text: str) -> bool: ...

    def arguments(self, command: str) -> dict[str, Any]: ...

    def prepare(self, command: str, **changes: object) -> Check[Any]: ...

    def roll_for(self, character: Character, text: str) -> tuple[Choice, Check[Any]]: ...

    def odds(self, command: str, more: Mapping[str, str]) -> "Distribution[Any]": ...


def commands_of(table: Table) -> Commands:
    return cast("Commands", table.commands)
