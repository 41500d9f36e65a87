"""The spells that a monster's stat block only names, as moves, where the game lists them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from boxcars.campaign.exchange.building.game import GameTraits
from boxcars.campaign.exchange.stats.prose.words import plain_text
from boxcars.campaign.exchange.stats.stat_block import StatBlock
from boxcars.kit import Character, Table, common
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.play.common import AC, LEVEL
from boxcars.rulefiles.book import Recipe
from boxcars.text import same

_LEAD = (
    r"cantrips? ?\(at will\)|at[- ]will|[1-9]/day(?: each)?"
    r"|[1-9](?:st|nd|rd|th)[- ]level ?\(\d slots?\)"
)
_LIST = rf"(?i)({_LEAD}) ?: ?((?:(?!{_LEAD})[^\n:.]){{1,400}})"


def _number(form: str, text: str) -> int | None:
    """None too where two traits give different ones."""
    found = set(re.findall(form, text, re.IGNORECASE))
    return int(found.pop()) if len(found) == 1 else None


def _named(text: str) -> Iterator[tuple[str, str]]:
    """Each spell after the words that head its list. One with a remark is left to the GM."""
    for lead, names in re.findall(_LIST, text):
        for name in re.sub(r"\([^()]*\)", "()", names).split(","):
            yield lead.lower(), name.strip(" *_-•")


def listed_spells(
    table: Table, game: GameTraits, owner: Character, block: StatBlock
) -> Iterator[SavedRoll]:
    """With the DC and the bonus to hit that are printed. A spell that lacks its own is left out."""
    whole = "\n".join(f"{one.name}: {one.text}" for one in block.powers)
    if not (owner.monster and "spellcasting" in whole.lower() and table.game.book):
        return
    from boxcars.core.characters.learning import Learner

    text, learner, sheet = plain_text(whole), Learner(table, owner), common(owner)
    difficulty = _number(r"spell save DC (\d{1,2})\b", text)
    bonus = _number(r"\+(\d{1,2}) to hit with spell", text)
    level = _number(r"\b(\d{1,2})(?:st|nd|rd|th)[- ]level spellcaster", text)

    def at_their_level(dice: str) -> str:
        def number(found: re.Match[str]) -> str:
            return str(game.worked_out(found[1], **{LEVEL: level or 1}))

        return re.sub(r"\(?@\{([^{}]+)\}\)?", number, dice)

    def as_printed(recipe: Recipe) -> Recipe:
        return replace(
            recipe,
            attack=False,
            hit=f"1d20+{bonus} >= @target.{AC}" * recipe.attack,
            throw=recipe.throw and f"{recipe.throw} {difficulty}",
            damage=at_their_level(recipe.damage),
            times=at_their_level(recipe.times),
            also={word: as_printed(way) for word, way in recipe.also.items()},
        )

    known = learner.book.moves
    for lead, typed in _named(text):
        recipe = known.get(name := same(typed, known) or "")
        if not (recipe and recipe.magical) or (recipe.attack and bonus is None):
            continue
        cost = sheet.counter(name) if "/" in lead else "" if "will" in lead else recipe.cost
        if cost is None or (recipe.throw and difficulty is None):
            continue
        boost = recipe.boost * (cost == recipe.cost)
        own = replace(as_printed(recipe), cost=cost, boost=boost)
        yield from (one for one in learner.moves_of(name, own) if one.has_effect)
