"""Points against harm: bleeding, unconsciousness and dying, on either track (L5 to L10)."""

from collections.abc import Callable
from typing import Annotated

import msgspec

from boxcars.errors import Flag
from boxcars.kit import (
    Arg,
    Character,
    Check,
    Dice,
    Private,
    Refusal,
    Result,
    Table,
    common,
    dying,
    state,
    unaided_state,
)
from boxcars.rules.locus.luck import Spender
from boxcars.rules.locus.sheet import (
    DYING,
    UNCONSCIOUS,
    LocusSettings,
    LocusSheet,
    Track,
    TrackName,
    rule,
    spend_point,
)
from boxcars.rules.locus.tracks import life_left, out_on

WAKES_ON = 4
Which = Annotated[TrackName | None, Arg("Which track, if both could use the point.")]


def _track(
    table: Table, character: Character, name: TrackName | None, needs: Callable[[Track], bool]
) -> Track:
    """The track named, or else the first that has the trouble in question."""
    if state(table, character) == "dead":
        raise Refusal(f"{character} is dead. Only the GM can bring them back.")
    tracks = [one for one in character.part(LocusSheet).tracks() if name in (None, one.name)]
    return next(filter(needs, tracks), tracks[0])


class Staunching(msgspec.Struct, frozen=True):
    """What a point did for the bleeding."""

    stopped: Private[bool]


@rule.action("locus staunch Troh")
def staunch(table: Table, character: Spender, *, track: Which = None) -> Staunching:
    """Spend a point on bleeding. Heavy bleeding takes one in each of two rounds running."""
    hurt = _track(
        table, character, track, lambda one: one.bleeding != "no" and one.staunched != "this round"
    )
    if hurt.bleeding == "no":
        raise Refusal(f"{character} is not bleeding, so keep the point.")
    if hurt.staunched == "this round":
        raise Refusal("A point was already spent on that this round. End the round first.")
    spend_point(table, character)
    table.title = f"{character} staunches the bleeding" + ("" if hurt.lethal else " of alertness")
    if hurt.bleeding == "heavy" and hurt.staunched == "no":
        hurt.staunched = "this round"
        table.tell(character, "That is the first of two rounds: another point next round stops it.")
    else:
        hurt.bleeding, hurt.staunched = "no", "no"
        table.tell(character, "The bleeding stops.")
    return Staunching(hurt.bleeding == "no")


class WakeResult(Result, frozen=True):
    roll: int


class Wake(Check[WakeResult], frozen=True):
    open_to_luck = False
    may_be_blind = False

    track: TrackName = "condition"

    def resolve(self, dice: Dice) -> WakeResult:
        roll = dice.one(6)
        return WakeResult(grade=self.grades[roll >= WAKES_ON], success=roll >= WAKES_ON, roll=roll)

    def apply(self, table: Table, result: WakeResult) -> None:
        track = Track(table.cast[str(self.character)].part(LocusSheet), self.track)
        track.waking = "awake" if result.success else "failed"

    def verdict(self, result: WakeResult) -> str:
        return "Success: awake, and able to act" if result.success else "Failure: unconscious"


@rule.action("locus wake Troh")
def wake(
    table: Table,
    character: Spender,
    *,
    falling: Annotated[bool, Arg("They are about to be unconscious, but are not yet.")] = False,
    track: Which = None,
) -> Wake:
    """Spend a point and roll a d6 to be up, though unconscious or dying, until hurt again."""
    hurt = _track(
        table, character, track, lambda one: one.level <= UNCONSCIOUS and one.waking == "untried"
    )
    is_out = unaided_state(table, character) != "up"
    if is_out and track is None and hurt.level > UNCONSCIOUS:
        hurt = out_on(character)[0]
    if not (falling or (is_out and hurt.name in (one.name for one in out_on(character)))):
        raise Refusal(
            f"{character} is conscious. If that is about to change, give ", Flag("falling"), "."
        )
    if hurt.waking == "awake":
        raise Refusal(f"{character} is already awake, so keep the point.")
    if hurt.waking == "failed":
        raise Refusal("One point is all that one thing gets. Try again next round.")
    spend_point(table, character)
    table.title = f"{character} fights to stay conscious"
    table.explanation = f"1 die, needs {WAKES_ON} or more"
    return Wake(character=character.id, track=hurt.name)


def _sliding(character: Character, track: Track, settings: LocusSettings) -> bool:
    """At the bottom of a pool, and set to slip below it."""
    last, life = getattr(track.sheet, track.last_pool_field), life_left(character)
    if track.level == DYING and (last is None or last <= 0):
        return True
    return track.lethal and settings.dead_at is not None and life is not None and life <= 0


@rule.action("locus hold Troh")
def hold(table: Table, character: Spender, *, track: Which = None) -> None:
    """Spend a point so that a dying character slips no further this round."""
    settings = table.settings(LocusSettings)
    hurt = _track(
        table, character, track, lambda one: _sliding(character, one, settings) and not one.held
    )
    is_sliding = _sliding(character, hurt, settings)
    must_roll = hurt.lethal and dying.must_roll(table, character)
    if not (is_sliding or must_roll):
        left = getattr(hurt.sheet, hurt.last_pool_field)
        cause = f"still has {left} to lose" if hurt.level == DYING else "is not dying"
        raise Refusal(f"{character} {cause}. A point holds the dying once they reach 0.")
    if hurt.held or (must_roll and common(character).spared):
        raise Refusal(f"{character} is already held this round. End the round first.")
    spend_point(table, character)
    hurt.held = is_sliding
    if must_roll:
        dying.spare(table, character)
    table.title = f"{character} holds on, and slips no further this round"
