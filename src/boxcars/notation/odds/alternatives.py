"""What to offer when exact odds are out of reach: less depth, a smaller roll or a simulation."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from boxcars.dice import RandomDice
from boxcars.errors import Flag, Part, Refusal, TooLarge
from boxcars.notation import tree
from boxcars.notation.roller import Roller
from boxcars.notation.writer import write
from boxcars.odds import costs, progress
from boxcars.odds.budget import longer_wait, too_slow

M = TypeVar("M", bound=tree.Modifier)

_LONGEST_TEXT = 60
_HALVINGS = 14
_MANY_SIDES = 100
_USUAL_SAMPLES = 10_000
_FEWEST_SAMPLES = 100

_PILOT_ROLLS = 30
_BRIEF_PILOT = 0.05
_SHORT_WAIT = 5


def out_of_reach(
    root: tree.Node,
    depth: int | None,
    reason: str,
    alone: bool,
    fits: Callable[[tree.Node, int | None], bool],
) -> TooLarge:
    """The refusal. Each way out that it names has been tried."""
    text = write(root)
    ways: list[list[Part]] = [] if alone else [["ask about fewer rolls at once"]]
    if alone and any(tree.Explode in map(type, term.modifiers) for term in tree.terms(root)):
        shallow = (tried for tried in (5, 2, 1) if depth is None or tried < depth)
        if fitting := next((tried for tried in shallow if fits(root, tried)), None):
            ways.append(["try ", Flag("depth", fitting)])
    smaller = root
    for _ in range(_HALVINGS if alone and len(text) <= _LONGEST_TEXT else 0):
        smaller, before = _halved(smaller), smaller
        if smaller != before and fits(smaller, depth):
            ways.append([f"try {write(smaller)}, which fits"])
            break
    ways = ways or [["use a smaller roll"]]
    if not alone:
        ways.append(["simulate them with ", Flag("samples")])
    elif samples := _quick_samples(root, depth):
        ways.append(["simulate it with ", Flag("samples", samples)])
    first, *advice = [part for way in ways for part in (", or ", *way)][1:]
    shown = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"
    shown += "" if alone else " and the rolls before it"
    longer = longer_wait() if reason == str(too_slow()) else []
    opening = f"Exact odds of {shown} are out of reach: {reason}. "
    return TooLarge(opening + str(first)[0].upper() + str(first)[1:], *advice, *longer, ".")


def _halved(node: tree.Node) -> tree.Node:
    """The same kind of roll with half the dice. A check stays, as its target would not suit."""
    match node:
        case tree.Term():
            return _halved_term(node)
        case tree.Sum() | tree.Product() | tree.Call() | tree.Negative() | tree.Labelled():
            return tree.with_children(node, list(map(_halved, tree.children(node))))
        case tree.Braces(members, keeps) if node.pooled:
            group = replace(node, members=tuple(map(_halved, members)))
            counts = [term.count for term in tree.pooled_terms(group)]
            halved = _halved_keeps(sum(n for n in counts if isinstance(n, int)), keeps)
            return node if halved is None else replace(group, keeps=halved)
        case tree.Braces(members) if not node.counting:
            return replace(node, members=tuple(map(_halved, members)))
    return node


def _halved_term(term: tree.Term) -> tree.Term:
    count, sides = term.count, term.sides
    names_no_face = not term.counting and all(
        isinstance(one, tree.Keep) or (isinstance(one, tree.Explode) and not one.on)
        for one in term.modifiers
    )
    if isinstance(sides, int) and sides > _MANY_SIDES and names_no_face:
        term = replace(term, sides=(sides + 1) // 2)
    if not isinstance(count, int):
        return replace(term, count=_halved(count))
    modifiers = _halved_keeps((count + 1) // 2, term.modifiers)
    return term if modifiers is None else replace(term, count=(count + 1) // 2, modifiers=modifiers)


def _halved_keeps(size: int, modifiers: Sequence[M]) -> tuple[M, ...] | None:
    """Each keep or drop halved to suit this many dice, if it can leave some of them but not all."""
    halved = []
    for one in modifiers:
        if isinstance(one, tree.Keep):
            if size < 2:
                return None
            one = replace(one, amount=min((one.amount + 1) // 2, size - 1))
            start, stop = one.window(size)
            size = stop - start
        halved.append(one)
    return tuple(halved)


def _quick_samples(root: tree.Node, depth: int | None) -> int | None:
    try:
        each = sample_seconds(root, depth, 0, _BRIEF_PILOT)
    except Refusal:
        return None
    samples = min(
        _USUAL_SAMPLES, samples_within(min(_SHORT_WAIT, progress.seconds_allowed()), each)
    )
    return samples if samples >= _FEWEST_SAMPLES else None


def samples_within(seconds: float, each: float) -> int:
    """A round number of samples, with room to spare."""
    return int(float(f"{0.6 * seconds / each:.1g}"))


def sample_seconds(root: tree.Node, depth: int | None, seed: int, allowance: float) -> float:
    """The mean cost of a few trial rolls."""
    characters, spent, rolls = len(write(root)), 0.0, 0
    while rolls < _PILOT_ROLLS and spent < allowance:
        dice = RandomDice(seed + rolls)
        roller = Roller(dice, depth)
        roller.result(root)
        passes = 0
        for node, rolled in roller.records:
            modifiers = node.modifiers if isinstance(node, tree.Term) else node.keeps
            passes += len(rolled) * (len(modifiers) + 2 * bool(node.counting))
        spent += costs.one_roll(characters, len(dice.thrown), len(roller.faces) + passes) / 1e9
        rolls += 1
    return spent / rolls
