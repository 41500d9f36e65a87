"""Finding the faults in a game's classes, armour and common moves."""

import re
from collections.abc import Collection, Iterable

from boxcars.kit.game.boosts import read_boost
from boxcars.kit.game.counters import read_counters
from boxcars.kit.play.host import HostGame
from boxcars.rulefiles.book import Calling, Recipe
from boxcars.rulefiles.book_parsing import read_book
from boxcars.rulefiles.game_checking import GameChecker, faults_at
from boxcars.rulefiles.source import FileText, Path
from boxcars.rulefiles.structure import RuleFile
from boxcars.text import listed, loose, near, quoted, same

TIMES = r"[1-9]\d?|@\w+|@\{[^{}]+\}"


class BookChecker(GameChecker):
    """Raises the first fault in a game's book."""

    def __init__(self, source: FileText, file: RuleFile, game: HostGame) -> None:
        super().__init__(source, file, game)
        self._book = book = read_book(source, game)
        own = (name for one in book.classes.values() for name in (*one.counters, *one.numbers))
        self._numbers |= {loose(name): name for name in (*own, *book.making.abilities)}
        self._sound: set[tuple[str, str]] = set()

    def all(self) -> None:
        book, making = self._book, self._book.making
        for key in ("hit_points", "armour_class", "trained", "difficulty"):
            if text := getattr(making, key):
                self._formula(("making", key), text, ["ability"] * (key == "difficulty"))
        self._whole_numbers(("making", "scores"), making.scores)
        for name, text in book.armour.items():
            self._formula(("armour", name), text)
        if book.armour and next(iter(book.armour)) not in book.suits:
            raise self._source.fault(("armour",), 'Start with the AC in none, as in None = "10".')
        if "classes" in self._game.book and not book.classes:
            raise self._source.fault(("classes",), "Give each class a hit_die, such as 8.")
        for name, calling in book.classes.items():
            self._calling(("classes", name), calling)
        for title, some in book.lists.items():
            for name, recipe in some.items():
                for one in (recipe, *recipe.also.values()):
                    self._recipe(("moves", title, name), one)

    def _whole_numbers(self, path: Path, texts: Iterable[str]) -> None:
        if not all(re.fullmatch(r"-?\d{1,6}", one) for one in texts):
            raise self._source.fault(path, f"Give {path[-1]} whole numbers, as in [4, 8].")

    def _among(self, path: Path, names: Iterable[str], known: Collection[str], what: str) -> None:
        for name in (one for one in names if one and one not in known):
            close = same(name, known) or near(name, known)
            fix = f"Use {listed(known, 'or')}." if known else "Add it, or cut this."
            fix = f"Did you mean {close}?" if close else fix
            raise self._source.fault(path, f"The game has no {what} {quoted(name)}. {fix}")

    def _is_new(self, what: str, text: str) -> bool:
        """Most texts of a book come many times."""
        is_new = bool(text) and (what, text) not in self._sound
        self._sound.add((what, text))
        return is_new

    def _calling(self, path: Path, calling: Calling) -> None:
        abilities = self._book.making.abilities
        checks = [name for group in self._game.checks.values() for name in group.names]
        self._among((*path, "abilities"), calling.abilities, abilities, "ability")
        self._among((*path, "casts_by"), [calling.casts_by], abilities, "ability")
        self._among((*path, "trained"), calling.trained, checks, "check")
        self._among((*path, "skills"), calling.skills, checks, "check")
        self._among((*path, "refills"), calling.refills, calling.counters, "counter in this class")
        self._whole_numbers((*path, "raises"), calling.raises)
        if calling.unarmoured:
            self._formula((*path, "unarmoured"), calling.unarmoured)
        for key in ("counters", "numbers"):
            for name, steps in getattr(calling, key).items():
                for text in (one for one in steps.values() if self._is_new("formula", one)):
                    self._formula((*path, key, name), text)
        for name, steps in calling.refills.items():
            for text in steps.values():
                if not re.fullmatch(r"short|long|turn|never|recharge [1-6]", text):
                    problem = f'Make {name} "short", "long", "turn", "recharge 5" or "never".'
                    raise self._source.fault((*path, "refills", name), problem)
        for name in (*calling.counters, *calling.numbers):
            with faults_at(self._source, *path):
                list(read_counters(f"{name}=1"))

    def _recipe(self, path: Path, one: Recipe) -> None:
        making, groups = self._book.making, self._game.checks.values()
        self._among(path, one.classes, self._book.classes, "class")
        self._among(path, one.ability.split(" or "), making.abilities, "ability")
        saves = [name for group in groups if group.kind == "save" for name in group.names]
        if one.throw and not any(
            one.throw.startswith(name.removesuffix(" save")) for name in saves
        ):
            self._among(path, [one.throw], saves, "saving throw")
        has_gate = [*map(bool, (one.attack, one.hit, one.skill, one.throw))]
        has_effect = one.damage or one.heal or one.tag or one.concentrate
        for is_wrong, problem in (
            (sum(has_gate) > 1, "Keep just one of attack, hit, skill and throw."),
            (not (has_effect or one.cost or one.throw or one.times), "Give it damage, or a cost."),
            (one.half and not (one.throw and one.damage), "half needs a throw and damage."),
            (one.repeats and not (one.throw and one.tag), "repeats needs a throw and a tag."),
            (one.rounds and one.minutes, "Keep one of rounds and minutes."),
            (one.times and not re.fullmatch(TIMES, one.times), "Give times a number, or @Name."),
            (
                one.skill and not any(x.any_skill for x in groups),
                "No check has any_skill. Use hit.",
            ),
        ):
            if is_wrong:
                raise self._source.fault(path, f"{path[-1]}: {problem}")
        with faults_at(self._source, *path):
            boost = read_boost(one.boost).amount if one.boost else ""
        for text in (one.damage, one.heal.removesuffix(" temp"), boost):
            if self._is_new("amount", text) and self._roll(path, text).kind != "number":
                raise self._source.fault(path, f"{quoted(text)} is no amount. Give one like 1d8.")
        if self._is_new("hit", one.hit) and not any(one.hit in group.names for group in groups):
            if not re.search("[<>=]", one.hit):
                attacks = [name for x in groups if x.kind == "attack" for name in x.names]
                self._among(path, [one.hit], attacks, "check")
            self._roll(path, one.hit, aimed=True)
        self._effects(path, one.gives)
