"""Sending a message again when the last try may have posted it."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bots.chat import NoAnswer, Platform, SendError, TryAgain, UnknownRefusal
from core.clock import Clock
from storage.bot.outgoing import OutgoingMessage

PROMPT_SECONDS = 5.0
_MOST_SILENCES = 2


class PresumedPosted(SendError):
    """Two tries met silence from a platform that was in reach throughout. A third would only add a copy."""


@dataclass(slots=True, kw_only=True)
class _Doubt:
    message: int
    since: float = 0
    silences: int = 0  # tries that got no answer, since the platform was last out of reach


class Resends:
    """Lets a message whose fate is unknown go again only once the platform is seen to answer promptly."""

    def __init__(self, platform: Platform, clock: Clock) -> None:
        self._platform, self._clock = platform, clock
        self._doubts: dict[int, _Doubt] = {}  # by chat
        self._accepted_at = -math.inf
        # An answer that never comes may have been a refusal, where the last one that came was.
        self._refusing: set[int] = set()
        self._last_was_refused = False
        self._trial = asyncio.Lock()

    def forget(self, chat: int) -> None:
        self._doubts.pop(chat, None)
        self._refusing.discard(chat)

    async def post(self, outgoing: OutgoingMessage, send: Callable[[], Awaitable[str]]) -> str:
        doubt = self._doubts.get(outgoing.chat)
        if not doubt or doubt.message != outgoing.id:
            return await self._send(outgoing, send, None)
        now = self._clock.monotonic()
        if doubt.silences >= _MOST_SILENCES or self._accepted_at < max(doubt.since, now - PROMPT_SECONDS):
            await self._probe(doubt)
        if doubt.silences >= _MOST_SILENCES:
            self.forget(outgoing.chat)
            raise PresumedPosted("two tries got no answer, so it is taken to have been posted")
        if not doubt.silences or self._accepted_at >= doubt.since:
            return await self._send(outgoing, send, doubt)
        # A probe can be answered while sends are not, so until a send is, one chat at a time risks a copy.
        if self._trial.locked():
            raise TryAgain("sends get no answer")
        async with self._trial:
            return await self._send(outgoing, send, doubt)

    async def _probe(self, doubt: _Doubt) -> None:
        try:
            async with asyncio.timeout(PROMPT_SECONDS):
                await self._platform.probe()
        except (SendError, TimeoutError) as error:
            doubt.silences = 0  # those tries may never have arrived
            raise TryAgain(str(error) or f"a probe got no answer in {PROMPT_SECONDS:g} s") from None

    async def _send(
        self, outgoing: OutgoingMessage, send: Callable[[], Awaitable[str]], doubt: _Doubt | None
    ) -> str:
        try:
            posted = await send()
        except TryAgain as error:
            doubt = self._doubts[outgoing.chat] = doubt or _Doubt(message=outgoing.id)
            doubt.since = self._clock.monotonic()
            if isinstance(error, NoAnswer):
                may_be_refused = self._last_was_refused or outgoing.chat in self._refusing
                doubt.silences = 1 if may_be_refused else doubt.silences + 1
            raise
        except UnknownRefusal:
            # A chat that goes on refusing while others accept says nothing about those others.
            self._last_was_refused |= outgoing.chat not in self._refusing
            self._refusing.add(outgoing.chat)
            raise
        self._last_was_refused = False
        self._accepted_at = self._clock.monotonic()
        self.forget(outgoing.chat)
        return posted
