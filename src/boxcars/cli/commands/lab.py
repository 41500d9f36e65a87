"""`boxcars odds`: the lab's question, with CSV and plot files on top."""

import re
import sys
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from operator import itemgetter
from pathlib import Path
from typing import Any

from boxcars.campaign.commands.line import BadUsage, CommandLine, flag
from boxcars.campaign.commands.text import is_command
from boxcars.cli.commands.dice_text import FILES, TextCommand, ends_in_comment
from boxcars.cli.context import context
from boxcars.cli.derive import WAIT
from boxcars.cli.output.progress import showing_progress
from boxcars.cli.output.screen import line, print_json, safe
from boxcars.cli.show import show_report
from boxcars.errors import Refusal
from boxcars.formula.programs import READ_AS_ANYDICE, is_anydice
from boxcars.kit import Chart, Charts, Report, Rule
from boxcars.kit.arguments.params import Param
from boxcars.odds import Distribution
from boxcars.odds.display import outcome_text
from boxcars.text.patterns import pattern

_STARTS_ROLL = pattern(
    r"[0-9({]|d(?:[0-9%{(]|f\b)|[a-z]+\(|(?:ask|grades|def|let|choose) .*[;\n]|#.*\n", re.IGNORECASE
)
_WAITS_FOR_MORE = pattern(
    r"(?:^[0-9]+ *x?|[-+*/<>=,;({]|(?:^| )(?:vs\.?|versus|x))$", re.IGNORECASE
)
_VERSUS = ("vs", "vs.", "versus")
_MOST_PLOTS = 8
_CSV = flag("csv", "Print every outcome as CSV.", "bool", rare=True)
_PLOT = flag("plot", "Also draw it in that file, as .svg or .png.")
_CSV_HEADER = ["roll", "outcome", "chance", "at_least", "at_most", "fraction", "cut", "samples"]


class OddsCommand(TextCommand):
    """`odds`, which can also print CSV and draw a picture."""

    extras = (FILES, _CSV, _PLOT, WAIT)
    takes_other_flags = True  # A rule's roll brings flags of its own.

    def own(self, rules: list[Rule]) -> list[Param]:
        own = super().own(rules)
        return [one.but(flag="seed") if one.name == "sample_seed" else one for one in own]

    def text(self, words: Sequence[str], scripts: Sequence[str]) -> str:
        return "\nvs\n".join([*scripts, *_rolls(words, self.line)])

    def run(self) -> None:
        ctx, as_csv, picture = context(), self.value(_CSV), self.value(_PLOT)
        if as_csv and ctx.json:
            raise BadUsage("Choose one of --csv and --json.")
        file = None if picture is None else Path(picture)
        if file:
            from boxcars.cli.output import plot

            plot.check_ready(file)
        request = self.request()
        with ctx.campaign(needed=False) as campaign, showing_progress():
            report = campaign.ask(request, wait=self.wait())
            drawn = [block for block in report.blocks if isinstance(block, Chart | Charts)]
            if file and not drawn:
                raise Refusal("There is nothing to draw, as every output is the empty die.")
            if file:
                plot.save(drawn[:_MOST_PLOTS], file)
        if ctx.json:
            print_json(report.data)
        elif as_csv:
            _print_csv(report, drawn[:1])
        else:
            show_report(report)
            if file:
                line((f"Drawn in {file}", "dim"), wrap=False)


def _rolls(words: Sequence[str], line: CommandLine) -> list[str]:
    """`3d6 1d20` is two rolls to compare, but `1d20 + 5 adv` is one."""
    is_bare = words and " " not in words[0] and not _STARTS_ROLL.match(words[0])
    if is_bare and is_anydice(whole := " ".join(words)):
        return [whole]
    rolls: list[str] = []
    in_check = False
    for before, word in zip(["", *words], words, strict=False):
        if word.lower() in _VERSUS or (rolls and rolls[-1].endswith(";")):
            in_check = False
        if in_check:
            rolls[-1] += f' "{word}"' if " " in word else f" {word}"
            continue
        if re.match("--[a-z]{2}", word):
            raise line.unknown(word)
        is_new = (
            is_command(word, context().rulebook) or _STARTS_ROLL.match(word) or is_anydice(word)
        )
        if not rolls or (is_new and not _WAITS_FOR_MORE.search(rolls[-1])):
            rolls.append(word)
        elif ends_in_comment(before):
            rolls.append("" if word.lower() in _VERSUS else word)
        else:
            rolls[-1] += f" {word}"
        # A rule's roll that is not in quotes runs on to the next `vs`.
        in_check = is_command(word, context().rulebook) and " " not in word
    return rolls


def _print_csv(report: Report, drawn: Sequence[Chart | Charts]) -> None:
    import csv

    results = report.data.get("results", [report.data])
    names = list(dict.fromkeys(name for result in results for name in result.get("for", ())))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([*map(_cell, names), *_CSV_HEADER])
    charts = (one for it in drawn for one in (it.charts if isinstance(it, Charts) else [it]))
    if READ_AS_ANYDICE in report.blocks[:1]:
        print(safe(" ".join([READ_AS_ANYDICE, *report.data.get("hints", ())])), file=sys.stderr)
    for result in filter(itemgetter("outcomes"), results):
        odds = _odds_in(result) if "fields" in result else next(charts).odds
        lead = [
            *(_cell(result.get("for", {}).get(name, "")) for name in names),
            _cell(result["text"]),
        ]
        tail = [float(odds.cut) or "", result.get("samples", "")]
        weights = odds.weights()
        total = sum(weight for _, weight in weights)
        running = accumulate(weight for _, weight in weights)
        for (outcome, weight), up_to, exact in zip(
            weights, running, result["outcomes"], strict=True
        ):
            chances = [weight / total, (total - up_to + weight) / total, up_to / total]
            writer.writerow([*lead, _cell(outcome), *chances, exact["p"], *tail])


def _odds_in(result: dict[str, Any]) -> Distribution[str]:
    """A record is charted by its fields, so their joint odds are read back from the data."""
    odds = Distribution(
        {
            ", ".join(f"{name} {part}" for name, part in one["outcome"].items()): Fraction(one["p"])
            for one in result["outcomes"]
        }
    )
    odds.cut = Fraction(result.get("cut", 0))
    return odds


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, int):
        return value
    text = safe(outcome_text(value))
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
