"""Making the files that people import, and reading what came of them."""

import io
import json
import zipfile

from openpyxl import Workbook

from boxcars import Campaign
from boxcars.campaign import exchange


def workbook(*rows, dress=None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    if dress:
        dress(book.active)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def with_sheet_xml(data, change):
    """A workbook whose first sheet was edited in ways that openpyxl would not."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return out.getvalue()


def sheets_of(campaign):
    """As JSON, so that the order of skills and pools counts. Ids and follow-ups do not."""
    party = campaign.party(retired=True)
    return json.dumps([sheet | {"id": None, "waiting": None} for sheet in party], indent=0)


def load(campaign, data, **options):
    data = data.encode() if isinstance(data, str) else data
    return exchange.import_party(campaign, data, "party.csv", **options)


def imported(data, **options):
    """The sheets that a file gives in a new campaign."""
    with Campaign.create(None, "New") as campaign:
        load(campaign, data, **options)
        return sheets_of(campaign)


def first(data, **options):
    return json.loads(imported(data, **options))[0]
