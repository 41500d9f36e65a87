"""The web application: its routes, and how errors are answered."""

import logging
from typing import Any

from litestar import Litestar, Request, Response
from litestar.config.compression import CompressionConfig
from litestar.datastructures import State
from litestar.exceptions import HTTPException
from litestar.types import ASGIApp

from boxcars.campaign import exchange
from boxcars.errors import BoxcarsError, NotAllowed, StorageError
from boxcars.web.access import limits
from boxcars.web.access.guard import guarded
from boxcars.web.context import NoSeat, SeatedElsewhere
from boxcars.web.routes import (
    api,
    campaigns,
    controls,
    editor,
    fight,
    files,
    importing,
    invites,
    lab,
    making,
    move_making,
    openapi,
    pages,
    preparing,
    tables,
    television,
)
from boxcars.web.routes.replacing import Unconfirmed
from boxcars.web.routing import Route, routes_in
from boxcars.web.state import ServerState
from boxcars.web.views import render
from boxcars.web.views.wording import page_words

_STATUS = (
    (Unconfirmed, 409),
    (NoSeat, 401),
    (NotAllowed, 403),
    (limits.TooMany, 429),
    (StorageError, 503),
    (BoxcarsError, 400),
)
_WORDS = {
    404: "There is nothing at this address. Check it, or start from the first page.",
    405: "This address does not take that kind of request. See /openapi.json.",
    413: f"That is too large. A request may hold {limits.MAX_BODY // 10**3} KB, an import "
    f"{exchange.MAX_BYTES // 10**6} MB, and a campaign's {limits.MAX_RESTORE // 10**6} MB.",
}


def _explain(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    if isinstance(error, BoxcarsError):
        status = next(status for kind, status in _STATUS if isinstance(error, kind))
        # Programs get the wording that they know from the command line and the library.
        for_program = request.url.path.startswith("/api/")
        rulebook = request.app.state.server.rulebook
        message = str(error) if for_program else page_words(error, rulebook)
    elif isinstance(error, HTTPException) and error.status_code < 500:
        status, message = error.status_code, _WORDS.get(error.status_code, error.detail)
    else:
        # Not the address: it may hold a secret.
        logging.getLogger(__name__).error("A request failed.", exc_info=error)
        status, message = 500, "boxcars has a fault here. The GM's terminal has the details."
    headers = {429: {"Retry-After": "1"}, 401: {"WWW-Authenticate": "Bearer"}}.get(status)
    if "text/html" not in request.headers.get("accept", ""):
        return Response({"error": message}, status_code=status, headers=headers)
    elsewhere = isinstance(error, SeatedElsewhere)
    page = render.template("trouble.html", status=status, message=message, elsewhere=elsewhere)
    return Response(page, status_code=status, headers=headers, media_type="text/html")


def routes() -> list[Route]:
    for_programs, for_files = (api, openapi), (files, importing, tables)
    for_pages = campaigns, controls, editor, fight, invites, lab, pages, preparing, television
    modules = (*for_programs, *for_files, *for_pages, making, move_making)
    return [one for module in modules for one in routes_in(module)]


def create_app(server: ServerState) -> ASGIApp:
    app = Litestar(
        [pages.static, *(one.handler() for one in routes())],
        state=State({"server": server}),
        exception_handlers={Exception: _explain},
        # Pages only. Streams must not be held back, and a compressed secret shows in the length.
        compression_config=CompressionConfig(
            "gzip", gzip_compress_level=6, exclude="^/(api|ui|static|invite|screen|export|backup)"
        ),
        openapi_config=None,
        logging_config=None,
    )
    return guarded(app, server.address)
