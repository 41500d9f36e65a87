"""A move in a few words, with the numbers of its maker's sheet filled in."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby

import msgspec

from boxcars.campaign.views.checks import figure_of, known_numbers
from boxcars.core.rolls.by_name import check_called
from boxcars.core.rolls.moves.linking import MoveBook
from boxcars.errors import Refusal
from boxcars.formula import read, references
from boxcars.kit import Character, Table
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.game.throws import demand, demand_text
from boxcars.text import same

_PLAIN_SUM = r"-?\d*d?\d+(?:[-+]-?\d*d?\d+)*"
_BRACKET = r"(?:\b(?:max|min)|(?<![a-ce-z]))\([^()]*\)"


class MoveLine(msgspec.Struct, frozen=True):
    """What a move must get past, and what it then does."""

    gate: str
    """Such as `+5 to hit` or `DEX save DC 14`."""
    effect: str


def _settled(text: str, numbers: SheetNumbers) -> str:
    """With a number in place of each bracket that holds no dice, as in `max(@STR,@DEX)`."""

    def worked_out(found: re.Match[str]) -> str:
        bare = re.sub(r"@\{.*?\}|@(?!target\.)[\w.]+|max|min", "", found[0])
        return found[0] if re.search(r"[^-+*/(),\d ]", bare) else str(numbers.work_out(found[0]))

    while "\n" not in text and text != (text := re.sub(_BRACKET, worked_out, text)):
        continue
    return text


def _gate(table: Table, move: SavedRoll, maker: Character, numbers: SheetNumbers) -> str:
    if move.saving_throw:
        return demand_text(table, demand(table, move.saving_throw, maker, numbers))
    if move.skill:
        return f"{move.skill} {maker.skills.get(same(move.skill, maker.skills) or '', 0):+}"
    if not move.text:
        return ""
    named = check_called(table, move.text, maker)
    text = named.check.text(maker, named.difficulty) if named and named.check else move.text
    figure = figure_of(_settled(text, numbers), numbers)
    more = named.words if named else []
    return figure and " ".join([figure, *more, "to hit"])


def _amount(text: str, numbers: SheetNumbers) -> str:
    """As `1d6+3 fire`. A script, or what depends on the target, has no such short form."""
    if any(one.of_target for one in references(text)):
        return ""
    text = _settled(text, numbers)
    named = (f"{one.name}.{one.part}".casefold() for one in references(text))
    skipped = {*named, *(one.key.casefold() for one in references(text))}
    kinds = [one for one in re.findall(r"\[(.*?)\]", text) if one.casefold() not in skipped]
    dice = re.sub(r"\[.*?\]| ", "", read(text, numbers.values(text)).wording)
    if re.fullmatch(_PLAIN_SUM, dice):
        terms = re.findall(r"[-+]?\d*d?\d+", dice.replace("+-", "-").replace("--", "+"))
        plus = sum(int(one) for one in terms if "d" not in one)
        rolled = "".join(one for one in terms if "d" in one)
        dice = (rolled + f"{plus:+}" * bool(plus or not rolled)).removeprefix("+")
    return dice and " ".join([dice, *["/".join(dict.fromkeys(kinds))] * bool(kinds)])


def _effect(move: SavedRoll, numbers: SheetNumbers) -> str:
    healed, is_temporary = move.heal.removesuffix(" temp"), move.heal.endswith(" temp")
    runs = ((name, len(list(some))) for name, some in groupby(move.routine))
    parts = [
        *(name + f" ×{times}" * (times > 1) for name, times in runs),
        move.damage and (_amount(move.damage, numbers) or "damage"),
        healed and f"{'temporary' if is_temporary else 'heals'} {_amount(healed, numbers)}".strip(),
        move.tag and move.tag.name,
        move.then and f"then {move.then}",
    ]
    return ", ".join(one for one in parts if one)


def move_lines(
    table: Table, maker: Character, moves: Iterable[SavedRoll], book: MoveBook | None = None
) -> dict[str, MoveLine]:
    """By name. A part that reads a number which the sheet lacks is left empty."""
    numbers, lines, book = known_numbers(table, maker), {}, book or MoveBook(table, maker)
    for move in moves:
        gate = effect = ""
        shown, times = move, 1
        with suppress(Refusal):
            steps = list(book.listed_in(move))
            if steps and all(one is steps[0] and not one.routine for one in steps):
                shown, times = steps[0], len(steps)
        with suppress(Refusal):
            gate = _gate(table, shown, maker, numbers)
        with suppress(Refusal):
            effect = _effect(shown, numbers) + f" ×{times}" * (times > 1)
        lines[move.name] = MoveLine(gate, effect)
    return lines
