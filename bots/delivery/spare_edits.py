"""Editing a message that keeps itself up to date, with only the capacity that alerts leave spare."""

import asyncio
import logging
import zlib
from enum import Enum, auto

from bots.chat import (
    ChatClosed,
    ChatGone,
    ChatMoved,
    Message,
    MessageGone,
    Rejected,
    SendError,
    UnknownRefusal,
    Wait,
)
from bots.delivery.courier import Courier
from bots.delivery.pacer import Slot
from core.clock import Clock
from storage.bot.chats import Chat

log = logging.getLogger(__name__)

_TICK = 0.05
_RETRY_SECONDS = 60  # Discord bans an address whose requests are refused too often


def checksum(message: Message) -> int:
    return zlib.crc32(message.text.encode(errors="replace"))


class Edit(Enum):
    """How an edit went."""

    MADE = auto()
    FAILED = auto()  # it may be tried again
    IMPOSSIBLE = auto()  # the message or its chat is gone


class SpareEdits:
    """One platform's edits that can wait. `posted` is the platform's id for a message."""

    def __init__(self, courier: Courier, clock: Clock) -> None:
        self._courier, self._pacer, self._clock = courier, courier.pacer, clock
        self._editing: set[tuple[int, str]] = set()  # by chat and message
        self._retry_at: dict[tuple[int, str], float] = {}

    async def pause(self, chat: Chat) -> None:
        """Let other work run, and for longer if there is nothing to spare."""
        await asyncio.sleep(0 if self._pacer.has_spare(chat.place) else _TICK)

    def was_refused(self, chat: Chat, posted: str) -> bool:
        """Whether an edit of it was refused so lately that another must wait."""
        return self._retry_at.get((chat.id, posted), 0) > self._clock.monotonic()

    def has_room(self, chat: Chat, posted: str) -> bool:
        return self._pacer.has_spare(chat.place) and not (
            (chat.id, posted) in self._editing or self._courier.owes(chat.id)
        )

    def reserve(self, chat: Chat, posted: str) -> Slot:
        """Take the room at once, for `edit` to use."""
        self._editing.add((chat.id, posted))
        return self._pacer.take(chat.place, spare=True)

    async def edit(self, chat: Chat, posted: str, message: Message, slot: Slot) -> Edit:
        try:
            await self._pacer.timed(slot, self._courier.platform.edit(chat.place, posted, message))
        except Wait as wait:
            self._pacer.obey(wait, chat.place)
        except (MessageGone, ChatGone, ChatClosed, ChatMoved, Rejected):
            return Edit.IMPOSSIBLE
        except SendError as error:
            log.info("cannot edit a message in %s: %s", chat.place.chat, error)
            if isinstance(error, UnknownRefusal):
                now = self._clock.monotonic()
                self._retry_at = {key: at for key, at in self._retry_at.items() if at > now}
                self._retry_at[chat.id, posted] = now + _RETRY_SECONDS
        else:
            return Edit.MADE
        finally:
            self._editing.discard((chat.id, posted))
        return Edit.FAILED
