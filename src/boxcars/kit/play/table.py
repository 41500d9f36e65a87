"""The Table: all that a rule's function can see and change."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, Protocol, TypeVar, cast

import msgspec
from msgspec import UNSET

from boxcars.errors import Refusal, RuleError
from boxcars.kit.play.cast import CHARACTER, Cast, id_order
from boxcars.kit.play.common import CORE
from boxcars.kit.play.effects import Add, Effect, Open, Set
from boxcars.kit.play.followup import Choice, FollowUp, mentioned, renamed
from boxcars.kit.play.host import BASIC, HostGame
from boxcars.kit.state.actor import Actor, PrivateNote
from boxcars.kit.state.character import Character, Part, Settings
from boxcars.kit.state.documents import Bounded, Documents, as_json
from boxcars.text import same

_FIRST_SECRET_OFFER = 10_001
CAMPAIGN = "campaign"
FOLLOW_UP = "follow-up/"
SETTINGS = "settings/"

SettingsT = TypeVar("SettingsT", bound=Settings)


class Deed(msgspec.Struct, frozen=True):
    """An earlier entry: its action, and the ids of those who made a roll in it."""

    action: str
    rollers: set[str]
    result: dict[str, Any] = {}


class Harm(msgspec.Struct, frozen=True):
    """One blow that someone has just taken."""

    amount: int
    left_over: int
    """What their life could not take."""
    was_down: bool
    """Whether or not a rule kept them up."""
    was_empty: bool
    """Their life was at 0 already."""
    critical: bool = False


class RuleHooks(Protocol):
    """What a Table itself needs of a rule. `rules_of` gives the rest."""

    name: str
    sheet: type[Part] | None
    game: HostGame | None
    life_hooks: list[Callable[["Table", Character], None]]
    harm_hooks: list[Callable[["Table", Character, Harm], None]]
    choice_tests: dict[str, Callable[["Table", FollowUp, Choice], bool]]


class Table:
    """The state of play during one action. Nothing is kept unless the action ends well."""

    commands: object
    """As `commands_of` gives it."""
    earlier: Callable[[], Iterator[Deed]]
    """What has been done and still stands, newest first."""
    would_work: Callable[[FollowUp, Choice], bool]
    """Whether a choice would get as far as its dice, on the sheets as they are stored."""
    roll_the_rest: Callable[[], None]
    """From here on, dice that were not given as real ones are rolled."""
    set_dice_aside: Callable[[], None]
    """The real dice that were given do not matter."""
    roll: Callable[[str, Character | None], int]
    """Roll dice text with a character's sheet values, log it, and give the total."""
    succeeds: Callable[[str, Character | None], bool]
    """The same for a check, whose dice need not be given. With no character, it is secret."""

    def __init__(
        self,
        documents: Documents,
        rules: Sequence[RuleHooks],
        entry: int,
        by: Actor,
        core: RuleHooks | None = None,
    ):
        self.documents = documents
        self.rules = rules
        self.rules_and_core = [*rules, core] if core else rules
        self.game = next((rule.game for rule in rules if rule.game), BASIC)
        self.entry = entry
        self.by = by
        self.cast = Cast(documents, entry, [rule.sheet for rule in rules if rule.sheet], by.gm)
        self.typed: Mapping[str, object] = {}
        """The action's arguments as they were typed, by flag or by name."""
        self.title = ""
        """A headline for the action, such as `Ava attacks Troll`."""
        self.explanation = ""
        """One plain sentence that explains the sum."""
        self.notes: list[str | PrivateNote] = []
        self.waived = False
        """The roll being prepared will be granted, not rolled."""
        self.waived_part = ""
        """Which part of it, if that was said: the hit, or the damage."""
        self.screened = False
        self.has_real_dice = False
        """Some came with the request."""
        self.anyway = False
        """The GM lets someone act who could not."""
        self.luck_option = ""
        """The option whose points a question was asked to plan with."""
        self.seen_by: list[str] | None = None
        self.blind = False
        """The roll being prepared is for the GM's eyes alone."""
        self.overrides: dict[str, dict[str, Any]] = {}
        self.answering: str | None = None
        self.taken: list[FollowUp] = []
        self.lapsed: list[str] = []
        self.fields_set: set[tuple[str, ...]] = set()
        """The paths that were given a value, where a difference alone would look like a sum."""
        self.fields_added_to: dict[tuple[str, ...], bool] = {}
        """The paths that an `Add` changed, each with its `keep_zero`."""
        self.overflowed: list[str] = []
        """The ids of those whose harm or healing was cut short, unless it is `bounded`."""
        self.involved: dict[str, str] = {}
        """The name of each character who was named or changed, by id."""
        self.late_refusal: Refusal | None = None
        """One that rests on a hidden number. Only a real try meets it, and no preview does."""
        self.bounded: list[Bounded] = []
        self._offered: dict[int, int] = {}
        self._settings: dict[type[Settings], tuple[object, Settings]] = {}
        self._reacting: set[str] = set()

    def say(self, note: str) -> None:
        """Tell the table, and the log, what happened."""
        self.notes.append(note)

    def tell(self, character: Character | None, note: str, others: str = "") -> None:
        """Tell only the GM and that character's player. Everyone else reads `others`, if any."""
        self.notes.append(PrivateNote(note, character.id if character else None, others))

    @contextmanager
    def behind_the_screen(self, is_secret: bool) -> Iterator[None]:
        """What `roll` throws meanwhile is told to the GM alone."""
        self.screened = is_secret
        try:
            yield
        finally:
            self.screened = False

    def only_involves(self, characters: Iterable[Character]) -> None:
        """Leave out of the entry any other character who was named, such as one who was copied."""
        self.involved = {one.id: one.name for one in characters}

    def life_changed(self, character: Character) -> None:
        if character.id not in self._reacting:
            self._reacting.add(character.id)
            for hook in (hook for rule in self.rules_and_core for hook in rule.life_hooks):
                hook(self, character)
            self._reacting.remove(character.id)

    def harmed(self, character: Character, harm: Harm) -> None:
        for hook in (hook for rule in self.rules_and_core for hook in rule.harm_hooks):
            hook(self, character, harm)

    def settings(self, kind: type[SettingsT]) -> SettingsT:
        stored, given = (
            self.documents.get(SETTINGS + kind.rule, None),
            self.overrides.get(kind.rule),
        )
        # Documents are never changed in place, so the same one reads the same.
        if (read := self._settings.get(kind)) and read[0] is stored and not given:
            return cast("SettingsT", read[1])
        usual = self.game.settings if kind.rule == CORE else {}
        try:
            settings = msgspec.convert(usual | (stored or {}) | (given or {}), kind)
        except msgspec.ValidationError as error:
            raise RuleError(
                f"The rule {kind.rule} cannot read its settings ({error}). Set them again."
            ) from error
        if not given:
            self._settings[kind] = stored, settings
        return settings

    def offer(
        self,
        kind: str,
        text: str,
        choices: Sequence[Choice],
        *,
        owner: Character | None,
        about: Character | None = None,
        data: Mapping[str, Any] | None = None,
        fleeting: bool = False,
        lapse_note: str = "",
        quiet: bool = False,
        owner_knows: bool = False,
    ) -> None:
        """Open a follow-up for `owner`'s player or, with no owner, for the GM."""
        who, subject = (one.id if one else None for one in (owner, about))
        offer = Open(kind, text, choices, who, subject, data or {}, fleeting, lapse_note, quiet)
        self._open(msgspec.structs.replace(offer, owner_knows=owner_knows))

    def apply(self, effects: Iterable[Effect]) -> None:
        """Bring effects about. Changing a sheet in place has the same result."""
        for effect in effects:
            if isinstance(effect, Open):
                self._open(effect)
            elif effect.character is not None:
                self._change(effect, effect.character)

    def _change(self, effect: Add | Set, id: str) -> None:
        part = self.cast[id].part(effect.part)
        path: tuple[str, ...] = (CHARACTER + id, part.rule, effect.field)
        now = getattr(part, effect.field)
        if isinstance(effect, Set):
            value = effect.value
            self.fields_set.add(path)
        elif effect.key is None:
            value = now + effect.amount
            self.fields_added_to[path] = True
        else:
            name = effect.key if effect.key in now else same(effect.key, now) or effect.key
            total = now.get(name, 0) + effect.amount
            value = now | {name: total}
            if not (total or effect.keep_zero):
                del value[name]
            self.fields_added_to[*path, name] = effect.keep_zero
        setattr(part, effect.field, value)

    def _open(self, offer: Open) -> None:
        # One that players may not know of is numbered apart, or their own would give it away.
        first = _FIRST_SECRET_OFFER if offer.data.get("secret") else 1
        number = self._offered[first] = self._offered.get(first, first - 1) + 1
        fields = msgspec.structs.asdict(offer)
        fields["about"] = offer.about or offer.owner
        fields["owner_knows"] &= self.seen_by is not None
        id = f"{self.entry}.{number}"
        follow_up = FollowUp(id=id, entry=self.entry, seen_by=self.seen_by, **fields)
        named = msgspec.structs.replace(follow_up, names=self._names(mentioned(follow_up)))
        self.documents.put(FOLLOW_UP + follow_up.id, as_json(named))

    def _names(self, ids: Iterable[str]) -> dict[str, str]:
        return {id: self.cast[id].name for id in ids if self.documents.get(CHARACTER + id, None)}

    def _follow_ups(self, stored: Iterable[Any]) -> list[FollowUp]:
        if not (stored := list(stored)):
            return []
        read = sorted(msgspec.convert(stored, list[FollowUp]), key=lambda f: id_order(f.id))
        return [renamed(one, self._names(one.names)) for one in read]

    def waiting(self, kind: str | None = None, about: Character | None = None) -> list[FollowUp]:
        """The open follow-ups, oldest first."""
        return self._follow_ups(
            one
            for one in self.documents.under(FOLLOW_UP).values()
            if kind in (None, one.get("kind")) and (about is None or one.get("about") == about.id)
        )

    def opened_by(self, entry: int) -> list[FollowUp]:
        """Those of one entry's follow-ups that are still open."""
        return self._follow_ups(self.documents.under(f"{FOLLOW_UP}{entry}.").values())

    def is_open(self, follow_up: FollowUp, choice: Choice) -> bool:
        """Whether a choice applies as things now stand, for the person acting."""
        tests = (rule.choice_tests.get(follow_up.kind) for rule in self.rules_and_core)
        return all(test(self, follow_up, choice) for test in tests if test)

    def may_answer(self, follow_up: FollowUp) -> bool:
        return self.by.plays(follow_up.owner) or self.by.id == follow_up.person

    def take(self, kind: str, about: Character | None, **data: object) -> FollowUp | None:
        """Close and return a follow-up that the person acting may answer, if one matches."""
        for one in self.waiting(kind, about):
            if (
                self.answering in (None, one.id)
                and self.may_answer(one)
                and one.is_seen_by(self.by)
                and all(one.data.get(key) == value for key, value in data.items())
            ):
                self.answer(one)
                return one
        return None

    def answer(self, follow_up: FollowUp) -> None:
        self.documents.put(FOLLOW_UP + follow_up.id, UNSET)
        self.taken.append(follow_up)
        self.keep_secret(follow_up.seen_by if self.by.sees(follow_up.seen_by) else [self.by.id])

    def hide(self, secrecy: Literal["gm", "blind"]) -> None:
        """Keep this entry for the GM and, unless it is blind, for whoever acts."""
        self.blind |= secrecy == "blind"
        self.keep_secret([] if self.blind or self.by.gm else [self.by.id])

    def keep_secret(self, seen_by: list[str] | None) -> None:
        """What follows from a hidden roll is no more public than the roll."""
        if seen_by is not None and self.seen_by != []:
            self.seen_by = seen_by

    def withdraw(self, follow_up: FollowUp, note: str = "") -> None:
        """Close a follow-up unanswered."""
        self.documents.put(FOLLOW_UP + follow_up.id, UNSET)
        if follow_up.fleeting:
            self.lapsed.append(follow_up.id)
        if note and follow_up.seen_by is None:
            owner = self.cast[follow_up.owner] if follow_up.owner else None
            self.tell(None, note) if owner and owner.monster else self.say(note)

    def lapse(
        self, about: Character | None = None, spare: Callable[[FollowUp], bool] = lambda _: False
    ) -> None:
        """Close the fleeting follow-ups of one character, or of everyone."""
        stored = self.documents.under(FOLLOW_UP).values()
        for one in self._follow_ups(one for one in stored if one.get("fleeting")):
            is_theirs = about is None or one.about == about.id
            if one.entry != self.entry and is_theirs and not spare(one):
                self.let_lapse(one, one.lapse_note)

    def let_lapse(self, follow_up: FollowUp, note: str = "") -> None:
        """Close a follow-up whose time has passed. Unlike `withdraw`, this blocks no undo."""
        self.withdraw(follow_up, note)
        if not follow_up.fleeting:
            self.lapsed.append(follow_up.id)
