"""A rule's screen, with whatever it did not declare derived from its `Arg`s."""

import re
from functools import partial
from pkgutil import resolve_name
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from boxcars.campaign.screens import spending
from boxcars.errors import RuleError
from boxcars.kit import Part, Rule
from boxcars.kit.arguments.params import Param
from boxcars.kit.rule.action import Action
from boxcars.kit.screens.advice import Adviser
from boxcars.kit.screens.controls import (
    Control,
    Group,
    Input,
    Layout,
    Note,
    Pick,
    Stepper,
    Target,
    Text,
    Toggle,
)
from boxcars.kit.screens.screen import Button, Screen, Tab, TabRoll
from boxcars.text import sentence
from boxcars.text.values import MAX_NUMBER

MOST_COUNTERS, MOST_QUICK, MOST_ROLLS = 3, 3, 4
LONGEST_LABEL = 12
_screens: WeakKeyDictionary[Rule, Screen] = WeakKeyDictionary()


def screen_of(rule: Rule) -> Screen:
    if rule not in _screens:
        declared = resolve_name(rule.screen) if isinstance(rule.screen, str) else rule.screen
        screen = declared or Screen()
        counters = _counters(rule) if screen.counters is None else screen.counters
        _screens[rule] = _checked(
            rule,
            replace(
                screen,
                tab=screen.tab or _tab(rule),
                counters=counters,
                quick=_quick(rule) if screen.quick is None else screen.quick,
                advisers=_advisers(rule) if screen.advisers is None else screen.advisers,
            ),
        )
    return _screens[rule]


def _checked(rule: Rule, screen: Screen) -> Screen:
    """A slip in a declaration is named, where it would otherwise break a page."""

    def require(names: tuple[str, ...], known: set[str], what: str) -> None:
        if unknown := set(names) - known:
            raise RuleError(f"The screen of {rule.name} names no {what}: {min(unknown)}. Fix it.")

    assert screen.tab
    fields = (*(screen.counters or ()), *screen.harm, *screen.monster_fields)
    require(fields, {field.path[1] for field in rule.fields if field.path}, "field with an Arg")
    rolls = tuple(roll.action for roll in screen.tab.rolls)
    require(rolls, {one.short_name for one in rule.actions.values() if one.rolls}, "roll")
    for group in (*screen.tab.groups, *screen.tab.more):
        require(group.rolls, set(rolls), "roll of its tab")
        arguments = tuple(one.argument for one in group.controls if isinstance(one, Input))
        if not rolls:
            require(arguments, set(), "roll for the argument")
        for roll in group.rolls or rolls:
            taken = {param.name for param in rule.actions[f"{rule.name}.{roll}"].own_params}
            require(arguments, taken, f"argument of {roll}")
    return screen


def _points(rule: Rule) -> list[tuple[str, Param]]:
    """The sheet's whole numbers, those that the GM awards first."""
    numbers = [
        (one.path[1], one.param) for one in rule.fields if one.path and one.param.kind == "int"
    ]
    return sorted(numbers, key=lambda pair: not pair[1].arg.gm)[:MOST_COUNTERS]


def words_its_own_facts(rule: Rule) -> bool:
    return rule.sheet is not None and rule.sheet.facts is not Part.facts


def _counters(rule: Rule) -> tuple[str, ...] | None:
    """Still None for a part that words its own facts: those that are bare numbers then serve."""
    return None if words_its_own_facts(rule) else tuple(name for name, _ in _points(rule))


def _quick(rule: Rule) -> tuple[Button, ...]:
    own = [
        Button(action.title, action.short_name, tone="soft")
        for action in rule.actions.values()
        if action.gm and action.subject and not (action.rolls or action.asks)
        if all(param is action.subject or not param.required for param in action.own_params)
    ]
    points = [param for _, param in _points(rule)]
    awards = [
        Button(
            f"+1 {sentence(param.label)}",
            "change",
            {"number": f"{rule.name}-{param.flag}", "amount": "1"},
            tone="soft",
            repeats=True,
        )
        for param in [one for one in points if one.arg.gm] or points[:1]
    ]
    return tuple([*awards, *own][:MOST_QUICK])


def may_spend(action: Action, param: Param) -> bool:
    """A count that starts at 0, or a switch. A number that may be negative is a modifier."""
    if hasattr(action, "declared"):
        from boxcars.campaign.screens.costs import charged_for

        if param.name not in charged_for(action):
            return False
    if param.kind == "bool":
        return not param.default
    modifier = -MAX_NUMBER < param.arg.least < 0
    return param.kind == "int" and not (param.default or param.required or modifier)


def _control(action: Action, param: Param) -> Control:
    name, label, arg = param.name, sentence(param.label), param.arg
    blank = "" if param.required else "The usual" if param.default else "None"
    if param.kind == "character":
        return Target(name, label)
    if param.kind == "int":
        start = max(arg.least, 0) if param.required else param.default
        held = f"{action.rule.name}.{arg.spends}" if arg.spends else ""
        return Stepper(
            name, label, bool(held) or may_spend(action, param), arg.help, start, up_to=held
        )
    if param.kind == "bool" and param.default is False:
        return Toggle(name, label, resets=may_spend(action, param), hint=arg.help)
    if param.kind in ("choice", "bool"):
        return Pick(name, label, blank="" if param.default is not None else blank)
    if param.kind == "text" and arg.suggest:
        return Pick(name, label, places=(arg.suggest,), blank=blank)
    return Text(name, label, resets=not param.required, hint=arg.help)


def _groups(action: Action) -> list[Group]:
    # A page answers a roll's choices as they come, with buttons.
    params = [one for one in action.own_params if one is not action.subject]
    params = [one for one in params if one.name != "choose"]
    controls = [_control(action, param) for param in params]
    only = (action.short_name,)
    kinds: tuple[tuple[tuple[type, ...], Layout], ...] = (
        ((Target, Pick), "stack"),
        ((Stepper,), "row"),
        ((Toggle,), "row"),
        ((Text,), "fields"),
    )
    return [
        Group(alike, layout, only)
        for kind, layout in kinds
        if (alike := tuple(one for one in controls if isinstance(one, kind)))
    ] + [Group((Note(action.summary, "hint"),), rolls=only)]


def _tab_label(rule: Rule) -> str:
    """A short title that starts with its name, or else the name as its own words space it."""
    spaced = r"\b" + "[ -]?".join(map(re.escape, rule.name))
    if len(rule.title) <= LONGEST_LABEL and re.match(spaced, rule.title, re.IGNORECASE):
        return sentence(rule.title)
    written = re.findall(rf"{spaced}\b", f"{rule.title}\n{rule.manual}", re.IGNORECASE)
    return sentence(next((one for one in written if len(one) > len(rule.name)), rule.name))


def _tab(rule: Rule) -> Tab:
    actions = list(rule.actions.values())
    rolls = [one for one in actions if one.check and not one.gm][:MOST_ROLLS]
    return Tab(
        _tab_label(rule),
        rolls=tuple(TabRoll(one.short_name, one.title) for one in rolls),
        groups=tuple(group for one in rolls for group in _groups(one)),
        menu=tuple(Button(one.title, one.short_name) for one in actions if one not in rolls),
    )


def _advisers(rule: Rule) -> tuple[Adviser, ...]:
    """One for each argument that might be paid for from the sheet. Trying it shows if it is."""
    return tuple(
        Adviser("", partial(spending.advise, action, param), (param.name,))
        for action in rule.actions.values()
        if action.check and rule.sheet
        for param in action.own_params
        if param.arg.spends or may_spend(action, param)
    )
