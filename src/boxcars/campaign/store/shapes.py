"""The shape of each kind of document, as far as it is known without the rules."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from boxcars.kit.game.asks import ASKS, Ask
from boxcars.kit.game.clock import CLOCK
from boxcars.kit.game.countdowns import COUNTDOWN, Countdown
from boxcars.kit.game.encounters import ENCOUNTER, Encounter
from boxcars.kit.game.saved import DRAWN, ROWS, SAVED, SavedRoll, TableRow
from boxcars.kit.game.tags import HIDDEN_TAG
from boxcars.kit.game.turn_order import TURNS, TurnOrder
from boxcars.kit.play.cast import CHARACTER, NAME
from boxcars.kit.play.common import Tag
from boxcars.kit.play.followup import FollowUp
from boxcars.kit.play.table import CAMPAIGN, FOLLOW_UP, SETTINGS
from boxcars.kit.state.documents import RULE_FILE
from boxcars.text import fold

Count = Annotated[int, msgspec.Meta(ge=1, le=2**62)]
_Card = Annotated[str, msgspec.Meta(pattern="^[0-9]{1,9}$")]


class CampaignDocument(msgspec.Struct):
    """The document `campaign`."""

    name: str
    rules: list[str]
    session: Count
    round: Count
    game: str = ""


class _Sheet(msgspec.Struct):
    name: str
    monster: bool
    retired: bool
    abilities: dict[str, int]
    skills: dict[str, int]
    notes: str


_SHAPES: dict[str, Any] = {
    CAMPAIGN: CampaignDocument,
    CHARACTER: _Sheet,
    NAME: str,
    FOLLOW_UP: FollowUp,
    RULE_FILE: str,
    SAVED: SavedRoll,
    ROWS: list[TableRow],
    DRAWN: Annotated[
        dict[str, dict[_Card, list[str] | None]], msgspec.Meta(min_length=1, max_length=1)
    ],
    ASKS: Ask,
    COUNTDOWN: Countdown,
    ENCOUNTER: Encounter,
    TURNS: TurnOrder,
    CLOCK: int,
    HIDDEN_TAG: dict[str, Tag],
    SETTINGS: dict[str, Any],
}


def check_shape(key: str, document: Any) -> None:
    """Raise ValueError if a document cannot be read. UNSET is one that is not there."""
    head, slash, id = key.partition("/")
    kind = head + slash
    if kind in (CHARACTER, FOLLOW_UP) and not re.fullmatch(r"#?\d{1,18}\.\d{1,9}", id):
        raise ValueError(f"{key} has no valid id")
    if key == CAMPAIGN or document is not msgspec.UNSET:
        try:
            # A rule may keep documents of its own, in any shape.
            msgspec.convert(document, _SHAPES.get(kind, Any))
        except msgspec.ValidationError as error:
            raise ValueError(f"{key} is malformed ({error})") from error


def check_names(state: Mapping[str, Any]) -> None:
    """Raise ValueError unless the index of names matches the sheets."""
    sheets = {key: sheet for key, sheet in state.items() if key.startswith(CHARACTER)}
    index = {NAME + fold(one["name"]): key.removeprefix(CHARACTER) for key, one in sheets.items()}
    stored = {key: id for key, id in state.items() if key.startswith(NAME)}
    if index != stored or len(index) != len(sheets):
        raise ValueError("the characters' names do not match their sheets")
