"""The saves and the THAC0 that a file leaves to a character's class and level."""

from contextlib import suppress

from boxcars.errors import Refusal
from boxcars.kit import Character, Table, common
from boxcars.kit.game.counters import Typed, put_counter
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.text import same


def _is_had(table: Table, character: Character, name: str) -> bool:
    """Under that name, or under one that the game would work out from it, as Poison from Death."""
    own, formulas = [*common(character).counters, *character.skills], table.game.numbers
    for start in own:
        seen, at = [start], start
        while (
            at := formulas.get(same(at, formulas) or "", "").rpartition("@")[2].strip("{}")
        ) and (at not in seen):
            seen.append(at)
        if same(name, seen):
            return True
    return False


def give_class_numbers(table: Table, character: Character, lines: list[tuple[str, str]]) -> None:
    """`lines` are what the file says that was only kept as text. A number there wins."""
    from boxcars.core.characters.learning import book_in, level_of
    from boxcars.rulefiles.book import at_level

    classes, printed = book_in(table).classes, dict(lines)
    calling = classes.get(same(common(character).calling, classes) or "")
    for name, steps in calling.numbers.items() if calling else ():
        text = printed.get(same(name, printed) or "", at_level(steps, level_of(character)))
        if text and not _is_had(table, character, name):
            with suppress(Refusal):
                value = SheetNumbers(table, character).work_out(text.removesuffix("+"))
                put_counter(table, character, Typed(name, value, None, ""))
