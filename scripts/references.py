"""Write the manual's generated pages: `python -m scripts.references`."""

import ast
import inspect
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import ModuleType

import click
import msgspec

from boxcars.campaign.headings import HEADINGS, OTHERS
from boxcars.campaign.installed import HOUSE_RULES
from boxcars.campaign.store.entry import Entry, StoredRoll
from boxcars.cli.context import Context
from boxcars.cli.root import root
from boxcars.kit import Arg, Choice, FollowUp
from boxcars.kit.arguments.params import write
from boxcars.kit.game.asks import Ask
from boxcars.kit.game.countdowns import Countdown
from boxcars.kit.game.encounters import Encounter
from boxcars.kit.game.saved import SavedRoll
from boxcars.kit.game.turn_order import Place, TurnOrder
from boxcars.kit.play import host
from boxcars.kit.play.common import CommonSheet, Tag
from boxcars.kit.rule.action import Traits
from boxcars.kit.state.actor import PrivateNote
from boxcars.kit.state.documents import Bounded, Change
from boxcars.rulefiles import book

ROOT = Path(__file__).parent.parent
NOTICE = "This page is generated from the code by `python -m scripts.references`. Do not edit it."
KIT = (
    "boxcars.kit",
    "boxcars.kit.screens",
    "boxcars.kit.advice",
    "boxcars.errors",
    "boxcars.text",
    "boxcars.odds",
    "boxcars.odds.solver",
)
"""All that a rule may import."""
LARGE = ("Table", "Check", "Rule", "Character", "Arg")
"""These serve the core too, so even their fields are offered only if they are in use."""
ALSO_OFFERED = (
    "added_by after_time_passes bookkeeping importing is_dead keeps_up numberless rare spends "
    "state_of suggest usually_party weapons while_open wordings"
)
"""Besides what the house rules and the tutorial use."""
GAME = (
    *(host.HostGame, host.CheckGroup, host.SheetLayout, host.LifeRules, host.Dying),
    *(host.InitiativeRules, host.TimeRules, host.RestRules, host.HitDice),
    *(book.Making, book.Calling, book.Recipe),
)
STORED = (
    *(Entry, StoredRoll, Change, Bounded, PrivateNote, CommonSheet, Tag, SavedRoll),
    *(FollowUp, Choice, TurnOrder, Place, Ask, Countdown, Encounter),
)


class _NoCampaign(Context):
    """The pages do not depend on what is in use on this machine."""

    def path(self) -> None:
        return None


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def _table(heads: str, rows: list[tuple[str, str]]) -> str:
    lines = [f"| `{_cell(term)}` | {_cell(about)} |" for term, about in rows]
    return "\n".join([f"| {heads} |", "|---|---|", *lines])


def _command(command: click.Command, ctx: click.Context, words: str) -> Iterator[str]:
    yield f"### {words}"
    yield inspect.cleandoc(command.help or "")
    if isinstance(command, click.Group):
        for name in command.list_commands(ctx):
            yield from _command(command.get_command(ctx, name), ctx, f"{words} {name}")
        return
    usage = " ".join(command.collect_usage_pieces(ctx))
    examples = [f"boxcars {one}" for one in command.example.splitlines()]
    yield "\n".join(["```text", f"boxcars {words} {usage}", *examples, "```"])
    rows = [
        (term, about + f" ({title.partition(',')[0]})" * title.startswith("For "))
        for title, some in command.sections(ctx, everything=True).items()
        for term, about in some
        if not term.startswith("--with ")
    ]
    if rows:
        yield _table("Takes | Means", rows)


def commands() -> Iterator[str]:
    shared = _NoCampaign()
    ctx = click.Context(root, obj=shared)
    yield from ("# Commands", NOTICE)
    yield (
        "These are the [terminal](terminal.md)'s commands. Each action is also a form on the web, "
        "a slash command in Discord and a call of the API, with the same names. A rule file adds "
        "its own, and `--help-all` shows them. Every command takes these options."
    )
    anywhere = [one.get_help_record(ctx) for one in root.get_params(ctx) if one not in root.params]
    changing = "--with NAME=VALUE", "Change a setting for this one action."
    yield _table("Takes | Means", [*anywhere, changing])
    headed: dict[str, list[str]] = {}
    for name in root.list_commands(ctx):
        if name in HOUSE_RULES or name not in shared.rulebook.names():
            heading = "House rules" if name in HOUSE_RULES else HEADINGS.get(name, OTHERS)
            headed.setdefault(heading, []).append(name)
    for heading in sorted(headed, key=lambda one: one == "House rules"):
        yield f"## {heading}"
        for name in headed[heading]:
            yield from _command(root.get_command(ctx, name), ctx, name)
    yield from ("## Settings", "Change one as in `boxcars settings natural_20=off`.")
    for rule in (shared.rulebook.core, *map(shared.rulebook.rule, HOUSE_RULES)):
        rows = [
            (f"{one.name}={write(one.default)}", f"{one.arg.help} {_choices(one.choices)}")
            for one in rule.setting_params
        ]
        yield from (f"### {rule.title}", _table("Default | Means", rows))


def _choices(some: Sequence[str]) -> str:
    return f"One of: {', '.join(some)}." if some else ""


@cache
def _in_use() -> set[str]:
    files = [*(ROOT / "src/boxcars/rules").rglob("*.py"), ROOT / "docs/python-rules.md"]
    texts = [file.read_text(encoding="utf-8") for file in files]
    used = re.findall(r"(?m)(?:\.|def |`|^ +)(\w+)|(\w+)=", "\n".join(texts))
    return {*map("".join, used), *ALSO_OFFERED.split()}


def _declared(body: list[ast.stmt]) -> Iterator[tuple[str, str, str]]:
    """The name, the declaration and the docstring of each thing that a body defines."""
    for node, after in pairwise([*body, None]):
        if isinstance(node, ast.FunctionDef):
            takes = re.sub(r"^(self|cls)(, /)?(, )?", "", ast.unparse(node.args))
            gives = ast.unparse(node.returns) if node.returns else "None"
            is_read = any("property" in ast.unparse(one) for one in node.decorator_list)
            called = f"{node.name}({takes})" + f" -> {gives}" * (gives != "None")
            yield node.name, f"{node.name}: {gives}" if is_read else called, _about(node)
        elif isinstance(node, ast.AnnAssign | ast.Assign):
            text = ast.unparse(node).removeprefix("self.")
            is_told = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
            about = inspect.cleandoc(after.value.value) if is_told else ""
            short = text if len(text) < 90 else text.partition(" = ")[0]
            yield re.match(r"\w*", text)[0], short, about


def _about(node: ast.FunctionDef) -> str:
    return ast.get_docstring(node) or ""


def _members(kind: type) -> list[tuple[str, str]]:
    found: dict[str, tuple[str, str]] = {}
    for one in reversed([one for one in kind.__mro__ if one.__module__.startswith("boxcars")]):
        body = _class_body(one.__module__, one.__name__)
        made = (node for node in body if getattr(node, "name", "") == "__init__")
        kept = [line for node in made for line in node.body]
        own = [item for item in _declared(kept) if item[2] or item[0] in _in_use()]
        stored = {node.attr for line in kept for node in ast.walk(line) if hasattr(node, "attr")}
        for name, text, about in [*_declared(body), *(one for one in own if one[0] in stored)]:
            is_field = name in getattr(kind, "__annotations__", ()) and kind.__name__ not in LARGE
            is_offered = (is_field or name in _in_use()) and "self." not in text
            if name == "__init__" and kind.__name__ not in ("Table", "Character"):
                found[name] = text.replace(name, kind.__name__), about
            elif is_offered and not name.startswith("_"):
                shown = text.partition(" = ")[0] if name in stored else text
                found[name] = shown, about or found.get(name, ("", ""))[1]
    return list(found.values())


@cache
def _module_body(module: str) -> list[ast.stmt]:
    return ast.parse(inspect.getsource(import_module(module))).body


def _class_body(module: str, name: str) -> list[ast.stmt]:
    return next(node.body for node in _module_body(module) if getattr(node, "name", "") == name)


def _defined(module: str, name: str) -> tuple[str, str]:
    """A function's or a constant's declaration and docstring, through any imports."""
    body = _module_body(module)
    for found, text, about in _declared(body):
        if name in (found, *text.partition(" = ")[0].split(", ")):
            return text, about
    imports = (node for top in body for node in ast.walk(top) if isinstance(node, ast.ImportFrom))
    source = next(node for node in imports if name in (one.name for one in node.names))
    return _defined(source.module, name)


def kit() -> Iterator[str]:
    yield from ("# The kit", NOTICE)
    yield (
        "These are all the names that [a rule in Python](python-rules.md) may import. The four "
        "house rules are written with them and no others."
    )
    for path in KIT:
        module = import_module(path)
        things = {name: getattr(module, name) for name in sorted(module.__all__)}
        classes = {name: one for name, one in things.items() if isinstance(one, type)}
        parts = {name: one for name, one in things.items() if isinstance(one, ModuleType)}
        rows = [_defined(path, name) for name in things if name not in classes | parts]
        for name, part in parts.items():
            declared = _declared(_module_body(part.__name__))
            used = (one for one in declared if one[0] in _in_use() and one[0][0] != "_")
            rows += [(f"{name}.{text}", about) for _, text, about in used]
        yield f"## {path}"
        if rows:
            yield _table("Name | Means", rows)
        if path == KIT[0]:
            classes["The keywords of `rule.action`"] = Traits
        for name, kind in classes.items():
            yield f"### {name}"
            if kind.__doc__:
                yield inspect.cleandoc(kind.__doc__)
            if members := _members(kind):
                yield _table("Has | Means", members)


def _fields(kind: type) -> Iterator[tuple[msgspec.structs.FieldInfo, str]]:
    """Each with its docstring or, failing that, the help of its `Arg`."""
    body = _class_body(kind.__module__, kind.__name__)
    told = {name: about for name, _, about in _declared(body)}
    for one in msgspec.structs.fields(kind):
        helps = (arg.help for arg in getattr(one.type, "__metadata__", ()) if isinstance(arg, Arg))
        yield one, told.get(one.name) or next(helps, "")


def game_keys() -> Iterator[str]:
    yield from ("# The keys of a game", NOTICE)
    yield "These are what [a game's file](games.md#writing-your-own) may hold, with their defaults."
    for kind in GAME:
        heading, about = re.fullmatch(r"(?s)(?:`(\S+)`[:.] ?)?(.*)", inspect.getdoc(kind)).groups()
        yield f"## {heading or 'At the top'}"
        if about:
            yield about[0].upper() + about[1:]
        rows = []
        for one, told in _fields(kind):
            has_default = isinstance(one.default, int | float | str) and one.default != ""
            default = f" = {msgspec.json.encode(one.default).decode()}" if has_default else ""
            if one.name not in ("name", "book") and (told or kind is book.Recipe):
                rows.append((one.name + default, told))
        yield _table("Key | Says", rows)


def stored() -> Iterator[str]:
    yield from ("# Stored fields", NOTICE)
    yield "These are the shapes in [a campaign's file](format.md). An empty field is left out."
    for kind in STORED:
        yield f"## {kind.__name__}"
        if kind.__doc__:
            yield inspect.cleandoc(kind.__doc__)
        yield _table("Field | Holds", [(one.name, told) for one, told in _fields(kind)])


def pages() -> dict[Path, str]:
    made = {"commands": commands(), "kit": kit(), "game-keys": game_keys(), "fields": stored()}
    return {ROOT / f"docs/{name}.md": "\n\n".join(parts) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for file, text in pages().items():
        file.write_text(text, encoding="utf-8", newline="\n")
