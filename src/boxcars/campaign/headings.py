"""The commands that every campaign has, grouped by what people are doing. Every menu uses this."""

from collections.abc import Iterable

from boxcars.kit.rule.action import Action

GROUPS = {
    "Dice": "roll odds save choose saved forget reset",
    "In a fight": "turns next throw throws hurt heal tag untag change enter exit forecast",
    "Between fights": (
        "ask asks contest countdown countdowns note rest pass give encounter encounters"
    ),
    "Characters": "add sheet party set level learn rename retire",
    "Keeping the books": "waiting answer undo redo log end settle verify",
    "The campaign": (
        "new use campaigns rename-campaign settings rules import export backup restore"
    ),
    "Ways to play": "demo play serve discord explain completion",
}
"""The first word of each command, by heading."""
HEADINGS = {word: title for title, words in GROUPS.items() for word in words.split()}
OTHERS = "More"


def grouped(actions: Iterable[Action]) -> dict[str, list[Action]]:
    """By heading, each with its everyday actions first."""
    found: dict[str, list[Action]] = {title: [] for title in (*GROUPS, OTHERS)}
    for action in sorted(actions, key=lambda one: one.rare):
        found[HEADINGS.get(action.name.partition(".")[0], OTHERS)].append(action)
    return {title: some for title, some in found.items() if some}
