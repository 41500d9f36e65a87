"""How a roll is made, and the panel in which a move is aimed at any number of targets."""

import re
from collections.abc import Sequence

import msgspec

from boxcars.campaign.screens.attacks import AimedRoll, attacks_of
from boxcars.campaign.views.checks import CheckView, Rollable
from boxcars.campaign.views.move_lines import MoveLine
from boxcars.campaign.views.passages import passages
from boxcars.campaign.views.sheets import SheetView
from boxcars.errors import Refusal
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.play.host import HostGame
from boxcars.text import fold, quoted, same, sentence
from boxcars.web.views.page import PageContext
from boxcars.web.views.tabs import Widget, widgets_of


class RollWays(msgspec.Struct, frozen=True):
    """What the bar beside a roll offers. Real dice and who sees it are always there."""

    gm: bool
    options: list[tuple[str, str]]
    """The name and the label of each way to pay for it in place of rolling."""
    anyway: bool
    edges: bool = False
    """Advantage and disadvantage."""
    bonus: bool = False
    difficulty: str = ""
    """What the game calls a DC, if one may be given."""
    blind: bool = False


class MoveForm(msgspec.Struct, frozen=True):
    """A move, and whom it may be aimed at."""

    move: AimedRoll
    line: MoveLine
    about: str
    """What the sheet says of it in words."""
    likely: list[SheetView]
    others: list[SheetView]
    ticked: list[SheetView]
    several: bool
    has_damage: bool
    ways: RollWays
    price: str
    payers: list[dict[str, str | None]]
    """The counters that can pay for it, if there is a choice."""
    is_own: bool
    guesses: list[tuple[str, str]]
    """Where a target is unknown: the label, and any DC, of each case that is weighed."""
    widgets: list[Widget]
    """What a rule's attack takes besides its target."""


def ways_for(
    view: PageContext, sheet: SheetView, action: str, checks: Sequence[CheckView] = ()
) -> RollWays:
    options = [] if sheet.monster else view.options(action, sheet)
    return RollWays(
        view.by.gm,
        [(one.name, sentence(one.label)) for one in options],
        view.by.gm and sheet.may_be_hindered and action == "roll",
        edges=any(one.takes_edge for one in checks),
        bonus=any(one.takes_bonus for one in checks),
        difficulty=view.game.layout.label("DC") * any(one.takes_difficulty for one in checks),
        blind=not view.by.gm,
    )


def moves_of(
    view: PageContext, sheet: SheetView, saved: list[SavedRoll], rollable: Rollable
) -> list[AimedRoll]:
    """With the game's own checks that need a target, each as a move that only rolls to hit."""
    names = [one.name for one in saved]
    aimed = [
        SavedRoll(name=one.name, text=one.text, order=(0, 0))
        for one in rollable.checks
        if one.aimed and not same(one.name, names)
    ]
    return attacks_of(sheet, saved + aimed, view.rules, view.party, view.by)


def labelled(game: HostGame, price: str) -> str:
    """With each thing that is paid called what people call it."""
    return re.sub(r"(?:^|(?<=, ))[^,(×]*[^,(× ]", lambda one: game.layout.label(one[0]), price)


def _payers(view: PageContext, maker: SheetView, move: AimedRoll) -> list[dict[str, str | None]]:
    found: list[dict[str, str | None]] = []
    for name, left in move.payers.items() if len(move.payers) > 1 else ():
        paid = move.paid_from(name)
        line = view.campaign.move_lines(maker.id, [paid], view.by)[paid.name]
        label = f"{view.game.layout.label(name)} ({left})" + f": {line.effect}" * bool(paid.boost)
        found.append({"value": name, "label": label, "figure": None})
    return found


def _guesses(view: PageContext, move: AimedRoll) -> list[tuple[str, str]]:
    if not move.rolls_to_hit:
        return [
            ("Damage before any save" if move.saved and move.saved.saving_throw else "Damage", "")
        ]
    reaches = (view.game.layout.difficulty + step for step in (-3, 0, 3))
    return [(f"If it needs {reach}", str(reach)) for reach in reaches]


def _about(sheet: SheetView, name: str) -> str:
    every = (
        one for part in passages(sheet.features or sheet.stat_block) for one in part.paragraphs
    )
    return next((one.text for one in every if fold(one.lead.rstrip(".:")) == fold(name)), "")


def move_form(view: PageContext, maker: SheetView, name: str, at: Sequence[str]) -> MoveForm:
    """It starts out aimed at the ids `at`, or else at the only one who could be meant."""
    campaign = view.campaign
    rolls, rollable = (
        campaign.rolls_for(maker.id, by=view.by),
        campaign.rollable(maker.id, by=view.by),
    )
    move = next((one for one in moves_of(view, maker, rolls, rollable) if one.name == name), None)
    if move is None:
        raise Refusal(f"{maker.name} has no move called {quoted(name)}. Choose one on their sheet.")
    saved = move.saved
    is_only_a_cost = saved and not (saved.has_effect or saved.saving_throw or move.rolls_to_hit)
    targets = [] if is_only_a_cost else move.targets(maker, view.party)
    likely = move.likely(maker, targets)
    # A tag with no gate may be a blessing or a curse.
    is_plain = not (move.is_attack or likely[1:]) and (not move.helps or (saved and saved.heal))
    is_weapon = saved is None or campaign.is_weapon(saved)
    has_damage = bool(saved and (saved.damage or saved.routine)) and not is_weapon
    ways = ways_for(view, maker, move.action.name)
    has_roll = move.rolls_to_hit or has_damage or (saved and saved.heal)
    ways = msgspec.structs.replace(
        ways,
        options=ways.options if has_roll else [],
        edges=move.rolls_to_hit and not is_weapon,
        bonus=move.rolls_to_hit and saved is not None,
        blind=False,
    )
    several = move.takes_several and not is_weapon
    given = [one for id in dict.fromkeys(at) for one in targets if one.id == id]
    given = given if several else given[:1] * (not move.is_attack)
    first = given + [one for one in likely if one not in given]
    is_unknown = any(not (one.open or one.counters) for one in likely)
    return MoveForm(
        move,
        campaign.move_lines(maker.id, [saved], view.by)[name] if saved else MoveLine("", ""),
        _about(maker, name),
        first,
        [one for one in targets if one not in first],
        given or (likely if is_plain else []),
        several,
        has_damage,
        ways,
        labelled(view.game, move.price),
        _payers(view, maker, move),
        any(one.name == name for one in campaign.saved_rolls(maker.id, by=view.by)),
        _guesses(view, move) if is_unknown and (has_damage or ways.edges) else [],
        widgets_of(view, move, maker),
    )
