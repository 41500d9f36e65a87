"""Follow-ups: what can, or must, be done next. Front ends show them without knowing the rule."""

from typing import Any

import msgspec


class Choice(msgspec.Struct, frozen=True):
    """One way to answer: an action with its arguments. Name a character by its `id`."""

    label: str
    action: str
    arguments: dict[str, Any] = {}


class FollowUp(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    entry: int
    """The entry that opened it."""
    kind: str
    text: str
    choices: list[Choice]
    about: str | None = None
    """The id of the character that it concerns."""
    owner: str | None = None
    """The id of the character whose player answers; None for the GM, who may answer any."""
    data: dict[str, Any] = {}
    fleeting: bool = False
    """It lapses when `about` makes another roll, or the round ends."""
    lapse_note: str = ""
    quiet: bool = False
    """It can be taken, but is not advertised."""
    seen_by: list[str] | None = None
    """Who besides the GM may know of it; None for everyone."""
