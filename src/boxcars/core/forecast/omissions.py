"""What a forecast cannot play, and which side that cheats."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from boxcars.core.forecast.arms import Arms
from boxcars.formula import outline
from boxcars.kit import Character, Table, common
from boxcars.kit.game.life import is_kept_up
from boxcars.kit.game.saved import saved_rolls
from boxcars.kit.game.tags import gifts_of, is_boon, rounds_left, tags_on
from boxcars.kit.play.common import NEEDS_A_LOOK
from boxcars.kit.play.followup import THROW
from boxcars.text import fold, listed, quoted, same

Bound = Literal["upper", "lower", "neither"]
Found = Iterator[tuple[str, bool | None]]
"""Each thing, and whether playing it would help whoever has it. None is either way."""

OUTLASTING = 100
"""A tag with so many rounds left outlasts a fight."""
_LEAST_DAMAGE = 4
"""In a round, for each point of challenge. A monster that is far below it has other powers."""

_RIDER = (
    r"saving throw|\bsaves?\b|\bDC ?\d|paraly[sz]|petrif|poison(?!\)? damage)|stun|charm|frighten"
    r"|\bfear|grappl|restrain|swallow|engulf|prone|blind(?!sight)|sleep|drain|curse|diseas|to stone"
    r"|at the (?:start|end) of|(?:each|every|per) (?:turn|round)|maximum|\bdies\b"
)
_POWER = (
    rf"{_RIDER}|spell|\bcast|magic|psionic|legendary|lair action|reaction|recharge|/day|per day"
    r"|breath(?!e)|gaze|regenerat|regain|\bheal|hit points|resist|immun|invisib|summon|damage|\dd\d"
    r"|(?<!dis)advantage on (?:[\w-]+ ){0,3}attack|attack rolls? against|to its AC|critical"
    r"|attacks? (?:twice|\w+ times)|(?:two|three|four|five|[2-9]|extra|more) (?:\w+ ){0,2}attacks?"
)
_HARMLESS = r"(?:hold breath|water breathing|limited amphibiousness|sunlight sensitivity)"
_SPELL_LIST = r"cantrip|at will|\d\w\w level|\d/day"
_UNHEADED = {"Legendary actions": "legendary action", "Spellcasting": rf"spell|^(?:{_SPELL_LIST})"}
_DEFENCES = ("resists", "immune", "vulnerable")
_TOPICS = {
    "resists": r"(?:damage.?)?resist",
    "immune": r"(?:damage.?|condition.?)?immun",
    "vulnerable": r"(?:damage.?)?vulnerab",
    "routine": r"multiattack|(?:no\W*(?:of )?)?att(?:acks)?\b(?: ?:)? (?:[2-9]\b|.*[/,] ?\d+ )",
    "heal": "regenerat",
}
"""How the words start for each thing that a sheet can hold."""
_TITLES = {"routine": "Multiattack", "heal": "Regeneration"}
_LONGEST_HEADING = 5


class Omission(NamedTuple):
    """Something that is not played."""

    who: str
    what: str
    helps_party: bool | None
    """If it were played. None is either way."""


def bound(omissions: Iterable[Omission]) -> Bound | None:
    """What the party's chance then is."""
    ways = {one.helps_party for one in omissions}
    return (
        "lower" if ways == {True} else "upper" if ways == {False} else "neither" if ways else None
    )


def grouped(omissions: Iterable[Omission]) -> list[str]:
    """Those who lack the same things share a line."""
    whats: dict[str, dict[str, None]] = {}
    for one in omissions:
        whats.setdefault(one.who, {})[one.what] = None
    whos: dict[str, list[str]] = {}
    for who, own in whats.items():
        whos.setdefault(listed(own, most=8), []).append(who)
    return [f"{listed(names, most=4)}: {what}" for what, names in whos.items()]


def _of_moves(table: Table, who: Character, arms: Arms) -> Found:
    for name, refusal in arms.unplayed.items():
        yield f"the move {name}" + (f" ({str(refusal).split('. ')[0]})" if refusal else ""), True
    for move in (one for parts in arms.parts.values() for one in parts):
        if move.heal:
            yield f"the healing of {move.name}", True
        if move.tag:
            yield f"the tag {move.tag.name} from {move.name}", True
        if not move.has_effect:
            yield f"the move {move.name}", True
    if not (arms.tactics or arms.unplayed):
        yield "any way to do harm (no move deals damage and can be paid for)", True
    for one in saved_rolls(table.documents, who.id):
        is_amount = not one.is_move and outline(one.text).kind == "number" and "d20" not in one.text
        if not (one.is_move or one.rows) and ((who.monster and is_amount) or "@target" in one.text):
            yield f"{one.name} (a roll that is no move)", True
    costs = fold(" ".join(one.cost for one in saved_rolls(table.documents, who.id)))
    for name, left in common(who).counters.items():
        is_spent = name in arms.supplies or fold(name) in costs
        if left > 0 and not is_spent and re.search("slot|legendary", fold(name)):
            yield f"{name} (no move costs it)", True


def _of_tags(table: Table, who: Character) -> Found:
    """A tag is played as if it lasted."""
    given = gifts_of(table, who)
    for name, tag in tags_on(table, who):
        # No check comes up in a forecast.
        gifts = [one.gift for one in given if one.tag == name and one.gift.on != "check"]
        is_open = any(one.until or one.caster for one in tag.layers)
        may_end = tag.lasting and (is_open or (rounds_left(table, tag) or 0) < OUTLASTING)
        if gifts and may_end:
            helps = is_boon(table, gifts)
            yield f"the end of being {name}", None if helps is None else not helps
    for one in given:
        if one.gift.on == "heal" and one.gift.only:
            yield f"that {one.gift.only} damage stops their healing", False
    if is_kept_up(table, who) and any(one.gift.on == "heal" for one in given):
        yield "healing while barely awake", True
    if any("strike" in one.data for one in table.waiting(THROW, who)):
        yield "a saving throw that waits", False


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """The parts of a stat block, each with its heading if it has one."""
    heading = r"[A-Z][\w'’/-]*(?: [\w'’/-]+){0,3}(?: \([^)]{1,40}\))?"
    for part in re.split(rf"\n|(?<=[a-z\d)]\.) (?!Hit:)(?={heading}[.:] [A-Z])", text):
        found = re.match(r"([^.:]{1,60})[.:][*_]* (?=\S)", part := part.strip(" *_#>-"))
        name = re.sub(r" ?\(.*|\*", "", found[1]).replace("_", " ").strip() if found else ""
        yield name * (len(name.split()) <= _LONGEST_HEADING), part


def _of_words(table: Table, who: Character, arms: Arms) -> Found:
    """What a monster's stat block and notes say, beyond what its sheet makes of that."""
    sheet, rolls = common(who), {one.name: one for one in saved_rolls(table.documents, who.id)}
    spheres = {one.gift.on for one in gifts_of(table, who)}
    played = {way: bool(getattr(sheet, way)) or way in spheres for way in _DEFENCES}
    played |= {"routine": any(one.routine for one in rolls.values()), "heal": "heal" in spheres}
    is_told = False
    printed = sheet.stat_block.partition(f"\n{NEEDS_A_LOOK}\n")[0]
    # An address may hold what looks like dice.
    for name, words in _entries(re.sub(r"https?://\S+", "", f"{printed}\n{who.notes}")):
        topic = next((one for one in played if re.match(_TOPICS[one], fold(words))), None)
        if move := rolls.get(same(name, rolls) or ""):
            is_whole = move.saving_throw or move.then or move.tag or not move.is_move
            if not is_whole and re.search(_RIDER, words[len(name) :], re.IGNORECASE):
                yield f"what else {name} does", True
        elif topic:
            if not played[topic]:
                yield _TITLES.get(topic) or name or quoted(words), topic != "vulnerable"
        elif re.search(_POWER, words, re.IGNORECASE) and not re.match(_HARMLESS, fold(name)):
            title = next(
                (one for one, form in _UNHEADED.items() if re.search(form, fold(words))), ""
            )
            is_spell_list = re.match(_SPELL_LIST, fold(name))
            # Words with no heading mostly go on from those above.
            if (name and not is_spell_list) or title or not is_told:
                yield (title if is_spell_list else name or title) or quoted(words), True
            is_told = True


def _of_challenge(who: Character, arms: Arms) -> Found:
    """A sheet may have come without the powers that make a monster what it is."""
    said = re.search(r"(?i)\bchallenge:? (\d{1,2})(?![\d/]|\.\d)", common(who).stat_block)
    if said and (challenge := int(said[1])) > 1 and arms.strongest < _LEAST_DAMAGE * challenge:
        yield f"whatever else makes it Challenge {challenge}, such as spellcasting", True


def omissions(table: Table, who: Character, arms: Arms, *, is_hero: bool) -> list[Omission]:
    found = [*_of_moves(table, who, arms), *_of_tags(table, who)]
    if who.monster:
        found = [*_of_words(table, who, arms), *found] or [*_of_challenge(who, arms)]
    return [
        Omission(who.name, what, None if helps is None else helps == is_hero)
        for what, helps in found
    ]
