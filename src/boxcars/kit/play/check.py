"""A Check is a roll with every number fixed. Play, replay and odds all resolve the same one."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Self, TypeVar

import msgspec

import boxcars.odds
from boxcars.dice import Dice, Handful, ShownDie
from boxcars.errors import NotAllowed, Refusal
from boxcars.kit.play.effects import Effect
from boxcars.kit.play.report import Report
from boxcars.kit.play.table import Table
from boxcars.kit.state.actor import Actor
from boxcars.kit.state.character import Character

if TYPE_CHECKING:
    from boxcars.odds import Distribution

BLIND_RESULT = "blind result"
"""The kind of follow-up that holds a blind roll's consequences for the GM."""

NOT_ON_THAT_TARGET = "That roll cannot be made on that target. The GM can see why."
Rounding = Literal["down", "up"]
SecondChance = Literal["", "failure", "doubt", "amount"]
"""`doubt` is for a roll with no target, and `amount` for the damage or healing of a success."""


class Result(msgspec.Struct, frozen=True, kw_only=True):
    """How a Check came out. Subclass it to add fields."""

    grade: str | None = None
    success: bool | None = None
    """None when the roll has no target."""


def _own_fields(result: Result) -> dict[str, Any]:
    fields = msgspec.structs.asdict(result)
    return {name: fields[name] for name in fields if name not in Result.__struct_fields__}


def _only_number(result: Result) -> int | None:
    """A result's `total`, or else its one whole number."""
    numbers = {name: one for name, one in _own_fields(result).items() if type(one) is int}
    return next(iter(numbers.values())) if len(numbers) == 1 else numbers.get("total")


ResultT = TypeVar("ResultT", bound=Result)


class Check(msgspec.Struct, Generic[ResultT], frozen=True, kw_only=True):
    """Frozen, storable data and the function that rolls it. Only `resolve` must be written."""

    grades: ClassVar[tuple[str, ...]] = ("failure", "success")
    """The grades that results can have, worst first."""
    open_to_luck: ClassVar[bool] = True
    """Other rules may waive this roll or offer a reroll."""
    may_be_blind: ClassVar[bool] = True
    """False if the roller could read the result off their own sheet."""
    reads_sheet: ClassVar[bool] = True
    """Its numbers come from the roller's sheet, so players are not shown a monster's."""

    stored_kind: ClassVar[str] = ""
    """What the log calls it, if it can be read back without its action."""

    character: str | None = None
    """The id of whoever rolls."""

    def resolve(self, dice: Dice) -> ResultT:
        """Roll. This reads nothing but the Check and the dice, and changes nothing."""
        raise NotImplementedError(f"{type(self).__name__} must define resolve()")

    def effects(self, result: ResultT) -> Sequence[Effect]:
        """The consequences that follow from the result alone. Advice plans with these too."""
        return ()

    def apply(self, table: Table, result: ResultT) -> None:
        """Turn a result into consequences. A better reroll takes back what this does."""
        table.apply(self.effects(result))

    def may_pay_midway(self) -> bool:
        """Whether it may spend something on its way, which a reroll would then be without."""
        return False

    def apply_for_good(self, table: Table, result: ResultT) -> None:
        """Bring about what stays even if a reroll replaces this result, or if it is no better."""

    @property
    def aimed_at(self) -> str | None:
        """The id of a target, without whom there is no reroll."""
        return None

    def as_things_stand(self, table: Table) -> Self:
        """For a reroll: with what it must read afresh from the sheets. It may refuse.

        The table is without the first roll's consequences, and is thrown away.
        """
        return self

    def as_seen_by(self, by: Actor) -> Self | None:
        """A stand-in to try real dice on, if which dice it takes would give a hidden number away.

        None if they cannot give real dice for it at all.
        """
        return self

    def is_known_to(self, by: Actor) -> bool:
        """False if it holds a number that is hidden from them, and so its odds are too."""
        return True

    def allow_odds(self, by: Actor) -> None:
        if not self.is_known_to(by):
            raise NotAllowed("Those odds depend on a number that is hidden from you. Just roll.")

    def private_parts(self, parts: dict[str, str | None]) -> dict[str, str | None]:
        """Change which parts of its entry are private, each to a character's player or the GM."""
        return parts

    def stops_at_choice(self, result: ResultT) -> bool:
        """Whether the roll has stopped at a choice. If so, `ask_choice` stands in for `apply`."""
        return False

    def ask_choice(self, table: Table, result: ResultT) -> None:
        """Offer the choice, to be answered by an action that returns `Resume`."""

    def after_choice(self, table: Table, result: ResultT, answer: str) -> Self:
        """Pay for the answer, and give the Check that goes on from where `result` stopped."""
        raise NotImplementedError(f"{type(self).__name__} must define after_choice()")

    def second_chance(self, result: ResultT) -> SecondChance:
        """What a reroll would be for, if for anything."""
        return "" if result.success else "doubt" if result.success is None else "failure"

    def luck_on(self, part: str) -> Self:
        """The Check whose `grant` stands in for that part of it: the hit, or the damage."""
        if part != "hit":
            raise Refusal("That roll has no damage apart from it. Spend the point on all of it.")
        return self

    def for_reroll(self, first: ResultT) -> Self:
        """The Check that a reroll resolves: the whole roll, if this is just its last part."""
        return self

    def for_log(self, thrown: Sequence[Handful]) -> Self:
        """What to store. A large Check that is never rerolled may keep just what came up."""
        return self

    def grant(self, rounding: Rounding) -> ResultT:
        """A plain success with no roll: by default, the least result that succeeds."""
        successes = [
            result for result, _ in boxcars.odds.exact_odds(self.resolve).items() if result.success
        ]
        if not successes:
            raise Refusal("This roll has no success to grant. Roll it instead.")
        return min(successes, key=self.rank)

    def after_grant(self, result: ResultT, dice: Dice) -> ResultT:
        """Roll what a granted success still leaves to the dice, such as a hit's damage."""
        return result

    def rank(self, result: ResultT) -> tuple[int, ...]:
        """Higher is better."""
        if result.grade:
            return (self.grades.index(result.grade),)
        if type(self).rank is not Check.rank:
            return ()  # The rule's own rank says what else counts.
        number = _only_number(result) if result.success is None else result.success
        return () if number is None else (number,)

    def better(self, first: ResultT, second: ResultT) -> ResultT:
        """On a tie the first stands."""
        return second if self.rank(second) > self.rank(first) else first

    def outcome(self, result: ResultT) -> Hashable:
        """What the odds are given for."""
        if result.grade is not None:
            return result.grade
        if result.success is not None:
            return Check.grades[result.success]
        if (number := _only_number(result)) is not None:
            return number
        return ", ".join(f"{name} {value}" for name, value in _own_fields(result).items())

    def succeeding_grades(self) -> tuple[str, ...] | None:
        """The grades that succeed, if they are known without rolling."""
        return None

    def odds(self) -> "Distribution[Any]":
        """The exact odds of each outcome."""
        return self._odds_of(self.resolve)

    def granted_odds(self, granted: ResultT) -> "Distribution[Any]":
        return boxcars.odds.Distribution({self.outcome(granted): 1})

    def beside_odds(self, table: Table) -> Report | None:
        """What else to say when its odds are asked for."""
        return None

    def results(self) -> Iterable[tuple[ResultT, int]]:
        """Each result that may have consequences of its own, with its weight, for advice."""
        return boxcars.odds.exact_odds(self.resolve).weights()

    def reroll_odds(self, first: ResultT) -> "Distribution[Any]":
        """The exact odds of the outcome that stands, if `first` is rerolled."""
        return self._odds_of(lambda dice: self.better(first, self.resolve(dice)))

    def _odds_of(self, roll: Callable[[Dice], ResultT]) -> "Distribution[Any]":
        successes = set()

        def outcome(dice: Dice) -> Hashable:
            found = self.outcome(result := roll(dice))
            if result.success:
                successes.add(found)
            return found

        odds = boxcars.odds.exact_odds(outcome)
        return odds if odds.numeric else odds.ordered(self.grades, successes or None)

    def reading(self, result: ResultT) -> str:
        """What the dice came to, such as `3 + 4 = 7, needs 9`. By default, a graded `total`."""
        total = getattr(result, "total", None)
        return f"Total {total}" if result.grade and isinstance(total, int) else ""

    def verdict(self, result: ResultT) -> str:
        """The result in words."""
        outcome = self.outcome(result)
        return f"Total {outcome}" if isinstance(outcome, int) else str(outcome).capitalize()

    def show(self, result: ResultT, thrown: Sequence[Handful]) -> list[ShownDie]:
        """The dice to draw."""
        return [ShownDie(die, face) for die, faces in thrown for face in faces]


class Reroll(msgspec.Struct, frozen=True):
    """Returned by an action: resolve that entry's Check again, and let the better result stand."""

    entry: int


class Revise(msgspec.Struct, frozen=True):
    """Returned by an action: change that entry's Check, which then judges its old dice again."""

    entry: int
    change: Callable[[Any], Any]


class Instead(msgspec.Struct, frozen=True):
    """Returned by an action: make another action's roll for that character, by id."""

    action: str
    character: str
    arguments: dict[str, Any]


class Resume(msgspec.Struct, frozen=True):
    """Returned by an action: go on with the roll that stopped at a choice in that entry."""

    entry: int
    answer: str


class Undo(msgspec.Struct, frozen=True):
    """Returned by an action: take back that entry, or the latest that stands."""

    entry: int | None
    then: Callable[[Table], None]
    """Puts right what the entry's going has left hanging."""


class Redo(msgspec.Struct, frozen=True):
    """Returned by an action: take back the latest undo."""


class Settle(msgspec.Struct, frozen=True):
    """Returned by an action: apply the result of that entry's blind roll."""

    entry: int


class Roll(msgspec.Struct, frozen=True):
    """A roll that was just made, as other rules hear of it."""

    check: Check[Any]
    result: Result
    character: Character | None
    how: Literal["rolled", "granted", "rerolled"]
    blind: bool
    dice: Sequence[Handful] = ()
