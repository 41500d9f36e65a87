"""Pages drawn in this process, where their work can be counted and any rule can be loaded."""

from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

from boxcars import Campaign, web
from boxcars.campaign import Rulebook
from boxcars.kit.state.actor import GM
from boxcars.web.views import cards
from boxcars.web.views.page import PageContext
from tests.kit.test_screens import MAIL
from tests.table import sample_campaign


def gms_view(campaign):
    request = SimpleNamespace(url=SimpleNamespace(path="/"), headers={})
    seats = SimpleNamespace(people=campaign.people("web"))
    return PageContext(
        SimpleNamespace(
            campaign=campaign, by=GM, seats=seats, seated=True, edition="", request=request
        )
    )


def test_like_follow_ups_are_tried_out_once(monkeypatch):
    with sample_campaign() as books:
        for _ in range(30):
            books.do("xp.critical", character="Troh", skill="Engineering")
        tried, dry_run = [], books.dry_run
        monkeypatch.setattr(books, "dry_run", lambda one: tried.append(one) or dry_run(one))
        strip = gms_view(books).strip([])
        assert len(strip.shown + strip.more) == 30
        assert len(tried) == 5
        assert [one.rolls for one in strip.more[-1].choices] == [False, False, True, False, False]


def test_an_own_rules_pools_stay_on_the_card(tmp_path):
    (tmp_path / "mail.py").write_text(MAIL)
    rulebook = Rulebook([tmp_path / "mail.py"])
    with Campaign.create(None, "Test", ["mail", "xceptional"], rulebook=rulebook) as books:
        books.do("add", name="Bo", pools="Fire 2", xceptional_pools="Rage 3")
        view = gms_view(books)
        card = cards.card(view, view.party[0])
        assert [(one.label, one.text) for one in card.states] == [("Pools", "Fire 2")]
        assert [bar.name for bar in card.bars] == ["Rage"]


def test_the_bundles_are_those_of_the_modules():
    modules = sorted((Path(web.__file__).parent / "scripts").glob("*.js"), key=lambda one: one.name)
    digest = sha256("".join(one.read_text("utf-8") for one in modules).encode()).hexdigest()
    for name in (
        "table.js",
        "feed.js",
        "aiming.js",
        "fight.js",
        "upload.js",
        "lab.js",
        "editor.js",
    ):
        bundle = (Path(web.__file__).parent / "static" / name).read_text("utf-8")
        assert digest in bundle, "Run scripts/editor/build-pages."
