"""What a roll of dice text gave, die by die."""

from collections.abc import Sequence
from typing import NamedTuple

from boxcars.dice import Dice
from boxcars.errors import Refusal
from boxcars.notation.roller import Record, RolledDie, Roller
from boxcars.notation.tree import Expression, Group, Reading, Term
from boxcars.notation.writer import write

_MAX_DICE_SHOWN = 100
_SUFFIXES = {"success": "✓", "failure": "✗"}


class ShownDie(NamedTuple):
    """`marks` are from: dropped, rerolled, exploded, extra, clamped, success, failure."""

    value: int
    marks: tuple[str, ...]


class Roll:
    """One result. `target` and `success` are None unless the text is a check."""

    __slots__ = ("_expression", "_records", "success", "target", "total")

    def __init__(self, expression: Expression, roller: Roller) -> None:
        self._expression = expression
        self._records: list[Record] = []
        roller.records = self._records
        self.total, self.target, self.success = roller.result(expression.root)

    @property
    def results(self) -> "tuple[Roll, ...]":
        """Each separate result of the text: here, just this one."""
        return (self,)

    @property
    def reading(self) -> str:
        """How the text was read."""
        return write(self._expression.root)

    @property
    def comment(self) -> str:
        return self._expression.comment

    @property
    def working(self) -> str:
        """The reading with each term's dice: `4d6kh3 [6, 5, (1), 3] + 2`."""
        records = iter(self._records)
        return write(self._expression.root, lambda: _listed(*next(records)))

    @property
    def terms(self) -> list[tuple[str, list[ShownDie]]]:
        """Each dice term as text, with its dice."""
        return [
            (write(node), [ShownDie(int(die.value), die.marks) for die in _as_dice(dice)])
            for node, dice in self._records
            if isinstance(node, Term)
        ]

    def __str__(self) -> str:
        if self.success is None:
            return f"{self.working} = {self.total}"
        return f"{self.working}: {self.total}, {'success' if self.success else 'failure'}"

    def __repr__(self) -> str:
        return f"<Roll {self}>"


class Rolls:
    """The separate results of a text such as `6x 4d6kh3`."""

    success = None

    def __init__(self, reading: Reading, dice: Dice) -> None:
        roller = Roller(dice)
        self.results = tuple(Roll(expression, roller) for expression in reading.expressions)

    @property
    def total(self) -> int:
        raise Refusal("This text gives several results. Read each total from .results.")

    def __str__(self) -> str:
        return "\n".join(map(str, self.results))

    def __repr__(self) -> str:
        return f"<Rolls {'; '.join(map(str, self.results))}>"


def _as_dice(dice: Sequence[RolledDie] | Sequence[int]) -> list[RolledDie]:
    return [RolledDie(die) if isinstance(die, int) else die for die in dice]


def _listed(node: Term | Group, dice: Sequence[RolledDie] | Sequence[int]) -> str:
    if isinstance(node, Group) and node.pooled:
        return ""
    shown = list(map(_shown, _as_dice(dice[:_MAX_DICE_SHOWN])))
    if len(dice) > _MAX_DICE_SHOWN:
        shown.append(f"and {len(dice) - _MAX_DICE_SHOWN:,} more")
    return f" [{', '.join(shown)}]"


def _shown(die: RolledDie) -> str:
    text = die.story or str(die.value)
    if "exploded" in die.marks and "!" not in text:
        text += "!"
    text += "".join(_SUFFIXES.get(mark, "") for mark in die.marks)
    return f"({text})" if "dropped" in die.marks else text
