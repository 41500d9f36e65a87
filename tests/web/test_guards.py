"""Who may do and see what, and how much."""

import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from boxcars.campaign import Request, exchange
from boxcars.errors import Refusal
from boxcars.web.access import limits
from boxcars.web.access.address import Address, listen
from boxcars.web.access.keys import KeyFile
from boxcars.web.access.seats import MAX_SEATS, SeatKeys
from tests.web.serving import Served, do, following, secret_of

PLAYERS_PAGES = "/ /characters /sheet/3.1 /sheet/4.1 /log /log?character=Troh /more /files /import"
PLAYERS_DATA = "/api/party /api/log /api/waiting /api/sheet?character=Ava /ui/news?after=0"
GM_PAGES = (
    "/invite /settings /campaigns /backup /export?kind=campaign /bestiary /ui/bestiary "
    "/encounter?name=Raid /block?character=Troll"
)
GM_POSTS = (
    "/ui/verify /ui/renew/gm /ui/renew/players /ui/campaign/new /ui/campaign/sample "
    "/ui/campaign/open /ui/campaign/restore"
)


def test_a_player_acts_only_for_their_own_character(table, books):
    table.player("Troh")
    ava, troh = table.player("Ava"), books.sheet("Troh")["id"]
    roll = {"text": "1d6", "character": "Ava"}
    refused = [
        do(ava, "roll", text="1d6", character="Troh"),
        do(ava, "xp.award", character="Ava"),
        do(ava, "set", character="Ava", xp=9),
        do(ava, "add", name="Bo", locus=99),
        do(ava, "undo"),
        do(ava, "end.round"),
        ava.post("/api/do/roll", json={"arguments": roll, "seed": 1}),
        ava.post("/ui/do", json={"action": "roll", "arguments": roll, "seed": 1}),
        ava.post("/ui/save", json={"arguments": roll | {"character": "Troh"}}),
        ava.post("/ui/save", json={"arguments": {"text": "1d6"}}),
        ava.post("/ui/release", json={"character": troh}),
        ava.get("/api/sheet?character=Troll"),
        *map(ava.get, GM_PAGES.split()),
        *map(ava.post, GM_POSTS.split()),
    ]
    assert [str(one.url) for one in refused if one.status_code != 403] == []
    assert books.info()["latest"] == 4


def test_a_stranger_gets_nothing_but_the_lab(table):
    seat = table.join().partition(".")[0]
    for token in ("", "gm", f"{seat}.", secret_of(table.players_link)):
        stranger = table.client(token)
        paths = [*PLAYERS_PAGES.split(), *PLAYERS_DATA.split(), *GM_PAGES.split(), "/api/events"]
        assert {stranger.get(path).status_code for path in paths} == {401}
    for path in ("/gm/wrong", "/join/wrong", f"/gm/{secret_of(table.players_link)}"):
        assert stranger.get(path).status_code == 403
    assert "Spinward" not in stranger.get("/lab?q=vsd6+roll+Ava").text


def test_hidden_rolls_and_notes_reach_no_other_player_by_any_route(table, books):
    ava, troh = table.player("Ava"), table.player("Troh")
    with following(ava) as data, following(ava, "/ui/events") as cards:
        for name in ("Ava", "Troll"):
            books.do("set", character=name, notes="xyzzy", armor=1)
        books.do("set", character="Ava", notes="xyzzy alone")
        books.perform(Request("roll", {"text": "1d6 # xyzzy"}, hidden="gm"))
        books.do("undo")
        hidden = {"arguments": {"text": "1d6>7 # xyzzy", "character": "Troh"}, "hidden": "gm"}
        assert "xyzzy" in troh.post("/api/do/roll", json=hidden).text
        blind = {"arguments": {"text": "1d6 # xyzzy", "character": "Ava"}, "hidden": "blind"}
        seen = [ava.post("/api/do/roll", json=blind).text]
        seen += [ava.post("/ui/do", json=blind | {"action": "roll"}).text]
        last = books.do("xp.award", character="Ava").entry
        for stream in (data, cards):
            events = [next(stream)[1] for _ in range(3)]
            assert [one["entry"] for one in events] == [5, 6, last]
            seen.append(str(events))
    exports = [f"/export?kind={kind}" for kind, one in exchange.EXPORTS.items() if not one.gm]
    for path in [*PLAYERS_PAGES.split(), *PLAYERS_DATA.split(), *exports, "/form/add"]:
        seen.append(ava.get(path, follow_redirects=True).raise_for_status().text)
    assert [text for text in seen if "xyzzy" in text] == []
    assert "xyzzy" in table.gm().get("/").text


def test_a_roll_whose_cost_would_give_it_away_cannot_be_blind(table):
    draw = {"arguments": {"character": "Troh", "skill": "Engineering"}, "hidden": "blind"}
    assert "cannot be blind" in table.player("Troh").post("/api/do/xp.draw", json=draw).text


def test_no_secret_is_in_the_campaign_file_or_an_export(table):
    secrets = [table.join().partition(".")[2], *map(secret_of, (table.gm_link, table.players_link))]
    files = [table.gm().get(path).content for path in ("/backup", "/export?kind=campaign")]
    assert all(len(one) >= 24 and one.encode() not in b"".join(files) for one in secrets)
    mode = (table.home / "web-keys.json").stat().st_mode
    assert mode & 0o077 == 0 or sys.platform == "win32"


def test_renewing_a_link_shuts_out_those_who_had_only_that(table):
    gm, seated, idle, old_link = table.gm(), table.player("Ava"), table.player(), table.players_link
    with following(idle) as stream:
        gm.post("/ui/renew/players").raise_for_status()
        table.read_links()
        assert list(stream) == [("reset", {})]
    assert table.client().get(old_link).status_code == 403
    assert [one.get("/api/party").status_code for one in (seated, idle)] == [200, 401]
    with following(gm) as stream:
        renewed = gm.post("/ui/renew/gm")
        table.read_links()
        assert list(stream) == [("reset", {})]
    assert renewed.cookies["boxcars-gm"] == secret_of(table.gm_link)
    assert [one.get("/api/party").status_code for one in (gm, table.gm())] == [401, 200]


def test_other_origins_and_host_names_are_refused(table):
    browser = table.client()
    entered = browser.get(table.gm_link)
    assert re.search("HttpOnly.*SameSite=lax", entered.headers["set-cookie"])
    roll = {"url": "/api/do/roll", "json": {"arguments": {"text": "1d6"}}}
    for origin in ("http://elsewhere.test", "null", "http://127.0.0.1:1"):
        assert browser.post(**roll, headers={"Origin": origin}).status_code == 403
    assert browser.post(**roll).status_code == 403
    assert browser.get("/", headers={"Host": "elsewhere.test"}).status_code == 403
    assert browser.post(**roll, headers={"Origin": table.address}).status_code == 200
    for path in ("/", "/nowhere", "/api/party"):
        assert browser.get(path).headers["content-security-policy"].startswith("default-src 'self'")


@pytest.mark.parametrize(
    ("host", "alone", "on_lan"),
    [
        ("localhost:8066", True, True),
        ("[::1]:8066", True, True),
        ("Table.Example.org.", True, True),
        ("192.168.1.20:8066", False, True),
        ("192.168.1.20.example.org", False, False),
        ("[", False, False),
        ("", False, False),
    ],
)
def test_which_names_are_answered(host, alone, on_lan):
    found = [Address(1, lan=lan, names=["https://table.example.org/"]) for lan in (False, True)]
    assert [one.answers_to(host) for one in found] == [alone, on_lan]


def test_it_listens_on_this_machine_alone_until_asked():
    with listen(0, lan=False) as own, listen(0, lan=True) as shared:
        assert (own.getsockname()[0], shared.getsockname()[0]) == ("127.0.0.1", "0.0.0.0")
        with pytest.raises(Refusal, match="it is in use"):
            listen(own.getsockname()[1], lan=False)


def test_peoples_text_stays_text(table, books):
    name = "<i>'\"{{7*7}}"
    books.do("add", name=name, skills={name: 1}, pools={name: 2}, notes=name, critical_die=name)
    books.do("xceptional.check", character=name, trait="2", dice="5,5")
    gm = table.gm()
    for path in ("/", "/sheet/5.1", "/log", "/characters", "/form/set", "/lab", "/more", "/block"):
        text = (
            gm.get(path, params={"character": name, "q": f"1d6 # {name}"}).raise_for_status().text
        )
        assert "<i>'" not in text
    assert "&lt;i&gt;&#39;&#34;{{7*7}}" in gm.get("/").text


def test_the_rate_is_limited_for_each_person(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(limits, "monotonic", lambda: now[0])
    rate = limits.Rate()
    for allowed in (limits.REQUEST_BURST, limits.REQUESTS_A_SECOND):
        for _ in range(allowed):
            rate.spend("eager")
        with pytest.raises(limits.TooMany, match="50 requests a second"):
            rate.spend("eager")
        rate.spend("patient")
        now[0] += 1


def test_seats_are_limited_and_idle_ones_make_way(campaign, tmp_path):
    seats = SeatKeys(campaign, KeyFile(tmp_path))
    tokens = [seats.join(seats.invite()) for _ in range(MAX_SEATS)]
    seats.claim(seats.actors(tokens[:1])[0], "Ava")
    tokens.append(seats.join(seats.invite()))
    assert [at for at, one in enumerate(seats.actors(tokens)) if one is None] == [1]


def test_heavy_odds_hold_up_no_roll(table):
    ava, asked = table.player("Ava"), limits.MAX_QUESTIONS + 1
    heavy = {"arguments": {"text": "10d6!kh3", "samples": 60_000}}
    with ThreadPoolExecutor(asked) as pool:
        waiting = [pool.submit(ava.post, "/api/ask/odds", json=heavy) for _ in range(asked)]
        assert next(as_completed(waiting)).result().status_code == 429
        assert do(ava, "roll", text="1d6").status_code == 200
        assert not all(one.done() for one in waiting)


def test_a_declared_roll_whose_mean_is_heavy_is_refused_at_once(table):
    declared = do(table.player("Ava"), "roll", text="500d100kh250", character="Ava", locus=True)
    assert "Roll them instead" in declared.json()["error"]


def test_a_phone_that_drops_in_mid_request_is_no_fault_and_stopping_is_quiet(tmp_path):
    with Served(tmp_path) as table, ThreadPoolExecutor(limits.MAX_QUESTIONS + 1) as pool:
        with socket.create_connection(("127.0.0.1", table.port)) as phone:
            phone.sendall(
                b"POST /api/join HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
            )
        stranger, heavy = table.client(), "/lab?q=10d6!kh3&samples=200000"
        asked = [pool.submit(stranger.get, heavy) for _ in range(limits.MAX_QUESTIONS + 1)]
        assert "still being worked out" in next(as_completed(asked)).result().text
        table.process.terminate()
        assert {one.result().status_code for one in asked} == {200}


def test_the_first_page_is_small(table):
    for client in (table.gm(), table.player("Ava")):
        page = client.get("/", follow_redirects=True)
        assets = set(re.findall(r'"(/static/[^"#]+)', page.text))
        assert len(assets) == 5
        replies = [page, *(client.get(one).raise_for_status() for one in assets)]
        assert sum(one.num_bytes_downloaded for one in replies) < 35_000


def test_style_sheets_are_joined_only_if_each_is_known_and_named_once(table):
    def sheet(names):
        return table.client().get(f"/static/any/{names}.css")

    assert sheet("gm+fight").content == sheet("gm").content + sheet("fight").content
    assert {sheet(names).status_code for names in ("gm+gm", "gm+other", "gm+")} == {404}
