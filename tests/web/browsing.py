"""Devices round a table, and the things that people do on them."""

from playwright.sync_api import expect

from tests.web.serving import PATIENCE, named

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}


class Room:
    """A script that crashes or breaks the content security policy fails the test."""

    def __init__(self, browser):
        self._browser = browser
        self._faults = []
        self._contexts = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for context in self._contexts:
            context.close()
        assert self._faults == []

    def open(self, link, device=PHONE):
        self._contexts.append(self._browser.new_context(**device, reduced_motion="reduce"))
        page = self._contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", self._faults.append)
        page.on(
            "console", lambda said: "Content Security" in said.text and self._faults.append(said)
        )
        page.on("dialog", lambda question: question.accept())
        page.goto(named(link))
        return page

    def gm(self, table):
        return self.open(table.gm_link, LAPTOP)

    def player(self, table, name):
        page = self.open(table.players_link)
        tap(page, f"Play {name}")
        expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
        page.wait_for_load_state()
        return page


def tap(within, name, role="button"):
    within.get_by_role(role, name=name, exact=True).click()


def real_dice(page, *faces, button="Real dice"):
    tap(page, button)
    pad = page.locator("#pad")
    for face in faces:
        tap(pad, str(face))
    tap(pad, "Enter these dice")
    expect(pad).to_be_hidden()


def latest(page):
    return page.locator("#feed .entry").first


def counter(within, name):
    return within.locator(".counters div", has_text=name).locator("dd")


def entries_shown(page):
    return page.locator("#feed .entry").evaluate_all("all => all.map(one => +one.dataset.entry)")
