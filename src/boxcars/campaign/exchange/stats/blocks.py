"""Folding a file's stat-block columns into the sheet's own: counters, saved rolls and notes."""

import re
from collections.abc import Iterator
from typing import Literal

from boxcars.campaign.exchange.cells import is_placeholder
from boxcars.campaign.exchange.columns import SAVED_ROLLS, Columns, plain
from boxcars.campaign.exchange.records import UNUSED, Record, is_figure
from boxcars.campaign.exchange.stats import numbers
from boxcars.campaign.exchange.stats.attacks import DICE, Deed, deeds
from boxcars.kit.common import HP
from boxcars.kit.values import MAX_NAME
from boxcars.kit.words import counted, listed, quoted

Kind = Literal["hp", "most", "hp dice", "hit dice", "ac", "challenge", "attacks", "to hit"]
_HP = "(hp|hitpoints?|health)"
_HEADERS: dict[Kind, str] = {
    "hp": f"(average|avg|current)?{_HP}|{_HP}(average|avg|current)",
    "most": f"max(imum)?{_HP}|{_HP}max(imum)?",
    "hp dice": f"{_HP}(roll|dice|formula)",
    "hit dice": "hd|hitdice",
    "ac": "a?ac|acvalue|armou?r(class|ac)",
    "challenge": "cr|challenge(rating)?",
    "attacks": r"actions|att(acks?)?|(attack|atk)\d*(damage|dmg)?|damage|dmg",
    "to hit": "tohit|(attack|atk|hit)(bonus|mod)",
}
_LONGEST_NOTES = 5000


def kind_of(header: str, columns: Columns) -> Kind | None:
    """A header that a rule in use has a field for is that rule's."""
    bare = plain(header)
    kind = next((kind for kind, names in _HEADERS.items() if re.fullmatch(names, bare)), None)
    return None if header.startswith(UNUSED) or columns.match(header) else kind


class StatBlocks:
    """A file's records, with what their stat blocks say under headers that the import knows."""

    def __init__(self, records: list[Record], columns: Columns, notices: list[str]) -> None:
        cells: dict[str, list[object]] = {}
        for header, cell in (pair for record in records for pair in record.cells):
            cells.setdefault(header, []).append(cell)
        self._kinds = {one: kind for one in cells if (kind := kind_of(one, columns))}
        for header in cells.keys() - self._kinds.keys():
            if not (header.startswith(UNUSED) or columns.match(header)) and _lists_attacks(
                cells[header]
            ):
                self._kinds[header] = "attacks"
        self._columns = columns
        self._unread: dict[str, list[str]] = {}
        self._no_bonus = 0
        self.signs = [header for header, kind in self._kinds.items() if kind == "challenge"]
        """The headers that only a bestiary has."""
        self.records = [self._folded(record) for record in records] if self._kinds else records
        notices.extend(self._notices())

    def _notices(self) -> Iterator[str]:
        for header, places in self._unread.items():
            yield f"Left out, as it cannot be read: {quoted(header)} in {listed(places, most=6)}."
        if self._no_bonus:
            yield (
                f"The file gives no bonus to hit for {counted(self._no_bonus, 'attack')}. Each "
                "rolls a plain 1d20 against AC: add the bonus when you roll it, or save it again."
            )
        if self.signs:
            yield f"{quoted(self.signs[0])} is kept in each monster's notes."

    def _folded(self, record: Record) -> Record:
        own: dict[Kind, list[tuple[str, object]]] = {}
        kept = []
        for header, cell in record.cells:
            if header not in self._kinds:
                kept.append((header, cell))
            elif not is_placeholder(cell):
                own.setdefault(self._kinds[header], []).append((header, cell))
        counters = list(self._counters(record, own))
        actions = list(self._deeds(record, own))
        rolls = list(self._rolls(actions))
        notes = [f"Challenge {cell}." for _, cell in own.get("challenge", ())]
        notes += [f"{one.name}. {one.words}".lstrip(". ") for one in actions if one.words]
        kept = self._joined(kept, "counters", ", ".join(counters), ", ")
        kept = self._joined(kept, "notes", "\n".join(notes), "\n")
        kept += [(SAVED_ROLLS, rolls)] * bool(rolls)
        words = sum(not is_figure(cell) for _, cell in record.cells)
        return Record(record.place, kept, record.fault, only_numbers=words == 1)

    def _joined(
        self, cells: list[tuple[str, object]], field: str, text: str, gap: str
    ) -> list[tuple[str, object]]:
        """The cells with more text for a field, which one of them may already give."""
        if not text:
            return cells
        for at, (header, cell) in enumerate(cells):
            if (column := self._columns.match(header)) and column.param.name == field:
                joined = f"{cell}{gap}{text}"[: max(_LONGEST_NOTES, len(str(cell)))]
                return [*cells[:at], (header, joined), *cells[at + 1 :]]
        return [*cells, (field, text[:_LONGEST_NOTES])]

    def _counters(self, record: Record, own: dict[Kind, list[tuple[str, object]]]) -> Iterator[str]:
        value, most, dice = None, None, ""
        for kind in ("hp", "most", "hp dice"):
            for header, cell in own.get(kind, ()):
                if (read := numbers.hit_points(cell)) is None:
                    self._unread.setdefault(header, []).append(record.place)
                elif kind == "most" or (value is not None and kind == "hp" and most is None):
                    most, dice = read.value, dice or read.dice
                else:
                    value = read.value if value is None else value
                    most, dice = most or read.most, dice or read.dice
        value = most if value is None else value
        # Hit dice often leave a bonus out, so they count only where nothing better is given.
        for header, cell in own.get("hit dice", ()) if value is None and not dice else ():
            if not (dice := numbers.hit_dice(cell)):
                self._unread.setdefault(header, []).append(record.place)
        if value is not None:
            value, most = (value, value) if most is None else sorted((value, most))
            yield f"{HP} {value}/{most}" + (dice and f" ({dice})")
        elif dice:
            yield f"{HP} {dice}"
        for header, cell in own.get("ac", ())[:1]:
            if (armour := numbers.armour_class(cell)) is None:
                self._unread.setdefault(header, []).append(record.place)
            else:
                yield f"AC={armour}"

    def _deeds(self, record: Record, own: dict[Kind, list[tuple[str, object]]]) -> Iterator[Deed]:
        bonuses = (re.fullmatch(r"[-+]?\d{1,2}", str(cell)) for _, cell in own.get("to hit", ()))
        usual = next((int(found[0]) for found in bonuses if found), None)
        for header, cell in own.get("attacks", ()):
            number = re.search(r"\d+", header)
            # Under `Attacks`, a bare number is how many there are.
            is_count = str(cell).isdecimal() and not re.search("(?i)da?ma?g", header)
            found = [] if is_count else deeds(cell, f"Attack {number[0]}" if number else "Attack")
            if not found and cell != []:
                self._unread.setdefault(header, []).append(record.place)
            for deed in found:
                is_bare = deed.bonus is None and not deed.words
                yield deed._replace(bonus=usual) if is_bare else deed

    def _rolls(self, actions: list[Deed]) -> Iterator[dict[str, str]]:
        """Attacks come first, since a forecast uses the first. In a game with no AC, all hit."""
        has_armour = "ac" in self._kinds.values()
        for deed in sorted(actions, key=lambda one: one.bonus is None):
            name = re.sub(r" ?\(.*", "", deed.name)[:MAX_NAME].strip()
            if not name or (deed.bonus is None and not deed.damage):
                continue
            if deed.bonus is None and (deed.words or not has_armour):
                yield {"name": name, "text": deed.damage}
                continue
            self._no_bonus += deed.bonus is None
            check = f"1d20{f'{deed.bonus:+}' if deed.bonus else ''} >= @target.AC"
            yield {"name": name, "text": check} | ({"damage": deed.damage} if deed.damage else {})


def _lists_attacks(cells: list[object]) -> bool:
    """Are most of a column's cells like `2d6 Claws, d8 Bite`, whatever its header?"""
    attack = rf"{DICE}[~ ][^\W\d]"
    return (
        sum(isinstance(one, str) and bool(re.match(attack, one)) for one in cells) > len(cells) / 2
    )
