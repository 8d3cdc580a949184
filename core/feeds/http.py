"""Requests to a provider, with limits on time and size, and its failures as `FeedError`."""

import asyncio
import re
import zlib
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx

from core import __version__
from core.errors import FeedError, FeedRefused, WicketbotError
from core.feeds.reply_notes import ReplyNotes
from core.retry_after import retry_after_seconds

MAX_REPLY_BYTES = 16_000_000  # the largest seen, a Test's summary, is under 2 MB
TIMEOUT_SECONDS = 15
LONGEST_MAX_AGE = 600  # a longer one on live scores is a mistake, which must not silence a match
_MAX_AGE = re.compile(r'(?:^|,)\s*max-age="?([0-9]{1,10})', re.IGNORECASE)
_REFUSALS = (401, 403, 429, 451)
_ACCEPTED = {"Accept": "application/json", "Accept-Encoding": "gzip"}

Query = dict[str, str | int]


class Reply(NamedTuple):
    """A provider's answer to one request."""

    provider: str
    status: int
    body: bytes
    retry_after: str | None

    def content(self) -> bytes | None:
        """The body, or None if there is no such thing."""
        if self.status in (204, 404):
            return None
        if self.status in _REFUSALS or (self.status == 503 and self.retry_after is not None):
            wait = retry_after_seconds(self.retry_after)
            raise FeedRefused(f"{self.provider} refused the request (HTTP {self.status})", wait)
        if self.status != 200:
            raise FeedError(f"{self.provider} answered HTTP {self.status}")
        if self.body.lstrip().startswith(b"<"):
            raise FeedError(f"{self.provider} answered with a web page instead of scores")
        return self.body


def open_client(**options: Any) -> httpx.AsyncClient:
    try:
        return httpx.AsyncClient(**options)
    except (ImportError, ValueError, httpx.InvalidURL):  # ImportError: the proxy is a SOCKS one
        raise WicketbotError(
            "the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must be an address such as http://host:3128"
        ) from None


class Http:
    """An HTTP client for one provider."""

    def __init__(self, provider: str, url: str, contact: str, headers: dict[str, str] | None = None) -> None:
        self._provider, self._url = provider, url.rstrip("/")
        about = "+" + quote(contact.strip(), safe=":/?#@&=%+") if contact.strip() else "cricket alerts bot"
        self._client = open_client(
            headers={"User-Agent": f"wicketbot/{__version__} ({about})", **_ACCEPTED, **(headers or {})},
            timeout=None,
            # A poll is ten seconds, and a connection that outlives it saves a handshake on every ball.
            limits=httpx.Limits(max_connections=100, keepalive_expiry=60),
        )

    async def get(self, path: str, query: Query, notes: ReplyNotes | None = None) -> Reply:
        name, body = self._provider, bytearray()
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self._client.stream("GET", self._url + path, params=query) as reply,
            ):
                # Unpacked here, as httpx would unpack each chunk whole, however large that made it.
                packed = reply.headers.get("Content-Encoding", "").lower() == "gzip"
                gzip = zlib.decompressobj(zlib.MAX_WBITS | 16)
                async for chunk in reply.aiter_raw():
                    body += gzip.decompress(chunk, MAX_REPLY_BYTES + 1 - len(body)) if packed else chunk
                    if gzip.unused_data:
                        break
                    if len(body) > MAX_REPLY_BYTES:
                        raise FeedError(f"{name}'s reply is over the limit of {MAX_REPLY_BYTES // 10**6} MB")
        except TimeoutError:
            raise FeedError(f"{name} did not answer within {TIMEOUT_SECONDS} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, zlib.error) as error:
            raise FeedError(f"{name} cannot be reached ({str(error) or type(error).__name__})") from None
        if notes:
            notes.max_age = max(notes.max_age, _max_age(reply.headers))
        return Reply(name, reply.status_code, bytes(body), reply.headers.get("Retry-After"))

    async def close(self) -> None:
        await self._client.aclose()


def _max_age(headers: httpx.Headers) -> float:
    """What is left of the reply's `max-age`, after the time that it has already spent in a cache."""
    stated, age = _MAX_AGE.search(headers.get("Cache-Control", "")), headers.get("Age", "")
    spent = int(age) if re.fullmatch(r"[0-9]{1,10}", age) else 0
    return min(max(int(stated[1]) - spent, 0), LONGEST_MAX_AGE) if stated else 0
