"""Coverage-guided fuzzing of dice text, scripts and AnyDice programs: parsers, roller and odds.

atheris is no dependency of boxcars, so give it an environment of its own:

    python -m venv /tmp/fuzz && /tmp/fuzz/bin/pip install atheris -e .
    /tmp/fuzz/bin/python -m scripts.fuzz -max_total_time=600 -timeout=60
"""

import sys

import atheris

with atheris.instrument_imports(include=["boxcars.anydice", "boxcars.notation", "boxcars.odds"]):
    from boxcars.dice import RandomDice
    from boxcars.errors import Refusal
    from boxcars.formula import roll
    from boxcars.notation import odds
    from boxcars.notation.reader import parse
    from boxcars.notation.writer import write
    from boxcars.odds.budget import allowing
    from tests.anydice import generated as programs
    from tests.scripts.generated import check_any_text, mutated

WORDS = (
    "d6 d4 2d6 3d3 d% dF d66 d{0,2,9} (1d3) kh kl dl dh ! !! !p xo r ro rr min max cs t f "
    ">= <= // floor( round( abs( max( min( { } ( ) 6x [a] 0.5 100 × − ６"
)
PIECES = [*WORDS.split(), " adv", " dis", " + ", "; ", " # "]


def text_of(data):
    """Low bytes stand for themselves, and high ones for pieces of the notation."""
    return "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data)


def check(data):
    """Most inputs are a generated script or program: the first bytes are its seed, then edits."""
    if data[:1] >= b"\xa0":
        edited = programs.mutated(int.from_bytes(data[:3]), data[3:15])
        programs.check_any_program(edited if data[0] % 3 else programs.text_of(data[1:]))
        return
    if len(data) > 3 and data[0] % 3:
        check_any_text(mutated(int.from_bytes(data[:3]), data[3:15]))
        return
    text = text_of(data)
    check_any_text(text)
    try:
        root = parse(text).expressions[0].root
        rolled = roll(text, RandomDice(len(data))).results[0]
    except Refusal as refusal:
        assert "\x1b" not in str(refusal)
        return
    assert "\x1b" not in str(rolled) + rolled.working() + rolled.comment + str([*rolled.dice()])
    written = write(root)
    assert write(parse(written).expressions[0].root) == written
    try:
        (found,) = odds.distributions([root])
    except Refusal:
        return
    outcome = rolled.total if rolled.success is None else odds.VERDICTS[rolled.success]
    assert found.p(outcome) > 0
    assert found.cut < 1e-9


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    # Many light inputs find more than a few heavy ones.
    with allowing(0.05):
        atheris.Fuzz()
