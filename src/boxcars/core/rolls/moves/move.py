"""A move as a Check, and the saving throws that it leaves waiting as another."""

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, ClassVar, Self

import msgspec
from msgspec.structs import replace

import boxcars.odds
from boxcars.core.rolls.attacks import CRITICAL, HIT, MISS, AimedResult
from boxcars.core.rolls.moves import wording
from boxcars.core.rolls.moves.playing import Playing
from boxcars.core.rolls.moves.strikes import FAILED, LANDED, LANDS, SAVED, Landing, Plan, Strike
from boxcars.dice import Dice, GivenDice, Handful
from boxcars.errors import NotAllowed, Refusal
from boxcars.kit import Actor, Check, Report, Result, Rounding, ShownDie, Table
from boxcars.kit.game.damage import NO_DEFENCES
from boxcars.kit.play.check import SecondChance

if TYPE_CHECKING:
    from boxcars.odds import Distribution

_FOR_ALL = ("result.damage", "result.healing", "result.targets")


class Struck(msgspec.Struct, frozen=True, omit_defaults=True):
    """What anyone may know of one strike. Its damage is before the target's defences."""

    name: str
    move: str
    grade: str
    damage: int = 0
    healing: int = 0
    tag: str = ""


class MoveResult(Result, frozen=True, omit_defaults=True):
    """A move with one gate has that roll's `total`, `target` and `faces`."""

    total: int | None = None
    target: int | None = None
    damage: int | None = None
    """All that was rolled. It is 0 on a miss."""
    healing: int | None = None
    faces: list[int] = []
    damage_faces: list[int] = []
    targets: list[Struck] = []
    landings: list[Landing] = []
    average: Rounding | None = None
    """A point bought the first amount's mean, and not the gate."""


class Move(Check[MoveResult], frozen=True, kw_only=True):
    """Its outcome is its one gate's grade, or how many of several it passes, or its amount."""

    best_grade: ClassVar[tuple[str, ...]] = (MISS, HIT, CRITICAL)
    """Those of the roller's own gate, worst first."""

    plan: Plan
    padded: bool = False
    from_sheet: bool = False
    on_amount: bool = False
    """A point that is declared goes on the amount."""
    first: list[Landing] = []
    """For a reroll: the first roll, of which all stands but one gate or one amount."""
    parried: dict[str, int] = {}
    """What each target, by id, has since added to their defence. All of `first` then stands."""

    @property
    def lead(self) -> Strike:
        return self.plan.steps[0][0]

    @property
    def is_single(self) -> bool:
        return len(self.plan.steps) == len(self.plan.steps[0]) == 1

    @property
    def is_gated(self) -> bool:
        return any(step[0].hit or step[0].demand for step in self.plan.steps)

    # Other Checks fix these for their whole class.
    @property
    def grades(self) -> tuple[str, ...]:  # type: ignore[override]
        if not (self.is_single and self.is_gated):
            return ()
        return self.lead.hit.grades if self.lead.hit else (SAVED, FAILED)

    @property
    def reads_sheet(self) -> bool:  # type: ignore[override]
        return self.from_sheet

    @property
    def aimed_at(self) -> str | None:
        return self.lead.target if self.is_single and self.lead.damage else None

    def _hidden_from(self, by: Actor) -> list[Strike]:
        return [one for one in self.plan.every() if one.secret and not by.plays(one.target)]

    def is_known_to(self, by: Actor) -> bool:
        return not self._hidden_from(by)

    def allow_odds(self, by: Actor) -> None:
        if self.parried:
            raise Refusal("Those dice have been rolled, so there are no odds.")
        firsts = [one for step in self.plan.steps for one in step]
        for one in self._hidden_from(by):
            is_gate = one in firsts and (one.demand or (one.hit and one.hit.concealed))
            if is_gate or self.plan.endurance:
                raise NotAllowed(
                    "Those odds depend on a number that is hidden from you. Just roll."
                )

    def as_seen_by(self, by: Actor) -> Self | None:
        """None if the dice would show which roll first hits, or whether a routine moves on."""
        is_hidden = bool(self._hidden_from(by))
        is_once = (self.plan.extra or self.on_amount) and self.plan.rolls_to_hit > 1
        if is_hidden and (is_once or (self.first and len(self.plan.endurance) > 1)):
            return None
        steps = self.plan.steps if self.plan.endurance and is_hidden else []
        ways = ({repr([s.dice() for s in one.chain()]) for one in step} for step in steps)
        return None if any(len(way) > 1 for way in ways) else self

    def private_parts(self, parts: dict[str, str | None]) -> dict[str, str | None]:
        for hit in (one.hit for one in self.plan.every() if one.hit):
            is_plain = self.is_single and hit is self.lead.hit
            if is_plain or (hit.concealed and not hit.against):
                parts = hit.private_parts(parts)
        amounts = (one.amounts((), False) for one in self.plan.every() if one.secret)
        if any("[target." in formula.text for each in amounts for _, formula in each):
            parts |= {"reading": None}
        parts |= {"result.landings": None, "result.reroll": None}
        return {part: id for part, id in parts.items() if part not in _FOR_ALL}

    def _playing(self, dice: Dice, padded: bool, granted: MoveResult | None) -> Playing:
        playing = Playing(self.plan, dice, padded=padded)
        if granted:
            playing.average, playing.declared = granted.average, granted.average is None
        playing.parried = self.parried
        if (again := self._again(self.first)) or self.parried:
            keyed = {self._key(one): one for one in self.first}
            is_gate = again is not None and again.grade == self.best_grade[0]
            playing.rolls = {
                key: one.roll
                for key, one in keyed.items()
                if one.roll and not (is_gate and one is again)
            }
            playing.amounts = {
                key: one.amounts
                for key, one in keyed.items()
                if one.amounts and not one.shared and (is_gate or one is not again)
            }
        return playing

    def _key(self, landing: Landing) -> tuple[int, str | None, int]:
        return landing.at[0], self.plan.strike(landing.at).target, landing.at[2]

    def _again(self, landings: Sequence[Landing]) -> Landing | None:
        """What a reroll is of: the first miss, or else the first amount that had dice."""
        if self.parried:
            return None
        missed = (one for one in landings if one.grade == self.best_grade[0])
        rolled = (one for one in landings if one.amounts and one.amounts.faces)
        return next(missed, None) or next(rolled, None)

    def _play(self, dice: Dice, granted: MoveResult | None = None) -> MoveResult:
        def run(padded: bool, needless: bool, dice: Dice) -> list[Landing]:
            playing = self._playing(dice, padded, granted)
            playing.throws_needlessly = needless
            return playing.run()

        way = self.padded, False
        if isinstance(dice, GivenDice):
            # People throw a roll to hit and its damage together, and give both after a miss. They
            # also throw for each target, though one is sure to fail.
            has_needless = any(one.needless for one in self.plan.every())
            ways = dict.fromkeys(product((self.padded, True), (False, has_needless)))
            fitting = (one for one in ways if len(ways) > 1 and dice.fits(partial(run, *one)))
            way = next(fitting, way)
            if granted or not dice.all_read:
                dice.roll_the_rest()
        result = self._result(run(*way, dice))
        return replace(result, average=granted.average) if granted else result

    def _result(self, landings: list[Landing]) -> MoveResult:
        strikes = [self.plan.strike(one.at) for one in landings]
        rolled = [one.amounts for one in landings if one.amounts and not one.shared]
        gates = [one.grade for one in landings if not one.at[2]]
        roll = landings[0].roll if self.is_single and self._is_own(self.lead) else None
        roll = roll or AimedResult()
        return MoveResult(
            grade=gates[0] if self.grades else None,
            success=any(grade in LANDED for grade in gates) if self.is_gated else None,
            total=roll.total,
            target=roll.target,
            faces=roll.faces,
            damage=sum(one.plain for one in rolled) if any(s.damage for s in strikes) else None,
            healing=sum(one.healing for one in rolled) if any(s.heal for s in strikes) else None,
            damage_faces=[face for one in rolled for face in one.faces],
            targets=[
                _struck(*pair) for pair in zip(strikes, landings, strict=True) if pair[0].name
            ],
            landings=landings,
        )

    def _is_own(self, strike: Strike) -> bool:
        """Whether its gate is the roller's roll."""
        return strike.hit is not None

    def resolve(self, dice: Dice) -> MoveResult:
        return self._play(dice)

    def luck_on(self, part: str) -> Self:
        return replace(self, on_amount=part == "damage")

    def grant(self, rounding: Rounding) -> MoveResult:
        firsts = [step[0] for step in self.plan.steps]
        if not self.on_amount and any(map(self._is_own, firsts)):
            return MoveResult(success=True)
        if not any(one.damage or one.heal for one in self.plan.every()):
            raise Refusal(f"{self.lead.move} has no such roll of its own. Keep the point.")
        return MoveResult(average=rounding)

    def after_grant(self, result: MoveResult, dice: Dice) -> MoveResult:
        return self._play(dice, result)

    def second_chance(self, result: MoveResult) -> SecondChance:
        again = self._again(result.landings)
        return "" if again is None else "failure" if again.grade == self.best_grade[0] else "amount"

    def as_things_stand(self, table: Table) -> Self:
        """A player may reroll what the GM rolled for them."""
        return replace(self, padded=bool(self._hidden_from(table.by)))

    def for_reroll(self, first: MoveResult) -> Self:
        return replace(self, first=first.landings)

    def rank(self, result: MoveResult) -> tuple[int, ...]:
        """By the one thing that a reroll is of."""
        again = self._again(self.first or result.landings)
        for one in result.landings:
            if again and self._key(one) == self._key(again):
                if again.grade != self.best_grade[0]:
                    return (one.amounts.plain + one.amounts.healing if one.amounts else 0,)
                return (self.best_grade.index(one.grade),)
        return ()

    def better(self, first: MoveResult, second: MoveResult) -> MoveResult:
        return second if self.parried else super().better(first, second)

    def apply(self, table: Table, result: MoveResult) -> None:
        from boxcars.core.rolls.moves.landing import land

        land(table, self.plan, result.landings, may_react=not self.first)

    def outcome(self, result: MoveResult) -> Hashable:
        if self.grades:
            return result.grade
        if self.is_gated:
            return sum(one.grade in LANDED for one in result.landings if not one.at[2])
        amounts = result.landings[0].amounts
        return amounts.plain + amounts.healing if amounts else LANDS

    def succeeding_grades(self) -> tuple[str, ...]:
        return self.grades[1:]

    def odds(self) -> "Distribution[Any]":
        from boxcars.core.rolls.moves.odds import amount_odds, prospects

        if self.is_single and self.lead.hit:
            return self.lead.hit.odds()
        if not self.is_gated:
            return amount_odds(self.lead, self.plan.extra)
        passed = prospects(self.plan).passed
        if not self.grades:
            return boxcars.odds.Distribution(passed)
        named = {self._grade_for(count): chance for count, chance in passed.items()}
        return boxcars.odds.Distribution(named).ordered(self.grades, self.succeeding_grades())

    def _grade_for(self, landed: int) -> str:
        return self.grades[landed]

    def granted_odds(self, granted: MoveResult) -> "Distribution[Any]":
        from boxcars.core.rolls.moves.odds import prospects

        if granted.average is None and not self.is_single:
            return boxcars.odds.Distribution(prospects(self.plan, declared=True).passed)
        if granted.average and self.is_gated:
            return self.odds()
        return boxcars.odds.Distribution(
            {self.outcome(self.after_grant(granted, GivenDice(()))): 1}
        )

    def reroll_odds(self, first: MoveResult) -> "Distribution[Any]":
        """Of the one thing that is rolled again."""
        from boxcars.core.rolls.moves.odds import amount_odds

        again = self._again(first.landings)
        assert again
        strike = self.plan.strike(again.at)
        if again.grade == self.best_grade[0] or again.amounts is None:
            return replace(self, plan=Plan(steps=[[strike]])).odds()
        extra, had = self.plan.extra * again.amounts.extra, self.rank(first)[0]
        return amount_odds(strike, extra, again.grade == CRITICAL).map(lambda one: max(one, had))

    def beside_odds(self, table: Table) -> Report | None:
        from boxcars.core.rolls.moves.odds import report

        each = report(self.plan, {one.target for one in self._hidden_from(table.by)})
        if each is None or self.is_single or not self.is_gated:
            return each
        return Report(each.data, ["That is how many times it lands.", *each.blocks])

    def show(self, result: MoveResult, thrown: Sequence[Handful]) -> list[ShownDie]:
        return wording.dice(self.plan, result.landings)

    def reading(self, result: MoveResult) -> str:
        return wording.reading(self.plan, result.landings, self._is_own)

    def verdict(self, result: MoveResult) -> str:
        if self.is_single and self.lead.hit and (roll := result.landings[0].roll):
            dealt = result.landings[0].amounts
            damage = dealt.plain if dealt and self.lead.damage else None
            return self.lead.hit.verdict(replace(roll, damage=damage))
        return wording.verdict(self.plan, result.landings)


def _struck(strike: Strike, landing: Landing) -> Struck:
    has_landed = landing.grade in LANDED
    return Struck(
        strike.name,
        strike.move,
        landing.grade,
        landing.dealt(strike, NO_DEFENCES),
        landing.amounts.healing if landing.amounts and has_landed else 0,
        strike.tag.name
        if strike.tag and has_landed and not (strike.tag.hidden or strike.immune)
        else "",
    )


class Throws(Move, frozen=True, kw_only=True):
    """Saving throws that waited, each as one step. Here the roller is the target."""

    best_grade: ClassVar[tuple[str, ...]] = (FAILED, SAVED)

    @property
    def grades(self) -> tuple[str, ...]:  # type: ignore[override]
        return Check.grades if self.is_single else ()

    @property
    def aimed_at(self) -> None:
        return None

    def is_known_to(self, by: Actor) -> bool:
        return by.gm

    def allow_odds(self, by: Actor) -> None:
        """A throw's odds are its thrower's own."""

    def _is_own(self, strike: Strike) -> bool:
        return any(strike is step[0] for step in self.plan.steps)

    def _again(self, landings: Sequence[Landing]) -> Landing | None:
        return next((one for one in landings[:1] if one.grade == FAILED and one.roll), None)

    def _result(self, landings: list[Landing]) -> MoveResult:
        result, is_made = super()._result(landings), landings[0].grade == SAVED
        if not self.is_single:
            return replace(result, success=None)
        return replace(result, grade=self.grades[is_made], success=is_made)

    def _grade_for(self, landed: int) -> str:
        return self.grades[1 - landed]

    def luck_on(self, part: str) -> Self:
        return Check.luck_on(self, part)

    def grant(self, rounding: Rounding) -> MoveResult:
        if self.lead.throw is None:
            raise Refusal("That throw fails with no roll. Keep the point.")
        return super().grant(rounding)

    def beside_odds(self, table: Table) -> None:
        return None

    def verdict(self, result: MoveResult) -> str:
        if not self.is_single:
            gates = [one.grade for one in result.landings if not one.at[2]]
            return f"{gates.count(SAVED)} of {len(gates)} saved"
        return str(result.grade).capitalize() + f" ({result.total})" * (result.total is not None)
