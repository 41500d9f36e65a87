"""What reading and writing both start from. A command that only reads loads no more than this."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from boxcars.campaign.rulebook import Rulebook
from boxcars.campaign.store.entry import Entry
from boxcars.errors import AtTerminal, Command
from boxcars.kit import Actor, Choice, FollowUp, Table
from boxcars.kit.state.documents import Documents, Source

NO_CAMPAIGN = (
    "That needs a campaign. Make one with ",
    Command("new", typed="boxcars new NAME"),
    AtTerminal(", or name one with -c FILE"),
    ".",
)


def open_table(
    rulebook: Rulebook,
    source: Source,
    entry: int,
    by: Actor,
    would_work: Callable[[FollowUp, Choice], bool],
) -> Table:
    documents = Documents(source)
    own = rulebook.of_campaign(documents)
    table = Table(documents, own.working(own.used()), entry, by, rulebook.core)
    table.would_work = would_work
    return table


def new_entry(number: int, campaign: Mapping[str, Any], by: Actor) -> Entry:
    return Entry(
        number=number,
        time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        session=campaign["session"],
        round=campaign["round"],
        by=by.name,
        action="",
    )
