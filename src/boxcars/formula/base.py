"""What any roll's text can do. `plain` and `scripted` do it for the two ways of writing one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

import msgspec

from boxcars.dice import Dice, GivenDice

if TYPE_CHECKING:
    from boxcars.formula.natural import Natural
    from boxcars.notation.result import Rolled
    from boxcars.notation.sheet import Reference
    from boxcars.odds import Distribution
    from boxcars.scripts.tree import AskLine

BEST = "best"
"""The answer that takes the best option at a choice, and at each one after it."""
CRITICAL = "critical"
"""The input by which a script for damage learns of a natural 20."""
Kind = Literal["number", "check", "other"]


class Sampler(msgspec.Struct, frozen=True):
    """For a simulation: one roll, the seconds that it takes, and a tally of them as odds."""

    roll: Callable[[Dice], Hashable]
    seconds: float
    as_odds: "Callable[[Distribution[Any]], Distribution[Any]]"


class Formula(ABC):
    """A roll's text, read with its sheet values."""

    text: str
    sheet: dict[str, int] = {}
    references: "tuple[Reference, ...]" = ()
    """Of an outline: the sheet values that it reads, in order."""
    kind: Kind
    grades: tuple[str, ...]
    """Worst first."""
    successes: tuple[str, ...]
    asks: "tuple[AskLine, ...]" = ()
    inputs: dict[str, int] = {}
    """A value for each of its `asks`."""
    words: Mapping[str, str] = {}
    """What players read in place of its names and its options."""
    has_choices = False
    results = 1
    """How many separate results it gives."""
    title: str
    wording = ""
    """The whole roll in the usual notation, if that can say it."""
    comment = ""
    hints: tuple[str, ...] = ()
    """Other ways in which the text might have been meant."""
    origin: dict[str, object] = {}
    """For a result in another language: what its JSON says of that."""
    rolls_under = False
    """Its bands are better the lower they are."""

    @abstractmethod
    def given(self, inputs: Mapping[str, int | bool | str]) -> Self:
        """With those inputs, as numbers or as typed. The rest have their defaults."""

    @abstractmethod
    def roll(self, dice: Dice, choices: Sequence[object] | None = None) -> "Rolled":
        """It stops at a choice that `choices` does not answer. With None, it takes the best."""

    def replay(self, faces: Sequence[int], choices: Sequence[object] | None = None) -> "Rolled":
        return self.roll(GivenDice(faces), choices)

    @abstractmethod
    def odds(self, depth: int | None = None) -> "Distribution[Any]":
        """With the best option at each choice. Each die explodes at most `depth` times."""

    @abstractmethod
    def sampler(self, depth: int | None, seed: int, allowance: float) -> Sampler:
        """Its cost is found by trial rolls, which take about `allowance` seconds at most."""

    @abstractmethod
    def declared(self, round_up: bool) -> tuple[int, bool | None]:
        """For a number that is not rolled: the total, and whether it counts as a success."""

    @abstractmethod
    def margin(self, total: int, target: int) -> int:
        """Of two results with the same grade, the better has the higher margin."""

    @abstractmethod
    def doubled(self) -> Sequence["Formula"]:
        """What is rolled and added up in its place when its dice count twice."""

    @abstractmethod
    def whole_target(self) -> str:
        """The key of the sheet value that a check of dice must meet, if its target is just that."""

    def natural(self) -> "Natural | None":
        """The kept d20 of a check."""
        return None

    def by_label(self) -> Sequence[tuple[str, "Formula"]]:
        """What it adds up, in the order rolled, each part with its label."""
        return [("", self)]

    def each(self) -> Sequence["Formula"]:
        """The results that the text sets side by side, each with its own title and odds."""
        return [self]

    def single(self) -> Self:
        """The one roll that the text repeats. Different rolls are refused."""
        return self

    def written_in(self) -> "Formula":
        """With its sheet values in its text, if they can be."""
        return self
