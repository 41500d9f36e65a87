"""An action is declared once, as a function. Every front end is derived from that."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, TypedDict, Unpack, get_type_hints

from boxcars.errors import RuleError
from boxcars.kit.arguments.params import Arg, Param, members, params_of_function
from boxcars.kit.game.fields import fields_of
from boxcars.kit.parts.rule_parts import RuleParts
from boxcars.kit.play.check import Check, Reroll, Resume
from boxcars.kit.play.report import Report
from boxcars.text import sentence

RESERVED = {"dice", "seed", "odds", "with", "settings", "hidden", "key", "by", "json", "campaign"}


Anyway = Arg("Allow it, though they are not up or cannot act.", gm=True, rare=True)
ANYWAY = Param(name="anyway", kind="bool", arg=Anyway, default=False)


@lru_cache(maxsize=512)
def returns_of(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function)
    if "return" not in hints:
        raise RuleError(f"{function.__qualname__} must be annotated with what it returns. Add it.")
    return hints["return"]


class Traits(TypedDict, total=False):
    """What a function's annotations do not say about its action."""

    title: str
    """What a button or a form calls it, where its rule goes without saying."""
    gm: bool
    """Only the GM may use it."""
    rare: bool
    """It is no everyday thing, so menus put it last and short help leaves it out."""
    plans_luck: bool
    """A question that takes the rules' options, and finds them by `luck_of(table)`."""
    takes_dice: bool
    """It is no roll, and has no odds, but calls `table.roll`. It then accepts real dice."""
    may_be_hidden: bool
    """It can be hidden from the players, as any action with dice can."""
    paperwork: bool
    """It only corrects what is written down, so the table is not told of it."""
    secret: Literal["nothing", "command", "reply"]
    """What a shared channel does not see: what was typed, or the reply too."""
    deed: bool
    """Someone who is not up cannot do it, unless the GM says `anyway`."""
    has_damage: bool
    """Its roll may have damage too, on which an option's point can be spent instead."""
    more_checks: Callable[[], Sequence[type[Check[Any]]]]
    """Loads the kinds of Check that it may return and, to start sooner, does not name."""
    for_retired: bool
    """It may name characters who have retired."""
    recap: Literal["never", "notes", "outside fights", "always"]
    """When a session's story tells of it. With `notes`, only those are told."""


class Action:
    def __init__(
        self,
        rule: RuleParts,
        name: str,
        function: Callable[..., Any],
        example: str,
        **declared: Unpack[Traits],
    ) -> None:
        if unknown := declared.keys() - Traits.__optional_keys__:
            raise RuleError(f"The action {name} declares '{min(unknown)}'. Check its spelling.")
        self.rule = rule
        self.name = name
        """Such as `move.make`; on a command line, `move make`."""
        self.function = function
        self.example = example
        self.short_name = name.removeprefix(f"{rule.name}.")
        words = self.short_name.replace("-", " ").replace(".", " ")
        self.title = declared.get("title") or sentence(words)
        self.gm = declared.get("gm", False)
        self.rare = declared.get("rare", False)
        self.plans_luck = declared.get("plans_luck", False)
        self.takes_dice = declared.get("takes_dice", False)
        self.paperwork = declared.get("paperwork", False)
        self.for_retired = declared.get("for_retired", False)
        self.deed = declared.get("deed", False)
        self.recap = declared.get("recap", "outside fights")
        self._declared = declared

    @property
    def command(self) -> str:
        return self.name.replace(".", " ")

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or self.command.capitalize()

    @property
    def summary(self) -> str:
        return self.help.split("\n\n")[0].replace("\n", " ")

    @cached_property
    def _returns(self) -> tuple[Any, ...]:
        return members(returns_of(self.function))

    @cached_property
    def check(self) -> type[Check[Any]] | None:
        """The kind of Check that it prepares."""
        classes = (kind for kind in self._returns if isinstance(kind, type))
        return next((kind for kind in classes if issubclass(kind, Check)), None)

    def checks(self) -> list[type[Check[Any]]]:
        """Every kind of Check that it may prepare."""
        named = (one for one in self._returns if isinstance(one, type) and issubclass(one, Check))
        return [*named, *self._declared.get("more_checks", list)()]

    @property
    def rolls(self) -> bool:
        """It takes real dice or a seed, and can show its odds."""
        return self.check is not None or Reroll in self._returns or Resume in self._returns

    @property
    def may_be_hidden(self) -> bool:
        """Front ends offer to keep it from the players."""
        return self._declared.get("may_be_hidden", False) or self.takes_dice or self.rolls

    @property
    def secret(self) -> str:
        """By default, the reply if it or the command may hold what is on a sheet."""
        reads_sheets = self.asks and any(one.names_people for one in self.own_params)
        usual = "reply" if reads_sheets or self.edits_sheets or self.paperwork else "nothing"
        return self._declared.get("secret", usual)

    @property
    def rerolls(self) -> bool:
        return Reroll in self._returns

    @property
    def always_rolls(self) -> bool:
        """No choice of arguments gets through it without a roll."""
        return all(
            isinstance(one, type) and issubclass(one, Check | Reroll) for one in self._returns
        )

    @cached_property
    def subject(self) -> Param | None:
        """The argument that says who acts."""
        people = (one for one in self.own_params if one.kind == "character" and not one.arg.target)
        return next(people, None)

    @property
    def asks(self) -> bool:
        """It is a question: it returns a Report and changes nothing."""
        return Report in self._returns

    @cached_property
    def own_params(self) -> list[Param]:
        params = params_of_function(self.function)
        if clash := RESERVED.intersection(name for p in params for name in (p.name, p.flag)):
            raise RuleError(f"In {self.command}, '{min(clash)}' is a reserved name. Rename it.")
        return params

    @cached_property
    def edits_sheets(self) -> bool:
        """Its `**fields` stand for every field of the sheet."""
        return inspect.getfullargspec(self.function).varkw is not None

    @property
    def varies_with_rules(self) -> bool:
        """The rules in use may add to its arguments."""
        return self.edits_sheets or self.plans_luck or self.check is not None

    def takes_encounters(self, param: Param) -> bool:
        """The argument lists monsters to bring on, or to ask about."""
        is_about_foes = param.arg.suggest == "bestiary" or (self.asks and param.arg.target)
        return param.kind == "characters" and is_about_foes

    def option_params(self, rules: Sequence[RuleParts]) -> list[Param]:
        """The options that rules offer on every Check, to pay for a result."""
        if self.plans_luck:
            return [
                Param(name=name, kind="bool", arg=Arg(f"Plan with {luck.point}s."), default=False)
                for rule in rules
                for name, luck in rule.luck.items()
            ]
        if self.check is None or not self.check.open_to_luck:
            return []
        return [
            Param(name=name, kind="bool", arg=Arg(inspect.getdoc(grant) or ""), default=False)
            for rule in rules
            for name, grant in rule.options.items()
        ]

    def params(self, rules: Sequence[RuleParts]) -> list[Param]:
        """Everything that it takes in a campaign with those rules."""
        every = fields_of(rules) if self.edits_sheets else []
        fields = [field.param for field in sorted(every, key=lambda one: bool(one.rule))]
        flags = {field.flag for field in fields}
        own = [param for param in self.own_params if not flags or param.flag not in flags]
        options = self.option_params(rules)
        parts = [_spent_on(one) for one in options if self._declared.get("has_damage")]
        return [*own, *fields, *options, *parts, *[ANYWAY] * self.deed]


def _spent_on(option: Param) -> Param:
    arg = Arg("What the point is spent on. On damage, it gives the average.", rare=True)
    return Param(name=f"{option.name}_on", kind="choice", arg=arg, choices=("hit", "damage"))
