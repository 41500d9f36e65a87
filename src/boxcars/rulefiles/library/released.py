"""Each version of each library rule that a campaign may hold. An unedited one reads as today's."""

import re
from functools import lru_cache
from hashlib import sha256

import msgspec

from boxcars.errors import Refusal
from boxcars.rulefiles import library
from boxcars.rulefiles.parsing import game_keys, structure_of
from boxcars.rulefiles.source import FileText

VERSIONS = {
    "blades": ("2538bd256226", "22ba2d790949"),
    "deathsaves": ("57f49f6a9320", "ee9188e59e14", "c9fdba7584de", "dea4ba608de4"),
    "fate": ("5cccc9f29ed0", "031df9014387", "3d9e3da10556", "ba7194cfb2ca"),
    "genesys": ("ef9f6bb2ea51", "b59e36a570ff"),
    "ironsworn": ("9c6ad83de226", "bf266bc21750", "a283d531c5e0"),
    "move": ("01767e9449b1", "1a9d5e66aa6e"),
    "percentile": ("8c624c836902", "00e805f68ce7", "bf8e06007b64"),
    "savage": ("a21d7d8e4310", "7b1e3f2ba5c6", "8963a55b4a6c", "e05de8e3454d"),
    "shadowrun": ("03e93061b75b", "1eb787fb6c09", "56f914a15ebb"),
    "usage": ("1ffcc229279d", "25ad60de35d6"),
    "vampire": ("86dd18d53359", "9bb3049d97f8", "41b485b8913b"),
    "yearzero": ("da418a413d07", "6195c56a7b35", "02fdb5b0a123", "77d93b9c6125"),
}


def fingerprint(text: str) -> str:
    """It is the same however the file is laid out."""
    file, more = structure_of(source := FileText(text)), game_keys(source)
    encoded = msgspec.json.encode([file, more] if more else file, order="sorted")
    return sha256(re.sub(rb"\\n| ", b"", encoded)).hexdigest()[:12]


@lru_cache(maxsize=64)
def up_to_date(name: str, text: str) -> str:
    if name not in VERSIONS or text == library.text(name):
        return text
    try:
        return library.text(name) if fingerprint(text) in VERSIONS[name][:-1] else text
    except Refusal:
        return text
