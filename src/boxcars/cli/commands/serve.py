"""`serve`: start the web table, and print its links."""

import io
import os
import sys
import threading
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from boxcars.cli.context import context
from boxcars.cli.help import command
from boxcars.cli.output.screen import line, print_json
from boxcars.text.values import read_int, within

if TYPE_CHECKING:
    from boxcars.web.state import ServerState


def _print_code(link: str) -> None:
    import segno

    drawn = io.StringIO()
    blocks = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make_qr(link, error="l").terminal(drawn, border=2, compact=blocks)
    if blocks or sys.stdout.isatty():
        for row in drawn.getvalue().splitlines():
            # Cameras want dark on light, whatever the terminal's own colours.
            click.echo("  " + (click.style(row, fg="bright_white", bg="black") if blocks else row))


def _announce(server: "ServerState", as_json: bool) -> None:
    campaign, players = server.seats.campaign, server.players_links()
    if as_json:
        links = {"gm": server.gm_link(), "players": players[0] if players else None}
        print_json({"address": server.address.local, **links, "screen": server.screen_link()})
        return
    name = "no campaign yet" if campaign.sheetless else campaign.info()["name"]
    line((f"The table is open: {name}.", "bold"), " Ctrl-C stops it.")
    line("GM (keep it to yourself): ", (server.gm_link(), "cyan"), wrap=False)
    if not players:
        line("Open that link to make a campaign, or to try the sample.")
    else:
        line("Players: ", (players[0], "cyan"), wrap=False)
        _print_code(players[0])
        for other in players[1:]:
            line(("Or, on another of this machine's networks: ", "dim"), other, wrap=False)
        line("A television or a spare laptop: ", (server.screen_link() or "", "cyan"), wrap=False)
    if not server.address.lan:
        line(("Only this machine can reach it. To let phones in, add --lan.", "yellow"))
    elif server.address.shared() == [server.address.local]:
        line(("This machine is on no network. Join one, then open Invite.", "yellow"))
    elif players:
        line("If a phone cannot connect:")
        for advice in server.address.things_to_try():
            line((f"- {advice}", "dim"), indent=2, hang=2)
    sys.stdout.flush()


@command("serve --lan")
@click.option("--port", metavar="N", help="Default: 8066, or the next that is free. 0 takes any.")
@click.option("--lan", is_flag=True, help="Let in other devices on your network.")
@click.option(
    "--allow-host", metavar="NAME", multiple=True, help="Also answer to this name, as for a tunnel."
)
@click.option("--no-browser", is_flag=True, help="Do not open the GM's page in your browser.")
def serve_command(
    port: str | None, lan: bool, allow_host: tuple[str, ...], no_browser: bool
) -> None:
    """Open the campaign as a shared table, on everyone's phone.

    It prints the GM's link, a code for the players to scan, and a link for a television. At a
    desktop, it also opens the GM's page in your browser. --rule-file FILE loads a rule written in
    Python.
    """
    from boxcars.web.server import serve

    ctx = context()
    wants_browser = not (no_browser or ctx.json) and at_a_desktop()

    def announce(server: "ServerState") -> None:
        nonlocal wants_browser
        with suppress(OSError):  # The table outlives a terminal that was closed.
            _announce(server, ctx.json)
        if wants_browser:
            wants_browser = False  # The links are announced again for each campaign.
            open_in_browser(server.gm_link())

    serve(
        ctx.path(),
        ctx.installed,
        port=None if port is None else within(read_int(port, "'port'"), "'port'", 0, 65535),
        lan=lan,
        names=allow_host,
        announce=announce,
    )


# These would take over the terminal that shows the players' code.
_TEXT_BROWSERS = ("www-browser", "links", "elinks", "lynx", "w3m")


def at_a_desktop() -> bool:
    """Not over ssh, in a pipe, as a service, or with no display."""
    remote = any(os.environ.get(name) for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"))
    display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
    return sys.stdout.isatty() and not remote and (display or sys.platform in ("win32", "darwin"))


def open_in_browser(link: str) -> None:
    """Returns at once, as a browser may not answer until it is closed."""
    threading.Thread(target=_open, args=[link], daemon=True).start()


def _open(link: str) -> None:
    import webbrowser

    with suppress(webbrowser.Error, OSError):
        if getattr(webbrowser.get(), "name", "") not in _TEXT_BROWSERS:
            webbrowser.open(link)
