"""Completions for an argument, drawn from what the person asking may see."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from boxcars.campaign.reader import CampaignReader
from boxcars.campaign.screens.attacks import attacks_of
from boxcars.campaign.screens.everyday import game_of
from boxcars.campaign.views.sheets import SheetView
from boxcars.errors import Refusal
from boxcars.kit.arguments.params import Param, write
from boxcars.kit.play.host import BASIC, HostGame
from boxcars.kit.rule.action import Action
from boxcars.kit.state.actor import GM, Actor
from boxcars.text import begins, find, fold
from boxcars.text.values import read_items

MOST_OFFSTAGE = 25
_SHORT_LIST = 12
_USUAL_TAGS = (
    *("blessed", "blinded", "charmed", "concentrating", "frightened", "grappled", "hidden"),
    *("invisible", "paralyzed", "poisoned", "prone", "restrained", "stunned", "unconscious"),
)


def fitting(typed: str, names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name and begins(typed, name)]


class Suggestions:
    """For the arguments of one action or, with none, of a command that looks something up."""

    def __init__(
        self,
        campaign: CampaignReader,
        by: Actor = GM,
        action: Action | None = None,
        sheets: list[SheetView] | None = None,
    ) -> None:
        self._campaign, self._by, self._action, self._at_hand = campaign, by, action, sheets

    @cached_property
    def _sheets(self) -> list[SheetView]:
        return self._at_hand or self._campaign.sheets(by=self._by)

    @cached_property
    def _game(self) -> HostGame:
        return game_of(self._campaign.rules())

    def of(self, param: Param, given: Mapping[str, object], typed: str = "") -> list[str]:
        """`given` holds the other arguments. In a list, `typed` is its last item."""
        if param.names_people:
            return self._people(param, typed, given)
        if not param.arg.suggest:
            return fitting(typed, param.choices)
        people = self._action.own_params if self._action else []
        named = [one for one in people if one.names_people and given.get(one.name)]
        who = write(given[min(named, key=lambda one: one.arg.target).name]) if named else ""
        return fitting(typed, self._listed(param.arg.suggest, self._named(who)))

    def _listed(self, source: str, whose: list[SheetView]) -> Iterable[str]:
        """All that an `Arg` means by `suggest`."""
        campaign, by, anyones = self._campaign, self._by, whose or self._sheets
        owner = whose[0].id if len(whose) == 1 and whose[0].open else None
        match source:
            case "rolls":
                names = (one.name for one in campaign.rolls_for(owner, by=by))
                return (*names, *self._named_checks(owner))
            case "moves":
                return (one.name for one in campaign.rolls_for(owner, by=by) if one.is_move)
            case "classes" | "armour" | "book":
                from boxcars.rulefiles.book_parsing import book_of

                book = book_of(campaign.rules())
                return book.moves if source == "book" else getattr(book, source)
            case "throws":
                groups = (one for one in self._game.checks.values() if one.kind == "save")
                return (name for group in groups for name in group.names)
            case "stocks":
                return (name for one in anyones for name in (*one.counters, *one.gear))
            case "saved" | "saved or new":
                return (one.name for one in campaign.saved_rolls(owner, by=by))
            case "checks":
                return self._checks([one for one in anyones if one.open])
            case "countdowns":
                return (one.name for one in campaign.countdowns(by=by))
            case "encounters":
                return (one.name for one in campaign.encounters(by=by))
            case "tags":
                return (tag for one in anyones for tag in (*one.tags, *one.hidden_tags))
            case "any tags":
                return (*self._listed("tags", self._sheets), *(self._game.tags or _USUAL_TAGS))
            case "counters":
                bars = (bar for one in anyones for part in one.parts.values() for bar in part.bars)
                return (
                    *(name for one in anyones for name in one.counters),
                    *(b.name for b in bars),
                )
            case "numbers":
                scores = (
                    name for one in anyones for name in (*one.abilities, *one.skills, *one.gear)
                )
                return (*self._listed("counters", whose), *scores)
        return (whose[0].at(source) or ()) if owner else ()

    def _named_checks(self, owner: str | None = None) -> list[str]:
        """Only a game that has checks of its own has any worth offering."""
        if self._game.checks == BASIC.checks:
            return []
        if owner:
            return [one.name for one in self._campaign.rollable(owner, by=self._by).checks]
        groups = self._game.checks.values()
        return [name for one in groups if one.kind != "attack" for name in one.names]

    def _checks(self, sheets: list[SheetView]) -> list[str]:
        """The rolls that those characters might be asked for."""
        heroes = [one for one in sheets if not one.monster] or sheets
        owners = [None, *(one.id for one in heroes)]
        saved = (roll for id in owners for roll in self._campaign.saved_rolls(id, by=self._by))
        abilities = (name for one in heroes if one.counters for name in one.abilities)
        actions = (one for rule in self._campaign.rules() for one in rule.actions.values())
        rolls = (one for one in actions if one.check and not one.gm)
        return [
            *(roll.name for roll in saved if not roll.is_move),
            *(
                self._named_checks()
                or (f"1d20+@{name}.mod >= 12" for name in abilities if name.isalpha())
            ),
            *(one.command for one in rolls if not any(p.required for p in one.own_params[1:])),
        ]

    def _aimed(self, given: Mapping[str, object]) -> list[SheetView]:
        """Whom the move that is being rolled is likely meant for."""
        who = self._named(write(given["character"])) if given.get("character") else []
        if len(who) != 1 or not who[0].open:
            return []
        saved, called = (
            self._campaign.rolls_for(who[0].id, by=self._by),
            fold(str(given.get("text"))),
        )
        moves = attacks_of(who[0], saved, [], self._sheets, self._by)
        meant = [one for one in moves if f"{called} ".startswith(f"{fold(one.name)} ")]
        return meant[0].targets(who[0], self._sheets) if meant else []

    def _people(self, param: Param, typed: str, given: Mapping[str, object]) -> list[str]:
        action, anyone = self._action, param.arg.target or self._by.gm
        sheets = [one for one in self._sheets if anyone or one.open]
        if param.arg.target:
            sheets.sort(key=lambda one: (not one.monster, one.health == "down"))
            sheets = self._aimed(given) or sheets
        names = [one.name for one in sheets]
        if param.takes_many and anyone:
            crowds = _crowds(sheets)
            # With nothing typed, a long list would leave no room for them at its end.
            names = [*names, *crowds] if typed or len(names) < _SHORT_LIST else [*crowds, *names]
        names = fitting(typed, names)
        if param.arg.suggest == "bestiary":
            names = [*self._offstage(typed, param.takes_many), *names]
        elif (action and action.asks) or (
            typed and (not action or action.for_retired or action.paperwork)
        ):
            names += self._offstage(typed, param.takes_many)
        if action and action.takes_encounters(param):
            names = [*fitting(typed, self._listed("encounters", [])), *names]
        return list(dict.fromkeys(names))

    def _offstage(self, typed: str, groups: bool = False) -> list[str]:
        """The bestiary, for the GM alone."""
        if not self._by.gm:
            return []
        found = self._campaign.bestiary(typed, limit=MOST_OFFSTAGE)
        return [*(found.groups if groups else ()), *(one.name for one in found.found)]

    def _named(self, typed: str) -> list[SheetView]:
        """Those whom an argument names. For a group or a plural, everyone who might be in it."""
        sheets, found = {one.name: one for one in self._sheets}, []
        for item in map(str, read_items(typed, "The list")):
            with suppress(Refusal):
                if name := find(item, sheets):
                    found.append(sheets[name])
                elif exact := [one for one in self._offstage(item) if find(item, [one])]:
                    found.append(self._campaign.sheet_view(exact[0]))
                else:
                    found += sheets.values()
        return found


def _crowds(sheets: list[SheetView]) -> list[str]:
    """The sides, the groups, and the plural of each name that several share."""
    sides = [("party", "monsters")[kind] for kind in sorted({one.monster for one in sheets})]
    numbered = (one.name.rpartition(" ") for one in sheets)
    stems = [stem for stem, _, number in numbered if stem and number.isdecimal()]
    plurals = (
        stem + ("es" if stem.endswith(("s", "x", "ch", "sh")) else "s")
        for stem in dict.fromkeys(stems)
        if stems.count(stem) > 1
    )
    return [*sides, *(one.group for one in sheets), *plurals]
