"""Uploading each picture once, however many chats it goes to."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")


@dataclass(slots=True)
class Upload:
    """One picture's upload to a platform, which later messages refer to."""

    handle: str | None = None  # the platform's name for it; "" if it gave none, so that each chat uploads
    # Where it lasts only as long as the message that carried it:
    chat: str = ""
    message: str = ""
    used: float = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def send(self, send: Callable[[str], Awaitable[T]], handle_of: Callable[[T], str]) -> T:
        """`send` takes the handle, or "" to upload. The first uploads while the rest wait for its handle."""
        async with self.lock:
            if self.handle is None:
                sent = await send("")
                self.handle = handle_of(sent)
                return sent
        return await send(self.handle)


Uploads = Callable[[str], Upload]


def remembered_uploads() -> Uploads:
    """The upload of each recent picture, by its key."""
    return lru_cache(maxsize=256)(lambda _key: Upload())
