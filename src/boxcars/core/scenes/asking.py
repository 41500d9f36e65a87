"""Asking characters for a roll, and watching the answers come in."""

from typing import Annotated

import msgspec
from msgspec import UNSET

from boxcars.core.definition import rule
from boxcars.errors import Command
from boxcars.kit import Arg, Character, Choice, Grid, Refusal, Report, Table, commands_of
from boxcars.kit.game.asks import ASK, ASKS, Ask, AskTally, TallyRow, asks, tallies
from boxcars.kit.state.documents import as_json
from boxcars.text import listed

MAX_ASKED = 50


class Asked(msgspec.Struct, frozen=True):
    """The names of those who now have a roll to make."""

    asked: list[str]


def _choices(
    table: Table, characters: list[Character], roll: str, blind: bool
) -> dict[str, Choice]:
    """By id. One whose sheet cannot make the roll is passed over, unless that is everyone."""
    found, refusals = {}, []
    for one in characters:
        try:
            found[one.id], check = commands_of(table).roll_for(one, roll)
        except Refusal as refusal:
            refusals.append(refusal)
            why = str(refusal).partition(". ")[0].removesuffix(".")  # Its way out is for a roller.
            table.tell(None, f"{one} is not asked. {why}.")
            continue
        if blind and not check.may_be_blind:
            raise Refusal(
                "That roll cannot be blind: what it costs would give it away. Ask openly."
            )
    if not found:
        raise refusals[0]
    return found


@rule.action(
    'ask party "1d20+@DEX.mod >= 13" --label "Dodge the blade"',
    gm=True,
    secret="command",
    recap="always",
)
def ask(
    table: Table,
    characters: Annotated[
        list[Character], Arg("A name, a list, a group, 'party' or 'monsters'.", usually_party=True)
    ],
    roll: Annotated[
        str,
        Arg(
            "A check by its name and its DC, dice text, a saved roll or a rule's roll.",
            longest=6000,
            rest=True,
            suggest="checks",
        ),
    ],
    *,
    label: Annotated[str, Arg("What the roll is for. The players see it.", longest=80)] = "",
    blind: Annotated[bool, Arg("Only the GM sees the roll and what comes of it.")] = False,
) -> Asked:
    """Ask characters for a roll. Each player then makes it with one tap, or with real dice."""
    if not 0 < len(characters) <= MAX_ASKED:
        raise Refusal(f"Ask from 1 to {MAX_ASKED} characters at once.")
    choices, label = _choices(table, characters, roll, blind), " ".join(label.split())
    asked = [one for one in characters if one.id in choices]
    table.only_involves(asked)
    shown = " ".join(roll.split())
    shown = shown if len(shown) <= 80 else f"{shown[:79]}…"
    what = label or ("a blind roll" if blind else shown)
    table.title = f"The GM asks {listed(asked)} to roll: {what}"
    if blind:
        table.tell(None, f"Blind: {shown}")
    elif label:
        table.explanation = shown
    for one in asked:
        text = f"{one} is asked to roll: {what}" + " (blind)" * (blind and bool(label))
        table.offer(ASK, text, [choices[one.id]], owner=one, data={"blind": blind})
    made = Ask(table.entry, label, shown, blind, [*choices], {}, closed=False)
    table.documents.put(f"{ASKS}{table.entry}", as_json(made))
    return Asked([one.name for one in asked])


def _cell(row: TallyRow) -> str:
    if row.answer:
        return row.answer.verdict
    return f"waiting ({row.follow_up})" if row.follow_up else "excused"


def _grid(tally: AskTally) -> Grid:
    title = f"{tally.label or tally.roll}{' (blind)' * tally.blind}: {tally}"
    return Grid(title, ["Who", "Result"], [[row.name, _cell(row)] for row in tally.rows])


@rule.action("asks show", name="asks.show", gm=True, title="Who has rolled", rare=True)
def show(table: Table) -> Report:
    """Show who has answered the rolls that were asked for, and how they did."""
    found = tallies(table)
    data = {"asks": msgspec.to_builtins(found)}
    return Report(data, [*map(_grid, found)] or ["No roll has been asked for."])


@rule.action(
    "asks close", name="asks.close", gm=True, title="Close an ask", rare=True, recap="never"
)
def close(
    table: Table,
    entry: Annotated[
        int | None,
        Arg("The ask's number in the log; by default, the latest.", least=1, most=10**15),
    ] = None,
) -> None:
    """Put an ask away, and excuse whoever has not rolled."""
    found = [one for one in tallies(table, entry) if entry in (None, one.entry)]
    if not found:
        raise Refusal("No such ask is open. See them with ", Command("asks.show"), ".")
    tally = found[-1]
    for follow_up in table.opened_by(tally.entry):
        table.withdraw(follow_up)
    table.documents.put_at((f"{ASKS}{tally.entry}", "closed"), True)
    table.title = "The GM closes an ask" + (tally.label and f": {tally.label}")


def clear_asks(table: Table) -> None:
    """An ask does not outlast its session."""
    for one in asks(table):
        table.documents.put(f"{ASKS}{one.entry}", UNSET)
    for follow_up in table.waiting(ASK):
        table.withdraw(follow_up)
