"""Changing a roll's text by the words that follow its name, as in `sword adv +2`."""

import re
from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from boxcars.errors import Flag, Refusal
from boxcars.formula import Formula, read
from boxcars.notation.reader import parse
from boxcars.notation.tree import Comparison, DiceText, Labelled, Negative, Node, Sum
from boxcars.notation.writer import wording
from boxcars.text import quoted


def adjusted(text: str, sheet: Mapping[str, int], words: list[str]) -> str:
    """The text with advantage and bonuses on its first roll. A bonus always helps a check."""
    if not words:
        return text
    first = re.split("[#;:]", text)[0]
    try:
        comment = parse(first, sheet=sheet).expressions[0].comment
    except Refusal:
        raise Refusal(
            f"That saved roll is a script, so {quoted(words[0])} cannot follow its name. "
            "Give it an input, and set that with ",
            Flag("let"),
            ".",
        ) from None
    dice = first[: first.rfind(comment)].rstrip("! ") if comment else first
    advantage = dict.fromkeys(word[:3] for word in words if word.isalpha())
    parsed = parse(" ".join([dice, *advantage]), sheet=sheet)
    bonuses = [parse(word).expressions[0].root for word in words if not word.isalpha()]
    rest = text[len(first) :]
    is_under = ":" in rest and read(text, sheet).rolls_under
    changed = (
        replace(one, root=_helped(one.root, bonuses, is_under)) for one in parsed.expressions
    )
    return wording(DiceText(tuple(changed))) + f" # {comment}" * bool(comment) + rest


def helped(text: str, sheet: Mapping[str, int], words: list[str]) -> Formula:
    """The same as a formula, with its sheet values written in."""
    return _written_in(text, tuple(sheet.items()), tuple(words))


@lru_cache(maxsize=256)
def _written_in(text: str, sheet: tuple[tuple[str, int], ...], words: tuple[str, ...]) -> Formula:
    return read(adjusted(text, dict(sheet), list(words)), dict(sheet)).written_in()


def _helped(root: Node, bonuses: list[Node], is_under: bool) -> Node:
    from boxcars.notation.advantage import turned

    def plus(node: Node, more: list[Node]) -> Node:
        return Sum((*(node.parts if isinstance(node, Sum) else [node]), *more)) if more else node

    less = [one.operand if isinstance(one, Negative) else Negative(one) for one in bonuses]
    if not isinstance(root, Comparison):
        return plus(turned(turned(root), -1), less) if is_under else plus(root, bonuses)
    left, sign, right = root.left, root.sign, root.right
    if "<" not in sign:
        return Comparison(plus(left, bonuses), sign, right)
    if isinstance(right, Labelled) and right.label.startswith("target."):
        return Comparison(plus(left, less), sign, right)
    return Comparison(left, sign, plus(right, bonuses))
