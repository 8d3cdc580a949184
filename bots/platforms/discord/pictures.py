"""A picture is attached to its first message; the embeds of later ones link to that attachment."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord

from bots.chat import Message, SendError
from bots.platforms.discord.errors import translated
from bots.platforms.uploads import Upload, Uploads

IDLE_SECONDS = 3  # a fan-out never pauses so long, so it spends no requests on checks
_CHECK_SECONDS = 5

Sent = TypeVar("Sent", bound=discord.Message | None)


async def post(
    client: discord.Client, uploads: Uploads, message: Message, send: Callable[[str], Awaitable[Sent]]
) -> Sent:
    """`send` takes the link to the message's picture, or "" to attach it."""
    if not message.picture:
        return await send("")
    upload = uploads(message.picture.key)
    async with upload.lock:
        if upload.handle and time.monotonic() - upload.used >= IDLE_SECONDS:
            upload.handle = upload.handle if await _is_still_there(client, upload) else None
        upload.used = time.monotonic()

    def link_in(sent: discord.Message | None) -> str:
        link = (sent.embeds[0].image.url or "") if sent and sent.embeds else ""
        upload.chat, upload.message = (str(sent.channel.id), str(sent.id)) if sent else ("", "")
        upload.used = time.monotonic()
        # The query is a signature that expires. Given none, Discord signs the link afresh for each reader.
        return link.partition("?")[0] if link.startswith("http") else ""

    return await upload.send(send, link_in)


async def _is_still_there(client: discord.Client, upload: Upload) -> bool:
    """An attachment is deleted with its message."""
    try:
        async with translated(_CHECK_SECONDS):
            await client.http.get_message(upload.chat, upload.message)
    except SendError:
        return False
    return True
