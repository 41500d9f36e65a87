"""Keeping a sheet in step with its class, level, abilities and armour.

A number moves by as much as the book's does, so wounds, spent slots and a magic ring all stay.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from boxcars.core.characters.learning import Learner, book_in, kept_as, level_of
from boxcars.errors import Refusal
from boxcars.kit import Character, Table, common
from boxcars.kit.game.boosts import rank_of
from boxcars.kit.game.counters import Typed, put_counter
from boxcars.kit.game.life import is_down, life_counter
from boxcars.kit.game.numbers import by_name, maximum_of
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.play.common import AC, LEVEL
from boxcars.rulefiles.book import Book, Calling, at_level
from boxcars.text import listed, near, pick, quoted, same
from boxcars.text.values import read_items


class Allotment(NamedTuple):
    """One counter as the book has it."""

    value: int
    has_maximum: bool = True
    refill: str = ""


def bare_numbers(table: Table, character: Character) -> SheetNumbers:
    """No tag counts towards what is written on a sheet."""
    numbers = SheetNumbers(table, character)
    numbers.gifts = []
    return numbers


def hit_points_at(
    book: Book, calling: Calling, level: int, numbers: SheetNumbers, face: int | None = None
) -> int:
    """What one level gives. With no `face`, its die counts as the average, rounded up."""
    assert calling.hit_die
    if level > calling.last_die:
        return calling.then_gains
    usual = (
        calling.hit_die if level == 1 and book.making.full_first_die else calling.hit_die // 2 + 1
    )
    return max((face or usual) + numbers.work_out(book.making.hit_points), 1)


def _of_class(table: Table, book: Book, calling: Calling, who: Character) -> dict[str, Allotment]:
    level, numbers = level_of(who), bare_numbers(table, who)
    if level > (top := book.top_level(calling)):
        raise Refusal(f"The class {calling.name} stops at level {top}. Give no more than that.")
    life = sum(hit_points_at(book, calling, one, numbers) for one in range(1, level + 1))
    due = {life_counter(table, common(who)) or table.game.life.counter: Allotment(life)}
    if dice := table.game.hit_dice:
        due[dice.counter] = Allotment(min(level, calling.last_die), refill=f"d{calling.hit_die}")
    for name, steps in calling.numbers.items():
        if text := at_level(steps, level):
            due[name] = Allotment(numbers.work_out(text), has_maximum=False)
    for name, steps in calling.counters.items():
        if (most := numbers.work_out(at_level(steps, level) or "0")) > 0:
            due[name] = Allotment(most, refill=at_level(calling.refills.get(name, {}), level))
    return due


def armour_class(table: Table, book: Book, who: Character, worn: Collection[str]) -> int:
    numbers, calling = bare_numbers(table, who), book.classes.get(common(who).calling)
    suit = next((one for one in worn if one in book.suits), book.suits[0])
    texts = [book.armour[suit], calling.unarmoured if calling and suit == book.suits[0] else ""]
    best = max(numbers.work_out(text) for text in texts if text)
    more = sum(numbers.work_out(book.armour[one]) for one in worn if one not in book.suits)
    return numbers.work_out(book.making.armour_class, ac=best + more)


def worn_by(book: Book, who: Character) -> list[str]:
    return [one for one in common(who).wears.split(", ") if one in book.armour]


def _due(table: Table, book: Book, who: Character) -> dict[str, Allotment]:
    calling = book.classes.get(common(who).calling)
    due = _of_class(table, book, calling, who) if calling else {}
    if worn := worn_by(book, who):
        due[AC] = Allotment(armour_class(table, book, who, worn), has_maximum=False)
    return due


def shift_counter(table: Table, who: Character, name: str, amount: int) -> None:
    """Move a counter with its maximum. This brings no one round, and fells no one."""
    sheet = common(who)
    is_life = name == life_counter(table, sheet)
    stays = is_life and (is_down(table, who) or sheet.counters[name] <= 0)
    floor = int(is_life) if name in sheet.maxima else sheet.counters[name] + amount
    value = sheet.counters[name] if stays else max(sheet.counters[name] + amount, floor)
    if name in sheet.maxima:
        most = maximum_of(table, who, by_name(table, who)[name])
        most.add(max(amount, most.least - most.value))
        value = min(value, sheet.maxima[name])
    if change := value - sheet.counters[name]:
        by_name(table, who)[name].add(change)


def _move(
    table: Table, who: Character, was: dict[str, Allotment], now: dict[str, Allotment]
) -> None:
    sheet, spent = common(who), {}
    for name in filter(None, (sheet.counter(one) for one in was if one not in now)):
        if rank := rank_of(name):  # Slots that all go up a rank stay as spent as they were.
            spent[rank[0]] = sheet.maxima.get(name, 0) - sheet.counters[name]
        put_counter(table, who, Typed(name, None, None, ""))
    for name, due in now.items():
        own = kept_as(who, name) if due.has_maximum else sheet.counter(name)
        if not own or (own != name and own in now):
            if was.get(name) != due:  # Or else it was taken off by hand.
                left = due.value - spent.pop((rank_of(name) or ("",))[0], 0)
                value, most = (max(left, 0), due.value) if due.has_maximum else (due.value, None)
                put_counter(table, who, Typed(name, value, most, "", refill=due.refill))
        elif name in was:
            if due.value != was[name].value:
                shift_counter(table, who, own, due.value - was[name].value)
            if due.refill != was[name].refill and own in sheet.maxima:
                refill = due.refill or "long"
                put_counter(table, who, Typed(own, sheet.counters[own], None, "", refill=refill))


def _spell_out(book: Book, who: Character, had: tuple[str, str]) -> None:
    """A class that the game lacks is kept as a word, unless it looks like a slip."""
    sheet = common(who)
    if sheet.calling != had[0]:
        known = same(sheet.calling, book.classes)
        if not known and (close := near(sheet.calling, book.classes, 0.8)):
            raise Refusal(f"The game has no class {quoted(sheet.calling)}. Did you mean {close}?")
        sheet.calling = known or sheet.calling
    if sheet.wears != had[1] and book.armour:
        items = map(str, read_items(sheet.wears, "'wears'"))
        worn = [*{pick(x, book.armour, f"The game has no armour {quoted(x)}."): 0 for x in items}]
        if (suits := [one for one in worn if one in book.suits])[1:]:
            raise Refusal(f"{listed(suits)} cannot be worn together. Keep one.")
        sheet.wears = ", ".join(sorted(worn, key=lambda one: one not in suits))


@contextmanager
def in_step(table: Table, who: Character, besides: Collection[str] = ()) -> Iterator[None]:
    """Have the sheet follow what is changed meanwhile, but for the counters that are named."""
    book, sheet = book_in(table), common(who)
    had, level, was = (sheet.calling, sheet.wears), level_of(who), dict[str, Allotment]()
    with suppress(Refusal):  # What was wrong with the sheet is perhaps being mended.
        was = _due(table, book, who)
    yield
    _spell_out(book, who, had)
    calling, old = book.classes.get(sheet.calling), book.classes.get(had[0])
    if calling and calling is not old:
        if not sheet.counter(LEVEL):
            put_counter(table, who, Typed(LEVEL, 1, None, ""))
        if book.armour and not (sheet.wears or sheet.counter(AC)):
            sheet.wears = book.suits[0]
        lost = {name for name in (old.trained if old else ()) if name not in calling.trained}
        every = dict.fromkeys(calling.trained, 1) | sheet.trained
        sheet.trained = {name: times for name, times in every.items() if name not in lost}
    now = _due(table, book, who)
    if AC in now and AC not in was and (typed := sheet.counter(AC)):
        was[AC] = Allotment(sheet.counters[typed], has_maximum=False)
    # To lose one's class, or one's armour's name, is not to lose the numbers.
    was = {name: one for name, one in was.items() if name in now or (calling and name != AC)}
    was, now = ({k: one for k, one in x.items() if not same(k, besides)} for x in (was, now))
    _move(table, who, was, now)
    is_new = calling is not old
    if is_new and old:
        Learner(table, who).give_up(old)
    if calling and (is_new or level_of(who) > level):
        if taken := Learner(table, who).take_what_is_due(0 if is_new else level):
            table.tell(who, f"{who} now has {listed(taken)}.")
    elif sheet.calling != had[0] and sheet.calling and book.classes and not calling:
        known = listed(book.classes)
        table.tell(who, f"{sheet.calling} gives no numbers. The game's classes are {known}.")
