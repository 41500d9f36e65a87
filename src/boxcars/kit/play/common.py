"""What every sheet and campaign has, whatever its rules: counters, tags, and the stage."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec

from boxcars.errors import Refusal
from boxcars.formula import outline, references
from boxcars.kit.arguments.params import Arg
from boxcars.kit.state.character import Character, Fact, Part, Settings
from boxcars.text import counted, same
from boxcars.text.english import length_text
from boxcars.text.values import write_scores

CORE = "core"
HP, TEMP_HP, AC, LEVEL = "HP", "Temp HP", "AC", "Level"
MAX_STAT_BLOCK = 100_000
NEEDS_A_LOOK = "Needs a look"
"""The heading of what an import adds to the end of a stat block."""
GM_ONLY = (("notes",), (CORE, "stat_block"))
"""The places on a sheet that not even its own player sees."""


class Tag(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How long a word stays on a sheet. It ends by whichever of its ends comes first."""

    rounds: int | None = None
    seconds: int | None = None
    turn: str | None = None
    """The id of the fighter on whose turn it was set, and on whose turns it counts down."""
    gives: str = ""
    """Its effects, if they are not the game's for that word."""
    hidden: bool = False
    """Only the GM knows of it, so it is kept apart from the sheet."""
    until: str = ""
    """The moment or the throw that ends it, in words."""
    starts: str = ""
    ends: str = ""
    """The id of the fighter with the start, or the end, of whose turn it ends."""
    waits: bool = False
    """That turn has yet to begin."""
    throw: str = ""
    caster: str = ""
    """The id of whoever concentrates on it."""
    also: "tuple[Tag, ...]" = ()
    """It was put on again, to end otherwise. It stays until these have ended too."""
    counted: bool = False
    """It has been counted for this round."""

    @property
    def layers(self) -> "list[Tag]":
        return [msgspec.structs.replace(self, also=()), *self.also]

    @property
    def lasting(self) -> str:
        """How long it has left, in words."""

        def of(one: Tag) -> str:
            rounds = counted(one.rounds, "round") if one.rounds else ""
            until = one.until and f"until {one.until}"
            ends = rounds, length_text(one.seconds or 0, 2), until, one.caster and "concentration"
            return ", ".join(filter(None, ends))

        each = list(dict.fromkeys(map(of, self.layers)))
        return "; also ".join(each) if all(each) else ""


def tags_text(tags: Mapping[str, Tag], *, effects: bool = False) -> str:
    def about(tag: Tag) -> str:
        words = "; ".join(filter(None, [tag.lasting, tag.gives * effects]))
        return words and f" ({words})"

    return ", ".join(name + about(tag) for name, tag in tags.items())


class CommonSheet(Part):
    """The host game's part of a sheet."""

    rule = CORE

    counters: dict[str, int] = {}
    maxima: dict[str, int] = {}
    counter_dice: dict[str, str] = {}
    """The dice that each copy of the character rolls for a counter."""
    tags: dict[str, Tag] = {}
    group: str = ""
    offstage: bool = False
    own_notes: str = ""
    stat_block: str = ""
    features: str = ""
    """What a player character can do, in words that their player reads too."""
    refills: dict[str, str] = {}
    """When a counter refills, as it is typed, or else the die of one that holds hit dice."""
    gear: dict[str, int] = {}
    trained: dict[str, int] = {}
    """How many times over they are trained in each check."""
    resists: list[str] = []
    immune: list[str] = []
    """To kinds of damage, and to tags."""
    vulnerable: list[str] = []
    concentrating: str = ""
    """The name of the move or the tag that they keep up."""
    successes: int = 0
    failures: int = 0
    """Of the rolls that they have made while dying."""
    spared: Literal["", "this turn", "next turn"] = ""
    """When they need not make one of those."""
    killed: bool = False
    """They are dead, though their life alone does not say so."""
    calling: str = ""
    """Their class."""
    wears: str = ""
    """The armour from which their AC follows."""

    def counter(self, name: str) -> str | None:
        """A counter's name as the sheet spells it."""
        return name if name in self.counters else same(name, self.counters)

    def counter_text(self, name: str) -> str:
        most = self.maxima.get(name)
        refill = f" {self.refills[name]}" if name in self.refills else ""
        return f"{self.counters[name]}" + ("" if most is None else f"/{most}") + refill

    def facts(self, character: Character) -> list[Fact]:
        life = self.counter(HP)
        facts = [
            Fact(name, self.counter_text(name), True, name == life and left <= 0, "counters")
            for name, left in self.counters.items()
        ]
        facts += [
            Fact("Class", self.calling, field="calling"),
            Fact("Wears", self.wears, field="wears"),
            Fact("Trained", write_trained(self.trained), field="trained"),
            Fact("Resists", ", ".join(self.resists), field="resists"),
            Fact("Immune", ", ".join(self.immune), field="immune"),
            Fact("Vulnerable", ", ".join(self.vulnerable), field="vulnerable"),
            Fact("Successes", str(self.successes or ""), glance=True),
            Fact("Failures", str(self.failures or ""), glance=True, alert=True),
            Fact("Tags", tags_text(self.tags, effects=True), glance=True, field="tags"),
            Fact("Concentrating on", self.concentrating, glance=True, field="concentrating"),
            Fact("Gear", write_scores(self.gear), field="gear"),
            Fact("Group", self.group, field="group"),
            Fact("Offstage", "yes" if self.offstage else "", field="offstage"),
            Fact("Features", self.features, field="features"),
            Fact("Own notes", self.own_notes, field="own_notes"),
        ]
        return [fact for fact in facts if fact.text]


def write_trained(trained: dict[str, int]) -> str:
    return ", ".join(name + f" x{times}" * (times != 1) for name, times in trained.items())


def common(character: Character) -> CommonSheet:
    return character.part(CommonSheet)


class CommonSettings(Settings, frozen=True):
    """The host game's settings."""

    rule = CORE

    initiative: Annotated[str, Arg("What is rolled for the turn order.")] = "1d20+@DEX.mod"
    natural_20: Annotated[
        Literal["double", "hit", "off"],
        Arg("In an attack, a d20's 20 hits and doubles the damage dice, or just hits. A 1 misses."),
    ] = "double"
    monster_numbers: Annotated[
        Literal["hidden", "shown"], Arg("Whether players see monsters' life and counters.")
    ] = "hidden"
    dead_at: Annotated[
        int | None, Arg("The negative HP at which a character dies, or none.", most=-1)
    ] = None
    players_edit: Annotated[bool, Arg("Whether players may keep their own sheets.")] = True

    def validate(self) -> None:
        try:
            is_number = outline(self.initiative).kind == "number"
        except Refusal as error:
            raise Refusal("initiative must be dice text. ", *error.args) from None
        if not is_number or any(one.of_target for one in references(self.initiative)):
            raise Refusal("initiative must give one number, as 1d20+@DEX.mod does. Change it.")
