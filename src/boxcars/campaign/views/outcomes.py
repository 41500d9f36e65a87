"""What each person may see. Every view is built here, from the fields allowed, and nowhere else.

Players see their own sheets, the names of the others, and the entries that were not hidden from
them. They never see notes, monsters' sheets or an entry's raw arguments.
"""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import UNSET

from boxcars.campaign.store.entry import AMOUNT, Entry
from boxcars.campaign.views.waiting import Waiting, waiting
from boxcars.dice import ShownDie
from boxcars.kit.arguments.params import write
from boxcars.kit.game.fields import fields_of
from boxcars.kit.game.life import any_empty, health, life_of, lives, state
from boxcars.kit.game.sheet_values import is_open
from boxcars.kit.game.turn_order import TURNS
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.cast import CHARACTER, id_order
from boxcars.kit.play.common import CORE, GM_ONLY, common, tags_text
from boxcars.kit.play.table import CAMPAIGN, FOLLOW_UP, SETTINGS, Table
from boxcars.kit.state.actor import Actor, PrivateNote
from boxcars.kit.state.documents import RULE_FILE, Change, as_json
from boxcars.text import sentence

_BY_NAME = {
    "counters": "{}",
    "gear": "{}",
    "maxima": "{} maximum",
    "refills": "{} refill",
    "trained": "training in {}",
}
_UNSAID = ("offstage", "killed", "spared", "successes", "failures", "concentrating", "features")


class Changed(msgspec.Struct, frozen=True, omit_defaults=True):
    """One changed field. `character` is empty for a setting."""

    character: str
    field: str
    before: Any
    after: Any
    words: str | None = None
    """How it reads, if not as the two values. It is empty for bookkeeping."""

    def __str__(self) -> str:
        before, after = (write(value) or "none" for value in (self.before, self.after))
        subject = f"{self.character}: " if self.character else ""
        return subject + (self.words or f"{self.field} {before} → {after}")


def _with_maximum(counter: Changed, most: Changed) -> Changed:
    sides = (counter.before, most.before), (counter.after, most.after)
    if all(left == full for left, full in sides):
        return counter
    label = (counter.words or "").rpartition(f" {counter.before or 0} → ")[0] or counter.field
    before, after = (write(left or 0) + f"/{full}" * (full is not None) for left, full in sides)
    return msgspec.structs.replace(counter, words=f"{label} {before} → {after}")


class Outcome(msgspec.Struct, frozen=True, kw_only=True):
    """What an action came to: one entry of the log, as one person may see it."""

    entry: int
    time: str
    session: int
    round: int
    by: str
    action: str
    title: str
    hidden: bool
    characters: list[str] = []
    added: list[str] = []
    """The ids of the characters that it made."""
    fell: list[str] = []
    """The names of those whom it took down."""
    explanation: str = ""
    dice: list[ShownDie] = []
    source: str | None = None
    """`rolled`, `seeded`, `entered` or `granted`; None if there was no roll."""
    reading: str = ""
    verdict: str = ""
    result: dict[str, Any] = {}
    notes: list[str] = []
    changes: list[Changed] = []
    follow_ups: list[Waiting] = []
    """Those that this entry opened and that are open still."""
    undoes: int | None = None
    undone_by: int | None = None
    redoes: int | None = None
    """The entry that it brought back, by undoing its undo."""
    warning: str = ""
    """What went wrong after the entry was stored, such as the backup at a session's end."""

    @property
    def shown_changes(self) -> list[Changed]:
        """Without bookkeeping. A counter that moved with its maximum is one change."""
        shown = [one for one in self.changes if one.words != ""]
        by_field = {(one.character, one.field): one for one in shown}
        said = []
        for at, one in enumerate(shown):
            if most := by_field.get((one.character, _BY_NAME["maxima"].format(one.field))):
                shown[at] = _with_maximum(one, most)
                said.append(most)
        return [one for one in shown if one not in said]


class News(msgspec.Struct):
    """What some entries mean to one person."""

    outcomes: list[Outcome] = []
    stale: bool = False
    """Their own sheet or choices were changed by an entry that is hidden, or not about them."""


def outcomes(table: Table, entries: list[Entry]) -> list[Outcome]:
    if len(entries) > 1:
        table.documents.under(FOLLOW_UP)  # One query for all, in place of one for each.
    return [outcome(table, entry) for entry in entries]


def outcome(table: Table, entry: Entry) -> Outcome:
    heading = Outcome(
        entry=entry.number,
        time=entry.time,
        session=entry.session,
        round=entry.round,
        by=entry.by,
        action=entry.action,
        title="A blind roll, for the GM's eyes only",
        hidden=entry.seen_by is not None,
    )
    if not table.by.sees(entry.seen_by):
        return heading
    withheld = {part for part, id in entry.private.items() if not table.by.plays(id)}
    # That dice were thrown on the way could tell of a hidden tag, or of a monster's counter.
    is_unshown = not table.by.gm and ("dice" in withheld or not entry.dice)
    is_screened = is_unshown and all(roll.kind == AMOUNT for roll in entry.rolls)
    known = [roll for roll in entry.rolls if table.by.gm or not roll.unseen]
    grade = str(entry.result.get("grade") or "").capitalize()
    return msgspec.structs.replace(
        heading,
        title=entry.title,
        characters=list(entry.characters_for(table.by).values()),
        added=[id for id in entry.characters if id_order(id)[0] == entry.number],
        fell=[entry.characters[id] for id in entry.fell],
        explanation="" if "explanation" in withheld else entry.explanation,
        dice=[] if "dice" in withheld else entry.dice,
        source=known[-1].source if known and not is_screened else None,
        reading="" if "reading" in withheld else entry.reading,
        verdict=grade if "verdict" in withheld else entry.verdict,
        result={k: value for k, value in entry.result.items() if f"result.{k}" not in withheld},
        notes=[text for note in entry.notes if (text := _note(table.by, note))],
        changes=[one for change in entry.changes for one in _changed(table, entry, change)],
        follow_ups=waiting(table, table.opened_by(entry.number)),
        undoes=entry.undoes,
        redoes=entry.redoes,
        undone_by=entry.undone_by,
    )


def _note(by: Actor, note: str | PrivateNote) -> str:
    if isinstance(note, str):
        return note
    return note.text if by.plays(note.character) else note.others


def public_face(table: Table, id: str) -> object:
    """All that a character shows to those who do not play them."""
    if not table.cast.has(id) or common(table.cast[id]).offstage:
        return None
    character = table.cast[id]
    tags = tags_text(common(character).tags)
    life = health(table, character), state(table, character)
    face = character.name, character.monster, character.retired, life, tags
    if is_open(table, character):
        return face, common(character).counters, common(character).maxima, life_of(table, character)
    return face, [any_empty(bars) for _, bars in lives(table, character)]


def alters_view(by: Actor, entry: Entry) -> bool:
    """Did an entry, seen or not, change what someone's own page shows?"""
    for change in entry.changes:
        key = change.path[0]
        if key.startswith(RULE_FILE):
            return True
        if key.startswith(FOLLOW_UP):
            offer = change.after or change.before
            is_seen = offer.get("owner_knows") or by.sees(offer.get("seen_by"))
            if by.plays(offer.get("owner")) and is_seen and not offer.get("quiet"):
                return True
        elif key.startswith(CHARACTER):
            if by.plays(key.removeprefix(CHARACTER)) and change.path[1:] not in GM_ONLY:
                return True
        elif (key in (CAMPAIGN, TURNS) or key.startswith(SETTINGS)) and not by.sees(entry.seen_by):
            return True
    return entry.shows


def standpoint(by: Actor, entry: Entry, owners: list[str | None]) -> object:
    """All about a viewer that `outcome` depends on, given the owners of the entry's follow-ups."""
    secret = by.id if entry.seen_by is not None else None
    told = [note.character for note in entry.notes if isinstance(note, PrivateNote)]
    return by.gm, secret, by.characters.intersection([*entry.characters, *owners, *told])


def _leaves(path: tuple[str, ...], before: Any, after: Any) -> Iterator[Change]:
    if isinstance(before, dict) or isinstance(after, dict):
        before, after = (side if isinstance(side, dict) else {} for side in (before, after))
        for key in before | after:
            yield from _leaves((*path, key), before.get(key, UNSET), after.get(key, UNSET))
    elif before != after and (before is not UNSET or after):
        yield Change(path, None if before is UNSET else before, None if after is UNSET else after)


def _with_defaults(change: Change, struct: type[msgspec.Struct] | None, depth: int) -> Change:
    """What is not stored is at its default. `struct` is what lies `depth` steps down the path."""
    inside = change.path[depth:]
    if struct is None or len(inside) > 1:
        return change
    blank = as_json(struct())
    if inside:
        sides = (change.before, change.after)
        return Change(change.path, *(blank.get(inside[0]) if s is UNSET else s for s in sides))
    return Change(change.path, blank | (change.before or {}), blank | (change.after or {}))


def _common_changes(by: Actor, change: Change) -> Iterator[tuple[str, Any, Any]]:
    """A counter goes by its own name. Tags are told of in words."""
    for leaf in _leaves(change.path[2:], change.before, change.after):
        field, *inside = leaf.path
        if field in _BY_NAME:
            yield _BY_NAME[field].format(inside[0]), leaf.before, leaf.after
        elif not inside and field not in _UNSAID and (by.gm or (CORE, field) not in GM_ONLY):
            yield field.replace("_", " ").replace("calling", "class"), leaf.before, leaf.after


def _changed(table: Table, entry: Entry, change: Change) -> Iterator[Changed]:
    key, path = change.path[0], change.path[1:]
    id = key.removeprefix(CHARACTER)
    if key.startswith(SETTINGS):
        kinds = {SETTINGS + rule.name: rule.settings for rule in rules_of(table, core=True)}
        change = _with_defaults(change, kinds.get(key), 1)
        for leaf in _leaves(path, change.before, change.after):
            yield Changed("", leaf.path[0], leaf.before, leaf.after)
    elif key.startswith(CHARACTER) and path[:1] == (CORE,) and table.by.plays(id):
        for field, before, after in _common_changes(table.by, change):
            label = table.game.layout.labels.get(name := field.removesuffix(" maximum"))
            said = label and f"{field.replace(name, label)} {before or 0} → {after or 0}"
            yield Changed(entry.characters[id], field, before, after, said)
    elif key.startswith(CHARACTER) and path and table.by.plays(id):
        rule = next((one for one in rules_of(table) if one.name == path[0]), None)
        change = _with_defaults(change, rule.sheet if rule else None, 2)
        params = {field.path: field.param for field in fields_of(rules_of(table)) if field.path[1:]}
        for leaf in _leaves(path, change.before, change.after):
            if leaf.path in GM_ONLY and not table.by.gm:
                continue
            place, name = leaf.path[:2], " ".join(leaf.path[2:])
            param, words = params.get(place), None
            field = f"{param.label if param else place[-1]} {name}".rstrip()
            if wording := rule and rule.wordings.get(place[-1]):
                words = wording(name, leaf.after)
            elif param and param.arg.bookkeeping:
                words = ""
            elif isinstance(leaf.after, bool):
                words = f"{'now' if leaf.after else 'no longer'} {field}"
            yield Changed(entry.characters[id], field, leaf.before, leaf.after, words)


def in_words(change: Changed) -> str:
    if change.character:
        return str(change)
    before, after = (write(value) or "none" for value in (change.before, change.after))
    return f"{sentence(change.field.replace('_', ' '))}: now {after} (was {before})"
