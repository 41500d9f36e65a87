"""A slash command for each action, derived from its declaration."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import msgspec

from boxcars.campaign import Request
from boxcars.campaign.commands.text import line_of, split_words
from boxcars.campaign.screens.everyday import for_game
from boxcars.campaign.suggestions import Suggestions, fitting
from boxcars.discord.commands import play
from boxcars.discord.commands.slash import (
    MAX_OPTIONS,
    MAX_STRING,
    Rank,
    SlashCommand,
    SlashOption,
    Type,
    free_name,
)
from boxcars.discord.context import CommandContext, WorkerQuestion
from boxcars.discord.messages.reply import Reply
from boxcars.discord.messages.text import size
from boxcars.errors import Refusal
from boxcars.kit.arguments.params import Param
from boxcars.kit.play.common import CORE
from boxcars.kit.rule.action import Action
from boxcars.kit.rule.rule import Rule
from boxcars.text import quoted, same
from boxcars.text.values import read_items

MORE = "more"
NO_ONE = "(no one)"
# Longer lists are completed instead, so that any one action fits in a command's 8,000 characters.
_LONGEST_CHOICES = 80
_BARE_DICE = r"(?i)(?:[\d\s+*/()<>=!%,-]|d(?=[\d%f])|(?<=d)f|(?<=\d)[kd][hl])*"
_ROLL_OPTIONS = (
    SlashOption("dice", "Use real dice, such as 1,3,2."),
    SlashOption("odds", "Show the exact odds, and change nothing.", Type.BOOLEAN),
    SlashOption(
        "hidden",
        "Keep the roll out of the channel.",
        choices={"you and the GM see it": "gm", "blind: only the GM sees it": "blind"},
    ),
)
_HIDE = SlashOption("hidden", "Keep it out of the channel. You and the GM see it.", Type.BOOLEAN)
_QUESTION_OPTIONS = (SlashOption("hidden", "Show the answer to you alone.", Type.BOOLEAN),)


class SlashAction:
    """Discord allows 25 options. Any further arguments are typed as flags in the last, `more`."""

    def __init__(self, action: Action, rules: Sequence[Rule]) -> None:
        self.action = action
        self._extras = _ROLL_OPTIONS if action.rolls else _QUESTION_OPTIONS * action.asks
        self._extras += _ROLL_OPTIONS[:1] * action.takes_dice
        is_private = action.secret == "reply" and (action.edits_sheets or action.takes_dice)
        if action.may_be_hidden and not (action.rolls or is_private):
            self._extras += (_HIDE,)
        self._shared = action.option_params(rules)
        self._player = None if action.gm else _acting_character(action)
        self.named: dict[str, Param] = {}
        for param in for_game(action, action.params(rules), rules):
            name = free_name(param.flag, {*self.named, MORE})
            # Only the campaign may know a sheet's field, so it cannot go by another name.
            if name == param.flag or not param.full_name:
                self.named[name] = param

    def command(self) -> SlashCommand:
        action = self.action
        options = [*(self._option(*item) for item in self.named.items()), *self._extras]
        takes_settings = action.rule.settings and action.rule.name != CORE
        if (
            action.edits_sheets
            or len(options) > MAX_OPTIONS - 2  # An adjustment may add two.
            or (takes_settings and (action.rolls or action.asks))
        ):
            help = "Any other argument, typed as a flag. Type -- to list them."
            options.append(SlashOption(MORE, help, complete=self._complete_flags, rank=Rank.LAST))
        help = "GM: " * action.gm + action.summary
        return SlashCommand(action.name.rpartition(".")[2], help, self.run, options, self._public)

    def _option(self, name: str, param: Param) -> SlashOption:
        arg = param.arg
        help = "GM: " * (arg.gm and not self.action.gm) + (arg.help or param.label)
        if param is self._player and param.kind == "characters":
            help += " Default: yours" + ", or the party for the GM" * arg.usually_party + "."
        elif arg.usually_party:
            help += " Default: the party."
        is_vital = param.required or param.positional or param in self._shared
        rank = Rank.VITAL if is_vital else Rank.RARE if param.rare else Rank.USUAL
        required = param.required and param is not self._player and not arg.usually_party
        option = partial(SlashOption, name, help, required=required, rank=rank)
        choices = _choices(param)
        if param.kind == "bool":
            return option(Type.BOOLEAN)
        if param.kind == "int" and not param.clearable:
            safe = 2**53 - 1
            bounds = {"min_value": max(arg.least, -safe), "max_value": min(arg.most, safe)}
            return option(Type.INTEGER, bounds=bounds)
        if 0 < len(choices) <= MAX_OPTIONS and sum(map(size, choices)) <= _LONGEST_CHOICES:
            return option(choices={choice: choice for choice in choices})
        if choices or param.names_people or arg.suggest:
            return option(complete=partial(self._complete, param))
        if param.kind == "text":
            return option(bounds={"max_length": min(arg.longest, MAX_STRING)})
        return option()

    def _public(self, options: Mapping[str, Any]) -> bool:
        """A public "thinking…" shows its command too, and typed words may prove to be secret."""
        given = [(one, options[name]) for name, one in self.named.items() if name in options]
        if MORE in options or options.get("hidden") or any(_holds_words(*one) for one in given):
            return False
        if self.action.rolls and self.action.check is None:
            return False  # It goes on from a roll, which may be hidden.
        if self.action.secret != "nothing" or (self.action.gm and given):
            return False
        return not (options.get("odds") and self._player)

    def _arguments(self, ctx: CommandContext) -> dict[str, Any]:
        """What the options give. A player with one character need not name them.

        A server may offer options of its own rule files, which the campaign will know or refuse.
        """
        extras = {MORE, *(one.name for one in self._extras)}
        given = {
            self.named[name].name if name in self.named else name: value
            for name, value in ctx.call.options.items()
            if name in self.named or name not in extras
        }
        if ctx.actor.gm:
            given = {p.name: "party" for p in self.action.own_params if p.arg.usually_party} | given
        if (player := self._player) is None:
            return given
        if given.get(player.name) == NO_ONE:
            del given[player.name]
        elif self.action.asks and self.action.secret == "nothing":
            # Its answer is public unless it reads a sheet, so none is named needlessly.
            own = _reader(ctx, given.get("text", ""))
            given = {player.name: own} | given if own else given
        elif player.name not in given and (own := ctx.own_character()):
            given[player.name] = [own] if player.kind == "characters" else own
        elif player.name not in given and "at" in given:
            given |= {player.name: now} if (now := ctx.attacker_of(given["at"])) else {}
        return given

    def _gives_away(self, ctx: CommandContext, arguments: Mapping[str, Any]) -> bool:
        """Might the GM's options tell of a group, of someone offstage, or of a monster's sheet?"""
        people = [one for one in self.named.values() if one.names_people and one.name in arguments]
        if not (people and ctx.listing and ctx.actor.gm):
            return False
        sheets = ctx.campaign.sheets(by=ctx.actor)
        for param in people:
            known = [one.name for one in sheets if param.arg.target or not one.monster]
            typed = arguments[param.name]
            names = [typed] if same(str(typed), known) else read_items(typed, quoted(param.flag))
            if not all(same(str(name), [*known, "party"]) for name in names):
                return True
        return False

    def run(self, ctx: CommandContext) -> Reply | WorkerQuestion:
        options = ctx.call.options
        more = line_of(self.action, split_words(options.get(MORE, "")), ctx.rulebook)
        flags, settings = more.arguments(), more.settings()
        for name in options:
            if (self.named[name].name if name in self.named else name.replace("-", "_")) in flags:
                raise Refusal(f"{quoted(name)} is given twice, once in {quoted(MORE)}. Keep one.")
        arguments, hidden = self._arguments(ctx) | flags, options.get("hidden")
        request = Request(
            self.action.name, arguments, ctx.actor, options.get("dice"), settings=settings
        )
        if self.action.asks or options.get("odds"):
            return play.ask(ctx, request, hidden=bool(hidden))
        request = msgspec.structs.replace(
            request, hidden="gm" if hidden is True else hidden or None
        )
        return play.perform(ctx, request, discreetly=self._gives_away(ctx, arguments))

    def _complete(self, param: Param, ctx: CommandContext, typed: str) -> list[str]:
        # In a list, it is the last item that is being typed.
        listed = param.kind == "texts" or param.takes_many
        head, comma, last = typed.rpartition(",") if listed else ("", "", typed)
        param = msgspec.structs.replace(param, choices=_choices(param))
        given, last = self._arguments(ctx), last.strip()
        names = fitting(last, param.choices)
        if ctx.listing:
            names = Suggestions(ctx.campaign, ctx.actor, self.action).of(param, given, last)
        if last and names and _may_be_new(param, given, last):
            names = list(dict.fromkeys([last, *names]))
        if param == self._player and not param.required and not typed and ctx.own_character():
            names.append(NO_ONE)
        return [f"{head}, {name}" if comma else name for name in names]

    def _complete_flags(self, ctx: CommandContext, typed: str) -> list[str]:
        head, space, last = typed.rpartition(" ")
        params = self.action.params(ctx.any_campaign.rules())
        rarest_first = sorted(params, key=lambda one: not one.rare)
        flags = [f"--{one.flag}" for one in rarest_first if not one.positional]
        if ctx.actor.gm:
            settings = self.action.rule.setting_params
            flags += [f"--with {one.name}={value}" for one in settings for value in one.choices]
        # What was typed comes first, since pressing Enter takes the first suggestion.
        found = [head + space + flag for flag in flags if flag.startswith(last)]
        return found if last.startswith("-") and found else [typed, *found]


def _reader(ctx: CommandContext, text: str) -> str | None:
    """A player's character, if odds of that text would read their sheet or a roll by name."""
    if (own := ctx.own_character()) is None:
        return None
    id = ctx.campaign.sheet_view(own, by=ctx.actor).id
    saved, checks = (
        ctx.campaign.rolls_for(id, by=ctx.actor),
        ctx.campaign.rollable(id, by=ctx.actor).checks,
    )
    named = any(one.name.casefold() in text.casefold() for one in saved) or any(
        text.casefold().startswith(one.name.casefold()) for one in checks
    )
    return own if named or "@" in text else None


def _may_be_new(param: Param, given: Mapping[str, object], typed: str) -> bool:
    """Enter takes the first suggestion, which must not turn `d20` into `d20 for luck`."""
    is_dice = param.arg.suggest in ("rolls", "checks") and any(map(str.isdigit, typed))
    is_begun = param.arg.suggest == "countdowns" and "size" in given
    return is_dice or is_begun or param.arg.suggest in ("saved or new", "encounters")


def _choices(param: Param) -> tuple[str, ...]:
    choices = tuple(map(str, param.choices))
    can_clear = choices and param.clearable and "none" not in choices
    return (*choices, "none") if can_clear else choices


def _holds_words(param: Param, value: object) -> bool:
    """Dice text such as `4d6kh3` has none."""
    return param.names_people or (isinstance(value, str) and not re.fullmatch(_BARE_DICE, value))


def _acting_character(action: Action) -> Param | None:
    """The argument that a player's own character fills. A list counts if it must be given."""
    for one in action.own_params:
        needed_list = one.kind == "characters" and one.required and not action.asks
        if (one.kind == "character" or needed_list) and not one.arg.target:
            return one
    return None
