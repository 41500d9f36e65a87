"""Reading the words after an action's name. Every front end that takes flags reads them here."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from boxcars.errors import Refusal
from boxcars.kit.arguments.params import Arg, Kind, Param
from boxcars.kit.play.cast import SIDES
from boxcars.kit.rule.settings import split_settings
from boxcars.text import near, quoted

# One hyphen and a letter is a slip for a flag, but -1d4, -d6 and -dF are dice.
_FLAG = re.compile(r"(--[^\W\d_][\w-]*|-(?!d[fF]$)[A-Za-z][A-Za-z-]*)(?:=(.*))?", re.DOTALL)


class BadUsage(Refusal):
    """The words do not fit the command, whatever their values."""


def flag(name: str, help: str, kind: Kind = "text", **details: Any) -> Param:
    """An option that a front end adds to an action's own."""
    default = False if kind == "bool" else None
    return Param(name=name, kind=kind, arg=Arg(help, **details), default=default)


WITH = flag("settings", "Change a setting for this command.", "texts", flag="with", rare=True)


class CommandLine:
    """Words sorted into flags and bare words. Values stay text, for the campaign to read.

    `others` are bare words too where they look like flags, and `short` are flags of one letter.
    If the flags are only `leading`, every word from the first bare one on is bare.
    """

    def __init__(
        self,
        command: str,
        params: Sequence[Param],
        words: Iterable[str],
        *,
        others: bool = False,
        short: Mapping[str, str] | None = None,
        leading: bool = False,
    ) -> None:
        self._command, self._params = quoted(command), params
        self.bare: list[str] = []
        self.given: dict[str, list[str]] = {}
        """Each flag's values, by its argument's name."""
        self.unfinished: Param | None = None
        """The flag that ends the line, if it lacks its value."""
        named = (one for one in params if not one.positional)
        self._flags = {f"--{one.flag.lower()}": (one.name, one) for one in named}
        for one in (one for one in params if one.full_name):
            self._flags.setdefault(f"--{one.full_name.replace('_', '-')}", (one.full_name, one))
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.bare += rest
            elif found := self._flag_in(word, short or {}, others):
                name, param, value = found
                if value is None:
                    value = "on" if param.kind == "bool" else next(rest, None)
                if value is None:
                    self.unfinished = param
                else:
                    self.given.setdefault(name, []).append(value)
            else:
                self.bare += [word, *rest] if leading else [word]

    def _flag_in(
        self, word: str, short: Mapping[str, str], others: bool
    ) -> tuple[str, Param, str | None] | None:
        if (long := short.get(word[:2])) and (not word[2:] or self._flags[long][1].kind != "bool"):
            return *self._flags[long], word[2:] or None
        if not (found := _FLAG.fullmatch(word)):
            return None
        if (typed := found[1].lower()) in self._flags:
            return *self._flags[typed], found[2]
        negated = self._flags.get(typed.replace("--no-", "--", 1))
        if negated and negated[1].kind == "bool" and found[2] is None:
            return *negated, "off"
        if others:
            return None
        raise self.unknown(found[1])

    def unknown(self, typed: str) -> BadUsage:
        close = near(typed.lstrip("-"), [one[2:] for one in self._flags])
        way_out = f"Did you mean --{close}?" if close else "Leave it out."
        return BadUsage(f"{self._command} takes no {typed[:40]}. {way_out}")

    @property
    def places(self) -> list[Param]:
        """The arguments that bare words give."""
        return [one for one in self._params if one.positional]

    def supply(self, who: Param, name: str, is_someone: Callable[[str], object]) -> None:
        """Put in who acts, unless the line says."""
        needed = max(sum(one.required for one in self.places), 1)
        if not who.positional:
            self.given.setdefault(who.name, [name])
        elif who == self.places[0] and not (len(self.bare) >= needed and is_someone(self.bare[0])):
            self.bare.insert(0, name)

    def supply_party(self, is_someone: Callable[[str], object]) -> None:
        """Only where a word is lacking, so that a slip in a name is still pointed out."""
        is_short = len(self.bare) == sum(one.required for one in self.places) - 1
        if not (is_short and self.places[0].arg.usually_party):
            return
        if not any(word.lower() in SIDES or is_someone(word) for word in self.bare):
            self.bare.insert(0, "party")

    def _aimed(self) -> str | None:
        """Where a command takes no bare words, they can only be its targets."""
        open_to = (one for one in self._params if one.arg.target and one.is_list)
        return next((one.name for one in open_to if one.name not in self.given), None)

    def switch_on(self, is_someone: Callable[[str], object]) -> None:
        """A switch may stand bare in the place of names, as in `rest short`."""
        if [one.names_people for one in self.places] != [True]:
            return
        for word in list(self.bare):
            name, one = self._flags.get(f"--{word.lower()}", ("", None))
            if one and one.kind == "bool" and not is_someone(word):
                self.bare.remove(word)
                self.given[name] = ["on"]

    def arguments(self, besides: Collection[str] = (WITH.name,)) -> dict[str, Any]:
        """One text for each argument that is given."""
        if self.unfinished:
            raise BadUsage(f"--{self.unfinished.flag} needs a value after it.")
        found, words = dict[str, str](), self.bare
        for one in self.places[: len(words)]:
            taken, words = (words, []) if one.arg.rest else (words[:1], words[1:])
            found |= {one.name: ("," if one.is_list else " ").join(taken)} if taken else {}
        if words and not self.places and (aimed := self._aimed()):
            found, words = {aimed: ",".join(words)}, []
        if words:
            way_out = "Put quotes round a name with spaces."
            raise BadUsage(f"{self._command} has no place for {quoted(words[0])}. {way_out}")
        for typed, (name, one) in self._flags.items():
            if (values := self.given.get(name)) and not one.is_list and len(set(values)) > 1:
                raise BadUsage(f"{typed} is given twice. Keep one.")
            if values and name not in besides:
                found[name] = ",".join(values) if one.is_list else values[0]
        return found

    def settings(self) -> dict[str, Any]:
        return split_settings(self.given.get(WITH.name, ()))
