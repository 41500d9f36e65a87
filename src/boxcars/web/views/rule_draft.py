"""A rule as the editor's forms hold it, faults and all, and its way to a rule file and back."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, count
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec

from boxcars.rulefiles import structure
from boxcars.rulefiles.parsing import structure_of
from boxcars.rulefiles.source import FileText, Path, plain_key
from boxcars.rulefiles.writing import write_file
from boxcars.text.values import read_bool

T = TypeVar("T")
Place: TypeAlias = tuple[str | int, ...]
"""The way down to one field of a draft, such as `("actions", 0, "roll")`."""

_FIELDS = ["label", "help", "least", "most", "default", "choices", "roll", "words", "needs", "say"]
_ABOUT = ("name", "title", "credit", "manual", "dead")
_ON_RESULT = re.compile(r'result = "([^"]+)"|if result = "([^"]+)" then ([\w@.+\- ]+) else (\S+)')


class NumberRow(msgspec.Struct):
    """A number on the sheet."""

    name: str = ""
    help: str = ""
    least: str = ""
    most: str = ""
    default: str = ""
    gm: bool = False


class SettingRow(msgspec.Struct):
    """A campaign setting, whose kind is that of its default."""

    name: str = ""
    help: str = ""
    least: str = ""
    most: str = ""
    default: str = ""
    choices: str = ""


class ChangeRow(msgspec.Struct):
    """One change to one number, always or only `when` the roll has that result."""

    verb: Literal["pay", "gain", "lose", "set"] = "gain"
    key: str = ""
    amount: str = ""
    when: str = ""

    def unchanged(self) -> str:
        return f"@{self.key.strip().lstrip('@')}" if self.verb == "set" else "0"

    def formula(self) -> str:
        amount = self.amount.strip()
        if not self.when or self.verb == "pay" or not amount:
            return amount
        test = f'result = "{self.when}"'
        is_plain = amount == "1" and self.verb != "set"
        return test if is_plain else f"if {test} then {amount} else {self.unchanged()}"


class NeedRow(msgspec.Struct):
    """A test, and the sentence that refuses the action if it fails."""

    test: str = ""
    or_else: str = ""


class WordsRow(msgspec.Struct):
    """What players read in place of a name."""

    name: str = ""
    words: str = ""


class ChoiceForm(msgspec.Struct):
    """What a choice in mid-roll costs."""

    name: str = ""
    changes: list[ChangeRow] = []
    needs: list[NeedRow] = []


class ActionForm(msgspec.Struct):
    """One action."""

    name: str = ""
    help: str = ""
    gm: bool = False
    target: bool = False
    luck: bool = True
    roll: str = ""
    changes: list[ChangeRow] = []
    needs: list[NeedRow] = []
    say: str = ""
    choices: list[ChoiceForm] = []
    label: str = ""
    words: list[WordsRow] = []


class RuleDraft(msgspec.Struct):
    """The whole rule. The file that it came from keeps its layout and its comments."""

    name: str = ""
    title: str = ""
    credit: str = ""
    manual: str = ""
    comments: str = ""
    """Those of a draft that a browser kept before drafts had their `earlier` text."""
    numbers: list[NumberRow] = []
    settings: list[SettingRow] = []
    actions: list[ActionForm] = []
    round_end: list[ChangeRow] = []
    session_end: list[ChangeRow] = []
    life_change: list[ChangeRow] = []
    dead: str = ""
    earlier: str = ""


def draft_of(text: str, name: str = "") -> RuleDraft:
    """The forms for a file, whose scripts may be at fault. Any other fault is raised."""
    source = FileText(text, name)
    file = structure_of(source)
    return RuleDraft(
        file.name,
        file.title,
        file.credit,
        file.manual,
        "",
        [NumberRow(name, one.help, *_typed(one), one.gm) for name, one in file.sheet.items()],
        [
            SettingRow(name, one.help, *_typed(one), ", ".join(one.choices))
            for name, one in file.settings.items()
        ],
        [_form(name, action) for name, action in file.action.items()],
        **{time: list(_rows(getattr(file, time))) for time in structure.MOMENTS},
        dead=file.dead,
        earlier=source.text,
    )


def _typed(one: structure.SheetNumber | structure.FileSetting) -> tuple[str, str, str]:
    least, most, default = (
        "" if value is None else ("no", "yes")[value] if type(value) is bool else str(value)
        for value in (one.least, one.most, one.default)
    )
    return least, most, default


def _priced(one: structure.Priced) -> tuple[list[ChangeRow], list[NeedRow]]:
    changes = [*(ChangeRow("pay", *item) for item in one.pay.items()), *_rows(one)]
    return changes, [NeedRow(need.test, need.or_else) for need in one.needs]


def _form(name: str, one: structure.FileAction) -> ActionForm:
    roll = one.roll.rstrip("\n")
    choices = [ChoiceForm(choice, *_priced(priced)) for choice, priced in one.choice.items()]
    about = name, one.help, one.gm, one.target, one.luck
    words = [WordsRow(*item) for item in one.words.items()]
    return ActionForm(*about, roll, *_priced(one), one.say, choices, one.label, words)


def _rows(changes: structure.Changes) -> Iterator[ChangeRow]:
    for verb, key, formula in changes.each():
        if found := _ON_RESULT.fullmatch(formula):
            row = ChangeRow(verb, key, found[3] or "1", found[1] or found[2])
            if row.formula() == formula:
                yield row
                continue
        yield ChangeRow(verb, key, formula)


class Written:
    """A draft's `text`. A slip in the forms goes into it too, for the reader of files to name."""

    def __init__(self, draft: RuleDraft, is_taken: Callable[[str], bool] = lambda _: False) -> None:
        self._places: dict[Path, Place] = {(key,): (key,) for key in _ABOUT}
        self.gaps: list[tuple[Place, str]] = []
        """Rows that are half filled in, which the reader could name only in the file's terms."""
        file = structure.RuleFile(
            name=draft.name.strip() or _name_for(draft.title, is_taken),
            title=draft.title.strip(),
            credit=draft.credit.strip(),
            manual=draft.manual,
            dead=draft.dead.strip(),
        )
        for at, number in enumerate(draft.numbers):
            if number.name.strip() or number.help.strip():
                made = structure.SheetNumber(help=number.help, gm=number.gm, **_numbers(number))
                self._put(file.sheet, ("sheet", number.name), ("numbers", at), made)
        for at, setting in enumerate(draft.settings):
            if setting != SettingRow():
                path = ("settings", setting.name)
                self._put(file.settings, path, ("settings", at), _setting(setting))
        for at, action in enumerate(draft.actions):
            path, place = ("action", action.name), ("actions", at)
            self._put(file.action, path, place, self._action(action, path, place))
        times = {
            time: self._changes(getattr(draft, time), (time,), (time,))
            for time in structure.MOMENTS
        }
        for changes in times.values():
            changes.pop("pay", None)
        file = msgspec.structs.replace(
            file, **{time: structure.Changes(**times[time]) for time in structure.MOMENTS}
        )
        comments = "".join(f"# {line}\n" for line in draft.comments.splitlines())
        self.text = write_file(file, FileText(draft.earlier or comments).text)

    def place_of(self, path: Path) -> Place:
        """The field that is nearest to a fault's keys."""
        known = tuple(map(plain_key, path))
        while known and known not in self._places:
            known = known[:-1]
        return self._places.get(known, ())

    def _note(self, path: Path, place: Place) -> None:
        self._places[tuple(map(plain_key, path))] = place

    def _put(self, tables: dict[str, T], path: Path, place: Place, table: T) -> None:
        tables[_free(plain_key(path[-1]), tables)] = table
        self._note(path, (*place, "name"))
        for key in _FIELDS:
            self._note((*path, key), (*place, key))

    def _action(self, form: ActionForm, path: Path, place: Place) -> structure.FileAction:
        choices: dict[str, structure.Priced] = {}
        for at, one in enumerate(form.choices):
            own = (*path, "choice", one.name), (*place, "choices", at)
            self._put(choices, *own, structure.Priced(**self._price(one, *own)))
        return structure.FileAction(
            label=form.label.strip(),
            words={one.name.strip(): one.words.strip() for one in form.words if one.name.strip()},
            help=form.help.strip(),
            gm=form.gm,
            target=form.target,
            luck=form.luck,
            roll=form.roll.rstrip() + "\n" * ("\n" in form.roll.rstrip()),
            say=form.say.strip(),
            choice=choices,
            **self._price(form, path, place),
        )

    def _price(self, form: ActionForm | ChoiceForm, path: Path, place: Place) -> dict[str, Any]:
        if any(bool(one.test.strip()) != bool(one.or_else.strip()) for one in form.needs):
            self.gaps.append(
                ((*place, "needs"), "Give each condition both its test and its words.")
            )
        needs = [structure.Need(one.test, one.or_else) for one in form.needs if one != NeedRow()]
        return {"needs": needs, **self._changes(form.changes, path, (*place, "changes"))}

    def _changes(self, rows: list[ChangeRow], path: Path, place: Place) -> dict[str, Any]:
        """Several rows that add to one number are summed."""
        verbs: dict[str, dict[str, str]] = {}
        for at, row in enumerate(rows):
            key, formulas = row.key.strip(), verbs.setdefault(row.verb, {})
            if not key or not row.amount.strip():
                gap = "Give this change an amount." if key else "Name the number that this changes."
                self.gaps.append(((*place, at), gap))
            if formulas.get(key) and row.formula() and row.verb != "set":
                formulas[key] = f"({formulas[key]}) + ({row.formula()})"
            else:
                formulas[_free(key, formulas)] = row.formula()
            self._note((*path, row.verb), place)
            self._note((*path, row.verb, key), (*place, at))
        return verbs


def _name_for(title: str, is_taken: Callable[[str], bool]) -> str:
    """The title's first word or, if that is taken, its first two, or that word with a number."""
    words = re.findall(r"\b[a-z][a-z0-9]{1,23}\b", title.lower())
    if not (words := [one for one in words if one not in ("the", "an", "my", "our", "and", "of")]):
        return ""
    numbered = (f"{words[0][:20]}{n}" for n in count(2))
    names = chain([words[0], "".join(words[:2])[:24]], numbered)
    return next(name for name in names if not is_taken(name))


def _free(key: str, taken: dict[str, Any]) -> str:
    """A name that is given twice gets a space, so that both are written."""
    while key in taken:
        key += " "
    return key


def _numbers(row: NumberRow | SettingRow) -> dict[str, Any]:
    typed = {
        key: getattr(row, key).strip().replace("−", "-") for key in ("least", "most", "default")
    }
    return {
        key: int(text) if re.fullmatch(r"[-+]?[0-9]{1,18}", text) else text
        for key, text in typed.items()
        if text
    }


def _setting(row: SettingRow) -> structure.FileSetting:
    choices = [one.strip() for one in row.choices.split(",") if one.strip()]
    given = {"default": choices[0] if choices else 0} | _numbers(row)
    if choices:
        given["default"] = str(given["default"])
    elif str(given["default"]).lower() in ("yes", "no", "true", "false", "on", "off"):
        given["default"] = read_bool(str(given["default"]), "The default")
    return structure.FileSetting(help=row.help, choices=choices, **given)  # type: ignore[arg-type]
