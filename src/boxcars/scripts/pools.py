"""What each function of pools means, on dice that have fallen."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, product
from math import prod
from operator import gt

from boxcars.errors import Refusal, TooLarge
from boxcars.notation.limits import MAX_OPTIONS
from boxcars.scripts import values


def numbers_in(pool: values.FallenDice) -> tuple[int, ...]:
    """The numbers of a pool, lowest first. It must hold no text."""
    numbers = mapped(pool, values.plain_number) if values.has_records(pool) else pool
    if numbers:
        values.as_number(numbers[-1])
    return numbers  # type: ignore[return-value]


def _plain(pool: values.FallenDice) -> values.FallenDice:
    return mapped(pool, values.plain) if values.has_records(pool) else pool


def _ranked(pool: values.FallenDice) -> values.FallenDice:
    numbers_in(pool)
    return pool


def mapped(pool: Iterable[values.Face], change: Callable[..., values.Face]) -> values.FallenDice:
    return values.pool_of(map(change, pool))


def deck(layout: str, *fields: values.FallenDice) -> values.FallenDice:
    """A record for each way to take one face from every field."""
    values.check_pool_size(prod(map(len, fields)))
    return mapped(product([layout], *fields), values.as_face)


def total(pool: values.FallenDice) -> int:
    return sum(numbers_in(pool))


def count(pool: values.FallenDice, test: values.Test | None = None) -> int:
    return len(pool) if test is None else sum(map(test.score, pool))


def only(pool: values.FallenDice, test: values.Test) -> values.FallenDice:
    return values.FallenDice(filter(test.score, pool))


def amount(number: int) -> int:
    if number < 0:
        raise Refusal(f"Cannot take {number} of something. Guard the number, as in max(0, n).")
    return number


def highest(pool: values.FallenDice, number: int = 1) -> values.FallenDice:
    return values.FallenDice(_ranked(pool)[max(0, len(pool) - amount(number)) :])


def lowest(pool: values.FallenDice, number: int = 1) -> values.FallenDice:
    return values.FallenDice(_ranked(pool)[: amount(number)])


def drop_highest(pool: values.FallenDice, number: int) -> values.FallenDice:
    return lowest(pool, max(0, len(pool) - amount(number)))


def drop_lowest(pool: values.FallenDice, number: int) -> values.FallenDice:
    return highest(pool, max(0, len(pool) - amount(number)))


def joined(*pools: values.FallenDice) -> values.FallenDice:
    values.check_pool_size(sum(map(len, pools)))
    return values.pool_of(chain(*pools))


def span(first: int, last: int) -> values.FallenDice:
    values.check_pool_size(last - first + 1)
    return values.FallenDice(range(first, last + 1))


def copies(pool: values.FallenDice, times: int) -> values.FallenDice:
    values.check_pool_size(len(pool) * amount(times))
    return values.pool_of(pool * times) if pool else pool


def without(pool: values.FallenDice, others: values.FallenDice) -> values.FallenDice:
    return values.FallenDice((Counter(pool) - Counter(others)).elements())


def shared(pool: values.FallenDice, others: values.FallenDice) -> values.FallenDice:
    return values.FallenDice((Counter(pool) & Counter(others)).elements())


def unique(pool: values.FallenDice) -> values.FallenDice:
    return values.FallenDice(dict.fromkeys(pool))


def matches(pool: values.FallenDice, least: int = 2) -> values.FallenDice:
    showing = Counter(_plain(pool))
    return values.FallenDice([face for face in pool if showing[values.plain(face)] >= least])


def sets(pool: values.FallenDice) -> values.FallenDice:
    return values.FallenDice(sorted(Counter(_plain(pool)).values()))


def straight(pool: values.FallenDice) -> int:
    runs: dict[int, int] = {}
    for face in numbers_in(pool):
        runs[face] = runs.get(face - 1, 0) + 1
    return max(runs.values(), default=0)


def beats(pool: values.FallenDice, others: values.FallenDice) -> int:
    return sum(map(gt, reversed(numbers_in(pool)), reversed(numbers_in(others))))


def by_face(*pools: values.FallenDice) -> Iterator[tuple[values.Face, ...]]:
    """Each face that shows, lowest first, with how many of it each pool holds."""
    showing = list(map(Counter, pools))
    for face in sorted(set(chain(*pools)), key=values.face_order):
        yield face, *(counts[face] for counts in showing)


def check_draw(number: int, deck: values.FallenDice) -> None:
    if amount(number) > len(deck):
        raise Refusal(
            f"Cannot draw {number} from a pool of {len(deck)}. "
            "Guard the number, as in min(n, count(deck))."
        )


def parts(pool: values.FallenDice) -> list[values.FallenDice]:
    """Every part of the pool: those with the most dice first, and then the highest."""
    showing = Counter(pool)
    check_parts(prod(most + 1 for most in showing.values()), len(pool))
    runs = [[(face,) * n for n in range(most, -1, -1)] for face, most in showing.items()]
    found = [values.FallenDice(sum(picked, ())[::-1]) for picked in product(*reversed(runs))]
    found.sort(key=len, reverse=True)
    return found


def check_parts(options: int, dice: int) -> None:
    check_options(options)
    if options * dice > 20 * MAX_OPTIONS:
        raise TooLarge(f"A pool of {dice:,} is too large to choose among. Choose a number.")


def check_options(options: int) -> None:
    if options > MAX_OPTIONS:
        raise TooLarge(f"A choice may have at most {MAX_OPTIONS:,} options. Offer fewer.")
    if not options:
        raise Refusal("There is nothing to choose from. Put the lower end of a range first.")
