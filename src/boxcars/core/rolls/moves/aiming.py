"""From a saved move and its targets to a plan, with every number read from the sheets."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from msgspec.structs import asdict, replace

from boxcars.core.rolls.attacks import ToHit
from boxcars.core.rolls.by_name import Called, saved_called
from boxcars.core.rolls.moves.costs import owed, pay
from boxcars.core.rolls.moves.linking import MAX_TARGETS, MoveBook, require_amount
from boxcars.core.rolls.moves.move import Move
from boxcars.core.rolls.moves.strikes import Plan, Portion, Strike
from boxcars.core.rolls.preparing import (
    Inputs,
    aimed,
    fill,
    is_made_by_rule,
    is_weapon,
    reads_hidden,
)
from boxcars.errors import Flag, NotAllowed, Refusal, TooLarge
from boxcars.formula import Formula, StoredFormula, read
from boxcars.kit import Character, Table, harm
from boxcars.kit.game.checks import explained, require_able, swing
from boxcars.kit.game.damage import defences
from boxcars.kit.game.life import is_down, life_of, reserve_of
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.game.sheet_values import SheetNumbers, is_hidden, is_open, numbers_of, sheet_values
from boxcars.kit.game.tagging import from_source
from boxcars.kit.game.tags import Tagging, concentrate, is_immune
from boxcars.kit.game.throws import Demand, demand, throw_of
from boxcars.kit.parts.rule_parts import weapons_of
from boxcars.kit.play.common import CommonSettings
from boxcars.text import listed, same
from boxcars.text.values import MAX_NUMBER

_MOST_TAGS = 4


def against_sheet(
    table: Table, strike: Strike, numbers: SheetNumbers, extra: Sequence[Portion] = ()
) -> Strike:
    """With the target's defences, and their roll for its saving throw."""
    target = table.cast[str(strike.target)]
    if kinds := [one.kind for one in (*strike.damage, *extra) if strike.damage]:
        taken_as = defences(table, target, kinds, magical=strike.magical, numbers=numbers)
        strike = replace(strike, defences=taken_as)
    if strike.demand is None:
        return strike
    formula, reasons, needless = throw_of(table, target, strike.demand, numbers)
    throw, spare = (one and StoredFormula.of(one) for one in (formula, needless))
    return replace(strike, throw=throw, needless=spare, reasons=reasons)


class Aiming:
    """Reads one character's moves. Nothing is paid or changed, unless it `uses_bonuses`."""

    def __init__(
        self, table: Table, source: Character | None, inputs: Mapping[str, str] = {}
    ) -> None:
        self._table, self._source = table, source
        self._own = numbers_of(table, source)
        self._book = MoveBook(table, source)
        self._natural_20 = table.settings(CommonSettings).natural_20
        self._extra: list[Portion] = []
        self._demands: dict[str, Demand] = {}
        self.inputs = Inputs(table, source, inputs)
        self.uses_bonuses = False
        """What waits for a skill is used up by the first roll to hit with it."""

    def plan(self, called: Called, targets: Sequence[Character], extra: str | None = None) -> Plan:
        assert called.saved
        moves = self._book.steps(called.saved)
        calls = (
            [called] if not called.saved.routine else [self._called(one, called) for one in moves]
        )
        if called.difficulty is not None and not targets:
            calls = [one._replace(difficulty=called.difficulty) for one in calls]
        if extra:
            if (first := next((one for one in moves if one.damage), None)) is None:
                raise Refusal(
                    f"{called.name} has no damage to add to. Leave out ", Flag("extra"), "."
                )
            require_amount(extra, "The extra damage")
            aim = next(iter(targets), None)
            self._extra = self._portions(
                extra, aim, self._portions(str(first.damage), aim)[-1].kind
            )
        if not called.saved.routine or not targets:
            aims: list[Character | None] = [*targets] or [None]
            steps = [[self._strike(one, aim, ()) for aim in aims] for one in calls]
            endurance = {}
        else:
            standing = [one for one in targets if not is_down(self._table, one)] or targets[:1]
            is_placed = any(is_weapon(self._table, one) for one in calls)
            endurance = {one.id: self._endurance(one, is_placed) for one in standing}
            steps = [
                [
                    replace(self._strike(one, aim, tags), given=[tag.name for tag in tags])
                    for aim in standing[: step + 1]
                    for tags in self._ways_tagged(moves[:step], aim)
                ]
                for step, one in enumerate(calls)
            ]
        if not called.saved.routine:
            steps = [[replace(one, cost="") for one in steps[0]]]
        return Plan(steps=steps, endurance=endurance, extra=self._extra)

    def _called(self, saved: SavedRoll, by: Called | None = None) -> Called:
        called = saved_called(self._table, saved, self._source)
        return called.with_words(by.words) if by and (saved.text or saved.skill) else called

    def _endurance(self, target: Character, is_placed: bool) -> int:
        """Where a rule places the damage among several bars, it is what must fell them."""
        life = life_of(self._table, target)
        if life is None or is_down(self._table, target):
            return MAX_NUMBER
        left = max(max(bar.left for bar in life[1]), 0) + (reserve_of(self._table, target) or 0)
        if is_placed and life[1][1:]:
            return sum(max(bar.left - 1, 0) for bar in life[1]) + 1
        return left + harm.spare_life(target) if left else 1

    def _ways_tagged(
        self, earlier: list[SavedRoll], target: Character
    ) -> list[tuple[Tagging, ...]]:
        """Each set of tags that those moves may have left, as far as they change a later one."""
        tags = {
            one.tag.name: one.tag
            for first in earlier
            for one in self._book.chain(first)
            if one.tag and (one.tag.gives or same(one.tag.name, self._table.game.tags))
            if not is_immune(self._table, target, one.tag.name)
        }
        if len(tags) > _MOST_TAGS:
            raise TooLarge(f"A routine gives at most {_MOST_TAGS} tags with effects. Make two.")
        return [some for size in range(len(tags) + 1) for some in combinations(tags.values(), size)]

    def _amount(self, text: str, target: Character | None) -> Formula:
        table = self._table
        if target and reads_hidden(table, text, target) and not table.by.plays(target.id):
            raise NotAllowed(f"{target}'s numbers are hidden from you, so damage cannot use them.")
        return read(text, sheet_values(table, text, self._source, target, (self._own, None)))

    def _portions(self, text: str, target: Character | None, usual: str = "") -> list[Portion]:
        parts = self._amount(text, target).by_label()
        return [Portion(kind or usual, self.inputs.stored(part)) for kind, part in parts]

    def _with_bonus(self, called: Called) -> Called:
        table, source, weapons = self._table, self._source, weapons_of(self._table)
        is_used = self.uses_bonuses and is_made_by_rule(table, called)
        if not (is_used and weapons and source and called.check):
            return called
        bonus = weapons.use_bonus(table, source, called.check.name)
        return called.with_words([f"{bonus:+}"] * bool(bonus))

    def _to_hit(
        self, called: Called, target: Character | None, theirs: SheetNumbers | None
    ) -> tuple[ToHit, list[str]]:
        assert called.saved
        boosted = self._with_bonus(called)
        filled = fill(self._table, boosted, self._source, target, (self._own, theirs))
        if filled.formula.kind != "check":
            raise Refusal(f"{called.name} has nothing to reach. Give it a target, or a DC.")
        is_attack = called.check is None or called.check.group.kind == "attack"
        check = aimed(filled, self._source, target, self.inputs)
        if reads_hidden(self._table, called.saved.damage or "", target):
            check = replace(check, concealed=True, against="")
        return ToHit(
            **asdict(check),
            natural_20=self._natural_20 if is_attack else "off",
            critical=called.saved.critical,
            always_critical=filled.swing.critical,
        ), filled.swing.reasons

    def _strike(
        self, called: Called, target: Character | None, tags: Sequence[Tagging], depth: int = 0
    ) -> Strike:
        """`tags` are those that have just landed on the target."""
        table, saved = self._table, called.saved
        assert saved
        theirs = numbers_of(table, target, tags)
        hit, reasons = (
            self._to_hit(called, target, theirs) if saved.text or saved.skill else (None, [])
        )
        if target and (saved.damage or saved.heal):
            harm.bars_for(table, target)  # Refuses a target with no life.
        if target is None and (saved.saving_throw or saved.tag) and not saved.damage:
            raise Refusal("At whom? Name them with ", Flag("at"), ".")
        damage = self._portions(saved.damage, target) if saved.damage else []
        if damage and self._own and not depth:
            more = swing(self._own, ["damage"], ["ranged" if saved.ranged else "melee" * bool(hit)])
            usual, reasons = damage[0].kind, [*reasons, *(f"{one} damage" for one in more.reasons)]
            damage += [one for word in more.words for one in self._portions(word, None, usual)]
        heal = self._amount(saved.heal, target) if saved.heal else None
        if saved.saving_throw and saved.name not in self._demands:
            self._demands[saved.name] = demand(table, saved.saving_throw, self._source)
        strike = Strike(
            move=saved.name,
            source=self._source.id if self._source else None,
            hit=hit,
            skill=called.check.name if called.check and is_weapon(table, called) else "",
            damage=damage,
            half=saved.half,
            magical=saved.magical,
            heal=self.inputs.stored(heal.written_in()) if heal else None,
            temporary=heal is not None and harm.is_temporary(heal.comment),
            tag=saved.tag and from_source(table, saved.tag, self._source),
            concentrate=saved.concentrate,
            cost=saved.cost,
        )
        if target and theirs:
            strike = replace(
                strike,
                target=target.id,
                name=target.name,
                secret=not is_open(table, target),
                demand=self._demands.get(saved.name),
                waits=not target.monster,
                immune=saved.tag is not None and is_immune(table, target, saved.tag.name),
            )
            strike = against_sheet(table, strike, theirs, self._extra)
        if saved.then and target:
            lands = [saved.tag] if saved.tag and not strike.immune else []
            later = self._called(self._book.named(saved.then, saved))
            strike = replace(strike, then=self._strike(later, target, [*tags, *lands], depth + 1))
        return replace(strike, reasons=[*reasons, *strike.reasons]) if reasons else strike


def make_move(
    table: Table,
    called: Called,
    source: Character | None,
    targets: list[Character],
    extra: str | None,
    inputs: Mapping[str, str],
) -> Move:
    """Pay for a move, and fix its numbers."""
    saved = called.saved
    assert saved
    if len(targets) > MAX_TARGETS:
        raise TooLarge(f"A move takes at most {MAX_TARGETS} targets. Name fewer.")
    if (called.words or called.difficulty) and not (saved.text or saved.skill or saved.routine):
        raise Refusal(f"{saved.name} has no roll to hit. Give its name alone.")
    require_able(table, source)
    is_gentle = not (
        saved.text or saved.skill or saved.saving_throw or saved.damage or saved.routine
    )
    named = listed(targets, most=6)
    targets = targets or ([source] if source and is_gentle else [])
    table.explanation = ""
    aiming = Aiming(table, source, inputs)
    aiming.uses_bonuses = True
    plan = aiming.plan(called, targets, extra)
    aiming.inputs.finish()
    later = [one.cost for step in plan.steps for one in step[0].chain()]
    owed(table, source, [saved.cost, *later])
    pay(table, source, saved.cost)
    if saved.concentrate and saved.routine and source:
        concentrate(table, source, saved.name)
    if source and targets and any(step[0].hit and step[0].damage for step in plan.steps):
        table.title = f"{source} attacks {named} with {called}"
    else:
        verb = "rolls" if saved.text else "uses"
        on = f" {'at' if saved.text else 'on'} {named}" * bool(named)
        table.title = (f"{source} {verb} {called}" if source else str(called)) + on
    reasons = (why for step in plan.steps for one in step if not one.given for why in one.reasons)
    table.explanation = "; ".join(filter(None, [table.explanation, explained(reasons)]))
    return Move(
        character=source.id if source else None,
        plan=plan,
        padded=any(is_hidden(table, one) for one in targets),
        from_sheet=source is not None and not is_open(table, source),
    )
