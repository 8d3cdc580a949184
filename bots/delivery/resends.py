"""Sending a message again when the last try may have posted it.

A silence that probes meet too is a fault whose end can be seen, so the message waits for that end, and none
is lost. Where probes are answered and the message twice is not, a third try would most likely add a copy.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from bots.chat import NoAnswer, Platform, SendError, TryAgain
from bots.delivery.pacer import Pacer
from core.clock import Clock
from storage.bot.outgoing import OutgoingMessage
from storage.bot.place import Place

PROMPT_SECONDS = 5.0
_MOST_COPIES = 2
_FIRST_PROBE = 1.0  # seconds into a try that is not yet answered

Send = Callable[[], Awaitable[str]]


class PresumedPosted(SendError):
    """Tries met silence from a platform that answered every probe, and one more could be a third copy."""


@dataclass(slots=True, kw_only=True)
class _Doubt:
    """A message whose last try failed without saying whether it was posted."""

    since: float = 0
    was_silent: bool = False
    silences: int = 0  # tries that got no answer, since a probe last failed
    first_silence: float = 0  # when the first of those was sent


class Resends:
    """Lets a message whose fate is unknown go again only once the platform is seen to answer promptly."""

    def __init__(self, platform: Platform, pacer: Pacer, clock: Clock) -> None:
        self._platform, self._pacer, self._clock = platform, pacer, clock
        self._doubts: dict[int, dict[int, _Doubt]] = {}  # by chat and message
        self._accepted_at = -math.inf
        self._trial = asyncio.Lock()

    def forget(self, chat: int) -> None:
        self._doubts.pop(chat, None)

    async def post(self, outgoing: OutgoingMessage, place: Place, send: Send) -> str:
        if not (doubt := self._doubts.get(outgoing.chat, {}).get(outgoing.id)):
            return await self._send(outgoing, send)
        if doubt.was_silent or self._accepted_at < max(doubt.since, self._clock.monotonic() - PROMPT_SECONDS):
            await self._probe(doubt, place)
        if self._is_at_cap(doubt):
            self._settle(outgoing)
            raise PresumedPosted(
                f"{doubt.silences} tries got no answer, though probes did, so it is taken to have been posted"
            )
        if not doubt.silences or self._accepted_at >= doubt.since:
            return await self._resend(outgoing, place, send, doubt)
        # Nothing shows that the fault is over, so until a send is accepted, one chat at a time risks a try.
        if self._trial.locked():
            raise TryAgain("sends get no answer")
        async with self._trial:
            return await self._resend(outgoing, place, send, doubt)

    def _is_at_cap(self, doubt: _Doubt) -> bool:
        """While a platform drops repeats, all the tries make one copy at most."""
        free_until = doubt.first_silence + _MOST_COPIES * self._platform.limits.drops_repeats_for
        return doubt.silences >= _MOST_COPIES and self._clock.monotonic() >= free_until

    async def _probe(self, doubt: _Doubt, place: Place) -> None:
        try:
            async with asyncio.timeout(PROMPT_SECONDS):
                self._pacer.count_probe()
                await self._platform.probe()
                if doubt.was_silent:
                    self._pacer.count_probe()
                    await _answered(self._platform.probe_chat(place))
        except (SendError, TimeoutError) as error:
            doubt.silences = 0  # those tries may never have arrived
            raise TryAgain(str(error) or f"a probe got no answer in {PROMPT_SECONDS:g} s") from None

    async def _resend(self, outgoing: OutgoingMessage, place: Place, send: Send, doubt: _Doubt) -> str:
        """A new fault can swallow this try and be over before it times out, so probes go on meanwhile."""

        async def probe_until_one_fails() -> None:
            await asyncio.sleep(_FIRST_PROBE)
            with suppress(TryAgain):
                while doubt.silences:
                    await self._probe(doubt, place)
                    await asyncio.sleep(PROMPT_SECONDS)

        probing = asyncio.create_task(probe_until_one_fails())
        try:
            return await self._send(outgoing, send)
        finally:
            probing.cancel()

    async def _send(self, outgoing: OutgoingMessage, send: Send) -> str:
        began = self._clock.monotonic()
        try:
            posted = await send()
        except TryAgain as error:
            doubt = self._doubts.setdefault(outgoing.chat, {}).setdefault(outgoing.id, _Doubt())
            doubt.since = self._clock.monotonic()
            if isinstance(error, NoAnswer):
                doubt.first_silence = doubt.first_silence if doubt.silences else began
                doubt.was_silent, doubt.silences = True, doubt.silences + 1
            raise
        self._accepted_at = self._clock.monotonic()
        self._settle(outgoing)
        return posted

    def _settle(self, outgoing: OutgoingMessage) -> None:
        doubts = self._doubts.get(outgoing.chat, {})
        if doubts.pop(outgoing.id, None) and not doubts:
            self.forget(outgoing.chat)


async def _answered(probe: Awaitable[None]) -> None:
    """Any answer will do, since a server or a kind of chat may not take this probe at all."""
    try:
        await probe
    except NoAnswer:
        raise
    except SendError:
        pass
