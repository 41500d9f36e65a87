"""What a sheet offers to tap, laid out as its game says: numbers that roll, moves and counters."""

import re
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from boxcars.campaign.screens.attacks import AimedRoll, is_aimed, owed_for
from boxcars.campaign.views.checks import CheckView, Rollable
from boxcars.campaign.views.move_lines import MoveLine
from boxcars.campaign.views.sheets import Counter, SheetView
from boxcars.kit.game.saved import SavedRoll, with_shared
from boxcars.kit.play.host import HostGame
from boxcars.text import fold, same, sentence
from boxcars.web.views import assets, render
from boxcars.web.views.inputs import asked_in
from boxcars.web.views.moves import RollWays, labelled, moves_of, ways_for
from boxcars.web.views.page import PageContext

_MOST_TILES, _LONGEST_ON_A_TILE = 6, 10
_REFILLS = {"short": "short rest", "turn": "each turn", "never": ""}


class NumberButton(msgspec.Struct, frozen=True):
    """A number that rolls when it is tapped."""

    name: str
    label: str
    figure: str
    aside: str = ""
    """Its ability's score or, where the figure is that score, the modifier."""
    trained: int = 0


class NumberGroup(msgspec.Struct, frozen=True):
    """Numbers under one heading."""

    title: str
    numbers: list[NumberButton]
    reach: int | None = None
    """What their odds are for, while no DC is given."""
    trains: bool = False
    has_odds: bool = True
    """A table of outcomes has no one chance."""
    leads: list[tuple[str, str]] = []
    """The label and the action of each rule's roll that leads up to these."""

    @property
    def as_tiles(self) -> bool:
        is_short = all(len(one.label) <= _LONGEST_ON_A_TILE for one in self.numbers)
        return is_short and len(self.numbers) <= _MOST_TILES


class CounterRow(msgspec.Struct, frozen=True):
    """A counter that changes in play."""

    name: str
    label: str
    counter: Counter
    note: str
    """When it refills, if not at a long rest."""


class MoveRow(msgspec.Struct, frozen=True):
    """A move, as the button that opens its aiming."""

    name: str
    label: str
    address: str
    gate: str
    effect: str
    price: str
    """With what is left of it. Empty if its group's heading says so."""
    spent: bool
    is_attack: bool


class MoveGroup(msgspec.Struct, frozen=True):
    """The moves that one counter pays for or, with none, all the others."""

    supply: CounterRow | None
    rows: list[MoveRow]


class Playable(msgspec.Struct, frozen=True):
    """All of one sheet that is drawn to be tapped, and the numbers that only stand beside it."""

    id: str
    name: str
    keeps: bool
    """The visitor may change its counters."""
    stats: list[tuple[str, str]]
    checks: list[NumberGroup]
    moves: list[MoveGroup]
    counters: list[CounterRow]
    """Those that are not life, and head no group of moves."""
    ways: RollWays
    basis: str
    """It changes whenever the odds of the checks may have."""
    has_own_checks: bool
    """Its game has checks of its own."""

    @property
    def rows(self) -> list[MoveRow]:
        return [row for group in self.moves for row in group.rows]


@lru_cache(maxsize=16)
def _read_by(formulas: str) -> frozenset[str]:
    return frozenset(fold(a or b) for a, b in re.findall(r"@(?:\{(.+?)\}|(\w+))", formulas))


def _fixed(game: HostGame, sheet: SheetView) -> list[str]:
    """The counters that are not spent or gained in play, as the game only reads them."""
    groups = game.checks.values()
    formulas = [*game.numbers.values(), *(one.roll + " " + one.number for one in groups)]
    names = (*game.layout.stats, *game.numbers, game.life.armour)
    known = {*map(fold, names), *(fold(name) for one in groups for name in one.names)}
    known |= _read_by(" ".join([*formulas, game.initiative.roll]))
    return [
        name
        for name, one in sheet.counters.items()
        if one.max is None and not one.refill and fold(name) in known
        if not same(name, [game.life.reserve, *(bar.name for bar in sheet.life)])
    ]


def _stats(
    game: HostGame, sheet: SheetView, rollable: Rollable, fixed: list[str], shown: set[str]
) -> list[tuple[str, str]]:
    """`shown` are the numbers that are on a button."""
    own = {name: sheet.counters[name].value for name in fixed}
    # A monster's numbers are given whole, so those that would be worked out may not be its own.
    known = own if sheet.monster else rollable.numbers | own
    listed = {found: known[found] for name in game.layout.stats if (found := same(name, known))}
    bars = {bar.name for bar in sheet.life}
    every = listed | own | sheet.abilities | sheet.skills
    return [
        (game.layout.label(name), str(value))
        for name, value in every.items()
        if fold(name) not in shown and name not in bars
    ]


def _leads(view: PageContext, action: str) -> list[tuple[str, str]]:
    return [
        (roll.label, f"{rule.name}.{roll.action}")
        for rule, screen in view.screens
        for roll in (screen.tab.rolls if screen.tab else ())
        if f"{rule.name}.{roll.prepares}" == action
    ]


def _buttons(
    view: PageContext, checks: list[CheckView], scores: dict[str, int], taken: list[str]
) -> Iterator[NumberButton]:
    """Each of the `scores` is shown once. A saved roll with a name in `taken` would win it."""
    ending = " " + checks[0].name.rpartition(" ")[2]
    ending *= all(one.name.endswith(ending) for one in checks)
    for one in checks:
        name = one.name.removesuffix(ending) if checks[1:] else one.name
        aside = str(scores.pop(same(one.name.removesuffix(" save"), scores) or "", ""))
        if one.figure == f"≤{aside}":
            aside = f"{one.modifier:+}" if one.modifier else ""
        text = one.name + " check" * bool(same(one.name, taken))
        yield NumberButton(text, view.game.layout.label(name), one.figure, aside, one.trained)


def _shown(game: HostGame, rollable: Rollable) -> dict[str, list[CheckView]]:
    """The checks that need no target, by group. That of the dying comes first."""
    groups = rollable.groups
    order = [
        *(one for one in groups if one not in game.checks),
        *(game.layout.checks or game.checks),
    ]
    plain = {name: [one for one in groups.get(name, ()) if not one.aimed] for name in order}
    return {name: checks for name, checks in plain.items() if checks}


def _group(
    view: PageContext, sheet: SheetView, name: str, numbers: list[NumberButton], is_open: bool
) -> NumberGroup:
    layout, declared = view.game.layout, view.game.checks.get(name)
    if declared is None:
        return NumberGroup(sentence(name), numbers)
    return NumberGroup(
        sentence(layout.label(name)),
        numbers,
        layout.difficulty if is_open and declared.difficulty is None else None,
        "@trained" in (declared.number + declared.roll).casefold(),
        declared.kind != "plain",
        [] if sheet.monster else _leads(view, declared.action),
    )


def _supply(game: HostGame, name: str, counter: Counter) -> CounterRow:
    note = _REFILLS.get(counter.refill, counter.refill)
    return CounterRow(name, game.layout.label(name), counter, note)


def _moves(
    game: HostGame, sheet: SheetView, moves: list[AimedRoll], lines: dict[str, MoveLine]
) -> list[MoveGroup]:
    held = sheet.gear | {name: one.value for name, one in sheet.counters.items()}
    by_payer: dict[str, list[tuple[AimedRoll, bool]]] = {}
    for move in moves:
        owed = owed_for(move.saved.cost if move.saved else "", held)
        if [*owed] == [move.name] and lines[move.name] == MoveLine("", ""):
            continue  # Its counter's stepper does all that it does.
        lacking = [name for name, count in owed.items() if held.get(name, count) < count]
        if any(move.payers.values()):
            lacking = [name for name in lacking if name not in move.payers]
        is_spent = sheet.state != "up" or bool(lacking)
        by_payer.setdefault(next(iter(owed), ""), []).append((move, is_spent))
    life = {bar.name for bar in sheet.life}
    numbered = {name for name in by_payer if name[-1:].isdecimal()}
    heads = [
        name
        for name in sheet.counters
        if name not in life and (name in numbered or len(by_payer.get(name, ())) > 1)
    ]
    heads.sort(key=lambda name: (name in numbered, name * (name in numbered)))

    def row(move: AimedRoll, is_spent: bool, head: str) -> MoveRow:
        line = lines.get(move.name) or MoveLine("", move.action.summary.partition(". ")[0])
        price = re.sub(rf"^{re.escape(head)} \(\d+ left\)(?:, |$)", "", move.price)
        price = labelled(game, re.sub(rf"^{re.escape(move.name)} \((\d+ left)\)$", r"\1", price))
        address = render.link("/move", character=sheet.id, name=move.name)
        return MoveRow(
            move.name, move.label, address, line.gate, line.effect, price, is_spent, move.is_attack
        )

    place = {move.name: at for at, move in enumerate(moves)}
    rest = [row(*one, "") for name, some in by_payer.items() if name not in heads for one in some]
    return [MoveGroup(None, sorted(rest, key=lambda one: place[one.name]))] * bool(rest) + [
        MoveGroup(
            _supply(game, name, sheet.counters[name]), [row(*one, name) for one in by_payer[name]]
        )
        for name in heads
    ]


def _plain_rolls(saved: list[SavedRoll]) -> list[NumberGroup]:
    numbers = [
        NumberButton(one.name, one.name, one.text if len(one.text) <= _LONGEST_ON_A_TILE else "")
        for one in saved
        if not (is_aimed(one) or one.rows or one.secrecy or asked_in(one.text))
    ]
    return [NumberGroup("Saved rolls", numbers)] * bool(numbers)


def _playable(view: PageContext, sheet: SheetView, own: list[SavedRoll], basis: str) -> Playable:
    game, rollable = view.game, view.campaign.rollable(sheet.id, by=view.by)
    saved, shown = with_shared(own, view.shared_rolls), _shown(game, rollable)
    moves, scores = moves_of(view, sheet, saved, rollable), dict(sheet.abilities)
    if any(one.damage and (one.text or one.skill) for one in own):
        # The game's bare rolls to hit are for those who have no weapon yet.
        moves = [one for one in moves if not one.written or one.written in saved]
    lines = view.campaign.move_lines(sheet.id, [one.saved for one in moves if one.saved], view.by)
    taken, checks = [one.name for one in saved], []
    for name, some in shown.items():
        numbers = list(_buttons(view, some, scores, taken))
        checks.append(_group(view, sheet, name, numbers, some[0].takes_difficulty))
    plain = [one for some in shown.values() for one in some]
    groups, fixed = _moves(game, sheet, moves, lines), _fixed(game, sheet)
    on_buttons = {*(fold(one.name) for one in plain), *map(fold, sheet.abilities.keys() - scores)}
    placed = {*fixed, *(bar.name for bar in sheet.life)}
    placed |= {one.supply.name for one in groups if one.supply}
    return Playable(
        sheet.id,
        sheet.name,
        view.keeps_sheets,
        _stats(game, sheet, rollable, fixed, on_buttons),
        checks + _plain_rolls(own),
        groups,
        [_supply(game, *one) for one in sheet.counters.items() if one[0] not in placed],
        ways_for(view, sheet, "roll", plain),
        basis,
        rollable.on_sheet,
    )


def playable(view: PageContext, sheet: SheetView, own: list[SavedRoll] | None = None) -> Playable:
    """Of a sheet that the visitor plays. `own` are its saved rolls, if those are at hand."""
    own = view.campaign.saved_rolls(sheet.id, by=view.by) if own is None else own
    foes = {(one.monster, *sorted(one.standing)) for one in view.party if one.id != sheet.id}
    known = sheet, own, view.shared_rolls, sorted(foes), view.by.gm, view.settings
    seen = msgspec.json.encode(known, order="deterministic")
    # Few entries change this sheet, and its numbers are the slowest part of a page.
    return render.kept(
        (seen, *view.rules), lambda: _playable(view, sheet, own, assets.digest(seen))
    )
