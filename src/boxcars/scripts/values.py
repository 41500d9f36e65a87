"""The values that a script works with, and how one stands in for another."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import floor
from typing import Any, NamedTuple, TypeAlias

from boxcars.errors import Refusal, TooLarge
from boxcars.notation.limits import MAX_DIGITS, MAX_NESTED_FIELDS, MAX_POOL
from boxcars.odds.operators import Value

# A number, yes or no, a text, a pool, a test, or a record. While a script runs, a record is a plain
# tuple that starts with its layout, since millions of them may be made and compared.
Anything: TypeAlias = Any
Face: TypeAlias = int | str | Anything
"""A number, a text, or a record of those."""

NUMBERS = frozenset({int, bool, Fraction})
_LARGEST = 10**MAX_DIGITS


class FallenDice(tuple[Face, ...]):
    """Dice or cards, lowest first. Texts come after numbers, and records after texts."""

    __slots__ = ()


class Test(NamedTuple):
    """Which faces count: those from `low` to `high`, those that show `text`, or any `among`.

    With `by`, they are those that the function passes.
    """

    low: float = float("-inf")
    high: float = float("inf")
    text: str | None = None
    negated: bool = False
    among: frozenset[Face] | None = None
    by: Callable[[Face], object] | None = None

    def score(self, face: Face) -> int:
        """How often the face meets the test. It may show one symbol several times."""
        if self.by is not None:
            return int(bool(self.by(face)))
        if isinstance(face, tuple):
            first = plain(face)
            shown = [face, first, *(one for one in face[1:] if isinstance(one, str))]
            if self.among is not None:
                met = int(not self.among.isdisjoint(shown))
            else:
                is_within = not isinstance(first, str) and self.low <= first <= self.high
                met = int(is_within if self.text is None else self.text in shown)
        elif self.among is not None:
            is_whole = isinstance(face, int) or face in self.among
            symbols = [face] if is_whole else symbols_on(str(face))
            met = sum([one in self.among for one in symbols])
        elif isinstance(face, int):
            met = int(self.text is None and self.low <= face <= self.high)
        elif self.text is None:
            met = 0
        else:
            met = 1 if face == self.text else symbols_on(face).count(self.text)
        return int(not met) if self.negated else met


class Record(Mapping[str, int | str]):
    """A result with several parts. Read one as `result["hits"]`."""

    __slots__ = ("_names", "_values")

    def __init__(self, names: tuple[str, ...], values: tuple[int | str, ...]) -> None:
        self._names = names
        self._values = values

    def __getitem__(self, name: str) -> int | str:
        if name not in self._names:
            raise KeyError(name)
        return self._values[self._names.index(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __hash__(self) -> int:
        return hash(frozenset(zip(self._names, self._values, strict=True)))

    def __eq__(self, other: object) -> bool:
        if type(other) is Record and self._names == other._names:
            return self._values == other._values
        return super().__eq__(other)

    def __str__(self) -> str:
        return ", ".join(f"{name} {as_text(value)}" for name, value in self.items())

    def __repr__(self) -> str:
        return repr(dict(self))


def layout_of(names: Iterable[str]) -> str:
    """The first item of a record. No text holds a quotation mark, so it equals no pool."""
    return '"' + "\n".join(names)


def names_in(layout: str) -> tuple[str, ...]:
    return tuple(layout[1:].split("\n"))


def field_of(record: Anything, name: str) -> Anything:
    """Of a pool of records, it is a pool."""
    if type(record) is FallenDice and all(type(face) is tuple for face in record):
        return pool_of(field_of(face, name) for face in record)
    if type(record) is not tuple:
        raise Refusal(f"{described(record)} has no .{name}. Only a record has fields.")
    names = names_in(record[0])
    if name not in names:
        raise Refusal(f"This record has no {name}. Use one of {', '.join(names)}.")
    return record[1 + names.index(name)]


def length_of(value: Anything) -> int:
    """How many plain values a value holds."""
    if type(value) is tuple:
        return len(value) + sum([length_of(part) for part in value if isinstance(part, tuple)])
    return len(value) if isinstance(value, tuple) else 1


def checked_record(record: tuple[Anything, ...]) -> tuple[Anything, ...]:
    """For a record that holds others, which could otherwise double in size at each call."""
    fields = [record]
    for one in fields:
        fields += one[1:] if type(one) is tuple else ()
        if len(fields) > MAX_NESTED_FIELDS:
            raise TooLarge(f"Records inside a record may have {MAX_NESTED_FIELDS} fields in all.")
    return record


def symbols_on(face: str) -> list[str]:
    return [symbol.strip() for symbol in face.split("+")]


def face_order(face: Face) -> tuple[Any, ...]:
    if isinstance(face, tuple):
        return 2, *map(face_order, face)
    return isinstance(face, str), face


def plain(face: Face) -> Any:
    """A record counts as its first field. Any other face stays."""
    return face[1] if isinstance(face, tuple) else face


def plain_number(face: Face) -> Face:
    """The same, where a record must count as a number."""
    if isinstance(face, tuple) and isinstance(face[1], str):
        field = names_in(face[0])[0]
        raise Refusal(
            f"{face_text(face)} is not a number. Give every {field} as a number, "
            f"or read that field, as in hand.{field}."
        )
    return plain(face)


def face_text(face: Face) -> str:
    return "/".join(map(as_text, face[1:])) if isinstance(face, tuple) else as_text(face)


def pool_of(faces: Iterable[Face]) -> FallenDice:
    dice = list(faces)
    check_pool_size(len(dice))
    try:
        dice.sort()
    except TypeError:
        dice.sort(key=face_order)
    return FallenDice(dice)


def check_pool_size(size: int) -> None:
    if size > MAX_POOL:
        raise TooLarge(f"A pool cannot hold {size:,} dice: the limit is {MAX_POOL:,}.")


def has_text(pool: tuple[Face, ...]) -> bool:
    """Whether it holds anything but numbers."""
    return bool(pool) and not isinstance(pool[-1], int)


def has_records(value: Anything) -> bool:
    return type(value) is FallenDice and bool(value) and type(value[-1]) is tuple


def as_single(value: Anything) -> Anything:
    """A pool as one value: its total, or the symbols that it shows. Anything else stays."""
    if type(value) is not FallenDice:
        return value
    if has_records(value):
        return as_single(pool_of(map(plain_number, value)))
    if has_text(value):
        return "+".join(str(face) for face in value if face != "")
    return sum(value)


def as_number(value: Anything) -> Value:
    number = value if type(value) is int else as_single(value)
    if type(number) not in NUMBERS:
        raise Refusal(f"{described(number)} is not a number. {how_to_number(number)}")
    return number


def how_to_number(value: Anything) -> str:
    if isinstance(value, str):
        return 'Compare it, as in x = "hit", or count it, as in count(x, "hit").'
    return "Take one of its fields, as in r.hits."


def as_face(value: Anything) -> Face:
    single = as_single(value)
    if type(single) is not tuple:
        return single if isinstance(single, str) else floor(as_number(single))
    if tuple in map(type, single):
        raise Refusal("A face cannot hold a record inside a record. Give it plain fields.")
    return tuple(map(as_face, single))


def as_pool(value: Anything) -> FallenDice:
    return value if type(value) is FallenDice else FallenDice((as_face(value),))


def within_limit(number: Value) -> Value:
    if not -_LARGEST <= number.numerator <= _LARGEST or number.denominator > _LARGEST:
        raise too_many_digits()
    return number


def too_many_digits() -> TooLarge:
    return TooLarge(f"A number here has more than {MAX_DIGITS} digits. Use smaller numbers.")


def as_text(value: Anything) -> str:
    """A value as people read it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if type(value) is FallenDice:
        return " ".join(map(face_text, reversed(value))) or "none"
    if type(value) is tuple:
        fields = zip(names_in(value[0]), value[1:], strict=True)
        return ", ".join(f"{name} {as_text(_for_a_field(part))}" for name, part in fields)
    return str(value) or "blank"


def _for_a_field(value: Anything) -> Anything:
    return value if has_records(value) else as_single(value)


def described(value: Anything) -> str:
    if type(value) is tuple:
        return "A record"
    return (
        f'The text "{value[:40]}"' if isinstance(value, str) else f"The number {as_single(value)}"
    )
