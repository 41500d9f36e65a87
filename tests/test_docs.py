"""The manual's examples run, its links lead somewhere, and it leaves no command out."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from boxcars import distribution
from boxcars.errors import TooLarge
from boxcars.notation.odds import plan
from boxcars.notation.reader import parse
from boxcars.odds.budget import for_question
from boxcars.odds.sums.planner import Planner
from scripts.references import NOTICE, pages
from tests.table import boxcars, every_command

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


@pytest.fixture
def scratch(night, tmp_path, monkeypatch):
    """A folder with the examples in it and the sample campaign in use."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("sh")
def test_the_commands_run(page, scratch, monkeypatch):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    for words in filter(None, (shlex.split(line, comments=True) for line in lines)):
        if words[0] == "export":
            monkeypatch.setenv(*words[1].split("=", 1))
            continue
        assert words[0] in ("boxcars", "./run"), words
        if words[1] in ("new", "use"):
            monkeypatch.delenv("BOXCARS_CAMPAIGN", raising=False)
        command, target = (words[:-2], words[-1]) if words[-2] == ">" else (words, os.devnull)
        ran = boxcars("", *command[1:])
        assert ran.status == 0, (words, ran.err)
        Path(target).write_text(ran.out)


@pages_with("python")
def test_the_python_runs(page, scratch):
    script = Path("page.py")
    script.write_text("\n".join(blocks(page, "python")))
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_the_tutorial_shows_the_example_as_it_is():
    example = (ROOT / "examples" / "moves.py").read_text()
    shown = "\n\n".join(blocks(ROOT / "docs" / "python-rules.md", "python"))
    assert example.partition("\n\n")[2] == shown


@each_page
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings}


@each_page
def test_the_links_to_sections_find_their_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text())
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [(file.name, anchor) for file, anchor in targets if anchor not in anchors(file)] == []


def test_the_rolls_that_the_limits_name_fall_on_their_side_of_them():
    page = (ROOT / "docs" / "limits.md").read_text()
    reached = re.findall("`(.+?)`", page.partition("Exact odds reach")[2].partition("\n\n")[0])
    refused = re.findall("`(.+?)`", page.partition("| Shape | Refused |")[2].partition("\n\n")[0])
    assert reached and refused
    for text in reached:
        plan(Planner(for_question()), parse(text).expressions[0].root, None)
    for text in refused:
        with pytest.raises(TooLarge):
            distribution(text)


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_the_references_are_as_the_code_would_write_them():
    stale = [file.name for file, text in pages().items() if file.read_text("utf-8") != text]
    assert stale == [], "Run python -m scripts.references."


def test_every_command_is_in_the_reference():
    reference = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert [one for one in every_command() if one and f"### {one}\n" not in reference] == []


def test_the_manual_stays_short():
    written = [page.read_text("utf-8") for page in PAGES]
    assert sum(len(text.split()) for text in written if NOTICE not in text) <= 26_500
