"""The wheel and a git URL install into clean environments, and boxcars runs there."""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.trials import sized, trial

ROOT = Path(__file__).parent.parent
PATIENCE = 900
# The 10 hits only with the class's proficiency, and the d6 is known only from the game's list.
FIFTH_EDITION = [
    "new Barrow --game 5e",
    "add Odo --class 'Cleric 3' --abilities 'STR 16'",
    "learn Odo Mace",
    "add Imp --monster --counters 'HP 20, AC 15'",
    "roll Mace --as Odo --at Imp --dice 10,4",
]
OTHER_PAGES = [
    *["{screen}", "/move?character=Odo&name=Mace", "/block?character=Imp", "/make", "/characters"],
    *["/learn?character=Odo", "/level?character=Odo", "/bestiary", "/encounter", "/tables"],
    *["/log", "/more", "/invite", "/settings", "/campaigns", "/files", "/import", "/editor"],
    *["/rules/vsd6", "/scripts/tutorial", "/scripts/anydice"],
]


def run(*words, cwd):
    ran = subprocess.run(
        [*map(str, words)], cwd=cwd, capture_output=True, text=True, timeout=PATIENCE
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def committed(folder):
    """A repository of the checkout as it stands, so that uncommitted work is tested too."""
    repository = folder / "boxcars.git"
    run("git", "init", "--bare", repository, cwd=folder)
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}"]
    run(*git, "-c", "core.compression=0", "add", "--all", cwd=ROOT)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run(*git, *author, "commit", "-m", "The checkout", cwd=ROOT)
    return repository


def git_url(folder):
    return f"git+{committed(folder).as_uri()}"


def wheel(folder):
    """Built from a source archive of a clone, so a file that either leaves out is missed."""
    run("git", "clone", committed(folder), "clone", cwd=folder)
    isolation = sized(["--no-isolation"], [])
    run(sys.executable, "-m", "build", *isolation, "--outdir", "dist", "clone", cwd=folder)
    return next(folder.glob("dist/*.whl"))


def install(requirement, folder):
    """The short trial borrows this environment's libraries, and fetches nothing."""
    run(sys.executable, "-m", "venv", "--without-pip", "clean", cwd=folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "clean/bin/python"]
    libraries = sized(["--no-deps"], ["-c", ROOT / "constraints.txt"])
    run(*pip, "install", "--no-compile", *libraries, requirement, cwd=folder)
    (packages,) = folder.glob("clean/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sized(sysconfig.get_path("purelib"), ""))
    return folder / "clean/bin/boxcars"


def files_in(folder):
    found = (path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file())
    return {path for path in found if "__pycache__" not in path.parts}


@contextmanager
def served(boxcars, folder):
    """The table's links, and a way to fetch as its GM. A missing page or file raises."""
    browser = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
    )

    def get(address):
        with browser.open(urljoin(links["address"], address), timeout=PATIENCE) as reply:
            return reply.read().decode()

    serve = [boxcars, "serve", "--port", "0", "--json"]
    with subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            links = json.loads(server.stdout.readline())
            yield links, get
        finally:
            server.terminate()


def files_named(pages, get):
    """The styles, scripts and pictures that the pages name, and what those scripts import."""
    wanted, files = set(re.findall(r'(?:src|href)="(/static/[^"#]+)', "".join(pages))), {}
    while wanted:
        address = wanted.pop()
        files[address] = get(address)
        imports = re.findall(r'(?:from|import\(?)"(\./[^"]+)"', files[address])
        wanted |= {urljoin(address, name) for name in imports} - files.keys()
    return {address.split("/", 3)[3]: text for address, text in files.items()}


def visit_the_table(boxcars, folder, package):
    with served(boxcars, folder) as (links, get):
        desk, lab = get(links["gm"]), get("/lab")
        assert "Barrow" in desk and "Hold and reroll" in lab
        sheet = get(re.search(r'href="(/sheet/[^"]+)"', desk)[1])
        assert "Mace" in sheet
        others = [get(page.format(**links)) for page in sized([], OTHER_PAGES)]
        files = files_named([desk, lab, sheet, *others], get)
    assert all(files.values()) and len(files["vendor/codemirror.js"]) > 100_000
    scripts = {path.name for path in package.glob("web/static/*.js")}
    assert sized({"table.js", "upload.js"}, scripts) <= files.keys()
    assert any(name.endswith(".css") for name in files)


@pytest.mark.parametrize("source", sized([wheel], [wheel, git_url]))
@trial
def test_a_clean_install_runs(source, tmp_path, monkeypatch):
    for name in [name for name in os.environ if re.match("GIT_|PYTHONPATH", name)]:
        monkeypatch.delenv(name)
    # The user's own git settings, such as signing and hooks, have no place in a scratch commit.
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    boxcars = install(source(tmp_path), tmp_path)
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()

    where = "import boxcars; print(boxcars.__file__)"
    package = Path(run(boxcars.with_name("python"), "-c", where, cwd=elsewhere).strip()).parent
    assert package.is_relative_to(tmp_path)
    assert files_in(ROOT / "src" / "boxcars") - files_in(package) == set()
    assert files_in(ROOT / "docs" / "scripts") == files_in(package / "manual" / "scripts")
    assert "The books are sound" in run(boxcars, "demo", cwd=elsewhere)
    for rule in ("vsd6", "xp", "locus", "xceptional"):
        heading = (ROOT / "docs" / "rules" / f"{rule}.md").read_text().splitlines()[0]
        explained = " ".join(run(boxcars, "explain", rule, cwd=elsewhere).split())
        assert heading.lstrip("# ") in explained
        assert "ruling" in explained.lower()

    run(boxcars, "new", "Spinward", cwd=elsewhere)
    run(boxcars, "add", "Troh", "--upp", "7E8965", cwd=elsewhere)
    assert "crew.xlsx" in run(boxcars, "export", "party", "crew.xlsx", cwd=elsewhere)

    (elsewhere / "best.dice").write_text("ask n = 2\nlet pool = n d6\nhighest(pool)\n")
    assert "161/36" in run(boxcars, "odds", "--file", "best.dice", "--json", cwd=elsewhere)
    run(boxcars, "rules", "--add", "move", cwd=elsewhere)
    assert "Weak hit" in run(boxcars, "move", "make", "Troh", "--dice", "3,4", cwd=elsewhere)
    program = "output [highest 1 of 2d6]"
    assert "161/36" in run(boxcars, "odds", program, "--json", cwd=elsewhere)

    for line in FIFTH_EDITION:
        said = run(boxcars, *shlex.split(line), cwd=elsewhere)
    assert "Odo attacks Imp with Mace" in said and "20 → 13" in said, said

    visit_the_table(boxcars, elsewhere, package)
