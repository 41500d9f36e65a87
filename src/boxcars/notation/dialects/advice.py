"""Other rollers' modifiers that are not ours, and the text to type for each."""

import re

from boxcars.notation.cursor import SIGN, Cursor

_TEST = rf"(?P<test>(?:{SIGN})?[0-9]+)"
_N = "(?P<n>[0-9]+)"
_SCRIPT = "A script can do it"

# In the advice, `{roll}` is the roll before the modifier.
_FOREIGN = {
    rf"cf{_TEST}?": "To count those dice, write {roll}cs{test}. To roll, leave it out",
    rf"df{_TEST}?": "To take failures off a count, write {roll}f{test}",
    rf"sf{_TEST}?": f"{_SCRIPT}, by taking only(roll, <3) from the total",
    rf"ms{_TEST}": "For a margin, subtract the target from the total",
    "even|odd": f"{_SCRIPT}, with count()",
    rf"mt?[0-9]*{_TEST}?(?<!m16)(?<!m4)": f"{_SCRIPT}, with matches() or sets()",
    rf"ir{_N}": "Write {roll}rr<={n}",
    rf"irg{_N}": "Write {roll}rr>={n}",
    rf"rg{_N}": "Write {roll}ro>={n}",
    rf"tl{_N}(?:ds[0-9]*)?": "Write {roll}cs<={n}",
    rf"ra{_TEST}": "Write {roll}xo{test}",
    "km[0-9]+": "Drop from both ends, as in 5d6dl1dh1",
    "(?:adv|dis)[0-9]+": "Add the extra dice and drop as many, as in 3d6dl1",
    "ex[0-9]+": "Add the die, as in 1d20+1d4",
    rf"[kp](?:{SIGN})[0-9]+|p[0-9]+": f"{_SCRIPT}, with only()",
    r"i[0-9]*(?! [a-z]+\b)|(?:t[0-9]+)?ds[0-9]*|b[0-9]*|c": _SCRIPT,
    "cpr|wit(?! [a-z])|gbs?|hs[nkh]|fitd|wng|mnm|wwc?[0-9]*|sil[0-9]*|alien(?:s[0-9]+)?$": _SCRIPT,
    "p$": "For a private roll, leave it out and make the roll hidden",
    r"&\{[a-z]+.*": "Leave it out",
}
# Apart from the dice, these are comments, such as EL5.
_FOREIGN_IF_JOINED = {"(?:ro|rr|e)[lh][0-9]+": f"{_SCRIPT}, with highest() or lowest()"}
_AFTER_TARGET = re.compile(rf"(?:f{_TEST}|!+p?|r[ro]?{_TEST.replace('test', 'other')})+$")
_OURS_AT_END = re.compile("(?<=[0-9 ])[a-z]{1,2}$")
_CHECK = re.compile(rf"(.*d[0-9]+)({SIGN})([0-9]+)")


def refuse_foreign_modifier(cursor: Cursor, start: int, words: str, roll: str) -> None:
    """`words` are what is left unread at `start`, after `roll`."""
    check = _CHECK.fullmatch(roll)
    if check and _AFTER_TARGET.match(words):
        # Roll20 counts dice with a bare comparison, which includes its number.
        dice, sign, target = check.groups()
        count = f"cs{sign}{'=' * (sign in '<>')}{target}"
        meant = dice + (count + words if words[0] == "f" else words + count)
        raise cursor.error(
            f"{sign}{target} compares the total. To count dice, write {meant}.", start
        )
    _refuse_known(cursor, _FOREIGN, start, words, roll, start)
    # One of ours may have been read from the start of theirs, as `e` is from `even`.
    if cursor.text[start - 1 : start + 1].isalpha() and (ours := _OURS_AT_END.search(roll)):
        known, whole = _FOREIGN | _FOREIGN_IF_JOINED, ours[0] + words
        _refuse_known(cursor, known, start - len(ours[0]), whole, roll[: ours.start()], start)


def _refuse_known(
    cursor: Cursor, known: dict[str, str], start: int, words: str, roll: str, at: int
) -> None:
    for flag, way in known.items():
        if found := re.match(rf"(?:{flag})(?![\w'’-])", words):
            parts = {"test": "=1"} | {
                name: said for name, said in found.groupdict().items() if said
            }
            is_apart = cursor.text[start - 1] == " "
            raise cursor.error(
                f"{cursor.quote(start, start + found.end())} is another roller's modifier, and is "
                f"not known here. {way.format(roll=roll, **parts)}."
                + " To keep it as a comment, put # before it."
                * is_apart,
                at,
            )
