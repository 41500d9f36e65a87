"""The game that a campaign plays, as its file gives it. Each default is that of `basic`.

A formula is dice text with no dice, which reads the sheet with `@`.
"""

from typing import Annotated, Literal

import msgspec

State = Literal["up", "unconscious", "dying", "dead"]
STATES: tuple[State, ...] = ("up", "unconscious", "dying", "dead")
CheckKind = Literal["check", "save", "attack", "plain"]
NaturalRule = Literal["double", "hit", "off"]


class _Keys(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One table of a game's file."""


class CheckGroup(_Keys, frozen=True, kw_only=True):
    """`[checks.NAME]`: rolls that are called for by name, and are all made in one way.

    In its formulas `@ability` is the name's ability, `@trained` is how many times over the sheet
    is trained in it, and `@number` is the sheet's number of that name.
    """

    kind: CheckKind = "check"
    """Which effects of tags count for it. None does for a plain one."""
    names: dict[str, str] = {}
    """Each with its ability, or with nothing."""
    any_skill: bool = False
    """Each skill on a sheet is one of its names too. With an `action`, one that it lacks is 0."""
    number: str = ""
    """The formula for each name's number, where a sheet does not give it."""
    roll: str
    """A check, or a number that must reach a difficulty."""
    difficulty: int | None = None
    """What it must reach if no DC is given."""
    action: str = ""
    """A rule's action that makes the roll instead, while the campaign uses that rule."""
    arguments: dict[str, str] = {}
    """That action's arguments, each one of name, bonus, difficulty, target, damage and move."""


_SAVES = CheckGroup(
    kind="save",
    names={f"{name} save": name for name in ("STR", "DEX", "CON", "INT", "WIS", "CHA")},
    number="@ability.mod",
    roll="1d20 + @number",
)


class Dying(_Keys, frozen=True, kw_only=True):
    """`[dying]`: the roll by which the dying live or die."""

    check: str
    roll: str
    successes: int
    failures: int
    natural_1: int = 1
    """The failures that it counts as."""
    natural_20: int = 0
    """The life that it brings back."""
    action: str = ""
    """An action of the same file that makes this roll, with the inputs bonus and advantage."""


class LifeRules(_Keys, frozen=True, kw_only=True):
    """`[life]`: what harm does."""

    counter: str = "HP"
    """It is the life of a sheet that has no HP."""
    at_zero: State = "unconscious"
    monsters_at_zero: State | None = None
    """If it is not as for characters."""
    reserve: str = ""
    """A number that takes the damage which is left over at 0. With that gone too, they are dead."""
    armour: str = ""
    """A number that is taken off the damage of each move."""
    massive: bool = False
    """Damage kills at once if what is left over at 0 reaches the maximum."""
    failures: int = 0
    """What damage at 0 counts as, among the dying's rolls."""
    critical_failures: int = 0
    awake: str = "d20 rolls -5"
    """The effects on someone whom a rule keeps up, though they would be down."""


class InitiativeRules(_Keys, frozen=True, kw_only=True):
    """`[initiative]`."""

    roll: str = "1d20+@DEX.mod"
    """The default of the setting `initiative`. With `0` no one rolls, and the party goes first."""
    check: str = ""
    """The check that it counts as, for the effects of tags."""
    ties: str = ""
    """A formula, of which the higher goes first. Ties that are left go to the party."""
    sides: bool = False
    """It is rolled once for the party, and once for the monsters."""
    each_round: bool = False


_Length = Annotated[int, msgspec.Meta(ge=1, le=100_000)]


class TimeRules(_Keys, frozen=True, kw_only=True):
    """`[time]`: how far each thing moves the clock."""

    round_seconds: _Length = 6
    turn_minutes: _Length | None = None
    """If time outside a fight is counted in turns."""


class RestRules(_Keys, frozen=True, kw_only=True):
    """`[rests]`."""

    short_minutes: _Length = 60
    long_minutes: _Length = 480
    heals: str = ""
    """Dice text for the hit points that a long rest gives back, if not all of them."""
    heals_when: str = "1"
    """A formula. Unless it holds, they all come back."""


class HitDice(_Keys, frozen=True, kw_only=True):
    """`[hit_dice]`: a counter of dice that are spent at a short rest, to heal."""

    counter: str = "Hit Dice"
    bonus: str = "0"
    """A formula that is added to each die."""
    regained: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1
    """The share of them that a long rest gives back. It is rounded down, but is at least one."""


class SheetLayout(_Keys, frozen=True, kw_only=True):
    """`[layout]`: how a sheet is laid out on a screen."""

    stats: list[str] = msgspec.field(default_factory=lambda: ["AC", "Level", "Speed"])
    """The numbers that stand beside life, and do not change in play."""
    checks: list[str] = []
    """The groups of checks that it shows, in order, if not all of them."""
    labels: dict[str, str] = {}
    """What people call a number, a group or the `DC`."""
    difficulty: int = 10
    """What the odds of a check are shown for, while it has no DC."""

    def label(self, name: str) -> str:
        return self.labels.get(name, name)


class HostGame(_Keys, frozen=True, kw_only=True):
    """All that a game's file holds besides the keys of any rule file."""

    name: str = "basic"
    rules: list[str] = []
    """Those that a campaign starts to use when it takes up the game."""
    modifier: str = "floor((@score - 10) / 2)"
    """What `.mod` means."""
    numbers: dict[str, str] = {}
    """The formula for each number that a sheet does not give."""
    checks: dict[str, CheckGroup] = msgspec.field(default_factory=lambda: {"saves": _SAVES})
    natural_20: NaturalRule = "double"
    """The default of the setting of that name."""
    defence: str = ""
    """The number that a roll to hit must reach, where its text says `>= @target.AC`."""
    life: LifeRules = LifeRules()
    dying: Dying | None = None
    tags: dict[str, str] = {}
    """The effects of each. Those of `unconscious` hold for anyone who is not up."""
    concentration: str = ""
    """The saving throw that damage calls for, such as `CON max(10, @damage / 2)`."""
    initiative: InitiativeRules = InitiativeRules()
    time: TimeRules = TimeRules()
    rests: RestRules = RestRules()
    hit_dice: HitDice | None = None
    layout: SheetLayout = SheetLayout()
    book: list[str] = []
    """Which of the tables for making a character its file has. They are read late, as a `Book`."""

    @property
    def has_classes(self) -> bool:
        return "classes" in self.book

    @property
    def settings(self) -> dict[str, object]:
        """Its defaults for the core's settings."""
        return {"initiative": self.initiative.roll, "natural_20": self.natural_20}


BASIC = HostGame()
SHIPPED = ("5e", "osr", "traveller", "xceptional", BASIC.name)
"""The games that come with boxcars, in the order in which they are offered."""
