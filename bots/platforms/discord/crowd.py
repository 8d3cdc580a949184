"""Keeping a crowd of interactions within the three seconds that Discord allows each for its first answer."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
import msgspec
from discord.http import Route

from bots.platforms.discord.errors import raise_if_busy
from bots.platforms.proxy import proxy_for
from core.clock import wait_for

MAX_REQUESTS = 256  # at once: at 100 ms each, 3,000 deferrals then take 1.2 s
_FEW = 16
_MANY = 100
_LONGEST_YIELD = 3.0
_DEFER_REPLY, _DEFER_UPDATE, _EPHEMERAL = 5, 6, 1 << 6


class Crowd:
    """Counts the interactions that have had no answer yet, on all shards, and defers them cheaply."""

    def __init__(self, user_agent: str) -> None:
        self._proxy = proxy_for(Route.BASE)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # the caller sets the limit
            headers={"User-Agent": user_agent, "Content-Type": "application/json"},
        )
        self.requests = asyncio.Semaphore(MAX_REQUESTS)
        self._unanswered = 0
        self._thin = asyncio.Event()
        self._thin.set()

    @property
    def is_thick(self) -> bool:
        return not self._thin.is_set()

    @property
    def is_overwhelming(self) -> bool:
        return self._unanswered > _MANY

    @contextmanager
    def unanswered(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def _count(self, change: int) -> None:
        self._unanswered += change
        if self._unanswered > _FEW:
            self._thin.clear()
        else:
            self._thin.set()

    async def thinned(self) -> None:
        """Wait here before a command's work, which would take the event loop from the others' deferrals."""
        await wait_for(self._thin, _LONGEST_YIELD)

    async def defer(self, interaction: str, token: str, *, pressed: bool, private: bool) -> None:
        """Raises as discord.py does. The library's own way costs too much to make 3,000 times in 3 s."""
        flags = {"data": {"flags": _EPHEMERAL}} if private and not pressed else {}
        body = msgspec.json.encode({"type": _DEFER_UPDATE if pressed else _DEFER_REPLY, **flags})
        address = f"{Route.BASE}/interactions/{interaction}/{token}/callback"
        async with self._session.post(address, data=body, proxy=self._proxy, allow_redirects=False) as answer:
            await raise_if_busy(answer)
            told = await answer.read()
            if answer.status >= 300:
                is_json = answer.content_type == "application/json"
                raise discord.HTTPException(answer, msgspec.json.decode(told) if is_json else "")

    async def close(self) -> None:
        await self._session.close()
