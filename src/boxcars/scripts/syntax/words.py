"""The lowest level of reading a script: words, texts, line breaks and brackets."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeVar

from boxcars.errors import Refusal
from boxcars.notation import limits
from boxcars.notation.cursor import Cursor, Fault, placed, printable
from boxcars.notation.parser import Parser
from boxcars.scripts.building import applied
from boxcars.scripts.tree import INPUT, Name, Node, Places

QUOTES = '"“”„＂«»'
_TEXT = rf"[{QUOTES}][^{QUOTES}\n]*[{QUOTES}]"
_LANDMARK = re.compile(rf"{_TEXT}|\[[^\]\n]*\]|@\{{[^{{}}\n]*\}}|[#＃][^\n]*|[(){{}}（）｛｝\n]")


def scan(cursor: Cursor) -> None:
    """Blank the comments, straighten the quotes, and end each line outside brackets with `;`."""
    text, depth = list(cursor.text), 0
    for found in _LANDMARK.finditer(cursor.typed):
        start, stop = found.span()
        first = found[0][0]
        if first in QUOTES:
            text[start] = text[stop - 1] = '"'
        elif first in "#＃":
            text[start:stop] = " " * (stop - start)
        elif first == "\n":
            text[start] = " " if depth else ";"
        elif first in "({（｛":
            depth += 1
        elif first in ")}）｝":
            depth = max(0, depth - 1)
    cursor.text = "".join(text)


T = TypeVar("T")

KEYWORDS = frozenset(
    {"ask", "grades", "def", "let", "if", "then", "else", "and", "or", "not"}
    | {"choose", "from", "among", "yes", "no"}
)
WORD = re.compile(r"[^\W\d]\w*")
_DICE_WORD = re.compile(
    r"d(?:(?:[0-9]|f)(?:k[hl]?|[dp][hl]|d|min?|max?|xo?|i?e|r[ro]?|cs|[tf0-9])*+)?"
)
_BREAKS = re.compile("[ ;]*")
_STRAYS = {
    r"&|\|": "Write and, or or, in words.",
    r"!|(?:k[hl]?|[dp][hl]|r[ro]?|cs)(?:[0-9<>=(]|$)": (
        "In a script a modifier must touch its dice, as in 4d6kh3. For a name, use highest(p, 3)."
    ),
    r"\.\.": "A range goes in pool(1..6), d{1..6}, count(p, 1..6) or after from.",
    r"(?:elif|elsif|elseif)\b": "Write else if, as two words.",
    r"given\b": "Put given on a line of its own, after its let and before the result.",
    r"else\b": "This else has no if. Leave it out, or put the if's first value in brackets.",
}
_MOST_NAME_CHARACTERS = 60
_MOST_TEXT_CHARACTERS = 200


def is_dice(word: str) -> bool:
    return word[:1] == "d" and _DICE_WORD.fullmatch(word) is not None


class WordReader(Parser):
    """The parser of dice text, taught about lines and names. `scope` holds the names in sight."""

    def __init__(self, typed: str, sheet: Mapping[str, int] | None) -> None:
        super().__init__(typed, sheet=sheet)
        scan(self)
        self.scope: dict[str, int] = {}
        self.slots = 0
        self.places = Places()
        self._faces_listed = 0

    def skip_breaks(self) -> str:
        """Go to the next character that is no space and no end of a line, and give it."""
        char = self.text[self.at : self.at + 1]
        if char in (" ", ";"):
            self.take(_BREAKS)
            return self.text[self.at : self.at + 1]
        return char

    def word(self) -> str:
        """The word at the cursor, if there is one."""
        found = WORD.match(self.text, self.at)
        return found[0].lower() if found else ""

    def take_word(self, word: str) -> bool:
        """Take this word if it comes next, on this line or a later one."""
        before = self.at
        if self.skip_breaks() == word[0] and self.word() == word:
            self.at += len(word)
            return True
        self.at = before
        return False

    def take_sign(self, sign: str) -> bool:
        if self.peek() == sign[0] and self.text.startswith(sign, self.at):
            self.at += len(sign)
            return True
        return False

    def expect(self, sign: str, example: str) -> None:
        if not self.take_sign(sign):
            raise self.error(f"Expected {sign} here, as in {example}.")

    def new_word(self, example: str) -> str:
        """A word that the script is giving a meaning."""
        self.peek()
        word = self.word()
        if not word:
            raise self.error(f"Expected a name here, as in {example}.")
        if word in KEYWORDS or is_dice(word):
            meaning = "means dice" if is_dice(word) else "is a word of the language"
            raise self.error(f"{word[:20]} {meaning}, so it cannot be a name. Pick another.")
        if len(word) > _MOST_NAME_CHARACTERS:
            raise self.error(f"A name may have at most {_MOST_NAME_CHARACTERS} characters.")
        self.skip_word()
        return word

    def skip_word(self) -> None:
        self.take(WORD)

    def new_name(self, word: str, at: int) -> Name:
        self.slots += 1
        return Name(word, self.slots, at=at)

    def name_of(self, word: str, at: int) -> Name:
        return Name(word, self.scope.get(word, INPUT), at=at)

    def applied(self, name: str, arguments: Sequence[Node], at: int) -> Node:
        return self.places.noted(applied(name, arguments, at), at)

    def text_in_quotes(self) -> str:
        start = self.at
        stop = self.text.find('"', start + 1)
        if stop < 0 or "\n" in self.typed[start:stop]:
            raise self.error('This text is not closed. Add " at its end, on the same line.')
        self.at = stop + 1
        return self.checked_text(self.typed[start + 1 : stop], start)

    def checked_text(self, text: str, at: int) -> str:
        if len(text) > _MOST_TEXT_CHARACTERS:
            raise self.error(f"A text may have at most {_MOST_TEXT_CHARACTERS} characters.", at)
        return printable(text).strip(QUOTES)

    def closing_comment(self) -> str:
        """The comment on the line of what was just read, if nothing else follows that."""
        end = len(self.text[: self.at].rstrip(" ;"))
        rest = self.typed[end:].partition("\n")[0]
        comment = rest.strip() and re.search("[#＃](.*)", rest)
        is_last = not self.text[end : end + len(rest)].strip(" ;")
        return printable(comment[1]).strip() if comment and is_last else ""

    @contextmanager
    def placing(self, at: int) -> Iterator[None]:
        """Point at this place if what is built there is refused."""
        try:
            yield
        except Refusal as refusal:
            raise placed(self.typed, refusal, at) from None

    def count_faces(self, faces: int, at: int) -> None:
        self._faces_listed += faces
        if self._faces_listed > limits.MAX_POOL:
            raise self.error(f"A script may list at most {limits.MAX_POOL:,} faces in all.", at)

    def stray(self, otherwise: str = "") -> Fault:
        """The fault of finding more where an expression has ended."""
        char = self.peek()
        rest = self.text[self.at : self.at + 12]
        if char and char in ")}]":
            return self.error(f"This {char} closes nothing. Leave it out.")
        for pattern, problem in _STRAYS.items():
            if re.match(pattern, rest):
                return self.error(problem)
        return self.error(
            otherwise or "Cannot read this. Put a sign or a new line before it, or # for a comment."
        )

    def deeper(self) -> None:
        self.brackets += 1
        if self.brackets > limits.MAX_BRACKETS:
            raise self.error(
                f"Brackets and branches may nest at most {limits.MAX_BRACKETS} deep. "
                "Give a part a name with let or def."
            )

    def listed(self, closer: str, one: Callable[[], T]) -> list[T]:
        """The items up to the end of the bracket that was just opened."""
        opened, items = self.at - 1, []
        while self.skip_breaks() not in (closer, ""):
            items.append(one())
            if not self.take_sign(","):
                break
        if not self.take_sign(closer):
            if not self.peek() or "\n" in self.typed[opened : self.at].rstrip(" \t")[-1:]:
                raise self.error(f"This bracket is not closed. Add {closer}.", opened)
            raise self.error(f"Expected a comma here, or {closer} to close the bracket.")
        return items
