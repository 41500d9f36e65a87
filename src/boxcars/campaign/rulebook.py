"""The rules that this process knows: installed ones, and files that the user named.

A campaign holds only the names of its rules, so opening one never runs code by itself.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boxcars.campaign.installed import installed, load
from boxcars.errors import BoxcarsError, Refusal, RuleError
from boxcars.kit.action import Action, returns_of
from boxcars.kit.rule import CORE, Rule
from boxcars.kit.words import pick, quoted
from boxcars.rules.core import rule as core

RULE_FILES = "BOXCARS_RULE_FILES"
HOUSE_RULES = ("vsd6", "xp", "locus", "xceptional")
# A rule's name is a command and a key on the sheet, so these are spoken for.
_COMMANDS = (
    "answer backup campaigns completion demo discord end explain export help import log new party "
    "play restore serve sheet use verify waiting"
)
_SHEET_KEYS = "abilities facts id monster name notes retired skills"
RESERVED = frozenset([CORE, *core.actions, *_COMMANDS.split(), *_SHEET_KEYS.split()])

_loaded: dict[str, Rule] = {}
_files: dict[Path, list[Rule]] = {}


@contextmanager
def guarded(what: str) -> Iterator[None]:
    """Turn a crash in a rule's own code into an error that says where it was."""
    try:
        yield
    except BoxcarsError:
        raise
    except (Exception, SystemExit) as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        own = Path(__file__).parent.parent
        theirs = [one for one in frames if not one.filename.startswith((str(own), "<"))]
        frame = (theirs or frames)[-1]
        where = f" at {Path(frame.filename).name} line {frame.lineno}"
        if isinstance(error, SyntaxError):
            where = ""
        raise RuleError(
            f"{what} crashed{where}: {type(error).__name__}: {error}. Nothing was changed. "
            "Fix the rule, or tell its author."
        ) from error


def register(rule: Rule) -> None:
    """Make a rule known to this process, as if it were installed."""
    known = _loaded.get(rule.name)
    if (
        rule.name in RESERVED
        or known not in (None, rule)
        or (not known and rule.name in installed())
    ):
        raise RuleError(f"The name {rule.name} is taken. Give the rule another.")
    _loaded[rule.name] = _checked(rule)


def _checked(rule: Rule) -> Rule:
    """Read every declaration now, so that a fault shows on loading and not in mid-game."""
    if rule.name not in HOUSE_RULES:
        with guarded(f"The rule {rule.name}"):
            _ = rule.fields, rule.setting_params
            for action in rule.actions.values():
                _ = action.own_params, action.check and returns_of(action.check.resolve)
    return rule


def load_rules(path: str | os.PathLike[str]) -> list[Rule]:
    """Run a Python file, and register each Rule at its top level."""
    import sys
    from types import ModuleType

    file = Path(path).expanduser().resolve()
    if file not in _files:
        try:
            source = file.read_bytes()
        except OSError as error:
            raise RuleError(
                f"Cannot read the rule file {path}: {error.strerror}. Check its name."
            ) from error
        module = ModuleType(f"boxcars_rule_file_{len(sys.modules)}")
        module.__file__ = str(file)
        sys.modules[module.__name__] = module
        with guarded(f"The rule file {file.name}"):
            exec(compile(source, file, "exec"), vars(module))
        rules = [value for value in vars(module).values() if isinstance(value, Rule)]
        if not rules:
            raise RuleError(f"{path} defines no Rule. Start it with: rule = Rule('name', 'Title')")
        for rule in rules:
            register(rule)
        _files[file] = rules
    return _files[file]


def name_file(path: str) -> None:
    """Load a rule file here and, through the environment, in the processes that this one starts."""
    load_rules(path)
    named = [
        *os.environ.get(RULE_FILES, "").split(os.pathsep),
        str(Path(path).expanduser().resolve()),
    ]
    os.environ[RULE_FILES] = os.pathsep.join(dict.fromkeys(filter(None, named)))


def loaded_files() -> list[Path]:
    return list(_files)


def names() -> list[str]:
    """Every rule that could be loaded, the house rules first."""
    for path in filter(None, os.environ.get(RULE_FILES, "").split(os.pathsep)):
        load_rules(path)
    others = sorted((installed().keys() | _loaded.keys()) - set(HOUSE_RULES) - RESERVED)
    return [name for name in HOUSE_RULES if name in installed()] + others


def rule(name: str) -> Rule:
    """One rule, loaded on first use."""
    if name == CORE:
        return core
    if name not in _loaded and name not in names():
        raise RuleError(
            f"The rule {quoted(name)} is not loaded. Install it, or name its file with "
            f"--rule-file. Loaded: {', '.join(names())}."
        )
    if name not in _loaded:
        with guarded(f"The rule {name}"):
            found = load(name)
        if not isinstance(found, Rule) or found.name != name:
            raise RuleError(f"The entry point {name} is no Rule of that name. Tell its author.")
        _loaded[name] = _checked(found)
    return _loaded[name]


def working(wanted: list[str]) -> list[Rule]:
    """Those of some rules that load. The others' data is kept, and using them says why not."""
    known, rules = names(), []
    for name in wanted:
        try:
            if name in known:
                rules.append(rule(name))
        except RuleError:
            continue
    return rules


def action(name: str) -> Action:
    """An action by its name: `xp.draw` or `xp draw`."""
    name = ".".join(name.split())
    if name in core.actions:
        return core.actions[name]
    group, dot, _ = name.partition(".")
    actions = (rule(group) if dot and group not in RESERVED else core).actions
    if name not in actions:
        missing = f"There is no action {quoted(name)}."
        raise Refusal(f"{missing} Did you mean {pick(name, actions, missing)}?")
    return actions[name]


def manual(name: str) -> str:
    """A rule's page, as Markdown."""
    chosen = rule(pick(name, names(), f"There is no rule {quoted(name)}."))
    package = Path(__file__).parent.parent
    # A wheel carries the house rules' pages; a checkout has them in its docs.
    for folder in (package / "manual", package.parent.parent / "docs" / "rules"):
        if chosen.name in HOUSE_RULES and (page := folder / f"{chosen.name}.md").is_file():
            return page.read_text(encoding="utf-8")
    commands = "\n".join(f"- `{one.command}`: {one.summary}" for one in chosen.actions.values())
    return f"# {chosen.title}\n\n{chosen.manual}\n\n{commands}\n"
