"""The Discord bot. Only `bot` and `responder` need discord.py; the rest is plain data."""
