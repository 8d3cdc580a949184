"""A picture is attached to its first message; the embeds of later ones link to that attachment."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord

from bots.chat import Message
from bots.platforms.uploads import Uploads

Sent = TypeVar("Sent", bound=discord.Message | None)


async def post(uploads: Uploads, message: Message, send: Callable[[str], Awaitable[Sent]]) -> Sent:
    """`send` takes the link to the message's picture, or "" to attach it."""
    if not message.picture:
        return await send("")
    upload = uploads(message.picture.key)

    def link_in(sent: discord.Message | None) -> str:
        link = (sent.embeds[0].image.url or "") if sent and sent.embeds else ""
        upload.message = str(sent.id) if sent else ""
        # The query is a signature that expires. Given none, Discord signs the link afresh for each reader.
        return link.partition("?")[0] if link.startswith("http") else ""

    return await upload.send(send, link_in)
