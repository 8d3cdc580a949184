"""Requests to a provider, with limits on time and size, and its failures as `FeedError`."""

import asyncio
import re
import time
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple
from urllib.parse import quote

import httpx

from core import __version__
from core.errors import FeedError, FeedRefused

MAX_REPLY_BYTES = 16_000_000  # the largest seen, a Test's summary, is under 2 MB
TIMEOUT_SECONDS = 15
_LONGEST_WAIT = 86_400
_REFUSALS = (401, 403, 429, 451)

Query = dict[str, str | int]


class Reply(NamedTuple):
    provider: str
    status: int
    body: bytes
    retry_after: str | None

    def content(self) -> bytes | None:
        """The body, or None if there is no such thing."""
        if self.status in (204, 404):
            return None
        if self.status in _REFUSALS or (self.status == 503 and self.retry_after is not None):
            wait = _seconds(self.retry_after or "")
            raise FeedRefused(f"{self.provider} refused the request (HTTP {self.status})", wait)
        if self.status != 200:
            raise FeedError(f"{self.provider} answered HTTP {self.status}")
        if self.body.lstrip().startswith(b"<"):
            raise FeedError(f"{self.provider} answered with a web page instead of scores")
        return self.body


class Http:
    def __init__(self, provider: str, url: str, contact: str, headers: dict[str, str] | None = None) -> None:
        self._provider, self._url = provider, url.rstrip("/")
        about = "+" + quote(contact.strip(), safe=":/?#@&=%+") if contact.strip() else "cricket alerts bot"
        self._client = httpx.AsyncClient(
            headers={"User-Agent": f"wicketbot/{__version__} ({about})", "Accept": "application/json"}
            | (headers or {}),
            timeout=None,
            # A poll is ten seconds, and a connection that outlives it saves a handshake on every ball.
            limits=httpx.Limits(max_connections=100, keepalive_expiry=60),
        )

    async def get(self, path: str, query: Query) -> Reply:
        name, body = self._provider, bytearray()
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self._client.stream("GET", self._url + path, params=query) as reply,
            ):
                async for chunk in reply.aiter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise FeedError(f"{name}'s reply is over the limit of {MAX_REPLY_BYTES // 10**6} MB")
        except TimeoutError:
            raise FeedError(f"{name} did not answer within {TIMEOUT_SECONDS} s") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise FeedError(f"{name} cannot be reached ({str(error) or type(error).__name__})") from None
        return Reply(name, reply.status_code, bytes(body), reply.headers.get("Retry-After"))

    async def close(self) -> None:
        await self._client.aclose()


def _seconds(told: str) -> float:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", told):
        return min(float(told), _LONGEST_WAIT)
    when = parsedate_tz(told)
    return min(max(mktime_tz(when) - time.time(), 0), _LONGEST_WAIT) if when and when[0] < 10_000 else 0
