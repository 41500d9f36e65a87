"""Those who wait offstage, found by part of a name."""

from collections import Counter

import msgspec

from boxcars.campaign.views.sheets import SheetView, sheet_view
from boxcars.kit import Table
from boxcars.kit.play.cast import CHARACTER, id_order
from boxcars.kit.play.common import CORE
from boxcars.text import loose


class Bestiary(msgspec.Struct, frozen=True):
    """One page of the characters offstage who fit what was typed."""

    found: list[SheetView]
    total: int
    groups: dict[str, int]
    """The groups that fit, each with the number of its members who are offstage."""


def search(table: Table, offstage: dict[str, str], typed: str, skip: int, limit: int) -> Bestiary:
    """A name fits if it holds each word. Those that start so come first, and then by alphabet.

    `offstage` has the names by id, so that only the sheets on the page are opened.
    """
    words, whole = [loose(word) for word in typed.split()], loose(typed)

    def fits(name: str) -> bool:
        return all(word in name for word in words)

    def stored(field: str, *path: str) -> dict[str, object]:
        keys = table.documents.having(field)
        return {x.removeprefix(CHARACTER): table.documents.value_at((x, *path)) for x in keys}

    retired = stored("retired", "retired")
    names = {id: loose(name) for id, name in offstage.items() if retired.get(id) is not True}
    found = [id for id, name in names.items() if fits(name)]
    found.sort(key=lambda id: (not names[id].startswith(whole), names[id], id))
    grouped = stored("group", CORE, "group")
    ids = sorted(grouped.keys() & names.keys(), key=id_order)
    groups = Counter(str(grouped[id]) for id in ids if grouped[id])
    return Bestiary(
        [sheet_view(table, table.cast[id]) for id in found[skip : skip + limit]],
        len(found),
        {group: size for group, size in groups.items() if fits(loose(group))},
    )
