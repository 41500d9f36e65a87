"""What a move leaves to its targets: saving throws that wait, and reactions."""

from functools import partial
from typing import Annotated, ClassVar

import msgspec
from msgspec.structs import replace

from boxcars.core.definition import rule
from boxcars.core.rolls.moves.costs import pay
from boxcars.core.rolls.moves.move import Throws
from boxcars.core.rolls.moves.parrying import PARRY, parries
from boxcars.core.rolls.moves.strikes import Plan, Strike
from boxcars.errors import Command, Refusal
from boxcars.kit import Arg, Character, FollowUp, Table
from boxcars.kit.game.checks import explained
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.game.tags import put_tag
from boxcars.kit.game.throws import demand_in, demand_text, still_matters
from boxcars.kit.game.turn_order import turn_at_hand
from boxcars.kit.play.check import Revise
from boxcars.kit.play.followup import THROW
from boxcars.text import listed, pick, quoted
from boxcars.text.english import is_now


class AllThrows(Throws, frozen=True, kw_only=True):
    """Those of several characters, which are no one's roll to spend a point on."""

    open_to_luck: ClassVar[bool] = False


def _waiting(table: Table, character: Character | None) -> list[FollowUp]:
    return [
        one
        for one in table.waiting(THROW, character)
        if table.answering in (None, one.id) and one.is_seen_by(table.by)
        if not table.cast[str(one.owner)].retired and still_matters(table, one)
    ]


def _strike(table: Table, follow_up: FollowUp) -> Strike:
    """The throw and the defences are read now, as they may have changed while it waited."""
    from boxcars.core.rolls.moves.aiming import against_sheet

    table.answer(follow_up)
    thrower, wanted = table.cast[str(follow_up.owner)], demand_in(follow_up)
    stored = follow_up.data.get("strike", {"move": wanted.ends or wanted.keeps})
    strike = replace(
        msgspec.convert(stored, Strike),
        target=thrower.id,
        name=thrower.name,
        secret=True,
        demand=wanted,
        waits=False,
    )
    table.involved[thrower.id] = thrower.name
    return against_sheet(table, strike, SheetNumbers(table, thrower))


@rule.action("throw Ava", title="Saving throw", rare=True)
def throw(table: Table, character: Annotated[Character, Arg("Whose throw waits.")]) -> Throws:
    """Make the saving throw that has waited longest for a character."""
    if not (found := _waiting(table, character)):
        raise Refusal(f"No saving throw waits for {character}. Roll one by its name.")
    strike = _strike(table, found[0])
    assert strike.demand
    table.title = f"{character} rolls {demand_text(table, strike.demand)} for {strike.move}"
    table.explanation = explained(strike.reasons)
    return Throws(character=character.id, plan=Plan(steps=[[strike]]))


@rule.action("throws", gm=True, title="Roll all waiting throws", rare=True)
def throws(table: Table) -> AllThrows:
    """Make every saving throw that waits. Real dice go oldest first."""
    if not (found := _waiting(table, None)):
        raise Refusal("No saving throw is waiting.")
    # One that is secret would make a secret of them all, so it waits for the next time.
    found = [one for one in found if one.seen_by == found[0].seen_by]
    strikes = [_strike(table, one) for one in found]
    table.title = f"Saving throws for {listed(dict.fromkeys(one.name for one in strikes), most=6)}"
    return AllThrows(plan=Plan(steps=[[one] for one in strikes]))


@rule.action("parry Odo Shield", title="React to a hit", rare=True)
def parry(
    table: Table,
    character: Annotated[Character, Arg("Who has just been hit.")],
    move: Annotated[str, Arg("A move of theirs that raises their AC for a round.", rest=True)],
) -> Revise:
    """Answer the latest hit with a move such as Shield. Its dice stand, against the higher AC."""
    offers = [one for one in table.waiting(PARRY, character) if table.answering in (None, one.id)]
    moves = {one.name: (one, bonus) for one, bonus in parries(table, character)}
    offers = [x for x in offers if x.is_seen_by(table.by) and x.data["turn"] == turn_at_hand(table)]
    if not (offers and moves):
        raise Refusal(
            f"{character} has no hit to react to. Use the move with ", Command("roll"), "."
        )
    saved, bonus = moves[pick(move, moves, f"{character} cannot react with {quoted(move)}.")]
    assert saved.tag
    table.answer(offers[-1])
    pay(table, character, saved.cost)
    put_tag(table, character, saved.tag, character)
    table.title = f"{character} reacts with {saved.name}"
    table.say(f"{is_now(character, saved.tag.name)} The attack is judged again.")
    return Revise(offers[-1].entry, partial(replace, parried={character.id: bonus}))
