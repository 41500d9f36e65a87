"""Two campaigns that differ only in secrets send a player the same bytes, on every route."""

import asyncio
import io
import pkgutil
import re
import zipfile
from importlib import import_module
from urllib.parse import quote

import httpx
import pytest
from litestar.response import Stream

from boxcars import Campaign
from boxcars.campaign import exchange
from boxcars.web import feed, routes
from boxcars.web.access import limits
from boxcars.web.access.address import Address
from boxcars.web.app import create_app
from boxcars.web.routing import routes_in
from boxcars.web.state import ServerState
from tests.campaign.twins import AVA, twins_for_test
from tests.trials import sized, trial

MODULES = [one.name for one in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}.")]
ROUTES = [route for module in MODULES for route in routes_in(import_module(module))]
NAMES = ["Ava", "Troh", "Troll", "Wight"]
QUERIES = [
    {"after": 0, "q": "xp throw Troh Engineering --target 8"},
    *(
        {"character": name, "session": 1, "limit": 200, "q": f"roll d6 --as {name}"}
        for name in NAMES
    ),
]


class Phone:
    """Ava's player, at a table that is served in this process."""

    def __init__(self, campaign, actor, loop):
        self.campaign, self._loop = campaign, loop
        self.server = ServerState(campaign, Address(8066), lambda _: None)
        self.server.rate = limits.Rate(10**6, 10**6)
        campaign.people("web").give(actor.id, [AVA])
        campaign.local.put("web/invite", "alike")
        self.screen = f"/screen/{self.server.seats.screen()}"
        self.token = f"{actor.id}.{self.server.keys.read().sign('seat', actor.id)}"
        self._client = httpx.AsyncClient(
            transport=httpx.ASGITransport(create_app(self.server)),
            base_url=self.server.address.local,
            headers={"Authorization": f"Bearer {self.token}", "Accept-Encoding": "identity"},
        )

    def send(self, method, path, **details):
        reply = self._loop.run_until_complete(self._client.request(method, path, **details))
        assert reply.status_code not in (401, 429, 500), (path, details, reply.text)
        if reply.content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(reply.content)) as book:  # Its parts have dates.
                return [book.read(one) for one in book.namelist() if one.startswith("xl/")]
        headers = {name: one for name, one in reply.headers.items() if name != "content-length"}
        return reply.status_code, headers, reply.text.splitlines()

    def events(self, after):
        listener = feed.Listener(self.token, self.campaign.edition(), after, cards=None)
        return [events for _, events in feed.news(self.server.seats, [listener])]


@pytest.fixture
def tables(monkeypatch, tmp_path):
    monkeypatch.setattr(Campaign, "edition", lambda _: "either")
    loop = asyncio.new_event_loop()
    with twins_for_test(monkeypatch, 2, tmp_path) as twins:
        phones = {one: Phone(one, twins.ava, loop) for one in twins.both}
        yield twins, phones
    loop.run_until_complete(loop.shutdown_default_executor())
    loop.close()


def addresses(route, campaign):
    """A route's path, with each value that its one variable part could have."""
    if not (part := re.search(r"\{(\w+):\w+\}", route.path)):
        return [route.path]
    ids = [one["id"][1:] for one in campaign.party(retired=True)]
    values = {
        "action": [one.name for one in campaign.actions()],
        "follow_up": [one.id for one in campaign.waiting()] or ["1.1"],
    }.get(part[1], [*ids, "Troll", "move"])
    return [route.path.replace(part[0], quote(value)) for value in values]


def test_every_page_and_download(tables):
    twins, phones = tables
    twins.play(50)
    twins.alike(lambda campaign: phones[campaign].events(0))
    gets = [one for one in ROUTES if one.method == "GET"]
    answered = set()
    gets = [one for one in gets if not one.path.startswith("/screen/")]  # It has its own link.
    for route in (one for one in gets if one.signature.return_annotation is not Stream):
        paths = addresses(route, twins.both[0])
        queries = [{}] if len(paths) > 1 or route.path == "/openapi.json" else [{}, *QUERIES]
        queries += [{"kind": kind} for kind in exchange.EXPORTS if route.path == "/export"]
        for path, query in ((path, query) for path in paths for query in queries):
            twins.transcript.append(f"GET {path} {query}")
            status, *_ = twins.alike(
                lambda one, path=path, query=query: phones[one].send("GET", path, params=query)
            )
            answered |= {route.path} if status == 200 else set()
    assert {"/sheet/{id:str}", "/log", "/export", "/ui/news", "/api/party"} <= answered


@trial
def test_the_tables_screen(tables):
    twins, phones = tables
    for _ in range(sized(6, 40)):
        cursors = {one: one.log(limit=1)[0].entry for one in twins.both}
        twins.play(5)
        status, _, page = twins.alike(lambda one: phones[one].send("GET", phones[one].screen))
        assert status == 200 and any("Troll" in line or "Ava" in line for line in page)
        twins.alike(
            lambda one, cursors=cursors: phones[one].send(
                "GET", f"{phones[one].screen}/news", params={"after": cursors[one]}
            )
        )


def bodies(route, request):
    body = {"arguments": request.arguments, "dice": request.dice, "hidden": request.hidden}
    if "{follow_up" in route.path and request.dice is None:
        body["dice"] = []  # The follow-up may be a roll, which would fall differently in each.
    if route.path.startswith("/api/ask/"):
        body["dice"] = None  # Odds refuse dice.
    if route.path == "/ui/odds":
        return {"rolls": [body | {"action": request.action}]}
    return body if route.path.startswith("/api/") else body | {"action": request.action}


@trial
def test_every_request_that_a_page_or_a_program_can_send(tables):
    twins, phones = tables
    posts = [one for one in ROUTES if one.method == "POST" and one.who != "gm"]
    answered = set()
    for place, route in enumerate(posts):
        twins.play(3)
        # Each route is sent every roll, and a share of the rest.
        actions = enumerate(twins.both[0].actions())
        for action in (one for n, one in actions if one.rolls or (n + place) % sized(18, 3) == 0):
            path = route.path.replace("{action:str}", action.name)
            path = path if "{" not in path else addresses(route, twins.both[0])[-1]
            twins.transcript.append(f"POST {path}")
            status, _, reply = twins.alike(
                lambda one, request, path=path, route=route: phones[one].send(
                    "POST", path, json=bodies(route, request)
                ),
                twins.avas(action),
            )
            answered |= {route.path} if status == 200 else set()
            if "Cannot read the request" in reply[0]:
                break
    assert {"/api/do/{action:str}", "/api/ask/{action:str}", "/ui/do", "/ui/pad"} <= answered
    twins.alike(lambda campaign: phones[campaign].send("GET", "/ui/news", params={"after": 0}))
