"""From the sheets to a melee: who fights, with what life, and in what order."""

from fractions import Fraction
from typing import Literal

from boxcars.core.fight.stage import make_whole
from boxcars.core.forecast import MAX_SIDE
from boxcars.core.forecast.arms import Arms, each_turn
from boxcars.core.forecast.fighters import Combatant, Toss, Wounds
from boxcars.core.forecast.melee import Lineup, Melee
from boxcars.core.forecast.omissions import Omission, omissions
from boxcars.errors import Command, Flag, Refusal, TooLarge
from boxcars.formula import distribution, read, references
from boxcars.kit import HP, Bar, Character, Luck, Table, common, luck_of
from boxcars.kit.game import tags
from boxcars.kit.game.harm import bars_for, spare_life
from boxcars.kit.game.life import (
    HIT_POINTS,
    is_down,
    is_kept_up,
    is_one_number,
    life_of,
    reserve_of,
    state_at_zero,
)
from boxcars.kit.game.saved import drop_saved, saved_rolls
from boxcars.kit.game.turn_order import NO_ROLL, turn_order
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.common import CommonSettings
from boxcars.kit.state.actor import GM
from boxcars.odds import Distribution
from boxcars.text import listed

First = Literal["party", "monsters"]


class Sides:
    """The two sides of a forecast. With `fresh`, the monsters stand for new copies of themselves.

    `remarks` say what was assumed, and `left_out` what is not played.
    """

    def __init__(
        self,
        table: Table,
        party: list[Character] | None,
        against: list[Character] | None,
        area: int,
        *,
        fresh: bool,
    ) -> None:
        self.remarks: dict[str, None] = {}
        self.left_out: list[Omission] = []
        self.planned = luck_of(table) is not None
        """The forecast itself spends points, and does not just say what they are worth."""
        self.turns = turn_order(table)
        # The moves are prepared as the GM would roll them, on sheets that are then thrown away.
        self._table = Table(table.documents, rules_of(table), table.entry, GM)
        self._table.overrides = table.overrides
        self._choose(table, party, against)
        if not table.by.gm:
            self._put_secrets_away()
        for one in self.monsters:
            if fresh or table.cast.is_new(one.id):
                self._freshen(one, one.name if fresh else one.name.rpartition(" ")[0])
        heroes, foes = self._standing(self.party), self._standing(self.monsters)
        every = (luck for rule in rules_of(table) for luck in rule.luck.values())
        self.luck: Luck | None = luck_of(table) or next(
            (luck for luck in every if any(map(luck.held, self.party))), None
        )
        arms = {one: Arms(self._table, one, heroes, None, area) for one in foes}
        arms |= {one: Arms(self._table, one, foes, self.luck, area) for one in heroes}
        _require_arms(list(arms.values()))
        for one, own in arms.items():
            self.left_out += omissions(self._table, one, own, is_hero=one in heroes)
        self._heroes = [self._fighter(one, arms[one], self.luck) for one in heroes]
        self._foes = [self._fighter(one, arms[one], None) for one in foes]
        self.lead = self._lead()

    def _choose(
        self, table: Table, party: list[Character] | None, against: list[Character] | None
    ) -> None:
        in_fight = [one for one in table.cast if not self.turns or self.turns.place_of(one.id)]
        ours = [
            one
            for one in in_fight
            if not one.monster and table.by.plays(one.id) and one not in (against or ())
        ]
        heroes = self._with_life(party, ours, "party")
        theirs = [one for one in in_fight if one.monster and one not in heroes]
        foes = self._with_life(against, theirs, "against")
        if both := [one for one in heroes if one in foes]:
            raise Refusal(f"{listed(both)} cannot be on both sides. Leave them out of one.")
        if strangers := [one for one in foes if not (one.monster or table.by.plays(one.id))]:
            raise Refusal(f"{listed(strangers)} is not your character. Name monsters.")
        self.party = [self._table.cast[one.id] for one in heroes]
        self.monsters = [self._table.cast[one.id] for one in foes]
        lairs = [one.name for one in self.turns.places if one.name] if self.turns else []
        self.left_out += [Omission(one, "its turn", False) for one in lairs if not against]

    def _with_life(
        self, named: list[Character] | None, usual: list[Character], flag: str
    ) -> list[Character]:
        for one in named or ():
            bars_for(self._table, one)  # Refuses someone with no life.
        side = named or [one for one in usual if self._fights_this_way(one)]
        if others := [one for one in named or usual if one not in side]:
            self.remarks[f"Left out, with no {HP}: {listed(others, most=6)}."] = None
        # A character with no life who is only on stage may be there for another kind of scene.
        absent = (one for one in others if one.monster or self.turns)
        self.left_out += [Omission(x.name, f"everything (no {HP})", not x.monster) for x in absent]
        if not side:
            who = "character" if flag == "party" else "monster"
            if unarmed := [one for one in usual if life_of(self._table, one)]:
                raise Refusal(
                    f"A forecast plays {HP} and moves, and {listed(unarmed, most=4)} "
                    f"{'has' if len(unarmed) == 1 else 'have'} neither. Give them a move first."
                )
            raise Refusal(f"No {who} with {HP} is in the fight. Name some with ", Flag(flag), ".")
        return side

    def _fights_this_way(self, character: Character) -> bool:
        """Someone whose life is a house rule's may be here for that rule's own fights."""
        life, saved = (
            life_of(self._table, character),
            saved_rolls(self._table.documents, character.id),
        )
        return life is not None and (life[0] is HIT_POINTS or any(one.damage for one in saved))

    def _put_secrets_away(self) -> None:
        """A player's answer is the same whatever the GM hides, so it can never be a sure one."""
        table, fighters = self._table, [*self.party, *self.monsters]
        tags.revise(table, lambda _, layer: None if layer.hidden else layer, fighters)
        for one in fighters:
            one.notes = common(one).stat_block = ""
        for move in (one for one in saved_rolls(table.documents, None) if one.gm_only):
            drop_saved(table.documents, None, move)
        self.left_out.append(Omission("The GM", "any stat blocks, notes and hidden tags", None))

    def _freshen(self, one: Character, kind: str) -> None:
        """Unhurt, with the mean of any dice for its life, and only its lasting boons."""
        table, sheet = self._table, common(one)
        make_whole(table, one)
        if (name := sheet.counter(HP)) and (dice := sheet.counter_dice.get(name)):
            sheet.counters[name] = sheet.maxima[name] = max(int(distribution(dice).mean()), 1)
            self.remarks[f"Each {kind} has {HP} {sheet.counters[name]}, the mean of {dice}."] = None

    def _standing(self, side: list[Character]) -> list[Character]:
        if not (standing := [one for one in side if not is_down(self._table, one)]):
            raise Refusal(f"That fight is over, with {listed(side, most=6)} down. Name others.")
        _require_few(len(standing))
        return sorted(standing, key=lambda one: self._place(one.id))

    def _place(self, id: str | None) -> int:
        """Anyone who is not in the turn order goes last."""
        ids = [place.id for place in self.turns.places] if self.turns else []
        return ids.index(id) if id in ids else len(ids)

    def _fighter(self, one: Character, arms: Arms, luck: Luck | None) -> Combatant:
        table, (life, bars) = self._table, bars_for(self._table, one)
        is_helpless = any(given.gift.on == "helpless" for given in tags.gifts_of(table, one))
        if is_helpless:
            self.remarks[f"{one} cannot act."] = None
        heals = each_turn(table, one, "heal")
        fights_on = is_one_number(life) and state_at_zero(table, one, bars[0]) == "up"
        reserve = (reserve_of(table, one) or 0) * fights_on
        if fights_on and not reserve:
            self.left_out.append(Omission(one.name, "fighting on at 0", not one.monster))
        wounds = Wounds(bars, spare_life(one), reserve, heals=bool(heals))
        if is_kept_up(table, one):
            wounds, heals = Wounds([Bar("", 1)]), []
        hurts = each_turn(table, one, "hurt")
        fighter = Combatant(one.id, one.name, wounds, hurts=hurts, heals=heals)
        if is_helpless or not arms.tactics:
            return fighter
        points = luck.held(one) if luck else 0
        return fighter._replace(points=points, tactics=arms.tactics, supplies=arms.supplies)

    def _lead(self) -> Toss | None:
        """Whether the monsters go first, if the sides roll for that in each round."""
        rules, turns = self._table.game.initiative, self.turns
        text = turns.roll if turns else self._table.settings(CommonSettings).initiative
        if not rules.each_round or text == NO_ROLL:
            return None
        if not (turns.sides if turns else rules.sides):
            self.remarks["The order is not rolled again."] = None
            return None
        roll = read(text, {one.key: 0 for one in references(text)}).odds()
        ties = sum((chance**2 for _, chance in roll.items()), Fraction(0))
        return Toss(Distribution({True: 1 - ties, False: 1 + ties}))

    def melee(self, count: int | None, with_points: bool, first: First | None = None) -> Melee:
        """With a `count`, of so many copies of each monster. `first` sets aside the turn order."""
        party = [one._replace(points=one.points * with_points) for one in self._heroes]
        foes = self._foes
        if count is not None:
            _require_few(count * len(foes))
            foes = [one._replace(name=f"{one.name} {n + 1}") for one in foes for n in range(count)]
        places = [self._place(one.id) for one in (*party, *foes)]
        order = list(range(len(places)))
        if first or self.turns is None:
            start = len(party) * (first == "monsters")
            order = order[start:] + order[:start]
            return Melee(party, foes, Lineup(order, lead=self.lead, is_rolled=bool(first)))
        order.sort(key=places.__getitem__)
        current = self._place(self.turns.current) if self.turns.current else 0
        now = sum(place < current for place in places) % len(places)
        begun = bool(self.turns.current) and places[order[now]] == current
        return Melee(party, foes, Lineup(order, now, begun, self.lead))


def _require_few(fighters: int) -> None:
    if fighters > MAX_SIDE:
        raise TooLarge(f"A forecast takes at most {MAX_SIDE} fighters on a side. Name fewer.")


def _require_arms(arms: list[Arms]) -> None:
    """A fault that leaves someone with no move at all is one to mend, and not to list."""
    for one in (one for one in arms if not one.tactics):
        for refusal in filter(None, one.unplayed.values()):
            raise refusal
    if not any(one.tactics for one in arms):
        if names := {name: None for one in arms for name in one.unplayed}:
            raise Refusal(
                f"A forecast cannot play {listed(names, 'or', most=4)}, and no one has another "
                "move. Save one with a roll to hit, such as '2d6+1 >= 8', and with ",
                Flag("damage"),
                ".",
            )
        way_out = "Make one with ", Command("save"), ", and give it ", Flag("damage"), "."
        raise Refusal("No one in that fight has a saved attack. ", *way_out)
