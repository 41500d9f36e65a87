"""From a move in a player's terms to one that is saved, whose dice text reads the sheet."""

import re

from boxcars.core.rolls.moves.boosting import added_to
from boxcars.kit import Character, Table
from boxcars.kit.game.checks import named_check
from boxcars.kit.game.gifts import MISSILE
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.game.tagging import read_tagging
from boxcars.rulefiles.book import Making, Recipe


def modifier(ability: str) -> str:
    """Dice text for that of an ability, or for the best of several, as in `STR or DEX`."""
    names = [one if one.isalnum() else f"{{{one}}}" for one in ability.split(" or ") if one]
    each = ",".join(f"@{name}.mod" for name in names)
    return f"max({each})" if names[1:] else each


def to_hit(making: Making, recipe: Recipe) -> str:
    bonus = f"{recipe.bonus:+}" * bool(recipe.bonus)
    if not recipe.attack:
        return f"{recipe.hit} {bonus}".strip() if recipe.hit else ""
    terms = ["1d20", making.trained * recipe.trained, modifier(recipe.ability)]
    return "+".join(filter(None, terms)) + f"{bonus} >= @target.AC"


def to_resist(table: Table, making: Making, recipe: Recipe) -> str:
    """A throw that is named alone, and needs a DC, gets the game's."""
    check = (
        None if re.search(r"\d|@", recipe.throw) else named_check(table, recipe.throw, save=True)
    )
    if not (recipe.throw and check and check.needs_difficulty and making.difficulty):
        return recipe.throw
    own = modifier(recipe.ability) or "0"
    number = re.sub(r"(?i)@ability\.mod\b", lambda _: own, making.difficulty)
    return f"{check.name} " + re.sub(r" ?([-+]) ?", r"\1", number)


def _amount(recipe: Recipe, dice: str) -> str:
    is_added = dice and recipe.adds and recipe.ability
    return added_to(dice, f"+{modifier(recipe.ability)}") if is_added else dice


def cooked(table: Table, making: Making, owner: Character, name: str, recipe: Recipe) -> SavedRoll:
    """The one move of a recipe, without its `times` and its `also`."""
    throw, damage = to_resist(table, making, recipe), _amount(recipe, recipe.damage)
    if making.least_damage and damage != recipe.damage:
        numbers = SheetNumbers(table, owner)
        if all(numbers.get(one) is not None for one in recipe.ability.split(" or ")):
            is_low = numbers.work_out(modifier(recipe.ability)) < 0
            damage = f"max({making.least_damage},{damage})" if is_low else damage
    until = throw if recipe.repeats else recipe.until
    lasts = {"rounds": recipe.rounds, "minutes": recipe.minutes, "until": until}
    return SavedRoll(
        name=name,
        text=to_hit(making, recipe),
        skill=recipe.skill,
        saving_throw=throw,
        damage=damage or None,
        heal=_amount(recipe, recipe.heal),
        tag=read_tagging(
            table, recipe.tag, gives=recipe.gives, concentrate=recipe.concentrate, **lasts
        )
        if recipe.tag
        else None,
        half=recipe.half,
        cost=recipe.cost,
        boost=recipe.boost * bool(recipe.cost),
        concentrate=recipe.concentrate,
        ranged=recipe.ranged or recipe.hit == MISSILE,
        magical=recipe.magical and bool(damage),
        occasional=recipe.occasional,
        order=(table.entry, 0),
    )
