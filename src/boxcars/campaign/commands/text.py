"""An action as one line of text, as it is typed after `boxcars`."""

import re
import sys
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from boxcars.campaign.commands.line import WITH, CommandLine
from boxcars.campaign.request import Request
from boxcars.campaign.rulebook import Rulebook
from boxcars.errors import Refusal
from boxcars.kit.arguments.params import write
from boxcars.kit.rule.action import Action
from boxcars.text import quoted
from boxcars.text.values import read_text

MAX_COMMAND = 6000


def split_words(text: str) -> list[str]:
    """Words as a shell would give them, but an apostrophe inside a word is just that."""
    words: list[str] = []
    word, quote = None, ""
    for before, character in pairwise(" " + text.replace("“", '"').replace("”", '"')):
        if quote:
            word, quote = (word, "") if character == quote else (f"{word}{character}", quote)
        elif character == '"' or (character == "'" and (not word or before in '="')):
            word, quote = word or "", character
        elif character.isspace():
            words += [] if word is None else [word]
            word = None
        else:
            word = (word or "") + character
    return words + ([] if word is None else [word])


def is_command(text: str, rulebook: Rulebook) -> bool:
    """Does the text start like an action, and so is not dice text?"""
    first = next(iter(text.lower().split()), "")
    return first == "roll" or first in rulebook.names()


def read_line(text: str, rulebook: Rulebook) -> tuple[Action, CommandLine]:
    """The action that a line such as `roll 2d6 --as Troh` names, and the rest of it."""
    words = split_words(read_text(text, "The command", MAX_COMMAND))
    words = words[1:] if words[:1] == ["boxcars"] else words
    first, second, *_ = (word.lower() for word in (*words, "", ""))
    own = rulebook.rule(first).actions if first in rulebook.names() else {}
    is_core = first in rulebook.core.actions and f"{first}.{second}" not in own
    if own and not (is_core or second[:1].isalnum()):
        rolls = [quoted(one.command) for one in own.values() if one.check] or ["one of its actions"]
        raise Refusal(f"{quoted(first)} is a rule. Name {', or '.join(rolls)}.")
    action = rulebook.action(first if is_core else f"{first} {second}")
    return action, line_of(action, words[1 if is_core else 2 :], rulebook)


def line_of(action: Action, words: Iterable[str], rulebook: Rulebook) -> CommandLine:
    """The words after an action's name. Phones turn two hyphens into a dash."""
    plain = [re.sub(r"^[—–](?=[A-Za-z][\w-]*(=|$))", "--", word) for word in words]
    return CommandLine(action.command, [*action.params(rulebook.working()), WITH], plain)


def read_command(text: str, rulebook: Rulebook) -> Request:
    """The request in a line of text, as the GM's until it is changed."""
    action, line = read_line(text, rulebook)
    return Request(action.name, line.arguments(), settings=line.settings())


def write_command(action: str, arguments: Mapping[str, Any], rulebook: Rulebook) -> str:
    """The line that asks for an action, quoted for a shell."""
    declared = rulebook.action(action)
    words, flags = declared.command.split(), []
    is_own = arguments.keys() <= {param.name for param in declared.own_params}
    for param in declared.own_params if is_own else declared.params(rulebook.working()):
        value = arguments.get(param.name)
        if value is None or (value is False and param.default is False):
            continue
        if param.positional:
            words.append(write(value))
        elif param.kind == "bool":
            flags.append(f"--{'' if param.read(value) else 'no-'}{param.flag}")
        else:
            flags += [f"--{param.flag}", write(value)]
    return " ".join(map(shell_word, words + flags))


def shell_word(word: str) -> str:
    """One word of a command that people may copy to their shell."""
    if sys.platform == "win32" and not re.search(r'["$`]|\\$', word):
        # Its Command Prompt takes only double quotes, and PowerShell reads @ and commas.
        return word if re.fullmatch(r"[\w+=:./-]+", word) else f'"{word}"'
    import shlex

    plain_apostrophe = "'" in word and not re.search(r'["$`\\!]', word)
    return f'"{word}"' if plain_apostrophe else shlex.quote(word)
