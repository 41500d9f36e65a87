"""A stat block's words, in the order in which a GM needs them during a fight."""

import re
from functools import lru_cache

import msgspec

from boxcars.campaign.views.passages import Paragraph, Passage, passages
from boxcars.kit.play.common import NEEDS_A_LOOK

_KIND = re.compile(r"(?i)meta|size|type|alignment|challenge|hit dice")
_SPEED = re.compile(r"(?i)speed|move(ment)?")
_IN_A_FIGHT = re.compile(
    r"(?i)senses|(no\. )?attacks|damage|special( .*)?|.*(resistance|immunit|vulnerab).*"
)
_OUT_OF_TURN = re.compile(r"(?i)(legendary|mythic) actions?|reactions?")
_DEEDS = re.compile(r"(?i).*actions?|attacks?")


class StatText(msgspec.Struct, frozen=True):
    """Every line of a stat block is in one of these."""

    kind: list[Paragraph]
    """What sort of creature it is, and how dangerous."""
    speed: list[Paragraph]
    lines: list[Paragraph]
    """The other labelled lines that a fight turns on."""
    deeds: list[Passage]
    traits: list[Passage]
    rest: list[Paragraph]
    doubts: list[Passage]
    """What its import left to the GM."""

    @property
    def out_of_turn(self) -> list[Paragraph]:
        """What it may do on another's turn."""
        some = (one for one in self.deeds if _OUT_OF_TURN.fullmatch(one.heading))
        return [one for passage in some for one in passage.paragraphs if one.name]

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [one for passage in (*self.deeds, *self.traits) for one in passage.paragraphs]

    @property
    def rolls(self) -> set[str]:
        """Those that a paragraph is named after."""
        return {roll for one in self.paragraphs for roll in one.rolls}

    def about(self, place: str) -> Passage | None:
        """What it does at a place in the order that has no sheet, such as its lair's."""
        words = set(place.casefold().split())
        return next((x for x in self.deeds if x.heading.casefold().split()[0] in words), None)

    @property
    def has_lair(self) -> bool:
        return self.about("lair") is not None


@lru_cache(maxsize=256)
def stat_text(text: str, rolls: tuple[str, ...] = ()) -> StatText:
    """`rolls` are the names of its owner's saved rolls."""
    made = StatText([], [], [], [], [], [], [])
    places = (_KIND, made.kind), (_SPEED, made.speed), (_IN_A_FIGHT, made.lines)
    for number, passage in enumerate(passages(text, rolls)):
        if passage.heading == NEEDS_A_LOOK:
            made.doubts.append(passage)
        elif _DEEDS.fullmatch(passage.heading):
            made.deeds.append(passage)
        elif passage.heading or number:
            made.traits.append(passage)
        else:
            labelled = [x for x in passage.paragraphs if x.lead.endswith(":") and not x.rolls]
            for one in labelled:
                next((to for form, to in places if form.fullmatch(one.name)), made.rest).append(one)
            if others := [one for one in passage.paragraphs if one not in labelled]:
                made.traits.append(Passage("", others))
    return made
