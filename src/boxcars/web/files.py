"""Data in and out: import, exports, backup, restore, and the audit."""

import asyncio
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from boxcars.campaign import Campaign, exchange, home
from boxcars.campaign.exchange.archive import name_in
from boxcars.errors import Refusal, StorageError
from boxcars.web import render
from boxcars.web.backstage import free_file, open_instead
from boxcars.web.limits import MAX_RESTORE
from boxcars.web.shell import page
from boxcars.web.visit import Reply, Visit, route


@route("GET /files")
def files(visit: Visit) -> Reply:
    exports = {kind: one for kind, one in exchange.EXPORTS.items() if visit.by.gm or not one.gm}
    return page(visit, "files.html", exports=exports)


def _download(file: exchange.File) -> Reply:
    disposition = f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"
    kind = file.media_type.partition(";")[0]
    return Reply(file.data, media_type=kind, headers={"content-disposition": disposition})


@route("GET /export")
def export(visit: Visit) -> Reply:
    kind = visit.text("kind")
    session = visit.text("session") if kind == "recap" else ""
    return _download(exchange.export(visit.campaign, kind, by=visit.by, session=session or None))


@route("GET /backup", "gm")
def backup(visit: Visit) -> Reply:
    assert visit.campaign.path
    with TemporaryDirectory() as folder:
        copy = Path(folder) / f"{visit.campaign.path.stem}-{time.strftime('%Y-%m-%d')}.boxcars"
        with Campaign.open(visit.campaign.path) as own:
            own.backup(copy)
        return _download(exchange.File(copy.name, "application/vnd.sqlite3", copy.read_bytes()))


@route("POST /ui/import", "gm", largest=exchange.MAX_BYTES)
def import_party(visit: Visit) -> dict[str, Any]:
    done = exchange.import_party(
        visit.campaign,
        visit.body,
        visit.text("file"),
        dry_run=visit.text("dry_run") == "on",
        roll_locus=visit.text("roll_locus") == "on",
        monsters=visit.text("monsters") == "on",
        sheet=visit.text("sheet") or None,
        encoding=visit.text("encoding") or None,
        key=visit.text("key") or None,
    )
    return {"fill": {"report": render.report_html(done.report)}}


def _restored(data: bytes, file: str) -> Campaign:
    if not data.startswith(b"SQLite format"):
        return exchange.restore(data, free_file(name_in(data)))
    with TemporaryDirectory(dir=home.made_folder()) as folder:
        copy = Path(folder) / "upload"
        try:
            copy.write_bytes(data)
            with Campaign.open(copy) as uploaded:
                path = free_file(uploaded.info()["name"])
                uploaded.backup(path)
        except OSError as error:
            raise StorageError(f"Cannot keep {file}: {error.strerror}. Free some space.") from error
        except StorageError as error:
            raise Refusal(str(error).replace(str(copy), file)) from error
    return Campaign.open(path)


@route("POST /ui/campaign/restore", "gm", largest=MAX_RESTORE, any_time=True)
async def restore(visit: Visit) -> dict[str, Any]:
    made = await asyncio.to_thread(_restored, visit.body, visit.text("file"))
    return await open_instead(visit, made)


@route("POST /ui/verify", "gm")
def verify(visit: Visit) -> dict[str, Any]:
    return {"fill": {"report": render.part("report", "audit", visit.campaign.verify())}}
