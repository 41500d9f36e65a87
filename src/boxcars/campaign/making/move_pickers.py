"""The form for a move. Its pickers hold what they can, and dice text holds the rest."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from msgspec.structs import replace

from boxcars.campaign.making.picks import PICK, Picks
from boxcars.campaign.screens.attacks import saved_as
from boxcars.core.characters.learning import Learner
from boxcars.core.rolls.moves.recipes import cooked, modifier, to_hit, to_resist
from boxcars.errors import Refusal
from boxcars.kit import Character, Table, common
from boxcars.kit.game.checks import checks_of, named_check
from boxcars.kit.game.life import life_counter
from boxcars.kit.game.saved import SavedRoll
from boxcars.rulefiles.book import Recipe

KINDS = {
    "attack": "Attack",
    "throw": "Saving throw",
    "damage": "Damage",
    "heal": "Healing",
    "tag": "A tag",
    "other": "Other",
}
AS_TEXT = ("text", "saving_throw", "damage", "heal")
"""The arguments of `save` that pickers can write, and that win over those if they are typed."""
UNPICKED = ("routine", "then", "cost", "boost", "critical", "magical", "until", "gives", "secrecy")
DICE = (4, 6, 8, 10, 12, 20)
ONE_DIE = "one more die"
_AMOUNT = r"(?:(\d{1,2})?d(\d{0,3})|(\d{1,3}))(?:\[([^]]+)\])?(?:([-+]\d{1,3})(?:\[\4\])?)?"


def _terms(text: str) -> list[str]:
    """Sums that differ only in order and spacing have the same."""
    left, sign, right = text.replace(" ", "").partition(">=")
    return [*sorted(re.split(r"\+|(?=-)", left)), sign, right]


class MovePickers:
    """What the pickers offer one character, and the way between those and `save`."""

    def __init__(self, table: Table, who: Character) -> None:
        self._table, self._who, learner = table, who, Learner(table, who)
        game, sheet = table.game, common(who)
        self.making = making = learner.book.making
        groups = [one for one in game.checks.values() if one.kind == "attack"]
        self.by_skill = any(one.any_skill for one in groups)
        self.ways = [name for one in groups for name in one.names]
        """The game's own rolls to hit."""
        made = learner.book.moves.values()
        adding = {one.hit for one in made if one.adds}
        self.bare_ways = [x for x in self.ways if x not in adding and any(x == y.hit for y in made)]
        """Those of them to whose damage the game's own moves add no ability."""
        self.skills, self.tags = list(who.skills), list(game.tags)
        usable = [x for x in making.abilities if x in game.numbers or x in who.abilities]
        pairs = (one.ability for one in learner.book.moves.values() if " or " in one.ability)
        self.abilities = [] if self.by_skill else [*dict.fromkeys([*usable, *pairs])]
        saves = [one for one in checks_of(table) if one.group.kind == "save"]
        self.throws = [x.name for x in saves if not game.numbers.get(x.name, "").startswith("@")]
        self.has_difficulty = any(one.needs_difficulty for one in saves)
        stocks = [name for name in sheet.maxima if name != life_counter(table, sheet)]
        self.costs = [*stocks, *sheet.gear]
        self._casts_by = learner.casting_ability() if sheet.calling else ""

    def blank(self) -> dict[str, str]:
        """Each picker's value in a new move."""
        is_plain = self._who.monster or self.by_skill
        has_gate = self.ways or self.by_skill or not self._table.game.life.armour
        start = {"kind": "attack" if has_gate else "damage", "count": "1", "die": "6"}
        start |= {"ability": "" if is_plain else next(iter(self.abilities), "")}
        start |= {"casts": "" if is_plain else self._casts_by, "trained": "on" * (not is_plain)}
        return start | {"adds": "on" * bool(has_gate), "unit": "rounds"}

    def _recipe(self, picks: Picks) -> Recipe:
        kind, die = picks.text("kind"), picks.text("die")
        count, plus = picks.number("count") or 0, picks.number("plus") or 0
        dice, label = f"{count}d{die}" * bool(count and die), picks.text("type") * (kind != "heal")
        amount = (dice or str(plus) * bool(plus)) + f"[{label}]" * bool(label and (dice or plus))
        amount += f"{plus:+}" * bool(dice and plus)
        is_attack, tag, length = kind == "attack", picks.text("tag"), picks.number("length")
        has_amount = amount and kind not in ("tag", "other")
        boost = picks.text("boost") * bool(has_amount and picks.text("cost")[-1:].isdigit())
        throw = ""
        if kind == "throw":
            throw, number = picks.text("throw"), picks.number("dc")
            if number is not None:
                throw += f" {number}" if self.has_difficulty else f" {number:+}"
        return Recipe(
            attack=is_attack and not (self.ways or self.by_skill),
            hit=picks.text("way") * is_attack,
            skill=picks.text("skill") * is_attack,
            bonus=picks.number("bonus") or 0,
            ability=picks.text("casts" if kind in ("throw", "heal") else "ability"),
            trained=picks.on("trained"),
            throw=throw,
            half=bool(throw) and picks.on("half"),
            damage=amount * (kind in ("attack", "throw", "damage")),
            heal=(amount + " temp" * bool(amount and picks.on("temp"))) * (kind == "heal"),
            adds=picks.on("adds")
            and not (throw or picks.text("way") * is_attack in self.bare_ways),
            tag=tag,
            rounds=length if picks.text("unit") == "rounds" else None,
            minutes=length if picks.text("unit") == "minutes" else None,
            repeats=bool(throw) and picks.on("repeats"),
            concentrate=picks.on("concentrate"),
            cost=picks.text("cost"),
            boost=f"1d{die}" * bool(dice) if boost == ONE_DIE else boost,
            ranged=picks.on("ranged"),
        )

    def arguments(self, sent: Mapping[str, Any]) -> dict[str, Any]:
        """Those of `save`."""
        picks, typed = Picks(sent), {key: one for key, one in sent.items() if key != PICK}
        has_gate = typed.get("text") or picks.text("skill")
        if picks.text("kind") == "attack" and self.by_skill and not has_gate:
            raise Refusal("Name the skill that it hits by.")
        recipe = self._recipe(picks)
        if recipe.repeats and typed.get("saving_throw"):
            recipe = replace(recipe, throw=str(typed["saving_throw"]))
        picked = saved_as(cooked(self._table, self.making, self._who, "", recipe))
        if picks.on("half") and picks.text("kind") == "throw":
            picked["half"] = "on"
        return picked | typed

    def _gates(self, move: SavedRoll) -> Iterator[dict[str, str]]:
        """Each setting of the pickers that writes its gate."""
        bonus = re.search(r"([-+] ?\d{1,3}) *(?:>=.*)?$", move.text)
        more = int(bonus[1].replace(" ", "")) if bonus else 0
        shown = {"bonus": str(more or "")}
        for way in self.ways:
            if _terms(to_hit(self.making, Recipe(hit=way, bonus=more))) == _terms(move.text):
                yield shown | {"way": way}
        own = [] if self.ways or self.by_skill else ["", *self.abilities]
        for ability, trained in product(own, (False, True)):
            recipe = Recipe(attack=True, ability=ability, trained=trained, bonus=more)
            if _terms(to_hit(self.making, recipe)) == _terms(move.text):
                yield shown | {"ability": ability, "trained": "on" * trained}
        found = re.fullmatch(r"([^\d@+-]+?) ?(?:DC ?)?([-+]?[\d@].*)?", move.saving_throw)
        check = found and named_check(self._table, found[1], save=True)
        if found and check and check.name in self.throws:
            number = found[2] or ""
            if re.fullmatch(r"[-+]?\d{0,3}", number):
                yield {"throw": check.name, "dc": number.removeprefix("+"), "casts": ""}
            for ability in ["", *self.abilities]:
                text = to_resist(
                    self._table, self.making, Recipe(throw=check.name, ability=ability)
                )
                if _terms(text.removeprefix(check.name)) == _terms(number):
                    yield {"throw": check.name, "casts": ability}

    def _amount(self, text: str, abilities: list[str]) -> tuple[dict[str, str], str] | None:
        """The pickers that write it, and the ability that it adds."""
        plain = text.replace(" ", "")
        for ability in ["", *abilities]:
            added = f"+{modifier(ability)}".replace(" ", "") * bool(ability)
            rest = plain.removesuffix(added)
            found = re.fullmatch(_AMOUNT, rest, re.IGNORECASE) if plain.endswith(added) else None
            if found and (found[4] or "") in text and not (found[3] and found[5]):
                die = "" if found[3] else found[2] or "6"
                values = {"count": found[1] or "1", "die": die, "type": found[4] or ""}
                plus = (found[3] or found[5] or "").removeprefix("+")
                return values | {"plus": plus, "adds": "on" * bool(ability)}, ability
        return None

    def opened(self, move: SavedRoll) -> tuple[dict[str, str], dict[str, str]]:
        """The pickers' values for a saved move, and the arguments of `save` that are left."""
        rest = saved_as(move)
        fitting = (move.text or move.skill, move.saving_throw, move.damage, move.heal, move.tag, 1)
        kind = next(kind for kind, has in zip(KINDS, fitting, strict=True) if has)
        kind = "other" if not move.is_move or (move.skill and not self.by_skill) else kind
        values = self.blank() | {"kind": kind, "die": "", "adds": "", "skill": move.skill}
        whose = "casts" if kind in ("throw", "heal") else "ability"
        gate = next(self._gates(move), {}) if kind in ("attack", "throw") else {}
        if gate:
            values |= gate
            rest.pop("text" if kind == "attack" else "saving_throw")
        field = "heal" if kind == "heal" else "damage"
        text = rest.get(field, "").removesuffix(" temp" * (kind == "heal"))
        is_bare = kind == "throw" or gate.get("way") in self.bare_ways
        able = [] if is_bare else [gate[whose]] if whose in gate else self.abilities
        if kind not in ("tag", "other") and (amount := self._amount(text, able)):
            values |= amount[0] | {"temp": "on" * (rest.pop(field) != text)}
            values |= {whose: amount[1]} if amount[1] else {}
        if move.cost in self.costs:
            values["cost"] = rest.pop("cost")
            if field not in rest and move.boost == f"1d{values['die']}" and rest.pop("boost"):
                values["boost"] = ONE_DIE
        if gate and move.saving_throw and rest.get("until") == move.saving_throw:
            values["repeats"] = "on" * bool(rest.pop("until"))
        values |= {x: rest.pop(x, "") for x in ("tag", "half", "ranged", "concentrate")}
        for unit in (one for one in ("rounds", "minutes") if one in rest):
            values |= {"unit": unit, "length": rest.pop(unit)}
        return values, rest
