"""Finding the faults in what a game's keys say, before any of it is played."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

import msgspec

from boxcars.errors import Refusal, RuleError
from boxcars.formula import Formula, outline
from boxcars.kit.game.gifts import read_gifts
from boxcars.kit.play.common import CommonSettings
from boxcars.kit.play.host import CheckGroup, HostGame
from boxcars.notation.cursor import Fault
from boxcars.notation.sheet import Reference
from boxcars.rulefiles.parsing import game_keys
from boxcars.rulefiles.source import FileText, Path, plain_key
from boxcars.rulefiles.structure import DYING, RuleFile
from boxcars.text import fold, listed, loose, near, quoted

MAX_STEPS = 60
"""The numbers that are read to work out one, or the tags that one counts as."""
PASSED_ON = ("name", "bonus", "difficulty", "target", "damage", "move")

_OF_A_CHECK = ("ability", "number", "trained")
_NOT_ON_SHEETS = {"score": "modifier", **dict.fromkeys(_OF_A_CHECK, "a group of checks")}
_DICE = re.compile(r"(?i)(?<![^\W\d])d(?:[\d%(\[{]|f\b)|\dd\b")
_REFERENCE = re.compile(r"@(?:[\w.]|\{[^{}]*\})+")
_MODIFIER = ".mod"
_A_SLIP = 0.85


@contextmanager
def faults_at(source: FileText, *path: str) -> Iterator[None]:
    """Make any refusal a fault at a key."""
    try:
        yield
    except (Refusal, RuleError) as error:
        problem = error.problem if isinstance(error, Fault) else str(error)
        raise source.fault(path, problem, path[-1] if len(path) > 2 else "") from None


def _has_dice(text: str) -> bool:
    return _DICE.search(_REFERENCE.sub("1", text)) is not None


class GameChecker:
    """Raises the first fault in a game."""

    def __init__(self, source: FileText, file: RuleFile, game: HostGame) -> None:
        self._source, self._file, self._game = source, file, game
        checks = [name for group in game.checks.values() for name in group.names]
        self._numbers = {loose(name): name for name in (*checks, *game.numbers)}
        self._reads: dict[str, tuple[Path, list[str]]] = {}
        """For each derived number, its key and the numbers that it reads."""

    def all(self) -> None:
        game = self._game
        self._derived(_MODIFIER, ("modifier",), game.modifier, ["score"])
        for name, text in game.numbers.items():
            self._derived(name, ("numbers", name), text)
        seen = {loose(game.dying.check): DYING} if game.dying else {}
        for key, group in game.checks.items():
            self._group(("checks", key), group, seen)
        self._no_circles(self._reads, "numbers")
        self._tags()
        self._life()
        with faults_at(self._source, "initiative", "roll"):
            CommonSettings(initiative=game.initiative.roll).validate()
        self._roll(("initiative", "roll"), game.initiative.roll)
        for path, text in (
            (("initiative", "ties"), game.initiative.ties),
            (("rests", "heals_when"), game.rests.heals_when),
            (("hit_dice", "bonus"), game.hit_dice.bonus if game.hit_dice else ""),
        ):
            if text:
                self._formula(path, text)
        if game.rests.heals and self._roll(("rests", "heals"), game.rests.heals).kind != "number":
            raise self._source.fault(("rests", "heals"), "Give heals an amount, such as 1d3.")
        if game.defence and loose(game.defence) not in map(loose, game.numbers):
            problem = f"There is no number {quoted(game.defence)}. Put its formula under [numbers]."
            raise self._source.fault(("defence",), problem)
        for name in (name for name in game.layout.checks if name not in game.checks):
            problem = f"There is no [checks.{name}]. Choose {listed(game.checks, 'or')}."
            raise self._source.fault(("layout", "checks"), problem)

    def as_a_rule(self) -> None:
        """A rule has no key of a game's but `[dying]`, whose counts are among its numbers."""
        for key in game_keys(self._source):
            if plain_key(key) != DYING:
                raise self._source.fault(
                    (key,), "Only a game has this key. Add the file by itself."
                )
        if not {"successes", "failures"} <= self._file.sheet.keys():
            problem = "Add [sheet.successes] and [sheet.failures], to keep the counts of the dying."
            raise self._source.fault((DYING,), problem)
        if (
            action := self._game.dying and self._game.dying.action
        ) and action not in self._file.action:
            problem = f"There is no action {quoted(action)}. Add [action.{action}], or cut this."
            raise self._source.fault((DYING, "action"), problem)
        self._life()

    def _roll(
        self, path: Path, text: str, own: Collection[str] = (), *, aimed: bool = False
    ) -> Formula:
        """`own` are the words after @ that mean something at this key alone."""
        with faults_at(self._source, *path):
            formula = outline(text)
            if formula.results != 1 or formula.asks or formula.has_choices:
                raise Refusal("Give one roll here, with no ask and no choose.")
            if formula.comment and "#" not in text:
                raise Refusal(f"{quoted(formula.comment)} is no number. Put @ before its name.")
            for one in formula.references:
                if one.of_target and not aimed:
                    raise Refusal("There is no target here. Only a check of kind attack has one.")
                if fold(one.name) not in own:
                    self._reference(one)
            return formula

    def _reference(self, one: Reference) -> None:
        name, _, choice = fold(one.name).partition(".")
        if name in _NOT_ON_SHEETS:
            raise Refusal(f"@{name} means something only in {_NOT_ON_SHEETS[name]}. Take it out.")
        if setting := self._file.settings.get(name):
            choices = [fold(each) for each in setting.choices]
            if isinstance(setting.default, str) and choice not in choices:
                fix = listed((f"@{name}.{each}" for each in choices), "or")
                raise Refusal(
                    f"{name} is a text. " + (f"Use {fix}." if fix else "Give it choices.")
                )
        elif choice and not near(name, self._file.settings):
            raise Refusal(f"After a number's name may stand .mod or .max, but not .{choice}.")
        elif loose(one.name) not in self._numbers:
            known = [*self._numbers.values(), *self._file.settings, *_NOT_ON_SHEETS]
            if (close := near(name, known, _A_SLIP)) and not name[-1:].isdigit():
                raise Refusal(f"The game has no number {quoted(one.name)}. Did you mean {close}?")

    def _formula(self, path: Path, text: str, own: Collection[str] = ()) -> Formula:
        formula = self._roll(path, text, own)
        if _has_dice(text) or formula.kind == "other":
            problem = 'This must be a number with no dice, such as "10 + @DEX.mod". Change it.'
            raise self._source.fault(path, problem)
        return formula

    def _derived(
        self, name: str, path: Path, text: str, own: Collection[str] = (), ability: str = ""
    ) -> None:
        meant, reads = {"ability": ability, "number": name}, []
        for one in self._formula(path, text, own).references:
            reads += [meant.get(fold(one.name), one.name), *[_MODIFIER] * (one.part == "mod")]
        self._reads.setdefault(name, (path, reads))

    def _no_circles(self, leads: Mapping[str, tuple[Path, list[str]]], what: str) -> None:
        def key(name: str) -> str:
            return name if name == _MODIFIER else loose(name)

        known = {key(name): name for name in reversed([*leads])}
        for start, (path, first) in leads.items():
            waiting, steps = [[start, one] for one in first], 0
            while waiting:
                *before, last = waiting.pop()
                name, steps = known.get(key(last), ""), steps + 1
                if name in before:
                    way = " to ".join([*before[before.index(name) :], name])
                    raise self._source.fault(
                        leads[name][0], f"This leads back to itself, from {way}. Break the circle."
                    )
                if steps > MAX_STEPS:
                    problem = f"{start} rests on more than {MAX_STEPS} {what}. Make it simpler."
                    raise self._source.fault(path, problem)
                waiting += [[*before, name, one] for one in leads[name][1]] if name else []

    def _group(self, path: Path, group: CheckGroup, seen: dict[str, str]) -> None:
        fault, at_names = self._source.fault, (*path, "names")
        if not (group.names or group.any_skill):
            raise fault(path, 'These checks have no names. Add names = ["Luck"], or any_skill.')
        roll = self._roll((*path, "roll"), group.roll, _OF_A_CHECK, aimed=group.kind == "attack")
        if roll.kind != "number" and group.difficulty is not None:
            problem = "The roll has its own way to succeed. Take out the difficulty."
            raise fault((*path, "difficulty"), problem)
        if group.kind == "attack" and roll.kind != "check" and group.difficulty is None:
            raise fault((*path, "roll"), "An attack must hit or miss. End it with >= @target.AC.")
        if group.kind == "save" and roll.kind == "other":
            raise fault((*path, "roll"), "A save is made or failed. Give a number, or a check.")
        needs_ability = re.search(r"(?i)@ability\b", group.number + " " + group.roll)
        if needs_ability and group.any_skill:
            raise fault((*path, "any_skill"), "A sheet's skills have no @ability. Take one out.")
        for name, ability in group.names.items():
            if loose(name) in seen:
                problem = f"{name} is also a check of {seen[loose(name)]}. Rename one."
                raise fault((*at_names, name), problem, name)
            seen[loose(name)] = path[-1]
            if needs_ability and not ability:
                problem = f'{name} has no ability for @ability. Give it one, as in {name} = "STR".'
                raise fault((*at_names, name), problem, name)
            if not re.fullmatch(r"(?:[^\W\d][\w' -]*)?", ability):
                raise fault(
                    (*at_names, name), f'Give {name} the name of an ability, such as "STR".'
                )
            if group.number:
                self._derived(name, (*path, "number"), group.number, _OF_A_CHECK, ability)
        for argument, meaning in group.arguments.items():
            if not group.action:
                raise fault((*path, "arguments"), "These are for an action. Name it, or cut them.")
            if meaning not in PASSED_ON:
                raise fault((*path, "arguments"), f"Make {argument} {listed(PASSED_ON, 'or')}.")

    def _tags(self) -> None:
        tags = self._game.tags
        counts_as = {
            name: (("tags", name), self._effects(("tags", name), text))
            for name, text in tags.items()
        }
        self._no_circles(counts_as, "tags")
        self._effects(("life", "awake"), self._game.life.awake)

    def _effects(self, path: Path, text: str) -> list[str]:
        """The tags that they count as."""
        with faults_at(self._source, *path):
            others = [one.what for one in read_gifts(text) if one.on == "tag"]
            for name in others:
                if name not in map(fold, self._game.tags):
                    close = near(name, self._game.tags)
                    fix = f"Did you mean {close}?" if close else "Add it under [tags]."
                    raise Refusal(f"The game has no tag {quoted(name)}. {fix}")
            return others

    def _life(self) -> None:
        life, dying, fault = self._game.life, self._game.dying, self._source.fault
        for heading, table in (("life", life), (DYING, dying)):
            for key, value in msgspec.structs.asdict(table).items() if table else ():
                least = int(heading == DYING and key in ("successes", "failures"))
                if type(value) is int and value < least:
                    raise fault((heading, key), f"Make {key} at least {least}.")
        for key in ("counter", "reserve", "armour"):
            if not re.fullmatch(r"(?:[^\W\d][\w' -]*)?", getattr(life, key)):
                raise fault(("life", key), f'Give {key} the bare name of a number, such as "STR".')
        if dying and self._roll((DYING, "roll"), dying.roll).kind != "check":
            raise fault((DYING, "roll"), 'This must succeed or fail, as "1d20 >= 10" does.')
        for key in ("failures", "critical_failures"):
            if getattr(life, key) and not dying:
                raise fault(("life", key), f"The dying make no roll. Add [{DYING}], or cut this.")
