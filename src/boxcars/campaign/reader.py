"""Reading a campaign: its sheets, its log and what is waiting, as one person may see them."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from boxcars.campaign.rulebook import Rulebook
from boxcars.campaign.service import permissions
from boxcars.campaign.service.opening import open_table
from boxcars.campaign.service.writer import key_name
from boxcars.campaign.store.database import Database
from boxcars.campaign.store.entry import Entry
from boxcars.campaign.store.ledger import MAX_ENTRY, Ledger
from boxcars.campaign.views import outcomes as views
from boxcars.campaign.views.outcomes import News, Outcome
from boxcars.campaign.views.sheets import SheetView, sheet_view
from boxcars.campaign.views.waiting import Waiting, waiting
from boxcars.errors import Refusal
from boxcars.kit import Actor, Character, Choice, FollowUp, Rule, Table
from boxcars.kit.arguments.params import write
from boxcars.kit.game.asks import AskTally, tallies
from boxcars.kit.game.countdowns import Countdown, countdowns
from boxcars.kit.game.encounters import EncounterView, encounter_view, encounters
from boxcars.kit.game.saved import SavedRoll, TableRow, saved_rolls, table_rows, with_shared
from boxcars.kit.game.turn_order import TurnsView, turns_view
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.host import BASIC
from boxcars.kit.play.table import CAMPAIGN
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.settings import named_settings
from boxcars.kit.state.actor import GM
from boxcars.kit.state.documents import OFFSTAGE
from boxcars.text import begins, quoted, same
from boxcars.text.values import read_text, within

if TYPE_CHECKING:
    from boxcars.campaign.views.bestiary import Bestiary
    from boxcars.campaign.views.checks import Rollable
    from boxcars.campaign.views.move_lines import MoveLine


class CharacterName(NamedTuple):
    """A character, for a list to choose from."""

    id: str
    name: str
    monster: bool
    retired: bool
    open: bool


class CampaignReader:
    """The part of a Campaign that changes nothing."""

    def __init__(self, database: Database, rulebook: Rulebook | None) -> None:
        self._database = database
        self._ledger = Ledger(database)
        self.rulebook = (rulebook or Rulebook()).of_campaign(self._ledger.state)
        """The rules that it can draw on, with its own rule files."""

    def at_one_moment(self) -> AbstractContextManager[None]:
        """Make several quick reads see one moment."""
        return self._ledger.at_one_moment()

    def recall(self, key: str, *, by: Actor = GM) -> Outcome | None:
        """What an earlier request with this key came to, if there was one."""
        with self._database.transaction():
            found = self._ledger.with_key(key_name(by, key))
            return self._outcomes([found[0]], by)[0] if found else None

    def sent_by(self, ids: str, after: int) -> set[int]:
        """The later entries that were sent, with a key, by anyone whose id starts with `ids`."""
        return self._ledger.keyed(ids, after)

    def info(self) -> dict[str, Any]:
        """The campaign's `name`, `game`, `rules`, `session` and `round`, and its `latest` entry."""
        with self._database.transaction():
            stored = self._ledger.state.get(CAMPAIGN)
            return {"game": BASIC.name, **stored, "latest": self._ledger.latest()}

    def rules(self) -> list[Rule]:
        """The campaign's rules and its game's, as far as they are loaded."""
        with self._database.transaction():
            return self.rulebook.working(self.rulebook.used())

    def actions(self) -> list[Action]:
        rules = [self.rulebook.core, *self.rules()]
        return [action for rule in rules for action in rule.actions.values()]

    def settings(self) -> list[dict[str, Any]]:
        """Each setting's `name`, `rule`, `value`, `text`, `default`, `choices` and `help`."""
        with self._table(GM) as table:
            return [
                {
                    "name": name,
                    "rule": rule.name,
                    "value": (value := getattr(table.settings(rule.settings), param.name)),
                    "text": write(value),
                    "default": param.default,
                    "choices": ["on", "off"] if param.kind == "bool" else list(param.choices),
                    "help": param.arg.help,
                }
                for name, (rule, param) in named_settings(rules_of(table, core=True)).items()
                if rule.settings
            ]

    def sheet(self, character: str, *, by: Actor = GM) -> dict[str, Any]:
        with self.at_one_moment():
            sheet = self.sheet_view(character, by=by, waiting=True)
            return self.rollable(sheet.id, by=by, for_sheet=True).as_json() | sheet.as_json()

    def rollable(self, character_id: str, *, by: Actor = GM, for_sheet: bool = False) -> "Rollable":
        """The game's checks for a character, with their numbers."""
        from boxcars.campaign.views.checks import rollable

        with self._table(by) as table:
            permissions.allow_character(by, character := table.cast[character_id])
            return rollable(table, character, for_sheet=for_sheet)

    def move_lines(
        self, character_id: str, moves: Sequence[SavedRoll], by: Actor = GM
    ) -> "dict[str, MoveLine]":
        """Each of a character's moves in a few words, by its name."""
        from boxcars.campaign.views.move_lines import move_lines

        with self._table(by) as table:
            permissions.allow_character(by, character := table.cast[character_id])
            return move_lines(table, character, moves)

    def sheet_view(self, character: str, *, by: Actor = GM, waiting: bool = False) -> SheetView:
        """As `sheet`, but typed."""
        with self._table(by) as table:
            found = table.cast.find(read_text(character, "A character's name", 200))
            permissions.allow_character(by, found)
            return sheet_view(table, found, table.waiting() if waiting else ())

    def knows(self, name: str) -> bool:
        """Whether a name fits a character, several of them, or a group."""
        with self._table(GM) as table:
            try:
                return bool(table.cast.find_all(name, offstage=True))
            except Refusal:
                return any(begins(name, one.name) for one in table.cast)

    def party(
        self, *, by: Actor = GM, retired: bool = False, offstage: bool = False
    ) -> list[dict[str, Any]]:
        """Every sheet. Of those that `by` does not play, only what anyone may know."""
        every = self.sheets(by=by, retired=retired, offstage=offstage, waiting=True)
        return [one.as_json() for one in every]

    def sheets(
        self,
        *,
        by: Actor = GM,
        retired: bool = False,
        offstage: bool = False,
        waiting: bool = False,
    ) -> list[SheetView]:
        """As `party`, but typed."""
        with self._table(by) as table:
            offers = table.waiting() if waiting else ()
            return [sheet_view(table, one, offers) for one in _listed(table, retired, offstage)]

    def characters(self, *, by: Actor = GM) -> list[CharacterName]:
        """Everyone who is not offstage, the retired too, without the work of their sheets."""
        with self._table(by) as table:
            every = table.cast.everyone(offstage=False)
            return [
                CharacterName(x.id, x.name, x.monster, x.retired, by.plays(x.id)) for x in every
            ]

    def latest_standing(self) -> int | None:
        """The entry that the GM's undo would take back."""
        entry = self._ledger.latest_standing()
        return entry.number if entry else None

    def has_bestiary(self) -> bool:
        """Whether anyone is offstage."""
        return self._ledger.state.any_with(OFFSTAGE)

    def bestiary(self, typed: str = "", *, skip: int = 0, limit: int = 20) -> "Bestiary":
        """For the GM: those offstage whose names hold each word that was typed."""
        from boxcars.campaign.views.bestiary import search

        _check_counts(skip=skip, limit=limit)
        with self._table(GM) as table:
            return search(table, self._ledger.state.names(OFFSTAGE), typed, skip, limit)

    def turns(self) -> TurnsView:
        """The turn order, which everyone may see."""
        with self._table(GM) as table:
            return turns_view(table)

    def tallies(self, watched: int | None = None) -> list[AskTally]:
        """For the GM: the rolls that were asked for, and the answers so far."""
        with self._table(GM) as table:
            return tallies(table, watched)

    def countdowns(self, *, by: Actor = GM) -> list[Countdown]:
        with self._table(by) as table:
            return countdowns(table.documents, hidden=by.gm)

    def encounters(self, *, by: Actor = GM) -> list[EncounterView]:
        with self._table(by) as table:
            return [encounter_view(table, one) for one in encounters(table)]

    def waiting(self, *, by: Actor = GM) -> list[Waiting]:
        """The open follow-ups, oldest first."""
        with self._table(by) as table:
            return waiting(table, table.waiting())

    def second_chances(self, *, by: Actor = GM) -> list[Waiting]:
        """What may be done about damage or healing that was just rolled. `waiting` omits these."""

        def has_amount(number: int) -> bool:
            entry = self._ledger.entry(number)
            return entry is not None and any(map(entry.result.get, ("damage", "healing")))

        with self._table(by) as table:
            quiet = [one for one in table.waiting() if one.quiet and has_amount(one.entry)]
            return waiting(table, [replace(one, quiet=False) for one in quiet])

    def log(
        self,
        *,
        by: Actor = GM,
        character: str | None = None,
        session: int | None = None,
        before: int | None = None,
        limit: int = 20,
        skip: int = 0,
        find: str = "",
    ) -> list[Outcome]:
        """The latest entries that match, oldest first. They have every word of `find` in them."""
        from boxcars.campaign.views.search import mentions, searchable

        with self._table(by) as table:
            id = table.cast.find(read_text(character, "A name", 200)).id if character else None
            _check_counts(before=before, session=session, limit=limit, skip=skip)
            entries = self._ledger.before(MAX_ENTRY if before is None else before, id, session)
            seen = (entry for entry in entries if by.sees(entry.seen_by))
            if id and not by.plays(id):
                seen = (entry for entry in seen if id not in entry.unnamed)
            if words := searchable(read_text(find, "What to find", 200)).split():
                seen = (entry for entry in seen if mentions(table, entry, words))
            return views.outcomes(table, list(islice(seen, skip, skip + limit))[::-1])

    def since(self, entry: int, *, by: Actor = GM, limit: int = 200) -> list[Outcome]:
        """The entries after one, oldest first."""
        _check_counts(entry=entry, limit=limit)
        with self._database.transaction():
            seen = (one for one in self._ledger.after(entry) if by.sees(one.seen_by))
            return self._outcomes(list(islice(seen, limit)), by)

    def broadcast(
        self, entry: int, viewers: Sequence[Actor], limit: int = 200
    ) -> tuple[int, list[News]]:
        """Like `since`, for many viewers at once, with the number of the last entry read.

        Viewers who see an entry alike share one Outcome, so a crowd costs little more than one.
        """
        news = [News() for _ in viewers]
        with self._table(GM) as table:
            entries = list(islice(self._ledger.after(entry), limit))
            for one in entries:
                shared: dict[object, Outcome] = {}
                owners = [each.owner for each in table.opened_by(one.number)]
                for by, own in zip(viewers, news, strict=True):
                    obvious = by.sees(one.seen_by) and any(map(by.plays, one.characters))
                    own.stale |= not (by.gm or obvious) and views.alters_view(by, one)
                    if by.sees(one.seen_by):
                        if (standpoint := views.standpoint(by, one, owners)) not in shared:
                            shared[standpoint] = self._outcomes([one], by)[0]
                        own.outcomes.append(shared[standpoint])
        return entries[-1].number if entries else entry, news

    def random_table(self, name: str, *, by: Actor = GM) -> tuple[SavedRoll, list[TableRow]] | None:
        """One of the campaign's tables and its rows, if there is such a one for them to read."""
        with self._table(by) as table:
            tables = {one.name: one for one in self.saved_rolls(None, by=by) if one.rows}
            found = tables.get(same(name, tables) or "")
            return (found, table_rows(table.documents, None, found.name)) if found else None

    def rows_drawn(self, saved: SavedRoll, *, by: Actor = GM) -> set[int]:
        """The places of the rows that they know to be out of one of the campaign's tables."""
        from boxcars.core.tables.linking import rows_drawn

        with self._table(by) as table:
            return rows_drawn(table, saved)

    def saved_rolls(self, character_id: str | None, *, by: Actor = GM) -> list[SavedRoll]:
        """A character's saved rolls or, with none, the campaign's."""
        with self._table(by) as table:
            if character_id is not None:
                permissions.allow_character(by, table.cast[character_id])
            every = saved_rolls(table.documents, character_id)
            return [roll for roll in every if by.gm or not roll.gm_only]

    def rolls_for(self, character_id: str | None, *, by: Actor = GM) -> list[SavedRoll]:
        """A character's saved rolls, with the campaign's."""
        own = self.saved_rolls(character_id, by=by) if character_id else []
        return with_shared(own, self.saved_rolls(None, by=by))

    def is_weapon(self, saved: SavedRoll) -> bool:
        """The game leaves it to a rule, which takes one target and a bonus, and no more."""
        from boxcars.core.rolls.by_name import saved_called
        from boxcars.core.rolls.preparing import is_made_by_rule

        with self._table(GM) as table:
            try:
                return is_made_by_rule(table, saved_called(table, saved, None))
            except Refusal:
                return False  # Rolling it says what is wrong.

    def contents(self) -> tuple[dict[str, Any], Iterator[Entry]]:
        """The state as it stands, and the stored entries that led to it. Nothing is hidden."""
        with self._database.transaction():
            return dict(self._ledger.state.under("")), self._ledger.through(self._ledger.latest())

    @contextmanager
    def _table(self, by: Actor) -> Iterator[Table]:
        with self._database.transaction():
            yield open_table(self.rulebook, self._ledger.state, 0, by, self._would_work)

    def _would_work(self, follow_up: FollowUp, choice: Choice) -> bool:
        from boxcars.campaign.service.builder import would_work

        return would_work(self.rulebook, self._ledger, self._ledger.state, follow_up, choice)

    def _outcomes(self, entries: list[Entry], by: Actor) -> list[Outcome]:
        with self._table(by) as table:
            return views.outcomes(table, entries)


def _listed(table: Table, retired: bool, offstage: bool) -> list[Character]:
    if not (retired or offstage):
        return list(table.cast)
    return [one for one in table.cast.everyone(offstage=offstage) if retired or not one.retired]


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        within(count or 0, quoted(name), 0, MAX_ENTRY - 1)
