"""Sources that put single dice on the table and remember every face."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from boxcars.dice.protocol import Dice, Die, Mechanic, Sides, faces_of
from boxcars.dice.typed import BLANK, percentile, read_face, read_labelled, split_faces
from boxcars.errors import Refusal, TooLarge, WrongDice

if TYPE_CHECKING:
    from random import Random

MAX_HANDFUL = 100_000
_MOST_WORDS = 40


class Handful(NamedTuple):
    """Like dice that were thrown together."""

    die: str
    faces: tuple[int, ...]


def _name(sides: Sides) -> str:
    return f"d{sides}" if isinstance(sides, int) else sides.name


def _dice(count: int) -> str:
    return f"{count} {'die' if count == 1 else 'dice'}"


class TableDice(ABC):
    """Answers every request from single dice, and keeps them in `thrown`."""

    def __init__(self) -> None:
        self._thrown: list[tuple[Sides, tuple[int, ...]]] = []

    @property
    def thrown(self) -> list[Handful]:
        return [Handful(_name(sides), faces) for sides, faces in self._thrown]

    @property
    def source(self) -> Literal["rolled", "seeded", "entered"]:
        """Where the next faces come from."""
        return "entered"

    def pick_up(self) -> list[Handful]:
        """What was thrown, which is then off the table."""
        thrown, self._thrown = self.thrown, []
        return thrown

    @abstractmethod
    def _throw(self, count: int, sides: Sides) -> tuple[int, ...]: ...

    def each(self, count: int, sides: Sides) -> tuple[int, ...]:
        if count < 0:
            raise Refusal(f"Cannot roll {count} dice: the count must be 0 or more.")
        if count > MAX_HANDFUL:
            raise TooLarge(f"Cannot roll {count:,} dice at once: the limit is {MAX_HANDFUL:,}.")
        faces = self._throw(count, sides)
        if faces:
            self._thrown.append((sides, faces))
        return faces

    def one(self, sides: Sides) -> int:
        return self.each(1, sides)[0]

    def pool(self, count: int, sides: Sides) -> tuple[int, ...]:
        return tuple(sorted(self.each(count, sides)))

    def total(self, count: int, sides: Sides) -> int:
        return sum(self.each(count, sides))

    def highest(self, count: int, sides: Sides) -> tuple[int, int]:
        faces = self.each(count, sides)
        if not faces:
            raise Refusal("No dice have a highest face: roll at least 1.")
        top = max(faces)
        return top, faces.count(top)

    def script(self, script: Mechanic, /, **inputs: int) -> Any:
        return script.roll(self, inputs)


class RandomDice(TableDice):
    """Dice from the system's generator or, given a seed, repeatable ones."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.seed = seed

    @cached_property
    def _generator(self) -> "Random":
        from random import Random, SystemRandom

        return SystemRandom() if self.seed is None else Random(self.seed)

    @property
    def source(self) -> Literal["rolled", "seeded", "entered"]:
        return "rolled" if self.seed is None else "seeded"

    def _throw(self, count: int, sides: Sides) -> tuple[int, ...]:
        if self.seed is None and type(sides) is int and 0 < sides < 256:
            # One call to the system serves the whole handful.
            as_face, uneven = _byte_faces(sides)
            drawn = b""
            while len(drawn) < count:
                drawn += os.urandom(2 * count).translate(as_face, uneven)
            return tuple(drawn[:count])
        faces, choose = faces_of(sides), self._generator.choice
        return tuple([choose(faces) for _ in range(count)])


@cache
def _byte_faces(sides: int) -> tuple[bytes, bytes]:
    """The face for each byte, and the bytes to discard so that every face is as likely."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 % sides))


class GivenDice(TableDice):
    """Faces that were already rolled: real dice from the table, a test, or the log."""

    purpose = ""

    def __init__(self, faces: Iterable[int | str] | str) -> None:
        super().__init__()
        # A word becomes a face once it is known which die it is for.
        self._faces: list[int | str] = [*split_faces(faces)] if isinstance(faces, str) else [*faces]
        if any(type(face) is not int for face in self._faces):
            self._faces = [*split_faces(" ".join(map(str, self._faces)))]
        self._used = 0
        self._paired = False
        self._rolls_the_rest = False

    @property
    def all_read(self) -> bool:
        return self._used == len(self._faces)

    @property
    def source(self) -> Literal["rolled", "seeded", "entered"]:
        return "rolled" if self._rolls_the_rest and self.all_read else "entered"

    @property
    def has_words(self) -> bool:
        """Whether a face was given by its text."""
        return any(str(face).strip("+-0123456789") for face in self._faces)

    def roll_the_rest(self) -> None:
        """Once the given faces are used up, roll any more that are asked for."""
        self._rolls_the_rest = True

    def set_aside(self) -> None:
        """Do without the faces that are left."""
        del self._faces[self._used :]

    def ready(self, count: int, sides: Sides) -> int:
        """How many of the next `count` dice have been given."""
        faces, at = self._faces, self._used
        is_labelled = isinstance(sides, Die) and bool(sides.labels)
        while at < min(len(faces), self._used + count):
            if is_labelled and isinstance(sides, Die) and isinstance(faces[at], str):
                face, taken = read_labelled(faces[at : at + _MOST_WORDS], sides) or (None, 1)
                faces[at : at + taken] = [_unlabelled(faces[at], sides) if face is None else face]
            faces[at] = read_face(faces[at])
            may_be_tens = sides == 100 and (self._paired or not faces[at]) and at + 1 < len(faces)
            if may_be_tens and (both := percentile(faces[at], faces[at + 1])):
                faces[at : at + 2] = [both]
            at += 1
        return at - self._used

    def fits(self, roll: "Callable[[GivenDice], object]", *, paired: bool = False) -> bool:
        """Whether the roll would take just the faces that are left. None is used up."""
        trial = GivenDice(self._faces[self._used :])
        trial._paired = paired
        try:
            roll(trial)
            trial.finish()
        except Refusal:
            return False
        return True

    def pair_percentiles(self, roll: "Callable[[GivenDice], object]") -> bool:
        """Read each d100 from a tens die and a units die, if only that fits. Does either way?"""
        for paired in (False, True):
            if self.fits(roll, paired=paired):
                self._paired = paired
                return True
        return False

    def _throw(self, count: int, sides: Sides) -> tuple[int, ...]:
        needed = self._used + count
        if (ready := self.ready(count, sides)) < count and self._rolls_the_rest:
            return self._throw(ready, sides) + RandomDice().each(count - ready, sides)
        if ready < count:
            missing = needed - len(self._faces)
            raise WrongDice(
                f"Too few dice: {len(self._faces)} given, but the roll needs "
                f"{'at least ' if self._used else ''}{needed}. "
                f"Add {missing} more ({_name(sides)})."
            )
        given, self._used = map(int, self._faces[self._used : needed]), needed
        possible = faces_of(sides)
        aliases = {} if isinstance(sides, int) else dict(sides.aliases)
        faces = tuple(aliases.get(face, face) for face in given)
        for face in faces:
            if face not in possible:
                if isinstance(sides, Die) and (label := dict(sides.labels).get(face)):
                    raise WrongDice(f"No {label} is left to draw. Give another {sides.name}.")
                shown = _listed([*possible, *aliases] if aliases else possible)
                zero = f" Give a 0 as {sides}." if face == 0 and sides in (10, 100) else ""
                raise WrongDice(f"A {_name(sides)} cannot show {face}: it shows {shown}.{zero}")
        return faces

    def only_left(self, count: int, meaning: str) -> bool:
        """Whether just so many faces are still unread. See `only_given`."""
        return len(self._faces) - self._used == count

    def finish(self) -> None:
        """Refuse if any given face was left unread."""
        if self._used < len(self._faces):
            takes = f"takes {_dice(self._used)}" if self._used else "rolls no dice"
            way_out = "Leave out the rest." if self._used else "Leave them out."
            raise WrongDice(f"Too many dice: {len(self._faces)} given, but this {takes}. {way_out}")


class ContinuedDice(TableDice):
    """The faces of a roll that stopped part-way, and then more dice from another source."""

    def __init__(self, earlier: Sequence[int], later: Dice) -> None:
        super().__init__()
        self._earlier = GivenDice(earlier)
        self._later = later

    def _throw(self, count: int, sides: Sides) -> tuple[int, ...]:
        return (self._earlier if self._earlier.ready(count, sides) else self._later).each(
            count, sides
        )


def say_next(dice: Dice, purpose: str) -> None:
    """Tell someone who is entering real dice what the next ones are for."""
    if isinstance(dice, GivenDice):
        dice.purpose = purpose


def only_given(dice: Dice, count: int, meaning: str) -> bool:
    """Whether a roll that can do with fewer real dice was given just `count` more.

    `meaning` tells someone who is entering dice what giving so few would mean.
    """
    return isinstance(dice, GivenDice) and dice.only_left(count, meaning)


def _unlabelled(word: int | str, die: Die) -> int:
    """A plain number on a die that has texts too."""
    labels = dict(die.labels)
    plain = {str(face): face for face in die.faces if face not in labels}
    if word in plain:
        return plain[str(word)]
    texts = [*(label or BLANK for label in labels.values()), *plain]
    shown = ", ".join(texts[:20]) + ", …" * (len(texts) > 20)
    raise WrongDice(f"That {die.name} cannot show {str(word)[:20]!r}: it shows {shown}.")


def _listed(faces: Sequence[int]) -> str:
    distinct = faces if isinstance(faces, range) else sorted(set(faces))
    if len(distinct) > 3 and distinct[-1] - distinct[0] == len(distinct) - 1:
        return f"{distinct[0]} to {distinct[-1]}"
    return ", ".join(map(str, distinct[:12])) + (", …" if len(distinct) > 12 else "")
