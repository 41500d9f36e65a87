"""What Locus keeps: points, and the two tracks of harm that points can hold back."""

from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args

import msgspec

from boxcars.kit import (
    Add,
    Arg,
    Character,
    Fact,
    Importing,
    Part,
    Refusal,
    Rounding,
    Rule,
    Settings,
    Table,
)
from boxcars.text import fold

Condition = Literal["6", "5", "4", "3", "2", "1", "Zed"]
Alertness = Literal[
    "Vanguard", "Alert", "Unfocused", "Stunned", "In-shock", "Unconscious", "Comatose"
]
Bleeding = Literal["no", "light", "heavy"]
Staunched = Literal["no", "this round", "last round"]
Waking = Literal["untried", "awake", "failed"]
TrackName = Literal["condition", "alertness"]

UNHURT, BLEEDING, HEAVY_BLEEDING, UNCONSCIOUS, DYING = 6, 3, 2, 1, 0
LEVELS: dict[str, int] = {
    step: UNHURT - at for track in (Condition, Alertness) for at, step in enumerate(get_args(track))
}


def _kept(help: str) -> Arg:
    return Arg(help, gm=True, bookkeeping=True)


class LocusSheet(Part):
    points: Annotated[
        int,
        Arg(
            "Locus points.",
            least=0,
            flag="locus",
            label="Locus",
            gm=True,
            added_by="locus.award",
            importing=Importing(headers=("locus points",), rolled_by="locus.bring-in"),
        ),
    ] = 0
    condition: Annotated[Condition, Arg("3 or 2 bleeds.", label="Condition", gm=True)] = "6"
    dp: Annotated[int | None, Arg("Dynamic Pool: hit points.", label="DP", gm=True)] = None
    zed_dp: Annotated[
        int | None, Arg("What the dying have left.", label="Zed DP", gm=True, rare=True)
    ] = None
    bleeding: Annotated[Bleeding, _kept("How badly they bleed.")] = "no"
    staunched: Annotated[Staunched, _kept("When heavy bleeding had its first point.")] = "no"
    waking: Annotated[Waking, _kept("How a roll to stay awake went.")] = "untried"
    held: Annotated[bool, _kept("A point stops the slide this round.")] = False
    dead: Annotated[bool, _kept("They have reached the DP at which a character dies.")] = False
    alertness: Annotated[
        Alertness, Arg("The non-lethal track.", label="Alertness", gm=True, rare=True)
    ] = "Vanguard"
    alertness_pool: Annotated[
        int | None, Arg("What the Alertness track drains.", gm=True, rare=True)
    ] = None
    alertness_bleeding: Annotated[Bleeding, _kept("As bleeding, for Alertness.")] = "no"
    alertness_staunched: Annotated[Staunched, _kept("As staunched, for Alertness.")] = "no"
    alertness_waking: Annotated[Waking, _kept("As waking, for Alertness.")] = "untried"
    alertness_held: Annotated[bool, _kept("As held, for Alertness.")] = False

    def tracks(self) -> tuple["Track", "Track"]:
        return Track(self, "condition"), Track(self, "alertness")

    def facts(self, character: Character) -> list[Fact]:
        facts = []
        if self.points or not character.monster:
            facts.append(Fact("Locus", str(self.points), glance=True, field="points"))
        facts += [
            Fact(track.name.capitalize(), track.state(), glance=True, alert=track.in_trouble)
            for track in self.tracks()
            if track.level < UNHURT or track.in_trouble
        ]
        if self.waking == "awake" and self.tracks()[0].level == UNHURT:
            facts.append(Fact("Awake", "by Locus, until hurt again", glance=True, alert=True))
        pools = {"dp": "DP", "zed_dp": "Zed DP", "alertness_pool": "Alertness pool"}
        return facts + [
            Fact(label, str(left), glance=field == "dp" or left <= 0, alert=left <= 0, field=field)
            for field, label in pools.items()
            if (left := getattr(self, field)) is not None
        ]


T = TypeVar("T")


class _OnSheet(Generic[T]):
    """A field that the sheet has once for each track."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._fields = {"condition": name, "alertness": f"alertness_{name}"}

    def __get__(self, track: "Track", owner: type) -> T:
        value: T = getattr(track.sheet, self._fields[track.name])
        return value

    def __set__(self, track: "Track", value: T) -> None:
        setattr(track.sheet, self._fields[track.name], value)


class Track:
    """Condition or Alertness. The same rules run on both (L9)."""

    bleeding = _OnSheet[Bleeding]()
    staunched = _OnSheet[Staunched]()
    waking = _OnSheet[Waking]()
    held = _OnSheet[bool]()

    def __init__(self, sheet: LocusSheet, name: TrackName) -> None:
        self.sheet = sheet
        self.name = name
        self.lethal = name == "condition"
        self.pool_field = "dp" if self.lethal else "alertness_pool"
        self.last_pool_field = "zed_dp" if self.lethal else "alertness_pool"

    @property
    def step(self) -> str:
        return self.sheet.condition if self.lethal else self.sheet.alertness

    @property
    def level(self) -> int:
        """From 6, unhurt, down to 0 for Zed or Comatose."""
        return LEVELS[self.step]

    @property
    def penalty(self) -> int:
        return UNHURT - self.level

    @property
    def in_trouble(self) -> bool:
        return (
            self.bleeding != "no" or self.level <= UNCONSCIOUS or (self.lethal and self.sheet.dead)
        )

    def state(self) -> str:
        if self.lethal and self.sheet.dead:
            return "dead"
        asleep = self.level == UNCONSCIOUS and self.waking != "awake"
        states = {
            "dying": self.level == DYING and self.lethal,
            "unconscious": asleep and self.lethal,
            "awake": self.waking == "awake",
            "bleeding": self.bleeding == "light",
            "bleeding heavily": self.bleeding == "heavy",
            f"staunched {self.staunched}": self.staunched != "no",
            "held this round": self.held,
            f"penalty {self.penalty}": DYING < self.level < UNHURT and not asleep,
        }
        return ", ".join([self.step, *(text for text, applies in states.items() if applies)])


class LocusSettings(Settings, frozen=True):
    average: Annotated[Rounding, Arg("How a declared roll's average is rounded.")] = "down"
    dead_at: Annotated[
        int | None, Arg("The negative DP at which a character dies, or none.", most=-1)
    ] = None
    heavy_bleeding: Annotated[int, Arg("The DP that heavy bleeding takes a round.", least=0)] = 2
    abilities: Annotated[list[str], Arg("The six abilities of a new character.", longest=60)] = (
        msgspec.field(default_factory=lambda: ["STR", "DEX", "CON", "INT", "WIS", "CHA"])
    )
    bonus_steps: Annotated[list[int], Arg("The scores at which an ability's bonus steps up.")] = (
        msgspec.field(default_factory=lambda: [4, 6, 9, 13, 16, 18])
    )

    def validate(self) -> None:
        if not len(self.abilities) == len(set(map(fold, self.abilities))) == 6:
            raise Refusal("abilities must be six different names, such as STR,DEX,CON,INT,WIS,CHA.")
        if any(low >= high for low, high in pairwise(self.bonus_steps)):
            raise Refusal("bonus_steps must rise, such as 4,6,9,13,16,18.")


rule = Rule(
    "locus",
    "Locus Points",
    sheet=LocusSheet,
    settings=LocusSettings,
    screen="boxcars.rules.locus.screen:SCREEN",
)


def _loss(word: str, name: str, how: Bleeding) -> str:
    return {"no": f"no longer {word}", "light": word, "heavy": f"{word} heavily"}[how]


def _correct(track: TrackName, field: str, table: Table, character: Character, value: Any) -> None:
    """These changes are not shown, so a correction by hand says what it comes to."""
    corrected = Track(character.part(LocusSheet), track)
    if getattr(corrected, field) != value:
        setattr(corrected, field, value)
        table.tell(character, f"{character}'s {track.capitalize()} is now {corrected.state()}.")


rule.wordings = {
    "bleeding": partial(_loss, "bleeding"),
    "alertness_bleeding": partial(_loss, "fading"),
    "dead": lambda _, dead: "now dead" if dead else "no longer dead",
}
for _field in ("staunched", "waking", "held"):
    rule.setters[_field] = partial(_correct, "condition", _field)
    rule.setters[f"alertness_{_field}"] = partial(_correct, "alertness", _field)


def cost(character: str | None) -> list[Add]:
    """The effects of spending a point."""
    return [Add(character, LocusSheet, "points", -1)]


def spend_point(table: Table, character: Character) -> None:
    if character.part(LocusSheet).points < 1:
        raise Refusal(f"{character} has no Locus points left. Only the GM can award one.")
    table.apply(cost(character.id))
