"""The replies that wait to be sent on one platform, in the order that they were asked for."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import TypeVar

from bots.chat import Message, NoAnswer, PlatformLimits, Request, SendError, TryAgain, Wait
from bots.delivery.compose import in_parts
from bots.delivery.gate import SLACK
from bots.delivery.pacer import LONG_WAIT, REPLY_TRIES, Pacer
from bots.delivery.pictures import send_picture_or_words
from bots.delivery.turnstile import Turnstile
from storage.bot.place import Place

T = TypeVar("T")

MAX_WAITING = 10_000
MAX_WAITING_IN_A_CHAT = 100
MAX_SENDING = 64
_FIRST_PAUSE = 0.25  # before a second try; short, since Discord allows an interaction three seconds


class Dropped(SendError):
    """The reply was given up unsent, to keep the queue within its bounds."""


async def with_retries(request: Callable[[], Awaitable[T]], obey: Callable[[Wait], None] | None = None) -> T:
    """Try again after a 429 or a passing failure, but not after a silence: that request may have posted."""
    for tried in range(REPLY_TRIES - 1):
        try:
            return await request()
        except NoAnswer:
            raise
        except TryAgain:
            await asyncio.sleep(_FIRST_PAUSE * 3**tried)
        except Wait as wait:
            if obey:
                obey(wait)
            if wait.seconds > LONG_WAIT:
                raise
            await asyncio.sleep(wait.seconds)
    return await request()


@dataclass(eq=False, slots=True)
class _Reply:
    ticket: int
    chat: str
    question: tuple[object, ...] | None  # what a lookup asks; None for the confirmation of a change
    deadline: asyncio.Timeout  # never, unless the reply is dropped


@dataclass(slots=True)
class _Chat:
    waiting: list[_Reply] = field(default_factory=list)
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)
    unfinished: int = 0  # replies that wait or are being sent


class ReplyQueue:
    """Words and sends each reply when its turn comes.

    With a `pacer`, replies spend the platform's budget: a chat gets one at a time, and one answer to the
    repeats of a waiting lookup. Without, as for Discord's interactions, each request is answered apart.
    """

    def __init__(self, limits: PlatformLimits, pacer: Pacer | None) -> None:
        self._limits, self._pacer = limits, pacer
        self._gap = min((each.seconds / each.count / 2 for each in limits.overall if pacer), default=0)
        self._tickets = count()
        self._turnstile = Turnstile(self._until_there_is_room)
        self._sending = asyncio.Semaphore(MAX_SENDING)
        self._chats: dict[str, _Chat] = {}
        self._lookups: OrderedDict[_Reply, None] = OrderedDict()
        self._confirmations: OrderedDict[_Reply, None] = OrderedDict()

    def __len__(self) -> int:
        return len(self._lookups) + len(self._confirmations)

    async def answer(
        self, request: Request, word: Callable[[], Awaitable[Message]], *, lookup: bool, asker: str = ""
    ) -> None:
        """Return once the reply is sent. Raises `Dropped`, or as `Platform.send` does.

        `asker` is given where the reply would not do for someone else who asked the same.
        """
        place, ticket = request.place, next(self._tickets)
        key = place.chat if self._pacer else str(ticket)
        chat = self._chats.setdefault(key, _Chat())
        typed = request.argument.casefold().split()
        question = (place.thread, asker, request.command, typed) if lookup else None
        if lookup and any(each.question == question for each in chat.waiting):
            return
        chat.unfinished += 1
        try:
            async with AsyncExitStack() as held:
                await self._wait(_Reply(ticket, key, question, asyncio.timeout(None)), place, held)
                for part in in_parts(await word(), self._limits):
                    await send_picture_or_words(partial(self._send, request), part)
        finally:
            chat.unfinished -= 1
            if not chat.unfinished:
                del self._chats[key]

    async def _wait(self, reply: _Reply, place: Place, held: AsyncExitStack) -> None:
        """A chat that must wait for its own rate keeps its ticket, and holds up no other chat."""
        try:
            async with reply.deadline:
                self._join(reply)
                await held.enter_async_context(self._chats[reply.chat].one_at_a_time)
                if self._pacer:
                    await self._pacer.wait_for_chat(place)
                await self._turnstile.enter(reply.ticket)
        except TimeoutError:
            raise Dropped("too many replies are waiting") from None
        finally:
            self._leave(reply)

    def _kind(self, reply: _Reply) -> OrderedDict[_Reply, None]:
        return self._lookups if reply.question else self._confirmations

    def _join(self, reply: _Reply) -> None:
        """Past a bound the oldest lookup is dropped or, if there is none, the oldest confirmation."""
        in_chat = self._chats[reply.chat].waiting
        in_chat.append(reply)
        self._kind(reply)[reply] = None
        if len(in_chat) > MAX_WAITING_IN_A_CHAT:
            stalest = next((each for each in in_chat if each.question), in_chat[0])
        elif len(self) > MAX_WAITING:
            stalest = next(iter(self._lookups or self._confirmations))
        else:
            return
        self._leave(stalest)
        stalest.deadline.reschedule(0)

    def _leave(self, reply: _Reply) -> None:
        if reply in self._kind(reply):
            del self._kind(reply)[reply]
            self._chats[reply.chat].waiting.remove(reply)

    async def _until_there_is_room(self) -> None:
        """Few replies are let through at once, so that each is worded just before it is sent."""
        await asyncio.sleep(self._gap)
        while self._pacer and self._pacer.replies_waiting > 1:  # noqa: ASYNC110
            await asyncio.sleep(self._gap or SLACK)
        async with self._sending:
            pass

    async def _send(self, request: Request, message: Message) -> None:
        pacer, place, send = self._pacer, request.place, partial(request.reply, message)

        async def once() -> None:
            if pacer:
                await pacer.wait_for_chat(place)
            async with self._sending:
                await (pacer.reply(place, send, typical=not message.in_place) if pacer else send())

        await with_retries(once, partial(pacer.obey, place=place) if pacer else None)
