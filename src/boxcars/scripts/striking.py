"""Finds the dice on the table that `reroll` has replaced, so that they are shown struck out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from boxcars.notation.roller import Record, RolledDie, as_dice
from boxcars.notation.tree import Term
from boxcars.scripts import building
from boxcars.scripts.values import Anything, FallenDice


class _LyingDie(NamedTuple):
    die: RolledDie
    face: Anything
    size: object


class Striker:
    """A pool holds only faces, so this keeps which dice each pool is made of."""

    def __init__(self) -> None:
        # A pool is kept beside its dice, so that no other takes its id.
        self._dice: dict[int, tuple[FallenDice, list[_LyingDie]]] = {}

    def rolled(self, pool: FallenDice, record: Record) -> Record:
        """It gives the record back with dice that can be marked."""
        source, dice = record[0], as_dice(record[1])
        if isinstance(source, Term):
            labels = building.labels_of(source.sides)
            kept = (die for die in dice if "dropped" not in die.marks)
            lying = [_LyingDie(x, labels.get(int(x.value), x.value), source.sides) for x in kept]
            self._dice[id(pool)] = pool, lying
        return source, dice

    def made(self, pool: Anything, parts: Sequence[Anything]) -> None:
        if type(pool) is FallenDice and all(pool is not part for part in parts):
            self._dice[id(pool)] = pool, list(_showing(pool, chain(*map(self._of, parts))))

    def strike(self, part: FallenDice) -> None:
        for one in self._of(part):
            one.die.mark("replaced")

    def _of(self, pool: Anything) -> list[_LyingDie]:
        return self._dice[id(pool)][1] if id(pool) in self._dice else []


def _showing(pool: FallenDice, dice: Iterable[_LyingDie]) -> Iterator[_LyingDie]:
    """One of the dice for each face of the pool. A record may be a sized die's face and size."""
    left = Counter(face[1:] if type(face) is tuple else face for face in pool)
    for one in dice:
        face = one.face[1:] if type(one.face) is tuple else one.face
        key = (face, one.size) if left[face, one.size] else face
        if left[key] and "replaced" not in one.die.marks:
            left[key] -= 1
            yield one
