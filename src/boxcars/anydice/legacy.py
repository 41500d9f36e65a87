"""The dice text of AnyDice's first version, as in `legacy "4d6h3"`, put into today's words."""

import re

_DICE = r"([0-9]*d(?:[0-9]+|\{[-0-9,. ]*\}))"
_KEEP = re.compile(_DICE + r" *([hlm]) *([0-9]+)")
_COUNT = re.compile(r"([0-9]*)(d[0-9]+) *c *([<>]=?|=) *([0-9]+)")
_PLAIN = re.compile(r"[-+*(){},. 0-9d]+")
_ENDS = {"h": "highest", "l": "lowest", "m": "middle"}


def modern(text: str) -> str | None:
    """None for any but sums, keeps and counts, since the old text has no published meaning."""
    if not _PLAIN.fullmatch(_COUNT.sub("0", _KEEP.sub("0", text))):
        return None
    text = _COUNT.sub(r"(\1d(\2 \3 \4))", text)
    return _KEEP.sub(lambda found: f"[{_ENDS[found[2]]} {found[3]} of {found[1]}]", text)
