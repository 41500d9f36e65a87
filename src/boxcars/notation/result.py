"""What a roll gave, die by die."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

from boxcars.dice import Dice, Die, ShownDie
from boxcars.dice.keyed import MAX_FACES_KEPT
from boxcars.dice.shown import Mark, not_shown
from boxcars.errors import Refusal
from boxcars.notation.roller import Record, RolledDie, Roller, as_dice
from boxcars.notation.tree import VERDICTS, Braces, Comparison, Expression, Term
from boxcars.notation.writer import write
from boxcars.odds.operators import Value

_MAX_DICE_SHOWN = 100
_MAX_STEPS_SHOWN = 12
_STEP_SIGNS = {"rolled": "", "compounded": "!+"}
_MARK_SIGNS = {"exploded": "!", "success": "✓", "failure": "✗"}
_NEEDS = {
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
    "=": "exactly {}",
}


class Rolled:
    """One roll of any text. Its `faces` and `choices` are all that it takes to play it again."""

    faces: list[int]
    choices: tuple[str, ...] = ()
    total: int | None = None
    target: int | None = None
    success: bool | None = None
    """None unless it is a check."""
    comment = ""
    fields: dict[str, Any] | None = None
    waiting: Any = None
    """The `OpenChoice` at which it has stopped, with no result yet."""

    @property
    def results(self) -> Sequence["Rolled"]:
        """Each separate result of the text."""
        return (self,)

    @cached_property
    def grade(self) -> str | None:
        return None if self.success is None else VERDICTS[self.success]

    @cached_property
    def outcome(self) -> Hashable:
        """As its odds name it."""
        return self.grade or self.total

    def dice(self) -> Iterator[ShownDie]:
        """Every face, and what became of it."""
        return iter(())

    def reading(self) -> str:
        """What the dice came to, to stand after the first of them."""
        return ""

    def working(self) -> str:
        """How its result came about, without its dice or its target: `14 + 2 = 16`."""
        return str(self.total)

    def needs(self) -> str:
        """Its target, to follow the working."""
        return ""

    def __repr__(self) -> str:
        return f"<Roll {self}>"


class TextRoll(Rolled):
    """One result of plain dice text."""

    total: int

    def __init__(self, expression: Expression, roller: Roller) -> None:
        self._root, self.comment, self.faces = expression.root, expression.comment, roller.faces
        self._records = roller.records = []
        self.total, self.target, self.success = roller.result(expression.root)

    def dice(self) -> Iterator[ShownDie]:
        return each_face(self._records)

    def reading(self) -> str:
        count = len(self.faces) if len(self.faces) > MAX_FACES_KEPT else len([*self.dice()])
        words = self.working() + self.needs()
        return "; ".join(filter(None, [not_shown(count), words * (words != str(self.total))]))

    def working(self) -> str:
        root, records = self._root, iter(self._records)
        left = root.left if isinstance(root, Comparison) else root
        words = write(left, lambda _: str(_subtotal(*next(records))))
        return words if words == str(self.total) else f"{words} = {self.total}"

    def needs(self) -> str:
        if not isinstance(root := self._root, Comparison):
            return ""
        return f", needs {_NEEDS[root.sign].format(self.target)}"

    def __str__(self) -> str:
        records = iter(self._records)
        text = write(self._root, lambda term: term + _listed(*next(records)))
        return f"{text}: {self.total}, {self.grade}" if self.grade else f"{text} = {self.total}"


class TextRolls(Rolled):
    """The separate results of a text such as `6x 4d6kh3`."""

    def __init__(self, expressions: Sequence[Expression], dice: Dice) -> None:
        roller = Roller(dice)
        self.faces, self._results = roller.faces, [TextRoll(one, roller) for one in expressions]

    @property
    def results(self) -> Sequence[Rolled]:
        return self._results

    @property
    def total(self) -> int:  # type: ignore[override]
        raise Refusal("This text gives several results. Read each total from .results.")

    def __str__(self) -> str:
        return "\n".join(map(str, self.results))


def each_face(records: Sequence[Record]) -> Iterator[ShownDie]:
    for node, dice in records:
        if isinstance(node, Term):
            for die in as_dice(dice):
                for value, fate in _fates(die):
                    also = "exploded" in die.marks and fate in ("success", "failure")
                    yield ShownDie(_name(node), int(value), fate, exploded=also)


def _name(term: Term) -> str:
    if isinstance(term.sides, Die):
        return term.sides.name
    return f"d{term.sides}" if isinstance(term.sides, int) else "die"


def _subtotal(node: Term | Braces, dice: Sequence[RolledDie] | Sequence[int]) -> Value:
    kept = [die.value for die in as_dice(dice) if "dropped" not in die.marks]
    return sum(map(node.counting.score, kept) if node.counting else kept)


def _fates(die: RolledDie) -> list[tuple[Value, Mark]]:
    """The faces that were rerolled away, then those that make up the die's value."""
    gone: list[tuple[Value, Mark]] = []
    parts: list[Value] = []
    last: Mark = ""
    for how, number in die.steps or [("rolled", die.value)]:
        if how == "rerolled":
            gone += [(part, "rerolled") for part in parts]
        if how != "compounded":
            parts = []
        parts.append(number)
        last = "given" if how == "clamped" else ""
    if "replaced" in die.marks:
        return [*gone, *((part, "rerolled") for part in parts)]
    if "dropped" in die.marks:
        return [*gone, *((part, "dropped") for part in parts)]
    telling: tuple[Mark, ...] = ("success", "failure", "exploded")
    last = next((fate for fate in telling if fate in die.marks), last)
    return [*gone, *((part, "exploded") for part in parts[:-1]), (parts[-1], last)]


def _listed(node: Term | Braces, dice: Sequence[RolledDie] | Sequence[int]) -> str:
    if isinstance(node, Braces):
        return ""
    shown = list(map(_shown, as_dice(dice[:_MAX_DICE_SHOWN])))
    if len(dice) > _MAX_DICE_SHOWN:
        shown.append(f"and {len(dice) - _MAX_DICE_SHOWN:,} more")
    return f" [{', '.join(shown)}]"


def _shown(die: RolledDie) -> str:
    steps = [f"{_STEP_SIGNS.get(how, '→')}{number}" for how, number in die.steps or ()]
    if len(steps) > _MAX_STEPS_SHOWN:
        steps[_MAX_STEPS_SHOWN - 1 : -1] = "…"
    text = ("".join(steps) or str(die.value)) + "".join(_MARK_SIGNS.get(m, "") for m in die.marks)
    return f"({text})" if "dropped" in die.marks else text
