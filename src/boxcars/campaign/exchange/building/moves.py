"""Drafts of moves as saved rolls. One that could not be played is left to the stat block's text."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from boxcars.campaign.exchange.building.game import AC, ATTACK, GameTraits
from boxcars.campaign.exchange.building.spells import listed_spells
from boxcars.campaign.exchange.stats.stat_block import MoveDraft, StatBlock
from boxcars.core.rolls.moves.linking import MoveBook, require_sound
from boxcars.core.rolls.saving import MAX_SAVED
from boxcars.errors import Refusal
from boxcars.formula import outline
from boxcars.kit import Character, Table
from boxcars.kit.game.boosts import rank_of
from boxcars.kit.game.checks import any_skill
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.game.tagging import read_tagging
from boxcars.kit.game.tags import Tagging
from boxcars.text import fold, listed, same
from boxcars.text.values import MAX_NAME, read_name

_ALIKE = bytes.maketrans(b"13456789", b"22222222")
_SHARED = [name for name in MoveDraft.__struct_fields__ if name in SavedRoll.__struct_fields__]


def _cut(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME].strip()


def _shapes(move: SavedRoll) -> set[bytes]:
    """Of its damage and of the rest. Names, costs and digits make no move sound or unsound."""
    cut = {"cost": move.cost[:1], "then": move.then[:1], "routine": move.routine and [""]}
    rest = replace(move, name="", damage=move.damage and "1", order=(0, 0), **cut)
    return {msgspec.json.encode(part).translate(_ALIKE) for part in (rest, move.damage)}


def _cause(error: Refusal) -> str:
    """Without the way out, which is for someone who typed the move."""
    return str(error).partition(". ")[0].removesuffix(".") + "."


class MoveMaker:
    """Makes the moves of one import, in which most are like some earlier one."""

    def __init__(self, table: Table, game: GameTraits) -> None:
        self._table, self._game = table, game
        self._sound: set[bytes] = set()
        self._tags: dict[Tagging, Tagging] = {}
        self.plain_d20s = self.sure_hits = 0
        """Of the latest attacks, those with no bonus, and those whose roll the game lacks."""

    def _as_dice(self, draft: MoveDraft, owner: Character, block: StatBlock) -> MoveDraft:
        """Where the game has no attack by a skill, it is the roll of the game that it came from."""
        if not draft.skill or any_skill(self._table, draft.skill, attack=True):
            return draft
        home = self._game.at_home(block)
        check = home and any_skill(home, draft.skill, attack=True)
        return replace(draft, skill="", text=check.text(owner)) if check else draft

    def _gate(self, draft: MoveDraft, block: StatBlock) -> str:
        if draft.text or draft.skill or not (draft.attacks or draft.to_hit is not None):
            return draft.text
        has_usual = (block.attack_bonus, block.thac0) != (None, None)
        has_armour = {block.armour_class, block.descending_class, block.undirected_class} != {None}
        if draft.to_hit is None and not (has_usual or has_armour):
            return ""
        if self._game.all_attacks_hit:
            self.sure_hits += 1
            return ""
        if draft.to_hit is None and has_usual:
            return f"1d20+@{ATTACK} >= @target.{AC}"
        self.plain_d20s += draft.to_hit is None
        return f"1d20{f'{draft.to_hit:+}' if draft.to_hit else ''} >= @target.{AC}"

    def _with_boost(self, move: SavedRoll) -> SavedRoll:
        """A spell that the game lists gains from a higher slot what the game's does."""
        from boxcars.core.characters.learning import book_in

        known = book_in(self._table).moves
        recipe = known.get(same(move.name, known) or "")
        if not (recipe and recipe.boost and bool(recipe.times) == bool(move.routine)):
            return move
        if move.routine:
            return replace(move, boost=move.routine[0].rpartition(" x")[0])
        return replace(move, boost=recipe.boost) if move.damage or move.heal else move

    def _checked(self, owner: Character, move: SavedRoll, made: dict[str, SavedRoll]) -> SavedRoll:
        """As `save` would check it."""
        if not (move.name and move.name.isprintable()):
            read_name(move.name, "A move's name")
        if not (move.text or move.has_effect or move.cost or move.saving_throw):
            raise Refusal("It has no dice and no effect.")
        if move.tag:
            if move.tag not in self._tags:
                flags = msgspec.structs.asdict(move.tag)
                self._tags[move.tag] = read_tagging(self._table, flags.pop("name"), **flags)
            move = replace(move, tag=self._tags[move.tag])
        is_linked = move.then or move.routine
        book = MoveBook(self._table, owner, among=made | {move.name: move}) if is_linked else None
        if not (shapes := _shapes(move)) <= self._sound:
            if move.text and not move.is_move:
                outline(move.text)
            require_sound(self._table, owner, move, book)
            self._sound |= shapes
        elif book:
            book.steps(move)
        return move

    def moves(
        self, owner: Character, block: StatBlock, drafts: Sequence[MoveDraft], doubts: list[str]
    ) -> list[SavedRoll]:
        self.plain_d20s = self.sure_hits = 0
        made: dict[str, SavedRoll] = {}
        names: set[str] = set()
        lost: set[str] = set()
        for at, draft in enumerate(self._as_dice(one, owner, block) for one in drafts):
            if len(made) == MAX_SAVED:
                rest = listed((one.name for one in drafts[at:]), most=6)
                doubts.append(f"A sheet holds {MAX_SAVED} moves, so these are only text: {rest}.")
                break
            gate, name = self._gate(draft, block), _cut(draft.name)
            if fold(name) in names:
                copies = [f"{name[: MAX_NAME - 4]} {number}" for number in range(2, MAX_SAVED + 2)]
                name = next(one for one in copies if fold(one) not in names)
            given: dict[str, Any] = {key: getattr(draft, key) for key in _SHARED} | {
                "name": name,
                "text": gate,
                "damage": draft.damage or None,
                "critical": draft.critical if gate or draft.skill else None,
                "then": "" if draft.then in lost else draft.then and _cut(draft.then),
            }
            move = SavedRoll(**given, imported=True, order=(self._table.entry, len(made)))
            if not owner.monster and rank_of(move.cost):
                move = self._with_boost(move)
            try:
                made[name] = self._checked(owner, move, made)
                names.add(fold(name))
            except Refusal as error:
                lost.add(draft.name)
                doubts.append(f"{name} is only text. {_cause(error)}")
        for spell in listed_spells(self._table, self._game, owner, block):
            if fold(spell.name) not in names and len(made) < MAX_SAVED:
                spell = replace(spell, imported=True, order=(self._table.entry, len(made)))
                with suppress(Refusal):
                    made[spell.name] = self._checked(owner, spell, made)
                    names.add(fold(spell.name))
        return _attacks_first(list(made.values()))


def _attacks_first(moves: list[SavedRoll]) -> list[SavedRoll]:
    """A screen offers the first, so that is never a move which only follows another."""
    followers = {one.then for one in moves}
    ranked = sorted(moves, key=lambda one: (one.name in followers, not one.is_move))
    return [
        one if one.order[1] == at else replace(one, order=(one.order[0], at))
        for at, one in enumerate(ranked)
    ]
