"""The game's checks for one character, each with the number that they roll it with."""

import re
from contextlib import suppress

import msgspec

from boxcars.campaign.views.sheets import SheetView
from boxcars.errors import Refusal
from boxcars.formula import read, references
from boxcars.kit import Character, Fact, Table
from boxcars.kit.game.checks import NamedCheck, checks_of
from boxcars.kit.game.dying import must_roll
from boxcars.kit.game.life import dying_rules
from boxcars.kit.game.numbers import by_name
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.common import common
from boxcars.kit.play.host import BASIC
from boxcars.text import same

_USUAL = r"\d*d\d+(?P<bonus>(?: [-+] -?\d+)*)(?: (?P<sign>>=|<=) (?P<reach>-?\d+))?(?::.*)?"
_ONE_NUMBER = r"@\{?([^{}@]+?)\}?"


class CheckView(msgspec.Struct, frozen=True):
    """A check that a character can roll by its name."""

    name: str
    group: str
    figure: str
    """Such as +6, or 12+ for a roll that must reach 12."""
    takes_difficulty: bool
    aimed: bool
    """It needs a target."""
    text: str = ""
    """Its dice text, which reads the sheet."""
    trained: int = 0
    modifier: int | None = None
    """Of its ability, in a game that has modifiers of its own."""
    takes_bonus: bool = True
    takes_edge: bool = True
    """It can be rolled with advantage."""


class Rollable(msgspec.Struct, frozen=True):
    """What the game makes of one sheet."""

    checks: list[CheckView] = []
    numbers: dict[str, int] = {}
    """Those that it works out, and that the sheet does not give."""
    on_sheet: bool = False
    """They are worth a place on the sheet, as the game has checks of its own."""

    @property
    def groups(self) -> dict[str, list[CheckView]]:
        found: dict[str, list[CheckView]] = {}
        for one in self.checks:
            found.setdefault(one.group, []).append(one)
        return found

    def whole(self, sheet: SheetView) -> list[Fact]:
        """The sheet's own lines, and then what the game makes of them."""
        lines = {
            "Effects": [
                "; ".join(f"{tag.name}: {tag.effects}" for tag in sheet.worn if tag.effects)
            ],
            "Worked out": [f"{name} {number}" for name, number in self.numbers.items()],
        }
        for group, some in self.groups.items() if self.on_sheet else ():
            lines[f"Roll {group}"] = [f"{one.name} {one.figure}".strip() for one in some]
        more = [Fact(label, ", ".join(some)) for label, some in lines.items() if any(some)]
        return [*sheet.facts, *more]

    def as_json(self) -> dict[str, dict[str, object]]:
        found: dict[str, dict[str, object]] = {
            "checks": {one.name: one.figure for one in self.checks if self.on_sheet},
            "derived": dict(self.numbers),
        }
        return {key: some for key, some in found.items() if some}


def figure_of(text: str, numbers: SheetNumbers) -> str:
    theirs = {one.key: 0 for one in references(text) if one.of_target}
    wording = re.sub(r"\[.*?\]", "", read(text, numbers.values(text) | theirs).wording)
    if not (found := re.fullmatch(_USUAL, wording)):
        return "" if theirs else wording
    if found["bonus"] or not found["sign"] or theirs:
        terms = re.findall(r"([-+]) (-?\d+)", found["bonus"])
        return f"{sum(int(number) * (-1 if sign == '-' else 1) for sign, number in terms):+}"
    return f"{found['reach']}+" if found["sign"] == ">=" else f"≤{found['reach']}"


def _other_name(table: Table, name: str) -> str:
    """The number for which the game takes this one to be just another name."""
    found = re.fullmatch(_ONE_NUMBER, table.game.numbers.get(name, ""))
    return found[1] if found and re.fullmatch(r"[\w ]+", found[1]) else ""


def _view(
    table: Table, check: NamedCheck, character: Character, numbers: SheetNumbers
) -> CheckView:
    text = check.text(character)
    group = next(name for name, one in table.game.checks.items() if one is check.group)
    aimed = any(one.of_target for one in references(text))
    figure = figure_of(text, numbers)
    if not figure and check.group.number:  # Its roll is a script.
        figure = f"{numbers.get(check.name) or 0:+}"
    trained, rule = common(character).trained, check.group.action.partition(".")[0]
    is_rules = any(one.name == rule for one in rules_of(table))
    has_modifier = check.ability == check.name and table.game.modifier != BASIC.modifier
    return CheckView(
        check.name,
        group,
        figure,
        check.needs_difficulty,
        aimed,
        text,
        trained.get(same(check.name, trained) or "", 0),
        numbers.work_out(f"@{{{check.ability}}}.mod") if has_modifier else None,
        takes_bonus=not is_rules or "bonus" in check.group.arguments.values(),
        takes_edge=not is_rules and "d20" in text,
    )


def known_numbers(table: Table, character: Character) -> SheetNumbers:
    """Without what tags that are hidden from the viewer do to them."""
    numbers = SheetNumbers(table, character)
    numbers.gifts = [one for one in numbers.gifts if table.by.gm or not one.hidden]
    return numbers


def rollable(table: Table, character: Character, *, for_sheet: bool = False) -> Rollable:
    """Of a character whom the viewer plays. What their sheet has no number for is left out."""
    numbers, own = known_numbers(table, character), by_name(table, character)
    checks: dict[str, CheckView] = {}
    if (dying := dying_rules(table)[0]) and must_roll(table, character):
        figure = figure_of(dying.roll, numbers)
        checks[dying.check] = CheckView(dying.check, "while dying", figure, False, False)
    on_sheet = table.game.checks != BASIC.checks
    for check in checks_of(table, character) if on_sheet or not for_sheet else ():
        if same(check.name, own) or _other_name(table, check.name) not in checks:
            with suppress(Refusal):
                checks.setdefault(check.name, _view(table, check, character, numbers))
    worked_out = {}
    for name, formula in table.game.numbers.items():
        if references(formula) and not (_other_name(table, name) or same(name, own)):
            with suppress(Refusal):
                worked_out[name] = numbers.get(name) or 0
    aimed_last = sorted(checks.values(), key=lambda one: one.aimed)
    return Rollable(aimed_last, worked_out, on_sheet)
