"""The middle step of a roll: a Check that is rolled, granted, or rolled a second time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

import boxcars.odds
from boxcars.campaign.crashes import guarded
from boxcars.campaign.rulebook import Rulebook
from boxcars.campaign.service.amounts import Amount
from boxcars.campaign.service.history import TakenBack
from boxcars.campaign.store.entry import AMOUNT, StoredRoll
from boxcars.dice import Dice, GivenDice
from boxcars.errors import NotAllowed, Refusal, RuleError
from boxcars.kit import Actor, Check, Result
from boxcars.kit.rule.action import returns_of
from boxcars.kit.state.documents import FILE_ROLL, as_json

if TYPE_CHECKING:
    from boxcars.odds import Distribution


def _with_subclasses(kind: type[Check[Any]]) -> Iterator[type[Check[Any]]]:
    yield kind
    for subclass in kind.__subclasses__():
        yield from _with_subclasses(subclass)


def _read_as(kind: type[Check[Any]], roll: StoredRoll) -> tuple[Check[Any], Result]:
    return (
        msgspec.convert(roll.check, kind, str_keys=True),
        msgspec.convert(roll.result, returns_of(kind.resolve), str_keys=True),
    )


def _has_its_fields(kind: type[Check[Any]], roll: StoredRoll) -> bool:
    return roll.check.keys() <= set(kind.__struct_encode_fields__)


def _gives_its_result(kind: type[Check[Any]], roll: StoredRoll) -> bool:
    try:
        check, result = _read_as(kind, roll)
        if as_json(check) != roll.check:
            return False
        again = result if roll.source == "granted" else check.resolve(GivenDice(roll.faces))
    except (msgspec.ValidationError, Refusal):
        return False
    return bool(again == result)


def restore(rulebook: Rulebook, roll: StoredRoll) -> tuple[Check[Any], Result]:
    """A stored roll's Check and result, as its rule's own types."""
    if roll.kind == AMOUNT:
        return _read_as(Amount, roll)
    if roll.kind == FILE_ROLL:
        from boxcars.rulefiles.check import FileCheck

        with guarded(f"Reading a stored roll of {roll.action}"):
            return _read_as(FileCheck, roll)
    if not (kinds := rulebook.action(roll.action).checks()):
        raise RuleError(f"{roll.action} no longer rolls. Load the rule as it was.")
    with guarded(f"Reading a stored roll of {roll.action}"):
        if roll.kind:
            every = (one for kind in kinds for one in _with_subclasses(kind))
            fitting = (kind for kind in every if kind.__qualname__ == roll.kind)
        else:
            # Format 1 does not say which of an action's kinds it was.
            alike = [kind for kind in kinds if _has_its_fields(kind, roll)]
            fitting = (kind for kind in alike if len(alike) == 1 or _gives_its_result(kind, roll))
        return _read_as(next(fitting, kinds[0]), roll)


class Attempt(msgspec.Struct, frozen=True):
    """A Check that is about to be rolled, granted, or rolled a second time."""

    action: str
    check: Check[Any]
    granted: Result | None = None
    first: Result | None = None
    """For a reroll: the result to beat."""
    without_first: TakenBack | None = None
    kind: str = ""
    """As in `StoredRoll`."""

    def resolve(self, dice: Dice) -> Result:
        check = self.check
        result: Result = (
            check.after_grant(self.granted, dice) if self.granted else check.resolve(dice)
        )
        return result

    def for_real_dice(self, by: Actor) -> "Attempt":
        if (seen := self.check.as_seen_by(by)) is None:
            raise NotAllowed(
                "Which dice that takes depends on a number that is hidden from you. Have them "
                "rolled for you, or ask the GM to enter yours."
            )
        return msgspec.structs.replace(self, check=seen)

    def standing(self, result: Result) -> Result:
        """The result that counts."""
        if self.first is None or self.check.stops_at_choice(result):
            return result
        better: Result = self.check.better(self.first, result)
        return better

    def odds(self) -> "Distribution[Any]":
        check = self.check
        if self.granted is not None:
            return check.granted_odds(self.granted)
        if self.first is not None:
            return check.reroll_odds(self.first)
        return check.odds()

    def successes(self) -> tuple[str, ...]:
        """The grades that count as a success."""
        check = self.check
        if (known := check.succeeding_grades()) is not None:
            return known
        if check.grades == Check.grades:
            return check.grades[1:]
        if type(check).odds is not Check.odds:
            return check.odds().successes  # It may be too big to enumerate.

        def winning_grade(dice: Dice) -> str:
            result = check.resolve(dice)
            return str(result.grade) if result.success else ""

        seen = dict(boxcars.odds.exact_odds(winning_grade).weights())
        return tuple(grade for grade in check.grades if grade in seen)
