"""One stat block, put on a sheet."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NoReturn

import msgspec
from msgspec.structs import replace

from boxcars.campaign.exchange.building.classes import give_class_numbers
from boxcars.campaign.exchange.building.game import AC, ATTACK, THAC0, TURNED, GameTraits
from boxcars.campaign.exchange.building.moves import MoveMaker
from boxcars.campaign.exchange.building.slips import HARMS, disagreements, misspellings
from boxcars.campaign.exchange.building.text import block_text, lines_text
from boxcars.campaign.exchange.cells import read_cell
from boxcars.campaign.exchange.columns import Columns
from boxcars.campaign.exchange.stats.prose import read_defences, read_powers
from boxcars.campaign.exchange.stats.stat_block import PowersRead, StatBlock
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.errors import NotAllowed, Refusal, TooLarge
from boxcars.kit import Character, common
from boxcars.kit.arguments.params import Param
from boxcars.kit.game.counters import Typed, put_counter, read_counters
from boxcars.kit.game.gifts import read_gifts
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.game.tags import Tagging
from boxcars.kit.play.common import HP, MAX_STAT_BLOCK, Tag
from boxcars.text import counted, fold, listed, quoted
from boxcars.text.values import (
    MAX_ITEMS,
    MAX_NAME,
    MAX_NUMBER,
    merged,
    read_name,
    read_text,
    within,
)

_name = lru_cache(maxsize=256)(partial(read_name, what="A name"))


@lru_cache(maxsize=256)
def _counters_in(text: str) -> tuple[Typed, ...]:
    return tuple(read_counters(text))


def _is_armour(name: str) -> bool:
    return name.lower() in ("armour", "armor")


class Built(msgspec.Struct):
    """What came of a stat block, besides the sheet itself."""

    moves: list[SavedRoll] = []
    doubts: list[str] = []
    given: list[str] = []
    """The fields that it set."""


class Said(msgspec.Struct):
    """What is said once for the whole import."""

    not_theirs: dict[str, None] = {}
    """The fields that a player gave, and may not."""
    by_hand: dict[str, None] = {}
    """The moves that an update left as they were saved."""
    plain_d20s: int = 0
    sure_hits: int = 0
    undirected: int = 0
    idle_armour: bool = False
    rolled: int = 0
    """How many had only dice for hit points."""
    turned: int = 0
    """How many had only the other kind of AC."""


class SheetBuilder:
    """Builds the sheets of one import."""

    def __init__(self, builder: EntryBuilder, columns: Columns) -> None:
        self._table, self._columns = (table := builder.table), columns
        self._fields = {field.param.name: field for field in columns.fields}
        self.game = GameTraits(table, builder.rulebook)
        self._maker = MoveMaker(table, self.game)
        self.said = Said()
        self._lines: list[tuple[str, str]] = []
        """What the sheet in hand cannot hold, and so keeps as text."""
        self._built = Built()
        self._defences: dict[str, list[str]] = {}

    def notices(self) -> Iterator[str]:
        said = self.said
        if said.not_theirs:
            yield f"Left out, as only the GM may set them: {listed(said.not_theirs)}."
        if said.by_hand:
            moves = listed(said.by_hand, most=20)
            yield f"Kept as saved by hand, though the file differs: {moves}."
        if said.turned:
            given, played = ("as", "des") if self.game.descends else ("des", "as")
            yield (
                f"The file's AC is {given}cending, and this campaign's is {played}cending, so each "
                f"was taken from {TURNED}."
            )
        if said.undirected:
            yield (
                "Nothing shows whether a lower AC is better, so each is as the file has it. If it "
                "is better, head the column 'descending AC' and import the file afresh."
            )
        if said.rolled:
            whose = counted(said.rolled, "sheet")
            yield f"The file gives only dice for the hit points of {whose}, so those are rolled."
        if said.idle_armour:
            yield (
                "This game takes no armour off damage, so Armour is only a number on the sheet. "
                "A game file with 'armour' under [life] takes it off."
            )
        if said.sure_hits:
            yield "Every attack hits in this game, so each is just its damage."
        if said.plain_d20s:
            yield (
                f"The file gives no bonus to hit for {counted(said.plain_d20s, 'attack')}. Each "
                "rolls a plain 1d20 against AC: add the bonus when you roll it, or save it again."
            )

    def refuse_monster(self) -> NoReturn:
        raise NotAllowed("That is a monster, and only the GM may import those. Ask them.")

    def may_set(self, param: Param, value: object) -> bool:
        """Whether the person importing may give a field that value."""
        if self._table.by.gm or not (param.arg.gm or param.name == "retired"):
            return True
        if param.name == "monster" and value:
            self.refuse_monster()
        if value and value != param.default:
            self.said.not_theirs[param.label] = None
        return False

    def build(self, character: Character, block: StatBlock) -> Built:
        """Add to what the sheet has. A refusal means that the block cannot be imported."""
        read = read_powers(block) if block.powers else PowersRead()
        self._lines, self._built = [], Built(doubts=[*block.doubts, *read.doubts])
        sheet = common(character)
        character.abilities = self._with(character.abilities, "Abilities", block.abilities)
        character.skills = self._with(character.skills, "Skills", block.skills)
        self._set(character, "gear", self._scores("Gear", block.gear))
        sheet.trained |= self._scores("Trained", block.trained)
        for way in ("resists", "immune", "vulnerable"):
            kinds, unread = read_defences(getattr(block, way))
            self._defence(character, way, kinds)
            for words in unread:
                self._keep(way.capitalize(), words, "It does not always hold.")
        self._counters(character, block, read)
        if block.trained and not self.game.counts_training and (home := self.game.at_home(block)):
            numbers = SheetNumbers(home, character)
            worked_out = {
                name: one for name in sheet.trained if (one := numbers.get(name)) is not None
            }
            character.skills = self._with(character.skills, "Skills", worked_out)
        for flag, text in block.fields.items():
            self._typed(character, flag, text)
        if sheet.calling and not character.monster and self._table.game.has_classes:
            give_class_numbers(self._table, character, [*block.lines, *block.asides, *self._lines])
        for tag in (*(Tagging(name=name) for name in block.tags), *read.tags):
            try:
                read_gifts(tag.gives)
                sheet.tags[read_name(tag.name, "A tag")] = Tag(gives=tag.gives)
            except Refusal as error:
                self._built.doubts.append(f"{tag.name} is only text. {error}")
        self._built.moves = self._maker.moves(character, block, read.moves, self._built.doubts)
        self.said.plain_d20s += self._maker.plain_d20s
        self.said.sure_hits += self._maker.sure_hits
        self._built.doubts += self._slips(character, block)
        self.said.idle_armour |= (
            any(map(_is_armour, sheet.counters)) and not self._table.game.life.armour
        )
        self._words(character, block)
        return self._built

    def _slips(self, character: Character, block: StatBlock) -> Iterator[str]:
        sheet = common(character)
        yield from disagreements(block, is_monster=character.monster)
        dealt = re.findall(r"\[(\w+)\]", "".join(one.damage or "" for one in self._built.moves))
        yield from misspellings([*sheet.resists, *sheet.immune, *sheet.vulnerable, *dealt], HARMS)
        yield from misspellings(block.skills, self.game.check_names)

    def _words(self, character: Character, block: StatBlock) -> None:
        if character.monster:
            lines = [*block.asides, *self._lines]
            texts = {"stat_block": block_text(block, lines, self._built.doubts)}
        elif self._table.by.gm:
            texts = {
                "features": block_text(block, self._lines),
                "stat_block": lines_text(block.asides),
            }
        else:
            texts = {"features": block_text(block, [*block.asides, *self._lines])}
        for place, text in texts.items():
            whole = "\n".join(filter(None, [getattr(common(character), place), text]))
            setattr(common(character), place, read_text(whole, "Its text", MAX_STAT_BLOCK))

    def _with(self, had: dict[str, int], label: str, more: dict[str, int]) -> dict[str, int]:
        return merged(had, self._scores(label, more)) if had else self._scores(label, more)

    def _scores(self, label: str, scores: dict[str, int]) -> dict[str, int]:
        """Those that a sheet has room for."""
        kept, rest = dict[str, int](), []
        for name, number in scores.items():
            if len(name) > MAX_NAME or len(kept) == MAX_ITEMS:
                rest.append(f"{name} {number}")
            else:
                kept[_name(name)] = within(number, name, -MAX_NUMBER, MAX_NUMBER)
        if rest:
            self._keep(label, ", ".join(rest), "A sheet has no room for them.")
        return kept

    def _keep(self, label: str, text: str, why: str) -> None:
        self._lines.append((label, text))
        self._built.doubts.append(f"{label} {quoted(text)} is only text. {why}")

    def _set(self, character: Character, name: str, value: object) -> None:
        if value not in ({}, ""):
            self._fields[name].set(self._table, character, value)
            self._built.given.append(name)

    def _defence(self, character: Character, way: str, text: str) -> None:
        """Books have a few lists that many monsters share."""
        sheet, lines = common(character), len(self._lines)
        had = getattr(sheet, way)
        if text and text not in self._defences:
            self._typed(character, way, text)
            if len(self._lines) == lines:
                self._defences[text] = getattr(sheet, way)
        setattr(sheet, way, list(dict.fromkeys([*had, *self._defences.get(text, ())])))

    def _typed(self, character: Character, flag: str, text: str) -> None:
        """A field as it would be typed. One that the campaign's rules lack is kept as text."""
        if not text:
            return
        label = flag.replace("-", " ").capitalize() if flag.islower() else flag
        column = self._columns.match(flag)
        if column is None or column.param.name not in self._fields:
            self._lines.append((label, text))
            return
        try:
            value = read_cell(column.param, {column.score: text} if column.score else text)
            if self.may_set(column.param, value):
                self._set(character, column.param.name, value)
        except Refusal as error:
            self._keep(label, text, str(error))

    def _own_counters(self, block: StatBlock) -> Iterator[Typed]:
        most = block.hp if block.most_hp is None else block.most_hp
        value = most if block.hp is None else block.hp
        self.said.rolled += value is None and bool(block.hp_dice)
        if value is not None or block.hp_dice:
            yield Typed(HP, value, most, block.hp_dice.replace(" ", ""))
        up, down = block.armour_class, block.descending_class
        played, other = (down, up) if self.game.descends else (up, down)
        if block.undirected_class is not None and up is down is None:
            played = block.undirected_class
            self.said.undirected += not self.game.descends and played < TURNED / 2
        if other is not None and (played is None or played + other != TURNED):
            self._lines.append((f"{'As' if self.game.descends else 'Des'}cending AC", str(other)))
            self.said.turned += played is None
        if played is not None or other is not None:
            yield Typed(AC, TURNED - (other or 0) if played is None else played, None, "")
        bonus = block.attack_bonus
        if block.thac0 is not None:
            yield Typed(THAC0, block.thac0, None, "")
            if bonus in (None, TURNED - block.thac0):
                bonus = None if self.game.reads_thac0 else TURNED - block.thac0
        if bonus is not None:
            yield Typed(ATTACK, bonus, None, "")

    def _counters(self, character: Character, block: StatBlock, read: PowersRead) -> None:
        table, sheet = self._table, common(character)
        had = {fold(name) for name in sheet.counters}
        for typed in self._own_counters(block):
            if fold(typed.name) in had:
                raise Refusal(f"The counter {typed.name} is given twice. Keep one.")
            within(typed.value or 0, typed.name, -MAX_NUMBER, MAX_NUMBER)
            within(int(typed.most or 0), typed.name, -MAX_NUMBER, MAX_NUMBER)
            put_counter(table, character, typed)
        for text in (*block.counters, *read.counters):
            try:
                if len(sheet.counters) >= MAX_ITEMS:
                    raise TooLarge(f"A sheet holds at most {MAX_ITEMS} counters.")
                for typed in _counters_in(text):
                    put_counter(table, character, self._as_played(typed))
            except Refusal as error:
                self._keep("The counter", text, str(error))
        table.life_changed(character)

    def _as_played(self, typed: Typed) -> Typed:
        if _is_armour(typed.name) and (name := self._table.game.life.armour):
            return replace(typed, name=name)
        # `Hit Dice 5d8` is five dice to spend, even in a game that does not spend them.
        count, d, sides = typed.dice.partition("d")
        is_plain = typed.value is None and count.isdecimal() and sides.isdecimal()
        if is_plain and fold(typed.name).startswith("hit di"):
            return Typed(typed.name, int(count), int(count), "", refill=d + sides)
        return typed
