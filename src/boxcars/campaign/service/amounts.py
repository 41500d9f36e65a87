"""Dice that an action throws on its way, such as damage or initiative. Each throw is logged."""

import re
from collections.abc import Callable

import msgspec

from boxcars.campaign.store.entry import AMOUNT, EDITION, Entry, StoredRoll
from boxcars.dice import Dice, GivenDice, RandomDice, TableDice
from boxcars.errors import Refusal
from boxcars.formula import read
from boxcars.kit import Character, Check, Result, Table
from boxcars.kit.game.sheet_values import is_open, sheet_values
from boxcars.text import quoted
from boxcars.text.values import read_int

_MOST_DICE_SHOWN = 60


class Total(Result, frozen=True):
    """What an amount came to."""

    total: int


class Amount(Check[Total], frozen=True):
    """Dice text that gives one number, or a check of one."""

    text: str
    sheet: dict[str, int] = {}
    is_check: bool = False

    def resolve(self, dice: Dice) -> Total:
        return self.working(dice)[0]

    def working(self, dice: Dice) -> tuple[Total, str]:
        formula = read(self.text, self.sheet)
        rolled = formula.roll(dice)
        if (
            formula.results > 1
            or (rolled.success is not None) != self.is_check
            or rolled.total is None
        ):
            raise Refusal(f"{quoted(self.text)} must give one number. Try something like 2d6+1.")
        return Total(total=rolled.total, success=rolled.success), str(rolled)


class Amounts:
    """Throws the dice for `table.roll`, and writes them into the entry."""

    def __init__(self, table: Table, entry: Entry, unseen: Callable[[], TableDice]) -> None:
        """`unseen` gives the dice for a secret throw, which a player is never asked to make."""
        self._table = table
        self._entry = entry
        self._action = ""
        self._dice: TableDice = RandomDice()
        self._is_players, self._unseen = not table.by.gm, unseen
        self.latest = ""
        """The latest throw that was begun, and whose it is."""

    def use(self, action: str, dice: TableDice) -> None:
        self._action, self._dice = action, dice

    def roll_the_rest(self) -> None:
        if isinstance(self._dice, GivenDice):
            self._dice.roll_the_rest()

    def set_dice_aside(self) -> None:
        if isinstance(self._dice, GivenDice):
            self._dice.set_aside()

    def roll(self, text: str, character: Character | None) -> int:
        if re.fullmatch(r"\s*[-+−]?\s*[0-9]+\s*", text):
            return read_int(text, "The amount")
        table = self._table
        check = Amount(text=text, sheet=sheet_values(table, text, character))
        is_secret = bool(character and character.monster and not is_open(table, character))
        return self._throw(check, character, is_secret).total

    def succeeds(self, text: str, character: Character | None) -> bool:
        self.roll_the_rest()
        is_secret = character is None or not is_open(self._table, character)
        return bool(self._throw(Amount(text=text, is_check=True), character, is_secret).success)

    def _throw(self, check: Amount, character: Character | None, secret: bool) -> Total:
        table, entry, text = self._table, self._entry, check.text
        is_unseen, secret = check.is_check or table.screened, secret or table.screened
        dice = self._unseen() if secret and self._is_players else self._dice
        source, self.latest = dice.source, f"{character}: {text}" if character else text
        total, working = check.working(dice)
        thrown = dice.pick_up()
        if secret and not is_unseen:
            entry.private["dice"] = None
        if len(entry.dice) < _MOST_DICE_SHOWN:
            entry.dice += [] if is_unseen else check.show(total, thrown)[:_MOST_DICE_SHOWN]
            line = f"{character}: {working}" if character else working
            table.tell(None, line) if secret else table.say(line)
        entry.rolls.append(
            StoredRoll(
                action=self._action,
                kind=AMOUNT,
                unseen=secret and is_unseen,
                edition=EDITION,
                check=msgspec.to_builtins(check),
                source=source,
                faces=[face for handful in thrown for face in handful.faces],
                result=msgspec.to_builtins(total),
            )
        )
        return total
