"""Rolling a move's strikes. Real dice come in this order: to hit, the amount, then the throws."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil, floor

from boxcars.core.rolls.attacks import CRITICAL, Aimed, AimedResult, kept
from boxcars.core.rolls.moves.strikes import (
    FAILED,
    LANDED,
    LANDS,
    SAVED,
    WAITING,
    Dealt,
    Landing,
    Plan,
    Strike,
)
from boxcars.dice import Dice, GivenDice
from boxcars.dice.sources import only_given, say_next
from boxcars.kit import Rounding

_LEFT_OUT = "Leave out the rest to have them rolled."

Key = tuple[int, str | None, int]
"""A strike's step, its target and its depth."""


class Playing:
    """One roll of a plan.

    If it is `padded`, it throws the dice of strikes that are not made too, so that which dice it
    takes tells nothing of a hidden number.
    """

    def __init__(self, plan: Plan, dice: Dice, *, padded: bool = False) -> None:
        self._plan, self._dice, self._padded = plan, dice, padded
        self._extra = plan.extra
        self._has_thrown = False
        self.landings: list[Landing] = []
        self.declared = False
        """The first roll to hit, or else the throw, passes with no dice."""
        self.throws_needlessly = False
        """A throw that fails with no roll takes its dice anyway."""
        self.average: Rounding | None = None
        """The first amount is its mean, rounded so."""
        self.rolls: Mapping[Key, AimedResult] = {}
        self.amounts: Mapping[Key, Dealt] = {}
        """For a reroll: what stands from the first roll."""
        self.parried: Mapping[str, int] = {}
        """What has since been added to each target's defence."""

    def run(self) -> list[Landing]:
        if self._plan.endurance:
            self._routine()
        else:
            for step, strikes in enumerate(self._plan.steps):
                self._step(step, 0, [(place, one, True) for place, one in enumerate(strikes)])
        return self.landings

    def _routine(self) -> None:
        plan = self._plan
        targets, taken, tags = list(plan.endurance), 0, frozenset[str]()
        is_over = False
        for step, strikes in enumerate(plan.steps):
            place, start = plan.place_of(step, targets[0], tags), len(self.landings)
            self._step(step, 0, [(place, strikes[place], not is_over)])
            for landing in self.landings[start:]:
                strike = plan.strike(landing.at)
                taken += landing.dealt(strike, strike.defences)
                tags |= {strike.tag.name} if strike.tag and landing.grade in LANDED else set()
            if taken >= plan.endurance[targets[0]]:
                is_over, taken, tags = len(targets) == 1, 0, frozenset()
                targets = targets[1:] or targets

    def _step(self, step: int, depth: int, strikes: Sequence[tuple[int, Strike, bool]]) -> None:
        """Each strike comes with its place, and with whether it is really made."""
        strikes = [one for one in strikes if one[2] or self._padded]
        shared: list[tuple[Strike, Dealt]] = []
        landed = []
        for place, strike, is_made in strikes:
            key, at = (step, strike.target, depth), (step, place, depth)
            if strike.hit:
                landing = self._attack(strike, key, at, is_made)
            else:
                alike = (done for one, done in shared if _rolls_as(one, strike))
                earlier = next(alike, None)
                # After a reroll, it may have been rolled first for a later target.
                keys = (
                    (step, one.target, depth) for _, one, _ in strikes if _rolls_as(one, strike)
                )
                stands = next(filter(self.amounts.__contains__, keys), key) if self.amounts else key
                amounts = earlier or self._amounts(strike, stands, False, is_made)
                shared += [(strike, amounts)] if amounts and not earlier else []
                grade, roll = self._throw(strike, key)
                landing = Landing(at, grade, roll, amounts, shared=earlier is not None)
            self.landings += [landing] * is_made
            if strike.then:
                landed.append((place, strike.then, is_made and landing.grade in LANDED))
        if landed:
            self._step(step, depth + 1, landed)

    def _next_dice(self, strike: Strike, what: str, *, is_shared: bool = False) -> Dice:
        # Whom a routine has moved on to would tell of a hidden number.
        is_named = strike.name and not (is_shared or (self._padded and self._plan.endurance))
        say_next(self._dice, strike.move + f" at {strike.name}" * bool(is_named) + f": {what}")
        if self._has_thrown:
            only_given(self._dice, 0, _LEFT_OUT)
        self._has_thrown = True
        return self._dice

    def _gate(self, strike: Strike, check: Aimed, key: Key, is_own: bool) -> AimedResult:
        if self.declared and is_own:
            self.declared = False
            return check.grant("down")
        what = "to hit" if strike.hit else "the saving throw"
        return self.rolls.get(key) or check.resolve(self._next_dice(strike, what))

    def _attack(self, strike: Strike, key: Key, at: tuple[int, int, int], is_made: bool) -> Landing:
        assert strike.hit
        roll = self._gate(strike, strike.hit, key, is_own=True)
        if bonus := self.parried.get(strike.target or ""):
            roll = strike.hit.against_more(roll, bonus)
        grade = str(roll.grade)
        if roll.success:
            return Landing(at, grade, roll, self._amounts(strike, key, grade == CRITICAL, is_made))
        is_given = isinstance(self._dice, GivenDice) and not self._dice.all_read
        is_alone = len(list(self._plan.every())) == 1
        is_plain_miss = is_alone and not is_given and strike.hit.is_forced(roll)
        if self._padded and not is_plain_miss and key not in self.rolls:
            self._amounts(strike, key, strike.hit.always_critical, False)
        return Landing(at, grade, roll)

    def _throw(self, strike: Strike, key: Key) -> tuple[str, AimedResult | None]:
        if strike.demand is None:
            return LANDS, None
        if strike.needless and self.throws_needlessly and not strike.waits:
            strike.needless.read().roll(self._dice)
        if strike.throw is None or strike.waits:
            return WAITING if strike.throw else FAILED, None
        roll = self._gate(strike, Aimed(check=strike.throw), key, is_own=not self._has_attack())
        return SAVED if roll.success else FAILED, roll

    def _has_attack(self) -> bool:
        return any(step[0].hit for step in self._plan.steps)

    def _amounts(self, strike: Strike, key: Key, critical: bool, counts: bool) -> Dealt | None:
        extra = self._extra if strike.damage and not key[2] else []
        if extra and counts:
            self._extra = []
        if not (parts := strike.amounts(extra, critical)):
            return None
        if key in self.amounts and self.amounts[key].extra == bool(extra):
            return self.amounts[key]
        faces: list[int] = []
        totals = []
        if self.average and (counts or self._plan.rolls_to_hit == 1):
            # Rounded as one sum, so that several kinds lose no more than one would.
            rounded, whole = ceil if self.average == "up" else floor, Fraction(0)
            for _, formula in parts:
                totals.append(-rounded(whole) + rounded(whole := whole + formula.odds().mean()))
            self.average = None
        else:
            what = "damage" if strike.damage else "healing"
            dice = self._next_dice(strike, what, is_shared=not strike.hit)
            for _, formula in parts:
                rolled = formula.roll(dice)
                totals.append(rolled.total or 0)
                kept(faces := faces + rolled.faces)
        by_kind: dict[str | None, int] = {}
        for (kind, _), total in zip(parts, totals, strict=True):
            by_kind[kind] = by_kind.get(kind, 0) + total
        damage = {kind: total for kind, total in by_kind.items() if kind is not None}
        return Dealt(damage, max(by_kind.get(None, 0), 0), faces, bool(extra))


def _rolls_as(one: Strike, other: Strike) -> bool:
    return one.damage == other.damage and one.heal == other.heal
