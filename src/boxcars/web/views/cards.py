"""A character at a glance, and the rest of the GM's screen, from what each rule declares."""

from collections.abc import Iterable

import msgspec

from boxcars.campaign.views.sheets import PartView, SheetView
from boxcars.kit import Bar, Fact, Rule
from boxcars.kit.arguments.params import write
from boxcars.kit.game.fields import fields_of
from boxcars.kit.game.life import any_empty
from boxcars.kit.screens import Button, Forecast, Screen
from boxcars.text import same, sentence
from boxcars.web.views.buttons import ButtonView, SwitchView, button, switch
from boxcars.web.views.page import PageContext
from boxcars.web.views.tabs import rules_used

_MOST_FIGURES = 4
_DRAWN = ("counters", "tags", "hidden_tags")
"""The lines of a sheet that have a place of their own."""
_ON_THE_SHEET = (*_DRAWN, "trained", "gear", "offstage")


class Card(msgspec.Struct):
    """What is worth seeing of one sheet without opening it."""

    sheet: SheetView
    counters: list[Fact] = []
    bars: list[Bar] = []
    states: list[Fact] = []
    brief: list[Fact] = []
    rescues: list[ButtonView] = []
    quick: list[ButtonView] = []
    figures: list[Fact] = []
    """The few numbers that the GM looks up: first those that the game sets beside life."""
    harm: list[str] = []
    """The fields of `set` that record harm to this character."""

    @property
    def hit_points(self) -> list[Bar]:
        """Its life, if that is a counter and no rule's."""
        return [bar for bar in self.sheet.life if bar.name in self.sheet.counters]

    @property
    def other_counters(self) -> list[Fact]:
        life = {bar.name for bar in self.hit_points}
        return [f for f in self.sheet.common if f.field == "counters" and f.label not in life]

    @property
    def rest(self) -> list[Fact]:
        """The lines of the sheet that its own page has no other place for."""
        placed = [*self.counters, *self.states, *self.sheet.prose]
        fields = {*_ON_THE_SHEET, *(one.field for one in self.counters)} - {""}
        return [
            one
            for one in self.sheet.facts
            if not (one.glance or one in placed or one.field in fields)
            if one.label not in ("Abilities", "Skills")
        ]

    @property
    def troubled(self) -> bool:
        alerts = (fact.alert for fact in (*self.counters, *self.states))
        return any(alerts) or self.sheet.state != "up"


class ForecastView(msgspec.Struct, frozen=True):
    """A rule's forecast, with its toggles' labels by argument."""

    title: str
    action: str
    toggles: dict[str, str]
    buttons: list[ButtonView]


class MonsterTools(msgspec.Struct):
    """What the rules add to the monsters' part of the GM's screen."""

    has_pickers: bool = False
    """The game says enough of a sheet for the making page to ask for a monster's."""
    fields: list[str] = []
    finders: list[ButtonView] = []
    switches: list[SwitchView] = []
    buttons: list[ButtonView] = []
    forecasts: list[ForecastView] = []


def _flags(view: PageContext, rule: Rule, fields: Iterable[str]) -> list[str]:
    """What `add` and `set` call some fields of a rule's sheet."""
    named = {field.path: field.param.name for field in fields_of(view.rules)}
    return [named[rule.name, field] for field in fields]


def _counters(rule: Rule, screen: Screen, part: PartView, monster: bool) -> list[Fact]:
    if screen.counters is None:
        return [fact for fact in part.facts if fact.glance and fact.text.lstrip("-").isdecimal()]
    params = {field.path[1]: field.param for field in rule.fields if field.path}
    alerts = {fact.field for fact in part.facts if fact.alert}
    return [
        Fact(sentence(params[field].label), str(value), alert=field in alerts, field=field)
        for field in screen.counters
        if (value := part.values[field]) is not None and (value or field in alerts or not monster)
    ]


def _add_part(made: Card, rule: Rule, screen: Screen, part: PartView) -> None:
    counters = _counters(rule, screen, part, made.sheet.monster)
    made.counters += counters
    drawn = {*(screen.counters or ()), screen.bars} - {""}
    for fact in part.facts:
        if fact.field in screen.brief:
            made.brief.append(fact)
        elif fact.glance and fact.field not in drawn and fact not in counters:
            made.states.append(fact)
    if screen.bars and rule.life:
        made.bars += part.bars
        if any_empty(part.bars):
            made.states.append(Fact(sentence(rule.life.down), "", alert=True))


def card(view: PageContext, sheet: SheetView) -> Card:
    made = Card(sheet, brief=[Fact("", write(sheet.skills))] if sheet.skills else [])
    layout, used = view.game.layout, rules_used(view, sheet)
    ranked = sorted(made.other_counters, key=lambda one: not same(one.label, layout.stats))
    made.figures = [Fact(layout.label(one.label), one.text) for one in ranked[:_MOST_FIGURES]]
    for rule, screen in view.screens:
        if rule in used and (part := sheet.parts.get(rule.name)):
            _add_part(made, rule, screen, part)
            # Named numbers can be harmed only where the sheet has some.
            harmed = (
                one for one in screen.harm if part.bars or not isinstance(part.values[one], dict)
            )
            made.harm += _flags(view, rule, harmed)
        if view.by.gm and not sheet.monster:
            made.quick += [button(view, rule, one, sheet.id) for one in screen.quick or ()]
    made.states += [one for one in sheet.common if one.glance and one.field not in _DRAWN]
    said = (word for one in made.states for word in (one.label, one.text))
    if sheet.state != "up" and not same(sheet.state, said):
        made.states.insert(0, Fact(sentence(sheet.state), "", alert=True))
    for rule, screen in view.screens if made.troubled else ():
        offered = (button(view, rule, one, sheet.id) for one in screen.rescues)
        made.rescues += [one for one in offered if not view.objection(one.action, one.arguments)]
    return made


def _forecast(view: PageContext, rule: Rule, declared: Forecast) -> ForecastView:
    action = view.action(declared.action, rule)
    luck = {one.name: f"Spending {sentence(one.label)}" for one in action.option_params(view.rules)}
    buttons = [button(view, rule, one) for one in declared.buttons]
    return ForecastView(declared.title, action.name, luck | declared.toggles, buttons)


def monster_tools(view: PageContext, monsters: list[SheetView]) -> MonsterTools:
    tools = MonsterTools(view.game.has_classes)
    for rule, screen in view.screens:
        tools.fields += _flags(view, rule, screen.monster_fields)
        parts = (one.parts.get(rule.name) for one in monsters)
        all_have_life = monsters and all(one.life for one in monsters)
        if rule.life and all_have_life and not any(part and part.bars for part in parts):
            continue  # This fight is not fought under that rule.
        tools.finders += [button(view, rule, one) for one in screen.monster_tools]
        for one in screen.fight_tools:
            if isinstance(one, Button):
                tools.buttons.append(button(view, rule, one))
            else:
                tools.switches.append(switch(view, rule, one))
        if screen.forecast:
            tools.forecasts.append(_forecast(view, rule, screen.forecast))
    return tools
