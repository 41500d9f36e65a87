"""A whole fight as a game for the solver: who rolls against whom, and what each blow leaves."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from boxcars.errors import TooLarge
from boxcars.kit import Character, Refusal, Table
from boxcars.odds.solver import PASS, Decision, Events, Move, Turn
from boxcars.rules.xceptional.check import FiveByFive
from boxcars.rules.xceptional.hits import Chooser, after_hit, usual_pool
from boxcars.rules.xceptional.matchup import Stance, critical_factor, matchup, usual_pair
from boxcars.rules.xceptional.rolls import Aim, Rolls
from boxcars.rules.xceptional.sheet import XceptionalSheet, is_out
from boxcars.rules.xceptional.sides import pools_of

MAX_LIFE = 2_000
WIN, NEW_ROUND, HIT, DOWN, SPENT = "win", "new round", "hit", "down", "spent"
"""Events. The last three come with the fighter's number."""

_REMEMBERED = 50_000

Pools = tuple[int, ...]
"""A fighter's pools in sheet order. Empty for one who is out."""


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

    def __init__(self, fighters: Sequence[Character], attacker: int, target: int) -> None:
        self.stance: Stance = "defend" if fighters[attacker].monster else "attack"
        self.attacker, self.target = attacker, target
        self.roller, foe = (attacker, target) if self.stance == "attack" else (target, attacker)
        player, monster = fighters[self.roller], fighters[foe]
        try:
            met = matchup(self.stance, player, monster)
        except Refusal:
            pair = usual_pair(fighters[attacker].skills)
            raise Refusal(
                f"{fighters[attacker]} attacks with {pair.attack}, which is rolled on {pair.trait} "
                f"(X10), and {player} has none. Give {player} that pool or ability."
            ) from None
        sheets = player.part(XceptionalSheet), monster.part(XceptionalSheet)
        self.factors = met.skill_factor, critical_factor(self.stance, *sheets)
        self.trait, names = met.trait, list(pools_of(player))
        self.trait_pool = names.index(met.trait.name) if met.trait.name in names else None
        self.target_pools = tuple(pools_of(fighters[target]))


class Lineup:
    """The attacks of one round, while the same fighters stand; no attacks once a side is out."""

    def __init__(self, standing: tuple[int, ...], bouts: list[Bout]) -> None:
        self.standing, self.bouts = standing, bouts


Position = tuple[int, Lineup, tuple[Pools, ...], tuple[int, ...]]
"""The life and luck points left in all, who stands, their pools, and each character's luck."""

_OVER: Position = 0, Lineup((), []), (), ()


class Battle:
    def __init__(
        self, table: Table, party: list[Character], monsters: list[Character], tactics: Tactics
    ) -> None:
        self.table, self.party, self.monsters, self.tactics = table, party, monsters, tactics
        self.fighters = [*party, *monsters]
        pools = tuple(tuple(pools_of(one).values()) for one in self.fighters)
        self.life = sum(map(sum, pools))
        if self.life > MAX_LIFE:
            raise TooLarge(
                f"The fighters' pools hold {self.life:,} points in all; the limit is {MAX_LIFE:,}."
            )
        self.points = tuple(map(self._points_of, party))
        numbers = range(len(self.fighters))
        self._order = sorted(numbers, key=lambda n: (n < len(party)) == tactics.monsters_first)
        self._rolls = Rolls(table, by_habit=tactics.by_habit)
        self._bouts = {
            pair: Bout(self.fighters, *pair)
            for player in numbers[: len(party)]
            for monster in numbers[len(party) :]
            for pair in ((player, monster), (monster, player))
        }
        self._lineup = lru_cache(_REMEMBERED)(self._line_up)
        self._aim = lru_cache(_REMEMBERED)(self._take_aim)
        self._turn = lru_cache(_REMEMBERED)(self._roll)
        self.start = self._position(self._lineup(tuple(self._order)), pools, self.points)

    def by_habit(self) -> "Battle":
        tactics = self.tactics._replace(best_hits=False, by_habit=True)
        return Battle(self.table, self.party, self.monsters, tactics)

    def _points_of(self, character: Character) -> int:
        luck, given = self.table.luck, self.tactics.points
        return 0 if luck is None else luck.held(character) if given is None else given

    @staticmethod
    def _position(lineup: Lineup, pools: tuple[Pools, ...], points: tuple[int, ...]) -> Position:
        return (sum(map(sum, pools)) + sum(points), lineup, pools, points)

    def _line_up(self, standing: tuple[int, ...]) -> Lineup:
        party = [one for one in standing if one < len(self.party)]
        monsters = [one for one in standing if one >= len(self.party)]
        bouts = []
        for attacker in standing if party and monsters else ():
            side, foes = (party, monsters) if attacker in party else (monsters, party)
            target = foes[side.index(attacker) % len(foes) if self.tactics.spread else 0]
            bouts.append(self._bouts[attacker, target])
        return Lineup(standing, bouts)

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
        pools = self.start[2][bout.target]
        aim = self._aim(bout.target_pools, pools, bout.stance, bout.trait.name)
        ending = self._rolls.ending(bout.stance, "success", aim, False)
        return ending if isinstance(ending, Decision) else None

    def left(self, position: Position) -> int:
        return position[0]

    def seats(self, position: Position) -> int:
        return len(position[1].bouts)

    def turn(self, position: Position, seat: int) -> Turn:
        _, lineup, pools, points = position
        bout = lineup.bouts[seat]
        trait = bout.trait.level if bout.trait_pool is None else pools[bout.roller][bout.trait_pool]
        return self._turn(bout, trait, pools[bout.target], points[bout.roller] > 0)

    def after(self, position: Position, seat: int, outcome: Any) -> Move[Position]:
        left, lineup, pools, points = position
        bout, again = lineup.bouts[seat], False
        events: Events = ()
        if outcome is not PASS:
            pool, again, spent = outcome
            if spent:
                left, events = left - 1, ((SPENT, bout.roller),)
                points = _with(points, bout.roller, points[bout.roller] - 1)
            if pool is not None:
                left, events = left - 1, (*events, (HIT, bout.target))
                hurt = _hurt(pools[bout.target], pool)
                pools = _with(pools, bout.target, hurt)
                if not hurt:
                    return self._fall(lineup, bout, pools, points, events)
            position = left, lineup, pools, points
        if again:
            return position, seat, events
        if seat + 1 < len(lineup.bouts):
            return position, seat + 1, events
        return position, 0, (*events, NEW_ROUND)

    def _fall(
        self,
        lineup: Lineup,
        bout: Bout,
        pools: tuple[Pools, ...],
        points: tuple[int, ...],
        events: Events,
    ) -> Move[Position]:
        """The target is out, so any repeat roll stops (X8)."""
        events = (*events, (DOWN, bout.target))
        lineup = self._lineup(tuple(one for one in lineup.standing if one != bout.target))
        if not lineup.bouts:
            return _OVER, 0, (*events, WIN) if bout.stance == "attack" else events
        if bout.stance == "defend":
            points = _with(points, bout.target, 0)
        seat = (lineup.standing.index(bout.attacker) + 1) % len(lineup.bouts)
        return self._position(lineup, pools, points), seat, events if seat else (*events, NEW_ROUND)


def _with(items: tuple[Any, ...], place: int, item: Any) -> tuple[Any, ...]:
    return (*items[:place], item, *items[place + 1 :])


@lru_cache(_REMEMBERED)
def _hurt(pools: Pools, place: int) -> Pools:
    left = after_hit({str(number): points for number, points in enumerate(pools)}, str(place))
    return () if is_out(left) else tuple(left.values())
