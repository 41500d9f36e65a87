"""What a move's strikes do to the sheets."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from boxcars.core.rolls.attacks import CRITICAL, MISS
from boxcars.core.rolls.moves.costs import pay
from boxcars.core.rolls.moves.parrying import offer_parry
from boxcars.core.rolls.moves.strikes import (
    FAILED,
    LANDED,
    SAVED,
    WAITING,
    Landing,
    Plan,
    Portion,
    Strike,
)
from boxcars.core.rolls.moves.wording import gate_of
from boxcars.formula import StoredFormula
from boxcars.kit import Character, Table, WeaponHit, common, harm
from boxcars.kit.game import tags, throws
from boxcars.kit.game.damage import deal
from boxcars.kit.game.life import is_dead, life_of
from boxcars.kit.parts.rule_parts import weapons_of
from boxcars.kit.state.documents import as_json
from boxcars.text.english import is_now


def land(table: Table, plan: Plan, landings: Sequence[Landing], *, may_react: bool) -> None:
    for id in _turnable(plan, landings) if may_react else ():
        if target := _present(table, id):
            offer_parry(table, target)
    begun: set[tuple[int, int]] = set()
    told: set[str | None] = set()
    for landing in landings:
        strike = plan.strike(landing.at)
        source = _present(table, strike.source)
        if (move := landing.at[::2]) not in begun:
            begun.add(move)
            pay(table, source, strike.cost)
            if (
                strike.concentrate
                and source
                and (table.anyway or tags.can_concentrate(table, source))
            ):
                tags.concentrate(table, source, strike.move)
        if target := _present(table, strike.target):
            if strike.hit and landing.roll and target.id not in told:
                told.add(target.id)
                strike.hit.apply(table, landing.roll)
            _land_on(table, strike, landing, source, target, is_one_of_many=len(landings) > 1)
    kept_up = {(one.source, one.move) for one in plan.every() if one.tag and one.tag.concentrate}
    for id, name in kept_up:
        if (caster := _present(table, id)) and common(caster).concentrating == name:
            tags.stop_if_idle(table, caster)


def _turnable(plan: Plan, landings: Sequence[Landing]) -> list[str | None]:
    pairs = ((plan.strike(one.at), one.roll) for one in landings)
    hit = (one for one, roll in pairs if one.hit and roll and one.hit.may_be_turned(roll))
    return list(dict.fromkeys(one.target for one in hit))


def _present(table: Table, id: str | None) -> Character | None:
    return table.cast[id] if id and table.cast.has(id) and not table.cast[id].retired else None


def _land_on(
    table: Table,
    strike: Strike,
    landing: Landing,
    source: Character | None,
    target: Character,
    *,
    is_one_of_many: bool,
) -> None:
    grade, dealt = landing.grade, landing.amounts
    if grade == MISS:
        if is_one_of_many:
            table.say(f"{strike.move.capitalize()} misses {target}.")
        return
    if is_dead(table, target):
        if not landing.at[2]:
            harm.passes_over(table, target)
        return
    if grade == WAITING:
        _leave_waiting(table, strike, landing, target)
        return
    lead = f"{target} takes"
    has_damage = bool(dealt and strike.damage and (grade in LANDED or strike.half))
    if grade in (SAVED, FAILED):
        lead = _tell_of_throw(table, strike, landing, target, has_damage)
    if dealt and has_damage and life_of(table, target):
        halved, critical = grade == SAVED, grade == CRITICAL
        deal(
            table,
            target,
            dealt.damage,
            halved=halved,
            critical=critical,
            taken_as=strike.defences,
            lead=lead,
            lands=_by_weapon(table, strike, landing, source, target),
        )
    if grade not in LANDED:
        return
    if dealt and strike.heal and strike.temporary:
        table.say(f"{target} gets {dealt.healing} temporary hit points.")
        harm.give_temporary(table, target, dealt.healing)
    elif dealt and strike.heal and life_of(table, target):
        table.say(f"{target} heals {dealt.healing}.")
        harm.heal(table, target, dealt.healing)
    if strike.tag and not is_dead(table, target):
        _put_tag(table, strike, source, target)


def _by_weapon(
    table: Table, strike: Strike, landing: Landing, source: Character | None, target: Character
) -> Callable[[int], None] | None:
    roll, dealt = landing.roll, landing.amounts
    if not (strike.skill and roll and dealt and (weapons := weapons_of(table))):
        return None
    margin = (roll.total or 0) - (roll.target or 0)
    faces = [] if strike.heal else dealt.faces
    hit = WeaponHit(source, target, strike.skill, roll.faces, margin, faces)
    return partial(weapons.land, table, hit)


def _tell_of_throw(
    table: Table, strike: Strike, landing: Landing, target: Character, has_damage: bool
) -> str:
    """It gives the words that lead up to the damage."""
    assert strike.demand
    gate, is_made = gate_of(strike), landing.grade == SAVED
    if target.monster or not gate:
        working = gate.reading(landing.roll) if gate and landing.roll else "no roll"
        line = f"{target}'s {strike.demand.name}: {'; '.join([working, *strike.reasons])}."
        table.tell(target, line) if strike.secret else table.say(line)
    verb = f"{target} {'saves' if is_made else 'fails the throw'}"
    if not has_damage:
        table.say(f"{verb}.")
    throws.after_throw(table, target, strike.demand, is_made)
    return f"{verb}, and takes"


def _put_tag(table: Table, strike: Strike, source: Character | None, target: Character) -> None:
    assert strike.tag
    if strike.tag.concentrate and not (source and common(source).concentrating == strike.move):
        table.say(f"{strike.move.capitalize()} is no longer kept up.")
        return
    is_on = tags.put_tag(table, target, strike.tag, source)
    said = is_now(target, strike.tag.name)
    said = said if is_on else f"{target} is immune to being {strike.tag.name}."
    table.tell(None, said) if strike.tag.hidden else table.say(said)


def _leave_waiting(table: Table, strike: Strike, landing: Landing, target: Character) -> None:
    """What is left of the strike is kept with the follow-up, and lands with the answer."""
    assert strike.demand
    dealt = landing.amounts
    left = replace(
        strike,
        damage=[Portion(k, StoredFormula(str(n))) for k, n in dealt.damage.items()]
        if dealt
        else [],
        heal=StoredFormula(str(dealt.healing)) if dealt and strike.heal else None,
        cost="",
        concentrate=False,
    )
    caster = strike.source if strike.tag and strike.tag.concentrate else None
    data = {"strike": as_json(left), "caster": caster}
    throws.wait_for(table, target, strike.demand, f"against {strike.move}", data)
