"""One request's way through the rules: read, permit, prepare, resolve, apply, record."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec

from boxcars.campaign.crashes import guarded
from boxcars.campaign.request import Request
from boxcars.campaign.rulebook import Rulebook
from boxcars.campaign.service import permissions
from boxcars.campaign.service.amounts import Amounts
from boxcars.campaign.service.attempt import Attempt, restore
from boxcars.campaign.service.closing import close
from boxcars.campaign.service.for_each import for_each
from boxcars.campaign.service.history import History
from boxcars.campaign.service.lookups import Lookups, named_by
from boxcars.campaign.service.opening import NO_CAMPAIGN, new_entry, open_table
from boxcars.campaign.service.rolling import dice_for, make_roll
from boxcars.campaign.store.entry import Entry
from boxcars.campaign.store.ledger import Ledger
from boxcars.dice import GivenDice
from boxcars.errors import Command, Refusal, RuleError, WrongDice
from boxcars.kit import Actor, Character, Check, Choice, FollowUp, Reroll, Result, Table
from boxcars.kit.arguments.params import Param, read_all
from boxcars.kit.game.asks import count_answer, is_blind
from boxcars.kit.game.checks import require_able
from boxcars.kit.game.life import is_dead, is_down
from boxcars.kit.game.turn_order import sheetless_named
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.check import Instead, Redo, Resume, Revise, Settle, Undo
from boxcars.kit.play.common import CORE
from boxcars.kit.play.host import BASIC
from boxcars.kit.play.table import CAMPAIGN
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.settings import read_settings
from boxcars.kit.state.actor import GM, private_fields
from boxcars.kit.state.documents import Source
from boxcars.text import quoted
from boxcars.text.values import read_items


def would_work(
    rulebook: Rulebook, ledger: Ledger, source: Source, follow_up: FollowUp, choice: Choice
) -> bool:
    trial = EntryBuilder(rulebook, ledger, source, ledger.latest() + 1, GM, sheetless=False)
    try:
        trial.begin(Request(choice.action, choice.arguments, answering=follow_up.id))
    except Refusal:
        return False
    return True


class EntryBuilder:
    """Builds one entry."""

    def __init__(
        self,
        rulebook: Rulebook,
        ledger: Ledger,
        source: Source,
        number: int,
        by: Actor,
        *,
        sheetless: bool,
    ) -> None:
        trying = partial(would_work, rulebook, ledger, source)
        self.table = open_table(rulebook, source, number, by, trying)
        self.rulebook = rulebook = rulebook.of_campaign(self.table.documents)
        self._source = source
        self.table.commands = Lookups(rulebook, self.table, self._prepare_aside)
        self._ledger = ledger
        self._history = History(ledger, self.table)
        self.table.earlier = self._history.deeds
        self.grants = True
        """If not, an option that stands in for a roll is taken at its word, and not worked out."""
        self.in_the_dark = False
        """A player is answering a blind ask, and may not learn what is rolled."""
        self._by_hand = False
        self._subject: str | None = None
        self._sheetless = sheetless
        campaign = self.table.documents.get(CAMPAIGN)
        self.entry = new_entry(self.table.entry, campaign, by)
        self.amounts = Amounts(self.table, self.entry, lambda: dice_for(Request("")))
        self.table.roll, self.table.roll_the_rest = self.amounts.roll, self.amounts.roll_the_rest
        self.table.succeeds = self.amounts.succeeds
        self.table.set_dice_aside = self.amounts.set_dice_aside

    def run(self, request: Request) -> None:
        """Carry out a request. Several may make up one entry."""
        action, table, entry = self.rulebook.action(request.action), self.table, self.entry
        if action.asks:
            raise Refusal(Command(action.name), " is a question, and changes nothing. Ask it.")
        if self._sheetless and not action.rolls:
            raise Refusal(*NO_CAMPAIGN)
        if action.rule.name != CORE and action.rule not in rules_of(table):
            raise _not_in_use(action.rule.name)
        played = table.documents.get(CAMPAIGN).get("game", BASIC.name)
        if played != table.game.name and action.name not in ("rules", "undo"):
            self.rulebook.game(played)  # It says why that game cannot be read.
        if request.hidden is not None:
            table.hide(request.hidden)
        dice = dice_for(request)
        self.amounts.use(action.name, dice)
        table.has_real_dice = isinstance(dice, GivenDice)
        self._by_hand |= action.edits_sheets
        with guarded(f"The rule {action.rule.name}"), self._dice_explained():
            made = self.begin(request)
            if isinstance(made, Attempt):
                make_roll(table, entry, made, dice, blind=table.blind)
            elif isinstance(made, Undo):
                self._undo(made.entry)
                made.then(table)
            elif isinstance(made, Redo):
                self._redo()
            elif isinstance(made, Settle):
                self._settle(made.entry)
            elif made is None or isinstance(made, dict | msgspec.Struct):
                entry.result = msgspec.to_builtins(made or {})
                private = (f"result.{name}" for name in private_fields(made))
                entry.private |= dict.fromkeys(private, self._subject)
            else:
                raise RuleError(f"{action.command} must return a Check, a dict or None. Fix it.")
            if isinstance(dice, GivenDice):
                dice.finish()
            if table.late_refusal:
                raise table.late_refusal
            table.cast.save()
        for one in table.waiting() if request.answering else ():
            if one.id == request.answering:
                table.answer(one)
        if isinstance(made, Attempt):
            count_answer(table, entry.verdict, entry.result)
        if action.name == "turns.start":
            entry.round = 1  # It is the first entry of the fight, and not the last before it.
        entry.action = action.name
        entry.title = table.title or action.command.capitalize()

    @contextmanager
    def _dice_explained(self) -> Iterator[None]:
        try:
            yield
        except WrongDice as error:
            why = "" if self.in_the_dark else self.table.explanation
            raise WrongDice(*error.args, why and f" ({why})") from None

    def _undo(self, number: int | None) -> None:
        undone = self._history.undo(number)
        self.table.title = f"Undid {undone}"
        self.table.keep_secret(undone.seen_by)
        self.entry.undoes, self.entry.result = undone.number, {"undone": undone.number}
        self._involve_those_of(undone)

    def _involve_those_of(self, earlier: Entry) -> None:
        self.entry.unnamed += earlier.unnamed
        self.table.involved.update(earlier.characters)

    def _redo(self) -> None:
        undo, redone = self._history.redo()
        self.table.title = f"Redid {redone}"
        self.table.keep_secret(undo.seen_by)
        self.entry.undoes, self.entry.redoes = undo.number, redone.number
        self.entry.result = {"redone": redone.number}
        self._involve_those_of(redone)

    def _settle(self, number: int) -> None:
        check, result = restore(self.rulebook, self._stored(number).rolls[-1])
        try:
            self._afresh(check, number, {})
        except Refusal as refusal:
            self.table.say(f"Nothing follows from it now. {refusal}")
            self.table.seen_by = []
            return
        # Any choice that it opens is the player's to see, though the entry stays the GM's.
        self.table.seen_by = None
        check.apply(self.table, result)
        self.table.seen_by = []

    def begin(self, request: Request) -> object:
        """Check a request and run its function. A roll comes back unrolled, as an Attempt."""
        action, table = self.rulebook.action(request.action), self.table
        permissions.allow_request(request, action)
        table.answering, table.typed = request.answering, request.arguments
        blind = False
        if request.answering is not None:
            follow_up = permissions.answerable(table, request.answering)
            blind = is_blind(follow_up)
            self.in_the_dark = blind and not table.by.gm
            offered = [(choice.action, choice.arguments) for choice in follow_up.choices]
            options = {param.name for param in action.option_params(rules_of(table))}
            asked = {k: v for k, v in request.arguments.items() if k not in options}
            if (action.name, asked) not in offered:
                raise Refusal("That is not one of the choices on offer. Pick one of them.")
        self._override(action, request.settings)
        params = action.params(rules_of(table))
        _refuse_unused_rules(self.rulebook, action, params, request.arguments)
        typed = read_all(params, request.arguments, Command(action.name))
        self.entry.arguments = msgspec.to_builtins(typed, enc_hook=str)
        made = self._prepare(action, typed, trusted=request.answering is not None)
        if blind:
            # Whoever pays for a success knows the result, but still not what it was against.
            table.keep_secret([]) if table.waived else table.hide("blind")
        return made

    def _override(self, action: Action, settings: Mapping[str, object]) -> None:
        table = self.table
        rules = list(dict.fromkeys([*rules_of(table), action.rule, self.rulebook.core]))
        table.overrides = read_settings(rules, settings) if settings else {}
        self.entry.settings = table.overrides
        for rule in rules:
            if rule.settings and rule.name in table.overrides:
                table.settings(rule.settings).validate()

    def _prepare(self, action: Action, typed: dict[str, Any], *, trusted: bool) -> object:
        table = self.table
        values: dict[str, Any] = {}
        for param in action.params(rules_of(table)):
            if param.name in typed:
                values[param.name] = self._with_sheets(action, param, typed[param.name])
                if not trusted:
                    permissions.allow_value(table.by, param, values[param.name])
        options = [one.name for one in action.option_params(rules_of(table))]
        parts = {name: values.pop(f"{name}_on") for name in options if f"{name}_on" in values}
        chosen = [name for name in options if values.pop(name, False) or name in parts]
        if len(chosen) > 1:
            raise Refusal(f"Only one of {' and '.join(chosen)} can stand in for a roll. Pick one.")
        if action.plans_luck and chosen:
            table.luck_option = chosen.pop()
        table.waived, table.waived_part = bool(chosen), next(iter(parts.values()), "")
        if each := next(
            (p.name for p in action.own_params if p.arg.each and p.name in values), None
        ):
            if len(several := values.pop(each)) > 1:
                self._subject = None
                return for_each(
                    table, several, lambda one: action.function(table, **values, **{each: one})
                )
            (values[each],) = several
        if action.deed:
            table.anyway |= values.pop("anyway", False)
            require_able(table, values.get(action.subject.name) if action.subject else None)
        made = action.function(table, **values)
        if isinstance(made, Instead):
            if set(parts.values()) - {"hit"}:
                raise Refusal("That attack's damage is always rolled. Spend the point on the hit.")
            return self._instead(made, chosen, trusted)
        if isinstance(made, Reroll | Revise):
            return self._second_attempt(made)
        if isinstance(made, Resume):
            return self._resumed(made)
        if not isinstance(made, Check):
            if chosen:
                raise Refusal(f"No dice are rolled for that. Leave out {quoted(chosen[0])}.")
            return made
        if not action.rolls:
            raise RuleError(f"{action.command} must be annotated with the Check that it returns.")
        kind = made.stored_kind if type(made) is action.check else type(made).__qualname__
        if not chosen:
            return Attempt(action.name, made, kind=kind)
        made = made.luck_on(parts[chosen[0]]) if parts else made
        if not self.grants:
            return Attempt(action.name, made, granted=Result(), kind=kind)
        grant = next(
            rule.options[chosen[0]] for rule in rules_of(table) if chosen[0] in rule.options
        )
        roller = table.cast[made.character] if made.character else None
        return Attempt(action.name, made, granted=grant(table, roller, made), kind=kind)

    def _instead(self, made: Instead, options: list[str], trusted: bool) -> object:
        action = self.rulebook.action(made.action)
        given = made.arguments | dict.fromkeys(options, True)
        given |= {action.subject.name: made.character} if action.subject else {}
        typed = read_all(action.params(rules_of(self.table)), given, Command(action.name))
        return self._prepare(action, typed, trusted=trusted)

    def _with_sheets(self, action: Action, param: Param, value: Any) -> Any:
        """A value with its names turned into characters."""
        if not param.names_people:
            return value
        cast, names = self.table.cast, value if param.kind == "characters" else [value]
        if self._sheetless and names:
            raise Refusal(f"No character is called {quoted(names[0])}. ", *NO_CAMPAIGN)
        lairs = {n: sheetless_named(self.table, n) for n in names if param.arg.sheetless}
        if param.kind == "character" and not param.arg.each:
            return lairs.get(value) or self._involved(action, cast.find(value))
        if param.kind == "character" and "," in value and not cast.named(value):
            names = [str(name) for name in read_items(value, quoted(param.flag))] or names
        if param.required and not names:
            raise Refusal("Name at least one character.")
        names = [name for name in names if not lairs.get(name)]
        found = [one for name in names for one in named_by(self.table, action, param, name)]
        # A question may be asked about one monster twice over.
        return [
            self._involved(action, one) for one in (found if action.asks else dict.fromkeys(found))
        ] + list({one.id: one for one in lairs.values() if one}.values())

    def _involved(self, action: Action, character: Character) -> Character:
        if character.retired and not action.for_retired:
            raise Refusal(f"{character} has retired. The GM can bring them back into play.")
        self.table.involved[character.id] = character.name
        self._subject = self._subject or character.id
        return character

    def _stored(self, number: int) -> Entry:
        entry = self._ledger.entry(number)
        if entry is None or not entry.rolls:
            raise Refusal(f"Entry {number} holds no roll.")
        # Settings that were given for that one roll still govern what it leads to.
        overrides = self.table.overrides
        for rule, chosen in entry.settings.items():
            overrides[rule] = chosen | overrides.get(rule, {})
        return entry

    def _second_attempt(self, again: Reroll | Revise) -> Attempt:
        self._involve_those_of(first := self._stored(again.entry))
        check, result = restore(self.rulebook, first.rolls[-1])
        if isinstance(again, Revise):
            check = again.change(check)
        elif not check.rank(result):
            raise Refusal("No result of that roll is better than another. Keep the point.")
        self.table.explanation = first.explanation
        without = self._history.without_consequences(first)
        return Attempt(
            first.rolls[-1].action,
            self._afresh(check.for_reroll(result), again.entry, without.documents),
            first=result,
            without_first=without,
            kind=first.rolls[-1].kind,
        )

    def _afresh(self, check: Check[Any], number: int, documents: dict[str, Any]) -> Check[Any]:
        """The Check of an earlier entry, if it can still be made with those documents written."""
        table = self.aside().table
        table.documents.written, table.overrides = dict(documents), self.table.overrides
        self._require_fighters(table, check, number)
        now = self.table
        for id in (id for id in now.involved if documents and table.cast.has(id)):
            if is_dead(table, table.cast[id]) and not is_dead(now, now.cast[id]):
                raise Refusal(f"{now.cast[id]} would have died without that roll, so it stands.")
        return check.as_things_stand(table)

    def _require_fighters(self, table: Table, check: Check[Any], number: int) -> None:
        if (id := check.aimed_at) is not None:
            if not table.cast.in_play(id):
                raise Refusal("That roll's target is no longer in play, so it is over.")
            if is_down(table, table.cast[id]) and self._history.fell_after(number, id):
                raise Refusal(f"{table.cast[id]} has fallen since that roll, so it is over.")
        if check.character and is_dead(table, roller := table.cast[check.character]):
            raise Refusal(f"{roller} has died since that roll, so it is over.")

    def _resumed(self, resume: Resume) -> Attempt:
        stopped = self._stored(resume.entry)
        roll = stopped.rolls[-1]
        self._involve_those_of(stopped)
        self.table.title, self.table.explanation = stopped.title, stopped.explanation
        check, result = restore(self.rulebook, roll)
        self._require_fighters(self.table, check, resume.entry)
        going_on = check.after_choice(self.table, result, resume.answer)
        attempt = Attempt(roll.action, going_on, kind=roll.kind)
        if roll.rerolls is None:
            return attempt
        first = self._stored(roll.rerolls)
        return msgspec.structs.replace(
            attempt,
            first=restore(self.rulebook, first.rolls[-1])[1],
            without_first=self._history.without_consequences(first, resuming=True),
        )

    def finish(self) -> Entry:
        close(self.table, self.entry, self._source, by_hand=self._by_hand)
        return self.entry

    def aside(self) -> "EntryBuilder":
        """A builder on the same sheets, whose changes are never kept."""
        number, by = self.table.entry, self.table.by
        return EntryBuilder(
            self.rulebook, self._ledger, self._source, number, by, sheetless=self._sheetless
        )

    def _prepare_aside(self, request: Request) -> tuple[Table, object]:
        aside = self.aside()
        return aside.table, aside.begin(request)


def _not_in_use(rule: str) -> Refusal:
    return Refusal(
        f"This campaign does not use {rule}. The GM can add it: ",
        Command("rules", {"add": rule}),
        ".",
    )


def _refuse_unused_rules(
    rulebook: Rulebook, action: Action, params: list[Param], given: Mapping[str, object]
) -> None:
    """Say so if an argument is unknown only because the campaign goes without its rule."""
    known = {param.name for param in params}
    if unknown := {name.replace("-", "_") for name in given} - known:
        for rule in rulebook.working():
            if unknown & {param.name for param in action.params([rule])}:
                raise _not_in_use(rule.name)
