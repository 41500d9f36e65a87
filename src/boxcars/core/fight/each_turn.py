"""What happens by itself as turns begin and end, and as time passes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from boxcars.core.fight import refills
from boxcars.errors import Refusal, WrongDice
from boxcars.kit import Character, Table, harm
from boxcars.kit.game import clock, dying, tags, throws
from boxcars.kit.game.damage import SCARRED, deal, roll_damage
from boxcars.kit.game.life import health, is_dead
from boxcars.kit.game.turn_order import turn_order
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.common import Tag, common


@contextmanager
def as_the_gm(table: Table) -> Iterator[None]:
    """Whoever ends a turn, what follows from it may read any sheet. Dice not given are rolled."""
    by, table.by = table.by, replace(table.by, gm=True)
    table.roll_the_rest()
    try:
        yield
    finally:
        table.by = by


@contextmanager
def _come_what_may(table: Table, who: Character, tag: str) -> Iterator[None]:
    """A tag that does not fit its bearer's sheet must not hold the turn up."""
    try:
        yield
    except WrongDice:
        raise
    except Refusal as refusal:
        table.tell(None, f"Nothing comes of {who} being {tag}. {refusal}")


def _living(table: Table, who: Sequence[Character]) -> Iterator[Character]:
    return (one for one in who if table.cast.in_play(one.id) and not is_dead(table, one))


def begin(table: Table, who: Sequence[Character]) -> None:
    """Their turns begin. A tag deals its harm before it is counted, so once for each round."""
    ids = {one.id for one in who}

    def begun(_: str, tag: Tag) -> Tag | None:
        if tag.starts in ids:
            return None
        tag = replace(tag, waits=False) if tag.ends in ids else tag
        return _a_round_on(table, tag) if tag.turn in ids and not tag.counted else tag

    with as_the_gm(table):
        for one in _living(table, who):
            refills.at_their_turn(table, one)
            _hurt_and_heal(table, one)
        tags.revise(table, begun)
        for one in _living(table, who):
            dying.turn_begins(table, one)


def _hurt_and_heal(table: Table, who: Character) -> None:
    every = [one for one in tags.gifts_of(table, who) if one.gift.on in ("hurt", "heal")]
    for given in sorted(every, key=lambda one: one.gift.on == "heal"):
        is_healing, lead = given.gift.on == "heal", f"{who} is {given.tag}, and"
        if is_dead(table, who) or (is_healing and health(table, who) == "unhurt"):
            continue
        if given.gift.only and SCARRED in dict(tags.tags_on(table, who)):
            continue
        with _come_what_may(table, who, given.tag):
            harm.bars_for(table, who)  # Refuses someone with no life.
            with table.behind_the_screen(given.hidden):
                rolled = roll_damage(table, given.gift.what, who)
            amount = sum(rolled.values())
            if given.hidden:
                table.tell(None, f"{lead} {'heals' if is_healing else 'takes'} {amount}.")
            if not is_healing:
                deal(table, who, rolled, lead=None if given.hidden else f"{lead} takes")
            elif amount > 0:
                table.notes += [f"{lead} heals {amount}."] * (not given.hidden)
                harm.heal(table, who, amount)


def end(table: Table, who: Sequence[Character]) -> None:
    """Their turns end."""
    ids = {one.id for one in who}
    tags.revise(table, lambda _, tag: None if tag.ends in ids and not tag.waits else tag)
    with as_the_gm(table):
        for one in _living(table, who):
            _call_for_throws(table, one)
            dying.turn_ends(table, one)


def _call_for_throws(table: Table, who: Character) -> None:
    for name, tag in tags.tags_on(table, who):
        for throw in dict.fromkeys(one.throw for one in tag.layers if one.throw):
            with _come_what_may(table, who, name):
                throws.call_for(table, who, throw, ends=name)


def _shortened(tag: Tag, rounds: int, seconds: int) -> Tag | None:
    if tag.rounds:
        return replace(tag, rounds=tag.rounds - rounds) if tag.rounds > rounds else None
    if tag.seconds:
        return replace(tag, seconds=tag.seconds - seconds) if tag.seconds > seconds else None
    return tag


def _a_round_on(table: Table, tag: Tag) -> Tag | None:
    left = _shortened(tag, 1, table.game.time.round_seconds)
    return left and replace(left, counted=True)


def count_round(table: Table) -> None:
    """A round ends. That counts for every tag whose own turn did not come in it."""
    has_turns = turn_order(table) is not None

    def counted(_: str, tag: Tag) -> Tag | None:
        if (whose := tag.starts or tag.ends) and not table.cast.in_play(whose):
            return None
        left = tag if has_turns and tag.turn and tag.counted else _a_round_on(table, tag)
        return left and replace(left, counted=False)

    tags.revise(table, counted)
    clock.advance(table, table.game.time.round_seconds)


def pass_time(table: Table, seconds: int) -> None:
    """Move the clock on at one stroke. Its rounds are not played, but each throw comes once."""
    each, before = table.game.time.round_seconds, clock.now(table)
    rounds = (before + seconds) // each - before // each
    clock.advance(table, seconds)

    def later(_: str, tag: Tag) -> Tag | None:
        is_past = (tag.starts or tag.ends) and rounds > tag.waits
        return None if is_past else _shortened(tag, rounds, seconds)

    tags.revise(table, later)
    if rounds:
        table.lapse()
        with as_the_gm(table):
            for one in _living(table, list(table.cast)):
                _call_for_throws(table, one)
                common(one).spared = ""
                for hook in (hook for rule in rules_of(table) for hook in rule.time_hooks):
                    hook(table, one)
                if seconds >= clock.MINUTE:
                    refills.fill(table, one, *refills.BETWEEN_FIGHTS)
