"""Typed arguments, read off annotations. Flags, forms and slash commands derive from these."""

import inspect
import types
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec

from boxcars.errors import Argument, Part, Refusal, RuleError
from boxcars.kit.arguments.importing import Importing
from boxcars.kit.state.character import Character
from boxcars.text import find, pick, quoted, values

Kind = Literal[
    "bool",
    "int",
    "fraction",
    "text",
    "choice",
    "character",
    "characters",
    "ints",
    "texts",
    "scores",
]


class Arg(msgspec.Struct, frozen=True):
    """What a type alone doesn't say about an argument, a sheet field or a setting."""

    help: str = ""
    least: int = -values.MAX_NUMBER
    most: int = values.MAX_NUMBER
    longest: int = 200
    flag: str = ""
    """The name that users type, if it is not the Python name."""
    label: str = ""
    """The name that users read."""
    gm: bool = False
    """Only the GM may give it."""
    target: bool = False
    """A character who is acted upon, so a player need not own them."""
    suggest: str = ""
    """Where completions come from: a place on the sheet, such as `skills` or `RULE.FIELD`, or
    one of the campaign's lists, such as `rolls`, `tags`, `counters` or `countdowns`."""
    rest: bool = False
    """On a command line it takes all the remaining words."""
    spends: str = ""
    """The field of the rule's sheet that it is paid from. It is cleared after each roll."""
    numberless: bool = False
    """In a list of named numbers, a name may stand alone. A new one is then 0."""
    added_by: str = ""
    """The action that adds to this field, for someone who tries to set it to `+2`."""
    importing: Importing = Importing()
    bookkeeping: bool = False
    """Play keeps this field, and people only correct it. Its changes are not shown unworded."""
    offstage: bool = False
    """`party` stands also for those of it who are offstage."""
    usually_party: bool = False
    """If the GM names no one in a command, it is the party."""
    sheetless: bool = False
    """A name that is no character's stands for a lair or a trap in the turn order."""
    things: bool = False
    """Its named numbers count things, so `10 Gold`, `Torch x6` and `Sword +2` are read too."""
    among: tuple[int, ...] = ()
    """The only numbers worth offering, if not all from `least` to `most`."""
    each: bool = False
    """A character for whom a list or a group may stand. The action is then done for each."""
    rare: bool = False
    """It is no everyday thing, so forms fold it away and short help leaves it out."""


RARE = "rare"
"""Makes an argument rare, whose `Arg` is shared with an action for which it is not."""


class Param(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    kind: Kind
    arg: Arg = Arg()
    choices: tuple[str, ...] = ()
    positional: bool = False
    required: bool = False
    default: Any = None
    optional: bool = False
    """None is one of its values."""
    clearable: bool = False
    """Typing `none` empties it."""
    full_name: str = ""
    """A sheet field's name with its rule's before it, which is never ambiguous."""

    @property
    def flag(self) -> str:
        return self.arg.flag or self.name.replace("_", "-")

    @property
    def label(self) -> str:
        return self.arg.label or self.flag.replace("-", " ")

    @property
    def is_list(self) -> bool:
        """Giving it twice adds to it."""
        return self.kind in ("texts", "ints", "characters", "scores")

    @property
    def rare(self) -> bool:
        return (self.arg.rare or self.arg.bookkeeping) and not (self.positional or self.required)

    def but(self, **changes: Any) -> "Param":
        """The same, with some of what its `Arg` says changed."""
        return msgspec.structs.replace(self, arg=msgspec.structs.replace(self.arg, **changes))

    @property
    def names_people(self) -> bool:
        return self.kind in ("character", "characters")

    @property
    def takes_many(self) -> bool:
        """A list of characters or a group may be given."""
        return self.kind == "characters" or self.arg.each

    def read(self, value: object) -> Any:
        """The typed value of text or JSON. Characters stay names, for the table to look up."""
        try:
            return self._read(value)
        except Refusal as error:
            # The readers of values begin with the name that they were given.
            first, *rest = error.args
            if not str(first).startswith(what := quoted(self.flag)):
                raise
            raise type(error)(self.mention, first.removeprefix(what), *rest) from None

    @property
    def mention(self) -> Argument:
        return Argument(self.flag, self.label)

    def _read(self, value: object) -> Any:
        arg, what = self.arg, quoted(self.flag)
        if self.clearable and values.is_none(value):
            return None

        def whole(item: object) -> int:
            return values.within(values.read_int(item, what), what, arg.least, arg.most)

        match self.kind:
            case "bool":
                return values.read_bool(value, what)
            case "int":
                return whole(value)
            case "fraction":
                return values.read_fraction(value, what)
            case "choice":
                return self._choice(values.read_text(value, what, arg.longest))
            case "text" | "character":
                return values.read_text(value, what, arg.longest)
            case "texts" | "characters":
                items = values.read_items(value, what)
                return [values.read_text(item, what, arg.longest) for item in items]
            case "ints":
                return [whole(item) for item in values.read_items(value, what, r"[,;\s]")]
            case "scores":
                return values.read_scores(
                    value, what, arg.least, arg.most, numberless=arg.numberless, things=arg.things
                )

    def _choice(self, typed: str) -> str:
        def loose(text: str) -> str:
            return text.replace("_", " ").replace("-", " ")

        by_loose = {loose(choice): choice for choice in self.choices}
        if (found := find(loose(typed), by_loose)) is not None:
            return by_loose[found]
        return pick(typed, self.choices, f"{quoted(self.flag)} cannot be {quoted(typed)}.")


def write(value: object) -> str:
    """A value as text that `Param.read` reads back."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        return values.write_scores(value)
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return str(value)


_KINDS: dict[object, Kind] = {
    bool: "bool",
    int: "int",
    str: "text",
    Character: "character",
    list[Character]: "characters",
    list[int]: "ints",
    list[str]: "texts",
    dict[str, int]: "scores",
}


def _rare_kind(hint: object) -> Kind | None:
    """Few commands take a fraction, so the others do not load that module."""
    from fractions import Fraction

    return "fraction" if hint is Fraction else None


def members(hint: Any) -> tuple[Any, ...]:
    """The types in a union, or the one type."""
    return get_args(hint) if get_origin(hint) in (Union, types.UnionType) else (hint,)


def param_from(name: str, hint: Any, **details: Any) -> Param:
    arg, optional = Arg(), False
    while True:
        if get_origin(hint) is Annotated:
            hint, *extras = get_args(hint)
            arg = next((extra for extra in extras if isinstance(extra, Arg)), arg)
            arg = msgspec.structs.replace(arg, rare=True) if RARE in extras else arg
        elif type(None) in members(hint) and len(members(hint)) == 2:
            hint, optional = next(one for one in members(hint) if one is not type(None)), True
        else:
            break
    choices = get_args(hint) if get_origin(hint) is Literal else ()
    kind = "choice" if choices else _KINDS.get(hint) or _rare_kind(hint)
    if kind is None:
        raise RuleError(
            f"'{name}' has the type {hint}, which cannot be typed in. Use bool, int, str, "
            "Fraction, Literal, Character, Scores, or a list of int, str or Character."
        )
    return Param(name=name, kind=kind, arg=arg, choices=choices, optional=optional, **details)


def params_of_function(function: Callable[..., object]) -> list[Param]:
    """A function's arguments after the table. Those after `*` become flags."""
    hints = get_type_hints(function, include_extras=True)
    return [
        param_from(
            one.name,
            hints.get(one.name),
            positional=one.kind is not one.KEYWORD_ONLY,
            required=one.default is one.empty,
            default=None if one.default is one.empty else one.default,
        )
        for one in list(inspect.signature(function).parameters.values())[1:]
        if one.kind is not one.VAR_KEYWORD
    ]


def params_of_struct(struct: type[msgspec.Struct]) -> list[Param]:
    """The fields of a sheet part or of settings that carry an `Arg`."""
    hints, blank = get_type_hints(struct, include_extras=True), struct()
    return [
        param_from(name, hints[name], default=getattr(blank, name))
        for name in struct.__struct_fields__
        if any(isinstance(extra, Arg) for extra in getattr(hints[name], "__metadata__", ()))
    ]


def read_all(params: list[Param], given: Mapping[str, object], about: Part) -> dict[str, Any]:
    """Typed values for those of `params` that were given, by Python name or by flag."""
    known = {param.full_name: param for param in params if param.full_name}
    known |= {name: param for param in params for name in (param.flag, param.name)}
    typed: dict[str, Any] = {}
    for name, value in given.items():
        param = known.get(name) or known.get(name.replace("_", "-"))
        if param is None:
            flags = [param.flag for param in params]
            meant = pick(name, flags, f"{about} takes no {quoted(name)}.", "Leave it out.")
            raise Refusal(about, f" takes no {quoted(name)}. Did you mean {meant}?")
        if value is not None:
            typed[param.name] = param.read(value)
    for param in params:
        if param.required and param.name not in typed:
            raise Refusal(about, " needs ", param.mention, f". {param.arg.help}".strip())
    return typed
