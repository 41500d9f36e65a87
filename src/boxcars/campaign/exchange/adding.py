"""Turning records into characters at the table: who they are, and where they stand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

import msgspec

from boxcars.campaign.exchange.building.sheet import Built
from boxcars.campaign.exchange.columns import NAME, Column, Columns
from boxcars.campaign.exchange.filling import Filler
from boxcars.campaign.exchange.records import CharacterRecord
from boxcars.campaign.exchange.rolling import Empty
from boxcars.campaign.exchange.updating import Updates, remember
from boxcars.campaign.service.builder import EntryBuilder
from boxcars.core.characters.learning import arm_by_skills
from boxcars.core.fight.stage import numbered
from boxcars.dice import RandomDice
from boxcars.errors import Command, Flag, NotAllowed, Refusal
from boxcars.kit import Character, common
from boxcars.kit.arguments.params import Param
from boxcars.kit.game.saved import SAVED, saved_key
from boxcars.kit.play.cast import CHARACTER
from boxcars.kit.play.cast import NAME as NAME_KEY
from boxcars.text import counted, listed, quoted, straight

FAULTS_SHOWN = 10


class ImportWish(msgspec.Struct, frozen=True):
    """How the characters of a file are to come in."""

    monsters: bool = False
    offstage: bool = False
    update: bool = False


class Arrival(msgspec.Struct):
    """One character who was added or brought up to date."""

    id: str
    name: str
    record: CharacterRecord
    built: Built
    changes: list[str] | None = None
    """None for one who is new."""


class Newcomers:
    """The characters of one import, as they are added."""

    def __init__(
        self, builder: EntryBuilder, columns: Columns, known: dict[str, Column], wish: ImportWish
    ) -> None:
        self._builder, self._table = builder, builder.table
        self._known, self._wish, self._fields = known, wish, columns.fields
        self.filler = Filler(builder, columns, known)
        self.arrivals: dict[str, Arrival] = {}
        self._updates = Updates(builder, columns, known, self.filler) if wish.update else None
        self._known_already: list[str] = []
        self._not_theirs: list[str] = []
        self._names: set[str] = set()
        self._repeats: Counter[str] = Counter()
        self._numbered: list[str] = []
        self._has_clash = False
        builder.amounts.use("add", RandomDice())
        # One query each, in place of thousands that find nothing.
        for prefix in (
            NAME_KEY,
            *(f"{kind}#{builder.table.entry}." for kind in (CHARACTER, SAVED)),
        ):
            builder.table.documents.under(prefix)

    def add_all(self, records: Sequence[CharacterRecord], file_name: str) -> None:
        headers = [header for header, column in self._known.items() if column.param.name == NAME]
        cells = (pair for record in records for pair in record.cells)
        self._names = {straight(str(cell)) for header, cell in cells if header in headers}
        faults = self.filler.faults
        if not (self._table.by.gm or self._updates) and len(records) > 1:
            raise NotAllowed(
                f"{quoted(file_name)} holds {counted(len(records), 'character')}, and a player "
                "imports only their own. Export just that one, or ask the GM."
            )
        for record in records:
            self.filler.take_up(record)
            if not record.faults:
                self._add(record)
            if len(faults) > FAULTS_SHOWN:
                faults[FAULTS_SHOWN:] = ["There are more faults further on."]
                break
        if self._updates and not faults and all(a.changes is None for a in self.arrivals.values()):
            names = listed([*(a.name for a in self.arrivals.values()), *self._not_theirs], "or", 4)
            raise Refusal(
                f"There is no {names} {'here' if self._table.by.gm else 'of yours'} to bring up to "
                "date. If the name has changed, use ",
                *(Command("rename"), " first. For someone new, leave out ", Flag("update"), "."),
            )
        if self._known_already and not self.arrivals:
            faults.append("Everyone in it is in the campaign already.")
        if faults:
            self._refuse(file_name)

    def _refuse(self, file_name: str) -> None:
        faults = self.filler.faults
        deed = "nothing was changed" if self._updates else "no one was added"
        if self.filler.has_faulty_column:
            faults[-1] += " To leave a column out, start its header with #."
        lines = [f"Cannot import {quoted(file_name)}, so {deed}.", *faults]
        way_out = (" To bring a sheet up to date, give ", Flag("update"), ".")
        raise Refusal(
            ("\n" if len(faults) > 1 else " ").join(lines), *(way_out if self._has_clash else ())
        )

    def notices(self) -> Iterator[str]:
        if self._known_already:
            names = listed(self._known_already, most=20)
            yield f"Left out, as the campaign has them already: {names}."
        if self._not_theirs:
            yield f"Left out, as they are not yours: {listed(self._not_theirs, most=20)}."
        if remarks := self.filler.remarks:
            yield f"Read as the number alone, without its remark: {listed(remarks, most=6)}."
        if self._numbered:
            yield f"A name repeats within the file, so {listed(self._numbered, most=20)}."
        yield from self.filler.sheets.notices()

    def _standing(self, record: CharacterRecord) -> tuple[bool, bool]:
        """Whether they are a monster and are offstage, unless their cells say otherwise."""
        wish = self._wish
        if record.block is None or record.block.monster is None:
            return wish.monsters, wish.offstage
        monster = record.block.monster
        return monster, wish.offstage or (monster and not wish.monsters)

    def _add(self, record: CharacterRecord) -> None:
        table, filler, given = self._table, self.filler, {"count": 1}
        filler.use("count", lambda many: given.update(count=many))
        monster, offstage = self._standing(record)
        ids: list[str] = []
        earlier: list[Character] = []

        def add(name: str) -> None:
            namesake = table.cast.named(name)
            if self._updates:
                if found := self._updates.matches(name, given["count"], self.arrivals):
                    earlier.extend(found)
                    return
                if not table.by.gm:
                    self._not_theirs.append(name)
                    return
            elif namesake and namesake.id not in self.arrivals and given["count"] == 1:
                self._has_clash |= table.by.plays(namesake.id)
            if offstage and namesake and namesake.id not in self.arrivals:
                self._known_already.append(name)
                return
            if (many := given["count"]) == 1:
                names = [self._unrepeated(name, record)]
            else:
                names = numbered(table, name, many)
            ids.extend(table.cast.add(one).id for one in names)

        if monster and not table.by.gm:
            self.filler.sheets.refuse_monster()
        if not filler.use(NAME, add):
            filler.fault(NAME, "It is blank. Name the character, or remove the row.")
        for one in earlier:
            assert self._updates
            built, changes = self._updates.bring_in(record, one)
            self.arrivals[one.id] = Arrival(one.id, one.name, record, built, changes)
        if not table.by.gm:
            # Their sheets may be read for dice before a front end has seated them.
            table.by = msgspec.structs.replace(table.by, characters=table.by.characters | {*ids})
        for id in ids:
            faults, character = len(filler.faults), table.cast[id]
            character.monster, common(character).offstage = monster, offstage
            built = filler.fill(character)
            for move in built.moves:
                stored = msgspec.to_builtins(move) | {"order": [*move.order]}
                table.documents.put(saved_key(id, move.name), stored)
            built.moves = built.moves or arm_by_skills(table, character)
            if not character.monster:
                remember(table, self._fields, id, character, is_whole=record.is_whole)
            self.arrivals[id] = Arrival(id, character.name, record, built)
            table.cast.put_away()
            if len(filler.faults) > faults:
                break

    def _unrepeated(self, name: str, record: CharacterRecord) -> str:
        """The name, with a number if an earlier row of this file has it."""
        cast = self._table.cast
        earlier = cast.named(name)
        if earlier is None or earlier.id not in self.arrivals:
            return name
        others = (f"{name} {number}" for number in count(self._repeats[earlier.id] + 2))
        free = next(
            one for one in others if straight(one) not in self._names and not cast.named(one)
        )
        self._repeats[earlier.id] += 1
        first = self.arrivals[earlier.id].record.place
        self._numbered.append(f"{record.place} is {free} ({first} is {earlier})")
        return free

    def lacking(self, params: Sequence[Param]) -> list[Empty]:
        """Those of these fields that the file leaves empty, for each new player character."""
        cast = self._table.cast
        return [
            (param, one.id)
            for one in (self.arrivals.values() if params else ())
            if one.changes is None and not (cast[one.id].monster or cast[one.id].retired)
            for param in params
            if param.name not in one.built.given
        ]

    def sign(self) -> None:
        """Make the entry speak of the whole import, not of its last step."""
        entry, table = self._builder.entry, self._table
        added = [one for one in self.arrivals.values() if one.changes is None]
        updated = [one for one in self.arrivals.values() if one.changes is not None]
        table.involved = {one.id: one.name for one in self.arrivals.values()}
        entry.private = {}
        table.notes = [note for note in table.notes if isinstance(note, str) or note.character]
        entry.action, entry.arguments = "import", {}
        entry.dice, entry.reading, entry.verdict = [], "", ""
        entry.result, deeds = {"added": []}, []
        for key, deed, some in (("added", "imported", added), ("updated", "updated", updated)):
            if some:
                entry.result[key] = [{"id": one.id, "name": one.name} for one in some]
                deeds.append(f"{deed} {listed((one.name for one in some), most=6)}")
        title = "; ".join(deeds)
        entry.title, table.explanation = title[:1].upper() + title[1:], ""
