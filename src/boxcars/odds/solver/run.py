"""A run of rolls with a stock of something scarce: the game behind every question of spending."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from boxcars.errors import TooLarge
from boxcars.odds.solver.game import Decision, Move, Turn
from boxcars.odds.solver.solve import expected, solve

MAX_BRANCHES = 1_000_000
_WON = "won"

Position = tuple[int, int]
"""The rolls made, and the stock held."""


class Step(NamedTuple):
    """How one roll ends."""

    change: int
    """What it adds to the stock; below 0 for a cost."""
    won: bool


class _Rolls:
    def __init__(self, rolls: int, decision: Callable[[int, int], Decision]) -> None:
        self._rolls = rolls
        self._decision = decision
        self._turn = cache(Turn)

    def left(self, position: Position) -> int:
        return self._rolls - position[0]

    def seats(self, position: Position) -> int:
        return min(self.left(position), 1)

    def turn(self, position: Position, seat: int) -> Turn:
        return self._turn(self._decision(*position))

    def after(self, position: Position, seat: int, outcome: Step) -> Move[Position]:
        made, held = position[0] + 1, position[1] + outcome.change
        events = (_WON,) * outcome.won + (held,) * (made == self._rolls)
        return (made, held), 0, events


class Run:
    """The way to win the most of some rolls.

    `decision(rolls made, stock held)` gives the choices before a roll, which end in Steps, and
    gives the same object whenever it is asked again. `branches` is a bound on the Steps of all the
    positions together, so that too much is refused before it starts.
    """

    def __init__(
        self,
        rolls: int,
        held: int,
        decision: Callable[[int, int], Decision],
        *,
        branches: int,
        way_out: str,
    ) -> None:
        if branches > MAX_BRANCHES:
            raise TooLarge(
                f"That plan has about {branches:,} branches to weigh; the limit is "
                f"{MAX_BRANCHES:,}. {way_out}"
            )
        self._game, self._start, self._decision = _Rolls(rolls, decision), (0, held), decision
        self._plan = solve(self._game, self._start, _WON)
        self.value = self._plan.value
        """The rolls won, on average."""
        self.options = self._plan.options(decision(*self._start))
        """The value of each first choice, with best play after it."""
        self.best = self.choice(*self._start)

    def choice(self, made: int, held: int) -> Any:
        return self._plan.choice((made, held), self._decision(made, held))

    def spans(self) -> list[tuple[int, int, int, Any]]:
        """The whole plan, as (rolls made, least held, most held, choice), in order."""
        spans: list[tuple[int, int, int, Any]] = []
        for made, held in sorted(filter(self._game.left, self._plan.picks)):
            choice, least = self.choice(made, held), held
            if spans and (spans[-1][0], spans[-1][3]) == (made, choice):
                least = spans.pop()[1]
            spans.append((made, least, held, choice))
        return spans

    def guide(self, words: Callable[[Any], str], least_held: int = 0) -> list[list[str]]:
        """The plan as rows of roll numbers and advice. Neighbours that agree share a row."""
        by_roll: dict[int, list[tuple[int, int, str]]] = {}
        for made, least, most, choice in self.spans():
            if most >= least_held:
                by_roll.setdefault(made + 1, []).append((least, most, words(choice)))
        rows: list[list[str]] = []
        for number, spans in by_roll.items():
            advice, rolls = _by_stock(spans), str(number)
            if rows and rows[-1][1] == advice:
                rolls = f"{rows.pop()[0].partition('–')[0]}–{number}"
            rows.append([rolls, advice])
        return rows

    def left_over(self) -> Fraction:
        """The stock at the end, on average."""
        counts = expected(self._game, self._start, self._plan.picks)
        return sum((held * p for held, p in counts.items() if held != _WON), Fraction(0))


def _by_stock(spans: list[tuple[int, int, str]]) -> str:
    if len(spans) == 1:
        return spans[0][2]
    (_, first_most, first), *middle, (last_least, _, last) = spans
    between = [f"{words} with {low}" + f"–{high}" * (low < high) for low, high, words in middle]
    return ", ".join(
        [f"{first} with up to {first_most}", *between, f"{last} with {last_least} or more"]
    )
