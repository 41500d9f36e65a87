"""Finding the faults in a rule file's scripts and names, before any of it is used."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from boxcars.errors import Refusal
from boxcars.kit.rule.action import RESERVED
from boxcars.notation.cursor import Fault
from boxcars.notation.sheet import BlankSheet, Reference
from boxcars.rulefiles.scripts import RESULT, TOTAL, ActionRoll, Calculation, outline, pieces
from boxcars.rulefiles.source import FileText, Path, plain_key
from boxcars.rulefiles.structure import MAX_ITEMS, TARGET, Changes, FileAction, Priced, RuleFile
from boxcars.scripts import kinds as kind
from boxcars.scripts.faults import UnknownName
from boxcars.scripts.syntax.words import KEYWORDS, WORD, is_dice
from boxcars.scripts.tree import Apply, Constant, Kinds, Name, outermost, walk
from boxcars.text import listed, near, quoted

TAKEN_FLAGS = RESERVED | {"blind", "character", "choose", "file", "help", "more", "self", RESULT}
"""What every action has already, in one front end or another."""
_NEAR_A_FIELD = 0.85


class Checker:
    """Raises the first fault of each part that it is asked about."""

    def __init__(self, source: FileText, file: RuleFile) -> None:
        self._source, self._file = source, file
        self._settings = file.defaults

    @contextmanager
    def _at(self, path: Path, text: str) -> Iterator[None]:
        try:
            yield
        except Refusal as error:
            problem, line = (error.problem, error.line) if isinstance(error, Fault) else (error, 1)
            word = WORD.match(text, error.at) if isinstance(error, UnknownName) else None
            if word and (field := word[0].lower()) in self._file.sheet:
                problem = f"{field} is on the sheet. Write @{field}."
            raise self._source.fault(path, str(problem), text.strip()[:60], line) from None

    def names(self) -> None:
        """Those of the sheet's numbers and of the settings."""
        file = self._file
        full_names = {f"{file.name}_{name}" for name in file.sheet}
        for name in file.sheet:
            if name in ("rule", "facts", "target") or name in full_names:
                problem = f"A number on the sheet cannot be called {name}. Rename it."
                raise self._source.fault(("sheet", name), problem)
        for name in file.settings:
            if name in ("rule", "validate", RESULT, *KEYWORDS) or is_dice(name):
                problem = f"A script could not read a setting called {name}. Rename it."
                raise self._source.fault(("settings", name), problem)

    def roll(self, name: str, taken: frozenset[str]) -> tuple[ActionRoll, tuple[Reference, ...]]:
        """An action's roll, whose inputs become flags beside those that are `taken`."""
        action, path = self._file.action[name], ("action", name, "roll")
        with self._at(path, action.roll):
            roll, references = outline(action.roll, self._settings)
        if len(roll.script.inputs) > MAX_ITEMS:
            raise self._source.fault(path, f"A roll has at most {MAX_ITEMS} ask lines. Cut some.")
        for one in roll.script.inputs:
            asked, problem = one.name, ""
            if asked in TAKEN_FLAGS | taken or (asked == "target" and action.target):
                problem = f"Every action has an option called {asked}. Give this input another name"
                problem += ", such as pool." if asked == "dice" else "."
            elif asked in self._settings:
                problem = f"{asked} is both an input and a setting. Rename one."
            elif asked[0] == "_" or len(asked) > 24 or not asked.isidentifier():
                problem = f"{asked} cannot be an option. Start with a letter, and use up to 24."
            if problem:
                lines = [line.lower().replace("=", " ").split() for line in action.roll.split("\n")]
                at = next((n for n, words in enumerate(lines, 1) if words[1:2] == [asked]), 1)
                raise self._source.fault(path, problem, lines_in=at)
        return roll, references

    def action(self, name: str, roll: ActionRoll, references: tuple[Reference, ...]) -> None:
        """All of an action but its roll's text."""
        action, path, script = self._file.action[name], ("action", name), roll.script
        with self._at((*path, "roll"), action.roll):
            self._check_references(references, action.target)
            _check_bands(roll, references)
        before = Kinds({one.name: script.kinds.names[one.name] for one in script.inputs})
        after = Kinds(dict(before.names), fields=script.kinds.fields)
        if not roll.is_empty:
            after.names |= {TOTAL: kind.NUMBER} if roll.has_bands else {}
            after.names |= {
                one.name: script.kinds.names[one.slot] for one, _ in outermost(script.root)
            }
            after.names[RESULT] = script.result_kinds
        self._priced(path, action, action, before, after, script.grades)
        self._sentence((*path, "say"), action.say, action, after, script.grades)
        self._words((*path, "words"), action, roll)
        for choice, priced in action.choice.items():
            at = (*path, "choice", choice)
            if (node := roll.choices().get(choice)) is None:
                fix = f"Name {listed(roll.choices(), 'or')}." if roll.choices() else "Add one."
                raise self._source.fault(at, f"The roll has no line choose {choice} from …. {fix}")
            own: dict[int | str, frozenset[str]] = {choice: script.kinds.names[node.name.slot]}
            known: dict[int | str, frozenset[str]] = {
                name: after.names[name] for name in roll.names_before(choice)
            }
            then = Kinds({**known, **own}, fields=after.fields)
            later = Kinds({**after.names, **own}, fields=after.fields)
            self._priced(at, priced, action, then, later, script.grades)

    def _words(self, path: Path, action: FileAction, roll: ActionRoll) -> None:
        known = {*WORD.findall(action.roll.lower()), *re.findall('"([^"]*)"', action.roll.lower())}
        inputs = [one.name for one in roll.script.inputs]
        for name, words in action.words.items():
            if name not in known:
                fix = f"Did you mean {close}?" if (close := near(name, known)) else "Take it out."
                raise self._source.fault(path, f"The roll has no {quoted(name)}. {fix}")
            if name in inputs and not words:
                raise self._source.fault(path, f"Players must see the input {name}. Give it words.")

    def _priced(
        self,
        path: Path,
        priced: Priced,
        action: FileAction,
        before: Kinds,
        after: Kinds,
        grades: tuple[str, ...],
    ) -> None:
        for need in priced.needs:
            self.formula((*path, "needs"), need.test, action, before, later=after)
            self._sentence((*path, "needs"), need.or_else, action, before, ())
        for key, text in priced.pay.items():
            self._key((*path, "pay"), key, action.target)
            self.formula((*path, "pay", key), text, action, before, later=after)
        changes = replace(action, gain=priced.gain, lose=priced.lose, set=priced.set)
        self.changes(path, changes, after, grades)

    def changes(
        self, path: Path, changes: Changes, kinds: Kinds, grades: tuple[str, ...] = ()
    ) -> None:
        for verb, key, text in changes.each():
            self._key((*path, verb), key, isinstance(changes, FileAction) and changes.target)
            self.formula((*path, verb, key), text, changes, kinds, grades)

    def _key(self, path: Path, key: str, has_target: bool) -> None:
        with self._at((*path, key), key):
            self._check_name(key.removeprefix(TARGET), key.startswith(TARGET), has_target)

    def _check_references(self, references: tuple[Reference, ...], has_target: bool) -> None:
        for one in references:
            self._check_name(one.name, one.of_target, has_target)
            field = self._file.sheet.get(plain_key(one.name))
            if field and one.part == "max" and field.most is None:
                raise Refusal(f"{one.name} has no maximum. Give it a most, or leave out .max.")
            if not field and not one.of_target and plain_key(one.name) in self._settings:
                raise Refusal(f"{one.name} is a setting, and not on the sheet. Leave out the @.")

    def _check_name(self, name: str, of_target: bool, has_target: bool) -> None:
        if of_target and not has_target:
            raise Refusal("There is no target here. Only an action with target = true has one.")
        fields, key = self._file.sheet, plain_key(name)
        if key not in fields and (close := near(key, fields, _NEAR_A_FIELD)):
            raise Refusal(f"This rule has no number {quoted(name)}. Did you mean {close}?")

    def _sentence(
        self, path: Path, text: str, action: FileAction, kinds: Kinds, grades: tuple[str, ...]
    ) -> None:
        for _, formula in pieces(text):
            if formula is not None and formula.strip().lower() not in ("character", "target"):
                self.formula(path, formula, action, kinds, grades, is_number=False)

    def formula(
        self,
        path: Path,
        text: str,
        owner: Changes,
        kinds: Kinds,
        grades: tuple[str, ...] = (),
        *,
        later: Kinds | None = None,
        is_number: bool = True,
    ) -> None:
        """`later` has the names that come only with the roll."""
        names = tuple(str(name) for name in (later or kinds).names)
        known = Kinds(dict((later or kinds).names), fields=dict((later or kinds).fields))
        with self._at(path, text):
            formula = Calculation(text, BlankSheet(), self._settings, names, grades, known)
            if early := formula.names - kinds.names.keys():
                when = "with the choice" if path[2] == "choice" else "before the roll"
                raise Refusal(f"This comes {when}, so it cannot read {min(early)}.")
            self._check_references(formula.references, getattr(owner, "target", False))
            if is_number and formula.script.result_kinds.isdisjoint(kind.NUMERIC):
                raise Refusal('This must give a number, or yes or no, as in result = "miss".')
            self._check_texts(formula, kinds)

    def _check_texts(self, formula: Calculation, kinds: Kinds) -> None:
        """A comparison with a text that the name never holds is a slip."""
        for node in walk(formula.script.root):
            if isinstance(node, Apply) and node.name in ("=", "!="):
                for name, text in (node.arguments, node.arguments[::-1]):
                    if type(name) is Name and type(text) is Constant and type(text.value) is str:
                        held = kinds.names.get(name.name, kind.TEXT)
                        texts = kind.texts_in(held)
                        if text.value not in texts and held.isdisjoint(kind.TEXT | kind.SYMBOLS):
                            fix = listed((f'"{one}"' for one in texts), "or") or "a number"
                            raise Refusal(f'{name.name} is never "{text.value}". Use {fix}.')


def _check_bands(roll: ActionRoll, references: tuple[Reference, ...]) -> None:
    if roll.script.has_open_bands and not references:
        from boxcars.scripts.odds import check_bands

        check_bands(roll.script)
