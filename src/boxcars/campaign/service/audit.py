"""Verify: rebuild the state from the log, and run every roll again on its faces."""

from collections.abc import Iterator
from typing import Any

import msgspec

from boxcars.campaign.crashes import guarded
from boxcars.campaign.rulebook import Rulebook
from boxcars.campaign.service.attempt import restore
from boxcars.campaign.service.soundness import faults
from boxcars.campaign.store.database import Database
from boxcars.campaign.store.entry import EDITION, Entry, StoredRoll
from boxcars.campaign.store.ledger import Ledger
from boxcars.campaign.store.shapes import check_names, check_shape
from boxcars.dice.keyed import LoggedDice
from boxcars.errors import BoxcarsError, RuleError
from boxcars.kit.play.table import CAMPAIGN, Table
from boxcars.kit.state.actor import GM
from boxcars.kit.state.documents import Documents, Memory
from boxcars.text.patterns import pattern

# All but plain sums and checks of dice, with their usual modifiers and labels.
_CORRECTED = pattern(
    r"^(?!(?:\d*d[\d%]+(?:[kd][hl]?\d+|!+(?!=))?|\d++(?!-\d)|[-+*/()<>= ]|\[[^\]]*\])*+$)"
)


class Audit(msgspec.Struct):
    """What `verify` found."""

    ok: bool = True
    entries: int = 0
    rolls: int = 0
    """How many rolls were run again."""
    problems: list[str] = []
    unchecked: list[str] = []
    """The actions whose rolls could not be run again, as their rule is not loaded."""
    corrected: list[int] = []
    """The entries whose dice text has since been corrected, and so cannot be run again."""


def audit(database: Database, ledger: Ledger, rulebook: Rulebook) -> Audit:
    found, rebuilt = Audit(), Documents(Memory({}))
    with database.transaction():
        last, stored = ledger.latest(), dict(ledger.state.under(""))
        # The quick check would not compare the indexes with their tables.
        faults = [row[0] for row in database.sql.execute("PRAGMA integrity_check(5)")]
    found.problems += [f"The file is damaged: {fault}" for fault in faults if fault != "ok"]
    reached = 0
    for entry in ledger.through(last):
        if entry.number != reached + 1:
            found.problems.append(f"The log is missing entry {reached + 1}.")
        reached = entry.number
        _replay(entry, rebuilt, found)
        for roll in entry.rolls:
            if roll.source != "granted" or roll.faces:
                _rerun(rulebook, entry, roll, found)
    state = rebuilt.under("")
    for key in sorted(state.keys() | stored.keys()):
        if msgspec.json.encode(state.get(key)) != msgspec.json.encode(stored.get(key)):
            found.problems.append(f"{_named(key, state, stored)} is not what the log makes it.")
    found.problems += _unreadable(rulebook, stored)
    found.ok = not found.problems
    return found


def _unreadable(rulebook: Rulebook, state: dict[str, Any]) -> list[str]:
    try:
        check_shape(CAMPAIGN, state.get(CAMPAIGN, msgspec.UNSET))
        table = Table(Documents(Memory(state)), rulebook.working(rulebook.used()), 0, GM)
        if not (found := list(faults(table, state))):
            check_names(state)
    except ValueError as error:
        return [f"The state cannot be read: {error}."]
    return found


def _named(key: str, *states: dict[str, Any]) -> str:
    documents = [state[key] for state in states if isinstance(state.get(key), dict)]
    return f"{documents[0]['name']} ({key})" if documents and "name" in documents[0] else key


def _replay(entry: Entry, rebuilt: Documents, found: Audit) -> None:
    found.entries += 1
    for change in entry.changes:
        if rebuilt.value_at(change.path) != change.before:
            field = "/".join(change.path)
            found.problems.append(
                f"Entry {entry.number} changes {field} from a value it never had."
            )
        rebuilt.apply(change)


def _rerun(rulebook: Rulebook, entry: Entry, roll: StoredRoll, found: Audit) -> None:
    if roll.action in found.unchecked:
        return
    try:
        check, result = restore(rulebook, roll)
    except BoxcarsError as error:
        if isinstance(error, RuleError) and error.__cause__ is not None:
            found.problems.append(f"Entry {entry.number}'s roll cannot be read: {error.__cause__}")
        else:
            found.unchecked.append(roll.action)
        return
    dice, problem = LoggedDice(roll.faces, roll.key), ""
    try:
        with guarded(roll.action):
            granted = roll.source == "granted"
            again = check.after_grant(result, dice) if granted else check.resolve(dice)
        dice.finish()
        if msgspec.json.encode(again) != msgspec.json.encode(result):
            problem = "do not give the result recorded."
    except BoxcarsError as error:
        problem = f"do not fit its roll: {error}"
    if problem and _reads_otherwise(roll):
        found.corrected += [entry.number] * (entry.number not in found.corrected[-1:])
        return
    found.rolls += 1
    if problem:
        found.problems.append(f"Entry {entry.number}'s dice {problem}")


def _reads_otherwise(roll: StoredRoll) -> bool:
    """Whether it was made before a correction, with text of a form that was corrected."""
    return roll.edition < EDITION and any(map(_CORRECTED.search, _texts(roll.check)))


def _texts(stored: object) -> Iterator[str]:
    for key, value in stored.items() if isinstance(stored, dict) else ():
        yield from [value] if key == "text" and isinstance(value, str) else _texts(value)
