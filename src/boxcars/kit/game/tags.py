"""Putting tags on sheets and taking them off, and what those that are there give."""

from collections.abc import Callable, Iterable, Iterator
from math import inf

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from boxcars.errors import TooLarge
from boxcars.kit.game.clock import MINUTE
from boxcars.kit.game.endings import ending
from boxcars.kit.game.gifts import DISADVANTAGE, FAIL, Gift, read_gifts
from boxcars.kit.game.life import is_down, is_kept_up, state
from boxcars.kit.game.turn_order import whose_turn
from boxcars.kit.play.common import CORE, Tag, common
from boxcars.kit.play.table import Table
from boxcars.kit.state.character import Character
from boxcars.kit.state.documents import CHARACTER, as_json
from boxcars.text import counted, fold, same
from boxcars.text.english import is_no_longer, length_text
from boxcars.text.values import MAX_ITEMS

HIDDEN_TAG = "hidden-tag/"
"""Each is a document apart, so that nothing which shows a sheet or its changes can show one."""
MAX_LAYERS = 20


class Tagging(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A tag that is to be put on, as the flags of `tag` and `save` give it."""

    name: str
    gives: str = ""
    rounds: int | None = None
    minutes: int | None = None
    until: str = ""
    concentrate: bool = False
    hidden: bool = False

    def __str__(self) -> str:
        length = counted(self.rounds, "round") if self.rounds else ""
        length = length or length_text(MINUTE * (self.minutes or 0))
        ends = length and f" for {length}", self.until and f" until {self.until}"
        return self.name + ", or".join(filter(None, ends))


def hidden_tags(table: Table, bearer: Character) -> dict[str, Tag]:
    every, own = table.documents.under(HIDDEN_TAG), f"{HIDDEN_TAG}{bearer.id}/"
    found = (one for key in sorted(every) if key.startswith(own) for one in every[key].items())
    return {name: msgspec.convert(tag, Tag) for name, tag in found}


def tags_on(table: Table, bearer: Character) -> list[tuple[str, Tag]]:
    """The hidden too, which come first. One of those may have the name of one that is not."""
    return [*hidden_tags(table, bearer).items(), *common(bearer).tags.items()]


def rounds_left(table: Table, tag: Tag) -> int | None:
    """None if the clock does not end it."""
    longest = max(_length(table, one) for one in tag.layers)
    return None if longest == inf else -(-int(longest) // table.game.time.round_seconds)


def _length(table: Table, layer: Tag) -> float:
    return layer.seconds or (layer.rounds or inf) * table.game.time.round_seconds


def _keep(table: Table, bearer: Character, name: str, like: Tag, layers: list[Tag]) -> None:
    """Store a tag with the effects and the secrecy of `like`. With no layers, it is gone."""
    bare = [replace(one, gives="", hidden=False) for one in layers]
    first = (replace(one, gives=like.gives, hidden=like.hidden) for one in bare)
    tag = replace(next(first), also=tuple(bare[1:])) if bare else None
    if like.hidden:
        table.documents.put(_path(bearer, name, like)[0], as_json({name: tag}) if tag else UNSET)
    elif tag:
        common(bearer).tags[name] = tag
    else:
        del common(bearer).tags[name]


def _path(bearer: Character, name: str, tag: Tag) -> tuple[str, ...]:
    if tag.hidden:
        return f"{HIDDEN_TAG}{bearer.id}/{fold(name)}", name
    return CHARACTER + bearer.id, CORE, "tags", name


def holds_tags(path: tuple[str, ...]) -> bool:
    return path[0].startswith(HIDDEN_TAG) or path[1:3] == (CORE, "tags")


def _say(table: Table, bearer: Character, tag: Tag, note: str) -> None:
    is_secret = tag.hidden or common(bearer).offstage
    if not bearer.retired:
        table.tell(None, note) if is_secret else table.say(note)


def _layer(table: Table, bearer: Character, tagging: Tagging, source: Character | None) -> Tag:
    layer = ending(table, tagging.until, bearer, source) if tagging.until else Tag()
    if tagging.rounds or tagging.minutes:
        turn = whose_turn(table)
        layer = replace(
            layer,
            rounds=tagging.rounds,
            seconds=tagging.minutes and tagging.minutes * MINUTE,
            turn=turn.id if turn else None,
            counted=bool(turn),
        )
    return replace(layer, caster=source.id if source and tagging.concentrate else "")


def put_tag(table: Table, bearer: Character, tagging: Tagging, source: Character | None) -> bool:
    """False if they are immune to it. With `concentrate`, it is tied to its `source`.

    One that is there already is never cut short, and keeps its effects unless others are given.
    """
    if is_immune(table, bearer, tagging.name):
        return False
    if source and tagging.concentrate and not common(source).concentrating:
        return True  # It has just stopped them, on landing on themselves.
    worn = hidden_tags(table, bearer) if tagging.hidden else common(bearer).tags
    name, new = same(tagging.name, worn) or tagging.name, _layer(table, bearer, tagging, source)
    old = worn.get(name)
    like = Tag(gives=tagging.gives or (old.gives if old else ""), hidden=tagging.hidden)
    layers, longest = [], new
    for one in old.layers if old else ():
        if _other_ends(one) != _other_ends(new):
            layers.append(one)
        elif _length(table, one) > _length(table, new):
            longest = one
            _say(table, bearer, like, f"{bearer} is {name} for longer already, and stays so.")
    if len(layers) >= MAX_LAYERS or (old is None and len(worn) >= MAX_ITEMS):
        raise TooLarge(
            f"A sheet holds at most {MAX_ITEMS} tags, each with at most {MAX_LAYERS} ends. "
            "Remove some."
        )
    before = (old and old.gives) or table.game.tags.get(same(name, table.game.tags) or "")
    if before and tagging.gives and read_gifts(before) != read_gifts(tagging.gives):
        note = f"On {bearer}, {name} gives {tagging.gives}, in place of {before}."
        table.tell(None if like.hidden else bearer, note)
    _keep(table, bearer, name, like, [*layers, longest])
    if common(bearer).concentrating and not can_concentrate(table, bearer):
        stop_concentrating(table, bearer)
    return True


def _other_ends(layer: Tag) -> tuple[object, ...]:
    return layer.starts, layer.ends, layer.waits, fold(layer.throw), layer.caster


def bearers(table: Table) -> list[Character]:
    """All who have tags, on stage or off."""
    ids = (key.split("/")[1] for key in table.documents.under(HIDDEN_TAG))
    secretly = (table.cast[id] for id in ids if table.cast.has(id))
    return list(dict.fromkeys([*table.cast.tagged(), *secretly]))


def revise(
    table: Table,
    change: Callable[[str, Tag], Tag | None],
    among: Iterable[Character] | None = None,
    *,
    quietly: bool = False,
) -> None:
    """Change each layer of each tag, or end it with None. A tag ends with its last layer."""
    casters: dict[str, None] = {}
    for bearer in bearers(table) if among is None else among:
        for name, tag in tags_on(table, bearer):
            was = [replace(one, hidden=tag.hidden) for one in tag.layers]
            if (now := [change(name, one) for one in was]) == was:
                continue
            casters |= {one.caster: None for one, left in zip(was, now, strict=True) if not left}
            _keep(table, bearer, name, tag, [one for one in now if one])
            if not (any(now) or (quietly and not tag.hidden)):
                _say(table, bearer, tag, is_no_longer(bearer, name))
            elif all(now):
                # As additions, so that undo gives the time back whatever has passed since.
                for field in ("rounds", "seconds"):
                    table.fields_added_to[*_path(bearer, name, tag), field] = True
    for id in (id for id in casters if id and table.cast.has(id)):
        stop_if_idle(table, table.cast[id])


def stop_if_idle(table: Table, caster: Character) -> None:
    """There is nothing to keep up, once no tag is tied to them and none waits on a throw."""
    tags = (tag for one in bearers(table) for _, tag in tags_on(table, one))
    is_worn = any(layer.caster == caster.id for tag in tags for layer in tag.layers)
    own = (one.data for one in table.waiting() if one.data.get("caster") == caster.id)
    if not (is_worn or common(caster).concentrating in (one["strike"]["move"] for one in own)):
        _let_go(table, caster)


def end_tag(table: Table, bearer: Character, name: str, throw: str = "") -> None:
    """Take a tag off, if it is still there, and say so. A throw ends only what it was for."""

    def ends(word: str, layer: Tag) -> bool:
        return word == name and (not throw or fold(layer.throw) == fold(throw))

    revise(table, lambda word, layer: None if ends(word, layer) else layer, [bearer])


def can_concentrate(table: Table, caster: Character) -> bool:
    is_helpless = any(one.gift.on == "helpless" for one in gifts_of(table, caster))
    return state(table, caster) == "up" and not is_helpless


def concentrate(table: Table, caster: Character, on: str) -> None:
    """Whatever they kept up before ends, and so does any throw to keep it up."""
    stop_concentrating(table, caster)
    for one in table.waiting(about=caster):
        if one.data.get("demand", {}).get("keeps"):
            table.let_lapse(one)
    common(caster).concentrating = on


def stop_concentrating(table: Table, caster: Character) -> None:
    """What they kept up ends, on everyone."""
    if _let_go(table, caster):
        revise(table, lambda _, layer: None if layer.caster == caster.id else layer)


def end_untended(table: Table) -> None:
    """An undo may bring back a tag whose caster has since stopped concentrating."""

    def is_tended(id: str) -> bool:
        return not id or (table.cast.has(id) and bool(common(table.cast[id]).concentrating))

    revise(table, lambda _, layer: layer if is_tended(layer.caster) else None)


def _let_go(table: Table, caster: Character) -> bool:
    if on := common(caster).concentrating:
        table.tell(caster, f"{caster} stops concentrating on {on}.")
        common(caster).concentrating = ""
    return bool(on)


class Given(msgspec.Struct, frozen=True):
    """An effect on someone, and the tag that it comes from."""

    gift: Gift
    tag: str
    hidden: bool = False


def gifts_of(table: Table, character: Character, more: Iterable[Tagging] = ()) -> list[Given]:
    """From their tags and their state, and from `more` tags that are about to land."""
    worn: dict[str, tuple[str, bool]] = {}
    for name, tag in reversed(tags_on(table, character)):
        worn[f"{name} (hidden)" if name in worn else name] = tag.gives, tag.hidden
    worn = dict(reversed(worn.items()))
    worn |= {one.name: (one.gives, one.hidden) for one in more}
    game = table.game
    if game.life.awake and is_kept_up(table, character):
        worn["barely awake"] = game.life.awake, False
    elif "unconscious" in game.tags and is_down(table, character):
        worn.setdefault("unconscious", ("", False))
    seen: set[str] = set()

    def expanded(name: str, gives: str) -> Iterator[Gift]:
        """Two tags that each include a third give it once."""
        known = same(name, game.tags) or name
        if gives or known not in seen:
            gifts = read_gifts(gives or game.tags.get(known, ""))
            # With `is poisoned` among its own effects, poisoned keeps those that the game gives.
            if not gives or Gift("tag", fold(name)) not in gifts:
                seen.add(known)
            for gift in gifts:
                yield from expanded(gift.what, "") if gift.on == "tag" else [gift]

    return [
        Given(gift, name, hidden)
        for name, (gives, hidden) in sorted(worn.items(), key=lambda one: one[1][1])
        for gift in expanded(name, gives)
    ]


def is_boon(table: Table, gifts: Iterable[Gift]) -> bool | None:
    """Whether some effects help their bearer. None if that is mixed, or cannot be told."""

    def helps(gift: Gift) -> bool | None:
        armour = ["AC", table.game.defence or "AC", table.game.life.armour]
        if gift.on == "number" and not same(gift.only, armour):
            return None
        if gift.on in ("resists", "immune", "heal", "vulnerable", "hurt", "helpless"):
            return gift.on in ("resists", "immune", "heal")
        is_worse = gift.what in (DISADVANTAGE, FAIL) or gift.what.startswith("-")
        return is_worse == (gift.on == "against")

    ways = set(map(helps, gifts))
    return ways.pop() if len(ways) == 1 else None


def is_immune(table: Table, character: Character, tag: str) -> bool:
    given = (one.gift.what for one in gifts_of(table, character) if one.gift.on == "immune")
    return same(tag, [*common(character).immune, *given]) is not None
