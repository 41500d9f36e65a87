"""The rules of a fight with hit points. They are written once, for solving and for simulating.

A position packs the whole fight into one number. From the low end it has a bit for each fighter who
is up, then each one's life, points and supplies, and at the top a count of each event. A turn is a
few stages, each of which changes the position by what a `Roll` gives it.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from boxcars.core.forecast.fighters import Burst, Combatant, Cost, Tactic, Toss
from boxcars.kit.advice import DOWN, HIT, SPENT

STALEMATE = "stalemate"
Roll = Callable[[Toss], Any]
Stage = Callable[[int, Roll], int]
_Chains = dict[int, list[tuple[Toss, int]]]
"""The links on each target, each with what its cost takes off the position."""
_COUNT_BITS = 32


class BitField(NamedTuple):
    """The place of one number in a position."""

    shift: int
    mask: int

    def of(self, position: int) -> int:
        return (position & self.mask) >> self.shift


class Chair(NamedTuple):
    """A place in the round. Its turn is taken if the position's bits `when` come to `equal`."""

    who: int | None
    when: int
    equal: int
    upkeep: Stage | None


class Lineup(NamedTuple):
    """Who goes when. Fighters are numbered with the party first."""

    fighters: Sequence[int]
    now: int = 0
    """How many of them have had this round's turn."""
    begun: bool = False
    """The turn at hand has had its upkeep."""
    lead: Toss | None = None
    """If the sides roll in each round: whether the monsters go first."""
    is_rolled: bool = True
    """For the round at hand."""


class Melee:
    """`chairs` start at the turn at hand, and the round ends with the one at `last`."""

    def __init__(
        self, party: Sequence[Combatant], monsters: Sequence[Combatant], order: Lineup
    ) -> None:
        self.party, self.monsters, self.fighters = party, monsters, [*party, *monsters]
        self.wounds = [one.wounds for one in self.fighters]
        self.width = everyone = len(self.fighters)
        self.heroes = (1 << len(party)) - 1
        self.foes = (1 << everyone) - 1 - self.heroes
        self.enemies = [self.foes] * len(party) + [self.heroes] * len(monsters)
        self.start = self.heroes | self.foes
        self.lives = [self._bits(one.ways, 1) for one in self.wounds]
        self.points = [self._bits(one.points, one.points) for one in self.fighters]
        self.supplies = [
            {name: self._bits(one.most, one.left) for name, one in fighter.supplies.items()}
            for fighter in self.fighters
        ]
        self.means = [
            sum(bits.mask for bits in (points, *supplies.values()))
            for points, supplies in zip(self.points, self.supplies, strict=True)
        ]
        """The bits of all that each can spend."""
        self.sight = [1 << who | self.enemies[who] | self.means[who] for who in range(everyone)]
        """The bits by which each chooses what to do."""
        self.shape = self.heroes + self.foes + sum(self.means)
        self._seat(order)
        self._events = list(product((DOWN, HIT, SPENT), range(everyone)))
        self._one = {key: 1 << self.width + n * _COUNT_BITS for n, key in enumerate(self._events)}
        self._hurt = [self._hurting(who) for who in range(everyone)]
        self.options, self.is_stuck = cache(self._options), cache(self._is_stuck)
        self._stages = cache(self._new_stages)

    def _bits(self, most: int, first: int) -> BitField:
        bits = BitField(self.width, (1 << most.bit_length()) - 1 << self.width)
        self.width += most.bit_length()
        self.start += first << bits.shift
        return bits

    def _seat(self, order: Lineup) -> None:
        def chair(who: int, bit: int = 0, value: int = 0) -> Chair:
            upkeep = partial(self._upkeep, who) if self.fighters[who].has_upkeep else None
            return Chair(who, 1 << who | bit, 1 << who | bit * value, upkeep)

        heroes, now, who = len(self.party), order.now, order.fighters[order.now]
        self.begun = self._bits(1, order.begun and self.fighters[who].has_upkeep).mask
        self.lead, self.rerolls = 0, order.lead is not None
        chairs = [chair(one) for one in order.fighters]
        if toss := order.lead:
            is_second = order.fighters[0] >= heroes
            lead = self.lead = self._bits(1, is_second).mask
            chairs = [
                Chair(None, 0, 0, lambda position, roll: position & ~lead | lead * roll(toss)),
                *(chair(one, lead, 0) for one in range(heroes)),
                *(chair(one) for one in range(heroes, len(self.fighters))),
                *(chair(one, lead, 1) for one in range(heroes)),
            ]
            now = order.is_rolled * (1 + who + len(self.fighters) * (is_second and who < heroes))
        self.chairs, self.last = chairs[now:] + chairs[:now], len(chairs) - 1 - now

    def events(self, position: int) -> Iterator[tuple[Hashable, int]]:
        """Each that it has counted, and how often."""
        counts = position >> self.width
        for event in self._events if counts else ():
            counts, times = divmod(counts, 1 << _COUNT_BITS)
            if times:
                yield event, times

    def standing(self, position: int, side: int) -> list[int]:
        return [one for one in range(len(self.fighters)) if (position & side) >> one & 1]

    def _hurting(self, who: int) -> Callable[[int, int], int]:
        (shift, mask), struck = self.lives[who], self.wounds[who].struck
        hit, fall = self._one[HIT, who], self._one[DOWN, who]
        others = ~(1 << who | mask | self.means[who])

        def hurt(position: int, damage: int) -> int:
            if not (was := (position & mask) >> shift):
                return position
            if now := struck(was, damage):
                return position + (now - was << shift) + hit
            return (position & others) + hit + fall

        return hurt

    def _upkeep(self, who: int, position: int, roll: Roll) -> int:
        if position & self.begun:
            return position - self.begun
        fighter, life = self.fighters[who], self.lives[who]
        for name, supply in fighter.supplies.items():
            bits = self.supplies[who][name]
            if supply.refill and bits.of(position) < supply.most and roll(supply.refill):
                position = position & ~bits.mask | supply.most << bits.shift
        for toss in fighter.hurts:
            if life.of(position) and (damage := roll(toss)):
                position = self._hurt[who](position, damage) - self._one[HIT, who]
        for toss in fighter.heals:
            if was := life.of(position):
                position += self.wounds[who].changed(was, roll(toss)) - was << life.shift
        return position

    def best(self, who: int, position: int) -> int | None:
        """Which tactic has the highest mean damage, of those that they can pay for."""
        fighter, enemies = self.fighters[who], self.standing(position, self.enemies[who])
        left = {name: bits.of(position) for name, bits in self.supplies[who].items()}

        def worth(tactic: Tactic) -> tuple[Fraction, int]:
            ids = [self.fighters[one].id for one in enemies[: tactic.targets]]
            can_pay = all(left[name] >= count for name, count in tactic.needs.items())
            mean = sum((step[id].mean for step in tactic.steps for id in ids), Fraction(0))
            return mean * can_pay, -sum(tactic.needs.values())

        worths = [worth(one) for one in fighter.tactics] if position >> who & 1 else []
        return worths.index(max(worths)) if worths and max(worths)[0] else None

    def _options(self, who: int, sight: int) -> list[list[Stage]]:
        """The stages of a turn, for each way to use a point or none. A simulation has the first."""
        if (tactic := self.best(who, sight)) is None:
            return [[]]
        front = self.standing(sight, self.enemies[who])[0]
        blow = self.fighters[who].tactics[tactic].steps[0][self.fighters[front].id]
        lucky = blow.with_point if self.points[who].of(sight) else ()
        first, *rest = self._stages(who, tactic)
        return [[partial(first, opening=one), *rest] for one in lucky] or [[first, *rest]]

    def _new_stages(self, who: int, number: int) -> list[Callable[..., int]]:
        tactic, enemies = self.fighters[who].tactics[number], self.standing(-1, self.enemies[who])

        def price(cost: Cost) -> int:
            return sum(count << self.supplies[who][name].shift for name, count in cost.items())

        stages = []
        for place, step in enumerate(tactic.steps):
            blows = {one: step[self.fighters[one].id] for one in enemies}
            chains = {
                one: [(link.toss, price(link.cost)) for link in blow.links]
                for one, blow in blows.items()
            }
            paid = price(tactic.cost) * (not place)
            if min(tactic.targets, len(enemies)) > 1:
                bursts = {one: blow.burst for one, blow in blows.items() if blow.burst}
                stages.append(self._bursting(who, chains, paid, bursts, tactic.targets))
            else:
                stages.append(self._striking(who, chains, paid))
        return stages

    def _striking(self, who: int, chains: _Chains, paid: int) -> Callable[..., int]:
        """A stage that strikes the first of `among` who stands, by default of all enemies."""
        hurt, enemies = self._hurt, self.enemies[who]
        point = self._one[SPENT, who] - (1 << self.points[who].shift)

        def strike(
            position: int, roll: Roll, opening: Toss | None = None, among: int = enemies
        ) -> int:
            if not (standing := position & among):
                return position
            target = (standing & -standing).bit_length() - 1
            if paid:
                position -= paid
            for toss, price in chains[target]:
                landed, damage, spent = roll(opening or toss)
                if price or spent:
                    position += spent * point - price
                if damage:
                    position = hurt[target](position, damage)
                if not landed:
                    break
                opening = None
            return position

        return strike

    def _bursting(
        self, who: int, chains: _Chains, paid: int, bursts: dict[int, Burst], most: int
    ) -> Callable[..., int]:
        strike, enemies = self._striking(who, chains, 0), self.enemies[who]
        nearest = cache(lambda standing: self.standing(standing, enemies)[:most])

        def burst(position: int, roll: Roll) -> int:
            targets = nearest(position & enemies)
            amounts = tuple(map(roll, bursts[targets[0]].amounts))
            for one in targets:
                position = strike(position, roll, bursts[one].given(amounts), 1 << one)
            return position - paid

        return burst

    def _is_stuck(self, shape: int) -> bool:
        """No one can do any more harm."""
        for who in self.standing(shape, -1):
            fighter, bits = self.fighters[who], self.supplies[who]
            is_waiting = any(
                one.refill and bits[name].of(shape) < one.most
                for name, one in fighter.supplies.items()
            )
            if is_waiting or fighter.hurts or self.options(who, shape & self.sight[who])[0]:
                return False
        return True
