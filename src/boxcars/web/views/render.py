"""Drawing the templates. Odds workers import this too."""

import re
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

import jinja2
import jinja2.ext
import msgspec
from markupsafe import Markup

from boxcars.campaign import Outcome
from boxcars.campaign.screens.attacks import is_aimed
from boxcars.campaign.screens.chances import roughly, success
from boxcars.campaign.service.advice import AllAdvice
from boxcars.campaign.views.outcomes import in_words
from boxcars.campaign.views.passages import passages
from boxcars.files.limits import MAX_BYTES
from boxcars.kit import Chart, Report
from boxcars.kit.arguments.params import write
from boxcars.kit.game.gifts import spelt_out
from boxcars.odds import number_text, percent_text
from boxcars.odds.display import cut_text
from boxcars.text import sentence
from boxcars.web.views import assets, charts
from boxcars.web.views.inputs import asked_in
from boxcars.web.views.notes import card_notes

T = TypeVar("T")
_HERE = Path(__file__).parent.parent


def link(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def sheet_address(id: str) -> str:
    return f"/sheet/{id.removeprefix('#')}"


def headed(explanation: str) -> tuple[str, str, str]:
    """Its heading, a colon and the rest. A colon in a later sentence ends no heading."""
    parts = explanation.partition(": ")
    return (explanation, "", "") if ". " in parts[0] else parts


class _Unindented(jinja2.ext.Extension):
    """Indentation is for those who read the templates, and is not sent."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        extensions=[_Unindented],
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "static": assets.address,
        "link": link,
        "kept_part": kept_part,
        "charts": charts,
        "passages": passages,
        "largest_file": MAX_BYTES,
    }
    environment.tests["aimed"] = is_aimed
    environment.filters |= {
        "percent": percent_text,
        "number": number_text,
        "digest": lambda value: assets.digest(msgspec.json.encode(value)),
        "cut": cut_text,
        "in_words": in_words,
        "card_notes": card_notes,
        "spelt_out": spelt_out,
        "written": lambda arguments: {name: write(value) for name, value in arguments.items()},
        "roughly": roughly,
        "success": success,
        "asked_in": asked_in,
        "paired": lambda names: [(name, name) for name in names],
        "headed": headed,
        "bare_dice": lambda text: re.sub(r"\[.*?\]|@", "", text),
        "sentence": sentence,
        "sheet_address": sheet_address,
    }
    return environment


def template(name: str, /, **context: Any) -> str:
    return _environment().get_template(name).render(context)


def part(file: str, macro: str, /, *values: Any) -> str:
    return str(getattr(_environment().get_template(f"parts/{file}.html").module, macro)(*values))


@lru_cache(maxsize=512)
def _place_for(key: Hashable) -> list[Any]:
    return []


def kept(key: Hashable, make: Callable[[], T]) -> T:
    """What `make` gives, which must depend on nothing but the key."""
    if not (place := _place_for(key)):
        place.append(make())
    made: T = place[0]
    return made


def kept_part(file: str, macro: str, /, *values: Any) -> Markup:
    """As `part`, but drawn once. An entry changes few of a page's cards and controls."""
    # Rules and actions count by identity, which holds as long as the cache keeps them.
    read = msgspec.json.encode(
        values, enc_hook=lambda one: str(one) if isinstance(one, str) else id(one)
    )
    return kept((file, macro, read), lambda: (Markup(part(file, macro, *values)), values))[0]


def entry_card(outcome: Outcome, *, undoable: bool) -> str:
    return part("entry", "card", outcome, undoable)


def report_json(report: Report) -> bytes:
    return msgspec.json.encode(report.data)


def report_html(report: Report) -> str:
    return part("report", "blocks", report.blocks)


def answer_html(report: Report) -> str:
    """With a button for each thing that it offers to do."""
    return part("report", "answer", report.blocks, report.offers)


def forecast_html(report: Report) -> str:
    data = report.data
    figures = [Fraction(data[key]) for key in ("win", "rounds") if isinstance(data.get(key), str)]
    glance = part("report", "at_a_glance", *figures, data.get("bound")) if figures[1:] else ""
    # What was left out may run to a paragraph, and the figures above say that there is some.
    lead = ["What this leaves out, and how it was worked out"] * bool(glance and data.get("bound"))
    return glance + part("report", "advice", [*lead, *report.blocks], "")


def advice_html(report: Report) -> str:
    found = report.advice if isinstance(report, AllAdvice) else []
    return "".join(part("report", "advice", one.report.blocks, one.topic) for one in found)


def odds_html(report: Report) -> dict[str, str]:
    """A roll's odds: in a few words, as one bar, and in full."""
    if not isinstance(report.blocks[0], Chart):
        return {"odds": part("report", "parts", report.blocks[1:])}
    chart, *more = report.blocks
    drawn = {name: part("report", name, chart) for name in ("chance", "band")}
    if more and report.blocks[0].odds.numeric:
        drawn["chance"] = ""  # Its mean may be of hits, and what is beside it has the true ones.
    return drawn | {"odds": part("report", "odds", chart, more)}
