"""A whole fight as a game for the solver: who rolls against whom, and what each blow leaves."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from boxcars.errors import TooLarge
from boxcars.kit import Character, Table, luck_of
from boxcars.kit.advice import DOWN, HIT, SPENT
from boxcars.odds.solver import NEW_ROUND, OVER, PASS, WIN, Decision, Events, Game, Move, Turn
from boxcars.rules.xceptional.check import FiveByFive
from boxcars.rules.xceptional.fights.positions import Bits, Layout, Pools
from boxcars.rules.xceptional.fights.rolls import Aim, Turns
from boxcars.rules.xceptional.fights.sides import pools_of
from boxcars.rules.xceptional.hits import Chooser, usual_pool
from boxcars.rules.xceptional.matchup import critical_factor, matchup
from boxcars.rules.xceptional.sheet import Stance, XceptionalSheet

MAX_LIFE = 2_000
_REMEMBERED = 50_000


class Tactics(NamedTuple):
    monsters_first: bool = False
    spread: bool = False
    best_hits: bool = False
    points: int | None = None
    """Each character's luck points, in place of their sheet's."""
    by_habit: bool = False
    """No choice is weighed: hits go where they usually do, and points reroll every failure."""


class Bout:
    """One fighter's attack on another. Fighters are numbered, the party first."""

    def __init__(
        self, fighters: Sequence[Character], layout: Layout, attacker: int, target: int
    ) -> None:
        self.stance: Stance = "defend" if fighters[attacker].monster else "attack"
        self.attacker, self.target = attacker, target
        self.roller, foe = (attacker, target) if self.stance == "attack" else (target, attacker)
        player, monster = fighters[self.roller], fighters[foe]
        met = matchup(self.stance, player, monster)
        sheets = player.part(XceptionalSheet), monster.part(XceptionalSheet)
        self.factors = met.skill_factor, critical_factor(self.stance, *sheets)
        self.trait, self.target_pools = met.trait, tuple(pools_of(fighters[target]))
        own = dict(zip(pools_of(player), layout.pools[self.roller], strict=True))
        self.trait_pool, self.luck = own.get(met.trait.name), layout.points[self.roller]
        read = {*layout.pools[target], self.luck, self.trait_pool}
        self.reads = layout.standing + sum(field.mask for field in read if field)
        """The bits of a position on which this bout depends."""


class Battle(Game):
    """A fight between two sides, under one order of play."""

    def __init__(
        self,
        table: Table,
        party: list[Character],
        monsters: list[Character],
        tactics: Tactics,
        rolls: Turns | None = None,
    ) -> None:
        self.table, self.party, self.monsters, self.tactics = table, party, monsters, tactics
        self.fighters = [*party, *monsters]
        self.pools = [tuple(pools_of(one).values()) for one in self.fighters]
        self.life = sum(map(sum, self.pools))
        if self.life > MAX_LIFE:
            raise TooLarge(
                f"The fighters' pools hold {self.life:,} points in all; the limit is {MAX_LIFE:,}."
            )
        self.points = tuple(map(self._points_of, party))
        self._layout = Layout(self.pools, self.points)
        self.start = self._layout.start
        numbers = range(len(self.fighters))
        self._order = sorted(numbers, key=lambda n: (n < len(party)) == tactics.monsters_first)
        self._rolls = rolls or Turns(table, by_habit=tactics.by_habit)
        self._bouts = {
            pair: Bout(self.fighters, self._layout, *pair)
            for player in numbers[: len(party)]
            for monster in numbers[len(party) :]
            for pair in ((player, monster), (monster, player))
        }
        self._before = {
            pool: run[:place]
            for number in numbers
            for run in self.alike(number)
            for place, pool in enumerate(run)
        }
        self._lineup = lru_cache(_REMEMBERED)(self._line_up)
        self._standing, self._left_shift = self._layout.standing, self._layout.left.shift
        self._reads = lru_cache(_REMEMBERED)(
            lambda bits: [(seat, bout.reads) for seat, bout in enumerate(self._lineup(bits))]
        )
        self._aim = lru_cache(_REMEMBERED)(self._take_aim)
        self._turn = lru_cache(_REMEMBERED)(self._roll)

    def changed(
        self,
        tactics: Tactics | None = None,
        *,
        party: list[Character] | None = None,
        monsters: list[Character] | None = None,
    ) -> "Battle":
        tactics = tactics or self.tactics
        rolls = self._rolls if tactics.by_habit == self.tactics.by_habit else None
        return Battle(self.table, party or self.party, monsters or self.monsters, tactics, rolls)

    @property
    def has_choices(self) -> bool:
        return self.tactics.best_hits or any(self.points)

    @cached_property
    def by_habit(self) -> "Battle":
        """The fight as a simulation plays it."""
        if not self.has_choices:
            return self
        return self.changed(self.tactics._replace(best_hits=False, by_habit=True))

    def _points_of(self, character: Character) -> int:
        luck, given = luck_of(self.table), self.tactics.points
        return 0 if luck is None else luck.held(character) if given is None else given

    def alike(self, fighter: int) -> list[list[Bits]]:
        """A fighter's pools in groups that could trade places, each with its smallest first.

        Neighbours that are no one's Trait differ only in name. Hitting the first of any that stand
        equal keeps them in order, so that a position and its mirror image are worked out once.
        """
        traits = {bout.trait_pool for bout in self._bouts.values() if bout.roller == fighter}
        runs = groupby(self._layout.pools[fighter], key=lambda pool: pool in traits and pool)
        return [sorted(run, key=lambda pool: pool.read(self.start)) for _, run in runs]

    def _line_up(self, bits: int) -> list[Bout]:
        standing = [one for one in self._order if bits & self._layout.stands[one].mask]
        party = [one for one in standing if one < len(self.party)]
        monsters = [one for one in standing if one >= len(self.party)]
        bouts = []
        for attacker in standing if party and monsters else ():
            side, foes = (party, monsters) if attacker in party else (monsters, party)
            target = foes[side.index(attacker) % len(foes) if self.tactics.spread else 0]
            bouts.append(self._bouts[attacker, target])
        return bouts

    def _take_aim(self, names: tuple[str, ...], pools: Pools, stance: Stance, trait: str) -> Aim:
        def choices(chooser: Chooser) -> tuple[int, ...]:
            named = dict(zip(names, pools, strict=True))
            usual = names.index(usual_pool(named, stance, chooser, trait))
            others = range(len(names)) if self.tactics.best_hits else ()
            return tuple(dict.fromkeys([usual, *others]))

        return Aim(choices("player"), choices("gm"))

    def _roll(self, bout: Bout, trait: int, pools: Pools, has_point: bool) -> Turn:
        skill, critical = bout.factors
        check = FiveByFive(trait=trait, skill_factor=skill, critical_factor=critical)
        aim = self._aim(bout.target_pools, pools, bout.stance, bout.trait.name)
        return self._rolls.turn(check, bout.stance, aim, has_point)

    def opening_placement(self, bout: Bout) -> Decision | None:
        """Where the player may put the hit, should a first bout be a plain success."""
        pools = self.pools[bout.target]
        aim = self._aim(bout.target_pools, pools, bout.stance, bout.trait.name)
        ending = self._rolls.ending(bout.stance, "success", aim, False)
        return ending if isinstance(ending, Decision) else None

    def bouts(self, position: int) -> list[Bout]:
        """The attacks of a round, by those who stand. There are none once a side is out."""
        return self._lineup(position & self._standing)

    def left(self, position: int) -> int:
        return position >> self._left_shift

    def seats(self, position: int) -> int:
        return len(self._lineup(position & self._standing))

    def key(self, position: int, seat: int) -> int:
        return position & self._lineup(position & self._standing)[seat].reads | seat

    def keys(self, position: int) -> list[int]:
        return [position & reads | seat for seat, reads in self._reads(position & self._standing)]

    def turn(self, position: int, seat: int) -> Turn:
        bout = self.bouts(position)[seat]
        trait = bout.trait_pool.read(position) if bout.trait_pool else bout.trait.level
        pools = self._layout.pools_of(position, bout.target)
        return self._turn(bout, trait, pools, position & bout.luck.mask > 0)

    def after(self, position: int, seat: int, outcome: Any) -> Move:
        layout, bouts = self._layout, self.bouts(position)
        bout, again = bouts[seat], False
        events: Events = ()
        if outcome is not PASS:
            pool, again, spent = outcome
            if spent:
                position, events = layout.less(position, bout.luck, 1), ((SPENT, bout.roller),)
            if pool is not None:
                field, events = layout.pools[bout.target][pool], (*events, (HIT, bout.target))
                if (points := field.read(position)) == 1:
                    return self._fall(position, bout, events, again)
                for other in self._before[field]:
                    if other.read(position) == points:
                        field = other
                        break
                position = layout.less(position, field, 1)
        if again:
            return position, seat, events
        if seat + 1 < len(bouts):
            return position, seat + 1, events
        return position, 0, (*events, NEW_ROUND)

    def _fall(self, position: int, bout: Bout, events: Events, again: bool) -> Move:
        """The target is out, which ends a second defence (X8) but not an extra attack (X5)."""
        position = self._layout.without(position, bout.target)
        attackers = [one.attacker for one in self.bouts(position)]
        events = (*events, (DOWN, bout.target))
        if not attackers:
            return OVER, 0, (*events, WIN) if bout.stance == "attack" else events
        if again and bout.stance == "attack":
            return position, attackers.index(bout.attacker), events
        seat = (attackers.index(bout.attacker) + 1) % len(attackers)
        return position, seat, events if seat else (*events, NEW_ROUND)
