"""The lab's answer, as data and as blocks."""

import re
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import partial
from math import prod
from typing import Any, NamedTuple

from msgspec.structs import replace

from boxcars.core.tables.check import TableCheck
from boxcars.errors import Flag, Refusal
from boxcars.formula.programs import READ_AS_ANYDICE
from boxcars.kit import Chart, Charts, Grid, Report
from boxcars.kit.play.report import LateReport
from boxcars.kit.scripts.formula_check import in_words
from boxcars.kit.scripts.records import is_ranked, is_record, own_odds, parts_of, record_blocks
from boxcars.lab import grids
from boxcars.lab.cases import Case
from boxcars.lab.sweeps import Sweep
from boxcars.odds import Distribution, chance_error, fraction_text, number_text, percent_text
from boxcars.odds.display import cut_text, outcome_text
from boxcars.odds.simulation import mean_error
from boxcars.odds.views import OddsView
from boxcars.text import listed, pick, quoted
from boxcars.text.values import read_int


class Figures(NamedTuple):
    at_least: str | None
    at_most: str | None
    percentiles: list[int]
    view: OddsView | None = None
    transposed: bool = False

    def bounds(self, case: Case) -> dict[str, tuple[Any, Fraction]]:
        """For `at least` and `at most`, if asked: the outcome meant, and the chance."""
        odds = case.odds
        if is_record(odds):
            parts = _parts(case)
            found = (self.about(name, parts).bounds(part) for name, part in parts.items())
            return {name: bound for bounds in found for name, bound in bounds.items()}
        if not _is_ranked(case) and (self.at_least or self.at_most):
            raise Refusal(
                "These texts are in no order. Rank them with a line such as "
                'grades "miss" | "hit", "critical".'
            )
        asked = {
            "at least": (self.at_least, odds.at_least),
            "at most": (self.at_most, odds.at_most),
        }
        return {
            name: (outcome := _outcome(typed, odds, name), chance(outcome))
            for name, (typed, chance) in asked.items()
            if typed is not None
        }

    def about(self, field: str, fields: Collection[str]) -> "Figures":
        """What is wanted of one field of a record. A bound names its field, as in `hits=3`."""

        def own(typed: str | None) -> str | None:
            if typed is None:
                return None
            name, value = [*re.split("[ =]+", typed, maxsplit=1), ""][:2]
            if not value:
                raise Refusal(
                    f"This result has several parts. Name one, as in {min(fields)}={typed}."
                )
            return (
                value if pick(name, fields, f"There is no part {quoted(name)}.") == field else None
            )

        return self._replace(at_least=own(self.at_least), at_most=own(self.at_most))


def _is_ranked(case: Case) -> bool:
    if isinstance(case.question.check, TableCheck):
        return False
    return case.question.formula is None or is_ranked(case.odds, case.question.formula)


def _parts(case: Case) -> dict[str, Case]:
    """A case for each field of a record."""
    parts = parts_of(case.odds, case.question.formula) if is_record(case.odds) else {}
    return {name: replace(case, odds=part) for name, part in parts.items()}


def _chart(case: Case, wanted: Figures) -> Chart:
    return _in_view(Chart(_title(case), case.odds, case.successes, _is_ranked(case)), wanted)


def _in_view(chart: Chart, wanted: Figures) -> Chart:
    return replace(chart, view=wanted.view) if chart.ranked else chart


def _outcome(typed: str, odds: Distribution[Any], flag: str) -> Any:
    if odds.numeric:
        return read_int(typed, quoted(flag.replace(" ", "-")))
    by_name = {outcome_text(outcome): outcome for outcome in odds.ranks()}
    return by_name[pick(typed, by_name, f"There is no outcome {quoted(typed)}.")]


def report(cases: Sequence[Case], sweep: Sweep, wanted: Figures) -> Report:
    if len(wanted.percentiles) > 20:
        raise Refusal("Ask for at most 20 percentiles.")
    data: Callable[[], dict[str, Any]]
    is_alone = len(cases) == 1 and not sweep
    data = partial(_data, cases[0], wanted) if is_alone else partial(_results, cases, wanted)
    drawn = [case for case in cases if case.odds.ranks()]
    if len(drawn) == 1 and not sweep:
        blocks = _alone(drawn[0], wanted)
    else:
        blocks = _compared(drawn, sweep, wanted)
    if any(case.question.formula and case.question.formula.origin for case in cases):
        blocks.insert(0, READ_AS_ANYDICE)
    if empty := [quoted(label(case)) for case in cases if not case.odds.ranks()]:
        blocks.append(f"The empty die, with no outcomes: {listed(empty, 'and', most=10)}.")
    hints = list(dict.fromkeys(hint for case in cases for hint in case.question.hints))[:3]
    return LateReport(
        {"hints": hints} if hints else {}, [*blocks, *_margins(cases), *hints], more=data
    )


def _results(cases: Sequence[Case], wanted: Figures) -> dict[str, Any]:
    return {"results": [_data(case, wanted) for case in cases]}


def label(case: Case) -> str:
    if case.question.is_title and case.question.values:
        return f"{case.question.text} ({_swept(case)})"
    flags = [str(Flag(name, value)) for name, value in case.question.flags.items()]
    return " ".join([case.question.text, *flags])


def _swept(case: Case) -> str:
    return ", ".join(f"{name} {value}" for name, value in case.question.values.items())


def _data(case: Case, wanted: Figures) -> dict[str, Any]:
    odds = case.odds
    data: dict[str, Any] = {"text": label(case)}
    if values := case.question.values:
        data["for"] = {name: _plain(value) for name, value in values.items()}
    if case.question.inputs:
        data["inputs"] = case.question.inputs
    if case.question.formula:
        data |= case.question.formula.origin
    data |= odds.to_json()
    if not odds.ranks():
        return data
    if is_record(odds):
        parts = own_odds(odds, case.question.formula)
        data["fields"] = {name: part.to_json() for name, part in parts.items()}
    if odds.numeric:
        data["deviation"], data["median"] = odds.deviation(), odds.median()
        data["percentiles"] = {str(n): odds.percentile(n) for n in wanted.percentiles}
    for name, (outcome, chance) in wanted.bounds(case).items():
        data[name.replace(" ", "_")] = {"outcome": outcome, "p": fraction_text(chance)}
    if case.samples:
        margins = {"samples": case.samples, "confidence": 0.95, "p": chance_error(case.samples)}
        if odds.numeric:
            margins["mean"] = mean_error(odds, case.samples)
        data["simulated"], data["samples"] = True, margins.pop("samples")
        data["margin"] = margins
    return data


def _plain(value: str) -> int | str:
    return int(value) if value.removeprefix("-").isdecimal() else value


def _title(case: Case) -> str:
    return label(case) + (" (simulated)" if case.samples else "")


def _alone(case: Case, wanted: Figures) -> list[str | Grid | Chart | Charts]:
    odds = case.odds
    sentences = [
        f"{name.capitalize()} {outcome_text(outcome)}: {_chance(case, chance)}."
        for name, (outcome, chance) in wanted.bounds(case).items()
    ]
    inputs = [in_words(*one) for one in case.question.inputs.items()]
    given = [f"With {', '.join(inputs)}."] if inputs else []
    if is_record(odds):
        return [
            " ".join([_title(case) + "." * _title(case)[-1].isalnum(), *given]),
            *sentences,
            *(
                _in_view(block, wanted) if isinstance(block, Chart) else block
                for block in record_blocks(odds, case.question.formula)
            ),
        ]
    if len(case.successes) > 1:
        sentences.insert(0, f"Any success: {_chance(case, odds.at_least(case.successes[0]))}.")
    if odds.numeric:
        places = (f"{n}%: {outcome_text(odds.percentile(n))}" for n in wanted.percentiles)
        sentences.insert(0, f"Percentiles {', '.join(places)}.")
    return [_chart(case, wanted), *sentences, *given]


def _chance(case: Case, chance: Fraction) -> str:
    is_short = not case.samples and 1 < chance.denominator < 10**9
    return percent_text(chance) + (f" ({chance})" if is_short else "")


def _compared(
    cases: Sequence[Case], sweep: Sweep, wanted: Figures
) -> list[str | Grid | Chart | Charts]:
    """Records are compared one field at a time."""
    plain = [case for case in cases if not is_record(case.odds)]
    blocks = _together(plain, sweep, wanted) if plain else []
    fields: dict[str, list[Case]] = {}
    for case in cases:
        for name, part in _parts(case).items():
            fields.setdefault(name, []).append(part)
    for name, parts in fields.items():
        blocks += _together(parts, sweep, wanted.about(name, fields), name)
    return blocks


def _together(
    cases: Sequence[Case], sweep: Sweep, wanted: Figures, field: str = ""
) -> list[str | Grid | Chart | Charts]:
    is_one_sweep = bool(sweep) and len(cases) == prod(map(len, sweep.values()))
    is_one_sweep &= all(case.question.values.keys() == sweep.keys() for case in cases)
    unranked = [case for case in cases if not _is_ranked(case)]
    # Every case lists the same texts, so that they share a table and their colours.
    texts = sorted({one for case in unranked for one in case.odds.ranks()}, key=str)
    cases = [
        case if _is_ranked(case) else replace(case, odds=case.odds.ordered(texts, ()))
        for case in cases
    ]
    measure, figures = _headline(cases, wanted)
    charts = [_chart(case, wanted) for case in cases]
    if is_one_sweep and cases[0].question.is_title:
        charts = [
            replace(chart, title=_swept(case)) for chart, case in zip(charts, cases, strict=True)
        ]
    drawn = Charts(charts, measure, figures, sweep if is_one_sweep else {}, field)
    if wanted.transposed and len(drawn.sweep) < 2:
        is_alike = len({() if one.odds.numeric else one.odds.ranks() for one in cases}) == 1
        drawn = replace(drawn, transposed=is_alike and len(cases) > 1)
    blocks: list[str | Grid | Chart | Charts] = []
    if len(drawn.sweep) > 1 and not unranked:
        blocks += grids.matrices(drawn)
    else:
        short = [", ".join(case.question.values.values()) for case in cases] if is_one_sweep else []
        if is_one_sweep and not field and not cases[0].question.is_title:
            blocks.append(f"From {label(cases[0])} to {label(cases[-1])}.")
        names = short or [chart.title for chart in charts]
        rows = [
            grids.GridLine(name, case.odds, wanted.bounds(case), not case.samples, _is_ranked(case))
            for name, case in zip(names, cases, strict=True)
        ]
        blocks += grids.side_by_side(
            ", ".join(drawn.sweep), rows, wanted.percentiles, wanted.view, wanted.transposed
        )
    if cut := max(case.odds.cut for case in cases):
        blocks.append(f"Explosions are cut short in {cut_text(cut)}, at worst.")
    return [drawn, *blocks] if field else [*blocks, drawn]


def _headline(cases: Sequence[Case], wanted: Figures) -> tuple[str, list[float | None]]:
    """The one figure that stands for each case: a chance that was asked for, or the usual one."""
    if not wanted.bounds(cases[0]):
        if cases[0].odds.numeric:
            return "mean", [float(c.odds.mean()) if c.odds.numeric else None for c in cases]
        if not _is_ranked(cases[0]):
            return "", [None] * len(cases)
        ranks = cases[0].odds.ranks()
        goal = "success" if "success" in ranks else ranks[-1]
        goal = next((one for one in cases[0].successes if one in ranks), goal)
        return "success" if cases[0].successes else f"at least {outcome_text(goal)}", [
            float(case.odds.at_least(goal)) if goal in case.odds.ranks() else None for case in cases
        ]
    name, (outcome, _) = next(iter(wanted.bounds(cases[0]).items()))
    chances = [wanted.bounds(case)[name][1] for case in cases]
    return f"{name} {outcome_text(outcome)}", list(map(float, chances))


def _margins(cases: Sequence[Case]) -> list[str]:
    samples = max(case.samples or 0 for case in cases)
    if not samples:
        return []
    means = [mean_error(case.odds, samples) for case in cases if case.samples and case.odds.numeric]
    mean = f" and a mean within {number_text(max(*means, 0.01))}" if means else ""
    return [
        f"This is a simulation of {samples:,} rolls, not exact odds. 19 times in 20, a chance is "
        f"within {chance_error(samples) * 100:.2g} percentage points of the truth{mean}."
    ]
