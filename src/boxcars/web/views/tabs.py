"""A rule's tab: its declared controls, filled in from one character's sheet."""

import re
from typing import Any

import msgspec
from markupsafe import Markup, escape

from boxcars.campaign.screens.attacks import AimedRoll
from boxcars.campaign.views.sheets import SheetView
from boxcars.kit import Rule
from boxcars.kit.arguments.params import Param, write
from boxcars.kit.parts.rule_parts import RuleParts
from boxcars.kit.rule.action import Action
from boxcars.kit.screens import Group, Note, Pick, Stepper, Tab, TabRoll, Target, Text
from boxcars.kit.screens.controls import Input
from boxcars.kit.state.documents import as_json
from boxcars.text import counted, sentence
from boxcars.web.views.buttons import ButtonView, button
from boxcars.web.views.page import PageContext


class PickOption(msgspec.Struct, frozen=True):
    """One thing to pick, perhaps with its number from the sheet."""

    value: str
    label: str
    figure: int | None = None


class Widget(msgspec.Struct, frozen=True):
    """A declared control, and what the sheet and the argument add to it."""

    control: Input | Note
    options: list[PickOption] = []
    chosen: str | None = None
    """None for the first option or, of a target, for none."""
    least: int = 0
    most: int = 0
    among: tuple[int, ...] = ()
    words: Markup = Markup()
    colour: str = ""

    @property
    def kind(self) -> str:
        return type(self.control).__name__.lower()


class GroupView(msgspec.Struct, frozen=True):
    """Widgets laid out together. `only` names their actions, unless they go with all."""

    place: int
    layout: str
    only: list[str]
    widgets: list[Widget]


class RollView(msgspec.Struct, frozen=True):
    """One of a tab's rolls."""

    declared: TabRoll
    action: Action
    advised: str
    """The action that advice is asked about while this one is chosen."""


class MenuItem(msgspec.Struct, frozen=True):
    """An action, and why it cannot be used just now, if that is known."""

    button: ButtonView
    objection: str


class TabView(msgspec.Struct, frozen=True):
    """A rule's tab for one character."""

    rule: Rule
    declared: Tab
    rolls: list[RollView]
    start: RollView | None
    """The first roll that can be made as things stand."""
    groups: list[GroupView]
    more: list[GroupView]
    menu: list[MenuItem]
    gm: bool
    blind: list[str]
    """The actions that can be rolled blind."""
    lucky: list[str]
    """The actions that take the `options`."""
    options: list[Param]


def _words(text: str, sheet: SheetView) -> Markup:
    def value(found: re.Match[str]) -> str:
        there = sheet.at(found[1])
        if there is None:
            return found[0]
        return str(escape(counted(there, found[2]) if found[2] else write(there)))

    bold = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", str(escape(text)))
    return Markup(re.sub(r"\{(\w+\.\w+)(?::([\w ]+))?\}", value, bold))


def _named(sheet: SheetView, places: tuple[str, ...]) -> list[PickOption]:
    found: dict[str, PickOption] = {}
    for place in places:
        there: Any = sheet.at(place)
        for name in there if isinstance(there, dict | list) else ():
            figure = there[name] if isinstance(there, dict) else None
            found.setdefault(str(name), PickOption(str(name), str(name), figure))
    return list(found.values())


def _pick(control: Pick, param: Param, sheet: SheetView) -> Widget | None:
    choices = ("on", "off") if param.kind == "bool" else param.choices
    options = _named(sheet, control.places) or [PickOption(one, sentence(one)) for one in choices]
    if not options and not control.otherwise:
        return None
    if control.blank:
        options.insert(len(options) if control.blank_last else 0, PickOption("", control.blank))
    usual = [write(param.default)] if param.default is not None and not control.blank else []
    started = [one.value for one in _named(sheet, (control.start_at,))] + usual
    chosen = next((one for one in started if any(one == o.value for o in options)), None)
    return Widget(control, options, chosen, max(param.arg.least, 0), param.arg.most)


def _target(
    view: PageContext, rule: RuleParts, control: Target, param: Param, sheet: SheetView
) -> Widget:
    """It starts out aimed at no one, unless someone is needed and there is only one foe."""
    others = [
        one
        for one in sorted(view.party, key=lambda one: not one.monster)
        if one.id != sheet.id and (one.monster or not control.monsters_only)
        if rule.name in one.standing or not (rule.life and control.standing)
    ]
    options = [PickOption(one.id, one.name) for one in others]
    if not param.required:
        return Widget(control, [PickOption("", "No one"), *options], "")
    foes = [one.id for one in others if one.monster != sheet.monster and one.health != "down"]
    return Widget(control, options, foes[0] if len(foes) == 1 else None)


def _widget(
    view: PageContext,
    rule: RuleParts,
    action: Action | None,
    control: Input | Note,
    sheet: SheetView,
) -> Widget | None:
    if isinstance(control, Note):
        return Widget(
            control, words=_words(control.text, sheet), colour=sheet.at(control.die) or ""
        )
    assert action, "screen_of has checked that an argument has a roll"
    param = next(one for one in action.own_params if one.name == control.argument)
    if param.arg.gm and not view.by.gm:
        return None
    match control:
        case Pick():
            return _pick(control, param, sheet)
        case Target():
            return _target(view, rule, control, param, sheet)
        case Stepper():
            held = sheet.at(control.up_to)
            most = param.arg.most if held is None else min(held, param.arg.most)
            return Widget(control, least=param.arg.least, most=most, among=param.arg.among)
        case Text():
            return Widget(control, _named(sheet, control.places))
    return Widget(control)


def _groups(
    view: PageContext,
    rule: Rule,
    groups: tuple[Group, ...],
    rolls: list[RollView],
    sheet: SheetView,
) -> list[GroupView]:
    drawn = []
    for place, group in enumerate(groups):
        own = [one.action for one in rolls if one.declared.action in group.rolls or not group.rolls]
        if rolls and not own:
            continue
        made = (_widget(view, rule, next(iter(own), None), one, sheet) for one in group.controls)
        if widgets := [one for one in made if one]:
            only = [one.name for one in own] if len(own) < len(rolls) else []
            drawn.append(GroupView(place, group.layout, only, widgets))
    return drawn


def _possible(roll: RollView, groups: list[GroupView], standing: bool) -> bool:
    return all(
        widget.options and (standing or not widget.control.standing)
        for group in groups
        if roll.action.name in group.only or not group.only
        for widget in group.widgets
        if isinstance(widget.control, Target)
    )


def _menu_item(view: PageContext, made: ButtonView) -> MenuItem:
    action = made.action
    complete = all(one.name in made.arguments for one in action.own_params if one.required)
    objection = view.objection(action, made.arguments) if complete and not action.asks else ""
    return MenuItem(made, objection)


def _tab(view: PageContext, rule: Rule, tab: Tab, sheet: SheetView) -> TabView:
    rolls = [
        RollView(one, action, view.action(one.prepares or one.action, rule).name)
        for one in tab.rolls
        if view.may(action := view.action(one.action, rule))
        if not one.setting or view.setting(rule, one.setting) == "on"
    ]
    groups, more = (_groups(view, rule, some, rolls, sheet) for some in (tab.groups, tab.more))
    standing = rule.name in sheet.standing or not rule.life
    possible = [one for one in rolls if _possible(one, groups, standing)]
    buttons = (button(view, rule, one, sheet.name) for one in tab.menu)
    menu = [_menu_item(view, one) for one in buttons if view.may(one.action)]
    start, actions = next(iter(possible + rolls), None), [one.action.name for one in rolls]
    blind, lucky = view.may_be_blind(actions), view.with_options(actions)
    options = view.options(lucky[0], sheet) if lucky else []
    return TabView(rule, tab, rolls, start, groups, more, menu, view.by.gm, blind, lucky, options)


def tabs(view: PageContext, sheet: SheetView) -> list[TabView]:
    """A monster makes none of the rules' rolls, and has only the dice."""
    screens = [] if sheet.monster else view.screens
    used = rules_used(view, sheet)
    return [_tab(view, rule, one.tab, sheet) for rule, one in screens if one.tab and rule in used]


def rules_used(view: PageContext, sheet: SheetView) -> list[Rule]:
    """A player is shown the rules that their sheet has something of, or all while it is blank."""

    def has(rule: Rule, place: str) -> bool:
        if rule.sheet is None or place not in rule.sheet.__struct_fields__:
            return bool(sheet.at(place))
        return bool(sheet.at(f"{rule.name}.{place}") != as_json(getattr(rule.sheet(), place)))

    needs = {rule: screen.tab.used_if if screen.tab else () for rule, screen in view.screens}
    used = [rule for rule, places in needs.items() if any(has(rule, one) for one in places)]
    if view.by.gm or len(needs) == 1 or not (used or sheet.counters):
        return view.rules
    return [rule for rule, places in needs.items() if rule in used or not places]


def widgets_of(view: PageContext, attack: AimedRoll, sheet: SheetView) -> list[Widget]:
    """What a rule's attack takes besides its target."""
    made = (_widget(view, attack.action.rule, attack.action, one, sheet) for one in attack.inputs)
    return [one for one in made if one]


def usual_tab(found: list[TabView], sheet: SheetView) -> TabView | None:
    """The rule that the sheet was made for: one under which it has life, or else the first."""

    def fit(tab: TabView) -> tuple[bool, int]:
        life, part = tab.rule.life, sheet.parts.get(tab.rule.name)
        return (False, life.order) if life and part and part.bars else (True, 0)

    return min((one for one in found if one.rolls), key=fit, default=None)
