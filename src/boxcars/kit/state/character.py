"""Character sheets: a common part, and one part for each rule."""

from typing import Any, ClassVar, TypeVar

import msgspec

from boxcars.errors import Refusal, RuleError
from boxcars.text import find, near, pick, quoted


class Fact(msgspec.Struct, frozen=True):
    """One line of a sheet, for people."""

    label: str
    text: str
    glance: bool = False
    """It also belongs in the party's overview."""
    alert: bool = False
    """It needs someone's attention."""
    field: str = ""
    """The field that it reads out, by which a rule's Screen gives it a place."""


def _plainly(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {item}" for name, item in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


class Part(msgspec.Struct, kw_only=True):
    """A rule's part of the sheet. Every field needs a default.

    A field annotated with an `Arg` can be set by hand, imported and exported.
    """

    rule: ClassVar[str]

    def facts(self, character: "Character") -> list[Fact]:
        """How the part reads. By default, each field that is not at its default."""
        blank = type(self)()
        return [
            Fact(name.replace("_", " ").capitalize(), _plainly(value), glance=True, field=name)
            for name, value in msgspec.structs.asdict(self).items()
            if value != getattr(blank, name)
        ]


class Settings(msgspec.Struct, kw_only=True, frozen=True):
    """A rule's campaign settings. Every field needs an `Arg` and a default."""

    rule: ClassVar[str]

    def validate(self) -> None:
        """Raise a Refusal if the values make no sense."""


PartT = TypeVar("PartT", bound=Part)


class Character:
    """A sheet on the table. Change it in place: the ledger records the difference."""

    def __init__(self, id: str, stored: dict[str, Any]) -> None:
        self.id = id
        self.name: str = stored["name"]
        self.monster: bool = stored.get("monster", False)
        self.retired: bool = stored.get("retired", False)
        self.abilities: dict[str, int] = dict(stored.get("abilities", {}))
        self.skills: dict[str, int] = dict(stored.get("skills", {}))
        self.notes: str = stored.get("notes", "")
        self._stored = stored
        self._parts: dict[str, tuple[Part, bytes]] = {}

    def __str__(self) -> str:
        return self.name

    def part(self, kind: type[PartT]) -> PartT:
        """This character's part of a rule's sheet."""
        if kind.rule not in self._parts:
            try:
                loaded = msgspec.convert(self._stored.get(kind.rule, {}), kind, str_keys=True)
            except msgspec.ValidationError as error:
                raise RuleError(
                    f"The rule {kind.rule} cannot read its part of {self}'s sheet ({error}). "
                    "Load the version of the rule that wrote it."
                ) from error
            self._parts[kind.rule] = loaded, msgspec.json.encode(loaded)
        part = self._parts[kind.rule][0]
        assert isinstance(part, kind)
        return part

    def ability(self, typed: str) -> str:
        """The name of one of this character's abilities."""
        missing = f"{self} has no ability {quoted(typed)}."
        return pick(typed, self.abilities, missing, "Set their abilities first.")

    def skill(self, typed: str, way_out: str) -> tuple[str, int]:
        """A skill's name and level. One that the sheet lacks is 0, unless it looks like a slip."""
        if (name := find(typed, self.skills)) is not None:
            return name, self.skills[name]
        if (close := near(typed, self.skills, closeness=0.8)) is not None:
            raise Refusal(f"{self} has no skill {quoted(typed)}. Did you mean {close}? {way_out}")
        return typed, 0

    def stored(self) -> dict[str, Any]:
        """The sheet as plain data. Fields that no loaded rule knows are kept."""
        sheet = self._stored | {
            "name": self.name,
            "monster": self.monster,
            "retired": self.retired,
            "abilities": dict(self.abilities),
            "skills": dict(self.skills),
            "notes": self.notes,
        }
        for rule, (part, before) in self._parts.items():
            if (after := msgspec.json.encode(part)) == before:
                continue
            if (now := msgspec.json.decode(after)) != (as_loaded := msgspec.json.decode(before)):
                # Reading it back catches a wrong type before it is stored.
                msgspec.convert(now, type(part), str_keys=True)
                changed = {name: now[name] for name in now if now[name] != as_loaded.get(name)}
                sheet[rule] = self._stored.get(rule, {}) | changed
        return sheet
