"""The moves that a fighter can make, and whom each is likely meant for, for every front end."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import msgspec
from msgspec.structs import asdict

from boxcars.campaign.screens.defaults import screen_of
from boxcars.campaign.views.sheets import SheetView
from boxcars.core import rule as core
from boxcars.core.rolls.moves.boosting import paid_with
from boxcars.core.rolls.moves.costs import priced
from boxcars.kit import Actor, Rule
from boxcars.kit.arguments.params import write
from boxcars.kit.game.boosts import payers
from boxcars.kit.game.gifts import read_gifts
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.game.tags import Tagging
from boxcars.kit.play.host import BASIC, HostGame
from boxcars.kit.rule.action import Action
from boxcars.kit.screens.controls import Input, Target
from boxcars.text import alike, fold


class AimedRoll(msgspec.Struct, frozen=True):
    """A move, or a roll of a rule's tab that is made at someone."""

    label: str
    name: str
    """The label, with that of its tab."""
    action: Action
    arguments: dict[str, str]
    """All but the target and the `inputs`."""
    target: Target
    saved: SavedRoll | None = None
    inputs: tuple[Input, ...] = ()
    helps: bool = False
    """It is likelier meant for friends than for foes."""
    price: str = ""
    """What it costs, with how much of that is left."""
    payers: dict[str, int] = {}
    """Where a higher counter may pay: what is left in each that can, lowest first."""
    written: SavedRoll | None = None
    """As it is saved. `saved` is what the lowest of those makes of it."""

    def paid_from(self, payer: str) -> SavedRoll:
        assert self.written
        return paid_with(self.written, self.payers, payer)

    @property
    def payer(self) -> str:
        return next((name for name, left in self.payers.items() if left > 0), min(self.payers))

    @property
    def rolls_to_hit(self) -> bool:
        if (saved := self.saved) is None:
            return True
        return bool(saved.text or saved.skill or (saved.routine and not self.helps))

    @property
    def is_attack(self) -> bool:
        return self.rolls_to_hit and not self.helps

    @property
    def takes_several(self) -> bool:
        return self.saved is not None and self.saved.is_move

    def targets(self, fighter: SheetView, on_stage: Iterable[SheetView]) -> list[SheetView]:
        """The likeliest first. Any but an attack can be aimed at its own maker."""

        def rank(one: SheetView) -> tuple[bool, ...]:
            is_friend = one.monster == fighter.monster
            if self.helps:
                return one.state == "dead", not is_friend
            return one.id == fighter.id, one.state != "up", is_friend

        found = (one for one in on_stage if not (self.is_attack and one.id == fighter.id))
        return sorted(filter(self.reaches, found), key=rank)

    def likely(self, fighter: SheetView, on_stage: Iterable[SheetView]) -> list[SheetView]:
        """The living friends for what helps, and otherwise the foes who are up."""
        return [
            one
            for one in self.targets(fighter, on_stage)
            if (one.monster == fighter.monster) == self.helps
            if one.state == "up" or (self.helps and one.state != "dead")
        ]

    def reaches(self, other: SheetView) -> bool:
        """A rule's own attack is for those who have life left under that rule."""
        is_alive = self.saved is not None or self.action.rule.name in other.standing
        return is_alive and (other.monster or not self.target.monsters_only)


def is_aimed(roll: SavedRoll) -> bool:
    """It cannot be rolled without a target."""
    return roll.is_move or "@target." in roll.text.casefold()


def _hinders(tag: Tagging, game: HostGame) -> bool:
    gifts = read_gifts(tag.gives or game.tags.get(tag.name, ""))
    within = (
        x for one in gifts if one.on == "tag" for x in read_gifts(game.tags.get(one.what, ""))
    )
    return any(one.on in ("helpless", "hurt") for one in (*gifts, *within))


def _helps(roll: SavedRoll, game: HostGame, saved: Sequence[SavedRoll] = ()) -> bool:
    """It deals no damage, and has no gate unless it heals. So is each move that it names."""
    named = [fold(one) for one in (roll.then, *roll.routine)]
    runs = (one for one in saved if any(name and fold(one.name) in name for name in named))
    is_harsh = roll.damage or ((roll.saving_throw or roll.text or roll.skill) and not roll.heal)
    is_harsh = is_harsh or bool(roll.tag and _hinders(roll.tag, game))
    return not is_harsh and all(
        _helps(one, game) and not one.routine for one in runs if one is not roll
    )


def _price(cost: str, fighter: SheetView) -> str:
    held = fighter.gear | {name: one.value for name, one in fighter.counters.items()}
    parts = []
    for name, count in priced([cost] if cost else [], held):
        left = next((f" ({held[known]} left)" for known in alike(name, held)), "")
        parts.append(name + f" ×{count}" * (count != 1) + left)
    return ", ".join(parts)


def saved_as(roll: SavedRoll) -> dict[str, str]:
    """The arguments of `save` that would save it again."""
    given = asdict(roll) | (asdict(roll.tag) | {"tag": roll.tag.name} if roll.tag else {})
    given |= {"name": roll.name, "concentrate": roll.concentrate}
    taken = (one.name for one in core.actions["save"].own_params)
    return {name: write(given[name]) for name in taken if given.get(name)}


def attacks_of(
    fighter: SheetView,
    saved: Sequence[SavedRoll],
    rules: Sequence[Rule],
    on_stage: Sequence[SheetView],
    by: Actor,
) -> list[AimedRoll]:
    """Their moves, and then the attacks of the rules that reach a foe."""
    roll, at, counters = core.actions["roll"], Target("at", "Target"), fighter.counters
    game = next((rule.game for rule in rules if rule.game), BASIC)
    found = [
        AimedRoll(
            one.name,
            one.name,
            roll,
            {"character": fighter.id, "text": one.name},
            at,
            one,
            helps=_helps(one, game, saved),
            price=_price(one.cost, fighter),
            payers={name: counters[name].value for name in payers(one.cost, counters)},
            written=written,
        )
        for written in saved
        if is_aimed(written) and not written.part
        for one in [paid_with(written, counters)]
    ]
    foes = [one for one in on_stage if one.monster != fighter.monster]
    foes = foes or [one for one in on_stage if one.id != fighter.id]
    own = (one for rule in rules if rule.name in fighter.standing for one in _of(rule, fighter))
    return found + [o for o in own if (by.gm or not o.action.gm) and any(map(o.reaches, foes))]


def _of(rule: Rule, fighter: SheetView) -> Iterator[AimedRoll]:
    tab = screen_of(rule).tab
    assert tab
    for roll in tab.rolls:
        groups = (one for one in tab.groups if roll.action in one.rolls or not one.rolls)
        inputs = [one for group in groups for one in group.controls if isinstance(one, Input)]
        target = next((one for one in inputs if isinstance(one, Target)), None)
        action = rule.actions[f"{rule.name}.{roll.action}"]
        if target and action.subject and not (target.monsters_only and fighter.monster):
            rest = tuple(one for one in inputs if one is not target)
            name, who = f"{tab.label}: {roll.label}", {action.subject.name: fighter.id}
            yield AimedRoll(roll.label, name, action, who, target, inputs=rest)


def owed_for(cost: str, held: Collection[str]) -> dict[str, int]:
    """A move's cost, by the sheet's own names where it has them."""
    parts = priced([cost] if cost else [], held)
    return {next(iter(alike(name, held)), name): count for name, count in parts}
