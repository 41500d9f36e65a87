"""The open follow-ups, as one person may see them."""

from typing import Any

import msgspec

from boxcars.errors import BoxcarsError, RuleError
from boxcars.kit import Choice, FollowUp, Rule, Table, common
from boxcars.kit.game.asks import is_blind
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.rule.action import Action


class Option(msgspec.Struct, frozen=True):
    """One way to answer a follow-up, with characters by name."""

    label: str
    action: str
    arguments: dict[str, Any]
    rolls: bool
    open: bool = True
    """False while it does not apply. It stays listed, so that the others keep their numbers."""
    note: str = ""
    """Such as its odds."""
    best: bool = False
    words: str = ""
    """What its button says, if not the label by which it is answered."""
    cost: str = ""

    @property
    def caption(self) -> str:
        """All that a button of one line says, but for the note."""
        return (self.words or self.label) + f" ({self.cost})" * bool(self.cost)


class Waiting(msgspec.Struct, frozen=True):
    """An open follow-up."""

    id: str
    entry: int
    kind: str
    text: str
    owner: str | None
    """The name of the character whose player answers; None for the GM."""
    choices: list[Option]
    yours: bool
    """The viewer may answer it."""


def _action(table: Table, name: str) -> Action:
    for rule in rules_of(table, core=True):
        if isinstance(rule, Rule) and name in rule.actions:
            return rule.actions[name]
    raise RuleError(f"{name} belongs to no rule in use.")


def _option(table: Table, follow_up: FollowUp, choice: Choice) -> Option:
    action = _action(table, choice.action)
    people = {param.name for param in action.own_params if param.names_people}
    applies = table.is_open(follow_up, choice)
    arguments = {
        name: table.cast.find(value).name
        if name in people and applies and isinstance(value, str) and value.startswith("#")
        else value
        for name, value in choice.arguments.items()
        if table.by.gm or not is_blind(follow_up)
    }
    shown = choice.note, choice.best, choice.words, choice.cost
    return Option(choice.label, choice.action, arguments, action.rolls, applies, *shown)


def waiting(table: Table, follow_ups: list[FollowUp]) -> list[Waiting]:
    shown = []
    for one in follow_ups:
        if one.quiet or not one.is_seen_by(table.by):
            continue
        try:
            about = table.cast[one.about] if one.about else None
            if about and (about.retired or (common(about).offstage and not table.by.gm)):
                continue
            choices = [_option(table, one, choice) for choice in one.choices]
            owner = table.cast[one.owner] if one.owner else None
        except BoxcarsError:
            continue  # Its rule is not in use; it waits until that is.
        if choices and not any(choice.open for choice in choices):
            continue
        if owner and owner.monster and not table.by.gm:
            continue
        # A player cannot answer what only the GM has seen.
        name = owner.name if owner and (one.seen_by != [] or one.owner_knows) else None
        yours = table.may_answer(one)
        shown.append(Waiting(one.id, one.entry, one.kind, one.text, name, choices, yours))
    return shown
