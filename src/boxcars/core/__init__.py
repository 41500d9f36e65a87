"""What every campaign has: rolls, characters, fights, scenes, sessions, settings and undo."""

from boxcars.core.definition import rule
from boxcars.kit.rule.lazy_actions import LazyActions

__all__ = ["ACTIONS", "rule"]

rule.actions = ACTIONS = LazyActions(
    rule,
    __name__,
    {
        "characters.editing": "add set rename retire",
        "rolls.rolling": "roll choose",
        "rolls.moves.waiting": "throw throws parry",
        "rolls.saving": "save forget saved",
        "rolls.resetting": "reset",
        "characters.numbers": "change",
        "characters.levels": "level",
        "characters.learning": "learn",
        "characters.giving": "give loot",
        "fight.life": "hurt heal",
        "fight.rests": "rest pass",
        "fight.tags": "tag untag",
        "fight.stage": "enter exit",
        "fight.encounters": "encounter encounters",
        "fight.turns": (
            "turns.show turns.start next turns.roll turns.add turns.remove turns.move turns.delay "
            "turns.stop"
        ),
        "forecast.question": "forecast",
        "scenes.asking": "ask asks.show asks.close",
        "scenes.contests": "contest",
        "scenes.countdowns": "countdown countdowns",
        "scenes.notes": "note",
        "running.sessions": "end.round end.session undo redo settle settings rename-campaign",
        "running.rules_in_use": "rules",
    },
)
