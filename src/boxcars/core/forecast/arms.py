"""From one sheet's moves and tags to what its fighter can do in a forecast."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache

import msgspec
from msgspec.structs import replace

from boxcars.core.forecast.fighters import Blow, Burst, Link, Supply, Tactic, Toss
from boxcars.core.rolls.attacks import MISS, AimedResult
from boxcars.core.rolls.by_name import saved_called
from boxcars.core.rolls.moves.aiming import Aiming
from boxcars.core.rolls.moves.boosting import paid_with
from boxcars.core.rolls.moves.costs import owed
from boxcars.core.rolls.moves.linking import MoveBook
from boxcars.core.rolls.moves.odds import amount_odds, anonymous, ways
from boxcars.core.rolls.moves.strikes import Portion, Strike
from boxcars.core.rolls.preparing import is_weapon
from boxcars.errors import Refusal
from boxcars.formula import StoredFormula, read
from boxcars.kit import Character, Luck, Table, common
from boxcars.kit.game.counters import RECHARGE, TURN
from boxcars.kit.game.damage import defences
from boxcars.kit.game.harm import bars_for
from boxcars.kit.game.numbers import by_name
from boxcars.kit.game.saved import SavedRoll, saved_rolls
from boxcars.kit.game.sheet_values import sheet_values
from boxcars.kit.game.tags import gifts_of
from boxcars.kit.parts.rule_parts import weapons_of
from boxcars.kit.parts.weapons import Fall
from boxcars.odds import Distribution


def _landings(strike: Strike, *, declared: bool = False) -> Distribution[tuple[bool, int, int]]:
    """Of one strike alone, as a Link has them."""
    found: dict[tuple[bool, int, int], Fraction] = defaultdict(Fraction)
    for way, chance in ways(replace(strike, then=None), declared=declared).chances.items():
        found[way.landed, way.damage, declared] += chance
    return Distribution(found)


def _burst(strike: Strike, lands: Fraction) -> Burst:
    kinds = list(dict.fromkeys(one.kind for one in strike.damage))

    @cache
    def given(amounts: tuple[int, ...]) -> Toss:
        rolled = dict(zip(kinds, amounts, strict=True))
        whole, half = (strike.defences.dealt(rolled, halved) for halved in (False, True))
        return Toss(Distribution({(True, whole, 0): lands, (False, half, 0): 1 - lands}))

    each = ([one for one in strike.damage if one.kind == kind] for kind in kinds)
    return Burst([Toss(amount_odds(replace(strike, damage=one), ())) for one in each], given)


def _refill(when: str) -> Toss | None:
    word, _, least = when.partition(" ")
    fails = int(least) - 1 if word == RECHARGE else 0
    return Toss(Distribution({True: 6 - fails, False: fails})) if word in (TURN, RECHARGE) else None


@lru_cache(maxsize=256)
def _blow(encoded: bytes, has_luck: bool, may_reroll: bool) -> Blow:
    """Of a strike, with the cost of each of its links. Those that are alike are worked out once."""
    strike, costs = msgspec.json.decode(encoded, type=tuple[Strike, list[dict[str, int]]])
    links = [Link(Toss(_landings(x)), cost) for x, cost in zip(strike.chain(), costs, strict=True)]
    mean = lands = Fraction(0)
    for odds in (link.toss.odds for link in reversed(links)):
        lands = odds.map(lambda way: int(way[0])).mean()
        mean = odds.map(lambda way: way[1]).mean() + lands * mean
    if not (has_luck and strike.hit):
        return Blow(links, mean, burst=_burst(strike, lands) if strike.half else None)
    lucky, odds = [links[0].toss], links[0].toss.odds
    if may_reroll:
        again = odds.map(lambda way: (*way[:2], 1))
        lucky.insert(0, Toss(odds.map(lambda way: way if way[0] else again)))
    # Declaring gains more only if a miss is the likelier.
    lucky.insert(0 if 2 * lands < 1 else len(lucky), Toss(_landings(strike, declared=True)))
    return Blow(links, mean, lucky)


@lru_cache(maxsize=64)
def _spread(
    landings: tuple[tuple[tuple[bool, int, int], Fraction], ...],
    damage: str,
    falls: Callable[[str, int], Sequence[Fall]],
) -> Toss:
    """With each way for a hit to fall in place of its total."""
    found: dict[tuple[bool, int | Fall, int], Fraction] = {}
    for (landed, total, spent), chance in landings:
        every: Sequence[int | Fall] = falls(damage, total) if total else [0]
        share = chance / len(every)
        for one, times in Counter(every).items():
            found[landed, one, spent] = share * times
    return Toss(Distribution(found))


class Arms:
    """What someone can do to their `enemies`. A move for half damage strikes `area` of them.

    It fills their counters that refill in a fight, so the table must be one that is thrown away.
    """

    def __init__(
        self,
        table: Table,
        who: Character,
        enemies: Sequence[Character],
        luck: Luck | None,
        area: int,
    ) -> None:
        self._table, self._who, self._enemies = table, who, enemies
        self._luck, self._area, self._book = luck, area, MoveBook(table, who)
        self._aiming, self._blows = Aiming(table, who), cache(self._new_blows)
        self._barred = [one.id for one in enemies if bars_for(table, one)[1][1:]]
        """Those among whose bars a rule places a weapon's damage in its own way."""
        self._falls = weapons.falls if (weapons := weapons_of(table)) else None
        self._amounts: dict[str, Fraction] = {}
        self.tactics: list[Tactic] = []
        self.parts: dict[str, list[SavedRoll]] = {}
        """Each move that they can pay for, with all that it runs."""
        self.unplayed: dict[str, Refusal | None] = {}
        """Those of them that do harm, but cannot be played. Some cannot even be rolled."""
        stock = self._stock()
        saved = saved_rolls(table.documents, who.id)
        own = [
            paid_with(one, common(who).counters) for one in saved if one.is_move and not one.part
        ]
        for move in self._leading(own):
            if move.occasional:
                self.unplayed[move.name] = None
            else:
                self._take_up(move)
        self._borrow([x for x in self._book.moves.values() if x.is_move and x not in saved])
        self.supplies = {name: stock[name] for one in self.tactics for name in one.needs}

    @property
    def strongest(self) -> Fraction:
        """The most damage that one of their turns deals on average, before any gate or defence."""
        totals = (
            sum(self._amounts[part.name] for part in self.parts[one.name] if part.damage)
            for one in self.tactics
        )
        return Fraction(max(totals, default=0))

    def _stock(self) -> dict[str, Supply]:
        sheet, stock = common(self._who), {}
        for name, number in by_name(self._table, self._who).items():
            left = most = max(number.value - max(number.least, 0), 0)
            if refill := _refill(sheet.refills.get(name, "")) if name in sheet.maxima else None:
                most = sheet.counters[name] = sheet.maxima[name]
            stock[name] = Supply(left, max(left, most), refill)
        return stock

    def _leading(self, moves: list[SavedRoll]) -> Iterator[SavedRoll]:
        """A move that follows another, as a poison does a sting, is not made alone."""
        following = set()
        for one in (one for one in self._book.moves.values() if one.then):
            try:
                following.add(self._book.named(one.then, one).name)
            except Refusal:
                continue
        return (one for one in moves if one.name not in following)

    def _borrow(self, shared: list[SavedRoll]) -> None:
        """The campaign's move is theirs if it costs what they hold, or is the attack they lack.

        Any other may as well be a trap.
        """
        is_unarmed = not (self.tactics or self.unplayed)
        for move in self._leading(shared):
            is_attack = bool(move.text or move.skill or move.routine)
            if (move.cost or (is_unarmed and is_attack)) and (
                self._who.monster or not move.gm_only
            ):
                self._take_up(move)
                if self.unplayed.get(move.name):
                    del self.unplayed[move.name], self.parts[move.name]

    def _take_up(self, move: SavedRoll) -> None:
        table, who = self._table, self._who
        self.parts[move.name] = [move]
        try:
            steps = self._book.steps(move)
            parts = [one for step in steps for one in self._book.chain(step)]
            try:
                needs = owed(table, who, (one.cost for one in [move] * bool(move.routine) + parts))
            except Refusal:
                del self.parts[move.name]
                return
            self.parts[move.name] = parts
            if not any(one.damage for one in parts):
                return
            is_unplaced = self._barred and not self._falls and any(map(self._is_weapon, parts))
            if is_unplaced or any(bar.name in needs for bar in bars_for(table, who)[1]):
                self.unplayed[move.name] = None
                return
            blows = [self._blows(one.name, bool(move.routine)) for one in steps]
        except Refusal as refusal:
            self.unplayed[move.name] = refusal
            return
        is_wide = move.half and "@target" not in str(move.damage) and needs == self._cost(move)
        targets = self._area if is_wide else 1
        self.tactics.append(Tactic(move.name, list(blows), self._cost(move), needs, targets))

    def _cost(self, move: SavedRoll | Strike) -> dict[str, int]:
        return owed(self._table, self._who, [move.cost])

    def _new_blows(self, name: str, pays: bool) -> dict[str, Blow]:
        """A step of a routine `pays` for itself."""
        move = self._book.moves[name]
        plan = self._aiming.plan(saved_called(self._table, move, self._who), self._enemies)
        harmful = (one for one in plan.steps[0][0].chain() if one.damage)
        self._amounts |= {one.move: amount_odds(one, ()).mean() for one in harmful}
        lead, miss = plan.steps[0][0], AimedResult(grade=MISS, success=False)
        costs = [self._cost(one) for one in replace(lead, cost=move.cost * pays).chain()]
        may_reroll = bool(self._luck and lead.hit and self._luck.may_reroll(lead.hit, miss))
        encoded = {str(x.target): msgspec.json.encode([anonymous(x), costs]) for x in plan.steps[0]}
        blows = {id: _blow(one, self._luck is not None, may_reroll) for id, one in encoded.items()}
        chain = self._book.chain(move)
        damages = [one.damage if self._is_weapon(one) else None for one in chain]
        return blows | {id: self._placed(blows[id], damages) for id in self._barred if any(damages)}

    def _is_weapon(self, move: SavedRoll) -> bool:
        return is_weapon(self._table, saved_called(self._table, move, self._who))

    def _placed(self, blow: Blow, damages: list[str | None]) -> Blow:
        """`damages` has the text of each link that is a weapon's."""

        def placed(toss: Toss, damage: str | None) -> Toss:
            return _spread(tuple(toss.odds.items()), damage, self._falls) if damage else toss

        pairs = zip(blow.links, damages, strict=True)
        return blow._replace(
            links=[link._replace(toss=placed(link.toss, damage)) for link, damage in pairs],
            with_point=[placed(one, damages[0]) for one in blow.with_point],
        )


def each_turn(table: Table, who: Character, sphere: str) -> list[Toss]:
    """What their tags `hurt` or `heal` them by."""
    found = []
    for text in (one.gift.what for one in gifts_of(table, who) if one.gift.on == sphere):
        try:
            amount = read(text, sheet_values(table, text, who))
        except Refusal:
            continue  # Nothing comes of it at the table either.
        odds = amount.odds().map(lambda one: max(one, 0))
        if sphere == "hurt":
            damage = [Portion(kind, StoredFormula.of(one)) for kind, one in amount.by_label()]
            taken_as = defences(table, who, [one.kind for one in damage])
            odds = _landings(Strike(move="", damage=damage, defences=taken_as)).map(lambda w: w[1])
        found += [Toss(odds)] * bool(odds.mean())
    return found
