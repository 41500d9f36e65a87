"""What an import must know of the campaign's game, found by asking it and never by its name."""

from functools import cached_property

from boxcars.campaign.exchange.stats.games import written_for
from boxcars.campaign.exchange.stats.stat_block import StatBlock
from boxcars.campaign.rulebook import Rulebook
from boxcars.errors import Refusal
from boxcars.kit import Character, Table, common
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.play.common import CORE
from boxcars.kit.state.actor import GM
from boxcars.kit.state.documents import Documents, Memory

AC, ATTACK, THAC0 = "AC", "Attack", "THAC0"
TURNED = 19
"""An ascending AC and its descending one add up to this, as do an attack bonus and its THAC0."""


class GameTraits:
    def __init__(self, table: Table, rulebook: Rulebook) -> None:
        self._table, self._rulebook = table, rulebook
        self._others: dict[str, Table] = {}

    def at_home(self, block: StatBlock) -> Table | None:
        """An empty table of the game for which a block is written, if that is another."""
        name = written_for(block)
        if name in ("", self._table.game.name):
            return None
        if name not in self._others:
            self._others[name] = Table(Documents(Memory({})), [self._rulebook.game(name)], 0, GM)
        return self._others[name]

    @cached_property
    def counts_training(self) -> bool:
        return any("@trained" in one.number + one.roll for one in self._table.game.checks.values())

    @cached_property
    def check_names(self) -> tuple[str, ...]:
        return tuple(name for group in self._table.game.checks.values() for name in group.names)

    def worked_out(self, name: str, **counters: int) -> int | None:
        """A number of the game's, on a sheet that has only those counters."""
        sheet = Character("#0", {"name": "", CORE: {"counters": counters}})
        try:
            return SheetNumbers(self._table, sheet).get(name) if name else None
        except Refusal:
            return None

    @cached_property
    def descends(self) -> bool:
        """A lower AC is harder to hit."""
        low, high = (self.worked_out(self._table.game.defence, AC=one) for one in (2, 7))
        return low is not None and high is not None and low > high

    @cached_property
    def reads_thac0(self) -> bool:
        return self.worked_out(ATTACK, THAC0=TURNED) == 0

    @cached_property
    def all_attacks_hit(self) -> bool:
        """Armour is taken off damage, and nothing in the game or the party speaks of an AC."""
        game = self._table.game
        rolled = any(group.kind == "attack" for group in game.checks.values())
        if not game.life.armour or game.defence or rolled or AC in game.numbers:
            return False
        return not any(common(one).counter(AC) for one in self._table.cast if not one.monster)
