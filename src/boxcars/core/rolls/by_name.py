"""Finding a saved roll or a check by its name, which `adv`, `+2` or `DC 15` may follow."""

import re
from typing import NamedTuple

from boxcars.core.tables.dice_names import STARTS_AS_DICE, is_dice
from boxcars.errors import Command, Flag, Refusal
from boxcars.kit import Character, Table, common
from boxcars.kit.game.boosts import payers
from boxcars.kit.game.checks import NamedCheck, any_skill, checks_of, named_check
from boxcars.kit.game.life import dying_rules
from boxcars.kit.game.saved import SavedRoll, saved_key, saved_rolls
from boxcars.text import alike, listed, near, quoted, same
from boxcars.text.patterns import pattern
from boxcars.text.values import MAX_NAME

_DIFFICULTY = r"(?:\bdc|\bvs\.?|>=) ?[0-9]{1,6}|(?<= )[0-9]{1,6}\+"
_WORD = rf"(?:(?<= )(?:adv|dis|disadv)(?:antage)?|[-+−–] ?[0-9]*d?[0-9]+|{_DIFFICULTY})"
_LAST_WORD = pattern(rf"(?i){_WORD}$")
_TIMES = pattern(r"(?i)([0-9]{1,6}) ?[x×] ?\[?([^\[\]]+)\]?|(.+?) [x×] ?([0-9]{1,6})")
_DC_FIRST = pattern(r"(?i)^(dc ?[0-9]{1,6}) (\D.*)")
_MOST_WORDS = 6


class Called(NamedTuple):
    """A roll as it was called for, as in `sword adv +2`."""

    name: str
    text: str
    words: list[str] = []
    difficulty: int | None = None
    saved: SavedRoll | None = None
    check: NamedCheck | None = None
    """The game's check that it is, or that its saved text names."""
    is_own: bool = False
    times: int = 1
    """For a table, as in `3x Gems`."""

    def __str__(self) -> str:
        reach = [] if self.difficulty is None else [f"DC {self.difficulty}"]
        times = [f"{self.times}x"] * (self.times != 1)
        return " ".join([*times, self.name, *self.words, *reach])

    def with_words(self, words: list[str]) -> "Called":
        reach = [word for word in words if re.search(_DIFFICULTY, f" {word}")]
        if len(reach) > 1:
            raise Refusal(f"{self.name} is given two numbers to reach. Keep one.")
        return self._replace(
            words=[*self.words, *(word for word in words if word not in reach)],
            difficulty=int(re.sub(r"\D", "", reach[0])) if reach else self.difficulty,
        )


def on_offer(table: Table, owner: Character | None) -> dict[str, SavedRoll]:
    every = saved_rolls(table.documents, owner.id if owner else None)
    # Whoever is asked for one of the GM's rolls may make it.
    is_allowed = table.by.gm or table.answering is not None
    return {one.name: one for one in every if is_allowed or not one.gm_only}


def _splits(text: str) -> list[tuple[str, list[str]]]:
    """Each way to split the text into a name and words, the longest name first."""
    name, words = _DC_FIRST.sub(r"\2 \1", " ".join(text.split())), list[str]()
    found: list[tuple[str, list[str]]] = [(name, [])]
    while (last := _LAST_WORD.search(name, 1)) and len(words) < _MOST_WORDS:
        name = name[: last.start()].rstrip()
        words = [re.sub("[−–]", "-", last[0].lower().replace(" ", "")), *words]
        found.append((name, words))
    return found


def check_called(table: Table, text: str, character: Character | None) -> Called | None:
    """The game's check that a text names."""
    if len(text) > 2 * MAX_NAME or "@" in text or (STARTS_AS_DICE.match(text) and is_dice(text)):
        return None
    for name, words in _splits(text):
        if check := named_check(table, name, character):
            return Called(check.name, "", check=check, is_own=True).with_words(words)
    return None


def saved_called(table: Table, saved: SavedRoll, character: Character | None) -> Called:
    if saved.skill:
        check = any_skill(table, saved.skill, attack=True) or named_check(table, saved.skill)
        if check is None:
            raise Refusal(
                f"The game {table.game.name} has no attack by a skill such as {saved.skill}. Give "
                "a roll to hit instead, or choose a game that has one: ",
                Command("rules", {"game": "NAME"}),
                ".",
            )
        return Called(saved.name, "", saved=saved, check=check)
    named = None if saved.rows or not saved.text else check_called(table, saved.text, character)
    return (named or Called("", saved.text))._replace(name=saved.name, saved=saved)


def unlisted_skill(table: Table, text: str, character: Character | None) -> Called | None:
    """In a game in which any word is a skill, one that is no slip for a saved roll."""
    name, words = _splits(text)[-1] if len(text) <= MAX_NAME else ("", [])
    check = any_skill(table, name) if character and re.fullmatch(r"[^\W\d_][\w -]+", name) else None
    if check is None or near(name, on_offer(table, None) | on_offer(table, character), 0.8):
        return None
    return Called(name, "", check=check).with_words(words)


def called_for(table: Table, text: str, character: Character | None) -> Called | None:
    """The character's roll of that name, or else the campaign's, or else the game's."""
    if len(text) > 2 * MAX_NAME:
        return None
    owners = [character, None] if character else [None]
    if STARTS_AS_DICE.match(text) and is_dice(text):
        # Plain dice stay quick among hundreds of tables: only one name could be meant.
        keys = (saved_key(owner.id if owner else None, text) for owner in owners)
        if not any(table.documents.get(key, None) for key in keys):
            return None
    shelves = [(owner, saved) for owner in owners if (saved := on_offer(table, owner))]
    for name, words in _splits(text) if shelves else ():
        for owner, saved in shelves:
            # A roll that is saved as 2d6 does not take over 2d6+1.
            if (found := same(name, saved)) and not (words and is_dice(text)):
                called = saved_called(table, saved[found], character).with_words(words)
                return called._replace(is_own=owner is not None)
    if shelves and (several := _TIMES.fullmatch(text.strip())):
        drawn = called_for(table, several[2] or several[3], character)
        if drawn and drawn.saved and drawn.saved.rows and drawn.times == 1:
            return drawn._replace(times=int(several[1] or several[4]))
    if dying := dying_rules(table)[0]:
        for name, words in _splits(text):
            if alike(re.sub(r"(?i)saving throw$", "save", name), [dying.check]):
                return Called(dying.check, dying.roll, words)
    return check_called(table, text, character)


def refuse_near_name(table: Table, text: str, character: Character | None) -> None:
    """For text that is no dice: say so if it looks meant as the name of a saved roll."""
    if len(text) > 2 * MAX_NAME:
        return
    name = _splits(text)[-1][0]
    if (several := _TIMES.fullmatch(name)) and several[2] and not re.search("[0-9]", several[2]):
        name = several[2]
        if called_for(table, name, character):
            raise Refusal(f"Only a table is drawn several times at once. Roll {name} by itself.")
    saved = on_offer(table, None) | (on_offer(table, character) if character else {})
    if first := next((one for one in saved if same(text[: len(one) + 1], [one])), None):
        more = [" Name targets with ", Flag("at"), "."] * saved[first].is_move
        if character and payers(saved[first].cost, common(character).counters):
            more += [" To pay from a higher counter, name it with ", Flag("using"), "."]
        raise Refusal(f"After {first}, give only adv, dis or a bonus such as +2.", *more)
    if alike(name, ["initiative", "init"]):
        starts, own = Command("turns.start"), Command("turns.roll")
        raise Refusal("Initiative is rolled by ", starts, ". For one's own die, use ", own, ".")
    missing = f"{character or 'The campaign'} has no saved roll called {quoted(name)}."
    others = [one for one in table.cast if table.by.plays(one.id) and one != character]
    if holders := [one for one in others if alike(name, on_offer(table, one))]:
        who = listed(holders, "or", most=6)
        raise Refusal(f"{missing} To roll that of {who}, name them with ", Flag("as"), ".")
    if close := next(iter(alike(name, saved)), None) or near(name, saved):
        raise Refusal(f"{missing} Did you mean {close}?")
    if character and (skill := same(name, character.skills)):
        raise Refusal(
            f"The game {table.game.name} does not say how {skill} is rolled. Give dice, such as "
            f"1d20+@{{{skill}}}, or choose a game that does: ",
            Command("rules", {"game": "NAME"}),
            ".",
        )
    if close := near(name, [one.name for one in checks_of(table, character)], 0.7):
        raise Refusal(f"There is no roll called {quoted(name)}. Did you mean {close}?")
    if saved and name.replace(" ", "").isalpha():
        raise Refusal(f"{missing} Choose {listed(saved, 'or')}, or give dice such as 2d6+1.")
    if name.replace(" ", "").isalpha() and len(name) > 2:
        raise Refusal(
            f"No roll is saved as {quoted(name)}. Save it first, or give dice such as 2d6."
        )
