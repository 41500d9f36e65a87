"""Follow-ups: what can, or must, be done next. Front ends show them without knowing the rule."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from boxcars.kit.state.actor import Actor

CHOICE = "choice"
"""The kind of follow-up at which a script's roll has stopped."""
THROW = "saving throw"
"""The kind at which a saving throw waits."""


class Choice(msgspec.Struct, frozen=True, omit_defaults=True):
    """One way to answer: an action with its arguments. Name a character by its `id`."""

    label: str
    action: str
    arguments: dict[str, Any] = {}
    note: str = ""
    """A few words to show beside it, such as its odds."""
    best: bool = False
    words: str = ""
    """What its button says, if not the label by which it is answered."""
    cost: str = ""
    """What taking it costs, such as `1 benny`."""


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
    """It lapses when `about` makes another roll, or the round ends. In a turn order it lasts
    through their next turn instead, unless its `data` has `this_round`."""
    lapse_note: str = ""
    quiet: bool = False
    """It can be taken, but is not advertised."""
    seen_by: list[str] | None = None
    """Who besides the GM may know of it; None for everyone."""
    owner_knows: bool = False
    """Its owner's player may know of it too, as it follows from what their sheet shows."""
    person: str | None = None
    """Who else may answer it: the id of someone who rolled as no character."""
    names: dict[str, str] = {}
    """What each character in it was called when it was offered, by id."""

    def is_seen_by(self, by: Actor) -> bool:
        return by.sees(self.seen_by) or (self.owner_knows and by.plays(self.owner))


def mentioned(follow_up: FollowUp) -> list[str]:
    """The ids of the characters that a follow-up involves."""
    arguments = (value for choice in follow_up.choices for value in choice.arguments.values())
    values = (follow_up.about, follow_up.owner, *follow_up.data.values(), *arguments)
    ids = (one for one in values if isinstance(one, str) and re.fullmatch(r"#\d+\.\d+", one))
    return list(dict.fromkeys(ids))


def renamed(follow_up: FollowUp, names: Mapping[str, str]) -> FollowUp:
    """A follow-up in the words of today, given each character's name by id."""
    now = {old: names.get(id, old) for id, old in follow_up.names.items()}
    if all(old == new for old, new in now.items()):
        return follow_up
    longest_first = map(re.escape, sorted(now, key=len, reverse=True))
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(longest_first)})(?!\w)")

    def worded(text: str) -> str:
        return pattern.sub(lambda found: now[found[0]], text)

    return msgspec.structs.replace(
        follow_up,
        text=worded(follow_up.text),
        lapse_note=worded(follow_up.lapse_note),
        choices=[
            msgspec.structs.replace(one, label=worded(one.label)) for one in follow_up.choices
        ],
    )
