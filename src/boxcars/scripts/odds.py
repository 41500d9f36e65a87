"""The exact odds of a script."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache, partial
from itertools import repeat
from typing import Any

from boxcars.errors import Refusal
from boxcars.notation import limits
from boxcars.notation.cursor import placed
from boxcars.notation.tree import VERDICTS
from boxcars.odds import Distribution, costs
from boxcars.odds.budget import SCRIPT_SECONDS, Budget, for_question, for_script
from boxcars.odds.distribution import from_weights
from boxcars.scripts import kinds as kind
from boxcars.scripts.faults import Unsound
from boxcars.scripts.inputs import Inputs, settle
from boxcars.scripts.outcomes import outcome_of, part_of
from boxcars.scripts.reach import check_given, check_hope, within_reach
from boxcars.scripts.reducing import reduced
from boxcars.scripts.solver.engine import Engine
from boxcars.scripts.solver.kernels import Kernels
from boxcars.scripts.solver.lowering import LoweredFunction
from boxcars.scripts.solver.rows import Chances, ChanceSums
from boxcars.scripts.tree import Script, rolls, walk
from boxcars.scripts.values import Anything, Record, names_in

_CUT_RISK = 1e-9
# For each explosion or endless loop. If they add up to more than the risk in all, it is lowered.
RISK = _CUT_RISK / 4
_QUICK_SECONDS = 0.21
_GLANCE_SECONDS = 0.035
_UNKNOWN = Fraction(-1)


def script_odds(
    script: Script, inputs: Inputs | None = None, depth: int | None = None, quick: bool = False
) -> Distribution[Any]:
    """The chance of each result, with the best option at each choice. `quick` allows less work."""
    limits.check_depth(depth)
    settled = settle(script, inputs)
    if_long = partial(check_hope, script, settled)
    budget = for_question(_QUICK_SECONDS) if quick else for_script(if_long)
    risk = RISK
    with within_reach(script, settled):
        while True:
            before = budget.left
            found = _chances(
                script, settled, Kernels(budget, depth, risk, False), patient=not quick
            )
            if found.cut is _UNKNOWN:
                # The second pass is as much work as the first, which has been allowed.
                left = budget.left
                budget.left = 2 * (before - left) + SCRIPT_SECONDS * 1e9 / 5
                again = Kernels(budget, depth, risk, True)
                uncut, budget.left = _chances(script, settled, again, patient=not quick), left
                found = found._replace(cut=1 - Fraction(sum(uncut.ways), uncut.total))
            if found.cut < _CUT_RISK or depth is not None or risk < 1e-15:
                return distribution_of(found, script.result_kinds, script, budget)
            risk *= _CUT_RISK / float(found.cut) / 4


def _chances(script: Script, inputs: Mapping[str, int], kernels: Kernels, patient: bool) -> Chances:
    try:
        engine = Engine(reduced(script, inputs, kernels.budget), inputs, kernels)
        main, *others = engine.program.functions.values()
        if (
            patient
            and not others
            and isinstance(main, LoweredFunction)
            and sum(map(rolls, walk(main.body))) == 1
        ):
            # One roll, however large, has the same limits as dice text.
            kernels.first_budget = for_question()
        found = engine.results()
    except Refusal as refusal:
        check_given(script, refusal)
        raise placed(script.text, refusal, getattr(script.root, "at", 0)) from None
    return found._replace(cut=_UNKNOWN if kernels.uncut is None else 1 - kernels.uncut)


def distribution_of(
    chances: Chances, kinds: kind.KindSet, script: Script, budget: Budget
) -> Distribution[Any]:
    values, kinds = chances.values, kind.single(kinds)
    if kinds == kind.RECORD and (records := _of_like_records(chances, script, budget)):
        return records
    if kinds != kind.TRUTH and kinds <= kind.NUMERIC and {int}.issuperset(map(type, values)):
        ways = dict(zip(values, chances.ways, strict=True))
    else:
        ways = {}
        budget.spend((costs.unlike_records if "record" in kinds else costs.values)(len(values)))
        for value, way in zip(values, chances.ways, strict=True):
            outcome = outcome_of(value, kinds, script)
            ways[outcome] = ways.get(outcome, 0) + way
    found = _ranked(ways, script.grades, chances.total)
    found.cut = Fraction(chances.cut)
    if kinds == kind.TRUTH:
        return found.ordered(VERDICTS)
    if not script.grades or not kinds.isdisjoint(kind.NUMBER | kind.RECORD):
        return found
    for text in ways.keys() - script.grades:
        raise Refusal(f'This script can give "{text}". Add that to its grades line.')
    return found.ordered(script.grades, script.successes)


def sampled_odds(script: Script, seen: Distribution[Any]) -> Distribution[Any]:
    """From a tally of the values that rolls of the script ended in."""
    values, ways = zip(*seen.weights(), strict=True)
    found = Chances(values, ways, sum(ways))
    return distribution_of(found, script.result_kinds, script, Budget(float("inf")))


def _of_like_records(chances: Chances, script: Script, budget: Budget) -> Distribution[Any] | None:
    """Records that all have the same fields are finished and ranked a field at a time."""
    if len({record[0] for record in chances.values}) > 1:
        return None
    budget.spend(costs.like_records(len(chances.values), width=len(chances.values[0])))
    layouts, *columns = zip(*chances.values, strict=True)
    names, listed, ranks = names_in(layouts[0]), [], []
    for name, column in zip(names, columns, strict=True):
        parts = {value: part_of(value, script.kinds.fields[name], script) for value in set(column)}
        budget.spend(costs.visiting(len(parts)))
        listed.append(sorted(set(parts.values()), key=partial(_order, script.grades)))
        place = {part: rank for rank, part in enumerate(listed[-1])}
        ranks.append(map({value: place[part] for value, part in parts.items()}.get, column))
    heap = ChanceSums(budget)
    heap.add(zip(*ranks, strict=True), chances.ways, chances.total)
    keys = sorted(heap.ways)
    fields = (
        map(own.__getitem__, one) for own, one in zip(listed, zip(*keys, strict=True), strict=True)
    )
    records = list(map(Record, repeat(names), zip(*fields, strict=True)))
    found = from_weights(records, list(map(heap.ways.__getitem__, keys)), chances.total)
    found.cut = Fraction(chances.cut)
    return found


def _order(grades: tuple[str, ...], outcome: Anything) -> tuple[int, Any]:
    """Numbers ascend, then come texts, with grades worst first. Records go field by field."""
    if isinstance(outcome, int):
        return 0, outcome
    if isinstance(outcome, str):
        return (1, grades.index(outcome)) if outcome in grades else (2, outcome)
    return 3, (tuple(outcome), *(_order(grades, part) for part in outcome.values()))


def _ranked(ways: dict[Anything, int], grades: tuple[str, ...], total: int) -> Distribution[Any]:
    order = partial(_order, grades)
    outcomes = sorted(ways) if {int}.issuperset(map(type, ways)) else sorted(ways, key=order)
    return from_weights(outcomes, list(map(ways.__getitem__, outcomes)), total)


def field_odds(
    odds: Distribution[Any], grades: tuple[str, ...] = (), successes: tuple[str, ...] = ()
) -> dict[str, Distribution[Any]]:
    """Each field's own odds, among the records that have it."""
    fields: dict[str, dict[Anything, int]] = {}
    for record, way in odds.weights():
        for name, value in record.items() if isinstance(record, Record) else ():
            ways = fields.setdefault(name, {})
            ways[value] = ways.get(value, 0) + way
    found = {}
    for name, ways in fields.items():
        found[name] = _ranked(ways, grades, sum(ways.values()))
        found[name].cut = odds.cut
        if set(ways) <= set(grades):
            found[name] = found[name].ordered(grades, successes)
    return found


def check_bands(script: Script) -> None:
    """Refuse bands that leave out a total which the script can give with its default inputs."""
    if script.has_open_bands and all(one.default is not None for one in script.inputs):
        check_sound(script, tuple(settle(script, None).items()))


@lru_cache(maxsize=64)
def check_sound(script: Script, inputs: tuple[tuple[str, int], ...]) -> None:
    """Refuse a total with no band, or a loop with no end, if a glance at the odds finds one."""
    try:
        with within_reach(script):
            _chances(
                script, dict(inputs), Kernels(Budget(_GLANCE_SECONDS), None, RISK, False), False
            )
    except Unsound:
        raise
    except Refusal:
        pass  # Any other fault is met only by some rolls, and the rest may stand.
