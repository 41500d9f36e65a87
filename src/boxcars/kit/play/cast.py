"""The characters of a campaign, found by name or id."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import Any

from msgspec import UNSET

from boxcars.errors import Refusal, TooLarge
from boxcars.kit.play.common import CORE, common
from boxcars.kit.state.character import Character, Part
from boxcars.kit.state.documents import (
    CHARACTER,
    IN_PLAY,
    NAME,
    OFFSTAGE,
    RETIRED,
    Documents,
    as_json,
    inside,
    standing,
)
from boxcars.text import alike, begins, fold, listed, near, only, quoted, shortened, straight
from boxcars.text.values import MAX_NAME, read_name

__all__ = ["CHARACTER", "NAME", "SIDES", "Cast", "id_order", "is_plural"]

MAX_ADDED = 1000
_MOST_OFFERED = 16
SIDES = {"party": (False,), "monsters": (True,), "everyone": (False, True)}


def id_order(id: str) -> tuple[int, ...]:
    """Ids are an entry's number and a count within it, so they sort by age."""
    return tuple(int(part) for part in id.lstrip("#").split("."))


def is_plural(word: str, name: str) -> bool:
    """Is `goblins` the plural of `Goblin 2`, or `wolves` of `Wolf 1`?"""
    stem, _, number = fold(name).rpartition(" ")
    if not (number.isdecimal() and word.startswith(stem[:-2])):
        return False
    irregular = {"y$": "ies", "fe?$": "ves", "man$": "men", "us$": "i"}
    plurals = [f"{stem}s", f"{stem}es", *(re.sub(*pair, stem) for pair in irregular.items())]
    return word in plurals and word != stem


def _together(word: str, among: list[Character]) -> list[Character]:
    """Those of the group with that name or, with none, the copies whose plural it is."""
    group = [one for one in among if word and fold(common(one).group) == word]
    return group or [one for one in among if is_plural(word, one.name)]


class Cast:
    """Everyone in the campaign. A name is looked up in an index, so that few sheets are read."""

    def __init__(
        self,
        documents: Documents,
        entry: int,
        parts: Sequence[type[Part]],
        knows_offstage: bool = True,
    ) -> None:
        self._knows_offstage = knows_offstage
        self._parts = parts
        self._documents = documents
        self._entry = entry
        self._open: dict[str, Character] = {}
        self._added = 0
        self.displaced: list[tuple[str, Character]] = []
        """Those offstage whose names a player has taken, each with that name."""
        self._straightened: dict[str, str] | None = None

    def __getitem__(self, id: str) -> Character:
        if id not in self._open:
            stored = self._documents.get(CHARACTER + id)
            if stored is UNSET:
                raise Refusal("That character is no longer in the campaign. Choose another.")
            self._open[id] = Character(id, stored)
        return self._open[id]

    def has(self, id: str) -> bool:
        """False if the entry that added them was undone."""
        return self._documents.get(CHARACTER + id) is not UNSET

    def is_new(self, id: str) -> bool:
        """They were made by the entry, or for the question, that is under way."""
        return self._documents.original(CHARACTER + id) is UNSET

    def __iter__(self) -> Iterator[Character]:
        """Those in play and on stage, oldest first."""
        return iter(self._as_far_as(IN_PLAY))

    def everyone(self, *, offstage: bool = True) -> list[Character]:
        """The retired too and, for the GM, those offstage."""
        return self._as_far_as(OFFSTAGE if offstage and self._knows_offstage else RETIRED)

    def tagged(self) -> list[Character]:
        """Those with tags on their sheets, wherever they are."""
        ids = {key.removeprefix(CHARACTER) for key in self._documents.having("tags")}
        found = (self[id] for id in sorted(ids | self._open.keys(), key=id_order))
        return [one for one in found if common(one).tags]

    def _as_far_as(self, furthest: int) -> list[Character]:
        ids = {key.removeprefix(CHARACTER) for key in self._documents.characters(furthest)}
        found = sorted(ids | self._open.keys(), key=id_order)
        return [self[id] for id in found if self._standing(id) <= furthest]

    def _standing(self, id: str) -> int:
        if (character := self._open.get(id)) is None:
            return standing(CHARACTER + id, self._documents.get(CHARACTER + id))
        return OFFSTAGE if common(character).offstage else RETIRED if character.retired else IN_PLAY

    def in_play(self, id: str) -> bool:
        """On stage, and neither retired nor undone."""
        return self._standing(id) == IN_PLAY

    def _known(self, id: str) -> bool:
        return self._knows_offstage or self._standing(id) != OFFSTAGE

    def _index(self) -> dict[str, str]:
        """Each id, by its character's folded name."""
        if not self._knows_offstage:
            return {fold(one.name): one.id for one in self.everyone()}
        return {key.removeprefix(NAME): id for key, id in self._documents.under(NAME).items()}

    def _in_play(self, ids: Iterable[str]) -> Iterator[Character]:
        return (self[id] for id in sorted(ids, key=id_order) if not self[id].retired)

    def named(self, name: str) -> Character | None:
        """The character with just that name, from any keyboard, retired or not."""
        found = self._holder(name)
        return found if found and self._known(found.id) else None

    def _holder(self, name: str) -> Character | None:
        get = self._documents.get
        id = get(NAME + fold(name), None) or get(NAME + straight(name), None)
        if id is None:
            if self._straightened is None:
                # Most names are straight already, and would have been found.
                self._straightened = {
                    straight(key.removeprefix(NAME)): get(key)
                    for key in sorted(self._documents.having("odd_name"))
                    if not key.isascii() or "--" in key
                }
            id = self._straightened.get(straight(name))
        return self[id] if id else None

    def find(self, typed: str) -> Character:
        """By id, by name, or by the start of the name of someone in play, if only one fits."""
        if typed.startswith("#"):
            return self[typed if self._known(typed) else "#"]
        if (id := self._documents.get(NAME + fold(typed), None)) and self._known(id):
            return self[id]
        # Someone on stage comes before a bestiary, which then need not be read.
        on_stage = {one.name: one for one in self}
        if len(near_by := alike(typed, on_stage)) == 1:
            return on_stage[near_by[0]]
        if not near_by and typed.isalnum() and len(begun := shortened(typed, on_stage)) == 1:
            return on_stage[begun[0]]
        index = self._index()
        whole = [index[key] for key in alike(typed, index)]
        fitting = list(self._in_play(whole)) or [self[id] for id in whole]
        if not fitting:
            ids = (id for key, id in index.items() if begins(typed, key))
            playing = {one.name: one for one in self._in_play(ids)}
            fitting = [playing[name] for name in shortened(typed, playing)]
            fitting = [one for one in fitting if one.name in on_stage] or fitting
        if only(typed, [one.name for one in fitting]) is None:
            raise Refusal(f"No character is called {quoted(typed)}. {self._way_out(typed, index)}")
        return fitting[0]

    def find_all(self, typed: str, *, offstage: bool = False) -> list[Character]:
        """Like `find`, but also `party`, `monsters`, a group, or the plural of numbered copies.

        The party is those on stage, unless the rest are asked for too.
        """
        id, word = self._documents.get(NAME + fold(typed), None), fold(typed)
        if typed.startswith("#") or (id and self._known(id)):
            return [self.find(typed)]
        if word in SIDES:
            found = [one for one in self if one.monster in SIDES[word]]
            if offstage and word == "party":
                found = [one for one in self.everyone() if not (one.monster or one.retired)]
            if found:
                return found
            raise Refusal(f"{quoted(typed)} stands for no one: no such character is on stage.")
        on_stage = list(self)
        if word and any(fold(common(one).group) == word for one in on_stage):
            return self.group(word)
        if found := _together(word, on_stage):
            return found
        if not any(begins(typed, one.name) for one in on_stage):
            copies = (id for name, id in self._index().items() if is_plural(word, name))
            found = (self.group(word) if word else []) or list(self._in_play(copies))
        return found or [self.find(typed)]

    def singular(self, word: str) -> Character | None:
        """The oldest of whom `word` is the plural, as `goblins` is of `Goblin`."""
        ids = (id for name, id in self._index().items() if is_plural(word, f"{name} 1"))
        return next((self[id] for id in sorted(ids, key=id_order)), None)

    def group(self, word: str) -> list[Character]:
        """With those of it who are offstage. The other sheets of a bestiary are not opened."""
        keys = self._documents.having("group")
        groups = {key: inside(self._documents.get(key), ("core", "group")) for key in keys}
        spellings = {group for group in set(groups.values()) if fold(str(group)) == word}
        stored = {key.removeprefix(CHARACTER) for key in keys if groups[key] in spellings}
        ids = filter(self._known, stored | self._open.keys())
        return [one for one in self._in_play(ids) if fold(common(one).group) == word]

    def _way_out(self, typed: str, index: dict[str, str]) -> str:
        if (close := near(typed, index)) and not self[index[close]].retired:
            return f"Did you mean {self[index[close]]}?"
        names = [one.name for one in islice(self, _MOST_OFFERED + 1)]
        if len(names) > _MOST_OFFERED:
            names[_MOST_OFFERED - 1 :] = ["another"]
        return f"Choose {listed(names, 'or')}." if names else "Add one first."

    def free_name(self, typed: str, holder: Character | None = None) -> str:
        """The tidy form of a name, refused if anyone but `holder` has it."""
        name = read_name(typed, "A character's name")
        if name.startswith("#"):
            raise Refusal("A name cannot start with #, which marks an id. Choose another.")
        other = self.named(name)
        if other is not None and other is not holder:
            kind = "retired character" if other.retired else "character"
            raise Refusal(f"There is already a {kind} called {other}. Choose another name.")
        return name

    def add(self, name: str, like: Mapping[str, Any] | None = None) -> Character:
        """`like` is a stored sheet to start from."""
        name = self._claim(name)
        self._added += 1
        if self._added > MAX_ADDED:
            raise TooLarge(f"At most {MAX_ADDED:,} characters can be added at once.")
        id = f"#{self._entry}.{self._added}"
        blank = {part.rule: as_json(part()) for part in self._parts}
        blank[CORE] = {"gear": {}}  # So that even the first thing they are given is an addition.
        sheet = Character(id, {"name": name}).stored() | blank
        self._documents.put(CHARACTER + id, sheet | dict(like or {}) | {"name": name})
        self._documents.put(NAME + fold(name), id)
        if self._straightened is not None:
            self._straightened[straight(name)] = id
        return self[id]

    def rename(self, character: Character, name: str) -> None:
        self._move(character, self._claim(name, character))

    def _claim(self, typed: str, holder: Character | None = None) -> str:
        """A refusal would tell a player who is offstage, so that character takes another name."""
        name = self.free_name(typed, holder)
        if (other := self._holder(name)) and other is not holder:
            others = (f"{other.name[: MAX_NAME - 8]} ({number})" for number in count(2))
            self.displaced.append((other.name, other))
            self._move(other, next(one for one in others if not self._holder(one)))
        return name

    def _move(self, character: Character, name: str) -> None:
        self._documents.put(NAME + fold(character.name), UNSET)
        self._documents.put(NAME + fold(name), character.id)
        character.name = name
        self._straightened = None

    def save(self) -> None:
        """Write the open sheets into the documents."""
        for id, character in self._open.items():
            self._documents.put(CHARACTER + id, character.stored())

    def put_away(self) -> None:
        """Save and close the open sheets, so that the next step does not save them again."""
        self.save()
        self._open.clear()

    def forget(self) -> None:
        """Drop the open sheets, after the documents were changed beneath them."""
        self._open.clear()
        self._straightened = None
