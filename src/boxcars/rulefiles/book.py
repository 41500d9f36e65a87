"""A game's book: what its file says about making a character. It is read only when it is needed."""

from typing import Annotated, TypeAlias

import msgspec

MAX_LEVEL = 100
MAX_CLASSES = 50
MAX_MOVES = 500

ByLevel: TypeAlias = dict[int, str]
"""Each value holds from its level until the next."""
_Level = Annotated[int, msgspec.Meta(ge=1, le=MAX_LEVEL)]
_Positive = Annotated[int, msgspec.Meta(ge=1)]


def at_level(values: ByLevel, level: int) -> str:
    return values.get(max((one for one in values if one <= level), default=0), "")


class Making(msgspec.Struct, frozen=True, kw_only=True):
    """`[making]`: what holds for every character."""

    abilities: list[str] = []
    """By default, those that the game's checks name."""
    scores: list[str] = []
    """What a form suggests for them, best first."""
    field: str = "abilities"
    """The flag of `add` that takes them, where a rule keeps them."""
    levels: _Level = 20
    raise_by: int = 0
    """What the abilities go up by in all, at a level that raises them."""
    full_first_die: bool = False
    """The first hit die counts as its highest face."""
    hit_points: str = "0"
    """A formula that is added to each hit die."""
    armour_class: str = "@AC"
    """A formula from the AC that `[armour]` gives to the one on the sheet."""
    trained: str = ""
    """What training adds to a roll to hit."""
    difficulty: str = ""
    """The formula for the DC of a move's saving throw, from `@ability`."""
    least_damage: int = 0
    """What a hit deals at least, however low the ability that is added."""
    kinds: list[str] = []
    """Of damage."""


class Calling(msgspec.Struct, frozen=True, kw_only=True):
    """`[classes.NAME]`. One with no hit die is only there for others to be `like`."""

    name: str = ""
    like: str = ""
    hit_die: Annotated[int, msgspec.Meta(ge=2, le=100)] | None = None
    last_die: _Level = MAX_LEVEL
    """The last level that gives a hit die."""
    then_gains: int = 0
    """The hit points for each level after that."""
    levels: _Level | None = None
    abilities: list[str] = []
    """Those that matter most to it, in order."""
    casts_by: str = ""
    trained: list[str] = []
    skills: list[str] = []
    choose: int = 0
    """How many of those skills."""
    raises: list[str] = []
    """The levels at which abilities go up."""
    unarmoured: str = ""
    counters: dict[str, ByLevel] = {}
    """The formula for each one's maximum. With 0 the sheet does not have it."""
    refills: dict[str, ByLevel] = {}
    numbers: dict[str, ByLevel] = {}
    """Counters with no maximum."""


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """A move in a player's terms: a line of `[moves.LIST]`, or what the form for one holds."""

    attack: bool = False
    """It is rolled to hit with a d20, its ability and any training."""
    hit: str = ""
    """Or else by this check, or this dice text."""
    skill: str = ""
    bonus: int = 0
    """To hit."""
    ability: str = ""
    """Such as `STR or DEX`. By default, the one that the class casts by."""
    trained: bool = False
    """Whatever the class."""
    throw: str = ""
    half: bool = False
    damage: str = ""
    heal: str = ""
    adds: bool = False
    """The ability's modifier is added to the damage or the healing."""
    tag: str = ""
    gives: str = ""
    rounds: _Positive | None = None
    minutes: _Positive | None = None
    until: str = ""
    repeats: bool = False
    """The throw is made again each turn, to end the tag."""
    concentrate: bool = False
    cost: str = ""
    boost: str = ""
    times: str = ""
    """It is so many separate shots: a number, or one of the sheet's."""
    ranged: bool = False
    magical: bool = False
    occasional: bool = False
    classes: list[str] = []
    """Those that are offered it, and are trained in it. With none, all are."""
    level: _Level = 1
    given: bool = False
    """Those classes have it without choosing it."""
    also: "dict[str, Recipe]" = {}
    """Other ways to make it, each by the word after its name."""


class Book(msgspec.Struct, frozen=True, kw_only=True):
    """All four tables."""

    making: Making = Making()
    classes: dict[str, Calling] = {}
    armour: dict[str, str] = {}
    """The formula for the AC in each. The first is for none, and one with a sign is added on."""
    lists: dict[str, dict[str, Recipe]] = {}

    @property
    def moves(self) -> dict[str, Recipe]:
        return {name: one for some in self.lists.values() for name, one in some.items()}

    @property
    def suits(self) -> list[str]:
        return [name for name, text in self.armour.items() if not text.startswith(("+", "-"))]

    def top_level(self, calling: Calling) -> int:
        return calling.levels or self.making.levels
