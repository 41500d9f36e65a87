"""The Campaign: the one door through which every front end plays."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from zlib import crc32

import msgspec
from msgspec.structs import replace

from boxcars.campaign.crashes import guarded
from boxcars.campaign.installed import HOUSE_RULES
from boxcars.campaign.reader import CampaignReader
from boxcars.campaign.request import Request
from boxcars.campaign.rulebook import Rulebook
from boxcars.campaign.service import permissions
from boxcars.campaign.service.opening import new_entry
from boxcars.campaign.service.writer import Writer, request_key
from boxcars.campaign.store.database import Database
from boxcars.campaign.store.entry import Entry
from boxcars.campaign.store.ledger import DocumentTable, Ledger, Snapshot
from boxcars.campaign.store.schema import IDENTITY
from boxcars.campaign.views.outcomes import Outcome
from boxcars.errors import Command, Refusal
from boxcars.kit.play.common import CORE
from boxcars.kit.play.host import BASIC
from boxcars.kit.play.report import Chart, Report
from boxcars.kit.play.table import CAMPAIGN
from boxcars.kit.rule.action import Action
from boxcars.kit.state.actor import GM, Actor
from boxcars.kit.state.documents import Change, Source
from boxcars.odds import progress
from boxcars.text import fold, pick, quoted
from boxcars.text.values import read_name

if TYPE_CHECKING:
    from boxcars.campaign.people import People, Place
    from boxcars.campaign.service.audit import Audit
    from boxcars.campaign.service.builder import EntryBuilder
    from boxcars.campaign.service.dry_run import DryRun
    from boxcars.odds import Distribution

T = TypeVar("T")


class Campaign(CampaignReader):
    """A campaign file, open. Threads and processes may share one."""

    def __init__(
        self, database: Database, rulebook: Rulebook | None = None, *, sheetless: bool = False
    ) -> None:
        super().__init__(database, rulebook)
        self.sheetless = sheetless
        """It stands in for no campaign at all: rolls work, and nothing is kept."""
        self._writer = Writer(database, self._ledger)
        self.local = DocumentTable(database, "local")
        """What is kept beside the game, such as the players' link. It is in no log or export."""

    @classmethod
    def create(
        cls,
        path: str | os.PathLike[str] | None,
        name: str,
        rules: Iterable[str] = HOUSE_RULES,
        *,
        game: str | None = None,
        rulebook: Rulebook | None = None,
    ) -> Self:
        """Make a campaign in a new file or, with no path, in memory.

        `game` is a name, or a game file's text. With none, it is the usual one for those rules.
        """
        from boxcars.rulefiles.games.loading import usual_game

        rulebook = (rulebook or Rulebook()).of_campaign(None)
        names = rules.split(",") if isinstance(rules, str) else rules
        chosen = list(dict.fromkeys(rulebook.to_adopt(fold(one)).name for one in names))
        begun = {
            "name": read_name(name, "A campaign's name"),
            "rules": [one for one in chosen if one != CORE],
            "session": 1,
            "round": 1,
        }
        state: dict[str, Any] = {CAMPAIGN: begun}
        if (game := usual_game(chosen) if game is None else game) != BASIC.name:
            with cls(Database.create(None, partial(_begin, state)), rulebook) as draft:
                state = draft._with_game(game)
        file = None if path is None else Path(path)
        return cls(Database.create(file, partial(_begin, state)), rulebook)

    def _with_game(self, game: str) -> dict[str, Any]:
        """The state that taking up a game leads to."""
        from boxcars.rulefiles.game_storing import take_up

        with self._database.transaction():
            take_up(table := self._builder(GM, self._ledger.state).table, game)
            return table.documents.under("")

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, rulebook: Rulebook | None = None) -> Self:
        return cls(Database.open(Path(path)), rulebook)

    @classmethod
    def peek(cls, path: str | os.PathLike[str], *, rulebook: Rulebook | None = None) -> Self:
        """Open a file just to read it. One of an older format is left as it is."""
        return cls(Database.open(Path(path), untouched=True), rulebook)

    @classmethod
    def none(cls, *, rulebook: Rulebook | None = None) -> Self:
        """A stand-in for rolls and questions that need no sheet."""
        rulebook = (rulebook or Rulebook()).of_campaign(None)
        begun = {"name": "", "rules": rulebook.names(), "session": 1, "round": 1}
        database = Database.create(None, partial(_begin, {CAMPAIGN: begun}))
        return cls(database, rulebook, sheetless=True)

    @property
    def path(self) -> Path | None:
        return self._database.path

    def identity(self) -> str:
        """What tells this campaign from any other, and from its own backups."""
        return str(self.local.get(IDENTITY, ""))

    def edition(self) -> str:
        """Like `identity`, but it also differs for a file that was copied or replaced by hand."""
        place = crc32(os.fsencode(self.path.absolute() if self.path else ""))
        return f"{self.identity()}-{place:x}-{self._database.generation}"

    def people(self, place: "Place") -> "People":
        from boxcars.campaign.people import People

        return People(self._database, place)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make several writes, to the seats or the ledger, happen together or not at all."""
        with self._database.transaction(write=True):
            yield

    def do(
        self,
        action: str,
        /,
        *,
        dice: str | Sequence[int] | None = None,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
        **arguments: Any,
    ) -> Outcome:
        """Act as the GM: `campaign.do("roll", text="2d6")`."""
        faces = dice if dice is None or isinstance(dice, str) else list(dice)
        return self.perform(Request(action, arguments, GM, faces, seed, dict(settings or {})))

    def odds(
        self, action: str, /, *, settings: Mapping[str, Any] | None = None, **arguments: Any
    ) -> "Distribution[Any]":
        """The exact odds of a roll, as the sheets stand. It takes `wait`, as `ask` does."""
        is_ours = all(one.name != "wait" for one in self.rulebook.action(action).params([]))
        wait = arguments.pop("wait", None) if is_ours else None
        request = Request(action, arguments, settings=dict(settings or {}))
        for block in self.ask(request, wait=wait).blocks:
            if isinstance(block, Chart):
                return block.odds
        raise Refusal(f"{quoted(action)} gives no odds. Use ask() for its answer.")

    def perform(self, request: Request) -> Outcome:
        """Carry out an action in one transaction. When this returns, it is on the disk."""
        sent = msgspec.structs.replace(request, by=GM) if request.key else None
        return self.compose(lambda one: one.run(request), by=request.by, key=request.key, sent=sent)

    def compose(
        self,
        play: Callable[["EntryBuilder"], None],
        *,
        by: Actor = GM,
        key: str | None = None,
        sent: object = None,
        keep: bool = True,
        then: Callable[[Outcome], None] | None = None,
    ) -> Outcome:
        """Make one entry, and so one undo, of all that `play` does. Unless kept, it is a trial.

        `play` may be run more than once, so read any file beforehand. `sent` is the request that
        `key` came with. What `then` writes is kept or lost together with the entry.
        """

        built = False

        def build(source: Source = self._ledger.state) -> "EntryBuilder":
            nonlocal built
            built = True
            builder = self._builder(by, source)
            with progress.in_play():
                play(builder)
                builder.finish()
            return builder

        def told(entry: Entry) -> Outcome:
            outcome = self._outcomes([entry], by)[0]
            if then:
                then(outcome)
            return outcome

        if not keep:
            with self._database.transaction():
                moment = Snapshot(self._ledger.state)
            return told(build(moment).entry)
        outcome = self._writer.write(build, request_key(by, key, sent), told)
        if calls_for_backup(outcome) and self._database.in_transaction():
            return outcome  # It is not on the disk yet, and a backup would wait on our own lock.
        # A request that is sent again builds nothing, and has had its backup.
        return after_storing(outcome, self.path) if built else outcome

    def trial(self, play: Callable[["EntryBuilder"], T], *, by: Actor = GM) -> T:
        """What `play` gives, once it has done as it likes to a table that is then thrown away."""
        with self._database.transaction():
            return play(self._builder(by, self._ledger.state))

    def ask(self, request: Request, *, wait: float | None = None) -> Report:
        """Answer a question, or give the odds of a roll, in a minute or `wait` seconds at most."""
        with progress.waiting(wait):
            return self._answer(request)

    def _answer(self, request: Request) -> Report:
        action = self.rulebook.action(request.action)
        if not (action.asks or action.rolls):
            raise Refusal(Command(action.name), " rolls no dice, so it has no odds.")
        if action.rolls and (request.dice is not None or request.seed is not None):
            raise Refusal("Odds cover every way the dice can fall. Leave out the dice and seed.")
        if request.answering is not None:
            with self._table(request.by) as table:
                permissions.allow_odds(table, request.answering)
        what = f"The rule {action.rule.name}"
        if action.asks or request.plan_for is not None:
            with self._database.transaction():
                builder = self._builder(request.by, Snapshot(self._ledger.state))
        else:
            builder, made = self._prepared(action, request)
        if request.plan_for is not None:
            from boxcars.campaign.service.advice import advise

            return advise(builder, request, request.plan_for)
        with guarded(what):
            if action.asks:
                made = builder.begin(request)
            if isinstance(made, Report):
                return made
            from boxcars.campaign.service.attempt import Attempt

            if not isinstance(made, Attempt):
                raise Refusal("No dice would be rolled for that, so it has no odds.")
            made.check.allow_odds(request.by)
            odds, table = made.odds(), builder.table
            title = ": ".join(filter(None, (table.title, table.explanation)))
            ranked = odds.numeric or bool(made.check.grades)
            from boxcars.kit.scripts.records import is_record, record_blocks

            if is_record(odds):
                return Report(odds.to_json(), [title, *record_blocks(odds)])
            chart, is_plain = Chart(title, odds, made.successes(), ranked), not made.granted
            more = is_plain and made.first is None and made.check.beside_odds(table)
            more = more or Report({}, [])
            return Report(odds.to_json() | more.data, [chart, *more.blocks])

    def dry_run(self, request: Request, *, grants: bool = True) -> "DryRun":
        """Try an action with the real dice given so far, if any. Nothing is rolled or changed.

        To learn only which dice it takes, leave out the `grants` of options, which can be slow.
        """
        from boxcars.campaign.service.dry_run import DryRun, try_out

        action = self.rulebook.action(request.action)
        if action.asks:
            raise Refusal(Command(action.name), " is a question, and takes no dice. Ask it.")
        if action.takes_dice and not action.rolls:
            return self._writer.steadily(lambda: self._with_amounts(action, request))
        with progress.in_play():
            builder, made = self._prepared(action, request, grants=grants)
            with guarded(f"The rule {action.rule.name}"):
                tried = try_out(builder.table, made, request.dice)
        return DryRun("A blind roll", "", wanted=tried.wanted) if builder.in_the_dark else tried

    def _with_amounts(self, action: Action, request: Request) -> "DryRun":
        from boxcars.campaign.service.dry_run import try_amounts

        builder = self._builder(request.by, self._ledger.state)
        with guarded(f"The rule {action.rule.name}"):
            return try_amounts(
                builder.table, builder.amounts, request.dice, lambda: builder.begin(request)
            )

    def _prepared(
        self, action: Action, request: Request, *, grants: bool = True
    ) -> tuple["EntryBuilder", object]:
        def prepare() -> tuple["EntryBuilder", object]:
            builder = self._builder(request.by, self._ledger.state)
            builder.grants = grants
            with guarded(f"The rule {action.rule.name}"):
                return builder, builder.begin(request)

        return self._writer.steadily(prepare)

    def answer_request(
        self, follow_up: str, choice: int | str | None = None, *, by: Actor = GM
    ) -> Request:
        """The request that answers a follow-up with one of its choices, by index or label.

        Add dice, a key or a rule's option to it, then `perform` or `ask` it.
        """
        with self._table(by) as table:
            offer = permissions.answerable(table, follow_up)
            choices = offer.choices
            still_open = [n for n, one in enumerate(choices) if table.is_open(offer, one)]
        labels = [one.label for one in choices]
        if isinstance(choice, str):
            choice = labels.index(pick(choice, labels, f"There is no choice {quoted(choice)}."))
        on_offer = still_open or range(len(choices))
        # What the GM may do besides does not make a player's only choice ambiguous.
        usual = [n for n in on_offer if not self.rulebook.action(choices[n].action).gm] or on_offer
        index = usual[0] if choice is None and len(usual) == 1 else choice
        if index is None or not 0 <= index < len(choices):
            raise Refusal(f"Choose one of: {'; '.join(labels[n] for n in on_offer)}.")
        return Request(choices[index].action, choices[index].arguments, by, answering=follow_up)

    def verify(self) -> "Audit":
        """Rebuild the sheets from the log, and run each roll again on its faces."""
        from boxcars.campaign.service.audit import audit

        return audit(self._database, self._ledger, self.rulebook)

    def backup(self, path: str | os.PathLike[str]) -> None:
        """Copy the campaign to a new file. Play may go on meanwhile."""
        self._database.copy_to(Path(path))

    def _builder(self, by: Actor, source: Source) -> "EntryBuilder":
        from boxcars.campaign.service.builder import EntryBuilder

        return EntryBuilder(
            self.rulebook,
            self._ledger,
            source,
            self._ledger.latest() + 1,
            by,
            sheetless=self.sheetless,
        )


def _begin(state: dict[str, Any], database: Database) -> None:
    campaign = state[CAMPAIGN]
    entry = msgspec.structs.replace(
        new_entry(1, campaign, GM),
        action="new",
        title=f"Began the campaign {campaign['name']}",
        changes=[Change((key,), after=one) for key, one in state.items()],
    )
    Ledger(database).append(entry, state)


def calls_for_backup(outcome: Outcome) -> bool:
    return outcome.action == "end.session"


def after_storing(outcome: Outcome, campaign: Path | None) -> Outcome:
    if campaign is None or not calls_for_backup(outcome):
        return outcome
    from boxcars.campaign.store.backups import back_up_session

    try:
        back_up_session(campaign, outcome.session)
    except Exception as error:
        return replace(outcome, warning=f"The session has ended, but its backup failed. {error}")
    return outcome
