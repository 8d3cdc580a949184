"""Making one message's requests to the platform: its thread, and the send or edit itself."""

import asyncio
import logging
from functools import partial

from msgspec.structs import replace

from bots.chat import ChatClosed, ChatGone, NoAnswer, Platform, Rejected, SendError, TryAgain, UnknownRefusal
from bots.delivery.pacer import Pacer
from bots.delivery.pictures import send_picture_or_words
from bots.delivery.planner import Envelope
from bots.delivery.resends import PROMPT_SECONDS, Resends
from bots.delivery.send_attempt import SendAttempt
from storage.bot.chats import Chat
from storage.bot.place import Place
from storage.bot.store import Store

log = logging.getLogger(__name__)

_LONGEST_ATTEMPT = 180  # seconds: more than any adapter waits, in case one fails to time out


class Sender:
    """Carries out a send attempt."""

    def __init__(self, platform: Platform, store: Store, pacer: Pacer, resends: Resends) -> None:
        self._platform = platform
        self._store = store
        self._pacer = pacer
        self._resends = resends
        self._unsaved: dict[tuple[int, str], str] = {}  # threads opened while the disk was full

    async def deliver(self, attempt: SendAttempt) -> tuple[str, str]:
        """The message's id, and the thread that it is in if that is not the chat itself."""
        try:
            async with asyncio.timeout(_LONGEST_ATTEMPT):
                return await self._deliver(attempt)
        except TimeoutError:
            raise TryAgain(f"a send took more than {_LONGEST_ATTEMPT} s") from None

    async def _deliver(self, attempt: SendAttempt) -> tuple[str, str]:
        chat, outgoing, envelope = attempt.chat, attempt.outgoing, attempt.envelope
        message = envelope.message
        thread = outgoing.posted_in if outgoing.posted else await self._thread(chat, envelope)
        place = replace(chat.place, chat=thread) if thread else chat.place
        probe_met = await self._probe(attempt, place) if attempt.may_skip else ""
        try:
            if outgoing.posted:
                await self._platform.edit(place, outgoing.posted, message)
                return outgoing.posted, thread
            send = partial(self._platform.send, place, nonce=envelope.nonce, paid=attempt.paid)
            post = partial(send_picture_or_words, send, message)
            return await self._resends.post(outgoing, place, post), thread
        except UnknownRefusal as error:
            attempt.may_skip &= str(error) != probe_met  # or it is the chat that refuses, not this message
            raise
        except (ChatGone, ChatClosed) as error:
            if not thread and isinstance(error, ChatGone) and self._store.owners.is_unproven(chat.id):
                raise UnknownRefusal(_may_be_another_bots(error, place.platform)) from None
            if not thread:
                raise
            if outgoing.posted or not envelope.thread:
                raise Rejected(str(error)) from None
            # The match's thread was deleted or locked, so the rest of the match goes to the channel.
            self._store.outgoing.set_thread(chat.id, envelope.thread[0], "")
            raise TryAgain(str(error)) from None

    async def _probe(self, attempt: SendAttempt, place: Place) -> str:
        """The words in which the chat refuses a request that has no message in it, if it does."""
        try:
            async with asyncio.timeout(PROMPT_SECONDS):
                self._pacer.count_probe()
                await self._platform.probe_chat(place)
        except (NoAnswer, TimeoutError):
            attempt.may_skip = False
        except SendError as error:
            return str(error)
        return ""

    async def _thread(self, chat: Chat, envelope: Envelope) -> str:
        if not envelope.thread:
            return ""
        match, title = envelope.thread
        thread, key = self._store.outgoing.thread(chat.id, match), (chat.id, match)
        if thread is None:
            if key not in self._unsaved:
                self._unsaved[key] = await self._open_thread(chat.place, title)
            self._store.outgoing.set_thread(chat.id, match, self._unsaved[key])
            thread = self._unsaved.pop(key)
        return thread

    async def _open_thread(self, place: Place, title: str) -> str:
        try:
            opened = await self._pacer.first(place, lambda: self._platform.open_thread(place, title))
        except (ChatClosed, Rejected, UnknownRefusal) as error:
            log.info("cannot open a thread in %s: %s", place.chat, error)
            return ""
        return "" if opened.chat == place.chat else opened.chat


def _may_be_another_bots(error: ChatGone, platform: str) -> str:
    return (
        f"{error}. The chat is kept, since the data folder may be another bot's: check the token. "
        f"If it is right, `wicketbot change-bot {platform}` lets the bot forget such chats"
    )
