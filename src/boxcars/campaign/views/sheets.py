"""A character's sheet, as one person may see it."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from boxcars.campaign.crashes import guarded
from boxcars.campaign.views.waiting import Waiting, waiting
from boxcars.kit import Bar, Character, Fact, FollowUp, Table, common
from boxcars.kit.arguments.params import write
from boxcars.kit.game.life import any_empty, how_hurt, life_of, state
from boxcars.kit.game.sheet_values import is_open
from boxcars.kit.game.tags import hidden_tags, rounds_left
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.common import CORE, Tag, tags_text
from boxcars.kit.play.host import State
from boxcars.text import same
from boxcars.text.english import length_text

_LISTS = ("trained", "resists", "immune", "vulnerable")
_PLACES = ("abilities", "skills", "counters", "gear", "tags")
_HIDDEN = "hidden_tags"


class PartView(msgspec.Struct, frozen=True):
    """What one rule keeps on a sheet."""

    values: dict[str, Any]
    """By field. Only the rule knows their types."""
    facts: list[Fact]
    bars: list[Bar]


class Counter(msgspec.Struct, frozen=True, omit_defaults=True):
    """A number that goes up and down."""

    value: int
    max: int | None = None
    refill: str = ""
    """When it refills, if not at a long rest, or else the die of hit dice."""

    def __str__(self) -> str:
        return f"{self.value}" + ("" if self.max is None else f"/{self.max}")


class TagView(msgspec.Struct, frozen=True):
    """A tag in words."""

    name: str
    hidden: bool
    left: str
    """Its rounds, or its time by the clock, in a word or two."""
    lasting: str
    """All that would end it."""
    effects: str
    """Empty unless the viewer plays its bearer."""


class SheetView(msgspec.Struct, frozen=True, kw_only=True):
    """A sheet. All from `counters` on is empty unless the viewer plays the character."""

    name: str
    id: str
    monster: bool
    retired: bool
    open: bool
    """The viewer plays the character."""
    standing: frozenset[str]
    """The rules under which they have life left, and so can be a target."""
    health: str
    """`unhurt`, `hurt`, `bloodied` or `down`; empty if the sheet does not say."""
    state: State
    tags: dict[str, int | None]
    """Each with the rounds that it has left, or None if the clock does not end it."""
    hidden_tags: dict[str, int | None] = {}
    """The same, for the GM alone."""
    worn: list[TagView] = []
    """Both kinds of tag, in words."""
    counters: dict[str, Counter] = {}
    gear: dict[str, int] = {}
    life: list[Bar] = []
    """With `counters`, this is also there for a monster whose numbers are shown."""
    common: list[Fact] = []
    """Counters, tags and the like, as lines."""
    group: str = ""
    offstage: bool = False
    own_notes: str = ""
    features: str = ""
    calling: str = ""
    wears: str = ""
    lists: dict[str, Any] = {}
    """What they are trained in, and what they resist."""
    abilities: dict[str, int] = {}
    skills: dict[str, int] = {}
    parts: dict[str, PartView] = {}
    cannot_pay: frozenset[str] = frozenset()
    """The options of a roll for which they hold no points."""
    notes: str | None = None
    """None for all but the GM."""
    stat_block: str = ""
    waiting: list[Waiting] = []
    """The follow-ups that concern the character, if they were asked for."""

    @property
    def standing_text(self) -> str:
        """Their state if they are not up, and otherwise their health."""
        return self.health if self.state == "up" else self.state

    @property
    def may_be_hindered(self) -> bool:
        """Their state or a tag might keep them from acting."""
        return self.state != "up" or any(one.effects for one in self.worn)

    @property
    def facts(self) -> list[Fact]:
        """The whole sheet, line by line."""
        scores = (("Abilities", self.abilities), ("Skills", self.skills))
        own = [fact for part in self.parts.values() for fact in part.facts]
        is_said = self.state == "up" or ("State", self.state) in ((x.label, x.text) for x in own)
        return [
            *([] if is_said else [Fact("State", self.state, glance=True, alert=True)]),
            *self.common,
            *(Fact(label, write(some)) for label, some in scores if some),
            *own,
            *([Fact("Stat block", self.stat_block, field="stat_block")] if self.stat_block else []),
            *([Fact("Notes", self.notes)] if self.notes else []),
        ]

    @property
    def prose(self) -> list[Fact]:
        """Those of the facts that may run to pages."""
        return [one for one in self.facts if one.field in ("features", "stat_block")]

    def handed_out(self) -> "SheetView":
        """Without the GM's secrets."""
        common = [one for one in self.common if one.field != _HIDDEN]
        worn = [one for one in self.worn if not one.hidden]
        return replace(self, notes=None, stat_block="", hidden_tags={}, worn=worn, common=common)

    def at(self, place: str) -> Any:
        """What is at `skills`, `abilities` or `RULE.FIELD`; None if nothing is."""
        rule, _, field = place.partition(".")
        if not field:
            return getattr(self, place) if place in _PLACES else None
        if rule == CORE:
            return getattr(self, field, None)
        return self.parts[rule].values.get(field) if rule in self.parts else None

    @property
    def kinds(self) -> str:
        """What is said in brackets after the name."""
        return ", ".join(kind for kind in ("monster", "retired", "offstage") if getattr(self, kind))

    def as_json(self) -> dict[str, Any]:
        """As programs get it."""
        view = {name: getattr(self, name) for name in ("name", "id", "monster", "retired")}
        view |= {"health": self.health, "state": self.state, "tags": self.hidden_tags | self.tags}
        if self.open or self.counters:
            view["counters"] = msgspec.to_builtins(self.counters)
        if not self.open:
            return view
        view |= {"group": self.group, "offstage": self.offstage, "own_notes": self.own_notes}
        view |= {"features": self.features, "class": self.calling, "wears": self.wears}
        view |= {"abilities": self.abilities, "skills": self.skills, "gear": self.gear} | self.lists
        view |= {rule: part.values for rule, part in self.parts.items()}
        view |= {} if self.notes is None else {"notes": self.notes, "stat_block": self.stat_block}
        facts = [
            {"label": one.label, "text": one.text, "glance": one.glance, "alert": one.alert}
            for one in self.facts
        ]
        return view | {"facts": facts, "waiting": msgspec.to_builtins(self.waiting)}


def sheet_keys() -> set[str]:
    """Those that `Campaign.sheet` gives besides one for each rule."""
    blank: dict[str, Any] = dict.fromkeys(SheetView.__struct_fields__, "")
    blank |= {"lists": dict.fromkeys(_LISTS)}
    blank |= {"open": True, "parts": {}, "tags": {}, "hidden_tags": {}}
    return set(SheetView(**blank).as_json())


def _tag_view(table: Table, name: str, tag: Tag, plays: bool) -> TagView:
    rounds, usual = rounds_left(table, tag), table.game.tags
    seconds = max(one.seconds or 0 for one in tag.layers)
    left = (length_text(seconds, 1) if seconds else str(rounds)) if rounds else ""
    effects = tag.gives or usual.get(same(name, usual) or "", "")
    return TagView(name, tag.hidden, left, tag.lasting, effects * plays)


def sheet_view(table: Table, character: Character, offers: Sequence[FollowUp] = ()) -> SheetView:
    plays = table.by.plays(character.id)
    parts, standing, now = {}, set(), state(table, character)
    cannot_pay = set[str]()
    for rule in rules_of(table):
        with guarded(f"The rule {rule.name}"):
            bars = rule.life.bars(table, character) if rule.life else []
            if bars and (not any_empty(bars) or now == "up"):
                standing.add(rule.name)
            if plays:
                cannot_pay |= {name for name, luck in rule.luck.items() if luck.held(character) < 1}
            if rule.sheet and plays:
                part = character.part(rule.sheet)
                parts[rule.name] = PartView(msgspec.to_builtins(part), part.facts(character), bars)
    sheet, numbers = common(character), plays or is_open(table, character)
    life = life_of(table, character) if numbers else None
    hidden = hidden_tags(table, character) if table.by.gm else {}
    secret = Fact("Hidden tags", tags_text(hidden, effects=True), glance=True, field=_HIDDEN)
    return SheetView(
        health=how_hurt(table, character) if now == "up" else "down",
        state=now,
        tags={word: rounds_left(table, tag) for word, tag in sheet.tags.items()},
        hidden_tags={word: rounds_left(table, tag) for word, tag in hidden.items()},
        worn=[_tag_view(table, *one, plays) for one in (*hidden.items(), *sheet.tags.items())],
        counters={
            name: Counter(value, sheet.maxima.get(name), sheet.refills.get(name, "") * plays)
            for name, value in sheet.counters.items()
            if numbers
        },
        gear=sheet.gear if plays else {},
        life=life[1] if life else [],
        common=sheet.facts(character) + [secret] * bool(hidden) if plays else [],
        group=sheet.group if plays else "",
        offstage=sheet.offstage,
        lists={name: getattr(sheet, name) for name in _LISTS if plays},
        own_notes=sheet.own_notes if plays else "",
        features=sheet.features if plays else "",
        calling=sheet.calling if plays else "",
        wears=sheet.wears if plays else "",
        name=character.name,
        id=character.id,
        monster=character.monster,
        retired=character.retired,
        open=plays,
        standing=frozenset(standing),
        abilities=character.abilities if plays else {},
        skills=character.skills if plays else {},
        parts=_told_apart(parts),
        cannot_pay=frozenset(cannot_pay),
        notes=character.notes if table.by.gm else None,
        stat_block=sheet.stat_block if table.by.gm else "",
        waiting=waiting(table, [one for one in offers if plays and one.about == character.id]),
    )


def _told_apart(parts: dict[str, PartView]) -> dict[str, PartView]:
    """Where two rules use one label, the later says whose it is."""
    seen: set[str] = set()
    for rule, part in parts.items():
        labels = [fact.label for fact in part.facts]
        if any(label in seen for label in labels):
            facts = [
                replace(fact, label=f"{fact.label} ({rule})") if fact.label in seen else fact
                for fact in part.facts
            ]
            parts[rule] = replace(part, facts=facts)
        seen.update(labels)
    return parts
