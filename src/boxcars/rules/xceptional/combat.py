"""Attacking, defending, and checks outside combat."""

from typing import Annotated

from boxcars.kit import Arg, Character, Refusal, Table
from boxcars.rules.xceptional.check import FiveByFive, FiveByFiveResult
from boxcars.rules.xceptional.hits import CONSEQUENCES, Hit
from boxcars.rules.xceptional.matchup import (
    PAIR_OF,
    Matchup,
    Rating,
    critical_factor,
    matchup,
    skill_of,
    trait_of,
    usual_trait,
)
from boxcars.rules.xceptional.repeats import offer_attack, offer_defence, take_repeat
from boxcars.rules.xceptional.sheet import (
    Stance,
    XceptionalSheet,
    can_fight,
    pool_named,
    rule,
    stands,
)
from boxcars.text import same

Player = Annotated[Character, Arg("The player's character, who always rolls.")]
Monster = Annotated[Character, Arg("The monster.", target=True)]
Skill = Annotated[str | None, Arg("The player's skill, by name or number.", suggest="skills")]
Against = Annotated[str | None, Arg("The opposing skill, by name or number.")]
Trait = Annotated[
    str | None, Arg("The Trait rolled on, by name or number.", suggest="xceptional.pools")
]


class Exchange(FiveByFive, frozen=True, kw_only=True):
    """One roll of a fight."""

    may_be_blind = False

    stance: Stance
    monster: str
    trait_name: str
    chosen: dict[str, str] = {}
    """The skills and Trait that were asked for, which a repeat roll keeps."""
    on: str = ""
    """The pool that the player named, should the choice be theirs."""

    @property
    def aimed_at(self) -> str | None:
        """A defence is worth a reroll whatever has become of the monster."""
        return self.monster if self.stance == "attack" else None

    def apply(self, table: Table, result: FiveByFiveResult) -> None:
        player, monster = table.cast[str(self.character)], table.cast[self.monster]
        chooser, again = CONSEQUENCES[self.stance][str(result.grade)]
        if chooser is None:
            return
        attacking = self.stance == "attack"
        everyone = table.cast if again and attacking else ()
        foes = [one for one in everyone if one.monster and stands(table, one)]
        hit = Hit(self.stance, chooser, player, monster if attacking else player)
        picked = hit.deal(table, self.trait_name, self.on)
        if foes:
            offer_attack(table, player, foes, self.chosen)
        elif again and not attacking:
            offer_defence(table, player, monster, self.chosen)
        if picked:
            hit.offer_move(table, picked)

    def verdict(self, result: FiveByFiveResult) -> str:
        chooser = CONSEQUENCES[self.stance][str(result.grade)].chooser
        whose = {"player": "a hit, where the player chooses", "gm": "a hit, where the GM chooses"}
        return f"{super().verdict(result)}: {whose[chooser] if chooser else 'no hit'}"


def _explain(check: FiveByFive, met: Matchup, gear: str = "") -> str:
    return (
        f"{check.needs(met.trait.name or 'Trait')}, for {met.skill} against {met.against}. "
        f"Critical Factor {check.critical_factor:+}{gear}"
    )


def fit_to_fight(table: Table, player: Character, monster: Character) -> None:
    if player.monster:
        raise Refusal(f"Only players roll, and {player} is a monster. Name the character first.")
    if not monster.monster:
        raise Refusal(f"{monster} is not a monster. The GM can mark them as one.")
    for fighter in (player, monster):
        if not fighter.part(XceptionalSheet).pools:
            raise Refusal(f"{fighter} has no life pools. The GM can add them to the sheet.")
        if not (can_fight(table, fighter) or (table.anyway and fighter is player)):
            raise Refusal(f"{fighter} is out of the fight. The GM can heal or restore them.")


def _exchange(
    table: Table,
    stance: Stance,
    player: Character,
    monster: Character,
    on: str | None,
    **chosen: str | None,
) -> Exchange:
    fit_to_fight(table, player, monster)
    take_repeat(table, stance, player, monster)
    own, theirs = player.part(XceptionalSheet), monster.part(XceptionalSheet)
    met = matchup(stance, player, monster, **chosen, monster_is_secret=not table.by.gm)
    check = Exchange(
        character=player.id,
        trait=met.trait.level,
        skill_factor=met.skill_factor,
        critical_factor=critical_factor(stance, own, theirs),
        colour=own.critical_die,
        stance=stance,
        monster=monster.id,
        trait_name=met.trait.name,
        chosen={name: typed for name, typed in chosen.items() if typed},
        on=pool_named(monster if stance == "attack" else player, on) if on else "",
    )
    if stance == "attack":
        table.title = f"{player} attacks {monster}"
        gear = f": weapon {own.weapon} against armor {theirs.armor}"
    else:
        table.title = f"{player} defends against {monster}"
        gear = f": armor {own.armor} against weapon {theirs.weapon}"
    table.explanation = _explain(check, met, gear)
    return check


@rule.action("xceptional attack Ava Troll", deed=True)
def attack(
    table: Table,
    character: Player,
    monster: Monster,
    *,
    skill: Skill = None,
    against: Against = None,
    trait: Trait = None,
    on: Annotated[
        str | None, Arg("The monster's pool to hit, if you get to choose.", label="hit on")
    ] = None,
) -> Exchange:
    """Attack a monster. Real dice are given Critical Die first."""
    return _exchange(
        table, "attack", character, monster, on, skill=skill, against=against, trait=trait
    )


@rule.action("xceptional defend Ava Troll")
def defend(
    table: Table,
    character: Player,
    monster: Monster,
    *,
    skill: Skill = None,
    against: Against = None,
    trait: Trait = None,
    on: Annotated[
        str | None,
        Arg(
            "Your pool that takes the hit, if you get to choose.",
            label="hit on",
            suggest="xceptional.pools",
        ),
    ] = None,
) -> Exchange:
    """Defend against a monster's attack. Real dice are given Critical Die first."""
    return _exchange(
        table, "defend", character, monster, on, skill=skill, against=against, trait=trait
    )


@rule.action(
    "xceptional check Ava --skill Strike --against 2 --trait Grace", name="check", deed=True
)
def plain_check(
    table: Table,
    character: Annotated[Character | None, Arg("Who rolls.")] = None,
    *,
    skill: Skill = None,
    against: Annotated[int, Arg("The difficulty, as an opposing skill level.")] = 0,
    trait: Trait = None,
    critical_factor: Annotated[int, Arg("The Critical Factor.")] = 0,
) -> FiveByFive:
    """Make a 5x5 roll outside combat."""
    own = skill_of(character, skill or "0")
    if trait:
        rolled_on = trait_of(character, trait)
    elif character and (paired := same(own.name, PAIR_OF)):
        rolled_on = usual_trait(character, PAIR_OF[paired])
    else:
        raise Refusal("Say which Trait is rolled on, by its name or as a number.")
    met = Matchup(own, Rating("", against), rolled_on)
    check = FiveByFive(
        character=character.id if character else None,
        trait=met.trait.level,
        skill_factor=met.skill_factor,
        critical_factor=critical_factor,
        colour=(character.part(XceptionalSheet) if character else XceptionalSheet()).critical_die,
    )
    deed = f"rolls {own.name}" if own.name else "makes a check"
    table.title = f"{character} {deed}" if character else "A 5x5 check"
    table.explanation = _explain(check, met)
    return check
