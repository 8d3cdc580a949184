"""Uploading each picture once, however many chats it goes to."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

_LONGEST_WAIT = 5  # for another chat's upload, which may have hung


class Upload:
    """One picture's upload. Its file id belongs to the bot, and outlasts the message that carried it."""

    def __init__(self) -> None:
        self.file_id = ""
        self._lock = asyncio.Lock()

    async def send(self, send: Callable[[str], Awaitable[Any]]) -> Any:
        """`send` takes the file id, or "" to upload. The first uploads while the rest wait for its id."""
        try:
            async with asyncio.timeout(_LONGEST_WAIT):
                await self._lock.acquire()
        except TimeoutError:
            return await send(self.file_id)
        try:
            if not self.file_id:
                sent = await send("")
                self.file_id = str(sent["photo"][-1]["file_id"]) if sent.get("photo") else ""
                return sent
        finally:
            self._lock.release()
        return await send(self.file_id)
