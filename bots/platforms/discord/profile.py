"""The description on the bot's Discord profile, in each language."""

import logging

import discord
from discord.http import Route

from bots.chat import SendError
from bots.platforms.discord.errors import translated
from bots.platforms.discord.slash_commands import localised
from bots.wording import menus

log = logging.getLogger(__name__)

_LENGTH = 400
_SECONDS = 3  # the start waits no longer, and the next start tries again


async def describe(client: discord.Client) -> None:
    """A description that the operator wrote in the portal stays. A failure is only logged."""
    english, others = localised(menus.description, _LENGTH)
    if client.application and client.application.description not in ("", english):
        return
    body = {"description": {"default": english, "localizations": others}}
    try:
        async with translated(_SECONDS):
            await client.http.request(Route("PATCH", "/applications/@me"), json=body)
    except SendError as error:
        log.warning("Discord's description was not updated: %s", error)
