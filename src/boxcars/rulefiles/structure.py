"""What a rule file holds, key for key."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

import msgspec

from boxcars.kit.play.host import HostGame

MAX_CHARACTERS = 60_000
MAX_ITEMS = 20
"""Of sheet numbers, of settings, of actions, and of any one action's needs, inputs or changes."""
MAX_FORMULA = 1_000

BOOK_KEYS = ("making", "classes", "armour", "moves")
GAME_KEYS = (
    *(key for key in HostGame.__struct_fields__ if key not in ("name", "book")),
    *BOOK_KEYS,
)
"""What a game's file may hold besides the keys of any rule file."""
DYING = "dying"
"""The one of those that a rule may have too."""
MAX_ENTRIES = 200
"""Of a game's numbers, of its tags, and of the names in one group of checks."""

TARGET = "target."
Verb: TypeAlias = Literal["set", "gain", "lose"]
VERBS: tuple[Verb, ...] = ("set", "gain", "lose")
MOMENTS = ("round_end", "session_end", "life_change")
"""The tables of changes that are made with no action."""


class SheetNumber(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`[sheet.NAME]`. With no default it starts at 0, or at the bound that is nearest to 0."""

    help: str = ""
    least: int | None = None
    most: int | None = None
    default: int | None = None
    gm: bool = False

    @property
    def start(self) -> int:
        if self.default is not None:
            return self.default
        return max(self.least or 0, 0) + min(self.most or 0, 0)


class FileSetting(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`[settings.NAME]`. A number may have bounds, and a text may have choices."""

    help: str = ""
    default: int | bool | str
    least: int | None = None
    most: int | None = None
    choices: list[str] = []


class Need(msgspec.Struct, frozen=True):
    """An action is refused with the sentence `or_else` unless the test holds."""

    test: str
    or_else: str


class Changes(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Formulas, each by the field or counter that it changes."""

    gain: dict[str, str] = {}
    lose: dict[str, str] = {}
    set: dict[str, str] = {}

    def each(self) -> Iterator[tuple[Verb, str, str]]:
        """The verb, the key and the formula of each change."""
        for verb in VERBS:
            yield from ((verb, key, formula) for key, formula in getattr(self, verb).items())


class Priced(Changes, frozen=True, kw_only=True, omit_defaults=True):
    """Changes, and what must hold and be paid first. Alone, it is `[action.NAME.choice.NAME]`."""

    needs: list[Need] = []
    pay: dict[str, str] = {}


class FileAction(Priced, frozen=True, kw_only=True, omit_defaults=True):
    """`[action.NAME]`. A `roll` of nothing but `ask` lines gives flags, and rolls nothing."""

    label: str = ""
    help: str = ""
    gm: bool = False
    target: bool = False
    luck: bool = True
    """Other rules may declare its success or offer a reroll."""
    roll: str = ""
    say: str = ""
    choice: dict[str, Priced] = {}
    """By the name of a `choose` in the roll. No reroll takes any of this back."""
    words: dict[str, str] = {}
    """What players read in place of a name or an option of the roll. Empty words hide a name."""


class RuleFile(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A whole file."""

    name: str
    title: str
    credit: str = ""
    manual: str = ""
    sheet: dict[str, SheetNumber] = {}
    settings: dict[str, FileSetting] = {}
    action: dict[str, FileAction] = {}
    round_end: Changes = Changes()
    session_end: Changes = Changes()
    life_change: Changes = Changes()
    dead: str = ""
    """A formula that holds for a character who is dead."""

    @property
    def defaults(self) -> dict[str, int | bool | str]:
        return {name: one.default for name, one in self.settings.items()}
