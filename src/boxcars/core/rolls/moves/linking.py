"""Moves that run other moves, and what makes a move faulty."""

import re
from collections.abc import Iterator

from boxcars.core.rolls.by_name import saved_called
from boxcars.errors import Flag, Refusal, TooLarge
from boxcars.formula import outline
from boxcars.kit import Character, Table
from boxcars.kit.game.boosts import rank_of, read_boost
from boxcars.kit.game.saved import SavedRoll, saved_rolls, with_shared
from boxcars.kit.game.sheet_values import numbers_of
from boxcars.kit.game.throws import require_throw
from boxcars.text import alike, listed, near, quoted, same

MAX_TARGETS = 50
MAX_STEPS = 20
MAX_THEN = 5
_TIMES = (r"(?P<name>.+?) ?[x×] ?(?P<times>\d{1,4})", r"(?P<times>\d{1,4}) ?[x× ] ?(?P<name>.+)")


class MoveBook:
    """The moves that someone can make, with perhaps one that is about to be saved."""

    def __init__(
        self,
        table: Table,
        owner: Character | None,
        new: SavedRoll | None = None,
        among: dict[str, SavedRoll] | None = None,
    ) -> None:
        """`among` stands in for all that is saved."""
        self._table, self._owner, self._new, self._moves = table, owner, new, among

    @property
    def moves(self) -> dict[str, SavedRoll]:
        if self._moves is None:
            table, owner = self._table, self._owner
            own = saved_rolls(table.documents, owner.id) if owner else []
            shared = saved_rolls(table.documents, None)
            shared = [one for one in shared if table.by.gm or not one.gm_only]
            every = with_shared([self._new] if self._new else [], with_shared(own, shared))
            self._moves = {one.name: one for one in every}
        return self._moves

    def named(self, name: str, by: SavedRoll) -> SavedRoll:
        found = [name] if name in self.moves else alike(name, self.moves)
        found = found or alike(name.removesuffix("s"), self.moves)
        if not found:
            close = near(name, self.moves)
            whose = self._owner or "the campaign"
            way_out = f"Did you mean {close}?" if close else "Save that first."
            raise Refusal(f"{by.name} runs {quoted(name)}, and {whose} has no such move. {way_out}")
        if not (move := self.moves[found[0]]).is_move:
            raise Refusal(f"{by.name} runs {move.name}, which is no move. Give that an effect.")
        return move

    def listed_in(self, routine: SavedRoll) -> Iterator[SavedRoll]:
        """`claw x2` and `2 claws` are each two."""
        for item in map(self._counted, routine.routine):
            found = next(filter(None, (re.fullmatch(form, item) for form in _TIMES)), None)
            if found and not same(item, self.moves):
                yield from [self.named(found["name"], routine)] * int(found["times"])
            else:
                yield self.named(item, routine)

    def _counted(self, item: str) -> str:
        """`claw x@Attacks` reads the sheet."""
        name, cross, number = item.partition(" x@")
        if not cross:
            return item
        numbers = numbers_of(self._table, self._owner)
        return f"{name} x{max(numbers.work_out(f'@{number}'), 1) if numbers else 1}"

    def steps(self, move: SavedRoll, within: tuple[str, ...] = ()) -> list[SavedRoll]:
        """The moves of a routine, and of those in it, or else the one move."""
        within = _further(within, move)
        if not move.routine:
            self.chain(move, within[:-1])
            return [move]
        found: list[SavedRoll] = []
        for one in self.listed_in(move):
            if len(found := found + self.steps(one, within)) > MAX_STEPS:
                raise TooLarge(f"A routine has at most {MAX_STEPS} moves. Make two of {move.name}.")
        if not found:
            raise Refusal(f"{move.name} runs no move. Name at least one.")
        return found

    def chain(self, move: SavedRoll, within: tuple[str, ...] = ()) -> list[SavedRoll]:
        """A move, and each that follows it by `then`."""
        found, within = [move], _further(within, move)
        while found[-1].then:
            later = self.named(found[-1].then, found[-1])
            within = _further(within, later)
            if later.routine:
                self.steps(later, within[:-1])
                raise Refusal(
                    f"{later.name} is a routine, and cannot follow another move. Name one move."
                )
            if len(found := [*found, later]) > MAX_THEN + 1:
                raise TooLarge(f"At most {MAX_THEN} moves follow one another. Shorten {move.name}.")
        return found


def _further(within: tuple[str, ...], move: SavedRoll) -> tuple[str, ...]:
    if move.name in within:
        loop = " runs ".join([*within[within.index(move.name) :], move.name])
        raise Refusal(f"These moves would run each other in a loop: {loop}. Take one out.")
    return (*within, move.name)


def require_amount(text: str, what: str) -> None:
    if outline(text).kind != "number":
        raise Refusal(f"{what} {quoted(text)} must give one number, as 1d8+3 does.")
    if "#" not in text and re.search(r"[-+] ?\d|\dd\d", outline(text).comment):
        raise Refusal(f"In {quoted(text)}, put each kind in brackets, as in 1d8[fire]+1d6[cold].")


def require_sound(
    table: Table, owner: Character | None, move: SavedRoll, book: MoveBook | None = None
) -> None:
    """Refuse a move that could never be made as it is written."""
    gates = {"a roll to hit": move.text, "a skill": move.skill, "a saving throw": move.saving_throw}
    effects = {"damage": move.damage, "heal": move.heal, "tag": move.tag, "then": move.then}
    if len(given := [name for name, one in gates.items() if one]) > 1:
        raise Refusal(
            f"A move has one gate, and this has {listed(given)}. Save the second as a move of "
            "its own, and name that with ",
            Flag("then"),
            ".",
        )
    if move.routine and (given or any(effects.values())):
        raise Refusal("A routine only runs other moves. Give its rolls and effects to those.")
    has_hit = bool(move.text or move.skill)
    for flag, is_idle, lacks in (
        (
            "half",
            move.half and not (move.saving_throw and move.damage),
            "a saving throw and damage",
        ),
        ("critical", move.critical and not has_hit, "a roll to hit"),
        ("magical", move.magical and not move.damage, "damage"),
        ("boost", move.boost and not rank_of(move.cost.partition(",")[0]), "a cost such as Slot1"),
        ("boost", move.boost and not (move.damage or move.heal or move.routine), "an amount"),
    ):
        if is_idle:
            raise Refusal(Flag(flag), f" needs {lacks}. Give that, or leave it out.")
    called = saved_called(table, move, owner)
    if called.check and called.check.group.action and move.critical:
        why = f"A weapon in {table.game.name} has its own critical hits. Leave out "
        raise Refusal(why, Flag("critical"), ".")
    if move.is_move and move.text and not called.check and outline(move.text).kind != "check":
        raise Refusal(
            f"An attack hits or misses, and {quoted(move.text)} is not one check. "
            "Give it a target, as in 1d20+5 >= @target.AC."
        )
    for text, what in ((move.damage, "The damage"), (move.heal, "The healing")):
        if text:
            require_amount(text, what)
    if move.saving_throw:
        require_throw(table, move.saving_throw)
    if move.then or move.routine:
        (book := book or MoveBook(table, owner, move)).steps(move)
    if move.boost and book and move.routine:
        book.named(read_boost(move.boost).amount, move)
    elif move.boost:
        require_amount(read_boost(move.boost).amount, "The boost")
