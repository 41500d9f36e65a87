"""`boxcars play`: a prompt that takes the same commands."""

import sys
from collections.abc import Callable, Iterator
from functools import partial

from click.shell_completion import ShellComplete
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from boxcars.campaign import Campaign, home
from boxcars.campaign.commands.text import split_words
from boxcars.cli.app import run
from boxcars.cli.context import Context, context
from boxcars.cli.help import command
from boxcars.cli.output.screen import complain, line, print_json, safe
from boxcars.cli.root import root
from boxcars.cli.shorthand import Expanded, Shorthand
from boxcars.errors import BoxcarsError


class PromptCompleter(Completer):
    """The shell's completions, at the prompt."""

    def __init__(self, shared: Context) -> None:
        self._shared = shared

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        *done, typed = split_words(text + "\0")
        typed = typed.removesuffix("\0")
        start = len(text) - len(typed)
        start -= text[start - 1 : start] in ("'", '"')
        settings = {"obj": Context(self._shared.file, rulebook=self._shared.rulebook)}
        try:
            items = ShellComplete(root, settings, "boxcars", "").get_completions(done, typed)
        except BoxcarsError:
            return
        for item in items:
            if item.type == "plain":
                word = f'"{item.value}"' if " " in item.value else item.value
                yield Completion(word, start - len(text), item.value, item.help)


def _history() -> History:
    try:
        file = home.made_folder() / "history"
        file.touch(0o600)
    except (BoxcarsError, OSError):
        return InMemoryHistory()
    return FileHistory(file)


def _label(shared: Context, shorthand: Shorthand) -> str:
    try:
        if path := shared.path():
            with Campaign.open(path) as campaign:
                info, turns = campaign.info(), campaign.turns()
                chosen = shorthand.chosen(campaign)
            turn = f" {turns.current}, then {turns.next}" if turns.current and turns.next else ""
            acting = f" (as {chosen})" if chosen else ""
            return safe(f"{info['name']} {info['session']}.{info['round']}{turn}{acting}> ")
    except BoxcarsError:
        pass  # The next command says what is wrong with the file.
    return "boxcars> "


def _reader(shared: Context, shorthand: Shorthand) -> Callable[[], str]:
    if not sys.stdin.isatty():
        return input
    line("Type dice, a saved roll's name, a choice's number, 'again', 'as NAME', or any command.")
    line("Tab completes, 'help' lists the commands, and 'quit' leaves.")
    session: PromptSession[str] = PromptSession(
        history=_history(), completer=PromptCompleter(shared), complete_while_typing=False
    )
    return lambda: session.prompt(_label(shared, shorthand))


def _expanded(
    shared: Context, shorthand: Shorthand, typed: str, words: list[str]
) -> Expanded | None:
    """The command that a line stands for. None if it has been dealt with here."""
    try:
        with shared.campaign(needed=words[0].lower() == "as") as campaign:
            if words[0].lower() != "as":
                return shorthand.expand(campaign, typed)
            name = shorthand.choose(campaign, " ".join(words[1:]))
            line(f"You act as {name}, until you type 'as' alone." if name else "You act as no one.")
    except BoxcarsError as error:
        print_json({"error": str(error)}) if shared.json else complain(str(error))
    return None


@command("play")
def play_command() -> None:
    """Open a prompt that takes the same commands, with history and completion."""
    shared = context()
    shorthand = Shorthand()
    read = _reader(shared, shorthand)
    while True:
        try:
            words = split_words(typed := read())
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        words = words[1:] if words[:1] == ["boxcars"] else words
        found: Expanded | None = Expanded(words)
        match [word.lower() for word in words[:1]]:
            case []:
                continue
            case ["quit" | "exit"] if len(words) == 1:
                return
            case ["play"]:
                complain("This is the prompt already. Type a command, or 'quit'.")
                continue
            case ["help" | "?"]:
                found = Expanded([*words[1:], "--help"])
            case [first] if first not in ("new", "use", "campaigns", "restore"):
                found = _expanded(shared, shorthand, typed, words)
        if found is None:
            continue
        words = found.words
        switching = words[0] in ("new", "use")
        one = Context(None if switching else shared.file, program="", rulebook=shared.rulebook)
        one.json, one.offered, one.fill_in = shared.json, [], partial(found.fill_in, one)
        if run(words, one) == 0:
            shorthand.offered = one.offered or ([] if one.changed else shorthand.offered)
            shorthand.last = shorthand.last if words[0] == "answer" else found
            if switching:
                shared.file = home.remembered().current
                shorthand.forget()
