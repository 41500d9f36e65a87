"""Asks as they are stored: a roll that the GM wants from several characters, and their answers."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from boxcars.kit.play.followup import FollowUp
from boxcars.kit.play.table import Table
from boxcars.kit.state.documents import as_json

ASK = "ask"
"""The kind of follow-up that each character gets."""
ASKS = "ask/"


class Answer(msgspec.Struct, frozen=True):
    """One character's roll, as it stands after any reroll."""

    entry: int
    verdict: str
    total: int | None = None
    success: bool | None = None


class Ask(msgspec.Struct, frozen=True):
    """Kept under the number of the entry that asked, until the session ends."""

    entry: int
    label: str
    roll: str
    blind: bool
    characters: list[str]
    answers: dict[str, Answer]
    closed: bool


class TallyRow(msgspec.Struct, frozen=True):
    """With neither an answer nor an open follow-up, they were excused."""

    name: str
    answer: Answer | None
    follow_up: str | None


class AskTally(msgspec.Struct, frozen=True):
    """An ask as the GM watches it fill."""

    entry: int
    label: str
    roll: str
    blind: bool
    rows: list[TallyRow]

    def is_news_after(self, entry: int) -> bool:
        """Someone has still to roll, or has rolled since that entry."""
        return any(row.follow_up or (row.answer and row.answer.entry > entry) for row in self.rows)

    def __str__(self) -> str:
        answers = [row.answer for row in self.rows if row.answer]
        judged = [one.success for one in answers if one.success is not None]
        rolled = f"{len(answers)} of {len(self.rows)} rolled"
        return rolled + f", {sum(judged)} succeeded" * bool(judged)


def is_blind(follow_up: FollowUp) -> bool:
    """Its owner may learn neither what is rolled nor what comes of it."""
    return follow_up.kind == ASK and bool(follow_up.data.get("blind"))


def asks(table: Table) -> list[Ask]:
    stored = msgspec.convert([*table.documents.under(ASKS).values()], list[Ask])
    return sorted(stored, key=lambda one: one.entry)


def tallies(table: Table, watched: int | None = None) -> list[AskTally]:
    """The open asks. A full one stays until the GM asks again, or while it is `watched`."""
    every, found = asks(table), []
    for ask in every:
        ids = [id for id in ask.characters if table.cast.in_play(id) and table.cast.has(id)]
        waiting = {one.owner: one.id for one in table.opened_by(ask.entry) if one.owner in ids}
        filled = max([ask.entry, *(one.entry for one in ask.answers.values())])
        if waiting or (not ask.closed and (filled >= every[-1].entry or ask.entry == watched)):
            rows = [
                TallyRow(table.cast[id].name, ask.answers.get(id), waiting.get(id)) for id in ids
            ]
            found.append(AskTally(ask.entry, ask.label, ask.roll, ask.blind, rows))
    return found


def count_answer(table: Table, verdict: str, result: Mapping[str, Any]) -> None:
    """Put a roll in its tally, if it answers an ask or goes on from a roll that did."""
    total, success = result.get("total"), result.get("success")
    answer = Answer(
        table.entry,
        verdict,
        total if type(total) is int else None,
        success if isinstance(success, bool) else None,
    )
    for ask in asks(table) if table.taken else ():
        for taken in table.taken:
            earlier = ask.answers.get(id := str(taken.about))
            if taken.entry in (ask.entry, earlier and earlier.entry):
                stands = earlier if earlier and result.get("kept") == "first" else answer
                path = f"{ASKS}{ask.entry}", "answers", id
                table.documents.put_at(path, as_json(replace(stands, entry=table.entry)))
                table.title = f"{ask.label}: {table.title}" if ask.label else table.title
