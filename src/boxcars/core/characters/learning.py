"""Taking the game's common weapons and spells by name."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec.structs import replace

from boxcars.core.definition import rule
from boxcars.core.rolls.moves.costs import priced
from boxcars.core.rolls.moves.linking import require_sound
from boxcars.core.rolls.moves.recipes import cooked
from boxcars.core.rolls.saving import keep_private, point_out_missing, put_saved
from boxcars.core.upkeep import require_own_upkeep
from boxcars.errors import Command
from boxcars.kit import Arg, Character, Refusal, Table, common
from boxcars.kit.game.boosts import payers
from boxcars.kit.game.saved import SavedRoll, drop_saved, saved_rolls
from boxcars.kit.game.sheet_values import SheetNumbers
from boxcars.kit.parts.rule_parts import rules_of
from boxcars.kit.play.common import LEVEL
from boxcars.rulefiles.book import Book, Calling, Recipe
from boxcars.text import fold, listed, pick, quoted, same


def book_in(table: Table) -> Book:
    from boxcars.rulefiles.book_parsing import book_of

    return book_of(rules_of(table))


def level_of(character: Character) -> int:
    sheet = common(character)
    return max(sheet.counters.get(sheet.counter(LEVEL) or "", 1), 1)


def kept_as(character: Character, name: str) -> str | None:
    """The sheet's counter for one of the game's. `Ki Points` will do for `Ki`."""
    sheet, words = common(character), fold(name).split()
    begun = [
        one
        for one in sheet.maxima
        if all(mine == theirs for mine, theirs in zip(words, fold(one).split(), strict=False))
    ]
    return sheet.counter(name) or (begun[0] if len(begun) == 1 else None)


class Learner:
    """The game's common moves, as they are for one character."""

    def __init__(self, table: Table, character: Character) -> None:
        self._table, self._who = table, character
        self.book = book = book_in(table)
        self.level = level_of(character)
        self.calling: Calling | None = book.classes.get(common(character).calling)

    def saved(self) -> list[str]:
        return [one.name for one in saved_rolls(self._table.documents, self._who.id)]

    def is_theirs(self, recipe: Recipe) -> bool:
        """Someone with no class may have what any class has."""
        return not (recipe.classes and self.calling) or self.calling.name in recipe.classes

    def _cost(self, recipe: Recipe) -> str:
        """As their sheet spells it."""
        own = (self.calling.counters if self.calling else {}).keys()
        name = next((one for one in own if f"{recipe.cost} ".startswith(f"{one} ")), "")
        return (
            recipe.cost.replace(name, kept_as(self._who, name) or name, 1) if name else recipe.cost
        )

    def can_use(self, recipe: Recipe) -> bool:
        """They have the level for it, and what it costs."""
        counters = common(self._who).counters
        costs = priced([self._cost(recipe)], counters)
        has_means = all(same(name, counters) or payers(name, counters) for name, _ in costs)
        return recipe.level <= self.level and has_means

    def offered(self) -> list[str]:
        """Those for their class that they can use, and do not have."""
        saved, moves = self.saved(), self.book.moves.items()
        fitting = (name for name, one in moves if self.is_theirs(one) and self.can_use(one))
        return [name for name in fitting if not same(name, saved)]

    def casting_ability(self) -> str:
        """Their class's, or else their best of those that any class casts by."""
        if self.calling and self.calling.casts_by:
            return self.calling.casts_by
        numbers, classes = SheetNumbers(self._table, self._who), self.book.classes.values()
        every = dict.fromkeys(one.casts_by for one in classes if one.casts_by)
        return max(every, key=lambda name: numbers.get(name) or 0, default="")

    def moves_of(self, name: str, recipe: Recipe) -> list[SavedRoll]:
        """Each way for them to make it. A shot comes before the move that runs it."""
        own = {"ability": recipe.ability or self.casting_ability()}
        is_trained = recipe.trained or self.is_theirs(recipe)
        moves = list(self._one_way(name, replace(recipe, trained=is_trained, **own)))
        for word, way in recipe.also.items():
            if way.level > self.level or (way.classes and not self.calling):
                continue
            if self.is_theirs(way) and way.times and not recipe.times:
                runs = [f"{name} x{way.times}"]
                moves.append(SavedRoll(name=f"{name} {word}", text="", routine=runs, order=(0, 0)))
            elif self.is_theirs(way):
                way = replace(way, trained=is_trained, ability=way.ability or own["ability"])
                moves += self._one_way(f"{name} {word}", way)
        return moves

    def _one_way(self, name: str, recipe: Recipe) -> Iterator[SavedRoll]:
        recipe = replace(recipe, cost=self._cost(recipe))
        move = cooked(self._table, self.book.making, self._who, name, recipe)
        if not recipe.times:
            yield move
            return
        shot = f"{name} (one)"
        yield replace(move, name=shot, cost="", boost="", part=True)
        runs, boost = [f"{shot} x{recipe.times}"], shot * bool(recipe.boost)
        yield SavedRoll(name=name, text="", routine=runs, cost=move.cost, boost=boost, order=(0, 0))

    def take(self, names: Iterable[str], *, but: Iterable[str] = ()) -> list[SavedRoll]:
        """Save them, leaving any move that is named in `but` as it is."""
        table, who, every, spared = self._table, self._who, self.book.moves, list(but)
        moves = [one for name in names for one in self.moves_of(name, every[name])]
        moves = [one for one in moves if not same(one.name, spared)]
        for move in moves:
            require_sound(table, who, move)
            keep_private(table, who, move)
            if (old := put_saved(table, who, move)) and old.wording != move.wording:
                table.tell(who, f"That replaces {old.name}, which was {old.wording}.")
        return moves

    def arm(self) -> list[SavedRoll]:
        """Someone with no moves takes the first weapon of each skill that they have."""
        moves = reversed(self.book.moves.items())
        weapons = {fold(one.skill).replace(" ", ""): name for name, one in moves if one.skill}
        skills = () if self.saved() else (fold(one).replace(" ", "") for one in self._who.skills)
        return self.take(dict.fromkeys(weapons[one] for one in skills if one in weapons))

    def give_up(self, calling: Calling) -> None:
        """Forget what a class that they no longer have gave them."""
        given = [
            name
            for name, one in self.book.moves.items()
            if one.given and calling.name in one.classes and not self.is_theirs(one)
        ]
        moves = [move.name for name in given for move in self.moves_of(name, self.book.moves[name])]
        for one in saved_rolls(self._table.documents, self._who.id):
            if one.name in moves:
                drop_saved(self._table.documents, self._who.id, one)
                self._table.tell(self._who, f"{self._who} no longer has {one.name}.")

    def take_what_is_due(self, since: int) -> list[str]:
        """What their class is given after that level, and new ways to make what they have."""
        saved, moves = self.saved(), self.book.moves
        given = (name for name in self.offered() if moves[name].given and self.calling)
        due = [name for name in given if moves[name].level > since]
        taken = self.take(due, but=saved)
        for name, recipe in moves.items():
            ways = {word: way for word, way in recipe.also.items() if way.level > max(since, 1)}
            if ways and same(name, saved):
                had = (word for word in ways if same(f"{word} {name}", saved))  # As imports put it.
                others = [f"{name} {word}" for word in (*had, *(recipe.also.keys() - ways.keys()))]
                taken += self.take([name], but=[*saved, *others])
        return [one.name for one in taken if not one.part]


def arm_by_skills(table: Table, character: Character) -> list[SavedRoll]:
    """In a game whose attacks are made by skills."""
    groups = table.game.checks.values()
    by_skills = any(one.any_skill and one.kind == "attack" for one in groups)
    return Learner(table, character).arm() if by_skills and character.skills else []


def learn_moves(table: Table, character: Character, typed: Iterable[str]) -> list[str]:
    """Their names as the game spells them."""
    require_own_upkeep(table)
    learner = Learner(table, character)
    if not (every := learner.book.moves):
        way_out = "Make your own with ", Command("save"), "."
        raise Refusal(f"The game {table.game.name} lists no common moves. ", *way_out)
    names = [*{pick(one, every, f"The game has no move {quoted(one)}."): 0 for one in typed}]
    if not names:
        offered = listed(learner.offered(), "or", most=80)
        raise Refusal(f"Name what {character} takes" + f": {offered}" * bool(offered) + ".")
    for move in learner.take(names):
        point_out_missing(table, character, move)
    return names


@rule.action('learn Odo "Mace, Cure Wounds"', paperwork=True, recap="never", rare=True)
def learn(
    table: Table,
    character: Annotated[Character, Arg("Who takes them, or a list or a group.", each=True)],
    moves: Annotated[
        list[str] | None, Arg("Their names. With none, it lists them.", suggest="book", rest=True)
    ] = None,
) -> None:
    """Take the game's common weapons and spells by name."""
    names = learn_moves(table, character, moves or [])
    table.title = f"{character} takes new moves"
    table.tell(character, f"{character} now has {listed(names)}.")
