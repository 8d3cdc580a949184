"""Getting a message's words through where its picture is refused."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from msgspec.structs import replace

from bots.chat import ChatClosed, Message, Rejected, UnknownRefusal

T = TypeVar("T")


async def send_picture_or_words(send: Callable[[Message], Awaitable[T]], message: Message) -> T:
    """Send the message and, if it is refused and has a picture, send it again without."""
    try:
        return await send(message)
    except (Rejected, ChatClosed, UnknownRefusal):
        if not message.picture:
            raise
    return await send(replace(message, picture=None))
