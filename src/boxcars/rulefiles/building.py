"""From a rule file's text to its Rule."""

from collections.abc import Iterable
from functools import lru_cache, partial

from msgspec.structs import replace

from boxcars.errors import Refusal
from boxcars.kit import Character, Table
from boxcars.rulefiles.action import ActionOfFile
from boxcars.rulefiles.checking import Checker
from boxcars.rulefiles.game_parsing import game_of
from boxcars.rulefiles.parsing import game_keys, structure_of
from boxcars.rulefiles.parts import FileRule
from boxcars.rulefiles.scope import Scope
from boxcars.rulefiles.source import FileText
from boxcars.rulefiles.structure import MOMENTS, Changes, RuleFile
from boxcars.scripts.tree import Kinds


def read_rule(text: str, file: str = "", *, taken: Iterable[str] = ()) -> FileRule:
    """The Rule of a file's text, or a FileFault. No input may have the name of a `taken` option."""
    return _built(FileText(text, file), frozenset(taken), thorough=True)


@lru_cache(maxsize=256)
def stored_rule(text: str) -> FileRule | str:
    """The Rule of a text that was checked when it was stored, or else what is wrong with it."""
    try:
        return _built(FileText(text), frozenset(), thorough=False)
    except Refusal as fault:
        return str(fault)


def read_game(text: str, file: str = "", *, taken: Iterable[str] = ()) -> FileRule:
    """As `read_rule`, for a file that is to be played as the game."""
    return _game(FileText(text, file), "", frozenset(taken), thorough=True)


@lru_cache(maxsize=64)
def stored_game(text: str, rule_name: str) -> FileRule | str:
    """As `stored_rule`. The Rule has a name of its own, in case another rule has the game's."""
    try:
        return _game(FileText(text), rule_name, frozenset(), thorough=False)
    except Refusal as fault:
        return str(fault)


def _game(source: FileText, rule_name: str, taken: frozenset[str], *, thorough: bool) -> FileRule:
    file = structure_of(source)
    game = game_of(source, file.name)
    if thorough:
        from boxcars.rulefiles.game_checking import GameChecker

        GameChecker(source, file, game).all()
        if game.book:
            from boxcars.rulefiles.book_checking import BookChecker

            BookChecker(source, file, game).all()
    rule = _rule(source, replace(file, name=rule_name or file.name), taken, thorough=thorough)
    rule.game = game
    return rule


def _built(source: FileText, taken: frozenset[str], *, thorough: bool) -> FileRule:
    rule = _rule(source, file := structure_of(source), taken, thorough=thorough)
    if game_keys(source):
        game = game_of(source, file.name)
        if thorough:
            from boxcars.rulefiles.game_checking import GameChecker

            GameChecker(source, file, game).as_a_rule()
        rule.dying = game.dying
        if game.dying and (action := rule.actions.get(f"{rule.name}.{game.dying.action}")):
            assert isinstance(action, ActionOfFile)
            action.stand_for(game.dying.check)
    return rule


def _rule(source: FileText, file: RuleFile, taken: frozenset[str], *, thorough: bool) -> FileRule:
    checker = Checker(source, file)
    checker.names()
    rule = FileRule(file, source.text)
    for name in file.action:
        roll, references = checker.roll(name, taken)
        if thorough:
            checker.action(name, roll, references)
        action = ActionOfFile(rule, name, roll, references)
        rule.actions[action.name] = action
    if file.dead:
        if thorough:
            checker.formula(("dead",), file.dead, Changes(), Kinds())
        rule.is_dead = partial(_is_dead, rule)
    every = rule.round_hooks, rule.session_hooks, rule.life_hooks
    for key, hooks in zip(MOMENTS, every, strict=True):
        changes: Changes = getattr(file, key)
        if thorough:
            checker.changes((key,), changes, Kinds())
        if any(changes.each()):
            hooks.append(partial(_as_time_passes, rule, changes))
    return rule


def _is_dead(rule: FileRule, table: Table, character: Character) -> bool:
    scope = Scope(table, rule, character)
    scope.counts_tags = False  # Which effects hold depends on the answer.
    try:
        return bool(scope.number(rule.file.dead))
    except Refusal:
        return False  # The sheet lacks a number that the formula reads.


def _as_time_passes(rule: FileRule, changes: Changes, table: Table, character: Character) -> None:
    """A sheet that lacks a number is passed over, and no formula keeps the clock from moving."""
    scope, amounts = Scope(table, rule, character), {}
    try:
        for verb, key, text in changes.each():
            if scope.has(key) and scope.can_read(text):
                amounts[verb, key] = scope.number(text)
    except Refusal as error:
        problem = getattr(error, "problem", error)
        table.tell(None, f"The rule {rule.name} left {character} as they were: {problem}")
    else:
        scope.change(amounts)
