"""The journey that `browsers` runs: a GM and a player use each main page of the table."""

import os
import shutil
import sys
import tempfile
import traceback
from contextlib import ExitStack
from pathlib import Path

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from boxcars import Campaign
from boxcars.campaign.home.sample import seat_sample_fighters
from tests.web.serving import HOST, PATIENCE, Served, named

NOTE_FAULTS = """
window.faults = [];
addEventListener("error", event => faults.push(event.message));
addEventListener("unhandledrejection", event => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", event => faults.push(event.violatedDirective));
"""
# A name that ends in "…" is the start of a longer one.
NAMED = """
const [name, within] = arguments;
const controls = `${within} :is(button, a, summary, label, input[aria-label])`;
return [...document.querySelectorAll(controls)].find(one => {
  const words = (one.getAttribute("aria-label") ?? one.innerText).replace(/\\s+/g, " ").trim();
  const fits = name.endsWith("…") ? words.startsWith(name.slice(0, -1)) : words === name;
  return fits && one.getClientRects().length && !one.matches("[aria-disabled], :disabled");
});
"""
STATE = """
const requests = performance.getEntriesByType("resource").slice(-4).map(one => one.name);
const offline = document.querySelector("#offline")?.textContent;
return {page: location.pathname, hidden: document.hidden, offline, faults: window.faults, requests};
"""
EDITOR = """
const roots = [...document.querySelectorAll("#lab *")].map(one => one.shadowRoot);
return roots.find(Boolean)?.querySelector(".cm-content");
"""


def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(shutil.which("firefox")).resolve())
    options.set_preference("network.dns.localDomains", HOST)
    options.set_preference("network.proxy.type", 0)
    options.set_preference("ui.prefersReducedMotion", 1)
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit(folder):
    # WebKit cannot be told what a name stands for, so it is given a hosts file of its own.
    (folder / "hosts").write_text(f"127.0.0.1 {HOST} localhost\n")
    hosts = {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_HOSTS": str(folder / "hosts")}
    environment = os.environ | hosts | {"no_proxy": HOST, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Screen:
    """One person's browser. Each step waits until it can be taken."""

    def __init__(self, driver):
        self.driver = driver
        driver.file_detector = UselessFileDetector()  # The browser is here, so upload nothing.

    def until(self, step, what):
        wait = WebDriverWait(self.driver, PATIENCE, 0.2, [WebDriverException])
        return wait.until(lambda _: step(), f"Gave up on {what}.")

    def open(self, link):
        self.require_no_faults()
        self.driver.get(named(link))
        self.driver.execute_script(NOTE_FAULTS)
        assert self.driver.execute_script("return isSecureContext") is False

    def require_no_faults(self):
        faults = self.driver.execute_script("return window.faults ?? []")
        assert faults == [], faults

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def press(self, found, what):
        def press():
            if element := found():
                self.driver.execute_script("arguments[0].scrollIntoView({block:'center'})", element)
                element.click()
            return element

        self.until(press, what)

    def tap(self, name, within="body"):
        self.press(lambda: self.driver.execute_script(NAMED, name, within), name)

    def type(self, name, text):
        self.tap(name)
        self.driver.switch_to.active_element.send_keys(text)

    def choose(self, name, option):
        self.tap(name)
        Select(self.driver.switch_to.active_element).select_by_visible_text(option)

    def shows(self, selector, words):
        read = "return document.querySelector(arguments[0])?.textContent.replace(/\\s+/g, ' ')"
        self.until(lambda: words in (self.driver.execute_script(read, selector) or ""), words)

    def enter_dice(self, *faces):
        for face in faces:
            self.tap(str(face), "#pad")
        self.tap("Enter these dice", "#pad")


def join_and_roll(table, gm, phone):
    gm.open(table.gm_link)
    phone.open(table.players_link)
    phone.tap("Play Bram")
    phone.shows("h1", "Bram")
    phone.open(phone.driver.current_url)
    phone.tap("Dice")
    phone.find("#dice-box textarea").send_keys("2d6+1")
    phone.shows("#dice-box [data-slot=odds]", "8")
    phone.tap("Roll", "#dice-box")
    gm.shows("#feed .entry", "Bram rolls 2d6+1")
    phone.tap("Real dice", "#dice-box")
    phone.enter_dice(6, 5)
    for screen in (gm, phone):
        screen.shows("#feed .entry", "Entered dice")
        screen.shows("#feed .entry", "Total 12")


def make_a_character(table, books, phone):
    books.do("rules", game="5e")
    phone.open(f"{table.address}/characters")
    phone.tap("Make a character")
    phone.type("Name", "Ada")
    phone.tap("Cleric")
    phone.tap("Insight")
    phone.tap("Level: one more")
    phone.type("STR", "16")
    phone.choose("Armour", "Scale Mail")
    phone.tap("Simple weapons…")
    phone.tap("Mace +5 to hit, 1d6+3 bludgeoning")
    phone.shows("main", "Level 2")
    phone.tap("Make the character")
    phone.shows("h1", "Ada")
    assert books.sheet("Ada")["counters"]["AC"]["value"] == 15


def fight(books, gm, phone):
    phone.open(phone.driver.current_url)
    phone.tap("Insight +4, trained")
    gm.shows("#feed .entry", "Ada rolls Insight")
    phone.tap("Dismiss")
    books.do("add", name="Ogre", monster=True, counters="HP 40, AC 11")
    books.do("turns.start", characters="Ada, Ogre", dice="18,5")
    gm.shows("#turn", "Ada's turn")
    phone.tap("Real", "[role=tabpanel]")
    phone.tap("Mace…")
    phone.tap("Roll at Ogre")
    phone.enter_dice(12, 1)
    gm.shows("main", "36/40")
    gm.tap("Hurt or heal Ada")
    gm.find("#amount input").send_keys("3")
    gm.tap("Hurt")
    life = books.sheet("Ada")["counters"]["HP"]["max"]
    phone.shows("main", f"{life - 3}/{life}")
    gm.tap("Next turn")
    for screen in (gm, phone):
        screen.shows("#turn", "Ogre's turn")


def the_tables_screen(table, books, screen):
    screen.open(table.screen_link)
    screen.shows("h1", "Ogre's turn")
    books.do("roll", text="1d20 # Stealth", character="Ada", dice="17")
    screen.shows("[aria-label='The latest roll']", "Stealth")


def import_a_party(table, gm, folder):
    (folder / "crew.csv").write_text("name,HP,AC\nZoë,9,12\n", encoding="utf-8")
    gm.open(f"{table.address}/files")
    gm.find("input[type=file]").send_keys(str(folder / "crew.csv"))
    gm.tap("Preview")
    gm.shows("main", "Would import 1 character")
    gm.tap("Import")
    gm.shows("main", "Imported 1 character")


def the_lab(table, screen):
    screen.open(f"{table.address}/lab")
    screen.press(lambda: screen.driver.execute_script(EDITOR), "the editor")
    webdriver.ActionChains(screen.driver).send_keys("4d6kh3").perform()
    screen.shows(".report", "12.24")
    screen.tap("Copy the address")
    screen.shows("#toast", "Copied.")


def main(browser, pictures):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        table = stack.enter_context(Served(folder))
        books = stack.enter_context(Campaign.open(table.open_sample()))
        seat_sample_fighters(books)
        start = {"firefox": firefox, "webkit": webkit}[browser]
        gm, phone = (Screen(stack.enter_context(start(folder))) for _ in range(2))
        gm.driver.set_window_rect(0, 0, 1280, 900)
        phone.driver.set_window_rect(1300, 0, 450, 900)
        try:
            join_and_roll(table, gm, phone)
            make_a_character(table, books, phone)
            fight(books, gm, phone)
            sheet = phone.driver.current_url
            the_tables_screen(table, books, gm)
            import_a_party(table, gm, folder)
            the_lab(table, phone)
            gm.open(table.address)
            phone.open(sheet)
        except Exception:
            traceback.print_exc()
            print("The last entry is:", books.log()[-1].title, flush=True)
            for screen in (gm, phone):
                print(screen.driver.execute_script(STATE), flush=True)
            sys.exit(f"The journey failed in {browser}. Screenshots are in {pictures}.")
        finally:
            # Only now, as WebKit's driver can stop answering after a screenshot.
            for name, screen in (("gm", gm), ("phone", phone)):
                screen.driver.save_screenshot(pictures / f"{browser}-{name}.png")
        assert books.knows("Zoë") and books.verify().ok
        version = gm.driver.capabilities["browserVersion"]
        print(f"The journey passed in {browser} {version}. Screenshots are in {pictures}.")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
