"""A check against a number on another's sheet, and the roll to hit."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace

import boxcars.odds
from boxcars.dice import Dice, GivenDice, Handful
from boxcars.dice.keyed import MAX_FACES_KEPT
from boxcars.dice.shown import first_dice
from boxcars.errors import TooLarge
from boxcars.formula import StoredFormula
from boxcars.kit import Actor, Check, Result, Rounding, ShownDie, Table
from boxcars.kit.game.damage import deal
from boxcars.kit.game.life import life_of
from boxcars.kit.play.host import NaturalRule
from boxcars.text.values import MAX_NUMBER

if TYPE_CHECKING:
    from boxcars.formula.natural import Natural
    from boxcars.odds import Distribution

MISS, HIT, CRITICAL = "miss", "hit", "critical"


class AimedResult(Result, frozen=True, omit_defaults=True):
    """A declared success has no total. Only an attack has `damage`, which is 0 on a miss."""

    total: int | None = None
    target: int | None = None
    damage: int | None = None
    faces: list[int] = []
    damage_faces: list[int] = []


class Aimed(Check[AimedResult], frozen=True):
    """A check at a target."""

    check: StoredFormula
    target: str | None = None
    """The id of whoever it is aimed at."""
    against: str = ""
    """The name of the target's number, if that is not for everyone and is all that it must meet."""
    concealed: bool = False
    """Its check holds a number that only the GM and the target's player may know."""
    from_sheet: bool = False
    """Its own numbers are a sheet's, and that sheet is not open to everyone."""

    @property
    def reads_sheet(self) -> bool:  # type: ignore[override]
        return self.from_sheet

    @property
    def aimed_at(self) -> str | None:
        return self.target

    def is_known_to(self, by: Actor) -> bool:
        return not self.concealed or by.plays(self.target)

    def private_parts(self, parts: dict[str, str | None]) -> dict[str, str | None]:
        if not self.concealed:
            return parts
        own = ["result.target", "result.reroll"]
        own += [] if self.against else ["result.total", "reading", "explanation"]
        # What is secret on two counts is for the GM alone.
        return parts | {part: None if part in parts else self.target for part in own}

    def resolve(self, dice: Dice) -> AimedResult:
        rolled = self.check.read().roll(dice)
        is_met, faces = bool(rolled.success), kept(rolled.faces)
        grade, total, target = self.grades[is_met], rolled.total, rolled.target
        return AimedResult(grade=grade, success=is_met, total=total, target=target, faces=faces)

    def grant(self, rounding: Rounding) -> AimedResult:
        return AimedResult(grade=self.grades[1], success=True)

    def apply(self, table: Table, result: AimedResult) -> None:
        if self.against and self.target and result.target is not None:
            target = table.cast[self.target]
            table.tell(target, f"{target}'s {self.against} is {result.target}.")

    def succeeding_grades(self) -> tuple[str, ...]:
        return self.grades[1:]

    def chances(self) -> dict[str, Fraction]:
        """Of each grade."""
        chance = chance_of(self.check)
        return {self.grades[0]: 1 - chance, self.grades[1]: chance}

    def by_face(self, natural: "Natural | None") -> Iterable[tuple[int | None, Fraction, Fraction]]:
        """As `Natural.odds`, also for a check that has no d20."""
        return natural.odds() if natural else [(None, Fraction(1), chance_of(self.check))]

    def odds(self) -> "Distribution[Any]":
        return boxcars.odds.Distribution(self.chances()).ordered(
            self.grades, self.succeeding_grades()
        )

    def reroll_odds(self, first: AimedResult) -> "Distribution[Any]":
        better = self.odds().map(lambda grade: max(grade, first.grade, key=self.grades.index))
        return better.ordered(self.grades, self.succeeding_grades())

    def show(self, result: AimedResult, thrown: Sequence[Handful]) -> list[ShownDie]:
        return first_dice(self.check.read().replay(result.faces).dice()) if result.faces else []

    def reading(self, result: AimedResult) -> str:
        if result.total is None and not result.faces:
            return ""
        rolled = self.check.read().replay(result.faces)
        if self.against:
            return ", ".join(filter(None, [rolled.working(), f"against {self.against}"]))
        return rolled.working() + rolled.needs()

    def verdict(self, result: AimedResult) -> str:
        shows_total = result.total is not None and (bool(self.against) or not self.concealed)
        return str(result.grade).capitalize() + f" ({result.total})" * shows_total


class ToHit(Aimed, frozen=True, kw_only=True):
    """A roll to hit, in which the face of a d20 may decide."""

    grades: ClassVar[tuple[str, ...]] = (MISS, HIT, CRITICAL)

    natural_20: NaturalRule = "off"
    critical: int | None = None
    """The lowest face that is a critical hit, if the move says."""
    always_critical: bool = False

    def resolve(self, dice: Dice) -> AimedResult:
        result = super().resolve(dice)
        grade, _ = self._grade(self._face(result), bool(result.success))
        return replace(result, grade=grade, success=grade != MISS)

    def grant(self, rounding: Rounding) -> AimedResult:
        return AimedResult(grade=self._grade(None, True)[0], success=True)

    def is_forced(self, result: AimedResult) -> bool:
        """Whether the d20's face alone decided it."""
        return self._grade(self._face(result), True)[1]

    def may_be_turned(self, result: AimedResult) -> bool:
        """It is a hit that a higher defence could have stopped."""
        has_numbers = result.total is not None and result.target is not None
        return bool(result.success) and has_numbers and not self.is_forced(result)

    def against_more(self, result: AimedResult, bonus: int) -> AimedResult:
        """The same roll, had the defence been that much higher."""
        if result.total is None or result.target is None:
            return result
        result = replace(result, target=result.target + bonus)
        is_turned = self.may_be_turned(result) and (result.total or 0) < (result.target or 0)
        return replace(result, grade=MISS, success=False) if is_turned else result

    def chances(self) -> dict[str, Fraction]:
        natural, chances = self._natural(), dict.fromkeys(self.grades, Fraction(0))
        for face, chance, met in self.by_face(natural):
            chances[self._grade(face, True)[0]] += chance * met
            chances[self._grade(face, False)[0]] += chance * (1 - met)
        return chances if natural else {grade: p for grade, p in chances.items() if p}

    def reading(self, result: AimedResult) -> str:
        forced = f"a natural {self._face(result)}" * self.is_forced(result)
        return "; ".join(filter(None, [super().reading(result), forced]))

    def verdict(self, result: AimedResult) -> str:
        if not (result.success and result.damage is not None):
            return super().verdict(result)
        return f"{'Critical hit' if result.grade == CRITICAL else 'Hit'} for {result.damage}"

    def _natural(self) -> "Natural | None":
        return self.check.read().natural() if self.natural_20 != "off" or self.critical else None

    def _face(self, result: AimedResult) -> int | None:
        natural = self._natural() if result.faces else None
        return natural and natural.face(result.faces)

    def _grade(self, face: int | None, is_met: bool) -> tuple[str, bool]:
        hit = CRITICAL if self.always_critical else HIT
        if face and face >= (self.critical or 20):
            return CRITICAL if self.critical or self.natural_20 == "double" else hit, True
        return hit if is_met and face != 1 else MISS, face == 1


class Attack(ToHit, frozen=True, kw_only=True):
    """An attack as format 2 stored it. It can still be verified, settled and rerolled."""

    damage: StoredFormula

    def resolve(self, dice: Dice) -> AimedResult:
        result = replace(super().resolve(dice), damage=0)
        if result.success:
            return self._with_damage(result, dice)
        if isinstance(dice, GivenDice) and not dice.all_read:
            self._with_damage(result, dice)
        return result

    def after_grant(self, result: AimedResult, dice: Dice) -> AimedResult:
        return self._with_damage(self.grant("down"), dice)

    def apply(self, table: Table, result: AimedResult) -> None:
        super().apply(table, result)
        if result.success and self.target and life_of(table, target := table.cast[self.target]):
            deal(table, target, {"": result.damage or 0}, lead=f"{target} takes")

    def _with_damage(self, result: AimedResult, dice: Dice) -> AimedResult:
        if isinstance(dice, GivenDice):
            dice.roll_the_rest()
        damage = self.damage.read()
        rolls = [
            one.roll(dice) for one in (damage.doubled() if result.grade == CRITICAL else [damage])
        ]
        total = min(max(sum(one.total or 0 for one in rolls), 0), MAX_NUMBER)
        return replace(result, damage=total, damage_faces=[n for one in rolls for n in one.faces])


def chance_of(check: StoredFormula) -> Fraction:
    formula = check.read()
    return sum(map(formula.odds().p, formula.successes), Fraction(0))


def kept(faces: list[int]) -> list[int]:
    if len(faces) > MAX_FACES_KEPT:
        raise TooLarge(f"A roll at a target takes at most {MAX_FACES_KEPT:,} dice. Use fewer.")
    return faces
