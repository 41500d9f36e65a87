"""What other rollers put before or around a roll: `/r`, `[[ ]]`, `(Attack)`."""

import re

from boxcars.notation.cursor import Cursor, printable
from boxcars.notation.dialects import phrases

_COMMAND = re.compile(r" *(?:[/!](?:roll|r|publicroll|pr)(?![a-z])|roll +(?=[0-9d(]))")
_SECRET = re.compile(
    r" *(?:/(?:gmroll|gmr|gr|blindroll|broll|br|selfroll|sr)(?![a-z])|p +(?=[0-9d]))"
)
_DISPLAY_FLAGS = re.compile(r"(?: *(?:s|nr|ul) )+(?= *[0-9d(])")
_INLINE = re.compile(r"\[\[(?: */r(?:oll)?\b)?((?:[^\[\]]|\[[^\[\]]*\])*)\]\]")
_NAME = re.compile(
    r" *\(((?![^()]*(?:\bd|[0-9]d)[0-9%f{(])(?!d\b)[^\W\d][^()@]*)\) *(?=[0-9]|d[0-9%f])"
)


def unwrap(cursor: Cursor) -> str:
    """Step over what stands before the roll, and give the name that it had in brackets, if any."""
    start = cursor.at
    if found := cursor.take(_SECRET):
        raise cursor.error(
            f"{found[0].strip()} asks for a secret roll. Leave it out, and make the roll hidden.",
            start,
        )
    cursor.take(_COMMAND)
    cursor.take(_DISPLAY_FLAGS)
    name = cursor.take(_NAME)
    if name and phrases.at(name[1], 0):
        words = cursor.quote(*name.span(1))
        raise cursor.error(f"Put {words!r} after the dice, where it changes the roll.", start)
    _open_inline_rolls(cursor)
    return printable(cursor.typed[name.start(1) : name.end(1)]).strip() if name else ""


def _open_inline_rolls(cursor: Cursor) -> None:
    """`[[ ]]` is a bracket. Around the whole roll it is nothing, so words may stand inside it."""
    cursor.peek()
    end = re.compile("[#;]|$").search(cursor.text, cursor.at)
    assert end
    stop = end.start()
    while found := _INLINE.search(cursor.text, cursor.at, stop):
        after = cursor.text[found.end() : stop].lstrip()
        is_whole = found.start() == cursor.at and after[:1] not in tuple("+-*/<>=dk")
        opener, closer = "  " if is_whole else "()"
        cursor.replace(found.start(), found.start(1), opener.rjust(found.start(1) - found.start()))
        cursor.replace(found.end(1), found.end(), closer + " ")
