"""A command whose words a CommandLine reads. Running one does without Click."""

from collections.abc import Callable, Sequence
from typing import Any

from boxcars.campaign.commands.line import BadUsage, CommandLine
from boxcars.cli.context import SHARED, SHORT, Context
from boxcars.kit.arguments.params import Arg, Kind, Param
from boxcars.kit.rule.action import Action

_METAVARS = {
    "bool": "",
    "int": "N",
    "fraction": "P",
    "character": "NAME",
    "characters": "NAMES",
    "ints": "N,N",
    "texts": "LIST",
    "scores": "SCORES",
    "--dice": "N,N",
    "--file": "FILE",
    "--find": "WORDS",
    "--wait": "SECONDS",
    "--with": "NAME=VALUE",
}


class LineCommand:
    """What it takes, and what it does. `describing.py` derives its help and completion."""

    action: Action | None = None
    takes_other_flags = False

    def __init__(self, words: str, help: str, example: str, *, rare: bool = False) -> None:
        self.words, self.help, self.example, self.rare = words, help, example, rare

    def declared(self, shared: Context, *, any_rule: bool = False) -> list[Param]:
        """All that it takes in this campaign, the everyday things first."""
        raise NotImplementedError

    def offered(self, shared: Context) -> list[Param]:
        """The same, with what the campaign's game has use for among the everyday things."""
        return self.declared(shared)

    def by_heading(self, shared: Context) -> dict[str, list[Param]]:
        """All that it could take in any campaign."""
        return {"Arguments": self.offered(shared)}

    def read(self, shared: Context, words: Sequence[str], *, partial: bool = False) -> None:
        """Sort its words into `line`. They are `partial` while they are being completed."""

        def line_of(params: list[Param]) -> CommandLine:
            others = self.takes_other_flags or partial
            return CommandLine(self.words, [*params, *SHARED], words, others=others, short=SHORT)

        try:
            self.line = line_of(self.declared(shared))
        except BadUsage:
            # It may be the flag of a rule that is not in use, which the campaign will name.
            self.line = line_of(self.declared(shared, any_rule=True))
        given = self.line.given
        self.options = {one.name: given.pop(one.name) for one in SHARED if one.name in given}
        """What it was given of the options that any command takes."""

    def value(self, param: Param) -> Any:
        """What was given for one of the terminal's own flags."""
        given = self.line.given.get(param.name)
        return param.read(given[-1]) if given and param.kind == "bool" else given and given[-1]

    def start(self, shared: Context) -> None:
        """Do what the line says."""
        raise NotImplementedError


def check_given(params: Sequence[Param], arguments: dict[str, Any]) -> None:
    for one in params:
        if one.required and one.name not in arguments:
            term = one.name.upper() if one.positional else f"--{one.flag} {metavar(one)}".strip()
            raise BadUsage(f"{term} is missing. {one.arg.help}".strip())


def metavar(param: Param) -> str:
    """What stands for a flag's value."""
    return _METAVARS.get(f"--{param.flag}", _METAVARS.get(param.kind, "TEXT"))


def place(name: str, help: str, kind: Kind = "text", *, required: bool = False) -> Param:
    """An argument that a bare word gives."""
    return Param(name=name, kind=kind, arg=Arg(help), positional=True, required=required)


class FunctionCommand(LineCommand):
    """A command that is no action. Its function gets what is given, as text or as on or off."""

    def __init__(self, function: Callable[..., None], example: str, params: list[Param]) -> None:
        super().__init__(example.split()[0], function.__doc__ or "", example)
        self._function, self._params = function, params

    def declared(self, shared: Context, *, any_rule: bool = False) -> list[Param]:
        return self._params

    def start(self, shared: Context) -> None:
        check_given(self._params, given := self.line.arguments())
        switches = {one.name: bool(self.value(one)) for one in self._params if one.kind == "bool"}
        self._function(**given | switches)


def line_command(example: str, *params: Param) -> Callable[[Callable[..., None]], LineCommand]:
    return lambda function: FunctionCommand(function, example, list(params))
