"""The bot's token, which comes from the environment and is never printed."""

import os
import re

from boxcars.errors import Refusal

TOKEN = "BOXCARS_DISCORD_TOKEN"
_WHERE = "the Bot page of your application, at https://discord.com/developers/applications"
BAD_TOKEN = f"Discord refused the token in {TOKEN}. Make a new one with Reset Token, on {_WHERE}"


def read_token() -> str:
    token = os.environ.get(TOKEN, "").strip().strip("\"'").removeprefix("Bot ").strip()
    if not token:
        raise Refusal(f"The bot needs its token. Set {TOKEN} to the one on {_WHERE}")
    if not re.fullmatch(r"[!-~]+", token):
        raise Refusal(f"{TOKEN} holds spaces or signs that no token has. Copy it from {_WHERE}")
    return token
