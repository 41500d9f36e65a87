"""Buttons, menus and forms, as plain data. Each one's id says all that it stands for, so that it
outlives the process."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import msgspec

MAX_LABEL = 80
MAX_ROWS = 5
ROW_WIDTH = 5
MAX_ITEMS = 25
MAX_PASTED = 4000
CHOSEN = "chosen"
"""The option that holds what was chosen in a menu under a message, with commas between."""


class ControlId(msgspec.Struct, frozen=True, array_like=True):
    """It is written as its kind and its fields, with colons between."""

    tag: str
    """Tells this campaign from any that the channel plays later."""

    def __str__(self) -> str:
        parts = (int(one) if isinstance(one, bool) else one for one in msgspec.to_builtins(self))
        return ":".join("null" if one is None else str(one) for one in parts)

    @property
    def opens_form(self) -> bool:
        """Its answer may be a form, which cannot be deferred."""
        return str(getattr(self, "step", "")).startswith(("ask-", "dice"))

    def but(self, **changes: object) -> Self:
        return msgspec.structs.replace(self, **changes)


class Press(ControlId, frozen=True, tag="answer"):
    """The id of a button that answers a follow-up."""

    follow_up: str
    choice: int


class FightPress(ControlId, frozen=True, tag="fight"):
    """The id of a control on the turn order's message, or of one that it leads to."""

    step: str
    fighter: str = ""
    """With `round`, the turn that it was drawn for."""
    round: int = 0
    attack: str = ""
    edge: str = ""
    """`adv`, `dis`, or neither."""
    extra: str = ""
    """A target's id, or a number that tells one menu from the next."""
    how: str = ""
    """`dice` for real dice, the name of a rule's option that stands in for the roll, or neither."""
    higher: int = 0
    """Which counter pays for the move, counted from the lowest that has any left."""


class AskPress(ControlId, frozen=True, tag="ask"):
    """The id of a control for the rolls that an entry calls for. Who presses it decides whose."""

    entry: int
    step: str
    luck: str = ""
    """The rule's option that is to stand in for the roll."""
    whose: str = ""
    """The follow-up to answer, once that is known."""
    panel: bool = False
    """It is on a private message of its own, which is drawn again after each press."""

    @property
    def follow_up(self) -> str:
        """What stands for all of those follow-ups."""
        return str(self.entry)


class Pasted(ControlId, frozen=True, tag="paste"):
    """The id of the form that a table is pasted into, with the options of its command."""

    owner: str
    share: bool | None
    dry_run: bool
    no_repeats: bool | None = None


class ImportPress(ControlId, frozen=True, tag="import"):
    """The id of a control of an import that waits to be pasted or confirmed."""

    step: str
    held: str
    """Which of this person's imports."""


class SheetPress(ControlId, frozen=True, tag="sheet"):
    """The id of the menu of a sheet's saved rolls."""

    character: str


def read_id(custom_id: str) -> ControlId | None:
    kinds: Any = Press | FightPress | AskPress | Pasted | ImportPress | SheetPress
    try:
        found: ControlId = msgspec.convert(custom_id.split(":"), kinds, strict=False)
    except msgspec.ValidationError:
        return None
    return found


class CampaignControls(NamedTuple):
    """What a campaign's buttons are made from."""

    tag: str
    luck: dict[str, str]
    """What each of its rules calls a point that stands in for a roll, by the option's name."""


class MessageButton(NamedTuple):
    """A button under a message."""

    label: str
    press: ControlId
    style: Literal["primary", "secondary", "danger"] = "primary"
    disabled: bool = False


class Item(NamedTuple):
    """One thing to choose in a menu."""

    label: str
    value: str
    note: str = ""
    chosen: bool = False


class Select(msgspec.Struct, frozen=True):
    """A list to choose from, under a message or in a form."""

    id: str
    label: str
    items: Sequence[Item]
    several: bool = False
    required: bool = True


class Blank(msgspec.Struct, frozen=True):
    """A line to type in, in a form."""

    id: str
    label: str
    hint: str = ""
    value: str = ""
    required: bool = False
    long: bool = False


class Modal(msgspec.Struct, frozen=True):
    """What Discord calls a modal. It must be the first answer to a press, and cannot be late."""

    press: ControlId
    title: str
    fields: Sequence[Select | Blank]


def in_pages(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """The items of as many menus as it takes, up to `most`."""
    return [items[at : at + MAX_ITEMS] for at in range(0, len(items), MAX_ITEMS)][:most]
