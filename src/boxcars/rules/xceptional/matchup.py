"""Which skills and Trait meet in a roll (X10), worked out from plain numbers."""

import re
from typing import NamedTuple

import msgspec

from boxcars.kit import Character, Refusal, Scores
from boxcars.rules.xceptional.sheet import Stance, XceptionalSheet
from boxcars.text import find, listed, near, quoted, same


class Pair(NamedTuple):
    attack: str
    defence: str
    trait: str


PAIRS = (
    Pair("Strike", "Parry", "Rage"),
    Pair("Aim", "Dodge", "Grace"),
    Pair("Focus", "Resist", "Precognition"),
)
PAIR_OF = {skill: pair for pair in PAIRS for skill in pair[:2]}
_IF_NOT = "If not, give the number 0."


class Rating(msgspec.Struct, frozen=True):
    """A skill or Trait as it enters a roll. A plain number has no name."""

    name: str
    level: int

    def __str__(self) -> str:
        return f"{self.name} {self.level}".strip()


def level_of(skill: str, skills: Scores) -> Rating:
    return Rating(skill, skills.get(same(skill, skills) or skill, 0))


def usual_pair(attacker_skills: Scores) -> Pair:
    """The attacker's highest attack skill on the sheet, the first on a tie."""
    known = [pair for pair in PAIRS if same(pair.attack, attacker_skills)]
    return max(
        known, key=lambda pair: level_of(pair.attack, attacker_skills).level, default=PAIRS[0]
    )


def critical_factor(stance: Stance, player: XceptionalSheet, monster: XceptionalSheet) -> int:
    return player.weapon - monster.armor if stance == "attack" else player.armor - monster.weapon


def _number(typed: str) -> Rating | None:
    plain = re.fullmatch(r"[+-]?\d{1,6}", typed.replace("−", "-"))
    return Rating("", int(plain[0])) if plain else None


def skill_of(character: Character | None, typed: str) -> Rating:
    if number := _number(typed):
        return number
    if character is None:
        raise Refusal(f"Whose {quoted(typed)}? Name a character, or give a number.")
    if usual := same(typed, PAIR_OF) or (
        not find(typed, character.skills) and find(typed, PAIR_OF)
    ):
        return level_of(usual, character.skills)
    name, level = character.skill(typed, _IF_NOT)
    if name not in character.skills:
        _refuse_slip(typed)
    return Rating(name, level)


def _refuse_slip(typed: str) -> None:
    if close := near(typed, PAIR_OF, closeness=0.8):
        raise Refusal(f"There is no skill {quoted(typed)}. Did you mean {close}? {_IF_NOT}")


def _secret_skill(monster: Character, typed: str) -> Rating:
    """A monster's skill as a player names it. Completing or suggesting would read out its sheet."""
    if number := _number(typed):
        return number
    if name := same(typed, monster.skills) or find(typed, PAIR_OF):
        return level_of(name, monster.skills)
    _refuse_slip(typed)
    raise Refusal(
        f"{quoted(typed)} is not a skill of {monster}'s in full. Check it with the GM, or give "
        "its level as a number: 0 for a skill that it lacks."
    )


def _traits(character: Character) -> Scores:
    pools = character.part(XceptionalSheet).pools
    return pools | {name: n for name, n in character.abilities.items() if not same(name, pools)}


def usual_trait(character: Character, pair: Pair) -> Rating:
    """The pair's own Trait or, on a sheet with other names, the pool that stands in its place."""
    traits, pools = _traits(character), list(character.part(XceptionalSheet).pools)
    name = same(pair.trait, traits) or next(reversed(pools[: PAIRS.index(pair) + 1]), None)
    return Rating(name, traits[name]) if name else trait_of(character, pair.trait)


def trait_of(character: Character | None, typed: str) -> Rating:
    """A life pool as it now stands, or else an ability, or a number."""
    if number := _number(typed):
        if number.level < 0:
            raise Refusal("A Trait cannot be negative. Give 0 or more.")
        return number
    if character is None:
        raise Refusal(f"Whose {quoted(typed)}? Name a character, or give a number.")
    traits = _traits(character)
    if (name := find(typed, traits)) is None:
        way_out = f"Give 'trait' as {listed([*traits, 'a number'], 'or')}."
        raise Refusal(f"{character} has no Trait {quoted(typed)}. {way_out}")
    return Rating(name, traits[name])


class Matchup(msgspec.Struct, frozen=True):
    skill: Rating
    against: Rating
    trait: Rating

    @property
    def skill_factor(self) -> int:
        return self.skill.level - self.against.level


def matchup(
    stance: Stance,
    player: Character,
    monster: Character,
    skill: str | None = None,
    against: str | None = None,
    trait: str | None = None,
    *,
    monster_is_secret: bool = False,
) -> Matchup:
    """The player's skill, the monster's, and the Trait. What is not given follows the pairs."""
    own = skill_of(player, skill) if skill else None
    read = _secret_skill if monster_is_secret else skill_of
    theirs = read(monster, against) if against else None
    named = [same(rating.name, PAIR_OF) for rating in (own, theirs) if rating]
    attacker = player if stance == "attack" else monster
    pair = next((PAIR_OF[name] for name in named if name), None) or usual_pair(attacker.skills)
    own_skill, their_skill = pair[:2] if stance == "attack" else pair[1::-1]
    return Matchup(
        own or level_of(own_skill, player.skills),
        theirs or level_of(their_skill, monster.skills),
        trait_of(player, trait) if trait else usual_trait(player, pair),
    )
