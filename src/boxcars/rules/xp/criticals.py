"""The benefit that a critical success earns (E10)."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import msgspec

from boxcars.kit import (
    Actor,
    Arg,
    Character,
    Check,
    Choice,
    Dice,
    Handful,
    Refusal,
    Result,
    Rounding,
    ShownDie,
    Table,
    merged,
)
from boxcars.rules.xp.sheet import XpSheet, number_for, physical, rule
from boxcars.rules.xp.wounding import Victim, Wound, deal, with_placing
from boxcars.text import same, summed

BENEFIT = "critical benefit"
Benefit = Literal["extra-damage", "random-damage", "focus", "half-time", "xp"]
BENEFITS: dict[Benefit, str] = {
    "extra-damage": "An extra damage die",
    "random-damage": "One damage die applied at random",
    "focus": "An INT check for a Focus Skill",
    "half-time": "Done in half the time",
    "xp": "1 XP tied to the skill",
}
NEED_A_SKILL = ("focus", "xp")


def offer_benefit(
    table: Table, character: Character, skill: str, victim: Character | None = None
) -> None:
    choices = [
        Choice(label, "xp.benefit", {"character": character.id, "choice": benefit})
        for benefit, label in BENEFITS.items()
        if skill or benefit not in NEED_A_SKILL
    ]
    text = f"{character} chooses one benefit for a critical success" + (skill and f" with {skill}")
    data = {"skill": skill} | ({"victim": victim.id} if victim else {})
    table.offer(BENEFIT, f"{text}.", choices, owner=character, data=data)


class Taken(msgspec.Struct, frozen=True):
    """A benefit that needs no roll."""

    benefit: Benefit


class DieResult(Result, frozen=True):
    """One more die of damage."""

    damage: int
    benefit: Benefit
    place: str | None = None
    picks: list[str] = []


class DamageDie(Check[DieResult], frozen=True):
    """The extra die of a critical hit, or the one that falls at random."""

    open_to_luck = False

    victim: str
    random: bool
    on: Victim = Victim()

    def as_seen_by(self, by: Actor) -> Self:
        return self if by.plays(self.victim) else msgspec.structs.replace(self, on=Victim())

    def resolve(self, dice: Dice) -> DieResult:
        damage = dice.one(6)
        if not self.random:
            return DieResult(damage=damage, benefit="extra-damage")
        place, picks = self.on.place(dice, Wound.of([damage], None))
        return DieResult(damage=damage, benefit="random-damage", place=place, picks=picks)

    def apply(self, table: Table, result: DieResult) -> None:
        deal(table, table.cast[self.victim], Wound.of([result.damage], result.place, result.picks))

    def show(self, result: DieResult, thrown: Sequence[Handful]) -> list[ShownDie]:
        return with_placing(super().show(result, thrown), 1)

    def verdict(self, result: DieResult) -> str:
        return f"{result.damage} more damage" + (f", on {result.place}" if result.place else "")


class FocusResult(Result, frozen=True):
    total: int


class FocusCheck(Check[FocusResult], frozen=True):
    skill: str
    modifier: int
    intelligence: int

    def resolve(self, dice: Dice) -> FocusResult:
        total = dice.total(2, 6) + self.modifier
        passed = total <= self.intelligence
        return FocusResult(grade=self.grades[passed], success=passed, total=total)

    def grant(self, rounding: Rounding) -> FocusResult:
        return FocusResult(grade="success", success=True, total=self.intelligence)

    def rank(self, result: FocusResult) -> tuple[int, ...]:
        return (*super().rank(result), -result.total)

    def apply(self, table: Table, result: FocusResult) -> None:
        if result.success and self.character:
            table.cast[self.character].part(XpSheet).focus_skill = self.skill

    def reading(self, result: FocusResult) -> str:
        return f"{result.total} in all, against INT {self.intelligence}"


@rule.action("xp critical Troh Engineering", gm=True)
def critical(
    table: Table,
    character: Annotated[Character, Arg("Who threw.")],
    skill: Annotated[str, Arg("The skill used.", suggest="skills", longest=60)] = "",
) -> None:
    """Call a throw a critical success, whatever the dice said."""
    skill = character.skill(skill, "If not, set it on the sheet first.")[0] if skill else ""
    table.title = f"The GM calls a critical success for {character}"
    table.lapse(character)  # It is a success now, so there is nothing to reroll.
    offer_benefit(table, character, skill)


@rule.action("xp benefit Troh xp")
def benefit(
    table: Table,
    character: Annotated[Character, Arg("Who made the critical success.")],
    choice: Annotated[Benefit, Arg("The one benefit taken.")],
) -> FocusCheck | DamageDie | Taken:
    """Choose the benefit of a critical success."""
    waiting = table.take(BENEFIT, character)
    if waiting is None:
        raise Refusal(f"{character} has no benefit to choose. A critical success earns one.")
    skill, sheet = waiting.data["skill"], character.part(XpSheet)
    if choice in NEED_A_SKILL and not skill:
        raise Refusal("That throw used no skill. Choose damage or time instead.")
    label = BENEFITS[choice]
    table.title = f"{character} takes a benefit: {label[0].lower()}{label[1:]}"
    if choice == "xp":
        sheet.tied = merged(sheet.tied, {skill: number_for(skill, sheet.tied) + 1})
    if choice.endswith("damage") and (victim := waiting.data.get("victim")):
        random = choice == "random-damage" and bool(physical(table.cast[victim]))
        table.explanation = "1 die of damage" + ", and 1 for where it falls" * random
        on = Victim.of(table, table.cast[victim])
        return DamageDie(character=character.id, victim=victim, random=random, on=on)
    if choice != "focus":
        return Taken(choice)
    if (name := same("INT", character.abilities)) is None:
        raise Refusal(f"{character} has no INT to check. Set their UPP, or choose another benefit.")
    terms = [
        (sheet.experience_penalty, "Experience Penalty"),
        (number_for(skill, character.skills), skill),
    ]
    needs = f"needs {character.abilities[name]} or less"
    table.explanation = ", ".join(filter(None, ("2 dice", summed(terms), needs)))
    return FocusCheck(
        character=character.id,
        skill=skill,
        modifier=sum(number for number, _ in terms),
        intelligence=character.abilities[name],
    )
