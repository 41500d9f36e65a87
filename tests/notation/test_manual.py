import doctest
import re
from pathlib import Path

import pytest

from boxcars.notation.reader import parse
from tests.table import boxcars

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS / "notation.md", DOCS / "odds-lab.md"]
NOTATION, LAB = (page.read_text(encoding="utf-8") for page in PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_terminal_examples():
    examples = re.findall(r"```console\n\$ boxcars (.*)\n([^`]*)```", NOTATION + LAB)
    assert examples
    for line, shown in examples:
        ran = boxcars(line)
        assert (ran.out + ran.err).split() == shown.split()


def test_the_labs_commands_run():
    lines = re.findall(r"\| `boxcars (odds .*)` \|", LAB)
    assert {boxcars(line).status for line in lines} == {0}


def test_the_notations_examples_read():
    examples = [
        text for text in re.findall(r"`([^`\n]+)`", NOTATION) if re.search(r"d[0-9%F]", text)
    ]
    assert len([parse(text) for text in examples]) > 50
