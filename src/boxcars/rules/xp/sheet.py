"""What Drawing on Experience keeps on a sheet, and its settings."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec.structs import replace

from boxcars.kit import (
    Add,
    Arg,
    Bar,
    Character,
    Choice,
    Fact,
    FollowUp,
    Importing,
    Life,
    Part,
    Refusal,
    Rule,
    Scores,
    Settings,
    Table,
    merged,
    write_scores,
)
from boxcars.text import fold, listed, quoted, same

CHARACTERISTICS = ("STR", "DEX", "END", "INT", "EDU", "SOC")
PHYSICAL = CHARACTERISTICS[:3]
WOUND = "wound"
"""The kind of follow-up by which a fresh wound is soaked or moved."""


class XpSheet(Part):
    points: Annotated[
        int,
        Arg(
            "Experience points.",
            least=0,
            flag="xp",
            label="XP",
            gm=True,
            added_by="xp.award",
            importing=Importing(
                headers=("experience points",), in_bestiaries="the award for beating a monster"
            ),
        ),
    ] = 0
    tied: Annotated[
        Scores,
        Arg(
            "XP tied to skills, such as 'Pilot 1'.",
            least=0,
            flag="tied-xp",
            label="tied XP",
            suggest="skills",
            gm=True,
            rare=True,
        ),
    ] = {}
    waiting_dm: Annotated[
        Scores,
        Arg(
            "A won DM and its skill, such as 'Pilot 2'.",
            least=1,
            label="waiting DM",
            bookkeeping=True,
            suggest="skills",
            gm=True,
        ),
    ] = {}
    wounds: Annotated[
        Scores,
        Arg("Damage taken, such as 'END 3'.", least=0, suggest="abilities", gm=True, rare=True),
    ] = {}
    focus_skill: Annotated[
        str, Arg("The Focus Skill.", label="Focus Skill", longest=60, gm=True, rare=True)
    ] = ""
    experience_penalty: Annotated[
        int, Arg("The Experience Penalty.", label="Experience Penalty", gm=True, rare=True)
    ] = 0
    talents: Annotated[
        list[str], Arg("Talents, separated by commas.", label="Talents", rare=True)
    ] = []

    def facts(self, character: Character) -> list[Fact]:
        waiting = listed(f"{dm:+} for {skill}" for skill, dm in self.waiting_dm.items())
        hurt = listed(
            f"{name} down to {current(character, name)} from {character.abilities[name]}"
            for name in character.abilities
            if current(character, name) < character.abilities[name]
        )
        shown = self.points or not character.monster
        facts = [
            Fact("UPP", read_upp(character), field="upp"),
            Fact("XP", str(self.points) if shown else "", glance=self.points > 0, field="points"),
            Fact("Tied XP", write_scores(self.tied), glance=True),
            Fact("Waiting DM", waiting, glance=True),
            Fact("Wounded", hurt, glance=True, alert=True),
            Fact("State", state(character) if hurt else "", glance=True, alert=True),
            Fact("Focus Skill", self.focus_skill),
            Fact("Experience Penalty", str(self.experience_penalty or "")),
            Fact("Talents", listed(self.talents)),
        ]
        return [fact for fact in facts if fact.text]


Critical = Literal["natural-12", "margin-6", "gm"]


class XpSettings(Settings, frozen=True):
    soak: Annotated[bool, Arg("Whether characters may draw on XP to soak damage.")] = True
    critical: Annotated[Critical, Arg("What makes a throw a critical success.")] = "natural-12"


rule = Rule(
    "xp",
    "Drawing on Experience (Classic Traveller)",
    sheet=XpSheet,
    settings=XpSettings,
    screen="boxcars.rules.xp.screen:SCREEN",
)
rule.wordings = {
    "wounds": lambda name, n: f"{name} is {n} below full" if n else f"{name} is back to full",
    "waiting_dm": lambda skill, dm: f"{f'a {dm:+}' if dm else 'no'} DM now waits for {skill}",
    "tied": lambda skill, xp: f"{xp or 'no'} XP is now tied to {skill}",
}


def number_for(name: str, scores: Scores) -> int:
    return scores.get(same(name, scores) or "", 0)


def current(character: Character, ability: str) -> int:
    """A characteristic less its wounds."""
    full, wound = character.abilities[ability], number_for(ability, character.part(XpSheet).wounds)
    return max(full - wound, 0) if wound else full


def physical(character: Character) -> dict[str, int]:
    """What is left of STR, DEX and END, by the sheet's names. Empty unless it has all three."""
    if len(character.abilities) < len(PHYSICAL):
        return {}
    names = [name for one in PHYSICAL if (name := same(one, character.abilities))]
    return {name: current(character, name) for name in names if len(names) == len(PHYSICAL)}


def state(character: Character) -> str:
    """What the characteristics that are at 0 come to; empty for none."""
    empty = sum(left <= 0 for left in physical(character).values())
    return ("", "unconscious", "seriously wounded", "dead")[empty]


def _bars(table: Table, character: Character) -> list[Bar]:
    abilities = character.abilities
    return [Bar(name, left, abilities[name]) for name, left in physical(character).items()]


def _every_ability(table: Table, character: Character) -> list[Bar]:
    return [Bar(name, current(character, name), full) for name, full in character.abilities.items()]


def _add_wound(table: Table, character: Character, name: str, more: int) -> None:
    table.apply([Add(character.id, XpSheet, "wounds", more, name, keep_zero=False)])


def _set_left(table: Table, character: Character, name: str, left: int) -> None:
    more = character.abilities[name] - left - number_for(name, character.part(XpSheet).wounds)
    _add_wound(table, character, name, more)


def _heal_the_rest(table: Table, character: Character) -> None:
    """The GM can also set a wound on INT, say."""
    for name, wound in character.part(XpSheet).wounds.items():
        _add_wound(table, character, name, -wound)


def use_waiting_dm(table: Table, character: Character, skill: str) -> int:
    sheet = character.part(XpSheet)
    used = same(skill, sheet.waiting_dm)
    return sheet.waiting_dm.pop(used) if used else 0


rule.life = Life(
    _bars, _set_left, order=30, down="unconscious", how_down=state, restored=_heal_the_rest
)
rule.is_dead = lambda table, character: state(character) == "dead"
ABILITIES = replace(rule.life, bars=_every_ability)
"""The same life, for a wound to any ability by name, on a sheet that may lack the others."""


@rule.while_open(WOUND)
def is_unhealed(table: Table, offer: FollowUp, choice: Choice) -> bool:
    wounds = table.cast[str(offer.about)].part(XpSheet).wounds
    taken = offer.data["wound"]["taken"]
    return all(number_for(name, wounds) >= damage for name, damage in taken.items())


@rule.setter("wounds")
def set_wounds(table: Table, character: Character, edits: Mapping[str, int | None] | None) -> None:
    for typed, wound in (edits or {}).items():
        if not wound:
            continue
        if (name := same(typed, character.abilities)) is None:
            way_out = f"Name {listed(character.abilities, 'or')}." if character.abilities else ""
            raise Refusal(
                f"{character} has no {quoted(typed)} to wound. {way_out or 'Set their UPP first.'}"
            )
        if wound > (full := character.abilities[name]):
            raise Refusal(f"{character}'s {name} is {full}, so a wound to it is at most {full}.")
    sheet = character.part(XpSheet)
    sheet.wounds = merged(sheet.wounds, edits)


def read_upp(character: Character) -> str:
    """The UPP, if the character has all six characteristics and each fits one digit."""
    if len(character.abilities) < len(CHARACTERISTICS):
        return ""
    names = [same(name, character.abilities) for name in CHARACTERISTICS]
    scores = [character.abilities[name] for name in names if name]
    whole = len(scores) == len(CHARACTERISTICS) and all(0 <= score <= 15 for score in scores)
    return "".join(f"{score:X}" for score in scores) if whole else ""


def write_upp(table: Table, character: Character, upp: str) -> None:
    digits = re.sub(r"[\s-]", "", fold(upp))
    if not re.fullmatch("[0-9a-f]{6}", digits):
        raise Refusal(
            f"{quoted(upp)} is not a UPP. Give six digits from 0 to F, for "
            f"{' '.join(CHARACTERISTICS)}, such as 7A8965."
        )
    scores = {name: int(digit, 16) for name, digit in zip(CHARACTERISTICS, digits, strict=True)}
    character.abilities = merged(character.abilities, scores)


rule.shorthand(
    "upp",
    Annotated[
        str,
        Arg(
            "Six Traveller characteristics, such as 7A8965.",
            label="UPP",
            importing=Importing(code=True),
        ),
    ],
    read_upp,
    write_upp,
)


@rule.at_session_end
def lapse_dm(table: Table, character: Character) -> None:
    sheet = character.part(XpSheet)
    for skill, dm in sheet.waiting_dm.items():
        table.tell(character, f"{character}'s waiting {dm:+} DM for {skill} lapses.")
    sheet.waiting_dm = {}
