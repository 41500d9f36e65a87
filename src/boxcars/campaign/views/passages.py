"""A stat block or a character's features, in the parts that a screen sets apart."""

import re
from collections.abc import Sequence

import msgspec

from boxcars.text import fold

_HEADING = re.compile(r"[^.:,;\d]{1,40}")
_LABEL = re.compile(r"(?:No\. )?[^.:]{1,40}:(?= )")
_NAME = re.compile(r"(?!No\. )([^.:(]{1,60})(?:\([^)]{1,100}\) ?){0,2}\.(?= )")
_LONGEST_SMALL_WORD = 4
_WORDS_IN_ANY_NAME = 3


class Paragraph(msgspec.Struct, frozen=True):
    """One line, with the label or the name that it starts with."""

    lead: str
    text: str
    rolls: list[str]
    """The saved rolls that are named after it."""
    name: str

    @property
    def aside(self) -> str:
        """What its lead says in brackets, such as when it recharges."""
        return self.lead[len(self.name) :].strip(" .:")


class Passage(msgspec.Struct, frozen=True):
    """The lines between two empty ones."""

    heading: str
    paragraphs: list[Paragraph]


def _is_name(words: list[str]) -> bool:
    """Not just a short sentence."""
    long = (word for word in words if len(word) > _LONGEST_SMALL_WORD)
    return len(words) <= _WORDS_IN_ANY_NAME or not any(word[0].islower() for word in long)


def _paragraph(line: str) -> Paragraph:
    if (found := _NAME.match(line)) and _is_name(found[1].split()):
        lead, name = found[0], found[1]
    else:
        lead = found[0] if (found := _LABEL.match(line)) else ""
        name = lead[:-1] or line * bool(_HEADING.fullmatch(line))
    return Paragraph(lead, line[len(lead) :].strip(), [], name.strip())


def _attach(rolls: Sequence[str], found: list[Passage]) -> None:
    """A roll goes to the paragraph with the longest name that its own starts with.

    An import tells two rolls apart by their dice, their variant, or the word that heads them.
    """
    named: dict[str, Paragraph] = {}
    for passage in found:
        for one in (one for one in passage.paragraphs if one.name):
            for kind in ("", passage.heading.partition(" ")[0]):
                named.setdefault(fold(f"{one.name} {kind}".strip()), one)
    for roll in rolls:
        words = fold(roll).split()
        starts = (" ".join(words[:end]) for end in range(len(words), 0, -1))
        if start := next((one for one in starts if one in named), None):
            named[start].rolls.append(roll)


def passages(text: str, rolls: Sequence[str] = ()) -> list[Passage]:
    """No word is lost, however the text was typed. `rolls` are the names of saved rolls."""
    found = []
    for part in text.split("\n\n"):
        lines = [line for line in map(str.strip, part.split("\n")) if line]
        heading = lines.pop(0) if lines[1:] and _HEADING.fullmatch(lines[0]) else ""
        found.append(Passage(heading, [_paragraph(line) for line in lines]))
    _attach(rolls, found)
    return [one for one in found if one.paragraphs]
