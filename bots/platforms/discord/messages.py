"""Ordinary Discord messages that are meant for the bot, as requests to the dispatcher."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from bots.chat import Message, Request, lookup_request
from bots.platforms.discord.interactions import discord_place
from storage.bot.place import Place

Send = Callable[[Place, Message, str], Awaitable[object]]

_TYPED = (0, 19)  # a message or a reply, rather than a notice such as that of a pin


def plain_request(raw: dict[str, Any], bot: int, send: Send) -> Request | None:
    """For a DM or a mention. Discord gives the text of these, and no others, without a privileged intent."""
    author, server = raw.get("author", {}), raw.get("guild_id")
    if not raw.get("content") or author.get("bot") or raw.get("webhook_id") or raw.get("type") not in _TYPED:
        return None
    words, mentions = re.subn(rf"<@!?{bot}>[,:]?", " ", raw["content"])
    if server and not mentions:
        return None
    place = discord_place(raw["channel_id"], server)

    async def reply(message: Message) -> None:
        await send(place, message, f"{raw['id']} {message.text}")

    return lookup_request(place, words, reply, str(author.get("id", "")))
