"""Code as it is copied from a forum or a chat."""

import re

from boxcars.text.patterns import pattern

_FENCE = pattern(r"(?m)\A\s*+(?:```[a-z]*+[ \t\r]*+$|`++)|(?<!`)`++\s*+\Z")
_QUOTING = pattern(r"(?m)^ ?>")


def without_markdown(text: str) -> str:
    """With spaces for the marks round it and before its lines, so that places are kept."""
    for marks in (_QUOTING, _FENCE) if text.lstrip().startswith(">") else (_FENCE,):
        text = marks.sub(lambda found: re.sub(r"\S", " ", found[0]), text)
    return text
