"""Writes `reroll` and `sized` in simpler forms. Both must know which dice a pool came from."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from boxcars.notation import tree as dice_text
from boxcars.notation.tree import Keep, Number, Term
from boxcars.scripts import building, tree
from boxcars.scripts.functions import FUNCTIONS
from boxcars.scripts.syntax.origins import Origins
from boxcars.scripts.syntax.parser import ScriptParser

_SOME_OF_THE_FIRST = ("only", "highest", "lowest", "without", "shared", "unique", "matches", ":")
_SIZED = tree.Constant("sized")


class Rerolls:
    """`written_out` gives a node with no `OfItsDice` left in it."""

    def __init__(self, parser: ScriptParser, origins: Origins) -> None:
        self._parser, self._origins = parser, origins
        self._sizes: set[tree.Node | None] = set()
        """Those of the sized dice in the pool that was last looked into."""

    def written_out(self, node: tree.Node) -> tree.Node:
        if not isinstance(node, tree.OfItsDice):
            return tree.with_children(node, self.written_out)
        if node.name == "reroll":
            return self._reroll(node)
        parts = [one for part in node.arguments for one in _joined(part)]
        return tree.Apply("pool", tuple(self._sized(one, node) for one in parts), at=node.at)

    def _reroll(self, call: tree.OfItsDice) -> tree.Node:
        at, (pool, which, *named_die) = call.at, call.arguments
        whole, part = (self._parser.new_name(tree.UNSEEN, at) for _ in range(2))
        chosen: tree.Node
        if isinstance(which, tree.Each):
            chosen = replace(which, pool=whole)
        elif (some := self._part_in(which)) is not None:
            chosen = tree.Apply("shared", (whole, some), at=at)
        else:
            chosen = tree.Apply("only", (whole, which), at=at)
        number = tree.Apply("count", (part,), at=at)
        way_out = "Put the die last, as in reroll(p, 1, 1d8), or join mixed dice with sized(…)."
        die = self.written_out(named_die[0]) if named_die else self._die(pool, call, way_out)
        fresh: tree.Node
        if die is _SIZED:
            fresh = self._of_their_sizes(part, at)
        elif isinstance(one := _opened(die, at), tree.VariableDice) and _is_one_die(one):
            fresh = replace(one, parts=(number, *one.parts[1:]), at=at)
        else:
            fresh = tree.Repeat(number, die, at=at)
        kept = tree.Apply("without", (whole, part), at=at)
        values = self.written_out(pool), self.written_out(chosen)
        return tree.Let((whole, part), values, tree.Apply("pool", (kept, fresh), at=at), at=at)

    def _of_their_sizes(self, part: tree.Name, at: int) -> tree.Node:
        """A new die for each of these sized ones, the smallest first."""
        sizes, size = tree.FieldOf(part, "size", at=at), self._parser.new_name(tree.UNSEEN, at)

        def one(size: tree.Node) -> tree.Node:
            face = tree.VariableDice((Number(1), size), "size", (), None, (), at=at)
            return self._with_size(face, size, at)

        known_sizes = sorted(one.value for one in self._sizes if isinstance(one, Number))
        if not known_sizes or len(known_sizes) < len(self._sizes):
            return tree.Each(size, sizes, one(size), at=at)
        # The solver does far better with a count of each size than with one die after another.
        rolls = []
        for known in map(Number, known_sizes):
            number = tree.Apply("count", (sizes, tree.Apply("test =", (known,), at=at)), at=at)
            rolls.append(tree.Repeat(number, one(known), at=at))
        return tree.Apply("pool", tuple(rolls), at=at)

    def _part_in(self, test: tree.Node) -> tree.Node | None:
        """What was read as a test may be some dice, such as `lowest(p)`."""
        assert isinstance(test, tree.Apply)
        if test.name not in ("test =", "test in") or self._parser.text[test.at] in "{=":
            return None
        (value,) = test.arguments
        return value if any(map(self._is_dice, self._origins(value))) else None

    def _is_dice(self, node: tree.Node) -> bool:
        if tree.is_plain(node):
            return isinstance(dice_text.unlabelled(node), Term)
        if isinstance(node, tree.Name) and (choice := self._origins.choices.get(node.slot)):
            return choice.among or any(
                one.name == "each option" and any(map(self._is_dice, self._origins(*one.arguments)))
                for one in tree.children(choice.source)
                if isinstance(one, tree.Apply)
            )
        if isinstance(node, tree.Apply):
            is_list = node.name == ".." or self._parser.text[node.at] == "{"
            return not is_list and FUNCTIONS[node.name].gives in ("dice", "pool")
        return isinstance(
            node, tree.VariableDice | tree.Each | tree.OfItsDice | tree.Repeat | tree.DrawCards
        )

    def _sized(self, pool: tree.Node, call: tree.OfItsDice) -> tree.Node:
        way_out = "Give each kind of die apart, as in sized(2d6, 1d8)."
        die, at = self._die(pool, call, way_out), call.at
        if die is _SIZED:
            return self.written_out(pool)
        if (size := _size_of(die)) is None:
            raise self._parser.error("sized needs dice with a size, as in sized(2d6, 1d8).", at)
        face = self._parser.new_name(tree.UNSEEN, at)
        return tree.Each(face, self.written_out(pool), self._with_size(face, size, at), at=at)

    def _with_size(self, face: tree.Node, size: tree.Node, at: int) -> tree.RecordOf:
        return self._parser.record_of({"face": face, "size": size}, at)

    def _die(self, pool: tree.Node, call: tree.OfItsDice, way_out: str) -> tree.Node:
        """One more die like all those of the pool."""
        self._sizes.clear()
        dice = {_without_places(die): die for die in self._dice([pool], call, set())}
        if len(dice) != 1 or None in dice:
            problem = "is of several kinds of dice" if None not in dice else "has no known die"
            raise self._parser.error(f"This pool {problem}. {way_out}", call.at)
        (die,) = dice.values()
        assert die is not None
        return die

    def _dice(
        self, pools: list[tree.Node], call: tree.OfItsDice, seen: set[int]
    ) -> Iterator[tree.Node | None]:
        for one in (origin for pool in pools for origin in self._origins(pool)):
            if id(one) in seen:
                continue
            seen.add(id(one))
            if (inside := self._taken_from(one)) is not None:
                pools += inside
            elif isinstance(one, tree.OfItsDice):
                for die in self._dice(list(one.arguments), one, seen):
                    self._sizes |= set() if die is _SIZED else {_size_of(die)}
                yield _SIZED
            elif isinstance(one, tree.DrawCards):
                problem = "Cards have no die. For others, use draw(n, without(deck, hand))."
                raise self._parser.error(problem, call.at)
            else:
                die = _one_more(one, call.at)
                yield die if die and _is_in_sight(die, call.scope) else None

    def _taken_from(self, node: tree.Node) -> Sequence[tree.Node] | None:
        """The pools whose dice these are."""
        if isinstance(node, tree.Name) and (choice := self._origins.choices.get(node.slot)):
            return [choice.source] if choice.among else None
        if isinstance(node, tree.Apply) and node.name == "pool":
            return node.arguments
        if isinstance(node, tree.Apply) and node.name.removeprefix("drop ") in _SOME_OF_THE_FIRST:
            return node.arguments[:1]
        if isinstance(node, tree.OfItsDice) and node.name == "reroll":
            return [node.arguments[0], *node.arguments[2:]]
        return [node.pool] if isinstance(node, tree.Each) and node.is_test else None


def _size_of(die: tree.Node | None) -> tree.Node | None:
    if not isinstance(die, tree.VariableDice):
        return None
    if isinstance(die.sides, int):
        return Number(die.sides)
    return die.parts[1] if die.sides == "size" else None


def _joined(pool: tree.Node) -> Sequence[tree.Node]:
    return pool.arguments if isinstance(pool, tree.Apply) and pool.name == "pool" else [pool]


def _opened(node: tree.Node, at: int) -> tree.Node:
    term = dice_text.unlabelled(node) if tree.is_plain(node) else node
    return building.opened(term, at) if isinstance(term, Term) and not term.counting else node


def _is_one_die(dice: tree.VariableDice) -> bool:
    has_keeps = Keep in map(type, dice.modifiers)
    return dice.parts[0] == Number(1) and not dice.counting and not has_keeps


def _one_more(node: tree.Node, at: int) -> tree.Node | None:
    """A roll of one die of these, which is kept whatever it shows."""
    if isinstance(node, tree.Repeat):
        binds = any(isinstance(one, tree.Let | tree.Each) for one in tree.walk(node.body))
        return None if binds else node.body
    dice = _opened(node, at)
    if not isinstance(dice, tree.VariableDice) or dice.counting:
        return None
    own = len(dice.parts) - len(dice.places)
    numbers = dict(zip(dice.places, dice.parts[own:], strict=True))
    kept = [place for place, one in enumerate(dice.modifiers) if not isinstance(one, Keep)]
    parts = (*dice.parts[1:own], *(numbers[place] for place in kept if place in numbers))
    if any(tree.rolls(one) or tree.called_by(one) for part in parts for one in tree.walk(part)):
        return None
    return replace(
        dice,
        parts=(Number(1), *parts),
        modifiers=tuple(dice.modifiers[place] for place in kept),
        places=tuple(index for index, place in enumerate(kept) if place in numbers),
    )


def _is_in_sight(die: tree.Node, scope: frozenset[int]) -> bool:
    return all(
        not isinstance(one, tree.OfItsDice | tree.Choose)
        and (type(one) is not tree.Name or one.slot == tree.INPUT or one.slot in scope)
        for one in tree.walk(die)
    )


def _without_places(node: tree.Node | None) -> tree.Node | None:
    if node is None or tree.is_plain(node):
        return node
    return replace(tree.with_children(node, lambda one: _without_places(one) or one), at=0)
