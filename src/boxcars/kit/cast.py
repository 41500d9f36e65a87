"""The characters of a campaign, found by name or id."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET

from boxcars.errors import Refusal, TooLarge
from boxcars.kit.character import Character, Part
from boxcars.kit.documents import Documents, as_json
from boxcars.kit.values import read_name
from boxcars.kit.words import fold, pick, quoted

CHARACTER = "character/"
NAME = "name/"
MAX_ADDED = 1000


def id_order(id: str) -> tuple[int, ...]:
    """Ids are an entry's number and a count within it, so they sort by age."""
    return tuple(int(part) for part in id.lstrip("#").split("."))


class Cast:
    def __init__(self, documents: Documents, entry: int, parts: Sequence[type[Part]]) -> None:
        self._parts = parts
        self._documents = documents
        self._entry = entry
        self._open: dict[str, Character] = {}
        self._added = 0

    def __getitem__(self, id: str) -> Character:
        if id not in self._open:
            stored = self._documents.get(CHARACTER + id)
            if stored is UNSET:
                raise Refusal("That character is no longer in the campaign. Choose another.")
            self._open[id] = Character(id, stored)
        return self._open[id]

    def __iter__(self) -> Iterator[Character]:
        """Those still in play, oldest first."""
        return (character for character in self.everyone() if not character.retired)

    def everyone(self) -> list[Character]:
        ids = [key.removeprefix(CHARACTER) for key in self._documents.under(CHARACTER)]
        return [self[id] for id in sorted(ids, key=id_order)]

    def named(self, name: str) -> Character | None:
        """The character with just that name, retired or not."""
        id = self._documents.get(NAME + fold(name), None)
        return self[id] if id else None

    def find(self, typed: str) -> Character:
        """By id, by name, or by the start of the name of someone in play."""
        if typed.startswith("#"):
            return self[typed]
        if character := self.named(typed):
            return character
        by_name = {character.name: character for character in self}
        missing = f"No character is called {quoted(typed)}."
        return by_name[pick(typed, by_name, missing, "Add one first.")]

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

    def add(self, name: str) -> Character:
        name = self.free_name(name)
        self._added += 1
        if self._added > MAX_ADDED:
            raise TooLarge(f"At most {MAX_ADDED:,} characters can be added at once.")
        id = f"#{self._entry}.{self._added}"
        blank = {part.rule: as_json(part()) for part in self._parts}
        self._documents.put(CHARACTER + id, Character(id, {"name": name}).stored() | blank)
        self._documents.put(NAME + fold(name), id)
        return self[id]

    def rename(self, character: Character, name: str) -> None:
        name = self.free_name(name, character)
        self._documents.put(NAME + fold(character.name), UNSET)
        self._documents.put(NAME + fold(name), character.id)
        character.name = name

    def save(self) -> None:
        """Write the open sheets into the documents."""
        for id, character in self._open.items():
            self._documents.put(CHARACTER + id, character.stored())

    def forget(self) -> None:
        """Drop the open sheets, after the documents were changed beneath them."""
        self._open.clear()
