"""The controls that stand beside the pickers, on the page that makes or edits a character."""

from boxcars.campaign.making.draft import Draft
from boxcars.kit.game.fields import fields_of
from boxcars.web.views import forms
from boxcars.web.views.page import PageContext

SKILLS = "skills"
_PICKED = ("name", "character", "class", "wears")
"""The fields that the pickers stand in for."""
_BESIDE_THE_PICKERS = {
    "abilities": ("other abilities", "Any that are not above, such as 'Luck 12'."),
    "trained": ("other training", "Such as a tool or a language."),
}


def other_fields(
    view: PageContext, draft: Draft, given: dict[str, str]
) -> list[forms.FoldedControls]:
    """The fields for which there is no picker: skills first, and each rule's by its title."""
    sheet, game = draft.sheet, draft.game
    given = {"character": sheet.name} if sheet else given
    in_view = ("count", "counters") if "monster" in given else ("gear",)
    form = forms.derive(view, view.action("set" if sheet else "add"), given)
    titles = {rule.name: rule.title for rule in view.rules}
    of_rule = {one.param.name: titles.get(one.rule) for one in fields_of(view.rules)}
    has_skills = any(one.any_skill for one in game.checks.values()) or not (
        game.has_classes or draft.skills()
    )
    groups: dict[str, list[forms.Control]] = {SKILLS: [], "": []}
    more = []
    for control in (one for group in form.groups for one in group.controls):
        name = control.param.name
        if name in _BESIDE_THE_PICKERS:
            label, help = _BESIDE_THE_PICKERS[name]
            more.append(forms.Control(control.param.but(label=label, help=help)))
        elif name == draft.scores_field or (of_rule.get(name) and control.param.rare and not sheet):
            more.append(control)
        elif name in in_view or (name == "skills" and has_skills):
            groups["" if name in in_view else SKILLS].append(control)
        elif title := of_rule.get(name):
            groups.setdefault(title, []).append(control)
        elif name not in _PICKED or (name == "class" and not game.has_classes):
            more.append(control)
    return [forms.FoldedControls(*one) for one in (*groups.items(), ("More", more))]
