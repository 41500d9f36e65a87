"""A form for any action, derived from its declaration."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from boxcars.campaign.reader import CharacterName
from boxcars.campaign.screens.defaults import may_spend
from boxcars.campaign.screens.everyday import for_game
from boxcars.campaign.suggestions import Suggestions
from boxcars.campaign.views.sheets import Counter, SheetView
from boxcars.kit import Rule
from boxcars.kit.arguments.params import Param, write
from boxcars.kit.game.counters import LONG, gap_after, read_counters
from boxcars.kit.game.fields import fields_of
from boxcars.kit.parts.field import Field
from boxcars.kit.play.common import CORE
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.settings import named_settings
from boxcars.text import same
from boxcars.text.values import is_none
from boxcars.web.views.page import PageContext

# These actions take names that only their own page shows.
OWN_PAGES = {"settings": "/settings", "rules": "/settings"}


class Control(msgspec.Struct, frozen=True):
    """The box, list or switch for one argument."""

    param: Param
    value: str = ""
    options: list[str] = []
    """The choices, or for free text the suggestions."""
    fixed: bool = False
    resets: bool = False


class FoldedControls(msgspec.Struct, frozen=True):
    """Controls that fold away together."""

    title: str
    """Empty for the controls that are always in view."""
    controls: list[Control]


class Form(msgspec.Struct, frozen=True):
    """All that an action takes."""

    action: Action
    groups: list[FoldedControls]
    options: list[Param]
    """Ways to pay for a result in place of the roll."""
    subject: str
    """The character that it is about, if that is settled."""
    editing: bool
    """It shows a sheet's present values, and sends only those that are changed."""
    retired: frozenset[str] = frozenset()
    """The names among its options of those who are out of play."""

    @property
    def needs_sheet(self) -> bool:
        """It edits a sheet, and none has been chosen."""
        return self.action.edits_sheets and self.action.subject is not None and not self.editing


def _stored(sheet: SheetView, field: Field) -> Any:
    if field.path == (CORE, "counters"):
        counters = (one for one in sheet.common if one.field == "counters")
        return ", ".join(f"{one.label}{gap_after(one.label)}{one.text}" for one in counters)
    if len(field.path) == 1:
        return getattr(sheet, field.path[0])
    if field.path[:1] == (CORE,) and field.path[1] in sheet.lists:
        return next((one.text for one in sheet.common if one.field == field.path[1]), "")
    return sheet.at(".".join(field.path))


def _one_by_one(sheet: SheetView, field: Field) -> list[Control]:
    """A box for each named number, so that changing one cannot remove another."""
    numbers, part = _stored(sheet, field), sheet.parts.get(field.path[0])
    full = {bar.name: bar.full for bar in part.bars} if part else {}
    controls = []
    for name in dict.fromkeys([*full, *numbers]):
        most, arg = full.get(name), field.param.arg
        arg = replace(
            arg,
            label=f"{name} {field.param.label}",
            help="" if most is None else f"Of {most}.",
            most=arg.most if most is None else max(most, numbers.get(name, 0)),
        )
        param = Param(name=f"{field.param.name}.{name}", kind="int", arg=arg, required=True)
        controls.append(Control(param, str(numbers.get(same(name, numbers), 0))))
    return controls


def _people(view: PageContext, action: Action) -> Sequence[SheetView | CharacterName]:
    if view.by.gm and action.for_retired:
        return sorted(view.campaign.characters(), key=lambda one: one.retired)
    return view.party


def _about(action: Action) -> Param | None:
    """Whom its form is about: for a tag that is its bearers, and not its caster."""
    several = (one for one in action.own_params if one.kind == "characters" and one.required)
    named = [one for one in (action.subject, next(several, None)) if one]
    return min(named, key=lambda one: not one.positional, default=None)


def derive(
    view: PageContext, action: Action, given: Mapping[str, str], first: Sequence[str] = ()
) -> Form:
    """`given` fills controls in, and its `character` is whoever acts, whatever that is called.

    The rare controls are folded away or, if `first` names any, all the others.
    """
    who, people = _about(action), _people(view, action)
    acting = who if who is action.subject else None
    if who and given.get("character"):
        given = {who.name: given["character"], **given}
    elif who and not view.by.gm and view.mine:
        given = {who.name: view.mine[0].name, **given}
        if len(view.mine) > 1:
            who = None  # It is only where their list starts.
    subject = given.get(who.name, "") if who else ""
    sheet = view.sheet(subject)
    people = [*people, sheet] if sheet and sheet.id not in {x.id for x in people} else people
    fields = {one.param.name: one for one in fields_of(view.rules)} if action.edits_sheets else {}
    suggestions = Suggestions(view.campaign, view.by, action, view.party)

    def controls(param: Param) -> list[Control]:
        value = "" if param.default is None or param.default is False else write(param.default)
        if sheet and param.name in fields:
            if param.kind == "scores" and param.name in first and fields[param.name].rule:
                return _one_by_one(sheet, fields[param.name])
            stored = _stored(sheet, fields[param.name])
            value = "" if stored is None else write(stored)
            if param.kind == "scores" and stored:
                param = param.but(help=f"{param.arg.help} Any that you take out is removed.")
        fixed = sheet is not None and param is who
        if view.info and action.name == f"end.{param.name}":
            value, fixed = str(view.info[param.name]), True  # The one that is being played now.
        if param.kind == "character":
            theirs = (one for one in people if param.arg.target or one.open)
            options = [
                one.name for one in sorted(theirs, key=lambda s: s.monster != param.arg.target)
            ]
        else:
            options = suggestions.of(param, given)
        if param is who and param.arg.each and subject and not sheet:
            param = replace(param, kind="characters")  # A list was given, so it is typed.
        if param.arg.among:
            param, options = replace(param, kind="choice"), [*map(str, param.arg.among)]
        if param is acting and not view.by.gm and options:
            param = replace(param, required=True)  # A player's roll is always someone's.
        resets = action.rolls and may_spend(action, param)
        return [Control(param, given.get(param.name, value), options, fixed, resets)]

    titles = {rule.name: rule.title for rule in view.rules}
    params = [*action.own_params, *(field.param for field in fields.values())]
    everyday = {one.name for one in for_game(action, params, view.rules) if not one.rare}
    drawn = {one.name for one in (*params, *action.option_params(view.rules))}
    params += [one for one in action.params(view.rules) if one.name not in drawn]
    places = {name: place for place, name in enumerate(first)}
    groups: dict[str, list[Control]] = {"": []}
    for param in sorted(params, key=lambda one: places.get(one.name, -1)):
        title = titles.get(fields[param.name].rule, "") if param.name in fields else ""
        is_filled = param.name in given and not first
        in_view = is_filled or param.name in (first or everyday)
        title = "" if in_view or param.required else title or "More"
        kept_by_gm = action.subject and param.name in fields and not fields[param.name].players
        if view.by.gm or not (param.arg.gm or kept_by_gm):
            groups.setdefault(title, []).extend(controls(param))
    return Form(
        action,
        [FoldedControls(title, some) for title, some in groups.items()],
        action.option_params(view.rules),
        sheet.name if sheet else "",
        bool(fields and sheet),
        frozenset(one.name for one in people if one.retired),
    )


def as_arguments(
    action: Action, rules: Sequence[Rule], sent: Mapping[str, Any], was: Mapping[str, str]
) -> dict[str, Any]:
    """What a form sent, as an action takes it. `was` holds what edited controls first showed."""
    arguments = dict(sent)
    for param in action.params(rules):
        value = sent.get(param.name)
        if param.kind == "texts" and isinstance(value, dict):
            blank = {
                name: "none" for name, (_, one) in named_settings(rules).items() if one.optional
            }
            arguments[param.name] = [
                f"{name}={blank.get(name, '') if text == '' else text}"
                for name, text in value.items()
            ]
        elif param.name not in was or is_none(value):
            continue
        elif value == "" and param.clearable:
            arguments[param.name] = "none"
        elif param.name == "trained" and was[param.name]:
            # What is typed is merged with the sheet's, so what was there is taken off first.
            gone = (re.sub(r" x\d+$", "", one) + " none" for one in was[param.name].split(", "))
            arguments[param.name] = ", ".join(filter(None, [*gone, value]))
        elif param.kind == "scores" and was[param.name]:
            arguments[param.name] = _edits(param.read(was[param.name]) or {}, param.read(value))
    return arguments


def counter_edits(was: str, typed: str, present: Mapping[str, Counter]) -> str:
    """Just the values and maxima that were changed, as play may have moved the rest meanwhile."""
    before = {one.name: one for one in read_counters(was)} if was else {}
    after = list(read_counters(typed)) if typed and not is_none(typed) else []
    edits = [f"{name}=none" for name in before if not same(name, (one.name for one in after))]
    for one in after:
        old = before.get(same(one.name, before) or "")
        value, most = one.value, None if old and one.most == old.most else one.most
        refill = "" if one.refill == (old.refill if old else "") else f" {one.refill or LONG}"
        if old and value == old.value and not one.dice:
            if most is None and not refill:
                continue
            value = present[old.name].value if old.name in present else value
            value = min(value, most) if value is not None and isinstance(most, int) else value
        if value is None:
            edits.append(f"{one.name}={one.dice or 'none'}{refill * bool(one.dice)}")
        else:
            limit, dice = "" if most is None else f"/{most}", f" ({one.dice})" * bool(one.dice)
            edits.append(f"{one.name}={value}{limit}{dice}{refill}")
    return ", ".join(edits)


def _edits(before: Mapping[str, int], now: Mapping[str, int]) -> dict[str, int | None]:
    """A number that was left alone is not sent, as play may have changed it meanwhile."""
    changed = {name: n for name, n in now.items() if before.get(same(name, before) or name) != n}
    return {**changed, **{name: None for name in before if not same(name, now)}}
