"""Which arguments are everyday things in a campaign's game, for help, forms and slash commands."""

from collections.abc import Iterable

from boxcars.kit.arguments.params import Param
from boxcars.kit.parts.rule_parts import RuleParts
from boxcars.kit.play.common import CORE
from boxcars.kit.play.host import BASIC, HostGame
from boxcars.kit.rule.action import Action


def game_of(rules: Iterable[RuleParts]) -> HostGame:
    return next((rule.game for rule in rules if rule.game), BASIC)


def _made_much_of(game: HostGame) -> dict[str, object]:
    groups = game.checks.values()
    has_kinds = any("resists" in effects for effects in game.tags.values())
    return {
        "trained": any("@trained" in one.number + one.roll for one in groups),
        "skill": any(one.any_skill and one.kind == "attack" for one in groups),
        "concentrate": game.concentration,
        "class": game.has_classes,
        "using": game.has_classes,
        "level": game.has_classes,
        "learn": "moves" in game.book,
        "wears": "armour" in game.book,
        "rounds": game.tags,
        **dict.fromkeys(("resists", "immune", "vulnerable"), has_kinds),
    }


def is_everyday(action: Action, rules: Iterable[RuleParts]) -> bool:
    """An action that is rare in other games is not so in one that has use for it."""
    return not action.rare or bool(_used_by(action, rules).get(action.name))


def _used_by(action: Action, rules: Iterable[RuleParts]) -> dict[str, object]:
    return _made_much_of(game_of(rules)) if action.rule.name == CORE else {}


def for_game(action: Action, params: Iterable[Param], rules: Iterable[RuleParts]) -> list[Param]:
    """What is rare in other games is not so in one that has use for it."""
    used = _used_by(action, rules)
    return [one.but(rare=False) if used.get(one.name) and one.rare else one for one in params]
