"""Gives one face to all the cards of a deck that a script cannot tell apart."""

from collections.abc import Hashable
from contextlib import suppress

from boxcars.errors import Refusal
from boxcars.odds import costs
from boxcars.odds.budget import Budget
from boxcars.scripts import pools, tree
from boxcars.scripts.face_functions import worked_out
from boxcars.scripts.solver.loops.calls import CallGraph
from boxcars.scripts.solver.lowering import LoweredFunction, Program, free_slots, value_of
from boxcars.scripts.tree import Apply, DrawCards, If, Invoke, Let, Name, Node
from boxcars.scripts.values import FallenDice

# Each of these reads every card of a pool by itself.
_CARD_BY_CARD = ("count", "field of each", "mapped")
_CARD = Name("", 0)


class _ToldApart(Exception):
    """Something is done with cards that may tell any two apart."""


def _shape(node: Node) -> Hashable:
    """The same for two expressions that surely give the same pool."""
    if isinstance(node, Apply):
        return node.name, *map(_shape, node.arguments)
    return node.slot if type(node) is Name else value_of(node) or id(node)


class _Cards:
    """Follows the fixed pools, `decks`, through names and calls. `readings` are of one card."""

    def __init__(self, program: Program, calls: CallGraph, budget: Budget) -> None:
        self._program, self._calls, self._budget = program, calls, budget
        self.holding: set[int] = set()
        self.decks: dict[int, FallenDice] = {}
        self.readings: dict[int, Node] = {}
        self._draws: dict[Hashable, DrawCards] = {}

    def holds(self, node: Node) -> bool:
        """Whether the node gives cards, in a place where they are only passed on."""
        self._budget.spend(costs.visiting())
        match node:
            case tree.Constant(FallenDice() as deck):
                self.decks[id(node)] = deck
                return True
            case Name(_, slot):
                return slot in self.holding
            case DrawCards(number, deck):
                self.read(number)
                return self.holds(deck)
            case Apply("without", (deck, hand)):
                draw = self._draws.get(_shape(hand))
                if draw and _shape(draw.deck) == _shape(deck):
                    return self.holds(deck)
            case Apply("pool", parts):
                return True in list(map(self.holds, parts))
            case If(conditions, branches):
                self.read(*conditions)
                return True in list(map(self.holds, branches))
        self.read(node)
        return False

    def _given(self, slot: int, value: Node) -> None:
        if self.holds(value):
            self.holding.add(slot)

    def _is_of_one_card(self, node: Node) -> bool:
        draws = list(map(self._draws.get, free_slots(node)))
        if len(draws) != 1 or not draws[0] or value_of(draws[0].number) != 1:
            return False
        called = set(map(tree.called_by, inside := list(tree.walk(node)))) - {None}
        plain = self._program.script.definitions.keys() - self._calls.random
        return not any(map(tree.rolls, inside)) and called <= plain

    def read(self, *nodes: Node) -> None:
        for node in nodes:
            self._budget.spend(costs.visiting())
            if id(node) in self.decks or (isinstance(node, DrawCards) and self.holds(node)):
                raise _ToldApart
            if isinstance(node, Let):
                for name, value in zip(node.names, node.values, strict=True):
                    self._given(name.slot, value)
                    if isinstance(value, DrawCards):
                        self._draws[name.slot] = value
                self.read(node.body)
            elif self._is_of_one_card(node) and self.holding.issuperset(free_slots(node)):
                if not self.decks.keys().isdisjoint(map(id, tree.walk(node))):
                    raise _ToldApart
                self.readings[id(node)] = node
            elif isinstance(node, Invoke):
                function = self._program.functions[node.name]
                pairs = list(zip(function.parameters, node.arguments, strict=True))
                if not isinstance(function, LoweredFunction):
                    self.read(pairs.pop(0)[1])
                for pair in pairs:
                    self._given(*pair)
            elif type(node) is Name and node.slot in self.holding:
                raise _ToldApart
            elif isinstance(node, Apply) and node.name in _CARD_BY_CARD:
                pool, *rest = node.arguments
                if None in map(value_of, rest):
                    self.read(pool, *rest)
                elif self.holds(pool):
                    self.readings[id(node)] = Apply(node.name, (_CARD, *rest))
            else:
                self.read(*tree.children(node))


def merge_cards(program: Program, calls: CallGraph, budget: Budget) -> None:
    own = {name: one for name, one in program.functions.items() if type(one) is LoweredFunction}
    cards, size = _Cards(program, calls, budget), -1
    with suppress(_ToldApart, Refusal):
        while size != (size := len(cards.holding) + len(cards.decks)):
            cards.read(*[function.body for function in own.values()])
        readings = [
            worked_out(program.script, program.inputs, budget, free_slots(one), one, False)
            for one in cards.readings.values()
        ]
        first: dict[Hashable, object] = {}
        same = {
            face: first.setdefault(tuple(read(FallenDice((face,))) for read in readings), face)
            for face in pools.unique(pools.joined(*set(cards.decks.values())))
        }

        def merged(node: Node) -> Node:
            if id(node) in cards.decks:
                return tree.Constant(pools.mapped(cards.decks[id(node)], same.__getitem__))
            return tree.with_children(node, merged)

        for name, function in own.items():
            program.functions[name] = function._replace(body=merged(function.body))
