"""What the prompt takes besides commands: dice, saved rolls, `again`, a number, and `as NAME`."""

import re
from typing import NamedTuple

from boxcars.campaign import Campaign
from boxcars.campaign.commands.line import CommandLine, flag
from boxcars.campaign.commands.text import split_words
from boxcars.campaign.rulebook import COMMANDS
from boxcars.cli.context import Context
from boxcars.cli.derive import DICE, SEED
from boxcars.errors import BoxcarsError, Refusal
from boxcars.kit.rule.action import Action
from boxcars.text import counted, same

_FLAG = re.compile(r"\s(?=--[A-Za-z])")
_DICE = re.compile(r"(?i)(?<![a-z])d[\d%f({\[]|^[-+]?[\d(@{]")
_ADJUSTMENTS = re.compile(r"(?i)(\s+(adv\w*|dis\w*|dc\s*\d+)|\s*[-+]\s*\d*d?\d+)*$")
_NO_ONE = ("", "none", "gm", "no one", "nobody")
_LONGEST_NAME = 8
_AS = flag("as", "")


class Expanded(NamedTuple):
    """A command's words, and who acts if they do not say."""

    words: list[str]
    acting: str = ""
    is_chosen: bool = False

    def fill_in(self, shared: Context, action: Action, line: CommandLine) -> None:
        """Whoever has the turn rolls and spends. One who was chosen stands in for any name."""
        who = next((p for p in action.own_params if p.names_people and not p.arg.target), None)
        if who is None or not self.acting:
            return
        if who.positional:
            is_wanted = action.rolls or (who.required and (self.is_chosen or who.arg.each))
        else:
            is_wanted = who.flag == _AS.flag and (self.is_chosen or action.rolls)
        if is_wanted:
            with shared.campaign() as campaign:
                line.supply(who, self.acting, lambda name: "," in name or campaign.knows(name))


class Shorthand:
    """Turns a typed line into a command's words, and remembers what that needs."""

    def __init__(self) -> None:
        self.offered: list[tuple[str, int]] = []
        """The choices that were last shown with numbers: a follow-up's id, and an index."""
        self.last: Expanded | None = None
        self._chosen: str | None = None

    def forget(self) -> None:
        self.offered, self.last, self._chosen = [], None, None

    def chosen(self, campaign: Campaign) -> str | None:
        """The name of whoever was chosen with `as`, while they are in the campaign."""
        try:
            return campaign.sheet_view(self._chosen).name if self._chosen else None
        except BoxcarsError:
            return None

    def choose(self, campaign: Campaign, name: str) -> str | None:
        self._chosen = None if name.lower() in _NO_ONE else campaign.sheet_view(name).id
        return self.chosen(campaign)

    def expand(self, campaign: Campaign, line: str) -> Expanded:
        line = re.sub(r"^\s*boxcars\s", "", line).strip()
        text, flags = _text_and_flags(line)
        words, chosen = split_words(line), self.chosen(campaign)
        acting = chosen or campaign.turns().current or ""
        named = CommandLine("", [_AS], flags, others=True).given.get(_AS.name, [acting])[0]
        first = words[0].lower()
        if "--file" not in flags and (roll := _saved_roll(campaign, text, named)):
            words = ["roll", *roll, *flags]
        elif text.lower() == "again":
            return self._again(flags)
        elif text.isdecimal():
            return Expanded(self._answer(text, flags))
        elif _DICE.search(text) and not (first in COMMANDS or first in campaign.rulebook.names()):
            words = ["roll", text, *flags]
        elif acting and text.lower() == "sheet":
            words.append(acting)
        return Expanded(words, "" if first == "answer" else acting, bool(chosen))

    def _again(self, flags: list[str]) -> Expanded:
        """The last command, with new dice."""
        if not self.last:
            raise Refusal("There is nothing to do again yet. Type a command first.")
        kept = CommandLine("", [DICE, SEED], self.last.words, others=True).bare
        return self.last._replace(words=[*kept, *flags])

    def _answer(self, number: str, flags: list[str]) -> list[str]:
        if not self.offered:
            raise Refusal("No choice is on offer. Type 'waiting' to list any that are open.")
        if len(number) > 6 or not 1 <= int(number) <= len(self.offered):
            shown = counted(len(self.offered), "choice was", "choices were")
            raise Refusal(f"{shown} offered. Type one of their numbers, or 'waiting'.")
        follow_up, index = self.offered[int(number) - 1]
        return ["answer", follow_up, str(index + 1), *flags]


def _text_and_flags(line: str) -> tuple[str, list[str]]:
    text, *rest = _FLAG.split(line, maxsplit=1)
    return text.strip(), split_words(rest[0]) if rest else []


def _saved_roll(campaign: Campaign, text: str, name: str) -> list[str]:
    """`roll`'s words for a line such as `sword adv at Goblin 1`, if it names a roll or a check."""
    try:
        owner = campaign.sheet_view(name).id if name else None
    except BoxcarsError:
        owner = None
    names = [one.name for one in campaign.rolls_for(owner)]
    names += [one.name for one in campaign.rollable(owner).checks] if owner else []
    call, *target = re.split(" (?:at|on) ", " ".join(split_words(text)), maxsplit=1)
    for called, flags in ((text, []), (call, ["--at", *target] * bool(target))):
        bare = _ADJUSTMENTS.sub("", called[:200], count=1)
        if (same(called, names) or same(bare, names)) and not _runs_alone(campaign, bare):
            return [called, *flags]
    words = split_words(text)[:_LONGEST_NAME]
    if words and words[0].lower() not in (*COMMANDS, *campaign.rulebook.names()):
        for at in reversed(range(1, len(words))):
            if same(name := " ".join(words[:at]), names):
                rest = " ".join(split_words(text)[at:])
                # Unless the rest is a target, it is for `roll` to say what may follow a name.
                return [name, "--at", rest] if campaign.knows(rest) else [text]
    return []


def _runs_alone(campaign: Campaign, word: str) -> bool:
    """A saved roll may have the name of a command, unless that needs no more words either."""
    action = campaign.rulebook.core.actions.get(word.lower())
    return (
        not any(one.required for one in action.own_params) if action else word.lower() in COMMANDS
    )
